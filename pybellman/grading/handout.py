"""The handout: each kind's files, with instructions."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from pybellman.claims.outline import statement_only
from pybellman.errors import InputError, Location
from pybellman.grading.exercises import CLAIMS_FILE, Kind, grader
from pybellman.grading.syllabus import Syllabus

COURSE_FILE = "course.toml"

_TASKS = {
    Kind.LEAN: "`lean/`: open this folder in an editor with Lean 4, and replace each `sorry`.",
    Kind.PROOF: "`proofs/`: write the steps of each proof above its last `assert`.",
    Kind.ANSWER: "`proofs/answers.py`: fill in each formula or construction.",
    Kind.CODE: "`code/`: complete each function.",
}
_README = """# {title}

{tasks}

Exercises are recognised by their names, so keep those; files can be renamed, split or joined.
Check your work at any time, all of it or one file:

```sh
pybellman grade .{options}
```

`pybellman hint {example}{options}` gives one hint for an exercise, and says how to get the next.
"""


def handout_files(syllabus: Syllabus, solved: bool = False) -> dict[str, str]:
    """The text of each file, by its path. Unless `solved`, none contains a solution."""
    kinds = syllabus.by_kind()
    options = f" --course {COURSE_FILE}"
    files = {
        "README.md": _README.format(
            title=" ".join(syllabus.title.split()),
            tasks="\n".join(f"- {_TASKS[kind]}" for kind in kinds),
            example=next(iter(syllabus.points)).name,
            options=options,
        ),
        **course_files(syllabus),
    }
    for kind, chosen in kinds.items():
        files |= grader(kind).handout(syllabus.material, chosen, solved)
    return files


def course_files(syllabus: Syllabus) -> dict[str, str]:
    """A course file for the same syllabus, and the instructor's claims without their proofs."""
    claims = syllabus.material.claims
    settings = {"title": syllabus.title, "style": syllabus.material.style}
    settings |= {"claims": CLAIMS_FILE} if claims else {}
    lines = [f"{key} = {_quoted(value)}" for key, value in settings.items()]
    for kind, chosen in syllabus.by_kind().items():
        lines += ["", f"[{kind}]", *(f"{_quoted(x.name)} = {syllabus.points[x]}" for x in chosen)]
    files = {COURSE_FILE: "\n".join(lines) + "\n"}
    if claims:
        files[CLAIMS_FILE] = "\n\n\n".join(map(statement_only, claims)) + "\n"
    return files


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def write_files(folder: Path, files: Mapping[str, str]) -> list[str]:
    """Write the files that are missing, and list them. If any has been changed, write nothing."""
    new = [name for name in files if not (folder / name).exists()]
    changed = [x for x in files if x not in new and (folder / x).read_bytes() != files[x].encode()]
    if changed:
        more = f", as do {len(changed) - 1} more files" if changed[1:] else ""
        cause = f"this file exists and differs from the handout's{more}; nothing was written"
        raise InputError(cause, Location(str(folder / changed[0])), "choose an empty folder")
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(files[name].encode())
    return new
