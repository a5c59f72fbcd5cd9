"""Reading the pages."""

import pytest

from pybellman.course.catalogue import course, load_catalogue
from pybellman.errors import InputError

CLAIM = "```python\ndef f(V: Value):\n    assert V <= V\n```\n"
LIMIT = "```python\ndef f(V: Value):\n    assert limit(V for n in N) == V\n```\n"


def test_selects_by_id_section_or_name():
    names = [result.name for result in course().select(["3.3"])]
    assert names == ["optimality_equation", "optimal_value_unique", "value_iteration_converges"]
    assert {"T3.1", "3.1", "3.7"} <= {result.id for result in course().select(["3"])}
    assert [result.id for result in course().select(["contraction", "t3.1"])] == ["T3.1", "3.2"]
    with pytest.raises(InputError, match=r"no result `3\.99`"):
        course().select(["3.99"])


def test_lemmas_come_from_earlier_exercises():
    lemmas = {claim.name for claim in course().lemmas_for(course().by_name["optimal_value_unique"])}
    assert "contraction" in lemmas
    assert not lemmas & {"optimality_equation", "optimal_value_unique", "policy_contraction"}


@pytest.mark.parametrize(
    ("page", "says"),
    [
        (f"# Title\n{CLAIM}- Lean: `x`", "01-a.md:3: a result must stand under a heading"),
        (f"## 1.1 A\n{CLAIM}", "names no Lean theorem"),
        (f"## 1.1 A\n{CLAIM}- Leen: `x`", "unknown field `Leen`"),
        (f"## 1.1 A\n{CLAIM}- Lean: `x`\n{CLAIM}- Lean: `x`", "already a result"),
        (f"## 1.1 A\n{LIMIT}- Lean: `x`", "nothing checks it"),
        (f"## 1.1 A\n{LIMIT}- Lean: `x`\n- Checked through: `f`", "not a finite claim"),
        (f"## 1.1 A\n{CLAIM.replace('V <= V', 'V <= U')}", "01-a.md:4:17: unknown name `U`"),
    ],
)
def test_a_malformed_page_is_an_error_at_its_line(tmp_path, page, says):
    (tmp_path / "01-a.md").write_text(page)
    with pytest.raises(InputError) as caught:
        load_catalogue(tmp_path)
    assert says in str(caught.value)


def test_every_exercise_of_the_sheet_has_results_and_hints():
    counts = {1: 2, 2: 2, 3: 7, 4: 3, 5: 6, 6: 5, 7: 2}
    for section, count in counts.items():
        for number in range(1, count + 1):
            results = course().select([f"{section}.{number}"])
            assert any(x.hints for x in results)
            assert any(x.finite_claim and not x.not_for_z3 for x in results)


def test_hints_are_a_nested_list(tmp_path):
    fields = "- Lean: `x`\n- Hints:\n  - First: look\n    closely.\n  - Then `B`.\n"
    (tmp_path / "01-a.md").write_text(f"## 1.1 A\n{CLAIM}{fields}")
    assert load_catalogue(tmp_path).results[0].hints == ("First: look closely.", "Then `B`.")
