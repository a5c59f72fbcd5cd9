"""Compiled kernels that solve a policy's equations (I − γ P) x = b when P mixes slowly.

Write I − γ P = C − L − U, with C diagonal and L and U strictly triangular. The preconditioner
(D − L) D⁻¹ (D − U) has the diagonal D that makes its own diagonal C. It is exact for triangular
and tridiagonal matrices, and one rank short of exact if they also have a "reset" column.
Eisenstat's trick applies it at no cost beyond the product with P, and BiCGSTAB does the rest.

`parts` is `(lower, upper, column, weight, excess)`: where each row of L starts, the same for U
from the last row up, their entries, and C − 2 D, all divided by D. Indices are unsigned, as in
`pybellman.mdp.sweeps`.
"""

from __future__ import annotations

import math

import numpy as np

from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.sweeps import Arrays, _span

_ONE = np.uint64(1)
_WIDE = 16
"""Longer rows are left out of D, as searching them would take quadratic time."""


def prepare(model: Arrays, policy: Table, values: Floats, parts: Arrays, residual: Floats) -> None:
    """Fill `parts` for a policy, and `residual` with (D − L)⁻¹ (B_π V − V).

    L fills the shared arrays of entries from the front, and U from the back.
    """
    _, first_outcome, next_state, probability, reward, gamma = model
    lower, upper, column, weight, excess = parts
    size = len(policy)
    front, back = np.uint64(0), np.uint64(len(column))
    upper[size] = back
    for s in range(size):
        diagonal, fill, change, earlier = 1.0, 0.0, -values[s], 0.0
        if policy[s] >= 0:
            change += reward[policy[s]]
            for i in _span(first_outcome, policy[s]):
                t, w = next_state[i], gamma * probability[i]
                change += w * values[t]
                if t == s:
                    diagonal -= w
                elif t < s:
                    column[front], weight[front] = t, w
                    front += _ONE
                    earlier += w * residual[t]
                    returns = _span(upper, size - 1 - t)
                    if len(returns) <= _WIDE:
                        for j in returns:
                            fill += w * weight[j] if column[j] == s else 0.0
                elif t < size:
                    back -= _ONE
                    column[back], weight[back] = t, w
        lower[s + 1], upper[size - 1 - s] = front, back
        scale = 1 / (diagonal - fill)
        for j in _span(lower, s):
            weight[j] *= scale
        for j in _span(upper, size - 1 - s):
            weight[j] *= scale
        excess[s], residual[s] = diagonal * scale - 2, (change + earlier) * scale


def relax(
    parts: Arrays, values: Floats, work: Floats, factor: float, floor: float, most: int
) -> float:
    """As `bicgstab`, by plain iteration. It is slow on a lasting error, but never harms."""
    lower, _, column, weight, excess = parts
    r, t, spare = work[0], work[1], work[2]
    start = left = _norm(r)
    for _ in range(most):
        _solve_upper(parts, r, t)
        left = 0.0
        for s in range(len(r)):
            total = r[s] + excess[s] * t[s]
            for j in _span(lower, s):
                total += weight[j] * spare[column[j]]
            spare[s] = total
            r[s] -= t[s] + total
            values[s] += t[s]
            left = max(left, abs(r[s]))
        if left <= max(factor * start, floor):
            break
    return 0.0 if left <= floor else left / start


def _norm(x: Floats) -> float:
    largest = 0.0
    for entry in x:
        largest = max(largest, abs(entry))
    return largest


def bicgstab(
    parts: Arrays, values: Floats, work: Floats, factor: float, floor: float, most: int
) -> float:
    """Correct `values` until the residual `work[0]` falls by `factor`, or to `floor`.

    It takes at most about `most` products. Gives the part of the residual that is left, or 0 at
    the floor. If it hasn't fallen much, the values are left alone and the result is 1.
    """
    r, p, v, t, x, spare = work[0], work[1], work[2], work[3], work[4], work[5]
    shadow = np.empty(len(r), dtype=np.float32)
    size = len(r)
    rho, start = 0.0, _norm(r)
    for s in range(size):
        p[s], x[s], shadow[s] = r[s], 0.0, r[s] / start
        rho += shadow[s] * r[s]
    goal, left, products = max(factor * start, floor), start, 0
    while products < most:
        _apply(parts, p, v, spare)
        products += 1
        along = 0.0
        for s in range(size):
            along += shadow[s] * v[s]
        alpha = rho / along
        if not 0 < abs(alpha) < math.inf:
            break
        left = 0.0
        for s in range(size):
            x[s] += alpha * p[s]
            r[s] -= alpha * v[s]
            left = max(left, abs(r[s]))
        if left <= goal:
            break
        _apply(parts, r, t, spare)
        products += 1
        tr, tt = 0.0, 0.0
        for s in range(size):
            tr += t[s] * r[s]
            tt += t[s] * t[s]
        omega = tr / tt
        if not 0 < abs(omega) < math.inf:
            break
        left, last, rho = 0.0, rho, 0.0
        for s in range(size):
            x[s] += omega * r[s]
            r[s] -= omega * t[s]
            left = max(left, abs(r[s]))
            rho += shadow[s] * r[s]
        if left <= goal:
            break
        beta = rho / last * alpha / omega
        for s in range(size):
            p[s] = r[s] + beta * (p[s] - omega * v[s])
    if not left <= max(goal, start / 4):
        return 1.0
    if not np.isfinite(x.sum()):
        return 1.0
    _solve_upper(parts, x, x)
    for s in range(size):
        values[s] += x[s]
    return 0.0 if left <= floor else left / start


def _solve_upper(parts: Arrays, given: Floats, result: Floats) -> None:
    _, upper, column, weight, _ = parts
    size = len(given)
    for i in range(size):
        s = np.uint64(size - 1 - i)
        total = given[s]
        for j in _span(upper, i):
            total += weight[j] * result[column[j]]
        result[s] = total


def _apply(parts: Arrays, given: Floats, result: Floats, spare: Floats) -> None:
    """The preconditioned product: t + (I − L)⁻¹ (given + excess · t), for t = (I − U)⁻¹ given."""
    lower, _, column, weight, excess = parts
    _solve_upper(parts, given, result)
    for s in range(len(given)):
        total = given[s] + excess[s] * result[s]
        for j in _span(lower, s):
            total += weight[j] * spare[column[j]]
        spare[s] = total
        result[s] += total
