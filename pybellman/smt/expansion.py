"""Core terms written out in SMT-LIB at a fixed number of states and actions.

Constants are folded, so that a concrete model's zeros vanish. A state or action is a tuple of
truths of which one holds, which keeps the problem within real arithmetic.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations
from typing import Any, TypeAlias

from pybellman.claims import terms as t
from pybellman.claims.conditions import defined
from pybellman.claims.rewrite import free_vars
from pybellman.claims.terms import Binder, Call, Fix, Index, Iterate, Num, Op, Term, Var
from pybellman.claims.types import Sort, Type
from pybellman.claims.vocabulary import unfold
from pybellman.smt.budget import Clock, GiveUp
from pybellman.smt.solver import nary, numeral

Value: TypeAlias = Any
"""A `Fraction`, a `bool`, SMT-LIB text, a `Later`, or a tuple: a state, an action or a table."""
Scope: TypeAlias = Mapping[Var, Value]

_FOLD = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "<=": operator.le, "<": operator.lt, "=": operator.eq,
}  # fmt: skip
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "le": "<=", "lt": "<", "ge": "<=", "gt": "<"}
_MOST_DEFINITIONS = 200_000
_MOST_STEPS = 200


@dataclass(frozen=True)
class Later:
    """An unknown natural number plus a known one. What depends on the unknown is left open."""

    name: str
    offset: int = 0


class Known(tuple[Value, ...]):
    """A large table of numbers. It is part of nearly every memo key, so it is hashed only once."""

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash


def text(value: Value) -> str:
    """A scalar in SMT-LIB."""
    if isinstance(value, Later):
        return f"(+ {value.name} {numeral(value.offset)})"
    if isinstance(value, bool):
        return "true" if value else "false"
    return value if isinstance(value, str) else numeral(value)


class Expansion:
    """Evaluates terms symbolically. `lines` collects the commands that the results refer to."""

    def __init__(self, states: int, actions: int, clock: Clock) -> None:
        self.lines: list[str] = []
        self.reals: list[str] = []
        self.nonlinear = False
        self._sizes = {Sort.STATE: states, Sort.ACTION: actions}
        self._clock = clock
        self._names: dict[str, str] = {}
        self._done: dict[tuple[Value, ...], Value] = {}

    # Unknowns

    def require(self, truth: Value) -> None:
        """Assert a truth."""
        self.lines.append(f"(assert {text(truth)})")

    def real(self) -> str:
        """A new real unknown."""
        self.reals.append(f"x{len(self.reals)}")
        self.lines.append(f"(declare-const {self.reals[-1]} Real)")
        return self.reals[-1]

    def unknown(self, type_: Type) -> Value:
        """A new value of a type."""
        if type_.stochastic and len(type_.axes) == 1:
            row = [self.real() for _ in range(self._sizes[type_.axes[0]] - 1)]
            whole = (*row, self._apply("-", Fraction(1), self._sum(row)))
            self.require(self._all(self._apply("<=", Fraction(0), x) for x in whole))
            return whole
        if type_.axes:
            inner = Type(type_.sort, type_.axes[1:], type_.stochastic)
            return tuple(self.unknown(inner) for _ in range(self._sizes[type_.axes[0]]))
        if type_.sort is Sort.REAL:
            return self.real()
        if type_.sort is Sort.NAT:
            name = self.real()
            self.require(f"(or (= {name} 0.0) (>= {name} 1.0))")
            return Later(name)
        flags = [f"b{len(self.lines)}_{i}" for i in range(self._sizes[type_.sort])]
        self.lines += (f"(declare-const {flag} Bool)" for flag in flags)
        self.require(nary("or", flags, ""))
        self.lines += (f"(assert (not (and {p} {q})))" for p, q in combinations(flags, 2))
        return tuple(flags)

    # Scalars

    def _define(self, sort: str, expression: str) -> str:
        if expression not in self._names:
            self._clock.remaining()
            if len(self._names) > _MOST_DEFINITIONS:
                raise GiveUp("the exact encoding is too large")
            self._names[expression] = name = f"e{len(self._names)}"
            self.lines.append(f"(define-fun {name} () {sort} {expression})")
        return self._names[expression]

    def _apply(self, sign: str, x: Value, y: Value) -> Value:
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return _FOLD[sign](x, y)
        if sign == "*" and 0 in (x, y):
            return Fraction(0)
        if sign in "+*" and (unit := int(sign == "*")) in (x, y):
            return x if y == unit else y
        self.nonlinear |= sign == "*" and isinstance(x, str) and isinstance(y, str)
        return self._define("Real" if sign in "+-*" else "Bool", f"({sign} {text(x)} {text(y)})")

    def _sum(self, values: Iterable[Value]) -> Value:
        return reduce(lambda x, y: self._apply("+", x, y), values, Fraction(0))

    def _not(self, truth: Value) -> Value:
        return not truth if isinstance(truth, bool) else f"(not {truth})"

    def _all(self, truths: Iterable[Value]) -> Value:
        parts = [truth for truth in truths if truth is not True]
        if not parts or False in parts:
            return not parts
        return self._define("Bool", nary("and", parts, ""))

    def _any(self, truths: Iterable[Value]) -> Value:
        return self._not(self._all(map(self._not, truths)))

    def _if(self, test: Value, x: Value, y: Value, sort: Sort = Sort.REAL) -> Value:
        if isinstance(test, bool):
            return x if test else y
        if isinstance(x, tuple):
            return tuple(self._if(test, p, q, sort) for p, q in zip(x, y, strict=True))
        if sort is Sort.NAT:
            raise GiveUp("a natural number is chosen by `if`")
        kind = "Real" if sort is Sort.REAL else "Bool"
        return x if x == y else self._define(kind, f"(ite {test} {text(x)} {text(y)})")

    def _extreme(self, kind: str, x: Value, y: Value) -> Value:
        below = self._apply("<=", x, y)
        return self._if(below, y, x) if kind == "max" else self._if(below, x, y)

    def _power(self, base: Value, exponent: Value) -> Value:
        result: Value = Fraction(1)
        if isinstance(exponent, Later):
            key = ("pow", base, exponent.name)
            if key not in self._done:
                self._done[key] = x = self.real()
                self.require(f"(=> (< 0.0 {text(base)} 1.0) (and (< 0.0 {x}) (<= {x} 1.0)))")
            result, exponent = self._done[key], exponent.offset
        for _ in range(_steps(exponent)):
            result = self._apply("*", result, base)
        return result

    def _natural(self, name: str, x: Value, y: Value) -> Value:
        """Arithmetic on natural numbers. A difference below zero is zero, as it is in Lean."""
        if isinstance(y, Later) and name == "add":
            x, y = y, x
        if isinstance(x, Fraction) and isinstance(y, Fraction):
            return max(Fraction(0), _FOLD[_SIGNS[name]](x, y))
        if isinstance(y, Fraction) and (name == "add" or (name == "sub" and y <= x.offset)):
            return Later(x.name, _FOLD[_SIGNS[name]](x.offset, int(y)))
        raise GiveUp("the exact encoding can't compute with an unknown natural number")

    def _scalar(self, term: Op, xs: Sequence[Value]) -> Value:
        sort = term.args[-1].type.sort if term.args else Sort.BOOL
        match term.op:
            case "add" | "sub" | "mul" if sort is Sort.NAT:
                return self._natural(term.op, *xs)
            case "add" | "sub" | "mul" | "le" | "lt":
                return self._apply(_SIGNS[term.op], *xs)
            case "ge" | "gt":
                return self._apply(_SIGNS[term.op], *reversed(xs))
            case "eq" | "ne" if sort in self._sizes:
                return self._any(self._all(pair) for pair in zip(*xs, strict=True))
            case "eq" | "ne":
                return self._apply("=", *xs)
            case "div" if isinstance(xs[1], Fraction):
                return self._apply("*", xs[0], 1 / xs[1] if xs[1] else xs[1])
            case "div":
                self.nonlinear = True
                return self._define("Real", f"(/ {text(xs[0])} {text(xs[1])})")
            case "neg":
                return self._apply("-", Fraction(0), *xs)
            case "abs":
                return self._extreme("max", xs[0], self._apply("-", Fraction(0), xs[0]))
            case "max" | "min":
                return self._extreme(term.op, *xs)
            case "pow":
                return self._power(*xs)
            case "cast":
                return text(xs[0]) if isinstance(xs[0], Later) else xs[0]
            case "and":
                return self._all(xs)
            case "or":
                return self._any(xs)
            case "not":
                return self._not(*xs)
            case "implies":
                return self._any((self._not(xs[0]), xs[1]))
        return self._if(xs[0], xs[1], xs[2], sort)

    # Terms

    def value(self, term: Term, scope: Scope) -> Value:
        """A term's value, given those of its free variables."""
        key = (term, *(scope[var] for var in free_vars(term)))
        if key not in self._done:
            self._done[key] = self._value(term, scope)
        return self._done[key]

    def _value(self, term: Term, scope: Scope) -> Value:
        match term:
            case Var():
                return scope[term]
            case Num(value, type_):
                return self._points(type_.sort)[int(value)] if type_.sort in self._sizes else value
            case Op():
                return self._operation(term, scope)
            case Index(table, indices):
                result = self.value(table, scope)
                for index in indices:
                    flags, rows, result = self.value(index, scope), result, result[-1]
                    for flag, row in zip(flags[:-1], rows, strict=False):
                        result = self._if(flag, row, result, term.type.sort)
                return result
            case Binder("table", names, body):
                return self._table(names, body, scope)
            case Binder(kind, names, body) if names[0].type.sort in self._sizes:
                entries = self._table(names, body, scope)
                if kind in ("max", "min"):
                    return reduce(lambda x, y: self._extreme(kind, x, y), entries)
                return {"sum": self._sum, "all": self._all, "any": self._any}[kind](entries)
            case Call():
                body = unfold(term)
                return (
                    self._fix(term, body, scope)
                    if isinstance(body, Fix)
                    else self.value(body, scope)
                )
            case Iterate():
                return self._iterate(term, scope)
        raise GiveUp("a limit or a statement about all natural numbers has no exact encoding")

    def _points(self, sort: Sort) -> list[Value]:
        numbers = range(self._sizes[sort])
        return [tuple(i == j for j in numbers) for i in numbers]

    def _table(self, names: Sequence[Var], body: Term, scope: Scope) -> Value:
        if not names:
            return self.value(body, scope)
        self._clock.remaining()
        points = self._points(names[0].type.sort)
        return tuple(self._table(names[1:], body, {**scope, names[0]: x}) for x in points)

    def _operation(self, term: Op, scope: Scope) -> Value:
        tables = [bool(arg.type.axes) for arg in term.args]
        axes = max((arg.type.axes for arg in term.args), key=len, default=())
        compares = term.op in t.COMPARISONS

        def entries(xs: Sequence[Value], depth: int) -> Value:
            if depth == len(axes):
                return self._scalar(term, xs)
            rows = tuple(
                entries(
                    [x[i] if table else x for x, table in zip(xs, tables, strict=True)], depth + 1
                )
                for i in range(self._sizes[axes[depth]])
            )
            return self._all(rows) if compares else rows

        result = entries([self.value(arg, scope) for arg in term.args], 0)
        return self._not(result) if term.op == "ne" else result

    def _fix(self, call: Call, fix: Fix, scope: Scope) -> Value:
        """The equation is required only where the fixed point exists, lest it exclude a model."""
        point = self.unknown(fix.type.plain)
        solves = self.value(t.op("eq", fix.var, fix.body), {**scope, fix.var: point})
        self.require(self._any((self._not(self.value(defined(call), scope)), solves)))
        return point

    def _iterate(self, term: Iterate, scope: Scope) -> Value:
        count, result = self.value(term.count, scope), self.value(term.start, scope)
        steps: list[Value] = []
        if isinstance(count, Later):
            others = (scope[x] for x in free_vars(term.body) if x not in (term.var, term.step))
            key = ("iterate", term.var, term.step, term.body, result, count.name, *others)
            if key not in self._done:
                self._done[key] = self.unknown(term.type.plain)
            result = self._done[key]
            steps += (Later(count.name, i) for i in range(_steps(count.offset)))
        else:
            steps += map(Fraction, range(_steps(count)))
        for step in steps:
            result = self.value(term.body, {**scope, term.var: result, term.step: step})
        return result


def _steps(count: Fraction | int) -> int:
    if count > _MOST_STEPS:
        raise GiveUp("a power or an iteration is too long to write out")
    return int(count)
