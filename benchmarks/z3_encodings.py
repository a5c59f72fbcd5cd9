"""The size-free encoding beside the direct one, on the course's claims.

Usage: python benchmarks/z3_encodings.py [ID ...] [--cap SECONDS]

The size-free column is a proof for all sizes, with no lemmas. Each other column is the direct
encoding at one number of states × actions. Times are CPU seconds, translation included. `none`
means no answer within the cap, and then the larger sizes are not run.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial

from pybellman.claims import Claim
from pybellman.course.catalogue import course
from pybellman.smt import Budget, prove, search_exact

SIZES = ((2, 1), (2, 2), (3, 2))
REPEATS = 3
UNLIMITED = 1000.0


def size_free(claim: Claim) -> bool:
    return prove(claim).proved


def direct(claim: Claim, size: tuple[int, int], cap: float) -> bool:
    return search_exact(claim, *size, Budget(cap, UNLIMITED)).status == "unsat"


def timed(settle: Callable[[], bool], repeats: int) -> str:
    """The median time, or `none` if the claim was not settled."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        if not settle():
            return "none"
        times.append(time.process_time() - start)
    return f"{statistics.median(times):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ids", nargs="*", default=["3"], help="results or sections (default: 3)")
    parser.add_argument("--cap", type=float, default=10.0, help="seconds for each direct query")
    options = parser.parse_args()
    print("| Result | All sizes | " + " | ".join(f"{s} × {a}" for s, a in SIZES) + " |")
    print("| --- " * (2 + len(SIZES)) + "|")
    for result in course().select(options.ids):
        claim = result.finite_claim
        if claim is None or claim.example:
            continue
        cells = [timed(partial(size_free, claim), REPEATS)]
        for size in SIZES:
            stalled = len(cells) > 1 and cells[-1] in ("none", "not run")
            cells.append(
                "not run" if stalled else timed(partial(direct, claim, size, options.cap), 1)
            )
        print(f"| {result.id} {result.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
