"""Limits on a query: work that is counted, so that results repeat, and a wall-clock cap."""

from __future__ import annotations

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """`effort` scales the counted limits, which don't depend on load. `seconds` caps the wait."""

    seconds: float = 10.0
    effort: float = 1.0


class GiveUp(Exception):
    """The query can't be settled; the message says why."""


class OutOfTime(GiveUp):
    """The wall-clock cap was reached."""


class Clock:
    """A budget that is being spent."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._end = time.monotonic() + budget.seconds

    def scaled(self, limit: float) -> int:
        """A counted limit at the budget's effort."""
        return max(1, int(limit * self._budget.effort))

    def remaining(self) -> float:
        """The seconds left. Raises `OutOfTime` if there are none."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise OutOfTime(f"ran out of time after {self._budget.seconds:.3g} s")
        return left
