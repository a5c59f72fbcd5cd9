"""The jobs that look for a verdict. Each runs in a child process and reports as it goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeAlias

from pybellman.checking import verdict
from pybellman.checking.verdict import Judgement
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.terms import TRUE, Term, op
from pybellman.smt import Budget, search_exact

_SLICES = (0.01, 0.03, 0.06)
_SLICE = 0.15
_SIZES = ((1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2))
_SIZE_EFFORTS = (0.03, 0.3)


@dataclass(frozen=True)
class Sampled:
    """How far the search has come. It is `witnessed` if a model exactly met the hypotheses."""

    tried: int
    met: int
    witnessed: bool


@dataclass(frozen=True)
class Cleared:
    """z3 found no counterexample with so many states and actions."""

    states: int
    actions: int


Message: TypeAlias = Judgement | Sampled | Cleared


def search(claim: Claim, seed: int) -> Iterator[Message]:
    """Look for a counterexample until stopped."""
    from pybellman.search.engine import Search

    engine = Search(claim, seed)
    slices = iter(_SLICES)
    while not (found := engine.advance(next(slices, _SLICE))):
        yield Sampled(int(engine.tried), int(engine.met), engine.witness is not None)
    yield verdict.by_model(claim, found.instance, "search")


def small_sizes(claim: Claim, seed: int, budget: Budget) -> Iterator[Message]:
    """Ask z3 for a counterexample at each small size, gently first so that none hides another."""
    from pybellman.search.shrink import shrink
    from pybellman.search.suspects import finding

    whole = op("implies", op("and", *claim.hypotheses), claim.conclusion)
    has_values = replace(claim, hypotheses=(), conclusion=defined(whole))
    left = list(_SIZES[:1] if claim.example else _SIZES)
    for effort in _SIZE_EFFORTS:
        for size in list(left):
            result = search_exact(claim, *size, replace(budget, effort=effort))
            if result.status == "unsat" and has_values.conclusion is not TRUE:
                result = search_exact(has_values, *size, replace(budget, effort=effort))
            if result.status == "unsat":
                left.remove(size)
                yield Cleared(*size)
            elif result.candidate and (found := finding(claim, result.candidate)):
                yield verdict.by_model(claim, shrink(claim, found, seed).instance, "z3")
                return


def proof(
    claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim], budget: Budget
) -> Iterator[Message]:
    """Try to prove the claim for all sizes."""
    yield verdict.by_proof(claim, facts, lemmas, budget)


def elementary_proof(
    claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim], _: Budget
) -> Iterator[Message]:
    """Try to prove a step as a textbook would."""
    for found, _effort in islice(verdict.by_elementary_proof(claim, facts, lemmas), 1):
        yield found


def contradiction(claim: Claim, lemmas: Sequence[Claim], budget: Budget) -> Iterator[Message]:
    """Try to prove that the hypotheses can't be met."""
    yield verdict.by_contradiction(claim, lemmas, budget)
