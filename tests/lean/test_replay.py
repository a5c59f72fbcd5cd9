"""z3's proofs pass through Lean's kernel, and a certificate can't make it accept anything else."""

from dataclasses import replace
from pathlib import Path

import pytest

from pybellman.claims import parse_claims, read_claims
from pybellman.claims.certificate import cited
from pybellman.lean.replay import Known, Proved, confirm, lean_file
from pybellman.search.exact import evaluate
from pybellman.smt import Budget, Limits, Prover, certify

CASES = Path(__file__).parents[1] / "cases/claims"
PATIENT = Budget(seconds=3600)

STANDARD = {claim.name: claim for claim in read_claims(CASES / "true.py")}
CLAIMS = {claim.name: claim for claim in read_claims(CASES / "replayed.py")}
CLAIMS |= {name: STANDARD[name] for name in ("contraction", "shaping", "performance_difference")}

BOUND, ELSEWHERE, SQUARED, WISH, WISHFUL = parse_claims("""
def bound(V: Value, n: Nat):
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)

def elsewhere(V: Value, P: Kernel):
    M = mdp(T=P)
    assert norm(M.B(V, n=9) - M.Vstar) <= gamma**9 * norm(V - M.Vstar)

def squared(V: Value, W: Value):
    assert norm(B(V) - B(W)) <= gamma**2 * norm(V - W)

def wish():
    assert Vstar >= 1

def wishful():
    assert Vstar >= 0
""")


def proved(claim, *lemmas):
    """Given lemmas, z3 may not use induction, so that it has to cite them."""
    limits = Limits(barred=frozenset({"induction"} if lemmas else ()))
    outcome = Prover(lemmas, PATIENT, limits).entails(claim.hypotheses, claim.conclusion)
    return Proved(claim, certify(outcome, PATIENT))


@pytest.fixture(scope="module")
def items():
    found = {name: proved(claim) for name, claim in CLAIMS.items()}
    found["library"] = Known(BOUND, ("MDP.norm_iterate_bellman_sub_optimalValue_le",))
    found["citing"] = proved(ELSEWHERE, BOUND)
    honest = found["contraction"].certificate
    found["other claim"] = Proved(SQUARED, replace(honest, conclusion=SQUARED.conclusion))
    found["mismatch"] = Proved(SQUARED, honest)
    found["missing step"] = Proved(CLAIMS["contraction"], replace(honest, steps=honest.steps[:-1]))
    found["uncited"] = proved(WISHFUL, WISH)
    found["false lemma"] = Known(WISH, ("MDP.bellman_optimalValue",))
    found["leaning"] = found["uncited"]
    return found


@pytest.fixture(scope="module")
def outcomes(items):
    return dict(zip(items, confirm(list(items.values()), evaluate, timeout=None), strict=True))


@pytest.mark.parametrize("name", [*CLAIMS, "library", "citing"])
def test_a_proof_is_replayed(outcomes, name):
    assert outcomes[name].passed, outcomes[name].detail


@pytest.mark.parametrize(
    "name", ["other claim", "mismatch", "missing step", "uncited", "false lemma", "leaning"]
)
def test_a_wrong_certificate_is_not(outcomes, name):
    assert not outcomes[name].passed


def test_the_lemmas_are_really_cited(items):
    assert cited(items["citing"].certificate) == (BOUND,)
    assert cited(items["leaning"].certificate) == (WISH,)


def test_the_text_is_readable(items):
    text = lean_file([items["contraction"]], evaluate)
    assert "-- def contraction(V: Value, W: Value):" in text
    assert "‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := by" in text
    assert max(map(len, text.splitlines())) <= 100
    assert len(text.splitlines()) < 70
