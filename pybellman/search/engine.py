"""The search for a counterexample to one claim, resumable in slices of time.

It starts with the smallest models, where most false claims fail. Then sampling, solving and
climbing take turns, at ever more sizes. The order of work depends on the seed and not the clock.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.rewrite import subterms
from pybellman.claims.terms import Num, Var
from pybellman.claims.types import NAT
from pybellman.search.effort import Stopwatch
from pybellman.search.hunts import Hunt, Hunter
from pybellman.search.sampling import Size
from pybellman.search.shrink import shrink
from pybellman.search.suspects import Finding

_FIRST = ((1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2), (2, 3))
_LARGER = ((4, 2), (6, 1), (6, 2), (12, 1), (1, 12), (8, 2), (3, 4), (12, 2))
_STATES = (1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 12, 13, 16, 24)
_ACTIONS = (1, 1, 2, 2, 2, 2, 2, 2, 3, 3)
_HORIZONS = (30, 200, 2000, 100_000)
_LEAST_EFFORT = 5e-4


class Search:
    """Call `advance` as often as there is time for."""

    def __init__(self, claim: Claim, seed: int = 0) -> None:
        self.claim = claim
        self.finding: Finding | None = None
        self._seed = seed
        self._rng = np.random.default_rng(seed)
        self._hunter = Hunter(claim, self._rng)
        terms = list(subterms(*claim.hypotheses, claim.conclusion))
        self._has_naturals = any(isinstance(x, Var) and x.type == NAT for x in terms)
        self._named = [int(x.value) for x in terms if isinstance(x, Num) and 3 <= x.value <= 40]
        self._work = self._schedule()

    def advance(self, seconds: float) -> Finding | None:
        """Search for about this long. A finding is confirmed exactly, and shrunk."""
        deadline = time.monotonic() + seconds
        while not self.run(1) and time.monotonic() < deadline:
            pass
        return self.finding

    @np.errstate(all="ignore")
    def run(self, steps: int, small: bool = True) -> Finding | None:
        """Search for so many steps of about 10 ms. Unless `small`, a finding is not shrunk."""
        if not self.finding and (found := next(filter(None, islice(self._work, steps)), None)):
            self.finding = shrink(self.claim, found, self._seed) if small else found
        return self.finding

    @property
    def tried(self) -> int:
        """How many models were evaluated."""
        return self._hunter.tried

    @property
    def met(self) -> int:
        """How many of them met the hypotheses, up to rounding."""
        return self._hunter.met if self.witness or self.finding else 0

    @property
    def witness(self) -> Instance | None:
        """An instance that meets the hypotheses exactly, so the claim is not vacuous."""
        return self._hunter.witness

    @property
    def summary(self) -> str:
        """What was tried."""
        states = self._hunter.most_states
        text = f"{self.tried:,} MDPs with up to {states} state{'s' * (states != 1)}"
        return (
            f"{text}, of which {self.met:,} met the hypotheses" if self.claim.hypotheses else text
        )

    def _schedule(self) -> Hunt:
        hunter, any_hypotheses = self._hunter, bool(self.claim.hypotheses)
        for pair in _FIRST:
            yield from hunter.sample(self._size(*pair), 300)
        tight = partial(hunter.sample, tight=any_hypotheses)
        lanes = [
            (3, self._lane(hunter.sample, 1, [(2, 2), (3, 2), (2, 1), (2, 3)])),
            (2, self._lane(partial(hunter.sample, plain=True), 0.9, [(2, 2), (3, 2)])),
            (4, self._lane(hunter.sample, 0, _LARGER)),
            (2, self._lane(tight, 0.9, [(2, 2), (1, 2), (3, 2)])),
            (4, self._lane(partial(hunter.climb, generations=40), 1, [(2, 2), (1, 2), (3, 2)])),
            (4, self._lane(partial(hunter.climb, generations=50), 0, [(12, 1), (5, 2)])),
            (2, self._lane(hunter.aim_at_conclusion, 0.8, [(1, 1), (2, 2), (1, 2)])),
            (0.5, self._lane(hunter.aim_at_undefined, 0.9, [(1, 1), (2, 2)])),
        ]
        yield from _shared(*lanes, *([(5, self._long_horizons())] if self._has_naturals else []))

    def _lane(
        self, hunt: Callable[[Size], Hunt], small: float, first: Sequence[tuple[int, int]]
    ) -> Hunt:
        """A hunt at some `first` sizes, then at random ones of which a share are `small`."""
        for size in first:
            yield from hunt(self._size(*size))
        while True:
            yield from hunt(self._size(*self._random_size(self._rng.random() < small)))
            yield None

    def _long_horizons(self) -> Hunt:
        """Large naturals, which are costly where they count iterations."""
        for horizon in _HORIZONS:
            yield from self._hunter.sample(self._size(1, 1, horizon), 300)
        for horizon in cycle(_HORIZONS):
            size = self._size(*self._random_size(self._rng.random() < 0.8), horizon)
            yield from self._hunter.sample(size, 2000)
            if horizon == _HORIZONS[0]:
                yield from self._hunter.climb(size, 20)
            yield None

    def _random_size(self, small: bool) -> tuple[int, int]:
        rng = self._rng
        states, actions = rng.choice(_STATES[: 8 if small else None]), rng.choice(_ACTIONS)
        large = rng.choice(self._named) + rng.integers(3) if self._named else rng.integers(4, 13)
        if not small and rng.random() < 0.15:
            states, actions = rng.integers(1, 4), large
        elif not small and rng.random() < 0.4:
            states = large
        return int(states), int(actions)

    def _size(self, states: int, actions: int, horizon: int = 6) -> Size:
        return Size(states, actions, horizon).of(self.claim)


def _shared(*hunts: tuple[float, Hunt]) -> Hunt:
    """Endless hunts taking turns, so that their efforts are in the given proportions."""
    used = [0.0] * len(hunts)
    while True:
        turn = used.index(min(used))
        share, hunt = hunts[turn]
        watch = Stopwatch()
        found = next(hunt)
        used[turn] += (watch.spent + _LEAST_EFFORT) / share
        yield found
