"""What grading a class leaves behind: the gradebook, each student's feedback, and saved results."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from textwrap import indent

from pybellman.errors import printable
from pybellman.grading.exercises import Outcome
from pybellman.grading.roster import Entry
from pybellman.grading.scores import Line, Scores
from pybellman.lean.storage import load, save

_SIGNS = {Outcome.PASSED: "✓", Outcome.FAILED: "✗", Outcome.REVIEW: "?", Outcome.ERROR: "!"}
_FORMULA_START = re.compile(r"(?:^|(?<=[;,\t\r\n]))(?=\s*[=+\-@])")


@dataclass(frozen=True)
class Graded:
    """An entry with its scores."""

    entry: Entry
    scores: Scores

    @property
    def summary(self) -> str:
        """One line of progress."""
        return printable(f"{self.entry.label}: {headline(self.scores)}")


def headline(scores: Scores) -> str:
    """The score in words."""
    if scores.score is None:
        return "no score, because the grader failed"
    waiting = f", and {scores.open_points:g} for the instructor to decide" * bool(
        scores.open_points
    )
    return f"{scores.score:g} of {scores.max_score:g} points{waiting}"


def feedback(scores: Scores) -> str:
    """What a student reads: each attempted exercise, then what is missing and the score."""
    parts = []
    for line in scores.lines:
        if line.status is not Outcome.MISSING:
            parts.append(f"{_SIGNS[line.status]} {line.label}")
            if line.status is not Outcome.PASSED:
                parts.append(indent(line.feedback, "    "))
    missing = [line for line in scores.lines if line.status is Outcome.MISSING]
    for kind in dict.fromkeys(line.kind for line in missing):
        begun = {x.id for x in scores.lines if x.kind == kind and x.status is not Outcome.MISSING}
        ids = dict.fromkeys(
            f"{x.id} {x.name}" if x.id in begun else x.id for x in missing if x.kind == kind
        )
        parts.append(f"Not attempted, {kind}: {', '.join(ids)}")
    return printable("\n".join([*parts, *scores.notes, f"Score: {headline(scores)}"]))


def gradebook(graded: Sequence[Graded]) -> str:
    """A row for each student and a column for each exercise. Open points are words, not zeros."""
    text = io.StringIO()
    table = csv.writer(text)
    labels = [line.label for line in graded[0].scores.lines]
    table.writerow(["name", "id", "email", "late", "score", "max_score", "open_points", *labels])
    for each in graded:
        scores = each.scores
        totals = scores.score, scores.max_score, scores.open_points
        for student in each.entry.students:
            who = map(_as_text, (student.name, student.id, student.email))
            table.writerow([*who, "late" * student.late, *totals, *map(_cell, scores.lines)])
    return text.getvalue()


def _cell(line: Line) -> float | str:
    return line.status if line.earned is None else line.earned


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, whichever separator it assumes."""
    return _FORMULA_START.sub("'", printable(cell))


def file_stems(entries: Sequence[Entry]) -> list[str]:
    """A safe file name for each entry, distinct even where letter case is ignored."""
    taken: dict[str, str] = {}
    for entry in entries:
        stem = re.sub(r"[^\w-]+", "_", entry.label).strip("_-")[:50] or "student"
        names = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken[name.casefold()] = name
    return list(taken.values())


class OutputFolder:
    """A folder for a class's results. A file that someone has edited there is never replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._state = path / ".pybellman"
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._state.mkdir(exist_ok=True)

    def recall(self, key: str) -> Scores | None:
        """The scores saved under a fingerprint."""
        saved = load(self._state / f"{key}.json")
        return Scores.from_json(saved) if saved else None

    def remember(self, key: str, scores: Scores) -> None:
        """Save scores, whole or not at all."""
        save(self._state / f"{key}.json", scores.to_json())

    def publish(self, graded: Sequence[Graded]) -> Path:
        """Write each student's feedback and the gradebook, and say where the gradebook is."""
        for each, name in zip(graded, file_stems([x.entry for x in graded]), strict=True):
            text = f"{printable(each.entry.label)}\n\n{feedback(each.scores)}\n"
            self.write(Path("feedback", f"{name}.txt"), text.encode())
        return self.write(Path("gradebook.csv"), gradebook(graded).encode("utf-8-sig"))

    def write(self, name: Path, content: bytes) -> Path:
        """Write a file, under a numbered name if one that we didn't write is in the way."""
        first = self.path / name
        places = (first.with_stem(f"{first.stem} ({n})") if n > 1 else first for n in count(1))
        path = next(x for x in places if not x.exists() or self._receipt(x.read_bytes()).exists())
        path.parent.mkdir(exist_ok=True)
        self._receipt(content).touch()
        draft = self._state / "draft"
        draft.write_bytes(content)
        return draft.replace(path)

    def _receipt(self, content: bytes) -> Path:
        return self._state / f"{sha256(content).hexdigest()}.written"


def class_json(graded: Sequence[Graded]) -> list[dict[str, object]]:
    """Each student with their scores."""
    return [
        {"name": x.name, "id": x.id, "email": x.email, "late": x.late, **each.scores.to_json()}
        for each in graded
        for x in each.entry.students
    ]
