"""Policies and values that users give by state, in JSON. The output of `solve --json` has both."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from pybellman.errors import InputError, Location
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table, objects, rational
from pybellman.mdp.readers.files import blamed_on, parse_json


def uniform_policy(m: MDP) -> Table:
    """The policy that takes each of a state's actions with the same probability."""
    shares = [rational(1) / n for n in np.diff(m.first_pair)[m.pair_state].tolist()]
    return m.by_action(objects(shares), 0)


def read_policy(m: MDP, path: Path) -> Table:
    """A table `pi[s, a]` from `{state: action}` or `{state: {action: probability}}`."""
    with blamed_on(path):
        places = {str(name): a for a, name in enumerate(m.actions)}
        table = np.zeros((m.num_states, m.num_actions), dtype=object)
        for s, entry in enumerate(_by_state(m, path, "policy")):
            weights = entry if isinstance(entry, dict) else {str(entry): 1}
            for action, weight in weights.items() if not m.terminal[s] else ():
                if action not in places:
                    raise InputError(f"state {m.states[s]!r} has no action {action!r}")
                table[s, places[action]] = str(weight)
        return table


def read_values(m: MDP, path: Path) -> Table:
    """Each state's value as exact text, from `{state: value}` or a list."""
    with blamed_on(path):
        return objects([str(0 if x is None else x) for x in _by_state(m, path, "values")])


def _by_state(m: MDP, path: Path, part: str) -> list[Any]:
    """An entry for each state. A terminal state's may be left out."""
    document, names = parse_json(path), [str(name) for name in m.states]
    if isinstance(document, dict) and isinstance(document.get(part), dict | list):
        document = document[part] if part not in names else document
    if isinstance(document, list) and len(document) == len(names):
        document = dict(zip(names, document, strict=True))
    if not isinstance(document, dict):
        cause = f"expected the {part} by state, as an object or a list of {len(names)} entries"
        raise InputError(cause, Location(str(path)))
    if unknown := sorted(document.keys() - set(names)):
        raise InputError(f"the model has no state {unknown[0]!r}")
    for name, terminal in zip(names, m.terminal, strict=True):
        if document.get(name) is None and not terminal:
            raise InputError(f"there is no entry for state {name!r}")
    return [document.get(name) for name in names]
