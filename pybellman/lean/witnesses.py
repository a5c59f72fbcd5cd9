"""Parts of a term that Lean can't evaluate, or not cheaply, and the tables that stand for them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from pybellman.claims.expressions import definition
from pybellman.claims.instance import Data, Instance
from pybellman.claims.rewrite import at, children, free_vars, fresh_indices
from pybellman.claims.terms import Binder, Call, Fix, Term, Var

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


def over(indices: Sequence[Var], term: Term) -> Term:
    """The term as a table with a first axis for each of these variables."""
    if not indices:
        return term
    own = fresh_indices(term.type.axes, [*indices, *free_vars(term)])
    return Binder("table", (*indices, *own), at(term, own))
