"""Results as HTML for notebooks, which typeset what stands between dollar signs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

from pybellman.checking.text import fault_title, headline, mark
from pybellman.checking.verdict import Verdict
from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.printing import claim_to_latex, to_latex
from pybellman.claims.terms import Term

if TYPE_CHECKING:
    from pybellman.checking.results import Judged, Report, Result

_COLOURS = {"green": "#2e8b57", "red": "#d9443c", "yellow": "#b8860b"}


def report_html(report: Report) -> str:
    """Every result, then every mistake."""
    errors = (f"<pre>error: {escape(str(rejected.error))}</pre>" for rejected in report.errors)
    return "\n".join((*map(result_html, report.claims), *errors))


def result_html(result: Result) -> str:
    """A claim as mathematics, with its faults and then all its steps."""
    parts = [_title(result, f"{result.name}: {headline(result)}")]
    parts.append(f"<p>{_math(claim_to_latex(result.claim))}</p>")
    for part in result.faults:
        if part.verdict is not Verdict.VACUOUS:
            said = escape(part.statement) if part.cites else _statement(part)
            parts += [_title(part, fault_title(result, part)), f"<p>{said}</p>", *_evidence(part)]
    if result.faults and any(_evidence(result)):
        parts.append(f"<p><b>The conclusion, at line {result.line}</b></p>")
    parts += _evidence(result)
    if result.steps:
        rows = [(str(x.line), mark(x)[0], _statement(x)) for x in result.steps]
        parts.append(_table([("line", "", "step"), *rows]))
    return f'<div style="margin-bottom:1em">{"".join(parts)}</div>'


def _statement(part: Judged) -> str:
    return _math(to_latex(part.claim.conclusion, part.claim.example))


def _title(judged: Judged, text: str) -> str:
    sign, colour = mark(judged)
    return f'<p style="color:{_COLOURS[colour]}"><b>{sign} {escape(text)}</b></p>'


def _evidence(judged: Judged) -> Iterator[str]:
    yield from (f"<p>{escape(text)}</p>" for text in (judged.gap, judged.judgement.detail) if text)
    if judged.counterexample:
        yield counterexample_html(judged.claim, judged.counterexample)


def counterexample_html(claim: Claim, instance: Instance) -> str:
    """The MDP as a table, the arguments, and the values of the two sides where the claim fails."""
    from pybellman.checking.exhibit import exhibit

    def equations(pairs: Sequence[tuple[Term, str]]) -> str:
        shown = (f"{_math(to_latex(x, claim.example))} = {escape(value)}" for x, value in pairs)
        return ",&emsp;".join(shown)

    shown = exhibit(claim, instance)
    place = f" at {equations(shown.place)}" if shown.place else ""
    lead = "To have a value it needs" if shown.undefined else "It says"
    failure = f"{lead} {_math(to_latex(shown.failure, claim.example))}, which fails{place}"
    return (
        f"<p>Counterexample with {escape(shown.size)}:</p>"
        f"{_table([tuple(map(escape, row)) for row in shown.table])}"
        f"<p>{equations(shown.arguments)}</p><p>{failure}.</p><p>{equations(shown.sides)}</p>"
    )


def _math(latex: str) -> str:
    return rf"$\displaystyle {escape(latex)}$"


def _table(rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, row: Sequence[str]) -> str:
        cells = (f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    lines = (line("td" if number else "th", row) for number, row in enumerate(rows))
    return f"<table>{''.join(lines)}</table>" if rows else ""
