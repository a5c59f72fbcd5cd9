"""The Lean library as the site shows it: sources, and which results rest on which."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from pybellman.course.catalogue import Result
from pybellman.lean.audit import Declaration, audit
from pybellman.lean.sources import path_of
from pybellman.lean.workspace import Workspace

_LEXER = get_lexer_by_name("lean4", stripnl=False)
_COMMENT = re.compile(r"/-.*?-/\s*|--[^\n]*", re.DOTALL)
_STRUCTURE = re.compile(r"[(\[{⟨⦃]|[)\]}⟩⦄]|:=|\b(?:let|have|where)\b|^\s*\| ", re.MULTILINE)


def highlighted(code: str) -> Markup:
    """Lean code as coloured spans, each within one line."""
    html = highlight(code, _LEXER, HtmlFormatter(nowrap=True))
    plain = re.sub(r'<span class="(?:w|n|bp|o|err)">([^<]*)</span>', r"\1", html)
    return Markup(plain.removesuffix("\n"))


def signature(source: str) -> str:
    """A theorem's statement, without its docstring and its proof."""
    text = _COMMENT.sub("", source)
    depth = bindings = 0
    for found in _STRUCTURE.finditer(text):
        token = found[0]
        if token in "([{⟨⦃":
            depth += 1
        elif token in ")]}⟩⦄":
            depth -= 1
        elif not depth and token in ("let", "have"):
            bindings += 1
        elif not depth and token == ":=" and bindings:
            bindings -= 1
        elif not depth:
            return text[: found.start()].rstrip()
    return text.partition(":=")[0].rstrip()


class LeanLibrary:
    """The declarations that compiled, as Lean's own audit reports them."""

    def __init__(self, workspace: Workspace) -> None:
        self._root = workspace.source
        self.declarations = audit(workspace).declarations
        self.text = cache(self._read)

    def _read(self, module: str) -> str:
        return Path(self._root, path_of(module)).read_text(encoding="utf-8")

    def theorems(self, result: Result) -> list[Declaration]:
        """Those of a result's theorems that exist."""
        known = self.declarations
        found = (known.get(f"Bellman.{name}") or known.get(name) for name in result.theorems)
        return [x for x in found if x]

    def source(self, declaration: Declaration) -> str:
        """A declaration as it is written."""
        lines = self.text(declaration.module or "").split("\n")
        return "\n".join(lines[declaration.first_line - 1 : declaration.last_line])

    def lemmas(self, declaration: Declaration) -> list[Declaration]:
        """The theorems that a declaration uses by name."""
        words = set(re.findall(r"[\w']+", self.source(declaration)))
        used = (self.declarations[name] for name in sorted(declaration.uses))
        named = (x for x in used if x.name.rpartition(".")[2] in words)
        return [x for x in named if x.kind == "theorem" and not x.name.startswith("_private")]

    def uses(self, results: Sequence[Result]) -> dict[Result, list[Result]]:
        """For each result, the others that its proof reaches without passing through a third."""
        owners: dict[str, Result] = {}
        for result in results:
            for theorem in self.theorems(result):
                owners.setdefault(theorem.name, result)

        def reached(result: Result) -> list[Result]:
            others = {name for name, owner in owners.items() if owner is not result}
            found = {owners.get(name) for name in self._walk(self.theorems(result), others)}
            return [x for x in results if x in found and x is not result]

        return {result: reached(result) for result in results}

    def _walk(self, start: Iterable[Declaration], stop: set[str]) -> Iterator[str]:
        pending = [x.name for x in start]
        seen = set(pending)
        while pending:
            yield (name := pending.pop())
            if name not in stop:
                new = self.declarations[name].uses - seen
                seen |= new
                pending += new
