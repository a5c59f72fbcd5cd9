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
    Rule(
        "iterate",
        "iterate_succ_apply'",
        "(F : K → K) (n : Nat) (x : K) : F^[n + 1] x = F (F^[n] x)",
    ),
    Rule("sum_one", "IsDist.sum_eq_one", "(μ : S → K) (h : IsDist μ) : ∑ s, μ s = 1"),
    Rule("min_as_max", "Rules.iInf_eq_neg_iSup", f"{_F} : ⨅ s, f s = -⨆ s, -f s"),
    Rule("max_as_abs", "Rules.max_eq_abs", "(x y : K) : max x y = (x + y + |x - y|) / 2"),
    Rule("min_as_abs", "Rules.min_eq_abs", "(x y : K) : min x y = (x + y - |x - y|) / 2"),
    Rule("pow_add", "pow_add", "(x : K) (m n : Nat) : x ^ (m + n) = x ^ m * x ^ n"),
    Rule("weight_nonneg", "IsDist.nonneg", "(μ : S → K) (h : IsDist μ) (s : S) : 0 ≤ μ s"),
)
"""The rules that are built into the normal form, and so may be part of any proof."""

_GUARDED = "(p : Prop) (f : S → K)"
_VALID = "(N : MDP K S A) (hT : IsKernel N.T) (h0 : 0 < N.γ) (h1 : N.γ < 1)"
_LIMIT = "(u : Nat → K) (x : K) (hu : Tendsto u x)"
_SEQUENCE = "(f : Nat → K) (n : Nat)"

_INSTANTIATED = (
    Rule("le_max", "le_iSup", f"{_F} (s : S) : f s ≤ ⨆ t, f t"),
    Rule("max_attained", "exists_eq_iSup", f"{_F} : ∃ s, f s = ⨆ t, f t"),
    Rule("worst_case", "iSup_le_iff", f"{_F} (c : K) : (⨆ s, f s) ≤ c ↔ ∀ s, f s ≤ c"),
    Rule("generalise", "Rules.forall_elim", "(p : Nat → Prop) (n : Nat) (h : ∀ k, p k) : p n"),
    Rule("le_abs", "le_abs_self", "(x : K) : x ≤ |x|"),
    Rule("neg_le_abs", "neg_abs_le", "(x : K) : -|x| ≤ x"),
    Rule("mul_inv", "Rules.mul_inv", "(x : K) (h : x ≠ 0) : x * (1 / x) = 1"),
    Rule("mul_nonneg", "Rules.mul_nonneg", "(x y : K) (hx : 0 ≤ x) (hy : 0 ≤ y) : 0 ≤ x * y"),
    Rule("mul_pos", "Rules.mul_pos", "(x y : K) (hx : 0 < x) (hy : 0 < y) : 0 < x * y"),
    Rule("mul_zero", "Rules.mul_zero", "(x y : K) (h : y = 0) : x * y = 0"),
    Rule("sq_nonneg", "mul_self_nonneg", "(x : K) : 0 ≤ x * x"),
    Rule("sq_abs", "sq_abs", "(x : K) : |x| ^ 2 = x ^ 2"),
    Rule("sq_le_sq_max", "Rules.mul_self_le", "(x y : K) (h : |x| ≤ y) : x * x ≤ y * y"),
    Rule("plain_nonneg", "sum_nonneg", f"{_F} (h : ∀ s, 0 ≤ f s) : 0 ≤ ∑ s, f s"),
    Rule("le_one", "IsDist.le_one", "(μ : S → K) (h : IsDist μ) (s : S) : μ s ≤ 1"),
    Rule(
        "card_lt_two", "Rules.eq_of_sum_one_lt_two", "(s t : S) (h : ∑ _ : S, (1 : K) < 2) : s = t"
    ),
    Rule("one_le_card", "Rules.one_le_sum", f"{_F} (h : ∀ s, f s = 1) : 1 ≤ ∑ s, f s"),
    Rule("sum_nonneg", "Rules.sum_nonneg", f"{_GUARDED} (h : ∀ s, p → 0 ≤ f s) : p → 0 ≤ ∑ s, f s"),
    Rule(
        "sum_eq_zero", "Rules.sum_eq_zero", f"{_GUARDED} (h : ∀ s, p → 0 = f s) : p → 0 = ∑ s, f s"
    ),
    Rule(
        "sum_pos",
        "Rules.sum_pos",
        "(p : Prop) (w f : S → K) (h : ∀ s, p → 0 ≤ f s ∧ (0 < w s → 0 < f s)) :"
        " p → 0 ≤ ∑ s, f s ∧ (0 < ∑ s, w s → 0 < ∑ s, f s)",
    ),
    Rule(
        "single_le_sum",
        "Rules.single_le_sum",
        f"{_GUARDED} (t : S) (h : ∀ s, p → 0 ≤ f s) : p → f t ≤ ∑ s, f s",
    ),
    Rule("pow_zero", "Rules.pow_zero", "(x : K) (n : Nat) (h : (n : K) = 0) : x ^ n = 1"),
    Rule(
        "pow_succ",
        "Rules.pow_succ",
        "(x : K) (n : Nat) (h : 1 ≤ (n : K)) : x ^ n = x * x ^ (n - 1)",
    ),
    Rule("pow_nonneg", "Rules.pow_nonneg", "(x : K) (n : Nat) (h : 0 ≤ x) : 0 ≤ x ^ n"),
    Rule("pow_pos", "Rules.pow_pos", "(x : K) (n : Nat) (h : 0 < x) : 0 < x ^ n"),
    Rule("pow_le_one", "Rules.pow_le_one", f"{_UNIT} (n : Nat) : x ^ n ≤ 1"),
    Rule("one_le_pow", "Rules.one_le_pow", "(x : K) (n : Nat) (h : 1 ≤ x) : 1 ≤ x ^ n"),
    Rule(
        "pow_antitone",
        "Rules.pow_antitone",
        f"{_UNIT} (m n : Nat) (h : (n : K) ≤ m) : x ^ m ≤ x ^ n",
    ),
    Rule(
        "pow_le_pow_left",
        "Rules.pow_le_pow_left",
        "(x y : K) (n : Nat) (h0 : 0 ≤ x) (h : x ≤ y) : x ^ n ≤ y ^ n",
    ),
    Rule(
        "integer_gap",
        "Rules.natCast_add_one_le",
        "(m n : Nat) (x : K) (h : (m : K) < n) : (m : K) + 1 ≤ n",
    ),
    Rule("iterate_zero", "Rules.at_zero", f"{_SEQUENCE} (h : (n : K) = 0) : f n = f 0"),
    Rule("iterate_succ", "Rules.at_succ", f"{_SEQUENCE} (h : 1 ≤ (n : K)) : f n = f (n - 1 + 1)"),
    Rule(
        "tendsto_of_contracting",
        "Rules.tendsto_of_dist_succ_le",
        "(u : Nat → S → K) (x : S → K) (c : K) (h0 : 0 < c) (h1 : c < 1)"
        " (h : ∀ n, dist (u (n + 1)) x ≤ c * dist (u n) x) : Tendsto u x",
    ),
    Rule(
        "squeeze",
        "tendsto_of_dist_le",
        "(u : Nat → S → K) (x : S → K) (b : Nat → K) (hb : Tendsto b 0)"
        " (h : ∀ n, dist (u n) x ≤ b n) : Tendsto u x",
    ),
    Rule("le_of_tendsto", "ge_of_tendsto", f"{_LIMIT} (h : ∀ n, 0 ≤ u n) : 0 ≤ x"),
    Rule("tendsto_unique", "Tendsto.unique", f"{_LIMIT} (y : K) (hy : Tendsto u y) : x = y"),
    Rule(
        "value_fixed",
        "Rules.value_fixed",
        f"{_VALID} {_POLICY} (s : S) : N.bellmanPolicy π (N.value π) s = N.value π s",
    ),
    Rule(
        "optimal_value_fixed",
        "Rules.optimalValue_fixed",
        f"{_VALID} (s : S) : N.bellman N.optimalValue s = N.optimalValue s",
    ),
    Rule(
        "occupancy_fixed",
        "Rules.occupancy_fixed",
        f"{_VALID} {_POLICY} (s t : S) : N.occupancy π s t = (1 - N.γ) * (if t = s then 1 else 0)"
        " + N.γ * ∑ u, N.occupancy π s u * ∑ a, π u a * N.T u a t",
    ),
    Rule(
        "occupancy_nonneg", "MDP.occupancy_nonneg", f"{_POLICY} (s t : S) : 0 ≤ M.occupancy π s t"
    ),
)

