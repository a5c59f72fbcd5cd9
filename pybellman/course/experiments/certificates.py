"""The compiled certificate checker, against exact values."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import word
from pybellman.lean.certificate.certifying import certify
from pybellman.mdp.model import MDP
from pybellman.strategies import mdps


@experiment
def certified_bounds_hold(trial: Trial) -> str:
    """Noisy values and a random policy are certified, with bounds that the exact values meet."""
    models = trial.draw(mdps(max_states=3, max_actions=2), 8)
    for m in models:
        best = word("optimal_value", m)
        values = best + trial.rng.integers(-9, 10, m.states).astype(object) * Fraction(1, 10**7)
        policy = trial.rng.integers(m.actions, size=m.states)
        earned = word("value", m, pi=np.eye(m.actions, dtype=object)[policy])
        found = certify(MDP.from_arrays(m.T, m.R, m.gamma), values, policy)
        trial.require(found.certified, f"good values were not certified: {found.reason}", m)
        trial.require(max(abs(values - best)) <= found.error_bound, "the error bound is false", m)
        trial.require(max(best - earned) <= found.loss_bound, "the loss bound is false", m)
    return f"{len(models)} certificates"
