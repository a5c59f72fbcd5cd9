"""The course's own library passes the audit, and the audit sees all of it."""

import pytest

from pybellman.lean.audit import audit
from pybellman.lean.workspace import Workspace
from pybellman.resources import LEAN_DIR


@pytest.fixture(scope="module")
def library():
    return audit(Workspace())


def test_it_builds_without_a_warning(library):
    assert [str(message) for message in (*library.build.errors, *library.build.warnings)] == []


def test_every_declaration_is_sound(library):
    assert [str(fault) for fault in library.faults] == []
    assert library.declarations


def test_the_root_imports_every_module(library):
    files = (LEAN_DIR / "Bellman").rglob("*.lean")
    modules = {".".join(file.relative_to(LEAN_DIR).with_suffix("").parts) for file in files}
    assert modules - library.build.built == set()
