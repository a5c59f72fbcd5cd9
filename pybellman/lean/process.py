"""Runs a program so that neither it nor its children outlive the call."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# The program gets a process group of its own. One member of the group waits on a pipe that only
# we hold, and ends the group when the pipe closes. That covers our being killed outright.
_GUARD = 'exec 3<&0; (read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'

_running: set[int] = set()


@dataclass(frozen=True)
class Finished:
    """How a program ended. `lines` holds its standard output and standard error."""

    status: int
    lines: tuple[str, ...]
    timed_out: bool

    def tail(self) -> str:
        """The end of the output, for an error message."""
        return "\n".join(line[:300] for line in self.lines[-15:]) or f"exit status {self.status}"


def execute(
    command: Sequence[str | Path],
    *,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    on_line: Callable[[str], None] | None = None,
) -> Finished:
    """Run `command` to its end, or for `timeout` seconds, passing each line to `on_line`."""
    lines = []
    expired = threading.Event()
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, "sh", *command],
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as child:

        def expire() -> None:
            expired.set()
            _kill(child.pid)

        timer = threading.Timer(timeout or 0, expire)
        timer.daemon = True
        try:
            _running.add(child.pid)
            if timeout is not None:
                timer.start()
            assert child.stdout is not None
            for line in child.stdout:
                lines.append(line.removesuffix("\n"))
                if on_line:
                    on_line(lines[-1])
            child.wait()
        finally:
            timer.cancel()
            _kill(child.pid)
            _running.discard(child.pid)
    return Finished(child.returncode, tuple(lines), expired.is_set())


def stop_all() -> None:
    """End every running program. Call it on Ctrl-C, which other threads don't see."""
    for group in _running.copy():
        _kill(group)


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
