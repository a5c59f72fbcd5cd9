import re
import shutil

import pytest

from pybellman.claims import parse_claims
from pybellman.claims.sources import sources_of
from pybellman.course.catalogue import course
from pybellman.grading import lean
from pybellman.grading.confinement import choose_backend
from pybellman.grading.exercises import Conditions, Material, Outcome, Submission
from pybellman.grading.handout import write_files
from pybellman.grading.lean.kit import prepare_kit
from pybellman.grading.lean.project import exercises_file
from pybellman.grading.lean.sheet import problems, sheet
from pybellman.lean.audit import audit
from pybellman.lean.process import execute
from pybellman.lean.workspace import Workspace

MATERIAL = Material()
ALL = lean.exercises(MATERIAL)
SHEET = """1.1 1.2a 1.2b 1.2c 2.1 2.2 3.1 3.2 3.3 3.4 3.5 3.6 3.7 4.1 4.2 4.3 5.1 5.2 5.3 5.4 5.5
5.6 6.1 6.2a 6.2b 6.2c 6.3 6.4 6.5 6.6 7.1 7.2"""
OWN_CLAIMS = """
def visits(pi: Policy, s: State, V: Value):
    assert span(V) * sum(occupancy(pi, s)[t] for t in S) <= 2 * norm(V)

def corner():
    example(gridworld)
    assert Vstar[0] <= 0

def end(V: Value):
    assert (1 if all(norm(B(V, n=k)) >= 0 for k in N) else 0) == 1
"""


@pytest.fixture(scope="module")
def blank():
    return lean.handout(MATERIAL, ALL, solved=False)


def grade(files, material=MATERIAL):
    submission = Submission({path: text.encode() for path, text in files.items()})
    chosen = lean.exercises(material)
    return lean.grade(material, chosen, submission, Conditions(choose_backend()))


def outcomes(marks):
    return {mark.outcome for mark in marks.by_name.values()}


def test_the_exercises_are_the_sheets():
    assert list(dict.fromkeys(x.id for x in ALL)) == SHEET.split()
    assert [x.name for x in ALL if x.id == "6.6"] == ["q_learning_converges"]
    assert not any(course().by_name[x.name].refutes for x in ALL)


def test_the_blank_handout_earns_nothing(blank):
    marks = grade(blank)
    assert (outcomes(marks), marks.notes) == ({Outcome.MISSING}, ())


def test_the_solved_handout_earns_full_marks():
    marks = grade(lean.handout(MATERIAL, ALL, solved=True))
    assert {name: x.feedback for name, x in marks.by_name.items() if x.feedback} == {}
    assert (outcomes(marks), marks.notes) == ({Outcome.PASSED}, ())


def test_the_handout_builds_with_lake(blank, tmp_path):
    kit = prepare_kit(problems(MATERIAL), print)
    write_files(tmp_path, blank)
    shutil.copytree(kit.support / ".lake", tmp_path / "lean" / ".lake")
    command = [kit.toolchain.tool("lake"), "build"]
    built = execute(command, cwd=tmp_path / "lean", env=kit.toolchain.environment())
    assert built.status == 0, built.tail()
    warnings = [line for line in built.lines if line.startswith("warning")]
    assert len(warnings) == len(ALL)
    assert all(re.search(r"Exercises\.lean.*`sorry`", line) for line in warnings)


def test_the_support_library_is_sound_and_has_no_solution():
    support = audit(Workspace(prepare_kit(problems(MATERIAL), print).support))
    assert support.ok
    references = {name for problem in sheet() for name in problem.theorems}
    disguises = {
        "MDP.bellmanPolicy_value",
        "MDP.bellmanPolicy_eq_of_tendsto",
        "MDP.abs_bellmanPolicy_sub_le",
        "MDP.bellmanPolicy_eq_bellman_iff",
        "MDP.value_eq_of_bellmanPolicy_eq",
        "MDP.selfLoop",
        "iSup_sub_iSup_le",
        "Contracting.apriori_bound",
        "Contracting.dist_iterate_le_pow",
    }
    assert {f"Bellman.{x}" for x in disguises} <= set(audit(Workspace()).declarations)
    assert not {f"Bellman.{x}" for x in references | disguises} & set(support.declarations)
    for given in ("banach_fixed_point", "Matrix.neumann_series", "stochastic_approximation"):
        assert f"Bellman.{given}" in support.declarations


def test_an_exercise_can_be_solved_from_what_is_handed_out():
    chosen = [x for x in ALL if x.name == "optimality_equation"]
    text = lean.handout(MATERIAL, chosen, solved=False)["lean/Exercises.lean"]
    assert "contraction. It is not set" in text
    assert "optimal_value_unique" not in text
    proof = "exact Contracting.apply_fixedPoint ⟨M.γ_nonneg, M.γ_lt_one, contraction M⟩"
    marks = grade({"homework.lean": text.removesuffix("sorry\n") + proof}).by_name
    assert marks["optimality_equation"].outcome is Outcome.PASSED
    assert marks["contraction"].outcome is Outcome.MISSING


def test_an_instructors_claims_are_stated_with_the_words_they_use():
    material = Material(claims=tuple(parse_claims(sources_of(OWN_CLAIMS, "own.py"), {})))
    chosen = lean.exercises(material)[len(ALL) :]
    assert [x.name for x in chosen] == ["visits", "corner", "end"]
    text = lean.handout(material, chosen, solved=False)["lean/Exercises.lean"]
    solved = text.removesuffix("sorry\n\nend Course\n") + "exact if_pos fun _ => norm_nonneg _"
    marks = grade({"a.lean": solved}, material)
    assert marks.notes == ()
    assert [marks.by_name[x.name].outcome for x in chosen] == ["missing", "missing", "passed"]


def test_unset_theorems_do_not_give_away_the_answers_of_section_2():
    def text(name):
        return exercises_file(problems(MATERIAL), {name}, {})

    assert "twoLoops" not in text("contraction")
    assert "theorem bellman_equation" in text("contraction")
    assert "theorem left_loop_value" in text("break_even")
