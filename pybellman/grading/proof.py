"""Written proofs: the assigned claim with its steps filled in, checked in strict mode."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from pybellman.checking.library import Library, Theorem
from pybellman.checking.outline import end_to_end, statements
from pybellman.checking.results import Judged, Result
from pybellman.checking.run import Options, check_claims
from pybellman.checking.text import fault_lines
from pybellman.checking.verdict import Verdict
from pybellman.claims import Claim, Rejected, parse_claims
from pybellman.claims.claim import Assert, Cite
from pybellman.claims.equivalence import same
from pybellman.claims.outline import statement_only
from pybellman.claims.parser import top_level
from pybellman.claims.printing import claim_to_text
from pybellman.claims.sources import Source
from pybellman.course.catalogue import course
from pybellman.grading.exercises import (
    Conditions,
    Exercise,
    Kind,
    Mark,
    Marks,
    Material,
    Outcome,
    Submission,
)
from pybellman.grading.texts import Function, Texts

_SECONDS = 20
_MOST_HELPERS = 8
_HEADER = '''"""Replace each `...` with the steps of a proof. Leave the other lines as they are.

A step is an `assert`, and each link of a chain is one step. `for s in S:` fixes a state, `if`
splits cases, and calling a claim cites it. You may use every result above the one you are proving,
solved or not, and add claims of your own. This file is read, and never run.
"""

from pybellman.language import *
'''


def exercises(material: Material) -> list[Exercise]:
    """The course's main derivations, the parts that they cite, and the instructor's claims."""
    derived = {x.name: x for x in course().results if isinstance(x.statement, Claim)}
    known = _library(material)
    wanted = [name for name, result in derived.items() if result.hints and known[name].proof]
    for name in wanted:
        parts = (claim.name for claim in _cited(known[name]) if claim.proof)
        wanted += [x for x in parts if x not in wanted and derived[x].id == derived[name].id]
    own = [Exercise(Kind.PROOF, x.name, x.name, x.name.replace("_", " ")) for x in material.claims]
    set_ = (result for name, result in derived.items() if name in wanted)
    return [*(Exercise(Kind.PROOF, x.id, x.name, x.title, x.hints) for x in set_), *own]


@lru_cache(4)
def _library(material: Material) -> Library:
    """The course's claims, then the instructor's."""
    claims = [x.statement for x in course().results if isinstance(x.statement, Claim)]
    return Library(lambda: [Theorem(claim) for claim in (*claims, *material.claims)])


def _cited(claim: Claim) -> list[Claim]:
    return [x.claim for x in statements(claim.proof) if isinstance(x, Cite) and x.claim]


def handout(material: Material, chosen: Sequence[Exercise], solved: bool) -> dict[str, str]:
    """One file with a function for each exercise."""
    known = _library(material)

    def slot(exercise: Exercise) -> str:
        claim = known[exercise.name]
        title = " ".join(f"{exercise.id}. {exercise.title}".replace("\\", "").split())
        return f"# {title}\n{claim.source if solved else statement_only(claim, '...')}\n"

    return {"proofs/derivations.py": "\n\n".join([_HEADER, *map(slot, chosen)])}


def prepare(material: Material, progress: Callable[[str], None]) -> None:
    """Proofs need no build, so this only makes sure that the course can be read."""
    course()


def grade(
    material: Material, chosen: Sequence[Exercise], submission: Submission, conditions: Conditions
) -> Marks:
    """Mark each proof. If several files attempt one, a single complete proof is enough."""
    known, texts = _library(material), Texts.of(submission)
    names = [exercise.name for exercise in chosen]
    found: dict[str, list[Mark]] = {}
    for sources in texts.files.values():
        relevant = any(name in source.text for source in sources for name in names)
        items = [item for source in sources for item in top_level(source)] if relevant else []
        functions = {_name(item): item for item in items}
        for name in filter(functions.__contains__, names):
            attempt = _Attempt(known, known[name], functions)
            found.setdefault(name, []).append(attempt.mark(conditions.seed))
    order = (Outcome.PASSED, Outcome.REVIEW, Outcome.FAILED, Outcome.MISSING)
    best = {name: min(xs, key=lambda x: order.index(x.outcome)) for name, xs in found.items()}
    return Marks(best, texts.notes, unread=bool(texts.notes))


def _name(item: Function | Rejected) -> str | None:
    return item.name if isinstance(item, Rejected) else item[0].name


class _Attempt:
    """One exercise in one file, with the student's own claims that it cites."""

    def __init__(
        self, known: Library, assigned: Claim, functions: dict[str | None, Function | Rejected]
    ) -> None:
        self._known, self._assigned, self._functions = known, assigned, functions
        self._allowed = list(takewhile(lambda claim: claim is not assigned, known.values()))
        self._helpers: dict[str, Claim] = {}

    def mark(self, seed: int) -> Mark:
        claim = self._read(self._assigned.name, ())
        if isinstance(claim, Rejected):
            return Mark(Outcome.FAILED, str(claim.error))
        claim = self._as_assigned(claim)
        if not same(claim, self._assigned):
            fault = "the parameters, hypotheses and last `assert` must stay as they were set"
            wanted = claim_to_text(self._assigned)
            return Mark(Outcome.FAILED, f"{claim.where}: {fault}: {wanted}")
        if not claim.proof:
            return Mark(Outcome.MISSING, "this is the bare statement, with no steps")
        options = Options(_SECONDS, seed, strict=True, allowed=self._allowed, assigned=True)
        report = check_claims([*self._helpers.values(), claim], options, self._known)
        mark = _mark(report[-1], report.claims[:-1])
        later = [f"`{name}`" for name in self._helpers if name in self._known]
        if later and mark.outcome is not Outcome.PASSED:
            note = f"this cites {', '.join(later)}, but only earlier results are given here"
            return replace(mark, feedback=f"{note}\n{mark.feedback}")
        return mark

    def _read(self, name: str, callers: tuple[str, ...]) -> Claim | Rejected:
        """A function as a claim. A result of the course is cited as the course states it."""
        item = self._functions[name]
        if isinstance(item, Rejected):
            return item
        function, source = item
        for other in _calls(function):
            new = other in self._functions and other not in (*callers, name, *self._helpers)
            if new and len(callers) + len(self._helpers) < _MOST_HELPERS:
                given = next((claim for claim in self._allowed if claim.name == other), None)
                helper = given or self._read(other, (*callers, name))
                if isinstance(helper, Rejected):
                    return helper
                if not given:
                    self._helpers[other] = helper
        text = "\n".join(source.lines[function.lineno - 1 : function.end_lineno])
        alone = Source(text, source.file, source.first_line + function.lineno - 1)
        return parse_claims([alone], {**self._known, **self._helpers})[-1]

    def _as_assigned(self, claim: Claim) -> Claim:
        """A proof may end in a chain that runs from one side of the statement to the other."""
        ends = end_to_end([link.prop for link in claim.goal])
        if ends is None or same(claim, self._assigned):
            return claim
        goal = (replace(claim.goal[-1], prop=ends),)
        return replace(claim, proof=(*claim.proof, Assert(claim.goal)), conclusion=ends, goal=goal)


def _calls(function: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(function):
        match node:
            case ast.Expr(ast.Call(ast.Name(name))):
                yield name


def _mark(result: Result, helpers: Sequence[Result]) -> Mark:
    if result.ok:
        return Mark(Outcome.PASSED)
    wrong = [x for x in (*helpers, result) if x is result or not x.judgement.true or x.faults]
    parts = [part for x in wrong for part in (*x.faults, x) if x is result or not part.gap]
    feedback = "\n".join(line for x in wrong for line in fault_lines(x))
    # A gap may be no more than the want of an earlier step that could not be decided.
    doubt = min((part.line or 0 for part in parts if _is_undecided(part)), default=None)
    certain = (x for x in parts if x.gap and (doubt is None or (x.line or 0) < doubt))
    failed = any(part.counterexample for part in parts) or next(certain, None) is not None
    return Mark(Outcome.FAILED if failed else Outcome.REVIEW, f"{result.where.file}\n{feedback}")


def _is_undecided(part: Judged) -> bool:
    return part.undecided or part.verdict is Verdict.UNKNOWN
