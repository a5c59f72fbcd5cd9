"""Certified bounds are true, altered certificates are rejected, and the model is `m.exact`."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from gmpy2 import mpq

import pybellman
from pybellman import MDP, InputError, certify, evaluate_policy, load_model, solve
from pybellman.cli.solve import solve as command
from pybellman.lean.certificate import certifying
from pybellman.lean.certificate.checker import Checker
from pybellman.lean.certificate.encoding import Layout, encode
from pybellman.lean.certificate.evidence import Search
from pybellman.lean.certificate.rationals import Rationals, weights
from pybellman.mdp.numbers import Numbers, fast_rational
from pybellman.mdp.policies import follow

MODELS = Path(__file__).parents[1] / "cases" / "models"
REJECTED = "the checker rejected the certificate"


def random_model(gamma, size=1.0, states=6, seed=0):
    rng = np.random.default_rng(seed)
    T = rng.dirichlet(np.ones(states), (states, 3))
    return MDP.from_arrays(T, size * rng.normal(size=T.shape if seed % 2 else (states, 3)), gamma)


def assert_true(m, values, policy, found):
    best = solve(m, exact=True).values
    assert max(abs(Fraction(x) - y) for x, y in zip(values, best, strict=True)) <= found.error_bound
    assert max(best - evaluate_policy(m, policy, exact=True)) <= found.loss_bound


def run(*arguments):
    result = CliRunner().invoke(command, [*map(str, arguments), "--json"])
    return result.exit_code, json.loads(result.stdout)


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.csv")), ids=lambda path: path.stem)
def test_the_sample_models(path):
    status, found = run(path, "--gamma", "0.99", "--certify")
    assert (status, found["certified"]) == (0, True)
    assert found["error_bound"] <= 1e-6
    status, exact = run(path, "--gamma", "0.99", "--certify", "--exact")
    assert (status, exact["certified"], exact["error_bound"], exact["loss_bound"]) == (
        0,
        True,
        0,
        0,
    )
    for state, value in found["values"].items():
        assert abs(Fraction(value) - Fraction(exact["values"][state])) <= found["error_bound"]


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4"])
def test_gymnasium(name):
    assert run(f"gym:{name}", "--gamma", "0.99", "--certify")[1]["certified"]


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99, 0.9999])
@pytest.mark.parametrize(("seed", "size"), list(enumerate([1e-200, 1e-9, 1, 1e5, 1e9, 1e200])))
def test_any_discount_and_size_of_reward(gamma, seed, size):
    m = random_model(gamma, size, seed=seed)
    tol = max(1e-6, 1e-15 * size / (1 - gamma))
    x = solve(m, tol)
    found = certify(m, x.values, x.policy, tol=tol)
    assert found.certified, found.reason
    assert found.error_bound <= tol
    assert_true(m, x.values, x.policy, found)


def test_the_bound_is_near_the_true_error():
    m = random_model(0.999)
    values = solve(m, 1e-9).values + 9e-7 * np.array([1, -1, 0, 1, 0, -1])
    assert 8.9e-7 < certify(m, values).error_bound < 9.1e-7
    refused = certify(m, values, tol=8e-7)
    assert not refused
    assert "above the tolerance" in refused.reason


@pytest.mark.parametrize("exact", [False, True])
def test_a_bad_policy_with_good_values(exact):
    m = random_model(0.9)
    x = solve(m, exact=exact)
    policy = (x.policy + 1) % 3
    found = certify(m, x.values, policy, tol=0 if exact else 1e-6)
    assert found.certified
    assert_true(m, x.values, policy, found)
    loss = max(x.values - evaluate_policy(m, policy))
    assert found.loss_bound == pytest.approx(loss, abs=1e-5)


def test_a_terminal_state_is_worth_nothing():
    m = MDP.from_outcomes([0], [0], [1], [1], [5], gamma=0.5, states="ab", actions="x")
    assert certify(m, [5, 0], tol=0)
    assert not certify(m, [5.0, 0.1])
    assert not certify(m, ["5.000000000000000000001", 0], tol=0)


@pytest.mark.parametrize("values", [[1.0], [np.nan] * 6, np.full(6, np.inf), ["x"] * 6, [None] * 6])
def test_bad_values(values):
    with pytest.raises(InputError):
        certify(random_model(0.5), values)


@pytest.fixture(scope="module")
def parts():
    m = random_model(0.9)
    values = solve(m).values
    return Layout.of(m), values, Search(m, values, 1e-6).for_values(None)


def objection(model, values, evidence):
    return Checker().objection(encode(model, Rationals.binary(values), evidence))


def test_an_altered_answer_is_rejected(parts):
    model, values, evidence = parts
    assert objection(model, values, evidence) is None
    for change in (2e-6, -2e-6):
        assert objection(model, values + change * np.eye(6)[4], evidence) == REJECTED
    changes = [
        {"error_bound": evidence.error_bound / 4},
        {"error_bound": -1.0},
        {"loss_bound": evidence.loss_bound / 4},
        {"choices": (evidence.choices + np.eye(6, dtype=int)[5]) % 3},
        {"choices": evidence.choices + 3},
        {"upper": 2 * evidence.offset - evidence.lower},
        {"lower": 2 * evidence.offset - evidence.upper},
        {"scale": mpq(0)},
    ]
    for change in changes:
        assert objection(model, values, replace(evidence, **change)) == REJECTED, change


def test_an_altered_model_is_rejected(parts):
    model, values, evidence = parts
    w, r, pair = model.weights, model.rewards, evidence.choices[0]
    heavier, none, stray = w.mantissa.copy(), w.mantissa.copy(), model.next_state.copy()
    heavier[6 * pair] *= 2
    none[:6], stray[0] = 0, 7
    changes = [
        {"weights": replace(w, mantissa=heavier)},
        {"weights": replace(w, mantissa=none)},
        {"weights": replace(w, table=[-x for x in w.table])},
        {"rewards": replace(r, table=[x * mpq(1001, 1000) for x in r.table])},
        {"next_state": stray},
        {"gamma": mpq(1)},
        {"gamma": -model.gamma},
        {"gamma": model.gamma + mpq(1, 10**4)},
    ]
    for change in changes:
        assert objection(replace(model, **change), values, evidence) == REJECTED, change


def test_missing_or_extra_bytes_are_rejected(parts):
    model, values, evidence = parts
    data = b"".join(encode(model, Rationals.binary(values), evidence))
    checker = Checker()
    for altered in (b"", data[:-1], data[:-8], data[:100], data[1:], data + b"\0", data * 2):
        assert checker.objection([altered]) == REJECTED


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo accepted; sleep 30", "didn't finish"),
        ("echo accepted; exit 3", "failed"),
        ("true", "failed"),
    ],
)
def test_a_timeout_or_crash_is_no_acceptance(monkeypatch, script, reason):
    checker = Checker(timeout=0.2 if "sleep" in script else None)
    checker._command = ["/bin/sh", "-c", script]
    monkeypatch.setattr(certifying, "Checker", lambda *_: checker)
    m = random_model(0.5)
    found = certify(m, solve(m).values)
    assert (found.certified, found.error_bound) == (False, np.inf)
    assert reason in found.reason


def test_floats_in_bulk_follow_the_rules():
    rng = np.random.default_rng(0)
    n = 6000
    simple = rng.integers(1, 10 ** rng.integers(1, 6, n)) / rng.integers(1, 10**5, n)
    floats = np.concatenate(
        [
            rng.random(n),
            rng.normal(size=n) * 10.0 ** rng.integers(-9, 18, n),
            [float(f"{x:.{rng.integers(1, 17)}g}") for x in rng.random(n)],
            simple * (1 + rng.integers(-9, 10, n) * 2.0**-53),
            rng.integers(1, 2**20, n) / 2.0 ** rng.integers(0, 40, n),
            *(np.nextafter(10.0 ** np.arange(-8, 15), x) for x in (0, 1, np.inf)),
            [0.0, 5e-324, 1.7e308],
        ]
    )
    found = Rationals.meant_by(Numbers.of(floats)).tolist()
    assert found == [fast_rational(x) for x in floats.tolist()]
    assert Rationals.binary(floats).tolist() == [mpq(x) for x in floats.tolist()]


def rows_of_every_kind():
    rng = np.random.default_rng(1)
    counts = rng.multinomial(rng.integers(1, 10 ** rng.integers(1, 7, 900)), [0.5, 0.3, 0.2])
    simple = counts / counts.sum(axis=1, keepdims=True)
    noisy = simple * (1 + rng.integers(-20, 20, simple.shape) * 2.0**-53)
    yield from (simple, noisy, simple.round(9), simple.round(14), simple.astype(np.float32))
    yield from (simple.astype(str), rng.dirichlet([0.2, 1, 1], 900))


@pytest.mark.parametrize("rows", list(rows_of_every_kind()))
def test_the_checker_gets_the_exact_model(rows):
    m = MDP.from_arrays(rows.reshape(3, 300, 3), np.zeros((3, 300)), 0.5)
    for model in (m, follow(m, np.eye(3, 300) / 3 + np.eye(3, 300, 5) * 2 / 3)):
        given = weights(model).tolist()
        groups = [given[start:stop] for start, stop in pairwise(model.first_outcome)]
        assert [x / sum(row) for row in groups for x in row] == model.exact.probability.tolist()


def test_no_certificate_without_discounting():
    status, found = run(MODELS / "undiscounted_retry.csv", "--gamma", "1", "--certify")
    assert (status, found["certified"]) == (1, False)
    assert "discount below 1" in found["not_certified_because"]


def test_another_solvers_file(tmp_path):
    path, model = tmp_path / "answer.json", ("gridworld", "--gamma", "0.87")
    answer = run(*model)[1]
    path.write_text(json.dumps(answer))
    status, found = run(*model, "--values", path, "--policy", path)
    assert (status, found["certified"], found["policy"]) == (0, True, answer["policy"])
    answer["values"] = {state: round(value, 2) for state, value in answer["values"].items()}
    path.write_text(json.dumps(answer))
    status, found = run(*model, "--values", path)
    assert (status, found["certified"], found["policy"]) == (1, False, None)
    assert 1e-6 < found["error_bound"] < 0.0051
    assert run(*model, "--values", path, "--tol", "0.01")[0] == 0


def test_a_policys_values():
    status, found = run("gridworld", "--gamma", "0.9", "--evaluate", "uniform", "--certify")
    assert (status, found["certified"]) == (0, True)


def test_the_library_call():
    m = load_model("two_loops", "0.9")
    found = pybellman.certify(m, solve(m).values.tolist())
    assert isinstance(found, pybellman.Certificate)
    assert (found.certified, found.loss_bound, found.reason) == (True, None, None)
