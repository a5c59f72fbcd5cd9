"""Finding a term of a general fact inside a ground atom.

The atom is read as a sum of a product. If the term accounts for all of it, the match is an ordinary
instance. Otherwise the factors and indices that are left over are a weight to sum the fact against:
`V[t]` is found in Σₜ T[s, a, t]·V[t], which is how a bound on V becomes a bound on its expectation.
A match is only a suggestion: whatever it says, the fact that is derived from it is true.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.poly import Atom, Monomial, Point


def _is_fixed(point: Point) -> bool:
    return not point.free and point.sort is not Sort.NAT


class Shape:
    """A product of atoms, as a sum over `bound` of the product of `factors`."""

    def __init__(self, algebra: Algebra, product: Monomial) -> None:
        self.bound, self.factors = algebra.flatten(product)
        self.symbols = frozenset(atom.symbol for atom in self.factors)
        self.constants = frozenset(x for atom in product for x in atom.parts if _is_fixed(x))
        self.depth = max((atom.symbol.depth for atom in product), default=0)

    @cached_property
    def chained(self) -> Monomial:
        """The factors, each linked to those before if it can be, so that a mismatch shows soon."""
        rest, chain, seen = list(self.factors), [], set[Point]()
        while rest:
            chain.append(
                atom := min(rest, key=lambda x: (x.free.isdisjoint(seen), len(x.free - seen)))
            )
            rest.remove(atom)
            seen |= atom.free
        return tuple(chain)


@dataclass(frozen=True)
class Match:
    """The target is the sum over `bound` of `weight` times the pattern at `values`."""

    values: dict[Point, Point]
    bound: tuple[Point, ...]
    weight: Monomial

    @cached_property
    def signed(self) -> bool:
        """Whether the weight is plainly not negative."""
        return not P.unsigned(self.weight)


def matches(algebra: Algebra, pattern: Shape, target: Shape) -> Iterator[Match]:
    """Each way in which the pattern occurs in the target."""
    shared = pattern.symbols <= target.symbols and pattern.constants <= target.constants
    if not shared or len(pattern.bound) > len(target.bound):
        return
    for found, rest in _assign(algebra, pattern.chained, target.factors, {}):
        used = {found[x] for x in pattern.bound if x in found}
        values = {x: y for x, y in found.items() if x not in pattern.bound}
        others: list[Atom | Point] = [*rest, *values.values()]
        private = all(used.isdisjoint(other.parts) for other in others)
        if private and len(used) == len(pattern.bound) and used.issubset(target.bound):
            yield Match(values, tuple(x for x in target.bound if x not in used), rest)


def _assign(
    algebra: Algebra, wanted: Monomial, offered: Monomial, found: dict[Point, Point]
) -> Iterator[tuple[dict[Point, Point], Monomial]]:
    if not wanted:
        yield found, offered
        return
    if len(wanted) > 2:
        algebra.clock.remaining()
    first = wanted[0]
    for i, atom in enumerate(offered):
        if atom.symbol != first.symbol or atom in offered[:i]:
            continue
        for args in (atom.args, atom.args[::-1]) if atom.symbol.kind == "same" else (atom.args,):
            trial = dict(found)
            if all(_unify(algebra, x, y, trial) for x, y in zip(first.args, args, strict=True)):
                yield from _assign(algebra, wanted[1:], offered[:i] + offered[i + 1 :], trial)


def _unify(algebra: Algebra, pattern: Point, point: Point, found: dict[Point, Point]) -> bool:
    if not pattern.free:
        return pattern == point
    if pattern.sort is not point.sort:
        return False
    if pattern.argument is not None:
        if pattern.function is not point.function or point.argument is None:
            return False
        return _unify(algebra, pattern.argument, point.argument, found)
    if pattern.poly is None:
        return found.setdefault(pattern, point) == point
    variable = min(pattern.free)
    offset = P.sub(pattern.poly, algebra.cast(variable))
    if P.variables(offset):
        return False
    return _unify(algebra, variable, algebra.natural(P.sub(algebra.cast(point), offset)), found)
