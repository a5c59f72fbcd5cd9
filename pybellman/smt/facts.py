"""Facts: what the prover knows, each with the rule and the premises that it came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from pybellman.claims.types import Sort
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra, Substitution
from pybellman.smt.poly import Atom, Point, Poly

Relation: TypeAlias = Literal["ge", "gt", "eq", "holds"]


@dataclass(frozen=True, eq=False)
class Fact:
    """For all values of its variables that meet the `guards`, `poly` is ≥ 0, > 0, = 0 or true.

    `rule` is a key of `rules.RULES`, or one of these moves of logic: `assumption`, `instance` (a
    premise at the points in `data`), `clause` (a part of a premise) and `combination` (a sum of
    multiples of the premises).
    """

    guards: tuple[Poly, ...]
    relation: Relation
    poly: Poly
    rule: str
    premises: tuple[Fact, ...] = ()
    data: Any = None

    @cached_property
    def variables(self) -> tuple[Point, ...]:
        """The variables. A fact with none is ground."""
        return P.variables(self.poly, *self.guards)


def ancestors(facts: Sequence[Fact]) -> list[Fact]:
    """The facts and all that they rest on, premises first."""
    found: dict[Fact, None] = {}

    def visit(fact: Fact) -> None:
        if fact not in found:
            for premise in fact.premises:
                visit(premise)
            found[fact] = None

    for fact in facts:
        visit(fact)
    return list(found)


def is_trivial(fact: Fact) -> bool:
    """Whether the fact says nothing."""
    value = P.value_of(fact.poly)
    true = value is not None and {"ge": value >= 0, "eq": value == 0}.get(fact.relation, value > 0)
    return true or P.FALSE in fact.guards


def instance(algebra: Algebra, fact: Fact, values: Substitution) -> Fact:
    """The fact at these points. An integer put for a natural number must be shown to be one."""
    integers = [algebra.cast(x) for x in values.values() if x.sort is Sort.NAT]
    guards = [algebra.nonneg(x) for x in integers if not P.plainly_nonneg(x)]
    guards += (algebra.substitute(guard, values) for guard in fact.guards)
    kept = tuple(guard for guard in dict.fromkeys(guards) if guard != P.TRUE)
    poly = algebra.substitute(fact.poly, values)
    return Fact(kept, fact.relation, poly, "instance", (fact,), dict(values))


def clauses(algebra: Algebra, fact: Fact) -> Iterator[Fact]:
    """A fact taken apart as far as conjunctions, implications and `all` allow."""
    if fact.relation != "holds":
        yield _specialise(algebra, fact)
        return
    for guards, relation, poly, path in _split(algebra, fact.guards, fact.poly, ()):
        yield _specialise(algebra, Fact(guards, relation, poly, "clause", (fact,), path))


def _split(
    algebra: Algebra, guards: tuple[Poly, ...], truth: Poly, path: tuple[Any, ...]
) -> Iterator[tuple[tuple[Poly, ...], Relation, Poly, tuple[Any, ...]]]:
    """Each clause, with the quantified atoms that were opened to reach it and their variables."""
    if P.value_of(truth) is not None:
        if truth == P.FALSE:
            yield guards, "holds", truth, path
        return
    atom, asserted = P.literal(truth)
    match atom.symbol.kind, asserted:
        case "nonneg", True:
            yield guards, "ge", algebra.operands(atom)[0], path
        case "nonneg", False:
            yield guards, "gt", P.neg(algebra.operands(atom)[0]), path
        case "zero", True:
            yield guards, "eq", algebra.operands(atom)[0], path
        case "and", True:
            for part in algebra.operands(atom):
                yield from _split(algebra, guards, part, path)
        case "and", False:
            *conditions, last = algebra.operands(atom)
            more = tuple(part for x in conditions for part in conjuncts(algebra, x))
            yield from _split(algebra, guards + more, P.negate(last), path)
        case "all", True:
            (variable,), (body,) = algebra.open(atom)
            yield from _split(algebra, guards, body, (*path, (atom, variable)))
        case _:
            yield guards, "holds", truth, path


def conjuncts(algebra: Algebra, truth: Poly) -> Iterator[Poly]:
    """The parts of a truth value that is not constant."""
    atom, asserted = P.literal(truth)
    if asserted and atom.symbol.kind == "and":
        for part in algebra.operands(atom):
            yield from conjuncts(algebra, part)
    else:
        yield truth


def _specialise(algebra: Algebra, fact: Fact) -> Fact:
    """The fact without a variable that one of its guards fixes."""
    if P.TRUE in fact.guards:
        fact = replace(fact, guards=tuple(guard for guard in fact.guards if guard != P.TRUE))
    for guard in fact.guards:
        if guard != P.FALSE and (found := P.literal(guard))[1] and found[0].symbol.kind == "same":
            for variable, other in (found[0].args, found[0].args[::-1]):
                if variable in fact.variables and variable not in other.parts:
                    return _specialise(algebra, instance(algebra, fact, {variable: other}))
    return fact


def integral(algebra: Algebra, fact: Fact, bound: Sequence[Point], weight: Poly) -> Fact:
    """The sum over `bound` of `weight` times the fact.

    Unless the fact is an equation, the weight must be one product that is plainly not negative.
    Guards that mention `bound` need hold only where the weight is not zero.
    """
    assert fact.relation == "eq" or P.plainly_nonneg(weight)
    guards = [guard for guard in fact.guards if set(P.variables(guard)).isdisjoint(bound)]
    if (rest := algebra.every(bound, met(algebra, fact, bound, weight))) != P.TRUE:
        guards.append(rest)
    poly = algebra.total(bound, P.mul(weight, fact.poly))
    relation: Relation = "eq" if fact.relation == "eq" else "ge"
    rule = "sum_eq_zero" if relation == "eq" else "sum_nonneg"
    return Fact(tuple(guards), relation, poly, rule, (fact,), (tuple(bound), weight))


def met(algebra: Algebra, fact: Fact, bound: Sequence[Point], weight: Poly) -> Poly:
    """That the guards which mention `bound` hold, unless a factor of the weight is zero."""
    inner = [guard for guard in fact.guards if not set(P.variables(guard)).isdisjoint(bound)]
    if not inner:
        return P.TRUE
    ((factors, _),) = weight
    support = [algebra.positive(P.single(x)) for x in factors if x.symbol.nonneg]
    left = algebra.conjunction(*(guard for guard in inner if guard not in support))
    return algebra.disjunction(*map(P.negate, support), left)


def strict_integral(algebra: Algebra, summed: Fact) -> Fact:
    """An `integral` of a strict inequality is strict if the weights are not all zero."""
    bound, weight = summed.data
    mass = algebra.positive(algebra.total(bound, weight))
    guards = summed.guards if mass == P.TRUE else (*summed.guards, mass)
    return Fact(guards, "gt", summed.poly, "sum_pos", summed.premises, summed.data)


def one_term(summed: Fact) -> Fact:
    """Each term of an `integral` of an inequality is at most the whole."""
    (fact,), (_, weight) = summed.premises, summed.data
    poly = P.sub(summed.poly, P.mul(weight, fact.poly))
    return Fact(summed.guards, "ge", poly, "single_le_sum", summed.premises, summed.data)


def coefficient(fact: Fact, atom: Atom) -> Any:
    """The atom's coefficient, if it is a term of the fact by itself and occurs in no other."""
    terms = [term for term in fact.poly if atom in term[0]]
    alone = fact.relation != "holds" and len(terms) == 1 and len(terms[0][0]) == 1
    return terms[0][1] if alone else None


def chain(fact: Fact, atom: Atom, bound: Fact) -> Fact | None:
    """If the fact bounds the atom from above, that it bounds what `bound` puts below the atom."""
    times = coefficient(fact, atom)
    if times > 0 and fact.relation != "eq":
        return None
    poly = P.add(P.neg(fact.poly) if times > 0 else fact.poly, P.scale(bound.poly, abs(times)))
    relation: Relation = "gt" if fact.relation == "gt" else "ge"
    return Fact(fact.guards, relation, poly, "combination", (fact, bound))


def product(left: Fact, right: Fact) -> Fact:
    """The product of two inequalities."""
    guards = tuple(dict.fromkeys(left.guards + right.guards))
    return Fact(guards, "ge", P.mul(left.poly, right.poly), "mul_nonneg", (left, right))
