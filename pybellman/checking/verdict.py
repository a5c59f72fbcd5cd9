"""The five verdicts. Only the functions here give one, each from the evidence that it needs.

`refuted` and `undefined` rest on exact arithmetic at one model, which is done again here. `proved`
and `vacuous` rest on z3, which is called here, so that what it proves is what the verdict is about.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.terms import FALSE, TRUE, Term

if TYPE_CHECKING:
    from pybellman.checking.elementary import Effort
    from pybellman.lean.outcome import Outcome
    from pybellman.smt import Budget


class Verdict(StrEnum):
    """What is known about a claim or a step. Only `PROVED` is a pass."""

    PROVED = "proved"
    """It is defined and true for every finite MDP."""
    REFUTED = "refuted"
    """An exact rational model meets the hypotheses and breaks the conclusion."""
    UNKNOWN = "unknown"
    """Neither."""
    VACUOUS = "vacuous"
    """The hypotheses contradict each other."""
    UNDEFINED = "undefined"
    """In some model that meets the hypotheses, a part has no value: it divides by zero, say."""


@dataclass(frozen=True)
class Judgement:
    """A verdict with its evidence. A proof takes `facts` and the claims in `lemmas` as true."""

    verdict: Verdict
    by: Literal["z3", "search", "lean"] | None = None
    detail: str = ""
    counterexample: Instance | None = None
    facts: tuple[Term, ...] = ()
    lemmas: tuple[str, ...] = ()

    @property
    def true(self) -> bool:
        """Whether the conclusion follows from the hypotheses, be it vacuously."""
        return self.verdict in (Verdict.PROVED, Verdict.VACUOUS)


def unknown(detail: str) -> Judgement:
    """No verdict, and why."""
    return Judgement(Verdict.UNKNOWN, detail=detail)


def by_model(claim: Claim, instance: Instance, by: Literal["z3", "search"]) -> Judgement:
    """What one model shows."""
    from pybellman.search.confirm import Status, judge

    verdicts = {Status.VIOLATED: Verdict.REFUTED, Status.UNDEFINED: Verdict.UNDEFINED}
    if verdict := verdicts.get(judge(claim, instance)):
        return Judgement(verdict, by, counterexample=instance)
    return unknown("a suspected counterexample failed the exact check")


def by_proof(
    claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim], budget: Budget
) -> Judgement:
    """What z3 shows. The caller answers for the `facts` and the `lemmas`."""
    from pybellman.smt import prove

    outcome = prove(supposing(claim, facts), lemmas, budget)
    if not outcome.proved:
        return unknown(outcome.reason)
    return Judgement(Verdict.PROVED, "z3", facts=tuple(facts), lemmas=outcome.lemmas)


def by_elementary_proof(
    claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim]
) -> Iterator[tuple[Judgement, Effort]]:
    """What each elementary proof shows. The caller answers for the `facts` and the `lemmas`."""
    from pybellman.checking.elementary import MOVES, efforts, is_defined

    for count, effort in enumerate(efforts(claim, facts, lemmas)):
        if not count and not is_defined(claim, facts):
            return
        cited = tuple(sorted(effort.ideas - MOVES))
        yield Judgement(Verdict.PROVED, "z3", facts=tuple(facts), lemmas=cited), effort


def by_kernel(judgement: Judgement, outcome: Outcome) -> Judgement:
    """The judgement, once Lean has been asked to confirm it."""
    if outcome.passed:
        return replace(judgement, by="lean")
    why = outcome.detail.strip().partition("\n")[0][:200]
    return replace(judgement, detail=f"Lean did not confirm this: {why}")


def by_contradiction(claim: Claim, lemmas: Sequence[Claim], budget: Budget) -> Judgement:
    """Whether z3 shows that no model meets the hypotheses."""
    found = by_proof(absurd(claim), (), lemmas, budget)
    return replace(found, verdict=Verdict.VACUOUS) if found.true else found


def supposing(claim: Claim, facts: Sequence[Term]) -> Claim:
    """The claim with more hypotheses."""
    return replace(claim, hypotheses=(*claim.hypotheses, *facts)) if facts else claim


def absurd(claim: Claim) -> Claim:
    """The claim that the hypotheses can't be met."""
    return replace(claim, conclusion=FALSE, proof=(), goal=())


def by_inspection(claim: Claim) -> Judgement | None:
    """A verdict for a claim that asks for nothing, as most citations do."""
    return Judgement(Verdict.PROVED) if claim.conclusion is TRUE else None
