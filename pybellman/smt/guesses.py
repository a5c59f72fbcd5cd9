"""Maxima that are worth introducing although the claim does not mention them.

To compare Σ w·f with Σ w·g, consider the maximum of f − g. Its bound can be summed against w, and
at the point where it is attained the rest of the argument needs no sums.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.agenda import Cost
from pybellman.smt.algebra import Algebra
from pybellman.smt.poly import Atom, Point, Poly, Symbol

Guess: TypeAlias = tuple[float, Poly]
"""A cost, and a function to maximise over all its variables."""


class Guesses:
    """Keeps the sums that have been met, by their weights, and the fixed points."""

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._splits: dict[Atom, tuple[Poly, Poly]] = {}
        self._met: dict[tuple[Poly, int], list[Poly]] = {}
        self._combined: dict[Poly, list[Poly]] = {}
        self._fixed: list[Poly] = []
        self._made: set[Poly] = set()

    def _standard(self, variables: list[Point], poly: Poly) -> Poly:
        algebra = self._algebra
        names = {x: algebra.standard("guess", x.sort, i) for i, x in enumerate(variables)}
        return algebra.substitute(poly, names)

    def _split(self, atom: Atom) -> tuple[Poly, Poly]:
        """A sum's weight and the function that it weighs, in standard variables."""
        if atom not in self._splits:
            bound, factors = self._algebra.flatten((atom,))
            weight = [x for x in factors if x.symbol.nonneg and x.symbol.kind in ("given", "fix")]
            function = [x for x in factors if x not in weight]
            used = list(dict.fromkeys(y for x in function for y in sorted(x.free)))
            used.sort(key=lambda x: x.sort is Sort.ACTION)
            marginal = self._algebra.total([x for x in bound if x not in used], P.single(*weight))
            self._splits[atom] = (
                self._standard(used, marginal),
                self._standard(used, P.single(*function)),
            )
        return self._splits[atom]

    def _guess(self, cost: float, function: Poly) -> Iterator[Guess]:
        if P.variables(function) and function not in self._made:
            self._made.add(function)
            yield cost + Cost.LOCAL_GUESS * bool(_constants(function)), function

    def fixed_points(self, general: Atom) -> Iterator[Guess]:
        """For a value function that is a fixed point: its differences from the others."""
        if len(general.args) == 1:
            function = self._standard(list(general.args), P.single(general))
            for other in self._fixed:
                yield from self._guess(Cost.PAIR_GUESS, P.sub(function, other))
                yield from self._guess(Cost.PAIR_GUESS, P.sub(other, function))
            self._fixed.append(function)

    def averages(self, weight: Symbol, start: tuple[Point, ...]) -> Iterator[Poly]:
        """For a row of weights that is a fixed point: its total, and its means of the others."""
        state = self._algebra.standard("guess", Sort.STATE, 0)
        row = P.single(self._algebra.atom(weight, (*start, state)))
        for function in (P.ONE, *self._fixed):
            yield self._algebra.total((state,), P.mul(row, function))

    def comparisons(self, atom: Atom, sign: int) -> Iterator[Guess]:
        """For a sum that is to be bounded: its function alone, and against those of like sums."""
        weight, function = self._split(atom)
        signed = P.scale(function, sign)
        for other in self._met.get((weight, -sign), ()):
            if _constants(other) == _constants(signed):
                yield from self._guess(Cost.PAIR_GUESS, P.add(signed, other))
        yield from self._guess(Cost.SINGLE_GUESS, signed)
        self._met.setdefault((weight, sign), []).append(signed)

    def combinations(self, poly: Poly, sign: int, *, stated: bool) -> Iterator[Guess]:
        """For an expression that is to be bounded: all that it sums against one weight.

        That is a guess by itself if the claim `stated` it. So is its sum with another such
        function, if something cancels, as the reward does between two lookaheads.
        """
        functions: dict[Poly, list[Poly]] = {}
        for mono, coefficient in poly:
            sums = [atom for atom in mono if atom.symbol.kind == "sum"]
            if len(sums) == 1:
                weight, function = self._split(sums[0])
                rest = P.single(*(atom for atom in mono if atom != sums[0]))
                functions.setdefault(weight, []).append(P.scale(P.mul(rest, function), coefficient))
        for weight, parts in functions.items():
            met = self._combined.setdefault(weight, [])
            for side in ((sign,) if sign else (1, -1)) if len(parts) > 1 else ():
                function = P.scale(P.add(*parts), side)
                if stated:
                    yield from self._guess(Cost.PAIR_GUESS, _primitive(function))
                if function not in met:
                    for other in met:
                        for both in _cancelling(function, other):
                            yield from self._guess(Cost.PAIR_GUESS, _primitive(both))
                    met.append(function)


def _cancelling(first: Poly, second: Poly) -> Iterator[Poly]:
    """Sums of the two functions, or of multiples, in which a term of each is gone."""
    if 2 < len(both := P.add(first, second)) < len(first) + len(second) - 1:
        yield both
    for (mono, c), (other, d) in product(first, second):
        general = [tuple(atom for atom in x if atom.free) for x in (mono, other)]
        if c * d < 0 and general[0] == general[1] and (mono, c) != (other, -d):
            times = [P.single(*(atom for atom in x if not atom.free)) for x in (other, mono)]
            yield P.add(
                P.scale(P.mul(times[0], first), abs(d)), P.scale(P.mul(times[1], second), abs(c))
            )


def _primitive(poly: Poly) -> Poly:
    """Without the ground factors that all its terms share and that are not negative."""
    shared = [x for x in P.atoms(poly[:1]) if x.symbol.nonneg and not x.free]
    for atom in shared:
        if all(atom in mono for mono, _ in poly):
            poly = P.collect((m[: m.index(atom)] + m[m.index(atom) + 1 :], c) for m, c in poly)
    return poly


def _constants(poly: Poly) -> set[Point]:
    points = (x for atom in P.atoms(poly) if atom.free for x in atom.parts)
    return {x for x in points if not x.free and x.sort is not Sort.NAT}
