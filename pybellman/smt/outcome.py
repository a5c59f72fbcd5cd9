"""A proof, and what is reported about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from pybellman.smt.facts import Fact, ancestors
from pybellman.smt.goals import Goal, Reduction
from pybellman.smt.lemmas import LemmaUse
from pybellman.smt.rules import RULES
from pybellman.smt.translate import Translator

_SIGNED = {"plain_nonneg", "sum_nonneg", "sum_eq_zero", "sum_pos", "single_le_sum"}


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


def summary(proof: Proof) -> Outcome:
    """The report on a proof."""
    rules: dict[str, None] = {}
    lemmas: dict[str, None] = {}
    for part in proof.walk():
        if part.reduction:
            rules[part.reduction.rule] = None
        for fact in ancestors(part.core):
            rules[fact.rule] = None
            if isinstance(fact.data, LemmaUse):
                lemmas[fact.data.claim.name] = None
        if part.translator and part.translator.signed_occupancy and rules.keys() & _SIGNED:
            rules["occupancy_nonneg"] = None
    named = tuple(name for name in rules if name in RULES)
    return Outcome(True, named, tuple(lemmas), proof=proof)
