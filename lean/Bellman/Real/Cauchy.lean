/-!
# Cauchy sequences of rationals

The raw material of the real numbers. Everything rests on one relation between sequences: `f ≲ g`
says that, far enough out, no term of `f` exceeds any term of `g` by more than a tolerance of our
choice. It will become the order on `ℝ`.

The two terms may have different indices, so `f ≲ f` is not automatic: it is the Cauchy condition.
Each lemma about `≲` thus does two jobs. It shows that an operation takes Cauchy sequences to Cauchy
sequences, and that the result does not depend on which sequences represent the arguments.

## Definitions

* `Real.Below f g`, written `f ≲ g` in the namespace `Real`.
* `Real.IsCauchy f`: `f ≲ f`.

## Main results

* `Below.trans`, `Below.add`, `Below.neg`, `below_mul`, `IsCauchy.inv`: arithmetic.
* `exists_gap_of_not_below`: if `f ≲ g` fails then `f` stays above `g` by a fixed margin.
* `below_total`: any two Cauchy sequences are comparable.
-/

namespace Bellman.Real

open Lean.Grind

/-- `f ≲ g`: for each `ε > 0`, all late terms of `f` are below all late terms of `g` plus `ε`. -/
def Below (f g : Nat → Rat) : Prop :=
  ∀ ε : Rat, 0 < ε → ∃ N, ∀ m n, N ≤ m → N ≤ n → f m < g n + ε

@[inherit_doc] scoped infix:50 " ≲ " => Below

/-- A sequence is Cauchy when, for each `ε > 0`, any two late terms differ by less than `ε`. -/
abbrev IsCauchy (f : Nat → Rat) : Prop := f ≲ f

variable {f f' g g' h : Nat → Rat}

/-! ### Order -/

theorem const_below_const {p q : Rat} : (fun _ => p) ≲ (fun _ => q) ↔ p ≤ q := by
  constructor
  · intro hpq
    false_or_by_contra
    obtain ⟨N, hN⟩ := hpq (p - q) (by grind)
    have hlt := hN N N (by omega) (by omega)
    grind
  · intro hpq ε hε
    exact ⟨0, by grind⟩

theorem isCauchy_const (q : Rat) : IsCauchy fun _ => q :=
  const_below_const.mpr Rat.le_refl

theorem Below.trans (hfg : f ≲ g) (hgh : g ≲ h) : f ≲ h := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hfg (ε / 2) (by grind)
  obtain ⟨N₂, h₂⟩ := hgh (ε / 2) (by grind)
  refine ⟨max N₁ N₂, fun m n hm hn => ?_⟩
  have hfirst := h₁ m n (by omega) (by omega)
  have hsecond := h₂ n n (by omega) (by omega)
  grind

/-- Late terms decide the comparison. -/
theorem below_of_eventually_le (hg : IsCauchy g) (N : Nat) (hle : ∀ n, N ≤ n → f n ≤ g n) :
    f ≲ g := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hg ε hε
  refine ⟨max N N₁, fun m n hm hn => ?_⟩
  have hfg := hle m (by omega)
  have hgg := h₁ m n (by omega) (by omega)
  grind

/-- If `f ≲ g` fails, then from some point on `f` exceeds `g` by a fixed margin. -/
theorem exists_gap_of_not_below (hf : IsCauchy f) (hg : IsCauchy g) (hfg : ¬ f ≲ g) :
    ∃ δ : Rat, 0 < δ ∧ ∃ N, ∀ m n, N ≤ m → N ≤ n → g n + δ < f m := by
  -- Arbitrarily late terms are `ε` apart, and neither sequence moves by more than `ε / 3`.
  obtain ⟨ε, hε, hfar⟩ : ∃ ε : Rat, 0 < ε ∧ ∀ N, ∃ i, N ≤ i ∧ ∃ j, N ≤ j ∧ g j + ε ≤ f i := by
    simpa [Below, Rat.not_lt] using hfg
  obtain ⟨N₁, h₁⟩ := hf (ε / 3) (by grind)
  obtain ⟨N₂, h₂⟩ := hg (ε / 3) (by grind)
  obtain ⟨i, hi, j, hj, hij⟩ := hfar (max N₁ N₂)
  refine ⟨ε / 3, by grind, max N₁ N₂, fun m n hm hn => ?_⟩
  have hfm := h₁ i m (by omega) (by omega)
  have hgn := h₂ n j (by omega) (by omega)
  grind

theorem below_total (hf : IsCauchy f) (hg : IsCauchy g) : f ≲ g ∨ g ≲ f := by
  by_cases hfg : f ≲ g
  · exact .inl hfg
  · obtain ⟨δ, hδ, N, hN⟩ := exists_gap_of_not_below hf hg hfg
    refine .inr (below_of_eventually_le hf N fun n hn => ?_)
    have hgap := hN n n hn hn
    grind

/-! ### Sums and negatives -/

theorem Below.add (hf : f ≲ f') (hg : g ≲ g') : (fun n => f n + g n) ≲ fun n => f' n + g' n := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hf (ε / 2) (by grind)
  obtain ⟨N₂, h₂⟩ := hg (ε / 2) (by grind)
  refine ⟨max N₁ N₂, fun m n hm hn => ?_⟩
  have hleft := h₁ m n (by omega) (by omega)
  have hright := h₂ m n (by omega) (by omega)
  grind

