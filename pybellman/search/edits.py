"""Simpler versions of an exact model: with a state or action fewer, or with plainer numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm, log2
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import f2q, mpq

from pybellman.claims.terms import GAMMA, R, T, Var
from pybellman.claims.types import DET_POLICY, Sort
from pybellman.search.arithmetic import EXACT, Array
from pybellman.search.batch import Batch, Values

Edit: TypeAlias = tuple[tuple[Var, tuple[int, ...], Any], ...]
"""New values for some entries, rows or whole inputs."""

Options: TypeAlias = list[Edit]
"""Alternative edits of one place, simplest first."""

_REALS = tuple(map(mpq, ("0", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "-3", "4", "5", "10")))
_DISCOUNTS = tuple(
    map(mpq, ("1/2", "1/3", "2/3", "1/4", "3/4", "4/5", "1/10", "9/10", "1/100", "99/100"))
)


def weight(x: Any) -> float:
    """How complicated a number looks. Powers of ten count for less than their length."""
    top, bottom = abs(int(x.numerator)), int(x.denominator)
    minus = 1 / 8 if x < 0 else 0
    if bottom.bit_length() < 1000 and bottom >= 10 and str(bottom).rstrip("0") == "1":
        return (log2(bottom) if top in (1, bottom - 1) else log2(top * bottom + 1) - 1) + minus
    return log2(top * bottom + 1) + (bottom > 1) / 2 + minus


def complexity(batch: Batch) -> tuple[int, int, float]:
    """What shrinking reduces, in order of importance."""
    total = sum(weight(x) for table in batch.values.values() for x in table.flat if x)
    return batch.states, batch.actions, round(total + 2 * weight(batch.values[GAMMA][0]), 6)


def edited(batch: Batch, edits: Sequence[Edit]) -> Batch:
    """A batch of one after some edits."""
    changes: dict[Var, Array] = {}
    for var, index, value in (change for edit in edits for change in edit):
        if var not in changes:
            changes[var] = batch.values[var].copy()
        changes[var][..., 0][index] = value
    return batch.replace(changes)


def smaller(batch: Batch, rng: np.random.Generator) -> Iterator[Batch]:
    """The model with one state merged into another, or with an action fewer in each state."""
    for gone, heir in product(reversed(range(batch.states)), range(batch.states)):
        if gone != heir:
            values = _without(batch.values, Sort.STATE, gone, heir)
            yield Batch(EXACT, batch.states - 1, batch.actions, values)
    for gone in reversed(range(batch.actions if batch.actions > 1 else 0)):
        for attempt in range(1 + min(2**batch.states, 64) // batch.actions):
            values = _shuffled(batch, rng) if attempt else batch.values
            values = _without(values, Sort.ACTION, gone, (gone + 1) % batch.actions)
            yield Batch(EXACT, batch.states, batch.actions - 1, values)


def _shuffled(batch: Batch, rng: np.random.Generator) -> Values:
    """The actions renumbered, differently in each state."""
    states = np.arange(batch.states)
    order = rng.permuted(np.tile(np.arange(batch.actions), (batch.states, 1)), axis=1)
    result = dict(batch.values)
    for var, x in batch.values.items():
        if var.type.axes[:2] == (Sort.STATE, Sort.ACTION):
            result[var] = x[states[:, None], order]
        elif var.type == DET_POLICY:
            result[var] = EXACT.array(order.argsort()[states[:, None], x.astype(int)])
    return result


def _without(values: Values, sort: Sort, gone: int, heir: int) -> Values:
    result = {}
    for var, table in values.items():
        x = table.copy()
        if var is R and sort is Sort.STATE:
            likelier = values[T][:, :, gone] > values[T][:, :, heir]
            x[:, :, heir] = np.where(likelier, x[:, :, gone], x[:, :, heir])
        if var.type.stochastic and var.type.axes[-1] is sort:
            x[..., heir, :] += x[..., gone, :]
        if var.type.sort is sort:
            x = np.where(x == gone, mpq(heir), x)
            x = np.where(x > gone, x - 1, x)
        for axis, along in enumerate(var.type.axes):
            if along is sort:
                x = np.delete(x, gone, axis)
        result[var] = x
    return result


def whole_edits(batch: Batch, inputs: Sequence[Var]) -> list[Options]:
    """Edits of whole tables, and of all the reals together."""
    reals = {
        var: batch.values[var][..., 0]
        for var in inputs
        if var is not GAMMA and var.type.sort is Sort.REAL and not var.type.stochastic
    }
    places: list[Options] = [[((var, (), x * 0),)] for var, x in reals.items()]
    if R in reals:
        kernel = batch.values[T][..., 0]
        mean = (kernel * reals[R]).sum(axis=2, keepdims=True)
        places.append([((R, (), mean * (kernel > 0)),), ((R, (), reals[R] * (kernel > 0)),)])
    sizes = sorted({abs(x) for table in reals.values() for x in np.ravel(table) if x})
    units = [*sizes[-1:], *sizes[:3], *sizes[-3:-1]]
    factors = [k / unit for k in (1, -1, 2, 4, 10, 100) for unit in dict.fromkeys(units)]
    factors.append(mpq(lcm(*(int(x.denominator) for x in sizes))))
    if not reals:
        return []
    for rounding in (_nearest, lambda x: x):
        apply = np.frompyfunc(rounding, 1, 1)
        places.append([tuple((v, (), apply(x * k)) for v, x in reals.items()) for k in factors])
    tables = {var: x for var, x in reals.items() if var.type.axes and var is not R}
    levels = dict.fromkeys(x for table in tables.values() for x in table.flat if x)
    places.append([tuple((v, (), x - c) for v, x in tables.items()) for c in list(levels)[:8]])
    return places


def _nearest(x: Any) -> Any:
    return mpq((2 * x + 1) // 2)


def local_edits(batch: Batch, inputs: Sequence[Var]) -> list[Options]:
    """Edits of single entries, and of single rows of probabilities."""
    places: list[Options] = []
    for var in inputs:
        table = batch.values[var][..., 0]
        for index in np.ndindex(table.shape[:-1] if var.type.stochastic else table.shape):
            simpler = _rows(table[index]) if var.type.stochastic else _numbers(var, table[index])
            places.append([((var, index, value),) for value in simpler])
    return [options for options in places if options]


def _numbers(var: Var, x: Any) -> list[Any]:
    if var.type.sort is not Sort.REAL:
        lower = {*range(min(int(x), 8)), *(int(x) - (int(x) >> k) for k in range(1, 12))}
        return [mpq(k) for k in sorted(lower) if k < x]
    if not x:
        return []
    if var is GAMMA:
        near = [*_approximations(x), *(1 - y for y in _approximations(1 - x))]
        options = [y for y in (*_DISCOUNTS, *near) if 0 < y < 1]
    else:
        options = [*_REALS, *_approximations(x), _nearest(x), _nearest(x / 2), x - 1, x + 1]
    return sorted((y for y in dict.fromkeys(options) if weight(y) < weight(x)), key=weight)


def _approximations(x: Any) -> list[Any]:
    """Nearby powers of ten, and simple fractions ever closer to a number."""
    digits = int((x.numerator.bit_length() - x.denominator.bit_length()) * 0.301)
    tens = [(1 if x > 0 else -1) * mpq(10) ** k for k in range(digits - 2, digits + 3)]
    return [*tens, *(mpq(f2q(x, -bits)) for bits in (2, 4, 7, 11, 16, 24, 40))]


def _rows(row: Array) -> list[Array]:
    support = np.flatnonzero(row)
    if len(support) == 1:
        return []
    certain = EXACT.array(np.eye(len(row), dtype=int))
    options = list(certain[np.argsort(-row, kind="stable")])
    for scale in (1, 2, 3, 4, 10, 100, 1000):
        weights = np.frompyfunc(_nearest, 1, 1)(row / row.max() * scale)
        options.append(weights / weights.sum())
    for scale in (9, 99, 999, 9999, 999_999):
        weights = np.where(row == row.max(), mpq(scale), EXACT.array((row > 0).astype(int)))
        options.append(weights / weights.sum())
    options += [(row - row[t] * certain[t]) / (1 - row[t]) for t in support[:6]]
    before = sum(map(weight, row))
    return [option for option in options if sum(map(weight, option)) < before]
