import Bellman.MDP.OptimalPolicy

/-!
# The three-state MDP of section 2

States `0`, `1`, `2` are the sheet's `s₀`, `s_L`, `s_R`, and actions `0`, `1` are `a_L`, `a_R`.
From `s₀` the left loop pays 1 at once, and the right loop pays 2 a step later.

## Main results
* Exercise 2.1: `value_left` and `value_right`, for every discount factor.
* Exercise 2.2: `value_right_lt_value_left_iff` and its two companions put the break-even at
  `γ = 1 / 2`, and `optimalValue_of_eq_half` gives the value `4 / 3` there.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {γ : K}

/-- Where an action leads in `twoLoops`. -/
def TwoLoops.next (s : Fin 3) (a : Fin 2) : Fin 3 := if s = 0 then (if a = 0 then 1 else 2) else 0

/-- The MDP of section 2, with discount factor `γ`. -/
def twoLoops (γ : K) : MDP K (Fin 3) (Fin 2) where
  T s a t := if t = TwoLoops.next s a then 1 else 0
  R s a _ := if s = 0 ∧ a = 0 then 1 else if s = 2 then 2 else 0
  γ := γ

theorem isDiscounted_twoLoops (h0 : 0 < γ) (h1 : γ < 1) : (twoLoops γ).IsDiscounted where
  isKernel s a := isDist_ite_eq (TwoLoops.next s a)
  γ_pos := h0
  γ_lt_one := h1

namespace TwoLoops

/-- The policy `π_L`. -/
abbrev left : Fin 3 → Fin 2 → K := ofDet fun _ => 0

/-- The policy `π_R`. -/
abbrev right : Fin 3 → Fin 2 → K := ofDet fun _ => 1

/-! ## The Bellman equations of this model -/

section Lookahead
variable (V : Fin 3 → K) (a : Fin 2)

theorem lookahead_start_left : (twoLoops γ).lookahead V 0 0 = 1 + γ * V 1 := by
  simp [MDP.lookahead, twoLoops, next]

theorem lookahead_start_right : (twoLoops γ).lookahead V 0 1 = γ * V 2 := by
  simp [MDP.lookahead, twoLoops, next]

theorem lookahead_left : (twoLoops γ).lookahead V 1 a = γ * V 0 := by
  simp [MDP.lookahead, twoLoops, next]

theorem lookahead_right : (twoLoops γ).lookahead V 2 a = 2 + γ * V 0 := by
  simp [MDP.lookahead, twoLoops, next]

end Lookahead

theorem one_sub_sq_pos (h0 : 0 < γ) (h1 : γ < 1) : 0 < 1 - γ ^ 2 :=
  sub_pos.mpr (pow_lt_one (le_of_lt h0) h1 (by decide))

variable [Complete K]

theorem value_eq_lookahead (h0 : 0 < γ) (h1 : γ < 1) (d : Fin 3 → Fin 2) (s : Fin 3) :
    (twoLoops γ).value (ofDet d) s
      = (twoLoops γ).lookahead ((twoLoops γ).value (ofDet d)) s (d s) := by
  have := isDiscounted_twoLoops h0 h1
  rw [← MDP.bellmanPolicy_ofDet, MDP.bellmanPolicy_value _ (isPolicy_ofDet d)]

/-! ## The two policies -/

/-- **Exercise 2.1**, for `π_L`. -/
theorem value_left (h0 : 0 < γ) (h1 : γ < 1) : (twoLoops γ).value left 0 = 1 / (1 - γ ^ 2) := by
  have hstart := value_eq_lookahead h0 h1 (fun _ => 0) 0
  have hloop := value_eq_lookahead h0 h1 (fun _ => 0) 1
  rw [lookahead_start_left] at hstart
  rw [lookahead_left] at hloop
  have hne := ne_of_gt (one_sub_sq_pos h0 h1)
  grind

/-- **Exercise 2.1**, for `π_R`. -/
theorem value_right (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).value right 0 = 2 * γ / (1 - γ ^ 2) := by
  have hstart := value_eq_lookahead h0 h1 (fun _ => 1) 0
  have hloop := value_eq_lookahead h0 h1 (fun _ => 1) 2
  rw [lookahead_start_right] at hstart
  rw [lookahead_right] at hloop
  have hne := ne_of_gt (one_sub_sq_pos h0 h1)
  grind

