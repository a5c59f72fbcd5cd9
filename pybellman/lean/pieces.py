"""A generated file of many theorems, each of which gets its own verdict."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from pybellman.lean.audit import Audit, audit_text
from pybellman.lean.messages import Message
from pybellman.lean.workspace import Workspace


def header(imports: Iterable[str]) -> str:
    """The start of a generated file."""
    return "".join(f"import {module}\n" for module in dict.fromkeys(imports)) + "\nopen Bellman\n\n"


def audit_pieces(
    pieces: Mapping[str, str], workspace: Workspace, timeout: float | None
) -> tuple[dict[str, list[Message]], Audit]:
    """Each theorem's errors, and the audit of the file.

    `pieces` has the header under the empty name, and then each theorem's lines under its name. An
    error that lies in no theorem, such as a timeout, counts against those with none of their own.
    """
    run, audit = audit_text(workspace, "".join(pieces.values()), timeout)
    owners = [name for name, text in pieces.items() for _ in range(text.count("\n"))]
    errors: dict[str, list[Message]] = {name: [] for name in pieces}
    for error in run.errors:
        inside = error.module is None and 0 < error.line <= len(owners)
        errors[owners[error.line - 1] if inside else ""].append(error)
    return {name: own or errors[""] for name, own in errors.items()}, audit
