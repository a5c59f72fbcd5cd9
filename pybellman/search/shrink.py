"""Makes a counterexample small: fewest states, then fewest actions, then simplest numbers.

Floating point screens many edits at once, and `confirm.judge` accepts each one that is kept.
The effort is counted in operations, not seconds, so the result is repeatable.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.types import NAT
from pybellman.search.arithmetic import FLOATING, TIE, Mask
from pybellman.search.batch import Batch
from pybellman.search.confirm import Status, judge
from pybellman.search.edits import Options, complexity, edited, local_edits, smaller, whole_edits
from pybellman.search.exact import to_batch, to_instance
from pybellman.search.hunts import Hunt, Hunter
from pybellman.search.repair import inputs, repair, repairs
from pybellman.search.sampling import Size
from pybellman.search.suspects import Finding, parts

_EFFORT = 6_000_000
_OVERHEAD = 4_000
_FLOATS_PER_RATIONAL = 100
_SCREEN = 4_000_000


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
        self.effort = _EFFORT

    def run(self) -> None:
        if not self.claim.example:
            self._drop_states_and_actions()
            self._search_smaller_sizes()
        while self.effort > 0:
            before = self.best
            for options in whole_edits(self.best, inputs(self.claim)):
                self._apply(self._screened([options]))
            self._apply(self._screened(local_edits(self.best, inputs(self.claim))))
            if not self.claim.example:
                self._drop_states_and_actions()
            if self.best is before:
                break

    def _size(self) -> Size:
        naturals = (x.max() for var, x in self.best.values.items() if var.type == NAT)
        return Size(self.best.states, self.best.actions, max(6, *map(int, naturals), 0))

    def _cost(self) -> int:
        return parts(self.claim).exact_cost(self._size())

    def _accept(self, candidate: Batch) -> bool:
        if self.effort <= 0:
            return False
        for repaired in repairs(self.claim, candidate):
            self.effort -= self._cost() + _OVERHEAD
            simpler = complexity(repaired) < complexity(self.best)
            if (
                simpler
                and judge(self.claim, to_instance(repaired, self.claim.params)) is self.status
            ):
                self.best = repaired
                return True
        return False

    def _drop_states_and_actions(self) -> None:
        while self.effort > 0:
            groups: dict[int, list[Batch]] = {}
            for candidate in smaller(self.best, self.rng):
                groups.setdefault(candidate.states, []).append(candidate)
            if not any(
                self._accept(group[i])
                for group in groups.values()
                for i in np.flatnonzero(self._promising(group))[:8]
            ):
                return

    def _search_smaller_sizes(self) -> None:
        """A smaller counterexample may look nothing like this one."""
        hunter = Hunter(self.claim, self.rng)
        states, actions, horizon = self._size()
        for pair in product(range(1, min(states, 3) + 1), range(1, max(actions, 2) + 1)[:3]):
            if pair < (states, actions) and self._adopt(hunter.sample(Size(*pair, horizon), 600)):
                break
        while self.effort > 0:
            states, actions, horizon = self._size()
            nearby = Size(states - 1, max(actions, 2), horizon), Size(states, actions - 1, horizon)
            hunts = (
                chain(hunter.sample(size), hunter.climb(size, min(30, 4 * size.states)))
                for size in nearby
                if size.states * size.actions > 2
            )
            if not any(map(self._adopt, hunts)):
                break

    def _adopt(self, hunt: Hunt) -> bool:
        found = next((x for x in hunt if x and x.status is self.status), None)
        if found:
            self.best = to_batch(found.instance, self.claim.params)
            self._drop_states_and_actions()
        return found is not None

    def _promising(self, candidates: Sequence[Batch]) -> Mask:
        """Which candidates, all of one size, may still break the claim."""
        first, statement = candidates[0], parts(self.claim)
        self.effort -= len(candidates) * self._cost() // _FLOATS_PER_RATIONAL
        try:
            values = {
                var: np.concatenate([c.values[var] for c in candidates], axis=-1).astype(float)
                for var in first.values
            }
        except OverflowError:
            return np.ones(len(candidates), bool)
        batch = repair(
            self.claim, Batch(FLOATING, first.states, first.actions, values, self._size().naturals)
        )
        if self.status is Status.UNDEFINED:
            return np.asarray(~(batch[statement.defined] > TIE))
        return ~((batch[statement.premise] < -TIE) | (batch[statement.conclusion] > TIE))

    def _screened(self, places: Sequence[Options]) -> list[Options]:
        """The options that pass on their own."""
        flat = [(i, edit) for i, options in enumerate(places) for edit in options]
        kept: dict[int, Options] = {}
        chunk = max(1, _SCREEN // self._cost())
        for start in range(0, len(flat), chunk):
            if self.effort <= 0:
                break
            group = flat[start : start + chunk]
            passed = self._promising([edited(self.best, [edit]) for _, edit in group])
            for position in np.flatnonzero(passed):
                kept.setdefault(group[position][0], []).append(group[position][1])
        return list(kept.values())

    def _apply(self, places: Sequence[Options]) -> None:
        """Make the simplest edit in every place at once, or failing that in each half."""
        if len(places) == 1:
            any(self._accept(edited(self.best, [edit])) for edit in places[0][:12])
        elif places and not self._accept(edited(self.best, [options[0] for options in places])):
            self._apply(places[: len(places) // 2])
            self._apply(places[len(places) // 2 :])
