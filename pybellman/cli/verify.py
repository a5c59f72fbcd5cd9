"""`pybellman verify`."""

from __future__ import annotations

from pathlib import Path

import click

from pybellman.cli.common import (
    json_option,
    library_option,
    print_json,
    proofs_option,
    say,
    seed_option,
)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@seed_option
@proofs_option
@library_option
@click.option(
    "--mutants",
    is_flag=True,
    help="Instead, decide variants of each claim: which hypotheses and constants matter?",
)
@json_option
def verify(
    ids: tuple[str, ...],
    seed: int,
    proofs: Path | None,
    library: Path | None,
    mutants: bool,
    as_json: bool,
) -> None:
    """Check the course's results in Lean, Hypothesis and z3.

    An ID is an exercise (3.2), a section (3) or a claim's name. The default is everything.
    """
    from pybellman.cli.verify_view import progress, show
    from pybellman.course import verify as running
    from pybellman.course.catalogue import course, load_catalogue
    from pybellman.lean.workspace import Workspace

    catalogue = load_catalogue(proofs) if proofs else course()
    results = catalogue.select(ids)
    if mutants:
        from pybellman.cli.mutants import run

        raise SystemExit(0 if run(results, seed, as_json) else 1)
    with progress(len(results)) as advance:
        found = running.verify(catalogue, results, Workspace(library, say), seed, advance)
    if as_json:
        print_json(found.to_json())
    else:
        show(found, catalogue)
    raise SystemExit(0 if found.ok else 1)
