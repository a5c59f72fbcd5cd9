import Bellman.MDP.Rates

/-!
# Which MDPs attain the upfront bound

Exercise 5.6 has many answers. This file finds them all.

## Main results
* `forall_upfront_bound_eq_iff`: the bound of Exercise 5.5 is an equality at every step exactly
  when it is one at the start, where it says `‖V*‖ = Rmax / (1 - γ)`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A] [Nonempty A]
variable (M : MDP K S A) [M.IsDiscounted]

theorem norm_bellman_le_rmax_add (V : S → K) : ‖M.bellman V‖ ≤ M.rmax + M.γ * ‖V‖ := by
  have htriangle := norm_le_norm_sub_add (M.bellman V) (M.bellman 0)
  have hcontraction := M.norm_bellman_sub_le V 0
  have hfirst := M.norm_bellman_zero_le
  rw [norm_sub_zero] at hcontraction
  grind

/-- `n` steps from `0` collect at most `n` discounted rewards. -/
theorem norm_iterate_bellman_zero_le (n : Nat) :
    ‖M.bellman^[n] 0‖ ≤ (1 - M.γ ^ n) / (1 - M.γ) * M.rmax := by
  have hne := ne_of_gt M.one_sub_γ_pos
  induction n with
  | zero => simp
  | succ n ih =>
    calc ‖M.bellman (M.bellman^[n] 0)‖
      _ ≤ M.rmax + M.γ * ‖M.bellman^[n] 0‖ := M.norm_bellman_le_rmax_add _
      _ ≤ M.rmax + M.γ * ((1 - M.γ ^ n) / (1 - M.γ) * M.rmax) :=
        add_le_add le_rfl (mul_le_mul_of_nonneg_left ih M.γ_nonneg)
      _ = (1 - M.γ ^ (n + 1)) / (1 - M.γ) * M.rmax := by
        rw [pow_succ]
        grind

variable [Complete K]

/-- If `V*` is as large as it can be, then so is the error at every step. -/
theorem upfront_bound_eq_of_norm_eq (h : ‖M.optimalValue‖ = M.rmax / (1 - M.γ)) (n : Nat) :
    ‖M.bellman^[n] 0 - M.optimalValue‖ = M.γ ^ n / (1 - M.γ) * M.rmax := by
  refine le_antisymm (M.upfront_bound n) ?_
  have htriangle := norm_le_norm_sub_add M.optimalValue (M.bellman^[n] 0)
  have hiterate := M.norm_iterate_bellman_zero_le n
  rw [norm_sub_rev, h] at htriangle
  grind

/-- **Exercise 5.6**, every answer. -/
theorem forall_upfront_bound_eq_iff :
    (∀ n, ‖M.bellman^[n] 0 - M.optimalValue‖ = M.γ ^ n / (1 - M.γ) * M.rmax)
      ↔ ‖M.optimalValue‖ = M.rmax / (1 - M.γ) := by
  refine ⟨fun h => ?_, M.upfront_bound_eq_of_norm_eq⟩
  have hstart := h 0
  rw [iterate_zero_apply, norm_zero_sub, pow_zero] at hstart
  grind

end Bellman.MDP
