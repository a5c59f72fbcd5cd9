"""`pybellman handout`, `pybellman hint` and `pybellman autograder`."""

from __future__ import annotations

from pathlib import Path

import click

from pybellman.cli.common import course_option, style_option
from pybellman.errors import InputError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--solutions", is_flag=True, help="Write the solved version.")
@course_option
@style_option
def handout(folder: Path, solutions: bool, course: Path | None, style: str | None) -> None:
    """Write the exercises to DIR. Existing work is never replaced."""
    from pybellman.grading.handout import handout_files, write_files
    from pybellman.grading.syllabus import load_syllabus

    syllabus = load_syllabus(course, style)
    written = write_files(folder, handout_files(syllabus, solutions))
    counts = ", ".join(f"{len(chosen)} {kind}" for kind, chosen in syllabus.by_kind().items())
    click.echo(f"Wrote {len(written)} files ({counts} exercises). See {folder / 'README.md'}")


@click.command()
@click.argument("exercise")
@click.argument("number", type=click.IntRange(1), default=1)
@click.option(
    "--kind", type=click.Choice(["lean", "proof", "answer", "code"]), help="Only this kind."
)
@course_option
@style_option
def hint(
    exercise: str, number: int, kind: str | None, course: Path | None, style: str | None
) -> None:
    """Show one hint for an EXERCISE, given by its id or name."""
    from pybellman.course.catalogue import is_named
    from pybellman.grading.syllabus import load_syllabus

    offered = (x for x in load_syllabus(course, style).points if kind in (None, x.kind))
    named = [x for x in offered if is_named(x.id, x.name, exercise)]
    if not named:
        raise InputError(f"there is no exercise `{exercise}`")
    hints = list(dict.fromkeys(text for x in named for text in x.hints))
    if number > len(hints):
        raise InputError(f"`{exercise}` has {len(hints) or 'no'} hint{'s' * (len(hints) != 1)}")
    click.echo(f"Hint {number} of {len(hints)}: {hints[number - 1]}")
    if number < len(hints):
        click.echo(f"For the next one, put {number + 1} after {exercise}.")


@click.command()
@click.argument("path", metavar="FILE.zip", type=click.Path(dir_okay=False, path_type=Path))
@course_option
@style_option
def autograder(path: Path, course: Path | None, style: str | None) -> None:
    """Write an autograder to upload to Gradescope."""
    from pybellman.grading.gradescope import write_autograder
    from pybellman.grading.syllabus import load_syllabus

    write_autograder(load_syllabus(course, style), path)
    click.echo(f"Wrote {path}. It contains the solutions, so don't hand it out.")
