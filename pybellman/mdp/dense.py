"""Modified policy iteration on a dense matrix, by BLAS.

Reading the matrix is the whole cost. Since the last full backup no pair's lookahead has risen by
more than γ times the largest rise in value, so most pairs are known to lose without being read.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.numbers import Floats
from pybellman.mdp.system import System, centred, norm

_CACHED = 2**16


def approximate_dense(system: System, matrix: Floats, target: float) -> Estimate:
    """Iterate until the error is at most `target`, or is mostly rounding."""
    gamma, reward, progress = system.gamma, system.reward, Progress()
    known_values = values = system.zeros()
    known = q = reward
    policy = system.greedy(q)
    rows = matrix[policy]
    for iteration in count(1):
        backed = q[policy]
        change = backed - values
        bound = Bound.of(system, change.min(), change.max(), norm(values), centre=True)
        if bound.settled(target) or progress.stalled(bound):
            break
        size, enough = bound.changes(system, target)
        goal = max(enough, size / 1000) if iteration == 1 else max(enough, size / 1e6)
        values = centred(values + _evaluate(rows, centred(change), gamma, goal))

        kept = reward[policy] + gamma * (rows @ values)
        largest = max(norm(values), norm(known_values))
        rise = gamma * (values - known_values).max() + 4 * system.noise(largest, norm(kept))
        rivals = known + rise >= kept[system.pair_state]
        rivals[policy] = False
        if np.count_nonzero(rivals) > len(reward) / 4:
            known_values = values
            known = q = reward + gamma * (matrix @ values)
        else:
            q = np.full(len(reward), -np.inf)
            q[policy] = kept
            pairs, step = np.flatnonzero(rivals), max(1, _CACHED // system.size)
            for start in range(0, len(pairs), step):
                part = pairs[start : start + step]
                q[part] = reward[part] + gamma * (matrix[part] @ values)
        before, policy = policy, system.greedy(q)
        changed = np.flatnonzero(policy != before)
        rows[changed] = matrix[policy[changed]]
    return Estimate(
        backed + bound.shift, policy, bound.error, "modified policy iteration", iteration
    )


def _evaluate(rows: Floats, reward: Floats, gamma: float, goal: float) -> Floats:
    """A policy's values up to a constant: by sweeps, unless LAPACK would be quicker."""
    values = change = reward
    size, budget = norm(change), 4 + len(rows) // 16
    for sweep in range(budget):
        change = centred(gamma * (rows @ change))
        values, before, size = values + change, size, change.max()
        if size <= goal:
            return values
        if sweep > 1 and size * min(1, size / before) ** (budget - sweep) > goal:
            break
    return np.asarray(np.linalg.solve(np.eye(len(rows)) - gamma * rows, reward))
