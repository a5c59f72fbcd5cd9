"""Runs generators in child processes, so that one that hangs or crashes costs only its own time.

A child ends when its job does, at its deadline, when it is no longer wanted, or with its parent.
"""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from typing import Generic, NoReturn, Self, TypeVar

_Message = TypeVar("_Message")
_POLL = 0.1
_LONGEST = 1e6


@dataclass(frozen=True)
class Ended:
    """A job's last message. `fault` says why, if it didn't run to its end."""

    fault: str | None = None


@dataclass(frozen=True)
class _Child:
    pid: int
    pipe: Connection
    deadline: float


class Jobs(Generic[_Message]):
    """Named jobs that run side by side. Leaving the `with` block ends them all."""

    def __init__(self) -> None:
        self._children: dict[str, _Child] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._children):
            self.stop(name)

    def __contains__(self, name: str) -> bool:
        return name in self._children

    def __bool__(self) -> bool:
        return bool(self._children)

    def start(self, name: str, job: Callable[[], Iterator[_Message]], seconds: float) -> None:
        """Run a job for at most so long, in place of any other of that name."""
        self.stop(name)
        reader, writer = Pipe(duplex=False)
        parent = os.getpid()
        # Ctrl-C waits until the child is on record, so that it can't be left behind.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pid = os.fork()
            if not pid:
                _serve(job, writer, parent, seconds)
            self._children[name] = _Child(pid, reader, time.monotonic() + seconds)
        finally:
            writer.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def stop(self, name: str) -> None:
        """End a job, if it is running."""
        if child := self._children.get(name):
            os.kill(child.pid, signal.SIGKILL)
            del self._children[name]
            os.waitpid(child.pid, 0)
            child.pipe.close()

    def next(self) -> tuple[str, _Message | Ended]:
        """Wait for a message from any job. There must be one running."""
        name, first = min(self._children.items(), key=lambda item: item[1].deadline)
        patience = min(max(0.0, first.deadline - time.monotonic()), _LONGEST)
        ready = wait([child.pipe for child in self._children.values()], patience)
        message: _Message | Ended = Ended("ran out of time")
        if ready:
            name, child = next(item for item in self._children.items() if item[1].pipe in ready)
            try:
                message = child.pipe.recv()
            except (EOFError, OSError):
                if time.monotonic() < child.deadline:
                    message = Ended("crashed")
        if isinstance(message, Ended):
            self.stop(name)
        return name, message


def _serve(
    job: Callable[[], Iterator[object]], pipe: Connection, parent: int, seconds: float
) -> NoReturn:
    try:
        # The kernel keeps this deadline, even if native code never lets Python run again.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, min(seconds, _LONGEST) + _POLL)
        threading.Thread(target=_follow, args=(parent,), daemon=True).start()
        for message in job():
            pipe.send(message)
        pipe.send(Ended())
    except Exception as error:
        pipe.send(Ended(f"failed with {type(error).__name__}: {error}"[:300]))
    finally:
        os._exit(0)


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_POLL)
    os._exit(0)
