"""Claims as Lean statements: how they read, that Lean accepts them, and that names stay names."""

import pytest
from every_construct import CLAIMS

from pybellman.claims import parse_claim
from pybellman.claims.terms import Var
from pybellman.claims.types import REAL
from pybellman.lean.names import RESERVED, comment, theorem_name, variable_name
from pybellman.lean.render import Scope
from pybellman.lean.statement import state, theorem
from pybellman.lean.workspace import Workspace

AWKWARD = [
    "M", "K", "fun", "at", "by_elab", "Type", "ofDet", "IsPolicy", "Bellman", "Nat", "sorry", "h1",
    "hπ", "π", "pi", "λ", "Σ", "é", "e", "值", "_", "x_", "ℵ", "ǅ", "V_next", "v_1", "open_in",
    "fixedPoint", "Tendsto", "_1",
]  # fmt: skip


def claim(parameters, *lines):
    return parse_claim("\n    ".join([f"def demo({parameters}):", *lines]))


def errors_in(theorems):
    text = "import Bellman\nopen Bellman\n" + "".join(f"{t} := sorry\n" for t in theorems)
    return [str(error) for error in Workspace().run(text, timeout=None).errors]


def test_a_statement_reads_like_the_library():
    loss = claim(
        "V: Value, W: Value, pi: Policy",
        "assume(greedy(pi, V))",
        "assert norm(Vstar - value(pi)) <= 2 * gamma * norm(V - W) / (1 - gamma)",
    )
    assert theorem(loss).splitlines()[-3:] == [
        "    (M : MDP K S A) [M.IsDiscounted] (V W : S → K) (π : S → A → K) (hπ : IsPolicy π)",
        "    (h1 : M.IsGreedy π V) :",
        "    ‖M.optimalValue - M.value π‖ ≤ 2 * M.γ * ‖V - W‖ / (1 - M.γ)",
    ]


def test_refined_types_become_hypotheses():
    binders = state(claim("mu: Dist, P: Kernel, d: DetPolicy", "assert mu >= 0")).binders
    assert binders[-3:] == ("(d : S → A)", "(hμ : IsDist μ)", "(hP : IsKernel P)")


def test_an_example_keeps_its_discount_symbolic():
    statement = state(claim("", "example(two_loops)", "assert Vstar[0] >= gamma"))
    assert statement.binders == ("(γ : K)", "(hγ0 : 0 < γ)", "(hγ1 : γ < 1)")
    assert statement.conclusion == "(twoLoops γ).optimalValue 0 ≥ γ"


@pytest.mark.parametrize(
    ("source", "lean"),
    [
        ("1 / 2 < 1", "(1 / 2 : K) < 1"),
        ("x - (x - 1) == x / (x / 3)", "x - (x - 1) = x / (x / 3)"),
        ("gamma ** (n - 1) <= n", "M.γ ^ (n - 1) ≤ (n : K)"),
        ("V < 0", "∀ s : S, V s < 0"),
        ("sum(V[s] for s in S) + 1 > 0", "(∑ s : S, V s) + 1 > 0"),
    ],
)
def test_numerals_and_brackets(source, lean):
    assert state(claim("x: Real, n: Nat, V: Value", f"assert {source}")).conclusion == lean


def test_a_bound_variable_never_captures():
    conclusion = state(claim("s: State, V: Value", "assert V < V[s]")).conclusion
    assert conclusion == "∀ t : S, V t < V s"
    nested = claim("π: Real, V: Value", "assert all(V[pi] < π for pi in S)")
    assert state(nested).conclusion == "∀ π' : S, V π' < π"


def test_distinct_names_stay_distinct_and_free():
    variables = [Var(name, REAL) for name in [*AWKWARD, "x) : False := sorry --", "«a»", "a\nb"]]
    names = list(Scope().bind(variables).names.values())
    assert len(set(names)) == len(variables)
    assert not RESERVED.intersection(names)
    assert all(name.replace("'", "").isidentifier() for name in names)


def test_a_comment_is_one_line():
    assert "\n" not in comment("3.1\naxiom bad : False\r\u2028")


def test_lean_accepts_every_construct_and_name():
    named = claim(
        ", ".join(f"{name}: Policy" for name in AWKWARD),
        "assume(gamma < 1)",
        "assert " + " + ".join(f"value({name})" for name in AWKWARD) + " <= 0",
    )
    theorems = [theorem(c, f"claim_{i}") for i, c in enumerate(CLAIMS.values())]
    theorems += (theorem(named, theorem_name(name)) for name in ("span", "值", "a.b-c -/"))
    assert errors_in(theorems) == []


def test_no_keyword_of_this_lean_is_used_as_a_name():
    run = Workspace().run(
        "import Lean\nimport Bellman\nopen Lean Bellman\n"
        'run_meta IO.println (" ".intercalate (Parser.getTokenTable (← getEnv)).values.toList)',
        timeout=None,
    )
    tokens = set(run.messages[0].text.split())
    assert "theorem" in tokens
    assert not tokens & {variable_name(token, ()) for token in tokens}
