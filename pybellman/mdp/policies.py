"""Users' policies and value functions, checked and put in the solvers' terms.

A policy is either one action for each state, as places in the model's `actions` or as names, or
a table `pi[s, a]` of probabilities. What it says about a terminal state is ignored.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pybellman.errors import InputError
from pybellman.mdp.model import MDP, Exact
from pybellman.mdp.numbers import UNIT, Numbers, Table, expectation
from pybellman.mdp.system import gather
from pybellman.mdp.transitions import Outcomes


def value_function(m: MDP, values: ArrayLike | None, exact: bool) -> Table:
    """A value for each state as floats or rationals, by default 0. Terminal states get 0."""
    given = np.zeros(m.num_states) if values is None else np.asarray(values)
    if given.shape != (m.num_states,):
        raise InputError(f"the values have shape {given.shape}, but must be ({m.num_states},)")
    numbers = Numbers.of(given)
    if not np.isfinite(numbers.floats).all():
        s = int(np.isfinite(numbers.floats).argmin())
        raise InputError(f"the value {given[s]} of state {m.states[s]!r} is not a finite number")
    result = numbers.rationals() if exact else numbers.floats
    result[m.terminal] *= 0
    return result


def pairs_of(m: MDP, policy: ArrayLike) -> Table:
    """The pair that a deterministic policy takes in each state, and -1 in terminal ones."""
    given = np.asarray(policy)
    if given.shape != (m.num_states,):
        raise InputError(
            f"the policy has shape {given.shape}, but must be ({m.num_states},): an action for "
            "each state"
        )
    if given.dtype.kind in "iu":
        actions = given.astype(np.int64)
    else:
        places: dict[object, int] = {name: a for a, name in enumerate(m.actions)}
        actions = np.array([places.get(name, -1) for name in given.tolist()])
    keys = m.pair_state.astype(np.int64) * m.num_actions + m.pair_action
    wanted = np.arange(m.num_states) * m.num_actions + actions
    pairs = np.searchsorted(keys, wanted).clip(max=m.num_pairs - 1)
    known = (actions >= 0) & (actions < m.num_actions)
    lacking = ~(m.terminal | known & (keys[pairs] == wanted))
    if lacking.any():
        s = int(lacking.argmax())
        action = m.actions[actions[s]] if known[s] else given.tolist()[s]
        raise InputError(f"the policy takes {action!r} in state {m.states[s]!r}, which lacks it")
    return np.where(m.terminal, -1, pairs)


def choices(m: MDP, policy: ArrayLike) -> tuple[Table, MDP]:
    """The pairs that a policy may take, and its choice among them as the outcomes of a model.

    A row of a policy is a distribution like any other, so it is checked and read as one.
    """
    given = np.asarray(policy)
    if given.ndim != 2:
        pairs = pairs_of(m, given)[~m.terminal]
        weights = Numbers.of(np.ones(len(pairs)))
    else:
        shape = m.num_states, m.num_actions
        if given.shape != shape:
            raise InputError(f"the policy has shape {given.shape}, but must be {shape}")
        table = Numbers.of(given)
        places = m.pair_state.astype(np.int64) * m.num_actions + m.pair_action
        stray = table.floats != 0
        stray[places] = False
        stray = stray.reshape(shape) & ~m.terminal[:, None]
        if stray.any():
            s, a = np.argwhere(stray)[0]
            action, state = m.actions[a], m.states[s]
            raise InputError(f"the policy takes {action!r} in state {state!r}, which lacks it")
        pairs, weights = np.arange(m.num_pairs), table.take(places)
    state, zero = m.pair_state[pairs], np.zeros(len(pairs), dtype=int)
    chooser = MDP.from_outcomes(
        state, zero, state, weights, zero, gamma=0, states=m.states, actions=("policy",)
    )
    return pairs[weights.floats != 0], chooser


@dataclass(frozen=True, eq=False, repr=False)
class Followed(MDP):
    """The model whose one action is to follow a policy. Its V* is the policy's value.

    In messages, that action goes by the name of the first that the policy may take.
    """

    model: MDP
    pairs: Table
    chooser: MDP

    @cached_property
    def exact(self) -> Exact:
        first, outcomes = gather(self.model.first_outcome, self.pairs)
        weights, whole = self.chooser.exact.probability, self.model.exact
        probability = np.repeat(weights, np.diff(first)) * whole.probability[outcomes]
        starts = self.chooser.first_outcome[:-1]
        return Exact(probability, np.add.reduceat(weights * whole.reward[self.pairs], starts))


def follow(m: MDP, policy: ArrayLike) -> Followed:
    """The model whose one action is to follow a policy."""
    pairs, chooser = choices(m, policy)
    first, outcomes = gather(m.first_outcome, pairs)
    weights, starts = chooser.probability, chooser.first_outcome
    reward, (relative, absolute) = expectation(weights, m.reward[pairs], starts, chooser.row_error)
    inherited = 1.01 * m.reward_error[0]
    reward_error = (
        relative + inherited,
        absolute * (1 + inherited / relative) + 1.01 * m.reward_error[1],
    )
    probability = np.repeat(weights, np.diff(first)) * m.probability[outcomes]
    return Followed(
        states=m.states,
        actions=m.actions,
        gamma=m.gamma,
        first_pair=chooser.first_pair,
        transitions=Outcomes(first[starts], m.next_state[outcomes], Numbers(probability)),
        rewards=m.outcome_rewards().take(outcomes),
        rewards_by_outcome=True,
        reward=reward,
        width=int(np.diff(first[starts]).max()),
        row_error=1.01 * (m.row_error + chooser.row_error + UNIT),
        reward_error=reward_error,
        uneven_actions=m.pair_action[pairs[starts[:-1]]],
        model=m,
        pairs=pairs,
        chooser=chooser,
    )