/-- **Exercise 2.2.** An impatient agent prefers the left loop. -/
theorem value_right_lt_value_left_iff (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).value right 0 < (twoLoops γ).value left 0 ↔ γ < 1 / 2 := by
  have hpos := one_sub_sq_pos h0 h1
  rw [value_left h0 h1, value_right h0 h1, div_lt_iff hpos, div_mul_cancel _ (ne_of_gt hpos)]
  grind

/-- **Exercise 2.2.** A patient agent prefers the right loop. -/
theorem value_left_lt_value_right_iff (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).value left 0 < (twoLoops γ).value right 0 ↔ 1 / 2 < γ := by
  have hpos := one_sub_sq_pos h0 h1
  rw [value_left h0 h1, value_right h0 h1, div_lt_iff hpos, div_mul_cancel _ (ne_of_gt hpos)]
  grind

/-- **Exercise 2.2.** The loops break even at `γ = 1 / 2`. -/
theorem value_left_eq_value_right_iff (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).value left 0 = (twoLoops γ).value right 0 ↔ γ = 1 / 2 := by
  have hleft := value_right_lt_value_left_iff h0 h1
  have hright := value_left_lt_value_right_iff h0 h1
  grind

/-! ## The optimal value -/

/-- The optimality equation at `s₀`: go once round the better loop, and start again. -/
theorem optimalValue_start_eq (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).optimalValue 0 = max 1 (2 * γ) + γ ^ 2 * (twoLoops γ).optimalValue 0 := by
  have := isDiscounted_twoLoops h0 h1
  have hmax (f : Fin 2 → K) : ⨆ a, f a = max (f 0) (f 1) := by
    refine le_antisymm (iSup_le fun a => ?_) (max_le (le_iSup f 0) (le_iSup f 1))
    match a with
    | 0 => exact le_max_left _ _
    | 1 => exact le_max_right _ _
  have hbellman (s : Fin 3) := congrFun (twoLoops γ).bellman_optimalValue s
  have hstart := hbellman 0
  have hleft := hbellman 1
  have hright := hbellman 2
  simp only [MDP.bellman_apply, lookahead_left, lookahead_right, iSup_const] at hleft hright
  rw [MDP.bellman_apply, hmax, lookahead_start_left, lookahead_start_right, ← hleft, ← hright]
    at hstart
  grind

/-- **Exercise 2.2.** No policy, stochastic or not, beats the better of the two loops. -/
theorem optimalValue_start (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).optimalValue 0 = max 1 (2 * γ) / (1 - γ ^ 2) := by
  have hequation := optimalValue_start_eq h0 h1
  have hne := ne_of_gt (one_sub_sq_pos h0 h1)
  generalize max 1 (2 * γ) = best at *
  grind

/-- **Exercise 2.2.** The sign of `1 - 2 γ` decides which action is best at `s₀`. -/
theorem optimalQ_left_sub_optimalQ_right (h0 : 0 < γ) (h1 : γ < 1) :
    (twoLoops γ).optimalQ 0 0 - (twoLoops γ).optimalQ 0 1 = 1 - 2 * γ := by
  have := isDiscounted_twoLoops h0 h1
  have hleft := congrFun (twoLoops γ).bellman_optimalValue 1
  have hright := congrFun (twoLoops γ).bellman_optimalValue 2
  simp only [MDP.bellman_apply, lookahead_left, lookahead_right, iSup_const] at hleft hright
  rw [MDP.optimalQ, lookahead_start_left, lookahead_start_right, ← hleft, ← hright]
  grind

/-- **Exercise 2.2.** At the break-even point the start is worth `4 / 3`. -/
theorem optimalValue_of_eq_half (h : γ = 1 / 2) : (twoLoops γ).optimalValue 0 = 4 / 3 := by
  subst h
  rw [optimalValue_start (by grind) (by grind), show (2 : K) * (1 / 2) = 1 by grind]
  grind

end TwoLoops

end Bellman
