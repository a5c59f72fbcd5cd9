"""`pybellman check`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pybellman.cli.common import json_option, print_json, say, seed_option

if TYPE_CHECKING:
    from pybellman.checking.results import Report, Result


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--timeout",
    type=float,
    default=10.0,
    show_default=True,
    metavar="SECONDS",
    help="Time for each claim, its written proof included.",
)
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each counterexample's MDP there, as a model file.",
)
@seed_option
@json_option
def check(file: Path, timeout: float, save: Path | None, seed: int, as_json: bool) -> None:
    """Prove or refute the claims in FILE, and check their written proofs step by step.

    FILE is a .py, .md or .ipynb file. It is read, and never run.
    """
    # The search's matrices are tiny, and starting threads for them takes longer than a proof.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from pybellman.api import course_library
    from pybellman.checking.run import Options, check_claims
    from pybellman.checking.text import headline, result_lines, summary
    from pybellman.claims import Rejected, read_claims

    def show(result: Result) -> None:
        if as_json:
            say(f"{result.name}: {headline(result)}")
        else:
            click.echo("\n".join(result_lines(result, click.style)))

    options = Options(timeout, seed)
    library = course_library()
    items = read_claims(file, library)
    for item in items:
        if isinstance(item, Rejected):
            say(f"error: {item.error}")
    report = check_claims(items, options, library, show)
    if as_json:
        print_json(report.to_json())
    else:
        click.echo(f"\n{summary(report)}.")
    if save:
        _save(report, save)
    raise SystemExit(report.exit_status)


def _save(report: Report, folder: Path) -> None:
    for result in report:
        parts = [(f"{result.name}-line{part.line}", part) for part in result.faults]
        for name, part in [(result.name, result), *parts]:
            if part.counterexample:
                path = part.save(folder / f"{name}.csv")
                say(f"Saved {path}; solve it with --gamma {part.counterexample.gamma}")
