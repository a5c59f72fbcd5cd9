"""The handout's lake project: the support library, and one file of exercises."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import groupby

from pybellman.errors import ToolError
from pybellman.grading.lean.excerpts import closure
from pybellman.grading.lean.sheet import Problem, givens
from pybellman.grading.lean.support import GIVEN, ROOT, Support
from pybellman.lean.binding import TACTIC, closing_tactic
from pybellman.lean.pieces import header
from pybellman.lean.sources import path_of
from pybellman.lean.workspace import Workspace

EXERCISES = "Exercises"

_SPELL = "Tools.Spell"
_SPELL_SECONDS = 900
_NO_SOLUTION = "-- The library has no proof of a claim that the course file adds.\nsorry"
_LAKEFILE = f"""name = "exercises"
defaultTargets = ["{EXERCISES}"]

[leanOptions]
autoImplicit = false

[[lean_lib]]
name = "{ROOT}"

[[lean_lib]]
name = "{EXERCISES}"
"""
_PREFACE = """import {root}

/-!
# Exercises

Replace each `sorry` with a proof. Keep each theorem's name and statement.

* A proof may use any theorem above it, even one that you have left unproved, but none below it.
* Add lemmas and definitions of your own as you need them.
* `{root}/` has the definitions and the basic lemmas: start with `{root}/MDP/Defs.lean`. Your
  changes to that folder are not graded.
* `{given}` has what the sheet gives you: {givens}.
* `grind` does linear arithmetic and algebra. It needs to be told the signs of products.
* `pybellman hint NAME` gives a hint for the theorem of that name.
-/

open {root}

"""


def project(support: Support, workspace: Workspace) -> dict[str, str]:
    """Every file but the exercises, by its path."""
    return {
        "lakefile.toml": _LAKEFILE,
        "lean-toolchain": f"leanprover/lean4:v{workspace.toolchain.version}\n",
        **support.files(),
    }


def exercises_file(problems: Sequence[Problem], names: set[str], proofs: dict[str, str]) -> str:
    """The theorems called `names`, among the earlier ones that they may use.

    `proofs` has, for some of them, the whole text that takes the place of the blank theorem.
    Results about an MDP that no set theorem is about are left out, as they give away answers.
    """
    last = max(i for i, problem in enumerate(problems) if problem.name in names)
    given = ", ".join(result.id for result in givens())
    parts = [_PREFACE.format(root=ROOT, given=path_of(GIVEN).as_posix(), givens=given)]
    examples = {None, *(problem.example for problem in problems if problem.name in names)}
    for problem in (x for x in problems[: last + 1] if x.example in examples):
        text = proofs.get(problem.name) or _theorem(problem, problem.name in names, "sorry")
        parts.append(_placed(problem, text))
    return "".join(parts).rstrip() + "\n"


def statements_file(problems: Sequence[Problem]) -> str:
    """The assigned statements as the grader reads them: each is the type of an axiom."""
    return header([ROOT]) + "".join(_placed(x, x.declaration("axiom")) for x in problems)


def _placed(problem: Problem, text: str) -> str:
    """An instructor's claim is in a namespace, since Lean may already have its name."""
    return f"{text}\n\n" if problem.theorems else f"namespace Course\n\n{text}\n\nend Course\n\n"


def _theorem(problem: Problem, is_set: bool, proof: str) -> str:
    title = f"**Exercise {problem.id}.** {problem.title}." if problem.theorems else "**Exercise.**"
    doc = title if is_set else f"{title} It is not set, and you may use it."
    safe = doc.replace("-/", "- /").replace("/-", "/ -")
    head = problem.declaration(doc=f"/-- {safe} -/\n")
    return f"{head} := by\n{textwrap.indent(proof, '  ')}"


def solutions(
    problems: Sequence[Problem], names: set[str], support: Support, workspace: Workspace
) -> dict[str, str]:
    """Each solved theorem. The first of a section comes after the lemmas that the section needs."""
    solvable = [problem for problem in problems if problem.theorems and problem.name in names]
    proofs = zip(solvable, _proofs(solvable, workspace), strict=True)
    texts = {problem.name: _theorem(problem, True, proof) for problem, proof in proofs}
    library, present = support.library, support.usable
    for _, group in groupby(solvable, lambda problem: problem.id.partition(".")[0]):
        section = list(group)
        lemmas = closure((library.theorem(y) for x in section for y in x.theorems), present)
        present |= lemmas
        texts[section[0].name] = library.sections(lemmas) + texts[section[0].name]
    for problem in problems:
        if problem.name in names and not problem.theorems:
            texts[problem.name] = _theorem(problem, True, _NO_SOLUTION)
    return texts


def _proofs(problems: Sequence[Problem], workspace: Workspace) -> list[str]:
    """For each problem, a plain proof from its reference theorems."""
    workspace.progress("Writing out the Lean solutions")
    modules = workspace.build().modules
    text = header([*modules, TACTIC, _SPELL]) + "".join(
        f"{x.declaration()} := by\n  spell {closing_tactic(x.theorems)}\n\n" for x in problems
    )
    run = workspace.run(text, _SPELL_SECONDS)
    if not run.ok:
        raise ToolError("\n".join(["could not write out the solutions:", *map(str, run.errors)]))
    return [
        x.text for x in sorted(run.messages, key=lambda x: x.line) if x.text.startswith("exact")
    ]
