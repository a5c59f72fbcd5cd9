"""A claim's text without its proof."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from pybellman.claims.claim import Claim


def statement_only(claim: Claim, placeholder: str | None = None) -> str:
    """The source of a claim's signature, hypotheses and conclusion, and the names that they use.

    A `placeholder` line stands where the steps were.
    """
    (function,) = ast.parse(claim.source).body
    assert isinstance(function, ast.FunctionDef)
    *body, last = _needed(function.body, set())
    parts = [_text(claim.source, node, "    ") for node in body]
    if placeholder:
        parts.append(f"    {placeholder}")
    head = f"def {claim.name}({ast.unparse(function.args)}):"
    return "\n".join([head, *parts, _text(claim.source, last, "    ")])


def _needed(body: Sequence[ast.stmt], names: set[str]) -> list[ast.stmt]:
    """A block's last assertion and what it rests on. `names` gathers the names they use."""
    kept: list[ast.stmt] = []
    for node in reversed(body):
        match node:
            case ast.For() if not kept:
                node.body = _needed(node.body, names)
            case ast.Assert() if not kept:
                names |= _names(node)
            case ast.Expr(ast.Call(ast.Name("assume" | "example"))):
                names |= _names(node)
            case ast.Assign() | ast.AnnAssign() if names & _names(node, ast.Store):
                names |= _names(node)
            case _:
                continue
        kept.insert(0, node)
    return kept


def _names(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> set[str]:
    return {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, use)}


def _text(source: str, node: ast.stmt, margin: str) -> str:
    if isinstance(node, ast.For):
        head = f"{margin}for {ast.unparse(node.target)} in {ast.unparse(node.iter)}:"
        return "\n".join([head, *(_text(source, part, margin + "    ") for part in node.body)])
    return f"{margin}{ast.get_source_segment(source, node)}"
