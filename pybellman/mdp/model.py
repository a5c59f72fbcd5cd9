"""The model: a finite MDP, stored sparsely.

A *pair* is a state with one of its actions, and an *outcome* is one thing that a pair can lead
to. Pairs are numbered by state and then action, and outcomes by pair. A state with no pairs is
terminal, and is worth 0. An outcome that ends the episode leads to the extra state `num_states`,
which is worth 0 too. So every pair's probabilities sum to 1.

Solvers work on floats. `MDP.exact` is the rational model that those stand for, by the rules in
`pybellman.mdp.numbers`, and `row_error` and `reward_error` say how far the floats can be from it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pybellman.errors import InputError
from pybellman.mdp.numbers import (
    Flags,
    Floats,
    Ints,
    Number,
    Numbers,
    Table,
    discount,
    distribution,
    objects,
)
from pybellman.mdp.transitions import Matrix, Outcomes

Names: TypeAlias = Sequence[str] | Sequence[int]

MOST_OUTCOMES = 2**31 - 2


class ModelError(InputError):
    """A model is not valid. `row` is the first offending outcome given to `from_outcomes`."""

    def __init__(self, cause: str, row: int | None = None, hint: str | None = None) -> None:
        super().__init__(cause, None, hint)
        self.args = (cause, row, hint)
        self.row = row


@dataclass(frozen=True)
class Exact:
    """A model's numbers as arrays of gmpy2 rationals, laid out as its floats are."""

    probability: Table
    reward: Table


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    """A finite Markov decision process. Make one with a `from_…` method.

    >>> m = MDP.from_arrays([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], gamma=0.9)
    >>> m
    MDP(2 states, 1 action, 3 outcomes, gamma=9/10)
    """

    states: Names
    actions: Names
    gamma: Fraction
    first_pair: Ints
    """State `s` has the pairs from `first_pair[s]` up to `first_pair[s + 1]`."""
    transitions: Outcomes | Matrix
    rewards: Numbers
    """As given: by outcome if `rewards_by_outcome`, and otherwise by pair."""
    rewards_by_outcome: bool
    reward: Floats
    """Each pair's expected reward."""
    width: int
    """No pair has more outcomes than this."""
    row_error: float
    """A bound on the total distance between a pair's probabilities and the exact ones."""
    reward_error: tuple[float, float]
    """An expected reward r is within `reward_error[0] * |r| + reward_error[1]` of the exact one."""
    uneven_actions: Ints | None
    """Each pair's action, unless every state has every action."""

    @classmethod
    def from_arrays(
        cls,
        T: ArrayLike,
        R: ArrayLike,
        gamma: Number,
        *,
        available: ArrayLike | None = None,
        states: Names | None = None,
        actions: Names | None = None,
    ) -> MDP:
        """A model from `T[s, a, t]` and `R[s, a, t]` or `R[s, a]`, of floats or fractions.

        If action sets differ, `available[s, a]` says which actions each state has. A dense
        `T` of over 2 MB is not copied, and a solver that reads a changed row refuses.
        """
        from pybellman.mdp import building

        return building.from_arrays(T, R, discount(gamma), available, states, actions)

    @classmethod
    def from_sparse(
        cls,
        P: Any,
        r: ArrayLike,
        gamma: Number,
        *,
        available: ArrayLike | None = None,
        states: Names | None = None,
        actions: Names | None = None,
    ) -> MDP:
        """A model from a SciPy matrix with row `s * A + a`, and expected rewards `r[s, a]`."""
        from pybellman.mdp import building

        return building.from_sparse(P, r, discount(gamma), available, states, actions)

    @classmethod
    def from_outcomes(
        cls,
        state: ArrayLike,
        action: ArrayLike,
        next_state: ArrayLike,
        probability: Numbers | ArrayLike,
        reward: Numbers | ArrayLike,
        done: ArrayLike | None = None,
        *,
        gamma: Number,
        states: Names,
        actions: Names,
    ) -> MDP:
        """A model from columns with one outcome in each row, in any order.

        The first three columns hold places in `states` and `actions`. A `done` outcome pays its
        reward and ends the episode. A state with no rows is terminal. Outcomes may repeat.
        """
        from pybellman.mdp import building

        columns = (state, action, next_state, probability, reward, done)
        return building.from_outcomes(*columns, discount(gamma), states, actions)

    def with_gamma(self, gamma: Number) -> MDP:
        """The same model with another discount."""
        return replace(self, gamma=discount(gamma))

    @property
    def num_states(self) -> int:
        return len(self.states)

    @property
    def num_actions(self) -> int:
        return len(self.actions)

    @property
    def num_pairs(self) -> int:
        return len(self.reward)

    @property
    def num_outcomes(self) -> int:
        return len(self.next_state)

    @cached_property
    def outcomes(self) -> Outcomes:
        """The transitions as a list."""
        given = self.transitions
        return given if isinstance(given, Outcomes) else given.listed()

    @property
    def first_outcome(self) -> Ints:
        return self.outcomes.first

    @property
    def next_state(self) -> Ints:
        return self.outcomes.next_state

    @property
    def probabilities(self) -> Numbers:
        return self.outcomes.probabilities

    @property
    def probability(self) -> Floats:
        """Each outcome's probability."""
        return self.probabilities.floats

    @cached_property
    def pair_state(self) -> Ints:
        """Each pair's state."""
        return np.repeat(np.arange(self.num_states, dtype=np.int32), np.diff(self.first_pair))

    @cached_property
    def pair_action(self) -> Ints:
        """Each pair's action."""
        if self.uneven_actions is not None:
            return self.uneven_actions
        return np.tile(np.arange(self.num_actions, dtype=np.int32), self.num_states)

    @cached_property
    def outcome_pair(self) -> Ints:
        """Each outcome's pair."""
        return np.repeat(np.arange(self.num_pairs, dtype=np.int32), np.diff(self.first_outcome))

    @cached_property
    def terminal(self) -> Flags:
        """Which states have no actions."""
        return np.equal(self.first_pair[1:], self.first_pair[:-1])

    @cached_property
    def exact(self) -> Exact:
        """The rational model that this one stands for."""
        given = self.probabilities.rationals()
        starts = self.first_outcome
        for k in np.flatnonzero(np.add.reduceat(given, starts[:-1]) != 1):
            row = slice(starts[k], starts[k + 1])
            given[row] = objects(distribution(given[row].tolist()))
        reward = self.rewards.rationals()
        if self.rewards_by_outcome:
            reward = np.add.reduceat(given * reward, starts[:-1])
        return Exact(given, reward)

    def actions_of(self, pairs: Table) -> Table:
        """The actions of one pair for each state. Terminal states have -1 in both."""
        if self.uneven_actions is None:
            return np.subtract(pairs, self.first_pair[:-1], dtype=np.intp)
        return np.where(pairs < 0, -1, self.uneven_actions[pairs]).astype(np.intp)

    def outcome_rewards(self) -> Numbers:
        """Each outcome's reward."""
        return self.rewards if self.rewards_by_outcome else self.rewards.take(self.outcome_pair)

    def by_action(self, by_pair: Table, missing: Any) -> Table:
        """One entry for each pair as a table `[s, a]`, with `missing` where s lacks a."""
        table = np.full((self.num_states, self.num_actions), missing, dtype=by_pair.dtype)
        table[self.pair_state, self.pair_action] = by_pair
        return table

    def describe(self, pair: int) -> str:
        """A pair in words, for messages."""
        state, action = self.pair_state[pair], self.pair_action[pair]
        return f"state {self.states[state]!r}, action {self.actions[action]!r}"

    def __repr__(self) -> str:
        sizes = {"state": self.num_states, "action": self.num_actions, "outcome": self.num_outcomes}
        counts = (f"{size} {noun}{'s' * (size != 1)}" for noun, size in sizes.items())
        return f"MDP({', '.join(counts)}, gamma={self.gamma})"
