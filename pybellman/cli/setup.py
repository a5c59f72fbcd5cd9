"""`pybellman setup`."""

from __future__ import annotations

from pathlib import Path

import click

from pybellman.cli.common import course_option, say


@click.command()
@course_option
def setup(course: Path | None) -> None:
    """Install Lean if it is missing, and build the proofs and the solvers' kernels.

    Every command does this when it first needs to. With --course, also get ready to grade it.
    """
    from pybellman.lean.prepare import prepare
    from pybellman.mdp.solving import precompile

    build = prepare(say)
    precompile()
    for error in build.errors:
        say(str(error))
    if course and build.ok:
        from pybellman.grading import scores, syllabus

        scores.prepare(syllabus.load_syllabus(course), say)
    raise SystemExit(0 if build.ok else 1)
