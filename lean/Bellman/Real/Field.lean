import Bellman.Foundation.OrderedField
import Bellman.Real.Order

/-!
# The real numbers are an ordered field

The sequence of a positive number stays away from zero, so inverting it term by term gives a Cauchy
sequence again. A negative number is inverted through its negative. As in Mathlib, `0⁻¹ = 0`.

Whether `x ≤ y` cannot be computed from the sequences, so the field's comparisons use the law of the
excluded middle. To compute, use `Rat`.

## Main results

* `Real.exists_mul_eq_one`: every non-zero real number has an inverse.
* `Real.instOrderedField`: `ℝ` is an ordered field.
-/

namespace Bellman.Real

variable {x y : ℝ}

theorem exists_mul_eq_one_of_pos (hx : 0 < x) : ∃ y, x * y = 1 := by
  cases x with | mk f hf =>
  obtain ⟨δ, hδ, N, habove⟩ := exists_pos_lt_of_mk_pos hx
  refine ⟨mk _ (hf.inv hδ habove), mk_eq_mk_of_eventually_eq N fun n hn => ?_⟩
  exact Rat.mul_inv_cancel (f n) (ne_of_gt (lt_trans hδ (habove n hn)))

theorem exists_mul_eq_one (hx : x ≠ 0) : ∃ y, x * y = 1 := by
  by_cases hpos : 0 < x
  · exact exists_mul_eq_one_of_pos hpos
  · obtain ⟨y, hy⟩ := exists_mul_eq_one_of_pos (x := -x) (by grind only)
    exact ⟨-y, by grind only⟩

open Classical in
noncomputable instance : Inv ℝ where
  inv x := if hx : x = 0 then 0 else choose (exists_mul_eq_one hx)

protected theorem inv_zero : (0 : ℝ)⁻¹ = 0 :=
  dif_pos rfl

protected theorem mul_inv_cancel (hx : x ≠ 0) : x * x⁻¹ = 1 := by
  have hinv : x⁻¹ = Classical.choose (exists_mul_eq_one hx) := dif_neg hx
  rw [hinv]
  exact Classical.choose_spec (exists_mul_eq_one hx)

protected theorem zero_ne_one : (0 : ℝ) ≠ 1 :=
  Std.ne_of_lt Lean.Grind.OrderedRing.zero_lt_one

protected theorem inv_eq_of_mul_eq_one (h : x * y = 1) : x⁻¹ = y := by
  have hx : x ≠ 0 := fun hx => Real.zero_ne_one (by grind only)
  have hinv := Real.mul_inv_cancel hx
  grind only

protected theorem inv_inv (x : ℝ) : x⁻¹⁻¹ = x := by
  by_cases hx : x = 0
  · rw [hx, Real.inv_zero, Real.inv_zero]
  · have hinv := Real.mul_inv_cancel hx
    exact Real.inv_eq_of_mul_eq_one (by grind only)

/-- Powers with an integer exponent. -/
protected noncomputable def zpow (x : ℝ) : Int → ℝ
  | .ofNat n => x ^ n
  | .negSucc n => (x ^ (n + 1))⁻¹

protected theorem zpow_neg (x : ℝ) : ∀ i : Int, x.zpow (-i) = (x.zpow i)⁻¹
  | .ofNat 0 => (Real.inv_eq_of_mul_eq_one (Lean.Grind.Semiring.mul_one 1)).symm
  | .ofNat (_ + 1) => rfl
  | .negSucc _ => (Real.inv_inv _).symm

noncomputable instance : Div ℝ := ⟨fun x y => x * y⁻¹⟩

noncomputable instance instField : Lean.Grind.Field ℝ where
  zpow := ⟨Real.zpow⟩
  div_eq_mul_inv _ _ := rfl
  zero_ne_one := Real.zero_ne_one
  inv_zero := Real.inv_zero
  mul_inv_cancel := Real.mul_inv_cancel
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg := Real.zpow_neg

open Classical in
noncomputable instance instOrderedField : OrderedField ℝ where
  decidableLE x y := propDecidable (x ≤ y)
  max x y := if x ≤ y then y else x
  min x y := if x ≤ y then x else y
  max_def _ _ := rfl
  min_def _ _ := rfl

end Bellman.Real
