"""`pybellman.solve` beside QuantEcon and mdpsolver, at a tolerance of 1e-6.

Needs the `bench` extra. A time covers building the model from arrays in the solver's own format,
and solving it, and is the best of a few runs in a warm process. QuantEcon's is that of its fastest
method. Each peer's values are compared with ours, and a run that misses the tolerance doesn't
count. A peer runs in a child process, which is stopped once it has taken 20 times as long as we
did (at most 15 s) or longer than a peer that finished; the ratio is then a lower bound.

    python benchmarks/solvers.py [--cpu] [FAMILY ...]

`--cpu` measures CPU time, for a busy machine. Set OMP_NUM_THREADS=1 with it.
"""

from __future__ import annotations

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from statistics import geometric_mean
from typing import Any

import mdpsolver
import numpy as np
import solver_models as families
from quantecon.markov import DiscreteDP

import pybellman
from pybellman.mdp.solving import precompile

CPU = "--cpu" in sys.argv
TOL = 1e-6
CASES = {
    "random": [(100, 0.9), (10_000, 0.999), (100_000, 0.99), (1_000_000, 0.9)],
    "deterministic": [(1_000, 0.99), (100_000, 0.9)],
    "grid": [(100, 0.99), (10_000, 0.9), (90_000, 0.99), (90_000, 0.999), (1_000_000, 0.99)],
    "maintenance": [(100, 0.9), (10_000, 0.999), (1_000_000, 0.9)],
    "chain": [(100, 0.999), (10_000, 0.9), (1_000_000, 0.99)],
    "inventory": [(100, 0.99), (100_000, 0.9)],
    "acyclic": [(100, 0.9), (10_000, 0.999), (1_000_000, 0.99)],
    "dense": [(100, 0.99), (1_000, 0.9), (2_000, 0.999)],
}
LISTS = 5_000_000
"""mdpsolver takes Python lists, and is left out where they would hold more outcomes than this."""

clock = time.process_time if CPU else time.perf_counter
Job = Callable[[], Any]


def ours(P: Any, r: Any, gamma: float) -> Any:
    build = pybellman.MDP.from_arrays if P.ndim == 3 else pybellman.MDP.from_sparse
    return pybellman.solve(build(P, r, gamma), TOL).values


def quantecon(P: Any, r: Any, gamma: float, method: str) -> Job:
    S, A = r.shape
    pairs = np.repeat(np.arange(S), A), np.tile(np.arange(A), S)
    given = (r, P, gamma) if P.ndim == 3 else (r.ravel(), P, gamma, *pairs)
    # Its values are within epsilon / 2.
    return lambda: DiscreteDP(*given).solve(method, epsilon=2 * TOL, max_iter=10**9).v


def mdp_solver(P: Any, r: Any, gamma: float) -> Job:
    def nested(entries: Any) -> list[Any]:
        flat, A = entries.tolist(), r.shape[1]
        rows = [flat[start:end] for start, end in pairwise(P.indptr.tolist())]
        return [rows[start : start + A] for start in range(0, len(rows), A)]

    if P.ndim == 3:
        given = {"tranMatWithZeros": P.tolist()}
    else:
        given = {"tranMatProbs": nested(P.data), "tranMatColumns": nested(P.indices)}
    rewards = r.tolist()

    def job() -> Any:
        model = mdpsolver.model()
        model.mdp(discount=gamma, rewards=rewards, **given)
        model.solve(tolerance=TOL, parallel=not CPU)
        return model.getValueVector()

    return job


def best(job: Job, limit: float = 0) -> tuple[float, Any]:
    """The least time of a few runs, and the result. A first run past `limit` ends the process."""
    timer = signal.ITIMER_PROF if CPU else signal.ITIMER_REAL
    signal.setitimer(timer, limit)
    start = clock()
    result = job()
    first = clock() - start
    signal.setitimer(timer, 0)
    times = [first] if first > 0.1 else []  # a timer makes the CPU clock coarse for a while
    while sum(times) < 0.1 or (len(times) < 3 and sum(times) < 1):
        start = clock()
        job()
        times.append(clock() - start)
    return min(filter(None, times)), result


def peer(prepare: Callable[[], Job], values: Any, limit: float) -> tuple[float, str]:
    """A peer's time, and a mark: `>` if it was stopped, and `✗` if it missed the tolerance."""
    report = multiprocessing.Array("d", 2)

    def child() -> None:
        seconds, found = best(prepare(), limit)
        report[:] = [seconds, np.abs(np.asarray(found) - values).max()]

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    if process.exitcode in (-signal.SIGALRM, -signal.SIGPROF):
        return limit, ">"
    if process.exitcode:
        sys.exit(f"a peer failed with exit status {process.exitcode}")
    return report[0], "" if report[1] <= 2 * TOL else "✗"


def compare(P: Any, r: Any, gamma: float) -> tuple[list[str], float]:
    """A row's cells, and the best peer's time over ours."""
    seconds, values = best(partial(ours, P, r, gamma))
    limit = min(15, max(0.2, 20 * seconds))
    first = peer(partial(quantecon, P, r, gamma, "mpi"), values, limit)
    limit = min(limit, max(0.2, first[0]))
    runs = [first]
    if len(r) <= 100_000:  # past that, one sparse factorisation outlasts the limit
        other = peer(partial(quantecon, P, r, gamma, "pi"), values, limit)
        runs = [min(first, other, key=lambda run: (run[1] == "✗", run[1] == ">", run[0]))]
    if P.size <= LISTS:
        runs.append(peer(partial(mdp_solver, P, r, gamma), values, limit))
    fastest, mark = min(runs, key=lambda run: (run[1] == "✗", run[0], run[1]))
    cells = [f"{sign}{1000 * time:,.1f}" for time, sign in runs] + ["not run"] * (2 - len(runs))
    return [f"{1000 * seconds:,.2f}", *cells, f"{mark}{fastest / seconds:.1f}×"], fastest / seconds


def main() -> None:
    precompile()
    for model in (families.random(20), families.dense(20)):
        for method in ("mpi", "pi"):
            quantecon(*model, 0.9, method)()
    print("| Model | States | γ | pybellman, ms | QuantEcon, ms | mdpsolver, ms | Speed-up |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    ratios = []
    for family in [word for word in sys.argv[1:] if word != "--cpu"] or CASES:
        for states, gamma in CASES[family]:
            cells, ratio = compare(*getattr(families, family)(states), gamma)
            ratios.append(ratio)
            print(f"| {family} | {states:,} | {gamma} | {' | '.join(cells)} |", flush=True)
    print(
        f"\nSpeed-up: {geometric_mean(ratios):.1f}× in geometric mean, {min(ratios):.1f}× at least."
    )
    print("`>`: stopped at that time. `✗`: the values missed the tolerance.")


if __name__ == "__main__":
    main()
