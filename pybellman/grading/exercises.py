"""Exercises, the marks that they get, and what each kind of exercise must provide."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from pybellman.claims import Claim
from pybellman.grading.confinement import Backend

CLAIMS_FILE = "course-claims.txt"
"""The handout's copy of the instructor's claims."""


class Kind(StrEnum):
    """What a student hands in. Each has a package of its name here, which is a `Grader`."""

    LEAN = "lean"
    PROOF = "proof"
    ANSWER = "answer"
    CODE = "code"


@dataclass(frozen=True)
class Exercise:
    """One theorem or function to write. Several can share an id; the name is unique in its kind."""

    kind: Kind
    id: str
    name: str
    title: str
    hints: tuple[str, ...] = ()


class Outcome(StrEnum):
    """Only `PASSED` earns points. `REVIEW` and `ERROR` leave them open: they are not a zero."""

    PASSED = "passed"
    FAILED = "failed"
    MISSING = "missing"
    """Absent, or still as it was handed out."""
    REVIEW = "review"
    """The grader can't decide, so the instructor must."""
    ERROR = "error"
    """The grader's own fault."""


@dataclass(frozen=True)
class Mark:
    """An exercise's outcome, and what the student is told."""

    outcome: Outcome
    feedback: str = ""


@dataclass(frozen=True)
class Material:
    """What the exercises are made from, besides the catalogue."""

    style: str = "arena"
    """The signatures that code exercises have."""
    claims: tuple[Claim, ...] = ()
    """The instructor's own claims. Each one's name is its id."""


@dataclass(frozen=True)
class Submission:
    """One student's `.lean`, `.py`, `.ipynb` and `.md` files, by their paths.

    The paths are labels for messages: nothing may be written to them.
    """

    files: Mapping[str, bytes]
    notes: tuple[str, ...] = ()
    """What was left out when the files were collected."""

    def with_suffix(self, *suffixes: str) -> dict[str, bytes]:
        """The files of some types."""
        return {path: data for path, data in self.files.items() if path.lower().endswith(suffixes)}


@dataclass(frozen=True)
class Conditions:
    """How submissions are run."""

    backend: Backend
    hidden: tuple[Path, ...] = ()
    """Others' work and the instructor's files, which a submission must not read."""
    seed: int = 0


@dataclass(frozen=True)
class Marks:
    """Marks by exercise name; one that is left out is missing. `notes` are about whole files."""

    by_name: Mapping[str, Mark] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    unread: bool = False
    """Whether a file that could hold the missing exercises was unreadable."""


class Grader(Protocol):
    """One kind of exercise. An exception from `grade` is the grader's fault, not the student's."""

    def exercises(self, material: Material) -> Sequence[Exercise]:
        """All that can be set, in the course's order."""

    def handout(
        self, material: Material, chosen: Sequence[Exercise], solved: bool
    ) -> dict[str, str]:
        """The text of each file to hand out, by its path in the handout."""

    def prepare(self, material: Material, progress: Callable[[str], None]) -> None:
        """Do once what every submission needs, such as a build."""

    def grade(
        self,
        material: Material,
        chosen: Sequence[Exercise],
        submission: Submission,
        conditions: Conditions,
    ) -> Marks:
        """Mark the chosen exercises, wherever in the submission they are."""


def grader(kind: Kind) -> Grader:
    """The grader for a kind."""
    return cast("Grader", import_module(f"pybellman.grading.{kind}"))
