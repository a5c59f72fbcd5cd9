"""Checks the claims of one file in order, so that each may cite those above it."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from pybellman.checking.decide import DEFAULT_SECONDS
from pybellman.checking.jobs import Ended, Jobs
from pybellman.checking.library import Library
from pybellman.checking.outline import Kind, Obligation, outline
from pybellman.checking.results import Judged, Report, Result
from pybellman.checking.strict import Review
from pybellman.checking.verdict import Judgement, Verdict, unknown
from pybellman.checking.written import Progress
from pybellman.claims import Claim, Rejected
from pybellman.errors import InputError

REVIEW_FACTOR = 3


@dataclass(frozen=True)
class Options:
    """How to check. `timeout` is in seconds for each claim, its written proof included.

    A `strict` check takes up to `REVIEW_FACTOR` times as long again to look for gaps. It allows the
    results in `allowed`, or by default those of the library that come before the claim's own.
    """

    timeout: float = DEFAULT_SECONDS
    seed: int = 0
    strict: bool = False
    allowed: Sequence[Claim] | None = None
    assigned: bool = False
    """The statements are known to be sound, so a proof without gaps needs no search."""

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
        obligations = outline(claim)
        progress = Progress(obligations, self.holds, self.library.lemmas, self.options.seed)
        clean = self.options.assigned and self._is_clean(claim, progress)
        if not clean:
            progress.settle(self.options.timeout)
        whole = progress.found[obligations[-1]]
        judged = [self._part(part, progress.found[part], whole) for part in obligations]
        if self.options.strict and not clean and whole.verdict is not Verdict.VACUOUS:
            judged = list(self._reviewed(claim, progress, judged))
        kinds = list(zip((part.kind for part in obligations), judged, strict=True))
        goal = judged[-1]
        self.results[claim] = Result(
            claim,
            goal.where,
            whole,
            goal.gap,
            goal.undecided,
            steps=tuple(part for kind, part in kinds if kind is Kind.STEP),
            citations=tuple(part for kind, part in kinds if kind is Kind.CITATION),
            seconds=time.monotonic() - started,
        )
        return self.results[claim]

    def _review(self, claim: Claim, progress: Progress) -> Review:
        def earned(cited: Claim) -> bool | None:
            return self.results[cited].ok if cited in self.results else None

        allowed = self.options.allowed
        return Review(progress, self.library.before(claim) if allowed is None else allowed, earned)

    def _is_clean(self, claim: Claim, progress: Progress) -> bool:
        """Whether there is no gap. The steps before the first one are recorded as proved."""
        with Jobs[Judgement]() as jobs:
            seconds = REVIEW_FACTOR * self.options.timeout
            jobs.start("review", self._review(claim, progress).proofs, seconds)
            for obligation in progress.obligations:
                if isinstance(message := jobs.next()[1], Ended):
                    return False
                progress.record(obligation, message)
        return True

    def _reviewed(self, claim: Claim, progress: Progress, judged: list[Judged]) -> Iterator[Judged]:
        with Jobs[str | None]() as jobs:
            seconds = REVIEW_FACTOR * self.options.timeout
            jobs.start("review", self._review(claim, progress).gaps, seconds)
            gap: str | Ended | None = None
            for part in judged:
                gap = gap if isinstance(gap, Ended) else jobs.next()[1]
                if not isinstance(gap, Ended):
                    yield replace(part, gap=gap)
                elif part.judgement.true:
                    yield replace(part, gap=f"the search for gaps {gap.fault}", undecided=True)
                else:
                    yield part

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
