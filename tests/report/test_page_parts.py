"""The parts of a page, on the whole course and on awkward input."""

import json
import re
from itertools import combinations

import pytest

from pybellman.checking.verdict import Judgement, Verdict
from pybellman.claims import Claim
from pybellman.course.catalogue import course
from pybellman.course.mutants import Mutation, Row, derive
from pybellman.mdp.examples import GRIDWORLD, TWO_LOOPS
from pybellman.report import graph, mutants
from pybellman.report.diagram import diagram
from pybellman.report.lean_source import signature
from pybellman.report.mathematics import formula
from pybellman.report.plates import PLATES
from pybellman.report.prose import read_chapters


def test_every_statement_is_typeset_with_no_latex_left():
    for result in course().results:
        if isinstance(claim := result.refutes or result.statement, Claim):
            for term in (*claim.hypotheses, claim.conclusion):
                assert not re.search(r"\\|&amp;", formula(term, claim.example)), result.name


@pytest.mark.parametrize("solutions", [True, False])
def test_every_result_has_a_place_and_proofs_can_be_left_out(solutions):
    results = course().results
    chapters = read_chapters(results, results, solutions=solutions)
    assert tuple(x for chapter in chapters for x in chapter.results) == results
    html = "".join(x.html for page in chapters for part in page.sections for x in part.blocks)
    assert ("Proof." in html, "A fair game seldom" in html) == (solutions, solutions)
    assert "Erratum." in html
    assert "Checked through:" not in html


@pytest.mark.parametrize(
    ("statement", "proof"),
    [
        ("theorem a (h : f (K := K) = 1) :\n    |x| ≤ 1", " := by\n  have k := h\n  exact k"),
        ("theorem b : let y := 2; y = 2", " :=\n  rfl"),
        ("theorem c : ∀ n, p n", "\n  | 0 => zero\n  | n + 1 => step n"),
        ("theorem d : IsDist μ", " where\n  nonneg := h"),
    ],
)
def test_a_signature_has_the_statement_and_nothing_else(statement, proof):
    assert signature(f"/-- Use `x := y`. -/\n{statement}{proof}") == statement


def test_the_graph_drops_implied_edges_survives_a_cycle_and_overlaps_nothing():
    uses = {"a": "", "b": "a", "c": "ab", "x": "y", "y": "x"} | {str(i): "c" for i in range(20)}
    found = graph.layout({node: set(used) for node, used in uses.items()})
    letters = {"".join(edge) for edge in found.edges if edge[1].isalpha()}
    assert letters == {"ab", "bc", "xy", "yx"}
    assert found.places["a"].imag < found.places["b"].imag < found.places["c"].imag
    for p, q in combinations(found.places.values(), 2):
        assert p.imag != q.imag or abs(p - q) >= graph.WIDTH


def test_a_diagram_has_each_outcome_once():
    drawn = diagram(TWO_LOOPS.T, TWO_LOOPS.R, (TWO_LOOPS.states, TWO_LOOPS.actions))
    assert [x.label for x in drawn.arrows] == ["aL: r=1", "aR: r=0", "r=0", "r=2"]
    assert diagram(GRIDWORLD.T, GRIDWORLD.R, (GRIDWORLD.states, GRIDWORLD.actions)) is None


@pytest.mark.parametrize(
    ("id_", "text"),
    [("2.2", "γ = 1/2"), ("5.5", "a posteriori"), ("6.6c", "constant step"), ("L3", "−2.71")],
)
def test_each_figure_belongs_to_a_result(id_, text):
    assert course().select([id_])
    assert text in PLATES[id_].svg()


def test_the_cache_keeps_counterexamples_but_no_wrong_one_and_no_unknown(tmp_path, monkeypatch):
    monkeypatch.setenv("PYBELLMAN_CACHE", str(tmp_path))
    derived = [x for x in derive(course().select(["contraction"])) if x[1].change == "γ → γ^2"]

    def verdict():
        return next(mutants.decided(derived, 0)).judgement.verdict

    assert verdict() is Verdict.REFUTED
    undecided = Mutation((Row(*derived[0], Judgement(Verdict.UNKNOWN)),), 0)
    monkeypatch.setattr(mutants, "decide_all", lambda *_: undecided)
    assert verdict() is Verdict.REFUTED
    (saved,) = (tmp_path / "mutants").iterdir()
    record = json.loads(saved.read_text())
    args = record["counterexample"]["args"]
    args["V"] = args["W"]
    saved.write_text(json.dumps(record))
    assert verdict() is Verdict.UNKNOWN
    assert json.loads(saved.read_text()) == record


def test_a_long_edge_goes_round_the_box_in_its_way():
    found = graph.layout({"a": (), "b": ("a",), "x": (), "c": ("b", "x")})
    _, enters, leaves, _ = found.edges["x", "c"]
    assert enters.real == leaves.real
    assert abs(enters.real - found.places["b"].real) > graph.WIDTH / 2
