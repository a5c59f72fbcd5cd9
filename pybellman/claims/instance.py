"""One exact MDP with values for a claim's parameters: a sample, or a counterexample."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from pybellman.mdp.examples import Cube

Data: TypeAlias = "Fraction | int | tuple[Data, ...]"
"""Reals are fractions; a `Nat`, `State` or `Action` is an integer; tables are nested tuples."""


@dataclass(frozen=True)
class Instance:
    """`T` and `R` are indexed `[s][a][t]`, and `args` is keyed by the parameters' names."""

    gamma: Fraction
    T: Cube
    R: Cube
    args: Mapping[str, Data]

    @property
    def states(self) -> int:
        """The number of states."""
        return len(self.T)

    @property
    def actions(self) -> int:
        """The number of actions."""
        return len(self.T[0])

    def to_json(self) -> dict[str, Any]:
        """The documented form of a counterexample, with rationals as strings."""
        return {
            "states": self.states,
            "actions": self.actions,
            "gamma": str(self.gamma),
            "T": _to_json(self.T),
            "R": _to_json(self.R),
            "args": {name: _to_json(value) for name, value in self.args.items()},
        }


def _to_json(data: Data) -> object:
    if isinstance(data, tuple):
        return [_to_json(entry) for entry in data]
    return data if isinstance(data, int) else str(data)
