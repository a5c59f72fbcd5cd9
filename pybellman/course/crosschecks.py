"""The two checkers that look for counterexamples: Hypothesis and z3."""

from __future__ import annotations

from collections.abc import Sequence

from pybellman.claims import Claim
from pybellman.course.catalogue import Catalogue, Result
from pybellman.course.evidence import Evidence, Status
from pybellman.search import confirm
from pybellman.search.crosscheck import crosscheck
from pybellman.smt import Budget, prove, search_exact

_SMALL_SIZES = ((1, 1), (1, 2), (2, 1))

# Effort limits decide these runs, so that they repeat. The clock is only a backstop.
_PROOF_BUDGET = Budget(seconds=60)
_SIZE_BUDGET = Budget(seconds=60, effort=0.02)


def hypothesis_evidence(catalogue: Catalogue, result: Result, seed: int) -> Evidence:
    """Test the result, or its finite consequence, on random MDPs."""
    claim = catalogue.numeric_form(result).finite_claim
    assert claim is not None
    found = crosscheck(claim, seed)
    summary = f"{found.met:,} MDPs" if found.status == "passed" else found.detail
    return Evidence(Status(found.status), summary, found.detail, found.counterexample)


def z3_evidence(catalogue: Catalogue, result: Result) -> Evidence:
    """Search exactly at small sizes, and without sizes. Only a proof for all sizes passes."""
    if result.not_for_z3:
        return Evidence(Status.NOT_APPLICABLE, "not applicable", result.not_for_z3)
    target = catalogue.numeric_form(result)
    claim = target.finite_claim
    assert claim is not None
    cleared = []
    for states, actions in () if claim.example else _SMALL_SIZES:
        search = search_exact(claim, states, actions, _SIZE_BUDGET)
        size = f"{states}×{actions}"
        if search.status == "unsat":
            cleared.append(size)
        elif search.candidate and confirm.judge(claim, search.candidate) in (
            confirm.Status.VIOLATED,
            confirm.Status.UNDEFINED,
        ):
            detail = f"false or undefined with {size} states × actions"
            return Evidence(Status.FAILED, f"false at {size}", detail, search.candidate)
    lemmas = [x for x in catalogue.lemmas_for(target) if x is not result.statement]
    return _all_sizes(claim, lemmas, (*target.theorems, *result.theorems), cleared)


def _all_sizes(
    claim: Claim, lemmas: Sequence[Claim], own: Sequence[str], cleared: Sequence[str]
) -> Evidence:
    outcome = prove(claim, lemmas, _PROOF_BUDGET, without=own)
    exact = f"; exact at {', '.join(cleared)}" if cleared else ""
    if not outcome.proved:
        return Evidence(Status.UNKNOWN, f"no proof{exact}", f"{outcome.reason}{exact}")
    covered = "this MDP, all γ" if claim.example else "all sizes"
    detail = f"no counterexample for {covered}, by {', '.join((*outcome.rules, *outcome.lemmas))}"
    return Evidence(
        Status.PASSED, covered + exact, detail.removesuffix(", by ") + exact, lemmas=outcome.lemmas
    )
