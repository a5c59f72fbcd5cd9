"""Limits on users' claims. They are far above real use, and keep every checker's work bounded."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from math import prod

from pybellman.claims.rewrite import children, depth, free_vars, size
from pybellman.claims.terms import Iterate, Num, Op, Term
from pybellman.claims.types import ACTION, STATE

FILE_BYTES = 50_000_000
SOURCE_CHARACTERS = 1_000_000
PARAMETERS = 30
STEPS = 200
NESTING = 80
NODES = 5_000
INDICES = 8
DIGITS = 100
EXPONENT = 1_000


def excess(term: Term) -> str | None:
    """Which limit the term passes, if any. Its subterms must be within the limits."""
    if depth(term) > NESTING:
        return f"this expression is nested more than {NESTING} deep"
    if size(term) > NODES:
        return f"written out, this expression has more than {NODES:,} parts"
    if sum(var.type in (STATE, ACTION) for var in free_vars(term)) > INDICES:
        return f"this expression depends on more than {INDICES} states and actions at once"
    if _degree(term) > EXPONENT:
        return f"exponents and iteration counts, multiplied when nested, may reach {EXPONENT:,}"
    return None


@lru_cache(1 << 14)
def _degree(term: Term) -> Fraction:
    inner = max(map(_degree, children(term)), default=Fraction(1))
    match term:
        case Op("pow", (_, count)):
            return inner * max(_magnitude(count), Fraction(1))
        case Iterate(count=count):
            return max(_degree(term.body) * _magnitude(count), inner)
    return inner


def _magnitude(count: Term) -> Fraction:
    """A bound on a `Nat` expression when its variables are 1."""
    match count:
        case Num(value):
            return value
        case Op("mul", args):
            return Fraction(prod(map(_magnitude, args)))
        case Op(_, args):
            return sum(map(_magnitude, args), Fraction(0))
    return Fraction(1)
