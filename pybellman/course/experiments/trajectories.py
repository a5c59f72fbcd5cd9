"""Section 1: the solutions of the Bellman equations are expected returns.

Nothing here uses a Bellman operator. Trajectories are listed or sampled one step at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import log, sqrt

import numpy as np
from hypothesis import strategies as st

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import with_policies, word
from pybellman.strategies import ExactMDP, Table, mdps

_LISTED_STEPS = 4
_SAMPLED_STEPS = 24
_ROLLOUTS = 4000
_FALSE_ALARM = 1e-9
"""The chance that one sampled mean strays past its tolerance, by Hoeffding's inequality."""

_DISCOUNTS = st.sampled_from([Fraction(1, 2), Fraction(1, 4), Fraction(3, 4)])


@experiment
def enumerated_values(trial: Trial) -> str:
    """V_π against the exact sum over all trajectories of a few steps."""
    return _enumerate(trial, forced=False)


@experiment
def enumerated_qvalues(trial: Trial) -> str:
    """The same for Q_π, with the first action forced."""
    return _enumerate(trial, forced=True)


@experiment
def sampled_values(trial: Trial) -> str:
    """V_π against the mean return of seeded rollouts."""
    return _sample(trial, forced=False)


@experiment
def sampled_qvalues(trial: Trial) -> str:
    """The same for Q_π, with the first action forced."""
    return _sample(trial, forced=True)


def _starts(m: ExactMDP, pi: Table, forced: bool) -> Iterator[tuple[int, Table, Fraction]]:
    """Each start state and distribution of the first action, with the value claimed for it."""
    if not forced:
        yield from zip(range(m.states), pi, word("value", m, pi=pi), strict=True)
        return
    Q = word("qvalue", m, pi=pi)
    for s, a in product(range(m.states), range(m.actions)):
        yield s, np.eye(m.actions, dtype=object)[a], Q[s, a]


def _enumerate(trial: Trial, forced: bool) -> str:
    listed = 0
    for m, pi in trial.draw(with_policies(mdps(max_states=3, max_actions=2)), 25):
        V = word("value", m, pi=pi)
        for start, first, claimed in _starts(m, pi, forced):
            # Each path is its probability, its return and the state it has reached.
            paths = [(Fraction(1), Fraction(0), start)]
            for step in range(_LISTED_STEPS):
                paths = [
                    (chance * weight * m.T[s, a, t], earned + m.gamma**step * m.R[s, a, t], t)
                    for chance, earned, s in paths
                    for a, weight in enumerate(pi[s] if step else first)
                    for t in range(m.states)
                    if weight and m.T[s, a, t]
                ]
            listed += len(paths)
            expected = sum(chance * earned for chance, earned, _ in paths)
            rest = m.gamma**_LISTED_STEPS * sum(chance * V[s] for chance, _, s in paths)
            case = f"{m} from state {start} with π = {pi.astype(str).tolist()}"
            trial.require(sum(path[0] for path in paths) == 1, "a trajectory is missing", case)
            trial.require(claimed == expected + rest, "the trajectories give another value", case)
    return f"{listed:,} trajectories"


def _sample(trial: Trial, forced: bool) -> str:
    cases = trial.draw(with_policies(mdps(max_states=4, gamma=_DISCOUNTS)), 15)
    for m, pi in cases:
        starts = list(_starts(m, pi, forced))
        start, first, claimed = starts[trial.rng.integers(len(starts))]
        T, R, gamma = m.floats()
        states, returns = np.full(_ROLLOUTS, start), np.zeros(_ROLLOUTS)
        for step in range(_SAMPLED_STEPS):
            policy = (pi if step else np.broadcast_to(first, pi.shape)).astype(float)
            actions = _choose(trial, policy.cumsum(axis=1)[states])
            following = _choose(trial, T.cumsum(axis=2)[states, actions])
            returns += gamma**step * R[states, actions, following]
            states = following
        noise = np.ptp(R) * sqrt(log(2 / _FALSE_ALARM) / (2 * _ROLLOUTS))
        # Twice the rewards that were cut off, which leaves ample room for rounding.
        unseen = 2 * abs(R).max() * max(gamma**_SAMPLED_STEPS, 1e-9)
        trial.require(
            abs(returns.mean() - float(claimed)) <= (noise + unseen) / (1 - gamma),
            f"rollouts from state {start} average {returns.mean():.4g}, not {float(claimed):.4g}",
            m,
        )
    return f"{len(cases) * _ROLLOUTS:,} rollouts"


def _choose(trial: Trial, cumulative: Table) -> Table:
    """One draw from each row of cumulative probabilities."""
    return np.asarray((cumulative[:, :-1] <= trial.rng.random((len(cumulative), 1))).sum(axis=1))
