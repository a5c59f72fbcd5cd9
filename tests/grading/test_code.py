"""Code is judged right both ways, confined or through the pytest helper."""

import json
import os

import pytest
from code_variants import RIGHT, WRONG, source

import pybellman
from pybellman import testing
from pybellman.course.catalogue import course
from pybellman.course.questions import questions
from pybellman.grading import code
from pybellman.grading.code import session
from pybellman.grading.confinement import choose_backend
from pybellman.grading.exercises import Conditions, Material, Outcome, Submission

SEEDS = range(int(os.environ.get("PYBELLMAN_TEST_SEEDS", "1")))
EXACT = "policy_eval_exact"


def marks(files, style="arena", only=None):
    material = Material(style)
    chosen = [x for x in code.exercises(material) if only in (None, x.name)]
    submission = Submission({name: text.encode() for name, text in files.items()})
    return code.grade(material, chosen, submission, Conditions(choose_backend())).by_name


def check(variant, seed):
    style, name, *_ = variant
    namespace = {}
    exec(source(*variant), namespace)
    testing.check_exercise(namespace[name], style, seed=seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("variant", WRONG, ids=lambda x: x[1])
def test_wrong_solutions_fail(variant, seed):
    with pytest.raises(AssertionError, match="on this MDP"):
        check(variant, seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("variant", RIGHT, ids=lambda x: x[1])
def test_unusual_solutions_pass(variant, seed):
    check(variant, seed)


@pytest.mark.parametrize("style", ["arena", "britz", "cs234"])
def test_solved_passes_and_blank_is_missing(style):
    material = Material(style)
    exercises = code.exercises(material)
    solved, blank = (code.handout(material, exercises, x) for x in (True, False))
    assert [x.outcome for x in marks(solved, style).values()] == [Outcome.PASSED] * len(exercises)
    assert marks(blank, style) == {}
    assert not any("    return " in text for text in blank.values())


@pytest.mark.parametrize("style", ["arena", "britz", "cs234"])
def test_no_function_could_be_taken_for_a_proof_or_an_answer(style):
    taken = {*course().by_name, *(question.claim.name for question in questions())}
    assert taken.isdisjoint(exercise.name for exercise in code.exercises(Material(style)))


def test_feedback_has_the_smallest_mdp_the_value_and_the_theorem():
    feedback = marks({"a.py": source(*WRONG[0])}, only=WRONG[0][1])[WRONG[0][1]].feedback
    assert "|S| = 1, |A| = 1" in feedback
    assert "expected [" in feedback
    assert "theorem 3.4" in feedback


def test_a_notebook_with_its_own_failing_cells():
    cells = [
        "%matplotlib inline\nimport torch as t\nimport einops\nfrom helpers import solve",
        f"def {EXACT}(env, pi, gamma):\n    raise NotImplementedError",
        "def broken(:\n    pass",
        "tests.run()\nwhile True: pass\nname = input()\nexit()",
        f"def {EXACT}(env: Env, pi: Int[Arr, 's'], gamma):\n    return solve(env, pi, gamma)",
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    helpers = source("arena", EXACT, f"def {EXACT}", "def solve")
    assert (
        marks({"hw.ipynb": notebook, "helpers.py": helpers}, only=EXACT)[EXACT].outcome == "passed"
    )


@pytest.mark.parametrize(
    ("body", "outcome", "says"),
    [
        ("return 1 / 0", Outcome.FAILED, "a.py:2: ZeroDivisionError"),
        ("return (", Outcome.FAILED, "a.py:2"),
        ("while True: pass", Outcome.FAILED, "did not return"),
        ("import os; os._exit(0)", Outcome.FAILED, "ended early"),
        ("import pybellman.mdp.solving; return 0", Outcome.FAILED, "raised an error"),
        ("import os; os.write(4, b'passed\\n'); return 0", Outcome.FAILED, "own channel"),
        ("import no_such_package; return 0", Outcome.REVIEW, "no_such_package"),
    ],
)
def test_one_bad_function_leaves_the_next_its_marks(monkeypatch, body, outcome, says):
    monkeypatch.setattr(session, "CALL_SECONDS", 0.5)
    (learning,) = code.handout(Material(), code.exercises(Material())[-1:], True).values()
    text = f"def {EXACT}(env, pi, gamma):\n    {body}\n{learning[learning.index('def ') :]}"
    found = marks({"a.py": text})
    assert (found[EXACT].outcome, found["q_learning_update"].outcome) == (outcome, Outcome.PASSED)
    assert says in found[EXACT].feedback


def test_the_helper_on_any_solver():
    def solved(T, R, gamma):
        return pybellman.solve(pybellman.MDP.from_arrays(T, R, gamma), tol=1e-4)

    def model(T, R, gamma):
        return pybellman.MDP.from_arrays(T, R, gamma)

    testing.check_values(lambda *m: solved(*m).values, tol=1e-4)
    testing.check_policy(lambda *m: solved(*m).policy, tol=1e-4)
    testing.check_evaluation(lambda T, R, g, pi: pybellman.evaluate_policy(model(T, R, g), pi))
    testing.check_improvement(lambda T, R, g, V: pybellman.greedy_policy(model(T, R, g), V))
    with pytest.raises(AssertionError, match=r"theorem 3\.6"):
        testing.check_policy(lambda T, R, gamma: (T * R).sum(axis=2).argmax(axis=1))


def test_a_helper_that_canvas_renamed_can_be_imported():
    main = f"from utils import solve\ndef {EXACT}(env, pi, gamma): return solve(env, pi, gamma)"
    helper = source("arena", EXACT, f"def {EXACT}", "def solve")
    files = {"student_1_10_main.py": main, "student_1_11_utils-1.py": helper}
    assert marks(files, only=EXACT)[EXACT].outcome is Outcome.PASSED
