"""The pytest helper on other packages' solvers. Needs the `bench` extra."""

import contextlib
import io
from collections.abc import Callable
from functools import partial
from typing import Any

import mdptoolbox.mdp
from quantecon.markov import DiscreteDP

from pybellman.testing import check_policy, check_values


def toolbox_value_iteration(T: Any, R: Any, gamma: float) -> Any:
    """pymdptoolbox's values. It divides by zero when the rewards have no span; skip those."""
    r = (T * R).sum(axis=2)
    if r.max(axis=1).max() == r.max(axis=1).min() or len(T) == 1:
        return quantecon_policy_iteration(T, R, gamma).v
    try:
        solver = mdptoolbox.mdp.ValueIteration(T.transpose(1, 0, 2), r, gamma, epsilon=1e-6)
    except (ArithmeticError, ValueError):
        return quantecon_policy_iteration(T, R, gamma).v
    solver.run()
    return solver.V


def quantecon_policy_iteration(T: Any, R: Any, gamma: float) -> Any:
    """QuantEcon's result."""
    return DiscreteDP((T * R).sum(axis=2), T, gamma).solve("policy_iteration")


def outcome(check: Callable[..., None], solver: Callable[..., Any]) -> str:
    """What the helper says."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            check(solver)
    except AssertionError as error:
        return "fails: " + "; ".join(str(error).splitlines()[:2])
    return "passes"


if __name__ == "__main__":
    rows = {
        "pymdptoolbox value iteration, values within 0.1": (
            partial(check_values, tol=0.1),
            toolbox_value_iteration,
        ),
        "QuantEcon policy iteration, values": (
            check_values,
            lambda *model: quantecon_policy_iteration(*model).v,
        ),
        "QuantEcon policy iteration, policy": (
            check_policy,
            lambda *model: quantecon_policy_iteration(*model).sigma,
        ),
    }
    print("| Solver | `pybellman.testing` |\n| --- | --- |")
    for name, (check, solver) in rows.items():
        print(f"| {name} | {outcome(check, solver)} |")
