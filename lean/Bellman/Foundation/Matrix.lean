import Bellman.Foundation.Contracting
import Bellman.Foundation.Dist
import Bellman.Foundation.Series

/-!
# Square matrices and the Neumann series

A matrix is a function `S → S → K`, so `+`, `-`, `•` and limits are already entrywise.

## Definitions and notation
* `X ⬝ Y` and `X *ᵥ v`: the products with a matrix and with a vector. `Matrix.one` is the identity.
* `Matrix.rowNorm X`: the largest absolute row sum. The norm `‖X‖` is the largest absolute entry.
* `Matrix.IsInverse X Y`: `Y` is the two-sided inverse of `X`.
* `Matrix.powerSum X n`: the sum of the powers `X⁰, …, Xⁿ⁻¹`.

## Main results
* `neumann_series` (Fact 7.2): if `rowNorm X < 1`, the power sums tend to the inverse of `1 - X`.
  They are the iterates of the contraction `Y ↦ 1 + X ⬝ Y`, so this is Banach's theorem again.
-/

namespace Bellman

variable {K S : Type} [OrderedField K] [Fintype S]

/-- The product of two matrices. -/
def Matrix.mul (X Y : S → S → K) : S → S → K := fun s t => ∑ u, X s u * Y u t

/-- The product of a matrix and a column vector. -/
def Matrix.mulVec (X : S → S → K) (v : S → K) : S → K := fun s => ∑ t, X s t * v t

@[inherit_doc] scoped infixl:74 " ⬝ " => Matrix.mul
@[inherit_doc] scoped infixr:73 " *ᵥ " => Matrix.mulVec

namespace Matrix

variable {X Y : S → S → K}

theorem mulVec_mulVec (X Y : S → S → K) (v : S → K) : X *ᵥ Y *ᵥ v = X ⬝ Y *ᵥ v :=
  funext fun s => sum_mul_sum_mul (X s) Y v

theorem mul_assoc (X Y Z : S → S → K) : X ⬝ Y ⬝ Z = X ⬝ (Y ⬝ Z) :=
  funext fun s => funext fun t => (sum_mul_sum_mul (X s) Y fun u => Z u t).symm

/-! ## The norm that a matrix has as a map -/

/-- The largest absolute row sum. -/
def rowNorm (X : S → S → K) : K := ⨆ s, ∑ t, |X s t|

theorem abs_mulVec_le (X : S → S → K) {v : S → K} {c : K} (hv : ∀ t, |v t| ≤ c) (s : S) :
    |(X *ᵥ v) s| ≤ rowNorm X * c :=
  calc |∑ t, X s t * v t|
    _ ≤ ∑ t, |X s t * v t| := abs_sum_le_sum_abs _
    _ ≤ ∑ t, |X s t| * c := sum_le_sum fun t => by
      rw [abs_mul]
      exact mul_le_mul_of_nonneg_left (hv t) (abs_nonneg _)
    _ = (∑ t, |X s t|) * c := (sum_mul _ _).symm
    _ ≤ rowNorm X * c :=
      mul_le_mul_of_nonneg_right (le_iSup (fun s => ∑ t, |X s t|) s)
        (le_trans (abs_nonneg _) (hv s))

theorem rowNorm_nonneg [Nonempty S] (X : S → S → K) : 0 ≤ rowNorm X :=
  le_iSup_of_le Classical.ofNonempty (sum_nonneg fun _ => abs_nonneg _)

theorem norm_mulVec_le [Nonempty S] (X : S → S → K) (v : S → K) : ‖X *ᵥ v‖ ≤ rowNorm X * ‖v‖ :=
  norm_le_of_abs_le (abs_mulVec_le X (abs_le_norm v))

/-- If `rowNorm X < 1`, then `1 - X` sends no vector but `0` to `0`. -/
theorem mul_norm_le_norm_sub_mulVec [Nonempty S] (X : S → S → K) (v : S → K) :
    (1 - rowNorm X) * ‖v‖ ≤ ‖v - X *ᵥ v‖ := by
  have htriangle := norm_le_norm_sub_add v (X *ᵥ v)
  have hproduct := norm_mulVec_le X v
  grind

