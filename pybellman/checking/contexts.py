"""Which facts to hand to the prover for a step: few at first, then with what follows from them.

A step that was shown for an arbitrary n holds for every n; one shown for V and W holds with their
names exchanged; and one that holds for every n holds in the limit. The first two don't apply to a
fact that rests on an induction hypothesis, which is known only for the values at hand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

from pybellman.checking.limit import limits_of
from pybellman.checking.outline import Fact
from pybellman.claims.claim import Claim
from pybellman.claims.rewrite import canonical, free_vars, substitute
from pybellman.claims.terms import Binder, Term, conjunction, implies
from pybellman.claims.types import NAT

Context: TypeAlias = tuple[Fact, ...]


def contexts(
    claim: Claim, facts: Sequence[Fact], inductive: Callable[[Fact], bool]
) -> list[Context]:
    """Ever longer lists of facts that hold under the claim's hypotheses. The first is empty."""
    outer = [fact for fact in facts if not fact.inner]
    firm = [fact for fact in outer if not inductive(fact)]
    general = [_generalised(fact, claim) for fact in firm]
    limits = [
        replace(fact, prop=prop, limit=True)
        for fact in (*outer, *general)
        for prop in limits_of(fact.prop)
    ]
    mirrored = [image for fact in firm for image in _mirrored(fact, claim)]
    links = [_generalised(fact, claim) for fact in facts if fact.inner and not inductive(fact)]
    everything = [*outer, *facts, *general, *links, *limits, *mirrored]
    return list(dict.fromkeys(map(_distinct, ((), outer, everything))))


def props(context: Context) -> tuple[Term, ...]:
    """The statements of a context."""
    return tuple(fact.prop for fact in context)


def _distinct(facts: Sequence[Fact]) -> Context:
    """Of facts that say the same, the first is kept, so a shorter list's choice is a longer's."""
    first: dict[Term, Fact] = {}
    for fact in facts:
        first.setdefault(canonical(fact.prop), fact)
    return tuple(first.values())


def _generalised(fact: Fact, claim: Claim) -> Fact:
    naturals = [var for var in claim.params if var.type == NAT and var in free_vars(fact.prop)]
    about = (prop for prop in claim.hypotheses if not set(naturals).isdisjoint(free_vars(prop)))
    prop = implies(conjunction(*about), fact.prop)
    for var in naturals:
        prop = Binder("all", (var,), prop)
    return replace(fact, prop=prop)


def _mirrored(fact: Fact, claim: Claim) -> Iterator[Fact]:
    for x, y in combinations((var for var in claim.params if var.type.axes), 2):
        if x.type == y.type and {x, y} <= set(free_vars(fact.prop)):
            swap = {x: y, y: x}
            needs = (substitute(prop, swap) for prop in claim.hypotheses)
            unmet = conjunction(*(prop for prop in needs if prop not in claim.hypotheses))
            yield replace(fact, prop=implies(unmet, substitute(fact.prop, swap)))
