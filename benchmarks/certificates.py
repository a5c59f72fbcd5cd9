"""The speed of the certificate checker, and of all of `certify`, at a bound of 1e-6.

Times are CPU seconds, the best of three. The checker's is for its whole process: starting, reading
the certificate from a file and checking it.
"""

import resource
import time
from collections.abc import Iterator

import solver_models

import pybellman

RUNS = 3


def models() -> Iterator[tuple[str, pybellman.MDP]]:
    for name, (P, r), gamma in [
        ("grid, simple fractions", solver_models.grid(250_000), 0.99),
        ("maintenance", solver_models.maintenance(200_000), 0.99),
        ("random, 17-digit floats", solver_models.random(100_000), 0.99),
        ("random, 17-digit floats", solver_models.random(100_000), 0.9999),
        ("random, 2 actions and 3 outcomes", solver_models.random(300_000, 2, 3), 0.99),
    ]:
        yield name, pybellman.MDP.from_sparse(P, r, gamma)


def seconds(m: pybellman.MDP, x: pybellman.Solution) -> tuple[float, float]:
    """The checker's time, and the whole call's."""
    inside, outside = time.process_time(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    found = pybellman.certify(m, x.values, x.policy)
    if not found.certified:
        raise SystemExit(found.reason)
    checker = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - outside
    return checker, checker + time.process_time() - inside


def main() -> None:
    print("| Model | γ | Transitions | Checker, s | Million a second | All of `certify`, s |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, m in models():
        x = pybellman.solve(m)
        checker, whole = map(min, zip(*(seconds(m, x) for _ in range(RUNS)), strict=True))
        speed = f"{checker:.2f} | {m.num_outcomes / checker / 1e6:.1f} | {whole:.2f}"
        print(f"| {name} | {float(m.gamma)} | {m.num_outcomes:,} | {speed} |", flush=True)


if __name__ == "__main__":
    main()
