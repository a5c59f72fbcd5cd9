"""Counterexample search beside plain Hypothesis and the direct z3 encoding.

Usage: python benchmarks/search_peers.py [--all] [--seed N]

The first table is MDPs per CPU second on true claims, where neither stops early. Search runs its
whole schedule, which reaches 24 states; plain Hypothesis draws up to 5 states and 3 actions, one
float at a time, and skips draws that miss a hypothesis.

The second is CPU seconds to an exactly confirmed counterexample, before shrinking. Plain Hypothesis
gets 1,000 examples, z3 one second at each of six sizes, and search ten seconds. It covers every
plausible false claim of the tests, and every eighth hard one, or with --all each of them.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pybellman.claims import Claim, read_claims
from pybellman.claims.terms import GAMMA, R, T
from pybellman.claims.types import Sort
from pybellman.search.arithmetic import FLOATING
from pybellman.search.batch import Batch
from pybellman.search.engine import Search
from pybellman.search.exact import to_instance
from pybellman.search.sampling import rationalise
from pybellman.search.suspects import finding, parts
from pybellman.smt import Budget, search_exact

CASES = Path(__file__).parents[1] / "tests" / "cases"
RATE_CLAIMS = ("contraction", "monotone", "a_posteriori", "geometric_rate", "greedy_loss")
Z3_SIZES = ((1, 1), (1, 2), (2, 1), (2, 2), (3, 2), (4, 1))
UNLIMITED = 1000.0


class Found(Exception):
    """Stops Hypothesis at the first counterexample."""


@st.composite
def plain_models(draw: st.DrawFn, claim: Claim) -> Batch:
    """What a user of Hypothesis would write first."""
    sizes = {Sort.STATE: draw(st.integers(1, 5)), Sort.ACTION: draw(st.integers(1, 3))}
    values = {GAMMA: np.array([draw(st.floats(0.001, 0.999))])}
    for var in (T, R, *claim.params):
        shape = (*(sizes[axis] for axis in var.type.axes), 1)
        if var.type.sort is not Sort.REAL:
            choices = st.integers(0, sizes.get(var.type.sort, 21) - 1)
            values[var] = draw(arrays(int, shape, elements=choices)).astype(float)
        elif var.type.stochastic:
            weights = draw(arrays(float, shape, elements=st.floats(0, 1, allow_subnormal=False)))
            weights[..., 0, :] += weights.sum(axis=-2) == 0
            values[var] = weights / weights.sum(axis=-2, keepdims=True)
        else:
            values[var] = draw(arrays(float, shape, elements=st.floats(-10, 10)))
    return Batch(FLOATING, sizes[Sort.STATE], sizes[Sort.ACTION], values)


def plain_hypothesis(claim: Claim, seed: int, examples: int = 1000) -> tuple[bool, int]:
    """Whether it found a counterexample, and how many MDPs it drew."""
    tried, statement = 0, parts(claim)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(plain_models(claim))
    def test(batch: Batch) -> None:
        nonlocal tried
        tried += 1
        if batch[statement.premise] > 0 and batch[statement.conclusion] < 0:
            instance = to_instance(rationalise(claim, batch, 0), claim.params)
            if finding(claim, instance):
                raise Found

    with suppress(Found):
        test()
        return False, tried
    return True, tried


def search(claim: Claim, seed: int, seconds: float = 10) -> tuple[bool, int]:
    engine, end = Search(claim, seed), time.process_time() + seconds
    while not engine.run(1, small=False) and time.process_time() < end:
        pass
    return bool(engine.finding), engine.tried


def direct_z3(claim: Claim) -> tuple[bool, int]:
    candidates = (search_exact(claim, *size, Budget(1, UNLIMITED)).candidate for size in Z3_SIZES)
    return any(x and finding(claim, x) for x in candidates), 0


def timed(run: Callable[[], tuple[bool, int]]) -> tuple[bool, int, float]:
    start = time.process_time()
    return *run(), time.process_time() - start


def claims(name: str) -> list[Claim]:
    return [claim for claim in read_claims(CASES / name) if isinstance(claim, Claim)]


def rates(seed: int) -> None:
    print(
        "| Claim | Search, MDPs/s | Plain Hypothesis, MDPs/s | Ratio |\n| --- | --- | --- | --- |"
    )
    for claim in claims("claims/true.py"):
        if claim.name in RATE_CLAIMS:
            runs = partial(search, claim, seed, 2), partial(plain_hypothesis, claim, seed, 300)
            ours, theirs = (tried / seconds for _, tried, seconds in map(timed, runs))
            print(
                f"| {claim.name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:,.0f}× |",
                flush=True,
            )


def misses(seed: int, every: int) -> None:
    print("| False claim | Search | Plain Hypothesis | Direct z3 |\n| --- | --- | --- | --- |")
    false = claims("claims/false.py") + claims("search/hard_false.py")[::every]
    missed = np.zeros(3, int)
    for claim in false:
        runs = partial(search, claim, seed), partial(plain_hypothesis, claim, seed)
        results = [*map(timed, runs), timed(partial(direct_z3, claim))]
        missed += [not found for found, _, _ in results]
        cells = (f"{seconds:.2f}" if found else "missed" for found, _, seconds in results)
        print(f"| {claim.name} | {' | '.join(cells)} |", flush=True)
    print(f"| Missed, of {len(false)} | {' | '.join(map(str, missed))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="include every hard claim")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    plain_hypothesis(claims("claims/true.py")[0], options.seed, 20)  # Its first run is slow.
    rates(options.seed)
    print()
    misses(options.seed, 1 if options.all else 8)


if __name__ == "__main__":
    main()
