/-!
# Ordered fields

Every result of the library is stated over an ordered field `K`. It therefore holds for the real
numbers, and the same definitions compute at `Rat`.

## Definitions
* `OrderedField K`: a field with a compatible, decidable linear order.
* `Archimedean K`: every element lies below a natural number.
* `Complete K`: every non-empty set with an upper bound has a least one.
* `abs x`, written `|x|`.

## Proving inequalities
`grind` proves ring identities and linear inequalities, and splits cases on `max`, `min` and `|x|`.
It does not multiply inequalities: for that, use the lemmas below, which have Mathlib's names.
-/

namespace Bellman

open Lean.Grind in
/-- A field with a decidable linear order that addition and multiplication respect. -/
class OrderedField (K : Type) extends Field K, LE K, LT K, Max K, Min K,
    Std.IsLinearOrder K, Std.LawfulOrderLT K, OrderedRing K where
  /-- Comparisons are decidable, so that maxima compute. -/
  [decidableLE : DecidableLE K]
  protected max_def : ∀ a b : K, max a b = if a ≤ b then b else a
  protected min_def : ∀ a b : K, min a b = if a ≤ b then a else b

attribute [instance_reducible, instance 100] OrderedField.decidableLE
attribute [instance 100] OrderedField.toField OrderedField.toLE OrderedField.toLT
  OrderedField.toMax OrderedField.toMin
attribute [instance 100] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast

instance : OrderedField Rat where
  max_def _ _ := rfl
  min_def _ _ := rfl

/-- No element is infinitely large. -/
class Archimedean (K : Type) [OrderedField K] : Prop where
  exists_nat_gt : ∀ x : K, ∃ n : Nat, x < (n : K)

/-- Every non-empty set that is bounded above has a least upper bound. -/
class Complete (K : Type) [OrderedField K] : Prop where
  exists_isLUB : ∀ P : K → Prop, (∃ x, P x) → (∃ b, ∀ x, P x → x ≤ b) →
    ∃ l, (∀ x, P x → x ≤ l) ∧ ∀ b, (∀ x, P x → x ≤ b) → l ≤ b

export Archimedean (exists_nat_gt)
export Complete (exists_isLUB)

/-! ## The order -/

section Preorder
variable {α : Type} [LE α]

@[simp] theorem le_refl [Std.IsPreorder α] (a : α) : a ≤ a := Std.le_refl a

theorem le_rfl [Std.IsPreorder α] {a : α} : a ≤ a := le_refl a

theorem le_of_eq [Std.IsPreorder α] {a b : α} (h : a = b) : a ≤ b := h ▸ le_rfl

theorem le_trans [Std.IsPreorder α] {a b c : α} (hab : a ≤ b) (hbc : b ≤ c) : a ≤ c :=
  Std.le_trans hab hbc

theorem le_antisymm [Std.IsPartialOrder α] {a b : α} (hab : a ≤ b) (hba : b ≤ a) : a = b :=
  Std.le_antisymm hab hba

end Preorder

variable {K : Type} [OrderedField K] {a b c d : K}

instance (priority := 100) : DecidableLT K := fun a b =>
  decidable_of_iff (¬ b ≤ a) (by grind)

instance (priority := 100) : DecidableEq K := fun a b =>
  decidable_of_iff (a ≤ b ∧ b ≤ a) (by grind)

instance (priority := 100) : Inhabited K := ⟨0⟩

