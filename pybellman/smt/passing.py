"""The certificate of a passage to the limit, which follows `limits` one operation at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product

from pybellman.claims import terms as t
from pybellman.claims.certificate import Earlier, Theorem, Use
from pybellman.claims.rewrite import free_vars, fresh_indices
from pybellman.claims.terms import Binder, BinderKind, OpName, Tendsto, Term
from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.budget import GiveUp
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Point, Poly
from pybellman.smt.quoting import Quoter
from pybellman.smt.translate import Translator

RULES = ("le_of_tendsto", "continuity", "tendsto_unique")


@dataclass(frozen=True)
class _Limit:
    """The uses show that `body` tends to `limit`, under the fact's guards."""

    body: Term
    limit: Term
    uses: tuple[Use, ...]


def sides(statement: Tendsto) -> tuple[Term, Term]:
    """A sequence as a function, and its limit. A scalar beside a table is spread over it."""
    axes = statement.body.type.axes or statement.limit.type.axes
    if len(axes) > 2:
        raise GiveUp("a limit of tables has too many indices")
    body, limit = (
        x if x.type.axes == axes else Binder("table", fresh_indices(axes, free_vars(x)), x)
        for x in (statement.body, statement.limit)
    )
    return Binder("table", (statement.var,), body), limit


class Passing:
    """What gives one fact about limits. `step` records a step and returns it at its variables."""

    def __init__(
        self, fact: Fact, translator: Translator, quote: Quoter, step: Callable[..., Earlier]
    ) -> None:
        self._fact, self._translator, self._quote, self._step = fact, translator, quote, step
        self._algebra = translator.algebra
        counted = fact.rule == "le_of_tendsto"
        self._count: Point = fact.data if counted else self._algebra.variable(Sort.NAT)

    def uses(self, of_premise: Sequence[Use]) -> Iterator[Use]:
        """The theorems and steps from which the fact follows."""
        if self._fact.rule == "le_of_tendsto":
            return self._comparison(of_premise)
        return self._continuity() if self._fact.rule == "continuity" else self._uniqueness()

    def _comparison(self, of_premise: Sequence[Use]) -> Iterator[Use]:
        algebra, quote, (premise,) = self._algebra, self._quote, self._fact.premises
        found, count = self._of(premise.poly), algebra.cast(self._count)
        start: Poly = P.ZERO
        for guard in (x for x in premise.guards if self._count in P.variables(x)):
            atom, asserted = P.literal(guard)
            gap = P.scale(algebra.operands(atom)[0], 1 if asserted else -1)
            start = P.add(start, algebra.absolute(P.sub(gap, count)))
        late = t.op("lt", quote.real(start), quote.real(count))
        is_equation = premise.relation == "eq"
        sign = t.op("eq" if is_equation else "le", t.real(0), found.body)
        yield self._for_all((self._count,), t.implies(late, sign), of_premise)
        name = "Replay.limit_zero" if is_equation else "Replay.limit_nonneg"
        yield Theorem(name, (*self._pair(found), quote.real(start)))
        yield from found.uses

    def _continuity(self) -> Iterator[Use]:
        atom = self._fact.data
        at = tuple(map(self._algebra.variable, self._axes(atom)))
        found = self._of(self._entry(atom, at)[0])
        yield self._for_all(at, self._statement(found), found.uses)
        tables = self._tables(at, found)
        yield Theorem(f"Replay.limit_table{len(at)}", (*self._sides(atom), *tables))

    def _uniqueness(self) -> Iterator[Use]:
        atom = self._fact.data
        variables = list(self._fact.variables)
        at = []
        for axis in self._axes(atom):
            point = next((x for x in variables if x.sort is axis), self._algebra.variable(axis))
            variables = [x for x in variables if x != point]
            at.append(point)
        sequence, stated = self._entry(atom, at)
        found = self._of(sequence)
        claimed = self._from_statement(atom, at, found.body, stated)
        yield from (*found.uses, *claimed.uses)
        yield Theorem("Replay.limit_unique", (*self._pair(found), claimed.limit))

    # Stated limits

    def _term(self, statement: Atom) -> Tendsto:
        term = self._quote.atom(statement)
        assert isinstance(term, Tendsto)
        return term

    def _axes(self, statement: Atom) -> tuple[Sort, ...]:
        return self._term(statement).body.type.axes or self._term(statement).limit.type.axes

    def _sides(self, statement: Atom) -> tuple[Term, Term]:
        return sides(self._term(statement))

    def _entry(self, statement: Atom, at: Sequence[Point]) -> tuple[Poly, Poly]:
        term, scope, _ = self._translator.parts(statement)
        assert isinstance(term, Tendsto)
        sequence = self._translator.value(term.body, {**scope, term.var: self._count}, tuple(at))
        return sequence, self._translator.value(term.limit, scope, tuple(at))

    def _from_statement(
        self, statement: Atom, at: Sequence[Point], body: Term, limit: Poly
    ) -> _Limit:
        found = _Limit(body, self._quote.real(limit), ())
        args = (*self._sides(statement), *self._pair(found), *map(self._quote.point, at))
        return replace(found, uses=(Theorem(f"Replay.limit_entry{len(at)}", args),))

    def _as_stated(self, atom: Atom) -> _Limit | None:
        guards = (P.literal(guard)[0] for guard in self._fact.guards)
        for statement in (x for x in guards if isinstance(x.symbol.term, Tendsto)):
            if self._fact.rule == "tendsto_unique" and statement == self._fact.data:
                continue
            options = ([x for x in atom.args if x.sort is axis] for axis in self._axes(statement))
            for at in product(*options):
                sequence, limit = self._entry(statement, at)
                if sequence == P.single(atom):
                    return self._from_statement(statement, at, self._quote.atom(atom), limit)
        return None

    # Operations

    def _of(self, poly: Poly) -> _Limit:
        terms = []
        for mono, coefficient in poly:
            moving = [atom for atom in mono if self._count in atom.free]
            still = P.scale(P.single(*(atom for atom in mono if atom not in moving)), coefficient)
            factors = [self._constant(still)] * (still != P.ONE or not moving)
            terms.append(self._joined("mul", [*factors, *map(self._of_atom, moving)]))
        return self._joined("add", terms or [self._constant(P.ZERO)])

    def _constant(self, poly: Poly) -> _Limit:
        value = self._quote.real(poly)
        return _Limit(value, value, (Theorem("tendsto_const", (value,)),))

    def _joined(self, sign: OpName, parts: Sequence[_Limit]) -> _Limit:
        def join(x: _Limit, y: _Limit) -> _Limit:
            rule = Theorem(f"Replay.limit_{sign}", (*self._pair(x), *self._pair(y)))
            uses = (*x.uses, *y.uses, rule)
            return _Limit(t.op(sign, x.body, y.body), t.op(sign, x.limit, y.limit), uses)

        return reduce(join, parts)

    def _of_atom(self, atom: Atom) -> _Limit:
        algebra, quote, kind = self._algebra, self._quote, atom.symbol.kind
        if stated := self._as_stated(atom):
            return stated
        if kind == "pow":
            base = quote.real(algebra.operands(atom)[0])
            return _Limit(quote.atom(atom), t.real(0), (Theorem("Replay.limit_pow", (base,)),))
        if kind not in ("abs", "sum", "max"):
            raise GiveUp("a sequence has no known limit")
        bound, (body,) = algebra.open(atom)
        found = self._of(body)
        if kind == "abs":
            uses = (*found.uses, Theorem("Replay.limit_abs", self._pair(found)))
            return _Limit(t.op("abs", found.body), t.op("abs", found.limit), uses)
        binder: BinderKind = "sum" if kind == "sum" else "max"
        for point in reversed(bound):
            each = self._for_all((point,), self._statement(found), found.uses)
            rule = Theorem(f"Replay.limit_{kind}", self._tables((point,), found))
            whole, limit = (
                Binder(binder, (quote.var(point),), x) for x in (found.body, found.limit)
            )
            found = _Limit(whole, limit, (each, rule))
        return found

    def _pair(self, found: _Limit) -> tuple[Term, Term]:
        return self._tables((), found)

    def _tables(self, at: Sequence[Point], found: _Limit) -> tuple[Term, Term]:
        names = tuple(map(self._quote.var, at))
        sequence = Binder("table", (*names, self._quote.var(self._count)), found.body)
        return sequence, Binder("table", names, found.limit) if names else found.limit

    def _statement(self, found: _Limit) -> Term:
        return Tendsto(self._quote.var(self._count), found.body, found.limit)

    def _for_all(self, points: Sequence[Point], statement: Term, uses: Sequence[Use]) -> Use:
        """A step for all values of these points, under the fact's guards."""
        quote = self._quote
        condition = quote.conditions(self._fact.guards)
        outer = [x for x in quote.variables_in(condition, statement) if x not in points]
        inner = [*points]
        known = self._step([*outer, *inner], t.implies(condition, statement), *uses)
        while inner:
            var = quote.var(inner.pop())
            rule = Theorem("Replay.forall_of_imp", (condition, Binder("table", (var,), statement)))
            statement = Binder("all", (var,), statement)
            known = replace(known, at=known.at[:-1])
            if condition is not t.TRUE:
                known = self._step([*outer, *inner], t.implies(condition, statement), known, rule)
        return known
