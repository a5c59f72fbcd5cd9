"""The size-free encoding: what it proves, what it must not, and what it reports."""

from pathlib import Path

import pytest

from pybellman.claims import parse_claim, read_claims
from pybellman.course.catalogue import course
from pybellman.search.confirm import Status, judge
from pybellman.smt import LEAPS, RULES, Budget, Limits, Prover, prove, search_exact
from pybellman.smt.facts import ancestors
from pybellman.smt.rules import LOGIC

CASES = Path(__file__).parents[1] / "cases"
PATIENT = Budget(seconds=600)
BRIEF = Budget(seconds=600, effort=0.1)


def cases(*names):
    return [pytest.param(x, id=x.name) for name in names for x in read_claims(CASES / name)]


def claim(params, *lines):
    return parse_claim(f"def c({params}):\n" + "".join(f"    {line}\n" for line in lines))


def entails(statement, limits):
    return Prover((), BRIEF, limits).entails(statement.hypotheses, statement.conclusion).proved


@pytest.mark.parametrize("true", cases("claims/true.py", "prover/textbook.py"))
def test_true_claims_are_proved_by_listed_rules_alone(true):
    outcome = prove(true, budget=PATIENT)
    assert outcome.proved, outcome.reason
    parts = list(outcome.proof.walk())
    moves = {fact.rule for part in parts for fact in ancestors(part.core)}
    moves |= {part.reduction.rule for part in parts if part.reduction}
    assert moves <= {*RULES, *LOGIC}
    assert moves - {*LOGIC} <= set(outcome.rules)


@pytest.mark.parametrize("false", cases("claims/false.py", "prover/near_misses.py"))
def test_false_claims_are_not_proved(false):
    assert not prove(false, budget=BRIEF).proved


@pytest.mark.parametrize("false", cases("prover/near_misses.py"))
def test_the_near_misses_are_false(false):
    sizes = (1, 1), (2, 1), (1, 2), (2, 2)
    found = (search_exact(false, *size, PATIENT).candidate for size in sizes)
    assert any(x and judge(false, x) is Status.VIOLATED for x in found)


@pytest.mark.parametrize(
    "false",
    [
        claim("c: Real", "assume(0 <= c <= 1)", "assert limit(c**k for k in N) == 0"),
        claim("", "assume(all(gamma**k > 0 for k in N))", "assert gamma > 1"),
        claim("c: Real", "assume(all(gamma**k > c for k in N))", "assert c < 0"),
        claim("c: Real", "assume(all(implies(k <= 3, gamma**k > c) for k in N))", "assert c <= 0"),
        claim("", "assert limit(gamma**k * (1 / gamma**k) for k in N) == 0"),
        claim("", "assert limit(1 if gamma**k > 0 else 0 for k in N) == 0"),
    ],
)
def test_false_limits_are_not_proved(false):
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


def test_an_invalid_model_yields_no_contradiction():
    invalid = claim("", "assume(R == 1)", "assume(mdp(gamma=1).Vstar >= 0)", "assert gamma > 0")
    assert not Prover(budget=BRIEF).contradictory(invalid.hypotheses).proved


@pytest.mark.parametrize(("last", "vacuous"), [("V != Vstar", True), ("V >= 0", False)])
def test_contradictory_hypotheses(last, vacuous):
    statement = claim("V: Value", "assume(B(V) == V)", f"assume({last})", "assert V <= 0")
    assert Prover(budget=PATIENT).contradictory(statement.hypotheses).proved is vacuous


def test_a_result_is_not_used_to_check_itself():
    nonneg = claim("pi: Policy, s: State", "assert occupancy(pi, s) >= 0")
    assert "occupancy_nonneg" in prove(nonneg).rules
    assert not prove(nonneg, (), BRIEF, ["MDP.occupancy_nonneg"]).proved


def test_a_lemma_is_used_only_under_its_hypotheses():
    lemma = claim("V: Value", "assume(V >= 0)", "assert B(V) >= Vstar + 1")
    uses = claim("W: Value", "assert B(abs(W)) > Vstar")
    assert prove(uses, [lemma], PATIENT).lemmas == ("c",)
    assert not prove(claim("W: Value", "assert B(W) > Vstar"), [lemma], BRIEF).proved


def test_samples_stay_short_when_lemmas_bring_many_products():
    lemmas = [x.finite_claim for x in course().results if x.finite_claim]
    (false,) = (x.values[0] for x in cases("claims/false.py") if x.id == "contraction_almost")
    assert prove(false, lemmas, PATIENT).reason == "no proof was found"


def test_limits_restrict_the_proof():
    leap = claim("V: Value", "assume(B(V) <= V)", "assert Vstar <= V")
    assert entails(leap, Limits())
    assert not entails(leap, Limits(barred=LEAPS))
    entry = claim("V: Value, s: State", "assert V[s] <= norm(V)")
    assert entails(entry, Limits(barred=LEAPS))
    assert not entails(entry, Limits(barred=frozenset({"le_max"})))
    assert not entails(entry, Limits(folded=frozenset({"norm_Value"})))


def test_a_proof_repeats():
    (statement,) = (x.values[0] for x in cases("claims/true.py") if x.id == "greedy_loss")
    first, second = ([fact.poly for fact in prove(statement).proof.core] for _ in range(2))
    assert first == second


def test_running_out_of_time_is_not_a_proof():
    outcome = prove(claim("", "assert B(Vstar) == Vstar"), budget=Budget(seconds=0))
    assert not outcome.proved
    assert "time" in outcome.reason
