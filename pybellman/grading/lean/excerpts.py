"""The library as commands that rest on one another, and files made of some of those commands.

Commands are told apart by the library's layout: each starts in the first column. What they rest on
is Lean's own data: the constants in their terms, and the names in their text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from pybellman.errors import ToolError
from pybellman.lean import lake
from pybellman.lean.audit import audit
from pybellman.lean.sources import path_of
from pybellman.lean.storage import load
from pybellman.lean.workspace import Workspace

_START = re.compile(r"(?!where\b|termination_by|decreasing_by|deriving\b)[a-z@#]|/-")
_PREFIX = r"(?:/--(?:(?!-/).)*-/\s*|@\[[^\]]*\]\s*|(?:open|omit|include|set_option) [^\n]* in\s+)*"
_HEAD = re.compile(
    rf"({_PREFIX})((?:private |protected |noncomputable |local )*)(/-|\w*)", re.DOTALL
)
_OPEN_SOME = re.compile(r"^open ([\w.]+) \((\w+)", re.MULTILINE)


class Role(Enum):
    """What a command does."""

    OPENS = auto()
    CLOSES = auto()
    CONTEXT = auto()
    """It lasts until its section ends, as `variable` does."""
    THEOREM = auto()
    DEFINITION = auto()
    """Anything else that other files see, notation included."""
    ASIDE = auto()


_ROLES = {
    **dict.fromkeys(("namespace", "section"), Role.OPENS),
    **dict.fromkeys(("variable", "open", "omit", "include", "universe"), Role.CONTEXT),
    **dict.fromkeys(("import", "example", "/-", ""), Role.ASIDE),
    "set_option": Role.CONTEXT,
    "end": Role.CLOSES,
    "theorem": Role.THEOREM,
}


@dataclass(eq=False)
class Command:
    """A command with its docstring. `names` are the constants that it declares."""

    module: str
    text: str
    role: Role
    private: bool
    names: list[str] = field(default_factory=list)
    uses: set[Command] = field(default_factory=set, repr=False)

    def as_private(self) -> str:
        """Its text, declaring what other files can't name."""
        head = _HEAD.match(self.text)
        assert head
        rest = self.text[head.end(1) :].removeprefix("private ").removeprefix("protected ")
        return f"{head[1]}private {rest}"


@dataclass(frozen=True)
class Library:
    """Each module's commands and imports, in import order."""

    commands: dict[str, list[Command]]
    imports: dict[str, tuple[str, ...]]
    declared: dict[str, Command]

    def theorem(self, name: str) -> Command:
        """The command that declares a name of the catalogue."""
        found = self.declared.get(f"Bellman.{name}") or self.declared.get(name)
        if not found:
            raise ToolError(f"the Lean library has no `{name}`; `pybellman verify` says why")
        return found

    def below(self, modules: Iterable[str]) -> set[str]:
        """The modules, and all that they import."""
        found = set(modules)
        for module in reversed(self.imports):
            if module in found:
                found.update(self.imports[module])
        return found

    def excerpt(
        self, module: str, chosen: Collection[Command], private: Collection[Command] = ()
    ) -> str:
        """The chosen commands of a module, with the sections and variables that they need."""
        # Each open section has the text that is settled, and the context that nothing has used yet.
        settled: list[str] = []
        waiting: list[list[str]] = [[]]
        used = [True]
        for command in self.commands[module]:
            if command in chosen:
                settled += (text for texts in waiting for text in texts)
                settled.append(command.as_private() if command in private else command.text)
                waiting, used = [[] for _ in waiting], [True] * len(used)
            elif command.role is Role.OPENS:
                waiting.append([command.text])
                used.append(False)
            elif command.role is Role.CONTEXT:
                waiting[-1].append(command.text)
            elif command.role is Role.CLOSES:
                waiting.pop()
                settled += [command.text] * used.pop()
        return "\n\n".join(settled)

    def sections(self, chosen: Collection[Command], private: Collection[Command] = ()) -> str:
        """Commands of several modules, for one file."""
        modules = {command.module for command in chosen}
        excerpts = (self.excerpt(x, chosen, private) for x in self.commands if x in modules)
        text = "".join(f"section\n{excerpt}\nend\n\n" for excerpt in excerpts)
        return _OPEN_SOME.sub(self._in_full, text)

    def _in_full(self, opening: re.Match[str]) -> str:
        """`open X (y)` is ambiguous inside `Bellman` in a file that also opens `Bellman`."""
        is_ours = f"Bellman.{opening[1]}.{opening[2]}" in self.declared
        return f"open Bellman.{opening[1]} ({opening[2]}" if is_ours else opening[0]


def closure(commands: Iterable[Command], stop: Collection[Command] = ()) -> set[Command]:
    """The commands and all that they rest on, without those in `stop` or anything behind them."""
    found: set[Command] = set()
    pending = list(commands)
    while pending:
        if (command := pending.pop()) not in found and command not in stop:
            found.add(command)
            pending += command.uses
    return found


def read_library(workspace: Workspace) -> Library:
    """The modules of the library that build."""
    audited = audit(workspace)
    owners: dict[str, list[Command]] = {}
    for module in audited.build.modules:
        text = (workspace.source / path_of(module)).read_text(encoding="utf-8")
        owners[module] = list(_owners(module, text))
    declared = {}
    for name, found in audited.declarations.items():
        declared[name] = owners[found.module or ""][found.first_line - 1]
        declared[name].names.append(name)
    for name, found in audited.declarations.items():
        declared[name].uses.update(declared[used] for used in found.uses)
    for module, lines in owners.items():
        references = load(lake.product(workspace.source, module, ".ilean")).get("references", {})
        for key, reference in references.items():
            if used := declared.get(json.loads(key).get("c", {}).get("n")):
                for line, *_ in reference["usages"]:
                    lines[line].uses.add(used)
    commands = {module: list(dict.fromkeys(lines)) for module, lines in owners.items()}
    imports = {name: module.imports for name, module in audited.build.modules.items()}
    return Library(commands, imports, declared)


def _owners(module: str, text: str) -> Iterator[Command]:
    """For each line, the command that it belongs to."""
    for lines in _split(text):
        source = "\n".join(lines).strip()
        head = _HEAD.match(source)
        assert head
        is_local = "local" in head[2] or source.startswith("attribute [local")
        role = Role.CONTEXT if is_local else _ROLES.get(head[3], Role.DEFINITION)
        yield from [Command(module, source, role, "private" in head[2])] * len(lines)


def _split(text: str) -> Iterator[list[str]]:
    lines: list[str] = []
    comments = 0
    for line in text.split("\n"):
        if not comments and _START.match(line):
            so_far = "\n".join([*lines, ""]).lstrip()
            if not re.fullmatch(_PREFIX, so_far, re.DOTALL):
                yield lines
                lines = []
        lines.append(line)
        comments += line.count("/-") - line.count("-/")
    yield lines
