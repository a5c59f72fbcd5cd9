"""One statement, one verdict: the search and the prover run side by side against one deadline.

The search has a process to itself throughout. The other process takes z3's attempts in turn, cheap
ones first, each with a share of the time, so no engine can starve another. A proof is accepted only
after the search has had its first look, and after a check that the hypotheses can be met.
"""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pybellman.checking import engines
from pybellman.checking.engines import Cleared, Message, Sampled
from pybellman.checking.jobs import Ended, Jobs
from pybellman.checking.verdict import Judgement, Verdict, unknown
from pybellman.claims.claim import Claim
from pybellman.claims.terms import Term
from pybellman.smt import Budget

DEFAULT_SECONDS = 10.0
_GRACE = 0.12
_PROVISIONAL = (Verdict.PROVED, Verdict.UNKNOWN)


@dataclass(frozen=True)
class Question:
    """A statement to decide, and what its proof may use.

    Each of `contexts` is a list of facts that follow from the hypotheses; they are tried in turn.
    `lemmas` gives true claims, and is called only if there is no quick proof without them.
    """

    claim: Claim
    lemmas: Callable[[], Sequence[Claim]] = tuple
    contexts: tuple[tuple[Term, ...], ...] = ((),)
    step: bool = False
    """It is part of a written proof, so it is likely to be easy, and its case may be impossible."""


def decide(
    claim: Claim, lemmas: Sequence[Claim] = (), seconds: float = DEFAULT_SECONDS, seed: int = 0
) -> Judgement:
    """The verdict on a claim's conclusion, whatever its written proof says."""
    return answer(Question(claim, lambda: lemmas), seconds, seed)


def answer(question: Question, seconds: float, seed: int = 0) -> Judgement:
    """A verdict within so many seconds, even if an engine hangs or crashes."""
    with Jobs[Message]() as jobs:
        return _Race(question, jobs, seconds, seed).run()


@dataclass
class _Race:
    question: Question
    jobs: Jobs[Message]
    seconds: float
    seed: int
    started: float = field(default_factory=time.monotonic)
    sampled: Sampled | None = None
    proof: Judgement | None = None
    cleared: dict[Cleared, None] = field(default_factory=dict)
    proving: bool = True
    reason: str = "was not tried"
    """Why the last attempt made while `proving` failed."""
    faults: dict[str, None] = field(default_factory=dict)

    @property
    def left(self) -> float:
        return self.started + self.seconds - time.monotonic()

    @property
    def maybe_vacuous(self) -> bool:
        if self.question.step or not self.question.claim.hypotheses:
            return False
        return not (self.sampled and self.sampled.witnessed)

    def run(self) -> Judgement:
        attempts = self._attempts()
        next(attempts)
        # Loaded here once, while z3 works, and not in every child.
        importlib.import_module("pybellman.search.engine")
        search = partial(engines.search, self.question.claim, self.seed)
        self.jobs.start("search", search, max(self.left, 0))
        while self.jobs:
            name, message = self.jobs.next()
            if isinstance(message, Judgement) and message.verdict not in _PROVISIONAL:
                return message
            self._record(name, message)
            looked = self.sampled or "search" not in self.jobs
            if self.proof and looked and not self.maybe_vacuous:
                break
            if "z3" not in self.jobs and self.left > 0:
                exhausted = not next(attempts, False)
                if exhausted and self.proof and looked:
                    break
        if self.proof and self.maybe_vacuous:
            return replace(self.proof, detail="no model that meets the hypotheses was found")
        return self.proof or unknown(self._account())

    def _record(self, name: str, message: Message | Ended) -> None:
        match message:
            case Sampled():
                self.sampled = message
            case Cleared():
                self.cleared[message] = None
            case Judgement(Verdict.PROVED):
                self.proof = message
                self.jobs.stop("z3")
            case Judgement() if name == "z3" and self.proving:
                self.reason = message.detail
            case Judgement() if name == "search":
                self.faults[message.detail] = None
            case Ended("ran out of time") if name == "z3" and self.proving:
                self.reason = "ran out of time"
            case Ended(str(fault)) if fault != "ran out of time":
                self.faults[f"{name} {fault}"] = None

    def _attempts(self) -> Iterator[bool]:
        """Start z3's next job each time."""
        claim, lemmas, contexts = self.question.claim, self.question.lemmas, self.question.contexts
        written = self.question.step or len(contexts) > 1
        yield self._prove(partial(engines.proof, claim, (), ()), 0.1 if written else 0.25, 0.15)
        if self.maybe_vacuous:
            yield self._prove(partial(engines.contradiction, claim, ()), 0.25, 0.1)
        if not (self.proof or written):
            # Loading the lemmas would hold up the counterexample that is probably on its way.
            self.jobs.start("z3", partial(_pause, min(_GRACE, self.left / 10)), self.left)
            yield True
        if written and not self.proof:
            job = partial(engines.elementary_proof, claim, contexts[-1], lemmas())
            yield self._prove(job, 1, 0.7 if self.question.step else 0.4)
        rounds = [(facts, 0.25, 0.1, tuple) for facts in contexts[1:]] + [
            (facts, 4, 0.75 / (len(contexts) - position), lemmas)
            for position, facts in enumerate(contexts)
        ]
        for facts, effort, share, known in rounds:
            if not self.proof:
                yield self._prove(partial(engines.proof, claim, facts, known()), effort, share)
        if self.maybe_vacuous:
            self.proving = False
            yield self._prove(partial(engines.contradiction, claim, lemmas()), 1, 0.4)
        if not self.proof:
            self.proving = False
            yield self._prove(partial(engines.small_sizes, claim, self.seed), 1, 1)

    def _prove(
        self, job: Callable[[Budget], Iterator[Message]], effort: float, share: float
    ) -> bool:
        seconds = max(self.left, 0) * share
        self.jobs.start("z3", partial(job, Budget(seconds, effort)), seconds)
        return True

    def _account(self) -> str:
        parts = []
        if self.sampled:
            met = f", of which {self.sampled.met:,} met the hypotheses"
            parts.append(f"no counterexample among {self.sampled.tried:,} MDPs{met}")
        else:
            parts.append("the search had no time to try an MDP")
        if self.cleared and not self.question.claim.example:
            sizes = ", ".join(f"{x.states}×{x.actions}" for x in self.cleared)
            parts.append(f"z3 found none with {sizes} states × actions")
        parts.append(f"z3's proof for all sizes: {self.reason}")
        return "; ".join((*parts, *self.faults))


def _pause(seconds: float) -> Iterator[Message]:
    time.sleep(max(seconds, 0))
    yield from ()
