"""The compiled kernels of `pybellman.mdp.fast`.

A `model` is `(first_pair, first_outcome, next_state, probability, reward, gamma)`, and `rows` are
a policy's `(first, next_state, weight, reward)` by state, with γ in the weights. Indices are
unsigned, which spares a test for negative ones. Value vectors have a last entry, 0, for the end.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pybellman.mdp.numbers import Floats, Table

Arrays = tuple[Any, ...]
_ONE = np.uint64(1)
_signed: Any = np.int64


def backup(model: Arrays, values: Floats, backed: Floats, policy: Table) -> tuple[float, ...]:
    """Write B V and a greedy policy. Gives the range of B V − V, and the norm of V."""
    first_pair, first_outcome, next_state, probability, reward, gamma = model
    low, high, size, check = math.inf, -math.inf, 0.0, 0.0
    for s in range(len(policy)):
        best, choice = -math.inf, -1
        for pair in _span(first_pair, s):
            q = reward[pair] + gamma * _dot(first_outcome, next_state, probability, pair, values)
            best, choice = _better(best, choice, q, pair)
        backed[s], policy[s] = best if first_pair[s] < first_pair[s + 1] else 0.0, choice
        change = backed[s] - values[s]
        low, high, size = min(low, change), max(high, change), max(size, abs(values[s]))
        check += change
    return (low, high, size) if abs(check) < math.inf else (math.nan, math.nan, math.nan)


def sweep(model: Arrays, values: Floats, policy: Table, backwards: bool) -> float:
    """Back up each state in place, in turn. Gives the largest change."""
    size, change = len(policy), 0.0
    for i in range(size):
        s = size - 1 - i if backwards else i
        best, policy[s] = _settle(model, s, values)
        change = max(change, abs(best - values[s]))
        values[s] = best
    return change


def sweep_if_acyclic(model: Arrays, values: Floats, policy: Table, marks: Table) -> bool:
    """Back up each state after its successors, depth first. False at a cycle of several states.

    `marks` starts as 0. While a state is on the stack, its mark is 1 more than its next outcome
    to look at, and its policy is the state below it. Then its mark is -1.
    """
    first_pair, first_outcome, next_state = model[:3]
    size = len(policy)
    marks[size] = -1
    middle = min(first_outcome[first_pair[size // 2]], len(next_state) - 1)
    backwards = next_state[middle] >= size // 2  # a guess that keeps the stack short
    for i in range(size):
        s = size - 1 - i if backwards else i
        if marks[s]:
            continue
        marks[s], policy[s] = first_outcome[first_pair[s]] + 1, -1
        while s >= 0:
            outcome, end = _signed(marks[s] - 1), _signed(first_outcome[first_pair[s + 1]])
            while outcome < end and (marks[next_state[outcome]] < 0 or next_state[outcome] == s):
                outcome += 1
            if outcome == end:
                below = _signed(policy[s])
                values[s], policy[s] = _settle(model, s, values)
                marks[s], s = -1, below
                continue
            t = _signed(next_state[outcome])
            if marks[t]:
                return False
            marks[s], marks[t], policy[t] = outcome + 1, first_outcome[first_pair[t]] + 1, s
            s = t
    return True


def order_by_breadth(model: Arrays, order: Table, rank: Table) -> None:
    """List the states breadth first, which puts neighbours together, and give each its place."""
    first_pair, first_outcome, next_state = model[:3]
    size, listed = len(order) - 1, 0
    for s in range(size):
        rank[s] = -1
    order[size] = rank[size] = size
    root = 0
    for head in range(size):
        if head == listed:
            while rank[root] >= 0:
                root += 1
            order[listed], rank[root] = root, listed
            listed += 1
        s = order[head]
        for outcome in range(first_outcome[first_pair[s]], first_outcome[first_pair[s + 1]]):
            t = next_state[outcome]
            if rank[t] < 0:
                order[listed], rank[t] = t, listed
                listed += 1


def extract(model: Arrays, policy: Table, before: Table, rows: Arrays) -> None:
    """Copy a policy's rows, so that sweeps over them read no other memory.

    `before` is the policy that `rows` hold. Its rows stay, up to the first that changes length.
    """
    _, first_outcome, next_state, probability, reward, gamma = model
    first, targets, weights, rewards = rows
    moved = False
    for s in range(len(policy)):
        if policy[s] == before[s] and not moved:
            continue
        filled, before[s], rewards[s] = np.uint64(first[s]), policy[s], 0.0
        if policy[s] >= 0:
            rewards[s] = reward[policy[s]]
            for outcome in _span(first_outcome, policy[s]):
                targets[filled], weights[filled] = next_state[outcome], gamma * probability[outcome]
                filled += _ONE
        moved = moved or first[s + 1] != filled
        first[s + 1] = filled


def follow(rows: Arrays, values: Floats, spare: Floats, centre: bool, limits: Arrays) -> bool:
    """Apply B_π until the change falls from `start` to `goal`, at most about `most` times.

    False if the change falls slower than `rate`. With `centre`, it is measured about its middle,
    and the values are kept about 0.
    """
    start, goal, rate, most = limits
    first, targets, weights, rewards = rows
    allowed = 1.25 * start
    for _ in range(most // 2):
        low, high = math.inf, -math.inf
        for s in range(len(rewards)):
            spare[s] = rewards[s] + _dot(first, targets, weights, s, values)
        shift = spare[0] if centre else 0.0
        for s in range(len(rewards)):
            value = rewards[s] + _dot(first, targets, weights, s, spare)
            low, high = min(low, value - spare[s]), max(high, value - spare[s])
            values[s] = value - shift
        change = (high - low) / 2 if centre else max(high, -low)
        allowed = rate * rate * min(allowed, 4 * start)
        if not goal < change <= allowed:
            return bool(change <= goal)
        start = change
    return True


def _span(first: Table, i: Any) -> range:
    return range(np.uint64(first[np.uint64(i)]), np.uint64(first[np.uint64(i) + _ONE]))


def _dot(first: Table, targets: Table, weights: Floats, row: Any, values: Floats) -> Any:
    total = 0.0
    for i in _span(first, row):
        total += weights[i] * values[targets[i]]
    return total


def _better(best: float, choice: int, q: float, pair: int) -> tuple[float, int]:
    """The better of two pairs, or the earlier, with no branch for the processor to mispredict."""
    return max(best, q), max(choice, _signed(q > best) * (_signed(pair) + 1) - 1)


def _settle(model: Arrays, s: int, values: Floats) -> tuple[Any, Any]:
    """A state's value and best pair, given the other states' values. It may return to itself."""
    first_pair, first_outcome, next_state, probability, reward, gamma = model
    best, choice = -math.inf, -1
    for pair in _span(first_pair, s):
        total, staying = 0.0, 0.0
        for i in _span(first_outcome, pair):
            if next_state[i] == s:
                staying += probability[i]
            else:
                total += probability[i] * values[next_state[i]]
        q = reward[pair] + gamma * total
        if staying:
            q /= 1 - gamma * staying
        best, choice = _better(best, choice, q, pair)
    return (best if choice >= 0 else 0.0), choice
