"""Proofs for every finite MDP: reduce the goal, then look for a contradiction with its negation.

The search deepens in rounds, so that a cheap induction is found before a costly direct attempt has
run its course. Lemmas join after the first round.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from pybellman.claims import terms as t
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.mdp.examples import Example
from pybellman.smt import goals
from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Budget, Clock, GiveUp, OutOfTime
from pybellman.smt.exact import impossible_in
from pybellman.smt.facts import Fact, ancestors
from pybellman.smt.goals import Goal, Reduction
from pybellman.smt.lemmas import LemmaUse, relevant
from pybellman.smt.rules import DEFINITIONS, RULES
from pybellman.smt.saturation import Saturation
from pybellman.smt.translate import Translator

_ROUNDS = (150, 600, 2000)
"""How many moves each search may have made by the end of each round."""
_LEMMA_COST = 2


@dataclass(frozen=True)
class Proof:
    """A goal follows by a reduction to `parts`, or because the `core` is contradictory."""

    goal: Goal
    reduction: Reduction | None = None
    parts: tuple[Proof, ...] = ()
    core: tuple[Fact, ...] = ()
    translator: Translator | None = None

    def walk(self) -> Iterator[Proof]:
        """This proof and all those inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(frozen=True)
class Outcome:
    """Whether there is a proof, and then the rules and lemmas that it uses; or else why not."""

    proved: bool
    rules: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    reason: str = ""
    proof: Proof | None = None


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
    whole = t.op("implies", t.op("and", *claim.hypotheses), claim.conclusion)
    prover = _Prover(claim.example, lemmas, Clock(budget or Budget()), without)
    main = prover.outcome(Goal(claim.hypotheses, claim.conclusion))
    if not main.proved:
        return main
    side = prover.outcome(Goal((), defined(whole)))
    if not side.proved:
        return Outcome(False, reason=f"could not show that it is defined: {side.reason}")
    rules, used = (
        tuple(dict.fromkeys(x)) for x in (main.rules + side.rules, main.lemmas + side.lemmas)
    )
    return Outcome(True, rules, used, proof=main.proof)


class _Prover:
    def __init__(
        self,
        example: Example | None,
        lemmas: Sequence[Claim],
        clock: Clock,
        without: Collection[str],
    ) -> None:
        self._example, self._lemmas, self._clock = example, lemmas, clock
        theorems = {name.removeprefix("Bellman.") for name in without}
        self._barred = {x.name for x in RULES.values() if x.theorem in theorems} - {*DEFINITIONS}
        self._proofs: dict[Goal, Proof] = {}
        self._searches: dict[tuple[Goal, bool], tuple[Translator, Saturation] | None] = {}
        self._reason = "no proof was found"

    def outcome(self, goal: Goal) -> Outcome:
        try:
            for round_ in range(len(_ROUNDS)):
                if proof := self._attempt(goal, round_):
                    return _summary(proof)
        except OutOfTime as error:
            return Outcome(False, reason=str(error))
        return Outcome(False, reason=self._reason)

    def _attempt(self, goal: Goal, round_: int) -> Proof | None:
        if goal not in self._proofs:
            if simpler := goals.simplification(goal):
                proof = self._reduce(goal, simpler, round_)
            else:
                others = (self._reduce(goal, x, round_) for x in goals.alternatives(goal))
                proof = self._refute(goal, round_) or next(filter(None, others), None)
            if proof is None:
                return None
            self._proofs[goal] = proof
        return self._proofs[goal]

    def _reduce(self, goal: Goal, reduction: Reduction, round_: int) -> Proof | None:
        if reduction.rule in self._barred:
            return None
        parts = []
        for part in reduction.goals:
            if (proof := self._attempt(part, round_)) is None:
                return None
            parts.append(proof)
        return Proof(goal, reduction, tuple(parts))

    def _refute(self, goal: Goal, round_: int) -> Proof | None:
        for with_lemmas in (False, True) if round_ and self._lemmas else (False,):
            key = (goal, with_lemmas)
            try:
                if key not in self._searches:
                    self._searches[key] = None
                    denial = (*goal.hypotheses, t.op("not", goal.conclusion))
                    if self._example is None:
                        self._searches[key] = self._start(goal, with_lemmas)
                    elif not with_lemmas and impossible_in(self._example, denial, self._clock):
                        return Proof(goal)
                if search := self._searches[key]:
                    translator, saturation = search
                    if (core := saturation.run(self._clock.scaled(_ROUNDS[round_]))) is not None:
                        return Proof(goal, core=tuple(core), translator=translator)
            except OutOfTime:
                raise
            except GiveUp as error:
                self._searches[key], self._reason = None, str(error)
        return None

    def _start(self, goal: Goal, with_lemmas: bool) -> tuple[Translator, Saturation] | None:
        uses = relevant(self._lemmas, (goal.conclusion, *goal.hypotheses)) if with_lemmas else []
        if with_lemmas and not uses:
            return None
        translator = Translator(Algebra(self._clock))
        saturation = Saturation(translator, self._clock, self._barred)
        saturation.assume(P.negate(translator.value(goal.conclusion, {})), None)
        for prop in goal.hypotheses:
            saturation.assume(translator.value(prop, {}), prop)
        for rank, use in enumerate(uses):
            saturation.assume(translator.value(use.statement, {}), use, _LEMMA_COST + rank / 2)
        return translator, saturation


def _summary(proof: Proof) -> Outcome:
    rules: dict[str, None] = {}
    lemmas: dict[str, None] = {}
    for part in proof.walk():
        if part.reduction:
            rules[part.reduction.rule] = None
        for fact in ancestors(part.core):
            rules[fact.rule] = None
            if isinstance(fact.data, LemmaUse):
                lemmas[fact.data.claim.name] = None
    return Outcome(True, tuple(x for x in rules if x in RULES), tuple(lemmas), proof=proof)
