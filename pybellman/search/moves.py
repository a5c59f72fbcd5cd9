"""Ways to change one input so that a hypothesis may come true. They work in either arithmetic.

A move only proposes: `repair` keeps it where it worked and the input is still of its type.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import TypeAlias

import numpy as np

from pybellman.claims.terms import Term, Var
from pybellman.claims.types import DET_POLICY, NAT
from pybellman.search.arithmetic import Array, Exact, divide, solve
from pybellman.search.batch import Batch
from pybellman.search.effort import Stopwatch, charge, estimate
from pybellman.search.graph import footprint

_POLICY_ITERATIONS = 8
_NEWTON_STEPS = 8
_MAX_DIRECTIONS = 40
_MAX_BITS = 1500
_PROBE = Fraction(1, 1024)


@dataclass(frozen=True)
class Assign:
    """Give the input the value of a term."""

    var: Var
    value: Term

    def __call__(self, batch: Batch) -> Array:
        """The proposed values."""
        return np.broadcast_to(batch[self.value], batch.values[self.var].shape)


@dataclass(frozen=True)
class MakeGreedy:
    """Take a policy's weight off the actions that don't maximise `scores`.

    If the scores depend on the policy, this is repeated, which is policy iteration.
    """

    var: Var
    scores: Term
    repeat: bool

    def __call__(self, batch: Batch) -> Array:
        """The proposed values."""
        for _ in range(_POLICY_ITERATIONS if self.repeat else 1):
            before, after = batch.values[self.var], self._improve(batch)
            if (before == after).all():
                break
            batch = batch.replace({self.var: after})
        return batch.values[self.var]

    def _improve(self, batch: Batch) -> Array:
        arithmetic, policy, scores = batch.arithmetic, batch.values[self.var], batch[self.scores]
        best = arithmetic.compare("eq", scores, scores.max(axis=1, keepdims=True), True) > 0
        deterministic = self.var.type == DET_POLICY
        current = policy.astype(int) if deterministic else policy.argmax(axis=1)
        actions = np.arange(batch.actions)[:, None]
        nearest = np.where(best, (actions - current[:, None]) % batch.actions, np.inf).argmin(1)
        if deterministic:
            return arithmetic.array(nearest)
        kept = policy * best
        total = kept.sum(axis=1, keepdims=True)
        single = arithmetic.array((actions == nearest[:, None]).astype(int))
        return np.where(total > 0, divide(arithmetic, kept, total), single)


@dataclass(frozen=True)
class Project:
    """Solve for the input by Newton's method, treating each violated residual as an equation.

    The input moves freely, or with `along` only in the direction of that term.
    """

    var: Var
    residuals: tuple[Term, ...]
    along: Term | None = None

    def __call__(self, batch: Batch, effort: float) -> Array:
        """The proposed values, as far as it gets with about that much effort."""
        watch = Stopwatch()
        arithmetic, result = batch.arithmetic, batch.values[self.var].copy()
        directions = self._directions(batch)
        step = arithmetic.number(1 if self.var.type == NAT else _PROBE)
        todo, active = np.arange(batch.size), np.zeros((1, batch.size), bool)
        for _ in range(_NEWTON_STEPS if len(directions) else 0):
            x = result[..., todo]
            points = np.concatenate([x[None], x + step * directions])
            parts = batch.probe(self.residuals, self.var, points)
            rows = np.concatenate([p.reshape(len(p), -1, batch.size) for p in parts], axis=1)
            excess, slopes = rows[0], (rows[1:] - rows[0]) / step
            violated = batch.arithmetic.compare("lt", excess * 0, excess, True) > 0
            if len(directions) == 1:
                active = np.arange(len(excess))[:, None] == excess.argmax(axis=0)
            else:
                active = active | violated
            after = self._step(batch, x, directions, excess, slopes * (active & violated.any(0)))
            moving = ~arithmetic.negligible(after - x, 1000 * np.abs(x)).reshape(-1, len(todo)).all(
                0
            )
            result[..., todo] = after
            if not moving.any() or watch.spent > effort:
                break
            arithmetic.limit_size(after, _MAX_BITS)
            if moving.mean() < 0.7:
                todo, active, batch = (
                    todo[moving],
                    active[:, moving],
                    batch.take(np.flatnonzero(moving)),
                )
                directions = self._directions(batch)
        return result

    def cost(self, batch: Batch) -> float:
        """About how much effort it takes for each model."""
        ways = (
            1
            if self.along is not None
            else min(batch.values[self.var].size // batch.size, _MAX_DIRECTIONS)
        )
        rows = sum(
            footprint(r, batch.states, batch.actions, batch.naturals, 6) for r in self.residuals
        )
        return estimate(4 * (ways + 1) * rows + 8 * ways**3, isinstance(batch.arithmetic, Exact))

    def _step(self, batch: Batch, x: Array, ways: Array, excess: Array, slopes: Array) -> Array:
        """The least-squares solution of the linearised equations."""
        used = np.flatnonzero((slopes != 0).any(axis=(0, 2)))
        if not len(used):
            return x
        charge(slopes, 20 + len(slopes))
        slopes, excess = slopes[:, used], excess[used]
        normal = np.einsum("irb,jrb->ijb", slopes, slopes)
        change = solve(batch.arithmetic, normal, (slopes * excess).sum(axis=1)[:, None])
        after: Array = x - (ways * change.reshape(len(ways), *[1] * (x.ndim - 1), -1)).sum(axis=0)
        if self.var.type == NAT:
            after = np.where(after > x, -(-after // 1), after // 1) + x * 0
        return after

    def _directions(self, batch: Batch) -> Array:
        """An array of shape (direction, *axes, batch). Rows of probabilities keep their sums."""
        x = batch.values[self.var]
        if self.along is not None:
            return np.broadcast_to(batch[self.along], x.shape)[None]
        shape = x.shape[:-1]
        if prod(shape) > _MAX_DIRECTIONS and len(shape) > 1 and not self.var.type.stochastic:
            shape = (*shape[:-1], 1)
        basis = np.eye(prod(shape), dtype=int).reshape(-1, *shape)
        if self.var.type.stochastic:
            basis[..., -1] -= basis.sum(axis=-1)
            basis = basis[basis.reshape(len(basis), -1).any(axis=1)][:_MAX_DIRECTIONS]
        if not len(basis):
            return x[None][:0]
        return batch.arithmetic.array(np.broadcast_to(basis[..., None], (len(basis), *shape, 1)))


Move: TypeAlias = Assign | MakeGreedy | Project
