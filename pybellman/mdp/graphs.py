"""Questions about where a system can go, whatever the probabilities are.

An *end component* is a set of states and pairs that a policy can stay in for ever, visiting all
of them. In here the end of the episode is the extra state `system.size`.
"""

from __future__ import annotations

import numpy as np

from pybellman.mdp.compiled import suited
from pybellman.mdp.numbers import Flags, Table
from pybellman.mdp.system import System


class Graph:
    """A system's outcomes, listed by where they lead."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.source = system.pair_state[system.outcome_pair]
        self._into = system.outcome_pair[np.argsort(system.next_state, kind="stable")]
        arrivals = np.bincount(system.next_state, minlength=system.size + 1)
        self._first = np.concatenate(([0], np.cumsum(arrivals)))

    def distances(self, allowed: Flags, targets: Flags | None = None) -> Table:
        """The fewest steps from each state to an ending or a target, by some pairs; -1 if none."""
        ends = ~self.system.acting if targets is None else targets
        return self._attract(allowed.copy(), ends, np.ones(self.system.size, dtype=np.int64))

    def approach(self, allowed: Flags, distances: Table) -> Table:
        """The policy that is likeliest, in each state, to come a step closer."""
        system = self.system
        ahead = distances[system.next_state]
        closer = (ahead >= 0) & (ahead < distances[self.source])
        chance = system.total(closer * np.maximum(system.probability.astype(float), 1e-300))
        return system.greedy(np.where(allowed, chance, -1.0))

    def end_components(self, allowed: Flags) -> tuple[Flags, Table]:
        """The largest end components that some pairs make: their pairs, and a label by state."""
        system, inside = self.system, allowed.copy()
        while True:
            counts = np.bincount(system.pair_state[inside], minlength=system.size)
            self._attract(inside, counts == 0, counts)
            label = self._components(inside[system.outcome_pair])
            leaving = system.outcome_pair[label[self.source] != label[system.next_state]]
            if not inside[leaving].any():
                return inside, label[:-1]
            inside[leaving] = False

    def _components(self, outcomes: Flags) -> Table:
        size, target = self.system.size + 1, self.system.next_state
        edges = outcomes & (self.source != target)
        if not edges.any():
            return np.arange(size)
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        ones = np.ones(np.count_nonzero(edges))
        matrix = csr_array((ones, (self.source[edges], target[edges])), shape=(size, size))
        return np.asarray(connected_components(matrix, connection="strong")[1])

    def _attract(self, live: Flags, seeds: Flags, needed: Table) -> Table:
        level = np.where(np.append(seeds, True), 0, -1)
        kernel = suited(attract, len(self._into) + len(level))
        queue = np.argsort(-level, kind="stable")
        kernel(self._first, self._into, self.system.pair_state, live, needed, level, queue)
        return level


def attract(
    first: Table,
    into: Table,
    pair_state: Table,
    live: Flags,
    needed: Table,
    level: Table,
    queue: Table,
) -> None:
    """The kernel: a search backwards from the states of level 0, which `queue` begins with.

    A live pair that can lead to a reached state dies, and a state is reached when `needed` of its
    pairs have died.
    """
    head, tail = 0, np.count_nonzero(level == 0)
    while head < tail:
        t = queue[head]
        head += 1
        for i in range(first[t], first[t + 1]):
            pair = into[i]
            if live[pair]:
                live[pair] = False
                s = pair_state[pair]
                needed[s] -= 1
                if needed[s] == 0 and level[s] < 0:
                    level[s], queue[tail] = level[t] + 1, s
                    tail += 1
