import Bellman.Bounds.Blackwell
import Bellman.MDP.OptimalPolicy

/-!
# Residual and span bounds

The residual `B V - V` can be computed, and `V*` cannot. These bounds locate `V*` and `V_π` from the
residual of any `V`, however it was found.

## Main results
* `norm_sub_optimalValue_le_residual`, `norm_sub_value_le_residual` (B1): the residual bound.
* `optimalValue_le_add_of_bellman_le`, `add_le_optimalValue_of_le_bellman`: its two halves.
* `span_bellman_sub_le` (B2): `B` is a contraction for the span.
* `optimalValue_le_bellman_add`, `bellman_add_le_optimalValue` (B3): the span bounds.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A]
variable (M : MDP K S A) [M.IsDiscounted] {π : S → A → K} {V : S → K} {c : K}

/-- **B2.** `B` is a contraction for the span. -/
theorem span_bellman_sub_le [Nonempty A] (V W : S → K) :
    span (M.bellman V - M.bellman W) ≤ M.γ * span (V - W) :=
  M.blackwell_bellman.span_sub_le V W

/-- **B2.** So is `B_π`. -/
theorem span_bellmanPolicy_sub_le (hπ : IsPolicy π) (V W : S → K) :
    span (M.bellmanPolicy π V - M.bellmanPolicy π W) ≤ M.γ * span (V - W) :=
  (M.blackwell_bellmanPolicy hπ).span_sub_le V W

variable [Complete K]

/-! ## The value of a policy -/

/-- **B1.** The residual bound for policy evaluation. -/
theorem norm_sub_value_le_residual (hπ : IsPolicy π) (V : S → K) :
    ‖V - M.value π‖ ≤ ‖M.bellmanPolicy π V - V‖ / (1 - M.γ) :=
  (M.contracting_bellmanPolicy hπ).residual_bound (M.bellmanPolicy_value hπ) V

theorem value_le_add_of_bellmanPolicy_le (hπ : IsPolicy π)
    (h : ∀ s, M.bellmanPolicy π V s ≤ V s + c) (s : S) : M.value π s ≤ V s + c / (1 - M.γ) :=
  (M.blackwell_bellmanPolicy hπ).fixedPoint_le_add (M.bellmanPolicy_value hπ) h s

theorem add_le_value_of_le_bellmanPolicy (hπ : IsPolicy π)
    (h : ∀ s, V s + c ≤ M.bellmanPolicy π V s) (s : S) : V s + c / (1 - M.γ) ≤ M.value π s :=
  (M.blackwell_bellmanPolicy hπ).add_le_fixedPoint (M.bellmanPolicy_value hπ) h s

/-- **B3.** The upper span bound for policy evaluation. -/
theorem value_le_bellmanPolicy_add (hπ : IsPolicy π) (V : S → K) (s : S) :
    M.value π s ≤ M.bellmanPolicy π V s + M.γ / (1 - M.γ) * ⨆ t, M.bellmanPolicy π V t - V t :=
  (M.blackwell_bellmanPolicy hπ).fixedPoint_le (M.bellmanPolicy_value hπ) V s

/-- **B3.** The lower span bound for policy evaluation. -/
theorem bellmanPolicy_add_le_value (hπ : IsPolicy π) (V : S → K) (s : S) :
    M.bellmanPolicy π V s + M.γ / (1 - M.γ) * (⨅ t, M.bellmanPolicy π V t - V t) ≤ M.value π s :=
  (M.blackwell_bellmanPolicy hπ).le_fixedPoint (M.bellmanPolicy_value hπ) V s

/-- **B3.** A greedy policy has its value above the lower span bound of `V*`. -/
theorem bellman_add_le_value_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) (s : S) :
    M.bellman V s + M.γ / (1 - M.γ) * (⨅ t, M.bellman V t - V t) ≤ M.value π s :=
  M.bellmanPolicy_eq_bellman_of_isGreedy hπ hgreedy ▸ M.bellmanPolicy_add_le_value hπ V s

/-- **B1.** The residual of 0 is an average of rewards, which bounds every policy's value. -/
theorem norm_value_le_rmax_div (hπ : IsPolicy π) : ‖M.value π‖ ≤ M.rmax / (1 - M.γ) := by
  have hreward : ‖M.bellmanPolicy π 0 - 0‖ ≤ M.rmax := by
    rw [norm_sub_zero]
    refine norm_le_of_abs_le fun s => (hπ s).abs_sum_mul_le fun a => ?_
    refine (M.isDist_T s a).abs_sum_mul_le fun t => ?_
    simpa using M.abs_R_le_rmax s a t
  calc ‖M.value π‖
    _ = ‖0 - M.value π‖ := (norm_zero_sub _).symm
    _ ≤ ‖M.bellmanPolicy π 0 - 0‖ / (1 - M.γ) := M.norm_sub_value_le_residual hπ 0
    _ ≤ M.rmax / (1 - M.γ) := div_le_div_of_nonneg_right hreward (le_of_lt M.one_sub_γ_pos)

/-! ## The optimal value -/

variable [Nonempty A]

/-- **B1.** The residual bound. -/
theorem norm_sub_optimalValue_le_residual (V : S → K) :
    ‖V - M.optimalValue‖ ≤ ‖M.bellman V - V‖ / (1 - M.γ) :=
  M.contracting_bellman.residual_bound M.bellman_optimalValue V

/-- **B1.** `V*` is a policy's value, and so has the same bound. -/
theorem norm_optimalValue_le_rmax_div : ‖M.optimalValue‖ ≤ M.rmax / (1 - M.γ) := by
  classical
  obtain ⟨d, hgreedy⟩ := M.exists_isGreedy M.optimalValue
  rw [← M.value_eq_optimalValue_of_isGreedy (isPolicy_ofDet d) hgreedy]
  exact M.norm_value_le_rmax_div (isPolicy_ofDet d)

/-- **B1.** The upper half of the residual bound. -/
theorem optimalValue_le_add_of_bellman_le (h : ∀ s, M.bellman V s ≤ V s + c) (s : S) :
    M.optimalValue s ≤ V s + c / (1 - M.γ) :=
  M.blackwell_bellman.fixedPoint_le_add M.bellman_optimalValue h s

/-- **B1.** The lower half of the residual bound. -/
theorem add_le_optimalValue_of_le_bellman (h : ∀ s, V s + c ≤ M.bellman V s) (s : S) :
    V s + c / (1 - M.γ) ≤ M.optimalValue s :=
  M.blackwell_bellman.add_le_fixedPoint M.bellman_optimalValue h s

/-- **B3.** The upper span bound. -/
theorem optimalValue_le_bellman_add (V : S → K) (s : S) :
    M.optimalValue s ≤ M.bellman V s + M.γ / (1 - M.γ) * ⨆ t, M.bellman V t - V t :=
  M.blackwell_bellman.fixedPoint_le M.bellman_optimalValue V s

/-- **B3.** The lower span bound. -/
theorem bellman_add_le_optimalValue (V : S → K) (s : S) :
    M.bellman V s + M.γ / (1 - M.γ) * (⨅ t, M.bellman V t - V t) ≤ M.optimalValue s :=
  M.blackwell_bellman.le_fixedPoint M.bellman_optimalValue V s

end Bellman.MDP
