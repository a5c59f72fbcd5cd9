"""The ways to narrow a submission's view of the files, and which of them this machine has."""

from __future__ import annotations

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

from pybellman import resources
from pybellman.errors import ToolError
from pybellman.grading.confinement import syscalls

_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/alternatives")
_DEVICES = ("/dev/urandom", "/sys/devices/system/cpu")
_SOLUTIONS = (Path(resources.__file__).parent, resources.PROOFS_DIR, resources.LEAN_DIR)
_PYTHON_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_ISOLATE = ("--unshare-all", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL")


class Backend(StrEnum):
    """How files are kept from a submission. All but `NONE` also filter system calls."""

    LANDLOCK = "landlock"
    BUBBLEWRAP = "bubblewrap"
    USER = "user"
    """For root in a container: an unprivileged user, who can write nowhere."""
    NONE = "none"
    """Limits on time, memory and output only. For one's own work."""


@dataclass(frozen=True)
class Files:
    """What a program may read, besides its scratch folder and the system's libraries.

    `hidden` wins over `readable`. This package and the course's solutions are always hidden.
    """

    readable: tuple[Path, ...] = ()
    hidden: tuple[Path, ...] = ()


def python_files() -> tuple[Path, ...]:
    """What this Python and its installed packages need to run."""
    packages = [
        *site.getsitepackages(),
        *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE),
        # An environment may be layered on another by a `.pth` file, as with `uv run --with`.
        *(entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")),
    ]
    roots = (Path(root, part) for root in (sys.prefix, sys.base_prefix) for part in _PYTHON_PARTS)
    return (*roots, *map(Path, packages))


def python_environment() -> dict[str, str]:
    """The variables that let this Python find its packages from another home folder."""
    return {"PYTHONUSERBASE": site.getuserbase()}


def choose_backend(trust: bool = False) -> Backend:
    """The best confinement here, or the one that `PYBELLMAN_CONFINEMENT` names.

    With none available this raises `ToolError`, unless the caller trusts the submission.
    """
    wanted = os.environ.get("PYBELLMAN_CONFINEMENT")
    for backend in (Backend.LANDLOCK, Backend.BUBBLEWRAP, Backend.USER):
        if wanted in (None, "", backend) and available(backend):
            return backend
    if trust:
        return Backend.NONE
    raise ToolError(
        "submissions can't be confined on this machine, so nothing was run. Grading needs Linux "
        "with libseccomp, and either Landlock (kernel 5.13 or newer) or bubblewrap: "
        "`sudo apt install libseccomp2 bubblewrap`. To run your own work unconfined, pass --trust."
    )


@cache
def available(backend: Backend) -> bool:
    """Whether a backend works on this machine."""
    if sys.platform != "linux":
        return False
    try:
        syscalls.program(may_write=True)
        if backend is Backend.LANDLOCK:
            import landlock

            return bool(landlock.landlock_abi_version() > 0)
        if backend is Backend.BUBBLEWRAP:
            probe = ["bwrap", *_ISOLATE, "--ro-bind", "/", "/", "--proc", "/proc", "true"]
            return not subprocess.run(probe, capture_output=True, check=False).returncode
    except (OSError, RuntimeError):
        return False
    return os.geteuid() == 0


def plan(backend: Backend, command: Sequence[str], files: Files, scratch: Path) -> dict[str, Any]:
    """What `launch` needs to confine a command."""
    if backend is Backend.NONE:
        return {"command": command, "seccomp": ""}
    hidden = _existing(path.resolve() for path in (*files.hidden, *_SOLUTIONS))
    needed = _existing(path.absolute() for path in files.readable)
    readable = [*_existing(map(Path, _SYSTEM + _DEVICES)), *needed]
    if backend is Backend.BUBBLEWRAP:
        command = [*_bubblewrap(readable, hidden, scratch), *command]
    resolved = [path.resolve() for path in readable]
    return {
        "command": command,
        "seccomp": syscalls.program(may_write=backend is not Backend.USER).hex(),
        "readable": [str(part) for path in resolved for part in _without(path, hidden)],
        "listable": [str(path) for path in resolved if _holds(path, hidden)],
        "needed": list(map(str, needed)),
        "hidden": list(map(str, hidden)),
    }


def _existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _holds(folder: Path, hidden: Sequence[Path]) -> bool:
    return any(folder in path.parents for path in hidden)


def _without(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """The largest parts of a tree that have nothing hidden in them."""
    if _holds(path, hidden):
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _without(child, hidden)
    elif path not in hidden:
        yield path


def _bubblewrap(readable: Sequence[Path], hidden: Sequence[Path], scratch: Path) -> list[str]:
    command = [shutil.which("bwrap") or "bwrap", *_ISOLATE, "--proc", "/proc", "--dev", "/dev"]
    covers = []
    for path in readable:
        if not path.is_relative_to("/dev"):
            command += ["--ro-bind", str(path), str(path)]
        for secret in hidden:
            if secret.is_relative_to(path.resolve()):
                place = str(path / secret.relative_to(path.resolve()))
                empty = ["--tmpfs", place, "--remount-ro"] if secret.is_dir() else _BLANK_FILE
                covers += [*empty, place]
    command += [*covers, "--bind", str(scratch), str(scratch), "--chdir", str(scratch)]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/proc", "--remount-ro", "/", "--"]


_BLANK_FILE = ["--ro-bind", os.devnull]
