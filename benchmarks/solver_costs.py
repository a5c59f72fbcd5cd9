"""The solver's peak memory, and Q-learning's rate.

Memory is the most that building and solving allocate at once, as tracemalloc sees it. That includes
the model's own copy of the input, and is set against the size of the input's arrays.
"""

from __future__ import annotations

import time
import tracemalloc

import solver_models as families

import pybellman
from pybellman.mdp.solving import precompile

STATES, UPDATES = 1_000_000, 10_000_000


def memory() -> None:
    print("| Model, 1,000,000 states | Sparse size, MB | Peak, MB | Ratio |")
    print("| --- | --: | --: | --: |")
    for family in ("random", "deterministic", "grid", "maintenance", "chain", "acyclic"):
        P, r = getattr(families, family)(STATES)
        size = sum(array.nbytes for array in (P.data, P.indices, P.indptr, r))
        tracemalloc.start()
        pybellman.solve(pybellman.MDP.from_sparse(P, r, 0.99))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {family} | {size / 1e6:.0f} | {peak / 1e6:.0f} | {peak / size:.2f} |", flush=True)


def learning() -> None:
    print("| Q-learning on a grid | Exploration | Million updates a CPU second |")
    print("| --: | --- | --: |")
    for states in (16, 10_000):
        m = pybellman.MDP.from_sparse(*families.grid(states), 0.99)
        for exploration in (pybellman.EpsilonGreedy(), pybellman.Softmax()):
            start = time.process_time()
            pybellman.q_learning(m, UPDATES, exploration=exploration)
            rate = UPDATES / (time.process_time() - start) / 1e6
            print(f"| {states:,} states | {exploration} | {rate:.1f} |")


if __name__ == "__main__":
    precompile()
    memory()
    print()
    learning()
