"""The text of a solutions module, solved or with only the signatures and docstrings left."""

from __future__ import annotations

import ast
from collections.abc import Collection
from pathlib import Path


def module_text(module: str, chosen: Collection[str], solved: bool) -> str:
    """A blank module has stubs for the chosen functions, and for those that their defaults name."""
    text = (Path(__file__).parent / "solutions" / f"{module}.py").read_text(encoding="utf-8")
    if solved:
        return text
    lines = text.splitlines()
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    defaults = (
        x for function in functions if function.name in chosen for x in function.args.defaults
    )
    kept = {*chosen, *(x.id for x in defaults if isinstance(x, ast.Name))}
    parts = ["\n".join(lines[: functions[0].lineno - 1]).rstrip()]
    parts += (
        "\n".join([*lines[x.lineno - 1 : x.body[0].end_lineno], "    raise NotImplementedError"])
        for x in functions
        if x.name in kept
    )
    return "\n\n\n".join(parts) + "\n"
