"""The experiments on the lesson and on planning pass, and fail once their subject is altered."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from pybellman import MDP, solve
from pybellman.course.evidence import Status
from pybellman.course.experiments import episodes, gridworld, planning, run_experiment
from pybellman.mdp.examples import GRIDWORLD
from pybellman.strategies import ExactMDP


def _altered(function, change):
    return lambda *args, **options: change(function(*args, **options))


def _free_first_move(example):
    R = np.array(example.R)
    R[1] = Fraction(0)
    return replace(example, R=R.tolist())


def _halved(m):
    return ExactMDP(m.T, m.R, m.gamma / 2)


FAULTS = {
    "history_does_not_help": (planning, "word", lambda f: _altered(f, lambda V: V - 1)),
    "backward_induction_is_best": (planning, "lookahead", lambda f: _altered(f, lambda q: -q)),
    "gauss_seidel_contracts": (planning, "_sweep", lambda f: lambda m, o, V: f(m, o[:1], V)),
    "modified_rounds_converge": (planning, "word", lambda f: _altered(f, lambda V: V + 1)),
    "episodes_have_values": (episodes, "transitions", lambda f: _altered(f, lambda P: P * 0)),
    "ending_policies_improve": (episodes, "lookahead", lambda f: lambda m, V: f(m, -V)),
    "greedy_tie_can_dawdle": (episodes, "lookahead", lambda f: lambda m, V: f(_halved(m), V)),
    "gridworld_random_policy": (gridworld, "GRIDWORLD", _free_first_move),
    "gridworld_optimal_policy": (gridworld, "GRIDWORLD", _free_first_move),
    "gridworld_errors": (gridworld, "GRIDWORLD", _free_first_move),
    "gridworld_does_not_contract": (gridworld, "_grid", lambda f: _altered(f, _halved)),
    "gridworld_is_singular": (gridworld, "_grid", lambda f: _altered(f, _halved)),
}


@pytest.mark.parametrize("name", FAULTS)
def test_passes_until_its_subject_is_altered(name, monkeypatch):
    assert run_experiment(name, 1).status is Status.PASSED
    module, attribute, alter = FAULTS[name]
    monkeypatch.setattr(module, attribute, alter(getattr(module, attribute)))
    assert run_experiment(name, 1).status is Status.FAILED


def test_the_solver_finds_the_values_that_lean_checks():
    m = MDP.from_arrays(GRIDWORLD.T, GRIDWORLD.R, 1)
    rows = [[0, -1, -2, -3], [-1, -2, -3, -2], [-2, -3, -2, -1], [-3, -2, -1, 0]]
    assert np.reshape(solve(m, exact=True).values, (4, 4)).tolist() == rows
