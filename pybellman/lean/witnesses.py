"""Parts of a term that Lean can't evaluate, or not cheaply, and the tables that stand for them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from pybellman.claims.expressions import definition
from pybellman.claims.instance import Data, Instance
from pybellman.claims.rewrite import at, bound, children, free_vars, fresh_indices, rebuild
from pybellman.claims.terms import Binder, Call, Fix, Index, Term, Var
from pybellman.claims.types import ACTION, STATE

Evaluate: TypeAlias = Callable[[Term, Instance], Data]
"""Python's exact value of a term. It is asked only about terms that are `statement.decidable`."""


@lru_cache(1 << 14)
def is_limit(term: Term) -> bool:
    """Whether this node is a fixed point, or a word defined by one, whatever its arguments are."""
    if isinstance(term, Call):
        return not computable(definition(term.word))
    return isinstance(term, Fix)


@lru_cache(1 << 14)
def computable(term: Term) -> bool:
    """Whether Lean can evaluate the term without witnesses."""
    return not is_limit(term) and all(map(computable, children(term)))


def outline(
    term: Term,
    chosen: Callable[[Term], bool],
    witnesses: dict[Var, Term],
    inside: tuple[Var, ...] = (),
) -> Term:
    """The term with a new variable for each outermost chosen part, other than itself.

    `witnesses` gets what each variable stands for: a table, with an axis for each state or action
    that is bound around the part. A part that depends on any other bound variable stays.
    """
    parts = []
    for i, part in enumerate(children(term)):
        visible = inside + bound(term) if i == 0 else inside
        indices = tuple(var for var in free_vars(part) if var in visible)
        if chosen(part) and all(var.type in (STATE, ACTION) for var in indices):
            table = _over(indices, part)
            known = (var for var, value in witnesses.items() if value is table)
            witness = next(known, Var(f"·w{len(witnesses) + 1}", table.type))
            witnesses[witness] = table
            parts.append(_row(witness, indices))
        else:
            parts.append(outline(part, chosen, witnesses, visible))
    return rebuild(term, parts)


def _over(indices: Sequence[Var], term: Term) -> Term:
    """The term as a table with a first axis for each of these variables."""
    if not indices:
        return term
    own = fresh_indices(term.type.axes, [*indices, *free_vars(term)])
    return Binder("table", (*indices, *own), at(term, own))


def _row(table: Var, indices: tuple[Var, ...]) -> Term:
    """The part of a table whose first indices are these."""
    if not indices:
        return table
    rest = fresh_indices(table.type.axes[len(indices) :], indices)
    entry = Index(table, indices + rest)
    return Binder("table", rest, entry) if rest else entry
