"""Finds what the checker needs: U with B U ≤ U, and L with L ≤ B_π L, both near the values.

If B W ≤ W + c, then W + c / (1 − γ) will do for U, and likewise for L. The values themselves are
tried as W first. That overstates their error by up to 2 / (1 − γ), so next W is the values plus a
correction, found by solving the model around them. Last, W is V* in rationals.

A mistake here can only get a certificate rejected.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq

from pybellman.mdp.advantages import advantages
from pybellman.mdp.discounted import approximate
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import UNIT, Floats, Table, objects
from pybellman.mdp.solution import TooLargeError
from pybellman.mdp.solving import solve
from pybellman.mdp.system import System, norm

_EXACT_STATES = 1500
"""The most states for which the model is solved in rationals, if floats give no evidence."""

_EXACT_TIGHTNESS = 1e-6
"""How closely a policy's loss is bounded when the values must be exact."""
_WORD = 2**60
"""With this offset, and values of at most half of it, the checker's sums fit machine words."""
_UP = 1 + 2.0**-40


@dataclass(frozen=True)
class Evidence:
    """U is `(upper - offset) / scale` and L is `(offset - lower) / scale`, the end included."""

    choices: Table
    """The policy π: each state's pair, counted from its first."""
    upper: Table
    lower: Table
    offset: int
    scale: Any
    error_bound: float
    loss_bound: float


@dataclass(frozen=True)
class _Half:
    """The base plus `correction` meets its inequality up to `slack`."""

    correction: Floats
    slack: float


def choices_of(m: MDP, pairs: Table) -> Table:
    """A policy's pairs, counted from each state's first."""
    return np.where(m.terminal, 0, pairs - m.first_pair[:-1])


