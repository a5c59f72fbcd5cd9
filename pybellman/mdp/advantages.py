"""Restates a model around approximate values X, so that rounding acts on small numbers.

Give each pair the reward r + γ Σ p X(t) − X(s), its advantage. Every policy's values, and so V*,
then fall by exactly X. What is left to find is as small as X's error, and so is its rounding.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from gmpy2 import mpq

from pybellman.mdp.numbers import UNIT, Floats, objects
from pybellman.mdp.system import System, gather

_CHUNK = 2**18


def advantages(system: System, base: Floats) -> tuple[Floats, Floats]:
    """Each pair's advantage as a float, and a bound on that float's error.

    The terms are r, γ Σ p (X(t) − X(s)) and (1 − γ) X(s), which are far smaller than X itself
    unless a step changes the value greatly. A system in rationals does better still.
    """
    padded = np.append(base, 0.0)
    if system.exact:
        padded = objects([mpq(x) for x in padded.tolist()])
    found, error = np.empty(len(system.reward)), np.empty(len(system.reward))
    relative, absolute = system.reward_error
    for pairs in _chunks(system):
        first, outcomes = gather(system.first_outcome, pairs)
        here, reward = padded[system.pair_state[pairs]], system.reward[pairs]
        steps = padded[system.next_state[outcomes]] - np.repeat(here, np.diff(first))
        drift = np.add.reduceat(system.probability[outcomes] * steps, first[:-1])
        found[pairs] = reward + system.gamma * drift - system.leak * here
        if system.exact:
            error[pairs] = 2 * UNIT * np.abs(found[pairs])
            continue
        widest = np.maximum.reduceat(np.abs(steps), first[:-1])
        error[pairs] = 1.01 * (
            (system.row_error + (system.width + 6) * UNIT) * widest
            + (relative + 2 * UNIT) * np.abs(reward)
            + 3 * UNIT * system.leak * np.abs(here)
            + absolute
        )
    return found, error + 1e-300


def _chunks(system: System) -> Iterator[np.typing.NDArray[np.intp]]:
    count = len(system.reward)
    length = max(1, _CHUNK * count // len(system.next_state))
    for start in range(0, count, length):
        yield np.arange(start, min(count, start + length))
