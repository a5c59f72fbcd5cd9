"""Decides each obligation of a written proof, within one budget for the whole claim.

A counterexample to a step has to meet only the claim's hypotheses and the step's case. A proof of a
step is given only facts that are proved already, so nothing leans on a wrong or unknown step. What
rests on an induction hypothesis is withdrawn unless the induction is completed.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pybellman.checking.contexts import Context, contexts, props
from pybellman.checking.decide import Question, answer
from pybellman.checking.outline import Fact, Kind, Obligation
from pybellman.checking.verdict import Judgement, Verdict, by_inspection, unknown
from pybellman.claims.claim import Claim

_WORTH_ANOTHER_TRY = 1.5


@dataclass
class Progress:
    """The judgements on one claim's obligations. `holds` says whether a cited claim is proved."""

    obligations: Sequence[Obligation]
    holds: Callable[[Claim], bool]
    lemmas: Callable[[], Sequence[Claim]]
    seed: int = 0
    found: dict[Obligation, Judgement] = field(default_factory=dict)
    _inductive: set[Obligation] = field(default_factory=set)
    _tried: dict[Obligation, tuple[float, int]] = field(default_factory=dict)
    _induction: bool = True

    def settle(self, seconds: float) -> None:
        """Judge every obligation."""
        deadline = time.monotonic() + seconds
        self._sweep(deadline, final=False)
        if self._is_open(self.obligations[-1]):
            self._sweep(deadline, final=not self._inductive)
        if not self.found[self.obligations[-1]].true:
            self._induction = False
            for obligation in self._inductive:
                self.found[obligation] = unknown("it leans on an induction that is not complete")
                self._tried.pop(obligation, None)
            self._inductive.clear()
        self._sweep(deadline, final=True)

    def contexts(self, obligation: Obligation) -> list[Context]:
        """Lists of established facts from which an obligation may follow."""
        return contexts(obligation.claim, self._usable(obligation), self._is_inductive)

    def _usable(self, obligation: Obligation) -> list[Fact]:
        return [fact for fact in obligation.known if all(map(self._gives, fact.needs))]

    def _gives(self, obligation: Obligation) -> bool:
        if not self.found[obligation].true:
            return False
        if cite := obligation.cite:
            return self.holds(cite.claim) if cite.claim else self._induction
        return True

    def _sweep(self, deadline: float, *, final: bool) -> None:
        """Give each open obligation a turn. Easy ones return at once and leave their time."""
        waiting = [x for x in self.obligations if self._is_open(x)]
        for position, obligation in enumerate(waiting):
            rivals = len(waiting) - position
            if not final and any(map(self._is_open, waiting[:position])):
                rivals += 1
            share = 1 / rivals if final or rivals < 4 else 1 / 4
            seconds = share * max(0.0, deadline - time.monotonic())
            facts = self._usable(obligation)
            before, known = self._tried.get(obligation, (0.0, -1))
            if seconds > _WORTH_ANOTHER_TRY * before or len(facts) > known:
                self._tried[obligation] = seconds, len(facts)
                self._try(obligation, seconds)

    def _is_open(self, obligation: Obligation) -> bool:
        return obligation not in self.found or self.found[obligation].verdict is Verdict.UNKNOWN

    def _try(self, obligation: Obligation, seconds: float) -> None:
        offered = tuple(map(props, self.contexts(obligation)))
        step = obligation.kind is not Kind.CONCLUSION
        question = Question(obligation.claim, self.lemmas, offered, step)
        found = by_inspection(obligation.claim) or answer(question, seconds, self.seed)
        self.record(obligation, found)

    def record(self, obligation: Obligation, found: Judgement) -> None:
        """Take a judgement, whose facts are from the obligation's `contexts`."""
        used = [fact for fact in self.contexts(obligation)[-1] if fact.prop in found.facts]
        self.found[obligation] = found
        if any(map(self._is_inductive, used)):
            self._inductive.add(obligation)

    def _is_inductive(self, fact: Fact) -> bool:
        return any(x in self._inductive or (x.cite and not x.cite.claim) for x in fact.needs)
