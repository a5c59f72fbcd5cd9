"""What the readers of files share."""

from __future__ import annotations

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pybellman.errors import InputError, Location

FILE_BYTES = 2 << 30


@contextmanager
def blamed_on(path: Path, if_missing: str | None = None) -> Iterator[None]:
    """Refuse a file that is too large, and name it in any error from reading it."""
    where = Location(str(path))
    try:
        if path.stat().st_size > FILE_BYTES:
            raise InputError(f"the file is larger than {FILE_BYTES >> 30} GB")
        yield
    except OSError as error:
        raise InputError(error.strerror or str(error), where, if_missing) from None
    except UnicodeError:
        hint = 'save it as UTF-8; spreadsheets call that "CSV UTF-8"'
        raise InputError("the file is not UTF-8 text", where, hint) from None
    except InputError as error:
        raise InputError(error.cause, error.where or where, error.hint) from None


def read_text(path: Path) -> str:
    """A file's text, with one spelling for each accented letter."""
    return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))


def parse_json(path: Path) -> Any:
    """A JSON file's content. Numbers stay text, so that decimals are exact."""
    text = read_text(path)
    try:
        return json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        where = Location(str(path), error.lineno, error.colno)
        raise InputError(f"not valid JSON: {error.msg}", where) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object's fields. Of two with one key, we can't know which was meant."""
    found = dict(pairs)
    if len(found) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"an object has the key {repeated!r} twice")
    return found
