"""A counterexample laid out for a reader: the MDP, the arguments, and where the statement fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from pybellman.checking.model_file import labels, outcomes
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.instance import Data, Instance
from pybellman.claims.rewrite import at, free_vars, fresh, fresh_indices, substitute
from pybellman.claims.terms import (
    COMPARISONS,
    Binder,
    Call,
    Num,
    Op,
    R,
    T,
    Term,
    Var,
    conjunction,
    conjuncts,
)
from pybellman.claims.types import BOOL, Sort, Type
from pybellman.claims.vocabulary import unfold
from pybellman.search.exact import Undetermined, evaluate

_NATURALS = 200
_LONGEST_NUMBER = 60
_HEADINGS = ("state", "action", "next", "probability", "reward")


@dataclass(frozen=True)
class Exhibit:
    """The `table` has a heading row. `failure` is the part that is false, with its two `sides`."""

    size: str
    table: list[tuple[str, ...]]
    arguments: list[tuple[Term, str]]
    undefined: bool
    failure: Term
    place: list[tuple[Term, str]]
    sides: list[tuple[Term, str]]


def exhibit(claim: Claim, instance: Instance) -> Exhibit:
    """Lay out a model in which the claim is false or undefined."""
    reader = _Reader(claim, instance)
    whole = conjunction(*claim.hypotheses, claim.conclusion)
    needs = [x for prop in (*claim.hypotheses, claim.conclusion) for x in conjuncts(defined(prop))]
    missing = next(filter(reader.fails, needs), None)
    failure = reader.narrow(missing or claim.conclusion)
    sides = failure.args if isinstance(failure, Op) and failure.op in COMPARISONS else ()
    counts = (instance.states, "state"), (instance.actions, "action")
    size = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts)
    rows = [
        (*row[:3], _number(row[3]), _number(row[4]))
        for row in outcomes(instance, claim.example)
        if row[3] or (row[4] and not claim.example)
    ]
    mentioned = any(var in (T, R) for var in free_vars(whole))
    return Exhibit(
        size=f"{size}, γ = {_number(instance.gamma)}",
        table=[_HEADINGS, *rows] if mentioned else [],
        arguments=reader.values(claim.params),
        undefined=missing is not None,
        failure=failure,
        place=reader.values(reader.fixed),
        sides=reader.values([side for side in dict.fromkeys(sides) if not isinstance(side, Num)]),
    )


class _Reader:
    """Evaluates terms in a model, in which it fixes more indices as it narrows a failure down."""

    def __init__(self, claim: Claim, instance: Instance) -> None:
        self.instance, self.params = instance, claim.params
        self.fixed: list[Var] = []
        states, actions = labels(instance, claim.example)
        self.names = {Sort.STATE: states, Sort.ACTION: actions}

    def fails(self, prop: Term) -> bool:
        try:
            return not evaluate(prop, self.instance)
        except Undetermined:
            return False

    def narrow(self, prop: Term) -> Term:
        """The smallest part of a false statement that explains it."""
        taken = (*self.params, *self.fixed)
        match prop:
            case Op("and", parts):
                return next((self.narrow(part) for part in parts if self.fails(part)), prop)
            case Op("implies", (_, conclusion)):
                return self.narrow(conclusion)
            case Call() if prop.type == BOOL:
                return self.narrow(unfold(prop))
            case Binder("all", (var,), body):
                new = fresh(var.type, taken, var.name)
                return self._somewhere([new], substitute(body, {var: new})) or prop
            case Op(name, args) if name in COMPARISONS and name != "ne":
                if axes := max((side.type.axes for side in args), key=len):
                    indices = fresh_indices(axes, taken)
                    entry = Op(name, tuple(at(side, indices) for side in args))
                    return self._somewhere(indices, entry) or prop
        return prop

    def _somewhere(self, indices: Sequence[Var], prop: Term) -> Term | None:
        before = self.instance
        ranges = (range(len(self.names.get(x.type.sort, ())) or _NATURALS) for x in indices)
        for point in product(*ranges):
            chosen = {var.name: value for var, value in zip(indices, point, strict=True)}
            self.instance = replace(before, args={**before.args, **chosen})
            if self.fails(prop):
                self.fixed += indices
                return self.narrow(prop)
        self.instance = before
        return None

    def values(self, terms: Sequence[Term]) -> list[tuple[Term, str]]:
        return list(self._values(terms))

    def _values(self, terms: Sequence[Term]) -> Iterator[tuple[Term, str]]:
        for term in terms:
            try:
                yield term, self._show(evaluate(term, self.instance), term.type, top=True)
            except Undetermined:
                continue

    def _show(self, data: Data, type_: Type, *, top: bool = False) -> str:
        if isinstance(data, tuple):
            return f"[{', '.join(self._show(entry, type_) for entry in data)}]"
        if type_.sort in self.names:
            return self.names[type_.sort][int(data)]
        if isinstance(data, bool):
            return str(data).lower()
        text = _number(Fraction(data))
        return (
            f"{text} ≈ {_decimal(Fraction(data))}"
            if top and len(text) > 5 and "/" in text
            else text
        )


def _number(value: Fraction) -> str:
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    return str(value) if bits < 3 * _LONGEST_NUMBER else f"about {_decimal(value, 20)}"


def _decimal(value: Fraction, digits: int = 14) -> str:
    return f"{Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator)):g}"
