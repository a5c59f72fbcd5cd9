"""The typing rules: build a well-typed term from parts, or say why they don't fit."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from pybellman.claims import limits
from pybellman.claims.rewrite import at, free_vars, fresh_indices
from pybellman.claims.terms import (
    Binder,
    BinderKind,
    Call,
    Index,
    Model,
    Num,
    Op,
    OpName,
    Term,
    Var,
    nat,
    op,
    real,
)
from pybellman.claims.types import BOOL, DET_POLICY, NAT, POLICY, QVALUE, REAL, Sort, Type
from pybellman.claims.words import WORDS, Word


class MismatchError(Exception):
    """Parts that don't fit. The caller knows where they are."""

    def __init__(self, cause: str, hint: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint


def describe(type_: Type) -> str:
    """A type with its article, for messages."""
    name = {BOOL: "statement", NAT: "number", REAL: "number"}.get(type_, str(type_))
    return f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"


def as_real(term: Term) -> Term:
    """A real scalar or table. Casts of `Nat`s go to the leaves."""
    if term.type == NAT:
        match term:
            case Num(value):
                return real(value)
            case Op("add" | "sub" | "mul" as name, args):
                return Op(name, tuple(map(as_real, args)))
            case Op("if", (condition, x, y)):
                return op("if", condition, as_real(x), as_real(y))
        return op("cast", term)
    if term.type == DET_POLICY:
        return Call("as_policy", (term,), POLICY)
    if term.type.sort is not Sort.REAL:
        hint = "write `1 if p else 0` for an indicator" if term.type == BOOL else None
        raise MismatchError(f"expected a number or a table, not {describe(term.type)}", hint)
    return term


def as_nat(term: Term) -> Term:
    """A natural number. A difference such as `n - 1` must not go below zero where it is used."""
    match term:
        case _ if term.type == NAT:
            return term
        case Num(value, type_) if type_ == REAL and value >= 0 and value.denominator == 1:
            return nat(int(value))
        case Op("cast", (inner,)):
            return inner
        case Op("add" | "sub" | "mul" as name, args):
            return Op(name, tuple(map(as_nat, args)))
    raise MismatchError(
        "exponents and iteration counts must be natural numbers",
        "use whole numbers and `Nat` parameters with + - *; square both sides to avoid a root",
    )


def as_statement(term: Term) -> Term:
    """A truth value."""
    if term.type != BOOL:
        raise MismatchError(
            f"expected a statement, not {describe(term.type)}", "compare it with <=, >= or =="
        )
    return term


def as_type(term: Term, wanted: Type) -> Term:
    """A term of the wanted shape. Whether it is stochastic is a side condition."""
    if wanted == NAT:
        return as_nat(term)
    if wanted.sort is Sort.REAL and term.type in (NAT, DET_POLICY):
        term = as_real(term)
    if term.type.plain == wanted.plain:
        return term
    hint = None
    if wanted.axes and term.type == REAL:
        ranges = " ".join(f"for {i.name} in {_range(i)}" for i in fresh_indices(wanted.axes, ()))
        hint = f"leave out the index, or build a table with `table(… {ranges})`"
    elif term.type.axes and not wanted.axes:
        hint = "index it, as in `V[s]`" if wanted == REAL else "only a DetPolicy picks an action"
    raise MismatchError(f"expected {describe(wanted)}, not {describe(term.type)}", hint)


def _range(index: Var) -> str:
    return index.type.sort.value[0]


def _broadcast(*terms: Term) -> tuple[Term, ...]:
    reals = tuple(map(as_real, terms))
    shapes = list(dict.fromkeys(term.type.plain for term in reals if term.type.axes))
    if len(shapes) > 1:
        raise MismatchError(
            f"can't combine {describe(shapes[0])} with {describe(shapes[1])}",
            "index both, as in `table(Q[s, a] - V[s] for s in S for a in A)`",
        )
    return reals


def arithmetic(name: OpName, *args: Term) -> Term:
    """Pointwise arithmetic. Only sums and products of `Nat`s stay natural."""
    if name in ("add", "mul") and all(arg.type == NAT for arg in args):
        return Op(name, args)
    match name, _broadcast(*args):
        case "neg", (Num(x),):
            return real(-x)
        case "div", (Num(x), Num(y)) if y:
            return real(x / y)
        case _, reals:
            return Op(name, reals)


def power(base: Term, exponent: Term) -> Term:
    """A power with a natural exponent, or a negative constant one."""
    if isinstance(exponent, Num) and exponent.value < 0:
        return arithmetic("div", real(1), power(base, real(-exponent.value)))
    base, count = as_real(base), as_nat(exponent)
    if isinstance(base, Num) and isinstance(count, Num) and count.value <= limits.EXPONENT:
        value: Fraction = base.value ** int(count.value)
        if max(abs(value.numerator), value.denominator) <= 10**limits.DIGITS:
            return real(value)
    return op("pow", base, count)


def compare(name: OpName, left: Term, right: Term) -> Term:
    """One comparison."""
    if left.type == right.type == NAT:
        return op(name, left, right)
    if left.type == right.type and left.type.sort in (Sort.STATE, Sort.ACTION, Sort.BOOL):
        if name not in ("eq", "ne"):
            raise MismatchError(f"{describe(left.type)} can be compared only with == and !=")
        return op(name, left, right)
    return Op(name, _broadcast(left, right))


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    """`then if condition else otherwise`."""
    if then.type != otherwise.type or then.type.sort in (Sort.MODEL, Sort.NAT):
        then, otherwise = _broadcast(then, otherwise)
    return op("if", as_statement(condition), then, otherwise)


def index(table: Term, indices: Sequence[Term]) -> Term:
    """An entry of a table or, with fewer indices than axes, a row."""
    if table.type == DET_POLICY and len(indices) > 1:
        table = as_real(table)
    axes = table.type.axes
    if len(indices) > len(axes):
        takes = {0: "no index", 1: "one index"}.get(len(axes), f"{len(axes)} indices")
        raise MismatchError(f"{describe(table.type)} takes {takes}, not {len(indices)}")
    given = [as_type(term, Type(axis)) for term, axis in zip(indices, axes, strict=False)]
    rest = fresh_indices(axes[len(given) :], [v for x in (table, *given) for v in free_vars(x)])
    full = (*given, *rest)
    entry = at(table, full) if isinstance(table, Binder) else Index(table, full)
    return Binder("table", rest, entry) if rest else entry


def bind(kind: BinderKind, indices: Sequence[Var], body: Term) -> Term:
    """A table, sum, extremum or quantifier over some indices."""
    if kind == "table" and Type(body.type.sort, tuple(i.type.sort for i in indices)) == DET_POLICY:
        return Binder(kind, tuple(indices), as_type(body, DET_POLICY.entry))
    body = as_statement(body) if kind in ("all", "any") else as_type(as_real(body), REAL)
    if kind == "table":
        return Binder(kind, tuple(indices), body)
    for var in reversed(indices):
        body = Binder(kind, (var,), body)
    return body


def reduce_table(kind: BinderKind, table: Term) -> Term:
    """The sum or an extremum of all a table's entries."""
    table = as_real(table)
    if not table.type.axes:
        raise MismatchError(
            f"`{kind}` of a single number", f"give it a range, as in `{kind}(V[s] for s in S)`"
        )
    indices = fresh_indices(table.type.axes, free_vars(table))
    return bind(kind, indices, at(table, indices))


def resolve(name: str, args: Sequence[Term], count: Term | None) -> tuple[Word, list[Term]]:
    """The meaning of a name that fits the arguments and `n=count`, with the arguments coerced."""
    meanings = [word for word in WORDS.values() if word.name == name]
    given = [*args] if count is None else [*args, as_nat(count)]
    problems = []
    for word in meanings:
        if len(word.params) == len(given) and _iterates(word) == (count is not None):
            try:
                return word, [as_type(x, p.type) for x, p in zip(given, word.params, strict=True)]
            except MismatchError as problem:
                problems.append(problem)
    if name == "norm" and [as_real(arg).type for arg in given] == [REAL]:
        raise MismatchError("`norm` takes a table, not a number", "use `abs` for a number")
    usage = ", ".join(_usage(word) for word in meanings)
    got = " and ".join(describe(arg.type) for arg in args) or "nothing"
    scalar = any(arg.type in (REAL, NAT) for arg in args[:1]) and problems
    hint = problems[0].hint if scalar else None
    raise MismatchError(f"`{name}` can't take {got}", hint or f"it is used as {usage}")


def _iterates(word: Word) -> bool:
    return any(param.name == "n" for param in word.params)


def _usage(word: Word) -> str:
    parts = ("n=k" if param.name == "n" else str(param.type) for param in word.params)
    return f"{word.name}({', '.join(parts)})"


def derive(model: Model, parts: dict[str, Term]) -> Model:
    """A model with some of T, R and gamma replaced."""
    old = {"T": model.T, "R": model.R, "gamma": model.gamma}
    for name in parts:
        if name not in old:
            raise MismatchError(f"a model has no part `{name}`", "the parts are T, R and gamma")
    if "R" in parts and parts["R"].type.plain == QVALUE:
        axes = model.R.type.axes
        indices = fresh_indices(axes, free_vars(parts["R"]))
        parts = {**parts, "R": Binder("table", indices, at(parts["R"], indices[:2]))}
    return Model(*(as_type(parts.get(name, x), x.type.plain) for name, x in old.items()))