theorem le_of_lt (h : a < b) : a ≤ b := by grind
theorem ne_of_lt (h : a < b) : a ≠ b := by grind
theorem ne_of_gt (h : a < b) : b ≠ a := by grind
theorem lt_irrefl (a : K) : ¬ a < a := by grind
theorem lt_trans (hab : a < b) (hbc : b < c) : a < c := by grind
theorem lt_of_le_of_lt (hab : a ≤ b) (hbc : b < c) : a < c := by grind
theorem lt_of_lt_of_le (hab : a < b) (hbc : b ≤ c) : a < c := by grind
theorem not_le : ¬ a ≤ b ↔ b < a := by grind
theorem not_lt : ¬ a < b ↔ b ≤ a := by grind
theorem le_total (a b : K) : a ≤ b ∨ b ≤ a := by grind
theorem lt_or_eq_of_le (h : a ≤ b) : a < b ∨ a = b := by grind
theorem zero_lt_one : (0 : K) < 1 := by grind
theorem zero_le_one : (0 : K) ≤ 1 := by grind

instance : Trans (α := K) (· ≤ ·) (· < ·) (· < ·) := ⟨lt_of_le_of_lt⟩
instance : Trans (α := K) (· < ·) (· ≤ ·) (· < ·) := ⟨lt_of_lt_of_le⟩
instance : Trans (α := K) (· < ·) (· < ·) (· < ·) := ⟨lt_trans⟩

/-! ## Algebra -/

theorem add_comm (a b : K) : a + b = b + a := by grind
theorem add_assoc (a b c : K) : a + b + c = a + (b + c) := by grind
theorem mul_comm (a b : K) : a * b = b * a := by grind
theorem mul_assoc (a b c : K) : a * b * c = a * (b * c) := by grind
theorem mul_left_comm (a b c : K) : a * (b * c) = b * (a * c) := by grind
theorem mul_add (a b c : K) : a * (b + c) = a * b + a * c := by grind
theorem add_mul (a b c : K) : (a + b) * c = a * c + b * c := by grind
theorem mul_sub (a b c : K) : a * (b - c) = a * b - a * c := by grind
theorem sub_mul (a b c : K) : (a - b) * c = a * c - b * c := by grind
theorem mul_neg (a b : K) : a * -b = -(a * b) := by grind
theorem neg_mul (a b : K) : -a * b = -(a * b) := by grind
theorem neg_sub (a b : K) : -(a - b) = b - a := by grind
theorem sub_eq_add_neg (a b : K) : a - b = a + -b := by grind
theorem div_eq_mul_inv (a b : K) : a / b = a * b⁻¹ := Lean.Grind.Field.div_eq_mul_inv a b
theorem div_mul_cancel (a : K) (hb : b ≠ 0) : a / b * b = a := by grind
theorem mul_div_cancel (a : K) (hb : b ≠ 0) : b * (a / b) = a := by grind
theorem sub_eq_zero : a - b = 0 ↔ a = b := by grind
theorem mul_eq_zero : a * b = 0 ↔ a = 0 ∨ b = 0 := by grind
@[simp] theorem add_zero (a : K) : a + 0 = a := by grind
@[simp] theorem zero_add (a : K) : 0 + a = a := by grind
@[simp] theorem sub_zero (a : K) : a - 0 = a := by grind
@[simp] theorem zero_sub (a : K) : 0 - a = -a := by grind
@[simp] theorem sub_self (a : K) : a - a = 0 := by grind
@[simp] theorem neg_zero : -(0 : K) = 0 := by grind
@[simp] theorem neg_neg (a : K) : - -a = a := by grind
@[simp] theorem mul_zero (a : K) : a * 0 = 0 := by grind
@[simp] theorem zero_mul (a : K) : 0 * a = 0 := by grind
@[simp] theorem mul_one (a : K) : a * 1 = a := by grind
@[simp] theorem one_mul (a : K) : 1 * a = a := by grind
@[simp] theorem zero_div (a : K) : 0 / a = 0 := by grind
@[simp] theorem div_one (a : K) : a / 1 = a := by grind
@[simp] theorem pow_zero (a : K) : a ^ 0 = 1 := Lean.Grind.Semiring.pow_zero a
@[simp] theorem pow_one (a : K) : a ^ 1 = a := by grind
theorem pow_two (a : K) : a ^ 2 = a * a := by grind
theorem pow_succ (a : K) (n : Nat) : a ^ (n + 1) = a ^ n * a := Lean.Grind.Semiring.pow_succ a n
theorem pow_succ' (a : K) (n : Nat) : a ^ (n + 1) = a * a ^ n := by rw [pow_succ, mul_comm]

