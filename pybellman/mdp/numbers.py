"""Which rational numbers a model's input stands for.

Every model is exactly one rational MDP. Exact solving, `error_bound` and certificates all speak
of that MDP, which these rules pick:

1. Integers, fractions and text are exact: "0.1" is 1/10.
2. A float stands for the fraction p/q with |p|·q ≤ 10⁹ that is within a relative 2⁻⁵⁰ of it, if
   there is one, and otherwise for the decimal that Python prints. A float32 or float16 is first
   read as the decimal that NumPy prints.
3. If an action's probabilities then miss 1 by some d > 0, each is replaced by the nearest
   fraction with a denominator of at most 10³ or, failing that, 10⁶, provided that those are
   positive, sum to 1 and lie within 8d + 2⁻⁴⁸ of the row in total. Otherwise the row is divided by
   its sum. A row with d above 10⁻⁸ (10⁻⁵ for float32 input) is refused.

>>> rational(0.1), rational(1 - 2 / 3), rational("0.3333")
(Fraction(1, 10), Fraction(1, 3), Fraction(3333, 10000))
>>> [str(p) for p in distribution([mpq("0.666666667"), *[mpq("0.166666667")] * 2])]
['2/3', '1/6', '1/6']
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike, NDArray

from pybellman.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]
Table: TypeAlias = NDArray[Any]
"""An array of floats, or of rationals held as objects."""
Number: TypeAlias = int | float | str | Fraction | Decimal

UNIT = 2.0**-53
"""The largest relative error of one floating-point operation."""

INPUT_ERROR = 9 * UNIT
"""How far, relatively, a number's float can be from the rational of rules 1 and 2."""

_SIMPLE = 10**9
_NEAR = mpq(1, 2**50)
_ROW_FACTOR, _ROW_FLOOR = 8, 2.0**-48


def rational(number: Number) -> Fraction:
    """The rational that a number stands for, by rules 1 and 2."""
    return fraction(fast_rational(number))


def fraction(number: Any) -> Fraction:
    """A gmpy2 rational as the standard library's."""
    return Fraction(int(number.numerator), int(number.denominator))


def fast_rational(number: Any) -> Any:
    """`rational`, as a gmpy2 number."""
    if isinstance(number, float):
        return _from_float(float(number))
    if isinstance(number, np.floating):
        return _from_float(float(str(number)))
    if isinstance(number, str):
        if "/" in number:
            return mpq(Fraction(number))
        number = Decimal(number)
    if isinstance(number, Decimal):
        return mpq(*number.as_integer_ratio())
    return mpq(int(number.numerator), int(number.denominator))


@lru_cache(maxsize=256)
def _from_float(x: float) -> Any:
    """Rule 2. A fraction that simple and that near is a convergent of the continued fraction."""
    top, bottom = abs(x).as_integer_ratio()
    p, q, last_p, last_q = 1, 0, 0, 1
    while bottom:
        whole, rest = divmod(top, bottom)
        if (whole * p + last_p) * (whole * q + last_q) > _SIMPLE:
            break
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        top, bottom = bottom, rest
    if q and abs(mpq(p, q) - mpq(abs(x))) <= _NEAR * mpq(abs(x)):
        return mpq(p if x > 0 else -p, q)
    return mpq(*Decimal(repr(x)).as_integer_ratio())


def distribution(row: Sequence[Any]) -> Sequence[Any]:
    """The distribution that a row of positive gmpy2 rationals stands for, by rule 3."""
    total = sum(row)
    if total == 1:
        return row
    for limit in (10**3, 10**6):
        room = _ROW_FACTOR * abs(total - 1) + mpq(_ROW_FLOOR)
        simple = []
        for p in row:
            simple.append(mpq(fraction(p).limit_denominator(limit)))
            room -= abs(simple[-1] - p)
            if room < 0 or not simple[-1]:
                break
        else:
            if sum(simple) == 1:
                return simple
    return [p / total for p in row]


def row_error(miss: float, width: int) -> float:
    """How far, in total, a row's floats can be from the distribution that they stand for.

    `miss` is the distance from 1 of the floating-point sum of the row's `width` entries.
    """
    exact_miss = miss + 1.01 * (width * UNIT + INPUT_ERROR)
    return 1.01 * (_ROW_FACTOR * exact_miss + _ROW_FLOOR + INPUT_ERROR)


