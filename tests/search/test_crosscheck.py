"""The Hypothesis check passes true claims, fails false ones, and never passes on no evidence."""

from pathlib import Path

import pytest

from pybellman.claims import parse_claim, read_claims
from pybellman.search.confirm import Status, judge
from pybellman.search.crosscheck import crosscheck

CASES = Path(__file__).parents[1] / "cases" / "claims"


@pytest.mark.parametrize("claim", read_claims(CASES / "true.py"), ids=lambda c: c.name)
def test_true_claims_pass(claim):
    result = crosscheck(claim)
    assert result.status == "passed"
    assert result.met > 3000


@pytest.mark.parametrize("claim", read_claims(CASES / "false.py")[:7], ids=lambda c: c.name)
def test_false_claims_fail(claim):
    result = crosscheck(claim)
    assert result.status == "failed"
    assert judge(claim, result.counterexample) is Status.VIOLATED


@pytest.mark.parametrize(
    "hypothesis",
    [
        "B(V) == V",
        "B(Q) == Q",
        "B(V, pi) == V",
        "B(V) >= V",
        "V < W",
        "V == W + c",
        "greedy(pi, value(pi))",
        "value(d) == Vstar",
        "greedy(d, Q) and greedy(pi, V)",
        "norm(V - Vstar) <= c",
        "norm(B(V) - V) < c * (1 - gamma) / gamma",
        "0 < c and c < 0.01 and norm(V - W) <= c",
        "span(B(V) - V) == 0",
        "sum(V[s] for s in S) == 1",
        "all(0 <= R[s, a, t] <= 1 for s in S for a in A for t in S)",
        "Rmax <= 1",
        "norm(T - P) <= 0.01",
        "gamma == 0.37",
        "n == 2 * m + 9",
    ],
)
def test_hypotheses_are_met_by_repair(hypothesis):
    params = "V: Value, W: Value, Q: QValue, P: Kernel, pi: Policy, d: DetPolicy, c: Real"
    claim = parse_claim(f"def f({params}, m: Nat, n: Nat): assume({hypothesis}); assert 0 < 1")
    result = crosscheck(claim, examples=10)
    assert result.held_exactly >= 7
    assert result.met > result.tried * 0.6


def test_hypotheses_that_nothing_meets_are_not_a_pass():
    result = crosscheck(parse_claim("def f(V: Value): assume(V < V); assert 0 < 1"))
    assert (result.status, result.met) == ("unknown", 0)


def test_division_by_zero_fails():
    result = crosscheck(parse_claim("def f(V: Value): assert norm(V) / norm(V) <= 1"))
    assert result.status == "failed"
    assert result.finding.status is Status.UNDEFINED


def test_repeatable_and_leaves_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claim = parse_claim("def f(V: Value): assume(V >= Vstar); assert B(V) <= V")
    assert crosscheck(claim, seed=3) == crosscheck(claim, seed=3)
    assert not list(tmp_path.iterdir())
