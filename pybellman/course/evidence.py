"""What the checkers say about a result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pybellman.claims.instance import Instance
from pybellman.course.catalogue import Result

TITLES = {"lean": "Lean", "hypothesis": "Hypothesis", "z3": "z3"}
CHECKERS = tuple(TITLES)


class Status(StrEnum):
    """One checker's outcome. `UNKNOWN` is never a pass."""

    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not-applicable"


@dataclass(frozen=True)
class Evidence:
    """An outcome, with a few words on what was covered and a full account."""

    status: Status
    summary: str
    detail: str = ""
    counterexample: Instance | None = None
    lemmas: tuple[str, ...] = ()
    """The results of the course that a proof rests on."""

    @property
    def ok(self) -> bool:
        """Whether nothing is left to establish."""
        return self.status in (Status.PASSED, Status.NOT_APPLICABLE)


@dataclass(frozen=True)
class Row:
    """A result with each checker's evidence."""

    result: Result
    evidence: dict[str, Evidence]

    def to_json(self) -> dict[str, Any]:
        """The documented form."""
        return {
            "id": self.result.id,
            "name": self.result.name,
            **{checker: self.evidence[checker].status.value for checker in CHECKERS},
            "erratum": self.result.refutes is not None,
            "theorems": self.result.theorems,
            "checked_through": self.result.through,
            "experiments": self.result.experiments,
            "evidence": {
                checker: {
                    "summary": found.summary,
                    "detail": found.detail,
                    "counterexample": found.counterexample and found.counterexample.to_json(),
                }
                for checker, found in self.evidence.items()
            },
        }


@dataclass(frozen=True)
class Verification:
    """A run of `verify`. `faults` are problems of the Lean library as a whole."""

    rows: tuple[Row, ...]
    faults: tuple[str, ...]
    seed: int
    experiments: Mapping[str, Evidence]
    """What each experiment of these rows found, by its name."""

    @property
    def ok(self) -> bool:
        """Whether everything is established."""
        return not self.faults and all(x.ok for row in self.rows for x in row.evidence.values())

    def to_json(self) -> dict[str, Any]:
        """The documented form."""
        results = [row.to_json() for row in self.rows]
        return {"ok": self.ok, "seed": self.seed, "results": results, "faults": self.faults}
