"""Verdicts as Lean theorems: z3's proofs replayed, and counterexamples evaluated, by the kernel.

The statement of each theorem comes from `statement`, and only its proof from z3 or the search. So
a wrong certificate or a wrong counterexample gives a theorem that fails, never a wrong one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from pybellman.claims.certificate import Derivation, cited
from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.lean import binding, script
from pybellman.lean.audit import Audit
from pybellman.lean.messages import Message
from pybellman.lean.names import comment, theorem_name
from pybellman.lean.outcome import Outcome
from pybellman.lean.pieces import audit_pieces, header
from pybellman.lean.refutation import refutation
from pybellman.lean.statement import theorem
from pybellman.lean.witnesses import Evaluate
from pybellman.lean.workspace import LIBRARY, Workspace

_IDENTIFY = "Bellman.Replay.Identify"
_LEAST_SECONDS = 10


@dataclass(frozen=True)
class Proved:
    """A claim with z3's certificate. The claims that it cites must be earlier items."""

    claim: Claim
    certificate: Derivation


@dataclass(frozen=True)
class Refuted:
    """A claim with an exact counterexample."""

    claim: Claim
    counterexample: Instance


@dataclass(frozen=True)
class Known:
    """A claim that these theorems of the library prove."""

    claim: Claim
    theorems: tuple[str, ...]


@dataclass(frozen=True)
class Open:
    """A claim that is left to be proved by hand."""

    claim: Claim


Item: TypeAlias = Proved | Refuted | Known | Open


def confirm(
    items: Sequence[Item],
    evaluate: Evaluate,
    workspace: Workspace | None = None,
    timeout: float | None = 60,
) -> list[Outcome]:
    """Whether the kernel accepts each item's theorem, with the three standard axioms only.

    One Lean process checks them all. If it crashes or runs out of time, each gets a process and a
    share of that time to itself. Building the library doesn't count against `timeout`.
    """
    workspace = workspace or Workspace()
    pieces = _pieces(items, evaluate)
    errors, audit = audit_pieces(pieces, workspace, timeout)
    if errors[""] and audit.build.ok and len(items) > 1:
        share = timeout and max(timeout / len(items), min(timeout, _LEAST_SECONDS))
        return [
            _alone(_needed(items[: i + 1]), evaluate, workspace, share) for i in range(len(items))
        ]
    return [_outcome(name, errors, audit) for name in list(pieces)[1:]]


def _alone(
    items: Sequence[Item], evaluate: Evaluate, workspace: Workspace, timeout: float | None
) -> Outcome:
    """The outcome of the last item, in a process that no unrelated one can stall or crash."""
    pieces = _pieces(items, evaluate)
    return _outcome(list(pieces)[-1], *audit_pieces(pieces, workspace, timeout))


def _needed(items: Sequence[Item]) -> list[Item]:
    """The last item, after those that it rests on."""
    needed: list[Item] = []
    wanted: set[str] = set()
    for item in reversed(items):
        if not needed or (isinstance(item, Known | Proved) and item.claim.name in wanted):
            needed.insert(0, item)
            wanted.discard(item.claim.name)
            if isinstance(item, Proved):
                wanted.update(lemma.name for lemma in cited(item.certificate))
    return needed


def _outcome(name: str, errors: Mapping[str, Sequence[Message]], audit: Audit) -> Outcome:
    problems = [error.text for error in errors[name]] or list(map(str, audit.faults_of(name)))
    return Outcome(not problems, "\n".join(problems))


def lean_file(items: Sequence[Item], evaluate: Evaluate) -> str:
    """The theorems as a file that compiles in the library's project. An open one has `sorry`."""
    return "".join(_pieces(items, evaluate).values()).rstrip() + "\n"


def _pieces(items: Sequence[Item], evaluate: Evaluate) -> dict[str, str]:
    pieces = {"": header(module for item in items for module in _imports(item))}
    names: dict[str, str] = {}
    for item in items:
        suffix = "_is_false" if isinstance(item, Refuted) else ""
        name = theorem_name(item.claim.name, pieces, suffix)
        text = f"{theorem(item.claim, name)} := by\n  sorry"
        match item:
            case Refuted(claim, instance):
                text = refutation(claim, instance, evaluate, name)
            case Known(claim, theorems):
                text = binding.restated(binding.Binding(claim.name, claim, theorems), name)
            case Proved(claim, certificate):
                # A certificate that mentions a lemma, fact or variable out of scope proves nothing.
                with suppress(KeyError):
                    text = script.proof(claim, certificate, name, names)
        if isinstance(item, Known | Proved):
            names[item.claim.name] = name
        source = "".join(f"{comment(line)}\n" for line in _source(item.claim))
        pieces[name] = f"{source}{text}\n\n"
    return pieces


def _source(claim: Claim) -> list[str]:
    return claim.source.splitlines() or [claim.name]


def _imports(item: Item) -> Iterator[str]:
    """As little of the library as will do, since all that is imported is audited."""
    if item.claim.example or isinstance(item, Known | Open):
        yield from LIBRARY
    match item:
        case Proved():
            yield script.TACTIC
        case Refuted():
            yield _IDENTIFY
        case Known():
            yield binding.TACTIC
