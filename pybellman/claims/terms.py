"""The core that every claim is made of. Each checker handles these nodes and nothing else.

Terms are immutable and interned: equal terms are the same object, so `==` and hashing cost
nothing and a term can key a cache. Bound variables have names; `rewrite.canonical` makes terms
that differ only in those names identical.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from pybellman.claims.types import BOOL, KERNEL, MODEL, NAT, REAL, REWARD, Type

OpName: TypeAlias = Literal[
    "add", "sub", "mul", "div", "neg", "abs", "max", "min", "pow", "cast",
    "le", "lt", "ge", "gt", "eq", "ne",
    "and", "or", "not", "implies", "if",
]  # fmt: skip
BinderKind: TypeAlias = Literal["table", "sum", "max", "min", "all", "any"]

COMPARISONS: tuple[OpName, ...] = ("le", "lt", "ge", "gt", "eq", "ne")
CONNECTIVES: tuple[OpName, ...] = ("and", "or", "not", "implies")

_interned: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


class _Interning(type):
    def __call__(cls, *args: object) -> Any:
        key = (cls, *args)
        found = _interned.get(key)
        return _interned.setdefault(key, super().__call__(*args)) if found is None else found


class _Node(metaclass=_Interning):
    """What all terms share. Construct them with positional arguments."""

    __match_args__: tuple[str, ...]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return self.__class__, tuple(getattr(self, name) for name in self.__match_args__)


@dataclass(frozen=True, eq=False)
class Var(_Node):
    """A parameter, a bound variable, or a part of the ambient model."""

    name: str
    type: Type


@dataclass(frozen=True, eq=False)
class Num(_Node):
    """An exact `Real` or `Nat`, or the number of a state or action of a concrete example."""

    value: Fraction
    type: Type


@dataclass(frozen=True, eq=False)
class Op(_Node):
    """Arithmetic, a comparison or a connective.

    - Arithmetic is pointwise. The operands are tables of one shape or scalars, which broadcast.
      They are all real, or all `Nat` for `add`, `sub` and `mul`. `max` and `min` take two.
    - `pow` takes a real base and a `Nat` exponent, with 0⁰ = 1. `cast` makes a `Nat` real.
    - A comparison of tables holds at every index, except `ne`, the negation of `eq`. `Nat`s can be
      compared too, and `eq` and `ne` also take states, actions, deterministic policies and truths.
    - `and` and `or` take any number of operands: `TRUE` and `FALSE` are the empty ones.
    - `if` takes a condition and two branches of one type.

    `x / 0` and a `Nat` difference below zero are left open here; see `conditions.defined`.
    """

    op: OpName
    args: tuple[Term, ...]

    @cached_property
    def type(self) -> Type:
        """The type of the result."""
        if self.op in COMPARISONS or self.op in CONNECTIVES:
            return BOOL
        if self.op == "cast":
            return REAL
        operands = self.args[1:] if self.op == "if" else self.args
        return Type(operands[0].type.sort, max((x.type.axes for x in operands), key=len))


@dataclass(frozen=True, eq=False)
class Index(_Node):
    """One entry of a table; there is an index for each axis."""

    table: Term
    indices: tuple[Term, ...]

    @cached_property
    def type(self) -> Type:
        """The type of the entry."""
        return self.table.type.entry


@dataclass(frozen=True, eq=False)
class Binder(_Node):
    """A table, sum, extremum or quantifier of a scalar body over states and actions.

    Only `table` binds several variables at once. `all` and `any` may also range over `Nat`.
    """

    kind: BinderKind
    vars: tuple[Var, ...]
    body: Term

    @cached_property
    def type(self) -> Type:
        """The type of the result."""
        axes = tuple(var.type.sort for var in self.vars) if self.kind == "table" else ()
        return Type(self.body.type.sort, axes)


@dataclass(frozen=True, eq=False)
class Fix(_Node):
    """The only table `var` that equals `body`, a piecewise affine contraction of it.

    Users can't write one: it occurs only in the vocabulary's definitions.
    """

    var: Var
    body: Term

    @property
    def type(self) -> Type:
        """The type of the fixed point."""
        return self.var.type


@dataclass(frozen=True, eq=False)
class Iterate(_Node):
    """x(count), where x(0) = start and x(k + 1) = body at var = x(k) and step = k.

    The `Nat` variable `step` rarely occurs in the body; it does in a sum over `range(n)`.
    """

    var: Var
    step: Var
    body: Term
    count: Term
    start: Term

    @property
    def type(self) -> Type:
        """The type of the iterates."""
        return self.var.type


@dataclass(frozen=True, eq=False)
class Tendsto(_Node):
    """True when `body`, a real or a table, tends to `limit` as the `Nat` variable grows."""

    var: Var
    body: Term
    limit: Term

    @property
    def type(self) -> Type:
        """Always a truth value."""
        return BOOL


@dataclass(frozen=True, eq=False)
class Model(_Node):
    """An MDP on the claim's states and actions. It occurs only as a word's first argument."""

    T: Term
    R: Term
    gamma: Term

    @property
    def type(self) -> Type:
        """Always a model."""
        return MODEL


@dataclass(frozen=True, eq=False)
class Call(_Node):
    """A word of the vocabulary, by its key in `vocabulary.WORDS`; `unfold` gives its meaning."""

    word: str
    args: tuple[Term, ...]
    type: Type


Term: TypeAlias = Var | Num | Op | Index | Binder | Fix | Iterate | Tendsto | Model | Call

T = Var("T", KERNEL)
R = Var("R", REWARD)
GAMMA = Var("gamma", REAL)
AMBIENT = Model(T, R, GAMMA)
"""The MDP that a claim is about: T is a kernel and 0 < gamma < 1."""

TRUE = Op("and", ())
FALSE = Op("or", ())


def real(value: Fraction | int) -> Num:
    """A real constant."""
    return Num(Fraction(value), REAL)


def nat(value: int) -> Num:
    """A natural constant."""
    return Num(Fraction(value), NAT)


def op(name: OpName, *args: Term) -> Op:
    """An operation on operands that already have the right types."""
    return Op(name, args)


def conjuncts(prop: Term) -> tuple[Term, ...]:
    """The parts of a nested conjunction."""
    if isinstance(prop, Op) and prop.op == "and":
        return tuple(part for arg in prop.args for part in conjuncts(arg))
    return (prop,)


def conjunction(*props: Term) -> Term:
    """The flat conjunction, without repeats."""
    parts = tuple(dict.fromkeys(part for prop in props for part in conjuncts(prop)))
    return parts[0] if len(parts) == 1 else Op("and", parts)


def implies(premise: Term, conclusion: Term) -> Term:
    """An implication, without trivial parts."""
    return conclusion if TRUE in (premise, conclusion) else Op("implies", (premise, conclusion))
