"""The only place that can say an instance breaks a claim. It uses exact arithmetic alone.

Nothing here trusts the search: the instance is checked to be an MDP with arguments of the right
types, and the claim is evaluated afresh.
"""

from __future__ import annotations

from enum import Enum
from fractions import Fraction

from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.instance import Instance
from pybellman.claims.terms import Term, conjunction, conjuncts
from pybellman.claims.types import KERNEL, REAL, REWARD, Sort, Type
from pybellman.search.arithmetic import Undetermined
from pybellman.search.batch import MORE_NATURALS, Batch
from pybellman.search.exact import to_batch
from pybellman.search.graph import footprint

_AFFORDABLE = 200_000


class Status(Enum):
    """What one instance shows about a claim."""

    VIOLATED = "violated"
    """The hypotheses hold, everything is defined, and the conclusion is false."""
    UNDEFINED = "undefined"
    """The hypotheses that are defined hold, but one of them or the conclusion is not defined."""
    HOLDS = "holds"
    """The hypotheses and the conclusion are defined and true."""
    EXCLUDED = "excluded"
    """It is not a valid instance, or a hypothesis is false."""
    UNDECIDED = "undecided"
    """Evaluation can't tell, as with a quantifier over all naturals."""


def judge(claim: Claim, instance: Instance) -> Status:
    """Evaluate a claim on an instance from any source."""
    if not is_valid(claim, instance):
        return Status.EXCLUDED
    status = _judge(claim, to_batch(instance, claim.params))
    if status is Status.UNDECIDED:
        whole = conjunction(*claim.hypotheses, claim.conclusion)
        if footprint(whole, instance.states, instance.actions, MORE_NATURALS, 1) < _AFFORDABLE:
            return _judge(claim, to_batch(instance, claim.params, MORE_NATURALS))
    return status


def _judge(claim: Claim, batch: Batch) -> Status:
    hypotheses = [_status(batch, hypothesis) for hypothesis in claim.hypotheses]
    if Status.VIOLATED in hypotheses:
        return Status.EXCLUDED
    for status in (Status.UNDECIDED, Status.UNDEFINED):
        if status in hypotheses:
            return status
    return _status(batch, claim.conclusion)


def _status(batch: Batch, prop: Term) -> Status:
    checks = [(condition, Status.UNDEFINED) for condition in conjuncts(defined(prop))]
    for check, failure in [*checks, (prop, Status.VIOLATED)]:
        try:
            truth = batch[check].item()
        except Undetermined:
            return Status.UNDECIDED
        if truth <= 0:
            return failure if truth < 0 else Status.UNDECIDED
    return Status.HOLDS


def is_valid(claim: Claim, instance: Instance) -> bool:
    """Whether this is a discounted MDP that the claim speaks of, with well-typed arguments."""
    if not instance.T or not instance.T[0]:
        return False
    if claim.example and (claim.example.T, claim.example.R) != (instance.T, instance.R):
        return False
    sizes = {Sort.STATE: instance.states, Sort.ACTION: instance.actions}
    typed: list[tuple[object, Type]] = [
        (instance.T, KERNEL),
        (instance.R, REWARD),
        (instance.gamma, REAL),
        *((instance.args.get(var.name), var.type) for var in claim.params),
    ]
    return all(_has_type(data, type_, sizes) for data, type_ in typed) and 0 < instance.gamma < 1


def _has_type(data: object, type_: Type, sizes: dict[Sort, int]) -> bool:
    if not type_.axes:
        if type_.sort is Sort.REAL:
            return isinstance(data, Fraction | int)
        return isinstance(data, int) and 0 <= data < sizes.get(type_.sort, data + 1)
    if not isinstance(data, tuple) or len(data) != sizes[type_.axes[0]]:
        return False
    entry = Type(type_.sort, type_.axes[1:], type_.stochastic)
    if not all(_has_type(x, entry, sizes) for x in data):
        return False
    return bool(entry.axes) or not type_.stochastic or (min(data) >= 0 and sum(data) == 1)
