"""`check --html` and `grade --html`."""

import json

import pytest
from browsing import phone, visit
from click.testing import CliRunner

from pybellman.cli import main

MARKUP = "<img src=x onerror=alert(1)>"
CLAIMS = f"""
def wrong_step(V: Value, W: Value):
    # </pre>{MARKUP}
    assert norm(B(V) - B(W)) <= gamma**2 * norm(V - W) <= norm(V - W)

def odd_names(größe_1: Real, _: Real):
    if größe_1 > 0:
        assert größe_1 <= abs(größe_1)
    assert größe_1 + _ <= abs(größe_1) + _

def unreadable():
    assert "{MARKUP}"
"""
RIGHT = "def break_even_discount():\n    return 0.5\n"


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="module")
def tab():
    with phone() as found:
        yield found


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course.toml").write_text("[answer]\nbreak_even_discount = 2\n")
    return "--course", tmp_path / "course.toml"


def test_check_shows_the_wrong_step_with_its_mdp(tmp_path, tab):
    (tmp_path / "claims.py").write_text(CLAIMS, encoding="utf-8")
    page = tmp_path / "new/claims.html"
    done = run("check", tmp_path / "claims.py", "--html", page, "--json", "--timeout", 120)
    assert (done.exit_code, len(json.loads(done.stdout)["claims"])) == (2, 2)
    visit(tab, page)
    unreadable, wrong, right = tab.locator(".card").all()
    assert MARKUP in unreadable.inner_text()
    assert wrong.locator(".tick").all_inner_texts() == ["✗ refuted", "✓"]
    assert wrong.locator("svg.mdp").first.is_visible()
    assert right.locator(".badge").inner_text().startswith("proved")
    assert right.locator(".statement .formula").text_content() == "größe_1+_≤|größe_1|+_"


def test_a_page_replaces_only_its_own_unedited_self(tmp_path):
    claims, page = tmp_path / "claims.py", tmp_path / "page.html"
    claims.write_text("def small():\n    assert gamma < 1\n")
    assert run("check", claims, "--html", claims).exit_code == 2
    assert claims.read_text().startswith("def small")
    assert [run("check", claims, "--html", page).exit_code for _ in range(2)] == [0, 0]
    page.write_bytes(edited := page.read_bytes() + b"Well done.")
    assert (run("check", claims, "--html", page).exit_code, page.read_bytes()) == (2, edited)


def test_grade_writes_one_submissions_page(tmp_path, course, tab):
    (tmp_path / "answers.py").write_text(RIGHT)
    done = run("grade", tmp_path / "answers.py", *course, "--html", tmp_path / "a.html")
    assert done.exit_code == 0
    visit(tab, tmp_path / "a.html")
    assert tab.locator(".lead").inner_text() == "Score: 2 of 2 points."
    assert tab.locator(".badge").all_inner_texts() == ["passed, 2 of 2"]


def test_grade_writes_a_page_for_each_student(tmp_path, course, tab):
    for student, answer in (("first", RIGHT), (MARKUP, RIGHT.replace("0.5", "0.4"))):
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "answers.py").write_text(answer)
    command = "grade", tmp_path / "class", "--class", *course, "--html"
    assert run(*command, tmp_path / "class/pages").exit_code == 2
    assert run(*command, tmp_path / "pages").exit_code == 0
    seen = {}
    for page in (tmp_path / "pages").iterdir():
        visit(tab, page)
        seen[tab.locator("h1").inner_text()] = tab.locator(".badge").inner_text()
    assert seen == {"first": "passed, 2 of 2", MARKUP: "failed, 0 of 2"}
