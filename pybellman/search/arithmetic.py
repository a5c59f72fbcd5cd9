"""The two kinds of number that the evaluator runs on: float64, and exact rationals.

Both live in numpy arrays whose last axis is the batch. A truth is a float in both: positive for
true, negative for false and zero for unknown, so `and` is min, `or` is max and `not` is negation.
In floating point its size is the relative slack of the comparison, which search can climb.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from pybellman.claims.terms import GAMMA, Var
from pybellman.claims.types import Sort
from pybellman.search.effort import charge

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]

TIE = 1e-200
"""A floating-point truth is at most this large when its two sides agree up to rounding."""

LEANING = TIE * (1 / 2 - 1 / 512)
"""A tie below this leans towards false by more than rounding usually does."""

MAX_STEPS = 20_000
"""The longest iteration that is evaluated."""

_MAX_BITS = 200_000
_MAX_POWER_BITS = 4_000_000
_RELATIVE_ROUNDING = 1e-11


class Undetermined(ArithmeticError):
    """Exact evaluation has no answer: an infinite quantifier, no fixed point or huge numbers."""


def decide(relation: str, left: Array, right: Array) -> Array:
    """The truth of `le`, `lt` or `eq`, with no allowance for rounding."""
    compare = {"le": np.less_equal, "lt": np.less, "eq": np.equal}[relation]
    return np.where(compare(left, right), 1.0, -1.0)


@dataclass(frozen=True)
class Exact:
    """Object arrays of `gmpy2.mpq`."""

    def on(self, values: Mapping[Var, Array]) -> Exact:
        """The arithmetic for a batch with these inputs."""
        return self

    def array(self, values: object) -> Array:
        """Integers or fractions as numbers of this kind."""
        return np.asarray(np.frompyfunc(mpq, 1, 1)(np.asarray(values).astype(object)), object)

    def number(self, value: Fraction | int) -> Any:
        """One number of this kind."""
        return mpq(value)

    def compare(self, relation: str, left: Array, right: Array, solved: bool = False) -> Array:
        """The truth of a comparison of reals."""
        return decide(relation, left, right)

    def negligible(self, values: Array, scale: Array) -> Mask:
        """Where a value is zero."""
        return np.asarray(values == 0)

    def power(self, base: Array, exponent: Array) -> Array:
        """Powers with natural exponents."""
        if _bits(base) * exponent.max() > _MAX_POWER_BITS / base.size:
            raise Undetermined("a power is too large to compute exactly")
        return np.asarray(base ** exponent.astype(int).astype(object))

    def limit_size(self, values: Array, bits: int = _MAX_BITS) -> None:
        """Stop a computation whose numbers are getting out of hand."""
        if _bits(values) > bits:
            raise Undetermined("the numbers are too large to compute exactly")

    def give_up(self, reason: str) -> None:
        """Exact arithmetic never guesses."""
        raise Undetermined(reason)


@dataclass(frozen=True)
class Floating:
    """Float64 arrays. `tie` is the size of the truth of a comparison between equal sides."""

    tie: float = TIE
    inputs: Mapping[Var, Array] = field(default_factory=dict)

    def on(self, values: Mapping[Var, Array]) -> Floating:
        """The arithmetic for a batch with these inputs, which set the scale of rounding errors."""
        return Floating(self.tie, values)

    @cached_property
    def unit(self) -> Array:
        """Each model's largest reward or argument, or 1 if they are all zero."""
        largest: list[Array] = [
            np.abs(x).reshape(-1, x.shape[-1]).max(axis=0)
            for var, x in self.inputs.items()
            if var.type.sort is Sort.REAL and not var.type.stochastic and var is not GAMMA
        ]
        unit = reduce(np.maximum, largest)
        return np.where(unit > 0, unit, 1.0)

    def array(self, values: object) -> Array:
        """Integers or fractions as numbers of this kind."""
        return np.asarray(values, float)

    def number(self, value: Fraction | int) -> Any:
        """One number of this kind."""
        return float(max(min(value, 10**300), -(10**300)))

    def compare(self, relation: str, left: Array, right: Array, solved: bool = False) -> Array:
        """The slack of a comparison of reals. Sides that agree up to rounding count as equal.

        If a fixed point was `solved` for, its size and its relative error each grow as 1 / (1 - γ).
        """
        noise = 1e-14 * self.unit / ((1 - self.inputs[GAMMA]) ** 2 if solved else 1)
        slack = -np.abs(right - left) if relation == "eq" else right - left
        size = np.abs(left) + np.abs(right)
        rounding = slack / (_RELATIVE_ROUNDING * size + noise)
        tie: Array | float = -self.tie if relation == "lt" else self.tie
        if self.tie == TIE:
            # Ties are ranked too: those that lean towards false first, and 0 against 0 last.
            tie = tie / 2 + (rounding - (size > 1000 * noise) / 1024) * (TIE / 4)
        # The relative slack is ±1 whenever the signs differ, so there the absolute slack counts.
        distance = np.abs(slack)
        beyond = (distance == size) * slack / (distance + self.unit)
        charge(slack, 6)
        return np.where(np.abs(rounding) <= 1, tie, (slack / (size + 1000 * noise) + beyond) / 2)

    def negligible(self, values: Array, scale: Array) -> Mask:
        """Where a value is only rounding error on numbers of that scale, or not a number."""
        return np.asarray(~(np.abs(values) > 1e-14 * scale))

    def power(self, base: Array, exponent: Array) -> Array:
        """Powers with natural exponents."""
        return np.asarray(base**exponent)

    def limit_size(self, values: Array, bits: int = _MAX_BITS) -> None:
        """Floats don't grow."""

    def give_up(self, reason: str) -> None:
        """A guess will do, as exact arithmetic checks whatever floating point proposes."""


Arithmetic: TypeAlias = Exact | Floating
EXACT = Exact()
FLOATING = Floating()


def _bits(values: Array) -> int:
    return int(max(x.numerator.bit_length() + x.denominator.bit_length() for x in values.flat))


def divide(arithmetic: Arithmetic, top: Array, bottom: Array) -> Array:
    """Division with x / 0 = 0, as in Lean. Whether a claim is defined is checked separately."""
    zero = bottom == 0
    if not zero.any():
        return np.asarray(top / bottom)
    safe = np.where(zero, arithmetic.number(1), bottom)
    return np.where(zero, arithmetic.number(0), top / safe)


def solve(arithmetic: Arithmetic, matrix: Array, right: Array) -> Array:
    """Solve `matrix[i, j, ...] x[j, k, ...] = right[i, k, ...]` by Gauss-Jordan elimination.

    There is no pivoting: the matrices are diagonally dominant or positive semidefinite. An unknown
    whose pivot vanishes is set to zero, which solves a consistent semidefinite system.
    """
    n = len(matrix)
    rest = np.broadcast_shapes(matrix.shape[2:], right.shape[2:])
    rows = np.concatenate([np.broadcast_to(x, x.shape[:2] + rest) for x in (matrix, right)], axis=1)
    for i in range(n):
        pivot = rows[i, i]
        pivot = np.where(arithmetic.negligible(pivot, 64 * np.abs(matrix[i, i])), 0, pivot)
        row = divide(arithmetic, rows[i, i + 1 :], pivot)
        rows[:, i + 1 :] -= rows[:, i, None] * row
        rows[i, i + 1 :] = row
    charge(rows, 2 * n + 2)
    return rows[:, n:]
