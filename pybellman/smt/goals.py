"""Goals, and the ways to reduce one to others: logic, induction and convergence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from pybellman.claims import terms as t
from pybellman.claims.rewrite import (
    at,
    bound,
    free_vars,
    fresh,
    fresh_indices,
    substitute,
    subterms,
    transform,
)
from pybellman.claims.terms import Binder, Call, Index, Iterate, Num, Op, Tendsto, Term, Var
from pybellman.claims.types import BOOL, NAT, REAL
from pybellman.claims.vocabulary import unfold
from pybellman.smt.translate import is_index

_MOST_CASES = 4


@dataclass(frozen=True)
class Goal:
    """The conclusion follows from the hypotheses, for all values of the free variables.

    There has already been an induction on those in `settled`.
    """

    hypotheses: tuple[Term, ...]
    conclusion: Term
    settled: tuple[Var, ...] = ()

    @property
    def variables(self) -> tuple[Var, ...]:
        """The free variables."""
        return free_vars(t.op("and", self.conclusion, *self.hypotheses))

    def then(self, conclusion: Term, *hypotheses: Term) -> Goal:
        """Another conclusion, from these hypotheses too."""
        return Goal(self.hypotheses + hypotheses, conclusion, self.settled)

    def at(self, var: Var, value: Term) -> Goal:
        """The goal at one value of a variable."""
        conclusion, *hypotheses = (
            substitute(prop, {var: value}) for prop in (self.conclusion, *self.hypotheses)
        )
        return Goal(tuple(hypotheses), conclusion, self.settled)


@dataclass(frozen=True)
class Reduction:
    """By `rule`, applied to `terms`, a goal follows from `goals`."""

    rule: str
    goals: tuple[Goal, ...]
    terms: tuple[Term, ...] = ()


def simplification(goal: Goal) -> Reduction | None:
    """A reduction that loses nothing."""
    match goal.conclusion:
        case Op("and", parts):
            return Reduction("split", tuple(map(goal.then, parts)))
        case Op("implies", (premise, conclusion)):
            return Reduction("suppose", (goal.then(conclusion, premise),))
        case Op("eq", (left, right)) if left.type == BOOL:
            return Reduction("iff", (goal.then(right, left), goal.then(left, right)))
        case Binder("all", (var,), body) if any(x.type == NAT for x in subterms(body)):
            new = fresh(var.type, goal.variables, var.name)
            return Reduction("fix", (goal.then(substitute(body, {var: new})),), (new,))
    for var in _worth_splitting(goal):
        if var in goal.variables and _frees(goal, var):
            later = goal.at(var, t.op("add", var, t.nat(1)))
            return Reduction("cases", (goal.at(var, t.nat(0)), later), (var,))
    return None


def _worth_splitting(goal: Goal) -> Iterator[Var]:
    """Natural numbers that a little is taken from, or that a hypothesis keeps small."""
    for term in subterms(goal.conclusion, *goal.hypotheses):
        if term.type == NAT and (found := _offset(term)) and -_MOST_CASES <= found[1] < 0:
            yield found[0]
    for prop in t.conjuncts(t.conjunction(*goal.hypotheses)):
        match prop:
            case Op("eq" | "le" | "lt", (left, Num(top))) if top <= _MOST_CASES:
                if (found := _offset(left)) and 0 <= found[1] <= top:
                    yield found[0]


def _offset(term: Term) -> tuple[Var, Fraction] | None:
    """The term as a `Nat` variable plus a number, if it is one."""
    match term:
        case Var() if term.type == NAT:
            return term, Fraction(0)
        case Op("cast", (inner,)):
            return _offset(inner)
        case Op("add" | "sub" as sign, (inner, Num(value))) if found := _offset(inner):
            return found[0], found[1] + (value if sign == "add" else -value)
    return None


def _frees(goal: Goal, var: Var) -> bool:
    """Whether no binder reuses the variable's name, so that substitution reaches all of it."""
    props = (goal.conclusion, *goal.hypotheses)
    return all(var not in bound(term) for term in subterms(*props))


def shortcuts(goal: Goal) -> Iterator[Reduction]:
    """Reductions to try before the goal itself.

    A square under a sum is often bounded as a whole, which expanding it would obscure.
    """
    match goal.conclusion:
        case Op("le" | "lt", (small, _)) | Op("ge" | "gt", (_, small)):
            sums = [x for x in subterms(small) if isinstance(x, Binder) and x.kind == "sum"]
        case _:
            return
    if any(map(_is_expanded_square, subterms(*sums))):
        yield Reduction("sq_abs", (goal.then(transform(goal.conclusion, _square_of_abs)),))


