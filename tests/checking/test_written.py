"""Written proofs: a verdict for each link, and nothing proved by leaning on what is not."""

from pathlib import Path

import pytest

import pybellman
from pybellman.checking import engines
from pybellman.checking.limit import limits_of
from pybellman.checking.sweeps import tidy
from pybellman.claims import parse_claim
from pybellman.claims.rewrite import canonical
from pybellman.search.exact import evaluate
from pybellman.search.sampling import examples

CASES = Path(__file__).parents[1] / "cases" / "claims" / "written_proofs.py"


def check(text):
    report = pybellman.check(text, timeout=240)
    assert not report.errors, report
    return report[-1]


def verdicts(parts):
    return [part.verdict.value for part in parts]


def test_exactly_the_wrong_lines_are_refuted():
    report = pybellman.check(CASES, timeout=240)
    lines = enumerate(CASES.read_text().splitlines(), 1)
    wrong = [number for number, line in lines if line.endswith("# wrong")]
    steps = [step for result in report for step in result.steps]
    assert verdicts(report) == ["proved"] * 4
    assert [(x.line, x.verdict) for x in steps if not x.ok] == [(n, "refuted") for n in wrong]
    assert len(steps) == 13 and report.exit_status == 1


def test_a_step_is_refuted_only_within_the_hypotheses_and_its_case():
    result = check("""
        def c(x: Real):
            assume(x >= 0)
            assert x + 1 > 0
            if x > 1:
                assert x * x > x
                assert x > 2
            elif x < 0:
                assert x == 5
            assert x >= 0
    """)
    assert verdicts(result.steps) == ["proved", "proved", "refuted", "proved"]
    assert 1 < result.steps[2].counterexample.args["x"] <= 2


def test_nothing_leans_on_a_wrong_step():
    result = check("""
        def c(V: Value):
            assert V >= 1
            assert V >= 0
            assert V >= -1
    """)
    assert verdicts([*result.steps, result]) == ["refuted"] * 3
    assert result.faults[0].line == 3


def test_nothing_leans_on_a_claim_that_is_not_proved():
    result = check("""
        def positive(x: Real):
            assert x > 0

        def c(x: Real):
            positive(x)
            assert x > -1
    """)
    assert verdicts([*result.citations, result]) == ["unknown", "refuted"]


def test_a_citation_must_meet_the_hypotheses():
    result = check("""
        def c(V: Value, W: Value):
            monotone(V, W)
            assert B(V) <= B(W)
    """)
    assert verdicts([*result.citations, result]) == ["refuted", "refuted"]


def test_a_fact_stays_inside_its_case():
    result = check("""
        def c(x: Real, y: Real):
            if x > y:
                assert x >= y
            assert x >= y
    """)
    assert verdicts([*result.steps, result]) == ["proved", "refuted"]


@pytest.mark.parametrize("call", ["c(x, n)", "c(x + 1, n)", "c(x, n + 1)"])
def test_circular_citing_is_rejected(call):
    report = pybellman.check(f"def c(x: Real, n: Nat):\n {call}\n assert x > 0")
    assert not report.claims and "circular" in str(report.errors[0].error)


@pytest.mark.parametrize(
    "body",
    [
        "c(m, n - 1)",
        "c(m, 2 * n)",
        "c(m, n - 0)",
        "c(n, m)",
        "if n > 0:\n  c(m + 1, n - 1)\n if m > 0:\n  c(m - 1, n + 1)",
    ],
)
def test_an_induction_must_be_well_founded(body):
    result = check(f"def c(m: Nat, n: Nat):\n {body}\n assert m + n != 1")
    assert result.verdict == "refuted" and not all(result.citations)


def test_a_failed_induction_proves_none_of_its_steps():
    result = check("""
        def c(n: Nat):
            if n > 0:
                c(n - 1)
                assert n >= 1001
            assert n >= 1000
    """)
    assert verdicts([*result.steps, result]) == ["refuted", "refuted"]


def test_steps_carry_a_conclusion_that_the_prover_cannot_reach(monkeypatch):
    # Only single elementary steps are left, and this conclusion is not one.
    monkeypatch.setattr(engines, "proof", lambda *_: iter(()))
    result = check("""
        def c(V: Value, pi: Policy):
            assume(V <= B(V, pi))
            for n in N:
                assert V <= B(V, pi, n=n)
            assert V <= value(pi)
    """)
    assert result.ok and result.judgement.facts


def statement(text):
    params = "V: Value, Q: QValue, pi: Policy, x: Real, m: Nat"
    return parse_claim(f"def c({params}):\n assert {text}")


@pytest.mark.parametrize(
    ("every", "limits"),
    [
        ("V < B(V, n=n)", ["V <= Vstar"]),
        ("B(Q, pi, n=n + m) == Q", ["qvalue(pi) == Q"]),
        ("implies(n > m, x <= 1 - gamma**(n - 1))", ["x <= 1 - 0"]),
        ("implies(x > 0, q(B(V, pi, n=n)) >= x)", ["implies(x > 0, x <= q(value(pi)))"]),
        ("implies(n < m, V <= B(V, n=n))", []),
        ("V <= B(V, n=m - n)", []),
        ("V <= B(V + n, n=n)", []),
        ("V != B(V, n=n)", []),
        ("x <= 1 / gamma**n", []),
        ("x <= x**n", []),
        ("x <= n * gamma**n", []),
        ("x <= (1 if gamma**n > 0 else 0)", []),
        ("V <= mdp(gamma=gamma**(n + 1)).Vstar", []),
        ("greedy(pi, B(V, n=n))", []),
    ],
)
def test_what_passes_to_the_limit(every, limits):
    found = limits_of(statement(f"all({every} for n in N)").conclusion)
    wanted = [statement(text).conclusion for text in limits]
    assert list(map(canonical, found)) == list(map(canonical, wanted))


@pytest.mark.parametrize(
    ("text", "shorter"),
    [
        ("B(B(V, n=m + 2 - 1))", "B(V, n=m + 2)"),
        ("B(B(B(V, pi)), n=0)", "B(B(V, pi))"),
        ("B(B(value(pi), pi, n=m))", "B(value(pi))"),
        ("B(Qstar) + B(qvalue(pi), pi, n=2)", "Qstar + qvalue(pi)"),
        ("mdp(gamma=gamma / 2).B(B(Vstar))", "mdp(gamma=gamma / 2).B(Vstar)"),
        ("sum(x**k for k in range(m + 1))", "sum(x**k for k in range(m)) + x**m"),
    ],
)
def test_tidy_terms_have_the_same_values(text, shorter):
    claim = statement(f"{text} == {shorter}")
    long, short = claim.conclusion.args
    assert tidy(long) is canonical(short)
    for instance in examples(claim, 3):
        assert evaluate(long, instance) == evaluate(short, instance)
