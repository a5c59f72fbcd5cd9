"""Whose each file is, in a class's folder or a Canvas, Moodle or Gradescope download."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from pybellman.errors import InputError, Location
from pybellman.grading.uploads import SUBMISSION_BYTES, Upload

_CANVAS = re.compile(
    r"(?P<name>[^_]*)(?P<late>_(?:LATE|late))?_(?P<id>\d+)_(?:\d+_.+|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_.*)?")
_GRADESCOPE = re.compile(r"(?P<id>submission_\d+)")
_METADATA = "submission_metadata.yml"
_HANDOUT_FOLDERS = ("lean", "proofs", "code")


@dataclass(frozen=True)
class Student:
    """A name and an id as the platform gives them."""

    name: str
    id: str = ""
    email: str = ""
    late: bool = False


@dataclass(frozen=True)
class Entry:
    """One submission in a class. A group's has several students."""

    students: tuple[Student, ...]
    uploads: tuple[Upload, ...]

    @property
    def label(self) -> str:
        """Who it is from."""
        return ", ".join(f"{student.name} {student.id}".strip() for student in self.students)


def looks_like_class(uploads: Sequence[Upload]) -> bool:
    """Whether the files are named as a platform names a class's downloads."""
    uploads = _unwrapped(uploads)
    tops = {upload.parts[0] for upload in uploads} - {_METADATA}
    owners = [match["id"] for top in tops if (match := _platform_name(top))]
    return len(set(owners)) > 1 and 2 * len(owners) > len(tops)


def repeated_file(uploads: Sequence[Upload]) -> str | None:
    """A file that several top folders have, which suggests several students' work."""
    inner = (x.parts[1:] for x in _unwrapped(uploads) if x.parts[0] not in _HANDOUT_FOLDERS)
    graded = Counter(
        parts for parts in inner if parts and parts[-1].endswith((".lean", ".py", ".ipynb"))
    )
    return next(("/".join(parts) for parts, count in graded.items() if count > 1), None)


def split_class(uploads: Sequence[Upload]) -> list[Entry]:
    """One entry for each student: by the platform's names, or for each top folder or file."""
    uploads = _unwrapped(uploads)
    submitters = _submitters(uploads)
    groups: dict[str, list[Upload]] = {}
    students: dict[str, tuple[Student, ...]] = {}
    for upload in uploads:
        top = upload.parts[0]
        if upload.parts == (_METADATA,):
            continue
        if match := _platform_name(top):
            key, found = match["id"], match.groupdict()
            student = Student(found.get("name", key), key, late=bool(found.get("late")))
        else:
            key = top if len(upload.parts) > 1 else PurePosixPath(top).stem
            student = Student(key)
        if key not in students or student.late:
            students[key] = submitters(key) or (student,)
        groups.setdefault(key, []).append(replace(upload, parts=upload.parts[1:] or upload.parts))
    return [Entry(students[key], tuple(files)) for key, files in groups.items()]


def _platform_name(name: str) -> re.Match[str] | None:
    return _MOODLE.fullmatch(name) or _GRADESCOPE.fullmatch(name) or _CANVAS.fullmatch(name)


def _unwrapped(uploads: Sequence[Upload]) -> Sequence[Upload]:
    """The files without a folder that holds them all, unless it is one student's."""
    while uploads and len({x.parts[0] for x in uploads}) == 1:
        inside = {x.parts[1] for x in uploads if len(x.parts) > 1}
        if not inside or _platform_name(uploads[0].parts[0]) or inside & set(_HANDOUT_FOLDERS):
            break
        if all(len(x.parts) == 2 for x in uploads) and len(inside) == 1:
            break
        uploads = [replace(x, parts=x.parts[1:]) for x in uploads if len(x.parts) > 1]
    return uploads


def _submitters(uploads: Sequence[Upload]) -> Callable[[str], tuple[Student, ...]]:
    """Looks up a submission's students in Gradescope's metadata, if there is any."""
    import yaml

    listing = next((x for x in uploads if x.parts == (_METADATA,) and x.open), None)
    try:
        # The base loader makes only strings, lists and mappings, whatever the tags say.
        data = yaml.load(listing.read(SUBMISSION_BYTES), yaml.BaseLoader) if listing else {}
        found = {
            key: tuple(
                Student(_text(x, ":name"), _text(x, ":sid"), _text(x, ":email"))
                for x in record[":submitters"]
            )
            for key, record in data.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"not Gradescope's metadata: {error}", Location(_METADATA)) from None
    return lambda key: found.get(key, ())


def _text(record: dict[str, object], field: str) -> str:
    value = record.get(field, "")
    if not isinstance(value, str):
        raise TypeError("a student's name, id and email must be text")
    return value
