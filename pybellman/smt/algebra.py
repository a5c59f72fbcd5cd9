"""The normal form. Expressions that differ by ring laws, or by the laws of finite sums, are equal.

Sums are distributed over `+`, merged when nested, and freed of constant factors, so each `sum` atom
is one connected product under several indices in a standard order. A minimum is an opposite
maximum. Every compound atom is a closed symbol applied to the points that are free in it, so
substitution and matching touch only its arguments.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias, TypeVar

from pybellman.claims.terms import GAMMA, Term, Var
from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.budget import Clock, GiveUp
from pybellman.smt.labelling import canonical_order
from pybellman.smt.poly import FALSE, ONE, TRUE, Atom, Kind, Monomial, Point, Poly, Symbol

Substitution: TypeAlias = Mapping[Point, Point]
_Node = TypeVar("_Node", Point, Symbol, Atom)
_HIGHEST_POWER = 200


class Algebra:
    """Builds expressions in normal form, and interns their parts."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self._ids = count(1)
        self._interned: dict[tuple[Any, ...], Any] = {}
        self._atoms: dict[tuple[Symbol, tuple[Point, ...]], Atom] = {}
        self._totals: dict[tuple[tuple[Point, ...], Monomial], Poly] = {}
        self._rebuilt: dict[tuple[Symbol, tuple[Point, ...]], Poly] = {}
        self._opened: dict[Atom, tuple[tuple[Point, ...], tuple[Poly, ...]]] = {}
        self.gamma = self.atom(self.named("given", GAMMA), ())

    def _intern(self, cls: type[_Node], key: tuple[Any, ...], **fields: Any) -> _Node:
        found: _Node | None = self._interned.get(key)
        if found is None:
            found = self._interned[key] = cls(next(self._ids))
            found.__dict__.update(fields)
        return found

    # Points

    def leaf(self, sort: Sort, name: str = "", *, variable: bool = False) -> Point:
        """A new constant or variable."""
        point = Point(next(self._ids))
        point.sort, point.name, point.parts = sort, name, frozenset((point,))
        point.free = point.parts if variable else frozenset()
        return point

    def variable(self, sort: Sort) -> Point:
        """A new variable."""
        return self.leaf(sort, variable=True)

    def standard(self, family: str, sort: Sort, number: int) -> Point:
        """The variable with this number in a reserved family."""
        key = (family, sort, number)
        if key not in self._interned:
            self._interned[key] = self.variable(sort)
        point: Point = self._interned[key]
        return point

    def choice(self, function: Var, state: Point) -> Point:
        """The action of a deterministic policy."""
        point = self._intern(Point, ("choice", function, state), function=function, argument=state)
        point.sort, point.parts, point.free = function.type.sort, state.parts | {point}, state.free
        return point

    def natural(self, poly: Poly) -> Point:
        """An integer polynomial as a point."""
        if len(poly) == 1 and poly[0][1] == 1 and len(poly[0][0]) == 1:
            return poly[0][0][0].args[0]
        point = self._intern(Point, ("natural", poly), sort=Sort.NAT, poly=poly)
        point.parts = frozenset((point,)).union(*(atom.parts for atom in P.atoms(poly)))
        point.free = frozenset(P.variables(poly))
        return point

    def cast(self, point: Point) -> Poly:
        """The value of a `Nat` point."""
        if point.poly is not None:
            return point.poly
        return P.single(
            self.atom(self._intern(Symbol, ("cast",), kind="cast", nonneg=True), (point,))
        )

    # Atoms

    def named(self, kind: Kind, term: Term, inputs: tuple[Var, ...] = ()) -> Symbol:
        """The symbol for a term that is not expanded."""
        stochastic = isinstance(term, Var) and term.type.stochastic
        return self._intern(
            Symbol,
            ("named", term, inputs),
            kind=kind,
            term=term,
            inputs=inputs,
            boolean=kind in P.BOOLEAN,
            stochastic=stochastic,
            nonneg=stochastic or term is GAMMA or kind in P.BOOLEAN,
        )

    def atom(self, symbol: Symbol, args: tuple[Point, ...]) -> Atom:
        """A symbol at these points, taken as it is."""
        found = self._atoms.get((symbol, args))
        if found is None:
            found = self._atoms[symbol, args] = Atom(next(self._ids))
            found.symbol, found.args = symbol, args
            found.parts = frozenset().union(*(arg.parts for arg in args))
            found.free = frozenset().union(*(arg.free for arg in args))
        return found

    def lift(self, kind: Kind, bound: Sequence[Point], *payload: Poly) -> Atom:
        """The atom for an operation on `payload` that binds `bound`."""
        self.clock.remaining()
        outer: dict[Point, None] = {}
        for atom in P.atoms(*payload):
            for arg in atom.args:
                if arg.poly is not None:
                    leaves = (x.args[0] for x in P.atoms(arg.poly))
                    outer.update((x, None) for x in leaves if x not in bound)
                elif arg.parts.isdisjoint(bound):
                    outer[arg] = None
        order = canonical_order(list(outer), bound, payload)
        slots = tuple(self.standard("slot", point.sort, i) for i, point in enumerate(order))
        renaming = dict(zip(order, slots, strict=True))
        closed = tuple(self.substitute(poly, renaming) for poly in payload)
        if kind in ("abs", "zero") and closed[0][-1][1] < 0:
            closed = (P.neg(closed[0]),)
        key = (kind, len(outer), slots, closed)
        symbol = self._interned.get(key)
        if symbol is None:
            symbol = self._intern(Symbol, key, kind=kind, payload=closed, boolean=kind in P.BOOLEAN)
            symbol.slots, symbol.bound = slots[: len(outer)], slots[len(outer) :]
            symbol.nonneg = symbol.boolean or kind == "abs"
            if kind in ("sum", "max", "pow"):
                symbol.nonneg = P.plainly_nonneg(closed[0]) and all(map(P.plainly_nonneg, closed))
            inside = max((atom.symbol.depth for atom in P.atoms(*closed)), default=0)
            symbol.depth = inside + (len(bound) if kind == "sum" else 0)
        return self.atom(symbol, tuple(order[: len(outer)]))

    def inside(self, atom: Atom, bound: Sequence[Point]) -> tuple[Poly, ...]:
        """The payload of a compound atom, with these points for the variables that it binds."""
        symbol = atom.symbol
        values = dict(zip(symbol.slots + symbol.bound, (*atom.args, *bound), strict=True))
        return tuple(self.substitute(poly, values) for poly in symbol.payload)

    def open(self, atom: Atom) -> tuple[tuple[Point, ...], tuple[Poly, ...]]:
        """New variables for those that a compound atom binds, and its payload in terms of them."""
        bound = tuple(self.variable(slot.sort) for slot in atom.symbol.bound)
        return bound, self.inside(atom, bound)

    def operands(self, atom: Atom) -> tuple[Poly, ...]:
        """The payload of a compound atom that binds nothing."""
        if atom not in self._opened:
            self._opened[atom] = self.open(atom)
        return self._opened[atom][1]

    def flatten(self, factors: Iterable[Atom]) -> tuple[tuple[Point, ...], Monomial]:
        """A product in which there may be sums, as one sum of a product."""
        bound: list[Point] = []
        flat: list[Atom] = []
        for atom in factors:
            if atom.symbol.kind == "sum":
                more, (((mono, _),),) = self.open(atom)
                bound += more
                flat += mono
            else:
                flat.append(atom)
        return tuple(bound), P.monomial(flat)

    # Substitution

    def move(self, point: Point, values: Substitution) -> Point:
        """A point with others put for its parts."""
        if point in values:
            return values[point]
        if point.function is not None and point.argument is not None:
            return self.choice(point.function, self.move(point.argument, values))
        if point.poly is not None:
            return self.natural(self.substitute(point.poly, values))
        return point

    def substitute(self, poly: Poly, values: Substitution) -> Poly:
        """An expression with other points put for some, all at once."""
        terms: list[tuple[Monomial, Any]] = []
        for mono, coefficient in poly:
            factors, others = [], []
            for atom in mono:
                if atom.parts.isdisjoint(values):
                    factors.append(atom)
                    continue
                result = self._apply(atom.symbol, tuple(self.move(x, values) for x in atom.args))
                if isinstance(result, Atom):
                    factors.append(result)
                else:
                    others.append(result)
            term = (P.monomial(factors), coefficient)
            terms += P.mul((term,), *others) if others else (term,)
        return P.collect(terms)

    def _apply(self, symbol: Symbol, args: tuple[Point, ...]) -> Atom | Poly:
        if symbol.kind == "cast":
            return self.cast(args[0])
        if symbol.kind == "same":
            return self.same(*args)
        atom = self.atom(symbol, args)
        plain = len(set(args)) == len(args) and all(arg.poly is None for arg in args)
        if plain or not symbol.payload:
            return atom
        if (symbol, args) not in self._rebuilt:
            self._rebuilt[symbol, args] = self.build(symbol.kind, *self.open(atom))
        return self._rebuilt[symbol, args]

    def build(self, kind: Kind, bound: tuple[Point, ...], payload: tuple[Poly, ...]) -> Poly:
        """An operation by its kind: the inverse of `open`."""
        if bound:
            return {"sum": self.total, "max": self.maximum, "all": self.every}[kind](
                bound, *payload
            )
        if kind == "and":
            return self.conjunction(*payload)
        if kind == "pow":
            return self.power(*payload)
        unary = {
            "abs": self.absolute,
            "inv": self.inverse,
            "nonneg": self.nonneg,
            "zero": self.zero,
        }
        return unary[kind](*payload)

    # Arithmetic

    def total(self, bound: Sequence[Point], body: Poly) -> Poly:
        """The sum over these variables."""
        if not bound:
            return body
        over = tuple(bound)
        terms: list[tuple[Monomial, Any]] = []
        for mono, coefficient in body:
            outside = tuple(atom for atom in mono if atom.free.isdisjoint(over))
            key = (over, tuple(atom for atom in mono if atom not in outside))
            if key not in self._totals:
                self._totals[key] = self._total_of_product(*key)
            terms += ((P.monomial(outside + m), coefficient * c) for m, c in self._totals[key])
        return P.collect(terms)

    def _total_of_product(self, over: tuple[Point, ...], product: Monomial) -> Poly:
        more, factors = self.flatten(product)
        bound = over + more
        if removed := self.elimination(bound, factors):
            variable, _, rest = removed
            return self.total([x for x in bound if x != variable], rest)
        groups = connected(bound, factors)
        return P.single(*(self.lift("sum", xs, P.single(*group)) for xs, group in groups))

    def elimination(
        self, bound: Sequence[Point], factors: Monomial
    ) -> tuple[Point, Atom, Poly] | None:
        """A variable whose sum is known at once, the factor that shows it, and the sum.

        The factor is either an equation that fixes the variable, or a distribution over it.
        """
        for atom in factors:
            rest = list(factors)
            rest.remove(atom)
            if atom.symbol.kind == "same":
                for variable, other in (atom.args[::-1], atom.args):
                    if variable in bound and variable not in other.parts:
                        return variable, atom, self.substitute(P.single(*rest), {variable: other})
            elif atom.symbol.stochastic and (variable := atom.args[-1]) in bound:
                users: list[Atom | Point] = [*rest, *atom.args[:-1]]
                if all(variable not in user.parts for user in users):
                    return variable, atom, P.single(*rest)
        return None

    def maximum(self, bound: Sequence[Point], body: Poly) -> Poly:
        """The maximum over these variables."""
        for variable in reversed(bound):
            body = P.single(self.lift("max", (variable,), body))
        return body

    def absolute(self, poly: Poly) -> Poly:
        """The absolute value."""
        value = P.value_of(poly)
        return P.single(self.lift("abs", (), poly)) if value is None else P.constant(abs(value))

    def inverse(self, poly: Poly) -> Poly:
        """The reciprocal. Nothing is known about that of zero."""
        value = P.value_of(poly)
        return P.constant(1 / value) if value else P.single(self.lift("inv", (), poly))

    def power(self, base: Poly, exponent: Poly) -> Poly:
        """A power, split over the exponent's terms if none of them is negative."""
        if not P.plainly_nonneg(exponent):
            return P.single(self.lift("pow", (), base, exponent))
        factors: list[Poly] = []
        for mono, times in exponent:
            if times > _HIGHEST_POWER:
                raise GiveUp("an exponent is too large to expand")
            factor = P.single(self.lift("pow", (), base, P.single(*mono))) if mono else base
            factors += [factor] * int(times)
        return P.mul(*factors)

    # Truth values

    def nonneg(self, poly: Poly) -> Poly:
        """0 ≤ poly."""
        return self._compare("nonneg", poly)

    def positive(self, poly: Poly) -> Poly:
        """0 < poly."""
        return P.negate(self.nonneg(P.neg(poly)))

    def zero(self, poly: Poly) -> Poly:
        """poly = 0."""
        return self._compare("zero", poly)

    def _compare(self, kind: Kind, poly: Poly) -> Poly:
        found = set(P.atoms(poly))
        if len(found) > 1 or not all(atom.symbol.boolean for atom in found):
            return P.single(self.lift(kind, (), poly))
        at_false, at_true = sum(c for m, c in poly if not m), sum(c for _, c in poly)
        low, high = (int(x == 0 if kind == "zero" else x >= 0) for x in (at_false, at_true))
        return P.add(P.constant(low), P.scale(P.single(*found), high - low))

    def same(self, left: Point, right: Point) -> Poly:
        """Two states, or two actions, are equal."""
        if left == right:
            return TRUE
        symbol = self._intern(Symbol, ("same",), kind="same", boolean=True, nonneg=True)
        return P.single(self.atom(symbol, (min(left, right), max(left, right))))

    def conjunction(self, *truths: Poly) -> Poly:
        """All of them hold."""
        parts = [truth for truth in dict.fromkeys(truths) if truth != TRUE]
        if FALSE in parts:
            return FALSE
        if len(parts) < 2:
            return parts[0] if parts else ONE
        return P.single(self.lift("and", (), *parts))

    def disjunction(self, *truths: Poly) -> Poly:
        """One of them holds."""
        return P.negate(self.conjunction(*map(P.negate, truths)))

    def every(self, bound: Sequence[Point], truth: Poly) -> Poly:
        """It holds at all values of these variables."""
        for variable in reversed(bound):
            if variable in P.variables(truth):
                truth = P.single(self.lift("all", (variable,), truth))
        return truth


def connected(
    bound: Sequence[Point], factors: Monomial
) -> list[tuple[tuple[Point, ...], list[Atom]]]:
    """The variables and the factors that use them, in groups that share no variable."""
    groups: list[tuple[tuple[Point, ...], list[Atom]]] = [((x,), []) for x in bound]
    for atom in factors:
        linked = [group for group in groups if not atom.free.isdisjoint(group[0])]
        groups = [group for group in groups if group not in linked]
        members = [other for _, others in linked for other in others]
        groups.append((tuple(x for xs, _ in linked for x in xs), [*members, atom]))
    return groups
