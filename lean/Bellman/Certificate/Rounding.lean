import Bellman.Certificate.Checker
import Bellman.Foundation.OrderedField

/-!
# The checker's rounding

Each fixed-point operation errs on the side of refusing.

## Main results
* `Numbers.floor_bounds`, `Numbers.le_above`: a number of the certificate, in fixed point.
* `mulDiv_bounds`, `mulHigh_bounds`: the two products.
* `sum_le_of_meanAtMost`: the fixed-point test of a weighted mean implies the exact one.
-/

namespace Bellman.Certificate

theorem of_allFrom {test : Nat → Bool} {i count : Nat} (h : allFrom test i count) (j : Nat)
    (hlow : i ≤ j) (hhigh : j < i + count) : test j := by
  induction count generalizing i with
  | zero => omega
  | succ count ih =>
    rw [allFrom, Bool.and_eq_true] at h
    by_cases hj : j = i
    · exact hj ▸ h.1
    · exact ih h.2 (by omega) (by omega)

/-! ## Products and quotients -/

theorem abs_mul_den (q : Rat) : |q| * q.den = q.num.natAbs := by
  have hden : (0 : Rat) < q.den := Rat.natCast_pos.mpr q.den_pos
  have hq : (q.num : Rat) / q.den = q := by rw [← Rat.mkRat_eq_div, Rat.mkRat_self]
  have hnum : q * q.den = q.num := by grind
  by_cases hsign : 0 ≤ q
  · have habs : (q.num.natAbs : Int) = q.num := Int.natAbs_of_nonneg (Rat.num_nonneg.mpr hsign)
    rw [abs_of_nonneg hsign, hnum, ← Rat.intCast_natCast, habs]
  · have hneg : ¬ 0 ≤ q.num := mt Rat.num_nonneg.mp hsign
    have habs : (q.num.natAbs : Int) = -q.num := by omega
    rw [← Rat.intCast_natCast q.num.natAbs, habs, Rat.intCast_neg]
    grind

/-- Division of natural numbers rounds `m * |q|` down. -/
theorem div_den_bounds (q : Rat) (m : Nat) :
    (m * q.num.natAbs / q.den : Nat) ≤ m * |q| ∧
      m * |q| ≤ (m * q.num.natAbs / q.den : Nat) + 1 := by
  have hden : (0 : Rat) < q.den := Rat.natCast_pos.mpr q.den_pos
  have hlow := Rat.natCast_le_natCast.mpr (Nat.div_mul_le_self (m * q.num.natAbs) q.den)
  have hhigh := Rat.natCast_lt_natCast.mpr (Nat.lt_mul_div_succ (m * q.num.natAbs) q.den_pos)
  simp only [Rat.natCast_mul, Rat.natCast_add, ← abs_mul_den] at hlow hhigh
  exact ⟨le_of_mul_le_mul_right (by grind) hden, le_of_mul_le_mul_right (by grind) hden⟩

theorem mulDiv_eq (m top : Nat) {bottom : Nat} (h : 0 < bottom) :
    mulDiv m top bottom = m * top / bottom := by
  rw [mulDiv, ← Nat.mul_add_div h, ← Nat.mul_assoc, ← Nat.add_mul, Nat.div_add_mod]

theorem mulDiv_bounds {q : Rat} (hq : 0 ≤ q) (m : Nat) :
    mulDiv m q.num.natAbs q.den ≤ m * q ∧ m * q ≤ mulDiv m q.num.natAbs q.den + 1 := by
  have hbounds := div_den_bounds q m
  rwa [abs_of_nonneg hq, ← mulDiv_eq _ _ q.den_pos] at hbounds

theorem Factor.floor_bounds (q : Rat) (m : Nat) :
    (of q).floor m ≤ m * |q| ∧ m * |q| ≤ (of q).floor m + 1 := by
  have hfloor : (of q).floor m = mulDiv q.num.natAbs m q.den := by
    simp only [floor, of, mulDiv, Nat.mul_comm m]
    split <;> simp [*]
  rw [hfloor, mulDiv_eq _ _ q.den_pos, Nat.mul_comm]
  exact div_den_bounds q m

theorem Factor.floor_one_le {q : Rat} (hq : 0 ≤ q) : (of q).floor 1 ≤ q := by
  have hbounds := floor_bounds q 1
  grind

