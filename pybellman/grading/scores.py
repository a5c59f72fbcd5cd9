"""Grades one submission: each kind's marks, weighted by the syllabus."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from pybellman.errors import PybellmanError
from pybellman.grading.exercises import Conditions, Mark, Marks, Outcome, Submission, grader
from pybellman.grading.syllabus import Syllabus

_OPEN = (Outcome.REVIEW, Outcome.ERROR)
_MISSING = Mark(Outcome.MISSING, "not attempted")
_UNREAD = Mark(Outcome.REVIEW, "it may be in a file that was not read")


@dataclass(frozen=True)
class Line:
    """One exercise's mark."""

    id: str
    kind: str
    name: str
    points: float
    status: Outcome
    feedback: str

    @property
    def label(self) -> str:
        """A name that no other exercise has."""
        return " ".join(dict.fromkeys((self.kind, self.id, self.name)))

    @property
    def earned(self) -> float | None:
        """The points earned, or None while they are open."""
        if self.status in _OPEN:
            return None
        return self.points if self.status is Outcome.PASSED else 0


@dataclass(frozen=True)
class Scores:
    """A submission's marks."""

    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()

    @property
    def faults(self) -> list[str]:
        """The grader's own faults."""
        return list(dict.fromkeys(x.feedback for x in self.lines if x.status is Outcome.ERROR))

    @property
    def score(self) -> float | None:
        """The points earned so far, or None if the grader failed."""
        return None if self.faults else _total(x.earned or 0 for x in self.lines)

    @property
    def max_score(self) -> float:
        """The points that were on offer."""
        return _total(x.points for x in self.lines)

    @property
    def open_points(self) -> float:
        """The points that wait for the instructor, or for a new run."""
        return _total(x.points for x in self.lines if x.earned is None)

    def to_json(self) -> dict[str, Any]:
        """The documented form. `passed` is null while an exercise is open."""
        exercises = [
            {**asdict(x), "passed": None if x.earned is None else x.status is Outcome.PASSED}
            for x in self.lines
        ]
        return {
            "score": self.score,
            "max_score": self.max_score,
            "open_points": self.open_points,
            "exercises": exercises,
            "notes": self.notes,
        }

    @staticmethod
    def from_json(document: dict[str, Any]) -> Scores:
        """The inverse of `to_json`."""
        lines = (
            Line(x["id"], x["kind"], x["name"], x["points"], Outcome(x["status"]), x["feedback"])
            for x in document["exercises"]
        )
        return Scores(tuple(lines), tuple(document["notes"]))


def _total(points: Iterator[float]) -> float:
    return round(sum(points), 9)


def prepare(syllabus: Syllabus, progress: Callable[[str], None]) -> None:
    """Do once what all submissions need."""
    for kind in syllabus.by_kind():
        grader(kind).prepare(syllabus.material, progress)


def grade(syllabus: Syllabus, submission: Submission, conditions: Conditions) -> Scores:
    """Mark every exercise that is set. One kind's fault doesn't touch the others' marks.

    Work that could not be read, such as a lone PDF, is left to the instructor and is not a zero.
    """
    lines: list[Line] = []
    notes = list(submission.notes)
    for kind, chosen in syllabus.by_kind().items():
        try:
            marks = grader(kind).grade(syllabus.material, chosen, submission, conditions)
        except Exception as error:
            cause = str(error) if isinstance(error, PybellmanError) else repr(error)
            fault = Mark(Outcome.ERROR, f"the {kind} grader failed: {cause}")
            marks = Marks({exercise.name: fault for exercise in chosen})
        notes += marks.notes
        unread = marks.unread or (submission.notes and not submission.files)
        for x in chosen:
            mark = marks.by_name.get(x.name, _MISSING)
            if unread and mark.outcome is Outcome.MISSING:
                mark = _UNREAD
            lines.append(Line(x.id, kind, x.name, syllabus.points[x], mark.outcome, mark.feedback))
    return Scores(tuple(lines), tuple(dict.fromkeys(notes)))


def ungraded(syllabus: Syllabus, outcome: Outcome, reason: str) -> Scores:
    """The scores of a submission that could not be graded at all."""
    points = syllabus.points.items()
    return Scores(tuple(Line(x.id, x.kind, x.name, p, outcome, reason) for x, p in points))
