"""Every general fact that the size-free encoding takes to be true, and its proof in Lean.

Beyond these the prover uses logic, arithmetic in an ordered field and the words' definitions. The
statements are in Lean, with a complete field `K`, finite non-empty `S` and `A` and a discounted
model `M` in scope. What is said of sums and maxima over `S` is used for `A` too.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """A statement, and the theorem in the namespace `Bellman` that proves it."""

    name: str
    theorem: str
    statement: str


_F = "(f : S → K)"
_POLICY = "(π : S → A → K) (h : IsPolicy π)"
_WEIGHTS = "(w f : S → K) (hw : ∀ s, 0 ≤ w s)"
_UNIT = "(x : K) (h0 : 0 ≤ x) (h1 : x ≤ 1)"

NORMAL_FORM = (
    Rule("sum_add", "sum_add_distrib", "(f g : S → K) : ∑ s, (f s + g s) = ∑ s, f s + ∑ s, g s"),
    Rule("mul_sum", "mul_sum", f"(c : K) {_F} : c * ∑ s, f s = ∑ s, c * f s"),
    Rule("sum_comm", "sum_comm", "(f : S → A → K) : ∑ s, ∑ a, f s a = ∑ a, ∑ s, f s a"),
    Rule(
        "sum_point",
        "Rules.sum_point",
        f"{_F} (t : S) : ∑ s, (if s = t then 1 else 0) * f s = f t",
    ),
    Rule("sum_one", "IsDist.sum_eq_one", "(μ : S → K) (h : IsDist μ) : ∑ s, μ s = 1"),
    Rule("min_as_max", "Rules.iInf_eq_neg_iSup", f"{_F} : ⨅ s, f s = -⨆ s, -f s"),
    Rule("max_as_abs", "Rules.max_eq_abs", "(x y : K) : max x y = (x + y + |x - y|) / 2"),
    Rule("min_as_abs", "Rules.min_eq_abs", "(x y : K) : min x y = (x + y - |x - y|) / 2"),
    Rule("pow_add", "pow_add", "(x : K) (m n : Nat) : x ^ (m + n) = x ^ m * x ^ n"),
    Rule("weight_nonneg", "IsDist.nonneg", "(μ : S → K) (h : IsDist μ) (s : S) : 0 ≤ μ s"),
)
"""The rules that are built into the normal form, and so may be part of any proof."""

_INSTANTIATED = (
    Rule("le_max", "le_iSup", f"{_F} (s : S) : f s ≤ ⨆ t, f t"),
    Rule("max_attained", "exists_eq_iSup", f"{_F} : ∃ s, f s = ⨆ t, f t"),
    Rule("worst_case", "iSup_le_iff", f"{_F} (c : K) : (⨆ s, f s) ≤ c ↔ ∀ s, f s ≤ c"),
    Rule("le_abs", "le_abs_self", "(x : K) : x ≤ |x|"),
    Rule("neg_le_abs", "neg_abs_le", "(x : K) : -|x| ≤ x"),
    Rule("mul_inv", "div_mul_cancel", "(x y : K) (h : y ≠ 0) : x / y * y = x"),
    Rule("mul_nonneg", "mul_nonneg", "(x y : K) (hx : 0 ≤ x) (hy : 0 ≤ y) : 0 ≤ x * y"),
    Rule("sq_nonneg", "mul_self_nonneg", "(x : K) : 0 ≤ x * x"),
    Rule(
        "sq_le_sq_max",
        "Rules.mul_self_le_of_abs_le",
        "(x y : K) (h : |x| ≤ y) : x * x ≤ y * y",
    ),
    Rule("plain_nonneg", "sum_nonneg", f"{_F} (h : ∀ s, 0 ≤ f s) : 0 ≤ ∑ s, f s"),
    Rule("le_one", "IsDist.le_one", "(μ : S → K) (h : IsDist μ) (s : S) : μ s ≤ 1"),
    Rule("one_le_card", "Rules.one_le_sum_one", "(1 : K) ≤ ∑ _ : S, (1 : K)"),
    Rule("sum_nonneg", "sum_nonneg", f"{_F} (h : ∀ s, 0 ≤ f s) : 0 ≤ ∑ s, f s"),
    Rule("sum_eq_zero", "sum_eq_zero", f"{_F} (h : ∀ s, f s = 0) : ∑ s, f s = 0"),
    Rule(
        "sum_pos",
        "Rules.sum_mul_pos",
        f"{_WEIGHTS} (hf : ∀ s, 0 < w s → 0 < f s) (h : 0 < ∑ s, w s) : 0 < ∑ s, w s * f s",
    ),
    Rule("single_le_sum", "single_le_sum", f"{_F} (h : ∀ s, 0 ≤ f s) (s : S) : f s ≤ ∑ t, f t"),
    Rule("pow_zero", "pow_zero", "(x : K) : x ^ 0 = 1"),
    Rule("pow_succ", "pow_succ", "(x : K) (n : Nat) : x ^ (n + 1) = x ^ n * x"),
    Rule("pow_nonneg", "pow_nonneg", "(x : K) (h : 0 ≤ x) (n : Nat) : 0 ≤ x ^ n"),
    Rule("pow_pos", "pow_pos", "(x : K) (h : 0 < x) (n : Nat) : 0 < x ^ n"),
    Rule("pow_le_one", "pow_le_one", f"{_UNIT} (n : Nat) : x ^ n ≤ 1"),
    Rule("one_le_pow", "Rules.one_le_pow", "(x : K) (h : 1 ≤ x) (n : Nat) : 1 ≤ x ^ n"),
    Rule(
        "pow_antitone", "pow_le_pow_of_le_one", f"{_UNIT} (m n : Nat) (h : m ≤ n) : x ^ n ≤ x ^ m"
    ),
    Rule(
        "pow_le_pow_left",
        "pow_le_pow_left",
        "(x y : K) (h0 : 0 ≤ x) (h : x ≤ y) (n : Nat) : x ^ n ≤ y ^ n",
    ),
    Rule(
        "integer_gap",
        "Rules.natCast_add_one_le",
        "(m n : Nat) (h : (m : K) < n) : (m : K) + 1 ≤ n",
    ),
    Rule("iterate_zero", "iterate_zero_apply", "(F : K → K) (x : K) : F^[0] x = x"),
    Rule(
        "iterate_succ",
        "iterate_succ_apply'",
        "(F : K → K) (n : Nat) (x : K) : F^[n + 1] x = F (F^[n] x)",
    ),
    Rule(
        "tendsto_of_contracting",
        "Rules.tendsto_of_dist_succ_le",
        "(u : Nat → S → K) (x : S → K) (c : K) (h0 : 0 ≤ c) (h1 : c < 1)"
        " (h : ∀ n, dist (u (n + 1)) x ≤ c * dist (u n) x) : Tendsto u x",
    ),
    Rule(
        "value_fixed",
        "MDP.bellmanPolicy_value",
        f"{_POLICY} : M.bellmanPolicy π (M.value π) = M.value π",
    ),
    Rule(
        "optimal_value_fixed",
        "MDP.bellman_optimalValue",
        "M.bellman M.optimalValue = M.optimalValue",
    ),
    Rule(
        "occupancy_fixed",
        "MDP.occupancy_flow",
        f"{_POLICY} (s t : S) : M.occupancy π s t = (1 - M.γ) * (if t = s then 1 else 0)"
        " + M.γ * ∑ u, M.occupancy π s u * ∑ a, π u a * M.T u a t",
    ),
    Rule(
        "occupancy_nonneg", "MDP.occupancy_nonneg", f"{_POLICY} (s t : S) : 0 ≤ M.occupancy π s t"
    ),
)

RULES = {rule.name: rule for rule in NORMAL_FORM + _INSTANTIATED}
"""Every rule by its name."""

DEFINITIONS = ("value_fixed", "optimal_value_fixed", "occupancy_fixed")
"""The rules that are the vocabulary's definitions of its fixed points."""

LOGIC = (
    "assumption", "instance", "clause", "tautology", "congruence", "not_forall", "forall_and",
    "split", "suppose", "iff", "fix", "cases", "induction",
)  # fmt: skip
"""The moves that need no theorem."""
