"""Which way an atom must be bounded for a fact to be contradicted.

In `x - γ·y > 0` an upper bound is wanted for x and a lower one for y. The search follows only such
wants. They steer it and nothing else, so a wrong guess at a sign can't cause a wrong proof.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.ground import TYPICAL_GAMMA
from pybellman.smt.poly import Atom, Monomial, Poly

UPPER, LOWER, EITHER = 1, -1, 0
"""For a truth value, `UPPER` means that it is asserted and `LOWER` that it is denied."""


class Polarity:
    """Estimates signs by the value of each coefficient at a typical γ."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._values: dict[Atom, float | None] = {algebra.gamma: float(TYPICAL_GAMMA)}

    def _value(self, atom: Atom) -> float | None:
        if atom not in self._values:
            self._values[atom] = None
            if atom.symbol.kind == "inv":
                terms = self.terms(self._algebra.operands(atom)[0])
                if list(terms) == [()] and terms[()]:
                    self._values[atom] = 1 / terms[()]
        return self._values[atom]

    def terms(self, poly: Poly) -> dict[Monomial, float]:
        """The polynomial with a number put for γ."""
        total: dict[Monomial, float] = {}
        for mono, coefficient in poly:
            values = [self._value(atom) for atom in mono]
            rest = tuple(atom for atom, x in zip(mono, values, strict=True) if x is None)
            factor = prod(x for x in values if x is not None)
            total[rest] = total.get(rest, 0.0) + coefficient * factor
        return total

    def wants(self, poly: Poly, sign: int) -> Iterator[tuple[Atom, int]]:
        """The bound that is wanted for each atom, given the one that is wanted for `poly`.

        A real parameter is most likely positive, so the bound for that case comes first.
        """
        for mono, coefficient in self.terms(poly).items():
            for i, atom in enumerate(mono):
                others = mono[:i] + mono[i + 1 :]
                doubts, expected = P.unsigned(others), sign * sign_of(coefficient)
                if any(x.args or x.symbol.payload for x in doubts) or (
                    atom.symbol.boolean and others
                ):
                    yield atom, EITHER
                else:
                    yield atom, expected
                    if doubts:
                        yield atom, -expected

    def cofactors(self, poly: Poly) -> dict[Monomial, int]:
        """The sign that goes with each product of atoms that have variables."""
        found: dict[Monomial, int] = {}
        for mono, coefficient in self.terms(poly).items():
            if general := tuple(atom for atom in mono if atom.free):
                clear = not P.unsigned(tuple(atom for atom in mono if not atom.free))
                sign = sign_of(coefficient) if clear else EITHER
                found[general] = sign if found.get(general, sign) == sign else EITHER
        return found


def sign_of(number: float) -> int:
    """1, -1 or 0."""
    return (number > 0) - (number < 0)