class Search:
    """The search for evidence that `values`, floats or gmpy2 rationals, are within `tol`."""

    def __init__(self, m: MDP, values: Table, tol: float) -> None:
        self._m, self._values, self._tol = m, values, tol
        self._system = System.of(m)
        self._rational = False
        if values.dtype == object:
            self._base = np.where(m.terminal, 0.0, [_float(x) for x in values])
            near = np.nan_to_num(self._base).tolist()
            self._rest = np.array([_float(x - mpq(y)) for x, y in zip(values, near, strict=True)])
        else:
            self._base = np.where(m.terminal, 0.0, values)
            self._rest = values - self._base

    def for_values(self, pairs: Table | None) -> Evidence | None:
        """The first evidence that meets the tolerance, or else the best. It may not use `pairs`."""
        best = None
        for found in self._attempts(pairs):
            if found and (not best or found.error_bound < best.error_bound):
                best = found
            if best and best.error_bound <= self._tol:
                break
        return best

    def for_policy(self, pairs: Table) -> Evidence | None:
        """Evidence of what a policy loses, however bad it is."""
        precise = System.of(self._m, self._rational)
        upper, _, _ = self._corrected(self._system, precise)
        _, lower, _ = self._corrected(self._system.follow(pairs), precise.follow(pairs))
        return self._evidence(upper, lower, pairs, words=not self._rational)

    def _attempts(self, pairs: Table | None) -> Iterator[Evidence | None]:
        system = self._system
        if self._tol and np.isfinite(self._base).all():
            gain, error = advantages(system, self._base)
            policy = system.greedy(gain) if pairs is None else pairs
            halves = _halves(system, system.zeros(), gain + error, gain - error, policy)
            yield self._evidence(*halves, policy, words=True)
            for self._rational in (False, True):
                upper, lower, policy = self._corrected(system, System.of(self._m, self._rational))
                yield self._evidence(upper, lower, policy, words=True)
                doubt = 2 * max(upper.slack, lower.slack) / system.leak
                least = norm(upper.correction - self._rest) - doubt
                if least > max(self._tol, 10 * doubt):
                    return
                if doubt < self._tol or self._rational:
                    yield self._evidence(upper, lower, policy, words=False)
        yield self._exactly(pairs)

    def _corrected(self, system: System, precise: System) -> tuple[_Half, _Half, Table]:
        """Solve for V* less the base. Hopeless pairs are raised, to keep the numbers small."""
        gain, error = advantages(precise, self._base)
        error += 4 * UNIT * np.abs(gain)
        reach = norm(system.chosen(np.abs(gain) + error, system.greedy(gain))) / system.leak
        raised = np.maximum(gain + error, -3 * reach)
        around = replace(system, reward=raised, reward_error=(0.0, 0.0))
        target = system.leak * (min(self._tol or _EXACT_TIGHTNESS, reach) / 1000)
        found = approximate(around, target)
        left, noise = advantages(around, found.values)
        below = left - noise - (raised - (gain - error))
        return *_halves(system, found.values, left + noise, below, found.policy), found.policy

    def _evidence(self, upper: _Half, lower: _Half, pairs: Table, words: bool) -> Evidence | None:
        """Round to whole units: machine words if `words`, and otherwise as fine as is useful."""
        leak, slack = self._system.leak, max(upper.slack, lower.slack)
        moved = max(norm(upper.correction), norm(lower.correction))
        size = norm(self._base) + moved + 2 * slack / leak + 1e-280
        if not math.isfinite(size + norm(self._rest)) or size > 1e300:
            return None
        unit = 2.5 * size / _WORD if words else max(slack, 1e-300) / 100
        scale = mpq(10) ** -math.ceil(math.log10(unit))
        unit = float(1 / scale)
        # In words, leave room for the checker's rounding too, or it would fall back on rationals.
        rounding = 8 * UNIT * size + (12 * self._m.width + 24) * unit if words else 6 * unit
        above, below = ((half.slack + rounding) / leak * _UP for half in (upper, lower))
        if words and max(above, below) > size:
            return None

        def units(x: Floats) -> Table:
            x = np.append(x, 0.0)
            if words:
                return np.rint(x * float(scale)).astype(np.int64)
            return objects([int(mpq(entry) * scale) for entry in x.tolist()])

        offset = _WORD if words else int(mpq(size + above + below) * scale) * 2
        base = units(self._base)
        top = offset + base + units(upper.correction) + int(mpq(above) * scale)
        bottom = offset - base - units(lower.correction) + int(mpq(below) * scale)
        over = (upper.correction - self._rest).max(initial=0) + above
        under = (self._rest - lower.correction).max(initial=0) + below
        gap = (upper.correction - lower.correction).max(initial=0) + above + below
        pad = rounding + 4 * UNIT * (moved + norm(self._rest))
        error, loss = float((max(over, under) + pad) * _UP), float((gap + pad) * _UP)
        return Evidence(choices_of(self._m, pairs), top, bottom, offset, scale, error, loss)

    def _exactly(self, pairs: Table | None) -> Evidence | None:
        """U = L = V*, if the values are that or the model is small."""
        m = self._m
        system = System.of(m, exact=True)
        values = optimum = objects([mpq(x) for x in self._values.tolist()])
        scale = gmpy2.lcm(*(x.denominator for x in optimum))
        q = replace(system, reward=system.reward * scale).lookahead(optimum * scale)
        policy = system.greedy(q)
        if (system.chosen(q, policy) != optimum * scale).any():
            try:
                if m.num_states > _EXACT_STATES:
                    return None
                optimum = objects([mpq(x) for x in solve(m, exact=True).values])
            except TooLargeError:
                return None
            scale = gmpy2.lcm(*(x.denominator for x in optimum))
            q = replace(system, reward=system.reward * scale).lookahead(optimum * scale)
            policy = system.greedy(q)
        if pairs is not None and (system.chosen(q, pairs) == system.chosen(q, policy)).all():
            policy = pairs
        error = norm(values - optimum)
        bound = _float(error)
        bound = bound if bound >= error else math.nextafter(bound, math.inf)
        if bound == math.inf:
            return None
        whole = objects([*(int(x * scale) for x in optimum), 0])
        offset = 2 * int(norm(whole))
        upper, lower = offset + whole, offset - whole
        return Evidence(choices_of(m, policy), upper, lower, offset, mpq(scale), bound, 0.0)


def _halves(
    system: System, correction: Floats, most: Floats, least: Floats, pairs: Table
) -> tuple[_Half, _Half]:
    """From the `most` and the `least` that each pair's advantage can be."""
    shortfall = -system.chosen(least, pairs).min(initial=0)
    return _Half(correction, float(most.max(initial=0))), _Half(correction, float(shortfall))


def _float(x: Any) -> float:
    try:
        return float(x)
    except OverflowError:
        return math.inf
