"""Proofs for every finite MDP: reduce the goal, then look for a contradiction with its negation.

The search deepens in rounds, so that a cheap induction is found before a costly direct attempt has
run its course. Lemmas join after the first round.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from pybellman.claims import terms as t
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.terms import Term
from pybellman.mdp.examples import Example
from pybellman.smt import goals
from pybellman.smt import poly as P
from pybellman.smt.agenda import Cost
from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Budget, Clock, GiveUp, OutOfTime
from pybellman.smt.exact import impossible_in
from pybellman.smt.goals import Goal, Reduction
from pybellman.smt.lemmas import relevant
from pybellman.smt.outcome import Outcome, Proof, summary
from pybellman.smt.rules import DEFINITIONS, RULES
from pybellman.smt.saturation import Saturation
from pybellman.smt.translate import Translator

LEAPS = frozenset({"induction", "worst_case", "guess", "tendsto_of_contracting"})
"""The moves that take an idea: a written proof should spell them out."""

_ROUNDS = (200, 700, 2000, 6000)
"""How many moves each search may have made by the end of each round, if the effort allows."""
_MOST_LEMMAS = 10
_GLANCE = Budget(seconds=60, effort=0.02)
_MOVES = 2000
_BRIEF_MOVES = 700


@dataclass(frozen=True)
class Limits:
    """What a proof may not do.

    `barred` has names from `RULES` and `LEAPS`. The words whose keys are in `folded` are not
    unfolded.
    """

    barred: frozenset[str] = frozenset()
    folded: frozenset[str] = frozenset()


def prove(
    claim: Claim,
    lemmas: Sequence[Claim] = (),
    budget: Budget | None = None,
    without: Collection[str] = (),
) -> Outcome:
    """Prove that a claim is defined and true for all finite S and A, or for its example.

    The `lemmas` are taken to be true. Rules whose Lean theorems are in `without` are not used,
    except for the equations by which the vocabulary defines its fixed points.
    """
    theorems = {name.removeprefix("Bellman.") for name in without}
    barred = frozenset(x.name for x in RULES.values() if x.theorem in theorems) - {*DEFINITIONS}
    prover = Prover(lemmas, budget, Limits(barred), claim.example)
    main = prover.entails(claim.hypotheses, claim.conclusion)
    if not main.proved:
        return main
    side = prover.well_defined(claim.hypotheses, claim.conclusion)
    if not side.proved:
        return Outcome(False, reason=f"could not show that it is defined: {side.reason}")
    rules, used = dict.fromkeys(main.rules + side.rules), dict.fromkeys(main.lemmas + side.lemmas)
    return replace(main, rules=tuple(rules), lemmas=tuple(used))


class Prover:
    """Answers questions about all finite MDPs, or about an example, out of one budget."""

    def __init__(
        self,
        lemmas: Sequence[Claim] = (),
        budget: Budget | None = None,
        limits: Limits | None = None,
        example: Example | None = None,
    ) -> None:
        self._lemmas, self._limits, self._example = lemmas, limits or Limits(), example
        self._clock = Clock(budget or Budget())
        self._proofs: dict[Goal, Proof] = {}
        self._searches: dict[tuple[Goal, bool], tuple[Translator, Saturation] | None] = {}
        self._rounds: list[int] = []
        self._reason = ""

    def entails(self, hypotheses: Sequence[Term], conclusion: Term) -> Outcome:
        """Whether the conclusion holds wherever the hypotheses do and all of them are defined."""
        return self._outcome(Goal(tuple(hypotheses), conclusion), _MOVES)

    def well_defined(self, hypotheses: Sequence[Term], conclusion: Term) -> Outcome:
        """Whether each statement is defined, given the hypotheses before it."""
        return self.entails((), defined(t.op("implies", t.op("and", *hypotheses), conclusion)))

    def contradictory(self, hypotheses: Sequence[Term]) -> Outcome:
        """Whether the hypotheses can't all hold. Most can, so this gives up sooner."""
        return self._outcome(Goal(tuple(hypotheses), t.FALSE), _BRIEF_MOVES)

    def _outcome(self, goal: Goal, moves: int) -> Outcome:
        most = self._clock.scaled(moves)
        self._rounds = [*(x for x in _ROUNDS if x < most), most]
        if len(self._rounds) == 1:
            self._rounds.append(most)  # Lemmas need a second round.
        self._reason = "no proof was found"
        try:
            for round_ in range(len(self._rounds)):
                if proof := self._attempt(goal, round_):
                    return summary(proof)
        except OutOfTime as error:
            return Outcome(False, reason=str(error))
        except RecursionError:
            return Outcome(False, reason="it is nested too deeply")
        return Outcome(False, reason=self._reason)

    def _attempt(self, goal: Goal, round_: int) -> Proof | None:
        if goal not in self._proofs:
            if simpler := goals.simplification(goal):
                proof = self._reduce(goal, simpler, round_)
            else:
                proof = (
                    self._first(goal, goals.shortcuts(goal), min(round_ + 1, len(self._rounds) - 1))
                    or self._refute(goal, round_, with_lemmas=round_ > 0)
                    or self._first(goal, goals.alternatives(goal), round_)
                    or self._refute(goal, round_, with_lemmas=False)
                )
            if proof is None:
                return None
            self._proofs[goal] = proof
        return self._proofs[goal]

    def _first(self, goal: Goal, reductions: Iterable[Reduction], round_: int) -> Proof | None:
        return next(filter(None, (self._reduce(goal, x, round_) for x in reductions)), None)

    def _reduce(self, goal: Goal, reduction: Reduction, round_: int) -> Proof | None:
        if reduction.rule in self._limits.barred:
            return None
        parts = []
        for part in reduction.goals:
            if (proof := self._attempt(part, round_)) is None:
                return None
            parts.append(proof)
        return Proof(goal, reduction, tuple(parts))

    def _refute(self, goal: Goal, round_: int, *, with_lemmas: bool) -> Proof | None:
        try:
            return self._search(goal, with_lemmas, self._rounds[round_])
        except OutOfTime:
            raise
        except GiveUp as error:
            self._searches[goal, with_lemmas], self._reason = None, str(error)
            return None

    def _search(self, goal: Goal, with_lemmas: bool, moves: int) -> Proof | None:
        key = (goal, with_lemmas)
        if key not in self._searches:
            self._searches[key] = None
            denial = (*goal.hypotheses, t.op("not", goal.conclusion))
            if self._example is None:
                self._searches[key] = self._start(goal, with_lemmas)
            elif not with_lemmas and impossible_in(self._example, denial, self._clock):
                return Proof(goal)
        if (search := self._searches[key]) and (core := search[1].run(moves)) is not None:
            return Proof(goal, core=tuple(core), translator=search[0])
        return None

    def _start(self, goal: Goal, with_lemmas: bool) -> tuple[Translator, Saturation] | None:
        offered = relevant(self._lemmas if with_lemmas else (), goal.hypotheses, goal.conclusion)
        uses = list(islice((x for x in offered if not _is_immediate(x[1].claim)), _MOST_LEMMAS))
        if with_lemmas and not uses:
            return None
        translator = Translator(Algebra(self._clock), self._limits.folded, self._limits.barred)
        saturation = Saturation(translator, self._clock, self._limits.barred)
        saturation.assume(P.negate(translator.value(goal.conclusion, {})), None)
        for prop in goal.hypotheses:
            saturation.assume(translator.value(prop, {}), prop)
        for doubt, use in uses:
            saturation.offer(use, Cost.LEMMA + Cost.DOUBT * doubt)
        return translator, saturation


@lru_cache(1024)
def _is_immediate(lemma: Claim) -> bool:
    """Whether the search finds the lemma at a glance, so that offering it would only distract."""
    prover = Prover((), _GLANCE, Limits(barred=LEAPS))
    return prover.entails(lemma.hypotheses, lemma.conclusion).proved
