"""The search for a contradiction: which facts to hand to z3.

It works backwards from the negated goal. Each ground atom for which a bound is wanted is matched
against the general facts that could give one, and the atoms of each new instance are wanted in
turn. z3 is asked whenever the ground facts have grown by a good part.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from pybellman.claims.types import Sort
from pybellman.smt import axioms, convexity, facts, limits
from pybellman.smt import poly as P
from pybellman.smt.agenda import Agenda, Cost, Stamp
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact
from pybellman.smt.ground import Ground
from pybellman.smt.guesses import Guess, Guesses
from pybellman.smt.instances import Instances, Want
from pybellman.smt.lemmas import LemmaUse
from pybellman.smt.matching import Shape
from pybellman.smt.polarity import EITHER, LOWER, UPPER, Polarity
from pybellman.smt.poly import Atom, Point, Poly, Symbol
from pybellman.smt.translate import Translator

_FIRST_CHECK = 12
_GROWTH = 1.5
_CONNECTIVES = ("and", "nonneg", "zero")


class Saturation:
    """Looks for a contradiction among assumptions, without the rules in `barred`."""

    def __init__(self, translator: Translator, clock: Clock, barred: Collection[str] = ()) -> None:
        self._translator, self._algebra = translator, translator.algebra
        self._clock, self._barred = clock, barred
        self._agenda = Agenda()
        self._ground = Ground(self._algebra, clock)
        self._polarity = Polarity(self._algebra)
        self._guesses = Guesses(self._algebra)
        self._instances = Instances(self._algebra, self._agenda, self._offer, self._bound)
        self._wanted: dict[tuple[Atom, int], Want] = {}
        self._met: dict[Atom, Stamp] = {}
        self._special: list[Atom] = []
        self._true: dict[Atom, Fact] = {}
        self._described: set[Symbol] = set()
        self._supposed: set[Poly] = set()
        self._checked = 0
        self.moves = 0

    def assume(self, truth: Poly, source: object) -> None:
        """Add an assumption. `source` comes back as the `data` of the fact in a contradiction."""
        fact = Fact((), "holds", truth, "assumption", (), source)
        for part in facts.conjuncts(self._algebra, truth) if P.value_of(truth) is None else ():
            atom, asserted = P.literal(part)
            if asserted and atom.symbol.kind == "all":
                self._true[atom] = fact
        self._agenda.after(0, self._assume, fact)

    def _assume(self, fact: Fact) -> None:
        for clause in facts.clauses(self._algebra, fact):
            self._learn(clause, anywhere=True)

    def offer(self, use: LemmaUse, cost: float) -> None:
        """Add a lemma. It is not pursued until it can bound something that is wanted."""
        self._agenda.branch(cost, self._cite, use)

    def _cite(self, use: LemmaUse) -> None:
        truth = self._translator.value(use.statement, {})
        for fact in facts.clauses(self._algebra, Fact((), "holds", truth, "assumption", (), use)):
            if fact.variables:
                self._learn(fact)
            else:
                self._instances.add_ground(fact)
            for atom, sign in self._polarity.wants(fact.poly, UPPER):
                if atom.symbol.kind == "max" and not atom.free and sign == LOWER:
                    self._describe(atom)

    def run(self, moves: int) -> list[Fact] | None:
        """Contradictory ground facts, if any turn up within so many moves in all."""
        while self._agenda and self.moves < moves:
            self._clock.remaining()
            self.moves += 1
            self._agenda.step()
            while self._translator.squares:
                self._agenda.after(Cost.INSTANCE, self._square, self._translator.squares.pop())
            due = len(self._ground.facts) >= max(_FIRST_CHECK, _GROWTH * self._checked)
            if due and (found := self._check()) is not None:
                return found
        return self._check()

    def _check(self) -> list[Fact] | None:
        if self._checked == len(self._ground.facts):
            return None
        self._checked = len(self._ground.facts)
        return self._ground.contradiction()

    # Facts

    def _allowed(self, fact: Fact) -> bool:
        if not self._barred:
            return True
        return fact.rule not in self._barred and all(map(self._allowed, fact.premises))

    def _state(self, found: Iterable[Fact]) -> None:
        """Hand ground facts to z3 without following them any further."""
        self._ground.facts += filter(self._allowed, found)

    def _offer(self, fact: Fact, sign: int, served: Atom | None) -> None:
        """Record an instance, later if it has a condition that is unlikely to be met."""
        strange = (x for x in P.atoms(*fact.guards) if x.args and x not in self._met)
        if any(arg.sort is not Sort.NAT for x in strange for arg in x.args):
            self._agenda.after(Cost.GUARDED, self._learn, fact, sign, served)
        else:
            self._learn(fact, sign, served)

    def _learn(
        self, fact: Fact, sign: int = EITHER, served: Atom | None = None, anywhere: bool = False
    ) -> None:
        """Record a fact. An equation is read as `sign`·poly ≥ 0, to bound the atom `served`."""
        if not self._allowed(fact) or facts.is_trivial(fact):
            return
        if fact.variables:
            self._learn_general(fact, anywhere)
            return
        if self._agenda.is_new(fact.guards, fact.relation, fact.poly):
            self._ground.facts.append(fact)
            if fact.relation != "holds":
                self._integers(fact.poly)
        sign = sign if fact.relation == "eq" else UPPER
        if fact.rule not in ("sum_nonneg", "sum_eq_zero"):
            self._guess(self._guesses.combinations(fact.poly, sign, stated=fact.rule == "clause"))
        self._want(fact.poly, sign, served)
        for guard in fact.guards:
            if guard not in self._supposed:
                self._want(guard, LOWER)

    def _learn_all(self, found: Iterable[Fact]) -> None:
        for fact in found:
            self._learn(fact)

    def _learn_general(self, fact: Fact, anywhere: bool) -> None:
        key = self._algebra.lift("key", fact.variables, fact.poly, *fact.guards)
        if not self._agenda.is_new(fact.relation, key):
            return
        self._instances.add_fact(fact)
        if anywhere:
            self._instances.try_anywhere(fact)
        if fact.rule in ("clause", "combination") and any(
            x.sort is Sort.NAT for x in fact.variables
        ):
            for delay in (Cost.INSTANCE, Cost.PARTIAL):  # Lemmas may state more limits meanwhile.
                self._agenda.after(
                    delay, self._learn_all, limits.in_the_limit(self._translator, fact)
                )
        general = [atom for atom in dict.fromkeys(P.atoms(fact.poly)) if atom.free]
        for atom in general:
            if atom.symbol.kind in ("max", "abs") and facts.coefficient(fact, atom):
                if atom.symbol.kind == "abs" or len(general) == 1:
                    self._chain(fact, atom)
                else:
                    self._agenda.after(Cost.CHAIN, self._chain, fact, atom)
            elif atom.symbol.kind not in ("fix", "iterate"):
                self._describe(atom)

    def _chain(self, fact: Fact, atom: Atom) -> None:
        for bound in axioms.bounds(self._algebra, atom):
            if (chained := facts.chain(fact, atom, bound)) is not None:
                self._learn(chained)

    def _describe(self, atom: Atom) -> None:
        """Record the general facts about an atom, which may have variables."""
        algebra, agenda, symbol = self._algebra, self._agenda, atom.symbol
        if symbol in self._described:
            return
        if all(x.free for x in atom.args):
            self._described.add(symbol)
        elif not agenda.is_new("described", symbol, *(None if x.free else x for x in atom.args)):
            return
        if symbol.kind == "fix":
            if symbol.nonneg and not any(x.free for x in atom.args[:-1]):
                agenda.after(Cost.SINGLE_GUESS, self._average, symbol, atom.args[:-1])
            if agenda.is_new("equation", symbol):
                general = axioms.generalise(algebra, atom, 0)
                self._learn_all(axioms.fixed_point(self._translator, general))
                self._guess(self._guesses.fixed_points(general))
        elif symbol.kind == "iterate":
            general = axioms.generalise(algebra, atom, len(symbol.inputs))
            agenda.after(
                Cost.RECURRENCE, self._learn_all, axioms.recurrence(self._translator, general)
            )
        elif symbol.kind == "sum":
            for factor in Shape(algebra, (atom,)).factors:
                self._describe(factor)
        else:
            general = axioms.generalise(algebra, atom, len(atom.args))
            self._learn_all(axioms.bounds(algebra, general))
            if symbol.kind == "abs" and symbol.depth and atom.free:
                agenda.after(Cost.PAIR_GUESS, self._learn_all, convexity.triangle(algebra, general))
            if atom.free and symbol.nonneg and not symbol.stochastic:
                agenda.after(Cost.ONE_TERM, self._learn_all, axioms.signs(algebra, general))

    def _average(self, occupancy: Symbol, start: tuple[Point, ...]) -> None:
        if "guess" not in self._barred and self._agenda.is_new("averaged", occupancy, start):
            for total in self._guesses.averages(occupancy, start):
                self._want(total, EITHER)

    def _integers(self, poly: Poly) -> None:
        whole = P.value_of(poly) is None and P.is_integer(poly)
        if whole and self._agenda.is_new("integer", poly):
            self._state(axioms.integer_gap(self._algebra, poly))

    def _square(self, poly: Poly) -> None:
        if P.value_of(poly) is None:
            self._learn(axioms.square(poly))
            self._learn_all(convexity.jensen(self._algebra, poly))
            bound = P.variables(poly)
            if bound and all(x.sort is not Sort.NAT for x in bound):
                self._learn(axioms.square_bound(self._algebra, poly))

    def _guess(self, guesses: Iterable[Guess]) -> None:
        if "guess" not in self._barred:
            for delay, function in guesses:
                self._agenda.branch(delay, self._introduce, function)

    def _introduce(self, function: Poly) -> None:
        for atom in P.atoms(self._algebra.maximum(P.variables(function), function)):
            self._describe(atom)

    def _bound(self, function: Poly) -> None:
        if "guess" not in self._barred and self._agenda.is_new("bounded", function):
            self._introduce(self._algebra.absolute(function))

    # Wants

    def _want(self, poly: Poly, sign: int, served: Atom | None = None) -> None:
        for atom, direction in self._polarity.wants(poly, sign):
            if atom == served:
                continue
            sides = [x for x in (UPPER, LOWER) if x != -direction and (atom, x) not in self._wanted]
            late = (atom, -direction) in self._wanted and not atom.symbol.boolean
            for side in sides:
                if not late:
                    self._pursue(atom, side)
                elif self._agenda.is_new("other side", atom, side):
                    delay = Cost.OTHER_SIDE_OF_MAX if atom.symbol.kind == "max" else Cost.OTHER_SIDE
                    self._agenda.after(delay, self._pursue, atom, side)

    def _pursue(self, atom: Atom, sign: int) -> None:
        if (atom, sign) in self._wanted:
            return
        other = self._wanted.get((atom, -sign))
        shape = other.shape if other else Shape(self._algebra, (atom,))
        self._wanted[atom, sign] = want = Want(atom, shape, sign, self._agenda.now)
        if other is None:
            self._meet(atom)
        self._expand(want)
        self._instances.add_want(want)

    def _meet(self, atom: Atom) -> None:
        """Record what is known about a ground atom, whichever bound is wanted."""
        algebra, kind = self._algebra, atom.symbol.kind
        self._state(axioms.signs(algebra, atom))
        self._describe(atom)
        if kind == "pow":
            self._state(axioms.powers(algebra, atom))
            self._agenda.after(Cost.RECURRENCE, self._learn, axioms.power_step(algebra, atom))
        for other in list(self._met) if kind == "same" else self._special:
            for first, second in ((atom, other), (other, atom)):
                if kind == other.symbol.kind == "pow":
                    self._state(axioms.power_order(algebra, first, second))
                elif first.symbol.kind == "same" and second.symbol.kind not in _CONNECTIVES:
                    cost = self._agenda.now.joint(self._met[other]).plus(Cost.CONGRUENCE)
                    for equal in axioms.congruence(algebra, first, second):
                        self._agenda.at(cost, self._learn, equal)
        self._met[atom] = self._agenda.now
        if kind in ("same", "pow"):
            self._special.append(atom)

    def _expand(self, want: Want) -> None:
        """Follow a want into the atom."""
        algebra, agenda, atom = self._algebra, self._agenda, want.atom
        match atom.symbol.kind:
            case "and" | "nonneg" | "zero" | "abs" | "inv" | "pow" as kind:
                sign = want.sign if kind in ("and", "nonneg") else EITHER
                for operand in algebra.operands(atom):
                    self._want(operand, sign)
                    if kind in ("nonneg", "zero"):
                        self._integers(operand)
                    self._guess(self._guesses.combinations(operand, sign, stated=True))
            case "max" if want.sign == UPPER:
                agenda.after(Cost.WITNESS, self._witness, atom)
            case "max":
                for fact in axioms.bounds(algebra, atom):
                    self._instances.try_anywhere(fact)
            case "all" if atom in self._true:
                self._ground.facts.append(self._true[atom])
            case "all" if want.sign == UPPER:
                self._supposed.add(P.single(atom))
                agenda.after(0, self._assume, axioms.universal(atom))
            case "all":
                self._supposed.add(P.negate(P.single(atom)))
                agenda.after(0, self._refute, atom)
            case "statement" if atom in self._translator.limits:
                rule = limits.uniqueness if want.sign == UPPER else limits.by_continuity
                for delay in (Cost.INSTANCE, Cost.PARTIAL):
                    agenda.after(delay, self._learn_all, rule(self._translator, atom))
            case "sum":
                self._guess(self._guesses.comparisons(atom, want.sign))
                if atom.symbol.payload == (P.ONE,) and want.sign == LOWER:
                    self._instances.try_anywhere(axioms.distinct(algebra, atom))
                elif atom.symbol.nonneg:
                    agenda.after(Cost.SINGLE_GUESS, self._terms_of, want.shape)

    def _witness(self, atom: Atom) -> None:
        self._learn(axioms.attained(self._algebra, atom), UPPER, atom)

    def _refute(self, atom: Atom) -> None:
        fact = axioms.counterexample(self._algebra, atom, worst="worst_case" not in self._barred)
        for clause in facts.clauses(self._algebra, fact):
            self._learn(clause, served=atom, anywhere=True)

    def _terms_of(self, shape: Shape) -> None:
        one = Fact((), "ge", P.ONE, "tautology")
        summed = facts.integral(self._algebra, one, shape.bound, P.single(*shape.factors))
        self._learn(facts.one_term(summed))
