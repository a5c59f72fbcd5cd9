"""The course's concrete MDPs. Their discount is left open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

Cube: TypeAlias = tuple[tuple[tuple[Fraction, ...], ...], ...]


@dataclass(frozen=True)
class Example:
    """A named MDP, indexed `[s][a][t]`. In Lean it is `<lean> γ : MDP K (Fin |S|) (Fin |A|)`."""

    name: str
    lean: str
    states: tuple[str, ...]
    actions: tuple[str, ...]
    T: Cube
    R: Cube


def _deterministic(
    name: str,
    lean: str,
    states: Sequence[str],
    actions: Sequence[str],
    move: Callable[[int, int], tuple[int, int]],
) -> Example:
    """An example in which `move(s, a)` is the next state and the reward, whatever `t` is."""
    moves = [[move(s, a) for a in range(len(actions))] for s in range(len(states))]
    targets = range(len(states))
    T = tuple(tuple(tuple(Fraction(t == to) for t in targets) for to, _ in row) for row in moves)
    R = tuple(tuple((Fraction(reward),) * len(states) for _, reward in row) for row in moves)
    return Example(name, lean, tuple(states), tuple(actions), T, R)


def _two_loops(s: int, a: int) -> tuple[int, int]:
    return (((1, 1), (2, 0))[a], (0, 0), (0, 2))[s]


def _gridworld(s: int, a: int) -> tuple[int, int]:
    if s in (0, 15):
        return s, 0
    row, column = divmod(s, 4)
    row = (max(row - 1, 0), min(row + 1, 3), row, row)[a]
    column = (column, column, max(column - 1, 0), min(column + 1, 3))[a]
    return 4 * row + column, -1


TWO_LOOPS = _deterministic("two_loops", "twoLoops", ("s0", "sL", "sR"), ("aL", "aR"), _two_loops)
"""Section 2: from s0, aL pays 1 now and aR pays 2 a step later. Both return to s0."""

GRIDWORLD = _deterministic(
    "gridworld",
    "gridworld",
    [str(s) for s in range(16)],
    ("up", "down", "left", "right"),
    _gridworld,
)
"""The lesson's 4 × 4 grid, numbered by rows: each move costs 1, and corners 0 and 15 absorb."""

EXAMPLES = {example.name: example for example in (TWO_LOOPS, GRIDWORLD)}
