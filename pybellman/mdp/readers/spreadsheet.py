"""CSV files, as spreadsheets save them and people type them."""

from __future__ import annotations

import csv
from pathlib import Path

import polars as pl

from pybellman.errors import InputError, Location
from pybellman.mdp.model import MDP, ModelError
from pybellman.mdp.numbers import Number
from pybellman.mdp.readers.columns import HEADER_HINT, REQUIRED, build, column_name
from pybellman.mdp.readers.files import read_text

_SEPARATORS = ",;\t| "
_HEADER_LINES = 100
_HEADER_CHARACTERS = 10_000
_SPARE_CELLS = 2


def read_csv(path: Path, gamma: Number | None) -> MDP:
    """The model in a file with one outcome in each row."""
    lines = read_text(path).split("\n", _HEADER_LINES)
    header, separator, titles = _find_header(lines[:_HEADER_LINES], path)
    cells = _cells("\n".join(lines[header:]), separator, len(titles), Location(str(path), header))
    del lines
    kept = _outcome_rows(cells, titles)
    rows = cells.filter(kept)

    def at(row: int) -> Location:
        before = cells.head(kept.arg_true()[row])
        breaks = before.select(pl.sum_horizontal(pl.all().str.count_matches("\n")).sum()).item()
        return Location(str(path), header + before.height + breaks + 1)

    if rows.is_empty():
        raise InputError("there are no rows under the header", Location(str(path), header))
    spare = rows.select(pl.any_horizontal(pl.col(rows.columns[len(titles) :]) != "")).to_series()
    if spare.any():
        hint = f"put quotes around a name or a number that contains {separator!r}"
        raise InputError("this row has more cells than the header", at(spare.arg_true()[0]), hint)
    try:
        return build(list(zip(titles, rows.get_columns(), strict=False)), gamma)
    except ModelError as error:
        where = Location(str(path), header) if error.row is None else at(error.row)
        raise InputError(error.cause, where, error.hint) from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known column names, and the titles there."""
    best, known = (1, ",", [""]), set[str | None]()
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            start = [line[:_HEADER_CHARACTERS]]
            titles = next(csv.reader(start, delimiter=separator, skipinitialspace=True), [])
            found = set(map(column_name, titles)) & set(REQUIRED)
            if len(found) > len(known):
                while not titles[-1].strip():
                    titles.pop()
                best, known = (number, separator, [title.strip() for title in titles]), found
    if len(known) < 3:
        raise InputError("there is no header row", Location(str(path), 1), HEADER_HINT)
    if missing := [name for name in REQUIRED if name not in known]:
        where = Location(str(path), best[0])
        raise InputError(f"there is no column `{missing[0]}`", where, HEADER_HINT)
    return best


def _cells(body: str, separator: str, width: int, header: Location) -> pl.DataFrame:
    """Every row under the header as trimmed text, with spare columns to catch extra cells."""
    if separator == " ":
        body = pl.Series([body]).str.replace_all(r"(?m)^ +|( ) +", "$1").item()
    elif f'{separator} "' in body:
        body = body.replace(f'{separator} "', f'{separator}"')
    names = separator.join(map(str, range(width + _SPARE_CELLS)))
    try:
        table = pl.read_csv(
            f"{names}\n{body}".encode(),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError:
        odd = (i for i, line in enumerate(body.split("\n"), 1) if line.count('"') % 2)
        where = Location(header.file, (header.line or 0) + next(odd, 0))
        hint = 'put a cell that contains " in quotes, and double the one inside'
        raise InputError("a quotation mark is out of place", where, hint) from None
    return table.select(pl.all().str.strip_chars().fill_null(""))


def _outcome_rows(cells: pl.DataFrame, titles: list[str]) -> pl.Series:
    """Which rows are not empty, a comment or the header again."""
    filled = pl.sum_horizontal(pl.all() != "")
    comment = pl.first().str.starts_with("#") & (filled < len(REQUIRED))
    header = pl.all_horizontal(pl.nth(i) == title for i, title in enumerate(titles))
    return cells.select((filled > 0) & ~comment & ~header).to_series()
