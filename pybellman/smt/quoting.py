"""From the normal form back to terms of the claim language."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce

from pybellman.claims import terms as t
from pybellman.claims.certificate import Definition
from pybellman.claims.rewrite import free_vars, fresh, fresh_indices, substitute
from pybellman.claims.terms import Binder, BinderKind, Index, OpName, Term, Var
from pybellman.claims.types import Sort, Type
from pybellman.smt import poly as P
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Point, Poly, Symbol
from pybellman.smt.translate import Translator

_STEMS = {Sort.STATE: "s", Sort.ACTION: "a", Sort.NAT: "k"}
_RELATIONS: dict[str, OpName] = {"ge": "le", "nonneg": "le", "gt": "lt", "eq": "eq", "zero": "eq"}
_BINDERS: dict[str, BinderKind] = {"sum": "sum", "max": "max", "all": "all"}


class Quoter:
    """Names points apart from `taken`, and sums and maxima by their symbols.

    It calls `declare` on meeting a new constant, and `define` on meeting a new symbol.
    """

    def __init__(
        self,
        translator: Translator,
        taken: Iterable[Var],
        declare: Callable[[Point, Var], None],
        define: Callable[[Definition], None],
    ) -> None:
        self._define = define
        self._variables: dict[Point, Var] = {}
        self._symbols: dict[Symbol, tuple[Var, tuple[Var, ...], Term]] = {}
        self._translator, self._algebra, self._declare = translator, translator.algebra, declare
        self._names = {point: var for var, point in translator.constants.items()}
        self._goal = [*taken, *translator.constants]
        self._taken = [*self._goal, *(Var(stem, Type(x)) for x, stem in _STEMS.items())]
        self._atoms: dict[Atom, Term] = {}

    def var(self, leaf: Point) -> Var:
        """The name of a variable or a constant."""
        if leaf not in self._names:
            self._names[leaf] = var = fresh(Type(leaf.sort), self._taken, _STEMS[leaf.sort])
            self._taken.append(var)
            if not leaf.free:
                self._declare(leaf, var)
            else:
                self._variables[leaf] = var
        return self._names[leaf]

    def variables_in(self, *terms: Term) -> list[Point]:
        """The variables, as opposed to the constants, that are free in terms of this quoter's."""
        free = free_vars(t.op("and", *terms))
        return [leaf for leaf, var in self._variables.items() if var in free]

    def point(self, point: Point) -> Term:
        """A state, an action or a natural number."""
        if point.function is not None and point.argument is not None:
            return Index(point.function, (self.point(point.argument),))
        return self.var(point) if point.poly is None else self.natural(point.poly)

    def natural(self, poly: Poly) -> Term:
        """An integer polynomial as a `Nat`, with its one subtraction last."""
        return _polynomial(poly, lambda x: t.nat(int(x)), lambda atom: self.var(atom.args[0]))

    def real(self, poly: Poly) -> Term:
        """A polynomial."""
        return _polynomial(poly, t.real, self._factor)

    def _factor(self, atom: Atom) -> Term:
        term = self.atom(atom)
        return t.op("if", term, t.real(1), t.real(0)) if atom.symbol.boolean else term

    def truth(self, truth: Poly) -> Term:
        """A truth value."""
        if P.value_of(truth) is not None:
            return t.TRUE if truth else t.FALSE
        atom, asserted = P.literal(truth)
        if atom.symbol.kind == "nonneg" and not asserted:
            return self.compare("gt", P.neg(self._algebra.operands(atom)[0]))
        return self.atom(atom) if asserted else t.op("not", self.atom(atom))

    def compare(self, relation: str, poly: Poly) -> Term:
        """A polynomial against zero, with its negative terms moved across."""
        left, right = _sides(poly)
        return t.op(_RELATIONS[relation], self.real(left), self.real(right))

    def conditions(self, guards: Sequence[Poly]) -> Term:
        """The conjunction of truth values."""
        return t.conjunction(*map(self.truth, guards))

    def statement(self, fact: Fact) -> Term:
        """What a fact says of its variables."""
        holds = fact.relation == "holds"
        head = self.truth(fact.poly) if holds else self.compare(fact.relation, fact.poly)
        return t.implies(self.conditions(fact.guards), head)

    def function(self, atom: Atom) -> Binder:
        """The body of a maximum, an `all` or a sum over one index, as a table."""
        binder = self.atom(atom)
        if atom.symbol in self._symbols:
            _, slots, body = self._symbols[atom.symbol]
            binder = substitute(body, dict(zip(slots, map(self.point, atom.args), strict=True)))
        assert isinstance(binder, Binder)
        return Binder("table", binder.vars, binder.body)

    def atom(self, atom: Atom) -> Term:
        """An atom; a truth if it is Boolean."""
        if atom not in self._atoms:
            self._atoms[atom] = self._atom(atom)
        return self._atoms[atom]

    def _atom(self, atom: Atom) -> Term:
        kind = atom.symbol.kind
        if atom.symbol.term is not None:
            term, scope, at = self._translator.parts(atom)
            term = substitute(term, {var: self.point(point) for var, point in scope.items()})
            return Index(term, tuple(map(self.point, at))) if at else term
        if kind in ("cast", "same"):
            return t.op("cast" if kind == "cast" else "eq", *map(self.point, atom.args))
        if kind == "all":
            return self._binder(atom)
        if kind in _BINDERS:
            name = self._name(atom.symbol)
            return Index(name, tuple(map(self.point, atom.args))) if atom.args else name
        xs = self._algebra.operands(atom)
        match kind:
            case "abs":
                return t.op("abs", self.real(*xs))
            case "inv":
                return t.op("div", t.real(1), self.real(*xs))
            case "pow":
                return t.op("pow", self.real(xs[0]), self.natural(xs[1]))
            case "and":
                return t.op("and", *map(self.truth, xs))
        return self.compare(kind, *xs)

    def _name(self, symbol: Symbol) -> Var:
        if symbol not in self._symbols:
            points = tuple(self._algebra.variable(slot.sort) for slot in symbol.slots)
            slots = fresh_indices([point.sort for point in points], self._goal)
            self._names.update(zip(points, slots, strict=True))
            body = self._binder(self._algebra.atom(symbol, points))
            axes = tuple(point.sort for point in points)
            name = fresh(Type(Sort.REAL, axes), self._taken, f"x{len(self._symbols) + 1}")
            self._taken.append(name)
            self._symbols[symbol] = name, slots, body
            self._define(Definition(name, Binder("table", slots, body) if slots else body))
        return self._symbols[symbol][0]

    def _binder(self, atom: Atom) -> Term:
        bound, (body,) = self._algebra.open(atom)
        leaves = (x for x in sorted(atom.parts) if x.function is None and x.poly is None)
        visible = [*self._goal, *map(self.var, leaves)]
        for variable in bound:
            self._names[variable] = fresh(Type(variable.sort), visible)
            visible.append(self._names[variable])
        result = self.truth(body) if atom.symbol.boolean else self.real(body)
        for variable in reversed(bound):
            result = Binder(_BINDERS[atom.symbol.kind], (self._names[variable],), result)
        return result


def _sides(poly: Poly) -> tuple[Poly, Poly]:
    return tuple((m, -c) for m, c in poly if c < 0), tuple((m, c) for m, c in poly if c > 0)


def _polynomial(
    poly: Poly, number: Callable[[Fraction], Term], factor: Callable[[Atom], Term]
) -> Term:
    def total(side: Poly) -> Term:
        terms = []
        for mono, c in sorted(side, key=lambda term: not term[0]):
            scalar = (
                [] if mono and c == 1 else [number(Fraction(int(c.numerator), int(c.denominator)))]
            )
            terms.append(reduce(partial(t.op, "mul"), [*scalar, *map(factor, mono)]))
        return reduce(partial(t.op, "add"), terms) if terms else number(Fraction(0))

    negative, positive = _sides(poly)
    return t.op("sub", total(positive), total(negative)) if negative else total(positive)
