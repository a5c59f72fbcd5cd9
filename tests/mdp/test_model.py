"""Building models, and which rational model an input stands for."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array

from pybellman import MDP, InputError, solve
from pybellman.mdp.model import ModelError
from pybellman.mdp.numbers import fractions, rational


def one_row(probabilities, rewards=None):
    n = len(probabilities)
    rewards = [0] * n if rewards is None else rewards
    columns = [0] * n, [0] * n, range(n), probabilities, rewards
    return MDP.from_outcomes(*columns, gamma=0.5, states=range(n), actions=["go"])


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (["0.3333333333333333"] * 3, "1/3 1/3 1/3"),
        (["0.333333333"] * 3, "1/3 1/3 1/3"),
        (["0.666666666666667", "0.166666666666667", "0.166666666666667"], "2/3 1/6 1/6"),
        ([0.33333333333333337, 0.3333333333333333, 0.33333333333333337], "1/3 1/3 1/3"),
        ([0.9999, 1 - 0.9999], "9999/10000 1/10000"),
        (np.array([1 / 3, 0.5, 1 / 6], dtype=np.float32), "1/3 1/2 1/6"),
        (["0.3333", "0.6667"], "3333/10000 6667/10000"),
        (["1", "1e-12"], "1000000000000/1000000000001 1/1000000000001"),
        (["1/7", 0, Fraction(6, 7)], "1/7 6/7"),
    ],
)
def test_what_a_row_stands_for(given, meant):
    assert " ".join(map(str, one_row(given).exact.probability)) == meant


def test_what_a_float_stands_for():
    assert [rational(x) for x in (0.9, -2 / 3, 1e-12, 0.0, 1e22)] == [
        *map(Fraction, ["9/10", "-2/3", "1e-12", "0", "1e22"])
    ]


@pytest.mark.parametrize("seed", range(60))
def test_the_floats_are_as_near_the_exact_model_as_claimed(seed):
    rng = random.Random(seed)
    weights = [rng.choice([1, 2, 7, rng.random()]) for _ in range(rng.randint(1, 8))]
    row = [f"{w / sum(weights):.{rng.choice([9, 15, 17])}f}" for w in weights]
    m = one_row(row, [rng.uniform(-1e9, 1e9) for _ in row])
    exact, (reward,) = fractions(m.exact.probability), fractions(m.exact.reward)
    assert sum(exact) == 1
    assert (
        sum(abs(Fraction(p) - q) for p, q in zip(m.probability, exact, strict=True)) <= m.row_error
    )
    relative, absolute = m.reward_error
    assert abs(Fraction(m.reward[0]) - reward) <= relative * abs(m.reward[0]) + absolute


@pytest.mark.parametrize(
    ("probabilities", "rewards", "cause", "row"),
    [
        (["0.333"] * 3, None, "the probabilities sum to 0.999, not 1", 0),
        ([0.5, 0.5000001], None, "the probabilities sum to 1.0000001, not 1", 0),
        ([1.5, -0.5], None, "the probability -0.5 is negative", 1),
        ([1, math.nan], None, "the probability nan is not a number", 1),
        (["1", "1/0"], None, "the probability 1/0 is not a number", 1),
        (["1", "1e-999999999"], None, "the probability 1e-999999999 is not a number", 1),
        ([0.5, 0.5], ["1", "much"], "the reward much is not a finite number", 1),
        ([0.5, 0.5], [math.inf, 0], "the reward inf is not a finite number", 0),
    ],
)
def test_bad_outcomes_name_their_place(probabilities, rewards, cause, row):
    with pytest.raises(ModelError) as caught:
        one_row(probabilities, rewards)
    assert (caught.value.cause, caught.value.row) == (f"state 0, action 'go': {cause}", row)


@pytest.mark.parametrize("gamma", [-0.1, 1.5, math.nan, "high", "1.00000000000000000001", None])
def test_bad_discounts(gamma):
    with pytest.raises(InputError, match="discount"):
        MDP.from_arrays([[[1]]], [[0]], gamma)


@pytest.mark.parametrize(
    ("T", "R", "message"),
    [
        (np.full((2, 3, 3), 1 / 3), np.zeros((3, 2)), r"\[a, s, t\] order"),
        (np.full((3, 2, 3), 1 / 3), np.zeros((2, 3)), "swapped"),
        (np.eye(2), np.zeros(2), r"must be \(S, A, S\)"),
        ([[[1, 0]], [[1]]], [[0], [0]], "rectangular"),
        (np.zeros((0, 1, 0)), np.zeros((0, 1)), "no states"),
        (np.zeros((2, 1, 2)), np.zeros((2, 1)), "state 0, action 0.*sum to 0"),
        (np.full((50, 2, 50), 0.03), np.zeros((50, 2)), "state 0, action 0.*sum to 1.5"),
        (np.full((50, 2, 50), np.nan), np.zeros((50, 2)), "not a number"),
    ],
)
def test_bad_arrays(T, R, message):
    with pytest.raises(ModelError, match=message):
        MDP.from_arrays(T, R, 0.9)


def test_dense_and_sparse_forms_agree_and_bar_missing_actions():
    T = np.array([[[0.25, 0.75], [1, 0]], [[0, 1], [0, 0]]])
    r, available = np.array([[-2, -3], [-1, -np.inf]]), [[1, 1], [1, 0]]
    models = [MDP.from_arrays(T, R, 0.9, available=available) for R in (r, np.dstack([r, r]))]
    sparse = [form(T.reshape(4, 2)) for form in (csr_array, coo_array)]
    models += [MDP.from_sparse(P, r, 0.9, available=available) for P in sparse]
    for m in models:
        assert list(solve(m, exact=True).values) == [Fraction(-350, 31), -10]


def test_later_changes_to_the_arrays_never_change_an_answer():
    P, r = csr_array(np.eye(2)), np.ones((2, 1))
    m = MDP.from_sparse(P, r, 0.5)
    P.data[:], r[:] = 9, 9
    assert np.allclose(solve(m).values, 2)

    T = np.full((1024, 3, 1024), 1 / 1024)
    m = MDP.from_arrays(T, np.ones((1024, 3)), 0.5)
    assert np.allclose(solve(m).values, 2)
    T[5, 0, :2] = 0, 2 / 1024
    with pytest.raises(InputError, match="has been changed"):
        solve(m)
