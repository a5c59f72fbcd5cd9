"""Calls a function on a test case in its style's conventions.

This file is copied to where a submission runs, so it imports only numpy and solves nothing.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

Evaluate = Callable[[Any, float], Any]
"""Gives the values of a policy at a discount, in the case's model."""

_MAX_ITERATIONS = 10_000


def call(
    function: Callable[..., Any],
    sources: Mapping[str, str],
    case: Mapping[str, Any],
    evaluate: Evaluate,
) -> Any:
    """The result as plain lists. A function that changes `Q` in place need return nothing."""
    given = {name: _argument(source, case, evaluate) for name, source in sources.items()}
    if "max_iterations" in given and not _accepts(function, *given.values()):
        del given["max_iterations"]
    result = function(**given) if _accepts(function, **given) else function(*given.values())
    return _plain(given["Q"] if result is None and "Q" in given else result)


def _accepts(function: Callable[..., Any], /, *args: object, **named: object) -> bool:
    try:
        signature = inspect.signature(function)
        signature.bind(*args, **named)
    except (TypeError, ValueError):
        return False
    return all(name in signature.parameters for name in named)


def _argument(source: str, case: Mapping[str, Any], evaluate: Evaluate) -> Any:
    T, R = np.array(case["T"]), np.array(case["R"])

    def evaluator(
        policy: Any, env: Any = None, discount_factor: float = 1.0, theta: float = 0
    ) -> Any:
        return np.array(evaluate(_plain(policy), float(discount_factor)))

    match source:
        case "env":
            sizes = {"num_states": len(T), "num_actions": T.shape[1]}
            return SimpleNamespace(T=T, R=R, start=0, terminal=np.array([], int), **sizes)
        case "gym":
            return _gym(T, R)
        case "mean":
            return (T * R).sum(axis=2)
        case "evaluator":
            return evaluator
        case "max_iterations":
            return _MAX_ITERATIONS
    return np.array(case[source]) if isinstance(case[source], list) else case[source]


def _gym(T: Any, R: Any) -> SimpleNamespace:
    """A table of outcomes. As in FrozenLake, some rows list a next state twice."""
    states, actions = T.shape[:2]
    ends = [(T[s, :, s] == 1).all() and not R[s, :, s].any() for s in range(states)]

    def outcomes(s: int, a: int) -> list[tuple[float, int, float, bool]]:
        targets = np.flatnonzero(T[s, a]).tolist()
        row = [(float(T[s, a, t]), t, float(R[s, a, t]), bool(ends[t])) for t in targets]
        half = (row[0][0] / 2, *row[0][1:])
        return [half, *row[1:], half] if row[1:] and (s + a) % 2 else row

    env = SimpleNamespace(
        P={s: {a: outcomes(s, a) for a in range(actions)} for s in range(states)},
        nS=states,
        nA=actions,
        observation_space=SimpleNamespace(n=states),
        action_space=SimpleNamespace(n=actions),
    )
    env.unwrapped = env
    return env


def _plain(result: Any) -> Any:
    if hasattr(result, "tolist"):
        result = result.tolist()
    if isinstance(result, Mapping) and set(result) == set(range(len(result))):
        result = [result[i] for i in range(len(result))]
    if isinstance(result, list | tuple):
        return list(map(_plain, result))
    return float(result) if hasattr(result, "__float__") else f"{result!r:.60}"
