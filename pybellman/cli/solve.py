"""`pybellman solve`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click

from pybellman.cli.common import json_option, print_json, say, seed_option
from pybellman.errors import InputError, Location

_FILE = click.Path(dir_okay=False, path_type=Path)
_METHODS = ("auto", "value-iteration", "policy-iteration", "q-learning")


@click.command()
@click.argument("model")
@click.option("--gamma", metavar="G", help="The discount, from 0 to 1: 0.9, or 9/10.")
@click.option("--tol", default=1e-6, show_default=True, help="The error to guarantee.")
@click.option("--exact", is_flag=True, help="Give rational values, and all optimal actions.")
@click.option("--certify", is_flag=True, help="Have Lean's checker confirm the bounds.")
@click.option("--values", type=_FILE, help="Certify the values in a JSON file, without solving.")
@click.option("--policy", type=_FILE, help="With --values, certify this policy's loss too.")
@click.option("--symbolic", is_flag=True, help="Give the values as formulas in γ.")
@click.option("--method", type=click.Choice(_METHODS), default="auto", help="The algorithm.")
@click.option("--evaluate", metavar="POLICY", help="Value a policy: `uniform`, or a JSON file.")
@click.option("--q", "with_q", is_flag=True, help="Give the Q-values too.")
@click.option("--trace", type=click.IntRange(1), metavar="N", help="Show the first N iterates.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="Q-learning's updates.")
@click.option("--alpha", type=float, help="A constant step size.  [default: 1 / visits^0.8]")
@click.option("--epsilon", type=float, help="How often Q-learning explores.  [default: 0.1]")
@click.option("--plot", type=_FILE, help="Draw a figure in a .png, .svg or .pdf file.")
@click.option(
    "--figure",
    type=click.Choice(["bounds", "q-learning", "grid"]),
    help="What to plot. The default suits the model and the method.",
)
@click.option("--grid", metavar="ROWSxCOLUMNS", help="The grid that the states form, for --plot.")
@seed_option
@json_option
def solve(model: str, gamma: str | None, as_json: bool, symbolic: bool, **options: Any) -> None:
    """Find a model's optimal values and policy, with a guaranteed error.

    MODEL is a .csv, .json or .npz file, gym:ENV_ID, gridworld or two_loops. The exit status is 1
    if a certificate was asked for and not obtained.
    """
    from pybellman.cli import solve_view
    from pybellman.cli.solve_run import Request, answer, draw
    from pybellman.mdp.readers import load_model

    options["grid"] = _shape(options["grid"])
    request = Request(**options)
    if request.plot and request.plot.exists():
        raise InputError("this file exists", Location(str(request.plot)), "choose another name")
    if symbolic:
        from pybellman.mdp.symbolic import solve_symbolic

        if gamma or request != Request():
            raise click.UsageError("--symbolic covers every discount, and takes only --json")
        m = load_model(model, "1/2")
        document, show = solve_view.symbolic_json(m, solve_symbolic(m)), solve_view.symbolic_text
    else:
        m = load_model(model, gamma)
        found = answer(m, request)
        if request.plot:
            draw(m, model, request, found, request.plot)
        document, show = solve_view.answer_json(m, found), solve_view.answer_text
    if as_json:
        print_json(document)
    else:
        click.echo(show(document))
    if reason := document.get("not_certified_because"):
        say(f"Not certified: {reason}.")
        raise SystemExit(1)


def _shape(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sizes := re.fullmatch(r"\s*(\d{1,9})\s*[xX×,]\s*(\d{1,9})\s*", text)):
        raise click.BadParameter("write rows and columns, as in 4x12", param_hint="--grid")
    return int(sizes[1]), int(sizes[2])
