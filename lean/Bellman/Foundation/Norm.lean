import Bellman.Foundation.Function
import Bellman.Foundation.Max

/-!
# The sup norm

`‖x‖` is `|x|` for a number, and `⨆ s, ‖V s‖` for a function on a finite type. So one notation
covers `V : S → K`, `Q : S → A → K` and `R : S → A → S → K`.

## Definitions
* `Norm K X`: the notation `‖x‖`.
* `NormedGroup K X`: its laws, which hold for `K` and pass from `X` to `S → X`.

## Main results
* `abs_le_norm` and `norm_le_of_abs_le` pass between a norm and the values of a function.
  The variants ending in `₂` and `₃` do so for two and three arguments.
* `norm_add_le` and `norm_sub_le_norm_sub_add_norm_sub` are the triangle inequality.
-/

namespace Bellman

open Lean.Grind (AddCommGroup AddCommMonoid)

/-- A type whose elements have a size in `K`. -/
class Norm (K : outParam Type) (X : Type) where
  /-- The sup norm, written `‖x‖`. -/
  norm : X → K

export Norm (norm)

@[inherit_doc] notation:max "‖" x "‖" => norm x

/-- A commutative group with a norm. -/
class NormedGroup (K : outParam Type) [OrderedField K] (X : Type)
    extends AddCommGroup X, Norm K X where
  norm_nonneg : ∀ x : X, 0 ≤ ‖x‖
  norm_eq_zero : ∀ {x : X}, ‖x‖ = 0 ↔ x = 0
  norm_neg : ∀ x : X, ‖-x‖ = ‖x‖
  norm_add_le : ∀ x y : X, ‖x + y‖ ≤ ‖x‖ + ‖y‖

attribute [instance 50] NormedGroup.toAddCommGroup NormedGroup.toNorm

export NormedGroup (norm_nonneg norm_eq_zero norm_neg norm_add_le)

variable {K X S A B : Type} [OrderedField K] [Fintype S] [Fintype A] [Fintype B] {c : K}

instance : Norm K K := ⟨abs⟩

instance [Norm K X] : Norm K (S → X) := ⟨fun V => ⨆ s, ‖V s‖⟩

@[simp] theorem norm_eq_abs (x : K) : ‖x‖ = |x| := rfl

theorem norm_def (V : S → K) : ‖V‖ = ⨆ s, |V s| := rfl

theorem norm_def₂ (Q : S → A → K) : ‖Q‖ = ⨆ s, ⨆ a, |Q s a| := rfl

/-! ## Norms and values -/

theorem norm_apply_le_norm [Norm K X] (V : S → X) (s : S) : ‖V s‖ ≤ ‖V‖ := le_iSup (‖V ·‖) s

theorem abs_le_norm (V : S → K) (s : S) : |V s| ≤ ‖V‖ := norm_apply_le_norm V s

theorem abs_le_norm₂ (Q : S → A → K) (s : S) (a : A) : |Q s a| ≤ ‖Q‖ :=
  le_trans (abs_le_norm (Q s) a) (norm_apply_le_norm Q s)

theorem abs_le_norm₃ (R : S → A → B → K) (s : S) (a : A) (b : B) : |R s a b| ≤ ‖R‖ :=
  le_trans (abs_le_norm₂ (R s) a b) (norm_apply_le_norm R s)

theorem le_norm (V : S → K) (s : S) : V s ≤ ‖V‖ := le_trans (le_abs_self _) (abs_le_norm V s)

theorem abs_sub_le_norm (V W : S → K) (s : S) : |V s - W s| ≤ ‖V - W‖ := abs_le_norm (V - W) s

