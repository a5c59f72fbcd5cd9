import Bellman.Foundation.Norm
import Bellman.Foundation.Sum

/-!
# Distributions and expectations

A distribution on a finite type is a function `μ : α → K` with `IsDist μ`. The expectation of `f`
is written out, as `∑ a, μ a * f a`.

## Main results
An expectation keeps constants (`IsDist.sum_mul_const`), is monotone (`IsDist.sum_mul_mono`), and
lies between any bounds on the values (`IsDist.sum_mul_le`, `IsDist.le_sum_mul`,
`IsDist.abs_sum_mul_le`).
-/

namespace Bellman

variable {K α β : Type} [OrderedField K] [Fintype α] [Fintype β] {μ f g : α → K} {c : K}

/-- The weights `μ` are a probability distribution. -/
structure IsDist (μ : α → K) : Prop where
  nonneg : ∀ a, 0 ≤ μ a
  sum_eq_one : ∑ a, μ a = 1

theorem isDist_iff : IsDist μ ↔ (∀ a, 0 ≤ μ a) ∧ ∑ a, μ a = 1 :=
  ⟨fun h => ⟨h.nonneg, h.sum_eq_one⟩, fun h => ⟨h.1, h.2⟩⟩

instance : Decidable (IsDist μ) := decidable_of_iff _ isDist_iff.symm

/-- All the weight on one point is a distribution. -/
theorem isDist_ite_eq [DecidableEq α] (a : α) : IsDist fun b => if b = a then (1 : K) else 0 where
  nonneg b := by grind
  sum_eq_one := sum_ite_eq' a fun _ => 1

/-- Equal weights are a distribution. -/
theorem isDist_uniform [Nonempty α] : IsDist fun _ : α => 1 / (Fintype.card α : K) where
  nonneg _ := div_nonneg zero_le_one (natCast_nonneg _)
  sum_eq_one := by rw [sum_const, mul_div_cancel 1 (ne_of_gt (natCast_pos Fintype.card_pos))]

/-! ## Linearity, for any weights -/

theorem sum_mul_add (μ f g : α → K) :
    ∑ a, μ a * (f a + g a) = ∑ a, μ a * f a + ∑ a, μ a * g a := by
  simp only [mul_add, sum_add_distrib]

theorem sum_mul_sub (μ f g : α → K) :
    ∑ a, μ a * (f a - g a) = ∑ a, μ a * f a - ∑ a, μ a * g a := by
  simp only [mul_sub, sum_sub_distrib]

theorem sum_mul_mul_left (μ f : α → K) (c : K) : ∑ a, μ a * (c * f a) = c * ∑ a, μ a * f a := by
  rw [mul_sum]
  exact sum_congr fun a => mul_left_comm _ _ _

/-- Averaging twice is averaging once, with the composed weights. -/
theorem sum_mul_sum_mul (μ : α → K) (P : α → β → K) (f : β → K) :
    ∑ a, μ a * ∑ b, P a b * f b = ∑ b, (∑ a, μ a * P a b) * f b := by
  simp only [mul_sum, sum_mul, mul_assoc]
  exact sum_comm _

namespace IsDist

theorem le_one (hμ : IsDist μ) (a : α) : μ a ≤ 1 := hμ.sum_eq_one ▸ single_le_sum hμ.nonneg a

theorem exists_pos (hμ : IsDist μ) : ∃ a, 0 < μ a := by
  apply exists_lt_of_sum_lt
  rw [sum_const_zero, hμ.sum_eq_one]
  exact zero_lt_one

theorem nonempty (hμ : IsDist μ) : Nonempty α := hμ.exists_pos.nonempty

/-! ## Expectations -/

theorem sum_mul_const (hμ : IsDist μ) (c : K) : ∑ a, μ a * c = c := by
  rw [← sum_mul, hμ.sum_eq_one, one_mul]

theorem sum_mul_add_const (hμ : IsDist μ) (f : α → K) (c : K) :
    ∑ a, μ a * (f a + c) = ∑ a, μ a * f a + c := by
  rw [sum_mul_add, hμ.sum_mul_const]

theorem sum_mul_const_add (hμ : IsDist μ) (c : K) (f : α → K) :
    ∑ a, μ a * (c + f a) = c + ∑ a, μ a * f a := by
  rw [sum_mul_add, hμ.sum_mul_const]

theorem sum_mul_sub_const (hμ : IsDist μ) (f : α → K) (c : K) :
    ∑ a, μ a * (f a - c) = ∑ a, μ a * f a - c := by
  rw [sum_mul_sub, hμ.sum_mul_const]

theorem sum_mul_mono (hμ : IsDist μ) (h : ∀ a, f a ≤ g a) : ∑ a, μ a * f a ≤ ∑ a, μ a * g a :=
  sum_le_sum fun a => mul_le_mul_of_nonneg_left (h a) (hμ.nonneg a)

