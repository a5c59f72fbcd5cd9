"""A table of text with one outcome in each row, as a model."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
import polars as pl

from pybellman.errors import InputError
from pybellman.mdp.model import MDP, ModelError
from pybellman.mdp.numbers import Flags, Ints, Number, Numbers
from pybellman.mdp.readers.options import required
from pybellman.mdp.readers.spelling import SpellingError, plain_numbers

REQUIRED = ("state", "action", "next_state", "probability", "reward")
HEADER_HINT = f"the columns are {', '.join(REQUIRED)} and, if episodes end, done"

_ALIASES = {
    "state": "state s from fromstate currentstate",
    "action": "action a",
    "next_state": "nextstate next to tostate s' s′ successor",
    "probability": "probability prob p",
    "reward": "reward r",
    "done": "done isdone terminated terminal",
}
_NAMES = {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
_TRUE = r"(?i)^(1([.,]0+)?|true|t|yes|y|x|wahr|vrai|verdadero|vero|waar)$"
_FALSE = r"(?i)^(|0([.,]0+)?|false|f|no|n|falsch|faux|falso|onwaar)$"


def column_name(title: str) -> str | None:
    """The column that a title stands for, whatever its case and spacing."""
    return _NAMES.get(re.sub(r"[\s_.\-\ufeff]+", "", title.casefold()))


def build(titled: Sequence[tuple[str, pl.Series]], gamma: Number | None) -> MDP:
    """The model in some titled columns of trimmed text. A `ModelError` has the row at fault."""
    columns = _named(titled)
    done = _flags(columns["done"]) if "done" in columns else None
    if done is not None:
        ended = (columns["next_state"] == "") & pl.Series(done)
        columns["next_state"] = columns["state"].zip_with(ended, columns["next_state"])
    for name in REQUIRED:
        if (blank := columns[name] == "").any():
            raise ModelError(f"the {name} is missing", _first(blank))
    states, (state, following) = _numbered(columns["state"], columns["next_state"])
    actions, (action,) = _numbered(columns["action"])
    _check_spelling(states, columns["state"], columns["next_state"])
    probability, reward = _numbers({name: columns[name] for name in ("probability", "reward")})
    return MDP.from_outcomes(
        *(state, action, following, probability, reward, done),
        gamma=required(gamma),
        states=states.to_list(),
        actions=actions.to_list(),
    )


def _first(rows: pl.Series) -> int:
    return int(rows.arg_true()[0])


def _named(titled: Sequence[tuple[str, pl.Series]]) -> dict[str, pl.Series]:
    columns: dict[str, pl.Series] = {}
    for title, column in titled:
        if (name := column_name(title)) and columns.setdefault(name, column) is not column:
            raise ModelError(f"there are two columns for `{name}`")
    if missing := [name for name in REQUIRED if name not in columns]:
        raise InputError(f"there is no column `{missing[0]}`", hint=HEADER_HINT)
    for title, column in titled if "done" not in columns else ():
        if title and not column_name(title) and not title.startswith("Unnamed"):
            true = column.str.contains(_TRUE)
            if true.any() and (true | column.str.contains(_FALSE)).all():
                hint = "call it `done` if it ends the episode, and remove it if not"
                raise ModelError(f"the column `{title}` is unknown", None, hint)
    return columns


def _flags(column: pl.Series) -> Flags:
    true = column.str.contains(_TRUE)
    if (other := ~true & ~column.str.contains(_FALSE)).any():
        row = _first(other)
        raise ModelError(f"`done` is {column[row]!r}", row, "write 1 or 0, or true or false")
    return true.to_numpy()


def _numbered(*columns: pl.Series) -> tuple[pl.Series, list[Ints]]:
    """The names in some columns, in order of appearance, and each row's place among them."""
    names = pl.concat(columns).unique(maintain_order=True)
    places = (column.cast(pl.Enum(names)).to_physical() for column in columns)
    return names, [column.to_numpy().astype(np.int32) for column in places]


def _check_spelling(states: pl.Series, state: pl.Series, following: pl.Series) -> None:
    """Two spellings of one state would silently make two states, one of them often terminal."""
    keys = states.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    keys = keys.str.replace(r"^0*(\d+?)([.,]0+)?$", "$1")
    if not (unique := keys.is_first_distinct()).all():
        one, other = states.filter(keys == keys[_first(~unique)])[:2]
        hint = "spell them alike if they are one state, and further apart if they are two"
        row = _first((state == other) | (following == other))
        raise ModelError(f"the states {one!r} and {other!r} look the same", row, hint)


def _numbers(columns: Mapping[str, pl.Series]) -> list[Numbers]:
    texts = list(columns.values())
    if any(text.str.contains(r"[^0-9.eE+/-]").any() for text in texts):
        cells = pl.concat(texts).unique(maintain_order=True).to_list()
        try:
            plain = plain_numbers(cells)
        except SpellingError as error:
            name = next(name for name, column in columns.items() if error.cell in column)
            cause = f"the {name} {error.cell!r} {error.cause}"
            raise ModelError(cause, _first(columns[name] == error.cell), error.hint) from None
        texts = [text.replace_strict(cells, plain) for text in texts]
    return list(map(_exact_column, texts))


def _exact_column(text: pl.Series) -> Numbers:
    """Floats now, and the text for exact values later. Fractions and zeros need a closer look."""
    floats = text.cast(pl.Float64, strict=False).fill_null(0).to_numpy(writable=True)
    if len(closer := np.flatnonzero(floats == 0)):
        cells, (codes,) = _numbered(text.gather(closer))
        floats[closer] = Numbers.of(cells.to_list(), codes).floats
    return Numbers(floats, cast("Sequence[str]", text), np.arange(len(text), dtype=np.int32))