theorem Below.neg (hfg : f ≲ g) : (fun n => -g n) ≲ fun n => -f n := by
  intro ε hε
  obtain ⟨N, hN⟩ := hfg ε hε
  refine ⟨N, fun m n hm hn => ?_⟩
  have hlt := hN n m hn hm
  grind

/-! ### Products and inverses -/

/-- A Cauchy sequence is bounded from some point on. -/
theorem IsCauchy.exists_bound (hf : IsCauchy f) :
    ∃ B : Rat, 0 < B ∧ ∃ N, ∀ n, N ≤ n → -B < f n ∧ f n < B := by
  obtain ⟨N, hN⟩ := hf 1 (by decide)
  refine ⟨max (f N) (-f N) + 1, by grind, N, fun n hn => ?_⟩
  have hupper := hN n N hn (by omega)
  have hlower := hN N n (by omega) hn
  grind

/-- Bounds on the size of two factors multiply. -/
private theorem mul_lt_of_bounds {a b A B : Rat} (ha : -A < a ∧ a < A) (hb : -B < b ∧ b < B) :
    a * b < A * B := by
  have h₁ : 0 < (A - a) * (B + b) := Rat.mul_pos (by grind) (by grind)
  have h₂ : 0 < (A + a) * (B - b) := Rat.mul_pos (by grind) (by grind)
  grind

/-- Replacing each factor by an equivalent one does not raise the product. -/
theorem below_mul (hf : f ≲ f' ∧ f' ≲ f) (hg : g ≲ g' ∧ g' ≲ g) :
    (fun n => f n * g n) ≲ fun n => f' n * g' n := by
  intro ε hε
  obtain ⟨A, hA, N₁, hboundf⟩ := IsCauchy.exists_bound (hf.2.trans hf.1)
  obtain ⟨B, hB, N₂, hboundg⟩ := IsCauchy.exists_bound (hg.1.trans hg.2)
  obtain ⟨δ, hδ, hδε⟩ : ∃ δ : Rat, 0 < δ ∧ δ * (A + B) = ε :=
    ⟨ε * (A + B)⁻¹, Rat.mul_pos hε (Rat.inv_pos.mpr (by grind)), by grind⟩
  obtain ⟨N₃, h₃⟩ := hf.1 δ hδ
  obtain ⟨N₄, h₄⟩ := hf.2 δ hδ
  obtain ⟨N₅, h₅⟩ := hg.1 δ hδ
  obtain ⟨N₆, h₆⟩ := hg.2 δ hδ
  refine ⟨N₁ + N₂ + N₃ + N₄ + N₅ + N₆, fun m n hm hn => ?_⟩
  -- Change one factor at a time: `f g - f' g' = (f - f') g + (g - g') f'`.
  have hleft : (f m - f' n) * g m < δ * B := by
    have hupper := h₃ m n (by omega) (by omega)
    have hlower := h₄ n m (by omega) (by omega)
    exact mul_lt_of_bounds (by grind only) (hboundg m (by omega))
  have hright : (g m - g' n) * f' n < δ * A := by
    have hupper := h₅ m n (by omega) (by omega)
    have hlower := h₆ n m (by omega) (by omega)
    exact mul_lt_of_bounds (by grind only) (hboundf n (by omega))
  grind only

theorem IsCauchy.mul (hf : IsCauchy f) (hg : IsCauchy g) : IsCauchy fun n => f n * g n :=
  below_mul ⟨hf, hf⟩ ⟨hg, hg⟩

/-- The inverses of a Cauchy sequence that stays above some `δ > 0` form a Cauchy sequence. -/
theorem IsCauchy.inv (hf : IsCauchy f) {δ : Rat} (hδ : 0 < δ) {N : Nat}
    (habove : ∀ n, N ≤ n → δ < f n) : IsCauchy fun n => (f n)⁻¹ := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hf (ε * (δ * δ)) (Rat.mul_pos hε (Rat.mul_pos hδ hδ))
  refine ⟨max N N₁, fun m n hm hn => ?_⟩
  have hfm := habove m (by omega)
  have hfn := habove n (by omega)
  have hclose := h₁ n m (by omega) (by omega)
  have hprod : δ * δ < f m * f n := mul_lt_of_bounds (by grind only) (by grind only)
  have hscaled := OrderedRing.mul_lt_mul_of_pos_left hprod hε
  -- Clear the denominators.
  have hpos : 0 < f m * f n := Rat.mul_pos (by grind only) (by grind only)
  apply (Field.IsOrdered.mul_lt_mul_iff_of_pos_right hpos).mp
  have hm1 : f m * (f m)⁻¹ = 1 := Rat.mul_inv_cancel _ (by grind only)
  have hn1 : f n * (f n)⁻¹ = 1 := Rat.mul_inv_cancel _ (by grind only)
  calc (f m)⁻¹ * (f m * f n) = f n := by grind only
    _ < f m + ε * (f m * f n) := by grind only
    _ = ((f n)⁻¹ + ε) * (f m * f n) := by grind only

end Bellman.Real
