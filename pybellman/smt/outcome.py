"""A proof, and what is reported about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from pybellman.smt.facts import Fact, ancestors
from pybellman.smt.goals import Goal, Reduction
from pybellman.smt.lemmas import LemmaUse
from pybellman.smt.poly import Atom
from pybellman.smt.rules import DEFINITIONS, RULES
from pybellman.smt.translate import Translator

_SIGNED = {"plain_nonneg", "sum_nonneg", "sum_eq_zero", "sum_pos", "single_le_sum"}
_IDEAS = {
    "max_attained": "a maximum is attained",
    "le_max": "a maximum bounds each entry",
    "le_abs": "an absolute value bounds its argument",
    "neg_le_abs": "an absolute value bounds its argument",
    "sum_nonneg": "an inequality is summed",
    "sum_pos": "an inequality is summed",
    "single_le_sum": "a sum bounds each term",
    "le_of_tendsto": "an inequality passes to the limit",
    **dict.fromkeys(DEFINITIONS, "a fixed point solves its equation"),
}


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
    """Whether there is a proof, and then the rules and lemmas that it uses; or else why not.

    `ideas` measures its longest part. It has an entry for each lemma, and for each expression that
    a rule is applied to, at however many points. Algebra, signs and hypotheses don't count.
    """

    proved: bool
    rules: tuple[str, ...] = ()
    lemmas: tuple[str, ...] = ()
    reason: str = ""
    proof: Proof | None = None
    ideas: tuple[str, ...] = ()


def summary(proof: Proof) -> Outcome:
    """The report on a proof."""
    rules: dict[str, None] = {}
    lemmas: dict[str, None] = {}
    longest: tuple[str, ...] = ()
    for part in proof.walk():
        if part.reduction:
            rules[part.reduction.rule] = None
        ideas: dict[object, str] = {}
        for fact in ancestors(part.core):
            rules[fact.rule] = None
            if isinstance(fact.data, LemmaUse):
                lemmas[fact.data.claim.name] = None
                ideas[fact.data.statement] = fact.data.claim.name
            elif fact.rule in _IDEAS:
                subject = fact.data[0] if isinstance(fact.data, tuple) else fact.data
                symbol = subject.symbol if isinstance(subject, Atom) else None
                ideas[_IDEAS[fact.rule], symbol] = _IDEAS[fact.rule]
        if part.translator and part.translator.signed_occupancy and rules.keys() & _SIGNED:
            rules["occupancy_nonneg"] = None
        if len(ideas) > len(longest):
            longest = tuple(ideas.values())
    named = tuple(name for name in rules if name in RULES)
    return Outcome(True, named, tuple(lemmas), proof=proof, ideas=longest)
