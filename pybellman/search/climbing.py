"""Directed search: a population of models, each mutated towards a larger violation.

Each model competes only with its own mutants. A false claim is usually also tight somewhere that
is true, as at γ = 0, and one such dead end must not take over the whole population.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.terms import GAMMA, Num, R, T, Term, Var
from pybellman.claims.types import Sort, Type
from pybellman.search.arithmetic import Array, Floating
from pybellman.search.batch import Batch
from pybellman.search.effort import charge
from pybellman.search.repair import closed_parts, inputs, repair, well_typed
from pybellman.search.sampling import Sampler, Size
from pybellman.search.suspects import parts

_MUTANTS = 12
_STEPS = (1, 1, 1, 1 / 2, 1 / 2, 1 / 4, 1 / 8, 1 / 32, 1 / 256, 1 / 8192)


def climb(sampler: Sampler, size: Size, count: int, generations: int) -> Iterator[Batch]:
    """Each generation's mutants, about `count` of them."""
    claim, rng = sampler.claim, sampler.rng
    lines = max(1, count // _MUTANTS)
    count = lines * _MUTANTS
    donors = sampler.draw(size, 2 * count)
    free = [var for var in inputs(claim) if var is not GAMMA or rng.integers(2)] or [GAMMA]
    tight = bool(rng.integers(2))
    batch = sampler.meeting(size, count)
    for generation in range(1, generations + 1):
        yield batch
        cost = _cost(claim, batch).reshape(lines, -1)
        # The parent is the last of its line, so an equally good mutant replaces it.
        best = cost.argmin(axis=1) + np.arange(lines) * cost.shape[1]
        if generation % 12 == 0 and lines > 4:
            ranks = np.argsort(cost.min(axis=1), kind="stable").argsort()
            lines = (lines + 1) // 2
            best = best[np.argsort(ranks * rng.random(len(ranks)))[:lines]]
        parents = batch.take(best.repeat(count // lines))
        mutable = np.arange(1, parents.size + 1) % (count // lines) != 0
        fresh = donors.take(rng.integers(donors.size, size=parents.size))
        mutants = _Mutation(sampler, parents, fresh).apply(free, mutable)
        batch = repair(claim, mutants, int(rng.integers(4)), effort=0.006, tight=tight)


def _cost(claim: Claim, batch: Batch) -> Array:
    """Lower is nearer to a counterexample.

    A tie says nothing about which way to go, so it counts as far from one. Among ties, a model is
    better the fewer of the claim's quantities coincide in it.
    """
    statement, view = parts(claim), batch.using(Floating(tie=1.0))
    premise, slack = view[statement.premise], view[statement.conclusion]
    pairs = _comparable(claim)
    alike = np.zeros(batch.size)
    for x, y in pairs if (slack >= 1).any() else ():
        same = batch.arithmetic.compare("eq", batch[x], batch[y], True) > 0
        alike += (same.reshape(-1, batch.size).all(axis=0) + 0.0) / len(pairs)
    cost = np.where(premise > 0, np.where(slack >= 1, 1 + alike, slack), 3 - premise)
    return np.where(np.isnan(cost) | (view[statement.defined] < 0), np.inf, cost)


@lru_cache(256)
def _comparable(claim: Claim) -> list[tuple[Term, Term]]:
    groups: dict[Type, list[Term]] = {}
    for term in closed_parts(claim, *claim.hypotheses, claim.conclusion):
        if term.type.sort is Sort.REAL and not isinstance(term, Num) and term not in (T, R):
            groups.setdefault(term.type.plain, []).append(term)
    return [pair for group in groups.values() for pair in combinations(group[-8:], 2)]


class _Mutation:
    """One random change, sometimes more, to each model of a batch."""

    def __init__(self, sampler: Sampler, batch: Batch, donors: Batch) -> None:
        self.sampler = sampler
        self.rng = sampler.rng
        self.batch = batch
        self.donors = donors
        self.size = batch.size

    def apply(self, free: list[Var], mutable: Array) -> Batch:
        shares = np.sqrt([self.batch.values[var].size for var in free])
        chosen = self.rng.choice(len(free), self.size, p=shares / shares.sum())
        changes = {}
        for i, var in enumerate(free):
            x = self.batch.values[var].copy()
            which = np.flatnonzero(mutable & ((chosen == i) | self.sampler.chance(0.15, self.size)))
            if len(which):
                with np.errstate(all="ignore"):
                    x[..., which] = self._changed(var, x[..., which], which)
                    good = well_typed(self.batch.replace({var: x}), var)
                changes[var] = np.where(good, x, self.batch.values[var])
        if T in changes and R in changes:
            self._copy_rows(changes, mutable)
        for x in changes.values():
            charge(x, 30)
        return self.batch.replace(changes)

    def _changed(self, var: Var, x: Array, which: Array) -> Array:
        donor, count = self.donors.values[var][..., which], len(which)
        step = self.sampler.pick(_STEPS, count)
        signed = step * self.sampler.pick((1, -1), count)
        kind = self.rng.integers(8, size=count)
        if var is GAMMA:
            odds = x / (1 - x) * 4**signed
            return np.where(kind < 2, donor, np.clip(odds / (1 + odds), 1e-13, 1 - 1e-9))
        if var.type.sort is Sort.NAT:
            return np.where(kind < 3, donor, np.clip(x + np.sign(signed), 0, max(x.max(), 6)))
        if var.type.sort is not Sort.REAL:
            return np.where(self._place(x.shape), donor, x)
        if var.type.stochastic:
            row = self._place((*x.shape[:-2], count))[..., None, :]
            outcome = self.rng.integers(x.shape[-2], size=count) == np.arange(x.shape[-2])[:, None]
            likeliest = x == x.max(axis=-2, keepdims=True)
            options = [donor, likeliest, outcome]
            new = np.select([kind < 2, kind < 3, kind < 5], options, x + step * (outcome - x))
            return np.where(row, new / new.sum(axis=-2, keepdims=True), x)
        axes = tuple(range(x.ndim - 1))
        unit = np.abs(x).max(axis=axes)
        unit = np.where((unit > 0) & self.sampler.chance(0.8, count), unit, self._unit(which))
        other = x.reshape(-1, count)[self.rng.integers(x.size // count, size=count), range(count)]
        options = [
            donor,
            other * np.sign(signed),
            x * 0,
            x * 2**signed,
            np.round(x / unit * 2) * unit / 2,
        ]
        new = np.select([kind == k for k in range(len(options))], options, x + signed * unit)
        return np.where(self._place(x.shape), new, x)

    def _unit(self, which: Array) -> Array:
        assert isinstance(self.batch.arithmetic, Floating)
        return self.batch.arithmetic.unit[which]

    def _place(self, shape: tuple[int, ...]) -> Array:
        """A mask of one entry, or now and then of a whole row, column or table."""
        mask = np.ones(shape, bool)
        for axis, length in enumerate(shape[:-1]):
            hit = np.arange(length)[:, None] == self.rng.integers(length, size=shape[-1])
            hit |= self.sampler.chance(0.75 if axis == 2 else 0.15, shape[-1])
            mask &= hit.reshape(length, *[1] * (len(shape) - axis - 2), -1)
        return mask

    def _copy_rows(self, changes: dict[Var, Array], mutable: Array) -> None:
        """Give one state's action the outcomes and rewards of another's."""
        which = np.flatnonzero(mutable & self.sampler.chance(0.08, self.size))
        s, t = self.rng.integers(self.batch.states, size=(2, len(which)))
        a, b = self.rng.integers(self.batch.actions, size=(2, len(which)))
        for var in (T, R):
            changes[var][s, a, :, which] = changes[var][t, b, :, which]
