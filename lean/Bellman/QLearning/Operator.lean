import Bellman.MDP.OptimalPolicy

/-!
# The optimality operator on action values

Q-learning looks for the fixed point of `M.bellmanQ`. This file shows that the operator is a
contraction, and that its fixed point is the action-value function of every optimal policy.

## Main results
* Exercise 6.1: `norm_bellmanQ_sub_le`.
* Exercise 6.2: `qvalue_eq_lookahead_optimalValue`, `optimalValue_eq_iSup_qvalue` and
  `bellmanQ_eq_self_iff_eq_qvalue`.
* `norm_relaxed_sub_optimalValue_le`: a partial step towards `B V` nears `V*` in the sup norm.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {π Q : S → A → K}

theorem bellmanQ_apply (Q : S → A → K) (s : S) (a : A) :
    M.bellmanQ Q s a = ∑ t, M.T s a t * (M.R s a t + M.γ * ⨆ b, Q t b) := rfl

variable [Nonempty S] [Nonempty A] [M.IsDiscounted]

/-- **Exercise 6.1.** The operator on action values is a contraction with factor `γ`. -/
theorem norm_bellmanQ_sub_le (Q Q' : S → A → K) :
    ‖M.bellmanQ Q - M.bellmanQ Q'‖ ≤ M.γ * ‖Q - Q'‖ := by
  have hmax : ‖(fun t => ⨆ b, Q t b) - fun t => ⨆ b, Q' t b‖ ≤ ‖Q - Q'‖ :=
    norm_le_of_abs_le fun t =>
      le_trans (abs_iSup_sub_iSup_le (Q t) (Q' t)) (iSup_le (abs_sub_le_norm₂ Q Q' t))
  calc ‖M.bellmanQ Q - M.bellmanQ Q'‖
    _ ≤ M.γ * ‖(fun t => ⨆ b, Q t b) - fun t => ⨆ b, Q' t b‖ := M.norm_lookahead_sub_le _ _
    _ ≤ M.γ * ‖Q - Q'‖ := mul_le_mul_of_nonneg_left hmax M.γ_nonneg

/-- Exercise 6.1, in the form that Banach's theorem takes. -/
theorem contracting_bellmanQ : Contracting M.γ M.bellmanQ :=
  ⟨M.γ_nonneg, M.γ_lt_one, M.norm_bellmanQ_sub_le⟩

variable [Complete K]

/-- `Q*` is the one and only fixed point of the operator. -/
theorem bellmanQ_eq_self_iff : M.bellmanQ Q = Q ↔ Q = M.optimalQ := by
  constructor
  · intro h
    exact M.contracting_bellmanQ.fixedPoint_unique h M.bellmanQ_optimalQ
  · rintro rfl
    exact M.bellmanQ_optimalQ

/-- **Exercise 6.2(a).** The action values of an optimal policy are the lookahead of `V*`. -/
theorem qvalue_eq_lookahead_optimalValue (hπ : IsPolicy π)
    (hgreedy : M.IsGreedy π M.optimalValue) : M.qvalue π = M.lookahead M.optimalValue :=
  calc M.qvalue π
    _ = M.lookahead (M.value π) := M.qvalue_eq_lookahead hπ
    _ = M.lookahead M.optimalValue := by rw [M.value_eq_optimalValue_of_isGreedy hπ hgreedy]

/-- **Exercise 6.2(b).** `V*` is the largest of those action values. -/
theorem optimalValue_eq_iSup_qvalue (hπ : IsPolicy π) (hgreedy : M.IsGreedy π M.optimalValue)
    (s : S) : M.optimalValue s = ⨆ a, M.qvalue π s a :=
  calc M.optimalValue s
    _ = ⨆ a, M.lookahead M.optimalValue s a := M.optimalValue_eq_iSup_optimalQ s
    _ = ⨆ a, M.qvalue π s a := by rw [M.qvalue_eq_lookahead_optimalValue hπ hgreedy]

/-- **Exercise 6.2(c).** They are the one and only fixed point of the operator. -/
theorem bellmanQ_eq_self_iff_eq_qvalue (hπ : IsPolicy π) (hgreedy : M.IsGreedy π M.optimalValue) :
    M.bellmanQ Q = Q ↔ Q = M.qvalue π := by
  rw [M.qvalue_eq_optimalQ_of_isGreedy hπ hgreedy]
  exact M.bellmanQ_eq_self_iff

/-- The sense in which `B V - V` points towards `V*`: a step along it shrinks the largest error. -/
theorem norm_relaxed_sub_optimalValue_le (V : S → K) {α : K} (h0 : 0 ≤ α) (h1 : α ≤ 1) :
    ‖fun s => V s + α * (M.bellman V s - V s) - M.optimalValue s‖
      ≤ (1 - α * (1 - M.γ)) * ‖V - M.optimalValue‖ := by
  refine norm_le_of_abs_le fun s => ?_
  have hold := abs_sub_le_norm V M.optimalValue s
  have hnew := M.abs_bellman_sub_le V M.optimalValue s
  rw [M.bellman_optimalValue] at hnew
  have hrest : 0 ≤ 1 - α := sub_nonneg.mpr h1
  calc |V s + α * (M.bellman V s - V s) - M.optimalValue s|
    _ = |(1 - α) * (V s - M.optimalValue s) + α * (M.bellman V s - M.optimalValue s)| :=
      congrArg abs (by grind)
    _ ≤ |(1 - α) * (V s - M.optimalValue s)| + |α * (M.bellman V s - M.optimalValue s)| :=
      abs_add_le _ _
    _ = (1 - α) * |V s - M.optimalValue s| + α * |M.bellman V s - M.optimalValue s| := by
      rw [abs_mul_of_nonneg hrest, abs_mul_of_nonneg h0]
    _ ≤ (1 - α) * ‖V - M.optimalValue‖ + α * (M.γ * ‖V - M.optimalValue‖) :=
      add_le_add (mul_le_mul_of_nonneg_left hold hrest) (mul_le_mul_of_nonneg_left hnew h0)
    _ = (1 - α * (1 - M.γ)) * ‖V - M.optimalValue‖ := by grind

end Bellman.MDP