def _is_expanded_square(term: Term) -> bool:
    match term:
        case Op("pow", (Op("abs") | Var() | Index(Var()), _)):
            return False
    return isinstance(term, Op) and term.op == "pow" and term.args[1] is t.nat(2)


def _square_of_abs(term: Term) -> Term:
    if isinstance(term, Op) and _is_expanded_square(term):
        return t.op("pow", t.op("abs", term.args[0]), term.args[1])
    return term


def alternatives(goal: Goal) -> Iterator[Reduction]:
    """Reductions to try when the goal doesn't follow directly."""
    if isinstance(goal.conclusion, Tendsto):
        yield from _convergence(goal, goal.conclusion)
    for var in free_vars(goal.conclusion):
        if var.type == NAT and var not in goal.settled:
            yield _induction(goal, var)
    yield from _generalisation(goal)


def _generalisation(goal: Goal) -> Iterator[Reduction]:
    """A claim about many steps may be easier for any number of them."""
    counts = [_count(term) for term in subterms(goal.conclusion)]
    least = min((x.value for x in counts if isinstance(x, Num) and x.value > 2), default=None)
    if least is None:
        return
    names = [x for x in subterms(goal.conclusion, *goal.hypotheses) if isinstance(x, Var)]
    var = fresh(NAT, names, "n")

    def general(term: Term) -> Term:
        if isinstance(term, Num) and term.type == NAT and term.value >= least:
            return t.op("add", var, t.nat(int(term.value - least))) if term.value > least else var
        return term

    wider = transform(goal.conclusion, general)
    terms = Binder("table", (var,), wider), t.nat(int(least))
    yield Reduction("generalise", (goal.then(Binder("all", (var,), wider)),), terms)


def _count(term: Term) -> Term | None:
    iterate = unfold(term) if isinstance(term, Call) else term
    return iterate.count if isinstance(iterate, Iterate) else None


def _induction(goal: Goal, var: Var) -> Reduction:
    """The hypothesis is as general in states and actions as the other hypotheses allow."""
    fixed = [prop for prop in goal.hypotheses if var not in free_vars(prop)]
    varying = [prop for prop in goal.hypotheses if prop not in fixed]
    statement = t.implies(t.conjunction(*varying), goal.conclusion)
    pinned = free_vars(t.op("and", *fixed))
    general = [x for x in free_vars(statement) if is_index(x) and x.type != NAT and x not in pinned]
    for index in reversed(general):
        statement = Binder("all", (index,), statement)
    base = Goal(tuple(fixed), substitute(statement, {var: t.nat(0)}), (*goal.settled, var))
    step = base.then(substitute(statement, {var: t.op("add", var, t.nat(1))}), statement)
    return Reduction("induction", (base, step), (var, statement, *general))


def distance(left: Term, right: Term) -> Term:
    """The largest difference between two reals or tables."""
    gap = t.op("sub", left, right)
    indices = fresh_indices(gap.type.axes, free_vars(gap))
    result: Term = t.op("abs", at(gap, indices))
    for index in reversed(indices):
        result = Binder("max", (index,), result)
    return result


def _convergence(goal: Goal, limit: Tendsto) -> Iterator[Reduction]:
    var = fresh(NAT, goal.variables)
    now, later = (
        distance(substitute(limit.body, {limit.var: k}), limit.limit)
        for k in (var, t.op("add", var, t.nat(1)))
    )
    shrinks = Binder("all", (var,), t.op("le", later, t.op("mul", t.GAMMA, now)))
    needs: list[Term] = [t.op("lt", t.real(0), t.GAMMA), t.op("lt", t.GAMMA, t.real(1)), shrinks]
    terms = Binder("table", (limit.var,), limit.body), limit.limit, t.GAMMA
    yield Reduction("tendsto_of_contracting", tuple(goal.then(x) for x in needs), terms)
    for prop in (part for hypothesis in goal.hypotheses for part in t.conjuncts(hypothesis)):
        match prop:
            case Binder("all", (step,), Op("le" | "lt", (_, top))) if step.type == NAT:
                if top.type == REAL:
                    bound_ = substitute(top, {step: var})
                    within = Binder("all", (var,), t.op("le", now, bound_))
                    others = tuple(x for x in goal.hypotheses if prop not in t.conjuncts(x))
                    vanishes = Goal(others, Tendsto(var, bound_, t.real(0)), goal.settled)
                    yield Reduction("squeeze", (vanishes, goal.then(within)))
