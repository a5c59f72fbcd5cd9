"""The exact encoding at small sizes."""

import pytest

from pybellman.claims import parse_claim
from pybellman.search.confirm import Status, judge
from pybellman.smt import Budget, prove, search_exact


def claim(params, *lines):
    return parse_claim(f"def c({params}):\n" + "".join(f"    {line}\n" for line in lines))


CONTRACTION = claim("V: Value, W: Value", "assert norm(B(V) - B(W)) <= gamma * norm(V - W)")


@pytest.mark.parametrize("size", [(1, 1), (1, 2), (2, 1)])
def test_a_true_claim_has_no_model(size):
    assert search_exact(CONTRACTION, *size).status == "unsat"


@pytest.mark.parametrize(
    ("false", "size"),
    [
        (claim("V: Value, W: Value", "assert norm(B(V) - B(W)) <= gamma**2 * norm(V - W)"), (1, 1)),
        (claim("V: Value, s: State, t: State", "assert V[s] <= V[t]"), (2, 1)),
        (claim("pi: DetPolicy", "assert value(pi) == Vstar"), (1, 2)),
        (claim("pi: Policy, s: State, a: Action", "assert pi[s, a] != 1 / 3"), (1, 2)),
        (claim("V: Value, n: Nat", "assume(n > 1)", "assert B(V, n=n) == B(V, n=n - 1)"), (1, 1)),
        (claim("mu: Dist, s: State", "assert mu[s] > 0"), (2, 1)),
        (claim("pi: Policy, s: State", "assert occupancy(pi, s)[s] == 1"), (2, 1)),
        (claim("", "assert mdp(gamma=gamma / 2).Vstar == Vstar"), (1, 1)),
    ],
)
def test_a_model_is_an_exact_counterexample(false, size):
    found = search_exact(false, *size)
    assert found.status == "sat"
    assert (found.candidate.states, found.candidate.actions) == size
    assert judge(false, found.candidate) is Status.VIOLATED


def test_a_size_that_is_too_small_hides_the_counterexample():
    false = claim("V: Value, s: State, t: State", "assert V[s] <= V[t]")
    assert search_exact(false, 1, 1).status == "unsat"


def test_division_by_zero_is_no_counterexample():
    assert search_exact(claim("x: Real", "assert x / x == 1"), 1, 1).status == "unsat"


def test_the_resource_limit_gives_unknown():
    found = search_exact(CONTRACTION, 3, 2, Budget(seconds=600, effort=0.01))
    assert (found.status, found.reason) == ("unknown", "z3 reached its resource limit")


def test_a_limit_is_unknown():
    limit = claim("V: Value", "assert limit(B(V, n=k) for k in N) == Vstar")
    assert search_exact(limit, 1, 1).status == "unknown"


def test_an_example_is_proved_for_every_discount():
    assert prove(claim("", "example(two_loops)", "assert Vstar[s0] >= 1 / (1 - gamma**2)")).proved


def test_an_example_is_refuted_at_some_discount():
    false = claim("", "example(two_loops)", "assert Vstar[s0] == 1 / (1 - gamma**2)")
    assert not prove(false).proved
    found = search_exact(false, 1, 1).candidate
    assert found.gamma > 0.5
    assert judge(false, found) is Status.VIOLATED


def test_a_large_example_is_within_reach_at_one_discount():
    lines = "example(gridworld)", "assume(gamma == 0.9)"
    assert prove(claim("", *lines, "assert Vstar >= -2.71"), budget=Budget(600)).proved
    assert search_exact(claim("", *lines, "assert Vstar > -2.71"), 1, 1).status == "sat"
