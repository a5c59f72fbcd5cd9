"""The catalogue: every result of the course, read from the pages in `proofs/`.

A result is a `python` fence with one claim, or a `lean` fence with one theorem's statement where
the claim language can't say it. It stands under a heading `## ID Title`, and a list follows it:

- Lean: `theorem`, `theorem`    the library's theorems that prove it
- Checked through: `claim`      the finite claim that stands in for a limit
- Experiment: `name`            a seeded numerical experiment, from `experiments`
- Uses: `claim`                 an earlier part of the same exercise, which z3 may take as a lemma
- Not for z3: reason            why z3 has nothing to check
- Hints:                        a nested list of hints for students, the gentlest first

An erratum is a false statement, written the same way, with this in place of `Lean`:

- Refuted by: `theorem`         the library's counterexample

Its id is its heading's with an `E` in front, and its `statement` is the negation, in Lean. So every
`statement` of the catalogue is a true one, and no erratum can serve as a lemma or be cited.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from pybellman.claims import Claim, Rejected, parse_claims
from pybellman.claims.rewrite import subterms
from pybellman.claims.sources import Source, read_text
from pybellman.claims.terms import Tendsto
from pybellman.course.errata import negation
from pybellman.errors import InputError, Location
from pybellman.resources import PROOFS_DIR

_HEADING = re.compile(r"([A-Z]?\d+(?:\.\d+)?[a-z]?) +(.+)")
_THEOREM = re.compile(r"theorem\s+(\S+)\s+(.+)", re.DOTALL)
_FIELDS = ("Lean", "Refuted by", "Checked through", "Experiment", "Uses", "Not for z3", "Hints")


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
    uses: tuple[str, ...] = ()
    not_for_z3: str | None = None
    hints: tuple[str, ...] = ()
    refutes: Claim | str | None = None
    """For an erratum, the false statement as the page has it."""

    @cached_property
    def finite_claim(self) -> Claim | None:
        """The statement, if it is a claim that numbers can be put into."""
        return _finite(self.statement)

    @cached_property
    def tested_claim(self) -> Claim | None:
        """What the cross-checks put numbers into. For an erratum it is false."""
        return _finite(self.refutes or self.statement)


def _finite(statement: Claim | str) -> Claim | None:
    if not isinstance(statement, Claim):
        return None
    parts = subterms(statement.conclusion, *statement.hypotheses)
    return None if any(isinstance(part, Tendsto) for part in parts) else statement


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
            if not any(is_named(x.id, x.name, wanted) for x in self.results):
                known = ", ".join(dict.fromkeys(result.id for result in self.results))
                raise InputError(
                    f"the course has no result `{wanted}`", hint=f"its ids are {known}"
                )
        return tuple(
            x for x in self.results if not ids or any(is_named(x.id, x.name, i) for i in ids)
        )

    def numeric_form(self, result: Result) -> Result:
        """The result that Hypothesis and z3 check for this one: itself, or its consequence."""
        return self.by_name[result.through] if result.through else result

    def lemmas_for(self, result: Result) -> tuple[Claim, ...]:
        """The general claims of earlier ids, so that no result is used to check itself."""
        first = next(i for i, other in enumerate(self.results) if other.id == result.id)
        claims = (other.finite_claim for other in self.results[:first])
        return tuple(claim for claim in claims if claim and not claim.example)


def is_named(id_: str, name: str, wanted: str) -> bool:
    """Whether `wanted` is this id, the exercise or section that it belongs to, or this name."""
    number = id_.rstrip("abcdefghijklmnopqrstuvwxyz")
    section = number.partition(".")[0]
    names = (id_, number, section, section.lstrip("ETF"), name)
    return wanted.lower() in map(str.lower, names)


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
            for name in result.uses:
                if name not in claims or not results[name].finite_claim:
                    raise InputError(f"`{name}` is not an earlier finite claim", result.where)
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
        target = results.get(result.through)
        if not (target and (target.tested_claim if result.refutes else target.finite_claim)):
            raise InputError(
                f"`{result.through}` is not a finite claim of the course", result.where
            )
    elif not result.tested_claim and not (result.experiments and result.not_for_z3):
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
            result = Result(
                id=heading[1],
                name=name,
                title=heading[2],
                statement=statement,
                theorems=_quoted(fields.get("Lean")),
                where=where,
                through=next(iter(_quoted(fields.get("Checked through"))), None),
                experiments=_quoted(fields.get("Experiment")),
                uses=_quoted(fields.get("Uses")),
                not_for_z3=fields.get("Not for z3"),
                hints=tuple(fields.get("Hints", "").splitlines()),
            )
            yield _erratum(result, fields["Refuted by"]) if "Refuted by" in fields else result


def _erratum(loose: Result, refutations: str) -> Result:
    if loose.theorems:
        raise InputError("a statement can't be both proved and refuted", loose.where)
    return replace(
        loose,
        id="E" + loose.id.removeprefix("E"),
        statement=negation(loose.statement),
        theorems=_quoted(refutations),
        refutes=loose.statement,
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
        lines = (" ".join(node.content.split()) for node in item.walk() if node.type == "inline")
        text = "\n".join(lines)
        key, _, value = text.partition(":")
        if key not in _FIELDS:
            raise InputError(
                f"unknown field `{key}`", where, f"the fields are {', '.join(_FIELDS)}"
            )
        fields[key] = value.strip()
    return fields


def _quoted(text: str | None) -> tuple[str, ...]:
    return tuple(re.findall(r"`([^`]+)`", text or ""))
