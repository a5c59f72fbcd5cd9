"""Pairing general facts with the ground atoms that they could bound, and making the instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from pybellman.claims.types import Sort
from pybellman.smt import axioms, facts
from pybellman.smt import poly as P
from pybellman.smt.agenda import Agenda, Cost, joint
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact
from pybellman.smt.matching import Match, Shape, matches
from pybellman.smt.polarity import EITHER, Polarity
from pybellman.smt.poly import Atom, Monomial, Point, Poly, Symbol

_MOST_POINTS = 4


@dataclass(frozen=True)
class Want:
    """A ground atom for which an upper or a lower bound would help."""

    atom: Atom
    shape: Shape
    sign: int
    cost: float


@dataclass(frozen=True)
class _Trigger:
    """A term of a general fact, and the sign of its coefficient there."""

    fact: Fact
    shape: Shape
    sign: int
    cost: float
    grows: bool
    """The fact has deeper sums than this term."""
    summable: bool


class Instances:
    """Hands each instance to `learn`, with the sign of an equation and the atom that it bounds.

    `bound` is called with a function that a fact should be multiplied by, so that it gets a bound.
    """

    def __init__(
        self,
        algebra: Algebra,
        agenda: Agenda,
        learn: Callable[[Fact, int, Atom | None], None],
        bound: Callable[[Poly], None],
    ) -> None:
        self._algebra, self._agenda, self._learn, self._bound = algebra, agenda, learn, bound
        self._polarity = Polarity(algebra)
        self._triggers: dict[Symbol, list[_Trigger]] = {}
        self._wants: dict[Symbol, list[Want]] = {}
        self._points: dict[Point, float] = {}
        self._blind: list[tuple[Fact, float]] = []

    def add_fact(self, fact: Fact) -> None:
        """Match a general fact against all wants, now and later."""
        holds = fact.relation == "holds"
        cofactors = {} if holds else self._polarity.cofactors(fact.poly)
        depth = max((atom.symbol.depth for atom in P.atoms(fact.poly)), default=0)
        loose = [atom for mono in cofactors if len(mono) > 1 for atom in mono]
        loose += self._leaves(*fact.guards, *[fact.poly] * holds)
        patterns = [(mono, sign, True) for mono, sign in cofactors.items()]
        patterns += [((atom,), EITHER, False) for atom in dict.fromkeys(loose) if atom.free]
        for mono, sign, summable in patterns:
            shape = Shape(self._algebra, mono)
            cost = self._agenda.now + (0 if summable else Cost.INSTANCE)
            cost += Cost.PARTIAL * (P.variables(P.single(*mono)) != fact.variables)
            summable = summable and fact.rule != "single_le_sum"  # noqa: PLW2901
            trigger = _Trigger(fact, shape, sign, cost, depth > shape.depth, summable)
            symbol = max(shape.symbols)
            self._triggers.setdefault(symbol, []).append(trigger)
            for want in self._wants.get(symbol, ()):
                self._pair(trigger, want)

    def _leaves(self, *polys: Poly) -> Iterator[Atom]:
        for atom in P.atoms(*polys):
            if atom.symbol.kind in ("and", "nonneg", "zero"):
                yield from self._leaves(*self._algebra.operands(atom))
            else:
                yield atom

    def add_want(self, want: Want) -> None:
        """Match a want against all general facts, now and later."""
        for symbol in sorted(want.shape.symbols):
            self._wants.setdefault(symbol, []).append(want)
            for trigger in self._triggers.get(symbol, ()):
                self._pair(trigger, want)
        for point in sorted(want.atom.parts):
            if point not in self._points:
                self._points[point] = want.cost
                for fact, cost in self._blind:
                    self._try_at(fact, cost, point)

    def try_anywhere(self, fact: Fact) -> None:
        """Sooner or later, make instances of a fact even where nothing suggests them."""
        self._blind.append((fact, self._agenda.now))
        self._agenda.after(Cost.BLIND, self._apply, fact, Match({}, (), ()), EITHER, None)
        for point in self._points:
            self._try_at(fact, self._agenda.now, point)

    def _try_at(self, fact: Fact, cost: float, point: Point) -> None:
        for variable in fact.variables:
            if variable.sort is point.sort:
                when = cost + 2 * self._points[point] + Cost.BLIND
                self._agenda.at(
                    when, self._apply, fact, Match({variable: point}, (), ()), EITHER, None
                )

    def _pair(self, trigger: _Trigger, want: Want) -> None:
        fact = trigger.fact
        helps = fact.relation == "eq" or trigger.sign != want.sign
        for match in matches(self._algebra, trigger.shape, want.shape):
            cost = joint(trigger.cost, want.cost)
            if not match.bound:
                cost += Cost.INSTANCE + Cost.UNFOLD * trigger.grows
            elif trigger.summable:
                cost += Cost.INTEGRAL + Cost.UNFOLD_UNDER_SUM * trigger.grows
                cost += Cost.EACH_INDEX * max(0, len(match.bound) - 2)
            else:
                continue
            if match.bound and fact.relation != "eq" and P.unsigned(match.weight):
                if not trigger.grows and len(match.values) == len(fact.variables):
                    self._agenda.at(cost + Cost.PRODUCT, self._multiply, trigger, match, want)
            elif helps:
                self._agenda.at(
                    cost, self._apply, fact, match, -trigger.sign * want.sign, want.atom
                )

    def _apply(self, fact: Fact, match: Match, sign: int, served: Atom | None) -> None:
        algebra, weight = self._algebra, P.single(*match.weight)
        others = [x for x in fact.variables if x not in match.values]
        for points in product(*(self._points_of(x.sort) for x in others)):
            values = {**match.values, **dict(zip(others, points, strict=True))}
            if not self._agenda.is_new(fact, sign, match.bound, weight, *sorted(values.items())):
                continue
            found = facts.instance(algebra, fact, values)
            if not match.bound:
                for clause in facts.clauses(algebra, found):
                    self._learn(clause, sign, served)
                continue
            self._integrate(found, match.bound, weight, sign, served)
            if fact.rule == "sq_nonneg":
                base = algebra.substitute(fact.data, values)
                mean = algebra.total(match.bound, P.mul(weight, base))
                self._integrate(axioms.square(P.sub(base, mean)), match.bound, weight, sign, served)

    def _points_of(self, sort: Sort) -> list[Point]:
        found = [point for point in self._points if point.sort is sort]
        if not found:
            zero = sort is Sort.NAT
            found.append(self._algebra.natural(P.ZERO) if zero else self._algebra.leaf(sort))
            self._points[found[0]] = self._agenda.now
        return found[:_MOST_POINTS]

    def _integrate(
        self, fact: Fact, bound: tuple[Point, ...], weight: Poly, sign: int, served: Atom | None
    ) -> None:
        summed = facts.integral(self._algebra, fact, bound, weight)
        self._learn(summed, sign, served)
        if fact.relation == "gt":
            self._learn(facts.strict_integral(self._algebra, summed), sign, served)
        if fact.relation != "eq":
            self._agenda.after(Cost.ONE_TERM, self._learn, facts.one_term(summed), EITHER, None)

    def _multiply(self, trigger: _Trigger, match: Match, want: Want) -> None:
        """Sum an inequality against a weight of unknown sign, through a bound on that weight."""
        algebra, unknown = self._algebra, P.unsigned(match.weight)
        self._bound(P.single(*unknown))
        first = facts.instance(algebra, trigger.fact, match.values)
        rest, target = P.single(*_without(match.weight, unknown)), Shape(algebra, unknown)
        for other in (
            x for symbol in sorted(target.symbols) for x in self._triggers.get(symbol, ())
        ):
            if other.fact.relation == "eq" or not other.summable or other.grows:
                continue
            if trigger.sign * other.sign == want.sign:
                continue
            for second in matches(algebra, other.shape, target):
                if not second.weight and len(second.values) == len(other.fact.variables):
                    both = facts.product(first, facts.instance(algebra, other.fact, second.values))
                    cost = max(self._agenda.now, other.cost) + 2 * max(0, len(other.fact.poly) - 2)
                    if self._agenda.is_new(match.bound, rest, both.poly):
                        move = both, match.bound, rest, EITHER, want.atom
                        self._agenda.at(cost, self._integrate, *move)


def _without(factors: Monomial, some: Monomial) -> list[Atom]:
    rest = list(factors)
    for atom in some:
        rest.remove(atom)
    return rest
