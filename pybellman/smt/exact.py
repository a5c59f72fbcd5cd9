"""The exact encoding: a claim at one size, with nothing abstracted.

`unsat` settles the claim at that size. A model is only a candidate, because z3 may answer with
irrational numbers, which are rounded; the caller confirms it in exact arithmetic.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from pybellman.claims import terms as t
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.instance import Instance
from pybellman.claims.rewrite import free_vars
from pybellman.claims.terms import GAMMA, Num, Op, Term, Var
from pybellman.claims.types import NAT, REAL, Sort, Type
from pybellman.mdp.examples import Example
from pybellman.smt.budget import Budget, Clock, GiveUp
from pybellman.smt.expansion import Expansion, Known, Value, text
from pybellman.smt.solver import Solver, Status

NATURALS = (0, 1, 2)
"""The values that `search_exact` gives to each `Nat` parameter."""

_WORK = 1_000_000


@dataclass(frozen=True)
class Search:
    """The result of looking for a counterexample at one size."""

    status: Status
    candidate: Instance | None = None
    reason: str = ""


def search_exact(claim: Claim, states: int, actions: int, budget: Budget | None = None) -> Search:
    """Look for a model of this size in which the claim is defined and fails.

    A claim about an example is searched on that example, whatever size is asked for.
    """
    clock = Clock(budget or Budget())
    naturals = [param for param in claim.params if param.type == NAT]
    props = (*claim.hypotheses, t.op("not", claim.conclusion))
    props = (*map(defined, props), *props)
    result = Search("unsat")
    try:
        for numbers in product(map(Fraction, NATURALS), repeat=len(naturals)):
            problem = _Problem(states, actions, claim.example, clock)
            problem.scope.update(zip(naturals, numbers, strict=True))
            status = problem.check(props, claim.params)
            if status == "sat":
                return Search("sat", problem.instance(claim.params))
            if status == "unknown":
                result = Search("unknown", reason="z3 reached its resource limit")
    except GiveUp as error:
        return Search("unknown", reason=str(error))
    return result


def impossible_in(example: Example, props: Sequence[Term], clock: Clock) -> bool:
    """Whether the statements contradict each other in the example, for every γ and every value."""
    return _Problem(0, 0, example, clock).check(props, ()) == "unsat"


class _Problem:
    def __init__(self, states: int, actions: int, example: Example | None, clock: Clock) -> None:
        self.scope: dict[Var, Value] = {}
        if example is not None:
            states, actions = len(example.states), len(example.actions)
            self.scope.update({t.T: Known(example.T), t.R: Known(example.R)})
        self._expansion = Expansion(states, actions, clock)
        self._clock = clock

    def check(self, props: Sequence[Term], params: Sequence[Var]) -> Status:
        expansion = self._expansion
        for prop in t.conjuncts(t.conjunction(*props)):
            match prop:
                case Op("eq", (Var() as var, Num(value)) | (Num(value), Var() as var)):
                    if var.type == REAL:
                        self.scope.setdefault(var, value)
        for var in (GAMMA, t.T, t.R, *params, *free_vars(t.conjunction(*props))):
            if var not in self.scope:
                self.scope[var] = expansion.unknown(var.type)
        expansion.require(f"(< 0.0 {text(self.scope[GAMMA])} 1.0)")
        for prop in props:
            expansion.require(expansion.value(prop, self.scope))
        self._solver = Solver(self._clock, complete=expansion.nonlinear)
        self._solver.add(expansion.lines)
        return self._solver.check(_WORK)

    def instance(self, params: Sequence[Var]) -> Instance:
        gamma, T, R = (self._read(self.scope[var], var.type) for var in (GAMMA, t.T, t.R))
        return Instance(gamma, T, R, {x.name: self._read(self.scope[x], x.type) for x in params})

    def _read(self, value: Value, type_: Type) -> Value:
        if type_.stochastic and len(type_.axes) == 1:
            row = [self._read(entry, type_.entry) for entry in value[:-1]]
            return (*row, Fraction(1) - sum(row))
        if type_.axes:
            inner = Type(type_.sort, type_.axes[1:], type_.stochastic)
            return tuple(self._read(row, inner) for row in value)
        if type_.sort is Sort.REAL:
            return value if isinstance(value, Fraction) else self._solver.real(text(value))
        if type_.sort is Sort.NAT:
            return int(value)
        return [self._solver.truth(flag) for flag in value].index(True)