theorem pow_add (a : K) (m n : Nat) : a ^ (m + n) = a ^ m * a ^ n :=
  Lean.Grind.Semiring.pow_add a m n

theorem mul_pow (a b : K) (n : Nat) : (a * b) ^ n = a ^ n * b ^ n :=
  Lean.Grind.CommSemiring.mul_pow a b n

theorem pow_mul (a : K) (m n : Nat) : a ^ (m * n) = (a ^ m) ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [Nat.mul_succ, pow_add, ih, pow_succ]

@[simp] theorem one_pow (n : Nat) : (1 : K) ^ n = 1 := Lean.Grind.Semiring.one_pow n

/-! ## Adding and multiplying inequalities -/

theorem add_le_add (hab : a ≤ b) (hcd : c ≤ d) : a + c ≤ b + d := by grind
theorem add_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a + b := by grind
theorem neg_le_neg (h : a ≤ b) : -b ≤ -a := by grind
theorem sub_nonneg : 0 ≤ a - b ↔ b ≤ a := by grind
theorem sub_pos : 0 < a - b ↔ b < a := by grind

theorem mul_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a * b := Lean.Grind.OrderedRing.mul_nonneg ha hb

theorem mul_pos (ha : 0 < a) (hb : 0 < b) : 0 < a * b := Lean.Grind.OrderedRing.mul_pos ha hb

theorem mul_le_mul_of_nonneg_left (h : a ≤ b) (hc : 0 ≤ c) : c * a ≤ c * b :=
  Lean.Grind.OrderedRing.mul_le_mul_of_nonneg_left h hc

theorem mul_le_mul_of_nonneg_right (h : a ≤ b) (hc : 0 ≤ c) : a * c ≤ b * c :=
  Lean.Grind.OrderedRing.mul_le_mul_of_nonneg_right h hc

theorem mul_lt_mul_of_pos_left (h : a < b) (hc : 0 < c) : c * a < c * b :=
  Lean.Grind.OrderedRing.mul_lt_mul_of_pos_left h hc

theorem mul_lt_mul_of_pos_right (h : a < b) (hc : 0 < c) : a * c < b * c :=
  Lean.Grind.OrderedRing.mul_lt_mul_of_pos_right h hc

theorem mul_le_mul (hab : a ≤ b) (hcd : c ≤ d) (hc : 0 ≤ c) (hb : 0 ≤ b) : a * c ≤ b * d :=
  le_trans (mul_le_mul_of_nonneg_right hab hc) (mul_le_mul_of_nonneg_left hcd hb)

theorem le_of_mul_le_mul_left (h : c * a ≤ c * b) (hc : 0 < c) : a ≤ b :=
  not_lt.mp fun hba => not_le.mpr (mul_lt_mul_of_pos_left hba hc) h

theorem le_of_mul_le_mul_right (h : a * c ≤ b * c) (hc : 0 < c) : a ≤ b :=
  not_lt.mp fun hba => not_le.mpr (mul_lt_mul_of_pos_right hba hc) h

theorem mul_le_of_le_one_left (hb : 0 ≤ b) (ha : a ≤ 1) : a * b ≤ b := by
  simpa using mul_le_mul_of_nonneg_right ha hb

theorem mul_le_of_le_one_right (ha : 0 ≤ a) (hb : b ≤ 1) : a * b ≤ a := by
  simpa using mul_le_mul_of_nonneg_left hb ha

theorem sq_nonneg (a : K) : 0 ≤ a ^ 2 := Lean.Grind.OrderedRing.sq_nonneg

theorem mul_self_nonneg (a : K) : 0 ≤ a * a := pow_two a ▸ sq_nonneg a

