"""Pairing general facts with the ground atoms that they could bound, and making the instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product

from pybellman.claims.types import Sort
from pybellman.smt import axioms, facts
from pybellman.smt import poly as P
from pybellman.smt.agenda import Agenda, Cost, Stamp
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact
from pybellman.smt.matching import Match, Shape, matches
from pybellman.smt.polarity import EITHER, UPPER, Polarity
from pybellman.smt.poly import Atom, Monomial, Point, Poly, Symbol
from pybellman.smt.writer import is_parameter

_MOST_POINTS = 4


@dataclass(frozen=True)
class Want:
    """A ground atom for which an upper or a lower bound would help."""

    atom: Atom
    shape: Shape
    sign: int
    stamp: Stamp


@dataclass(frozen=True)
class _Trigger:
    """A term of a general fact, and the sign of its coefficient there."""

    fact: Fact
    names: dict[Point, Point]
    """The fact's variable for each of the pattern's."""
    sign: int
    stamp: Stamp
    grows: bool
    """The fact has deeper sums than this term."""
    summable: bool


@dataclass
class _Pattern:
    """A term in standard variables, so that all the facts that have it share its matches."""

    shape: Shape
    triggers: list[_Trigger] = field(default_factory=list)
    found: list[tuple[Want, Match]] = field(default_factory=list)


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
        self._patterns: dict[Poly, _Pattern] = {}
        self._patterns_at: dict[Symbol, list[_Pattern]] = {}
        self._wants: dict[Symbol, list[Want]] = {}
        self._points: dict[Point, Stamp] = {}
        self._blind: list[tuple[Fact, Stamp]] = []

    def add_fact(self, fact: Fact) -> None:
        """Match a general fact against all wants, now and later."""
        holds = fact.relation == "holds"
        cofactors = {} if holds else self._polarity.cofactors(fact.poly)
        depth = max((atom.symbol.depth for atom in P.atoms(fact.poly)), default=0)
        loose = [atom for mono in cofactors if len(mono) > 1 for atom in mono]
        loose += self._leaves(*fact.guards, *[fact.poly] * holds)
        for mono, sign in cofactors.items():
            self._add(fact, mono, sign, depth, summable=fact.rule != "single_le_sum")
        for atom in dict.fromkeys(loose):
            if atom.free:
                self._add(fact, (atom,), EITHER, depth, summable=False)

    def add_ground(self, fact: Fact) -> None:
        """Hold back a ground fact until one of its atoms is wanted."""
        for atom, sign in self._polarity.wants(fact.poly, UPPER):
            if fact.relation == "holds" and atom.symbol.kind != "statement":
                self._learn(fact, EITHER, None)
            elif not is_parameter(atom):
                self._add(fact, (atom,), sign, 0, summable=False)

    def _add(self, fact: Fact, mono: Monomial, sign: int, depth: int, *, summable: bool) -> None:
        algebra = self._algebra
        used = dict.fromkeys(x for atom in mono for arg in atom.args for x in sorted(arg.free))
        standard = {x: algebra.standard("pattern", x.sort, i) for i, x in enumerate(used)}
        key = algebra.substitute(P.single(*mono), standard)
        if key not in self._patterns:
            self._patterns[key] = pattern = _Pattern(Shape(algebra, key[0][0]))
            for symbol in sorted(pattern.shape.symbols)[-1:]:
                self._patterns_at.setdefault(symbol, []).append(pattern)
                for want in self._wants.get(symbol, ()):
                    self._match(pattern, want)
        pattern = self._patterns[key]
        names, grows = {y: x for x, y in standard.items()}, depth > pattern.shape.depth
        trigger = _Trigger(fact, names, sign, self._agenda.now, grows, summable)
        pattern.triggers.append(trigger)
        for want, match in pattern.found:
            self._pair(trigger, want, match)

    def _match(self, pattern: _Pattern, want: Want) -> None:
        for match in matches(self._algebra, pattern.shape, want.shape):
            pattern.found.append((want, match))
            for trigger in pattern.triggers:
                self._pair(trigger, want, match)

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
            for pattern in self._patterns_at.get(symbol, ()):
                self._match(pattern, want)
        for point in sorted(want.atom.parts):
            if point not in self._points:
                self._points[point] = want.stamp
                for fact, stamp in self._blind:
                    self._try_at(fact, stamp, point)

    def try_anywhere(self, fact: Fact) -> None:
        """Sooner or later, make instances of a fact even where nothing suggests them."""
        self._blind.append((fact, self._agenda.now))
        self._agenda.after(Cost.BLIND, self._apply, fact, Match({}, (), ()), EITHER, None)
        for point in self._points:
            self._try_at(fact, self._agenda.now, point)

    def _try_at(self, fact: Fact, stamp: Stamp, point: Point) -> None:
        for variable in fact.variables:
            if variable.sort is point.sort:
                met = self._points[point]
                unmatchable = all(x.symbol.kind == "same" for x in P.atoms(fact.poly))
                when = stamp.joint(met).plus(
                    Cost.INSTANCE if unmatchable else met.cost + Cost.BLIND
                )
                match = Match({variable: point}, (), ())
                self._agenda.at(when, self._apply, fact, match, EITHER, None)

    def _pair(self, trigger: _Trigger, want: Want, match: Match) -> None:
        fact, move = trigger.fact, self._fire
        if not match.bound:
            delay = Cost.INSTANCE + Cost.UNFOLD * trigger.grows
            delay += Cost.PARTIAL * (fact.rule in ("sq_nonneg", "sq_le_sq_max"))
        elif trigger.summable:
            delay = Cost.INTEGRAL + Cost.UNFOLD_UNDER_SUM * trigger.grows
            delay += Cost.EACH_INDEX * max(0, len(match.bound) - 2)
        else:
            return
        partial = len(match.values) < len(fact.variables)
        delay += Cost.PARTIAL * partial + Cost.INSTANCE * (not trigger.summable)
        if match.bound and fact.relation != "eq" and not match.signed:
            if trigger.grows or partial:
                return
            move, delay = self._multiply, delay + Cost.PRODUCT
        elif fact.relation != "eq" and trigger.sign == want.sign:
            return
        self._agenda.at(trigger.stamp.joint(want.stamp).plus(delay), move, trigger, want, match)

    def _fire(self, trigger: _Trigger, want: Want, match: Match) -> None:
        match = Match(_values(trigger, match), match.bound, match.weight)
        self._apply(trigger.fact, match, -trigger.sign * want.sign, want.atom)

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

    def _multiply(self, trigger: _Trigger, want: Want, match: Match) -> None:
        """Sum an inequality against a weight of unknown sign, through a bound on that weight."""
        algebra, unknown = self._algebra, P.unsigned(match.weight)
        self._bound(P.single(*unknown))
        first = facts.instance(algebra, trigger.fact, _values(trigger, match))
        rest = P.single(*_without(match.weight, unknown))
        for other, values in self._bounds_on(Shape(algebra, unknown)):
            if trigger.sign * other.sign != want.sign:
                poly = other.fact.poly
                plain = len(poly) <= 2 and all(x.free or not x.args for x in P.atoms(poly))
                when = self._agenda.now.joint(other.stamp).plus(0 if plain else Cost.PARTIAL)
                move = first, other.fact, values, match.bound, rest, want.atom
                self._agenda.at(when, self._integrate_product, *move)

    def _bounds_on(self, target: Shape) -> Iterator[tuple[_Trigger, dict[Point, Point]]]:
        for pattern in (x for y in sorted(target.symbols) for x in self._patterns_at.get(y, ())):
            for match in matches(self._algebra, pattern.shape, target):
                for trigger in () if match.weight else pattern.triggers:
                    usable = trigger.fact.relation != "eq" and trigger.summable
                    complete = len(match.values) == len(trigger.fact.variables)
                    if usable and complete and not trigger.grows:
                        yield trigger, _values(trigger, match)

    def _integrate_product(
        self,
        first: Fact,
        second: Fact,
        values: dict[Point, Point],
        bound: tuple[Point, ...],
        weight: Poly,
        served: Atom,
    ) -> None:
        both = facts.product(first, facts.instance(self._algebra, second, values))
        if self._agenda.is_new(bound, weight, both.poly):
            self._integrate(both, bound, weight, EITHER, served)


def _values(trigger: _Trigger, match: Match) -> dict[Point, Point]:
    return {trigger.names[variable]: point for variable, point in match.values.items()}


def _without(factors: Monomial, some: Monomial) -> list[Atom]:
    rest = list(factors)
    for atom in some:
        rest.remove(atom)
    return rest
