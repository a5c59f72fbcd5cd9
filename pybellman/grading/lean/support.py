"""The support library: what students may import, cut from the real library.

It has the definitions and the foundations. It has no exercise's reference theorem, and nothing that
rests on one. A module that solves an exercise, or imports one that does, has results in other forms
too. Of such a module only the definitions that statements need are kept, with the lemmas that spell
them out. The given theorems keep their proofs, but the steps that would give an exercise away are
private.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pybellman.claims.words import WORDS
from pybellman.errors import ToolError
from pybellman.grading.lean.excerpts import Command, Library, Role, closure
from pybellman.grading.lean.sheet import givens, sheet
from pybellman.lean.sources import path_of
from pybellman.mdp.examples import EXAMPLES

ROOT = "Bellman"
GIVEN = "Bellman.Given"

FIXED_POINT_FORMS = (
    "Contracting.apply_fixedPoint",
    "Contracting.fixedPoint_eq",
    "Contracting.tendsto_iterate_fixedPoint",
)
"""Banach's theorem as it applies to `fixedPoint`, by which V* is defined."""

_FOUNDATION = "Bellman.Foundation."
# Foundations that are exercises in another form: those about every contraction are sections 3 and
# 5, and the other is 3.1 without its absolute values.
_GENERAL_FORMS = ("Bellman.Contracting.", "Bellman.iSup_sub_iSup_le")
_SPELLS_OUT = re.compile(r":=\s+rfl$|^@\[simp|^theorem is[A-Z]|^instance", re.MULTILINE)
_GIVEN_TITLE = (
    "/-!\n# The given theorems\n\nThe sheet states these without proof, and you may use them:\n\n"
)


@dataclass(frozen=True)
class Support:
    """The commands that are handed out. Those in `given` are moved to a module of their own."""

    library: Library
    kept: set[Command]
    given: set[Command]
    private: set[Command]

    @property
    def usable(self) -> set[Command]:
        """What a student's file can name."""
        return {x for x in self.kept | self.given if not (x.private or x in self.private)}

    def files(self) -> dict[str, str]:
        """The source of each module, by its path."""
        library = self.library
        modules = [x for x, all_ in library.commands.items() if self.kept.intersection(all_)]

        def imports(wanted: set[str]) -> str:
            below = library.below(wanted).intersection(modules)
            implied = library.below(y for x in below for y in library.imports[x])
            return "".join(f"import {x}\n" for x in modules if x in below - implied)

        texts = {}
        for module in modules:
            commands = library.commands[module]
            chosen = self.kept.intersection(commands)
            if chosen.issuperset(_content(commands)):
                chosen |= {x for x in commands if x.text.startswith("/-")}
            body = library.excerpt(module, chosen)
            texts[module] = f"{imports(set(library.imports[module]))}\n{body}"
        names = "".join(f"* `{name}`\n" for name in _given_names())
        texts[GIVEN] = (
            f"{imports({x.module for x in self.given})}\n{_GIVEN_TITLE}{names}-/\n\n"
            + library.sections(self.given, self.private)
        )
        texts[ROOT] = "".join(f"import {module}\n" for module in texts)
        return {path_of(x).as_posix(): f"{text.strip()}\n" for x, text in texts.items()}


def derive(library: Library) -> Support:
    """The support library for the whole sheet."""
    references = {library.theorem(name) for problem in sheet() for name in problem.theorems}
    stated = set(map(library.theorem, _given_names()))
    words = _definitions_named(library)
    of_sheet = library.below(x.module for x in references | stated)
    modules = library.below(of_sheet | {x.module for x in words})
    solving = {x.module for x in references if not x.module.startswith(_FOUNDATION)}

    barred: set[Command] = set()
    basic, optional = [], []
    for module in filter(modules.__contains__, library.commands):
        if solving.intersection(library.imports[module]) or module not in of_sheet:
            solving.add(module)
        for command in _content(library.commands[module]):
            general = command.role is Role.THEOREM and command.names[0].startswith(_GENERAL_FORMS)
            if command in references or general or command.uses & barred:
                barred.add(command)
            elif module not in solving or command in words:
                basic.append(command)
            elif _SPELLS_OUT.search(command.text):
                optional.append(command)
    kept = closure(basic)
    for command in optional:
        needs = closure(command.uses - {command}, kept)
        if all(x.module == command.module and x.role is Role.THEOREM for x in needs):
            kept |= {command, *needs}
    # A given theorem is moved with the private lemmas that it needs, as no other module sees them.
    given = closure(stated, {x for x in kept if not x.private})
    if spoiled := (given & references) | (words - kept):
        names = ", ".join(sorted(command.names[0] for command in spoiled))
        raise ToolError(f"the handout can't be kept apart from the solutions, because of {names}")
    return Support(library, kept, given, {x for x in given - stated if x.role is Role.THEOREM})


def _content(commands: list[Command]) -> Iterator[Command]:
    return (x for x in commands if x.role in (Role.THEOREM, Role.DEFINITION))


def _given_names() -> list[str]:
    return [*(name for result in givens() for name in result.theorems), *FIXED_POINT_FORMS]


def _definitions_named(library: Library) -> set[Command]:
    """The definitions that the statements, the claim language's words and its examples name."""
    spellings = [x.lean for x in WORDS.values()] + [x.lean for x in EXAMPLES.values()]
    spellings += (x.statement for x in sheet() if isinstance(x.statement, str))
    names = re.findall(r"[A-Za-z][\w.]*", re.sub(r"\{\w*\}|\bM\.", " ", " ".join(spellings)))
    found = (library.declared.get(f"{x}.{y}") for x in (ROOT, f"{ROOT}.MDP") for y in names)
    return {command for command in found if command}
