"""What a Lean check found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from pybellman.lean.messages import Message


@dataclass(frozen=True)
class Outcome:
    """Whether a check passed. If it didn't, `detail` names the culprit."""

    passed: bool
    detail: str = ""


def unbuilt(errors: Iterable[Message]) -> Outcome:
    """The outcome of a check that needs a module with these errors."""
    return Outcome(False, "\n".join(["the Lean library does not build:", *map(str, errors)]))
