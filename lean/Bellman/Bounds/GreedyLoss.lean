import Bellman.Bounds.Residual
import Bellman.MDP.Improvement

/-!
# What a greedy policy loses

A policy that is greedy for an estimate of `V*` or `Q*` is nearly optimal if the estimate is good.
The policy may be stochastic, and may break ties in any way.

## Main results
* B4 bounds the loss `‖V* - V_π‖` by the span of the residual, by its norm, by the error of `V` and
  by the error of `Q`: `norm_optimalValue_sub_value_le_span`, `_residual`, `_error`, `_errorQ`.
* `norm_optimalValue_sub_value_le_mul`, `norm_optimalValue_sub_value_le_pow` (B5): policy iteration
  converges at rate `γ`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Complete K] [Fintype S] [Nonempty S] [Fintype A]
variable [Nonempty A] (M : MDP K S A) [M.IsDiscounted] {π π' Q : S → A → K} {V : S → K} {c : K}

/-- No policy beats `V*`, so a bound on one side is a bound on the norm. -/
theorem norm_optimalValue_sub_value_le_of_le (hπ : IsPolicy π)
    (h : ∀ s, M.optimalValue s - M.value π s ≤ c) : ‖M.optimalValue - M.value π‖ ≤ c := by
  refine norm_le_of_abs_le fun s => ?_
  rw [Pi.sub_apply, abs_of_nonneg (sub_nonneg.mpr (M.value_le_optimalValue hπ s))]
  exact h s

/-- A policy that gives away at most `c` in each step loses at most `c / (1 - γ)`. -/
theorem norm_optimalValue_sub_value_le_div (hπ : IsPolicy π)
    (h : ∀ s, M.optimalValue s - c ≤ M.bellmanPolicy π M.optimalValue s) :
    ‖M.optimalValue - M.value π‖ ≤ c / (1 - M.γ) := by
  refine M.norm_optimalValue_sub_value_le_of_le hπ fun s => ?_
  have := M.add_le_value_of_le_bellmanPolicy (V := M.optimalValue) (c := -c) hπ (by grind) s
  grind

/-- **B4.** Both `V*` and `V_π` lie between the span bounds. -/
theorem norm_optimalValue_sub_value_le_span (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) :
    ‖M.optimalValue - M.value π‖ ≤ M.γ / (1 - M.γ) * span (M.bellman V - V) := by
  refine M.norm_optimalValue_sub_value_le_of_le hπ fun s => ?_
  have hupper := M.optimalValue_le_bellman_add V s
  have hlower := M.bellman_add_le_value_of_isGreedy hπ hgreedy s
  simp only [span, Pi.sub_apply, mul_sub]
  grind

/-- **B4.** The loss in terms of the residual. -/
theorem norm_optimalValue_sub_value_le_residual (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) :
    ‖M.optimalValue - M.value π‖ ≤ 2 * M.γ * ‖M.bellman V - V‖ / (1 - M.γ) :=
  calc ‖M.optimalValue - M.value π‖
    _ ≤ M.γ / (1 - M.γ) * span (M.bellman V - V) := M.norm_optimalValue_sub_value_le_span hπ hgreedy
    _ ≤ M.γ / (1 - M.γ) * (2 * ‖M.bellman V - V‖) :=
      mul_le_mul_of_nonneg_left (span_le_two_mul_norm _)
        (le_of_lt (div_pos M.γ_pos M.one_sub_γ_pos))
    _ = 2 * M.γ * ‖M.bellman V - V‖ / (1 - M.γ) := by grind

/-- **B4.** The loss in terms of the error of `V`. -/
theorem norm_optimalValue_sub_value_le_error (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) :
    ‖M.optimalValue - M.value π‖ ≤ 2 * M.γ * ‖V - M.optimalValue‖ / (1 - M.γ) := by
  refine M.norm_optimalValue_sub_value_le_div hπ fun s => ?_
  have hoptimal := M.abs_bellman_sub_le V M.optimalValue s
  have hpolicy := M.abs_bellmanPolicy_sub_le hπ V M.optimalValue s
  rw [M.bellman_optimalValue] at hoptimal
  rw [M.bellmanPolicy_eq_bellman_of_isGreedy hπ hgreedy] at hpolicy
  grind

/-- **B4.** The loss in terms of the error of `Q`. -/
theorem norm_optimalValue_sub_value_le_errorQ (hπ : IsPolicy π) (hgreedy : IsGreedyQ π Q) :
    ‖M.optimalValue - M.value π‖ ≤ 2 * ‖Q - M.optimalQ‖ / (1 - M.γ) := by
  refine M.norm_optimalValue_sub_value_le_div hπ fun s => ?_
  have hbest : |(⨆ a, Q s a) - M.optimalValue s| ≤ ‖Q - M.optimalQ‖ := by
    rw [M.optimalValue_eq_iSup_optimalQ]
    exact le_trans (abs_iSup_sub_iSup_le _ _) (iSup_le (abs_sub_le_norm₂ Q M.optimalQ s))
  have hchosen : |∑ a, π s a * Q s a - M.bellmanPolicy π M.optimalValue s| ≤ ‖Q - M.optimalQ‖ :=
    (hπ s).abs_sum_mul_sub_le (abs_sub_le_norm₂ Q M.optimalQ s)
  rw [((hπ s).sum_mul_eq_iSup_iff (Q s)).mpr (hgreedy s)] at hchosen
  grind

/-! ## The rate of policy iteration -/

/-- **B5.** A round of policy iteration shrinks the loss by the factor `γ`. -/
theorem norm_optimalValue_sub_value_le_mul (hπ : IsPolicy π) (hπ' : IsPolicy π')
    (hgreedy : M.IsGreedy π' (M.value π)) :
    ‖M.optimalValue - M.value π'‖ ≤ M.γ * ‖M.optimalValue - M.value π‖ := by
  refine M.norm_optimalValue_sub_value_le_of_le hπ' fun s => ?_
  have hgain := M.bellman_value_le_value hπ hπ' hgreedy s
  have hsweep := M.abs_bellman_sub_le M.optimalValue (M.value π) s
  rw [M.bellman_optimalValue] at hsweep
  grind

/-- **B5.** Policy iteration converges at rate `γ`, however it breaks ties. -/
theorem norm_optimalValue_sub_value_le_pow {π : Nat → S → A → K} (hπ : ∀ k, IsPolicy (π k))
    (hgreedy : ∀ k, M.IsGreedy (π (k + 1)) (M.value (π k))) (n : Nat) :
    ‖M.optimalValue - M.value (π n)‖ ≤ M.γ ^ n * ‖M.optimalValue - M.value (π 0)‖ := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [pow_succ', mul_assoc]
    exact le_trans (M.norm_optimalValue_sub_value_le_mul (hπ n) (hπ (n + 1)) (hgreedy n))
      (mul_le_mul_of_nonneg_left ih M.γ_nonneg)

end Bellman.MDP
