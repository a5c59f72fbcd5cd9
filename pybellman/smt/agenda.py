"""The order of the search: each move has a cost, and the cheapest is made first."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple


class Cost:
    """What each kind of move adds to the cost of the facts and atoms that it starts from."""

    WITNESS = 1.0
    INSTANCE = 1.0
    INTEGRAL = 2.0
    UNFOLD = 1.0
    """Extra for an instance that has deeper sums than the atom that it bounds."""
    UNFOLD_UNDER_SUM = 6.0
    EACH_INDEX = 1.0
    """Extra for each index that is summed over, beyond two."""
    PARTIAL = 9.0
    """Extra for a match that leaves variables to be filled with whatever points are known."""
    GUARDED = 6.0
    """Extra for an instance with a condition that nothing has mentioned yet."""
    PRODUCT = 5.0
    OTHER_SIDE = 5.0
    """Following a want when the opposite bound on the same atom was wanted first."""
    OTHER_SIDE_OF_MAX = 12.0
    CHAIN = 10.0
    PAIR_GUESS = 3.0
    SINGLE_GUESS = 7.0
    LOCAL_GUESS = 6.0
    """Extra for a guess about particular states or actions."""
    BLIND = 9.0
    """An instance at a known point, with no match to suggest it."""
    ONE_TERM = 9.0
    RECURRENCE = 21.0
    CONGRUENCE = 2.0
    LEMMA = 0.0
    DOUBT = 2.0
    MOST = 60.0
    """Where the search stops."""
    CROSS = 8.0
    """Extra for combining what came from two unrelated guesses or lemmas."""


class Stamp(NamedTuple):
    """What something cost to reach, and the guesses and lemmas that led to it, oldest first."""

    cost: float
    branch: tuple[int, ...] = ()

    def plus(self, delay: float) -> Stamp:
        """A move later."""
        return Stamp(self.cost + delay, self.branch)

    def joint(self, other: Stamp) -> Stamp:
        """Starting from both."""
        long, short = (self, other) if len(self.branch) > len(other.branch) else (other, self)
        related = long.branch[: len(short.branch)] == short.branch
        return Stamp(max(self.cost, other.cost) + (0 if related else Cost.CROSS), long.branch)


class Agenda:
    """Moves that are waiting, and a record of what has been done."""

    def __init__(self) -> None:
        self._queue: list[tuple[float, int, Stamp, Callable[..., None], tuple[Any, ...]]] = []
        self._order = count()
        self._seen: set[object] = set()
        self.now = Stamp(0.0)
        """That of the move that is being made."""

    def __bool__(self) -> bool:
        return bool(self._queue) and self._queue[0][0] <= Cost.MOST

    def at(self, when: Stamp, move: Callable[..., None], *args: Any) -> None:
        """Make a move when its turn comes. Of moves that cost the same, the oldest is first."""
        heapq.heappush(self._queue, (when.cost, next(self._order), when, move, args))

    def after(self, delay: float, move: Callable[..., None], *args: Any) -> None:
        """Make a move that costs this much more than the present one."""
        self.at(self.now.plus(delay), move, *args)

    def branch(self, delay: float, move: Callable[..., None], *args: Any) -> None:
        """The same, for a move that starts a line of thought of its own."""
        self.at(Stamp(self.now.cost + delay, (*self.now.branch, next(self._order))), move, *args)

    def step(self) -> None:
        """Make the cheapest move."""
        _, _, self.now, move, args = heapq.heappop(self._queue)
        move(*args)

    def is_new(self, *key: object) -> bool:
        """Whether this is the first time of asking about the key."""
        size = len(self._seen)
        self._seen.add(key)
        return len(self._seen) > size