theorem contracting_add_mul [Nonempty S] (hX : rowNorm X < 1) (C : S → S → K) :
    Contracting (rowNorm X) fun Y : S → S → K => C + X ⬝ Y := by
  refine ⟨rowNorm_nonneg X, hX, fun Y Z => ?_⟩
  rw [dist_eq_norm₂, dist_eq_norm₂]
  refine norm_le_of_abs_le₂ fun s t => ?_
  have hentry : (C + X ⬝ Y - (C + X ⬝ Z)) s t = (X *ᵥ fun u => Y u t - Z u t) s := by
    simp only [Pi.sub_apply, Pi.add_apply, mul, mulVec, sum_mul_sub]
    grind
  rw [hentry]
  exact abs_mulVec_le X (fun u => abs_sub_le_norm₂ Y Z u t) s

/-! ## Inverses -/

variable [DecidableEq S]

/-- The identity matrix. -/
def one : S → S → K := fun s t => if s = t then 1 else 0

@[simp] theorem one_mulVec (v : S → K) : one *ᵥ v = v := by
  funext s
  simp [mulVec, one]

@[simp] theorem one_mul (X : S → S → K) : one ⬝ X = X := by
  funext s t
  simp [mul, one]

@[simp] theorem mul_one (X : S → S → K) : X ⬝ one = X := by
  funext s t
  simp [mul, one]

theorem one_sub_mulVec (X : S → S → K) (v : S → K) : (one - X) *ᵥ v = v - X *ᵥ v := by
  funext s
  simp [mulVec, one, sub_mul, sum_sub_distrib]

theorem one_sub_mul_eq_iff {C : S → S → K} : (one - X) ⬝ Y = C ↔ C + X ⬝ Y = Y := by
  have hentry (s t : S) : ((one - X) ⬝ Y) s t = Y s t - (X ⬝ Y) s t :=
    congrFun (one_sub_mulVec X fun u => Y u t) s
  simp only [funext_iff, hentry, Pi.add_apply]
  exact forall_congr' fun s => forall_congr' fun t => by grind

/-- `Y` is the inverse of `X`. -/
structure IsInverse (X Y : S → S → K) : Prop where
  mul_inv : X ⬝ Y = one
  inv_mul : Y ⬝ X = one

/-- The `k`-th power of a matrix. -/
def pow (X : S → S → K) : Nat → S → S → K
  | 0 => one
  | k + 1 => X ⬝ pow X k

/-- The sum of the first `n` powers of a matrix. -/
def powerSum (X : S → S → K) (n : Nat) : S → S → K := fun s t =>
  partialSum (fun k => pow X k s t) n

theorem powerSum_succ (X : S → S → K) (n : Nat) : powerSum X (n + 1) = one + X ⬝ powerSum X n := by
  funext s t
  induction n with
  | zero => simp [powerSum, partialSum, pow, mul]
  | succ n ih =>
    calc powerSum X (n + 1) s t + pow X (n + 1) s t
      _ = one s t + ((X ⬝ powerSum X n) s t + (X ⬝ pow X n) s t) := by
        rw [ih, ← add_assoc]
        rfl
      _ = one s t + (X ⬝ powerSum X (n + 1)) s t := congrArg _ (sum_mul_add _ _ _).symm

theorem powerSum_eq_iterate (X : S → S → K) (n : Nat) :
    powerSum X n = (fun Y => one + X ⬝ Y)^[n] 0 := by
  induction n with
  | zero => rfl
  | succ n ih => rw [powerSum_succ, iterate_succ_apply', ih]

/-- **Fact 7.2**, the Neumann series. -/
theorem neumann_series [Nonempty S] [Complete K] (hX : rowNorm X < 1) :
    ∃ Y, IsInverse (one - X) Y ∧ Tendsto (powerSum X) Y := by
  obtain ⟨Y, hfixed⟩ := (contracting_add_mul hX one).exists_fixedPoint
  have hright : (one - X) ⬝ Y = one := one_sub_mul_eq_iff.mpr hfixed
  -- Both `Y ⬝ (one - X)` and `one` solve `(one - X) ⬝ Z = one - X`, which has one solution.
  have hleft : Y ⬝ (one - X) = one := by
    apply (contracting_add_mul hX (one - X)).fixedPoint_unique
    · exact one_sub_mul_eq_iff.mp (by rw [← mul_assoc, hright, one_mul])
    · exact one_sub_mul_eq_iff.mp (mul_one _)
  refine ⟨Y, ⟨hright, hleft⟩, ?_⟩
  exact ((contracting_add_mul hX one).tendsto_iterate hfixed 0).congr fun n =>
    (powerSum_eq_iterate X n).symm

end Matrix

end Bellman