/-! ## Division -/

theorem inv_pos : 0 < a⁻¹ ↔ 0 < a := Lean.Grind.Field.IsOrdered.inv_pos_iff

theorem inv_nonneg : 0 ≤ a⁻¹ ↔ 0 ≤ a := Lean.Grind.Field.IsOrdered.inv_nonneg_iff

theorem div_pos (ha : 0 < a) (hb : 0 < b) : 0 < a / b :=
  div_eq_mul_inv a b ▸ mul_pos ha (inv_pos.mpr hb)

theorem div_nonneg (ha : 0 ≤ a) (hb : 0 ≤ b) : 0 ≤ a / b :=
  div_eq_mul_inv a b ▸ mul_nonneg ha (inv_nonneg.mpr hb)

theorem mul_le_mul_iff_of_pos_right (hc : 0 < c) : a * c ≤ b * c ↔ a ≤ b :=
  ⟨fun h => le_of_mul_le_mul_right h hc, fun h => mul_le_mul_of_nonneg_right h (le_of_lt hc)⟩

theorem div_le_iff (hc : 0 < c) : a / c ≤ b ↔ a ≤ b * c := by
  rw [← mul_le_mul_iff_of_pos_right hc, div_mul_cancel a (ne_of_gt hc)]

theorem le_div_iff (hc : 0 < c) : a ≤ b / c ↔ a * c ≤ b := by
  rw [← mul_le_mul_iff_of_pos_right hc, div_mul_cancel b (ne_of_gt hc)]

theorem div_lt_iff (hc : 0 < c) : a / c < b ↔ a < b * c := by
  rw [← not_le, le_div_iff hc, not_le]

theorem lt_div_iff (hc : 0 < c) : a < b / c ↔ a * c < b := by
  rw [← not_le, div_le_iff hc, not_le]

theorem div_le_div_of_nonneg_right (h : a ≤ b) (hc : 0 ≤ c) : a / c ≤ b / c := by
  rw [div_eq_mul_inv, div_eq_mul_inv]
  exact mul_le_mul_of_nonneg_right h (inv_nonneg.mpr hc)

theorem div_le_div_of_nonneg_left (ha : 0 ≤ a) (hc : 0 < c) (h : c ≤ b) : a / b ≤ a / c := by
  have hb : 0 < b := lt_of_lt_of_le hc h
  rw [le_div_iff hc]
  calc a / b * c ≤ a / b * b := mul_le_mul_of_nonneg_left h (div_nonneg ha (le_of_lt hb))
    _ = a := div_mul_cancel a (ne_of_gt hb)

/-! ## Powers -/

theorem pow_nonneg (ha : 0 ≤ a) (n : Nat) : 0 ≤ a ^ n := by
  induction n with
  | zero => simpa using zero_le_one
  | succ n ih => exact pow_succ a n ▸ mul_nonneg ih ha

theorem pow_pos (ha : 0 < a) (n : Nat) : 0 < a ^ n := by
  induction n with
  | zero => simpa using zero_lt_one
  | succ n ih => exact pow_succ a n ▸ mul_pos ih ha

theorem pow_le_pow_left (ha : 0 ≤ a) (hab : a ≤ b) (n : Nat) : a ^ n ≤ b ^ n := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [pow_succ, pow_succ]
    exact mul_le_mul ih hab ha (pow_nonneg (le_trans ha hab) n)

theorem pow_le_one (h0 : 0 ≤ a) (h1 : a ≤ 1) (n : Nat) : a ^ n ≤ 1 := by
  simpa using pow_le_pow_left h0 h1 n

theorem pow_lt_one (h0 : 0 ≤ a) (h1 : a < 1) {n : Nat} (hn : n ≠ 0) : a ^ n < 1 := by
  obtain ⟨m, rfl⟩ := Nat.exists_eq_succ_of_ne_zero hn
  rw [pow_succ]
  exact lt_of_le_of_lt (mul_le_of_le_one_left h0 (pow_le_one h0 (le_of_lt h1) m)) h1

