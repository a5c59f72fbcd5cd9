"""Seeded runs for the almost-sure statements: Theorem 6.1, Exercise 6.6 and its corollaries.

A finite run can't establish a limit. These check that the error ends small, on models with γ at
most 1/2, where the time that takes is short and known. Errors are measured in units of
Rmax / (1 − γ), which bounds ‖Q*‖ and so the error of the starting table, zero.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from pybellman.course.experiments import Trial, experiment
from pybellman.mdp.examples import TWO_LOOPS
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Floats
from pybellman.mdp.qlearning import (
    EpsilonGreedy,
    Exploration,
    PolynomialStep,
    StepSize,
    q_learning,
    q_learning_steps,
)
from pybellman.strategies import ExactMDP, mdps

_DISCOUNTS = st.sampled_from([Fraction(1, 2), Fraction(1, 3), Fraction(1, 10)])
_VISIT_RATE = PolynomialStep(power=1)
_HALF_GREEDY = EpsilonGreedy(0.5)

# Each pair is visited on at least 1 step in 48, so over 5,000 times, and a target is at most 1
# unit in size. That puts the standard error near 0.014 units at worst, a seventh of the tolerance.
_STEPS = 2**18
_TOLERANCE = 0.1


@experiment
def q_learning_approaches_optimum(trial: Trial) -> str:
    """ε-greedy Q-learning with steps of 1 / visits, along one trajectory of each MDP."""
    models = trial.draw(mdps(max_states=3, max_actions=2, gamma=_DISCOUNTS), 12)
    for m in models:
        require_learned(trial, _communicating(m))
    return f"{len(models)} runs"


def require_learned(
    trial: Trial,
    m: ExactMDP,
    step_size: StepSize = _VISIT_RATE,
    exploration: Exploration = _HALF_GREEDY,
) -> None:
    """Require that one run of Q-learning ends near Q*."""
    T, R, gamma = m.floats()
    learned = q_learning(
        MDP.from_arrays(T, R, gamma),
        _STEPS,
        step_size=step_size,
        exploration=exploration,
        seed=int(trial.rng.integers(2**63)),
    )
    error = np.abs(learned.Q - _optimal_q(T, R, gamma)).max()
    unit = np.abs(R).max() / (1 - gamma)
    trial.require(error <= _TOLERANCE * unit, f"Q ended {error:.3g} from Q*", m)


@experiment
def epsilon_greedy_keeps_visiting(trial: Trial) -> str:
    """Each quarter of a run visits every pair: a step finds it with a chance of at least 1/48."""
    models = trial.draw(mdps(max_states=3, max_actions=2), 8)
    for m in models:
        model = MDP.from_arrays(*_communicating(m).floats())
        quarters = range(0, 6001, 1500)
        run = q_learning_steps(model, quarters, exploration=_HALF_GREEDY, seed=trial.seed)
        for before, after in pairwise(run):
            trial.require((after.visits > before.visits).all(), "a pair went unvisited", m)
    return f"{len(models)} runs"


@experiment
def growing_noise_averages_out(trial: Trial) -> str:
    """Theorem 6.1 with F = B, and noise of size (1 + ‖x‖) / 2 that grows with the iterate."""
    gamma, steps = 0.5, 6000
    models = trial.draw(mdps(min_states=3, max_states=3, min_actions=2, max_actions=2), 20)
    T = np.array([m.T for m in models], dtype=float)
    R = np.array([m.R / (np.abs(m.R).max() or 1) for m in models], dtype=float)
    reward = (T * R).sum(axis=-1)
    x = np.zeros_like(reward)
    for n in range(1, steps + 1):
        moves, sign = trial.rng.integers(2, size=(2, *x.shape))
        noise = (sign - 0.5) * (1 + np.abs(x).max(axis=(1, 2), keepdims=True))
        target = reward + gamma * np.einsum("msat,mt->msa", T, x.max(axis=-1))
        x += moves * n**-0.8 * (target + noise - x)
    # The noise is at most 3/2 near Q*, which leaves a standard error of √(α / 2) × 3/2 < 0.04.
    for i, m in enumerate(models):
        error = np.abs(x[i] - _optimal_q(T[i], R[i], gamma)).max()
        trial.require(error <= 0.3, f"x ended {error:.3g} from the fixed point, at γ = 1/2", m)
    return f"{len(models)} runs"


@experiment
def constant_step_learns_two_loops(trial: Trial) -> str:
    """On the deterministic MDP of section 2, steps of 1/2 reach Q* to within rounding."""
    T, R, gamma = np.array(TWO_LOOPS.T, dtype=float), np.array(TWO_LOOPS.R, dtype=float), 0.9
    learned = q_learning(
        MDP.from_arrays(T, R, gamma),
        20_000,
        step_size=0.5,
        exploration=EpsilonGreedy(1.0),
        seed=trial.seed,
    )
    # Visiting all pairs takes about 20 steps and shrinks the error by 0.95, and 0.95^600 < 1e-13.
    error = np.abs(learned.Q - _optimal_q(T, R, gamma)).max()
    trial.require(error <= 1e-9, f"Q ended {error:.3g} from Q*")
    return "1 run"


def _communicating(m: ExactMDP) -> ExactMDP:
    """The model with one step in four sent to a random state, so that each reaches every other."""
    return ExactMDP(m.T * Fraction(3, 4) + Fraction(1, 4 * m.states), m.R, m.gamma)


def _optimal_q(T: Floats, R: Floats, gamma: float) -> Floats:
    """Q* to within rounding: γ^n falls below 2^-53 in this many sweeps."""
    Q = np.zeros(T.shape[:2])
    for _ in range(int(-53 / np.log2(gamma)) + 1):
        Q = (T * (R + gamma * Q.max(axis=1))).sum(axis=-1)
    return Q
