"""Solves a model with γ < 1.

Modified policy iteration in NumPy serves small jobs, and `pybellman.mdp.fast` the others. Both
are only heuristics: the guarantee comes from their last backup, by `pybellman.mdp.bounds`.
"""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import count

import numpy as np

from pybellman.mdp.advantages import advantages
from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.compiled import worthwhile
from pybellman.mdp.evaluation import DENSE, dense_seconds, solve_dense
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.system import System, norm

_LEAST_LEAK = 1e-13


def estimate(m: MDP, target: float) -> Estimate:
    """Values within `target` of V* if floats allow that, and otherwise as near as they do."""
    system = System.of(m)
    best = approximate(system, target)
    for exact in (False, True, True):
        if best.error <= target or best.error == math.inf:
            break
        best = _refine(system, System.of(m, exact), best, target)
        if best.error <= np.spacing(norm(best.values)):
            break
    return best


def warm_start(m: MDP) -> Table:
    """A policy that is optimal, or nearly so."""
    system = System.of(m)
    return approximate(replace(system, leak=max(system.leak, 1e-9), gamma=_capped(m)), 0).policy


def _capped(m: MDP) -> float:
    return min(float(m.gamma), 1 - 1e-9)


def _refine(system: System, precise: System, rough: Estimate, target: float) -> Estimate:
    """Solve for V* − X, leaving out the pairs that X shows not to be optimal."""
    reward, error = advantages(precise, rough.values)
    kept = np.flatnonzero(reward + error >= -2.01 * rough.error)
    rest = replace(system, reward=reward, reward_error=(0.0, float(error[kept].max())))
    room = min(target, np.spacing(norm(rough.values))) / 8 if rough.error < 1e3 * target else 0
    found = approximate(rest.restrict(kept), room).added_to(rough.values)
    if not found.error < rough.error:
        return rough
    policy = np.where(system.acting, kept[found.policy], -1)
    iterations = rough.iterations + found.iterations
    return Estimate(found.values, policy, found.error, rough.method, iterations)


def approximate(system: System, target: float) -> Estimate:
    """Iterate until the error is at most `target`, or is mostly rounding."""
    values, progress = system.zeros(), Progress()
    if system.leak < _LEAST_LEAK or not norm(system.reward) / system.leak < 1e300:
        return Estimate(values, system.greedy(system.reward), math.inf, "none", 0)
    for iteration in count(1):
        if worthwhile(_seconds(system) * (10 if iteration == 1 else 1)):
            from pybellman.mdp.fast import approximate_quickly

            return approximate_quickly(system, target)
        backed, policy = system.backup(values)
        change = backed - values
        centre = not system.can_end
        bound = Bound.of(system, float(change.min()), float(change.max()), norm(values), centre)
        if bound.settled(target) or progress.stalled(bound):
            break
        rows = replace(system.follow(policy), reward=_centred(change, centre)[system.acting])
        values = _centred(values + _evaluate_roughly(rows, centre), centre)
    method = "modified policy iteration"
    return Estimate(backed + bound.shift, policy, float(bound.error), method, iteration)


def _evaluate_roughly(rows: System, centre: bool) -> Floats:
    """Sweep until the change is a hundredth of what it was, unless a direct solve is quicker."""
    direct = dense_seconds(rows.size) if rows.size <= DENSE else math.inf
    sweeps = int(min(direct / _seconds(rows), 100))
    values, goal = rows.zeros(), norm(rows.reward) / 100
    for _ in range(sweeps if rows.size > 150 else 0):
        before, values = values, rows.zeros()
        values[rows.acting] = rows.lookahead(before)
        if worthwhile(_seconds(rows)) or norm(_centred(values - before, centre)) <= goal:
            return values
    return solve_dense(rows) if rows.size <= DENSE and not worthwhile(direct) else values


def _centred(values: Floats, centre: bool) -> Floats:
    return values - (values.max() + values.min()) / 2 if centre else values


def _seconds(system: System) -> float:
    """About how long NumPy takes over a sweep."""
    return 2e-5 + 3e-9 * len(system.next_state) + 1.5e-8 * len(system.reward)
