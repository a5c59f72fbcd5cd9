"""The command line. Each command has a module, and imports what it needs only when it runs."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from pybellman.cli.check import check
from pybellman.cli.grade import grade
from pybellman.cli.handout import autograder, handout, hint
from pybellman.cli.report import report
from pybellman.cli.setup import setup
from pybellman.cli.solve import solve
from pybellman.cli.verify import verify
from pybellman.errors import PybellmanError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (PybellmanError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pybellman")
def main() -> None:
    """The theory of finite MDPs, proved in Lean and cross-checked with Hypothesis and z3.

    Exit status: 0 all good; 1 something is refuted, failed or not established; 2 bad input or a
    missing tool.
    """


main.add_command(autograder)
main.add_command(check)
main.add_command(grade)
main.add_command(handout)
main.add_command(hint)
main.add_command(report)
main.add_command(setup)
main.add_command(solve)
main.add_command(verify)
