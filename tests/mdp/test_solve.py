"""`solve` with γ < 1: the guarantee holds on every path, and the exact answers are right."""

import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mdp_oracle import distance, plain, table
from scipy.sparse import csr_array

from pybellman import MDP, InputError, ToleranceError, evaluate_policy, solve, value_iteration
from pybellman.mdp import discounted, elimination, evaluation, fast, solving
from pybellman.mdp.solution import TooLargeError
from pybellman.mdp.system import System

GAMMAS = ["0", "0.1", "1/2", "0.9", "0.99", "0.999", "0.9999"]


@pytest.fixture(params=["numpy", "compiled"])
def path(request, monkeypatch):
    """Forces one of the floating-point solvers, with no exact solver to fall back on."""
    for module in (discounted, evaluation):
        monkeypatch.setattr(module, "worthwhile", lambda _: request.param == "compiled")
    monkeypatch.setattr(solving, "_FALLBACK_STATES", 0)


def test_error_bound_is_never_below_the_true_error(path):
    @settings(max_examples=250, derandomize=True, database=None, deadline=None)
    @given(st.integers(0, 10**6), st.sampled_from(GAMMAS), st.integers(-9, 9), st.integers(-14, 2))
    def check(seed, gamma, scale, digits):
        model, gamma = plain(seed, scale=Fraction(10) ** scale), Fraction(gamma)
        truth, tol = model.optimum(gamma), 10.0**digits
        try:
            found = solve(model.model(gamma), tol)
        except ToleranceError:
            # Refusal is right only where floats are too far apart.
            assert tol < math.ulp(max(map(abs, truth)))
            return
        assert distance(found.values, truth) <= found.error_bound <= tol
        assert distance(model.value(found.policy, gamma), truth) <= found.loss_bound

    check()


@pytest.mark.parametrize("seed", range(40))
def test_exact_values_and_all_optimal_actions(seed):
    model, gamma = plain(seed), Fraction(GAMMAS[seed % 7])
    found, truth = solve(model.model(gamma), exact=True), model.optimum(gamma)
    best = [policy for policy in model.policies() if model.value(policy, gamma) == truth]
    assert list(found.values) == truth
    assert {type(value) for value in found.values} == {Fraction}
    assert tuple(found.policy) in best
    expected = [tuple(sorted(set(column) - {-1})) for column in zip(*best, strict=True)]
    assert list(found.optimal_actions) == expected


def structured(kind, n, gamma, seed=0):
    rng, s = np.random.default_rng(seed), np.arange(n)[:, None, None]
    targets = {
        "random": rng.integers(n, size=(n, 2, 3)),
        "deterministic": rng.integers(n, size=(n, 2, 1)).repeat(3, axis=2),
        "chain": s + np.array([[-1, -1, 1], [1, 0, 1]]),
        "ring": (s + np.array([[1, 1, 1], [1, 1, 2]])) % n,
        "reset": (s + np.array([[0, 1, 2]] * 2)) * np.array([[1], [0]]),
        "acyclic": s + rng.integers(0, 9, size=(n, 2, 3)),
    }[kind.removeprefix("shuffled ")].clip(0, n - 1)
    reward = rng.integers(-9, 9, size=(n, 2)) / 10
    if kind.startswith("shuffled"):
        order = rng.permutation(n)
        targets[order], reward[order] = order[targets], reward.copy()
    entries = np.tile([0.5, 0.3, 0.2], 2 * n), targets.ravel(), np.arange(0, 6 * n + 1, 3)
    return MDP.from_sparse(csr_array(entries, shape=(2 * n, n)), reward, gamma)


KINDS = ["random", "deterministic", "chain", "ring", "reset", "acyclic", "shuffled chain"]


