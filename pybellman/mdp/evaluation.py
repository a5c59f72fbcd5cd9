"""A policy's value, by solving its linear system, and policy iteration on top of that."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from hashlib import blake2b

import numpy as np

from pybellman.mdp.compiled import worthwhile
from pybellman.mdp.elimination import solve_exactly
from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.system import System

DENSE = 2000
"""The most states for which a dense matrix is made."""


def dense_seconds(size: int) -> float:
    """About how long a dense solve takes."""
    return 3e-5 + 8e-9 * size**2 + 2e-11 * size**3


def evaluate(rows: System) -> Table:
    """The values of a system with at most one pair in each state. NaN if floats can't tell."""
    if rows.exact:
        return solve_exactly(rows)
    if rows.size <= 200 or (rows.size <= DENSE and not worthwhile(dense_seconds(rows.size))):
        return solve_dense(rows)
    from pybellman.mdp.fast import solve_iteratively

    values = solve_iteratively(rows)
    return solve_sparse(rows) if values is None else values


def solve_dense(rows: System) -> Floats:
    """`evaluate`, by LAPACK."""
    size = rows.size
    cells = rows.pair_state[rows.outcome_pair] * (size + 1) + rows.next_state
    matrix = np.bincount(cells, -rows.gamma * rows.probability, size * (size + 1))
    matrix[:: size + 2] += 1
    try:
        return np.asarray(np.linalg.solve(matrix.reshape(size, -1)[:, :size], _rewards(rows)))
    except np.linalg.LinAlgError:
        return np.full(size, np.nan)


def solve_sparse(rows: System) -> Floats:
    """`evaluate`, by SuperLU."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import MatrixRankWarning, spsolve

    size = rows.size
    entries = rows.probability, rows.next_state, rows.first_outcome[rows.first_pair]
    moves = csr_array(entries, shape=(size, size + 1))[:, :size]
    with warnings.catch_warnings(action="ignore", category=MatrixRankWarning):
        return np.asarray(spsolve((eye_array(size) - rows.gamma * moves).tocsc(), _rewards(rows)))


def _rewards(rows: System) -> Floats:
    by_state = np.zeros(rows.size)
    by_state[rows.acting] = rows.reward
    return by_state


def improvements(
    system: System, policy: Table, value_of: Callable[[Table], Table] | None = None
) -> Iterator[tuple[Table, Table]]:
    """Policy iteration: each policy with its values, until no action is clearly better.

    In rationals each policy is better than the last, so none comes twice. In floats one may, when
    rounding makes a tie look like a gain, and that ends the iteration too.
    """
    seen = set()
    while (key := blake2b(policy.astype(np.int32).data).digest()) not in seen:
        seen.add(key)
        values = value_of(policy) if value_of else evaluate(system.follow(policy))
        yield policy, values
        policy = system.improve(policy, values)


def last(steps: Iterator[tuple[Table, Table]]) -> tuple[Table, Table, int]:
    """The final policy and values of a policy iteration, and its number of steps."""
    number, (policy, values) = deque(enumerate(steps, 1), maxlen=1).pop()
    return policy, values, number
