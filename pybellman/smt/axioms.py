"""What is known about each kind of atom. Every fact here is an instance of a rule in `rules.py`."""

from __future__ import annotations

from collections.abc import Iterator

from pybellman.claims.terms import Call
from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact, Relation
from pybellman.smt.poly import Atom, Point, Poly
from pybellman.smt.translate import Translator


def _fact(rule: str, data: object, relation: Relation, poly: Poly, *guards: Poly) -> Fact:
    return Fact(tuple(guard for guard in guards if guard != P.TRUE), relation, poly, rule, (), data)


def generalise(algebra: Algebra, atom: Atom, kept: int) -> Atom:
    """The atom with new variables for its arguments, except ground ones among the first `kept`."""
    args = (algebra.variable(x.sort) if i >= kept or x.free else x for i, x in enumerate(atom.args))
    return algebra.atom(atom.symbol, tuple(args))


def bounds(algebra: Algebra, atom: Atom) -> Iterator[Fact]:
    """What an atom is at least."""
    whole = P.single(atom)
    match atom.symbol.kind:
        case "max":
            bound, (body,) = algebra.open(atom)
            yield _fact("le_max", (atom, *bound), "ge", P.sub(whole, body))
        case "abs" if atom.free:
            (body,) = algebra.operands(atom)
            yield _fact("le_abs", atom, "ge", P.sub(whole, body))
            yield _fact("neg_le_abs", atom, "ge", P.add(whole, body))
        case "inv" if atom.free:
            (body,) = algebra.operands(atom)
            known = P.negate(algebra.zero(body))
            yield _fact("mul_inv", atom, "eq", P.sub(P.mul(whole, body), P.ONE), known)


def signs(algebra: Algebra, atom: Atom) -> Iterator[Fact]:
    """The range of an atom, where its form shows it."""
    symbol, whole = atom.symbol, P.single(atom)
    if symbol.nonneg and not symbol.boolean and symbol.kind != "abs" and atom != algebra.gamma:
        yield _fact("plain_nonneg", atom, "ge", whole)
    if symbol.stochastic or (symbol.boolean and atom.free):
        yield _fact("le_one", atom, "ge", P.sub(P.ONE, whole))
    if symbol.kind == "sum" and symbol.payload == (P.ONE,):
        yield _fact("one_le_card", atom, "ge", P.sub(whole, P.ONE))


def distinct(algebra: Algebra, size: Atom) -> Fact:
    """If there are fewer than two states, or actions, any two are equal."""
    x, y = (algebra.variable(size.symbol.bound[0].sort) for _ in range(2))
    few = algebra.positive(P.sub(P.constant(2), P.single(size)))
    return _fact("card_lt_two", size, "holds", algebra.same(x, y), few)


def attained(algebra: Algebra, atom: Atom) -> Fact:
    """A ground maximum is its body at some point."""
    witness = algebra.leaf(atom.symbol.bound[0].sort)
    (body,) = algebra.inside(atom, (witness,))
    return _fact("max_attained", (atom, witness), "eq", P.sub(body, P.single(atom)))


def universal(atom: Atom) -> Fact:
    """A quantified statement, under the condition that it holds."""
    return _fact("tautology", atom, "holds", P.single(atom), P.single(atom))


def counterexample(algebra: Algebra, atom: Atom, *, worst: bool) -> Fact:
    """If a ground `all` fails, it fails somewhere.

    With `worst`, a comparison is said to fail where its gap is largest. That one choice gives the
    maximum principle, and with it monotonicity and uniqueness arguments about fixed points.
    """
    fails = P.negate(P.single(atom))
    bound: list[Point] = []
    inner, asserted = atom, True
    while asserted and inner.symbol.kind == "all":
        more, (body,) = algebra.open(inner)
        bound += more
        inner, asserted = P.literal(body)
    kind = inner.symbol.kind
    if worst and all(x.sort is not Sort.NAT for x in bound):
        if kind == "and" and asserted:
            parts = algebra.operands(inner)
            one = P.negate(algebra.conjunction(*(algebra.every(bound, x) for x in parts)))
            return _fact("forall_and", (atom, bound, *parts), "holds", one, fails)
        if kind == "nonneg" or (kind == "zero" and asserted):
            (gap,) = algebra.operands(inner)
            gap = algebra.absolute(gap) if kind == "zero" else P.neg(gap) if asserted else gap
            largest = algebra.maximum(bound, gap)
            return _fact(
                "worst_case", (atom, bound, gap), "gt" if asserted else "ge", largest, fails
            )
    witness = algebra.leaf(atom.symbol.bound[0].sort)
    (body,) = algebra.inside(atom, (witness,))
    return _fact("not_forall", (atom, witness), "holds", P.negate(body), fails)


