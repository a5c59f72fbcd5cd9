"""Hypothesis outside a test: seeded, silent, and leaving nothing in the user's folder."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.strategies import SearchStrategy

from pybellman.resources import cache_dir

X = TypeVar("X")


class _Found(Exception):
    """Tells Hypothesis that an example has the property."""


class _Enough(BaseException):
    """Ends a run. Hypothesis would take an `Exception` for one more failure."""


def draw(strategy: SearchStrategy[X], seed: int, count: int) -> list[X]:
    """So many examples."""
    drawn: list[X] = []
    _run(strategy, drawn.append, seed, count)
    return drawn


def smallest(
    strategy: SearchStrategy[X], wanted: Callable[[X], bool], seed: int, calls: int
) -> X | None:
    """The simplest wanted example that Hypothesis finds and shrinks to in so many calls."""
    found: list[X] = []
    budget = iter(range(calls))

    def test(example: X) -> None:
        if next(budget, None) is None:
            raise _Enough
        if wanted(example):
            found.append(example)
            raise _Found

    with suppress(_Found, _Enough, hypothesis.errors.Flaky):
        _run(strategy, test, seed, calls)
    return found[-1] if found else None


def _run(strategy: SearchStrategy[X], test: Callable[[X], None], seed: int, count: int) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
        report_multiple_bugs=False,
    )
    @hypothesis.given(strategy)
    def run(example: X) -> None:
        test(example)

    # Even with no database, Hypothesis keeps a folder.
    before = storage_directory(intent_to_write=False).path
    set_hypothesis_home_dir(cache_dir() / "hypothesis")
    try:
        run()
    finally:
        set_hypothesis_home_dir(before)
