"""Looks for the smallest MDP on which a function is wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from pybellman.grading.code.cases import Case, chains, hard_cases, small_cases
from pybellman.grading.code.oracle import WrongError, judge, show
from pybellman.grading.code.styles import Signature, Task
from pybellman.search.drawing import draw, smallest

Run = Callable[[Case], Any]
"""Gives a function's result on a case, or raises `WrongError`."""

_EXAMPLES = 40
_SHRINKING_CALLS = 60
_LARGEST_REDRAWN = 6
_SHOWN = ("pi", "mixed", "V", "value", "Q", "s", "a", "r", "s_next", "alpha", "tol")


class StuckError(WrongError):
    """The function did not return. Trying it on further cases would be as slow."""


@dataclass(frozen=True)
class Failure:
    """A case, and what is wrong with the result."""

    signature: Signature
    case: Case
    error: WrongError

    def __str__(self) -> str:
        case, sources = self.case, self.signature.sources
        states, actions = case.T.shape[:2]
        lines = [
            str(self.error),
            f"on this MDP, with |S| = {states}, |A| = {actions}, γ = {case.gamma:g}:",
        ]
        lines += _rows(case) if self.signature.task is not Task.UPDATE else ()
        lines += (
            f"  {x} = {show(getattr(case, key))}" for x, key in sources.items() if key in _SHOWN
        )
        return "\n".join(lines)


def _rows(case: Case) -> Iterator[str]:
    for s, a in np.ndindex(case.T.shape[:2]):
        moves = (
            f"to {t} with probability {case.T[s, a, t]:.6g} and reward {show(case.R[s, a, t])}"
            for t in np.flatnonzero(case.T[s, a])
        )
        yield f"  state {s}, action {a}: {'; '.join(moves)}"


@cache
def _cases(seed: int) -> list[Case]:
    drawn = [*draw(small_cases(), seed, _EXAMPLES // 2), *draw(chains(longest=12), seed, 3)]
    drawn += draw(small_cases(least=2), seed, _EXAMPLES // 2)
    return sorted([*drawn, *hard_cases(seed)], key=lambda case: case.size)


def hunt(signature: Signature, run: Run, seed: int = 0, tol: float | None = None) -> Failure | None:
    """The smallest failure found, or None if the function is right on every case."""

    def attempt(case: Case) -> Failure | None:
        if signature.task is Task.POLICY_ITERATION and case.has_close_call:
            return None
        try:
            judge(signature, case, run(case), tol)
        except WrongError as error:
            return Failure(signature, case, error)
        return None

    first = next(filter(None, map(attempt, _cases(seed))), None)
    if first is None or isinstance(first.error, StuckError):
        return first
    found = [first]

    def fails(case: Case) -> bool:
        failure = attempt(case)
        if failure and isinstance(failure.error, StuckError):
            raise failure.error
        found.extend([failure] if failure else [])
        return bool(failure)

    def best() -> Failure:
        return min(reversed(found), key=lambda failure: failure.case.size)

    def prune() -> None:
        while any(map(fails, best().case.parts())):
            pass

    with suppress(StuckError):
        prune()
        if max(size := best().case.T.shape[:2]) <= _LARGEST_REDRAWN:
            smallest(small_cases(*size), fails, seed, _SHRINKING_CALLS)
            prune()
    return best()
