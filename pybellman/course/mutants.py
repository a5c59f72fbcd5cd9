"""Decides the mutants of the catalogue's claims, as `pybellman check` would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pybellman.checking.decide import decide
from pybellman.checking.verdict import Judgement, Verdict
from pybellman.claims.mutants import Mutant, mutants
from pybellman.claims.printing import claim_to_text
from pybellman.course.catalogue import Result, course

SECONDS = 10.0
"""The time allowed for each mutant."""

DECIDED_SHARE = 0.95
"""With fewer decided, the run doesn't show that the cross-checks have teeth."""


@dataclass(frozen=True)
class Row:
    """One mutant of one result, and its verdict."""

    result: Result
    mutant: Mutant
    judgement: Judgement

    def to_json(self) -> dict[str, Any]:
        """The row as `--json` prints it."""
        counterexample = self.judgement.counterexample
        return {
            "id": self.result.id,
            "name": self.result.name,
            "kind": self.mutant.kind.value,
            "change": self.mutant.change,
            "statement": claim_to_text(self.mutant.claim),
            "verdict": self.judgement.verdict.value,
            "by": self.judgement.by,
            "counterexample": counterexample.to_json() if counterexample else None,
        }


@dataclass(frozen=True)
class Mutation:
    """Every mutant's verdict."""

    rows: tuple[Row, ...]
    seed: int

    @property
    def decided(self) -> int:
        """How many have a verdict other than `unknown`."""
        return sum(row.judgement.verdict is not Verdict.UNKNOWN for row in self.rows)

    @property
    def ok(self) -> bool:
        """Whether there are mutants, and enough of them are decided."""
        return bool(self.rows) and self.decided >= DECIDED_SHARE * len(self.rows)

    def to_json(self) -> dict[str, Any]:
        """The documented `--json` output."""
        rows = [row.to_json() for row in self.rows]
        return {"mutants": rows, "total": len(rows), "decided": self.decided, "seed": self.seed}


def derive(results: Sequence[Result]) -> list[tuple[Result, Mutant]]:
    """The mutants of those results that are finite claims."""
    claims = ((result, result.finite_claim) for result in results)
    return [(result, mutant) for result, claim in claims if claim for mutant in mutants(claim)]


def decide_all(
    derived: Sequence[tuple[Result, Mutant]],
    seed: int = 0,
    seconds: float = SECONDS,
    advance: Callable[[], None] = lambda: None,
) -> Mutation:
    """Judge each mutant. Only the course's own results are lemmas, as Lean has proved those."""
    claims = (result.finite_claim for result in course().results)
    lemmas = [claim for claim in claims if claim and not claim.example]
    rows = []
    for result, mutant in derived:
        rows.append(Row(result, mutant, decide(mutant.claim, lemmas, seconds, seed)))
        advance()
    return Mutation(tuple(rows), seed)
