"""What γ = 1 makes of a model's loops.

A value is then an expected total reward. A policy may end the episode, or may go on for ever in
an *idle* loop, where every action's expected reward is 0. `Merged` turns each largest idle loop
into one state with an extra pair, "stop", so that the policies that matter are those that end.
Any other loop that a policy can keep to must lose in the long run, or there is no V*.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pybellman.mdp.graphs import Graph
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Flags, Table
from pybellman.mdp.solution import LoopError
from pybellman.mdp.system import System

_SHOWN = 6


class Merged:
    """A model with each largest idle loop merged into its first state."""

    def __init__(self, m: MDP) -> None:
        self.model, self.graph = m, Graph(System.of(m))
        self.sign = _signs(m)
        self.idle, label = self.graph.end_components(self.sign == 0)
        self.resting = np.bincount(m.pair_state[self.idle], minlength=m.num_states) > 0
        _, first, place = np.unique(label, return_index=True, return_inverse=True)
        self.node = first[place]
        """The state that stands for each state."""

        stops = np.unique(self.node[self.resting])
        pairs = np.concatenate((np.flatnonzero(~self.idle), m.num_pairs + np.arange(len(stops))))
        owners = np.concatenate((self.node[m.pair_state[~self.idle]], stops))
        order = np.argsort(owners, kind="stable")
        self._pairs, self._stops = pairs[order], len(stops)
        self._first_pair = np.searchsorted(owners[order], np.arange(m.num_states + 1))
        self.origin = np.where(self._pairs < m.num_pairs, self._pairs, -1)
        """The model's pair for each merged pair, and -1 for "stop"."""
        self.floats = self.system(exact=False)
        self.merged_graph = Graph(self.floats) if len(stops) else self.graph

    def system(self, exact: bool) -> System:
        """The merged system. The states that were merged away are terminal in it."""
        whole, stops = System.of(self.model, exact), self._stops
        if not stops:
            return whole
        zero, last = whole.gamma * 0, whole.first_outcome[-1]
        node = np.append(self.node, whole.size).astype(np.int32)
        return replace(
            whole,
            first_outcome=np.append(whole.first_outcome, last + 1 + np.arange(stops)),
            next_state=np.append(node[whole.next_state], np.full(stops, node[-1])),
            probability=np.append(whole.probability, [zero + 1] * stops),
            reward=np.append(whole.reward, [zero] * stops),
        ).restrict(self._pairs, self._first_pair)

    def ending_policy(self) -> Table:
        """A merged policy that ends with probability 1."""
        everything = np.ones(len(self.origin), dtype=bool)
        distances = self.merged_graph.distances(everything)
        if (distances < 0).any():
            trapped = distances[self.floats.pair_state] < 0
            signs = self.sign[self.origin[trapped]]
            fate = "unbounded" if signs.min() >= 0 or signs.max() <= 0 else "unbounded or undefined"
            cause = "can't reach an ending and its rewards never stop"
            raise self.error(self.loop_among(trapped), fate, cause)
        return self.merged_graph.approach(everything, distances)

    def endless_loop(self, policy: Table) -> Table | None:
        """The pairs of a loop that a merged policy never leaves, if there is one."""
        taken = np.zeros(len(self.origin), dtype=bool)
        taken[policy[self.floats.acting]] = True
        if (self.merged_graph.distances(taken) >= 0).all():
            return None
        return self.loop_among(taken)

    def loop_among(self, allowed: Flags) -> Table:
        """The model's pairs in the first end component that some merged pairs make."""
        inside, label = self.merged_graph.end_components(allowed)
        labels = label[self.floats.pair_state]
        loop: Table = self.origin[inside & (labels == labels[inside.argmax()])]
        return loop

    def error(self, loop: Table, fate: str, cause: str) -> LoopError:
        """The error that names a loop of the model's pairs."""
        m = self.model
        states, first = np.unique(m.pair_state[loop], return_index=True)
        names = [m.states[s] for s in states]
        actions = [m.actions[a] for a in m.pair_action[loop[first[:_SHOWN]]]]
        steps = [f"{s!r} (action {a!r})" for s, a in zip(names, actions, strict=False)]
        more = f" and {len(names) - _SHOWN:,} more states" if len(names) > _SHOWN else ""
        error = LoopError(
            f"with γ = 1 the value of state {names[0]!r} is {fate}: the loop "
            f"{'through' if len(names) > 1 else 'at'} {', '.join(steps)}{more} {cause}",
            hint="use a discount below 1, or change the loop's rewards",
        )
        error.states = tuple(names)
        return error

    def lift(self, policy: Table) -> Table:
        """The model's policy that earns what a merged one does.

        In an idle loop it stays for ever, or makes its way to the state whose pair leaves.
        """
        m = self.model
        pairs = self.origin[policy[self.floats.acting]]
        pairs = pairs[pairs >= 0]
        lifted = np.full(m.num_states, -1)
        lifted[m.pair_state[pairs]] = pairs
        if self.resting.any():
            inner = self.graph.approach(self.idle, self.graph.distances(self.idle, lifted >= 0))
            lifted = np.where(self.resting & (lifted < 0), inner, lifted)
        return lifted


def _signs(m: MDP) -> Table:
    """The sign of each pair's exact expected reward."""
    relative, absolute = m.reward_error
    doubtful = np.abs(m.reward) * (1 - relative) <= absolute + 1e-300
    given = m.rewards.floats != 0
    if m.rewards_by_outcome:
        given = np.logical_or.reduceat(given, m.first_outcome[:-1])
    if (doubtful & given).any():
        return (m.exact.reward > 0).astype(np.int8) - (m.exact.reward < 0)
    return np.sign(m.reward).astype(np.int8)
