"""Models from files, from Gymnasium, and built in.

- `spreadsheet` reads CSV, `documents` JSON and `.npz`, and `environments` Gymnasium.
- `columns` turns rows of text into a model, and `spelling` reads numbers as people write them.
- `answers` reads policies and values.
"""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np

from pybellman.errors import InputError
from pybellman.mdp.examples import EXAMPLES, GRIDWORLD
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Number, discount
from pybellman.mdp.readers import environments
from pybellman.mdp.readers.files import blamed_on
from pybellman.mdp.readers.options import required

_KINDS = f"a model is a .csv, .json or .npz file, gym:ENV_ID, {' or '.join(EXAMPLES)}"


def load_model(source: str | os.PathLike[str], gamma: Number | None = None) -> MDP:
    """The model in a file, a built-in one, or `gym:ENV_ID`. `gamma` overrides the model's own.

    >>> load_model("two_loops", gamma=0.5)
    MDP(3 states, 2 actions, 6 outcomes, gamma=1/2)
    """
    gamma = None if gamma is None else discount(gamma)
    name = os.fspath(source)
    if name.lower().startswith("gym:"):
        return environments.from_gymnasium(name[4:], required(gamma))
    if example := EXAMPLES.get(_built_in(name)):
        gamma = 1 if gamma is None and example is GRIDWORLD else required(gamma)
        T, R = np.array(example.T), np.array(example.R)
        return MDP.from_arrays(T, R, gamma, states=example.states, actions=example.actions)
    with blamed_on(Path(name), _KINDS):
        return _read(Path(name), gamma)


def _read(path: Path, gamma: Number | None) -> MDP:
    from pybellman.mdp.readers import documents, spreadsheet

    match path.suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            return spreadsheet.read_csv(path, gamma)
        case ".json":
            return documents.read_json(path, gamma)
        case ".npz":
            return documents.read_npz(path, gamma)
    raise InputError("this kind of file can't be read as a model", hint=_KINDS)


def grid_shape(source: str) -> tuple[int, int] | None:
    """The rows and columns of a built-in model or an environment whose states form a grid."""
    if source.lower().startswith("gym:"):
        return environments.grid_shape(source[4:])
    return (4, 4) if _built_in(source) == GRIDWORLD.name else None


def _built_in(name: str) -> str:
    return name.lower().replace("-", "_")
