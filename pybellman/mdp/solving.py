"""`solve`: the optimal values and policy of any model, with a guarantee."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pybellman.mdp import discounted, episodic
from pybellman.mdp.bounds import Estimate
from pybellman.mdp.compiled import worthwhile
from pybellman.mdp.evaluation import improvements, last
from pybellman.mdp.graphs import Graph
from pybellman.mdp.loops import Merged
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table, fractions
from pybellman.mdp.solution import (
    Solution,
    ToleranceError,
    TooLargeError,
    check_tolerance,
    out_of_reach,
)
from pybellman.mdp.system import System, norm

_FALLBACK_STATES = 1500
"""The most states for which rationals step in, unasked, where floats fail."""


def solve(m: MDP, tol: float = 1e-6, *, exact: bool = False) -> Solution:
    """V* within `tol`, rounding included, and a policy that loses at most twice that.

    With `exact`, the values are fractions, and all optimal actions are listed.

    Raises `ToleranceError` if floats can't be that close to V*, and `LoopError` if γ = 1 and a
    value is unbounded or undefined.

    >>> m = MDP.from_arrays([[[0, 1]], [[1, 0]]], [[0], [1]], gamma=0.9)
    >>> solve(m).values.round(4), str(solve(m, exact=True).values[0])
    (array([4.7368, 5.2632]), '90/19')
    """
    tol = check_tolerance(tol)
    if exact:
        return _solve_exactly(m)
    found = closest(m, tol)
    if not found.error_bound <= tol:
        raise out_of_reach(tol, found.error_bound, norm(found.values))
    return found


def closest(m: MDP, tol: float) -> Solution:
    """`solve`, but with a larger error bound in place of a `ToleranceError`."""
    # Tiny rewards would meet the tolerance with any policy at all.
    scale = float(norm(m.reward))
    target = min(tol, 1e-4 * scale) if scale > 1e-250 else tol
    with np.errstate(all="ignore"):
        if m.gamma < 1:
            found = discounted.estimate(m, target)
        else:
            merged = Merged(m)
            found = episodic.estimate(merged, target)
            values, policy = found.values[merged.node], merged.lift(found.policy)
            found = replace(found, values=values, policy=policy)
        if found.error > tol and not found.error <= np.spacing(norm(found.values)):
            return _round_exact(m, found)
    return _solution(m, found)


def _solution(m: MDP, found: Estimate) -> Solution:
    policy, error = m.actions_of(found.policy), found.error
    return Solution(found.values + 0.0, policy, error, 2 * error, found.method, found.iterations)


def _round_exact(m: MDP, found: Estimate) -> Solution:
    """The exact solution, rounded. `found` stands if the model is too large for that."""
    try:
        solution = _solve_exactly(m) if m.num_states <= _FALLBACK_STATES else None
        values = found.values if solution is None else solution.values.astype(float)
    except (TooLargeError, OverflowError):
        solution = None
    if solution is None:
        if m.gamma == 1 and found.error == math.inf:
            raise ToleranceError(
                "with γ = 1, floating point can't bound this model's values: a loop's rewards "
                "cancel or gain, or episodes can be extremely long",
                hint="solve exactly, which names any such loop, or use a discount below 1",
            )
        return _solution(m, found)
    lost = max(abs(x - type(x)(y)) for x, y in zip(solution.values, values.tolist(), strict=True))
    error = math.nextafter(float(lost), math.inf) if lost else 0.0
    return replace(solution, values=values, error_bound=error)


def _solve_exactly(m: MDP) -> Solution:
    """Policy iteration in rationals, from the policy that floats find."""
    with np.errstate(all="ignore"):
        if m.gamma < 1:
            system = System.of(m, exact=True)
            policy, values, iterations = last(improvements(system, discounted.warm_start(m)))
            optimal = system.tight(values)
        else:
            merged = Merged(m)
            start = episodic.estimate(merged, math.inf).policy
            values, policy, optimal, iterations = episodic.solve_exactly(merged, start)
    method, actions = "exact policy iteration", _by_state(m, np.flatnonzero(optimal))
    return Solution(fractions(values), m.actions_of(policy), 0.0, 0.0, method, iterations, actions)


def _by_state(m: MDP, pairs: Table) -> tuple[tuple[int, ...], ...]:
    actions = m.pair_action[pairs].tolist()
    starts = np.searchsorted(pairs, m.first_pair).tolist()
    return tuple(tuple(actions[start:end]) for start, end in pairwise(starts))


def precompile() -> None:
    """Compile the kernels and store them, so that the first large job doesn't wait for that."""
    from pybellman.mdp.fast import approximate_quickly
    from pybellman.mdp.qlearning import q_learning

    worthwhile(math.inf)
    ring = MDP.from_arrays(np.roll(np.eye(64), 5, axis=1)[:, None], np.eye(64, 1), 0.999)
    approximate_quickly(System.of(ring), 1e-6)
    Graph(System.of(ring)).distances(np.ones(64, dtype=bool))
    q_learning(ring, 1)
    solve(MDP.from_arrays(np.full((64, 1, 64), 1 / 64), np.eye(64, 1), 0.9))
