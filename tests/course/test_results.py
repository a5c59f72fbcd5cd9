"""One test for each result of the course and each checker."""

import pytest

from pybellman.course.catalogue import course
from pybellman.course.evidence import CHECKERS, Status
from pybellman.course.verify import verify


@pytest.fixture(scope="module")
def verification():
    return verify(course())


@pytest.mark.parametrize("checker", CHECKERS)
@pytest.mark.parametrize("result", course().results, ids=lambda x: f"{x.id}-{x.name}")
def test_result(verification, result, checker):
    (row,) = (row for row in verification.rows if row.result is result)
    excused = checker == "z3" and result.not_for_z3
    evidence = row.evidence[checker]
    assert evidence.status is (Status.NOT_APPLICABLE if excused else Status.PASSED), evidence.detail


def test_the_library_has_no_faults(verification):
    assert verification.faults == ()


def test_no_result_is_used_to_check_itself(verification):
    order = [result.name for result in course().results]
    for row in verification.rows:
        target = course().numeric_form(row.result)
        for lemma in row.evidence["z3"].lemmas:
            assert order.index(lemma) < order.index(target.name)
            assert lemma != row.result.name
