"""What the names in a claim stand for."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from fractions import Fraction

from pybellman.claims.rewrite import free_vars, fresh
from pybellman.claims.sources import Source
from pybellman.claims.terms import Num, Term, Var
from pybellman.claims.types import ACTION, STATE, Type
from pybellman.claims.typing_rules import MismatchError
from pybellman.errors import InputError
from pybellman.mdp.examples import Example

RESERVED = ("S", "A", "T", "R", "gamma", "γ")


@dataclass(frozen=True)
class Scope:
    """The user's names at one place in a source. `trusted` text may use `fixpoint`."""

    source: Source
    names: Mapping[str, Term] = field(default_factory=dict)
    variables: tuple[Var, ...] = ()
    example: Example | None = None
    trusted: bool = False

    def define(self, name: str, term: Term) -> Scope:
        """The scope in which `name` stands for `term`."""
        if name in RESERVED:
            hint = "choose another name; `mdp(T=…, R=…, gamma=…)` builds another model"
            raise MismatchError(f"`{name}` is a part of the model", hint)
        variables = tuple(dict.fromkeys((*self.variables, *free_vars(term))))
        return replace(self, names={**self.names, name: term}, variables=variables)

    def declare(self, name: str, type_: Type) -> tuple[Var, Scope]:
        """A new variable, renamed if a named expression could still refer to an older one."""
        var = fresh(type_, self.variables, name)
        return var, self.define(name, var)

    def within(self, example: Example) -> Scope:
        """The scope of a claim about a concrete MDP, with its states and actions named."""
        named: dict[str, Term] = {
            name: Num(Fraction(number), type_)
            for type_, names in ((STATE, example.states), (ACTION, example.actions))
            for number, name in enumerate(names)
        }
        return replace(self, names={**named, **self.names}, example=example)

    @contextmanager
    def blame(self, node: ast.expr | ast.stmt | ast.arg) -> Iterator[None]:
        """Report a mismatch at this node."""
        try:
            yield
        except MismatchError as error:
            raise InputError(error.cause, self.source.locate(node), error.hint) from None


def suggestion(name: str, known: Iterable[str]) -> str | None:
    """The hint for a misspelt name."""
    by_case = {candidate.lower(): candidate for candidate in known}
    close = get_close_matches(name.lower(), by_case, n=1, cutoff=0.7)
    return f"did you mean `{by_case[close[0]]}`?" if close else None
