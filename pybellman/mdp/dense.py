"""Modified policy iteration on a dense matrix, by BLAS.

Reading the matrix is the whole cost. Since the last full backup no pair's lookahead has risen by
more than γ times the largest rise in value, so most pairs are known to lose without being read.
"""

from __future__ import annotations

import math
from itertools import count

import numpy as np

from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.compiled import suited
from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.system import System, norm
from pybellman.mdp.transitions import CACHED, Matrix


def approximate_dense(system: System, matrix: Matrix, target: float) -> Estimate:
    """Iterate until the error is at most `target`, or is mostly rounding."""
    lookahead, progress = _Lookahead(system, matrix), Progress()
    values, q, size = system.zeros(), system.reward, 0.0
    policy = system.greedy(q)
    rows = matrix.rows(policy)
    for iteration in count(1):
        backed = q[policy]
        change = backed - values
        bound = Bound.of(system, float(change.min()), float(change.max()), size, centre=True)
        if bound.settled(target) or progress.stalled(bound):
            break
        present, enough = bound.changes(system, target)
        goal = max(enough, present / 1000) if iteration == 1 else enough
        values = values + _evaluate(rows, change, system.gamma, goal)
        values -= values[0]
        size = float(norm(values))
        q = lookahead.of(values, size, policy, rows)
        before, policy = policy, system.greedy(q)
        changed = (policy != before).nonzero()[0]
        rows[changed] = matrix.rows(policy[changed])
    method = "modified policy iteration"
    return Estimate(backed + bound.shift, policy, bound.error, method, iteration)


class _Lookahead:
    """The last full lookahead, with the values that it was for and their norm."""

    def __init__(self, system: System, matrix: Matrix) -> None:
        self.system, self.matrix = system, matrix
        self.known, self.values, self.size = system.reward, system.zeros(), 0.0

    def of(self, values: Floats, size: float, policy: Table, rows: Floats) -> Floats:
        """Each pair's lookahead, or -inf if that is surely below the policy's, which has `rows`."""
        system = self.system
        gamma, reward = system.gamma, system.reward
        if len(reward) * system.size > 2 * CACHED:
            kept = reward[policy] + gamma * rows.dot(values)
            rise = gamma * (values - self.values).max()
            rise += 4 * system.noise(max(size, self.size), norm(kept))
            rivals = (self.known.reshape(system.size, -1) + rise >= kept[:, None]).reshape(-1)
            rivals[policy] = False
            pairs, step = rivals.nonzero()[0], max(1, CACHED // system.size)
            if len(pairs) < len(reward) / 4:
                q = np.full(len(reward), -np.inf)
                q[policy] = kept
                for start in range(0, len(pairs), step):
                    part = pairs[start : start + step]
                    q[part] = reward[part] + gamma * self.matrix.rows(part).dot(values)
                return q
        self.known = reward + gamma * self.matrix.rows().dot(values)
        self.values, self.size = values, size
        return np.asarray(self.known)


def _evaluate(rows: Floats, reward: Floats, gamma: float, goal: float) -> Floats:
    """A policy's values up to a constant: by sweeps, unless LAPACK would be quicker."""
    reward = reward - reward[0]
    values = reward.copy()
    kernel = suited(add_sweeps, 100) if len(rows) <= 256 else add_sweeps
    if kernel(rows, values, gamma, goal, max(16, len(rows) // 6)):
        return np.asarray(values)
    equations = rows * -gamma
    equations.flat[:: len(rows) + 1] += 1
    return np.asarray(np.linalg.solve(equations, reward))


def add_sweeps(rows: Floats, values: Floats, gamma: float, goal: float, budget: int) -> bool:
    """The kernel: sum the series in γ P until a term is below `goal`, if `budget` terms will do."""
    change, size = values, math.inf
    for sweeps in range(3, budget, 3):
        for _ in range(3):
            change = rows.dot(change)
            change -= change[0]
            change *= gamma
            values += change
        before, size = size, np.abs(change).max()
        if size <= goal:
            return True
        if size * min(1.0, size / before) ** ((budget - sweeps) / 3) > goal:
            break
    return False
