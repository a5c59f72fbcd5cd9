"""Random models in floating point, biased to where false claims fail.

Most counterexamples have deterministic transitions, small integer rewards, ties, an extreme
discount, or an argument at or near some other quantity in the claim. Uniform sampling has none.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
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
from pybellman.search.effort import charge
from pybellman.search.exact import to_instance
from pybellman.search.repair import anchors, inputs, repair, well_typed

_PLAIN_DISCOUNTS = (*[1 / 2] * 4, 1 / 3, 2 / 3, 1 / 4, 3 / 4, 9 / 10, 99 / 100, 9999 / 10000)
_DISCOUNTS = (
    *_PLAIN_DISCOUNTS,
    *(4 / 5, 9 / 10, 9 / 10, 19 / 20, 99 / 100, 99 / 100, 999 / 1000, 999 / 1000, 1 - 1e-6),
    *(1 / 10, 1 / 10, 1 / 100, 1e-3, 1e-6),
)
_EXTREME_DISCOUNTS = (1e-12, 1e-9, 1 - 1e-8, 1 - 1e-11)
_ROUNDING = 2.0**-48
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
    """A seeded source of batches for one claim. A `plain` one draws only the simplest numbers."""

    def __init__(self, claim: Claim, rng: np.random.Generator, plain: bool = False) -> None:
        self.claim = claim
        self.rng = rng
        self.plain = plain
        self._anchors, self._constants = _landmarks(claim)

    def draw(self, size: Size, count: int) -> Batch:
        """Models that are valid but may not meet the hypotheses."""
        example, chosen = self.claim.example, inputs(self.claim)
        lengths = {Sort.STATE: size.states, Sort.ACTION: size.actions}
        named = [c * k for c in self._constants for k in (1 / 16, 1, 2)]
        common = np.where(self.chance(0.3, count), self.pick(named or [1], count), 1)
        # One state that the kernel may funnel into, and that tables and arguments may single out.
        focus = self.rng.integers(size.states, size=count)
        values: dict[Var, Array] = {}
        for var in (GAMMA, T, R, *self.claim.params):
            shape = (*(lengths[axis] for axis in var.type.axes), count)
            if example and var in (T, R):
                cube = np.array(example.T if var is T else example.R, float)
                values[var] = np.broadcast_to(cube[..., None], shape)
            elif var not in chosen:
                first = np.eye(shape[-2], 1) if var.type.stochastic else 0.0
                values[var] = np.broadcast_to(first, shape)
            elif var is GAMMA:
                values[var] = self._discounts(count, size.horizon)
            elif var.type.stochastic:
                values[var] = self._distributions(shape, focus)
            elif var.type.sort is Sort.REAL:
                values[var] = self._reals(var.type.axes, shape, common, focus)
            elif var.type.sort is Sort.NAT:
                values[var] = self._naturals(count, size.horizon)
            else:
                values[var] = self._choices(shape, lengths[var.type.sort], focus)
            charge(values[var], 12 * (var in chosen))
        if T in chosen and size.states > 2:
            self._corridors(values)
        batch = Batch(FLOATING, size.states, size.actions, values, size.naturals)
        for var in self.claim.params:
            if var in chosen and self._anchors[var]:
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

    def _rarely(self, p: float, count: int) -> Array:
        """The positions of a few models."""
        return np.flatnonzero(self.chance(p, count))

    def _discounts(self, count: int, horizon: int) -> Array:
        if self.plain:
            return self.pick(_PLAIN_DISCOUNTS, count)
        named = [x for c in self._constants for x in ((c,) if c < 1 else (1 / c, 1 - 1 / c))]
        named += [1 - 1 / horizon] * (horizon > NATURALS)
        near = [x for c in named for x in (c, (1 + c) / 2, c / 2, 1 - (1 - c) / 1000, c * 0.999)]
        kinds = [
            self.rng.integers(1, 100, count) / 100,
            self.pick([x for x in near if 0 < x < 1] or _DISCOUNTS, count),
            self.pick(_EXTREME_DISCOUNTS, count),
        ]
        luck = self.rng.random(count)
        return np.select([luck < 0.2, luck < 0.4, luck < 0.41], kinds, self.pick(_DISCOUNTS, count))

    def _naturals(self, count: int, horizon: int) -> Array:
        spread = np.floor((horizon + 1) ** self.rng.random(count))
        return np.where(self.chance(0.3, count), spread, self.rng.integers(horizon + 1, size=count))

    def _choices(self, shape: tuple[int, ...], options: int, focus: Array) -> Array:
        """States or actions. A policy often takes one action everywhere."""
        spread = self.rng.integers(options, size=shape)
        return np.where(self.chance(0.3, shape[-1]), focus % options, spread) + 0.0

    def _reals(
        self, axes: tuple[Sort, ...], shape: tuple[int, ...], common: Array, focus: Array
    ) -> Array:
        """Small integers, often sparse or of one sign, then scaled or slightly perturbed."""
        count, entries = shape[-1], prod(shape[:-1])
        widths = (1, 1, 2) if self.plain else (0.5, 0.5, 1, 1, 1, 2, 2, 3, 5, 10, 1000)
        width = self.pick(widths, count).astype(np.float32)
        x = np.floor(self.rng.random(shape, np.float32) * (2 * width + 1)) - width
        x = np.where(self.chance(0.25, count), np.abs(x), x)
        x *= self.chance(self.pick((1, 1, 1, 1, 0.5, 0.2, 1.5 / entries), count), shape)
        for axis in range(len(shape) - 1):
            which = self._rarely(0.6 if axis == 2 else 0.08, count)
            x[..., which] = x.take([0], axis=axis)[..., which]
        if axes[:1] == (Sort.STATE,):
            which = self._rarely(0.15, count)
            here = np.arange(shape[0]).reshape(-1, *[1] * len(axes)) == focus[which]
            if len(axes) == 3:
                there = here.reshape(shape[0], -1)
                here = np.choose(self.rng.integers(3, size=len(which)), [here, there, here & there])
            x[..., which] = here
        sign = self.pick((1, 1, 1, -1), count) * self.chance(0.9, count)
        if self.plain:
            return np.asarray(x * sign + 0.0)
        named = [x for c in self._constants for x in (c, 2 * c)]
        scale = self.pick([*_SCALES, *named], count) * common
        scale *= np.select([width == 1000, width == 0.5], [1e-3, 2], 1)
        x = x * (scale * sign) + 0.0
        which = self._rarely(0.08, count)
        nudge = self.pick([*_NUDGES[6:], *(c / 4 for c in named if c < 0.1)], len(which))
        x[..., which] += nudge * self.rng.integers(-1, 2, (*shape[:-1], len(which)))
        return np.asarray(x)

    def _distributions(self, shape: tuple[int, ...], focus: Array) -> Array:
        """Rows that are deterministic, nearly so, sparse or dense. Kernels often have a pattern."""
        *rows, n, count = shape
        target = self.rng.integers(n, size=(*rows, 1, count))
        if len(rows) == 2:
            which = self._rarely(0.45, count)
            here, own = np.arange(n)[:, None, None, None], target[..., which]
            patterns = [here, focus[which], own[0], (here + own[0]) % n, own[:, :1]]
            patterns += [np.minimum(here + 1, n - 1), np.minimum(here + own % 2, n - 1)]
            pattern = np.choose(self.rng.integers(len(patterns), size=len(which)), patterns)
            kept = self.chance(self.pick((0.5, 0.9, 1, 1), len(which)), own.shape)
            target[..., which] = np.where(kept, pattern, own)
        result: Array = (np.arange(n)[:, None] == target).astype(float)
        which = self._rarely(0.25 if self.plain else 0.55, count)
        count, shape = len(which), (*shape[:-1], len(which))
        levels = self.pick((1,) if self.plain else (1, 1, 2, 4, 9), count)
        weights = np.ceil(self.rng.random(shape, np.float32) * levels)
        weights *= self.chance(self.pick((0.5 / n, 1 / n, 0.5, 1, 1), count), shape)
        main = self.pick((1,) if self.plain else (0.5, 1, 1, 1, 2, 3, 9, 99, 9999), count)
        weights += result[..., which] * np.where(
            (main < 1) & weights.any(-2, keepdims=True), 0, main
        )
        if len(rows) == 2:
            weights = np.where(self.chance(0.06, count), weights[:, :1], weights)
        result[..., which] = weights / weights.sum(axis=-2, keepdims=True)
        return result

    def _corridors(self, values: dict[Var, Array]) -> None:
        """Turn some models into a long walk to a prize, with a small temptation to leave it."""
        n, actions, _, count = values[T].shape
        which = self._rarely(min(0.04 * n, 0.25), count)
        count, here = len(which), np.arange(n)[:, None, None]
        walks = np.arange(actions)[:, None] == self.rng.integers(actions, size=count)
        ways_out = [here, here * 0, np.maximum(here - 1, 0)]
        away = np.choose(self.rng.integers(3, size=count), ways_out)
        end = np.where(self.chance(0.7, count), n - 1, 0)
        target = np.where(walks, np.where(here < n - 1, here + 1, end), away)
        values[T][..., which] = target[:, :, None] == np.arange(n)[:, None]
        if R in inputs(self.claim):
            prize = self.pick((1, 1, 10, 1000, -1), count)
            prize = prize * (here == n - 1 - self.rng.integers(2, size=count))
            tempting = self.pick((0, 0, 0.01, 0.01, 1), count) * ~walks
            values[R][..., which] = (prize * walks + tempting)[:, :, None]

    def _anchored(self, batch: Batch, var: Var) -> Batch:
        """Put an argument, in some of the models, at or near another part of the claim."""
        options, own, size = self._anchors[var], batch.values[var], batch.size
        anchor = batch[options[self.rng.integers(len(options))]]
        nudge = self.pick(_NUDGES[:6] if self.plain else _NUDGES, size)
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
    constants = [float(c) for c in dict.fromkeys(sizes) if 1e-101 < c < 1e101 and c not in (1, 2)]
    return {var: anchors(var, claim, *terms) for var in claim.params}, constants[:4]


def rationalise(claim: Claim, batch: Batch, position: int) -> Batch:
    """One model of a batch in the simplest rationals that agree with it up to rounding."""
    values = {}
    for var, x in batch.values.items():
        exact = np.asarray(np.frompyfunc(_simplest, 1, 1)(x[..., position : position + 1]))
        values[var] = exact / exact.sum(axis=-2, keepdims=True) if var.type.stochastic else exact
        charge(exact, 10)
    if claim.example:
        values[T] = EXACT.array(claim.example.T)[..., None]
        values[R] = EXACT.array(claim.example.R)[..., None]
    return Batch(EXACT, batch.states, batch.actions, values, batch.naturals)


def _simplest(x: float) -> object:
    """A short decimal, or else a fraction. Just below 1, it is the gap to 1 that matters."""
    if x.is_integer():
        return mpq(int(x))
    decimal = f"{x:.12g}"
    if abs(float(decimal) - x) <= _ROUNDING * abs(x) / 8:
        return mpq(Fraction(decimal))
    if 0.5 < x < 1:
        return 1 - mpq(f2q(1 - x, min(0.5, _ROUNDING / 8 / (1 - x))))
    return mpq(f2q(x, _ROUNDING))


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
