"""`pybellman check`, and how results are shown and saved."""

import doctest
import json
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import pybellman
from pybellman import language
from pybellman.claims.expressions import FUNCTIONS
from pybellman.claims.scope import RESERVED
from pybellman.claims.types import PARAMETER_TYPES
from pybellman.claims.words import WORDS
from pybellman.cli import main
from pybellman.lean.workspace import Workspace

CASES = Path(__file__).parents[1] / "cases" / "claims"
MIXED = """\
def shifts(V: Value, c: Real):
    assert B(V + c) == B(V) + gamma * c

def never_pays():
    assert Vstar <= 0
"""


def run(tmp_path, text, *options):
    (tmp_path / "claims.py").write_text(text)
    arguments = ["check", tmp_path / "claims.py", "--timeout", "120", *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_json_has_the_documented_form(tmp_path):
    done = run(tmp_path, MIXED, "--json")
    true, false = json.loads(done.stdout)["claims"]
    assert done.exit_code == 1
    assert (true["name"], true["verdict"], true["by"]) == ("shifts", "proved", "z3")
    assert true["counterexample"] is None and true["steps"] == []
    assert false["counterexample"] == {
        "states": 1, "actions": 1, "gamma": "1/2", "T": [[["1"]]], "R": [[["1"]]], "args": {},
    }  # fmt: skip


def test_a_counterexample_is_a_table_with_both_sides(tmp_path):
    text = " ".join(run(tmp_path, MIXED).stdout.split())
    assert "state action next probability reward s0 a0 s0 1 1" in text
    assert "at s = s0: V*(s) = 2" in text


def test_a_saved_model_can_be_solved_and_overwrites_nothing(tmp_path):
    (tmp_path / "never_pays.csv").write_text("mine")
    run(tmp_path, MIXED, "--save", tmp_path)
    assert (tmp_path / "never_pays.csv").read_text() == "mine"
    model = pybellman.load_model(str(tmp_path / "never_pays-2.csv"), Fraction(1, 2))
    assert list(pybellman.solve(model, exact=True).values) == [2]


def test_a_mistake_gives_its_place_and_status_2(tmp_path):
    done = run(tmp_path, MIXED.replace("gamma * c", "gamma ^ c"))
    assert done.exit_code == 2 and "claims.py:2:" in done.stderr and "`**`" in done.stderr
    assert "never_pays: refuted" in done.stdout


def test_lean_confirms_and_the_emitted_file_compiles(tmp_path):
    target = tmp_path / "Claims.lean"
    vacuous = (CASES / "other_verdicts.py").read_text()
    done = run(tmp_path, MIXED + vacuous, "--json", "--emit", target)
    found = [(x["verdict"], x["by"]) for x in json.loads(done.stdout)["claims"]]
    assert found == [
        ("proved", "lean"), ("refuted", "lean"), ("vacuous", "lean"), ("undefined", "search"),
    ]  # fmt: skip
    assert "sorry" not in target.read_text()
    assert Workspace().run(target.read_text(), timeout=600).ok

    target.write_text("-- mine\n" + target.read_text())
    again = run(tmp_path, MIXED, "--emit", target)
    assert again.exit_code == 2 and target.read_text().startswith("-- mine")


def test_a_proof_that_lean_rejects_stays_with_z3(tmp_path, monkeypatch):
    from pybellman.checking import kernel
    from pybellman.claims import parse_claim
    from pybellman.smt import certify, prove

    other = certify(prove(parse_claim("def c(V: Value):\n assert V <= norm(V)")))
    monkeypatch.setattr(kernel, "certify", lambda _: other)
    text = "def c(V: Value, W: Value):\n assume(V <= W)\n assert B(V) <= B(W)"
    done = run(tmp_path, text, "--json", "--emit", tmp_path / "c.lean")
    (claim,) = json.loads(done.stdout)["claims"]
    assert (claim["verdict"], claim["by"]) == ("proved", "z3") and "Lean" in claim["detail"]
    assert "sorry" in (tmp_path / "c.lean").read_text()


def test_a_notebook_shows_mathematics_and_keeps_text_as_text():
    report = pybellman.check(MIXED + 'def bad():\n assert "<script>" < 1', timeout=120)
    html = report._repr_html_()
    assert r"\mathcal{B}" in html and "<table>" in html
    assert "<script>" not in html and "&lt;script&gt;" in html


def test_the_stub_has_the_whole_vocabulary():
    words = {*PARAMETER_TYPES, *RESERVED, *FUNCTIONS, *(word.name for word in WORDS.values())}
    builtin = {"abs", "all", "any", "len", "max", "min", "sum"}
    assert set(language.__all__) == words - builtin | {"N", "assume", "example"}
    assert all(hasattr(language, name) for name in language.__all__)
    with pytest.raises(TypeError, match="never run"):
        language.norm(None)


def test_the_manual_is_right():
    manual = Path(__file__).parents[2] / "docs" / "claims.md"
    report = pybellman.check(manual, timeout=240, strict=True)
    assert [x.ok for x in report] == [False, True, True]
    assert repr(report[0]) in manual.read_text()
    assert doctest.testfile(str(manual), module_relative=False) == (0, 3)
