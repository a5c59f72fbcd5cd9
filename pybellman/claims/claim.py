"""A claim: a statement about every finite MDP, with an optional written proof."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from pybellman.claims.terms import Term, Var
from pybellman.errors import Location
from pybellman.mdp.examples import Example


@dataclass(frozen=True)
class Step:
    """One link of a chain, at the line where its right-hand side starts."""

    prop: Term
    where: Location


@dataclass(frozen=True)
class Assert:
    """An `assert`: the links of a chain, or a single statement."""

    links: tuple[Step, ...]


@dataclass(frozen=True)
class ForEach:
    """`for s in S:`, which fixes a state, an action or, with `for n in N:`, a natural number."""

    var: Var
    body: tuple[Statement, ...]
    where: Location


@dataclass(frozen=True)
class Cases:
    """`if`, which splits cases."""

    condition: Term
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...]
    where: Location


@dataclass(frozen=True)
class Cite:
    """A use of an earlier claim, or of the claim itself (an induction) when `claim` is None.

    The arguments fit the parameters' shapes; `conditions.fits` says what else they must satisfy.
    """

    claim: Claim | None
    args: tuple[Term, ...]
    where: Location


Statement: TypeAlias = Assert | ForEach | Cases | Cite


@dataclass(frozen=True, eq=False)
class Claim:
    """For every finite MDP and all `params` that meet the `hypotheses`, the `conclusion` holds.

    The terms' free variables are the parameters and the parts of `terms.AMBIENT`. With an
    `example`, the states, actions, T and R are that example's. `goal` is the last `assert`, and
    `conclusion` the conjunction of its links.
    """

    name: str
    params: tuple[Var, ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term
    where: Location
    proof: tuple[Statement, ...] = ()
    goal: tuple[Step, ...] = ()
    example: Example | None = None
    source: str = ""
