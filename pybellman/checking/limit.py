"""Taking the limit of an inequality that holds for every n. Verdicts trust this module.

A weak inequality or an equation between convergent sequences holds between their limits. The limits
come from continuity, from γⁿ → 0, and from the convergence of the four Bellman operators' iterates.
"""

from __future__ import annotations

from collections.abc import Iterator

from pybellman.checking.sweeps import Sweeps
from pybellman.claims.rewrite import children, free_vars, rebuild
from pybellman.claims.terms import GAMMA, Binder, Call, Index, Op, Tendsto, Term, Var, op, real
from pybellman.claims.types import NAT, Sort

_CONTINUOUS = ("add", "sub", "mul", "neg", "abs", "max", "min")


def limits_of(prop: Term) -> Iterator[Term]:
    """What a true statement gives as one of the `Nat`s that it is quantified over grows."""
    match prop:
        case Binder("all", (var,), body):
            if var.type == NAT:
                yield from _eventually(body, var)
            yield from (Binder("all", (var,), found) for found in limits_of(body))
        case Op("implies", (premise, conclusion)):
            yield from (op("implies", premise, found) for found in limits_of(conclusion))
        case Op("and", parts):
            yield from (found for part in parts for found in limits_of(part))


def _eventually(prop: Term, n: Var) -> Iterator[Term]:
    """The consequences, without n, of a statement that holds for all large n."""
    match prop:
        case Binder("all", (var,), body) if var is not n:
            yield from (Binder("all", (var,), found) for found in _eventually(body, n))
        case Op("implies", (premise, conclusion)) if n not in free_vars(premise):
            yield from (op("implies", premise, found) for found in _eventually(conclusion, n))
        case Op("implies", (premise, conclusion)) if _comes_true(premise, n):
            yield from _eventually(conclusion, n)
        case Op("and", parts):
            yield from (found for part in parts for found in _eventually(part, n))
        case Op("le" | "lt", (low, high)) | Op("ge" | "gt", (high, low)):
            if (top := limit(high, n)) and (bottom := limit(low, n)):
                yield op("le", bottom, top)
            if top and (squeezed := _distance_to_constant(low, n)):
                yield op("implies", op("le", top, real(0)), squeezed)
        case Op("eq", (left, right)):
            if (first := limit(left, n)) and (second := limit(right, n)):
                yield op("eq", first, second)


def _distance_to_constant(term: Term, n: Var) -> Tendsto | None:
    """If the term is ‖u(n) − x‖, the statement that u tends to x."""
    match term:
        case Call(word, (Op("sub", sides),)) if word.startswith("norm_"):
            pass
        case Op("abs", (Op("sub", sides),)):
            pass
        case _:
            return None
    for moving, fixed in (sides, sides[::-1]):
        if n not in free_vars(fixed) and moving.type.plain == fixed.type.plain:
            return Tendsto(n, moving, fixed)
    return None


def limit(term: Term, n: Var) -> Term | None:
    """The limit of a real or a table as n grows, if its form shows that it has one."""
    if term.type.sort is not Sort.REAL:
        return None
    if n not in free_vars(term):
        return term
    match term:
        case Op("pow", (base, exponent)) if base is GAMMA and _grows(exponent, n):
            return real(0)
        case Op(name, args) if name in _CONTINUOUS:
            moving = range(len(args))
        case Op("if"):
            moving = range(1, 3)
        case Op("div" | "pow") | Index() | Binder():
            moving = range(1)
        case Call() if (sweeps := Sweeps.of(term)) and _grows(sweeps.count, n):
            others = op("and", sweeps.model, sweeps.start, *sweeps.policy)
            return None if n in free_vars(others) else sweeps.fixed_point
        case Call(word) if word == "lookahead" or Sweeps.of(term):
            moving = range(1, 2)
        case Call(word) if word.startswith(("norm_", "span_")):
            moving = range(1)
        case _:
            return None
    parts = []
    for position, part in enumerate(children(term)):
        found = limit(part, n) if position in moving else part
        if found is None or n in free_vars(found) or found.type.axes != part.type.axes:
            return None
        parts.append(found)
    return rebuild(term, parts)


def _grows(count: Term, n: Var) -> bool:
    match count:
        case Op("add", (x, y)) if _grows(x, n) and (_grows(y, n) or n not in free_vars(y)):
            return True
        case Op("add", (x, y)) | Op("sub", (y, x)):
            return _grows(y, n) and n not in free_vars(x)
    return count is n


def _comes_true(condition: Term, n: Var) -> bool:
    """Whether the condition holds for all large n."""
    match condition:
        case Op("le" | "lt", (low, high)) | Op("ge" | "gt", (high, low)):
            return _grows(high, n) and n not in free_vars(low)
        case Op("ne", (x, y)) | Op("not", (Op("eq", (x, y)),)):
            return _grows(x, n) and n not in free_vars(y)
    return False
