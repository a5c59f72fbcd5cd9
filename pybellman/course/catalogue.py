"""The catalogue: every result of the course, read from the pages in `proofs/`.

A result is a `python` fence with one claim, or a `lean` fence with one theorem's statement where
the claim language can't say it. It stands under a heading `## ID Title`, and a list follows it:

- Lean: `theorem`, `theorem`    the library's theorems that prove it
- Checked through: `claim`      the finite consequence that stands in for a limit
- Experiment: `name`            a seeded numerical experiment, from `experiments`
- Not for z3: reason            why z3 has nothing to check
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from pybellman.claims import Claim, Rejected, parse_claims
from pybellman.claims.rewrite import subterms
from pybellman.claims.sources import Source, read_text
from pybellman.claims.terms import Tendsto
from pybellman.errors import InputError, Location
from pybellman.resources import PROOFS_DIR

_HEADING = re.compile(r"([A-Z]?\d+(?:\.\d+)?[a-z]?) +(.+)")
_THEOREM = re.compile(r"theorem\s+(\S+)\s+(.+)", re.DOTALL)
_FIELDS = ("Lean", "Checked through", "Experiment", "Not for z3")


@dataclass(frozen=True, eq=False)
class Result:
    """One statement of the course. Several can share an id."""

    id: str
    name: str
    title: str
    statement: Claim | str
    """A claim, or the binders and proposition of a Lean theorem."""
    theorems: tuple[str, ...]
    where: Location
    through: str | None = None
    experiments: tuple[str, ...] = ()
    not_for_z3: str | None = None

    @cached_property
    def finite_claim(self) -> Claim | None:
        """The statement, if it is a claim that numbers can be put into."""
        claim = self.statement
        if not isinstance(claim, Claim):
            return None
        parts = subterms(claim.conclusion, *claim.hypotheses)
        return None if any(isinstance(part, Tendsto) for part in parts) else claim


@dataclass(frozen=True)
class Catalogue:
    """The results, in the order of the pages."""

    results: tuple[Result, ...]

    @cached_property
    def by_name(self) -> dict[str, Result]:
        """Each result by its name."""
        return {result.name: result for result in self.results}

    def select(self, ids: Sequence[str] = ()) -> tuple[Result, ...]:
        """The results with these ids, sections (`3`) or names; all of them if none is given."""
        for wanted in ids:
            if not any(_matches(result, wanted) for result in self.results):
                known = ", ".join(dict.fromkeys(result.id for result in self.results))
                raise InputError(
                    f"the course has no result `{wanted}`", hint=f"its ids are {known}"
                )
        return tuple(x for x in self.results if not ids or any(_matches(x, i) for i in ids))

    def numeric_form(self, result: Result) -> Result:
        """The result that Hypothesis and z3 check for this one: itself, or its consequence."""
        return self.by_name[result.through] if result.through else result

    def lemmas_for(self, result: Result) -> tuple[Claim, ...]:
        """The general claims of earlier ids, so that no result is used to check itself."""
        first = next(i for i, other in enumerate(self.results) if other.id == result.id)
        claims = (other.finite_claim for other in self.results[:first])
        return tuple(claim for claim in claims if claim and not claim.example)


def _matches(result: Result, wanted: str) -> bool:
    number = result.id.rstrip("abcdefghijklmnopqrstuvwxyz")
    section = number.partition(".")[0]
    names = (result.id, number, section, section.lstrip("TF"), result.name)
    return wanted.lower() in (name.lower() for name in names)


@cache
def course() -> Catalogue:
    """The catalogue that comes with the package."""
    return load_catalogue(PROOFS_DIR)


def load_catalogue(folder: Path) -> Catalogue:
    """The catalogue in a folder of pages. A malformed page raises `InputError`."""
    results: dict[str, Result] = {}
    claims: dict[str, Claim] = {}
    for page in sorted(folder.glob("[0-9]*.md")):
        for result in _read_page(page, claims):
            if results.setdefault(result.name, result) is not result:
                raise InputError(f"`{result.name}` is already a result", result.where)
            if isinstance(result.statement, Claim):
                claims[result.name] = result.statement
    if not results:
        raise InputError("no results in this folder", Location(str(folder)))
    for result in results.values():
        _validate(result, results)
    return Catalogue(tuple(results.values()))


def _validate(result: Result, results: dict[str, Result]) -> None:
    if not result.theorems:
        raise InputError("this result names no Lean theorem", result.where, "add - Lean: `name`")
    if result.through:
        if not (result.through in results and results[result.through].finite_claim):
            raise InputError(
                f"`{result.through}` is not a finite claim of the course", result.where
            )
    elif not result.finite_claim and not (result.experiments and result.not_for_z3):
        hint = "give `Checked through`, or both `Experiment` and `Not for z3`"
        raise InputError(
            "this result is not a finite claim, and nothing checks it", result.where, hint
        )


def _read_page(page: Path, known: dict[str, Claim]) -> Iterator[Result]:
    heading = None
    for node in SyntaxTreeNode(MarkdownIt().parse(read_text(page))).children:
        if node.type == "heading" and node.tag in ("h1", "h2"):
            heading = _HEADING.fullmatch(node.children[0].content) if node.tag == "h2" else None
        elif node.type == "fence" and node.info.strip() in ("python", "lean") and node.map:
            where = Location(str(page), node.map[0] + 2)
            if not heading:
                raise InputError("a result must stand under a heading `## ID Title`", where)
            name, statement = _statement(node, where, known)
            fields = _fields(node.next_sibling, where)
            yield Result(
                id=heading[1],
                name=name,
                title=heading[2],
                statement=statement,
                theorems=_quoted(fields.get("Lean")),
                where=where,
                through=next(iter(_quoted(fields.get("Checked through"))), None),
                experiments=_quoted(fields.get("Experiment")),
                not_for_z3=fields.get("Not for z3"),
            )


def _statement(
    fence: SyntaxTreeNode, where: Location, known: dict[str, Claim]
) -> tuple[str, Claim | str]:
    if fence.info.strip() == "lean":
        if not (theorem := _THEOREM.fullmatch(fence.content.strip())):
            raise InputError("expected `theorem name binders : statement`", where)
        return theorem[1], theorem[2]
    found = parse_claims([Source(fence.content, where.file, where.line or 1)], known)
    for claim in found:
        if isinstance(claim, Rejected):
            raise claim.error
        if len(found) == 1:
            return claim.name, claim
    raise InputError("expected one claim in each fence", where)


def _fields(bullets: SyntaxTreeNode | None, where: Location) -> dict[str, str]:
    fields = {}
    for item in bullets.children if bullets and bullets.type == "bullet_list" else ():
        text = " ".join(node.content for node in item.walk() if node.type == "inline")
        key, _, value = text.partition(":")
        if key not in _FIELDS:
            raise InputError(
                f"unknown field `{key}`", where, f"the fields are {', '.join(_FIELDS)}"
            )
        fields[key] = " ".join(value.split())
    return fields


def _quoted(text: str | None) -> tuple[str, ...]:
    return tuple(re.findall(r"`([^`]+)`", text or ""))
