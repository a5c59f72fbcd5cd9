"""Writes a certificate as `lean/Bellman/Certificate/Format.lean` reads it.

The checker knows no terminal states. So the end becomes a state, and it and each terminal state
get one action, which leads to the end and pays 0.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from pybellman.lean.certificate.evidence import Evidence
from pybellman.lean.certificate.rationals import Rationals, weights
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table, objects

Pieces = Iterator[bytes | memoryview]


@dataclass(frozen=True)
class Layout:
    """A model as the checker has it."""

    gamma: Any
    first_pair: Table
    first_outcome: Table
    next_state: Table
    weights: Rationals
    rewards: Rationals
    by_outcome: bool

    @classmethod
    def of(cls, m: MDP) -> Layout:
        pairs = m.first_pair[np.append(m.terminal, True)]
        outcomes = m.first_outcome[pairs]
        rewards = Rationals.meant_by(m.rewards)
        return cls(
            gamma=mpq(m.gamma),
            first_pair=_starts(np.append(np.maximum(np.diff(m.first_pair), 1), 1)),
            first_outcome=_starts(np.insert(np.diff(m.first_outcome), pairs, 1)),
            next_state=np.insert(m.next_state, outcomes, m.num_states),
            weights=weights(m).inserted(outcomes, 1),
            rewards=rewards.inserted(outcomes if m.rewards_by_outcome else pairs, 0),
            by_outcome=m.rewards_by_outcome,
        )


def encode(model: Layout, values: Rationals, evidence: Evidence) -> Pieces:
    """The certificate's bytes, in pieces."""
    states, actions = len(model.first_pair) - 1, int(np.diff(model.first_pair).max())
    bounds = mpq(evidence.error_bound), mpq(evidence.loss_bound)
    yield from _column([states, actions, int(model.by_outcome), evidence.offset])
    yield from _numbers(Rationals.of([model.gamma, *bounds, evidence.scale]))
    for column in (model.first_pair, model.first_outcome, model.next_state):
        yield from _column(column)
    for numbers in (model.weights, model.rewards, values.inserted(np.array([states - 1]), 0)):
        yield from _numbers(numbers)
    for column in (np.append(evidence.choices, 0), evidence.upper, evidence.lower):
        yield from _column(column)


def _starts(counts: Table) -> Table:
    return np.append(0, np.cumsum(counts))


def _numbers(numbers: Rationals) -> Pieces:
    yield from _column(numbers.mantissa)
    yield from _column(numbers.code)
    yield from _column([int(x < 0) for x in numbers.table])
    yield from _column([abs(x.numerator) for x in numbers.table])
    yield from _column([x.denominator for x in numbers.table])


def _column(entries: Table | Sequence[Any]) -> Pieces:
    column = entries if isinstance(entries, np.ndarray) else objects(entries)
    if column.min() < 0:
        raise ValueError("a certificate's columns hold natural numbers")
    bits = int(column.max()).bit_length()
    width = 1 if bits <= 8 else (bits + 31) // 32 * 4
    yield struct.pack("<II", len(column), width)
    if width <= 8:
        yield column.astype(f"<u{width}").data
    else:
        yield from (int(x).to_bytes(width, "little") for x in column)
