"""Written-proof exercises: what earns the mark, and what doesn't."""

import json

import pytest

from pybellman.checking import elementary
from pybellman.claims import parse_claim
from pybellman.grading import proof
from pybellman.grading.exercises import Conditions, Material, Outcome, Submission

STATEMENT = "assert norm(B(V) - B(W)) <= gamma * norm(V - W)"
STEP = "assert norm(B(V) - B(W)) <= norm(q(V) - q(W)) <= gamma * norm(V - W)"
HEAD = "def contraction(V: Value, W: Value):"


@pytest.fixture(autouse=True)
def _patience(monkeypatch):
    monkeypatch.setattr(proof, "_SECONDS", 240)


def grade(files, *names, material=None):
    material = material or Material()
    chosen = [x for x in proof.exercises(material) if x.name in names or not names]
    submission = Submission({name: text.encode() for name, text in files.items()})
    return proof.grade(material, chosen, submission, Conditions(None)).by_name


def contraction(*lines, head=HEAD, above=""):
    return grade({"work.py": "\n    ".join([above + head, *lines])}, "contraction")["contraction"]


def test_the_blank_handout_has_no_steps_and_earns_nothing():
    material = Material()
    exercises = proof.exercises(material)
    marks = grade(proof.handout(material, exercises, solved=False))
    assert {name: x.outcome for name, x in marks.items()} == {
        x.name: Outcome.MISSING for x in exercises
    }
    assert {x.id[:3] for x in exercises} >= {"3.1", "3.7", "4.2", "5.6", "6.1", "6.2", "6.5"}


def test_solutions_pass_without_the_results_that_they_cite():
    names = ("greedy_earns_optimum", "geometric_rate", "a_posteriori")
    chosen = [x for x in proof.exercises(Material()) if x.name in names]
    marks = grade(proof.handout(Material(), chosen, solved=True), *names)
    assert [x.outcome for x in marks.values()] == [Outcome.PASSED] * 3


def test_other_names_and_a_closing_chain_pass():
    head = "def contraction(X: Value, Y: Value):"
    assert contraction(STEP.replace("V", "X").replace("W", "Y"), head=head).outcome == "passed"


def test_a_notebook_with_a_broken_earlier_exercise_passes():
    cells = [
        "def max_difference(f: ActionFn, g: ActionFn):\n    assert (",
        f"{HEAD}\n for s in S: max_difference(q(V)[s], q(W)[s])\n {STEP}\n {STATEMENT}",
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": x} for x in cells]})
    marks = grade({"work.ipynb": notebook}, "max_difference", "contraction")
    assert [x.outcome for x in marks.values()] == [Outcome.FAILED, Outcome.PASSED]


@pytest.mark.parametrize(
    ("lines", "above", "said"),
    [
        ([STEP, STATEMENT.replace("gamma * ", "")], "", "must stay"),
        (["assume(V <= W)", STEP, STATEMENT], "", "must stay"),
        ([STATEMENT, STATEMENT], "", "whole exercise"),
        (["contraction(V, W)", STATEMENT], "", "circular"),
        (["geometric_rate(V, 1)", STEP, STATEMENT], "", "may not be used"),
        (["assert V == W", STEP, STATEMENT], "", "counterexample"),
        (["mine(V, W)", STATEMENT], f"def mine(V: Value, W: Value): {STATEMENT}\n", "no complete"),
        (
            ["mine(V, W)", STATEMENT],
            f"def mine(V: Value, W: Value): contraction(V, W); {STATEMENT}\n",
            "may not be used",
        ),
        (
            ["max_difference(V, W)", STATEMENT],
            f"def max_difference(V: Value, W: Value): {STATEMENT}\n",
            "expected an ActionFn",
        ),
    ],
)
def test_what_is_not_a_proof_fails(lines, above, said):
    mark = contraction(*lines, above=above)
    assert mark.outcome is Outcome.FAILED and said in mark.feedback


def test_an_undecided_step_goes_to_the_instructor(monkeypatch):
    monkeypatch.setattr(proof, "_SECONDS", 1)
    mark = contraction("assert norm(V) ** 2 != 2", STEP, STATEMENT)
    assert mark.outcome is Outcome.REVIEW and "unknown" in mark.feedback


def test_a_crash_in_the_prover_is_not_the_students_fault(monkeypatch):
    monkeypatch.setattr(elementary, "_attempt", lambda *_: 1 / 0)
    assert contraction(STEP, STATEMENT).outcome is Outcome.REVIEW


def test_an_instructors_claim_is_an_exercise():
    own = parse_claim("""
        def twice(V: Value, W: Value):
            assert norm(B(B(V)) - B(B(W))) <= gamma * norm(B(V) - B(W))
            assert norm(B(B(V)) - B(B(W))) <= gamma**2 * norm(V - W)
    """)
    material = Material(claims=(own,))
    chosen = proof.exercises(material)[-1:]
    for solved, outcome in ((True, Outcome.PASSED), (False, Outcome.MISSING)):
        files = proof.handout(material, chosen, solved)
        assert grade(files, "twice", material=material)["twice"].outcome is outcome


def test_citing_a_later_exercise_is_named_as_the_fault():
    later = f"def policy_contraction(V: Value, W: Value):\n    {STATEMENT}\n"
    mark = contraction("policy_contraction(V, W)", STATEMENT, above=later)
    assert mark.outcome is Outcome.FAILED
    assert "cites `policy_contraction`, but only earlier results" in mark.feedback
