"""Words as the checkers see them: each stands for its definition in the core."""

from __future__ import annotations

from functools import lru_cache

from pybellman.claims.expressions import call, definition
from pybellman.claims.rewrite import substitute
from pybellman.claims.terms import AMBIENT, GAMMA, Call, Model, R, T, Term, Var
from pybellman.claims.words import WORDS

__all__ = ["call", "definition", "model_of", "parameters_of", "unfold"]


def model_of(term: Call) -> Model:
    """The model that a call is about."""
    return next((arg for arg in term.args if isinstance(arg, Model)), AMBIENT)


def parameters_of(term: Call) -> dict[Var, Term]:
    """The argument for each of the word's parameters."""
    word = WORDS[term.word]
    return dict(zip(word.params, term.args[word.uses_model :], strict=True))


@lru_cache(1 << 14)
def unfold(term: Call) -> Term:
    """The word's definition at these arguments. It may contain other words."""
    model = model_of(term)
    values = {T: model.T, R: model.R, GAMMA: model.gamma, **parameters_of(term)}
    return substitute(definition(term.word), values)
