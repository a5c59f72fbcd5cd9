"""Picks the models of a floating-point batch that deserve an exact look, and looks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.instance import Instance
from pybellman.claims.terms import Term, conjunction, implies
from pybellman.claims.types import NAT
from pybellman.search.arithmetic import LEANING, TIE, Array
from pybellman.search.batch import Batch
from pybellman.search.confirm import Status, judge
from pybellman.search.exact import to_instance
from pybellman.search.graph import footprint
from pybellman.search.repair import repairs
from pybellman.search.sampling import Size, rationalise


@dataclass(frozen=True)
class Finding:
    """An instance that `confirm.judge` finds `VIOLATED` or `UNDEFINED`."""

    status: Status
    instance: Instance


@dataclass(frozen=True)
class Parts:
    """A claim as a few statements."""

    premise: Term
    admitted: Term
    """Each hypothesis holds or is undefined."""
    defined: Term
    conclusion: Term

    def cost(self, size: Size) -> int:
        """Roughly how many numbers are computed for one model."""
        whole = conjunction(self.premise, self.defined, self.conclusion)
        drawing = 12 * size.states * size.actions * size.states
        return footprint(whole, size.states, size.actions, size.naturals, size.horizon) + drawing

    def exact_cost(self, size: Size) -> int:
        """The same for rationals, which grow longer with the horizon."""
        return self.cost(size) * (1 + min(size.horizon, 10_000) // 100)


@lru_cache(256)
def parts(claim: Claim) -> Parts:
    """The hypotheses, what it takes for everything to be defined, and the conclusion."""
    conditions = conjunction(*map(defined, (*claim.hypotheses, claim.conclusion)))
    admitted = conjunction(*(implies(defined(h), h) for h in claim.hypotheses))
    return Parts(conjunction(*claim.hypotheses), admitted, conditions, claim.conclusion)


def finding(claim: Claim, instance: Instance) -> Finding | None:
    """What is wrong with the claim on this instance, if anything."""
    status = judge(claim, instance)
    return Finding(status, instance) if status in (Status.VIOLATED, Status.UNDEFINED) else None


def suspects(claim: Claim, batch: Batch, rng: np.random.Generator, ties: int) -> list[int]:
    """Positions of models that seem to break the claim, or come within rounding of doing so.

    Rounding hides a margin of 1e-12, so a few of the ties are taken too, and of the overflows.
    """
    statement = parts(claim)
    met = batch[statement.premise] > 0
    undefined = batch[statement.defined] < 0
    truth = np.where(met & ~undefined, batch[statement.conclusion], np.inf)

    # Exact iteration is slow, so of the clear violations those with few steps come first.
    steps = sum(x for var, x in batch.values.items() if var.type == NAT)
    order = np.where(truth < -TIE, truth + steps // 20, truth)

    def some(which: Array, count: int) -> list[int]:
        """Alternately the most promising, and any."""
        positions = np.flatnonzero(which)
        ranked = positions[np.argsort(order[positions], kind="stable")][:count]
        pairs = zip(ranked, rng.permutation(positions), strict=False)
        return [int(position) for pair in pairs for position in pair][:count]

    found = [
        *some(undefined & (batch[statement.admitted] > 0), 1 + min(ties, 1)),
        *some(np.isnan(truth), min(ties, 1)),
        *some(truth < -TIE, 2 + min(ties, 2)),
        *some((truth < 0) & (truth >= -TIE), ties),
        *some((truth > 0) & (truth <= TIE), ties),
        *some((truth > 0) & (truth < LEANING), 1),
    ]
    return list(dict.fromkeys(found))


def examine(
    claim: Claim, batch: Batch, positions: Iterable[int], aimed: Claim | None = None
) -> Finding | None:
    """The first of these that exact arithmetic confirms, once it meets `aimed`'s hypotheses."""
    for position in positions:
        for exact in repairs(aimed or claim, rationalise(claim, batch, position)):
            if found := finding(claim, to_instance(exact, claim.params)):
                return found
    return None
