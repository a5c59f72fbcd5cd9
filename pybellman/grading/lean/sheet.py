"""The theorems that can be set, in the sheet's order, and those that the sheet gives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from pybellman.claims import Claim
from pybellman.course.catalogue import Result, course
from pybellman.grading.exercises import Material
from pybellman.lean.names import RESERVED
from pybellman.lean.statement import FIELD, MODEL, SPACES, fill, layout, needs_choice, state

_SHEET_ID = re.compile(r"([1-7])\.\d[a-z]?")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True, eq=False)
class Problem:
    """A theorem to prove. An instructor's own claim has no reference `theorems`."""

    id: str
    name: str
    title: str
    statement: Claim | str
    theorems: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()

    @property
    def example(self) -> str | None:
        """The name of the one MDP that it is about, if it is not general."""
        claim = self.statement
        return claim.example.name if isinstance(claim, Claim) and claim.example else None

    @cached_property
    def signature(self) -> str:
        """The binders and the proposition, without a model or a space that it never mentions."""
        claim = self.statement
        if isinstance(claim, str):
            groups = _context(claim, MODEL)
            return "".join(f"\n{x}" for g in groups for x in fill(g, "    ")) + f"\n    {claim}"
        stated = state(claim)
        if claim.example:
            return layout("", [FIELD, stated.binders], stated.conclusion)
        model, rest = stated.binders[: len(MODEL)], stated.binders[len(MODEL) :]
        fields, needed = _context(" ".join([*rest, stated.conclusion]), model)
        return layout("", [fields, (*needed, *rest)], stated.conclusion)

    def declaration(self, keyword: str = "theorem", doc: str = "") -> str:
        """The declaration up to `:=`, for a file that opens `Bellman`."""
        plain = _PLAIN_NAME.fullmatch(self.name) and self.name not in RESERVED
        text = f"{doc}{keyword} {self.name if plain else f'«{self.name}»'}{self.signature}"
        classical = isinstance(self.statement, Claim) and needs_choice(self.statement)
        return f"open Classical in\n{text}" if classical else text


def _context(text: str, model: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The binders that a statement needs: those of its field and spaces, and those of its model."""
    words = set(re.findall(r"[\w']+", text))
    if "M" in words and not re.search(r"[∃∀] M :", text):
        return FIELD + SPACES, model
    spaces = [space for space in "SA" if space in words]
    binders = [f"{{{' '.join(spaces)} : Type}}"] * bool(spaces)
    return (*FIELD, *binders, *(x for x in SPACES[1:] if x[-2] in spaces)), ()


def problems(material: Material) -> tuple[Problem, ...]:
    """The sheet's exercises, and then the instructor's claims."""
    return (*sheet(), *(Problem(x.name, x.name, x.name, x) for x in material.claims))


@cache
def sheet() -> tuple[Problem, ...]:
    """The sheet's exercises."""
    results = sorted(_exercises(), key=lambda result: result.id)
    return tuple(Problem(x.id, x.name, x.title, x.statement, x.theorems, x.hints) for x in results)


def _exercises() -> Iterator[Result]:
    """Each section has the page of its number. An exercise with a page of its own comes first under
    its heading there, and what follows it is commentary."""
    seen = set()
    for result in course().results:
        if (match := _SHEET_ID.fullmatch(result.id)) and not result.refutes:
            at_home = Path(result.where.file).name.startswith(f"0{match[1]}")
            if at_home or (result.id[-1].isdigit() and result.id not in seen):
                yield result
            seen.add(result.id)


def givens() -> list[Result]:
    """The theorems and facts that the sheet states without proof, such as Banach's."""
    first = {result.id: result for result in reversed(course().results)}
    return [x for x in reversed(first.values()) if x.id[0] in "TF" and _SHEET_ID.match(x.id[1:])]
