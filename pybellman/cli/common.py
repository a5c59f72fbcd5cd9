"""Options and output that the commands share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="Seed for random search. The same seed gives the same run.",
)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
proofs_option = click.option(
    "--proofs", type=_FOLDER, help="Verify this folder of pages, not the course's."
)
library_option = click.option(
    "--library", type=_FOLDER, help="Use this lake project, not the course's."
)
course_option = click.option(
    "--course",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A course file that chooses the exercises and their points.",
)
style_option = click.option(
    "--style", metavar="NAME", help="The code exercises' signatures: arena, britz or cs234."
)


def say(message: str) -> None:
    """Show progress, on standard error."""
    click.echo(message, err=True)


def print_json(document: object) -> None:
    """Print a command's `--json` output."""
    click.echo(json.dumps(document, indent=2))


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is, and doesn't squeeze tables when redirected."""
    from rich.console import Console

    found = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not found.is_terminal:
        found.width = max(found.width, 120)
    return found
