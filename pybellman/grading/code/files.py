"""Finds the code exercises in a submission's files, without running them."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pybellman.claims.parser import is_ignored
from pybellman.claims.sources import Source
from pybellman.errors import InputError


@dataclass(frozen=True)
class Script:
    """The parts of one file that are valid Python, and the functions that it attempts."""

    chunks: tuple[Source, ...]
    attempted: frozenset[str]
    broken: dict[str, InputError]
    """Each function with a syntax error, unless a later definition replaces it."""


def read_script(sources: Iterable[Source]) -> Script:
    """A file's script. A syntax error costs only the function that it is in."""
    chunks, attempted, broken = [], set(), {}
    for source, parsed in (part for whole in sources for part in whole.parts()):
        if isinstance(parsed, InputError):
            if source.function:
                broken[source.function] = parsed
                attempted.discard(source.function)
            continue
        chunks.append(source)
        for name, is_attempt in _definitions(parsed.body):
            broken.pop(name, None)
            (attempted.add if is_attempt else attempted.discard)(name)
    return Script(tuple(chunks), frozenset(attempted), broken)


def _definitions(body: Iterable[ast.stmt]) -> Iterator[tuple[str, bool]]:
    for node in body:
        match node:
            case ast.FunctionDef(name):
                yield name, _is_attempt(node)
            case ast.Assign([ast.Name(name)]):
                yield name, True
            case ast.If() | ast.Try():
                yield from _definitions([*node.body, *node.orelse])


def _is_attempt(function: ast.FunctionDef) -> bool:
    """Not a stub, and not a claim that happens to have the same name."""
    body = [node for node in function.body if not is_ignored(node)]
    returns = any(isinstance(node, ast.Return) for node in ast.walk(function))
    return (
        bool(body)
        and not isinstance(body[0], ast.Raise)
        and (returns or not isinstance(body[-1], ast.Assert))
    )
