"""Exact solving beside Storm's exact engine, on random models with 4 actions and 3 successors.

Needs the `bench` extra. Times are CPU seconds at γ = 99/100. Ours include building the model, and
Storm's don't. Storm gets the discount as a chance of stopping, and its values must equal ours.
"""

from __future__ import annotations

import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import stormpy

import pybellman

GAMMA = Fraction(99, 100)


def generate(states: int) -> tuple[Any, Any, Any]:
    """Successors, their whole-number weights and the rewards, by state and action."""
    rng, shape = np.random.default_rng(states), (states, 4, 3)
    targets = rng.integers(states, size=shape)
    return targets, rng.integers(1, 10, size=shape), rng.integers(100, size=shape[:2])


def ours(targets: Any, weights: Any, reward: Any) -> tuple[float, Fraction]:
    start = time.process_time()
    s, a, _ = np.indices(targets.shape).reshape(3, -1)
    chances = [f"{w}/{t}" for w, t in zip(weights.flat, weights.sum(axis=2)[s, a], strict=True)]
    columns = s, a, targets.ravel(), chances, reward[s, a]
    m = pybellman.MDP.from_outcomes(
        *columns, gamma=GAMMA, states=range(len(reward)), actions=range(4)
    )
    value = pybellman.solve(m, exact=True).values[0]
    return time.process_time() - start, value


def storm(targets: Any, weights: Any, reward: Any) -> tuple[float, Fraction]:
    end, commands, rewards = len(reward), [], []
    for (s, a), r in np.ndenumerate(reward):
        chances = [GAMMA * int(w) / int(weights[s, a].sum()) for w in weights[s, a]]
        moves = zip([*chances, 1 - GAMMA], [*targets[s, a], end], strict=True)
        commands.append(f"[a{a}] s={s} -> " + " + ".join(f"{p}:(s'={t})" for p, t in moves) + ";")
        rewards.append(f"[a{a}] s={s} : {r};")
    lines = ["mdp", "module m", f"s : [0..{end}] init 0;", *commands, f"[] s={end} -> true;"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.prism")
        path.write_text("\n".join([*lines, "endmodule", "rewards", *rewards, "endrewards"]))
        program = stormpy.parse_prism_program(str(path))
    questions = stormpy.parse_properties(f"Rmax=? [F s={end}]", program)
    model = stormpy.build_model[stormpy.Rational](program, questions)
    start = time.process_time()
    value = stormpy.model_checking(model, questions[0]).get_value(model.initial_states[0])
    return time.process_time() - start, Fraction(str(value))


def main() -> None:
    ours(*generate(20))
    print("| States | pybellman, s | Storm, s | Speed-up |\n| --: | --: | --: | --: |")
    for states in (50, 100, 200, 1000):
        model = generate(states)
        seconds, value = ours(*model)
        cells = "not run | "
        if states <= 200:
            theirs, their_value = storm(*model)
            assert value == their_value
            cells = f"{theirs:.2f} | {theirs / seconds:.0f}×"
        print(f"| {states:,} | {seconds:.3f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
