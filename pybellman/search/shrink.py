"""Makes a counterexample small: fewest states, then fewest actions, then simplest numbers.

Floating point screens many edits at once, and `confirm.judge` accepts each one that is kept.
The effort is limited by the repeatable clock, so the result depends only on the seed.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.terms import GAMMA, R, T
from pybellman.claims.types import NAT
from pybellman.search.arithmetic import FLOATING, TIE, Array
from pybellman.search.batch import Batch
from pybellman.search.confirm import Status, judge
from pybellman.search.edits import (
    Options,
    complexity,
    edited,
    local_edits,
    smaller,
    weight,
    whole_edits,
)
from pybellman.search.effort import Stopwatch, charge
from pybellman.search.exact import to_batch, to_instance
from pybellman.search.hunts import Hunt, Hunter
from pybellman.search.repair import repairs
from pybellman.search.sampling import Size
from pybellman.search.suspects import Finding, parts

# The effort for each stage.
_DROPPING, _SEARCHING, _SIMPLIFYING, _UNTANGLING = 2.5, 0.35, 1.0, 0.3
_REPAIR_EFFORT = 0.008
_SCREENED_NUMBERS = 6_000_000
_WHOLE_EDITS = 4
_UGLY = 6.0
"""The weight of a number, such as 12/7, that makes it worth looking for another model."""


@np.errstate(all="ignore")
def shrink(claim: Claim, found: Finding, seed: int = 0) -> Finding:
    """A finding of the same kind that is no more complicated."""
    shrinker = _Shrinker(claim, found, np.random.default_rng(seed))
    shrinker.run()
    return Finding(found.status, to_instance(shrinker.best, claim.params))


class _Shrinker:
    def __init__(self, claim: Claim, found: Finding, rng: np.random.Generator) -> None:
        self.claim = claim
        self.status = found.status
        self.rng = rng
        self.best = to_batch(found.instance, claim.params)
        self.watch = Stopwatch()
        self.deadline = 0.0
        self.repair_effort = 0.0

    def run(self) -> None:
        self._begin(_UNTANGLING, 0)
        scalars = [var for var in self.best.values if var is GAMMA or var.type == NAT]
        self._apply(self._screened(local_edits(self.best, scalars)))
        self._begin(_DROPPING, _REPAIR_EFFORT)
        self._drop_states_and_actions()
        self._search_smaller_sizes()
        while True:
            self._begin(_SIMPLIFYING, 0)
            self._simplify()
            size = self._size
            self._begin(_SIMPLIFYING, 0)
            self._drop_states_and_actions()
            if self._size == size:
                break
        if self._ugly:
            self._begin(_UNTANGLING, 0)
            self._start_afresh()
        if self.claim.hypotheses:
            self._begin(_UNTANGLING * (2 if self._ugly else 0.2), _REPAIR_EFFORT)
            self._simplify()

    def _begin(self, effort: float, repair_effort: float) -> None:
        self.deadline, self.repair_effort = self.watch.spent + effort, repair_effort

    @property
    def _ugly(self) -> bool:
        return any(weight(x) > _UGLY for table in self.best.values.values() for x in table.flat)

    @property
    def _running(self) -> bool:
        return self.watch.spent < self.deadline

    @property
    def _size(self) -> Size:
        naturals = (int(x.max()) for var, x in self.best.values.items() if var.type == NAT)
        return Size(self.best.states, self.best.actions, max([6, *naturals]))

    def _accept(self, candidate: Batch) -> bool:
        for repaired in repairs(self.claim, candidate, self.repair_effort) if self._running else ():
            if complexity(repaired) < complexity(self.best):
                instance = to_instance(repaired, self.claim.params)
                if judge(self.claim, instance) is self.status:
                    self.best = repaired
                    return True
        return False

    def _drop_states_and_actions(self) -> None:
        while self._running and not self.claim.example:
            groups: dict[int, list[Batch]] = {}
            for candidate in smaller(self.best, self.rng):
                groups.setdefault(candidate.states, []).append(candidate)
            if not any(
                self._accept(group[i])
                for group in groups.values()
                for i in self._promising(group)[:6]
            ):
                return

    def _search_smaller_sizes(self) -> None:
        """A smaller counterexample may look nothing like this one."""
        hunter, watch = Hunter(self.claim, self.rng), Stopwatch()
        states, actions, horizon = self._size
        for pair in product(range(1, min(states, 3) + 1), (1, 2, 3)):
            hunt = hunter.sample(Size(*pair, horizon), 200 * pair[0] * pair[1] ** 2, plain=True)
            if pair < (states, actions) and self._adopt(hunt, watch):
                break
        while True:
            states, actions, horizon = self._size
            nearby = Size(states, actions - 1, horizon), Size(states - 1, actions + 1, horizon)
            hunts = (
                chain(hunter.sample(size, 2000), hunter.climb(size, min(30, 4 * size.states)))
                for size in nearby
                if size.states * size.actions > 2 and (size.states > 1 or actions > 2)
            )
            if not any(self._adopt(hunt, watch) for hunt in hunts):
                return

    def _adopt(self, hunt: Hunt, watch: Stopwatch) -> bool:
        if watch.spent >= _SEARCHING or self.claim.example:
            return False
        for found in hunt:
            if found and found.status is self.status:
                self.best = to_batch(found.instance, self.claim.params)
                self._drop_states_and_actions()
                return True
            if watch.spent >= _SEARCHING:
                break
        return False

    def _simplify(self) -> None:
        inputs = [var for var in self.best.values if not (self.claim.example and var in (T, R))]
        while self._running:
            before = self.best
            for _ in range(_WHOLE_EDITS):
                places = self._screened(whole_edits(self.best, inputs))
                edits = (edited(self.best, [edit]) for options in places for edit in options[:8])
                simpler = [x for x in edits if complexity(x) < complexity(self.best)]
                if not any(map(self._accept, sorted(simpler, key=complexity)[:8])):
                    break
            self._apply(self._screened(local_edits(self.best, inputs)))
            if self.best is before:
                break

    def _start_afresh(self) -> None:
        """Ties lock numbers together, so that no one edit helps. Plain numbers may do as well."""
        hunter, size, ugly = Hunter(self.claim, self.rng), self._size, self.best
        hunts = (hunter.sample(size, tight=tight, plain=True) for tight in (False, True, False))
        for found in chain(*hunts) if self._running else ():
            if found and found.status is self.status:
                self.best = to_batch(found.instance, self.claim.params)
                self._simplify()
                self.best = min(ugly, self.best, key=complexity)
            if self.best is not ugly or not self._running:
                return

    def _promising(self, candidates: Sequence[Batch]) -> list[int]:
        """Which candidates, all of one size, may still break the claim, the likeliest first."""
        try:
            truth, reference = self._truths(candidates), self._truths([self.best])[0]
        except OverflowError:
            return list(range(len(candidates)))
        # Where rounding hides the fault in the best so far, it may hide it in these too.
        limit = 0 if reference <= 0 else TIE if reference <= TIE else np.inf
        return [int(i) for i in np.argsort(truth, kind="stable") if truth[i] <= limit]

    def _truths(self, candidates: Sequence[Batch]) -> Array:
        """In floating point, the truth of what should be false. Infinite outside the hypotheses."""
        first, statement = candidates[0], parts(self.claim)
        values = {}
        for var, x in first.values.items():
            values[var] = np.concatenate([c.values[var] for c in candidates], -1).astype(float)
            charge(x, len(candidates))
        floats = Batch(FLOATING, first.states, first.actions, values, self._size.naturals)
        goal = statement.defined if self.status is Status.UNDEFINED else statement.conclusion
        truth = np.full(len(candidates), np.inf)
        for batch in repairs(self.claim, floats, self.repair_effort):
            excluded = self.status is Status.VIOLATED and batch[statement.premise] < 0
            truth = np.minimum(truth, np.where(excluded, np.inf, np.nan_to_num(batch[goal])))
        return truth

    def _screened(self, places: Sequence[Options]) -> list[Options]:
        """The options that pass on their own."""
        flat = [(i, edit) for i, options in enumerate(places) for edit in options]
        kept: dict[int, Options] = {}
        chunk = max(1, _SCREENED_NUMBERS // parts(self.claim).cost(self._size))
        for start in range(0, len(flat), chunk):
            if not self._running:
                break
            group = flat[start : start + chunk]
            for position in sorted(self._promising([edited(self.best, [e]) for _, e in group])):
                kept.setdefault(group[position][0], []).append(group[position][1])
        return list(kept.values())

    def _apply(self, places: Sequence[Options]) -> None:
        """Make the simplest edit in every place at once, or failing that in each half."""
        if len(places) == 1:
            any(self._accept(edited(self.best, [edit])) for edit in places[0][:12])
        elif places and not self._accept(edited(self.best, [options[0] for options in places])):
            self._apply(places[: len(places) // 2])
            self._apply(places[len(places) // 2 :])
