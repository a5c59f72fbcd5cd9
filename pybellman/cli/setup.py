"""`pybellman setup`."""

from __future__ import annotations

import click

from pybellman.cli.common import say


@click.command()
def setup() -> None:
    """Install Lean if it is missing, and build the proofs.

    Every command does this when it first needs to.
    """
    from pybellman.lean.prepare import prepare

    build = prepare(say)
    for error in build.errors:
        say(str(error))
    raise SystemExit(0 if build.ok else 1)
