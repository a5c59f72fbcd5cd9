"""A confined program: started in a scratch folder, spoken to line by line, and kept in limits."""

from __future__ import annotations

import json
import os
import selectors
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, Self

import psutil

from pybellman.errors import ToolError
from pybellman.grading.confinement.backends import Backend, Files, plan

Cause = Literal["time", "memory", "output", "disk", "threads", "exit"]

_LAUNCHER = Path(__file__).with_name("launch.py")
_WATCH_SECONDS = 0.05
_OPEN_FILES = 256
_SCRATCH_FILES = 1000
_KEPT_ERROR_BYTES = 4000
_MB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """What a program may use. Time is processor time, so a busy machine costs it nothing."""

    seconds: float = 30
    memory: int = 512 * _MB
    """Resident bytes that are its own; files that it only maps don't count."""
    address_space: int = 2048 * _MB
    output: int = 16 * _MB
    disk: int = 32 * _MB
    threads: int = 64
    idle_seconds: float = 10
    """How long, in all, it may keep the grader waiting without computing."""


class StoppedError(Exception):
    """The program passed a limit, or ended before it answered. That is the program's own fault.

    Faults of the confinement itself raise `ToolError`.
    """

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


class Confined:
    """A context manager. The program runs in `scratch`, which holds `inputs` and is deleted after.

    It can't start processes, and with `Backend.USER` can't write files, so results come back on
    standard output.
    """

    def __init__(
        self,
        command: Sequence[str | Path],
        backend: Backend,
        files: Files = Files(),  # noqa: B008
        limits: Limits = Limits(),
        inputs: Mapping[str, bytes] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.limits = limits
        self._unsent = bytearray()
        self._unread = bytearray()
        self._errors = bytearray()
        self._received = 0
        self._spent = 0.0
        self._idle = self._waited = 0.0
        self._watched = time.monotonic()
        with ExitStack() as stack:
            self._cleanup = stack
            folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="pybellman-"))
            self.scratch = Path(folder).resolve()
            for name, content in (inputs or {}).items():
                (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (self.scratch / name).write_bytes(content)
            self._start(list(map(str, command)), backend, files, env or {})
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def errors(self) -> str:
        """The end of what the program has written to standard error."""
        return self._errors.decode(errors="replace")

    def send(self, data: bytes) -> None:
        """Queue bytes for standard input. They are written while an answer is awaited."""
        if data and not self._unsent:
            self._selector.register(self._stdin, selectors.EVENT_WRITE)
        self._unsent += data

    def read_line(self, seconds: float | None = None) -> bytes:
        """The next line of standard output, within so much more processor time."""
        line = self._next_line(seconds)
        if line is None:
            raise StoppedError("exit", f"it ended early ({self._ending()})")
        return line

    def lines(self) -> Iterator[bytes]:
        """Each line of standard output until the program ends, which it must do normally."""
        while (line := self._next_line(None)) is not None:
            yield line
        if self._child.returncode:
            raise StoppedError("exit", f"it ended with {self._ending()}")

    def _start(
        self, command: list[str], backend: Backend, files: Files, env: Mapping[str, str]
    ) -> None:
        limits, scratch = self.limits, str(self.scratch)
        if not os.access(command[0], os.X_OK):
            raise ToolError(f"could not confine a submission: can't run {command[0]}")
        reader, writer = os.pipe()
        with open(reader, "rb") as status, tempfile.NamedTemporaryFile("w") as order:  # noqa: PTH123
            settings = plan(backend, command, files, self.scratch) | {
                "backend": backend,
                "scratch": scratch,
                "status": writer,
                "env": {"HOME": scratch, "TMPDIR": scratch, "LANG": "C.UTF-8", **env},
                "rlimits": {
                    "RLIMIT_CPU": [int(limits.seconds) + 2, int(limits.seconds) + 3],
                    "RLIMIT_AS": [limits.address_space] * 2,
                    "RLIMIT_FSIZE": [limits.disk] * 2,
                    "RLIMIT_NOFILE": [_OPEN_FILES] * 2,
                    "RLIMIT_CORE": [0, 0],
                },
            }
            json.dump(settings, order)
            order.flush()
            try:
                self._child = subprocess.Popen(
                    [sys.executable, "-P", _LAUNCHER, order.name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    cwd=self.scratch,
                    pass_fds=[writer],
                    start_new_session=True,
                )
            finally:
                os.close(writer)
            self._cleanup.enter_context(self._child)
            self._cleanup.callback(self._kill)
            if problem := status.read():
                raise ToolError(f"could not confine a submission: {problem.decode()}")
        self._process = psutil.Process(self._child.pid)
        self._selector = self._cleanup.enter_context(selectors.DefaultSelector())
        stdin, stdout, stderr = self._child.stdin, self._child.stdout, self._child.stderr
        assert stdin and stdout and stderr
        self._stdin: IO[bytes] = stdin
        os.set_blocking(stdin.fileno(), False)
        self._selector.register(stdout, selectors.EVENT_READ, self._unread)
        self._selector.register(stderr, selectors.EVENT_READ, self._errors)

    def _kill(self) -> None:
        if self._child.poll() is None:
            os.killpg(self._child.pid, signal.SIGKILL)

    def _next_line(self, seconds: float | None) -> bytes | None:
        allowed = min(self.limits.seconds, self._spent + (seconds or self.limits.seconds))
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not self._selector.get_map() and self._child.poll() is not None:
                if self._child.returncode == -signal.SIGXCPU:
                    raise StoppedError("time", f"it ran for more than {self.limits.seconds:g} s")
                return None
            self._exchange()
            if time.monotonic() - self._watched >= _WATCH_SECONDS:
                self._watch(allowed, seconds or allowed)
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _exchange(self) -> None:
        """Move what can be moved through the pipes, waiting briefly if nothing can."""
        start = time.monotonic()
        ready = self._selector.select(_WATCH_SECONDS if self._selector.get_map() else 0.002)
        self._waited += min(time.monotonic() - start, _WATCH_SECONDS)
        for key, _ in ready:
            if key.fileobj is self._stdin:
                try:
                    del self._unsent[: os.write(key.fd, self._unsent[:_MB])]
                except BrokenPipeError:
                    self._unsent.clear()
                moving = bool(self._unsent)
            else:
                chunk = os.read(key.fd, _MB)
                key.data.extend(chunk)
                self._received += len(chunk)
                moving = bool(chunk)
            if not moving:
                self._selector.unregister(key.fileobj)
        del self._errors[:-_KEPT_ERROR_BYTES]
        if self._received > self.limits.output:
            self._stop("output", f"it printed more than {self.limits.output / _MB:g} MB")

    def _watch(self, allowed: float, stated: float) -> None:
        limits = self.limits
        self._watched = time.monotonic()
        computing = False
        spent, memory, threads, open_files = 0.0, 0, 0, set()
        with suppress(psutil.Error, OSError):
            for process in (self._process, *self._process.children(recursive=True)):
                used = process.memory_info()
                spent += sum(process.cpu_times()[:2])
                memory += used.rss - getattr(used, "shared", 0)
                threads += process.num_threads()
                open_files |= set(Path(f"/proc/{process.pid}/fd").glob("*"))
                computing |= any(map(_runnable, process.threads()))
        if not computing and b"\n" not in self._unread and spent - self._spent < _WATCH_SECONDS / 2:
            self._idle += self._waited
        self._waited = 0
        self._spent = max(self._spent, spent)
        if spent > allowed:
            self._stop("time", f"it ran for more than {stated:g} s")
        if self._idle > limits.idle_seconds:
            self._stop("time", f"it did nothing for {limits.idle_seconds:g} s")
        if memory > limits.memory:
            self._stop("memory", f"it used more than {limits.memory / _MB:g} MB of memory")
        if threads > limits.threads:
            self._stop("threads", f"it started more than {limits.threads} threads")
        if _overfull(self.scratch, open_files, limits.disk):
            self._stop("disk", f"it wrote more than {limits.disk / _MB:g} MB of files")

    def _stop(self, cause: Cause, message: str) -> None:
        self._kill()
        raise StoppedError(cause, message)

    def _ending(self) -> str:
        status = self._child.returncode
        return f"exit status {status}" if status >= 0 else f"signal {-status}"


def _runnable(thread: Any) -> bool:
    """Whether a thread is computing, or waits only for a processor or the disk."""
    return psutil.Process(thread.id).status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


def _overfull(scratch: Path, open_files: set[Path], most: int) -> bool:
    """Whether the scratch folder, with deleted files that are still open, holds too much."""
    total = 0
    with suppress(OSError):
        for count, path in enumerate(scratch.rglob("*")):
            if count > _SCRATCH_FILES:
                return True
            total += path.lstat().st_size
        total += sum(found.st_size for found in map(Path.stat, open_files) if not found.st_nlink)
    return total > most
