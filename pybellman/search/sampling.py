"""Random models in floating point, biased to where false claims fail.

Most counterexamples have deterministic transitions, small integer rewards, ties, an extreme
discount, or an argument at or near some other quantity in the claim. Uniform sampling has none.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np
from gmpy2 import f2q, mpq

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.rewrite import subterms
from pybellman.claims.terms import GAMMA, Num, R, T, Term, Var, conjunction
from pybellman.claims.types import Sort
from pybellman.search.arithmetic import EXACT, FLOATING, Array
from pybellman.search.batch import MORE_NATURALS, NATURALS, Batch
from pybellman.search.exact import to_instance
from pybellman.search.repair import anchors, inputs, repair, well_typed

_DISCOUNTS = (
    *[1 / 2, 9 / 10, 99 / 100] * 3,
    *(1 / 4, 1 / 3, 2 / 3, 3 / 4, 4 / 5, 19 / 20, 999 / 1000, 999 / 1000, 1 - 1e-4, 1 - 1e-6),
    *(1 / 10, 1 / 10, 1 / 100, 1e-3, 1e-6),
)
_SCALES = (*[1.0] * 24, 1 / 2, 1 / 10, 1e-2, 1e-3, 1e-6, 10, 10, 100, 1e3, 1e6)
_NUDGES = (0, 0, 0, 1, 1, 1, 1 / 10, 1e-2, 1e-3, 1e-6, 1e-9)


class Size(NamedTuple):
    """The numbers of states and actions, and the largest value of a `Nat` parameter."""

    states: int
    actions: int
    horizon: int = 6

    @property
    def naturals(self) -> int:
        """How many naturals a quantifier tries."""
        return NATURALS if self.horizon < NATURALS else MORE_NATURALS

    def of(self, claim: Claim) -> Size:
        """This size, unless the claim is about a concrete example."""
        if not claim.example:
            return self
        return Size(len(claim.example.states), len(claim.example.actions), self.horizon)


class Sampler:
    """A seeded source of batches for one claim."""

    def __init__(self, claim: Claim, rng: np.random.Generator) -> None:
        self.claim = claim
        self.rng = rng
        self._anchors, self._constants = _landmarks(claim)

    def draw(self, size: Size, count: int) -> Batch:
        """Models that are valid but may not meet the hypotheses."""
        example = self.claim.example
        values: dict[Var, Array] = {}
        if example:
            for var, cube in ((T, example.T), (R, example.R)):
                values[var] = np.repeat(np.array(cube, float)[..., None], count, axis=-1)
        lengths = {Sort.STATE: size.states, Sort.ACTION: size.actions}
        named = [c * k for c in self._constants[:4] for k in (1 / 16, 1, 2)]
        common = np.where(self.chance(0.3, count), self.pick(named or [1], count), 1)
        for var in inputs(self.claim):
            shape = (*(lengths[axis] for axis in var.type.axes), count)
            if var is GAMMA:
                values[var] = self._discounts(count, size.horizon)
            elif var.type.stochastic:
                values[var] = self._distributions(shape)
            elif var.type.sort is Sort.REAL:
                values[var] = self._reals(shape) * common
            elif var.type.sort is Sort.NAT:
                values[var] = self._naturals(count, size.horizon)
            else:
                values[var] = self._choices(shape, lengths[var.type.sort])
        if not example and size.states > 2:
            self._corridors(values)
        batch = Batch(FLOATING, size.states, size.actions, values, size.naturals)
        for var in self.claim.params:
            if self._anchors[var]:
                batch = self._anchored(batch, var)
        return batch

    def meeting(self, size: Size, count: int, tight: bool = False) -> Batch:
        """Models repaired so that most meet the hypotheses."""
        variant = int(self.rng.integers(2) * self.rng.integers(1 << 16))
        return repair(self.claim, self.draw(size, count), variant, tight=tight)

    def pick(self, options: Sequence[float], shape: int | tuple[int, ...]) -> Array:
        """Options chosen independently."""
        return np.asarray(options)[self.rng.integers(len(options), size=shape)]

    def chance(self, p: float | Array, shape: int | tuple[int, ...]) -> Array:
        """Independent events."""
        return np.asarray(self.rng.random(shape, np.float32) < p)

    def _discounts(self, count: int, horizon: int) -> Array:
        named = [c if c < 1 else 1 - 1 / c for c in self._constants[:4]]
        named += [1 - 1 / horizon] * (horizon > NATURALS)
        near = [x for c in named for x in (c, (1 + c) / 2, c / 2, 1 - (1 - c) / 1000, c * 0.999)]
        edges = self.pick([*_DISCOUNTS, *(x for x in near if 0 < x < 1)], count)
        return np.where(self.chance(0.25, count), self.rng.integers(1, 100, count) / 100, edges)

    def _naturals(self, count: int, horizon: int) -> Array:
        spread = np.floor((horizon + 1) ** self.rng.random(count))
        return np.where(self.chance(0.3, count), spread, self.rng.integers(horizon + 1, size=count))

    def _choices(self, shape: tuple[int, ...], options: int) -> Array:
        """States or actions. A policy often takes one action everywhere."""
        same = self.rng.integers(options, size=shape[-1])
        return (
            np.where(self.chance(0.3, shape[-1]), same, self.rng.integers(options, size=shape))
            + 0.0
        )

    def _reals(self, shape: tuple[int, ...]) -> Array:
        """Small integers, often sparse or of one sign, then scaled or slightly perturbed."""
        count, entries = shape[-1], prod(shape[:-1])
        width = self.pick((1, 1, 1, 2, 2, 3, 5, 10, 1000), count).astype(np.float32)
        x = np.floor(self.rng.random(shape, np.float32) * (2 * width + 1)) - width
        x = np.where(self.chance(0.3, count), np.abs(x), x)
        x *= self.chance(self.pick((1, 1, 1, 0.5, 0.2, 1.5 / entries), count), shape)
        for axis in range(len(shape) - 1):
            constant = self.chance(0.6 if axis == 2 else 0.08, count)
            x = np.where(constant, x.take([0], axis=axis), x)
        named = [x for c in self._constants[:4] for x in (c, 2 * c)]
        scale = self.pick([*_SCALES, *named], count) * self.pick((1, 1, 1, -1), count)
        x = x * (scale * self.chance(0.92, count) / np.where(width == 1000, 1000, 1)) + 0.0
        which = np.flatnonzero(self.chance(0.08, count))
        nudge = self.pick([*_NUDGES[6:], *(c / 4 for c in named if c < 0.1)], len(which))
        x[..., which] += nudge * self.rng.integers(-1, 2, (*shape[:-1], len(which)))
        return np.asarray(x)

    def _corridors(self, values: dict[Var, Array]) -> None:
        """Turn some models into a long walk to a prize, with a small temptation to leave it."""
        n, actions, _, count = values[T].shape
        which = np.flatnonzero(self.chance(0.12, count))
        count, here = len(which), np.arange(n)[:, None, None]
        walks = np.arange(actions)[:, None] == self.rng.integers(actions, size=count)
        away = np.choose(
            self.rng.integers(3, size=count), [here, here * 0, np.maximum(here - 1, 0)]
        )
        end = np.where(self.chance(0.7, count), n - 1, 0)
        target = np.where(walks, np.where(here < n - 1, here + 1, end), away)
        values[T][..., which] = target[:, :, None] == np.arange(n)[:, None]
        prize = self.pick((1, 1, 10, 1000, -1), count) * (
            here == n - 1 - self.rng.integers(2, size=count)
        )
        tempting = self.pick((0, 0, 0.01, 0.01, 1), count) * ~walks
        values[R][..., which] = (prize * walks + tempting)[:, :, None]

    def _distributions(self, shape: tuple[int, ...]) -> Array:
        """Rows that are deterministic, nearly so, sparse or dense; kernels often form chains."""
        *rows, n, size = shape
        target = self.rng.integers(n, size=(*rows, 1, size))
        if len(rows) == 2:
            here = np.arange(n)[:, None, None, None]
            forward = self.rng.integers(2, size=target.shape) | self.chance(0.5, size)
            step = np.minimum(here + forward, n - 1)
            kept = self.pick((0, 0, 0, 0, 0.5, 0.9, 1), size)
            style = self.rng.integers(7, size=size)
            step = np.select(
                [style == 0, style == 1, style == 2], [here, target[0], target[0, 0]], step
            )
            step = np.where(style == 3, (here + target[0]) % n, step)
            target = np.where(self.chance(kept, target.shape), step, target)
        main = (np.arange(n)[:, None] == target) * self.pick((1, 1, 1, 2, 3, 9, 99, 9999), size)
        density = self.pick((0, 0, 0, 0, 0.5 / n, 1 / n, 0.5, 1, 1), size)
        weights = np.ceil(self.rng.random(shape, np.float32) * self.pick((1, 1, 2, 4, 9), size))
        weights = main + weights * self.chance(density, shape)
        weights = np.where(self.chance(0.03, size), 1.0, weights)
        if len(rows) == 2:
            weights = np.where(self.chance(0.06, size), weights[:, :1], weights)
        return np.asarray(weights / weights.sum(axis=-2, keepdims=True))

    def _anchored(self, batch: Batch, var: Var) -> Batch:
        """Put an argument, in some of the models, at or near another part of the claim."""
        options, own, size = self._anchors[var], batch.values[var], batch.size
        anchor = batch[options[self.rng.integers(len(options))]]
        nudge = self.pick(_NUDGES, size)
        with np.errstate(all="ignore"):
            if var.type.stochastic:
                rows = self.chance(self.pick((1, 0.5), size), (*own.shape[:-2], 1, size))
                near = anchor + rows * nudge * (own - anchor)
            elif var.type.sort is Sort.REAL:
                near = anchor + nudge * own + self.pick((0, 0, 0, 0, 1, -1), size)
            else:
                near = np.where(self.chance(0.3, own.shape), own, anchor)
            usable = well_typed(batch.replace({var: near}), var)
        if var.type.sort is Sort.NAT:
            usable &= near <= 2 * own.max() + 100
        return batch.replace({var: np.where(usable & self.chance(0.35, size), near, own)})


@lru_cache(256)
def _landmarks(claim: Claim) -> tuple[dict[Var, list[Term]], list[float]]:
    """Each argument's anchors, and the unusual constants that the claim mentions."""
    terms = (*claim.hypotheses, claim.conclusion)
    sizes = (abs(term.value) for term in subterms(*terms) if isinstance(term, Num))
    constants = [float(c) for c in dict.fromkeys(sizes) if 1e-30 < c < 1e30 and c not in (1, 2)]
    return {var: anchors(var, claim, *terms) for var in claim.params}, constants


