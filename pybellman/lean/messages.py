"""What Lean says about a file, as data."""

import json
from dataclasses import dataclass
from typing import Any

from pybellman.lean.process import Finished
from pybellman.lean.sources import declaration_at, path_of


@dataclass(frozen=True)
class Message:
    """One message. `severity` is "error", "warning" or "information".

    Lines count from 1 and columns from 0, as in Lean. Line 0 stands for the whole file.
    `module` is None in a generated file.
    """

    severity: str
    line: int
    column: int
    text: str
    module: str | None = None
    declaration: str | None = None

    def __str__(self) -> str:
        inside = f"in {self.declaration}: " if self.declaration else ""
        return f"{place(self.module, self.line)}: {inside}{self.text}"


@dataclass(frozen=True)
class Run:
    """The outcome of elaborating a generated file. A timeout or a crash is among its errors."""

    messages: tuple[Message, ...]
    timed_out: bool = False

    @property
    def errors(self) -> tuple[Message, ...]:
        return tuple(message for message in self.messages if message.severity == "error")

    @property
    def ok(self) -> bool:
        """Lean reached the end with no error. Only the audit says that a theorem is proved."""
        return not self.errors


def place(module: str | None, line: int | None) -> str:
    """`Bellman/MDP/Defs.lean:12`, with as much as is known."""
    file = path_of(module).as_posix() if module else "generated file"
    return f"{file}:{line}" if line else file


def records_in(finished: Finished, key: str) -> list[dict[str, Any]]:
    """The lines of output that are JSON objects with `key`."""
    records = []
    for line in finished.lines:
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if isinstance(record, dict) and key in record:
            records.append(record)
    return records


def read_run(finished: Finished, source: str) -> Run:
    """Interpret the output of `lean --json` on the text `source`."""
    messages = []
    for record in records_in(finished, "severity"):
        severity, line, column = record["severity"], record["pos"]["line"], record["pos"]["column"]
        name = None if severity == "information" else declaration_at(source, line)
        messages.append(Message(severity, line, column, record["data"], declaration=name))
    explained = finished.status == 1 and any(m.severity == "error" for m in messages)
    if finished.timed_out:
        messages.append(Message("error", 0, 0, "Lean ran out of time"))
    elif finished.status != 0 and not explained:
        messages.append(Message("error", 0, 0, f"Lean stopped early: {finished.tail()}"))
    return Run(tuple(messages), finished.timed_out)
