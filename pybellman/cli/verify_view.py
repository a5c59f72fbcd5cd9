"""How `verify` looks in a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from pybellman.checking.text import counterexample_lines
from pybellman.cli.common import console, say
from pybellman.course.catalogue import Catalogue
from pybellman.course.evidence import CHECKERS, TITLES, Evidence, Row, Status, Verification

_MARKS = {
    Status.PASSED: ("✓", "green"),
    Status.FAILED: ("✗ failed:", "bold red"),
    Status.UNKNOWN: ("? unknown:", "yellow"),
    Status.NOT_APPLICABLE: ("–", "dim"),
}


@contextmanager
def progress(total: int) -> Iterator[Callable[[str, int], None]]:
    """A function that counts finished results for a checker: bars, or lines when redirected."""
    screen = console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn()
    bars = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal)
    tasks = {checker: bars.add_task(TITLES[checker], total=total) for checker in CHECKERS}

    def advance(checker: str, count: int) -> None:
        bars.advance(tasks[checker], count)
        if bars.disable and bars.tasks[tasks[checker]].finished:
            say(f"{TITLES[checker]} has finished")

    say(f"Checking {_results(total)}")
    with bars:
        yield advance


def show(found: Verification, catalogue: Catalogue) -> None:
    """The table of result × checker, then the reasons for anything that is not a plain pass."""
    screen = console()
    table = Table(
        "id",
        "result",
        *TITLES.values(),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0),
    )
    for column in table.columns:
        column.overflow = "fold"
    for row in found.rows:
        name = row.result.name + (" †" if row.result.through else "")
        table.add_row(row.result.id, name, *(_cell(row.evidence[key]) for key in CHECKERS))
    screen.print(table)
    screen.print()
    notes = (note for row in found.rows for note in _notes(row, catalogue))
    for line in (*_key(found), *notes, *found.faults):
        screen.print(line, soft_wrap=True)
    good = sum(all(x.ok for x in row.evidence.values()) for row in found.rows)
    if found.ok:
        screen.print(f"Verified {_results(good)} (seed {found.seed}).", style="green")
    else:
        faults = "; the Lean library has faults" if found.faults else ""
        summary = f"Not verified: {good} of {_results(len(found.rows))} passed{faults}"
        screen.print(f"{summary} (seed {found.seed}).", style="bold red")


def _results(count: int) -> str:
    return f"{count} result{'s' * (count != 1)}"


def _cell(evidence: Evidence) -> Text:
    return Text.assemble(_MARKS[evidence.status], " ", evidence.summary)


def _key(found: Verification) -> Iterator[str]:
    """What the table's marks mean, and what stood in for each result that is not a finite claim."""
    results = [row.result for row in found.rows]
    yield "A size such as 2×1 is states × actions; z3 also settled those with the exact encoding."
    if any(result.refutes for result in results):
        yield "An id that starts with E is an erratum: a false statement, which passes if refuted."
    if any(result.through for result in results):
        yield "† Hypothesis and z3 check a finite claim in its place:"
    yield from (f"  {x.id} {x.name}: {x.through}" for x in results if x.through)
    if found.experiments:
        yield "Experiments:"
    for name, evidence in found.experiments.items():
        ids = ", ".join(dict.fromkeys(x.id for x in results if name in x.experiments))
        said = evidence.summary if evidence.ok else evidence.status.value
        yield f"  {ids} {name}: {said}"


def _notes(row: Row, catalogue: Catalogue) -> Iterator[str]:
    label = f"{row.result.id} {row.result.name}"
    for checker, evidence in row.evidence.items():
        if evidence.status is not Status.PASSED:
            yield f"{_MARKS[evidence.status][0][0]} {label}, {TITLES[checker]}: {evidence.detail}"
        claim = catalogue.numeric_form(row.result).tested_claim
        if claim and evidence.counterexample and not evidence.ok:
            yield from (f"  {x}" for x in counterexample_lines(claim, evidence.counterexample))
