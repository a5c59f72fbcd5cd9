"""The course file: which exercises are set, and for how many points.

    title = "Week 3"
    style = "cs234"
    claims = "extra.py"

    [lean]
    "3" = 1
    "3.2" = 4

A key in a kind's table is a section, an id, a name or `all`, and gives its points to each exercise
that it names; later keys override earlier ones. With no such table, everything is set for 1 point.
"""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pybellman.claims import Claim, Rejected, read_claims
from pybellman.claims.scope import suggestion
from pybellman.claims.sources import read_text
from pybellman.course.catalogue import course, is_named
from pybellman.errors import InputError, Location
from pybellman.grading.exercises import Exercise, Kind, Material, grader

_SETTINGS = ("title", "style", "claims")
_TITLE = "Finite Markov decision processes"


@dataclass(frozen=True)
class Syllabus:
    """The exercises that are set, with their points."""

    title: str
    material: Material
    points: Mapping[Exercise, float]
    sources: tuple[Path, ...] = ()
    """The instructor's files that it was read from."""

    def by_kind(self) -> dict[Kind, list[Exercise]]:
        """The exercises of each kind that has some."""
        groups = {kind: [x for x in self.points if x.kind is kind] for kind in Kind}
        return {kind: group for kind, group in groups.items() if group}


def load_syllabus(path: Path | None = None, style: str | None = None) -> Syllabus:
    """The course file's syllabus, or the whole course. `style` overrides the file's."""
    text = read_text(path) if path else ""

    def problem(key: str, cause: str, hint: str | None = None, table: str = "") -> InputError:
        after = _line_of(table, text) if table else None
        return InputError(cause, Location(str(path), _line_of(key, text, after or 0)), hint)

    try:
        settings = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}", Location(str(path))) from None
    for key, value in settings.items():
        if key not in (*_SETTINGS, *Kind):
            hint = suggestion(key, (*_SETTINGS, *Kind))
            raise problem(key, f"unknown setting `{key}`", hint or f"kinds are {', '.join(Kind)}")
        if not isinstance(value, str if key in _SETTINGS else dict):
            shape = f'{key} = "…"' if key in _SETTINGS else f"[{key}], then lines such as all = 1"
            raise problem(key, f"`{key}` has the wrong form", f"write {shape}")

    sources = [path] if path else []
    if path and "claims" in settings:
        sources.append(path.parent / settings["claims"])
    claims = _own_claims(sources[1]) if len(sources) > 1 else ()
    material = Material((style or settings.get("style", Material.style)).lower(), claims)
    tables = {kind: settings[kind] for kind in Kind if kind in settings}
    points: dict[Exercise, float] = {}
    for kind, table in (tables or {kind: {"all": 1} for kind in Kind}).items():
        offered = grader(kind).exercises(material)
        given: dict[Exercise, float] = {}
        for key, value in _flat(table):
            if type(value) not in (int, float) or not 0 <= value < math.inf:
                cause = f"the points for `{key}` must be a number, 0 or more"
                raise problem(key, cause, table=kind)
            named = [x for x in offered if key.lower() == "all" or is_named(x.id, x.name, key)]
            if not named:
                ids = ", ".join(dict.fromkeys(x.id for x in offered))
                cause = f"there is no {kind} exercise `{key}`"
                raise problem(key, cause, f"the ids are {ids}", kind)
            given |= dict.fromkeys(named, value)
        points |= {x: given[x] for x in offered if given.get(x)}
    if not points:
        raise InputError("this course file sets no exercises", Location(str(path)))
    return Syllabus(settings.get("title", _TITLE), material, points, tuple(sources))


def _line_of(key: str, text: str, after: int = 0) -> int | None:
    """The first line past `after` that sets a key or opens its table."""
    start = re.compile(rf"""\s*[\["']*{re.escape(key)}["']?\s*[=\]]""", re.IGNORECASE)
    lines = enumerate(text.split("\n")[after:], after + 1)
    return next((i for i, line in lines if start.match(line)), None)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `3.2` as a table `3` with a key `2`."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _own_claims(path: Path) -> tuple[Claim, ...]:
    known = {x.name: x.statement for x in course().results if isinstance(x.statement, Claim)}
    claims = []
    for found in read_claims(path, known):
        if isinstance(found, Rejected):
            raise found.error
        if found.name in course().by_name:
            raise InputError(f"the course already has a result `{found.name}`", found.where)
        claims.append(found)
    return tuple(claims)
