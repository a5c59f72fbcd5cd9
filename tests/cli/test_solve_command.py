"""`pybellman solve`, on the small models that trip other solvers."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from pybellman.cli import main

MODELS = Path(__file__).parents[1] / "cases" / "models"


def run(*args):
    return CliRunner().invoke(main, ["solve", *map(str, args)], catch_exceptions=False)


def solved(*args):
    result = run(*args, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("model", "gamma", "values", "policy"),
    [
        ("equal_spans", "9/10", {"a": "90/19", "b": "100/19"}, {}),
        ("constant_reward", "0.9", {"a": "10", "b": "10"}, {}),
        ("all_tied", "0.9", {"a": "10", "b": "10"}, {}),
        ("slow_payoff", "0.99", {"start": "99"}, {"start": "wait"}),
        ("uneven_actions", "0.9", {"a": "-11", "b": "-10"}, {"b": "x"}),
        ("repeated_outcome", "1/2", {"a": "-51"}, {}),
        ("done_flag", "0.9", {"a": "5", "b": "10"}, {}),
        ("undiscounted_tie", "1", {"a": "1"}, {"a": "leave"}),
        ("undiscounted_retry", "1", {"a": "3/4"}, {}),
        ("undiscounted_absorbing", "1", {"a": "-1", "b": "0"}, {"a": "go"}),
        ("gym:FrozenLake-v1", "0.9", {"0": "4348890/63127201"}, {}),
        ("gym:CliffWalking-v1", "0.9", {"36": "-7458134171671/1000000000000"}, {"36": 0}),
        ("two_loops", "0.5", {"s0": "4/3"}, {}),
    ],
)
def test_right_in_floats_and_exactly(model, gamma, values, policy):
    path = MODELS / f"{model}.csv"
    source = path if path.exists() else model
    floats, exact = solved(source, "--gamma", gamma), solved(source, "--gamma", gamma, "--exact")
    assert values.items() <= exact["values"].items()
    assert policy.items() <= floats["policy"].items() & exact["policy"].items()
    assert floats["error_bound"] <= 1e-6
    for state, value in exact["values"].items():
        assert abs(Fraction(floats["values"][state]) - Fraction(value)) <= floats["error_bound"]


@pytest.mark.parametrize("options", [(), ("--exact",)])
def test_an_unbounded_value_names_its_loop(options):
    result = run(MODELS / "undiscounted_unbounded.csv", "--gamma", "1", *options)
    assert result.exit_code == 2
    assert "'a'" in result.stderr and "loop" in result.stderr


def test_the_gridworlds_random_policy():
    values = solved("gridworld", "--evaluate", "uniform", "--exact")["values"]
    assert [values[s] for s in "01235"] == ["0", "-14", "-20", "-22", "-18"]


def test_a_solution_can_be_evaluated(tmp_path):
    best = solved("gym:FrozenLake-v1", "--gamma", "0.9", "--exact")
    (tmp_path / "best.json").write_text(json.dumps(best))
    options = "--gamma", "0.9", "--exact", "--evaluate", tmp_path / "best.json"
    assert solved("gym:FrozenLake-v1", *options)["values"] == best["values"]


def test_iterates_and_q_values():
    options = "--method", "value-iteration", "--trace", 3, "--exact", "--q"
    found = solved("two_loops", "--gamma", "1/2", *options)
    assert [step["values"]["s0"] for step in found["iterates"]] == ["0", "1", "1", "5/4"]
    assert found["q"]["s0"] == {"aL": "4/3", "aR": "4/3"}
    assert found["optimal_actions"]["s0"] == ["aL", "aR"]


def test_q_learnings_error_is_measured():
    found = solved("two_loops", "--gamma", "1/2", "--method", "q-learning", "--steps", 20)
    assert 1e-3 < abs(found["values"]["s0"] - 4 / 3) <= found["error_bound"]


def test_the_break_even_discount():
    assert solved("two_loops", "--symbolic")["break_points"] == ["1/2"]
    assert "changes at γ = 1/2" in run("two_loops", "--symbolic").stdout


@pytest.mark.parametrize(
    ("figure", "title"), [("bounds", "a posteriori"), ("q-learning", "updates"), ("grid", "−2.71")]
)
def test_plots_are_drawn_and_never_replace_a_file(tmp_path, figure, title):
    options = "gridworld", "--gamma", "0.9", "--figure", figure, "--plot", tmp_path / "plot.svg"
    assert run(*options).exit_code == 0
    assert title in (tmp_path / "plot.svg").read_text()
    assert run(*options).exit_code == 2
