"""Marks the functions of a submission."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath

from pybellman.grading.code.files import Script, read_script
from pybellman.grading.code.styles import Signature
from pybellman.grading.exercises import Conditions, Mark, Marks, Outcome, Submission
from pybellman.grading.texts import Texts

_MOST_ATTEMPTS = 4
_LONGEST_MODULE_NAME = 100
_PREFERENCE = (Outcome.FAILED, Outcome.REVIEW, Outcome.PASSED)
_RENAMING = re.compile(r"^[^_]*(?:_LATE|_late)?_\d+_\d+_|(?: ?\(\d+\)|-\d+)$")
"""What Canvas puts before a file's name, and what it or a browser puts after a second copy's."""


def mark_functions(
    wanted: Sequence[Signature], submission: Submission, conditions: Conditions
) -> Marks:
    """A function that several files define gets its best mark."""
    texts = Texts.of(submission)
    modules = _modules(submission)
    attempts: dict[str, list[Mark]] = {signature.name: [] for signature in wanted}
    for path, sources in texts.files.items():
        if path.lower().endswith(".md") or not any(x in y.text for x in attempts for y in sources):
            continue
        script = read_script(sources)
        for name in attempts.keys() & script.broken:
            attempts[name].append(Mark(Outcome.FAILED, str(script.broken[name])))
        waiting = [x for x in wanted if x.name in script.attempted and _open(attempts[x.name])]
        for name, mark in _run(script, waiting, modules, conditions).items() if waiting else ():
            attempts[name].append(mark)
    best = {
        name: max(marks, key=lambda mark: _PREFERENCE.index(mark.outcome))
        for name, marks in attempts.items()
        if marks
    }
    return Marks(best, texts.notes, unread=bool(texts.notes))


def _modules(submission: Submission) -> dict[str, bytes]:
    """The files that can be imported. One that a platform renamed also has its first name."""
    stems = {PurePosixPath(path).stem: data for path, data in submission.with_suffix(".py").items()}
    named = {_RENAMING.sub("", stem): data for stem, data in stems.items()} | stems
    return {
        x: data
        for x, data in named.items()
        if x.isidentifier() and len(x.encode()) < _LONGEST_MODULE_NAME
    }


def _open(marks: Sequence[Mark]) -> bool:
    return len(marks) < _MOST_ATTEMPTS and all(x.outcome is not Outcome.PASSED for x in marks)


def _run(
    script: Script,
    wanted: Sequence[Signature],
    modules: Mapping[str, bytes],
    conditions: Conditions,
) -> dict[str, Mark]:
    from pybellman.grading.code.hunt import hunt
    from pybellman.grading.code.session import AbsentError, Session

    marks = {}
    with Session(script, modules, conditions) as session:
        for signature in wanted:
            try:
                failure = hunt(signature, partial(session.call, signature), conditions.seed)
                mark = Mark(Outcome.FAILED, str(failure)) if failure else Mark(Outcome.PASSED)
            except AbsentError as error:
                mark = Mark(Outcome.REVIEW, str(error))
            marks[signature.name] = mark
    return marks
