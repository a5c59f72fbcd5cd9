"""The families of models that the solver benchmarks use.

Each takes a number of states and gives `(P, r)`: a SciPy matrix with row `s * A + a`, or a dense
array `T[s, a, t]`, and the rewards `r[s, a]`. All are seeded.
"""

from __future__ import annotations

from math import isqrt
from typing import Any

import numpy as np
from scipy.sparse import csr_array

Model = tuple[Any, Any]


def _sparse(targets: Any, weights: Any, reward: Any) -> Model:
    """A model from `targets[s, a, k]`, and weights that broadcast to them."""
    states, actions, width = targets.shape
    weights = np.broadcast_to(weights, targets.shape)
    data = (weights / weights.sum(axis=2, keepdims=True)).ravel()
    starts = np.arange(0, targets.size + 1, width, dtype=np.int32)
    P = csr_array((data, targets.astype(np.int32).ravel(), starts), (states * actions, states))
    P.sum_duplicates()
    P.eliminate_zeros()
    return P, np.ascontiguousarray(np.broadcast_to(reward, (states, actions)), dtype=float)


def random(n: int, actions: int = 8, width: int = 5) -> Model:
    """Each action leads to a few states anywhere."""
    rng, shape = np.random.default_rng(1), (n, actions, width)
    return _sparse(rng.integers(n, size=shape), rng.random(shape), rng.random((n, actions)))


def deterministic(n: int) -> Model:
    """Each action leads to one state anywhere, so that nothing mixes."""
    return random(n, 4, 1)


def grid(n: int) -> Model:
    """A square with an absorbing corner. A move costs 1, and slips sideways one time in five."""
    side = isqrt(n)
    row, column = np.divmod(np.arange(side * side), side)
    steps = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    ahead = [(row + i).clip(0, side - 1) * side + (column + j).clip(0, side - 1) for i, j in steps]
    targets = np.stack(ahead, axis=1)[:, [[a, (a + 1) % 4, (a + 3) % 4] for a in range(4)]]
    reward = np.full((side * side, 4), -1.0)
    targets[-1], reward[-1] = side * side - 1, 0
    return _sparse(targets, [0.8, 0.1, 0.1], reward)


def maintenance(n: int) -> Model:
    """A machine wears and costs more to run. It can be left, repaired a little, or replaced."""
    wear = np.arange(n)[:, None]
    moves = [wear + np.array([0, 1, 2]), wear - np.array([0, 3, 6]), 0 * wear + np.array([0, 0, 1])]
    running = 10 * wear / n
    reward = -np.hstack([running, running + 2, 0 * running + 40])
    return _sparse(np.stack(moves, axis=1).clip(0, n - 1), [0.5, 0.35, 0.15], reward)


def chain(n: int) -> Model:
    """A river: drift down to a small reward, or struggle up to a large one."""
    targets = (np.arange(n)[:, None, None] + np.array([[-1, 0, 1]] * 2)).clip(0, n - 1)
    reward = np.zeros((n, 2))
    reward[0, 0], reward[-1, 1] = 0.05, 1
    return _sparse(targets, [[1, 0, 0], [0.05, 0.6, 0.35]], reward)


def inventory(n: int) -> Model:
    """Stock meets a random demand. Orders have a fixed cost, and stock a holding cost."""
    stock, orders, demand = np.arange(n)[:, None], np.array([0, 4, 8, 16]), np.arange(6)
    chances = np.array([0.1, 0.2, 0.3, 0.2, 0.1, 0.1])
    held = np.minimum(stock + orders, n - 1)[:, :, None]
    sales = np.minimum(held, demand) @ chances
    reward = 3 * sales - orders - 4 * (orders > 0) - 0.05 * np.sqrt(stock)
    return _sparse(np.maximum(held - demand, 0), chances, reward)


def acyclic(n: int) -> Model:
    """Each action leads to a few of the next 50 states. The last state absorbs."""
    rng, shape = np.random.default_rng(2), (n, 4, 3)
    targets = np.minimum(np.arange(n)[:, None, None] + rng.integers(1, 51, size=shape), n - 1)
    reward = rng.random((n, 4))
    reward[-1] = 0
    return _sparse(targets, rng.random(shape), reward)


def dense(n: int) -> Model:
    """Each action can lead anywhere."""
    rng = np.random.default_rng(3)
    T = rng.random((n, 8, n))
    return T / T.sum(axis=2, keepdims=True), rng.random((n, 8))