/-- The words don't overflow. -/
theorem mulHigh_eq (a b : Nat) : mulHigh a b = mulHighNat a b := by
  unfold mulHigh
  split
  case isFalse => rfl
  case isTrue h =>
    simp only [half] at h
    have ha : a.toUInt64.toNat = a := UInt64.toNat_ofNat_of_lt' (by unfold UInt64.size; omega)
    have hb : b.toUInt64.toNat = b := UInt64.toNat_ofNat_of_lt' (by unfold UInt64.size; omega)
    have hhalf : (1073741824 : UInt64).toNat = 1073741824 := rfl
    have hhigh : a / 1073741824 * (b / 1073741824) ≤ 2147483648 * 4294967295 :=
      Nat.mul_le_mul (by omega) h.2
    have hleft : a / 1073741824 * (b % 1073741824) ≤ 2147483648 * 1073741824 :=
      Nat.mul_le_mul (by omega) (by omega)
    have hright : a % 1073741824 * (b / 1073741824) ≤ 1073741824 * 4294967295 :=
      Nat.mul_le_mul (by omega) h.2
    simp only [mulHighWord, mulHighNat, half, UInt64.toNat_add, UInt64.toNat_mul, UInt64.toNat_div,
      UInt64.toNat_mod, ha, hb, hhalf]
    generalize a / 1073741824 * (b / 1073741824) = high at *
    generalize a / 1073741824 * (b % 1073741824) = left at *
    generalize a % 1073741824 * (b / 1073741824) = right at *
    omega

theorem mulHigh_bounds (a b : Nat) :
    mulHigh a b * 2 ^ 60 ≤ a * b ∧ a * b ≤ (mulHigh a b + 2) * 2 ^ 60 := by
  have hproduct := congr (congrArg Nat.mul (Nat.div_add_mod a 1073741824))
    (Nat.div_add_mod b 1073741824)
  have hsmall : a % 1073741824 * (b % 1073741824) ≤ 1073741824 * 1073741824 :=
    Nat.mul_le_mul (by omega) (by omega)
  simp only [mulHigh_eq, mulHighNat, half, Nat.mul_eq] at hproduct ⊢
  generalize a / 1073741824 = a₁, a % 1073741824 = a₀ at *
  generalize b / 1073741824 = b₁, b % 1073741824 = b₀ at *
  have hexpand : a * b = 2 ^ 60 * (a₁ * b₁) + 2 ^ 30 * (a₁ * b₀ + a₀ * b₁) + a₀ * b₀ := by
    rw [← hproduct]
    grind
  omega

/-- The size of `m * q`, as `Factor.above` rounds it. -/
theorem Factor.size_bounds (q : Rat) (m : Nat) :
    (m * (of q).whole + mulHigh m (of q).part : Nat) ≤ m * |q| ∧
      m * |q| ≤ (m * (of q).whole + mulHigh m (of q).part : Nat) + (m / half / half : Nat) + 3 := by
  have hdigits : 2 ^ 60 * q.num.natAbs / q.den = (of q).whole * 2 ^ 60 + (of q).part := by
    rw [Nat.mul_comm, ← mulDiv_eq _ _ q.den_pos]
    rfl
  obtain ⟨hlow, hhigh⟩ := div_den_bounds q (2 ^ 60)
  rw [hdigits] at hlow hhigh
  have hmlow := mul_le_mul_of_nonneg_left hlow (Rat.natCast_nonneg (a := m))
  have hmhigh := mul_le_mul_of_nonneg_left hhigh (Rat.natCast_nonneg (a := m))
  have hbelow := Rat.natCast_le_natCast.mpr (mulHigh_bounds m (of q).part).1
  have habove := Rat.natCast_le_natCast.mpr (mulHigh_bounds m (of q).part).2
  have hm := Rat.natCast_lt_natCast.mpr (Nat.lt_mul_div_succ m (b := 2 ^ 60) (by decide))
  rw [Nat.div_div_eq_div_mul, show half * half = 2 ^ 60 by decide]
  generalize m / 2 ^ 60 = excess at *
  simp only [Rat.natCast_mul, Rat.natCast_add, Rat.natCast_pow] at hmlow hmhigh hbelow habove hm ⊢
  clear hdigits hlow hhigh
  generalize |q| = size at *
  grind

