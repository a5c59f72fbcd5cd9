"""Solves a model with γ = 1, by policy iteration on its merged system.

Iteration starts from a policy that ends, and changes an action only for a better one. So each
policy ends too, unless it has a loop that gains on average, and then the values are unbounded.

B is no contraction here, so the error bound is a sandwich. If B U < U, no policy earns more than
U, and every endless loop loses. If π ends and L ≤ B_π L, then π earns at least L. U and L are the
values of the same model with each reward raised and lowered by a little more than its error.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pybellman.mdp.advantages import advantages
from pybellman.mdp.bounds import Estimate
from pybellman.mdp.discounted import approximate
from pybellman.mdp.evaluation import evaluate, improvements, last
from pybellman.mdp.loops import Merged
from pybellman.mdp.numbers import UNIT, Flags, Floats, Table
from pybellman.mdp.system import System, norm

_SMALL, _LEAK = 200, 2.0**-20
_GAINS = "can go on for ever, and gains reward on average"


class _InconclusiveError(Exception):
    """Floating point can't settle the question."""


def estimate(merged: Merged, target: float) -> Estimate:
    """Values within `target` of V* if floats allow that. The error is infinite if they fail."""
    system, policy = merged.floats, _start(merged)
    best = Estimate(system.zeros(), policy, math.inf, "policy iteration", 0)
    try:
        for number, step in enumerate(_iterate(merged, system, policy), 1):
            best = replace(best, policy=step[0], values=step[1], iterations=number)
        for exact in (False, True):
            if best.error > target:
                best = _sandwich(merged, merged.system(exact), best)
    except _InconclusiveError:
        pass
    return best


def solve_exactly(merged: Merged, start: Table) -> tuple[Table, Table, Flags, int]:
    """From a merged policy that ends: V*, an optimal policy, all optimal pairs, the iterations."""
    system = merged.system(exact=True)
    policy, values, iterations = last(_iterate(merged, system, start))
    level, _ = merged.merged_graph.end_components(system.tight(values))
    # On a loop of greedy pairs, n steps from s earn V(s) less the value of where they lead.
    rival = level & (values[system.pair_state] < 0)
    if rival.any():
        label = merged.merged_graph.end_components(level)[1][system.pair_state]
        loop = merged.loop_among(level & (label == label[rival.argmax()]))
        cause = "can go on for ever with rewards that cancel, so that their total never settles"
        raise merged.error(loop, "undefined", cause)
    values = values[merged.node]
    return values, merged.lift(policy), _optimal_pairs(merged, values), iterations


def _start(merged: Merged) -> Table:
    """A policy that ends: the best one at a discount just below 1, if that does."""
    system, policy = merged.floats, merged.ending_policy()
    if system.size > _SMALL:
        nearly = replace(system, gamma=1 - _LEAK, leak=_LEAK)
        better = approximate(nearly, 1e-3 * norm(system.reward)).policy
        if merged.endless_loop(better) is None:
            return better
    return policy


def _iterate(merged: Merged, system: System, start: Table) -> Iterator[tuple[Table, Table]]:
    def value_of(policy: Table) -> Table:
        loop = merged.endless_loop(policy)
        if loop is not None:
            if system.exact or merged.sign[loop].min() >= 0:
                raise merged.error(loop, "unbounded", _GAINS)
            raise _InconclusiveError
        values = evaluate(system.follow(policy))
        if not (system.exact or np.isfinite(values).all()):
            raise _InconclusiveError
        return values

    return improvements(system, start, value_of)


def _sandwich(merged: Merged, precise: System, rough: Estimate) -> Estimate:
    reward, error = advantages(precise, rough.values)
    taken = rough.policy[precise.acting]
    margin = 2 * error + (np.abs(reward[taken]) + error[taken]).max() / 1024 + 1e-290
    system = replace(merged.floats, reward_error=(0.0, 0.0))
    raised = replace(system, reward=reward + margin)
    policy, upper, _ = last(_iterate(merged, raised, rough.policy))
    lower = evaluate(replace(system, reward=reward - margin).follow(policy))

    above, slack = _advantages(system, reward, upper)
    below, more_slack = _advantages(system, reward, lower)
    taken = policy[system.acting]
    if not ((above + slack + error < 0).all() and ((below - more_slack - error)[taken] >= 0).all()):
        raise _InconclusiveError
    radius = norm(upper - lower) / 2 + 4 * UNIT * max(norm(upper), norm(lower))
    middle = replace(rough, values=(upper + lower) / 2, policy=policy, error=radius)
    return middle.added_to(rough.values)


def _advantages(system: System, reward: Floats, values: Floats) -> tuple[Floats, Floats]:
    """`advantages` under other rewards, with room for the rounding of a comparison."""
    found, error = advantages(replace(system, reward=reward), values)
    return found, error + 4 * UNIT * np.abs(found)


def _optimal_pairs(merged: Merged, values: Table) -> Flags:
    """The greedy pairs, less those that would keep a policy from ever collecting the value."""
    graph, system = merged.graph, System.of(merged.model, exact=True)
    tight = system.tight(values)
    content = merged.resting & (values == 0)
    doubtful = graph.end_components(tight)[0] & ~(merged.idle & content[system.pair_state])
    optimal: Flags = tight & ~doubtful
    for s in np.unique(system.pair_state[doubtful]):
        others = np.arange(system.size) != s
        elsewhere = graph.distances(
            tight & (system.pair_state != s), ~system.acting | content & others
        )
        for pair in range(system.first_pair[s], system.first_pair[s + 1]):
            targets = system.next_state[system.first_outcome[pair] : system.first_outcome[pair + 1]]
            optimal[pair] |= doubtful[pair] and (elsewhere[targets] >= 0).any()
    return optimal
