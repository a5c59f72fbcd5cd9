"""Saves pages. Each ends with a hash of itself, so nothing that a person wrote is replaced."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from pybellman.errors import InputError, Location


def require_free(path: Path, command: str) -> None:
    """Refuse a path that holds anything but this command's unedited output."""
    if not path.exists() and not path.is_symlink():
        return
    if path.is_file() and not path.is_symlink():
        content = path.read_bytes()
        if not content or content == _stamped(content.rpartition(_stamp(command))[0], command):
            return
    cause = f"`pybellman {command}` didn't write this, or it has been edited since"
    raise InputError(cause, Location(str(path)), "move it away, or choose another place")


def write_page(path: Path, page: str, command: str) -> None:
    """Write a page, whole or not at all."""
    require_free(path, command)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.write_bytes(_stamped(page.encode(), command))
        draft.replace(path)


def claim_folder(folder: Path, names: Iterable[str], command: str) -> list[Path]:
    """The pages of an earlier run. Refuses if one was edited, or if any of `names` is taken."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, and a folder is needed", Location(str(folder)))
    pages = (path for path in sorted(folder.glob("*.html")) if path.is_file())
    earlier = [path for path in pages if _stamp(command) in path.read_bytes()]
    for path in (*earlier, *(folder / name for name in names)):
        require_free(path, command)
    return earlier


def write_folder(folder: Path, pages: Mapping[str, str], command: str) -> None:
    """Replace an earlier run's pages. Those left over go too, as they may hold solutions."""
    for path in claim_folder(folder, pages, command):
        if path.name not in pages:
            path.unlink()
    for name, page in pages.items():
        write_page(folder / name, page, command)


def _stamp(command: str) -> bytes:
    return f"\n<!-- Written by pybellman {command}, which replaces it only if unedited: ".encode()


def _stamped(content: bytes, command: str) -> bytes:
    return content + _stamp(command) + sha256(content).hexdigest().encode() + b" -->\n"
