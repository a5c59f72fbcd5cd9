"""Results as lines of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from pybellman.checking.verdict import Verdict
from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.printing import claim_to_text, to_text
from pybellman.claims.terms import Term

if TYPE_CHECKING:
    from pybellman.checking.results import Judged, Report, Result

Paint: TypeAlias = Callable[[str, str], str]
"""Gives a text a colour."""

MARKS = {
    Verdict.PROVED: ("✓", "green"),
    Verdict.REFUTED: ("✗", "red"),
    Verdict.UNDEFINED: ("✗", "red"),
    Verdict.UNKNOWN: ("?", "yellow"),
    Verdict.VACUOUS: ("!", "yellow"),
}
_CHECKERS = {"z3": "z3", "lean": "Lean"}


def mark(judged: Judged) -> tuple[str, str]:
    """A sign and its colour. Only what is wholly in order gets a tick."""
    return (
        ("!", "yellow")
        if judged.verdict is Verdict.PROVED and not judged.ok
        else MARKS[judged.verdict]
    )


def headline(result: Result) -> str:
    """A claim's verdict in words."""
    words = result.verdict.value
    if result.verdict is Verdict.PROVED:
        words += f" by {_CHECKERS.get(result.by or '', 'z3')}"
    elif result.by == "lean":
        words += ", confirmed by Lean"
    if result.verdict is Verdict.VACUOUS:
        words += ": no MDP meets the hypotheses"
    if result.verdict is Verdict.PROVED and not result.ok:
        wrong = any(part.counterexample for part in result.faults)
        words += f", but the written proof {'is wrong' if wrong else 'is not complete'}"
    elif result.ok and result.steps:
        words += f", with {_count(len(result.steps), 'step')}"
    return words


def fault_title(result: Result, part: Judged) -> str:
    """Which step or citation is at fault, and how."""
    noun = "citation" if any(part is x for x in result.citations) else "step"
    state = "a gap" if part.gap and part.verdict is Verdict.PROVED else part.verdict.value
    return f"line {part.line}: this {noun} is {state}"


def _plain(text: str, _: str) -> str:
    return text


def result_lines(result: Result, paint: Paint = _plain) -> Iterator[str]:
    """A claim's verdict, then the first wrong step and the other faults, each with its evidence."""
    sign, colour = mark(result)
    yield paint(f"{sign} {result.name}: {headline(result)}", colour)
    yield f"    {claim_to_text(result.claim)}"
    yield from fault_lines(result, paint)


def fault_lines(result: Result, paint: Paint = _plain) -> Iterator[str]:
    """What is wrong with a claim or its proof."""
    for part in result.faults:
        if part.verdict is not Verdict.VACUOUS:
            sign, colour = mark(part)
            yield paint(f"  {sign} {fault_title(result, part)}", colour)
            yield f"      {part.statement}"
            yield from (f"      {line}" for line in _evidence(part))
    evidence = list(_evidence(result))
    if evidence and (result.faults or result.gap):
        yield f"  the conclusion, at line {result.line}:"
    yield from (f"    {line}" for line in evidence)


def _evidence(judged: Judged) -> Iterator[str]:
    yield from filter(None, (judged.gap, judged.judgement.detail))
    if judged.counterexample:
        yield from counterexample_lines(judged.claim, judged.counterexample)


def counterexample_lines(claim: Claim, instance: Instance) -> Iterator[str]:
    """The MDP as a table, the arguments, and the values of the two sides where the claim fails."""
    from pybellman.checking.exhibit import exhibit

    def equations(pairs: Sequence[tuple[Term, str]]) -> list[str]:
        return [f"{to_text(term, claim.example)} = {value}" for term, value in pairs]

    shown = exhibit(claim, instance)
    yield f"counterexample with {shown.size}:"
    widths = [max(map(len, column)) for column in zip(*shown.table, strict=True)]
    for row in shown.table:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    yield from (f"  {line}" for line in equations(shown.arguments))
    place = f" at {', '.join(equations(shown.place))}" if shown.place else ""
    if shown.undefined:
        need = to_text(shown.failure, claim.example)
        yield f"to have a value it needs {need}, which fails{place}"
    elif place or shown.sides:
        yield f"it fails{place}:"
    yield from (f"  {line}" for line in equations(shown.sides))


def summary(report: Report) -> str:
    """How many claims have each verdict."""
    counts = Counter(result.verdict for result in report.claims)
    parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
    if faulty := sum(x.verdict is Verdict.PROVED and not x.ok for x in report.claims):
        parts.append(f"{_count(faulty, 'written proof')} at fault")
    if report.errors:
        parts.append(f"{_count(len(report.errors), 'mistake')} in the input")
    return ", ".join(parts)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
