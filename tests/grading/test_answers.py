"""Any equivalent answer passes. A wrong one, or one that restates the question, doesn't."""

import pytest

from pybellman.grading import answer
from pybellman.grading.confinement import Backend
from pybellman.grading.exercises import Conditions, Material, Outcome, Submission

EXERCISES = answer.exercises(Material())


def marks(*texts):
    files = {f"{i}.py": text.encode() for i, text in enumerate(texts)}
    return answer.grade(Material(), EXERCISES, Submission(files), Conditions(Backend.NONE)).by_name


def mark(name, body):
    body = body if "return" in body else f"return {body}"
    return marks(f"def {name}():\n    {body}\n")[name]


def test_the_solved_file_passes_and_the_blank_one_is_missing():
    solved, blank = (answer.handout(Material(), EXERCISES, x).values() for x in (True, False))
    assert [x.outcome for x in marks(*solved, *blank).values()] == [Outcome.PASSED] * len(EXERCISES)
    assert marks(*blank) == {}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("value_of_left", "1 / (2 * (1 - γ)) + 0.5 / (1 + γ)"),
        ("value_of_left", "(1 - gamma * gamma) ** -1"),
        ("value_of_left", "1 / (1 - pow(gamma, 2))"),
        ("value_of_right", "x = gamma / (1 - gamma)\n    return 2 * x / (1 + gamma)"),
        ("break_even_discount", "0.5"),
        ("value_at_break_even", "1 + 1 / 3"),
        ("tight_mdp", "T = [[[0, 1]], [[1/2, 1/2]]]\n    R = [[-3], [-3]]\n    return T, R"),
        ("tight_mdp", "[[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[2, 0], [-1, 0.5]]"),
        ("noise_constant", "Rmax**2 + gamma**2"),
        ("noise_constant", "4 * (Rmax + 1) ** 2"),
        ("noise_constant", "8 * max(Rmax, 1) ** 2"),
    ],
)
def test_right(name, body):
    assert mark(name, body).outcome is Outcome.PASSED


@pytest.mark.parametrize(
    ("name", "body", "says"),
    [
        ("value_of_left", "1 / (1 - gamma)", "not right at γ ="),
        ("value_of_left", "1 / (1 - gamma**2) + 1e-30", "not right"),
        ("value_of_left", "Vstar[0]", "expected a State"),
        ("value_of_left", "max(Vstar)", "must be a formula in gamma"),
        ("value_of_left", "(gamma - 0.5) / (gamma - 0.5) / (1 - gamma**2)", "divides by zero"),
        ("value_of_left", "1 / (1 - gamma^2)", "`**`"),
        ("break_even_discount", "1 - gamma", "must be a number"),
        ("break_even_discount", "2", "not right"),
        ("value_at_break_even", "1.3333333333", "not right"),
        ("tight_mdp", "[[[1]]], [[[0]]]", "not right"),
        ("tight_mdp", "[[[1], [1]]], [[-2, -1]]", "not right"),
        ("tight_mdp", "[[[2]]], [[[1]]]", "sum"),
        ("tight_mdp", "[[[1]], [[1, 0]]], [[[1]]]", "0.py:2"),
        ("noise_constant", "8 * Rmax**2", "not right"),
        ("noise_constant", "1000", "Rmax = "),
    ],
)
def test_wrong(name, body, says):
    found = mark(name, body)
    assert found.outcome is Outcome.FAILED
    assert says in found.feedback


def test_guessing_in_several_files_earns_nothing():
    guesses = (f"def break_even_discount():\n    return {x}" for x in ("1/2", "1/3"))
    assert marks(*guesses)["break_even_discount"].outcome is Outcome.FAILED
