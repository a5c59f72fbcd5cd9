"""The limit of a sequence in closed form, where the course's theorems give it.

Iterates of a Bellman operator tend to its fixed point from any bounded start, powers of a number
smaller than 1 tend to 0, and continuous operations pass to the limit. `confirm` relies on this.
"""

from __future__ import annotations

from pybellman.claims.rewrite import children, free_vars, rebuild
from pybellman.claims.terms import (
    Binder,
    Call,
    Fix,
    Index,
    Iterate,
    Num,
    Op,
    Tendsto,
    Term,
    Var,
    conjunction,
    op,
    real,
)
from pybellman.claims.vocabulary import unfold

_CONTRACTIONS = ("bellman", "bellman_policy", "bellman_q", "bellman_policy_q")
_CONTINUOUS = ("add", "sub", "mul", "neg", "abs", "max", "min")


class _NoClosedForm(Exception):
    pass


def closed_form(statement: Tendsto) -> tuple[Term, Term] | None:
    """A condition, and a finite statement that is equivalent when the condition holds."""
    conditions: list[Term] = []
    try:
        value = _limit(statement.body, statement.var, conditions)
    except _NoClosedForm:
        return None
    return conjunction(*conditions), op("eq", value, statement.limit)


def _limit(term: Term, k: Var, conditions: list[Term]) -> Term:
    if k not in free_vars(term):
        return term
    match term:
        case Call():
            return _limit(unfold(term), k, conditions)
        case Op("pow", (base, exponent)) if k not in free_vars(base) and _grows(exponent, k):
            conditions.append(op("lt", op("abs", base), real(1)))
            return op("mul", real(0), base)
        case Op("pow", (base, exponent)) if k not in free_vars(exponent):
            return op("pow", _limit(base, k, conditions), exponent)
        case Op("div", (top, bottom)):
            divisor = _limit(bottom, k, conditions)
            conditions.append(op("gt", op("abs", divisor), real(0)))
            return op("div", _limit(top, k, conditions), divisor)
        case Op(name, _) if name in _CONTINUOUS:
            return rebuild(term, [_limit(part, k, conditions) for part in children(term)])
        case Index(table, indices) if all(k not in free_vars(index) for index in indices):
            return Index(_limit(table, k, conditions), indices)
        case Binder(kind, names, body):
            inner: list[Term] = []
            value = Binder(kind, names, _limit(body, k, inner))
            condition = conjunction(*inner)
            for index in names:
                condition = Binder("all", (index,), condition)
            conditions.append(condition)
            return value
        case Iterate(var, step, Call(word, (model, argument, *rest)) as body, count, start) if (
            word in _CONTRACTIONS
            and argument is var
            and _grows(count, k)
            and all({k, var, step}.isdisjoint(free_vars(part)) for part in (model, *rest))
        ):
            _limit(start, k, conditions)
            return Fix(var, body)
    raise _NoClosedForm


def _grows(natural: Term, k: Var) -> bool:
    """Whether a natural number tends to infinity with k."""
    match natural:
        case Op("add", (x, y)):
            return _grows(x, k) or _grows(y, k)
        case Op("sub", (x, y)):
            return _grows(x, k) and k not in free_vars(y)
        case Op("mul", (Num(value), x)) | Op("mul", (x, Num(value))):
            return value > 0 and _grows(x, k)
    return natural is k
