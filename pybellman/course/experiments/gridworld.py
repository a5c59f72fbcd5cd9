"""The lesson's figures, worked out again in exact arithmetic from the Python gridworld."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

import numpy as np

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.episodes import follow, undiscounted_value
from pybellman.course.experiments.models import word
from pybellman.course.experiments.planning import lookahead
from pybellman.mdp.examples import GRIDWORLD
from pybellman.strategies import ExactMDP, Table

_EXITS = [0, 15]
_INSIDE = np.array([int(s not in _EXITS) for s in range(16)], dtype=object)
_RANDOM = np.full((16, 4), Fraction(1, 4))
_MOVES = np.eye(4, dtype=object)

_RANDOM_VALUES = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]
_OPTIMAL_VALUES = [0, -1, -2, -3, -1, -2, -3, -2, -2, -3, -2, -1, -3, -2, -1, 0]
_ARROWS = "↑←←↓ ↑↑↑↓ ↑↑↓↓ ↑→→↑".replace(" ", "")
_ERRORS = ["52.71", "46.71", "41.31", "36.45", "32.076", "28.1394", "24.59646"]
_RATIOS = [884, 882, 880, 877, 874]


@experiment
def gridworld_random_policy(trial: Trial) -> str:
    """The linear system of the random policy has the lesson's table as its one solution."""
    value = undiscounted_value(_grid(1), _RANDOM, _EXITS)
    trial.require(value is not None and value.tolist() == _RANDOM_VALUES, f"the values are {value}")
    return "16 cells"


@experiment
def gridworld_optimal_policy(trial: Trial) -> str:
    """Value iteration settles after three sweeps, and its arrows earn its values."""
    m = _grid(1)
    sweeps = _sweeps(m, 0 * _INSIDE, 4)
    settled = [V.tolist() == _OPTIMAL_VALUES for V in sweeps]
    trial.require(settled == [False, False, False, True, True], f"the sweeps give {sweeps}")
    policy = lookahead(m, sweeps[-1]).argmax(axis=1)
    arrows = "".join("↑↓←→"[a] for a in policy)
    trial.require(arrows == _ARROWS, f"the arrows are {arrows}")
    value = undiscounted_value(m, _MOVES[policy], _EXITS)
    trial.require(
        value is not None and value.tolist() == _OPTIMAL_VALUES, f"the arrows earn {value}"
    )
    return "16 cells"


@experiment
def gridworld_errors(trial: Trial) -> str:
    """The errors of value iteration at γ = 0.9, and their ratios."""
    m = _grid(Fraction(9, 10))
    best = word("optimal_value", m)
    errors = [np.abs(V - best).max() for V in _sweeps(m, 50 * _INSIDE, 6)]
    trial.require(errors == [*map(Fraction, _ERRORS)], f"the errors are {errors}")
    ratios = [round(1000 * after / before) for before, after in pairwise(errors[1:])]
    trial.require(ratios == _RATIOS, f"the ratios are {ratios}")
    trial.require(np.abs(50 - best).max() == errors[0], "the exits change the first error")
    return "6 sweeps"


@experiment
def gridworld_does_not_contract(trial: Trial) -> str:
    """At γ = 1, two estimates at distance 1 are still at distance 1 after a sweep."""
    low, high = (_sweeps(_grid(1), x * _INSIDE, 1)[-1] for x in (0, 1))
    trial.require(np.abs(high - low).max() == 1, "the sweep changed the distance")
    return "1 sweep"


@experiment
def gridworld_is_singular(trial: Trial) -> str:
    """I − P is singular with the exits, and for "always up" without them too."""
    m = _grid(1)
    shifted = np.array(_RANDOM_VALUES, dtype=object) + 1
    trial.require((follow(m, _RANDOM, shifted) == shifted).all(), "a shifted solution fails")
    trial.require(undiscounted_value(m, _RANDOM, []) is None, "I − P is invertible")
    up = _MOVES[[0] * 16]
    trial.require(undiscounted_value(m, up, _EXITS) is None, "always up has a unique solution")
    return "2 policies"


def _grid(gamma: Fraction | int) -> ExactMDP:
    return ExactMDP(np.array(GRIDWORLD.T), np.array(GRIDWORLD.R), Fraction(gamma))


def _sweeps(m: ExactMDP, start: Table, count: int) -> list[Table]:
    """The start, and the estimate after each sweep of value iteration."""
    estimates = [start]
    for _ in range(count):
        estimates.append(lookahead(m, estimates[-1]).max(axis=1))
    return estimates
