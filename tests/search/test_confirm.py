"""Only a valid instance that meets the hypotheses, with everything defined, is a violation."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from pybellman.claims import parse_claim
from pybellman.claims.instance import Instance
from pybellman.search.confirm import Status, judge

ARGS = {"V": (F(0),), "pi": ((F(1),),), "d": (0,), "n": 0, "s": 0}
ONE = Instance(F(1, 2), (((F(1),),),), (((F(1),),),), ARGS)


def claim(body):
    return parse_claim(f"def f(V: Value, pi: Policy, d: DetPolicy, n: Nat, s: State): {body}")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("assert Vstar == 2", Status.HOLDS),
        ("assert Vstar < 2", Status.VIOLATED),
        ("assert Vstar <= 2 - 1e-40", Status.VIOLATED),
        ("assume(V > 0); assert Vstar < 2", Status.EXCLUDED),
        ("assert 1 / V[s] > 0", Status.UNDEFINED),
        ("assert V[s] == 0 or 1 / V[s] > 0", Status.HOLDS),
        ("assume(1 / V[s] > 0); assert Vstar < 2", Status.UNDEFINED),
        ("assume(1 / V[s] > 0); assume(V[s] != 0); assert Vstar < 2", Status.EXCLUDED),
        ("assert gamma ** (n - 1) > 1", Status.UNDEFINED),
        ("assert mdp(gamma=2 * gamma).Vstar < 0", Status.UNDEFINED),
        ("assert mdp(T=2 * T).B(V) < 0", Status.UNDEFINED),
        ("assume(all(gamma**k > 1e-90 for k in N)); assert Vstar < 2", Status.UNDECIDED),
        ("assert any(gamma**k < 1e-90 for k in N)", Status.UNDECIDED),
    ],
)
def test_statuses(body, status):
    assert judge(claim(body), ONE) is status


@pytest.mark.parametrize(
    "change",
    [
        {"gamma": F(1)},
        {"gamma": F(0)},
        {"gamma": 0.5},
        {"T": (((F(1, 2),),),)},
        {"T": ()},
        {"R": ((),)},
        {"args": {}},
        {"args": {**ARGS, "V": (F(0), F(0))}},
        {"args": {**ARGS, "pi": ((F(2),),)}},
        {"args": {**ARGS, "d": (1,)}},
        {"args": {**ARGS, "n": -1}},
        {"args": {**ARGS, "n": F(1, 2)}},
        {"args": {**ARGS, "s": 1}},
    ],
)
def test_an_invalid_instance_refutes_nothing(change):
    false = claim("assert 1 < 0")
    assert judge(false, ONE) is Status.VIOLATED
    assert judge(false, replace(ONE, **change)) is Status.EXCLUDED
