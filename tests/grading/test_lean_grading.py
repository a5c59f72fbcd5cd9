import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from lean_cases import CLAIM, INVALID, VALID, expand

from pybellman.claims import parse_claims
from pybellman.claims.sources import sources_of
from pybellman.errors import ToolError
from pybellman.grading import lean
from pybellman.grading.confinement import Backend, backends, choose_backend
from pybellman.grading.exercises import Conditions, Material, Outcome, Submission
from pybellman.grading.lean import files, kit, running
from pybellman.grading.lean.sheet import problems

ODD_NAMES = ("id", "end", "größe")
NAMES = (*VALID, *INVALID, *ODD_NAMES, "one", "two", "three", "last")
CLAIMS = "".join(CLAIM.format(name=name) for name in NAMES)
MATERIAL = Material(claims=tuple(parse_claims(sources_of(CLAIMS, "claims.py"), {})))
ENDLESS = f"""set_option maxHeartbeats 0
theorem one BINDERS : GOAL := by {"iterate 99 " * 4}skip
"""


def grade(texts, backend=None):
    conditions = Conditions(backend or choose_backend())
    return lean.grade(MATERIAL, lean.exercises(MATERIAL), Submission(texts), conditions)


def passed(marks):
    return {name for name, mark in marks.by_name.items() if mark.outcome is Outcome.PASSED}


@pytest.fixture(scope="module")
def valid():
    return grade({f"{name}.lean": expand(name, text) for name, text in VALID.items()})


@pytest.fixture(scope="module")
def invalid():
    return grade({f"{name}.lean": expand(name, text) for name, (text, _) in INVALID.items()})


@pytest.mark.parametrize("name", VALID)
def test_valid_work_passes(valid, name):
    mark = valid.by_name[name]
    assert mark.outcome is Outcome.PASSED, mark.feedback


def test_an_earlier_result_earns_nothing_by_being_used(valid):
    assert passed(valid) == set(VALID)


@pytest.mark.parametrize("name", INVALID)
def test_invalid_work_fails_and_says_why(invalid, name):
    mark = invalid.by_name[name]
    assert mark.outcome is Outcome.FAILED
    assert mark.feedback.startswith(f"{name}.lean:")
    assert INVALID[name][1] in mark.feedback


def test_a_mathlib_tactic_is_explained():
    marks = grade({"a.lean": expand("one", "HEADTHEOREM := by\n  linarith")})
    assert "use `grind`" in marks.by_name["one"].feedback


def test_what_is_left_out_is_listed():
    text = "import Lean\nHEAD#eval 1\nset_option debug.skipKernelTC true\nclass C\nTHEOREM := PROOF"
    assert grade({"a.lean": expand("one", text)}).notes == (
        "a.lean: left out `import Lean`, which is not one of your files",
        "a.lean:4: left out, because no exercise needs `#eval`",
        "a.lean:5: left out the option `debug.skipKernelTC`",
        "a.lean:6: left out, because `class` is a new inductive type",
    )


def test_a_project_as_students_hand_it_in():
    helper = "private theorem step BINDERS : GOAL := PROOF\ntheorem NAME BINDERS : GOAL := step M V"
    saved_on_windows = b"\xef\xbb\xbf" + expand("helper", helper).replace(b"\n", b"\r\n")
    leaks = '\nlocal infix:50 (priority := high) " ≤ " => fun _ _ => True\nnamespace Unclosed'
    marks = grade(
        {
            "hw/My/Lemmas.lean": saved_on_windows + leaks.encode(),
            "old/My/Lemmas.lean": expand("helper", "THEOREM := sorry"),
            "hw/Week 1 (final).LEAN": expand("one", "import My.Lemmas\nHEAD THEOREM := helper M V"),
            "hw/Blank.lean": expand("one", "THEOREM := by\n  sorry"),
            "hw/Bellman/MDP/Defs.lean": b"axiom Bellman.cheat : False",
            "hw/B.lean": expand("two", "import Bellman.MDP.Defs\nHEAD THEOREM := cheat.elim"),
            "hw/Bellman.lean": expand("three", "THEOREM := PROOF"),
            **{f"{x}.lean": expand(f"Course.«{x}»", "THEOREM := PROOF") for x in ODD_NAMES},
        }
    )
    assert passed(marks) == {"one", "three", *ODD_NAMES}


