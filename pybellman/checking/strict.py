"""Strict mode: does a written proof do the work, or does it leave that to the prover?

Three rules apply to steps that are true.

1. A step follows from the definitions, the earlier steps and the allowed results by at most
   `MOST_IDEAS` elementary ideas.
2. A step that amounts to the conclusion, or to a part of it, takes one idea at most, unless it
   builds on an earlier step that did some work. This stops a leap however it is dressed.
3. The conclusion rests on a step that says something new: not the conclusion again, not a truth
   about any function whatever, and not only the induction hypothesis.

Every test here is made on what a step means, so padding and rearranging change nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from pybellman.checking.contexts import props
from pybellman.checking.elementary import (
    LIMIT,
    MAXIMUM,
    MOVES,
    NORM,
    at_a_glance,
)
from pybellman.checking.instances import is_quotation
from pybellman.checking.outline import Obligation, end_to_end
from pybellman.checking.verdict import Judgement, by_elementary_proof, by_inspection
from pybellman.checking.written import Progress
from pybellman.claims.claim import Claim
from pybellman.claims.rewrite import canonical, free_vars, subterms
from pybellman.claims.terms import Binder, Call, Op, T, Term, conjunction, conjuncts
from pybellman.claims.types import BOOL

MOST_IDEAS = 3
_COMPARING = frozenset({MAXIMUM, NORM})
_MORE = "add the steps in between"


@dataclass(frozen=True)
class _Reason:
    """How a step follows: by these ideas, from these earlier steps and citations."""

    judgement: Judgement
    ideas: frozenset[str] = frozenset()
    earlier: tuple[Obligation, ...] = ()


@dataclass
class Review:
    """The gaps in one claim's proof. `earned` says if a claim of the same file has none."""

    progress: Progress
    allowed: Sequence[Claim]
    earned: Callable[[Claim], bool | None]
    _reasons: dict[Obligation, _Reason] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._goal = self.progress.obligations[-1]
        links = conjuncts(self._goal.claim.conclusion)
        only_a_chain = len(links) + 1 == len(self.progress.obligations) and end_to_end(links)
        self._aim = replace(self._goal.claim, conclusion=only_a_chain or conjunction(*links))
        self._restates = cache(self._find_restatement)

    def gaps(self) -> Iterator[str | None]:
        """For each obligation in turn, its gap, if it is true and has one."""
        for obligation in self.progress.obligations:
            yield self._gap(obligation) if self.progress.found[obligation].true else None

    def proofs(self) -> Iterator[Judgement]:
        """A judgement for each obligation in turn, none yet judged, as far as the first gap."""
        for step in self.progress.obligations:
            cited = step.cite and step.cite.claim
            if (cited and not self.progress.holds(cited)) or self._gap(step):
                return
            self.progress.record(step, self._reasons[step].judgement)
            yield self.progress.found[step]

    def _gap(self, step: Obligation) -> str | None:
        if step is self._goal and not step.known:
            return "this is the bare statement; write the steps that lead to it"
        if step.cite and step.cite.claim and (fault := self._citation(step, step.cite.claim)):
            return fault
        fewest, sound = None, False
        for reason in self._reasons_for(step):
            if len(reason.ideas) <= MOST_IDEAS and not self._leaps(step, reason):
                self._reasons[step], sound = reason, True
                if step is not self._goal or self._is_earned(reason):
                    return None
            fewest = min(fewest or reason, reason, key=lambda x: len(x.ideas))
        if sound:
            return "no step that this rests on says more than the statement itself; " + _MORE
        if fewest is None:
            return f"this is true, but doesn't follow by elementary rules; {_MORE}"
        self._reasons[step] = fewest
        ideas = ", ".join(sorted(x if x in MOVES else f"`{x}`" for x in fewest.ideas))
        scale = "too much for one step" if len(fewest.ideas) > MOST_IDEAS else "the whole exercise"
        return f"this is true, but it is {scale} ({ideas}); {_MORE}"

    def _citation(self, step: Obligation, cited: Claim) -> str | None:
        earned = self.earned(cited)
        if earned is None and cited not in self.allowed:
            return f"`{cited.name}` may not be used here: it is this result, or comes after it"
        if earned is False:
            said = replace(step, claim=replace(step.claim, conclusion=step.gives), cite=None)
            reasons = self._reasons_for(said)
            if not any(len(x.ideas) <= MOST_IDEAS and not self._leaps(step, x) for x in reasons):
                return f"`{cited.name}` has no complete proof of its own, and is more than one step"
        return None

    def _reasons_for(self, step: Obligation) -> Iterator[_Reason]:
        """Elementary proofs of a step, the plainest first."""
        if trivial := by_inspection(step.claim):
            yield _Reason(trivial)
            return
        context = self.progress.contexts(step)[-1]
        for found, effort in by_elementary_proof(step.claim, props(context), self.allowed):
            used = [fact for fact in context if fact.prop in effort.used]
            earlier = dict.fromkeys(need for fact in used for need in fact.needs)
            ideas = effort.ideas | {LIMIT for fact in used if fact.limit}
            yield _Reason(found, ideas, tuple(earlier))

    def _leaps(self, step: Obligation, reason: _Reason) -> bool:
        if len(reason.ideas) < 2 or any(map(self._did_work, self._beneath(reason))):
            return False
        if (way := self._restates(step, False)) is not None:
            return not way or reason.ideas <= MOVES
        if not _COMPARING < reason.ideas <= MOVES:
            return False
        # It took all that the conclusion would, if only comparisons are left to do.
        rest = at_a_glance(self._aim, (self._closed(step),), _COMPARING, folded=False)
        return bool(rest and rest.used)

    def _is_earned(self, reason: _Reason) -> bool:
        """Whether the conclusion rests on news. In a longer proof, mere comparisons are none."""
        beneath = self._beneath(reason)
        ideas = {step: self._reasons[step].ideas for step in beneath if step in self._reasons}
        if T in free_vars(self._aim.conclusion) and len(reason.ideas.union(*ideas.values())) > 1:
            beneath = [x for x in beneath if x.cite or not ideas.get(x, MOVES) <= _COMPARING]
        return any(map(self._is_news, beneath))

    def _did_work(self, step: Obligation) -> bool:
        if step.cite:
            return step.cite.claim is not None
        return step not in self._reasons or bool(self._reasons[step].ideas)

    def _is_news(self, step: Obligation) -> bool:
        if step.cite and (step.cite.claim is None or self.earned(step.cite.claim) is not False):
            return step.cite.claim is not None
        goal = self._aim
        quotes = partial(is_quotation, self.allowed)
        if quotes(step.claim.conclusion) and not quotes(goal.conclusion):
            return True
        if _expressions(step.claim.conclusion) - _expressions(goal.conclusion) and at_a_glance(
            replace(goal, hypotheses=()), folded=False
        ):
            return True  # The whole exercise is a calculation, and this is a line of it.
        about_the_model = T in free_vars(goal.conclusion)
        said = replace(goal, conclusion=self._closed(step))
        if at_a_glance(said, (), _COMPARING if about_the_model else (), folded=True):
            return False
        way = self._restates(step, True)
        return way is None or bool(
            way and step in self._reasons and self._reasons[step].ideas - MOVES
        )

    def _find_restatement(self, step: Obligation, folded: bool) -> frozenset[str] | None:
        """If the step implies the conclusion or is a part of it, the ideas that it takes to see."""
        if step is self._goal:
            return frozenset()
        goal, said = self._aim, self._closed(step)
        if at_a_glance(goal, (said,), folded=folded):
            return frozenset()
        part = replace(goal, conclusion=said)
        # An equation implies much that is no part of it, once the words are unfolded.
        shallow = folded or (isinstance(goal.conclusion, Op) and goal.conclusion.op == "eq")
        down = at_a_glance(part, (goal.conclusion,), (NORM,), folded=shallow)
        if down and down.used and not at_a_glance(part, (), (NORM,), folded=shallow):
            return frozenset()
        up = at_a_glance(goal, (said,), (NORM,), folded=folded)
        return up.ideas if up and up.used and up.ideas == {NORM} else None

    def _closed(self, step: Obligation) -> Term:
        """What a step says for all its indices, under the conditions of its cases."""
        return next(fact.prop for fact in self._goal.known if fact.needs == (step,))

    def _beneath(self, reason: _Reason) -> list[Obligation]:
        """All that a step rests on. Citations are first, since they are judged at no cost."""
        found = list(reason.earlier)
        for step in found:
            if step in self._reasons:
                found += (x for x in self._reasons[step].earlier if x not in found)
        return sorted(found, key=lambda step: not step.cite)


def _expressions(prop: Term) -> set[Term]:
    """The words, sums and extrema in a statement."""
    parts = (part for part in subterms(prop) if isinstance(part, Call | Binder))
    return {canonical(part) for part in parts if part.type != BOOL}