def rationalise(claim: Claim, batch: Batch, position: int, bits: int = 48) -> Batch:
    """One model of a batch in the simplest rationals that agree with it to so many bits."""

    def simplest(x: float) -> object:
        return mpq(int(x)) if x.is_integer() else mpq(f2q(x, -bits))

    values = {}
    for var, x in batch.values.items():
        column = x[..., position : position + 1]
        if var is GAMMA and column[0] > 0.5:
            gap = 1 - float(column[0])
            values[var] = EXACT.array([1 - f2q(gap, min(gap / 2, max(gap * 2.0**-bits, 2e-16)))])
            continue
        exact = np.asarray(np.frompyfunc(simplest, 1, 1)(column))
        values[var] = exact / exact.sum(axis=-2, keepdims=True) if var.type.stochastic else exact
    if claim.example:
        values[T] = EXACT.array(claim.example.T)[..., None]
        values[R] = EXACT.array(claim.example.R)[..., None]
    return Batch(EXACT, batch.states, batch.actions, values, batch.naturals)


def exact_instance(claim: Claim, batch: Batch, position: int) -> Instance:
    """One model of a batch in rationals, repaired where rounding broke a hypothesis."""
    return to_instance(repair(claim, rationalise(claim, batch, position)), claim.params)


def examples(claim: Claim, count: int, seed: int = 0, max_states: int = 3) -> list[Instance]:
    """Small exact instances. Those that meet the hypotheses come first."""
    sampler = Sampler(claim, np.random.default_rng(seed))
    found = []
    for i in range(count):
        size = Size(max_states - i % max_states, 2 + (i % 4 == 1) - (i % 4 == 3), 3)
        batch = sampler.meeting(size.of(claim), 16)
        met = batch[conjunction(*claim.hypotheses)] > 0
        found.append((not met.any(), exact_instance(claim, batch, int(met.argmax()))))
    return [instance for _, instance in sorted(found, key=lambda pair: pair[0])]
