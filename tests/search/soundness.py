"""Sets the prover against the search on random claims. Nothing may be both proved and refuted.

Usage: python tests/search/soundness.py [COUNT] [--first SEED] [--jobs N]

Each claim's number is its seed, so `soundness.py 1 --first 4711` repeats one.
"""

import argparse
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from random_claims import random_claim

from pybellman.claims import parse_claim
from pybellman.claims.printing import claim_to_latex, claim_to_text
from pybellman.claims.terms import FALSE
from pybellman.search.confirm import judge
from pybellman.search.engine import Search
from pybellman.smt import Budget, prove

BUDGET = Budget(seconds=60, effort=0.05)
FAULTS = ("unsound", "crashed")


def outcome(claim, seed):
    claim_to_text(claim)
    claim_to_latex(claim)
    proved = prove(claim, budget=BUDGET).proved
    search = Search(claim, seed)
    found = search.run(10 if proved else 4, small=seed % 16 == 0)
    if found and (proved or judge(claim, found.instance) is not found.status):
        return "unsound", f"proved, but {found.status.value} on {found.instance.to_json()}"
    if claim.hypotheses and search.witness and seed % 4 == 0:
        absurd = replace(claim, conclusion=FALSE, goal=())
        if prove(absurd, budget=BUDGET).proved:
            return "unsound", f"vacuous, but met by {search.witness.to_json()}"
    return "proved" if proved else found.status.value if found else "unknown", ""


def trial(seed):
    """What became of one claim, and for a fault, how to see it."""
    source = random_claim(seed)
    try:
        result, detail = outcome(parse_claim(source), seed)
    except Exception:
        result, detail = "crashed", traceback.format_exc()
    return result, f"claim {seed}: {result}\n{source}{detail}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", nargs="?", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the first claim's seed")
    parser.add_argument("--jobs", type=int, default=None, help="processes (default: one a core)")
    options = parser.parse_args()
    counts = Counter()
    seeds = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(options.jobs) as pool:
        for result, report in pool.map(trial, seeds, chunksize=10):
            counts[result] += 1
            if result in FAULTS:
                print(report, flush=True)
            if counts.total() % 250 == 0 or counts.total() == options.count:
                print(f"{counts.total():,} claims: {dict(sorted(counts.items()))}", flush=True)
    raise SystemExit(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    main()
