"""Building is incremental, a failure is data, and a stale build never passes."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from scratch_library import MODULES, create, edit, rebuilt, watched

from pybellman import resources
from pybellman.errors import ToolError
from pybellman.lean import lake
from pybellman.lean.sources import declaration_at, imports_of
from pybellman.lean.workspace import Workspace


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    workspace = create(tmp_path_factory.mktemp("original"))
    assert workspace.build().built == set(MODULES)
    return workspace


@pytest.fixture
def copy(original, tmp_path):
    return original.copy_to(tmp_path / "an edited cöpy")


def test_a_warm_build_does_not_start_lake(original, copy, monkeypatch):
    monkeypatch.delattr(lake, "build")
    assert copy.build().ok
    assert copy.build().fingerprint == original.build().fingerprint


def test_only_what_an_edit_reaches_is_rebuilt(original, copy):
    edit(copy, "Bellman.Side", "side", "aside")
    workspace, lines = watched(copy)
    assert workspace.build().fingerprint != original.build().fingerprint
    assert rebuilt(lines) == {"Bellman.Side", "Bellman"}


def test_an_edit_that_keeps_the_date_and_size_is_seen_and_blamed(copy):
    edit(copy, "Bellman.Base", "double 2 = 4", "double 2 = 5")
    build = copy.build()
    assert not build.ok
    assert build.built == {"Bellman.Side"}
    assert {(e.module, e.declaration) for e in build.errors} == {
        ("Bellman.Base", "Demo.double_two")
    }
    assert str(build.errors[0]).startswith("Bellman/Base.lean:5: in Demo.double_two: ")
    assert build.blocked["Bellman.Top"] == build.errors
    assert copy.run("import Bellman.Top\n#check Demo.top").errors == build.errors
    assert copy.run("import Bellman.Side\n#check side").ok

    edit(copy, "Bellman.Base", "double 2 = 5", "double 2 = 4")
    assert copy.build().ok


def test_a_deleted_source_does_not_live_on_in_its_products(copy):
    (copy.source / "Bellman/Base.lean").unlink()
    assert [str(e) for e in copy.build().errors] == ["Bellman/Base.lean: there is no such file"]
    assert copy.build().built == {"Bellman.Side"}
    assert not copy.run("import Bellman.Base").ok


@pytest.mark.parametrize("damage", ["replaced", "replaced with no record", "truncated", "deleted"])
def test_damaged_products_are_built_again(original, copy, damage):
    olean = lake.product(copy.source, "Bellman.Side", ".olean")
    olean.unlink()
    if damage.startswith("replaced"):
        shutil.copy(lake.product(copy.source, "Bellman.Base", ".olean"), olean)
    if damage == "replaced with no record":
        (copy.state_dir / "built.json").write_text('{"Bellman.Si')
    if damage == "truncated":
        olean.write_bytes(b"olean")
    assert copy.build(["Bellman.Side"]).ok
    assert (
        olean.read_bytes() == lake.product(original.source, "Bellman.Side", ".olean").read_bytes()
    )


def test_a_source_saved_during_the_build_is_built_too(copy):
    def save_once(line):
        if line.startswith("Built Bellman.Side"):
            edit(copy, "Bellman.Side", "p ∨ ¬p", "p ∧ ¬p")

    edit(copy, "Bellman.Side", "side", "aside")
    build = Workspace(copy.source, save_once).build(["Bellman.Side"])
    assert [error.declaration for error in build.errors] == ["aside"]


def test_an_interrupted_build_is_finished_by_the_next(copy):
    def interrupt(line):
        if line.startswith("Built "):
            raise KeyboardInterrupt

    edit(copy, "Bellman.Base", "n + n", "2 * n")
    with pytest.raises(KeyboardInterrupt):
        Workspace(copy.source, interrupt).build()
    assert copy.build().built == set(MODULES)


def test_concurrent_builds_do_the_work_once(copy):
    edit(copy, "Bellman.Side", "side", "aside")
    runs = [watched(copy) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        assert all(pool.map(lambda run: run[0].build(["Bellman.Side"]).ok, runs))
    assert sum("Building the Lean library" in lines for _, lines in runs) == 1


def test_an_import_cycle_is_an_error(copy):
    edit(copy, "Bellman.Base", "namespace", "import Bellman.Top\nnamespace")
    assert "cycle" in copy.build().errors[0].text


def test_a_broken_lakefile_is_a_tool_error(copy):
    (copy.source / "lakefile.toml").write_text("name = ")
    with pytest.raises(ToolError, match="lakefile"):
        copy.build()


def test_run_returns_messages_with_their_places(original):
    run = original.run("import Bellman\n#eval Demo.double 21\ntheorem no : 1 = 2 := by\n  omega\n")
    assert [(m.severity, m.line, m.declaration) for m in run.messages] == [
        ("information", 2, None),
        ("error", 4, "no"),
    ]
    assert run.messages[0].text == "42"
    assert not run.ok


def test_a_timeout_or_a_crash_is_not_a_pass(original):
    slow = original.run("#eval IO.sleep 600000", timeout=0.3)
    assert slow.timed_out
    assert not slow.ok
    assert not original.run("#eval (IO.Process.exit 1 : IO Unit)").ok


def test_a_wheel_builds_in_the_cache_by_content(tmp_path, monkeypatch):
    bundled = create(tmp_path / "site-packages")
    monkeypatch.setenv("PYBELLMAN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(resources, "IN_CHECKOUT", False)
    monkeypatch.setattr(resources, "LEAN_DIR", bundled.source)
    first = Workspace().source
    assert first.is_relative_to(tmp_path / "cache")
    (first / "Bellman.lean").write_text("import Bell")
    assert (Workspace().source / "Bellman.lean").read_text() == MODULES["Bellman"]
    edit(bundled, "Bellman.Side", "side", "aside")
    assert Workspace().source != first


@pytest.mark.parametrize(
    ("source", "imports"),
    [
        ("import A.B import C\r\nimport A.B\r\ndef x := 1", ("A.B", "C")),
        ("/- import X /- nested -/ import Y -/\n-- import Z\nimport /- -/ A--B", ("A",)),
        ("module\npublic meta import A\nimport all B\npublic section", ("A", "B")),
        ("import Lean.Elab\nimport Leaner\nimport «A».B", ("Leaner", "A.B")),
        ('def s := "\nimport A"', ()),
        ("/- never closed import A", ()),
    ],
)
def test_imports_are_read_as_lean_reads_them(source, imports):
    assert imports_of(source) == imports


def test_a_line_is_traced_to_its_declaration():
    source = (
        "namespace A\nsection S\n@[simp] private theorem b.c :\n  True\nend S\ndef _root_.d\nend A"
    )
    names = [declaration_at(source, line) for line in range(9)]
    assert names == [None, None, None, "A.b.c", "A.b.c", None, "d", None, None]
