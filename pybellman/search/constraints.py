"""A hypothesis as residuals: real tables that are nowhere positive exactly when it holds.

Maxima are split, so `norm(V - W) <= c` becomes the tables `V - W - c` and `W - V - c`. Each
residual is then affine, or nearly, and Newton's method can drive it to zero.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

from pybellman.claims.rewrite import fresh, pointwise, substitute
from pybellman.claims.terms import COMPARISONS, Binder, Call, Num, Op, Term, Var, op, real
from pybellman.claims.types import NAT, REAL, Sort
from pybellman.claims.vocabulary import unfold

SLACK = Var("·slack", REAL)
"""By how much a strict inequality is made to hold."""

_Piece: TypeAlias = tuple[tuple[Var, ...], Term]
_MAX_PIECES = 12
_MAX_AXES = 4


@lru_cache(1 << 10)
def residuals(hypothesis: Term) -> tuple[Term, ...]:
    """Tables or scalars that are all at most 0 when the hypothesis holds with `SLACK` to spare."""
    pieces = _pieces(_gap(hypothesis, True), 1, ())
    return tuple(Binder("table", names, body) if names else body for names, body in pieces)


def _gap(prop: Term, wanted: bool) -> Term:
    """A real that is at most 0 when `prop` has the wanted truth."""
    match prop:
        case Call():
            return _gap(unfold(prop), wanted)
        case Op("not", (inner,)):
            return _gap(inner, not wanted)
        case Op("implies", (premise, conclusion)) if wanted:
            return op("if", premise, _gap(conclusion, True), real(0))
        case Op("implies", (premise, conclusion)):
            return op("max", _gap(premise, True), _gap(conclusion, False))
        case Op("and" | "or" as name, (first, *rest)):
            gap = _gap(first, wanted)
            for part in rest:
                gap = op("max" if (name == "and") == wanted else "min", gap, _gap(part, wanted))
            return gap
        case Binder("all" | "any" as kind, (var,), body) if var.type != NAT:
            return Binder("max" if (kind == "all") == wanted else "min", (var,), _gap(body, wanted))
        case Op(name, (x, y)) if name in COMPARISONS and x.type.sort in (Sort.REAL, Sort.NAT):
            if x.type.axes or y.type.axes:
                return _gap(pointwise(prop), wanted)
            return _comparison_gap(name if wanted else _OPPOSITE[name], x, y)
    return op("if", prop, real(int(not wanted)), real(int(wanted)))


_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}


def _comparison_gap(relation: str, x: Term, y: Term) -> Term:
    slack: Term = SLACK
    if x.type == NAT:
        x, y, slack = op("cast", x), op("cast", y), real(1)
    excess = op("sub", y, x) if relation in ("ge", "gt") else op("sub", x, y)
    match relation:
        case "eq":
            return op("max", excess, op("neg", excess))
        case "ne":
            return op("if", op("eq", x, y), op("add", excess, slack), real(0))
        case "lt" | "gt":
            return op("add", excess, slack)
    return excess


def _pieces(term: Term, sign: int, outer: tuple[Var, ...]) -> list[_Piece]:
    """Terms, each with further indices of its own, whose maximum is `sign * term`."""
    found: list[_Piece] = []
    upper = "max" if sign > 0 else "min"
    match term:
        case Call():
            return _pieces(unfold(term), sign, outer)
        case Op("neg", (x,)):
            return _pieces(x, -sign, outer)
        case Op("abs", (x,)) if sign > 0:
            found = _pieces(x, 1, outer) + _pieces(x, -1, outer)
        case Op(name, (x, y)) if name == upper:
            found = _pieces(x, sign, outer) + _pieces(y, sign, outer)
        case Op("mul", (Num(value) as factor, x)) if value > 0:
            found = [(names, op("mul", factor, p)) for names, p in _pieces(x, sign, outer)]
        case Op("add" | "sub" as name, (x, y)):
            found = [
                (left + right, op("add", p, q))
                for left, p in _pieces(x, sign, outer)
                for right, q in _pieces(y, sign if name == "add" else -sign, outer + left)
            ]
        case Op("if", (test, x, Num() as y)) if sign > 0:
            found = [(names, op("if", test, p, y)) for names, p in _pieces(x, sign, outer)]
        case Binder(kind, (var,), body) if kind == upper and len(outer) < _MAX_AXES:
            own = fresh(var.type, outer, "·i")
            inner = _pieces(substitute(body, {var: own}), sign, (*outer, own))
            found = [((own, *names), p) for names, p in inner]
    if 0 < len(found) <= _MAX_PIECES:
        return found
    return [((), term if sign > 0 else op("neg", term))]
