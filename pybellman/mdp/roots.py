"""Discounts that are roots of polynomials, compared exactly."""

from __future__ import annotations

from fractions import Fraction
from functools import total_ordering
from itertools import pairwise
from typing import Any

import flint

from pybellman.mdp.numbers import fraction


@total_ordering
class Discount:
    """A real algebraic number: the one root of an irreducible polynomial in an interval."""

    def __init__(self, polynomial: Any, low: Any, high: Any) -> None:
        self._polynomial, self._low, self._high = polynomial, low, high

    @classmethod
    def of(cls, number: Fraction | int) -> Discount:
        """A rational discount."""
        x = flint.fmpq(number.numerator, number.denominator)
        return cls(flint.fmpz_poly([-x.p, x.q]), x, x)

    @property
    def rational(self) -> Fraction | None:
        """The number as a fraction, if it is one."""
        return fraction(self._low) if self._polynomial.degree() == 1 else None

    def _halve(self) -> None:
        middle = (self._low + self._high) / 2
        if (self._polynomial(middle) > 0) == (self._polynomial(self._low) > 0):
            self._low = middle
        else:
            self._high = middle

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | Fraction):
            other = Discount.of(other)
        if not isinstance(other, Discount):
            return NotImplemented
        low, high = max(self._low, other._low), min(self._high, other._high)
        polynomial = self._polynomial
        same = polynomial == other._polynomial and low <= high
        return bool(same and polynomial(low) * polynomial(high) <= 0)

    def __lt__(self, other: Discount | Fraction | int) -> bool:
        other = other if isinstance(other, Discount) else Discount.of(other)
        if self == other:
            return False
        while self._low <= other._high and other._low <= self._high:
            self._halve()
            other._halve()
        return bool(self._high < other._low)

    def __hash__(self) -> int:
        return hash(str(self._polynomial) if self.rational is None else self.rational)

    def __float__(self) -> float:
        while (self._high - self._low) * 2**60 > abs(self._high):
            self._halve()
        return float(fraction(self._low))

    def __str__(self) -> str:
        if self.rational is not None:
            return str(self.rational)
        return f"{float(self):.10g}… (a root of {show(self._polynomial)})"

    def __repr__(self) -> str:
        return f"Discount({self})"


def sign_changes(polynomial: Any) -> list[Discount]:
    """Where a non-zero integer polynomial changes sign, strictly between 0 and 1."""
    if not _may_vanish(polynomial):
        return []
    found = []
    for factor, multiplicity in polynomial.factor()[1]:
        if multiplicity % 2 == 0:
            continue
        if factor.degree() == 1:
            found.append(Discount.of(Fraction(-int(factor[0]), int(factor[1]))))
        elif _may_vanish(factor):
            found += _isolate(factor, factor, flint.fmpq(0), flint.fmpq(1))
    return [root for root in found if 0 < root < 1]


def _isolate(factor: Any, stretched: Any, low: Any, high: Any) -> list[Discount]:
    """Bisection. `stretched` is on (0, 1) as the irreducible `factor` is on (low, high)."""
    variations = _may_vanish(stretched)
    if variations < 2:
        return [Discount(factor, low, high)] * variations
    degree, middle = stretched.degree(), (low + high) / 2
    left = flint.fmpz_poly([c * 2 ** (degree - i) for i, c in enumerate(stretched.coeffs())])
    right = left(flint.fmpz_poly([1, 1]))
    return _isolate(factor, left, low, middle) + _isolate(factor, right, middle, high)


def _may_vanish(polynomial: Any) -> int:
    """Descartes' bound on the number of roots in (0, 1). If it is 0 or 1, it is exact."""
    moved = flint.fmpz_poly(polynomial.coeffs()[::-1])(flint.fmpz_poly([1, 1]))
    signs = [c > 0 for c in moved.coeffs() if c]
    return sum(a != b for a, b in pairwise(signs))


def show(polynomial: Any) -> str:
    """An integer polynomial in γ, in rising powers: `1 - 2*γ**2`."""
    terms = []
    for power, c in enumerate(polynomial.coeffs()):
        variable = [] if power == 0 else ["γ" if power == 1 else f"γ**{power}"]
        size = [] if abs(c) == 1 and power else [str(abs(c))]
        if c:
            terms.append(f"{'-' if c < 0 else '+'} {'*'.join(size + variable)}")
    text = " ".join(terms) or "+ 0"
    return text[2:] if text[0] == "+" else "-" + text[2:]
