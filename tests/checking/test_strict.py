"""Strict mode accepts textbook proofs, the course's among them, and refuses every leap."""

from itertools import takewhile
from pathlib import Path

import pytest

import pybellman
from pybellman.api import course_library
from pybellman.checking.outline import statements
from pybellman.checking.run import Options, check_claims
from pybellman.claims import read_claims
from pybellman.claims.claim import Cite
from pybellman.course.catalogue import course

CASES = Path(__file__).parents[1] / "cases" / "proofs"
LIBRARY = course_library()


def cases(*names):
    claims = (claim for name in names for claim in read_claims(CASES / f"{name}.py", LIBRARY))
    return [pytest.param(claim, id=claim.name) for claim in claims if "__" in claim.name]


def with_helpers(claim):
    cited = (x.claim for x in statements(claim.proof) if isinstance(x, Cite) and x.claim)
    own = (helper for helper in cited if LIBRARY.get(helper.name) is not helper)
    return [*(x for helper in own for x in with_helpers(helper)), claim]


def strictly(claim):
    name = claim.name.partition("__")[0]
    allowed = list(takewhile(lambda known: known.name != name, LIBRARY.values()))
    options = Options(240, strict=True, allowed=allowed, assigned=True)
    return check_claims(with_helpers(claim), options, LIBRARY)[-1]


def is_derived(result):
    covered = result.id[0] in "345" or result.id[:3] in ("6.1", "6.2", "6.5")
    # That B fixes V* is the definition of V*, so there is nothing to derive.
    return covered and result.name in LIBRARY and result.name != "optimality_equation"


@pytest.mark.parametrize("name", [x.name for x in course().results if is_derived(x)])
def test_the_course_has_a_derivation_without_gaps(name):
    result = strictly(LIBRARY[name])
    assert result.ok, result


@pytest.mark.parametrize("claim", cases("sheet", "others"))
def test_a_textbook_proof_passes(claim):
    result = strictly(claim)
    assert result.ok, result


@pytest.mark.parametrize("claim", cases("leaps"))
def test_a_leap_is_a_gap(claim):
    result = strictly(claim)
    parts = [result, *result.steps, *result.citations]
    assert {part.verdict for part in parts} == {"proved"}
    assert not result.ok and any(part.gap and not part.undecided for part in parts)


@pytest.mark.parametrize(
    ("steps", "passes"),
    [
        ("assert norm(B(X) - B(Y)) <= gamma * norm(X - Y)", False),
        ("contraction(X, Y); assert norm(B(X) - B(Y)) <= gamma * norm(X - Y)", False),
        ("assert norm(B(X) - B(Y)) <= norm(q(X) - q(Y)) <= gamma * norm(X - Y)", True),
    ],
)
def test_a_result_under_another_name_may_not_use_itself(steps, passes):
    report = pybellman.check(f"def mine(X: Value, Y: Value): {steps}", strict=True, timeout=240)
    assert report["mine"].verdict == "proved" and report.ok == passes
