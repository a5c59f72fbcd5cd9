"""A policy's value in rationals: the solution of V = r + γ P V.

States whose elimination adds no entries go first, which disposes of chains, cycles and acyclic
parts in linear time. FLINT solves the dense rest.
"""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from pybellman.mdp.numbers import Table, objects
from pybellman.mdp.solution import TooLargeError
from pybellman.mdp.system import System

LARGEST_CORE = 3000
"""The most states that are solved for together. Time grows as their number to the power 3.5."""

_Row = dict[int, Any]


def solve_exactly(rows: System) -> Table:
    """The values of a system with at most one pair in each state, which must be unique."""
    equations, constant = _equations(rows)
    eliminated = _eliminate(equations, constant)
    values = [mpq(0)] * rows.size
    for s, value in zip(equations, _solve_core(equations, constant), strict=True):
        values[s] = value
    for s, row in reversed(eliminated):
        values[s] = constant[s] + sum(weight * values[t] for t, weight in row.items())
    return objects(values)


def _equations(rows: System) -> tuple[dict[int, _Row], dict[int, Any]]:
    """V[s] = constant[s] + Σ equations[s][t] V[t], for the states that act."""
    states = rows.pair_state.tolist()
    equations: dict[int, _Row] = {s: {} for s in states}
    sources = rows.pair_state[rows.outcome_pair].tolist()
    weights = (rows.gamma * rows.probability).tolist()
    for s, t, weight in zip(sources, rows.next_state.tolist(), weights, strict=True):
        if weight and t in equations:
            equations[s][t] = equations[s].get(t, 0) + weight
    return equations, dict(zip(states, rows.reward.tolist(), strict=True))


def _eliminate(equations: dict[int, _Row], constant: dict[int, Any]) -> list[tuple[int, _Row]]:
    """Remove the cheap states' equations, and give them in the order of their removal."""
    users: dict[int, set[int]] = {s: set() for s in equations}
    for s, row in equations.items():
        for t in row.keys() - {s}:
            users[t].add(s)
    eliminated, waiting = [], list(equations)
    while waiting:
        s = waiting.pop()
        if s not in equations or len(users[s]) * (len(equations[s]) - (s in equations[s])) > 4:
            continue
        row = equations.pop(s)
        if s in row:
            rest = 1 - row.pop(s)
            row = {t: weight / rest for t, weight in row.items()}
            constant[s] /= rest
        for t in row:
            users[t].discard(s)
        for user in users[s]:
            factor = equations[user].pop(s)
            constant[user] += factor * constant[s]
            for t, weight in row.items():
                equations[user][t] = equations[user].get(t, 0) + factor * weight
                if t != user:
                    users[t].add(user)
        waiting += [*row, *users.pop(s)]
        eliminated.append((s, row))
    return eliminated


def _solve_core(equations: dict[int, _Row], constant: dict[int, Any]) -> list[Any]:
    size = len(equations)
    if not size:
        return []
    if size > LARGEST_CORE:
        raise TooLargeError(
            f"{size:,} states depend on each other, and the limit for exact solving is "
            f"{LARGEST_CORE:,}",
            hint="solve in floating point; the error bound is a guarantee too",
        )
    from flint import fmpq, fmpq_mat

    place = {s: i for i, s in enumerate(equations)}
    matrix, right = fmpq_mat(size, size), fmpq_mat(size, 1)
    for s, row in equations.items():
        for t, weight in {**row, s: row.get(s, mpq(0)) - 1}.items():
            matrix[place[s], place[t]] = fmpq(-int(weight.numerator), int(weight.denominator))
        right[place[s], 0] = fmpq(int(constant[s].numerator), int(constant[s].denominator))
    return [mpq(int(x.p), int(x.q)) for x in matrix.solve(right).entries()]
