"""Collects files from folders and zip archives. Nothing is ever extracted to disk."""

from __future__ import annotations

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from pybellman.errors import InputError, Location
from pybellman.grading.exercises import CLAIMS_FILE, Submission

SUBMISSION_BYTES = 50 << 20
SUBMISSION_FILES = 500
LISTED_FILES = 200_000

_GRADED = (".lean", ".py", ".ipynb", ".md")
_EXPECTED = (".toml", ".json", ".pyi", ".pyc", ".olean", "lean-toolchain", CLAIMS_FILE)
_TOOL_FOLDERS = ("__MACOSX", "__pycache__", "site-packages", "node_modules")
_NESTED_ARCHIVES = 2
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Upload:
    """A file that has not been read yet. A link has no `open`, as it could lead anywhere."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None

    @property
    def path(self) -> str:
        """Its path, for messages."""
        return "/".join(self.parts)

    def read(self, most: int) -> bytes:
        """Its content, or one byte more than `most`."""
        assert self.open
        try:
            with self.open() as stream:
                return stream.read(most + 1)
        except (OSError, *_ZIP_ERRORS) as error:
            raise InputError(f"can't be read: {error}", Location(self.path)) from None


def list_uploads(path: Path) -> list[Upload]:
    """The files in a folder or an archive, or the one file, without those that tools leave."""
    if path.is_dir():
        return _limited(_walk(path), str(path))
    if not path.is_file():
        raise InputError("no such file or folder", Location(str(path)))
    if path.suffix.lower() == ".zip":
        return _limited(_members(path, str(path)), str(path))
    return [Upload((path.name,), partial(_open, path))]


def _limited(uploads: Iterable[Upload], name: str) -> list[Upload]:
    found = []
    for upload in uploads:
        if not any(map(_left_by_tools, upload.parts)):
            found.append(upload)
        if len(found) > LISTED_FILES:
            raise InputError(f"more than {LISTED_FILES:,} files", Location(name))
    return sorted(found, key=lambda upload: upload.parts)


def _left_by_tools(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _walk(root: Path) -> Iterator[Upload]:
    for folder, folders, names in os.walk(root, onerror=_raise):
        folders[:] = [name for name in folders if not _left_by_tools(name)]
        for path in (Path(folder, name) for name in (*folders, *names)):
            shown = os.fsencode(path.relative_to(root)).decode(errors="replace")
            if path.is_symlink():
                yield Upload(Path(shown).parts, None)
            elif path.is_file():
                yield Upload(Path(shown).parts, partial(_open, path))


def _raise(error: OSError) -> None:
    raise error


def _members(file: Path | IO[bytes], name: str) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS as error:
        raise InputError(f"not a zip archive: {error}", Location(name)) from None
    for member in archive.infolist():
        steps = member.filename.replace("\\", "/").split("/")
        parts = tuple(step for step in steps if step not in ("", ".", ".."))
        if parts and steps[-1]:
            yield Upload(parts, partial(_unpack, archive, member))


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # With other methods, `zipfile` expands a block whole, however large that is.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed in the standard way (deflate)")
    return archive.open(member)


def collect(uploads: Iterable[Upload]) -> Submission:
    """Read one student's files, and those in their archives. Too much raises `InputError`."""
    files: dict[str, bytes] = {}
    skipped: list[str] = []
    room, opened = SUBMISSION_BYTES, 0
    waiting = [(upload, 0) for upload in uploads]
    for upload, depth in waiting:
        name = upload.path.lower()
        archive = name.endswith(".zip") and depth < _NESTED_ARCHIVES
        if not upload.open or not (archive or name.endswith(_GRADED)):
            if not name.endswith(_EXPECTED):
                skipped.append(upload.path + ("" if upload.open else " (a link)"))
            continue
        data = upload.read(room)
        room, opened = room - len(data), opened + 1
        if room < 0 or opened > SUBMISSION_FILES or len(waiting) > LISTED_FILES:
            limit = f"{SUBMISSION_BYTES >> 20} MB or {SUBMISSION_FILES} files"
            raise InputError(f"the submission has more than {limit}", Location(upload.path))
        if archive:
            inside = _limited(_members(io.BytesIO(data), upload.path), upload.path)
            waiting += [(replace(x, parts=upload.parts + x.parts), depth + 1) for x in inside]
        else:
            files[upload.path] = data
    more = f" and {len(skipped) - 5} more" if len(skipped) > 5 else ""
    note = f"Not read: {', '.join(skipped[:5])}{more}. Only {', '.join(_GRADED)} files are graded."
    return Submission(files, (note,) if skipped else ())
