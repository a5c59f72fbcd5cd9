"""Checks the claims of one file in order, so that each may cite those above it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pybellman.checking.decide import DEFAULT_SECONDS
from pybellman.checking.library import Library
from pybellman.checking.outline import Kind, Obligation, outline
from pybellman.checking.results import Judged, Report, Result
from pybellman.checking.verdict import Judgement, Verdict, unknown
from pybellman.checking.written import Progress
from pybellman.claims import Claim, Rejected
from pybellman.errors import InputError


@dataclass(frozen=True)
class Options:
    """How to check. `timeout` is in seconds for each claim, its written proof included."""

    timeout: float = DEFAULT_SECONDS
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.timeout < math.inf:
            raise InputError(f"the timeout must be a positive number, not {self.timeout}")


def check_claims(
    items: Iterable[Claim | Rejected],
    options: Options | None = None,
    library: Library | None = None,
    on_result: Callable[[Result], None] = lambda _: None,
) -> Report:
    """Judge each claim and its written proof, passing each result to `on_result` when it is in."""
    run = _Run(options or Options(), Library() if library is None else library)
    errors = []
    for item in items:
        if isinstance(item, Rejected):
            errors.append(item)
        else:
            on_result(run.check(item))
    return Report(tuple(run.results.values()), tuple(errors))


class _Run:
    def __init__(self, options: Options, library: Library) -> None:
        self.options, self.library = options, library
        self.results: dict[Claim, Result] = {}

    def holds(self, claim: Claim) -> bool:
        if claim in self.results:
            return self.results[claim].judgement.true
        return self.library.get(claim.name) is claim

    def check(self, claim: Claim) -> Result:
        started = time.monotonic()
        *parts, goal = obligations = outline(claim)
        progress = Progress(obligations, self.holds, self.library.lemmas, self.options.seed)
        progress.settle(self.options.timeout)
        judgement = progress.found[goal]
        judged = {part: self._part(part, progress.found[part], judgement) for part in parts}
        self.results[claim] = Result(
            claim,
            goal.where,
            judgement,
            steps=tuple(judged[part] for part in parts if part.kind is Kind.STEP),
            citations=tuple(judged[part] for part in parts if part.kind is Kind.CITATION),
            seconds=time.monotonic() - started,
        )
        return self.results[claim]

    def _part(self, part: Obligation, found: Judgement, whole: Judgement) -> Judged:
        cites = None
        if whole.verdict is Verdict.VACUOUS:
            found = Judgement(Verdict.VACUOUS, whole.by)
        elif part.cite and part.cite.claim:
            cites = part.cite.claim.name
            if found.true and not self.holds(part.cite.claim):
                found = unknown(f"`{cites}` is not proved, so nothing may lean on it")
        elif part.cite:
            cites = "the induction hypothesis"
            if not found.true:
                fault = "the induction is not well founded, or its hypothesis doesn't apply here"
                found = replace(found, detail=found.detail or fault)
        return Judged(part.claim, part.where, found, cites=cites)
