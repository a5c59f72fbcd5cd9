"""Exact evaluation of terms on one instance, and conversion between instances and batches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from pybellman.claims.instance import Data, Instance
from pybellman.claims.rewrite import free_vars
from pybellman.claims.terms import GAMMA, R, T, Term, Var
from pybellman.claims.types import Sort
from pybellman.search.arithmetic import EXACT, Undetermined
from pybellman.search.batch import NATURALS, Batch

__all__ = ["MODEL", "Undetermined", "evaluate", "evaluate_all", "to_batch", "to_instance"]

MODEL = (T, R, GAMMA)


def evaluate(term: Term, instance: Instance) -> Data:
    """The exact value: a fraction, an integer, a bool, or nested tuples of them.

    Free variables are looked up by name in `instance.args`. As in Lean, x / 0 = 0 and a difference
    of naturals stops at 0. Raises `Undetermined` where finitely many operations give no answer.
    """
    return evaluate_all([term], instance)[0]


def evaluate_all(terms: Sequence[Term], instance: Instance) -> list[Data]:
    """The values of several terms, with their shared parts computed once."""
    batch = to_batch(instance, (var for term in terms for var in free_vars(term)))
    return [_data(batch[term][..., 0].tolist(), term.type.sort) for term in terms]


def to_batch(instance: Instance, params: Iterable[Var], naturals: int = NATURALS) -> Batch:
    """An exact batch of one."""
    data: dict[Var, Data] = {T: instance.T, R: instance.R, GAMMA: instance.gamma}
    data |= {var: instance.args[var.name] for var in params if var not in MODEL}
    values = {var: EXACT.array(value)[..., None] for var, value in data.items()}
    return Batch(EXACT, instance.states, instance.actions, values, naturals)


def to_instance(batch: Batch, params: Iterable[Var]) -> Instance:
    """The first model of an exact batch."""

    def data(var: Var) -> Any:
        return _data(batch.values[var][..., 0].tolist(), var.type.sort)

    return Instance(data(GAMMA), data(T), data(R), {var.name: data(var) for var in params})


def _data(value: Any, sort: Sort) -> Data:
    if isinstance(value, list):
        return tuple(_data(entry, sort) for entry in value)
    if sort is Sort.BOOL:
        if value == 0:
            raise Undetermined("a statement about all naturals can't be decided by evaluation")
        return bool(value > 0)
    if sort is Sort.REAL:
        return Fraction(int(value.numerator), int(value.denominator))
    return int(value)
