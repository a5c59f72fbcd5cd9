"""Claims' text: from `.py`, `.md` and `.ipynb` files to Python syntax trees."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pybellman.claims import limits
from pybellman.errors import InputError, Location

_PASTED = {
    "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "—": "-",
    "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "²": "**2", "³": "**3", "‖": "norm(…)",
    "∥": "norm(…)", "∑": "sum(… for s in S)", "∀": "all(… for s in S)", "∃": "any(… for s in S)",
    "∈": "in", "∧": "and", "∨": "or", "¬": "not", "⇒": "implies(p, q)", "\xa0": " ",
}  # fmt: skip
_TYPED = {
    r"(?<![<>=!])=<": "write `<=`",
    r"(?<![<>=!])=>": "write `>=`, or `implies(p, q)`",
    r"\|\|": "write `norm(x)` for ‖x‖, and `or` between statements",
    r"&&": "write `and`",
    r"\|": "write `abs(x)` for |x|",
    r"\b(V|Q)\*(?=\s*($|[-+)\[<>=,]))": "write `Vstar` or `Qstar`",
    r"\w'": "a name can't have a prime; write `t` for s'",
    r"^(?!\s*(def |\w+\s*=[^=])).*"  # Defaults and assignments do take one `=`.
    r"(?<!\bn)(?<!\bT)(?<!\bR)(?<!gamma)(?<![<>=!γ])=(?!=)": "write `==` to compare",
    r"\b\d+\.?\d*\s*(?!if|for|else|and|or|in|e-?\d)[^\W\d]": "write `*` between factors",
}


@dataclass(frozen=True)
class Source:
    """Python text that starts at `first_line` of a file."""

    text: str
    file: str = "<claim>"
    first_line: int = 1

    @cached_property
    def lines(self) -> list[str]:
        """The lines as Python counts them."""
        return re.split(r"\r\n|\r|\n", self.text)

    def at(self, line: int, column: int | None = None) -> Location:
        """The place of a line and column of the text."""
        text = self.lines[line - 1] if line <= len(self.lines) else None
        return Location(self.file, self.first_line + line - 1, column, text)

    def locate(self, node: ast.expr | ast.stmt | ast.arg) -> Location:
        """Where a node starts."""
        before = self.lines[node.lineno - 1].encode()[: node.col_offset]
        return self.at(node.lineno, len(before.decode()) + 1)

    def spelling(self, node: ast.Constant) -> str:
        """A number as it was typed."""
        return self.lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()

    def parse(self) -> ast.Module:
        """The syntax tree. Nothing is executed."""
        if len(self.text) > limits.SOURCE_CHARACTERS:
            cause = f"more than {limits.SOURCE_CHARACTERS:,} characters of claims"
            raise InputError(cause, Location(self.file), "split the file")
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text)
        except SyntaxError as error:
            where = self.at(error.lineno or 1, error.offset or None)
            raise InputError(error.msg, where, _suggest(where.text or "")) from None
        except (RecursionError, MemoryError):
            raise InputError("an expression is nested too deeply", self.at(1)) from None
        except ValueError as error:
            raise InputError(f"this is not text: {error}", self.at(1)) from None

    @property
    def function(self) -> str | None:
        """The name of the function that the text starts with."""
        match = re.match(r"def\s+(\w+)", self.text)
        return match[1] if match else None

    def parts(self) -> Iterator[tuple[Source, ast.Module | InputError]]:
        """The text with its tree or, if it has a syntax error, each `def` with its own outcome."""
        try:
            yield self, self.parse()
        except InputError as error:
            starts = [i for i, line in enumerate(self.lines) if line.startswith("def ") and i]
            if not starts or len(self.text) > limits.SOURCE_CHARACTERS:
                yield self, error
                return
            for start, end in zip([0, *starts], [*starts, None], strict=True):
                text = "\n".join(self.lines[start:end])
                yield from Source(text, self.file, self.first_line + start).parts()


def _suggest(line: str) -> str | None:
    code = line.partition("#")[0]
    for character in code:
        if character in _PASTED:
            return f"write `{_PASTED[character]}` for {character!r}"
    return next((hint for pattern, hint in _TYPED.items() if re.search(pattern, code)), None)


def read_text(path: Path) -> str:
    """A user's text file, or an error that says why it can't be read."""
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            cause = f"the file is larger than {limits.FILE_BYTES:,} bytes"
            raise InputError(cause, Location(str(path)))
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(error.strerror or str(error), Location(str(path))) from None
    except UnicodeDecodeError as error:
        where = Location(str(path), error.object.count(b"\n", 0, error.start) + 1)
        raise InputError("the file is not UTF-8 text", where, "save it as UTF-8") from None


def read_sources(path: Path) -> list[Source]:
    """The Python text in a `.py` file, a `.md` file's `python` fences, or a notebook's cells."""
    return sources_of(read_text(path), str(path))


def sources_of(text: str, file: str) -> list[Source]:
    """`read_sources`, for a file that has been read."""
    match Path(file).suffix.lower():
        case ".md" | ".markdown":
            return _fences(text, file)
        case ".ipynb":
            return _cells(text, file)
    return [Source(text, file)]


def _fences(text: str, file: str) -> list[Source]:
    from markdown_it import MarkdownIt

    return [
        Source(token.content, file, token.map[0] + 2)
        for token in MarkdownIt().parse(text)
        if token.type == "fence" and token.map and re.match(r"(?i)\s*py(thon3?)?\b", token.info)
    ]


def _cells(text: str, file: str) -> list[Source]:
    try:
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except json.JSONDecodeError as error:
        raise InputError(f"not a notebook: {error.msg}", Location(file, error.lineno)) from None
    except (KeyError, TypeError, RecursionError):
        raise InputError("not a notebook: it has no list of cells", Location(file)) from None
    magics = re.compile(r"^[%!].*", re.MULTILINE)
    return [Source(magics.sub("", code), f"{file}, cell {number}") for number, code in cells]
