"""`pybellman verify --mutants`, and how it looks in a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from pybellman.checking.verdict import Verdict
from pybellman.claims.mutants import Kind
from pybellman.claims.printing import claim_to_text
from pybellman.cli.common import console, print_json, say
from pybellman.course.catalogue import Result
from pybellman.course.mutants import Mutation, Row, decide_all, derive
from pybellman.errors import InputError

_COLOURS = {Verdict.PROVED: "green", Verdict.UNKNOWN: "yellow"}
_LESSONS = {
    (Kind.HYPOTHESIS, Verdict.REFUTED): "it is needed",
    (Kind.HYPOTHESIS, Verdict.UNDEFINED): "it is needed",
    (Kind.HYPOTHESIS, Verdict.PROVED): "it is not needed",
    (Kind.STRICT, Verdict.REFUTED): "equality occurs",
    (Kind.STRICT, Verdict.PROVED): "equality never occurs",
}


def run(results: Sequence[Result], seed: int, as_json: bool) -> bool:
    """Decide and print the results' mutants. True if enough of them were decided."""
    derived = derive(results)
    if not derived:
        raise InputError("these results have no mutants", hint="only finite claims are mutated")
    say(f"Deciding {len(derived)} mutants")
    screen = console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn()
    # Each mutant forks, so no thread may be drawing at the time.
    with Progress(
        *columns, console=screen, transient=True, auto_refresh=False, disable=not screen.is_terminal
    ) as bar:
        task = bar.add_task("", total=len(derived))
        found = decide_all(derived, seed, advance=lambda: bar.update(task, advance=1, refresh=True))
    if as_json:
        print_json(found.to_json())
    else:
        _show(found)
    return found.ok


def _show(found: Mutation) -> None:
    screen = console()
    headers = "id", "result", "change", "verdict", "evidence"
    table = Table(*headers, box=box.SIMPLE_HEAD, show_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    previous = None
    for row in found.rows:
        label = ("", "") if row.result is previous else (row.result.id, row.result.name)
        verdict = Text(row.judgement.verdict.value, _COLOURS.get(row.judgement.verdict, ""))
        table.add_row(*label, row.mutant.change, verdict, _evidence(row))
        previous = row.result
    screen.print(table)
    screen.print("\nA counterexample's size is states × actions. --json gives it in full.")
    for row in found.rows:
        line = f"{row.result.id} {' '.join(claim_to_text(row.mutant.claim).split())}"
        if row.judgement.verdict is Verdict.PROVED:
            screen.print(f"✓ {line}", soft_wrap=True)
        elif row.judgement.verdict is Verdict.UNKNOWN:
            screen.print(f"? {line}: {row.judgement.detail}", soft_wrap=True)
    counts = Counter(row.judgement.verdict for row in found.rows)
    tally = ", ".join(
        f"{counts[verdict]} {verdict.value}" for verdict in Verdict if counts[verdict]
    )
    screen.print(
        f"Decided {found.decided} of {len(found.rows)} mutants: {tally} (seed {found.seed}).",
        style="green" if found.ok else "bold red",
    )


def _evidence(row: Row) -> str:
    parts = [_LESSONS.get((row.mutant.kind, row.judgement.verdict), "")]
    if model := row.judgement.counterexample:
        gamma = str(model.gamma) if model.gamma.denominator < 10**9 else f"{float(model.gamma):g}"
        parts.append(f"{model.states}×{model.actions}, γ = {gamma}")
    elif row.judgement.by:
        parts.append(f"by {row.judgement.by}")
    return "; ".join(filter(None, parts))
