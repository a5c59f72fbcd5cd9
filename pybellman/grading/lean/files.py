"""Which of a submission's Lean files are run, and in what order."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from pybellman.lean.sources import header_imports

FILE_BYTES = 1 << 20
MOST_SOURCES = 200

_SUPPORT = "Bellman"
_DECLARED = re.compile(
    r"\b(?:theorem|lemma|def|abbrev|instance|opaque|axiom)"
    r"(?:\s|--[^\n]*+|/-(?:(?!-/)[\s\S]){0,2000}+-/)++([\w.«»'!?]+)"
)


@dataclass(frozen=True)
class Source:
    """A file to run. It starts with the declarations of the source at the place `after`."""

    path: str
    text: str
    after: int | None


def declared_names(text: str) -> set[str]:
    """The last part of every name that the text seems to declare. Lean has the final word."""
    names = (name.rstrip(".").rpartition(".")[2] for name in _DECLARED.findall(text))
    return {name.strip("«»") for name in names}


def arrange(
    files: Mapping[str, str], names: Collection[str], handout: Mapping[str, Callable[[], str]]
) -> tuple[list[Source], list[str]]:
    """Each file that seems to declare one of `names`, after those it imports; and some notes.

    `handout` has the modules that stand in for the student's own copy, if that is absent.
    """
    texts, notes = dict(files), []
    wanted = [path for path, text in texts.items() if not declared_names(text).isdisjoint(names)]

    @cache
    def imports(path: str) -> list[str]:
        found = []
        for module in header_imports(texts[path]):
            if module.split(".")[0] in (_SUPPORT, "Init"):
                continue
            if match := _resolve(module, path, texts):
                found.append(match)
            elif module in handout:
                found.append(f"the handout's {module}")
                texts[found[-1]] = handout[module]()
            else:
                notes.append(f"{path}: left out `import {module}`, which is not one of your files")
        return found

    def chain(path: str, seen: set[str]) -> list[str]:
        if path in seen:
            return []
        seen.add(path)
        return [*(x for other in imports(path) for x in chain(other, seen)), path]

    places: dict[tuple[int | None, str], int] = {}
    for paths in sorted((chain(path, set()) for path in wanted), key=len, reverse=True):
        if any(path == paths[-1] for _, path in places):
            continue
        if len(places) + len(paths) > MOST_SOURCES:
            notes.append(f"{paths[-1]}: not run, as that would make more than {MOST_SOURCES} files")
            continue
        after = None
        for path in paths:
            after = places.setdefault((after, path), len(places))
    return [Source(path, texts[path], after) for after, path in places], notes


def decoded(files: Mapping[str, bytes]) -> tuple[dict[str, str], list[str]]:
    """The text of each file that can be read, and why the others can't."""
    texts, notes = {}, []
    for path, data in files.items():
        if len(data) > FILE_BYTES:
            notes.append(f"{path}: not read, because it has more than {FILE_BYTES >> 20} MB")
            continue
        try:
            texts[path] = data.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            notes.append(f"{path}: not read, because it is not UTF-8 text; save it as UTF-8")
    return texts, notes


def _resolve(module: str, importer: str, paths: Collection[str]) -> str | None:
    """The file that an import means. Uploads often lose their folders, and platforms add to their
    names, so this is the best match, and among equals the nearest to the importer."""
    wanted, here = module.lower().split("."), PurePosixPath(importer).parts
    renamed = re.compile(rf"(.*_)?{re.escape(wanted[-1])}( ?\(\d+\)|-\d+)?")

    def rank(path: str) -> tuple[int, int]:
        steps = PurePosixPath(path.lower()).with_suffix("").parts
        return _shared(steps[::-1], tuple(wanted[::-1])), _shared(PurePosixPath(path).parts, here)

    matches = (
        x for x in paths if x != importer and renamed.fullmatch(PurePosixPath(x).stem.lower())
    )
    return max(matches, key=rank, default=None)


def _shared(first: tuple[str, ...], second: tuple[str, ...]) -> int:
    """The length of the common start."""
    different = (i for i, (x, y) in enumerate(zip(first, second, strict=False)) if x != y)
    return next(different, min(len(first), len(second)))