theorem pow_le_pow_of_le_one (h0 : 0 ≤ a) (h1 : a ≤ 1) {m n : Nat} (h : m ≤ n) :
    a ^ n ≤ a ^ m := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  rw [pow_add]
  exact mul_le_of_le_one_right (pow_nonneg h0 m) (pow_le_one h0 h1 k)

/-! ## Maximum, minimum and absolute value -/

@[grind =] theorem max_def (a b : K) : max a b = if a ≤ b then b else a := OrderedField.max_def a b
@[grind =] theorem min_def (a b : K) : min a b = if a ≤ b then a else b := OrderedField.min_def a b

theorem le_max_left (a b : K) : a ≤ max a b := by grind
theorem le_max_right (a b : K) : b ≤ max a b := by grind
theorem max_le (ha : a ≤ c) (hb : b ≤ c) : max a b ≤ c := by grind
theorem min_le_left (a b : K) : min a b ≤ a := by grind
theorem min_le_right (a b : K) : min a b ≤ b := by grind
theorem le_min (ha : c ≤ a) (hb : c ≤ b) : c ≤ min a b := by grind
theorem lt_min (ha : c < a) (hb : c < b) : c < min a b := by grind

/-- The absolute value, written `|a|`. -/
def abs (a : K) : K := if 0 ≤ a then a else -a

@[inherit_doc abs]
macro:max atomic("|" noWs) a:term noWs "|" : term => `(abs $a)

/-- Prints `abs a` as `|a|`. -/
@[app_unexpander abs] def abs.unexpander : Lean.PrettyPrinter.Unexpander
  | `($_ $a) =>
    match a with
    | `(|$_|) | `(-$_) => `(|($a)|)
    | _ => `(|$a|)
  | _ => throw ()

@[grind =] theorem abs_def (a : K) : |a| = if 0 ≤ a then a else -a := rfl

theorem abs_of_nonneg (h : 0 ≤ a) : |a| = a := by grind
theorem abs_of_pos (h : 0 < a) : |a| = a := by grind
theorem abs_of_nonpos (h : a ≤ 0) : |a| = -a := by grind
theorem abs_nonneg (a : K) : 0 ≤ |a| := by grind
theorem le_abs_self (a : K) : a ≤ |a| := by grind
theorem neg_abs_le (a : K) : -|a| ≤ a := by grind
theorem abs_le : |a| ≤ b ↔ -b ≤ a ∧ a ≤ b := by grind
theorem abs_lt : |a| < b ↔ -b < a ∧ a < b := by grind
theorem abs_sub_le_iff : |a - b| ≤ c ↔ a - b ≤ c ∧ b - a ≤ c := by grind
theorem abs_eq_zero : |a| = 0 ↔ a = 0 := by grind
theorem abs_pos : 0 < |a| ↔ a ≠ 0 := by grind
theorem abs_sub_comm (a b : K) : |a - b| = |b - a| := by grind
theorem abs_add_le (a b : K) : |a + b| ≤ |a| + |b| := by grind
theorem abs_sub_le (a b c : K) : |a - c| ≤ |a - b| + |b - c| := by grind
@[simp] theorem abs_zero : |(0 : K)| = 0 := by grind
@[simp] theorem abs_one : |(1 : K)| = 1 := by grind
@[simp] theorem abs_neg (a : K) : |(-a)| = |a| := by grind
@[simp] theorem abs_abs (a : K) : |(|a|)| = |a| := abs_of_nonneg (abs_nonneg a)

theorem abs_mul_of_nonneg (ha : 0 ≤ a) (b : K) : |a * b| = a * |b| := by
  rcases le_total 0 b with hb | hb
  · rw [abs_of_nonneg hb, abs_of_nonneg (mul_nonneg ha hb)]
  · have hab : a * b ≤ 0 := by simpa using mul_le_mul_of_nonneg_left hb ha
    rw [abs_of_nonpos hb, abs_of_nonpos hab, mul_neg]

