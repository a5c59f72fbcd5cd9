"""Mutants differ from their claim in one place, and `verify --mutants` decides them."""

import json
import subprocess
import sys

from pybellman.claims import parse_claim
from pybellman.claims.mutants import mutants
from pybellman.claims.rewrite import canonical
from pybellman.course.catalogue import course
from pybellman.course.mutants import derive


def claim(body):
    return parse_claim(f"def f(V: Value, W: Value, n: Nat, pi: Policy): {body}")


def meaning(statement):
    return tuple(map(canonical, (*statement.hypotheses, statement.conclusion)))


def variants(body):
    return [(x.kind.value, meaning(x.claim)) for x in mutants(claim(body))]


def test_every_kind():
    given = "assume(V <= W); assert norm(V)"
    assert variants(f"{given} <= 2 * gamma**n") == [
        (kind, meaning(claim(body)))
        for kind, body in [
            ("hypothesis", "assert norm(V) <= 2 * gamma**n"),
            ("constant", f"{given} <= 1.98 * gamma**n"),
            ("power", f"{given} <= 2 * gamma ** (n + 1)"),
            ("strict", f"{given} < 2 * gamma**n"),
            ("flip", f"{given} >= 2 * gamma**n"),
        ]
    ]


def test_guards_and_models_are_left_alone():
    body = "assert implies(V <= W, B(V) <= B(W))"
    assert [meaning for _, meaning in variants(body)] == [
        meaning(claim(f"assert implies({text})"))
        for text in [
            "V <= W, B(V) <= 0.99 * B(W)",
            "V <= W, B(V) < B(W)",
            "B(V) <= B(W), V <= W",
            "V <= W, B(V) >= B(W)",
        ]
    ]


def test_the_course_has_enough_mutants():
    assert len(derive(course().results)) >= 150


def verify(*args):
    command = [sys.executable, "-m", "pybellman", "verify", "--mutants", *args]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_the_contraction_is_sharp():
    done = verify("contraction", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["total"], report["decided"]) == (0, 5, 5)
    assert {row["change"]: row["verdict"] for row in report["mutants"]} == {
        "right side × 0.99": "refuted",
        "γ → 1": "proved",
        "γ → γ^2": "refuted",
        "strict": "refuted",
        "reversed": "refuted",
    }


def test_the_table_says_which_hypotheses_are_needed():
    done = verify("monotone")
    assert done.returncode == 0
    assert "it is needed; 1×1" in next(x for x in done.stdout.splitlines() if "without V ≤ W" in x)
    assert "Decided 4 of 4 mutants: 4 refuted" in done.stdout


def test_a_result_with_no_mutants_is_an_error():
    done = verify("value_iteration_converges")
    assert done.returncode == 2
    assert "no mutants" in done.stderr
