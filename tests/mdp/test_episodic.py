"""γ = 1. A policy's total reward, where it has one, is the limit of its values as γ rises to 1."""

from fractions import Fraction

import numpy as np
import pytest
from mdp_oracle import distance, plain, table

from pybellman import MDP, LoopError, ToleranceError, policy_iteration, solve, value_iteration
from pybellman.mdp import solving
from pybellman.mdp.examples import GRIDWORLD

NEARLY_ONE, SMALL = 1 - Fraction(1, 10**40), Fraction(1, 10**20)


@pytest.mark.parametrize("rewards", [(-2, -1, 0, 0, 0), (-3, -1, 0, 0, 0, 0, 0, 1), (-1, 0, 1)])
def test_random_models(rewards):
    solved = 0
    for seed in range(150):
        model = plain(seed, rewards=rewards)
        m, truth = model.model(1), model.optimum(NEARLY_ONE)
        try:
            exact = solve(m, exact=True)
        except LoopError as error:
            assert "undefined" in error.cause or max(map(abs, truth)) > 1 / SMALL
            with pytest.raises(LoopError):
                solve(m)
            continue
        solved += 1
        assert distance(exact.values, truth) < SMALL
        for found in (exact, solve(m), policy_iteration(m), policy_iteration(m, exact=True)):
            assert distance(found.values, exact.values) <= found.error_bound <= 1e-6
            earned = model.value(found.policy, NEARLY_ONE)
            assert distance(earned, truth) <= found.loss_bound + SMALL
        best = [p for p in model.policies() if distance(model.value(p, NEARLY_ONE), truth) < SMALL]
        for listed, column in zip(exact.optimal_actions, zip(*best, strict=True), strict=True):
            assert set(listed) <= set(column)
            assert rewards[0] == -1 or set(listed) == set(column) - {-1}
    assert solved > 50


def test_the_lessons_gridworld():
    m = MDP.from_arrays(GRIDWORLD.T, GRIDWORLD.R, 1)
    steps = [0, 1, 2, 3, 1, 2, 3, 2, 2, 3, 2, 1, 3, 2, 1, 0]
    for found in (solve(m, exact=True), value_iteration(m), policy_iteration(m)):
        assert list(-found.values) == steps
    assert value_iteration(m).iterations == 3


def test_the_policy_crosses_an_idle_loop_to_its_exit():
    m = table("a stay a 1 0; a on b 1 0; b back a 1 0; b on c 1 0; c back b 1 0; c out z 1 5", 1)
    found = solve(m, exact=True)
    assert [m.actions[a] for a in found.policy[:3]] == ["on", "on", "out"]
    assert found.optimal_actions == (*((a,) for a in found.policy[:3]), ())


def test_idling_beats_a_costly_exit():
    m = table("a leave z 1 -1; a stay a 1 0", 1)
    for found in (solve(m), policy_iteration(m, start=["leave", "leave"])):
        assert (found.values[0], m.actions[found.policy[0]]) == (0, "stay")


def test_a_fair_bet_is_idle_though_floats_round_its_mean():
    m = table("a bet a 0.1 3; a bet a 0.3 -1; a bet a 0.6 0; a leave z 1 -1", 1)
    assert solve(m).values[0] == 0


@pytest.mark.parametrize(
    ("text", "fate", "states"),
    [
        ("s x a 1 0; a x b 1 3; b x a 1 -2; b y z 1 9", "unbounded:", ("a", "b")),
        ("s x z 1/2 0; s x a 1/2 0; a x a 1 -1", "unbounded:", ("a",)),
        ("a x b 1 1; b x a 1 -1", "unbounded or undefined:", ("a", "b")),
        ("a x b 1 1; b x a 1 -1; a y z 1 0", "undefined:", ("a", "b")),
        ("a x a 1 1e-30; a y z 1 1", "unbounded:", ("a",)),
    ],
)
@pytest.mark.parametrize("exact", [False, True])
def test_errors_name_the_loop(text, fate, states, exact):
    with pytest.raises(LoopError, match=f"'a' is {fate}") as caught:
        solve(table(text, 1), exact=exact)
    assert caught.value.states == states


def test_a_cancelling_loop_is_harmless_if_leaving_always_beats_it():
    assert list(solve(table("a x b 1 1; b x a 1 -1; a y z 1 5", 1)).values) == [5, 4, 0]


def test_value_iteration_says_when_it_sticks_at_a_wrong_fixed_point():
    with pytest.raises(ToleranceError, match="repeat"):
        value_iteration(table("a stay a 1 0; a grab b 1 2; b pay z 1 -3", 1))


def test_a_long_gamblers_ruin_in_floats_alone(monkeypatch):
    monkeypatch.setattr(solving, "_FALLBACK_STATES", 0)
    n = 5000
    s = np.arange(1, n).repeat(2)
    t = s + np.tile([-1, 1], n - 1)
    columns = s, 0 * s, t, np.full(len(s), 0.5), t == n
    found = solve(MDP.from_outcomes(*columns, gamma=1, states=range(n + 1), actions=["bet"]))
    truth = [Fraction(s, n) for s in range(n)]
    assert distance(found.values[:n], truth) <= found.error_bound <= 1e-6
