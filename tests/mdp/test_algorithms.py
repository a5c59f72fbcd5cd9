"""The teaching algorithms, the symbolic solver and Q-learning."""

import math
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
import pytest
from mdp_oracle import distance, plain, table

import pybellman as pb
from pybellman.mdp import compiled, qlearning
from pybellman.mdp.examples import GRIDWORLD, TWO_LOOPS

GAMMA = Fraction(9, 10)


def gridworld(gamma):
    return pb.MDP.from_arrays(GRIDWORLD.T, GRIDWORLD.R, gamma)


@pytest.mark.parametrize("seed", range(20))
def test_each_algorithm_keeps_its_bound(seed):
    model = plain(seed)
    m, truth, policy = model.model(GAMMA), model.optimum(GAMMA), next(model.policies())
    for found in (pb.value_iteration(m, 1e-3), pb.policy_iteration(m)):
        assert distance(found.values, truth) <= found.error_bound <= 1e-3
        assert distance(model.value(found.policy, GAMMA), truth) <= found.loss_bound
    value = model.value(policy, GAMMA)
    assert list(pb.evaluate_policy(m, policy, exact=True)) == value
    found = pb.iterative_policy_evaluation(m, policy, 1e-9)
    assert distance(found.values, value) <= found.error_bound <= 1e-9
    Q = pb.q_values(m, truth, exact=True)
    assert [max(row) for row in Q[~m.terminal]] == list(np.array(truth)[~m.terminal])
    assert model.value(pb.greedy_policy(m, truth, exact=True), GAMMA) == truth


@pytest.mark.parametrize("seed", range(10))
def test_exact_iterates_obey_the_theorems(seed):
    model = plain(seed)
    m, truth = model.model(GAMMA), model.optimum(GAMMA)
    for before, after in pairwise(islice(pb.value_iteration_steps(m, exact=True), 6)):
        assert distance(after.values, truth) <= GAMMA * distance(before.values, truth)
        assert after.change == distance(after.values, before.values)
    steps = list(pb.policy_iteration_steps(m, exact=True))
    assert all((b.values >= a.values).all() and b.change > 0 for a, b in pairwise(steps))
    assert list(steps[-1].values) == truth


def test_value_iteration_stops_at_the_first_sweep_that_meets_the_rule():
    found = pb.value_iteration(table("a x a 1 1", GAMMA), 1e-3)
    assert 10 * GAMMA**found.iterations <= 1e-3 < 10 * GAMMA ** (found.iterations - 1)


def test_a_tie_keeps_the_present_action():
    m = pb.MDP.from_arrays(TWO_LOOPS.T, TWO_LOOPS.R, 0.5)
    for start in ([0, 0, 0], [1, 1, 0]):
        found = pb.policy_iteration(m, start=start)
        assert (list(found.policy), found.iterations) == (start, 1)
        assert list(pb.greedy_policy(m, found.values, current=start)) == start


def test_the_random_walk_on_the_undiscounted_grid():
    uniform, first_row = np.full((16, 4), 0.25), [0, -14, -20, -22]
    assert list(pb.evaluate_policy(gridworld(1), uniform, exact=True)[:4]) == first_row
    found = pb.iterative_policy_evaluation(gridworld(1), uniform)
    assert distance(found.values[:4], first_row) <= found.error_bound <= 1e-6


def test_a_policy_that_never_ends_names_its_loop():
    with pytest.raises(pb.LoopError, match=r"the loop at 1 \(action 0\)"):
        pb.evaluate_policy(gridworld(1), [0] * 16)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (["x", "y"], "takes 'y' in state 'b', which lacks it"),
        ([0, 5], "takes 5 in state 'b'"),
        ([0], "shape"),
        ([[0.5, 0.4], [1, 0]], "state 'a'.*sum to 0.9"),
        ([[1, 0], [0.5, 0.5]], "takes 'y' in state 'b', which lacks it"),
    ],
)
def test_bad_policies(policy, message):
    with pytest.raises(pb.InputError, match=message):
        pb.evaluate_policy(table("a x b 1 0; a y a 1 0; b x b 1 0", GAMMA), policy)


@pytest.mark.parametrize("seed", range(40))
def test_symbolic_pieces_are_optimal_throughout(seed):
    model = plain(seed)
    pieces = pb.solve_symbolic(model.model(0)).pieces
    assert (pieces[0].low, pieces[-1].high) == (0, 1)
    assert all(a.high == b.low and (a.policy != b.policy).any() for a, b in pairwise(pieces))
    for piece in pieces:
        low, high = Fraction(float(piece.low)), Fraction(float(piece.high))
        for gamma in (low + (high - low) / 10**6, high - (high - low) / 10**6):
            values = [formula(gamma) for formula in piece.values]
            assert values == model.optimum(gamma) == model.value(piece.policy, gamma)


def test_an_irrational_break_point():
    found = pb.solve_symbolic(table("a now z 1 1; a wait b 1 0; b wait c 1 0; c wait z 1 2", 0))
    (point,) = found.break_points
    assert (float(point), point.rational) == (math.sqrt(0.5), None)
    assert [str(piece.values[0]) for piece in found.pieces] == ["1", "2*γ**2"]


def test_a_touching_advantage_is_no_break_point():
    m = table("a x b 1 1; b x c 1 -4; c x z 1 4; a y z 1 0", 0)  # x gains (1 - 2γ)²
    assert pb.solve_symbolic(m).break_points == ()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"step_size": 0.5, "exploration": pb.Softmax(2)},
        {"step_size": lambda n: 10 / (9 + n), "exploration": np.full((16, 4), 0.25)},
    ],
)
def test_q_learning_finds_the_gridworlds_values(options):
    m = gridworld(GAMMA)
    learned = pb.q_learning(m, 100_000, **options)
    assert learned.visits.sum() == 100_000
    assert np.abs(learned.Q - pb.q_values(m, pb.solve(m).values)).max() < 0.05


def test_q_learning_with_steps_of_one_over_n_averages_the_rewards():
    m = table("a x z 0.1 10; a x z 0.6 0; a x z 0.3 -1", GAMMA)
    learned = pb.q_learning(m, 90_000, step_size=pb.PolynomialStep(1))
    assert abs(learned.Q[0, 0] - 0.7) < 4 * math.sqrt(9.81 / 90_000)


def test_a_run_depends_on_its_seed_alone(monkeypatch):
    m, runs = plain(3).model(GAMMA), []
    for choose, checkpoints in ((lambda kernel: kernel, [7, 300]), (compiled.jit, [300])):
        monkeypatch.setattr(qlearning, "suited", lambda kernel, _, choose=choose: choose(kernel))
        runs.append(list(pb.q_learning_steps(m, checkpoints, seed=5))[-1])
    assert (runs[0].visits == runs[1].visits).all()
    assert np.allclose(runs[0].Q, runs[1].Q, rtol=1e-12)


@pytest.mark.parametrize(
    "options", [{"step_size": 2}, {"step_size": lambda n: -1}, {"start": 16}, {"horizon": 0}]
)
def test_bad_learning_options(options):
    with pytest.raises(pb.InputError):
        pb.q_learning(gridworld(GAMMA), 10, **options)