_LIMITS = "(u v : Nat → K) (x y : K) (hu : Tendsto u x) (hv : Tendsto v y)"
_FAMILY = "(u : Nat → S → K) (x : S → K) (h : ∀ s, Tendsto (fun n => u n s) (x s))"

CONTINUITY = (
    Rule("tendsto_add", "Tendsto.add", f"{_LIMITS} : Tendsto (fun n => u n + v n) (x + y)"),
    Rule("tendsto_mul", "Tendsto.mul", f"{_LIMITS} : Tendsto (fun n => u n * v n) (x * y)"),
    Rule("tendsto_abs", "Tendsto.abs", f"{_LIMIT} : Tendsto (fun n => |u n|) |x|"),
    Rule("tendsto_sum", "tendsto_sum", f"{_FAMILY} : Tendsto (fun n => ∑ s, u n s) (∑ s, x s)"),
    Rule("tendsto_max", "tendsto_iSup", f"{_FAMILY} : Tendsto (fun n => ⨆ s, u n s) (⨆ s, x s)"),
    Rule(
        "tendsto_pow",
        "tendsto_pow_zero",
        "(x : K) (h0 : 0 ≤ x) (h1 : x < 1) : Tendsto (fun n => x ^ n) 0",
    ),
    Rule(
        "continuity",
        "tendsto_pi_iff",
        "(u : Nat → S → K) (x : S → K) : Tendsto u x ↔ ∀ s, Tendsto (fun n => u n s) (x s)",
    ),
)
"""The rules by which the limit of an expression is found from those of its parts."""

RULES = {rule.name: rule for rule in NORMAL_FORM + _INSTANTIATED + CONTINUITY}
"""Every rule by its name."""

DEFINITIONS = ("value_fixed", "optimal_value_fixed", "occupancy_fixed")
"""The rules that are the vocabulary's definitions of its fixed points."""

LOGIC = (
    "assumption", "instance", "clause", "combination", "tautology", "congruence", "not_forall",
    "forall_and", "split", "suppose", "iff", "fix", "cases", "induction",
)  # fmt: skip
"""The moves that need no theorem."""
