"""JSON and `.npz` files: arrays `T` and `R`, or a list of outcomes, with an optional `gamma`."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pybellman.errors import InputError
from pybellman.mdp.model import MDP, ModelError
from pybellman.mdp.numbers import Number
from pybellman.mdp.readers.columns import REQUIRED, build, column_name
from pybellman.mdp.readers.files import parse_json, without_repeats
from pybellman.mdp.readers.options import required

ARRAY_BYTES = 8 << 30

_FORMS = "a model has the arrays T and R, or outcomes with " + ", ".join(REQUIRED)
_KEYS = {"γ": "gamma", "discount": "gamma", "p": "t", "transitions": "outcomes"}


def read_json(path: Path, gamma: Number | None) -> MDP:
    """The model in a JSON file. Its decimals are exact. A counterexample's JSON is a model too."""
    document = parse_json(path)
    fields = _by_key(document) if isinstance(document, dict) else {"outcomes": document}
    if gamma is None and fields.get("gamma") is not None:
        gamma = str(fields["gamma"])
    if "outcomes" not in fields:
        return _from_arrays(fields, gamma)
    records = fields["outcomes"]
    if not (records and isinstance(records, list) and all(isinstance(x, dict) for x in records)):
        raise InputError("expected a list of outcomes, each an object", hint=_FORMS)
    records = [{column_name(key) or key: value for key, value in x.items()} for x in records]
    titles = dict.fromkeys(key for record in records for key in record)
    if len(titles) > 100:
        raise InputError("the outcomes have more than 100 different fields", hint=_FORMS)
    return _from_columns({key: [x.get(key) for x in records] for key in titles}, gamma)


def _by_key(fields: Mapping[str, Any]) -> dict[str, Any]:
    keys = (key.strip().lower() for key in fields)
    return without_repeats(
        [(_KEYS.get(key, key), x) for key, x in zip(keys, fields.values(), strict=True)]
    )


def read_npz(path: Path, gamma: Number | None) -> MDP:
    """The model in a NumPy archive. Pickles are never loaded."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > ARRAY_BYTES:
                raise InputError(f"the arrays take more than {ARRAY_BYTES >> 30} GB")
        with np.load(path, allow_pickle=False) as arrays:
            fields = _by_key({name: np.asarray(arrays[name]) for name in arrays.files})
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        EOFError,
        MemoryError,
        RuntimeError,
    ) as error:
        hint = "save plain numeric arrays with numpy.savez; arrays of objects are not loaded"
        raise InputError(f"can't be read as NumPy arrays: {error}", hint=hint) from None
    own = fields.pop("gamma", None)
    if gamma is None and own is not None:
        gamma = own.reshape(-1)[0] if own.size == 1 else "an array"
    if "t" in fields:
        return _from_arrays(fields, gamma)
    if (
        len({array.shape for array in fields.values()}) != 1
        or next(iter(fields.values())).ndim != 1
    ):
        raise InputError("expected T and R, or columns of one length", hint=_FORMS)
    return _from_columns(
        {name: array.astype(str).tolist() for name, array in fields.items()}, gamma
    )


def _from_arrays(fields: Mapping[str, Any], gamma: Number | None) -> MDP:
    if "t" not in fields or "r" not in fields:
        raise InputError(f"there is no array {'R' if 't' in fields else 'T'}", hint=_FORMS)
    if ending := next((key for key in fields if column_name(key) == "done"), None):
        hint = "list the outcomes, or make the last states absorbing with reward 0"
        raise InputError(f"`{ending}` can't be given with the arrays T and R", hint=hint)
    states, actions = (_names(fields.get(key)) for key in ("states", "actions"))
    available = fields.get("available")
    if isinstance(available, list):
        available = np.isin(np.array(available, dtype=object), np.array(["1", True], dtype=object))
    return MDP.from_arrays(
        *(fields["t"], fields["r"], required(gamma)),
        available=available,
        states=states,
        actions=actions,
    )


def _names(given: Any) -> list[str] | None:
    """A list of names. A counterexample has a count there."""
    listed = isinstance(given, list) or (isinstance(given, np.ndarray) and given.ndim == 1)
    return list(map(str, given)) if listed else None


def _from_columns(table: Mapping[str, Sequence[object]], gamma: Number | None) -> MDP:
    texts = (["" if x is None else str(x).strip() for x in cells] for cells in table.values())
    try:
        return build(list(zip(table, map(pl.Series, texts), strict=True)), gamma)
    except ModelError as error:
        place = "" if error.row is None else f"outcome {error.row + 1}: "
        raise InputError(place + error.cause, hint=error.hint) from None
