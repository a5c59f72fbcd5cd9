"""Gymnasium's toy-text environments, and any other that lists its outcomes in `P`."""

from __future__ import annotations

import warnings
from typing import Any

from pybellman.errors import InputError, Location, ToolError
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Number


def from_gymnasium(env: Any, gamma: Number) -> MDP:
    """The model of an environment, or of its id. States and actions are named by their integers.

    Time limits are no part of it.
    """
    inner = _make(env) if isinstance(env, str) else getattr(env, "unwrapped", env)
    where = Location(f"gym:{env}" if isinstance(env, str) else type(inner).__name__)
    if not hasattr(inner, "P"):
        hint = "FrozenLake, CliffWalking and Taxi have one"
        raise InputError("this environment has no table of outcomes", where, hint)
    if getattr(inner, "fickle_passenger", False):
        raise InputError("a fickle passenger is not in the environment's table of outcomes", where)
    P = inner.P
    rows = [(s, a, t, p, r, done) for s in P for a in P[s] for p, t, r, done in P[s][a]]
    state, action, following, probability, reward, done = zip(*rows, strict=True)
    return MDP.from_outcomes(
        *(state, action, following, probability, reward, done),
        gamma=gamma,
        states=range(int(max(*state, *following)) + 1),
        actions=range(int(max(action)) + 1),
    )


def grid_shape(name: str) -> tuple[int, int] | None:
    """The rows and columns of an environment whose states are the cells of a grid."""
    env = _make(name)
    return (env.nrow, env.ncol) if hasattr(env, "nrow") else getattr(env, "shape", None)


def _make(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise ToolError('this needs Gymnasium: install this package with ".[gym]"') from None
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(name).unwrapped
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        raise InputError(str(error), Location(f"gym:{name}")) from None
