"""A tiny Lean package for tests of the build and the audit."""

import os

from pybellman.lean.sources import path_of
from pybellman.lean.workspace import Workspace

LAKEFILE = 'name = "scratch"\ndefaultTargets = ["Bellman"]\n\n[[lean_lib]]\nname = "Bellman"\n'

MODULES = {
    "Bellman": "import Bellman.Top\nimport Bellman.Side\n",
    "Bellman.Base": """\
namespace Demo

def double (n : Nat) : Nat := n + n

theorem double_two : double 2 = 4 :=
  rfl

end Demo
""",
    "Bellman.Top": """\
import Bellman.Base
theorem Demo.top : 4 = Demo.double 2 := Demo.double_two.symm
""",
    "Bellman.Side": "theorem side (p : Prop) : p ∨ ¬p := Classical.em p\n",
}


def create(folder, modules=MODULES):
    folder.mkdir(exist_ok=True)
    (folder / "lakefile.toml").write_text(LAKEFILE)
    for module, text in modules.items():
        file = folder / path_of(module)
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
    return Workspace(folder)


def edit(workspace, module, old, new):
    """Change a module and keep its date, as unpacking an archive or a quick save can."""
    file = workspace.source / path_of(module)
    before, text = file.stat(), file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def watched(workspace):
    """The same package as a later run would see it, and the list that gets its progress."""
    lines = []
    return Workspace(workspace.source, lines.append), lines


def rebuilt(lines):
    return {line.split()[1] for line in lines if line.startswith("Built ")}
