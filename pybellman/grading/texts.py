"""The Python text in a submission, parsed and never run."""

from __future__ import annotations

import ast
from collections.abc import Collection
from dataclasses import dataclass

from pybellman.claims import Rejected
from pybellman.claims.parser import top_level
from pybellman.claims.sources import Source, sources_of
from pybellman.errors import InputError
from pybellman.grading.exercises import Submission

Function = tuple[ast.FunctionDef, Source]


@dataclass(frozen=True)
class Texts:
    """Each file's Python text: all of a `.py` file, or its fences or cells."""

    files: dict[str, list[Source]]
    notes: tuple[str, ...]
    """Why the other files can't be read."""

    @staticmethod
    def of(submission: Submission) -> Texts:
        """The text of a submission."""
        files, notes = {}, []
        for path, data in submission.with_suffix(".py", ".md", ".ipynb").items():
            try:
                files[path] = sources_of(data.decode("utf-8-sig"), path)
            except UnicodeDecodeError:
                notes.append(f"{path}: not read, because it is not UTF-8 text; save it as UTF-8")
            except InputError as error:
                notes.append(str(error))
        return Texts(files, tuple(notes))

    def functions(self, names: Collection[str]) -> dict[str, list[Function | Rejected]]:
        """For each name, its last definition in each file that has one, or why it doesn't parse."""
        found: dict[str, list[Function | Rejected]] = {}
        for sources in self.files.values():
            last: dict[str | None, Function | Rejected] = {}
            for source in sources:
                for item in top_level(source) if any(x in source.text for x in names) else ():
                    last[item.name if isinstance(item, Rejected) else item[0].name] = item
            for name in names:
                found.setdefault(name, []).extend([last[name]] if name in last else [])
        return found
