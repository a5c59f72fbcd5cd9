"""Confines this process and becomes the program. Run as a script, with its plan as the argument.

A failure is written to the plan's `status` pipe, which closes unwritten when the program starts.
"""

from __future__ import annotations

import ctypes
import json
import os
import resource
import signal
import sys
from pathlib import Path
from typing import Any

_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_FILTER_MODE = 2
_INSTRUCTION_BYTES = 8
_SPARE_USERS = range(20_000, 60_000)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = map(ctypes.c_ulong, (first, second, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(option, *arguments):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _landlock(readable: list[str], listable: list[str], scratch: str) -> None:
    from landlock import FSAccess, Ruleset

    rules = Ruleset()
    read = FSAccess.READ_FILE | FSAccess.EXECUTE
    for path in readable:
        rules.allow(path, rules=read | FSAccess.READ_DIR if Path(path).is_dir() else read)
    rules.allow(*listable, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    rules.apply()


def _become_stranger(needed: list[str], hidden: list[str], scratch: str) -> None:
    """Become a user who owns nothing else, and check what that user can read."""
    user = _SPARE_USERS[os.getpid() % len(_SPARE_USERS)]
    for path in (Path(scratch), *Path(scratch).rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    for name in hidden:
        if os.access(name, os.R_OK) or os.access(name, os.X_OK):
            raise PermissionError(f"any user can read {name}; close it with `chmod go= {name}`")
    for name in needed:
        if not os.access(name, os.R_OK):
            raise PermissionError(f"only root can read {name}, which submissions need")


def _launch(plan: dict[str, Any]) -> None:
    backend, command, seccomp = plan["backend"], plan["command"], bytes.fromhex(plan["seccomp"])
    if backend == "landlock":
        _landlock(plan["readable"], plan["listable"], plan["scratch"])
    elif backend == "user":
        _become_stranger(plan["needed"], plan["hidden"], plan["scratch"])
    elif backend == "bubblewrap":
        reader, writer = os.pipe()
        os.write(writer, seccomp)
        os.set_inheritable(reader, True)
        command = [command[0], "--seccomp", str(reader), *command[1:]]
    for name, value in plan["rlimits"].items():
        # macOS rejects a limit on memory. Only a trusted submission ever runs there.
        if sys.platform == "linux" or name != "RLIMIT_AS":
            resource.setrlimit(getattr(resource, name), value)
    if sys.platform == "linux":
        _prctl(_SET_PDEATHSIG, signal.SIGKILL)
    if backend in ("landlock", "user"):
        _prctl(_SET_NO_NEW_PRIVS, 1)
        rules = _Filter(len(seccomp) // _INSTRUCTION_BYTES, seccomp)
        _prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(rules))
    os.execve(command[0], command, plan["env"])


if __name__ == "__main__":
    given = json.loads(Path(sys.argv[1]).read_bytes())
    os.set_inheritable(given["status"], False)
    try:
        _launch(given)
    except Exception as error:
        os.write(given["status"], str(error).encode() or b"unknown error")
