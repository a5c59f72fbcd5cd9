"""From the core of the claim language to the normal form.

Words are unfolded, except that a fixed point, an iterate or a limit becomes a named symbol whose
equation is stated only when it is needed. Nothing is assumed about a term outside its side
conditions: a `Nat` difference is an integer, and a fact that needs it to be natural says so.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

from pybellman.claims import terms as t
from pybellman.claims.conditions import defined
from pybellman.claims.rewrite import canonical, free_vars, fresh, substitute
from pybellman.claims.terms import Binder, Call, Fix, Index, Iterate, Num, Op, Tendsto, Term, Var
from pybellman.claims.types import NAT, Sort
from pybellman.claims.vocabulary import unfold
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import GiveUp
from pybellman.smt.poly import Atom, Kind, Point, Poly

Scope: TypeAlias = Mapping[Var, Point]
Points: TypeAlias = tuple[Point, ...]

_INDEX_SORTS = (Sort.STATE, Sort.ACTION, Sort.NAT)
_MOST_UNROLLED = 4


def is_index(term: Term) -> bool:
    """Whether it is one state, action or natural number."""
    return not term.type.axes and term.type.sort in _INDEX_SORTS


class Translator:
    """Translates terms. A variable outside the scope is a constant of the problem.

    The words in `folded` are left as they are, and the rules in `barred` are not built in.
    """

    def __init__(
        self, algebra: Algebra, folded: Collection[str] = (), barred: Collection[str] = ()
    ) -> None:
        self.algebra, self._folded, self._barred = algebra, folded, barred
        self.constants: dict[Var, Point] = {}
        self.squares: list[Poly] = []
        """What was squared. Expansion hides this, and it is a useful hint."""
        self.limits: dict[Atom, None] = {}
        """Each limit that has been stated, whether or not it is true."""
        self.signed_occupancy = False
        """Whether the rule that an occupancy is not negative has been built into a symbol."""
        self._done: dict[tuple[Any, ...], Poly] = {}

    def value(self, term: Term, scope: Scope, at: Points = ()) -> Poly:
        """A real, a natural number or a truth value; for a table, its entry `at` these points."""
        at = at if term.type.axes else ()
        key = (term, at, *(scope.get(var) for var in free_vars(term)))
        if key not in self._done:
            self._done[key] = self._value(term, scope, at)
        return self._done[key]

    def _value(self, term: Term, scope: Scope, at: Points) -> Poly:
        algebra = self.algebra
        match term:
            case Num(value):
                return P.constant(value)
            case Var() if is_index(term):
                return algebra.cast(self._point(term, scope))
            case Var():
                return P.single(algebra.atom(algebra.named("given", term), at))
            case Op():
                return self._operation(term, scope, at)
            case Index(table, indices):
                cases = self._choices(indices, scope)
                return P.add(*(P.mul(when, self.value(table, scope, xs)) for when, xs in cases))
            case Binder("table", names, body):
                return self.value(body, {**scope, **dict(zip(names, at, strict=True))})
            case Binder(binder, (name,), body):
                variable = algebra.variable(name.type.sort)
                return self._bind(binder, variable, self.value(body, {**scope, name: variable}))
            case Call() if term.word in self._folded:
                kind: Kind = "statement" if term.type.sort is Sort.BOOL else "given"
                return P.single(self._named(kind, term, scope, at))
            case Call() if isinstance(unfold(term), Fix):
                atom = self._named("fix", term, scope, at)
                if term.word == "occupancy" and "occupancy_nonneg" not in self._barred:
                    atom.symbol.nonneg = _plainly_valid(term)
                    self.signed_occupancy |= atom.symbol.nonneg
                return P.single(atom)
            case Call():
                return self.value(unfold(term), scope, at)
            case Iterate():
                return self._iterate(term, scope, at)
            case Tendsto():
                atom = self._named("statement", term, scope, ())
                self.limits[atom] = None
                return P.single(atom)
        raise GiveUp(f"a {type(term).__name__} has no size-free encoding here")

    def _bind(self, kind: str, variable: Point, body: Poly) -> Poly:
        algebra, bound = self.algebra, (variable,)
        match kind:
            case "sum":
                return algebra.total(bound, body)
            case "max":
                return algebra.maximum(bound, body)
            case "min":
                return P.neg(algebra.maximum(bound, P.neg(body)))
            case "all":
                return algebra.every(bound, body)
        return P.negate(algebra.every(bound, P.negate(body)))

    def _operation(self, term: Op, scope: Scope, at: Points) -> Poly:
        if term.op in t.COMPARISONS:
            return self._comparison(term, scope)
        algebra = self.algebra
        xs = [self.value(arg, scope, at) for arg in term.args]
        match term.op:
            case "add":
                return P.add(*xs)
            case "sub":
                return P.sub(*xs)
            case "neg":
                return P.neg(*xs)
            case "mul":
                if xs[0] == xs[1]:
                    self.squares.append(xs[0])
                return P.mul(*xs)
            case "div":
                return P.mul(xs[0], algebra.inverse(xs[1]))
            case "pow":
                if P.value_of(xs[1]) == 2:
                    self.squares.append(xs[0])
                return algebra.power(*xs)
            case "abs":
                return algebra.absolute(*xs)
            case "max" | "min":
                gap = P.scale(algebra.absolute(P.sub(*xs)), 1 if term.op == "max" else -1)
                return P.scale(P.add(*xs, gap), P.UNIT / 2)
            case "cast":
                return xs[0]
            case "and":
                return algebra.conjunction(*xs)
            case "or":
                return algebra.disjunction(*xs)
            case "not":
                return P.negate(*xs)
            case "implies":
                return algebra.disjunction(P.negate(xs[0]), xs[1])
        test, then, otherwise = xs
        if term.type.sort is Sort.BOOL:
            return self._either(test, then, otherwise)
        if term.type.sort is Sort.NAT and P.value_of(test) is None:
            raise GiveUp("a natural number is chosen by `if`")
        return P.add(P.mul(test, then), P.mul(P.negate(test), otherwise))

    def _either(self, test: Poly, then: Poly, otherwise: Poly) -> Poly:
        either = self.algebra.disjunction
        return self.algebra.conjunction(either(P.negate(test), then), either(test, otherwise))

    def _comparison(self, term: Op, scope: Scope) -> Poly:
        algebra = self.algebra
        left, right = term.args[::-1] if term.op in ("ge", "gt") else term.args
        at = tuple(map(algebra.variable, left.type.axes or right.type.axes))
        if left.type.sort in (Sort.STATE, Sort.ACTION):
            pairs = product(self._cases(left, scope, at), self._cases(right, scope, at))
            cases = ((P.negate(p), P.negate(q), algebra.same(x, y)) for (p, x), (q, y) in pairs)
            truth = algebra.conjunction(*(algebra.disjunction(*case) for case in cases))
        else:
            low, high = self.value(left, scope, at), self.value(right, scope, at)
            if left.type.sort is Sort.BOOL:
                truth = self._either(low, high, P.negate(high))
            elif term.op in ("eq", "ne"):
                truth = algebra.zero(P.sub(high, low))
            else:
                compare = algebra.nonneg if term.op in ("le", "ge") else algebra.positive
                truth = compare(P.sub(high, low))
        truth = algebra.every(at, truth)
        return P.negate(truth) if term.op == "ne" else truth

    # States and actions

    def _point(self, var: Var, scope: Scope) -> Point:
        if var in scope:
            return scope[var]
        if var not in self.constants:
            self.constants[var] = self.algebra.leaf(var.type.sort, var.name)
        return self.constants[var]

    def _choices(self, indices: Sequence[Term], scope: Scope) -> list[tuple[Poly, Points]]:
        return [
            (self.algebra.conjunction(*(when for when, _ in case)), tuple(x for _, x in case))
            for case in product(*(self._cases(index, scope, ()) for index in indices))
        ]

    def _cases(self, term: Term, scope: Scope, at: Points) -> list[tuple[Poly, Point]]:
        """A state or action, as points under conditions of which exactly one holds."""
        branches: list[tuple[Poly, Term, Points]]
        match term:
            case Var() if term.type.axes:
                return [(P.TRUE, self.algebra.choice(term, *at))]
            case Var():
                return [(P.TRUE, self._point(term, scope))]
            case Binder("table", names, body):
                return self._cases(body, {**scope, **dict(zip(names, at, strict=True))}, ())
            case Index(table, indices):
                branches = [(when, table, xs) for when, xs in self._choices(indices, scope)]
            case Op("if", (test, then, otherwise)):
                truth = self.value(test, scope)
                branches = [(truth, then, at), (P.negate(truth), otherwise, at)]
            case _:
                raise GiveUp("a state or action is computed in a way that has no encoding")
        return [
            (self.algebra.conjunction(outer, inner), point)
            for outer, branch, xs in branches
            for inner, point in self._cases(branch, scope, xs)
        ]

    # Named symbols

    def _named(self, kind: Kind, term: Term, scope: Scope, at: Points) -> Atom:
        indices = [var for var in free_vars(term) if is_index(var)]
        inputs = tuple(Var(f"·{i}", var.type) for i, var in enumerate(indices))
        closed = canonical(substitute(term, dict(zip(indices, inputs, strict=True))))
        args = tuple(self._point(var, scope) for var in indices)
        return self.algebra.atom(self.algebra.named(kind, closed, inputs), args + at)

    def _iterate(self, term: Iterate, scope: Scope, at: Points) -> Poly:
        steps = self.value(term.count, scope)
        if not steps:
            return self.value(term.start, scope, at)
        count = fresh(NAT, free_vars(term), "·n")
        general = Iterate(term.var, term.step, term.body, count, term.start)
        if P.plainly_nonneg(steps) and not steps[0][0] and steps[0][1] <= _MOST_UNROLLED:
            before = self.algebra.natural(P.sub(steps, P.ONE))
            return self.value(next_iterate(general), {**scope, count: before}, at)
        counted = {**scope, count: self.algebra.natural(steps)}
        return P.single(self._named("iterate", general, counted, at))

    def parts(self, atom: Atom) -> tuple[Term, dict[Var, Point], Points]:
        """The term of a named atom, the scope of its inputs, and the points that index it."""
        term, inputs = atom.symbol.term, atom.symbol.inputs
        assert term is not None
        return term, dict(zip(inputs, atom.args, strict=False)), atom.args[len(inputs) :]

    def validity(self, atom: Atom) -> Poly:
        """The condition under which a fixed point exists."""
        term, scope, _ = self.parts(atom)
        return self.value(defined(term), scope)

    def image(self, atom: Atom) -> Poly:
        """The right-hand side of a fixed point's equation."""
        term, scope, at = self.parts(atom)
        assert isinstance(term, Call)
        fix = unfold(term)
        assert isinstance(fix, Fix)
        return self.value(substitute(fix.body, {fix.var: term}), scope, at)

    def recurrence(self, atom: Atom) -> tuple[Poly, Poly, Poly]:
        """An iterate's number of steps, its value if that is zero, and its value otherwise."""
        term, scope, at = self.parts(atom)
        assert isinstance(term, Iterate) and isinstance(term.count, Var)
        steps = self.algebra.cast(scope[term.count])
        before = {**scope, term.count: self.algebra.natural(P.sub(steps, P.ONE))}
        return steps, self.value(term.start, scope, at), self.value(next_iterate(term), before, at)


def next_iterate(term: Iterate) -> Term:
    """The iterate after this one."""
    return substitute(term.body, {term.var: term, term.step: term.count})


def _plainly_valid(term: Call) -> bool:
    """Whether a word's model and policy are valid whatever its variables are."""
    parts = t.conjuncts(defined(term))
    return all(
        isinstance(part, Call) and part.word == "is_policy" and _is_deterministic(part.args[0])
        for part in parts
    )


def _is_deterministic(policy: Term) -> bool:
    return isinstance(policy, Call) and policy.word == "as_policy"