/-- Only the points of positive weight matter to an expectation. -/
theorem sum_mul_congr (hμ : IsDist μ) (h : ∀ a, 0 < μ a → f a = g a) :
    ∑ a, μ a * f a = ∑ a, μ a * g a := by
  refine sum_congr fun a => ?_
  rcases lt_or_eq_of_le (hμ.nonneg a) with hpos | hzero
  · rw [h a hpos]
  · rw [← hzero, zero_mul, zero_mul]

theorem sum_mul_lt_sum_mul (hμ : IsDist μ) (h : ∀ a, f a ≤ g a) {a : α} (hpos : 0 < μ a)
    (hlt : f a < g a) : ∑ b, μ b * f b < ∑ b, μ b * g b :=
  sum_lt_sum (fun b => mul_le_mul_of_nonneg_left (h b) (hμ.nonneg b)) a
    (mul_lt_mul_of_pos_left hlt hpos)

theorem sum_mul_le (hμ : IsDist μ) (h : ∀ a, f a ≤ c) : ∑ a, μ a * f a ≤ c :=
  le_trans (hμ.sum_mul_mono h) (le_of_eq (hμ.sum_mul_const c))

theorem le_sum_mul (hμ : IsDist μ) (h : ∀ a, c ≤ f a) : c ≤ ∑ a, μ a * f a :=
  le_trans (le_of_eq (hμ.sum_mul_const c).symm) (hμ.sum_mul_mono h)

theorem sum_mul_le_iSup (hμ : IsDist μ) (f : α → K) : ∑ a, μ a * f a ≤ ⨆ a, f a :=
  hμ.sum_mul_le (le_iSup f)

theorem iInf_le_sum_mul (hμ : IsDist μ) (f : α → K) : ⨅ a, f a ≤ ∑ a, μ a * f a :=
  hμ.le_sum_mul (iInf_le f)

/-- An expectation is the maximum exactly when all the weight is on maximisers. -/
theorem sum_mul_eq_iSup_iff (hμ : IsDist μ) (f : α → K) :
    ∑ a, μ a * f a = ⨆ a, f a ↔ ∀ a, 0 < μ a → f a = ⨆ b, f b := by
  constructor
  · intro heq a hpos
    refine le_antisymm (le_iSup f a) (not_lt.mp fun hlt => ?_)
    have hsum := hμ.sum_mul_lt_sum_mul (le_iSup f) hpos hlt
    rw [hμ.sum_mul_const] at hsum
    exact ne_of_lt hsum heq
  · intro h
    rw [hμ.sum_mul_congr h, hμ.sum_mul_const]

theorem abs_sum_mul_le_sum_mul_abs (hμ : IsDist μ) (f : α → K) :
    |∑ a, μ a * f a| ≤ ∑ a, μ a * |f a| :=
  calc |∑ a, μ a * f a|
    _ ≤ ∑ a, |μ a * f a| := abs_sum_le_sum_abs _
    _ = ∑ a, μ a * |f a| := sum_congr fun a => abs_mul_of_nonneg (hμ.nonneg a) (f a)

theorem abs_sum_mul_le (hμ : IsDist μ) (h : ∀ a, |f a| ≤ c) : |∑ a, μ a * f a| ≤ c :=
  le_trans (hμ.abs_sum_mul_le_sum_mul_abs f) (hμ.sum_mul_le h)

theorem abs_sum_mul_le_norm (hμ : IsDist μ) (f : α → K) : |∑ a, μ a * f a| ≤ ‖f‖ :=
  hμ.abs_sum_mul_le (abs_le_norm f)

theorem abs_sum_mul_sub_le (hμ : IsDist μ) (h : ∀ a, |f a - g a| ≤ c) :
    |∑ a, μ a * f a - ∑ a, μ a * g a| ≤ c := by
  rw [← sum_mul_sub]
  exact hμ.abs_sum_mul_le h

/-- Drawing `a` from `μ` and then `b` from `P a` gives a distribution of `b`. -/
theorem bind {P : α → β → K} (hμ : IsDist μ) (hP : ∀ a, IsDist (P a)) :
    IsDist fun b => ∑ a, μ a * P a b where
  nonneg b := hμ.le_sum_mul fun a => (hP a).nonneg b
  sum_eq_one := by
    rw [sum_comm]
    simp only [← mul_sum, (hP _).sum_eq_one, hμ.sum_mul_const]

/-- Drawing `a` from `μ` and then `b` from `P a` gives a distribution of the pair. -/
theorem prod {P : α → β → K} (hμ : IsDist μ) (hP : ∀ a, IsDist (P a)) :
    IsDist fun p : α × β => μ p.1 * P p.1 p.2 where
  nonneg p := mul_nonneg (hμ.nonneg p.1) ((hP p.1).nonneg p.2)
  sum_eq_one := by
    rw [sum_prod]
    simp only [← mul_sum, (hP _).sum_eq_one, hμ.sum_mul_const]

end IsDist

end Bellman
