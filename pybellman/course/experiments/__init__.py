"""Seeded numerical experiments, for what a finite claim can't say.

Any module of this package may define one. A page runs it with ``- Experiment: `name` ``.

    @experiment
    def rows_sum_to_one(trial: Trial) -> str:
        models = trial.draw(mdps(), 50)
        for m in models:
            trial.require((m.T.sum(axis=2) == 1).all(), "a row does not sum to 1", m)
        return f"{len(models)} MDPs"

It returns a few words on how much it tried. It fails at the first unmet `require`, and it can't
pass without making one.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import TypeAlias, TypeVar

import numpy as np
from hypothesis.strategies import SearchStrategy

from pybellman.course.evidence import Evidence, Status
from pybellman.search.drawing import draw

_X = TypeVar("_X")


class UnmetError(Exception):
    """An experiment saw what its result rules out."""


class Trial:
    """One run of an experiment: its sources of randomness, and a count of its checks."""

    def __init__(self, seed: int) -> None:
        self.seed = seed % 2**64
        self.rng = np.random.default_rng(self.seed)
        self.checks = 0

    def draw(self, strategy: SearchStrategy[_X], count: int) -> list[_X]:
        """At most `count` examples from Hypothesis, the same ones for the same seed."""
        return draw(strategy, self.seed, count)

    def require(self, holds: object, otherwise: str, case: object = None) -> None:
        """Fail unless `holds`, saying what went wrong and, if it is given, on which case."""
        self.checks += 1
        if not holds:
            raise UnmetError(otherwise if case is None else f"{otherwise}, on {case}")


Experiment: TypeAlias = Callable[[Trial], str]
_defined: dict[str, Experiment] = {}


def experiment(function: Experiment) -> Experiment:
    """Make a function available to the pages, under its own name."""
    if _defined.setdefault(function.__name__, function) is not function:
        raise ValueError(f"two experiments are called {function.__name__}")
    return function


@cache
def experiments() -> dict[str, Experiment]:
    """Every experiment of this package, by name."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _defined


def run_experiment(name: str, seed: int) -> Evidence:
    """What an experiment finds with this seed."""
    if name not in experiments():
        return Evidence(Status.FAILED, "no such experiment", f"there is no experiment `{name}`")
    trial = Trial(seed)
    try:
        tried = experiments()[name](trial)
    except UnmetError as unmet:
        return Evidence(Status.FAILED, name, f"experiment {name}: {unmet}")
    if not trial.checks:
        return Evidence(Status.UNKNOWN, name, f"experiment {name} checked nothing")
    return Evidence(Status.PASSED, tried, f"experiment {name}: {tried}")
