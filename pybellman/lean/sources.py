"""The little that we read from Lean source ourselves: imports, and which declaration has a line."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

BUILT_IN = ("Init", "Std", "Lean", "Lake")

_TOKEN = re.compile(r"\s+|--[^\n]*|(/-)|((?:«[^»]*»|[\w.'!?])+|.)")
_COMMENT_MARK = re.compile(r"/-|-/")
_HEADER_WORDS = ("module", "prelude", "public", "meta")
_SCOPE = re.compile(r"(?:(?:noncomputable|public) )*(namespace|section|mutual|end)\b *([\w.']*)")
_DECLARATION = re.compile(
    r"(?:@\[.*?\]\s*|(?:private|protected|public|noncomputable|partial|unsafe|scoped|local)\s+)*"
    r"(theorem|def|abbrev|instance|example|structure|class|inductive|axiom|opaque)\b"
    r"\s*((?:«[^»]*»|[\w.'!?])*)"
)


def path_of(module: str) -> Path:
    """A module's source file, relative to its package."""
    return Path(module.replace(".", "/") + ".lean")


def imports_of(source: str) -> tuple[str, ...]:
    """The modules that a file imports, apart from Lean's own."""
    return tuple(m for m in header_imports(source) if m.split(".")[0] not in BUILT_IN)


def header_imports(source: str) -> tuple[str, ...]:
    """The modules that a file imports."""
    modules = []
    words = _words(source.removeprefix("\ufeff"))
    for word in words:
        if word == "import":
            name = next(words, "")
            name = next(words, "") if name == "all" else name
            modules.append(name.replace("«", "").replace("»", ""))
        elif word not in _HEADER_WORDS:
            break
    return tuple(filter(None, dict.fromkeys(modules)))


def declaration_at(source: str, line: int) -> str | None:
    """The name of the declaration around a line, going by layout. It serves messages only."""
    owners = _owners(source)
    return owners[min(line, len(owners)) - 1] if line > 0 else None


@functools.lru_cache(maxsize=4)
def _owners(source: str) -> list[str | None]:
    scopes: list[str] = []
    owners: list[str | None] = []
    owner = None
    for text in source.split("\n"):
        if declared := _DECLARATION.match(text):
            name = ".".join(filter(None, [*scopes, declared[2]])).rpartition("_root_.")[2]
            owner = name.rstrip(".") if declared[2] else None
        elif scope := _SCOPE.match(text):
            owner = None
            if scope[1] == "end":
                del scopes[-1:]
            else:
                scopes.append(scope[2] if scope[1] == "namespace" else "")
        elif text.startswith(("#", "/-", "open ", "variable ", "import ")):
            owner = None
        owners.append(owner)
    return owners


def _words(source: str) -> Iterator[str]:
    """The tokens of a file, without its comments, which nest."""
    position = 0
    while token := _TOKEN.match(source, position):
        position = token.end()
        depth = 1 if token[1] else 0
        while depth:
            if not (mark := _COMMENT_MARK.search(source, position)):
                return
            depth += 1 if mark[0] == "/-" else -1
            position = mark.end()
        if token[2]:
            yield token[2]
