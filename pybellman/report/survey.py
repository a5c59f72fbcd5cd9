"""Everything that the site says about the course, gathered by running the checkers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pybellman.checking import results as checked
from pybellman.checking.library import Library, Theorem
from pybellman.checking.run import Options, check_claims
from pybellman.claims import Claim
from pybellman.course import mutants
from pybellman.course.catalogue import Catalogue, Result
from pybellman.course.evidence import Verification
from pybellman.report.lean_source import LeanLibrary
from pybellman.report.mutants import decided

_SECONDS = 60.0
"""A backstop for one derivation, far above what any of the course's needs."""

Advance = Callable[[int, int], None]
"""Told how many are done, and of how many."""


@dataclass(frozen=True)
class Survey:
    """A run of the checkers. Without `solutions`, nothing of any proof may reach a page."""

    catalogue: Catalogue
    verification: Verification
    lean: LeanLibrary
    derivations: Mapping[Result, checked.Result]
    mutants: Mapping[Result, Sequence[mutants.Row]]
    solutions: bool

    @property
    def ok(self) -> bool:
        """Whether every result and every derivation is established."""
        return self.verification.ok and all(self.derivations.values())

    def holds(self, result: Result) -> bool:
        """Whether the checkers all passed a result of this run, and the library is sound."""
        row = next(row for row in self.verification.rows if row.result is result)
        return not self.verification.faults and all(x.ok for x in row.evidence.values())


def check_derivations(
    catalogue: Catalogue, verification: Verification, advance: Advance
) -> dict[Result, checked.Result]:
    """Check each written proof step by step, from earlier results that Lean didn't reject."""
    rejected = {row.result for row in verification.rows if not row.evidence["lean"].ok}

    def earlier(result: Result) -> list[Theorem]:
        before = catalogue.results[: catalogue.results.index(result)]
        sound = (x for x in before if x not in rejected)
        return [Theorem(x.statement, x.theorems) for x in sound if isinstance(x.statement, Claim)]

    written = list(_written(verification))
    options = Options(_SECONDS, verification.seed, assigned=True)
    found = {}
    for result, claim in written:
        found[result] = check_claims([claim], options, Library(partial(earlier, result)))[0]
        advance(len(found), len(written))
    return found


def _written(verification: Verification) -> Iterator[tuple[Result, Claim]]:
    for row in verification.rows:
        if isinstance(claim := row.result.statement, Claim) and claim.proof:
            yield row.result, claim


def decide_mutants(
    results: Sequence[Result], seed: int, advance: Advance
) -> dict[Result, list[mutants.Row]]:
    """Each result's mutants with their verdicts."""
    derived = mutants.derive(results)
    found: dict[Result, list[mutants.Row]] = {}
    for done, row in enumerate(decided(derived, seed), 1):
        found.setdefault(row.result, []).append(row)
        advance(done, len(derived))
    return found
