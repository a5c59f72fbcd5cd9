"""The two checkers that look for counterexamples: Hypothesis and z3."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from pybellman.claims import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.terms import GAMMA, op, real
from pybellman.course.catalogue import Catalogue, Result
from pybellman.course.evidence import Evidence, Status
from pybellman.search import confirm
from pybellman.search.crosscheck import crosscheck
from pybellman.smt import Budget, prove, search_exact

_SMALL_SIZES = ((1, 1), (1, 2), (2, 1))
_ERRATUM_SIZES = (*_SMALL_SIZES, (2, 2), (3, 1), (3, 2))
_ERRATUM_DISCOUNTS = (Fraction(9, 10), Fraction(1, 2))

# Effort limits decide these runs, so that they repeat. The clock is only a backstop.
_PROOF_BUDGET = Budget(seconds=60)
_SIZE_BUDGET = Budget(seconds=60, effort=0.02)


def hypothesis_evidence(result: Result, seed: int) -> Evidence:
    """Test a finite claim on random MDPs. An erratum passes when one of them breaks it."""
    claim = result.tested_claim
    assert claim is not None
    found = crosscheck(claim, seed)
    if result.refutes:
        return _refutation(claim, found.counterexample) or Evidence(
            Status.UNKNOWN, "no counterexample", f"no counterexample: {found.detail}"
        )
    summary = f"{found.met:,} MDPs" if found.status == "passed" else found.detail
    return Evidence(Status(found.status), summary, found.detail, found.counterexample)


def z3_evidence(catalogue: Catalogue, result: Result) -> Evidence:
    """Search exactly at small sizes, and without sizes. Only a proof for all sizes passes."""
    if result.not_for_z3:
        return Evidence(Status.NOT_APPLICABLE, "not applicable", result.not_for_z3)
    target = catalogue.numeric_form(result)
    claim = target.tested_claim
    assert claim is not None
    if target.refutes:
        return _z3_refutation(claim)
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
    parts = (catalogue.by_name[name].finite_claim for name in target.uses)
    offered = dict.fromkeys((*catalogue.lemmas_for(target), *parts))
    lemmas = [x for x in offered if x and x is not result.statement and not x.example]
    return _all_sizes(claim, lemmas, (*target.theorems, *result.theorems), cleared)


def _z3_refutation(claim: Claim) -> Evidence:
    example = claim.example
    # A fixed discount lowers the degree of the problem, which can bring it within z3's reach.
    fixed = (
        replace(claim, hypotheses=(*claim.hypotheses, op("eq", GAMMA, real(gamma))))
        for gamma in _ERRATUM_DISCOUNTS
    )
    sizes = [(len(example.states), len(example.actions))] if example else _ERRATUM_SIZES
    for size, asked in product(sizes, (claim, *fixed)):
        if found := _refutation(claim, search_exact(asked, *size, _PROOF_BUDGET).candidate):
            return found
    return Evidence(Status.UNKNOWN, "no counterexample", "no counterexample at small sizes")


def _refutation(claim: Claim, candidate: Instance | None) -> Evidence | None:
    """An erratum's evidence, if exact arithmetic confirms that the candidate breaks it."""
    if not candidate or confirm.judge(claim, candidate) is not confirm.Status.VIOLATED:
        return None
    size = f"{candidate.states}×{candidate.actions}"
    detail = f"false with {size} states × actions"
    return Evidence(Status.PASSED, f"false at {size}", detail, candidate)


def _all_sizes(
    claim: Claim, lemmas: Sequence[Claim], own: Sequence[str], cleared: Sequence[str]
) -> Evidence:
    outcome = prove(claim, lemmas, _PROOF_BUDGET, without=own)
    exact = f"; exact at {', '.join(cleared)}" if cleared else ""
    sizes = f"; {' '.join(cleared)}" if cleared else ""
    if not outcome.proved:
        return Evidence(Status.UNKNOWN, f"no proof{sizes}", f"{outcome.reason}{exact}")
    covered = "this MDP, all γ" if claim.example else "all sizes"
    detail = f"no counterexample for {covered}, by {', '.join((*outcome.rules, *outcome.lemmas))}"
    return Evidence(
        Status.PASSED, covered + sizes, detail.removesuffix(", by ") + exact, lemmas=outcome.lemmas
    )
