"""The evaluator against closed forms, against plain numpy, and against itself in floats."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest

from pybellman.claims import parse_claim
from pybellman.claims.instance import Instance
from pybellman.search.arithmetic import FLOATING
from pybellman.search.batch import Batch
from pybellman.search.exact import Undetermined, evaluate, to_batch
from pybellman.search.sampling import examples

PARAMS = "V: Value, Q: QValue, pi: Policy, d: DetPolicy, x: State, n: Nat, P: Matrix"
CLAIM = parse_claim(f"def f({PARAMS}):\n    assert V == V")
SAMPLES = examples(CLAIM, 12, seed=5)


def prop(text):
    return parse_claim(f"def f({PARAMS}):\n    assert {text}").conclusion


def term(text):
    return prop(f"({text}) == ({text})").args[0]


def arrays(instance):
    data = {"T": instance.T, "R": instance.R, **instance.args}
    return {name: np.array(value, object) for name, value in data.items()}


def lookahead(instance, V):
    x = arrays(instance)
    return (x["T"] * (x["R"] + instance.gamma * np.array(V, object))).sum(axis=2)


@pytest.mark.parametrize("instance", SAMPLES)
def test_operators_match_numpy(instance):
    x = arrays(instance)
    q = lookahead(instance, x["V"])
    states = range(instance.states)
    expected = {
        "q(V)": q,
        "B(V)": q.max(axis=1),
        "B(V, pi)": (x["pi"] * q).sum(axis=1),
        "B(V, d)": np.array([q[s, x["d"][s]] for s in states]),
        "B(Q)": lookahead(instance, x["Q"].max(axis=1)),
        "span(V)": np.array(x["V"].max() - x["V"].min()),
        "Rmax": np.array(abs(x["R"]).max()),
        "table(P[t, s] for s in S for t in S)": x["P"].T,
        "table(P[s, s] for s in S)": x["P"].diagonal(),
        "table(Q[s, d[x]] for s in S)": x["Q"][:, x["d"][instance.args["x"]]],
        "sum(gamma for s in S for a in A)": np.array(instance.gamma * q.size),
    }
    for text, value in expected.items():
        assert np.array(evaluate(term(text), instance)).tolist() == value.tolist(), text


@pytest.mark.parametrize("instance", SAMPLES)
def test_iterates_and_fixed_points(instance):
    x = arrays(instance)
    V = x["V"]
    for _ in range(instance.args["n"]):
        V = lookahead(instance, V).max(axis=1)
    assert evaluate(term("B(V, n=n)"), instance) == tuple(V)

    value = evaluate(term("value(pi)"), instance)
    assert tuple((x["pi"] * lookahead(instance, value)).sum(axis=1)) == value

    values = [
        evaluate(term("value(d)"), Instance(instance.gamma, instance.T, instance.R, {"d": d}))
        for d in product(range(instance.actions), repeat=instance.states)
    ]
    assert evaluate(term("Vstar"), instance) == tuple(map(max, zip(*values, strict=True)))

    occupancy = np.array(
        evaluate(term("table(occupancy(pi, s)[t] for s in S for t in S)"), instance)
    )
    reward = (x["pi"] * (x["T"] * x["R"]).sum(axis=2)).sum(axis=1)
    assert tuple(occupancy.dot(reward) / (1 - instance.gamma)) == value


@pytest.mark.parametrize("text", ["Qstar", "qvalue(pi)", "B(Q, d, n=n)", "occupancy(d, x)"])
def test_floats_agree_with_rationals(text):
    for instance in SAMPLES:
        exact = to_batch(instance, CLAIM.params)
        values = {var: x.astype(float).repeat(3, axis=-1) for var, x in exact.values.items()}
        floats = Batch(FLOATING, instance.states, instance.actions, values)[term(text)]
        expected = exact[term(text)].astype(float)
        rounding = 1e-14 * (1 + abs(expected).max()) / float(1 - instance.gamma)
        assert abs(floats - expected).max() <= rounding


ONE = Instance(F(1, 2), (((F(1),),),), (((F(3),),),), {"V": (F(0),), "n": 0})


def test_closed_forms():
    assert evaluate(term("Vstar"), ONE) == (6,)
    assert evaluate(term("mdp(gamma=gamma / 2).Vstar"), ONE) == (4,)
    assert evaluate(term("V ** n"), ONE) == (1,)
    assert evaluate(term("1 / V"), ONE) == (0,)


def test_a_quantifier_over_naturals_needs_a_witness():
    assert evaluate(prop("all(gamma**k > 0.3 for k in N)"), ONE) is False
    assert evaluate(prop("any(gamma**k < 0.3 for k in N)"), ONE) is True
    for text in "all(gamma**k > 1e-9 for k in N)", "any(gamma**k < 1e-9 for k in N)":
        with pytest.raises(Undetermined):
            evaluate(prop(text), ONE)


def test_an_equation_with_no_solution_is_not_solved():
    with pytest.raises(Undetermined):
        evaluate(term("mdp(gamma=2 * gamma).Vstar"), ONE)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("limit(B(V, n=k) for k in N) == 6", True),
        ("limit(B(V, n=2 * k + 1) - gamma**k for k in N) == 5", False),
        ("limit(norm(B(V, n=k) - Vstar) / (1 + gamma**k) for k in N) == 0", True),
        ("all(k < 3 for k in N if k <= n + 2)", True),
        ("any(k > 3 for k in N if k <= n + 2)", False),
        ("limit((2 * gamma) ** k for k in N) == 0", None),
        ("limit(B(V, n=0 * k) for k in N) == 6", None),
        ("limit(gamma**k / gamma**k for k in N) == 0", None),
        ("limit(k * gamma**k for k in N) == 1", None),
        ("limit((1 if gamma**k > 0 else 0) for k in N) == 0", None),
        ("limit(iterate(lambda X: 1 - X, V, n=k) for k in N) == 0.5", None),
        ("all(k < 50 for k in N if k <= 100)", None),
    ],
)
def test_limits_and_bounded_quantifiers_are_decided_only_when_certain(text, truth):
    if truth is None:
        with pytest.raises(Undetermined):
            evaluate(prop(text), ONE)
    else:
        assert evaluate(prop(text), ONE) is truth