def fixed_point(translator: Translator, atom: Atom) -> Iterator[Fact]:
    """The equation of a fixed point, provided that its model and policy are valid."""
    term, whole, valid = atom.symbol.term, P.single(atom), translator.validity(atom)
    assert isinstance(term, Call)
    yield _fact(f"{term.word}_fixed", atom, "eq", P.sub(translator.image(atom), whole), valid)
    if term.word == "occupancy":
        yield _fact("occupancy_nonneg", atom, "ge", whole, valid)


def recurrence(translator: Translator, atom: Atom) -> Iterator[Fact]:
    """An iterate is its start, or the image of the iterate before it."""
    algebra, whole = translator.algebra, P.single(atom)
    steps, start, image = translator.recurrence(atom)
    yield _fact("iterate_zero", atom, "eq", P.sub(start, whole), algebra.zero(steps))
    later = algebra.nonneg(P.sub(steps, P.ONE))
    yield _fact("iterate_succ", atom, "eq", P.sub(image, whole), later)


def powers(algebra: Algebra, atom: Atom) -> Iterator[Fact]:
    """The range of a power."""
    (base, exponent), whole = algebra.operands(atom), P.single(atom)
    natural = P.TRUE if P.plainly_nonneg(exponent) else algebra.nonneg(exponent)
    nonneg, excess = algebra.nonneg(base), P.sub(base, P.ONE)
    small = algebra.nonneg(P.neg(excess))
    yield _fact("pow_nonneg", atom, "ge", whole, natural, nonneg)
    yield _fact("pow_pos", atom, "gt", whole, natural, algebra.positive(base))
    yield _fact("pow_le_one", atom, "ge", P.sub(P.ONE, whole), natural, nonneg, small)
    yield _fact("one_le_pow", atom, "ge", P.sub(whole, P.ONE), natural, algebra.nonneg(excess))
    yield _fact("pow_zero", atom, "eq", P.sub(whole, P.ONE), algebra.zero(exponent))


def power_step(algebra: Algebra, atom: Atom) -> Fact:
    """A power is the base times the power before it."""
    base, exponent = algebra.operands(atom)
    before = P.sub(exponent, P.ONE)
    gap = P.sub(P.mul(base, algebra.power(base, before)), P.single(atom))
    return _fact("pow_succ", atom, "eq", gap, algebra.nonneg(before))


def power_order(algebra: Algebra, low: Atom, high: Atom) -> Iterator[Fact]:
    """Of two powers with one exponent or one base in [0, 1], when `low` is at most `high`."""
    (base, exponent), (other_base, other) = algebra.operands(low), algebra.operands(high)
    gap = P.sub(P.single(high), P.single(low))
    if base == other_base:
        needs = base, other, P.sub(P.ONE, base), P.sub(exponent, other)
        yield _fact("pow_antitone", (low, high), "ge", gap, *map(algebra.nonneg, needs))
    elif exponent == other:
        conditions = map(algebra.nonneg, (base, other, P.sub(other_base, base)))
        yield _fact("pow_le_pow_left", (low, high), "ge", gap, *conditions)


def integer_gap(algebra: Algebra, poly: Poly) -> Iterator[Fact]:
    """An integer that is not zero is at least one away from it."""
    for side in (poly, P.neg(poly)):
        yield _fact("integer_gap", side, "ge", P.sub(side, P.ONE), algebra.positive(side))


def congruence(algebra: Algebra, equation: Atom, atom: Atom) -> Iterator[Fact]:
    """If two points are equal, one can be put for the other in an atom.

    The older is put for the newer. A policy's action is worth having in either place.
    """
    chosen = any(point.function is not None for point in equation.args)
    for old, new in (equation.args[::-1], equation.args)[: 1 + chosen]:
        if old in atom.parts and old not in new.parts:
            gap = P.sub(algebra.substitute(P.single(atom), {old: new}), P.single(atom))
            yield _fact("congruence", (equation, atom, old, new), "eq", gap, P.single(equation))
            return


def square(poly: Poly) -> Fact:
    """A square is not negative."""
    return _fact("sq_nonneg", poly, "ge", P.mul(poly, poly))


def square_bound(algebra: Algebra, poly: Poly) -> Fact:
    """A square is at most that of the largest absolute value."""
    largest = algebra.maximum(P.variables(poly), algebra.absolute(poly))
    gap = P.sub(P.mul(largest, largest), P.mul(poly, poly))
    return _fact("sq_le_sq_max", poly, "ge", gap)
