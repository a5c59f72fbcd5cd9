"""Experiments run, repeat, and fail when what they test is wrong."""

import pytest

from pybellman.course import experiments as runner
from pybellman.course.catalogue import course
from pybellman.course.evidence import Status
from pybellman.course.experiments import (
    experiments,
    matrices,
    models,
    noise,
    policy_iteration,
    run_experiment,
    trajectories,
)


def test_the_pages_name_experiments_that_exist():
    assert {name for x in course().results for name in x.experiments} <= set(experiments())


def test_a_seed_decides_the_run():
    first, again, other = (run_experiment("enumerated_values", seed) for seed in (1, 1, 2))
    assert first == again
    assert first.summary != other.summary


def test_an_unknown_name_fails():
    assert run_experiment("missing", 0).status is Status.FAILED


def test_checking_nothing_is_not_a_pass(monkeypatch):
    monkeypatch.setattr(runner, "experiments", lambda: {"idle": lambda trial: "0 MDPs"})
    assert run_experiment("idle", 0).status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("module", "name", "key"),
    [
        (trajectories, "enumerated_values", "value"),
        (trajectories, "enumerated_qvalues", "qvalue"),
        (trajectories, "sampled_values", "value"),
        (trajectories, "sampled_qvalues", "qvalue"),
        (policy_iteration, "random_tie_breaking", "optimal_value"),
        (policy_iteration, "keeping_ties", "optimal_value"),
        (matrices, "inverse_gives_value", "value"),
        (noise, "noisiest_coin", "bellman_q"),
    ],
)
def test_a_wrong_word_is_caught(monkeypatch, module, name, key):
    def shifted(asked, m, **args):
        return models.word(asked, m, **args) + (asked == key) * abs(m.R).max() / 2

    monkeypatch.setattr(module, "word", shifted)
    found = run_experiment(name, 0)
    assert found.status is Status.FAILED
    assert "ExactMDP" in found.detail
