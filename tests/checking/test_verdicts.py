"""The verdict on each kind of claim, and the form in which it comes back."""

from fractions import Fraction
from pathlib import Path

import pytest

import pybellman
from pybellman.checking import verdict
from pybellman.checking.decide import decide
from pybellman.checking.verdict import Verdict
from pybellman.claims import parse_claim, read_claims
from pybellman.claims.instance import Instance
from pybellman.search.confirm import Status, judge

CASES = Path(__file__).parents[1] / "cases" / "claims"
PATIENCE = 120
"""Long enough for a loaded machine. A claim that is decided returns at once."""


@pytest.mark.parametrize("name", ["true", "false", "other_verdicts"])
def test_each_case_has_its_verdict(name):
    report = pybellman.check(CASES / f"{name}.py", timeout=PATIENCE)
    assert len(report) == len(read_claims(CASES / f"{name}.py")) and not report.errors
    for result in report:
        wanted = {"true": "proved", "false": "refuted"}.get(name, result.name.partition("_")[0])
        assert (result.name, result.verdict) == (result.name, wanted)
        if wanted == "refuted":
            assert judge(result.claim, result.counterexample) is Status.VIOLATED
            assert result.counterexample.states <= 4
    assert report.exit_status == (name != "true")


def test_a_model_that_breaks_nothing_refutes_nothing():
    claim = parse_claim("def c(V: Value):\n assume(V >= 0)\n assert V <= 1")
    one = (((Fraction(1),),),)

    def at(x, gamma=Fraction(1, 2)):
        return verdict.by_model(claim, Instance(gamma, one, one, {"V": (Fraction(x),)}), "search")

    assert at(2).verdict is Verdict.REFUTED
    assert {at(1).verdict, at(-1).verdict, at(2, Fraction(1)).verdict} == {Verdict.UNKNOWN}


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("assume(x > 0); assume(x < 0); assert x == 7", "vacuous"),
        ("assume(gamma >= 1); assert x == x", "vacuous"),
        ("assume(x * x == 2); assert x != 1", "proved"),
        ("assume(x != 0); assert x / x == 1", "proved"),
        ("assert x / x == 1", "undefined"),
        ("assume(1 / x > 0); assert x > 0", "undefined"),
        ("assert mdp(gamma=2 * gamma).Vstar == mdp(gamma=2 * gamma).Vstar", "undefined"),
    ],
)
def test_the_rarer_verdicts(body, wanted):
    assert decide(parse_claim(f"def c(x: Real): {body}"), seconds=PATIENCE).verdict == wanted


def test_unknown_says_what_was_tried():
    # Only an irrational number breaks this, so there is no proof and no exact counterexample.
    (result,) = pybellman.check("def c(x: Real):\n assert x * x != 2", timeout=2)
    assert result.verdict is Verdict.UNKNOWN and result.by is None and not result
    assert "MDP" in result.judgement.detail and "z3" in result.judgement.detail


def test_a_mistake_hides_no_other_claim():
    report = pybellman.check(
        """
        def first(V: Value):
            assert V(s) <= 1

        def second(V: Value):
            assert V <= V ≤ V

        def third(V: Value):
            assert V <= V + 1
        """,
        timeout=PATIENCE,
    )
    assert [(x.name, x.verdict) for x in report] == [("third", "proved")]
    assert [(x["name"], x["line"]) for x in report.to_json()["errors"]] == [
        ("first", 3),
        ("second", 6),
    ]
    assert report.exit_status == 2 and not report


def test_a_function_is_read_and_never_called():
    from pybellman.language import B, Value

    def grows(V: Value):
        assert B(V) >= V

    result = pybellman.check(grows, timeout=PATIENCE)["grows"]
    assert result.verdict is Verdict.REFUTED
    assert result.line == grows.__code__.co_firstlineno + 1


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_the_timeout_must_be_a_time(timeout):
    with pytest.raises(pybellman.InputError, match="timeout"):
        pybellman.check("def c():\n assert gamma < 1", timeout=timeout)
