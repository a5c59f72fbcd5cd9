"""A repeatable clock: it counts array operations, in units of roughly a second of CPU time.

Search shares out its work by this clock, so a seed gives the same result on any machine.
"""

from __future__ import annotations

import threading
from typing import Any

from numpy.typing import NDArray

_OPERATION = 9e-6
_FLOAT = 2.5e-9
_RATIONAL = 3e-7
_TICKS = 10**10


class _Clock(threading.local):
    ticks = 0


_clock = _Clock()


def estimate(numbers: int, exact: bool) -> float:
    """The effort of computing so many numbers."""
    return numbers * (_RATIONAL if exact else _FLOAT)


def charge(result: NDArray[Any], operations: int = 1) -> None:
    """Count some operations that each gave an array like this."""
    each = _OPERATION + estimate(result.size, result.dtype == object)
    _clock.ticks += int(operations * each * _TICKS)


class Stopwatch:
    """Measures the effort of this thread from now on."""

    def __init__(self) -> None:
        self._start = _clock.ticks

    @property
    def spent(self) -> float:
        """The effort so far."""
        return (_clock.ticks - self._start) / _TICKS
