"""The numbers of `MDP.exact`, in bulk and in the checker's form.

`pybellman.mdp.numbers` has the rules, and applies them one number at a time. Most floats simply
stand for the decimal that Python prints, and most rows are simply divided by their sum, which the
checker does itself. Here arrays find those cases, and hand every doubtful one to the rules.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import (
    UNIT,
    Flags,
    Floats,
    Ints,
    Numbers,
    Table,
    distribution,
    fast_rational,
    row_error,
)
from pybellman.mdp.system import gather

_SIMPLE, _ROW_LIMITS = 10**9, (10**3, 10**6)
"""The limits of rules 2 and 3."""
_CHUNK = 2**14
_PLACES = 22
"""Powers of ten are exact floats up to this one."""
_POWERS = np.array([float(10**k) for k in range(_PLACES + 1)])


@dataclass
class Rationals:
    """Entry `i` is `mantissa[i] * table[code[i]]`."""

    mantissa: Table
    code: Table
    table: list[Any]

    @classmethod
    def of(cls, entries: Sequence[Any]) -> Rationals:
        """From gmpy2 rationals. Those with a short numerator share their table entries."""
        places: dict[Any, int] = {}
        mantissa, code = [], []
        for x in entries:
            top = abs(x.numerator)
            mantissa.append(int(top) if top < 2**62 else 1)
            code.append(places.setdefault(x / (mantissa[-1] or 1), len(places)))
        return cls(np.array(mantissa, np.int64), np.array(code, np.int32), list(places))

    @classmethod
    def binary(cls, floats: Floats) -> Rationals:
        """The very numbers that some finite floats are."""
        fraction, exponent = np.frexp(floats)
        least, most = int(exponent.min()), int(exponent.max())
        table = [sign * mpq(2) ** (e - 53) for e in range(least, most + 1) for sign in (1, -1)]
        mantissa = np.ldexp(np.abs(fraction), 53).astype(np.int64)
        return cls(mantissa, 2 * (exponent - least) + (floats < 0), table)

    @classmethod
    def meant_by(cls, numbers: Numbers) -> Rationals:
        """`numbers.rationals()`."""
        if numbers.table is not None and numbers.codes is not None:
            used = np.bincount(numbers.codes) > 0
            entries = np.asarray(numbers.table)[np.flatnonzero(used)].tolist()
            found = cls.of([fast_rational(x) for x in entries])
            return found.take((np.cumsum(used, dtype=np.int32) - 1)[numbers.codes])
        floats = numbers.floats
        sample = floats[:: max(1, len(floats) // 1009)]
        if 4 * len(np.unique(sample)) < len(sample):
            distinct = np.unique(floats)
            if 100 * len(distinct) < len(floats):
                return _by_the_rules(floats, distinct)
        signs = (1, -1) if floats.min() < 0 else (1,)
        table = [mpq(sign, 10**k) for k in range(_PLACES + 1) for sign in signs]
        found = cls(np.empty(len(floats), np.int64), np.empty(len(floats), np.int32), table)
        sure = np.empty(len(floats), bool)
        for start in range(0, len(floats), _CHUNK):
            part = slice(start, start + _CHUNK)
            found.mantissa[part], places, sure[part] = _printed(np.abs(floats[part]))
            found.code[part] = len(signs) * places + (floats[part] < 0)
        doubtful = np.flatnonzero(~sure)
        found.put(doubtful, _by_the_rules(floats[doubtful], np.unique(floats[doubtful])))
        return found

    def take(self, places: Table) -> Rationals:
        """The entries at some places."""
        return Rationals(self.mantissa[places], self.code[places], self.table)

    def put(self, places: Table, other: Rationals) -> None:
        """Replace the entries at some places."""
        self.mantissa[places], self.code[places] = other.mantissa, other.code + len(self.table)
        self.table = self.table + other.table

    def inserted(self, places: Table, entry: int) -> Rationals:
        """With a natural number put in before each of some places."""
        code = np.insert(self.code, places, len(self.table))
        return Rationals(np.insert(self.mantissa, places, entry), code, [*self.table, mpq(1)])

    def tolist(self) -> list[Any]:
        """The entries as gmpy2 rationals."""
        entries = zip(self.mantissa.tolist(), self.code.tolist(), strict=True)
        return [mantissa * self.table[code] for mantissa, code in entries]


def weights(m: MDP) -> Rationals:
    """Numbers that are `m.exact.probability` once each pair's are divided by their sum."""
    if type(m).exact is not MDP.exact:
        return Rationals.of(m.exact.probability.tolist())
    found = Rationals.meant_by(m.probabilities)
    first, outcomes = gather(m.first_outcome, _doubtful_rows(m, found))
    given = found.take(outcomes).tolist()
    known: dict[tuple[Any, ...], Sequence[Any]] = {}
    rows = []
    for start, stop in zip(first[:-1].tolist(), first[1:].tolist(), strict=True):
        row = tuple(given[start:stop])
        if row not in known:
            known[row] = distribution(row)
        rows.append(known[row])
    found.put(outcomes, Rationals.of([p for row in rows for p in row]))
    return found


