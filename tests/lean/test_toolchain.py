"""Choosing a Lean, and installing one. Stand-ins replace the download."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from scratch_library import create

from pybellman import resources
from pybellman.errors import ToolError
from pybellman.lean import toolchain


def fake_lean(prefix, version, tools=("lean", "lake")):
    (prefix / "bin").mkdir(parents=True, exist_ok=True)
    (prefix / "lib/lean").mkdir(parents=True, exist_ok=True)
    for tool in tools:
        script = prefix / "bin" / tool
        banner = f"Lean (version {version}, x86_64-unknown-linux-gnu, commit abc, Release)"
        script.write_text(f"#!/bin/sh\necho '{banner}'\n")
        script.chmod(0o755)
    return str(prefix / "bin")


# Stands in for download.py: copies a prepared toolchain, and fails if a file says so.
DOWNLOADER = """
import pathlib, shutil, sys
here = pathlib.Path(__file__).parent
with open(here / "downloads.log", "a") as log:
    print(sys.argv[1], file=log)
print("size 776000000", flush=True)
shutil.copytree(here / "package", sys.argv[2])
print("percent 100", flush=True)
if (here / "offline").exists():
    sys.exit("connection reset")
"""


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with no Lean. Calling the fixture lists the downloads so far."""
    fake_lean(tmp_path / "package", "4.33.0")
    (tmp_path / "download.py").write_text(DOWNLOADER)
    (tmp_path / "downloads.log").touch()
    monkeypatch.setattr(toolchain, "_DOWNLOADER", tmp_path / "download.py")
    monkeypatch.setattr(toolchain, "DISK_BYTES", 1)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PYBELLMAN_CACHE", str(tmp_path / "cache"))
    return lambda: (tmp_path / "downloads.log").read_text().splitlines()


@pytest.mark.parametrize(
    ("versions", "chosen"),
    [
        (["4.32.0", "4.330.0", "4.34.0", "4.33.0-rc1"], None),
        (["4.34.0", "4.33.0", "4.33.0"], "1"),
        (["4.33.0", "4.33.1"], "1"),
    ],
)
def test_the_latest_patch_on_path_is_chosen(bare, tmp_path, monkeypatch, versions, chosen):
    folders = [fake_lean(tmp_path / str(i), version) for i, version in enumerate(versions)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    found = toolchain.find()
    assert (found and found.prefix.name) == chosen


def test_a_lean_without_lake_is_passed_over(bare, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", fake_lean(tmp_path / "half", "4.33.0", tools=["lean"]))
    assert toolchain.find() is None


def test_a_toolchain_that_elan_has_is_used(bare, tmp_path):
    fake_lean(tmp_path / "elan/toolchains/leanprover--lean4---v4.33.1", "4.33.1")
    assert toolchain.ensure().version == "4.33.1"
    assert bare() == []


def test_the_size_is_said_first_even_with_no_progress_callback(bare, capsys):
    installed = toolchain.ensure()
    assert "776 MB" in capsys.readouterr().err.splitlines()[0]
    assert toolchain.find() == installed


def test_a_failed_install_is_never_used(bare, tmp_path):
    (tmp_path / "offline").touch()
    with pytest.raises(ToolError, match="connection reset"):
        toolchain.ensure()
    assert toolchain.find() is None
    (tmp_path / "offline").unlink()
    assert toolchain.ensure().version == "4.33.0"


def test_an_interrupted_install_is_never_used(bare):
    def interrupt(line):
        if "100%" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        toolchain.ensure(interrupt)
    assert toolchain.find() is None
    assert toolchain.ensure().version == "4.33.0"


def test_concurrent_runs_install_once(bare):
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(toolchain.install, [print] * 3))) == 1
    assert bare() == ["lean4 4.33.*"]


def test_a_moved_install_is_not_used(bare, tmp_path, monkeypatch):
    toolchain.ensure()
    shutil.move(tmp_path / "cache", tmp_path / "moved")
    monkeypatch.setenv("PYBELLMAN_CACHE", str(tmp_path / "moved"))
    assert toolchain.find() is None


def test_a_full_disk_is_noticed_first(bare, monkeypatch):
    monkeypatch.setattr(toolchain, "DISK_BYTES", 10**18)
    with pytest.raises(ToolError, match="PYBELLMAN_CACHE"):
        toolchain.ensure()
    assert bare() == []


def test_a_cache_that_cannot_be_made_is_a_tool_error(bare, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ToolError, match="could not install Lean"):
        toolchain.ensure()


def test_the_cache_follows_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PYBELLMAN_CACHE", "")
    assert resources.cache_dir() == tmp_path / "pybellman"
    monkeypatch.setenv("PYBELLMAN_CACHE", str(tmp_path / "own"))
    assert resources.cache_dir() == tmp_path / "own"


def test_the_real_toolchain_links_executables(tmp_path):
    workspace = create(tmp_path, {"Bellman": "def main := IO.println (2 ^ 70)"})
    with (tmp_path / "lakefile.toml").open("a") as lakefile:
        lakefile.write('[[lean_exe]]\nname = "power"\nroot = "Bellman"\n')
    finished = workspace.execute([workspace.toolchain.tool("lake"), "exe", "power"])
    assert finished.lines[-1] == str(2**70)
