"""Lean exercises: the sheet's theorems, proved on top of a library that has no solutions.

- `sheet` lists the theorems. `excerpts` and `support` cut the students' library from the real one,
  and `project` makes the handout. `kit` builds what grading needs.
- `files` orders a submission's files, `running` has Lean read them, and `marking` gives the marks.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence

from pybellman.grading.exercises import Conditions, Exercise, Kind, Marks, Material, Submission
from pybellman.grading.lean.sheet import problems


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def exercises(material: Material) -> list[Exercise]:
    """One for each of the sheet's results and each of the instructor's claims."""
    return [Exercise(Kind.LEAN, x.id, x.name, x.title, x.hints) for x in problems(material)]


def handout(material: Material, chosen: Sequence[Exercise], solved: bool) -> dict[str, str]:
    """A lake project. The instructor's own claims have no Lean solution, and stay blank."""
    from pybellman.grading.lean import project
    from pybellman.grading.lean.excerpts import read_library
    from pybellman.grading.lean.support import derive
    from pybellman.lean.workspace import Workspace

    workspace = Workspace(progress=_say)
    support = derive(read_library(workspace))
    offered, names = problems(material), {exercise.name for exercise in chosen}
    proofs = project.solutions(offered, names, support, workspace) if solved else {}
    files = project.project(support, workspace)
    files[f"{project.EXERCISES}.lean"] = project.exercises_file(offered, names, proofs)
    return {f"lean/{path}": text for path, text in files.items()}


def prepare(material: Material, progress: Callable[[str], None]) -> None:
    """Compile the grader, and build the students' library and the assigned statements."""
    from pybellman.grading.lean.kit import prepare_kit

    prepare_kit(problems(material), progress)


def grade(
    material: Material, chosen: Sequence[Exercise], submission: Submission, conditions: Conditions
) -> Marks:
    """Mark each theorem. Lean is started only if some file seems to have one of them."""
    if not (files := submission.with_suffix(".lean")):
        return Marks()
    from pybellman.grading.lean.files import arrange, decoded
    from pybellman.grading.lean.kit import prepare_kit
    from pybellman.grading.lean.marking import Marker
    from pybellman.grading.lean.project import EXERCISES, exercises_file
    from pybellman.grading.lean.running import run

    offered, names = problems(material), [exercise.name for exercise in chosen]
    blank = {EXERCISES: lambda: exercises_file(offered, set(names), {})}
    texts, unread = decoded(files)
    sources, notes = arrange(texts, names, blank)
    if not sources:
        return Marks({}, (*unread, *notes), bool(unread))
    kit = prepare_kit(offered, _say)
    marker = Marker(offered, sources, run(kit, sources, conditions))
    marks = {name: marker.mark(name) for name in names}
    return Marks(marks, (*unread, *notes, *marker.notes()), bool(unread))
