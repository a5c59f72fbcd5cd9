"""Each guard of `pybellman verify` can fail, and names the culprit. All run on a damaged copy."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pybellman
from pybellman.lean.workspace import Workspace

PAGE = """
## 3.2 Contraction

```python
def contraction(V: Value, W: Value):
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)
```

- Lean: `MDP.guarded`
"""
MODULE = """import Bellman.MDP.Operators

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A] [Nonempty A]

theorem guarded (M : MDP K S A) [M.IsDiscounted] (V W : S → K) :
    ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ :=
  M.norm_bellman_sub_le V W

end Bellman.MDP
"""
PROOF = "M.norm_bellman_sub_le V W"


class Copy:
    """The package, a one-result course, and a library that ends in that result's theorem."""

    def __init__(self, root):
        self.root = root
        self.module = root / "lean" / "Bellman" / "Guarded.lean"
        self.page = root / "proofs" / "03-contraction.md"
        self.words = root / "pybellman" / "claims" / "words.py"
        shutil.copytree(Path(pybellman.__file__).parent, root / "pybellman")
        Workspace().copy_to(root / "lean")
        (root / "lean" / "Bellman.lean").write_text(
            "import Bellman.Guarded\nimport Bellman.Replay.Identify\n"
        )
        self.page.parent.mkdir()
        self.originals = {self.module: MODULE, self.page: PAGE, self.words: self.words.read_text()}

    def restore(self):
        for path, text in self.originals.items():
            path.write_text(text)

    def edit(self, path, old, new):
        """Change a file and keep its timestamp, so that only its content gives it away."""
        before, text = path.stat(), path.read_text()
        assert old in text
        path.write_text(text.replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def run(self, *options):
        command = [sys.executable, "-B", "-m", "pybellman", "verify", *options]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)

    def red(self):
        run = self.run("--json")
        assert run.returncode == 1, run.stderr
        report = json.loads(run.stdout)
        return report["results"][0], report["faults"]


@pytest.fixture(scope="module")
def green(tmp_path_factory):
    copy = Copy(tmp_path_factory.mktemp("guards"))
    copy.restore()
    run = copy.run()
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"3\.2 +contraction +✓ proved +✓ [\d,]+ MDPs +✓ all sizes", run.stdout)
    return copy


@pytest.fixture
def copy(green):
    green.restore()
    return green


def test_a_seed_repeats_the_run(copy):
    first, second = (copy.run("--json", "--seed", "7") for _ in range(2))
    assert (first.returncode, json.loads(first.stdout)["seed"]) == (0, 7)
    assert first.stdout == second.stdout


def test_sorry(copy):
    copy.edit(copy.module, PROOF, "sorry".ljust(len(PROOF)))
    row, _ = copy.red()
    assert row["lean"] == "failed"
    assert re.search(r"Guarded\.lean:7.*guarded uses `sorry`", row["evidence"]["lean"]["detail"])


def test_an_added_axiom(copy):
    copy.edit(copy.module, PROOF, "cheat.elim")
    copy.edit(copy.module, "variable", "axiom cheat : False\n\nvariable")
    row, _ = copy.red()
    assert row["lean"] == "failed"
    assert "cheat" in row["evidence"]["lean"]["detail"]


def test_a_fault_that_no_result_uses(copy):
    copy.edit(copy.module, "variable", "theorem unused : 1 = 2 := sorry\n\nvariable")
    row, faults = copy.red()
    assert row["lean"] == "passed"
    assert "unused uses `sorry`" in faults[0]


def test_a_weakened_lean_statement(copy):
    copy.edit(copy.module, "M.γ * ‖V - W‖ :=", "M.γ * ‖V - W‖ + 1 := by")
    copy.edit(copy.module, PROOF, f"have := {PROOF}\n  grind")
    row, faults = copy.red()
    assert (row["lean"], row["hypothesis"], faults) == ("failed", "passed", [])
    assert "MDP.guarded does not prove this statement" in row["evidence"]["lean"]["detail"]


def test_a_changed_claim(copy):
    copy.edit(copy.page, "gamma *", "gamma**2 *")
    row, _ = copy.red()
    assert (row["id"], row["lean"], row["hypothesis"], row["z3"]) == ("3.2", *["failed"] * 3)
    assert row["evidence"]["hypothesis"]["counterexample"]["states"] == 1


def test_a_wrong_python_operator_that_is_still_a_contraction(copy):
    copy.edit(copy.words, "table(max(q(V)[s, a]", "table(min(q(V)[s, a]")
    run = copy.run()
    assert run.returncode == 1
    assert "Python and Lean disagree about the word B" in run.stdout


def test_an_unknown_id_is_bad_input(copy):
    run = copy.run("9.9")
    assert (run.returncode, run.stdout) == (2, "")
    assert "no result `9.9`" in run.stderr
