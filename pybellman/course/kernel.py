"""The Lean checker: the library proves each statement, and means by it what Python does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pybellman.claims import Claim
from pybellman.course.catalogue import Catalogue, Result
from pybellman.course.evidence import Evidence, Status
from pybellman.lean.agreement import Sample, agree
from pybellman.lean.audit import audit
from pybellman.lean.binding import Binding, bind
from pybellman.lean.outcome import Outcome
from pybellman.lean.workspace import Workspace
from pybellman.search.exact import evaluate
from pybellman.search.sampling import examples

_SAMPLES = 3


def bind_catalogue(catalogue: Catalogue, workspace: Workspace) -> dict[str, Outcome]:
    """Whether the named theorems prove each result's statement, by the result's name."""
    return bind([Binding(x.name, x.statement, x.theorems) for x in catalogue.results], workspace)


def lean_evidence(
    results: Sequence[Result], bound: Mapping[str, Outcome], workspace: Workspace, seed: int
) -> dict[str, Evidence]:
    """Each result's binding, together with the agreement of Lean and Python on its terms."""
    samples = [
        Sample(x.name, claim, examples(claim, _SAMPLES, seed))
        for x in results
        if isinstance(claim := x.refutes or x.statement, Claim) and bound[x.name].passed
    ]
    agreed = agree(samples, evaluate, workspace)
    return {x.name: _evidence(x, bound[x.name], agreed.get(x.name)) for x in results}


def _evidence(result: Result, binding: Outcome, agreement: Outcome | None) -> Evidence:
    verdict = "refuted" if result.refutes else "proved"
    if not binding.passed:
        return Evidence(Status.FAILED, f"not {verdict}", binding.detail)
    if agreement and not agreement.passed:
        return Evidence(Status.FAILED, "differs from Python", agreement.detail)
    detail = f"{verdict} by {binding.detail}" + (f"; {agreement.detail}" if agreement else "")
    return Evidence(Status.PASSED, verdict, detail)


def library_faults(workspace: Workspace) -> tuple[str, ...]:
    """Build errors, and declarations that the kernel or the list of axioms rejects."""
    found = audit(workspace)
    return tuple(map(str, (*found.build.errors, *found.faults)))
