"""Polynomials with rational coefficients over atoms: the prover's only kind of expression.

A truth value is a polynomial too, equal to 1 or 0: a Boolean atom, one minus it, or a constant.
Points, symbols and atoms are interned by an `Algebra`. They are integers in order of creation, so
they hash and sort at full speed, and the same way in every run.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias

from gmpy2 import mpq

from pybellman.claims.terms import Term, Var
from pybellman.claims.types import Sort
from pybellman.smt.budget import GiveUp

Kind: TypeAlias = Literal[
    "given", "fix", "iterate", "cast", "sum", "max", "abs", "inv", "pow",
    "nonneg", "zero", "same", "and", "all", "statement", "key",
]  # fmt: skip
BOOLEAN: tuple[Kind, ...] = ("nonneg", "zero", "same", "and", "all", "statement")

_MOST_TERMS = 4000


class Point(int):
    """A state, action or natural number: a leaf, `function[argument]`, or a `Nat` polynomial."""

    sort: Sort
    name: str = ""
    function: Var | None = None
    argument: Point | None = None
    poly: Poly | None = None
    parts: frozenset[Point]
    """The point itself and every point inside it."""
    free: frozenset[Point]
    """The leaves inside it that are variables rather than constants."""


class Symbol(int):
    """A function of points.

    Either it stands for `term`, whose `inputs` are its first arguments and whose indices are the
    rest, or it is the operation `kind` on `payload`, a closed expression in `slots` that may
    bind `bound`.
    """

    kind: Kind
    term: Term | None = None
    inputs: tuple[Var, ...] = ()
    slots: tuple[Point, ...] = ()
    bound: tuple[Point, ...] = ()
    payload: tuple[Poly, ...] = ()
    boolean: bool = False
    nonneg: bool = False
    stochastic: bool = False
    """It sums to 1 over its last argument."""
    depth: int = 0
    """How many sums are nested in it."""


class Atom(int):
    """A symbol applied to points."""

    symbol: Symbol
    args: tuple[Point, ...]
    parts: frozenset[Point]
    free: frozenset[Point]


Monomial: TypeAlias = tuple[Atom, ...]
Poly: TypeAlias = tuple[tuple[Monomial, Any], ...]

UNIT = mpq(1)
ZERO: Poly = ()
ONE: Poly = (((), UNIT),)
FALSE, TRUE = ZERO, ONE


def constant(value: Any) -> Poly:
    """A rational constant."""
    return (((), mpq(value)),) if value else ZERO


def single(*factors: Atom) -> Poly:
    """The product of atoms."""
    return ((monomial(factors), UNIT),)


def monomial(factors: Iterable[Atom]) -> Monomial:
    """Factors in order, with a repeated truth value kept once."""
    ordered = sorted(factors)
    if len(set(ordered)) == len(ordered):
        return tuple(ordered)
    return tuple(x for i, x in enumerate(ordered) if not (x.symbol.boolean and x in ordered[:i]))


def collect(terms: Iterable[tuple[Monomial, Any]]) -> Poly:
    """The sum of terms."""
    total: dict[Monomial, Any] = {}
    for mono, coefficient in terms:
        total[mono] = total[mono] + coefficient if mono in total else coefficient
    if len(total) > _MOST_TERMS:
        raise GiveUp("an expression is too large to expand")
    return tuple(sorted(term for term in total.items() if term[1]))


def add(*polys: Poly) -> Poly:
    """The sum."""
    return collect(term for poly in polys for term in poly)


def scale(poly: Poly, factor: Any) -> Poly:
    """A rational multiple."""
    return tuple((mono, coefficient * factor) for mono, coefficient in poly) if factor else ZERO


def neg(poly: Poly) -> Poly:
    """The opposite."""
    return scale(poly, -1)


def sub(left: Poly, right: Poly) -> Poly:
    """The difference."""
    return add(left, neg(right))


def mul(*polys: Poly) -> Poly:
    """The product."""
    result = ONE
    for poly in polys:
        if len(result) * len(poly) > 4 * _MOST_TERMS:
            raise GiveUp("an expression is too large to expand")
        if result is ONE:
            result = poly
        else:
            result = collect((monomial(m + n), c * d) for m, c in result for n, d in poly)
    return result


def negate(truth: Poly) -> Poly:
    """The negation of a truth value."""
    return sub(ONE, truth)


def literal(truth: Poly) -> tuple[Atom, bool]:
    """The atom of a truth value that is not constant, and whether it is asserted or denied."""
    return truth[-1][0][0], len(truth) == 1


def value_of(poly: Poly) -> Any:
    """The value of a constant, and None for anything else."""
    if not poly:
        return mpq(0)
    return None if poly[-1][0] else poly[0][1]


def atoms(*polys: Poly) -> Iterator[Atom]:
    """Each occurrence of an atom, without looking inside atoms."""
    return (atom for poly in polys for mono, _ in poly for atom in mono)


def variables(*polys: Poly) -> tuple[Point, ...]:
    """The free variables, oldest first."""
    return tuple(sorted({point for atom in atoms(*polys) for point in atom.free}))


def unsigned(mono: Monomial) -> Monomial:
    """The factors whose form does not show that they are at least zero."""
    return tuple(x for x in dict.fromkeys(mono) if not x.symbol.nonneg and mono.count(x) % 2)


def plainly_nonneg(poly: Poly) -> bool:
    """Whether the form of each term shows that it is at least zero."""
    return all(coefficient > 0 and not unsigned(mono) for mono, coefficient in poly)


def is_integer(poly: Poly) -> bool:
    """Whether it is built from natural numbers with integer coefficients."""
    whole = all(coefficient.denominator == 1 for _, coefficient in poly)
    return whole and all(atom.symbol.kind == "cast" for atom in atoms(poly))
