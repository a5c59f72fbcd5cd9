"""Maxima that are worth introducing although the claim does not mention them.

To compare Σ w·f with Σ w·g, consider the maximum of f − g. Its bound can be summed against w, and
at the point where it is attained the rest of the argument needs no sums.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.poly import Atom, Poly

Guess: TypeAlias = Callable[[], Poly]


class Guesses:
    """Keeps the sums that have been met, by their weights."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._splits: dict[Atom, tuple[Poly, Poly]] = {}
        self._met: dict[tuple[Poly, int], list[Poly]] = {}
        self._made: set[Poly] = set()

    def _split(self, atom: Atom) -> tuple[Poly, Poly]:
        """A sum's weight and the function that it weighs, in standard variables."""
        if atom not in self._splits:
            algebra = self._algebra
            bound, factors = algebra.flatten((atom,))
            weight = [x for x in factors if x.symbol.nonneg and x.symbol.kind not in ("abs", "max")]
            function = [x for x in factors if x not in weight]
            used = list(dict.fromkeys(y for x in function for y in sorted(x.free)))
            names = {x: algebra.standard("guess", x.sort, i) for i, x in enumerate(used)}
            marginal = algebra.total([x for x in bound if x not in used], P.single(*weight))
            parts = marginal, P.single(*function)
            self._splits[atom] = (
                algebra.substitute(parts[0], names),
                algebra.substitute(parts[1], names),
            )
        return self._splits[atom]

    def _maximum(self, function: Poly) -> Iterator[Guess]:
        if (bound := P.variables(function)) and function not in self._made:
            self._made.add(function)
            yield partial(self._algebra.maximum, bound, function)

    def comparisons(self, atom: Atom, sign: int) -> Iterator[Guess]:
        """For a sum that is to be bounded: its function alone, and against those of like sums."""
        weight, function = self._split(atom)
        signed = P.scale(function, sign)
        for other in self._met.get((weight, -sign), ()):
            yield from self._maximum(P.add(signed, other))
        yield from self._maximum(signed)
        self._met.setdefault((weight, sign), []).append(signed)

    def combinations(self, poly: Poly, both: bool) -> Iterator[Guess]:
        """For an expression: all that it sums against one weight; with `both`, its opposite too."""
        functions: dict[Poly, list[Poly]] = {}
        for mono, coefficient in poly:
            sums = [atom for atom in mono if atom.symbol.kind == "sum"]
            if len(sums) == 1:
                weight, function = self._split(sums[0])
                rest = P.single(*(atom for atom in mono if atom != sums[0]))
                functions.setdefault(weight, []).append(P.scale(P.mul(rest, function), coefficient))
        for parts in functions.values():
            if len(parts) > 1 and any(x.symbol.payload for x in P.atoms(*parts) if x.free):
                yield from self._maximum(P.add(*parts))
                if both:
                    yield from self._maximum(P.neg(P.add(*parts)))
