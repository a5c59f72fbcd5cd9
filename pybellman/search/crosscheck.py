"""The Hypothesis check of `pybellman verify`: a fixed, seeded amount of testing for one claim.

Hypothesis draws exact instances, each repaired to meet the hypotheses and judged exactly. Then
batches of biased models are screened in floating point, and the suspects among them are judged
exactly too. Nothing depends on the clock.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.search.confirm import Status, judge
from pybellman.search.drawing import draw
from pybellman.search.exact import to_batch, to_instance
from pybellman.search.repair import repair
from pybellman.search.sampling import Sampler, Size, exact_instance
from pybellman.search.shrink import shrink
from pybellman.search.suspects import Finding, examine, parts, suspects
from pybellman.strategies import instances

# The second time that a size comes, the hypotheses are made tight.
_SIZES = ((1, 1), (1, 2), (2, 1), (2, 2), (2, 2), (2, 3), (3, 1), (3, 2), (4, 2), (6, 2))
_BATCH = 400
_NUMBERS_PER_BATCH = 600_000


@dataclass(frozen=True)
class CrossCheck:
    """How many MDPs were tried, how many met the hypotheses, and what went wrong, if anything."""

    tried: int
    met: int
    held_exactly: int
    finding: Finding | None = None

    @property
    def status(self) -> Literal["passed", "failed", "unknown"]:
        """A pass needs an MDP on which the hypotheses and the conclusion held exactly."""
        return "failed" if self.finding else "passed" if self.held_exactly else "unknown"

    @property
    def counterexample(self) -> Instance | None:
        """A small instance on which the claim is false or undefined."""
        return self.finding.instance if self.finding else None

    @property
    def detail(self) -> str:
        """A few words for the table of results."""
        if self.finding:
            fault = "false" if self.finding.status is Status.VIOLATED else "undefined"
            instance = self.finding.instance
            return f"{fault} on an MDP with |S| = {instance.states}, |A| = {instance.actions}"
        if not self.met:
            return f"none of {self.tried:,} MDPs met the hypotheses"
        if not self.held_exactly:
            return f"evaluation could not decide it on {self.tried:,} MDPs"
        partly = f", {self.met:,} met the hypotheses" if self.met < self.tried else ""
        return f"{self.tried:,} MDPs{partly}"


@np.errstate(all="ignore")
def crosscheck(claim: Claim, seed: int = 0, examples: int = 20) -> CrossCheck:
    """Test a claim on so many Hypothesis examples, and on a few thousand batched models."""
    seed %= 2**64
    tried = met = held = 0
    satisfiable = False

    def failure(found: Finding) -> CrossCheck:
        return CrossCheck(tried, max(met, 1), held, shrink(claim, found, seed))

    for drawn in draw(instances(claim), seed, examples):
        instance = to_instance(repair(claim, to_batch(drawn, claim.params)), claim.params)
        status = judge(claim, instance)
        tried += 1
        met += status is not Status.EXCLUDED
        satisfiable |= status is not Status.EXCLUDED
        held += status is Status.HOLDS
        if status in (Status.VIOLATED, Status.UNDEFINED):
            return failure(Finding(status, instance))

    rng = np.random.default_rng(seed)
    sampler = Sampler(claim, rng)
    for i, size in enumerate(Size(*pair).of(claim) for pair in _SIZES):
        count = min(_BATCH, _NUMBERS_PER_BATCH // parts(claim).cost(size))
        if not count:
            continue
        batch = sampler.meeting(size, count, tight=_SIZES[i] in _SIZES[:i])
        meeting = np.flatnonzero(batch[parts(claim).premise] > 0)
        tried += count
        met += len(meeting)
        if found := examine(claim, batch, suspects(claim, batch, rng, 2 * (size.states < 4))):
            return failure(found)
        if len(meeting) and not held:
            status = judge(claim, exact_instance(claim, batch, meeting[0]))
            satisfiable |= status is not Status.EXCLUDED
            held += status is Status.HOLDS
    return CrossCheck(tried, met if satisfiable else 0, held)
