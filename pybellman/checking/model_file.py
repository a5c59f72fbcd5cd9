"""A counterexample's MDP as a model file that `pybellman solve` reads."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, product
from pathlib import Path

from pybellman.claims.instance import Instance
from pybellman.mdp.examples import Example

COLUMNS = ("state", "action", "next_state", "probability", "reward")


def labels(instance: Instance, example: Example | None) -> tuple[Sequence[str], Sequence[str]]:
    """The names of the states and of the actions."""
    if example:
        return example.states, example.actions
    return [f"s{i}" for i in range(instance.states)], [f"a{i}" for i in range(instance.actions)]


def outcomes(
    instance: Instance, example: Example | None
) -> Iterator[tuple[str, str, str, Fraction, Fraction]]:
    """A row of `COLUMNS` for each state, action and next state."""
    states, actions = labels(instance, example)
    for s, a, t in product(range(instance.states), range(instance.actions), range(instance.states)):
        yield states[s], actions[a], states[t], instance.T[s][a][t], instance.R[s][a][t]


def save_model(instance: Instance, path: Path, example: Example | None = None) -> Path:
    """Write the possible outcomes to `path`, or to `name-2.csv` and so on if that exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    target = path
    while True:
        try:
            with target.open("x", encoding="utf-8", newline="") as file:
                rows = [row for row in outcomes(instance, example) if row[3]]
                csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])
            return target
        except FileExistsError:
            target = next(numbered)