def _doubtful_rows(m: MDP, given: Rationals) -> Table:
    """The pairs whose probabilities rule 3 may replace with other, simple, fractions."""
    starts: Ints = m.first_outcome[:-1]
    bottoms = np.array([min(int(x.denominator), 2**30) for x in given.table], np.int32)
    largest = np.maximum.reduceat(bottoms[given.code], starts)
    doubtful = np.zeros(len(starts), bool)
    if largest.max() > min(_ROW_LIMITS):
        # Whole numbers add without rounding, however long the row.
        total = np.add.reduceat((m.probability * 2.0**62).astype(np.int64), starts)
        miss = (np.abs(total - 2**62) + m.width) * 2.0**-62
        room = row_error(0.0, 0) + (row_error(1.0, 0) - row_error(0.0, 0)) * miss
        for limit in _ROW_LIMITS:
            rows = np.flatnonzero(largest > limit)
            rows = rows[_near_fraction(m.probability[starts[rows]], limit, room[rows])]
            if len(rows):
                first, outcomes = gather(m.first_outcome, rows)
                each = np.repeat(room[rows], np.diff(first))
                near = _near_fraction(m.probability[outcomes], limit, each)
                doubtful[rows] |= np.logical_and.reduceat(near, first[:-1])
    return np.flatnonzero(doubtful)


def _by_the_rules(floats: Floats, distinct: Floats) -> Rationals:
    found = Rationals.of([fast_rational(x) for x in distinct.tolist()])
    return found.take(np.searchsorted(distinct, floats))


def _near_fraction(x: Floats, limit: Floats | int, room: Floats) -> Flags:
    """False only if no fraction with a denominator up to `limit` is within `room` of `x` ≥ 0.

    A fraction that near is a convergent of the continued fraction to nearest integers, unless the
    room is wide. `gap` is q·x − p, and the rounding in it is like a small change of x.
    """
    near = np.empty(len(x), bool)
    limits = np.broadcast_to(limit, x.shape)
    for start in range(0, len(x), _CHUNK):
        part = slice(start, start + _CHUNK)
        most, wide = limits[part], room[part] + 16 * UNIT * x[part]
        found = wide * most * most > 1 / 8
        gap, q = x[part] - np.rint(x[part]), np.ones(len(most))
        last_gap, last_q = -q, 0 * q
        with np.errstate(all="ignore"):
            while (active := ((size := np.abs(q)) <= most) & ~found).any():
                found |= active & (np.abs(gap) <= wide * size)
                whole = np.rint(last_gap / gap)
                gap, last_gap, q, last_q = last_gap - whole * gap, gap, last_q - whole * q, q
        near[part] = found
    return near


def _printed(size: Floats) -> tuple[Table, Table, Flags]:
    """Digits and decimal places of floats ≥ 0 as Python prints them, and which surely mean that.

    Python prints the shortest decimal that rounds to the float, and the nearest of that length.
    """
    x = size.clip(1e-6, 1e12)
    places = (16 - np.floor(np.log10(x))).astype(np.int32).clip(0, _PLACES)
    power = _POWERS[places]
    high, low = _product(x, power)
    whole = np.rint(low)
    digits, rest = high.astype(np.int64) + whole.astype(np.int64), low - whole
    fraction, exponent = np.frexp(x)
    reach = np.ldexp(power, exponent - 54)
    sure = (x == size) & (fraction != 0.5) & (high > 1.0001e16) & (high < 0.9999e17)
    sure &= np.abs(rest) < 0.499999
    best = digits
    for step in (10, 100):
        rounded = (digits + step // 2 - (rest < 0)) // step * step
        distance = np.abs(digits - rounded + rest)
        sure &= (np.abs(distance - reach) > 1e-6) & (np.abs(distance - step / 2) > 1e-6)
        best = np.where(distance < reach, rounded, best)
    sure &= ~_near_fraction(x, np.sqrt(1.01 * _SIMPLE / x) + 1, 16 * UNIT * x)
    return best, places, sure


def _product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Two floats that add up to exactly a·b, by Dekker's method."""

    def halves(x: Floats) -> tuple[Floats, Floats]:
        spread = x * (2**27 + 1)
        top = spread - (spread - x)
        return top, x - top

    (a1, a0), (b1, b0), high = halves(a), halves(b), a * b
    return high, a0 * b0 - (high - a1 * b1 - a0 * b1 - a1 * b0)
