"""The binding: each result of the course is restated in Lean and closed by the library's theorem.

The tactic `restates` (lean/Tools/Bind.lean) only rearranges the named theorems, so a binding fails
if the statement or the theorem changes. The audit then replays the proof and all that it rests on.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pybellman.claims.claim import Claim
from pybellman.lean.audit import Audit
from pybellman.lean.cache import Passed
from pybellman.lean.messages import Message
from pybellman.lean.names import comment, theorem_name
from pybellman.lean.outcome import Outcome, unbuilt
from pybellman.lean.pieces import audit_pieces, header
from pybellman.lean.sources import path_of
from pybellman.lean.statement import FIELD, MODEL, SPACES, fill, theorem
from pybellman.lean.storage import contents
from pybellman.lean.workspace import LIBRARY, Build, Workspace

TACTIC = "Tools.Bind"

# What the claim language takes for granted, and so what a theorem's hypotheses may rest on.
_GIVEN = ("isPolicy_ofDet", "MDP.isDist_T")

_SECONDS_EACH = 20
_DOTTED_NAME = re.compile(r"[^\W\d][\w'!?]*(\.[^\W\d][\w'!?]*)*")
_THEOREM_HEAD = re.compile(r"\s*(?:theorem\s+[^\s:]+|example\b)")
_OPENING, _CLOSING = "([{⦃", ")]}⦄"


@dataclass(frozen=True)
class Binding:
    """A result, and the library's theorems that say it. Their names may leave out `Bellman.`.

    A statement in Lean is `binders : proposition`, or a proposition alone. It may start with
    `theorem name`. A complete `K`, finite `S` and `A` and a discounted `M` are in scope.
    """

    key: str
    statement: Claim | str
    theorems: tuple[str, ...]


def bind(bindings: Sequence[Binding], workspace: Workspace | None = None) -> dict[str, Outcome]:
    """Each binding's outcome, by its key. Those whose theorems built are judged in any case."""
    workspace = workspace or Workspace()
    build = workspace.build([*LIBRARY, TACTIC])
    if TACTIC in build.blocked:
        return {binding.key: unbuilt(build.blocked[TACTIC]) for binding in bindings}
    passed = Passed.load(workspace, "bindings", build)
    outcomes: dict[str, Outcome] = {}
    waiting: list[Binding] = []
    for binding in bindings:
        if problem := _malformed(binding):
            outcomes[binding.key] = Outcome(False, problem)
        elif _question(binding) in passed:
            outcomes[binding.key] = _success(binding)
        else:
            waiting.append(binding)
    if waiting:
        workspace.progress(f"Checking {len(waiting)} statements against the Lean library")
        outcomes |= _check(waiting, workspace, build)
        passed.add([_question(b) for b in waiting if outcomes[b.key].passed])
    return {binding.key: outcomes[binding.key] for binding in bindings}


def _pieces(bindings: Sequence[Binding], imports: Iterable[str]) -> dict[str, str]:
    """The file's header, and then the text of each theorem by its name."""
    pieces = {"": header([*imports, TACTIC])}
    for binding in bindings:
        name = theorem_name(binding.key, pieces)
        pieces[name] = f"{comment(binding.key)}\n{restated(binding, name)}\n\n"
    return pieces


def restated(binding: Binding, name: str) -> str:
    """The theorem called `name` that states the result, closed by the library's theorems."""
    if isinstance(binding.statement, Claim):
        head = theorem(binding.statement, name)
    else:
        context = "\n".join([*fill(FIELD + SPACES, "    "), *fill(MODEL, "    ")])
        head = f"theorem {name}\n{context} :\n    ({proposition(binding.statement)}\n    )"
    return f"{head} := by\n  {closing_tactic(binding.theorems)}"


def closing_tactic(theorems: Sequence[str]) -> str:
    """The tactic that closes a restatement of the library's theorems."""
    return f"restates [{', '.join(map(_full_name, theorems))}] given [{', '.join(_GIVEN)}]"


def proposition(statement: str) -> str:
    """A literal statement, with its binders, if it has any, turned into a `∀`."""
    text = _THEOREM_HEAD.sub("", statement, 1) if _THEOREM_HEAD.match(statement) else statement
    text, depth = text.strip(), 0
    for i, character in enumerate(text):
        if depth == 0 and character not in _OPENING and not character.isspace():
            if character != ":":
                break
            return f"∀ {text[:i].rstrip()},{text[i + 1 :]}" if i else text[1:]
        depth += (character in _OPENING) - (character in _CLOSING)
    return text


def _full_name(name: str) -> str:
    return name if name.startswith("Bellman.") else f"Bellman.{name}"


def _malformed(binding: Binding) -> str | None:
    """What would spoil the rest of the file, or make the theorem say less than the statement."""
    if not binding.theorems:
        return "it names no Lean theorem"
    for name in binding.theorems:
        if not _DOTTED_NAME.fullmatch(name):
            return f"{name!r} is not the name of a Lean theorem"
    if isinstance(binding.statement, str):
        depth = 0
        for character in re.sub(r"--.*", "", binding.statement):
            depth += (character in _OPENING) - (character in _CLOSING)
            if depth < 0:
                break
        if depth or re.search(r'/-|["«]', binding.statement):
            return "its Lean statement has an unmatched bracket, a block comment or a string"
    return None


def _question(binding: Binding) -> str:
    return restated(binding, "question")


def _success(binding: Binding) -> Outcome:
    return Outcome(True, ", ".join(binding.theorems))


def _check(bindings: Sequence[Binding], workspace: Workspace, build: Build) -> dict[str, Outcome]:
    pieces = _pieces(bindings, LIBRARY if build.ok else build.modules)
    errors, audit = audit_pieces(pieces, workspace, 120 + _SECONDS_EACH * len(bindings))
    outcomes = {}
    for binding, name in zip(bindings, list(pieces)[1:], strict=True):
        outcome = _judge(binding, name, errors[name], audit)
        blame = () if outcome.passed else _blame(binding, workspace, build)
        outcomes[binding.key] = unbuilt(blame) if blame else outcome
    return outcomes


def _judge(binding: Binding, name: str, errors: Sequence[Message], audit: Audit) -> Outcome:
    if errors:
        known = audit.declarations
        missing = [t for t in binding.theorems if known and _full_name(t) not in known]
        if missing:
            return Outcome(False, f"the Lean library has no theorem {', '.join(missing)}")
        lines = [f"{', '.join(binding.theorems)} does not prove this statement:"]
        return Outcome(False, "\n".join(lines + [error.text for error in errors]))
    if faults := audit.faults_of(name):
        return Outcome(False, "\n".join(map(str, faults)))
    return _success(binding)


def _blame(binding: Binding, workspace: Workspace, build: Build) -> tuple[Message, ...]:
    """The errors that keep the module with one of the binding's theorems from being built."""
    names = "|".join(re.escape(name.rpartition(".")[2]) for name in binding.theorems)
    declaration = re.compile(rf"\btheorem\s+(\S+\.)?({names})\s")
    for module, errors in build.blocked.items():
        if declaration.search(
            contents(workspace.source / path_of(module)).decode(errors="replace")
        ):
            return errors
    return ()
