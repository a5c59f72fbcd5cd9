"""Fills the templates. They escape every value that isn't marked as markup."""

from __future__ import annotations

from base64 import b64encode
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pybellman.checking import text
from pybellman.checking.exhibit import exhibit
from pybellman.claims.terms import conjunction, conjuncts
from pybellman.errors import printable
from pybellman.report import derivation, diagram, mathematics

_FONT = '@font-face{{font-family:"Page Math";src:url(data:font/woff2;base64,{})}}'


def render(template: str, **values: Any) -> str:
    """A whole page. One with mathematics carries its own font, as phones may have none for it."""
    page = printable(_environment().get_template(template).render(values))
    return page.replace("<style>", f"<style>{_font()}", 1) if "<math" in page else page


@cache
def _font() -> str:
    font = files("pybellman.report") / "templates" / "math.woff2"
    return _FONT.format(b64encode(font.read_bytes()).decode())


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pybellman.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        conjuncts=lambda *props: conjuncts(conjunction(*props)),
        derivation_lines=derivation.lines,
        diagram_of=diagram.of_counterexample,
        exhibit=exhibit,
        fault_title=text.fault_title,
        formula=mathematics.formula,
        headline=text.headline,
        mark=text.mark,
        marks=text.MARKS,
        quantified=mathematics.quantified,
        radius=diagram.RADIUS,
    )
    environment.filters.update(xy=_point, counted=_count)
    return environment


def _point(point: complex) -> Markup:
    return Markup(f"{point.real:.1f} {point.imag:.1f}")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
