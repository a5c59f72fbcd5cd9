"""The ways to look for a counterexample at one size. Each yields after every bit of work."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.rewrite import free_vars
from pybellman.claims.terms import TRUE, Term, conjuncts, op
from pybellman.search.arithmetic import EXACT, Undetermined
from pybellman.search.batch import Batch
from pybellman.search.climbing import climb
from pybellman.search.confirm import Status, judge
from pybellman.search.effort import estimate
from pybellman.search.repair import repair
from pybellman.search.sampling import Sampler, Size, exact_instance
from pybellman.search.suspects import Finding, examine, parts, suspects

Hunt: TypeAlias = Iterator[Finding | None]

_NUMBERS = 3_000_000
"""About how many floats one piece of work computes."""

_TIE_SHARE = 0.25
"""The effort for exact looks at ties, as a share of the batch's. It is more for the first few."""

_EARLY = 2000
_LOOK = 0.003
_WITNESS = 0.1


class Hunter:
    """Hunts on one claim, and counts what they tried."""

    def __init__(self, claim: Claim, rng: np.random.Generator) -> None:
        self.claim = claim
        self.rng = rng
        self.sampler = Sampler(claim, rng)
        self.plain_sampler = Sampler(claim, rng, plain=True)
        self.tried = 0
        self.met = 0
        self.most_states = 0
        self.witness: Instance | None = None
        """An instance that meets the hypotheses, exactly."""

    def sample(
        self, size: Size, most: int = 8000, tight: bool = False, plain: bool = False
    ) -> Hunt:
        """Biased random models, repaired to meet the hypotheses."""
        if count := self._count(size, most, share=4 if tight else 1):
            sampler = self.plain_sampler if plain else self.sampler
            yield self._look(sampler.meeting(size, count, tight), size, self.claim)

    def aim(self, size: Size, against: Term) -> Hunt:
        """Solve for a model that meets the hypotheses and makes a statement false."""
        if count := self._count(size, 96, share=8):
            aimed = _aimed(self.claim, against)
            batch = self.sampler.meeting(size, count)
            batch = repair(aimed, batch, int(self.rng.integers(1 << 16)), effort=0.02)
            yield self._look(batch, size, aimed)

    def aim_at_conclusion(self, size: Size) -> Hunt:
        """Solve for a counterexample. This is what finds exact ties."""
        return self.aim(size, self.claim.conclusion)

    def aim_at_undefined(self, size: Size) -> Hunt:
        """Solve for a zero divisor, or for a break of another side condition."""
        conditions = conjuncts(parts(self.claim).defined)
        for i in self.rng.permutation(len(conditions))[:3]:
            yield from self.aim(size, conditions[i])

    def climb(self, size: Size, generations: int) -> Hunt:
        """Mutate models towards a larger violation."""
        count = self._count(size, 480, share=2)
        if count >= 12:
            for i, batch in enumerate(climb(self.sampler, size, count, generations)):
                yield self._look(batch, size, self.claim, ties=i % 6 == 5)

    def _count(self, size: Size, most: int, share: int = 1) -> int:
        cost = parts(self.claim).cost(size)
        if cost > _NUMBERS or not _allowed(self.claim, size.states, size.actions):
            return 0
        return min(most, max(_NUMBERS // share // cost, 12 if cost < _NUMBERS // 4 else 0))

    def _look(self, batch: Batch, size: Size, aimed: Claim, ties: bool = True) -> Finding | None:
        meeting = np.flatnonzero(batch[parts(self.claim).premise] > 0)
        self.tried += batch.size
        self.met += len(meeting)
        self.most_states = max(self.most_states, batch.states)
        statement = parts(self.claim)
        cost = _LOOK + estimate(statement.exact_cost(size), exact=True)
        if ties and cost < _WITNESS and len(meeting) and not self.witness:
            instance = exact_instance(self.claim, batch, self.rng.choice(meeting))
            if judge(replace(self.claim, conclusion=TRUE), instance) is Status.HOLDS:
                self.witness = instance
        effort = _LOOK + estimate(statement.cost(size) * batch.size, exact=False)
        share = _TIE_SHARE * (8 if self.tried < _EARLY else 1)
        quota = min(3, int(share * effort / cost + self.rng.random())) * ties
        return examine(self.claim, batch, suspects(self.claim, batch, self.rng, quota), aimed)


@lru_cache(1 << 12)
def _allowed(claim: Claim, states: int, actions: int) -> bool:
    """Whether the hypotheses that are about the size alone, such as `len(S) > 5`, hold."""
    empty = Batch(EXACT, states, actions, {})
    constant = (h for h in conjuncts(parts(claim).premise) if not free_vars(h))
    try:
        return all(empty[h] >= 0 for h in constant)
    except Undetermined:
        return True


@lru_cache(256)
def _aimed(claim: Claim, against: Term) -> Claim:
    return replace(claim, hypotheses=(*claim.hypotheses, op("not", against)))
