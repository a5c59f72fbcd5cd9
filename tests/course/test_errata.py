"""An erratum passes only if it is false, and never counts as a true statement."""

import pytest

from pybellman.claims import Claim
from pybellman.course.catalogue import course, load_catalogue
from pybellman.course.crosschecks import hypothesis_evidence, z3_evidence
from pybellman.course.evidence import Status
from pybellman.course.kernel import bind_catalogue
from pybellman.errors import InputError
from pybellman.lean.workspace import Workspace

FALSE = "assert 0 <= sum((B(V)[s] - V[s]) * (Vstar[s] - V[s]) for s in S)"
TRUE = "assert norm(B(V) - Vstar) <= norm(V - Vstar)"
REFUTED = "- Refuted by: `Errata.not_inner_nonneg`"


def result(name, body, fields=REFUTED):
    return f"## 1.1 A\n```python\ndef {name}(V: Value):\n    {body}\n```\n{fields}\n\n"


def load(folder, *results):
    (folder / "01-a.md").write_text("".join(results), encoding="utf-8")
    return load_catalogue(folder)


def test_no_erratum_is_a_claim_of_the_course():
    errata = [x for x in course().results if x.refutes]
    assert {"E4.3", "E5.5", "E6.1"} <= {x.id for x in errata}
    lemmas = {claim.name for claim in course().lemmas_for(course().results[-1])}
    for erratum in errata:
        assert not isinstance(erratum.statement, Claim)
        assert erratum.name not in lemmas


def test_the_refutation_is_bound_to_the_claim(tmp_path):
    catalogue = load(
        tmp_path,
        result("as_refuted", FALSE),
        result("made_true", TRUE),
        result("false_in_another_way", FALSE.replace("0 <=", "-1 <=")),
        result("offered_as_proved", FALSE, REFUTED.replace("Refuted by", "Lean")),
    )
    bound = bind_catalogue(catalogue, Workspace())
    assert [name for name, outcome in bound.items() if outcome.passed] == ["as_refuted"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (FALSE, Status.PASSED),
        ("assert gamma < 1", Status.UNKNOWN),
        ("assert norm(V) / norm(V) == 1", Status.UNKNOWN),
    ],
)
def test_the_cross_checks_need_a_counterexample(tmp_path, body, status):
    catalogue = load(tmp_path, result("loose", body))
    (erratum,) = catalogue.results
    for found in hypothesis_evidence(erratum, 0), z3_evidence(catalogue, erratum):
        assert found.status is status
        assert (found.counterexample is not None) == (status is Status.PASSED)


@pytest.mark.parametrize(
    ("body", "fields", "says"),
    [
        (f"loose(V)\n    {TRUE}", "- Lean: `x`", "loose"),
        (TRUE, "- Lean: `x`\n- Checked through: `loose`", "not a finite claim"),
        (TRUE, "- Lean: `x`\n- Uses: `loose`", "not an earlier finite claim"),
        (TRUE, f"- Lean: `x`\n{REFUTED}", "both proved and refuted"),
    ],
)
def test_nothing_can_rest_on_an_erratum(tmp_path, body, fields, says):
    with pytest.raises(InputError, match=says):
        load(tmp_path, result("loose", FALSE), result("later", body, fields))
