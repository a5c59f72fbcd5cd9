"""The two forms of a model's transitions: a list of outcomes, or a dense matrix."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pybellman.errors import InputError
from pybellman.mdp.numbers import Flags, Floats, Ints, Numbers, Table

_LARGEST_COPY = 2**18

CACHED = 2**16
"""About how many floats stay in a processor's cache."""


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The transitions of positive probability, pair by pair."""

    first: Ints
    """Pair `k` has the outcomes from `first[k]` up to `first[k + 1]`."""
    next_state: Ints
    """The number of states stands for the episode's end. A pair may list a state twice."""
    probabilities: Numbers


@dataclass(frozen=True, eq=False)
class Matrix:
    """A row of probabilities for each pair.

    Copying a large matrix takes longer than solving its model. So it is shared with the user, and
    a weighted sum of each row shows if it has been changed.
    """

    _rows: Floats
    _weights: Floats
    _checksums: Floats | None

    @classmethod
    def inspect(cls, rows: Floats) -> tuple[Matrix, float, float]:
        """The matrix, its least entry, and the furthest that a row's sum is from 1."""
        shared = rows.size > _LARGEST_COPY and rows.flags.c_contiguous
        rows = rows if shared else rows.copy()
        count, size = rows.shape
        sums, checksums, least = np.empty(count), np.empty(count), []
        ones, weights, step = (
            np.ones(size),
            np.cos(np.arange(size * shared) ** 1.5),
            max(1, CACHED // size),
        )
        for start in range(0, count, step):
            part = slice(start, start + step)
            np.dot(rows[part], ones, out=sums[part])
            least.append(rows[part].min())
            if shared:
                np.dot(rows[part], weights, out=checksums[part])
        matrix = cls(rows, weights, checksums if shared else None)
        return matrix, float(np.minimum.reduce(least)), float(np.abs(sums - 1).max())

    def rows(self, pairs: Table | slice = slice(None)) -> Floats:
        """Some rows, by default all."""
        rows, sums = self._rows[pairs], self._checksums
        allowed = 1e-16 * rows.shape[1] + 1e-14
        if sums is not None and not (abs(rows.dot(self._weights) - sums[pairs]) <= allowed).all():
            raise InputError(
                "T has been changed since this model was made from it",
                hint="make the model again, or make it from T.copy()",
            )
        return rows

    def listed(self) -> Outcomes:
        """The entries that are not 0."""
        rows = self.rows()
        places, first, next_state = list_entries(rows != 0)
        return Outcomes(first.astype(np.int32), next_state, Numbers(rows.take(places)))


def list_entries(wanted: Flags) -> tuple[Table, Table, Ints]:
    """Some entries of a matrix: their flat places, where each row's start, and their columns."""
    places, size = np.flatnonzero(wanted), wanted.shape[1]
    starts = np.arange(0, wanted.size + 1, size)
    first = np.searchsorted(places, starts)
    return places, first, (places - np.repeat(starts[:-1], np.diff(first))).astype(np.int32)
