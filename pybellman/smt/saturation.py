"""The search for instances: which general facts to hand to z3, and at which points.

It works backwards from the negated goal. Each ground atom for which a bound is wanted is matched
against the general facts that could give one, and the atoms of each new instance are wanted in
turn. Every move has a cost, the cheapest is made first, and z3 is asked whenever the ground facts
have grown by a good part.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count, product

from pybellman.claims.types import Sort
from pybellman.smt import axioms, facts
from pybellman.smt import poly as P
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact
from pybellman.smt.ground import Ground
from pybellman.smt.guesses import Guesses
from pybellman.smt.matching import Match, Shape, matches
from pybellman.smt.polarity import EITHER, LOWER, UPPER, Polarity
from pybellman.smt.poly import Atom, Point, Poly, Symbol
from pybellman.smt.translate import Translator

# What each kind of move adds to the cost of the facts and atoms that it starts from.
_WITNESS = 1
_INSTANCE = 1
_INTEGRAL = 2
_UNFOLD = 1
_UNFOLD_UNDER_SUM = 5
_SECOND_THOUGHT = 3
_GUESS = 5
_PRODUCT = 6
_BLIND = 5

_FIRST_CHECK = 12
_GROWTH = 1.5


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


@dataclass(frozen=True)
class _Want:
    atom: Atom
    shape: Shape
    sign: int
    cost: float


class Saturation:
    """Looks for a contradiction among assumptions, without the rules in `barred`."""

    def __init__(self, translator: Translator, clock: Clock, barred: Collection[str] = ()) -> None:
        self._translator, self._algebra = translator, translator.algebra
        self._clock, self._barred = clock, barred
        self._ground = Ground(self._algebra, clock)
        self._polarity = Polarity(self._algebra)
        self._guesses = Guesses(self._algebra)
        self._queue: list[tuple[float, int, Callable[[float], None]]] = []
        self._order = count()
        self._seen: set[object] = set()
        self._wanted: dict[tuple[Atom, int], _Want] = {}
        self._triggers: list[_Trigger] = []
        self._triggers_at: dict[Symbol, list[_Trigger]] = {}
        self._wants_at: dict[Symbol, list[_Want]] = {}
        self._atoms: dict[Atom, float] = {}
        self._points: dict[Point, float] = {}
        self._blind: list[tuple[Fact, float]] = []
        self._checked = 0
        self.moves = 0

    def assume(self, truth: Poly, source: object, cost: float = 0) -> None:
        """Add an assumption. `source` comes back as the `data` of the fact in a contradiction."""
        fact = Fact((), "holds", truth, "assumption", (), source)
        self._later(cost, partial(self._assume, fact))

    def _assume(self, fact: Fact, cost: float) -> None:
        for clause in facts.clauses(self._algebra, fact):
            self._learn(clause, cost, blind=True)

    def run(self, moves: int, cost: float = float("inf")) -> list[Fact] | None:
        """Contradictory ground facts, if any turn up within so many moves in all, and this cost."""
        while self._queue and self.moves < moves and self._queue[0][0] <= cost:
            self._clock.remaining()
            now, _, move = heapq.heappop(self._queue)
            self.moves += 1
            move(now)
            for poly in self._translator.squares:
                if self._is_new("square", poly):
                    self._later(now + _INSTANCE, partial(self._square, poly))
            due = len(self._ground.facts) >= max(_FIRST_CHECK, _GROWTH * self._checked)
            if due and (found := self._check()) is not None:
                return found
        return self._check()

    def _check(self) -> list[Fact] | None:
        if self._checked == len(self._ground.facts):
            return None
        self._checked = len(self._ground.facts)
        return self._ground.contradiction()

    def _later(self, cost: float, move: Callable[[float], None]) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), move))

    def _is_new(self, *key: object) -> bool:
        size = len(self._seen)
        self._seen.add(key)
        return len(self._seen) > size

    # Facts

    def _learn(
        self,
        fact: Fact,
        cost: float,
        sign: int = EITHER,
        served: Atom | None = None,
        *,
        blind: bool = False,
    ) -> None:
        """Record a fact. An equation is read as `sign`·poly ≥ 0, to bound the atom `served`."""
        if fact.rule in self._barred or P.FALSE in fact.guards:
            return
        if fact.variables:
            self._generalise(fact, cost, blind)
            return
        if self._is_new(fact.guards, fact.relation, fact.poly):
            self._ground.facts.append(fact)
            if fact.rule not in ("sum_nonneg", "sum_eq_zero"):
                self._guess(self._guesses.combinations(fact.poly, fact.relation == "eq"), cost)
            if fact.relation != "holds":
                self._integers(fact.poly, cost)
        self._want(fact.poly, sign if fact.relation == "eq" else UPPER, cost, served)
        for guard in fact.guards:
            self._want(guard, LOWER, cost)

    def _learn_all(self, found: Iterable[Fact], cost: float) -> None:
        for fact in found:
            self._learn(fact, cost)

    def _generalise(self, fact: Fact, cost: float, blind: bool) -> None:
        key = self._algebra.lift("key", fact.variables, fact.poly, *fact.guards)
        if not self._is_new(fact.relation, key):
            return
        cofactors = self._polarity.cofactors(fact.poly) if fact.relation != "holds" else {}
        depth = max((atom.symbol.depth for atom in P.atoms(fact.poly)), default=0)
        loose = [atom for mono in cofactors if len(mono) > 1 for atom in mono]
        for truth in (*fact.guards, *([fact.poly] if fact.relation == "holds" else [])):
            loose += self._leaves(truth)
        patterns = [(mono, sign, True) for mono, sign in cofactors.items()]
        patterns += [((atom,), EITHER, False) for atom in dict.fromkeys(loose) if atom.free]
        for mono, sign, summable in patterns:
            shape = Shape(self._algebra, mono)
            if shape.factors:
                delay = 0 if summable else _INSTANCE
                self._add_trigger(
                    _Trigger(fact, shape, sign, cost + delay, depth > shape.depth, summable)
                )
        for atom in P.atoms(fact.poly):
            if atom.free:
                self._describe(atom, cost)
        if blind:
            self._blind.append((fact, cost))
            self._later(cost + _BLIND, partial(self._try_blindly, fact, {}))

    def _leaves(self, poly: Poly) -> Iterable[Atom]:
        for atom in P.atoms(poly):
            if atom.symbol.kind in ("and", "nonneg", "zero"):
                for operand in self._algebra.operands(atom):
                    yield from self._leaves(operand)
            else:
                yield atom

    def _describe(self, atom: Atom, cost: float) -> None:
        """Record the general facts about an atom, which may have variables."""
        algebra, symbol = self._algebra, atom.symbol
        if not self._is_new("described", symbol, *(None if x.free else x for x in atom.args)):
            return
        if symbol.kind == "fix":
            if self._is_new("equation", symbol):
                general = axioms.generalise(algebra, atom, wholly=True)
                self._learn_all(axioms.fixed_point(self._translator, general), cost)
        elif symbol.kind == "iterate":
            general = algebra.atom(symbol, self._at_any_index(atom))
            unfolded = axioms.recurrence(self._translator, general)
            early = any(x.poly is not None for x in atom.args)
            self._later(cost + (2 if early else 3) * _GUESS, partial(self._learn_all, unfolded))
        elif symbol.kind == "sum":
            for factor in Shape(algebra, (atom,)).factors:
                self._describe(factor, cost)
        else:
            general = axioms.generalise(algebra, atom)
            self._learn_all(axioms.bounds(algebra, general), cost)
            if atom.free and (symbol.boolean or symbol.nonneg):
                self._later(
                    cost + 2 * _GUESS, partial(self._learn_all, axioms.signs(algebra, general))
                )

    def _at_any_index(self, atom: Atom) -> tuple[Point, ...]:
        kept = len(atom.symbol.inputs)
        fresh = self._algebra.variable
        return tuple(fresh(x.sort) if i >= kept or x.free else x for i, x in enumerate(atom.args))

    def _integers(self, poly: Poly, cost: float) -> None:
        if P.value_of(poly) is None and P.is_integer(poly) and self._is_new("integer", poly):
            for fact in axioms.integer_gap(self._algebra, poly):
                self._ground.facts.append(fact)

    def _square(self, poly: Poly, cost: float) -> None:
        if P.value_of(poly) is None:
            self._learn(axioms.square(poly), cost)
            bound = P.variables(poly)
            if bound and all(x.sort is not Sort.NAT for x in bound):
                self._learn(axioms.square_bound(self._algebra, poly), cost)

    def _guess(self, maxima: Iterable[Callable[[], Poly]], cost: float) -> None:
        for maximum in maxima:
            self._later(cost + _GUESS, partial(self._introduce, maximum))

    def _introduce(self, maximum: Callable[[], Poly], cost: float) -> None:
        if "guess" not in self._barred:
            for atom in P.atoms(maximum()):
                self._describe(atom, cost)

    # Wants

    def _want(self, poly: Poly, sign: int, cost: float, served: Atom | None = None) -> None:
        for atom, direction in self._polarity.wants(poly, sign):
            if atom == served:
                continue
            sides = [x for x in (UPPER, LOWER) if x != -direction and (atom, x) not in self._wanted]
            late = direction and (atom, -direction) in self._wanted and not atom.symbol.boolean
            for side in sides:
                if not late:
                    self._pursue(atom, side, cost)
                elif self._is_new("second thought", atom, side):
                    self._later(cost + _SECOND_THOUGHT, partial(self._pursue, atom, side))

    def _pursue(self, atom: Atom, sign: int, cost: float) -> None:
        if (atom, sign) in self._wanted:
            return
        other = self._wanted.get((atom, -sign))
        want = _Want(atom, other.shape if other else Shape(self._algebra, (atom,)), sign, cost)
        self._wanted[atom, sign] = want
        if other is None:
            self._meet(atom, cost)
        self._expand(want)
        for symbol in sorted(want.shape.symbols):
            self._wants_at.setdefault(symbol, []).append(want)
            for trigger in self._triggers_at.get(symbol, ()):
                self._pair(trigger, want)

    def _meet(self, atom: Atom, cost: float) -> None:
        """Record what is known about a ground atom, whichever bound is wanted."""
        algebra, kind = self._algebra, atom.symbol.kind
        self._ground.facts += axioms.signs(algebra, atom)
        self._describe(atom, cost)
        if kind == "pow":
            self._ground.facts += axioms.powers(algebra, atom)
            step = partial(self._learn, axioms.power_step(algebra, atom))
            self._later(cost + 2 * _GUESS, step)
        for other, known in list(self._atoms.items()):
            for first, second in ((atom, other), (other, atom)):
                if kind == other.symbol.kind == "pow":
                    self._ground.facts += axioms.power_order(algebra, first, second)
                elif first.symbol.kind == "same" and not second.parts.isdisjoint(first.args):
                    equal = axioms.congruence(algebra, first, second)
                    self._later(max(cost, known) + _INTEGRAL, partial(self._learn_all, equal))
        if kind not in ("and", "nonneg", "zero"):
            self._atoms[atom] = cost
        for point in sorted(atom.parts):
            if point not in self._points:
                self._points[point] = cost
                for fact, known in self._blind:
                    for variable in fact.variables:
                        if variable.sort is point.sort:
                            attempt = partial(self._try_blindly, fact, {variable: point})
                            self._later(_joint(cost, known) + _BLIND, attempt)

    def _expand(self, want: _Want) -> None:
        """Follow a want into the atom."""
        algebra, atom, cost = self._algebra, want.atom, want.cost
        match atom.symbol.kind:
            case "and" | "nonneg" | "zero" | "abs" | "inv" | "pow" as kind:
                for operand in algebra.operands(atom):
                    self._want(operand, want.sign if kind in ("and", "nonneg") else EITHER, cost)
                    if kind in ("nonneg", "zero"):
                        self._integers(operand, cost)
                    if kind in ("nonneg", "zero", "abs"):
                        both = kind != "nonneg" or want.sign == LOWER
                        self._guess(self._guesses.combinations(operand, both), cost)
            case "max" if want.sign == UPPER:
                self._later(cost + _WITNESS, partial(self._witness, atom))
            case "max":
                for fact in axioms.bounds(algebra, atom):
                    self._blind.append((fact, cost))
                    self._later(cost + _BLIND, partial(self._try_blindly, fact, {}))
            case "all" if want.sign == UPPER:
                self._later(cost, partial(self._assume, axioms.universal(atom)))
            case "all":
                self._later(cost, partial(self._refute, atom))
            case "sum":
                self._guess(self._guesses.comparisons(atom, want.sign), cost)
                if atom.symbol.nonneg:
                    self._later(cost + _GUESS, partial(self._terms_of, want.shape))

    def _witness(self, atom: Atom, cost: float) -> None:
        self._learn(axioms.attained(self._algebra, atom), cost, UPPER, atom)

    def _refute(self, atom: Atom, cost: float) -> None:
        fact = axioms.counterexample(self._algebra, atom, worst="worst_case" not in self._barred)
        for clause in facts.clauses(self._algebra, fact):
            self._learn(clause, cost, served=atom, blind=True)

    def _terms_of(self, shape: Shape, cost: float) -> None:
        one = Fact((), "ge", P.ONE, "tautology")
        summed = facts.integral(self._algebra, one, shape.bound, P.single(*shape.factors))
        self._learn(facts.one_term(summed), cost)

    # Instances

    def _add_trigger(self, trigger: _Trigger) -> None:
        symbol = max(trigger.shape.symbols)
        self._triggers.append(trigger)
        self._triggers_at.setdefault(symbol, []).append(trigger)
        for want in self._wants_at.get(symbol, ()):
            self._pair(trigger, want)

    def _pair(self, trigger: _Trigger, want: _Want) -> None:
        fact = trigger.fact
        helps = fact.relation == "eq" or trigger.sign != want.sign
        for match in matches(self._algebra, trigger.shape, want.shape):
            cost = _joint(trigger.cost, want.cost)
            move = partial(self._apply, fact, match, -trigger.sign * want.sign, want.atom)
            if not match.bound:
                if helps:
                    self._later(cost + _INSTANCE + _UNFOLD * trigger.grows, move)
            elif trigger.summable and fact.rule != "single_le_sum":
                cost += _INTEGRAL + _UNFOLD_UNDER_SUM * trigger.grows + max(0, len(match.bound) - 2)
                if fact.relation != "eq" and P.unsigned(match.weight):
                    self._later(cost + _PRODUCT, partial(self._multiply, trigger, match, want))
                elif helps:
                    self._later(cost, move)

    def _apply(self, fact: Fact, match: Match, sign: int, served: Atom, cost: float) -> None:
        algebra = self._algebra
        for values in self._completions(fact, match.values):
            found = facts.instance(algebra, fact, values)
            if match.bound:
                self._integrate(found, match.bound, P.single(*match.weight), sign, served, cost)
                if fact.rule == "sq_nonneg":
                    base = algebra.substitute(fact.data, values)
                    mean = algebra.total(match.bound, P.mul(P.single(*match.weight), base))
                    spread = axioms.square(P.sub(base, mean))
                    self._integrate(
                        spread, match.bound, P.single(*match.weight), sign, served, cost
                    )
            else:
                for clause in facts.clauses(algebra, found):
                    self._learn(clause, cost, sign, served)

    def _integrate(
        self,
        fact: Fact,
        bound: tuple[Point, ...],
        weight: Poly,
        sign: int,
        served: Atom,
        cost: float,
    ) -> None:
        summed = facts.integral(self._algebra, fact, bound, weight)
        self._learn(summed, cost, sign, served)
        if fact.relation == "gt":
            self._learn(facts.strict_integral(self._algebra, summed), cost, sign, served)
        if fact.relation != "eq" and weight != P.ONE:
            self._later(cost + 2 * _GUESS, partial(self._learn, facts.one_term(summed)))
        elif fact.relation != "eq":
            self._later(cost + _GUESS, partial(self._learn, facts.one_term(summed)))

    def _multiply(self, trigger: _Trigger, match: Match, want: _Want, cost: float) -> None:
        """Sum an inequality against a weight of unknown sign, through a bound on that weight."""
        algebra, unknown = self._algebra, P.unsigned(match.weight)
        rest = list(match.weight)
        for atom in unknown:
            rest.remove(atom)
        if len(match.values) < len(trigger.fact.variables):
            return
        first = facts.instance(algebra, trigger.fact, match.values)
        target = Shape(algebra, unknown)
        for other in list(self._triggers):
            if other.fact.relation == "eq" or not other.summable or other.grows:
                continue
            if other.fact.rule == "single_le_sum" or trigger.sign * other.sign == want.sign:
                continue
            for second in matches(algebra, other.shape, target):
                if not second.weight and len(second.values) == len(other.fact.variables):
                    both = facts.product(first, facts.instance(algebra, other.fact, second.values))
                    move = partial(
                        self._integrate, both, match.bound, P.single(*rest), EITHER, want.atom
                    )
                    self._later(max(cost, other.cost) + len(other.fact.poly) - 2, move)
        if self._is_new(
            "bounded", algebra.lift("key", P.variables(P.single(*unknown)), P.single(*unknown))
        ):
            whole = P.single(*unknown)
            self._introduce(
                lambda: algebra.maximum(P.variables(whole), algebra.absolute(whole)), cost
            )

    def _completions(self, fact: Fact, values: dict[Point, Point]) -> Iterable[dict[Point, Point]]:
        """The values, with known points for the fact's other variables."""
        others = [x for x in fact.variables if x not in values]
        for points in product(*(self._points_of(x.sort) for x in others)):
            yield {**values, **dict(zip(others, points, strict=True))}

    def _points_of(self, sort: Sort) -> list[Point]:
        found = [point for point in self._points if point.sort is sort]
        if not found:
            found.append(self._algebra.leaf(sort))
            self._points[found[0]] = 0
        return found[:4]

    def _try_blindly(self, fact: Fact, values: dict[Point, Point], cost: float) -> None:
        for complete in self._completions(fact, values):
            for clause in facts.clauses(
                self._algebra, facts.instance(self._algebra, fact, complete)
            ):
                self._learn(clause, cost)


def _joint(first: float, second: float) -> float:
    return max(first, second) + min(first, second) / 4