theorem abs_mul (a b : K) : |a * b| = |a| * |b| := by
  rcases le_total 0 a with ha | ha
  · rw [abs_mul_of_nonneg ha, abs_of_nonneg ha]
  · have hneg : 0 ≤ -a := by simpa using neg_le_neg ha
    rw [abs_of_nonpos ha, ← abs_mul_of_nonneg hneg, neg_mul, abs_neg]

theorem abs_pow (a : K) (n : Nat) : |a ^ n| = |a| ^ n := by
  induction n with
  | zero => simp
  | succ n ih => rw [pow_succ, pow_succ, abs_mul, ih]

theorem sq_abs (a : K) : |a| ^ 2 = a ^ 2 := by
  rw [← abs_pow, abs_of_nonneg (sq_nonneg a)]

theorem sq_le_sq_of_abs_le (h : |a| ≤ b) : a ^ 2 ≤ b ^ 2 :=
  sq_abs a ▸ pow_le_pow_left (abs_nonneg a) h 2

/-! ## Natural numbers in the field -/

@[simp] theorem natCast_zero : ((0 : Nat) : K) = 0 := Lean.Grind.Semiring.natCast_zero
@[simp] theorem natCast_one : ((1 : Nat) : K) = 1 := Lean.Grind.Semiring.natCast_one

@[simp] theorem natCast_add (m n : Nat) : ((m + n : Nat) : K) = m + n :=
  Lean.Grind.Semiring.natCast_add m n

@[simp] theorem natCast_mul (m n : Nat) : ((m * n : Nat) : K) = m * n :=
  Lean.Grind.Semiring.natCast_mul m n

theorem natCast_succ (n : Nat) : ((n + 1 : Nat) : K) = n + 1 := by simp

theorem natCast_nonneg (n : Nat) : 0 ≤ (n : K) := by
  induction n with
  | zero => simp
  | succ n ih => exact natCast_succ (K := K) n ▸ add_nonneg ih zero_le_one

theorem natCast_le_natCast {m n : Nat} (h : m ≤ n) : (m : K) ≤ n := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le h
  simpa using add_le_add (le_refl (m : K)) (natCast_nonneg k)

theorem natCast_lt_natCast {m n : Nat} (h : m < n) : (m : K) < n := by
  have hsucc : (m : K) + 1 ≤ n := natCast_succ (K := K) m ▸ natCast_le_natCast h
  grind

theorem natCast_pos {n : Nat} (h : 0 < n) : 0 < (n : K) := by
  simpa using natCast_lt_natCast (K := K) h

instance : Archimedean Rat where
  exists_nat_gt x := by
    refine ⟨(x.floor + 1).toNat, lt_of_lt_of_le (Rat.lt_floor_add_one x) ?_⟩
    exact Rat.intCast_le_intCast.mpr (Int.self_le_toNat _)

/-- A complete field is Archimedean: the naturals can have no least upper bound. -/
instance (priority := 100) Complete.toArchimedean [Complete K] : Archimedean K where
  exists_nat_gt x := Classical.byContradiction fun hx => by
    have hbound : ∀ y : K, (∃ n : Nat, y = n) → y ≤ x := by
      rintro _ ⟨n, rfl⟩
      exact not_lt.mp fun h => hx ⟨n, h⟩
    obtain ⟨l, hupper, hleast⟩ := exists_isLUB _ ⟨_, 0, rfl⟩ ⟨x, hbound⟩
    have hlower : l ≤ l - 1 := by
      apply hleast
      rintro _ ⟨n, rfl⟩
      have hsucc : (n : K) + 1 ≤ l := hupper _ ⟨n + 1, (natCast_succ n).symm⟩
      grind
    grind

end Bellman
