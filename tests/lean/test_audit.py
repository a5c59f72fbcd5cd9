"""Each guard of the audit can fail, names its culprit, and spares the innocent."""

import pytest
from scratch_library import create, edit, watched

from pybellman.lean import programs
from pybellman.lean.audit import audit, audit_text

FAULTY = {
    "Bellman": "import Bellman.Users\nimport Bellman.Unchecked\n",
    "Bellman.Faults": """\
theorem admitted : 1 = 2 := sorry
axiom assumed : 2 = 3
theorem compiled : 10 * 10 = 100 := by native_decide
private theorem hidden : 3 = 4 := by admit
theorem via_hidden : 4 = 3 := hidden.symm
def inside : { n : Nat // n < 0 } := ⟨0, by sorry⟩
structure Shaped where
  field : (sorry : Prop)
theorem built_in : True := Lean.trustCompiler
example : False := sorry
theorem innocent (a b : Nat) : a + b = b + a := by omega
""",
    "Bellman.Users": """\
import Bellman.Faults
theorem via_admitted : 2 = 1 := admitted.symm
theorem via_both : 1 = 3 := via_admitted.symm.trans assumed
theorem via_shaped (_ : Shaped) : True := trivial
""",
    "Bellman.Unchecked": """\
import Lean.Elab.Command
open Lean
set_option debug.skipKernelTC true in
run_cmd Elab.Command.liftCoreM do
  for name in [`forged, `forged_too] do
    addDecl (.thmDecl { name, levelParams := [], type := .const ``False [], value := toExpr 0 })
theorem via_forged : 0 = 1 := forged.elim
theorem beside_forged : 0 = 0 := rfl
""",
}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    result = audit(create(tmp_path_factory.mktemp("faulty"), FAULTY))
    assert result.build.ok, "Lean itself accepts all of this"
    return result


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    workspace = create(tmp_path_factory.mktemp("sound"))
    assert audit(workspace).ok
    return workspace


@pytest.mark.parametrize(
    ("name", "culprit", "line", "reason"),
    [
        ("admitted", "admitted", 1, "sorry"),
        ("via_admitted", "admitted", 1, "sorry"),
        ("assumed", "assumed", 2, "added axiom"),
        ("compiled", "compiled", 3, "native_decide"),
        ("via_hidden", "hidden", 4, "sorry"),
        ("inside", "inside", 6, "sorry"),
        ("built_in", "built_in", 9, "trusts the compiler"),
        ("via_forged", "forged", None, "rejected by the kernel"),
        ("forged_too", "forged_too", None, "rejected by the kernel"),
        ("misspelt", "misspelt", None, "not declared"),
    ],
)
def test_a_fault_is_traced_to_its_culprit(faulty, name, culprit, line, reason):
    (fault,) = faulty.faults_of(name)
    assert (fault.declaration, fault.line) == (culprit, line)
    assert reason in fault.reason


def test_every_culprit_is_listed_and_only_culprits(faulty):
    assert not faulty.ok
    assert [f.declaration for f in faulty.faults_of("via_both")] == ["admitted", "assumed"]
    assert faulty.faults_of("via_shaped")
    assert faulty.faults_of("innocent") == faulty.faults_of("beside_forged") == ()
    assert not [fault for fault in faulty.faults if fault.declaration.startswith("via_")]
    assert "Bellman/Faults.lean:10: an example uses `sorry`" in map(str, faulty.faults)


def test_declarations_have_places_and_dependencies(sound):
    declarations = audit(sound).declarations
    assert set(declarations) == {"Demo.double", "Demo.double_two", "Demo.top", "side"}
    lemma = declarations["Demo.double_two"]
    assert (lemma.module, lemma.kind) == ("Bellman.Base", "theorem")
    assert (lemma.first_line, lemma.last_line) == (5, 6)
    assert declarations["Demo.top"].uses == {"Demo.double", "Demo.double_two"}


def test_a_warm_audit_runs_nothing(sound, monkeypatch):
    monkeypatch.delattr(programs.Program, "command")
    workspace, lines = watched(sound)
    assert audit(workspace).faults_of("Demo.top") == ()
    assert lines == []


def test_a_cached_audit_does_not_outlive_an_edit(sound, tmp_path):
    workspace, lines = watched(sound.copy_to(tmp_path))
    edit(workspace, "Bellman.Base", "rfl", "sorry")
    result = audit(workspace)
    assert [str(fault) for fault in result.faults] == [
        "Bellman/Base.lean:5: Demo.double_two uses `sorry`"
    ]
    assert result.faults_of("Demo.top") == result.faults
    assert "Replaying 3 modules through Lean's kernel" in lines
    run, generated = audit_text(workspace, "import Bellman\ntheorem t : 4 = 2 + 2 := Demo.top")
    assert run.ok
    assert generated.faults_of("t") == result.faults


def test_a_broken_module_leaves_the_others_their_verdicts(sound, tmp_path):
    workspace = sound.copy_to(tmp_path)
    edit(workspace, "Bellman.Base", "n + n", "n + 1")
    result = audit(workspace)
    assert not result.ok
    assert result.faults_of("Demo.top")
    assert result.faults_of("side") == ()


def test_a_lemma_that_two_modules_generate_is_no_fault(tmp_path):
    unfold = "import Bellman.F\ntheorem {} : f 0 = 1 := f.eq_def 0\n"
    modules = {
        "Bellman": "import Bellman.A\nimport Bellman.B\n",
        "Bellman.F": "def f : Nat → Nat | 0 => 1 | _ => 0\npartial def g (n : Nat) : Nat := g n",
        "Bellman.A": unfold.format("a"),
        "Bellman.B": unfold.format("b"),
    }
    result = audit(create(tmp_path, modules))
    assert result.ok
    assert result.declarations["b"].uses == {"f"}


def test_a_generated_file_gets_a_verdict_for_each_theorem(sound):
    run, result = audit_text(
        sound,
        """import Bellman
theorem wrong : 5 = Demo.double 2 := Demo.top
theorem right : 4 = Demo.double 2 := Demo.top
theorem leaning : Demo.double 2 = 5 := wrong.symm
theorem compiled : Demo.double 2 = 4 := by native_decide
theorem unbound : x = x := rfl
theorem last (a b : Nat) (h : a < b) : a ≤ b := by grind
""",
    )
    assert {error.declaration for error in run.errors} == {"wrong", "unbound"}
    names = ["wrong", "right", "leaning", "compiled", "unbound", "last"]
    assert [name for name in names if not result.faults_of(name)] == ["right", "last"]
    assert {fault.declaration for fault in result.faults_of("leaning")} == {"wrong"}
    assert result.declarations["right"].uses == {"Demo.double", "Demo.top"}


def test_it_works_without_a_c_compiler(sound, tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "cache_dir", lambda: tmp_path)
    monkeypatch.setattr(programs.Program, "_compile", lambda *_: "cc: not found")
    _, result = audit_text(sound, "theorem yes : True := trivial\ntheorem no : False := sorry")
    assert result.faults_of("yes") == ()
    assert [fault.declaration for fault in result.faults] == ["no"]


@pytest.mark.parametrize(
    ("text", "timeout"),
    [
        ("theorem t : True := trivial\n#eval IO.sleep 600000", 0.5),
        ("import Bellman.Missing\ntheorem t : True := trivial", 60),
        ("import Std.Missing\ntheorem t : True := trivial", 60),
    ],
)
def test_an_unfinished_file_proves_nothing(sound, text, timeout):
    run, result = audit_text(sound, text, timeout)
    assert not run.ok
    assert not result.ok
    assert result.faults_of("t")
