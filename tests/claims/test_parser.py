"""Claims are read as Python users mean them, and mistakes are explained."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

from pybellman.claims import Claim, Rejected, parse_claim, parse_claims, read_claims
from pybellman.claims.claim import Cases, Cite, ForEach
from pybellman.claims.conditions import defined
from pybellman.claims.printing import claim_to_latex, claim_to_text, to_text
from pybellman.claims.rewrite import canonical, free_vars
from pybellman.claims.terms import TRUE
from pybellman.claims.vocabulary import definition
from pybellman.claims.words import WORDS
from pybellman.errors import InputError

CASES = Path(__file__).parents[1] / "cases" / "claims"
PARAMS = "V: Value, W: Value, Q: QValue, pi: Policy, d: DetPolicy, s: State, n: Nat, c: Real"


def claim(conclusion):
    return parse_claim(f"def f({PARAMS}):\n    assert {conclusion}")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("norm(B(V) - B(W)) <= gamma * norm(V - W)", "‖B(V) − B(W)‖ ≤ γ · ‖V − W‖"),
        ("V - (W - V) == -(V + W) / (c * 2)", "V − (W − V) = (−(V + W)) / (c · 2)"),
        ("(-c) ** 2 != -c**2", "(−c)^2 ≠ −c^2"),
        ("B(V, d, n=n + 1) <= value(pi)", "B_d^(n + 1)(V) ≤ V_π"),
        ("max(Q[s]) * c >= c * sum(V)", "(max_a Q(s, a)) · c ≥ c · Σ_s V(s)"),
        ("mdp(γ=gamma / 2).Vstar == Vstar", "V*[γ := γ / 2] = V*"),
        ("limit(B(V, n=k) for k in N) == Vstar", "lim_k B^k(V) = V*"),
        ("sum(gamma**k for k in range(n)) < 1e-3", "Σ_(k < n) γ^k < 0.001"),
        ("0 < c <= 1/3 or not greedy(pi, Q)", "0 < c and c ≤ 1/3 or not (π is greedy for Q)"),
    ],
)
def test_prints_as_mathematics(typed, printed):
    assert claim_to_text(claim(typed)) == printed


def test_latex_keeps_names_as_text():
    found = parse_claim("def f(my_input: Real, pi2: Policy):\n assert my_input / 2 <= value(pi2)")
    assert claim_to_latex(found) == r"\frac{\mathit{my\_input}}{2} \le V_{{{\pi}_{2}}}"


@pytest.mark.parametrize("key", WORDS)
def test_a_definition_uses_only_its_parameters_and_the_model(key):
    word = WORDS[key]
    model = {"T", "R", "gamma"} if word.uses_model else set()
    assert {var.name for var in free_vars(definition(key))} <= model | {p.name for p in word.params}


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("0.9", Fraction(9, 10)),
        ("1e-12", Fraction(1, 10**12)),
        ("0.99999999999999999999", 1 - Fraction(1, 10**20)),
        ("1 / 3", Fraction(1, 3)),
        ("10**-3", Fraction(1, 1000)),
    ],
)
def test_numbers_are_exact(typed, value):
    assert claim(f"γ <= {typed}").conclusion.args[1].value == value


def test_a_named_expression_is_not_captured_by_a_later_index():
    named = parse_claim("def f(V: Value, s: State):\n x = V[s]\n assert sum(x for s in S) == 0")
    assert canonical(named.conclusion) is canonical(claim("sum(V[s] for t in S) == 0").conclusion)
    assert canonical(named.conclusion) is not canonical(claim("sum(V) == 0").conclusion)


def test_terms_stay_interned_across_processes():
    term = claim("B(V, pi) <= B(V)").conclusion
    assert pickle.loads(pickle.dumps(term)) is term


@pytest.mark.parametrize(
    ("typed", "condition"),
    [
        ("V / c <= 1", "c ≠ 0"),
        ("V / W <= 1", "∀s. |W(s)| > 0"),
        ("c == 0 or 1 / c > 0", "not (c = 0) ⟹ c ≠ 0"),
        ("gamma ** (n - 1) <= 1", "1 ≤ n"),
        ("mdp(gamma=c).Vstar <= V", "0 < c and c < 1"),
        ("B(V, Q) <= V", "Q is a policy"),
        ("sum(1 / V[t] for t in S) <= 1", "∀t. V(t) ≠ 0"),
    ],
)
def test_side_conditions(typed, condition):
    assert to_text(defined(claim(typed).conclusion)) == condition


def test_a_difference_of_naturals_is_real_outside_exponents():
    assert defined(claim("n - 1 < n and B(V, d) / 2 <= V").conclusion) is TRUE


def test_written_proofs_keep_their_structure_and_lines():
    contraction, rate, *_ = read_claims(CASES / "written_proofs.py")
    (loop,) = contraction.proof
    assert isinstance(loop, ForEach)
    assert [link.where.line for link in loop.body[0].links] == [8, 9, 10, 11, 12]
    (cases,) = rate.proof
    assert isinstance(cases, Cases)
    assert [x.claim for x in cases.then if isinstance(x, Cite)] == [None, contraction]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("V(s) <= 1", "write `V[s]`"),
        ("gamma^2 <= 1", "`**`"),
        ("B(V) = V", "`==`"),
        ("V ≤ W", "`<=`"),
        ("V − W <= 0", "write `-`"),
        ("nrom(V) <= 1", "did you mean `norm`"),
        ("V <= vstar", "did you mean `Vstar`"),
        ("B(V[s]) <= V", "leave out the index"),
        ("norm(c) <= 1", "use `abs`"),
        ("Q <= V", "can't combine a QValue with a Value"),
        ("Q[s, pi[s]] <= 1", "only a DetPolicy"),
        ("V[s, s] <= 1", "takes one index"),
        ("gamma**c <= 1", "natural numbers"),
        ("norm(V)", "expected a statement"),
        ("V <= W, W <= V", "would be ignored"),
        ("__import__('os').system('x') == 0", "unknown name"),
        ("fixpoint(X for X in Value) == V", "unknown name"),
        ("(gamma**100) ** 100 <= 1", "1,000"),
        ("B(V, n=100000) <= V", "1,000"),
        ("c <= 1e999999999", "100 digits"),
        ("-" * 200 + "c <= 1", "nested"),
    ],
)
def test_mistakes_name_the_line_and_the_cause(typed, says):
    with pytest.raises(InputError) as caught:
        claim(typed)
    assert says in str(caught.value)
    assert caught.value.where.line in (1, 2)


@pytest.mark.parametrize("text", ["def f(eps=1e-8)\n    pass", "def f():\n    x = 1 +"])
def test_a_default_or_an_assignment_is_not_blamed(text):
    with pytest.raises(InputError) as caught:
        parse_claim(text)
    assert "==" not in str(caught.value)


def test_the_caret_counts_characters():
    with pytest.raises(InputError) as caught:
        claim("γ * γ <= gama")
    _, line, caret, _ = str(caught.value).splitlines()
    assert line[caret.index("^") :] == "gama"


def test_repeated_naming_is_refused_before_it_explodes():
    with pytest.raises(InputError, match="5,000 parts"):
        parse_claim("def f(x: Real):\n" + " x = x + x\n" * 60 + " assert x == x")


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("assert V <= V\n assume(V <= 0)\n assert V <= 0", "before the first step"),
        ("later(V)\n assert V <= 0", "not an earlier claim"),
        ("x = V\n for s in S:\n  x = x + 1\n assert x <= V", "outside this block"),
        ("if gamma < 1:\n  assert V <= V", "no conclusion"),
        ("gamma = 0.9\n assert V <= V", "part of the model"),
    ],
)
def test_statements_that_would_mislead_are_refused(body, says):
    with pytest.raises(InputError, match=says):
        parse_claim(f"def f(V: Value):\n {body}")


def test_one_bad_claim_does_not_hide_the_others():
    bad, good = parse_claims("def bad():\n assert 1 ≤ 2\n\ndef good():\n assert 1 <= 2\n")
    assert isinstance(bad, Rejected)
    assert (bad.name, bad.error.where.line) == ("bad", 2)
    assert isinstance(good, Claim)
    assert good.goal[0].where.line == 5


def test_all_three_file_kinds_give_the_same_claim(tmp_path):
    text = 'import os\ndef f(V: Value):\n    """Doc."""\n    assert B(V) <= V  # why\n'
    cell = {"cell_type": "code", "source": ["%time\n", *text.splitlines(keepends=True)]}
    files = {
        "a.py": ("\ufeff" + text.replace("\n", "\r\n"), 4),
        "b.MD": (f"# Title\n\n```Python\n{text}```\n", 7),
        "c.ipynb": (json.dumps({"cells": [cell]}), 5),
    }
    for name, (content, line) in files.items():
        (tmp_path / name).write_bytes(content.encode())
        (found,) = read_claims(tmp_path / name)
        assert (claim_to_text(found), found.goal[0].where.line) == ("B(V) ≤ V", line)
