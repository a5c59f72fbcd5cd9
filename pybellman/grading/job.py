"""Grades one submission in a process of its own, so that a crash costs only that submission."""

from __future__ import annotations

import json
import pickle
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pybellman.grading.exercises import Conditions, Outcome, Submission
from pybellman.grading.scores import Scores, grade, ungraded
from pybellman.grading.syllabus import Syllabus
from pybellman.lean.process import execute

_LONGEST_SECONDS = 3600


@dataclass(frozen=True)
class Job:
    """All that grading a submission needs. It can be sent to another machine."""

    syllabus: Syllabus
    submission: Submission
    conditions: Conditions


def run(job: Job) -> Scores:
    """The job's scores. If its process dies, they are the grader's error and not a zero."""
    with tempfile.TemporaryDirectory(prefix="pybellman-") as folder:
        order, answer = Path(folder, "job"), Path(folder, "scores")
        order.write_bytes(pickle.dumps(job))
        command = [sys.executable, "-P", "-m", __name__, str(order), str(answer)]
        finished = execute(command, cwd=Path.cwd(), timeout=_LONGEST_SECONDS)
        if finished.status:
            return ungraded(job.syllabus, Outcome.ERROR, f"the grader stopped: {finished.tail()}")
        return Scores.from_json(json.loads(answer.read_bytes()))


if __name__ == "__main__":
    given = pickle.loads(Path(sys.argv[1]).read_bytes())
    scores = grade(given.syllabus, given.submission, given.conditions)
    Path(sys.argv[2]).write_text(json.dumps(scores.to_json()), encoding="utf-8")
