"""Counterexamples become theorems that the kernel accepts, and nothing else does."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from pybellman.claims import parse_claims, read_claims
from pybellman.claims.instance import Instance
from pybellman.lean import replay
from pybellman.lean.replay import Open, Refuted, confirm, lean_file
from pybellman.search.engine import Search
from pybellman.search.exact import evaluate

FALSE = read_claims(Path(__file__).parents[1] / "cases/claims/false.py")

HALF, ONE, ZERO = Fraction(1, 2), Fraction(1), Fraction(0)
SWAP = Instance(
    HALF,
    T=(((ZERO, ONE), (HALF, HALF)), ((ONE, ZERO), (ZERO, ONE))),
    R=(((ONE, -ONE), (ZERO, ONE)), ((HALF, ZERO), (ONE, -HALF))),
    args={"V": (ONE, -HALF), "pi": ((HALF, HALF), (ONE, ZERO)), "d": (1, 0), "n": 12, "fun": 1},
)

# Each is false at SWAP.
UNUSUAL = parse_claims("""
def under_a_binder(pi: Policy):
    assert all(sum(occupancy(pi, u)[t] * Vstar[t] for t in S) > 9 for u in S)

def nested(pi: Policy):
    shaped = mdp(R=table(Vstar[t] - value(pi)[s] for s in S for a in A for t in S))
    assert shaped.Qstar == qvalue(pi)

def policy_of_each_action():
    assert max(norm(value(table(b for s in S))) for b in A) < 0

def many_steps(V: Value, n: Nat):
    assert B(V, n=n) == Vstar

def in_a_condition(d: DetPolicy, fun: State):
    assume(d[fun] != d[fun] or Vstar >= value(d))
    assert (1 if Vstar[fun] > 0 else 2) == 2

def wrong_limit(V: Value, pi: Policy):
    assert limit(B(V, pi, n=k) for k in N) == Vstar

def at_some_step(V: Value):
    assert all(norm(B(V, n=k) - Vstar) >= 1 / 4 for k in N)
""")

(EXAMPLE,) = parse_claims("def on_an_example():\n    example(two_loops)\n    assert Vstar[0] > 2")
TRUE, EXCLUDED, HIGH = parse_claims("""
def contraction(V: Value):
    assert norm(B(V) - Vstar) <= gamma * norm(V - Vstar)

def excluded(V: Value):
    assume(V >= 0)
    assert V >= 5

def high(pi: Policy):
    assert value(pi) > 100
""")


def found(claim):
    return Search(claim, 0).run(200).instance


@pytest.fixture(scope="module")
def outcomes():
    items = {claim.name: Refuted(claim, found(claim)) for claim in FALSE}
    items |= {claim.name: Refuted(claim, SWAP) for claim in UNUSUAL}
    model = EXAMPLE.example
    items["example"] = Refuted(EXAMPLE, Instance(HALF, model.T, model.R, {}))
    items["claim holds"] = Refuted(TRUE, SWAP)
    items["hypothesis fails"] = Refuted(EXCLUDED, SWAP)
    items["no policy"] = Refuted(HIGH, replace(SWAP, args={"pi": ((HALF, ZERO), (ONE, ZERO))}))
    items["no kernel"] = Refuted(HIGH, replace(SWAP, T=(SWAP.T[0], ((HALF, ZERO),) * 2)))
    items["open"] = Open(TRUE)
    return dict(zip(items, confirm(list(items.values()), evaluate, timeout=None), strict=True))


@pytest.mark.parametrize("name", [claim.name for claim in (*FALSE, *UNUSUAL)] + ["example"])
def test_a_counterexample_is_a_theorem(outcomes, name):
    assert outcomes[name].passed, outcomes[name].detail


@pytest.mark.parametrize("name", ["claim holds", "hypothesis fails", "no policy", "no kernel"])
def test_a_wrong_counterexample_is_not(outcomes, name):
    assert not outcomes[name].passed
    assert "decide" in outcomes[name].detail


def test_an_open_claim_compiles_and_is_not_a_pass(outcomes):
    assert not outcomes["open"].passed
    assert outcomes["open"].detail.endswith("uses `sorry`")
    assert lean_file([Open(TRUE)], evaluate).endswith(":= by\n  sorry\n")


def test_a_wrong_value_function_is_not_believed():
    def optimistic(term, instance):
        return tuple(value - 1 for value in evaluate(term, instance))

    (claim,) = parse_claims("def nonnegative():\n    assert Vstar >= 0")
    (outcome,) = confirm([Refuted(claim, SWAP)], optimistic, timeout=None)
    assert min(evaluate(claim.conclusion.args[0], SWAP)) >= 0
    assert not outcome.passed


def test_a_theorem_that_stalls_lean_spoils_no_other(monkeypatch):
    """The whole file is made to time out, and so is the second theorem by itself."""
    real = replay.audit_pieces

    def stalling(pieces, workspace, timeout):
        return real(pieces, workspace, 0.01 if "claim_stalls_is_false" in pieces else None)

    monkeypatch.setattr(replay, "audit_pieces", stalling)
    items = [Refuted(HIGH, SWAP), Refuted(replace(HIGH, name="stalls"), SWAP)]
    first, second = confirm(items, evaluate)
    assert first.passed
    assert not second.passed
    assert "ran out of time" in second.detail
