"""A claim as a Lean theorem statement.

The theorem is about every complete ordered field, all finite non-empty S and A and every
discounted MDP on them, or about the claim's example with any discount between 0 and 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from pybellman.claims.claim import Claim
from pybellman.claims.conditions import promise
from pybellman.claims.rewrite import subterms
from pybellman.claims.terms import GAMMA, Binder, Op, Tendsto, Term, op, real
from pybellman.claims.types import NAT
from pybellman.lean.names import theorem_name
from pybellman.lean.render import Scope

WIDTH = 100

FIELD = ("{K : Type}", "[OrderedField K]", "[Complete K]")
SPACES = (
    "{S A : Type}",
    *(f"[{kind} {space}]" for space in "SA" for kind in ("Fintype", "Nonempty", "DecidableEq")),
)
MODEL = ("(M : MDP K S A)", "[M.IsDiscounted]")


@dataclass(frozen=True)
class Statement:
    """What follows the field and the spaces in a claim's theorem.

    `binders` introduce the model, the parameters and the hypotheses. `facts` has the hypotheses
    by name, including those that the parameters' types stand for.
    """

    binders: tuple[str, ...]
    facts: dict[str, Term]
    conclusion: str
    scope: Scope


def state(claim: Claim, scope: Scope | None = None) -> Statement:
    """The parts of a claim's theorem, over the field and spaces that `scope` names."""
    scope = (scope or Scope.of(claim.example)).bind(claim.params)
    promised = [
        (f"h{scope.names[var]}", promise(var, var.type))
        for var in claim.params
        if var.type.stochastic
    ]
    if claim.example:
        binders = [f"(γ : {scope.field_type})"]
        promised[:0] = ("hγ0", op("lt", real(0), GAMMA)), ("hγ1", op("lt", GAMMA, real(1)))
    else:
        binders = [f"(M : {scope.model_type})", MODEL[1]]
    for type_, group in groupby(claim.params, lambda var: var.type.plain):
        binders.append(f"({' '.join(scope.names[var] for var in group)} : {scope.type(type_)})")
    assumed = [(f"h{i}", prop) for i, prop in enumerate(claim.hypotheses, 1)]
    facts = {}
    for stem, prop in promised + assumed:
        name, scope = scope.label(stem)
        facts[name] = prop
    binders += (f"({name} : {scope.term(prop)})" for name, prop in facts.items())
    return Statement(tuple(binders), facts, scope.term(claim.conclusion), scope)


def theorem(claim: Claim, name: str | None = None) -> str:
    """The claim's theorem up to `:=`, for a file that opens the namespace `Bellman`."""
    statement = state(claim)
    context = FIELD if claim.example else FIELD + SPACES
    head = f"theorem {name or theorem_name(claim.name)}"
    text = layout(head, [context, statement.binders], statement.conclusion)
    return f"open Classical in\n{text}" if needs_choice(claim) else text


def needs_choice(claim: Claim) -> bool:
    """Whether an `if` tests something about all naturals, which no computation decides."""
    return any(
        not decidable(term.args[0])
        for term in subterms(*claim.hypotheses, claim.conclusion)
        if isinstance(term, Op) and term.op == "if"
    )


def decidable(term: Term) -> bool:
    """Whether the term is free of limits and of quantifiers over the naturals."""
    return not any(
        isinstance(part, Tendsto) or (isinstance(part, Binder) and part.vars[0].type == NAT)
        for part in subterms(term)
    )


def layout(head: str, groups: Iterable[Sequence[str]], conclusion: str) -> str:
    """A declaration with each group of binders, and the conclusion, starting its own line."""
    lines = [head]
    for group in groups:
        lines += fill(group, "    ")
    lines[-1] += " :"
    return "\n".join(lines + fill(conclusion.split(" "), "    ", "      "))


def fill(pieces: Iterable[str], indent: str, further: str | None = None) -> list[str]:
    """Lines of pieces, leaving room for ` := by`. No piece is broken."""
    lines: list[str] = []
    for piece in _unbroken(pieces):
        if lines and len(lines[-1]) + len(piece) < WIDTH - len(" := by"):
            lines[-1] += f" {piece}"
        else:
            lines.append((further if lines and further else indent) + piece)
    return lines


def _unbroken(pieces: Iterable[str]) -> Iterable[str]:
    """The pieces, joined while a brace is open: Lean is strict about columns in a structure."""
    held: list[str] = []
    depth = 0
    for piece in pieces:
        held.append(piece)
        depth += piece.count("{") - piece.count("}")
        if depth <= 0:
            yield " ".join(held)
            held.clear()
    yield from held
