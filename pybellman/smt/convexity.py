"""The triangle inequality and Jensen's, for a sum that is itself under a sum.

There the search can't split cases or name the mean, so it gets both inequalities ready made. Each
is an ordinary sum of inequalities, with no rule of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from pybellman.smt import axioms, facts
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Monomial, Point, Poly


def triangle(algebra: Algebra, atom: Atom) -> Iterator[Fact]:
    """|Σ w·f| ≤ Σ w·|f|."""
    (inside,) = algebra.operands(atom)
    for bound, weight, function in _as_sum(algebra, inside, lambda x: x.symbol.nonneg):
        size = algebra.absolute(function)
        for sign in P.atoms(size):
            sides = tuple(
                facts.integral(algebra, x, bound, weight) for x in axioms.bounds(algebra, sign)
            )
            gap = P.sub(algebra.total(bound, P.mul(weight, size)), P.single(atom))
            if sides:
                yield Fact((), "ge", gap, "combination", sides)


def jensen(algebra: Algebra, mean: Poly) -> Iterator[Fact]:
    """(Σ w·f)² ≤ Σ w·f² for a distribution w, because Σ w·(f − Σ w·f)² is not negative."""
    for bound, weight, function in _as_sum(algebra, mean, lambda x: x.symbol.stochastic):
        yield facts.integral(algebra, axioms.square(P.sub(function, mean)), bound, weight)


def _as_sum(
    algebra: Algebra, poly: Poly, weighs: Callable[[Atom], bool]
) -> Iterator[tuple[tuple[Point, ...], Poly, Poly]]:
    """The expression as one sum of a weight times a function, if it is one."""
    bound: tuple[Point, ...] = ()
    terms: list[tuple[Monomial, Any]] = []
    for mono, coefficient in poly:
        sums = [atom for atom in mono if atom.symbol.kind == "sum"]
        if len(sums) != 1:
            return
        sorts = [slot.sort for slot in sums[0].symbol.bound]
        bound = bound or tuple(map(algebra.variable, sorts))
        if sorts != [x.sort for x in bound]:
            return
        rest = P.single(*(atom for atom in mono if atom != sums[0]))
        terms += P.scale(P.mul(rest, *algebra.inside(sums[0], bound)), coefficient)
    if terms:
        shared = Counter(atom for atom in terms[0][0] if weighs(atom))
        for mono, _ in terms:
            shared &= Counter(mono)
        function = P.collect((P.monomial((Counter(m) - shared).elements()), c) for m, c in terms)
        yield bound, P.single(*shared.elements()), function
