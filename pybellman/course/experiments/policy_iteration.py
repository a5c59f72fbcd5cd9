"""Section 4: exact runs of policy iteration, on MDPs with many ties."""

from __future__ import annotations

import numpy as np

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import word
from pybellman.strategies import ExactMDP, Table, mdps

_MODELS = mdps(min_states=2, min_actions=2)
_RUNS = 40


@experiment
def random_tie_breaking(trial: Trial) -> str:
    """With ties broken at random, the values rise to V* in time and stay there."""
    models = trial.draw(_MODELS, _RUNS)
    for m in models:
        policy, optimum = trial.rng.integers(m.actions, size=m.states), word("optimal_value", m)
        V = _value(m, policy)
        for _ in range(m.actions**m.states):
            policy = np.array([trial.rng.choice(np.flatnonzero(row)) for row in _best(m, V)])
            V, before = _value(m, policy), V
            trial.require((before <= V).all(), "an improvement lowered a value", m)
            if (before == optimum).all():
                break
        trial.require((before == optimum).all(), "the values did not reach V* in time", m)
        trial.require((optimum == V).all(), "the values left V*", m)
    return f"{len(models)} runs"


@experiment
def keeping_ties(trial: Trial) -> str:
    """When a tie keeps the present action, the policy stops changing in time, and is optimal."""
    models = trial.draw(_MODELS, _RUNS)
    for m in models:
        policy = trial.rng.integers(m.actions, size=m.states)
        for _ in range(m.actions**m.states):
            V = _value(m, policy)
            best = _best(m, V)
            kept = best[np.arange(m.states), policy]
            if kept.all():
                break
            policy = np.where(kept, policy, best.argmax(axis=1))
        trial.require(kept.all(), "policy iteration did not stop in time", m)
        trial.require((word("optimal_value", m) == V).all(), "it stopped short of V*", m)
    return f"{len(models)} runs"


def _value(m: ExactMDP, policy: Table) -> Table:
    return word("value", m, pi=np.eye(m.actions, dtype=object)[policy])


def _best(m: ExactMDP, V: Table) -> Table:
    """Whether each action is greedy for V."""
    Q = word("lookahead", m, V=V)
    return np.asarray(Q.max(axis=1, keepdims=True) == Q)
