"""The audit refuses a certificate checker that runs as other code than its theorem is about."""

from scratch_library import create

from pybellman.lean.audit import audit

MODULES = {
    "Bellman": "import Bellman.Certificate.Swapped\n",
    "Bellman.Certificate.Swapped": """\
unsafe def yes (_ : Nat) : Bool := true
@[implemented_by yes] def swapped (_ : Nat) : Bool := false
@[extern "foreign"] def foreign (_ : Nat) : Bool := false
partial def endless (n : Nat) : Bool := endless (n + 1)
def plain : Nat → Bool | 0 => true | n + 1 => plain n
theorem sound : swapped 0 = false := rfl
""",
}


def test_replaced_code_is_a_fault(tmp_path):
    (tmp_path / "Bellman").mkdir()
    result = audit(create(tmp_path, MODULES))
    assert result.build.ok
    assert [fault.declaration for fault in result.faults] == ["swapped", "foreign", "endless"]
    assert "implemented_by" in result.faults_of("sound")[0].reason
    assert result.faults_of("plain") == ()
