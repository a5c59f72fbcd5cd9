"""The errors that users see. The command line prints them without a traceback and exits 2."""

from __future__ import annotations

import re
from dataclasses import dataclass

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Location:
    """A place in a user's file. Lines and columns count from 1; `text` is the line itself."""

    file: str
    line: int | None = None
    column: int | None = None
    text: str | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class PybellmanError(Exception):
    """Something that the user can put right."""


class InputError(PybellmanError, ValueError):
    """Bad input: what is wrong, where, and what to write instead."""

    def __init__(self, cause: str, where: Location | None = None, hint: str | None = None) -> None:
        super().__init__(cause, where, hint)
        self.cause = cause
        self.where = where
        self.hint = hint

    def __str__(self) -> str:
        lines = [f"{self.where}: {self.cause}" if self.where else self.cause]
        if self.where and self.where.text:
            lines += _excerpt(self.where.text, self.where.column)
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return printable("\n".join(lines))


class ToolError(PybellmanError):
    """A tool that the job needs is missing or failed."""


def printable(text: str) -> str:
    """Text without the characters that would drive a terminal."""
    return _CONTROL.sub("\ufffd", text)


def _excerpt(text: str, column: int | None, width: int = 120) -> list[str]:
    """The part of a line around a column, with a caret under it."""
    start = max(0, (column or 0) - width + 20)
    shown = "".join(c if c.isprintable() else " " for c in text[start : start + width])
    caret = ["    " + " " * (column - 1 - start) + "^"] if column else []
    return [f"    {shown.rstrip()}", *caret]
