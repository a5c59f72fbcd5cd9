"""Side conditions: what must hold for a term to have a value.

Lean and z3 give x / 0 a value, and a model that is not an MDP may have no fixed point. So a verdict
on a term counts only where `defined(term)` holds. Connectives guard what follows them, as in
Python: in `x != 0 and 1 / x > 1` nothing is divided by zero.
"""

from __future__ import annotations

from functools import lru_cache

from pybellman.claims.rewrite import children, free_vars, pointwise, substitute
from pybellman.claims.terms import (
    GAMMA,
    TRUE,
    Binder,
    Call,
    Iterate,
    Model,
    Num,
    Op,
    Tendsto,
    Term,
    Var,
    conjunction,
    conjuncts,
    implies,
    op,
    real,
)
from pybellman.claims.types import DIST, KERNEL, NAT, POLICY, Type
from pybellman.claims.vocabulary import call, parameters_of

_PREDICATES = {DIST: "is_distribution", POLICY: "is_policy", KERNEL: "is_kernel"}


def promise(term: Term, type_: Type) -> Term:
    """What a type promises beyond its shape, said of a term: that it is a policy, for example."""
    return call(_PREDICATES[type_], term) if type_.stochastic else TRUE


def fits(term: Term, type_: Type) -> Term:
    """What must be shown before a term of the right shape can serve as a `type_`."""
    return TRUE if term.type == type_ else promise(term, type_)


@lru_cache(1 << 14)
def defined(term: Term) -> Term:
    """A statement that holds exactly when the term has a value.

    It is a conjunction, and each part has a value whenever the parts before it hold.
    """
    match term:
        case Op("and", parts):
            return _in_turn(parts, parts)
        case Op("or", parts):
            return _in_turn(parts, tuple(op("not", part) for part in parts))
        case Op("implies", parts):
            return _in_turn(parts, parts)
        case Op("if", (test, then, otherwise)):
            branches = implies(test, defined(then)), implies(op("not", test), defined(otherwise))
            return conjunction(defined(test), *branches)
        case Binder(_, names, body):
            return _for_all(names, defined(body))
        case Tendsto(var, body, limit):
            return conjunction(_for_all((var,), defined(body)), defined(limit))
        case Iterate():
            return conjunction(defined(term.count), defined(term.start), _each_step(term))
    return conjunction(*map(defined, children(term)), _own_condition(term))


def _own_condition(term: Term) -> Term:
    match term:
        case Op("div", (_, Num(value))) if value:
            return TRUE
        case Op("div", (_, divisor)) if divisor.type.axes:
            return pointwise(op("gt", op("abs", divisor), real(0)))
        case Op("div", (_, divisor)):
            return op("ne", divisor, real(0))
        case Op("sub", (x, y)) if term.type == NAT:
            return op("le", y, x)
        case Model(T, _, gamma) if gamma is GAMMA:
            return fits(T, KERNEL)
        case Model(T, _, gamma):
            return conjunction(fits(T, KERNEL), op("lt", real(0), gamma), op("lt", gamma, real(1)))
        case Call():
            return conjunction(*(fits(x, param.type) for param, x in parameters_of(term).items()))
    return TRUE


def _in_turn(parts: tuple[Term, ...], guards: tuple[Term, ...]) -> Term:
    return conjunction(
        *(implies(conjunction(*guards[:i]), defined(part)) for i, part in enumerate(parts))
    )


def _for_all(names: tuple[Var, ...], condition: Term) -> Term:
    parts = []
    for part in conjuncts(condition):
        closed = part
        for var in reversed(names):
            if var in free_vars(closed):
                closed = Binder("all", (var,), closed)
        parts.append(closed)
    return conjunction(*parts)


def _each_step(term: Iterate) -> Term:
    """The body is defined at each iterate that it is applied to."""
    current = Iterate(term.var, term.step, term.body, term.step, term.start)
    condition = substitute(defined(term.body), {term.var: current})
    return _for_all((term.step,), implies(op("lt", term.step, term.count), condition))
