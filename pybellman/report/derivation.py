"""A checked written proof as lines to read, each with its verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pybellman.checking.results import Judged, Result
from pybellman.claims.claim import Assert, Cases, Cite, ForEach, Statement
from pybellman.claims.terms import Term, op
from pybellman.report.mathematics import sides


@dataclass(frozen=True)
class Line:
    """A line at some depth. A `link` goes on from the line above it with its `sign`."""

    kind: Literal["fix", "case", "cite", "step", "start", "link", "goal"]
    depth: int
    terms: tuple[Term, ...]
    judged: Judged | None = None
    sign: str = ""


def lines(result: Result) -> list[Line]:
    """The proof in order, ending with the conclusion."""
    steps, citations = iter(result.steps), iter(result.citations)

    def block(body: Sequence[Statement], depth: int) -> Iterator[Line]:
        for node in body:
            match node:
                case Assert(links):
                    yield from _chain([next(steps) for _ in links], depth)
                case Cite(_, args):
                    yield Line("cite", depth, args, next(citations))
                case ForEach(var, inner):
                    yield Line("fix", depth, (var,))
                    yield from block(inner, depth + 1)
                case Cases(condition, then, otherwise):
                    for case, branch in ((condition, then), (op("not", condition), otherwise)):
                        if branch:
                            yield Line("case", depth, (case,))
                            yield from block(branch, depth + 1)

    found = list(block(result.claim.proof, 0))
    if last_chain := list(steps):
        return [*found, *_chain(last_chain, 0)]
    conclusion = Judged(result.claim, result.where, result.judgement, result.gap)
    return [*found, Line("goal", 0, (result.claim.conclusion,), conclusion)]


def _chain(links: Sequence[Judged], depth: int) -> Iterator[Line]:
    reached = None
    for link in links:
        compared = sides(link.claim.conclusion) if len(links) > 1 else None
        if not compared:
            yield Line("step", depth, (link.claim.conclusion,), link)
            reached = None
            continue
        left, sign, right = compared
        if left is not reached:
            yield Line("start", depth, (left,))
        yield Line("link", depth, (right,), link, sign)
        reached = right
