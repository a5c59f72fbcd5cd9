"""What the solvers return, and why they may not."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pybellman.errors import InputError
from pybellman.mdp.numbers import Table


@dataclass(frozen=True, eq=False)
class Solution:
    """Values with a guarantee, and a policy."""

    values: Table
    """By state: floats, or `Fraction`s from an exact solver."""
    policy: Table
    """Each state's action, as a place in the model's `actions`; -1 at a terminal state."""
    error_bound: float
    """No value is further than this from the true one, rounding included."""
    loss_bound: float
    """From no state does the policy earn less than the optimum by more than this."""
    method: str
    iterations: int
    optimal_actions: tuple[tuple[int, ...], ...] | None = None
    """From an exact solver: for each state, every action that an optimal policy can take."""


class ToleranceError(InputError):
    """The tolerance can't be guaranteed."""


class LoopError(InputError):
    """With γ = 1, a loop makes a value unbounded or undefined. `states` are the loop's."""

    states: tuple[str | int, ...] = ()


class TooLargeError(InputError):
    """The model is past a solver's stated limit."""


def check_tolerance(tol: float) -> float:
    """A user's tolerance, as a float."""
    if not 0 < tol < math.inf:
        raise InputError(f"the tolerance must be a positive number, not {tol}")
    return float(tol)


def out_of_reach(tol: float, bound: float, size: float) -> ToleranceError:
    """The error for a tolerance that rounding doesn't allow, with values up to `size`."""
    if not math.isfinite(bound + size):
        cause = "the values overflow floating point, or the discount is too close to 1 for it"
        return ToleranceError(cause, hint="rescale the rewards, or solve exactly")
    return ToleranceError(
        f"can't guarantee a tolerance of {tol:g}: with values as large as {size:.3g}, "
        f"floating-point rounding leaves an error bound of {bound:.2g}",
        hint=f"ask for a tolerance of {10 ** math.ceil(math.log10(2 * bound)):g}, or solve exactly",
    )
