"""The Bellman operators on a model's bare numbers, in floats or in rationals.

Solvers make systems that no user wrote: a policy's rows, a model with its idle loops merged, a
correction to rounded values. So they work on a `System`, which has the layout of an `MDP` and
nothing else. In here a policy is an array with one pair for each state, or -1 if it is terminal.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import UNIT, Flags, Ints, Table, fast_rational

_UNDERFLOW = 1e-300
_END = np.zeros(1, dtype=np.int8)
_NONE = np.empty(0, dtype=np.int32)


@dataclass(frozen=True, eq=False)
class System:
    """An MDP's arrays, with bounds on their distance from the exact numbers they stand for."""

    first_pair: Ints
    first_outcome: Ints
    next_state: Ints
    probability: Table
    reward: Table
    gamma: Any
    leak: Any
    """1 - γ, which is not computed from the rounded γ."""
    width: int
    row_error: float = 0.0
    reward_error: tuple[float, float] = (0.0, 0.0)
    """A reward r is within `reward_error[0] * |r| + reward_error[1]` of the exact one."""

    @classmethod
    def of(cls, m: MDP, exact: bool = False) -> System:
        """A model's floats, or its rationals."""
        layout = m.first_pair, m.first_outcome, m.next_state
        if exact:
            gamma = fast_rational(m.gamma)
            return cls(*layout, m.exact.probability, m.exact.reward, gamma, 1 - gamma, m.width)
        return cls.outline(m, *layout[1:], m.probability)

    @classmethod
    def outline(
        cls, m: MDP, first: Ints = _NONE, next_state: Ints = _NONE, probability: Table = _NONE
    ) -> System:
        """A model's floats with the given outcomes: by default none, for a solver with its own."""
        numbers = probability, m.reward, float(m.gamma), float(1 - m.gamma)
        return cls(m.first_pair, first, next_state, *numbers, m.width, m.row_error, m.reward_error)

    @property
    def size(self) -> int:
        """The number of states, not counting the end."""
        return len(self.first_pair) - 1

    @property
    def exact(self) -> bool:
        return bool(self.reward.dtype == object)

    @cached_property
    def acting(self) -> Flags:
        """Which states have an action."""
        return np.not_equal(self.first_pair[1:], self.first_pair[:-1])

    @cached_property
    def can_end(self) -> bool:
        """Whether there is a terminal state, or an outcome that ends the episode."""
        return bool(not self.acting.all() or self.next_state.max() == self.size)

    @cached_property
    def pair_state(self) -> Ints:
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.first_pair))

    @cached_property
    def outcome_pair(self) -> Ints:
        pairs = np.arange(len(self.reward), dtype=np.int32)
        return np.repeat(pairs, np.diff(self.first_outcome))

    @cached_property
    def _even(self) -> bool:
        counts = self.first_pair[1:] - self.first_pair[:-1]
        return int(counts.max()) * self.size == len(self.reward)

    @cached_property
    def uses_scipy(self) -> bool:
        """SciPy's products are quicker than NumPy's, but not by enough to pay for its import."""
        return not self.exact and len(self.next_state) > 1000 and "scipy.sparse" in sys.modules

    @cached_property
    def _matrix(self) -> Any:
        from scipy.sparse import csr_array

        entries = self.probability, self.next_state, self.first_outcome
        return csr_array(entries, shape=(len(self.reward), self.size + 1))

    def zeros(self) -> Table:
        """The value function that is 0 everywhere."""
        return np.full(self.size, self.gamma * 0, dtype=self.reward.dtype)

    def total(self, by_outcome: Table) -> Table:
        """Each pair's sum over its outcomes."""
        return np.add.reduceat(by_outcome, self.first_outcome[:-1])

    def lookahead(self, values: Table) -> Table:
        """Each pair's reward plus the discounted value of where it leads."""
        padded = np.concatenate((values, _END))
        if self.uses_scipy:
            expected = self._matrix @ padded
        else:
            expected = self.total(padded.take(self.next_state) * self.probability)
        result: Table = self.reward + self.gamma * expected
        return result

    def greedy(self, by_pair: Table) -> Table:
        """Each state's first pair with the largest entry."""
        if self._even:
            best: Table = by_pair.reshape(self.size, -1).argmax(axis=1) + self.first_pair[:-1]
            return best
        starts, count = self.first_pair[:-1][self.acting], len(by_pair)
        largest = self.zeros().astype(by_pair.dtype)
        largest[self.acting] = np.maximum.reduceat(by_pair, starts)
        places = np.where(by_pair < largest[self.pair_state], count, np.arange(count))
        best = np.full(self.size, -1)
        best[self.acting] = np.minimum.reduceat(places, starts)
        return best

    def chosen(self, by_pair: Table, policy: Table) -> Table:
        """Each state's entry for its policy's pair, and 0 at terminal states."""
        return np.where(self.acting, by_pair.take(policy), self.gamma * 0)

    def backup(self, values: Table) -> tuple[Table, Table]:
        """B V, and a policy that is greedy for V."""
        q = self.lookahead(values)
        policy = self.greedy(q)
        return self.chosen(q, policy), policy

    def improve(self, policy: Table, values: Table) -> Table:
        """The greedy policy, keeping the present action unless another is clearly better."""
        q = self._ranking(values)
        best = self.greedy(q)
        margin = 0 if self.exact else 16 * (self.width + 4) * UNIT * norm(values)
        return np.where(self.chosen(q, best) > self.chosen(q, policy) + margin, best, policy)

    def tight(self, values: Table) -> Flags:
        """Which pairs are greedy for V."""
        q = self._ranking(values)
        return np.asarray(q == self.chosen(q, self.greedy(q))[self.pair_state], dtype=bool)

    def _ranking(self, values: Table) -> Table:
        """A positive multiple of the lookahead. Long rationals add faster with no denominator."""
        if not self.exact:
            return self.lookahead(values)
        scale = max(value.denominator for value in values)
        return replace(self, reward=self.reward * scale).lookahead(values * scale)

    def restrict(self, pairs: Table, first_pair: Table | None = None) -> System:
        """The system with only some pairs, which are in order unless `first_pair` is given."""
        if first_pair is None:
            first_pair = np.searchsorted(pairs, self.first_pair)
        first_outcome, outcomes = gather(self.first_outcome, pairs)
        return replace(
            self,
            first_pair=first_pair.astype(np.int32),
            first_outcome=first_outcome,
            next_state=self.next_state.take(outcomes),
            probability=self.probability.take(outcomes),
            reward=self.reward[pairs],
        )

    def follow(self, policy: Table) -> System:
        """The system whose only actions are a policy's."""
        return self.restrict(policy[self.acting])

    def noise(self, before: float, after: float) -> float:
        """How far a computed backup can be from the exact model's, given both vectors' norms.

        A sum of k products is off by at most k roundings of its terms' total size, in any order.
        A chosen pair's reward is at most `before + after` in size, and the error of a pair with a
        larger one is too small a part of it to matter.
        """
        relative, absolute = self.reward_error
        in_sum = (self.row_error + (self.width + 4) * UNIT) * before
        return 1.01 * (in_sum + UNIT * after + relative * (before + after) + absolute) + _UNDERFLOW


def gather(starts: Ints, groups: Table) -> tuple[Ints, Table]:
    """Some groups of a grouped array: where each now starts, and the places of their entries."""
    begins = starts.take(groups)
    lengths = starts[1:].take(groups) - begins
    first = np.zeros(len(groups) + 1, dtype=np.int32)
    np.cumsum(lengths, out=first[1:])
    places = np.repeat(begins - first[:-1], lengths)
    places += np.arange(first[-1], dtype=np.int32)
    return first, places


def norm(values: Table) -> Any:
    """The sup norm."""
    return max(values.max(), -values.min())


def centred(values: Table, centre: bool = True) -> Table:
    """The values less their midrange, if `centre`."""
    return values - (values.max() + values.min()) / 2 if centre else values
