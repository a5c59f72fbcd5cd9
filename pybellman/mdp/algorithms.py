"""The course's algorithms, step by step. `solve` is the one to use for speed.

Each `…_steps` generator yields its iterates, in floats or, with `exact`, in fractions. The
function beside it runs it to a guaranteed tolerance.

>>> m = MDP.from_arrays([[[1], [1]]], [[1, 2]], gamma=0.5)
>>> steps = value_iteration_steps(m, exact=True)
>>> [str(next(steps).values[0]) for _ in range(4)]
['0', '2', '3', '7/2']
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pybellman.mdp.bounds import Bound
from pybellman.mdp.evaluation import evaluate, improvements
from pybellman.mdp.loops import Merged
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import UNIT, Table, fraction, fractions
from pybellman.mdp.policies import follow, pairs_of, value_function
from pybellman.mdp.solution import Solution, ToleranceError, check_tolerance, out_of_reach
from pybellman.mdp.solving import closest, solve
from pybellman.mdp.system import System, norm


@dataclass(frozen=True, eq=False)
class Step:
    """An iterate. The start has number 0."""

    number: int
    values: Table
    policy: Table
    """The policy evaluated; in value iteration, one that is greedy for `values`."""
    change: Any
    """The sup-norm distance from the last iterate. It is infinite at the start."""


def q_values(m: MDP, values: ArrayLike, *, exact: bool = False) -> Table:
    """Q from V: `Q[s, a]` = Σₜ T (R + γ V[t]). It is -inf where s lacks a."""
    q = System.of(m, exact).lookahead(value_function(m, values, exact))
    return m.by_action(_shown(q), -math.inf)


def greedy_policy(
    m: MDP, values: ArrayLike, *, current: ArrayLike | None = None, exact: bool = False
) -> Table:
    """A policy that is greedy for V. A tie goes to `current`'s action, or else to the first."""
    system, values = System.of(m, exact), value_function(m, values, exact)
    if current is None:
        return m.actions_of(system.backup(values)[1])
    return m.actions_of(system.improve(pairs_of(m, current), values))


def evaluate_policy(m: MDP, policy: ArrayLike, *, exact: bool = False) -> Table:
    """A policy's values, by solving V = r + γ P V. The policy may be stochastic."""
    return _shown(_value(follow(m, policy), exact))


def policy_evaluation_steps(
    m: MDP, policy: ArrayLike, start: ArrayLike | None = None, *, exact: bool = False
) -> Iterator[Step]:
    """V, B_π V, B_π² V, … without end, from 0 by default."""
    steps = value_iteration_steps(follow(m, policy), start, exact=exact)
    return (replace(step, policy=np.asarray(policy)) for step in steps)


def iterative_policy_evaluation(
    m: MDP, policy: ArrayLike, tol: float = 1e-6, *, start: ArrayLike | None = None
) -> Solution:
    """A policy's values within `tol`, by iterating B_π. Nothing is claimed of its loss."""
    found = value_iteration(follow(m, policy), tol, start=start)
    method = "iterative policy evaluation"
    return replace(found, policy=np.asarray(policy), loss_bound=math.inf, method=method)


def value_iteration_steps(
    m: MDP, start: ArrayLike | None = None, *, exact: bool = False
) -> Iterator[Step]:
    """V, B V, B² V, … without end, from 0 by default."""
    system, values, change = System.of(m, exact), value_function(m, start, exact), math.inf
    for number in count():
        backed, policy = system.backup(values)
        yield Step(number, _shown(values), m.actions_of(policy), change)
        values, change = backed, _distance(backed, values)