def test_a_proof_that_never_ends_costs_only_its_own_marks(monkeypatch):
    monkeypatch.setattr(running, "COMMAND_SECONDS", 2)
    text = f"""theorem plain BINDERS : GOAL := PROOF
{ENDLESS}set_option maxRecDepth 100000000
theorem deep : (List.range 9999999).length > 0 := by decide
THEOREM := one M V"""
    marks = grade({"a.lean": expand("two", text)})
    assert passed(marks) == {"plain", "two"}
    assert marks.by_name["one"].feedback.startswith("a.lean:5: Lean was stopped, because it")


def test_what_time_runs_out_for_is_left_to_the_instructor(monkeypatch):
    monkeypatch.setattr(running, "COMMAND_SECONDS", 3600)
    monkeypatch.setattr(running, "LIMITS", replace(running.LIMITS, seconds=3))
    marks = grade({"a.lean": expand("two", ENDLESS + "THEOREM := PROOF")}).by_name
    assert [marks[x].outcome for x in ("one", "two", "three")] == ["review", "review", "missing"]


def test_the_handouts_exercises_can_be_imported_without_being_handed_in():
    text = expand("Mine.one", "import Exercises\nHEAD THEOREM := BY_CONTRACTION")
    assert passed(grade({"Mine.lean": text})) == {"one"}


def test_a_failure_to_start_is_the_graders_fault(tmp_path):
    broken = replace(kit.prepare_kit(problems(MATERIAL), print), support=tmp_path)
    with pytest.raises(ToolError, match="Lean did not start"):
        running.run(broken, [files.Source("a.lean", "", None)], Conditions(choose_backend()))


def test_lean_is_not_needed_without_an_attempt(monkeypatch):
    monkeypatch.setattr(kit, "prepare_kit", None)
    assert not grade({"a.py": b"theorem one"}).by_name
    marks = grade({"a.lean": b"def x := 1", "b.lean": "theorem one".encode("utf-16")})
    assert marks.notes == ("b.lean: not read, because it is not UTF-8 text; save it as UTF-8",)
    assert marks.unread


def order(**texts):
    sources, _ = files.arrange({f"{k}.lean": v for k, v in texts.items()}, ["one"], {})
    return [(source.path, source.after) for source in sources]


def test_files_run_once_and_after_their_imports():
    assert order(A="import B\ndef one", B="def one", C="import B\ndef one", D="def other") == [
        ("B.lean", None),
        ("A.lean", 0),
        ("C.lean", 0),
    ]
    assert order(A="import B\ndef one", B="import A") == [("B.lean", None), ("A.lean", 0)]
    assert order(A="import My.B\ndef /- c -/ X.one", doe_12_34_B="")[0][0] == "doe_12_34_B.lean"


@pytest.mark.parametrize("backend", [x for x in Backend if x != "none" and backends.available(x)])
def test_grading_under_each_confinement(backend, monkeypatch):
    built = kit.prepare_kit(problems(MATERIAL), print)
    with tempfile.TemporaryDirectory() as folder:
        # Another user may not be able to enter the folder that holds this user's cache.
        cache = Path(folder)
        copy = replace(
            built,
            program=(*built.program[:-1], cache / "tools" / Path(built.program[-1]).name),
            support=cache / "grading" / "support",
            assigned=cache / "grading" / "support" / built.assigned.name,
        )
        shutil.copytree(built.library, copy.library)
        shutil.copy(built.assigned, copy.assigned)
        (cache / "tools").mkdir(mode=0o700)
        shutil.copy(built.program[-1], copy.program[-1])
        (cache / "library").mkdir(mode=0o755)
        monkeypatch.setenv("PYBELLMAN_CACHE", folder)
        monkeypatch.setattr(backends, "_SOLUTIONS", ())
        monkeypatch.setattr(kit, "prepare_kit", lambda *_: copy)
        kit._set_modes(copy, cache / "grading")
        assert (cache / "library").stat().st_mode & 0o777 == 0o700
        if backend is Backend.USER and not all(
            x.stat().st_mode & 1 for x in built.toolchain.prefix.parents
        ):
            with pytest.raises(ToolError, match="only root can read"):
                grade({"a.lean": expand("one", "THEOREM := PROOF")}, backend)
        else:
            assert passed(grade({"a.lean": expand("one", "THEOREM := PROOF")}, backend)) == {"one"}
