"""Saves a generated Lean file without overwriting anything that a person wrote."""

from __future__ import annotations

from hashlib import sha256
from pathlib import Path

from pybellman.errors import InputError, Location

_STAMP = "\n-- Written by `pybellman check --emit`, which replaces it only if it is unedited: "


def require_free(path: Path) -> None:
    """Refuse a file that has anything in it but unedited output."""
    if not path.exists() or not path.stat().st_size:
        return
    text = path.read_text(encoding="utf-8", errors="replace")
    if text != _stamped(text.rpartition(_STAMP)[0]):
        cause = "this file exists, and may hold your work"
        raise InputError(cause, Location(str(path)), "choose another name, or delete it first")


def emit(text: str, path: Path) -> None:
    """Write the file, with a stamp by which edits show."""
    require_free(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_stamped(text), encoding="utf-8")


def _stamped(text: str) -> str:
    return f"{text}{_STAMP}{sha256(text.encode()).hexdigest()[:10]}\n"
