"""The wheel carries the course, and make's environment is made once and mended when broken."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_a_wheel_built_from_the_sdist_finds_its_own_course(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if ".lake" in name]
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"pybellman"}
        wheel.extractall(site)
    code = "from pybellman.resources import *; print(IN_CHECKOUT, PROOFS_DIR, LEAN_DIR, sep='\\n')"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=site, text=True)
    in_checkout, proofs, lean = output.splitlines()
    assert in_checkout == "False"
    assert Path(proofs).is_relative_to(site)
    assert {page.name for page in Path(proofs).iterdir()} == {
        page.name for page in (ROOT / "proofs").iterdir()
    }
    for file in ("lakefile.toml", "Bellman.lean", "Tools/Audit.lean"):
        assert Path(lean, file).read_bytes() == (ROOT / "lean" / file).read_bytes()


@pytest.fixture
def clone(tmp_path):
    """A checkout with a `.venv` of the user's own, whose Python only logs its pip commands."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for file in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / file, tmp_path)
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\n[ "$1" = -c ] && exit\necho "$@" >> pip.log\n[ ! -e offline ]\n')
    python.chmod(0o755)
    return tmp_path


def make(clone):
    return subprocess.Popen(["make", "environment", f"PYTHON={sys.executable}"], cwd=clone)


def installs(clone):
    return (clone / "pip.log").read_text().splitlines()


def test_packages_are_installed_once_and_again_when_the_project_changes(clone):
    assert [run.wait() for run in [make(clone), make(clone), make(clone)]] == [0, 0, 0]
    assert len(installs(clone)) == 1
    with (clone / "pyproject.toml").open("a") as project:
        project.write("\n")
    assert make(clone).wait() == 0
    assert len(installs(clone)) == 2


def test_an_unfinished_install_is_done_again(clone):
    (clone / "offline").touch()
    assert make(clone).wait() != 0
    (clone / "offline").unlink()
    assert make(clone).wait() == 0
    assert ["--force-reinstall" in line for line in installs(clone)] == [False, True]
