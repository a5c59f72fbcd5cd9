"""Code exercises: a student's functions are run on many MDPs, with the theorems as the oracle.

- `styles` lists the functions, `solutions` has them solved, and `stubs` derives the blank ones.
- `cases` makes the MDPs, `oracle` judges a result, and `hunt` finds the smallest failure.
- `files` finds the functions, and `session` runs them in `worker`, which calls them by `arguments`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pybellman.grading.code.stubs import module_text
from pybellman.grading.code.styles import HINTS, UPDATE, signatures
from pybellman.grading.exercises import Conditions, Exercise, Kind, Marks, Material, Submission


def exercises(material: Material) -> list[Exercise]:
    """One for each function of the style."""
    found = signatures(material.style).items()
    return [Exercise(Kind.CODE, name, name, x.task.value, HINTS[x.task]) for name, x in found]


def handout(material: Material, chosen: Sequence[Exercise], solved: bool) -> dict[str, str]:
    """The planning functions in one file, and the learning update in another."""
    names = {exercise.name for exercise in chosen}
    parts = {
        "planning": (material.style, names - {UPDATE.name}),
        "learning": ("learning", names & {UPDATE.name}),
    }
    return {
        f"code/{file}.py": module_text(*part, solved) for file, part in parts.items() if part[1]
    }


def prepare(material: Material, progress: Callable[[str], None]) -> None:
    """Code needs no build, so this only makes sure that the style exists."""
    signatures(material.style)


def grade(
    material: Material, chosen: Sequence[Exercise], submission: Submission, conditions: Conditions
) -> Marks:
    """Mark each function that the submission attempts."""
    from pybellman.grading.code.marking import mark_functions

    wanted = [signatures(material.style)[exercise.name] for exercise in chosen]
    return mark_functions(wanted, submission, conditions)