def expectation(
    weights: Floats, terms: Floats, starts: Ints, error: float
) -> tuple[Floats, tuple[float, float]]:
    """Each row's weighted mean, with its relative and absolute error.

    `error` is the weights' `row_error`. As that is over twice the rounding of a row's sum and of
    its terms, a mean is off by at most 1.5 times `error` times its largest term.
    """
    mean = np.add.reduceat(weights * terms, starts[:-1])
    excess = (np.maximum.reduceat(np.abs(terms), starts[:-1]) - np.abs(mean)).max()
    return mean, (1.5 * error, 1.5 * error * max(0.0, float(excess)))


def discount(gamma: Number) -> Fraction:
    """The discount that a user's γ stands for."""
    if not 0 <= _to_float(gamma) <= 1 or (exact := rational(gamma)) > 1:
        raise InputError(f"the discount must be a number from 0 to 1, not {gamma}")
    return exact


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, as floats now and as rationals on demand. Make one with `of`."""

    floats: Floats
    table: Sequence[Any] | Table | None = None
    """What the user wrote, unless that is `floats`."""
    codes: NDArray[np.integer[Any]] | None = None
    """Each entry's place in `table`."""
    row_tolerance: float = 1e-8
    """How far from 1 a sum of these numbers can be put down to rounding."""

    @classmethod
    def of(cls, values: ArrayLike | Sequence[Number], codes: ArrayLike | None = None) -> Numbers:
        """The column `values`, or `values[codes]`. What is not a number becomes NaN.

        Entries are floats, integers, fractions or text such as "0.25" and "1/3". Text is turned
        into rationals only if they are needed, so a table may be long.
        """
        table = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        table = np.asarray(table).reshape(-1)
        places = None if codes is None else np.asarray(codes, dtype=np.intp)
        if table.dtype.kind == "f":
            narrow = table.dtype.itemsize < 8
            floats = _widen(table) if narrow else table.astype(np.float64, copy=places is None)
            floats = floats if places is None else floats[places]
            return cls(floats, row_tolerance=1e-5 if narrow else cls.row_tolerance)
        table = table.astype(np.int8) if table.dtype.kind == "b" else table.copy()
        floats = _to_floats(table)
        if places is None:
            return cls(floats, table, np.arange(len(table), dtype=np.int32))
        return cls(floats[places], table, places.astype(np.int32))

    def take(self, rows: Table) -> Numbers:
        """The entries at some rows."""
        codes = None if self.codes is None else self.codes[rows]
        return Numbers(self.floats[rows], self.table, codes, self.row_tolerance)

    def written(self, row: int) -> str:
        """An entry as the user gave it."""
        if self.table is None or self.codes is None:
            return repr(float(self.floats[row]))
        return str(self.table[int(self.codes[row])])

    def rationals(self) -> Table:
        """The column as gmpy2 rationals, by rules 1 and 2."""
        keys: Table = self.floats if self.codes is None else self.codes
        distinct, places = np.unique(keys, return_inverse=True)
        entries = distinct if self.table is None else np.asarray(self.table)[distinct]
        return objects([fast_rational(entry) for entry in entries.tolist()])[places]


def fractions(rationals: Table) -> Table:
    """An array of gmpy2 rationals as one of `Fraction`s."""
    return objects([fraction(x) for x in rationals.flat]).reshape(rationals.shape)


def objects(entries: Sequence[Any]) -> Table:
    """A list as a one-dimensional array of objects."""
    return np.fromiter(entries, dtype=object, count=len(entries))


def _widen(narrow: Table) -> Floats:
    distinct, places = np.unique(narrow, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[places]


def _to_floats(table: Table) -> Floats:
    if table.dtype.kind in "iu":
        return table.astype(np.float64)
    entries = table.tolist()
    try:
        if any(isinstance(entry, np.floating) for entry in entries):
            raise TypeError
        floats = np.fromiter(map(float, entries), np.float64, len(entries))
    except (ValueError, TypeError, OverflowError):
        return np.fromiter(map(_to_float, entries), np.float64, len(entries))
    for zero in np.flatnonzero(floats == 0):
        floats[zero] = _to_float(entries[zero])
    return floats


def _to_float(number: Any) -> float:
    """The nearest float, or NaN for what is no number or is out of the floats' range."""
    try:
        if isinstance(number, np.floating):
            return float(str(number))
        if isinstance(number, str):
            number = Fraction(number) if "/" in number else Decimal(number)
        nearest = float(number)
    except (ValueError, TypeError, ArithmeticError):
        return math.nan
    return math.nan if nearest == 0 and number != 0 else nearest
