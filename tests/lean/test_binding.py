"""A binding passes when the theorem says what the claim says, however arranged, and only then."""

import pytest

from pybellman.claims import parse_claim
from pybellman.lean import binding
from pybellman.lean.binding import Binding, bind
from pybellman.lean.workspace import Workspace

HEAD = """import Bellman.MDP.OptimalPolicy
namespace Bellman
variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A] [Nonempty A]
  (M : MDP K S A) [M.IsDiscounted]
"""

THEOREMS = """
theorem swapped (W V : S → K) (s : S) (h : ∀ t, V t ≤ W t) : M.bellman V s ≤ M.bellman W s :=
  M.bellman_mono h s
theorem both [Complete K] {π : S → A → K} (hπ : IsPolicy π) :
    M.value π ≤ M.optimalValue ∧ M.optimalValue = M.bellman M.optimalValue :=
  ⟨M.value_le_optimalValue hπ, M.bellman_optimalValue.symm⟩
theorem small_discount (V W : S → K) (_ : M.γ < 1 / 2) :
    ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := M.norm_bellman_sub_le V W
theorem circular (V W : S → K) (h : ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖) :
    ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := h
theorem looser (V W : S → K) : ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ + 1 := by
  have := M.norm_bellman_sub_le V W
  grind
theorem two_states (M : MDP K Bool A) [M.IsDiscounted] (V W : Bool → K) :
    ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := M.norm_bellman_sub_le V W
theorem unfinished (V W : S → K) : ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := sorry
axiom wish (p : Prop) : p
theorem wished (V W : S → K) : ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ := wish _
"""


def claim(parameters, *lines):
    return parse_claim("\n    ".join([f"def demo({parameters}):", *lines]))


def contraction(bound="gamma * norm(V - W)", sign="<="):
    return claim("V: Value, W: Value", f"assert norm(B(V) - B(W)) {sign} {bound}")


CONTRACTS = "MDP.norm_bellman_sub_le"
MONOTONE = claim("V: Value, W: Value", "assume(V <= W)", "assert B(V) <= B(W)")

PASSING = {
    "as written": (contraction(), CONTRACTS),
    "full name": (contraction(), f"Bellman.{CONTRACTS}"),
    "pointwise theorem": (MONOTONE, "swapped"),
    "pointwise claim": (
        claim("V: Value, W: Value, s: State", "assume(W >= V)", "assert B(W)[s] >= B(V)[s]"),
        "MDP.bellman_mono",
    ),
    "entry of an equation": (
        claim("s: State", "assert Vstar[s] == B(Vstar)[s]"),
        "MDP.bellman_optimalValue",
    ),
    "deterministic policy": (claim("d: DetPolicy", "assert value(d) <= Vstar"), "both"),
    "conjunction reordered": (
        claim("pi: Policy", "assert B(Vstar) == Vstar >= value(pi)"),
        "both",
    ),
    "two theorems": (
        claim("pi: Policy", "assert value(pi) <= Vstar == B(Vstar)"),
        "MDP.bellman_optimalValue MDP.value_le_optimalValue",
    ),
    "half an equivalence": (
        claim("V: Value", "assert implies(B(V) == V, Vstar == V)"),
        "MDP.bellman_eq_self_iff",
    ),
    "derived model": (
        claim("P: Kernel", "N2 = mdp(T=P, gamma=gamma / 2)", "assert N2.B(N2.Vstar) == N2.Vstar"),
        "MDP.bellman_optimalValue",
    ),
    "literal": ("M.bellman M.optimalValue = M.optimalValue", "MDP.bellman_optimalValue"),
    "literal with binders": (
        "theorem t (V W : S → K) :\n  ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ -- 3.2",
        CONTRACTS,
    ),
}

FAILING = {
    "stronger claim": (contraction("gamma**2 * norm(V - W)"), CONTRACTS, CONTRACTS),
    "strict claim": (contraction(sign="<"), CONTRACTS, CONTRACTS),
    "another true claim": (contraction("norm(V - W)"), CONTRACTS, CONTRACTS),
    "dropped hypothesis": (
        claim("V: Value, W: Value", "assert B(V) <= B(W)"),
        "swapped",
        "swapped",
    ),
    "added hypothesis": (contraction(), "small_discount", "small_discount"),
    "assumed conclusion": (contraction(), "circular", "circular"),
    "looser theorem": (contraction(), "looser", "looser"),
    "special case": (contraction(), "two_states", "two_states"),
    "unrelated": (contraction(), "MDP.bellman_mono", "bellman_mono"),
    "unrelated to a triviality": (claim("V: Value", "assert V == V"), CONTRACTS, CONTRACTS),
    "unrelated to an assumption": (
        claim("V: Value", "assume(B(V) <= V)", "assert B(V) <= V"),
        CONTRACTS,
        CONTRACTS,
    ),
    "unused theorem": (contraction(), f"{CONTRACTS} swapped", "nothing to do with Bellman.swapped"),
    "missing": (contraction(), "MDP.nowhere", "no theorem MDP.nowhere"),
    "no theorem": (contraction(), "", "names no"),
    "not a name": (contraction(), "x];sorry", "not the name"),
    "sorry": (contraction(), "unfinished", "unfinished uses `sorry`"),
    "axiom": (contraction(), "wished", "wish is an added axiom"),
    "broken module": (contraction(), "in_broken", "Broken.lean:6"),
    "bad literal": ("M.bellman = = 1", CONTRACTS, CONTRACTS),
    "escaping literal": ("True) := trivial\nexample : (True", CONTRACTS, "unmatched bracket"),
}


def bindings(cases):
    return [Binding(key, case[0], tuple(case[1].split())) for key, case in cases.items()]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The library, with one more module of theorems and one that doesn't compile."""
    original = Workspace()
    bind(bindings({"warm": PASSING["as written"]}), original)
    copy = original.copy_to(tmp_path_factory.mktemp("library"))
    (copy.source / "Bellman/Cases.lean").write_text(HEAD + THEOREMS, encoding="utf-8")
    broken = HEAD + "\ntheorem in_broken : False := trivial\n"
    (copy.source / "Bellman/Broken.lean").write_text(broken, encoding="utf-8")
    (copy.source / "Bellman.lean").write_text("import Bellman.Cases\nimport Bellman.Broken\n")
    return copy


@pytest.fixture(scope="module")
def outcomes(workspace):
    return bind(bindings(FAILING | PASSING), workspace)


@pytest.mark.parametrize("key", PASSING)
def test_a_rearrangement_passes(outcomes, key):
    assert outcomes[key].passed, outcomes[key].detail


@pytest.mark.parametrize("key", FAILING)
def test_a_drift_fails_and_is_named(outcomes, key):
    assert not outcomes[key].passed
    assert FAILING[key][2] in outcomes[key].detail


def test_a_pass_is_remembered_until_the_library_changes(workspace, outcomes, monkeypatch):
    again = bindings({"pointwise theorem": PASSING["pointwise theorem"]})
    with monkeypatch.context() as patch:
        patch.delattr(binding, "audit_pieces")
        assert bind(again, workspace)["pointwise theorem"].passed
    weakened = "theorem swapped (V : S → K) : M.bellman V ≤ M.bellman V := le_rfl"
    (workspace.source / "Bellman/Cases.lean").write_text(HEAD + weakened, encoding="utf-8")
    assert not bind(again, workspace)["pointwise theorem"].passed
