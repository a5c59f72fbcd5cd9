import Bellman.Real.Ring

/-!
# The order on the real numbers

`x ≤ y` when the sequences that represent them satisfy `f ≲ g`. A strict inequality means more: from
some point on, the two sequences are a fixed margin apart (`exists_gap_of_mk_lt_mk`). That margin is
what makes products of positive numbers positive and puts a rational between any two reals.

## Main results

* `ℝ` is a linear order and an ordered ring.
* `Real.ofRat_le_ofRat`: the order extends that of `Rat`.
* `Real.exists_rat_btwn`: the rationals are dense.
-/

namespace Bellman.Real

variable {f g : Nat → Rat} {hf : IsCauchy f} {hg : IsCauchy g} {x y : ℝ} {p q : Rat}

instance : LE ℝ where
  le := Quotient.lift₂ (fun f g => f.val ≲ g.val) fun _ _ _ _ hf hg =>
    propext ⟨fun h => (hf.2.trans h).trans hg.1, fun h => (hf.1.trans h).trans hg.2⟩

instance : LT ℝ := ⟨fun x y => x ≤ y ∧ ¬ y ≤ x⟩

instance : Std.LawfulOrderLT ℝ := ⟨fun _ _ => Iff.rfl⟩

instance : Std.IsLinearOrder ℝ where
  le_refl x := by
    cases x with | mk f hf => exact hf
  le_trans x y z := by
    cases x; cases y; cases z
    exact Below.trans
  le_antisymm x y := by
    cases x; cases y
    exact mk_eq_mk
  le_total x y := by
    cases x with | mk f hf =>
    cases y with | mk g hg =>
    exact below_total hf hg

/-! ### Comparing numbers through their sequences -/

theorem ofRat_le_ofRat : ofRat p ≤ ofRat q ↔ p ≤ q :=
  const_below_const

theorem ofRat_lt_ofRat : ofRat p < ofRat q ↔ p < q := by
  rw [← Std.not_le, ofRat_le_ofRat, Rat.not_le]

theorem mk_le_mk_of_eventually_le (N : Nat) (h : ∀ n, N ≤ n → f n ≤ g n) : mk f hf ≤ mk g hg :=
  below_of_eventually_le hg N h

theorem exists_gap_of_mk_lt_mk (h : mk f hf < mk g hg) :
    ∃ δ : Rat, 0 < δ ∧ ∃ N, ∀ m n, N ≤ m → N ≤ n → f n + δ < g m :=
  exists_gap_of_not_below hg hf h.2

theorem mk_lt_mk_of_gap {δ : Rat} (hδ : 0 < δ) (N : Nat) (h : ∀ n, N ≤ n → f n + δ ≤ g n) :
    mk f hf < mk g hg := by
  refine Std.not_le.mp fun hgf : g ≲ f => ?_
  obtain ⟨N₁, h₁⟩ := hgf δ hδ
  have hnear := h₁ (max N N₁) (max N N₁) (by omega) (by omega)
  have hfar := h (max N N₁) (by omega)
  grind only

/-- A positive number's sequence stays above a positive rational from some point on. -/
theorem exists_pos_lt_of_mk_pos (h : 0 < mk f hf) :
    ∃ δ : Rat, 0 < δ ∧ ∃ N, ∀ n, N ≤ n → δ < f n := by
  obtain ⟨δ, hδ, N, hN⟩ := exists_gap_of_mk_lt_mk h
  refine ⟨δ, hδ, N, fun n hn => ?_⟩
  have hgap : 0 + δ < f n := hN n n hn hn
  grind only

/-- There is a rational between any two real numbers. -/
theorem exists_rat_btwn (h : x < y) : ∃ q : Rat, x < ofRat q ∧ ofRat q < y := by
  cases x with | mk f hf =>
  cases y with | mk g hg =>
  obtain ⟨δ, hδ, N₁, hgap⟩ := exists_gap_of_mk_lt_mk h
  obtain ⟨N₂, hnear⟩ := hf (δ / 3) (by grind only)
  let N := max N₁ N₂
  have hthird : 0 < δ / 3 := by grind only
  refine ⟨f N + 2 * δ / 3, mk_lt_mk_of_gap hthird N ?_, mk_lt_mk_of_gap hthird N ?_⟩
  · intro n hn
    have hfn := hnear n N (by omega) (by omega)
    grind only
  · intro n hn
    have hgn := hgap n N (by omega) (by omega)
    grind only

/-- Every real number is below some rational. -/
theorem exists_rat_gt (x : ℝ) : ∃ q : Rat, x < ofRat q := by
  cases x with | mk f hf =>
  obtain ⟨B, -, N, hbound⟩ := hf.exists_bound
  refine ⟨B + 1, mk_lt_mk_of_gap (δ := 1) (by decide) N fun n hn => ?_⟩
  have hfn := hbound n hn
  grind only

/-! ### Order and arithmetic -/

protected theorem add_le_add_right (h : x ≤ y) (z : ℝ) : x + z ≤ y + z := by
  cases x; cases y
  cases z with | mk k hk => exact Below.add h hk

instance : Lean.Grind.OrderedAdd ℝ where
  add_le_left_iff {x y} z := by
    refine ⟨fun h => Real.add_le_add_right h z, fun h => ?_⟩
    have hcancel (w : ℝ) : w + z + -z = w := by grind only
    simpa only [hcancel] using Real.add_le_add_right h (-z)

protected theorem mul_pos (hx : 0 < x) (hy : 0 < y) : 0 < x * y := by
  cases x with | mk f hf =>
  cases y with | mk g hg =>
  obtain ⟨δ, hδ, N₁, h₁⟩ := exists_pos_lt_of_mk_pos hx
  obtain ⟨ε, hε, N₂, h₂⟩ := exists_pos_lt_of_mk_pos hy
  refine mk_lt_mk_of_gap (Rat.mul_pos hδ hε) (max N₁ N₂) fun n hn => ?_
  have hfn := h₁ n (by omega)
  have hgn := h₂ n (by omega)
  have hleft : δ * ε < f n * ε := Rat.mul_lt_mul_of_pos_right hfn hε
  have hright : f n * ε < f n * g n := Rat.mul_lt_mul_of_pos_left hgn (by grind only)
  show 0 + δ * ε ≤ f n * g n
  grind only

protected theorem mul_lt_mul_of_pos_left {z : ℝ} (h : x < y) (hz : 0 < z) : z * x < z * y := by
  have hpos : 0 < z * (y - x) := Real.mul_pos hz (by grind only)
  have hexpand : z * (y - x) = z * y - z * x := by grind only
  rw [hexpand] at hpos
  exact Lean.Grind.OrderedAdd.sub_pos_iff.mp hpos

instance : Lean.Grind.OrderedRing ℝ where
  zero_lt_one := ofRat_lt_ofRat.mpr (by decide)
  mul_lt_mul_of_pos_left := Real.mul_lt_mul_of_pos_left
  mul_lt_mul_of_pos_right {x y z} h hz := by
    rw [Lean.Grind.CommSemiring.mul_comm x, Lean.Grind.CommSemiring.mul_comm y]
    exact Real.mul_lt_mul_of_pos_left h hz

end Bellman.Real