@pytest.mark.parametrize("gamma", ["0.9", "0.9999"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_structure_meets_the_tolerance(path, kind, gamma):
    m = structured(kind, 210, gamma)
    found, truth = solve(m, 1e-8), solve(m, exact=True).values
    assert distance(found.values, truth) <= found.error_bound <= 1e-8
    assert distance(evaluate_policy(m, found.policy), truth) <= found.loss_bound + 1e-7


@pytest.mark.parametrize(
    ("kind", "method"),
    [
        ("acyclic", "backward induction"),
        ("shuffled acyclic", "backward induction"),
        ("random", "modified policy iteration"),
        ("chain", "Gauss-Seidel policy iteration"),
        ("shuffled chain", "Gauss-Seidel policy iteration"),
    ],
)
def test_the_method_suits_the_model(kind, method):
    found = fast.approximate_quickly(System.of(structured(kind, 5000, 0.999)), 1e-6)
    assert (found.method, found.error <= 1e-6, found.iterations < 100) == (method, True, True)


@pytest.mark.parametrize("stay", [0, 0.999])
@pytest.mark.parametrize(("n", "actions"), [(30, 9), (80, 30)])
def test_dense_models(n, actions, stay):
    rng = np.random.default_rng(0)
    T = rng.multinomial(40, np.full(n, 1 / n), size=(n, actions)) / 40
    T = stay * np.eye(n)[:, None] + (1 - stay) * T
    m = MDP.from_arrays(T, rng.integers(1000, size=(n, actions)) / 1000, 0.999)
    found = solve(m)
    assert "outcomes" not in vars(m)
    assert distance(found.values, solve(m, exact=True).values) <= found.error_bound <= 1e-6


def test_direct_solvers_step_in_if_the_iterations_give_up(monkeypatch):
    solving.precompile()
    monkeypatch.setattr(fast._Run, "solve_regardless", lambda run: run.finished())
    monkeypatch.setattr(fast, "solve_iteratively", lambda rows: None)
    m = structured("chain", 210, 0.999)
    found = solve(m)
    assert found.method == "policy iteration"
    assert distance(found.values, solve(m, exact=True).values) <= found.error_bound <= 1e-6


def test_large_values_meet_a_tolerance_near_their_last_digit(path):
    m = table("a x b 1/3 1e5; a x a 2/3 0.1; b x a 0.9 -7; b x b 0.1 3e4", "0.9999")
    found = solve(m)
    assert distance(found.values, solve(m, exact=True).values) <= found.error_bound <= 1e-6


def test_a_huge_penalty_on_an_unused_action_costs_no_accuracy(path):
    found = solve(table("a x a 1 1; a y a 1 -1e30", "0.99"), 1e-9)
    assert abs(found.values[0] - 100) <= found.error_bound <= 1e-9


def test_tiny_rewards_still_get_the_best_policy(path):
    m = table("a cash end 1 9e-9; a wait b 1 0; b hold b 1 1e-9", "0.99")
    assert m.actions[solve(m).policy[0]] == "wait"


def test_a_discount_that_floats_round_to_one():
    m = table("a x a 1 1e-20", 1 - Fraction(1, 10**20))
    assert solve(m).values[0] == 1


@pytest.mark.parametrize("method", [solve, value_iteration])
def test_an_unreachable_tolerance_is_refused_with_its_cause(method):
    with pytest.raises(ToleranceError, match="rounding leaves an error bound"):
        method(table("a x a 1 1e13", "0.3"))


def test_overflow_is_refused_and_solved_exactly():
    m = table("a x a 1 1e308", "0.9")
    with pytest.raises(ToleranceError, match="overflow"):
        solve(m)
    assert solve(m, exact=True).values[0] == 10**309


@pytest.mark.parametrize("tol", [0, -1, math.nan, math.inf])
def test_a_bad_tolerance(tol):
    with pytest.raises(InputError, match="positive number"):
        solve(table("a x a 1 1", 0.5), tol)


def test_the_exact_limit_counts_only_states_that_depend_on_each_other(monkeypatch):
    monkeypatch.setattr(elimination, "LARGEST_CORE", 20)
    assert solve(structured("chain", 200, 0.5), exact=True).error_bound == 0
    with pytest.raises(TooLargeError, match="limit for exact solving is 20"):
        solve(structured("random", 200, 0.5), exact=True)


def test_small_jobs_import_neither_numba_nor_scipy():
    code = """if True:
        import sys, pybellman
        from pybellman.mdp.examples import GRIDWORLD as G
        for gamma in (0.9, 1):
            m = pybellman.MDP.from_arrays(G.T, G.R, gamma)
            pybellman.solve(m), pybellman.value_iteration(m), pybellman.q_learning(m, 1000)
        print({"numba", "scipy", "flint"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
