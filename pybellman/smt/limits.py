"""Passing to the limit in a natural number.

Sums, products, maxima and absolute values are continuous. So an expression tends to what results
from putting limits for the sequences in it: 0 for a power of something in [0, 1), and whatever a
stated limit says. Each such replacement becomes a guard of the fact that is derived.
"""

from __future__ import annotations

from collections.abc import Iterator

from pybellman.claims.terms import Tendsto
from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.facts import Fact, Relation
from pybellman.smt.matching import Shape, matches
from pybellman.smt.poly import Atom, Point, Poly
from pybellman.smt.translate import Translator


def in_the_limit(translator: Translator, fact: Fact) -> Iterator[Fact]:
    """What a comparison that holds for all large k says as k grows."""
    if fact.relation == "holds":
        return
    for step in (x for x in fact.variables if x.sort is Sort.NAT):
        passage = _Passage(translator, step)
        guards = [guard for guard in fact.guards if not passage.holds_eventually(guard)]
        if step not in P.variables(*guards) and (poly := passage.limit(fact.poly)) is not None:
            relation: Relation = "eq" if fact.relation == "eq" else "ge"
            yield Fact((*guards, *passage.guards), relation, poly, "le_of_tendsto", (fact,), step)


def by_continuity(translator: Translator, atom: Atom) -> Iterator[Fact]:
    """A stated limit is true if it is the one that the sequence's parts give."""
    algebra = translator.algebra
    step, at, sequence, stated = _sequence(translator, atom)
    passage = _Passage(translator, step, atom)
    if (limit := passage.limit(sequence)) is not None:
        equal = algebra.every(at, algebra.zero(P.sub(limit, stated)))
        guards = tuple(guard for guard in (*passage.guards, equal) if guard != P.TRUE)
        yield Fact(guards, "holds", P.single(atom), "continuity", (), atom)


def uniqueness(translator: Translator, atom: Atom) -> Iterator[Fact]:
    """A stated limit, if true, is the one that the sequence's parts give."""
    step, _, sequence, stated = _sequence(translator, atom)
    passage = _Passage(translator, step, atom)
    if (limit := passage.limit(sequence)) is not None:
        guards = (P.single(atom), *passage.guards)
        yield Fact(guards, "eq", P.sub(limit, stated), "tendsto_unique", (), atom)


def _sequence(translator: Translator, atom: Atom) -> tuple[Point, tuple[Point, ...], Poly, Poly]:
    """New variables for the step and the entry, and in terms of them the sequence and its limit."""
    algebra = translator.algebra
    term, scope, _ = translator.parts(atom)
    assert isinstance(term, Tendsto)
    step = algebra.variable(Sort.NAT)
    at = tuple(map(algebra.variable, term.body.type.axes or term.limit.type.axes))
    sequence = translator.value(term.body, {**scope, term.var: step}, at)
    return step, at, sequence, translator.value(term.limit, scope, at)


class _Passage:
    """Limits as `step` grows, by any stated limit except `goal`, provided that `guards` hold."""

    def __init__(self, translator: Translator, step: Point, goal: Atom | None = None) -> None:
        self._translator, self._algebra, self._step = translator, translator.algebra, step
        self._stated = [atom for atom in translator.limits if atom != goal and not atom.free]
        self.guards: dict[Poly, None] = {}

    def holds_eventually(self, guard: Poly) -> bool:
        """Whether the guard only says that the step is large enough."""
        atom, asserted = P.literal(guard)
        if atom.symbol.kind != "nonneg":
            return False
        (gap,) = self._algebra.operands(atom)
        rest = P.sub(gap if asserted else P.neg(gap), self._algebra.cast(self._step))
        return self._step not in P.variables(rest)

    def limit(self, poly: Poly) -> Poly | None:
        terms = []
        for mono, coefficient in poly:
            factors = [x for atom in mono if (x := self._limit_of(atom)) is not None]
            if len(factors) < len(mono):
                return None
            terms.append(P.scale(P.mul(*factors), coefficient))
        return P.add(*terms)

    def _limit_of(self, atom: Atom) -> Poly | None:
        algebra, kind = self._algebra, atom.symbol.kind
        if self._step not in atom.free:
            return P.single(atom)
        if (stated := self._as_stated(atom)) is not None:
            return stated
        if kind == "pow":
            base, exponent = algebra.operands(atom)
            if exponent != algebra.cast(self._step) or P.variables(base):
                return None
            self.guards[algebra.nonneg(base)] = None
            self.guards[algebra.positive(P.sub(P.ONE, base))] = None
            return P.ZERO
        if kind in ("sum", "max", "abs"):
            bound, (body,) = algebra.open(atom)
            if (limit := self.limit(body)) is not None:
                return algebra.build(kind, bound, (limit,))
        return None

    def _as_stated(self, atom: Atom) -> Poly | None:
        algebra = self._algebra
        for statement in self._stated:
            step, at, sequence, limit = _sequence(self._translator, statement)
            if len(sequence) != 1 or P.variables(sequence) != (step, *at):
                continue
            for match in matches(algebra, Shape(algebra, sequence[0][0]), Shape(algebra, (atom,))):
                values = match.values
                exact = algebra.substitute(sequence, values) == P.single(atom)
                if exact and values.get(step) == self._step:
                    self.guards[P.single(statement)] = None
                    return algebra.substitute(limit, values)
        return None
