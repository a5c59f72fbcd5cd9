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
@click.option("--lean", is_flag=True, help="Have Lean's kernel confirm the verdicts.")
@click.option("--strict", is_flag=True, help="Report a true step that doesn't follow as a gap.")
@click.option(
    "--emit",
    "lean_file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Save the claims as Lean theorems. Implies --lean.",
)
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
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write the results as a self-contained web page.",
)
@seed_option
@json_option
def check(
    file: Path,
    lean: bool,
    strict: bool,
    lean_file: Path | None,
    timeout: float,
    save: Path | None,
    html: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Prove or refute the claims in FILE, and check their written proofs step by step.

    FILE is a .py, .md or .ipynb file. It is read, and never run.
    """
    # The search's matrices are tiny, and starting threads for them takes longer than a proof.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from pybellman.api import course_library
    from pybellman.checking.emitting import emit, require_free
    from pybellman.checking.run import Options, check_claims
    from pybellman.checking.text import headline, result_lines, summary
    from pybellman.claims import Rejected, read_claims

    def show(result: Result) -> None:
        click.echo("\n".join(result_lines(result, click.style)))

    def mention(result: Result) -> None:
        say(f"{result.name}: {headline(result)}")

    options, library = Options(timeout, seed, strict), course_library()
    items = read_claims(file, library)
    if lean_file:
        require_free(lean_file)
    if html:
        from pybellman.report import feedback, files

        files.require_free(html, "check")
    for item in items:
        if isinstance(item, Rejected):
            say(f"error: {item.error}")
    lean = lean or lean_file is not None
    report = check_claims(items, options, library, mention if as_json or lean else show)
    if lean:
        from pybellman.checking.kernel import replay

        say("Asking Lean to confirm")
        confirmed = replay(report, library, timeout, say)
        report = confirmed.report
        for result in () if as_json else report:
            show(result)
    if as_json:
        print_json(report.to_json())
    else:
        click.echo(f"\n{summary(report)}.")
    if lean_file:
        emit(confirmed.text(), lean_file)
        say(f"Saved {lean_file}")
    if save:
        _save(report, save)
    if html:
        files.write_page(html, feedback.check_page(report, file.name), "check")
        say(f"Saved {html}")
    raise SystemExit(report.exit_status)


def _save(report: Report, folder: Path) -> None:
    for result in report:
        parts = [(f"{result.name}-line{part.line}", part) for part in result.faults]
        for name, part in [(result.name, result), *parts]:
            if part.counterexample:
                path = part.save(folder / f"{name}.csv")
                say(f"Saved {path}; solve it with --gamma {part.counterexample.gamma}")
