"""Has Lean's kernel confirm the verdicts on a file's claims, and writes them out as theorems."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pybellman.checking.jobs import Jobs
from pybellman.checking.library import Library
from pybellman.checking.results import Report, Result
from pybellman.checking.verdict import Verdict, absurd, by_kernel
from pybellman.claims.certificate import Derivation, cited
from pybellman.claims.claim import Claim
from pybellman.lean.outcome import Outcome
from pybellman.lean.replay import Item, Known, Open, Proved, Refuted, confirm, lean_file
from pybellman.lean.workspace import Workspace
from pybellman.search.exact import evaluate
from pybellman.smt import Budget, certify, prove

_START_UP = 30.0
"""Seconds for Lean to start and load the library, on top of each claim's time."""
_NO_REPLAY = Outcome(False, "z3's proof has no form that Lean can replay")


@dataclass(frozen=True)
class Replay:
    """A report with Lean's confirmations, and the theorems that Lean accepted or left open."""

    report: Report
    items: tuple[Item, ...]

    def text(self) -> str:
        """A Lean file. A claim that is neither proved nor refuted there ends in `sorry`."""
        return lean_file(self.items, evaluate)


def replay(
    report: Report, library: Library, seconds: float, progress: Callable[[str], None] | None = None
) -> Replay:
    """Check each conclusion's proof or counterexample in one run of Lean."""
    own = [_item(result, library, seconds) for result in report]
    items = list(_with_lemmas([item for item in own if not isinstance(item, Open)], library))
    limit = _START_UP + seconds * len(items)
    found = confirm(items, evaluate, Workspace(progress=progress), limit) if items else []
    outcomes = dict(zip(map(id, items), found, strict=True))
    results, kept = [], []
    for result, item in zip(report, own, strict=True):
        outcome = outcomes.get(id(item), _NO_REPLAY)
        asked = result.verdict not in (Verdict.UNKNOWN, Verdict.UNDEFINED)
        judgement = by_kernel(result.judgement, outcome) if asked else result.judgement
        results.append(replace(result, judgement=judgement))
        if outcome.passed or not result.counterexample:
            kept.append(item if outcome.passed else Open(result.claim))
    return Replay(replace(report, claims=tuple(results)), tuple(_with_lemmas(kept, library)))


def _item(result: Result, library: Library, seconds: float) -> Item:
    claim = absurd(result.claim) if result.verdict is Verdict.VACUOUS else result.claim
    if result.verdict is Verdict.REFUTED and result.counterexample:
        return Refuted(claim, result.counterexample)
    if result.judgement.true:
        alone = not (result.judgement.lemmas or result.judgement.facts)
        with Jobs[Derivation]() as jobs:
            jobs.start("z3", partial(_certificates, claim, library, alone, seconds), seconds)
            if isinstance(certificate := jobs.next()[1], Derivation):
                return Proved(claim, certificate)
    return Open(claim)


def _certificates(
    claim: Claim, library: Library, alone: bool, seconds: float
) -> Iterator[Derivation]:
    """Proofs of the statement itself, which lean on no written step."""
    for effort in (0.25, 1, 5) if alone else (1, 5):
        outcome = prove(claim, library.lemmas() if effort >= 1 else (), Budget(seconds, effort))
        if outcome.proved and (certificate := certify(outcome)):
            yield certificate


def _with_lemmas(items: Sequence[Item], library: Library) -> Iterator[Item]:
    """The items, each after the results it cites. A user's claim may take a result's name."""
    stated: set[str] = set()
    for item in items:
        for lemma in cited(item.certificate) if isinstance(item, Proved) else ():
            if lemma.name not in stated:
                stated.add(lemma.name)
                yield Known(library[lemma.name], library.theorems[lemma.name].lean)
        stated.discard(item.claim.name)
        yield item
