"""V* as a formula in γ, and the discounts at which the best policy changes.

A policy's value is a ratio of polynomials in γ, whose denominator det(I − γ P) is positive on
[0, 1). Such functions are ordered by how they compare just above a given discount, so policy
iteration works on them. Its result stays optimal until some advantage changes sign.

>>> from pybellman.mdp.examples import TWO_LOOPS
>>> found = solve_symbolic(MDP.from_arrays(TWO_LOOPS.T, TWO_LOOPS.R, gamma=0.9))
>>> found.break_points, [str(piece.values[0]) for piece in found.pieces]
((Discount(1/2),), ['1/(1 - γ**2)', '2*γ/(1 - γ**2)'])
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly

from pybellman.errors import InputError
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Number, Table, fraction, rational
from pybellman.mdp.roots import Discount, show, sign_changes
from pybellman.mdp.solution import TooLargeError

MOST_STATES = 40
MOST_OUTCOMES = 10_000


class Formula:
    """A ratio of polynomials in γ, in lowest terms. Call it to get its value."""

    def __init__(self, top: Any, bottom: Any) -> None:
        top, bottom = top.numer() * bottom.denom(), bottom.numer() * top.denom()
        common = top.gcd(bottom)
        common *= 1 if (bottom // common)[0] > 0 else -1
        self._top, self._bottom = top // common, bottom // common

    @property
    def numerator(self) -> tuple[int, ...]:
        """The coefficients of 1, γ, γ², …"""
        return tuple(map(int, self._top.coeffs()))

    @property
    def denominator(self) -> tuple[int, ...]:
        """The coefficients of 1, γ, γ², …"""
        return tuple(map(int, self._bottom.coeffs()))

    def __call__(self, gamma: Number) -> Fraction:
        x = _flint(rational(gamma))
        if not self._bottom(x):
            raise InputError(f"{self} has no value at γ = {gamma}")
        return fraction(self._top(x) / self._bottom(x))

    def __str__(self) -> str:
        top, bottom = show(self._top), show(self._bottom)
        if bottom == "1":
            return top
        return "/".join(f"({part})" if " " in part else part for part in (top, bottom))

    def __repr__(self) -> str:
        return f"Formula({self})"


@dataclass(frozen=True, eq=False)
class Piece:
    """A policy that is optimal for each γ < 1 from `low` to `high`, and its values."""

    low: Discount
    high: Discount
    policy: Table
    values: tuple[Formula, ...]


@dataclass(frozen=True, eq=False)
class SymbolicSolution:
    """The optimal policies for all discounts below 1, in order."""

    pieces: tuple[Piece, ...]

    @property
    def break_points(self) -> tuple[Discount, ...]:
        """The discounts at which the best policy changes."""
        return tuple(piece.low for piece in self.pieces[1:])


def solve_symbolic(m: MDP) -> SymbolicSolution:
    """Solve a small model for every γ in [0, 1). The model's own discount plays no part."""
    acting = int(np.count_nonzero(~m.terminal))
    if acting > MOST_STATES or m.num_outcomes > MOST_OUTCOMES:
        raise TooLargeError(
            f"the model has {acting:,} states with actions and {m.num_outcomes:,} outcomes; the "
            f"limits for a symbolic γ are {MOST_STATES} and {MOST_OUTCOMES:,}",
            hint="solve exactly at the discounts that matter",
        )
    equations = _Equations(m)
    policy = np.where(m.terminal, -1, m.first_pair[:-1])
    pieces, low = [], Discount.of(0)
    while low < 1:
        while equations.improve(policy, low):
            equations.evaluate(policy)
        later = (root for roots in equations.sign_changes for root in roots if root > low)
        high = min(later, default=Discount.of(1))
        values = tuple(Formula(top, equations.bottom) for top in equations.tops[:-1])
        pieces.append(Piece(low, high, m.actions_of(policy), values))
        low = high
    return SymbolicSolution(tuple(pieces))


class _Equations:
    """A policy's values `tops[s] / bottom`, and its pairs' advantages times `bottom`."""

    def __init__(self, m: MDP) -> None:
        self.model = m
        self.reward = [_flint(r) for r in m.exact.reward]
        self.moves: list[dict[int, Any]] = [{} for _ in self.reward]
        for pair, t, p in zip(m.outcome_pair, m.next_state, m.exact.probability, strict=True):
            self.moves[pair][t] = self.moves[pair].get(t, 0) + fmpq_poly([0, _flint(p)])
        self.evaluate(np.where(m.terminal, -1, m.first_pair[:-1]))

    def evaluate(self, policy: Table) -> None:
        m, zero = self.model, fmpq_poly()
        states = np.flatnonzero(~m.terminal).tolist()
        rows = [
            [int(s == t) - self.moves[policy[s]].get(t, zero) for t in states]
            + [zero + self.reward[policy[s]]]
            for s in states
        ]
        solution, self.bottom = _bareiss(rows)
        by_state = dict(zip(states, solution, strict=True))
        self.tops = [by_state.get(s, zero) for s in range(m.num_states + 1)]
        self.advantages = [
            r * self.bottom + sum(p * self.tops[t] for t, p in moves.items()) - self.tops[s]
            for s, r, moves in zip(m.pair_state, self.reward, self.moves, strict=True)
        ]
        self.sign_changes = [sign_changes(a.numer()) if a else [] for a in self.advantages]

    def improve(self, policy: Table, low: Discount) -> bool:
        """Switch to pairs that are better just above `low`. False if there are none."""
        better = False
        for pair, advantage in enumerate(self.advantages):
            if not advantage:
                continue
            starts_positive = next(c for c in advantage.coeffs() if c) > 0
            flips = sum(root <= low for root in self.sign_changes[pair])
            if starts_positive == (flips % 2 == 0):
                policy[self.model.pair_state[pair]], better = pair, True
        return better


def _bareiss(rows: list[list[Any]]) -> tuple[list[Any], Any]:
    """Solve an augmented system without fractions: the numerators, and the determinant.

    Each pivot is a leading minor of I − γ P, which is 1 at γ = 0, so none needs exchanging.
    """
    size, last = len(rows), fmpq_poly([1])
    for k, pivot in enumerate(rows):
        for row in rows[k + 1 :]:
            for j in range(k + 1, size + 1):
                if row[j] or (row[k] and pivot[j]):
                    row[j] = (pivot[k] * row[j] - row[k] * pivot[j]) // last
        last = pivot[k]
    tops = [last] * size
    for k in reversed(range(size)):
        known = sum(rows[k][j] * tops[j] for j in range(k + 1, size))
        tops[k] = (rows[k][size] * last - known) // rows[k][k]
    return tops, last


def _flint(number: Any) -> Any:
    return fmpq(int(number.numerator), int(number.denominator))
