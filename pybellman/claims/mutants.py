"""Variants of a claim, derived mechanically, that differ from it in one place.

A refuted mutant shows that a hypothesis is needed or a constant is sharp. It also shows that the
checkers would have noticed that mistake in the claim.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from pybellman.claims.claim import Claim, Step
from pybellman.claims.printing import to_text
from pybellman.claims.rewrite import canonical, children, rebuild
from pybellman.claims.terms import (
    GAMMA,
    Binder,
    Call,
    Model,
    Num,
    Op,
    OpName,
    Term,
    conjunction,
    conjuncts,
    nat,
    op,
    real,
)
from pybellman.claims.types import REAL, Sort

_SHRUNK = Fraction(99, 100)
_PER_KIND = 3
_AGAIN = {2: " (2nd place)", 3: " (3rd place)"}
_STRICT: dict[OpName, OpName] = {"le": "lt", "ge": "gt"}
_FLIPPED: dict[OpName, OpName] = {"le": "ge", "ge": "le", "lt": "gt", "gt": "lt"}

_Change: TypeAlias = tuple[Term, str]
_Rule: TypeAlias = Callable[[Term], Iterator[_Change]]


class Kind(StrEnum):
    """What was changed."""

    HYPOTHESIS = "hypothesis"
    CONSTANT = "constant"
    POWER = "power"
    STRICT = "strict"
    FLIP = "flip"


@dataclass(frozen=True)
class Mutant:
    """A changed claim, with no written proof, and the change in a few words."""

    claim: Claim
    kind: Kind
    change: str


def mutants(claim: Claim) -> list[Mutant]:
    """Distinct variants: one for each hypothesis, and a few of each other kind."""
    hypotheses = conjuncts(conjunction(*claim.hypotheses))
    found: list[Mutant] = []
    labels: Counter[str] = Counter()

    def add(kind: Kind, change: str, kept: tuple[Term, ...], conclusion: Term) -> None:
        labels[change] += 1
        variant = replace(
            claim,
            name=f"{claim.name}_mutant_{len(found) + 1}",
            hypotheses=kept,
            conclusion=conclusion,
            goal=(Step(conclusion, claim.where),),
            proof=(),
            source="",
        )
        found.append(Mutant(variant, kind, change + _AGAIN.get(labels[change], "")))

    for dropped in hypotheses:
        kept = tuple(other for other in hypotheses if other is not dropped)
        add(Kind.HYPOTHESIS, f"without {to_text(dropped, claim.example)}", kept, claim.conclusion)
    seen = {canonical(claim.conclusion)}
    for kind, changes in (
        (Kind.CONSTANT, _asserted(claim.conclusion, _shrink)),
        (Kind.POWER, _anywhere(claim.conclusion, _other_power)),
        (Kind.STRICT, _asserted(claim.conclusion, _make_strict)),
        (Kind.FLIP, _asserted(claim.conclusion, _flip)),
    ):
        new = (change for change in changes if canonical(change[0]) not in seen)
        for conclusion, change in islice(new, _PER_KIND):
            seen.add(canonical(conclusion))
            add(kind, change, claim.hypotheses, conclusion)
    return found


def _within(term: Term, position: int, changes: Iterator[_Change]) -> Iterator[_Change]:
    parts = children(term)
    for part, change in changes:
        yield rebuild(term, [*parts[:position], part, *parts[position + 1 :]]), change


def _asserted(prop: Term, rule: _Rule) -> Iterator[_Change]:
    """Apply a rule to one of the statements that `prop` asserts, leaving their guards alone."""
    yield from rule(prop)
    match prop:
        case Op("and" | "or", parts):
            for position, part in enumerate(parts):
                yield from _within(prop, position, _asserted(part, rule))
        case Op("implies", (_, conclusion)):
            yield from _within(prop, 1, _asserted(conclusion, rule))
        case Binder(_, _, body):
            yield from _within(prop, 0, _asserted(body, rule))


def _anywhere(term: Term, rule: _Rule) -> Iterator[_Change]:
    """Apply a rule to one subterm. Models, and the insides of powers, stay as they are."""
    yield from rule(term)
    if not (isinstance(term, Model) or (isinstance(term, Op) and term.op == "pow")):
        for position, part in enumerate(children(term)):
            yield from _within(term, position, _anywhere(part, rule))


def _shrink(prop: Term) -> Iterator[_Change]:
    """Scale a written constant, or else the unwritten 1 in front of a bound."""
    if not _compares_reals(prop):
        return
    assert isinstance(prop, Op)
    written = list(_anywhere(prop, _smaller_constant))
    yield from written
    position = 0 if prop.op in ("ge", "gt") else 1
    side = prop.args[position]
    if not written and not isinstance(side, Num):
        scaled = op("mul", real(_SHRUNK), side), f"{('left', 'right')[position]} side × 0.99"
        yield from _within(prop, position, iter([scaled]))


def _smaller_constant(term: Term) -> Iterator[_Change]:
    if isinstance(term, Num) and term.type == REAL and term.value not in (0, 1):
        yield real(term.value * _SHRUNK), f"{to_text(term)} → {float(term.value * _SHRUNK):.6g}"


def _other_power(term: Term) -> Iterator[_Change]:
    """One more factor of γ, or one fewer."""
    match term:
        case Op("pow", (base, exponent)) if base is GAMMA:
            others: list[Term] = [op("pow", GAMMA, op("add", exponent, nat(1)))]
            if isinstance(exponent, Op) and exponent.op == "add":
                others.append(op("pow", GAMMA, exponent.args[0]))
        case Op("mul", (factor, rest)) if factor is GAMMA:
            yield rest, "γ → 1"
            return
        case _ if term is GAMMA:
            others = [op("pow", GAMMA, nat(2))]
        case _:
            return
    yield from ((other, f"{to_text(term)} → {to_text(other)}") for other in others)


def _make_strict(prop: Term) -> Iterator[_Change]:
    if isinstance(prop, Op) and prop.op in _STRICT:
        yield Op(_STRICT[prop.op], prop.args), "strict"


def _flip(prop: Term) -> Iterator[_Change]:
    match prop:
        case Op(name, args) if name in _FLIPPED:
            yield Op(_FLIPPED[name], args), "reversed"
        case Op("implies", (premise, conclusion)):
            yield op("implies", conclusion, premise), "converse"
        case Call():
            yield op("not", prop), "negated"


def _compares_reals(prop: Term) -> bool:
    comparison = isinstance(prop, Op) and prop.op in ("eq", *_FLIPPED)
    return comparison and children(prop)[0].type.sort is Sort.REAL