theorem abs_sub_le_norm₂ (Q Q' : S → A → K) (s : S) (a : A) : |Q s a - Q' s a| ≤ ‖Q - Q'‖ :=
  abs_le_norm₂ (Q - Q') s a

variable [Nonempty S] [Nonempty A] [Nonempty B]

theorem pi_norm_le_iff [Norm K X] {V : S → X} : ‖V‖ ≤ c ↔ ∀ s, ‖V s‖ ≤ c := iSup_le_iff

theorem pi_norm_lt_iff [Norm K X] {V : S → X} : ‖V‖ < c ↔ ∀ s, ‖V s‖ < c := iSup_lt_iff

theorem norm_le_of_abs_le {V : S → K} (h : ∀ s, |V s| ≤ c) : ‖V‖ ≤ c := iSup_le h

theorem norm_le_of_abs_le₂ {Q : S → A → K} (h : ∀ s a, |Q s a| ≤ c) : ‖Q‖ ≤ c :=
  iSup_le fun s => norm_le_of_abs_le (h s)

theorem norm_le_of_abs_le₃ {R : S → A → B → K} (h : ∀ s a b, |R s a b| ≤ c) : ‖R‖ ≤ c :=
  iSup_le fun s => norm_le_of_abs_le₂ (h s)

theorem exists_abs_eq_norm (V : S → K) : ∃ s, |V s| = ‖V‖ := exists_eq_iSup fun s => |V s|

@[simp] theorem norm_const [Norm K X] (x : X) : ‖fun _ : S => x‖ = ‖x‖ := iSup_const ‖x‖

theorem norm_smul (c : K) (V : S → K) : ‖c • V‖ = |c| * ‖V‖ := by
  rw [norm_def, norm_def, mul_iSup (abs_nonneg c)]
  exact iSup_congr fun s => abs_mul c (V s)

theorem span_le_two_mul_norm (V : S → K) : span V ≤ 2 * ‖V‖ := by
  refine span_le fun s t => ?_
  have hs := abs_le.mp (abs_le_norm V s)
  have ht := abs_le.mp (abs_le_norm V t)
  grind

/-! ## The laws of a norm -/

instance : NormedGroup K K where
  norm_nonneg := abs_nonneg
  norm_eq_zero := abs_eq_zero
  norm_neg := abs_neg
  norm_add_le := abs_add_le

variable [NormedGroup K X]

@[simp] theorem norm_zero : ‖(0 : X)‖ = 0 := norm_eq_zero.mpr rfl

instance : NormedGroup K (S → X) where
  add_zero V := funext fun s => AddCommMonoid.add_zero (V s)
  add_comm V W := funext fun s => AddCommMonoid.add_comm (V s) (W s)
  add_assoc U V W := funext fun s => AddCommMonoid.add_assoc (U s) (V s) (W s)
  neg_add_cancel V := funext fun s => AddCommGroup.neg_add_cancel (V s)
  sub_eq_add_neg V W := funext fun s => AddCommGroup.sub_eq_add_neg (V s) (W s)
  norm_nonneg V := le_iSup_of_le Classical.ofNonempty (norm_nonneg (V _))
  norm_eq_zero {V} := by
    constructor
    · intro h
      funext s
      exact norm_eq_zero.mp (le_antisymm (h ▸ norm_apply_le_norm V s) (norm_nonneg _))
    · rintro rfl
      exact (norm_const (0 : X)).trans norm_zero
  norm_neg V := iSup_congr fun s => norm_neg (V s)
  norm_add_le V W := le_trans (iSup_mono fun s => norm_add_le (V s) (W s)) (iSup_add_le _ _)

theorem norm_sub_eq_zero_iff {x y : X} : ‖x - y‖ = 0 ↔ x = y :=
  norm_eq_zero.trans AddCommGroup.sub_eq_zero_iff

theorem eq_of_norm_sub_le_zero {x y : X} (h : ‖x - y‖ ≤ 0) : x = y :=
  norm_sub_eq_zero_iff.mp (le_antisymm h (norm_nonneg _))

@[simp] theorem norm_sub_self (x : X) : ‖x - x‖ = 0 := norm_sub_eq_zero_iff.mpr rfl

theorem norm_sub_rev (x y : X) : ‖x - y‖ = ‖y - x‖ := by
  rw [← norm_neg, AddCommGroup.neg_sub]

@[simp] theorem norm_sub_zero (x : X) : ‖x - 0‖ = ‖x‖ := by
  rw [AddCommGroup.sub_eq_add_neg, AddCommGroup.neg_zero, AddCommMonoid.add_zero]

@[simp] theorem norm_zero_sub (x : X) : ‖0 - x‖ = ‖x‖ := by rw [norm_sub_rev, norm_sub_zero]

theorem norm_sub_le (x y : X) : ‖x - y‖ ≤ ‖x‖ + ‖y‖ := by
  rw [AddCommGroup.sub_eq_add_neg, ← norm_neg y]
  exact norm_add_le x (-y)

theorem norm_sub_le_norm_sub_add_norm_sub (x y z : X) : ‖x - z‖ ≤ ‖x - y‖ + ‖y - z‖ := by
  have hsplit : x - z = (x - y) + (y - z) := by
    rw [AddCommGroup.sub_eq_add_neg y, ← AddCommMonoid.add_assoc, AddCommGroup.sub_add_cancel,
      AddCommGroup.sub_eq_add_neg]
  rw [hsplit]
  exact norm_add_le _ _

theorem norm_le_norm_sub_add (x y : X) : ‖x‖ ≤ ‖x - y‖ + ‖y‖ := by
  simpa only [norm_sub_zero] using norm_sub_le_norm_sub_add_norm_sub x y 0

end Bellman
