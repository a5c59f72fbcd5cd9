"""`pybellman setup`."""

from __future__ import annotations

from pathlib import Path

import click

from pybellman.cli.common import course_option, say


@click.command()
@course_option
def setup(course: Path | None) -> None:
    """Install Lean if it is missing, build the proofs, and prepare to grade a --course.

    Every command does this when it first needs to.
    """
    from pybellman.lean.prepare import prepare

    build = prepare(say)
    for error in build.errors:
        say(str(error))
    if course and build.ok:
        from pybellman.grading import scores, syllabus

        scores.prepare(syllabus.load_syllabus(course), say)
    raise SystemExit(0 if build.ok else 1)
