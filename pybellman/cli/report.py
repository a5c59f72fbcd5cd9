"""`pybellman report`."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

import click

from pybellman.cli.common import library_option, proofs_option, say, seed_option

_UPDATES = 10


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--hide-solutions", is_flag=True, help="Leave every proof out of the files.")
@click.option("--no-mutants", is_flag=True, help="Skip the mutants, which are slow the first time.")
@seed_option
@proofs_option
@library_option
def report(
    folder: Path,
    ids: tuple[str, ...],
    hide_solutions: bool,
    no_mutants: bool,
    seed: int,
    proofs: Path | None,
    library: Path | None,
) -> None:
    """Verify the course, and write it to DIR as a static site.

    An ID is an exercise (3.2), a section (3) or a claim's name. The default is everything.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from pybellman.cli.verify_view import progress
    from pybellman.course.catalogue import course, load_catalogue
    from pybellman.course.verify import verify
    from pybellman.lean.workspace import Workspace
    from pybellman.report import files, survey
    from pybellman.report.lean_source import LeanLibrary
    from pybellman.report.prose import read_chapters
    from pybellman.report.site import GRAPH, INDEX, Site

    catalogue = load_catalogue(proofs) if proofs else course()
    results, solutions = catalogue.select(ids), not hide_solutions
    chapters = read_chapters(catalogue.results, results, solutions=solutions)
    files.claim_folder(folder, [INDEX, GRAPH, *(x.file for x in chapters)], "report")
    folder.mkdir(parents=True, exist_ok=True)

    workspace = Workspace(library, say)
    with progress(len(results)) as advance:
        verified = verify(catalogue, results, workspace, seed, advance)
    lean = LeanLibrary(workspace)
    derivations, mutants = {}, {}
    if solutions:
        derivations = survey.check_derivations(catalogue, verified, _counter("Derivations"))
    if not no_mutants:
        mutants = survey.decide_mutants(results, seed, _counter("Mutants"))
    found = survey.Survey(catalogue, verified, lean, derivations, mutants, solutions)
    site = Site(found, chapters)
    files.write_folder(folder, site.pages(), "report")
    click.echo(f"Wrote {folder / INDEX}")
    if not found.ok:
        failing = ", ".join(f"{x.id} {x.name}" for x in site.failing(results))
        click.echo(f"Not verified: {'the Lean library has faults' if verified.faults else failing}")
        raise SystemExit(1)


def _counter(label: str) -> Callable[[int, int], None]:
    """Plain lines, since these checks fork, and no thread may be drawing a bar at the time."""

    def advance(done: int, total: int) -> None:
        if done == total or done % max(_UPDATES, total // _UPDATES) == 0:
            say(f"{label}: {done} of {total}")

    return advance
