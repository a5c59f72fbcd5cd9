"""Search refutes false claims with small counterexamples. Work is counted in steps, not time."""

import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from pybellman.claims import parse_claim, read_claims
from pybellman.search.confirm import Status, judge
from pybellman.search.engine import Search

CASES = Path(__file__).parents[1] / "cases"
PLAUSIBLE = {claim.name: claim for claim in read_claims(CASES / "claims" / "false.py")}
HARD = {claim.name: claim for claim in read_claims(CASES / "search" / "hard_false.py")}

SIZES = {
    "contraction_squared": (1, 1),
    "contraction_strict": (1, 1),
    "contraction_almost": (1, 1),
    "contraction_euclidean": (2, 1),
    "contraction_l1_times_three": (4, 1),
    "residual_bound_extra_gamma": (1, 1),
    "reward_bound_without_abs": (1, 1),
    "greedy_loss_almost": (2, 2),
    "above_optimum_decreases": (2, 1),
    "greedy_backup_is_its_value": (1, 1),
    "zero_span_is_converged": (1, 1),
    "two_improvements_suffice": (2, 3),
    "performance_difference_wrong_occupancy": (2, 2),
    "discount_does_not_matter": (2, 2),
    "l1_times_seven": (8, 1),
    "l2_times_eleven": (12, 1),
    "some_action_is_likely": (1, 11),
    "reward_is_seen_in_eight_sweeps": (9, 1),
    "greedy_policies_agree": (2, 2),
    "greedy_loss_by_a_hair": (2, 2),
}


def numbers(data):
    return [x for part in data for x in numbers(part)] if isinstance(data, tuple) else [data]


@pytest.mark.parametrize("name", SIZES)
def test_counterexamples_are_small(name):
    claim = (PLAUSIBLE | HARD)[name]
    instance = Search(claim).run(400).instance
    assert judge(claim, instance) is Status.VIOLATED
    assert (instance.states, instance.actions) == SIZES[name]
    if name in PLAUSIBLE:
        entries = numbers((instance.T, instance.R, *instance.args.values()))
        assert all(abs(x) <= 4 and x.denominator <= 2 for x in entries)
        assert instance.gamma.denominator <= 10


@pytest.mark.parametrize("name", [name for name in HARD if name not in SIZES])
def test_hard_claims_are_refuted(name):
    found = Search(HARD[name]).run(1000, small=False)
    assert judge(HARD[name], found.instance) is Status.VIOLATED


@pytest.mark.parametrize(
    "claim", read_claims(CASES / "search" / "undefined.py"), ids=lambda claim: claim.name
)
def test_undefined_models_are_found(claim):
    found = Search(claim).run(100)
    assert judge(claim, found.instance) is found.status is Status.UNDEFINED
    assert found.instance.states == 1


def test_a_natural_shrinks_to_the_least_that_fails():
    instance = Search(parse_claim("def f(n: Nat): assert n * n < 1000")).run(100).instance
    assert (instance.args, instance.gamma) == ({"n": 32}, Fraction(1, 2))


def test_slices_add_up():
    claim = parse_claim("def f(V: Value): assume(B(V) <= V); assert Vstar <= V")
    whole, sliced, other = Search(claim, 7), Search(claim, 7), Search(claim, 8)
    assert whole.run(16) is None
    for _ in range(8):
        sliced.run(1)
        other.run(1)
        sliced.advance(0)
    assert (sliced.tried, sliced.met, sliced.witness) == (whole.tried, whole.met, whole.witness)
    assert whole.met > whole.tried / 2
    assert judge(claim, whole.witness) is Status.HOLDS


def test_contradictory_hypotheses_have_no_witness():
    search = Search(parse_claim("def f(V: Value): assume(B(V) == V != Vstar); assert V <= 0"))
    assert search.run(8) is None
    assert (search.witness, search.met) == (None, 0)
    assert search.summary.endswith("of which 0 met the hypotheses")


def test_a_claim_too_wide_to_evaluate_at_most_sizes_is_still_searched():
    indices = " ".join(f"for s{i} in S" for i in range(8))
    product = " * ".join(f"mu[s{i}]" for i in range(8))
    search = Search(parse_claim(f"def f(mu: Dist): assert sum({product} {indices}) == 1"))
    assert search.run(20) is None
    assert search.tried > 1000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "body",
    [
        "assert " + "B(" * 76 + "V" + ")" * 76 + " == Vstar",
        "assert norm(V) ** 1000 <= 1e99 * 1e99 * 1e99 * 1e99",
        "assume(0 < norm(V) < 1e-90); assert norm(B(V)) > 0",
        "assume(norm(V) > 1e90); assert norm(B(V)) < 1",
    ],
    ids=["deep", "overflowing", "tiny", "huge"],
)
def test_claims_at_the_limits_of_the_language(body, request):
    request.addfinalizer(partial(sys.setrecursionlimit, sys.getrecursionlimit()))
    found = Search(parse_claim(f"def f(V: Value): {body}")).run(50, small=False)
    assert found.status is Status.VIOLATED
