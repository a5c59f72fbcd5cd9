"""Numbers as spreadsheets and people write them: `0,5`, `1 200`, `25%`, `−3`, `1 / 3`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "⁄": "/", "\xa0": " ", "\u202f": " ", "’": " ", "'": " "}
)
_DIGITS = r"[+-]?(\d+|[1-9]\d{{0,2}}([{group} ]\d{{3}})+)?({mark}\d*)?([eE][+-]?\d{{1,4}})?"
_STYLES = {
    ".": re.compile(_DIGITS.format(mark=r"\.", group=",")),
    ",": re.compile(_DIGITS.format(mark=",", group=".")),
}
_FRACTION = re.compile(r"([+-]?\d+) */ *(\d+)")


class SpellingError(Exception):
    """A cell that is no number, or could be two."""

    def __init__(self, cell: str, cause: str, hint: str) -> None:
        super().__init__(cell, cause, hint)
        self.cell, self.cause, self.hint = cell, cause, hint


def plain_numbers(cells: Sequence[str]) -> list[str]:
    """A file's numbers as plain decimals and fractions.

    `1,234` is read by the decimal mark that the other cells show, and refused if they show none.
    """
    readings = [_readings(cell) for cell in cells]
    shown = {mark for found in readings if len(found) == 1 for mark in found}
    plain = []
    for cell, found in zip(cells, readings, strict=True):
        meanings = set(found.values())
        if len(meanings) > 1:
            if len(shown) == 1 and not (shown == {","} and "," not in cell):
                meanings = {found[next(iter(shown))]}
            elif "," not in cell and "," not in shown:
                meanings = {found["."]}
            else:
                hint = "write it without a thousands separator, or as a fraction"
                raise SpellingError(cell, f"could be {' or '.join(sorted(meanings))}", hint)
        plain.append(meanings.pop())
    return plain


def _readings(cell: str) -> dict[str, str]:
    """The number that a cell is under each decimal mark that it fits."""
    text = cell.translate(_SIGNS).strip()
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if fraction := _FRACTION.fullmatch(text):
        return dict.fromkeys(_STYLES, f"{fraction[1]}/{fraction[2]}")
    digits = text.removesuffix("%").rstrip()
    found = {}
    for mark, style in _STYLES.items():
        if style.fullmatch(digits) and re.match(r"[+-]?[.,]?\d", digits):
            plain = re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(",", ".")
            sign, figures, exponent = Decimal(plain).as_tuple()
            found[mark] = str(Decimal((sign, figures, int(exponent) - 2 * text.endswith("%"))))
    if not found:
        hint = "write a decimal, or a fraction such as 1/3 in a cell that is formatted as text"
        raise SpellingError(cell, "is not a number", hint)
    return found
