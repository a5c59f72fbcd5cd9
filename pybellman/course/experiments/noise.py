"""Section 6: the MDP on which the noise of Q-learning is largest."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import word
from pybellman.strategies import ExactMDP, discounts, reals


@experiment
def noisiest_coin(trial: Trial) -> str:
    """A fair coin with rewards ±r and values ±γ/r has the variance (r² + γ²)(1 + ‖Q‖²) exactly."""
    cases = trial.draw(st.tuples(reals().map(abs).filter(bool), discounts()), 30)
    signs = np.array([1, -1], object)
    for r, gamma in cases:
        m = ExactMDP(np.full((2, 1, 2), Fraction(1, 2)), np.tile(r * signs, (2, 1, 1)), gamma)
        Q = (gamma / r * signs)[:, None]
        noise = m.R[0, 0] + gamma * Q.max(axis=1) - word("bellman_q", m, Q=Q)[0, 0]
        bound = (r**2 + gamma**2) * (1 + abs(Q).max() ** 2)
        trial.require(m.T[0, 0] @ noise**2 == bound, "the variance misses the bound", m)
    return f"{len(cases)} MDPs"