def value_iteration(m: MDP, tol: float = 1e-6, *, start: ArrayLike | None = None) -> Solution:
    """V* within `tol`: stop when γ / (1 − γ) ‖Vₙ − Vₙ₋₁‖, plus rounding, is at most that.

    With γ = 1 there is no such rule, and a greedy policy may never end. The iterates are then
    measured against `solve`'s values, and the policy is `solve`'s.
    """
    tol, system = check_tolerance(tol), System.of(m)
    reference = solve(m, tol / 2) if m.gamma == 1 else None
    steps = value_iteration_steps(m, start)
    last = landmark = next(steps)
    for step in steps:
        if reference:
            error, policy, loss = distance_from(step.values, reference), reference.policy, 2 * tol
        else:
            bound = Bound.of(system, -step.change, step.change, norm(last.values), centre=False)
            error, policy, loss = float(bound.error), last.policy, 2 * float(bound.error)
        if error <= tol:
            return Solution(step.values, policy, error, loss, "value iteration", step.number)
        hopeless = not reference and bound.rounding > tol and bound.settled(tol)
        if hopeless or error == math.inf or np.array_equal(step.values, landmark.values):
            break
        last = step
        if step.number >= 2 * landmark.number:  # Brent's way to find a cycle
            landmark = step
    if reference:
        raise ToleranceError(
            f"with γ = 1, the iterates from this start repeat while {error:.3g} from the values",
            hint="use solve, or policy iteration",
        )
    failure = out_of_reach(tol, error, norm(step.values))
    raise ToleranceError(failure.cause, hint=f"try solve, which rounds less; or {failure.hint}")


def policy_iteration_steps(
    m: MDP, start: ArrayLike | None = None, *, exact: bool = False
) -> Iterator[Step]:
    """Each policy with its values, until no action is better. A tie keeps the present action.

    The default start takes each state's first action or, with γ = 1, heads for an ending.
    """
    system, before = System.of(m, exact), None
    merged = Merged(m) if m.gamma == 1 else None
    if start is not None:
        policy = pairs_of(m, start)
    elif merged:
        policy = merged.lift(merged.ending_policy())
    else:
        policy = np.where(m.terminal, -1, m.first_pair[:-1])
    for number, (pairs, values) in enumerate(_policies(m, system, merged, policy)):
        change = math.inf if before is None else _distance(values, before)
        yield Step(number, _shown(values), m.actions_of(pairs), change)
        before = values


def policy_iteration(m: MDP, *, start: ArrayLike | None = None, exact: bool = False) -> Solution:
    """An optimal policy and its values. In floats, `error_bound` says how close they are."""
    for step in policy_iteration_steps(m, start, exact=exact):
        last = step
    error = loss = 0.0
    if exact and m.gamma == 1:
        solve(m, exact=True)  # raises if a loop leaves V* undefined
    elif not exact:
        tol = 1e-12 * max(float(norm(last.values)), 1e-200)
        error = distance_from(last.values, closest(m, tol))
        loss = error + distance_from(last.values, closest(follow(m, last.policy), tol))
    return Solution(last.values, last.policy, error, loss, "policy iteration", last.number + 1)


def _policies(
    m: MDP, system: System, merged: Merged | None, policy: Table
) -> Iterator[tuple[Table, Table]]:
    if merged is None:
        yield from improvements(system, policy)
        return

    def value_of(pairs: Table) -> Table:
        return _value(follow(m, m.actions_of(pairs)), system.exact)

    # With γ = 1, idling for ever beats a negative value, though a lookahead sees only a tie.
    idling = system.greedy(merged.idle.astype(float))
    while True:
        for step in improvements(system, policy, value_of):
            yield step
        policy, values = step
        losing = merged.resting & (values < 0) & (policy != idling)
        if not losing.any():
            return
        policy = np.where(losing, idling, policy)


def _value(followed: MDP, exact: bool) -> Table:
    if followed.gamma < 1:
        return evaluate(System.of(followed, exact))
    if exact:
        return value_function(followed, solve(followed, exact=True).values, exact)
    return closest(followed, 1e-9 * max(float(norm(followed.reward)), 1e-200)).values


def distance_from(values: Table, reference: Solution) -> float:
    """A bound on the distance from some values to those that a solution approximates."""
    return float(norm(values - reference.values) + reference.error_bound) * (1 + 8 * UNIT)


def _distance(values: Table, others: Table) -> Any:
    distance = norm(values - others)
    return fraction(distance) if values.dtype == object else float(distance)


def _shown(numbers: Table) -> Table:
    return fractions(numbers) if numbers.dtype == object else numbers.copy()
