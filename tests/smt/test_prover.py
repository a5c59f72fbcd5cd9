"""The size-free encoding: what it proves, what it must not, and what it reports."""

from pathlib import Path

import pytest

from pybellman.claims import parse_claim, read_claims
from pybellman.smt import RULES, Budget, prove

CASES = Path(__file__).parents[1] / "cases" / "claims"
PATIENT = Budget(seconds=600)
BRIEF = Budget(seconds=600, effort=0.2)


def cases(name):
    return [pytest.param(claim, id=claim.name) for claim in read_claims(CASES / name)]


def claim(params, *lines):
    return parse_claim(f"def c({params}):\n" + "".join(f"    {line}\n" for line in lines))


@pytest.mark.parametrize("true", cases("true.py")[:-1])
def test_standard_results_need_no_lemmas(true):
    outcome = prove(true, budget=PATIENT)
    assert outcome.proved
    assert outcome.rules
    assert set(outcome.rules) <= set(RULES)
    assert outcome.lemmas == ()


@pytest.mark.parametrize("false", cases("false.py"))
def test_false_claims_are_not_proved(false):
    assert not prove(false, budget=BRIEF).proved


@pytest.mark.parametrize(
    "undefined",
    [
        claim("x: Real", "assert 0 * (1 / x) == 0"),
        claim("n: Nat", "assert 0 * gamma ** (n - 1) == 0"),
        claim("", "M = mdp(gamma=2 * gamma)", "assert M.Vstar == M.Vstar"),
        claim("Q: QValue", "assert B(value(Q), Q) == value(Q)"),
    ],
)
def test_a_claim_that_may_be_undefined_is_not_proved(undefined):
    assert not prove(undefined, budget=BRIEF).proved


def test_a_barred_rule_is_not_used():
    nonneg = claim("pi: Policy, s: State", "assert occupancy(pi, s) >= 0")
    assert "occupancy_nonneg" in prove(nonneg).rules
    assert "occupancy_nonneg" not in prove(nonneg, (), BRIEF, ["MDP.occupancy_nonneg"]).rules


def test_a_lemma_that_is_used_is_named():
    limit = "limit(B({}, n=k) for k in N) == Vstar + 1"
    lemma = claim("V: Value", f"assert {limit.format('V')}")
    outcome = prove(claim("W: Value", f"assert {limit.format('2 * W')}"), [lemma], PATIENT)
    assert (outcome.proved, outcome.lemmas) == (True, ("c",))


def test_running_out_of_time_is_not_a_proof():
    outcome = prove(claim("", "assert B(Vstar) == Vstar"), budget=Budget(seconds=0))
    assert not outcome.proved
    assert "time" in outcome.reason