theorem Factor.le_above (q : Rat) (offset m : Nat) : offset + m * q ≤ (of q).above offset m := by
  have hbounds := size_bounds q m
  simp only [above]
  generalize m * (of q).whole + mulHigh m (of q).part = size, m / half / half = excess at *
  by_cases hsign : q < 0
  · have hsub : offset ≤ offset - size + size := by omega
    have hcast := Rat.natCast_le_natCast.mpr hsub
    rw [Rat.natCast_add] at hcast
    rw [if_pos (by simpa [of] using hsign)]
    rw [abs_of_nonpos (le_of_lt hsign)] at hbounds
    grind
  · rw [if_neg (by simpa [of] using hsign), Rat.natCast_add, Rat.natCast_add, Rat.natCast_add]
    rw [abs_of_nonneg (not_lt.mp hsign)] at hbounds
    grind

/-! ## The certificate's numbers -/

theorem Numbers.factor_factors (x : Numbers) (q : Rat) (i : Nat) :
    x.factor (x.factors q) i = Factor.of (x.table.getD (x.code.get i) 0 * q) := by
  by_cases h : x.code.get i < x.table.size
  · simp [factor, factors, h]
  · simp [factor, factors, h, Factor.of, Factor.zero]

theorem Numbers.le_above (x : Numbers) (q : Rat) (offset i : Nat) :
    offset + x.get i * q ≤ x.above (x.factors q) offset i := by
  rw [above, factor_factors, get, Rat.mul_assoc]
  exact Factor.le_above _ _ _

theorem Numbers.get_nonneg {x : Numbers} (h : ∀ q ∈ x.table.toList, 0 ≤ q) (i : Nat) :
    0 ≤ x.get i := by
  refine Rat.mul_nonneg Rat.natCast_nonneg ?_
  by_cases hcode : x.code.get i < x.table.size
  · simpa [hcode] using h x.table[x.code.get i] (by simp)
  · simp [hcode]

theorem Numbers.floor_bounds (x : Numbers) {q : Rat} {i : Nat} (h : 0 ≤ x.get i * q) :
    (x.factor (x.factors q) i).floor (x.mantissa.get i) ≤ x.get i * q ∧
      x.get i * q ≤ (x.factor (x.factors q) i).floor (x.mantissa.get i) + 1 := by
  rw [factor_factors, ← abs_of_nonneg h, get, Rat.mul_assoc, abs_mul_of_nonneg Rat.natCast_nonneg]
  exact Factor.floor_bounds _ _

/-! ## Weighted means -/

/-- What `meanAtMost` shows of exact weights `w` and terms `x`, from any point of its loop. -/
theorem sum_le_of_meanAtMost {weight term : Nat → Nat} {w x : Nat → Rat} {limit : Nat}
    (hw : ∀ j, weight j ≤ w j ∧ w j ≤ weight j + 1) {count i total mass : Nat}
    (hx : ∀ j, i ≤ j → j < i + count → x j ≤ term j)
    (h : meanAtMost weight term limit i total mass count) :
    0 < mass + ((List.range' i count).map w).sum ∧
      total * 2 ^ 60 + ((List.range' i count).map fun j => w j * x j).sum
        ≤ (mass + ((List.range' i count).map w).sum) * limit := by
  induction count generalizing i total mass with
  | zero =>
    simp only [meanAtMost, Bool.and_eq_true, decide_eq_true_eq] at h
    have hround := (mulHigh_bounds mass limit).1
    have hcast := Rat.natCast_le_natCast.mpr (Nat.le_trans (Nat.mul_le_mul_right _ h.2) hround)
    have hmass := Rat.natCast_pos.mpr h.1
    simp only [Rat.natCast_mul, Rat.natCast_pow] at hcast
    simp only [List.range'_zero, List.map_nil, List.sum_nil]
    grind
  | succ count ih =>
    have hrest := ih (fun j _ _ => hx j (by omega) (by omega)) h
    have hround := Rat.natCast_le_natCast.mpr (mulHigh_bounds (weight i + 1) (term i)).2
    have hterm : w i * x i ≤ (weight i + 1) * term i :=
      le_trans
        (mul_le_mul_of_nonneg_left (hx i (by omega) (by omega))
          (le_trans Rat.natCast_nonneg (hw i).1))
        (mul_le_mul_of_nonneg_right (hw i).2 Rat.natCast_nonneg)
    have hlimit : (weight i : Rat) * limit ≤ w i * limit :=
      mul_le_mul_of_nonneg_right (hw i).1 Rat.natCast_nonneg
    have hweight := (hw i).1
    simp only [Rat.natCast_mul, Rat.natCast_add, Rat.natCast_pow] at hrest hround
    simp only [List.range'_succ, List.map_cons, List.sum_cons]
    clear ih hw hx h
    grind

end Bellman.Certificate
