"""Solves a model with γ < 1.

Modified policy iteration in NumPy serves small jobs, and `pybellman.mdp.fast` the others. Both
are only heuristics: the guarantee comes from their last backup, by `pybellman.mdp.bounds`.
"""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np

from pybellman.mdp.advantages import advantages
from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.compiled import worthwhile
from pybellman.mdp.dense import approximate_dense
from pybellman.mdp.evaluation import DENSE, dense_seconds, improvements, last, solve_dense
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.system import System, centred, norm
from pybellman.mdp.transitions import Matrix

_LEAST_LEAK = 1e-13


def estimate(m: MDP, target: float) -> Estimate:
    """Values within `target` of V* if floats allow that, and otherwise as near as they do."""
    if isinstance(m.transitions, Matrix):
        best = _approximate_dense(m, m.transitions, target)
    else:
        best = approximate(System.of(m), target)
    for exact in (False, True, True):
        if best.error <= target or best.error == math.inf:
            break
        best = _refine(System.of(m), System.of(m, exact), best, target)
        if best.error <= np.spacing(norm(best.values)):
            break
    return best


def warm_start(m: MDP) -> Table:
    """A policy that is optimal, or nearly so."""
    return approximate(System.of(m.with_gamma(min(m.gamma, 1 - Fraction(1, 10**9)))), 0).policy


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
    if not _in_range(system):
        return Estimate(system.zeros(), system.greedy(system.reward), math.inf, "none", 0)
    values, progress = system.zeros(), Progress()
    for iteration in count(1):
        if worthwhile(_seconds(system) * (10 if iteration == 1 else 1)):
            return _approximate_compiled(system, target)
        backed, policy = system.backup(values)
        change = backed - values
        centre = not system.can_end
        bound = Bound.of(system, float(change.min()), float(change.max()), norm(values), centre)
        if bound.settled(target) or progress.stalled(bound):
            break
        rows = replace(system.follow(policy), reward=centred(change, centre)[system.acting])
        values = values + _evaluate_roughly(rows, centre)
        # A long run means that better actions are spreading a state at a time. Backups do that too.
        for _ in range(min(iteration - 5, 40)):
            worthwhile(_seconds(system))
            values = system.backup(values)[0]
        values = centred(values, centre)
    method = "modified policy iteration"
    return Estimate(backed + bound.shift, policy, float(bound.error), method, iteration)


def _in_range(system: System) -> bool:
    return bool(system.leak >= _LEAST_LEAK and norm(system.reward) / system.leak < 1e300)


def _approximate_dense(m: MDP, matrix: Matrix, target: float) -> Estimate:
    outline = System.outline(m)
    if _in_range(outline):
        return approximate_dense(outline, matrix, target)
    return approximate(System.of(m), target)


def _approximate_compiled(system: System, target: float) -> Estimate:
    """The compiled solver, and plain policy iteration if that gives up."""
    from pybellman.mdp.fast import approximate_quickly

    found = approximate_quickly(system, target)
    if found.error <= target:
        return found
    size = norm(found.values)
    if found.error < 1000 * system.noise(size, size) / system.leak:
        return found
    _, values, _ = last(improvements(system, found.policy))
    backed, policy = system.backup(values)
    change = backed - values
    bound = Bound.of(system, change.min(), change.max(), norm(values), centre=False)
    return Estimate(backed, policy, bound.error, "policy iteration", found.iterations)


def _evaluate_roughly(rows: System, centre: bool) -> Floats:
    """Sweep until the change is a hundredth of what it was, unless a direct solve is quicker."""
    direct = dense_seconds(rows.size) if rows.size <= DENSE else math.inf
    seconds = 4 * _seconds(rows)
    values, goal = rows.zeros(), norm(rows.reward) / 100
    acting = rows.acting if len(rows.reward) < rows.size else slice(None)
    for _ in range(int(min(direct / seconds, 25)) if rows.size > 150 else 0):
        for _ in range(4):
            before = values.copy()
            values[acting] = rows.lookahead(before)
        if worthwhile(seconds) or norm(centred(values - before, centre)) <= goal:
            return values
    return solve_dense(rows) if rows.size <= DENSE and not worthwhile(direct) else values


def _seconds(system: System) -> float:
    """About how long NumPy takes over a sweep."""
    by_outcome, by_pair = (1e-9, 4e-9) if system.uses_scipy else (3e-9, 1.5e-8)
    return 1e-5 + by_outcome * len(system.next_state) + by_pair * len(system.reward)
