"""Hashes, locks and records for caches that several processes share and any may abandon."""

import contextlib
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pybellman.errors import ToolError

Progress = Callable[[str], None]


def digest(*parts: str | bytes) -> str:
    """A hash of a sequence of texts."""
    total = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()[:32]


def contents(path: Path) -> bytes:
    """A file's bytes, or none if it can't be read."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


@contextlib.contextmanager
def locked(path: Path, progress: Progress, job: str) -> Iterator[None]:
    """Hold a lock, which the system releases if we die. `job` completes "another run to …"."""
    from filelock import FileLock, Timeout

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path)
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress(f"Waiting for another run to {job}")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise ToolError(f"could not {job}: {error}") from error


def load(path: Path) -> dict[str, Any]:
    """A saved record. One that is missing or damaged is empty, and so gets made again."""
    try:
        record = json.loads(contents(path))
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}


def save(path: Path, record: dict[str, Any]) -> None:
    """Write a record so that a reader sees all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_text(json.dumps(record), encoding="utf-8")
        draft.replace(path)
