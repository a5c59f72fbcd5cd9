import Bellman.Foundation.Dist
import Bellman.Foundation.Table

/-!
# Solving `x = r + P x` exactly

Gauss-Jordan elimination, for a matrix `P` with non-negative entries and row sums below 1. Each step
solves equation `k` for `x k` and substitutes the result everywhere, which clears column `k` of `P`.
The new matrix is of the same kind, so no pivot is ever zero. When all columns are clear, the
system reads `x = r`.

## Main results
* `LinearSystem.solve` computes, and `LinearSystem.apply_solve` says that it finds a solution.
-/

namespace Bellman

/-- The equations `x s = r s + ∑ t, P s t * x t`, one for each `s`. -/
structure LinearSystem (K S : Type) where
  /-- The constant terms. -/
  r : S → K
  /-- The coefficients. -/
  P : S → S → K

namespace LinearSystem

variable {K S : Type} [OrderedField K] [Fintype S] {E : LinearSystem K S} {x : S → K}

/-- The right-hand sides of the equations. -/
def apply (E : LinearSystem K S) (x : S → K) : S → K := fun s => E.r s + ∑ t, E.P s t * x t

/-- The coefficients are not negative, and each row adds up to less than 1. -/
structure IsSubstochastic (E : LinearSystem K S) : Prop where
  nonneg : ∀ s t, 0 ≤ E.P s t
  sum_lt_one : ∀ s, ∑ t, E.P s t < 1

theorem IsSubstochastic.pivot_pos (hE : E.IsSubstochastic) (k : S) : 0 < 1 - E.P k k :=
  sub_pos.mpr (lt_of_le_of_lt (single_le_sum (hE.nonneg k) k) (hE.sum_lt_one k))

variable [DecidableEq S]

/-! ## One step -/

/-- Adds to each equation the multiple of equation `k` that cancels its term in `x k`. -/
def eliminate (E : LinearSystem K S) (k : S) : LinearSystem K S where
  r s := E.r s + E.P s k / (1 - E.P k k) * E.r k
  P s t := E.P s t + E.P s k / (1 - E.P k k) * (E.P k t - if t = k then 1 else 0)

theorem eliminate_P_self (hE : E.IsSubstochastic) (k s : S) : (E.eliminate k).P s k = 0 := by
  have hpivot := ne_of_gt (hE.pivot_pos k)
  simp only [eliminate, if_true]
  grind

theorem sum_eliminate_mul (E : LinearSystem K S) (k s : S) (x : S → K) :
    ∑ t, (E.eliminate k).P s t * x t
      = ∑ t, E.P s t * x t + E.P s k / (1 - E.P k k) * (∑ t, E.P k t * x t - x k) := by
  simp only [eliminate, add_mul, mul_assoc, sub_mul, sum_add_distrib, ← mul_sum, sum_sub_distrib]
  simp

theorem apply_eliminate (E : LinearSystem K S) (k s : S) (x : S → K) :
    (E.eliminate k).apply x s = E.apply x s + E.P s k / (1 - E.P k k) * (E.apply x k - x k) := by
  simp only [apply, sum_eliminate_mul]
  simp only [eliminate]
  grind

theorem IsSubstochastic.eliminate (hE : E.IsSubstochastic) (k : S) :
    (E.eliminate k).IsSubstochastic := by
  have hfactor (s : S) : 0 ≤ E.P s k / (1 - E.P k k) :=
    div_nonneg (hE.nonneg s k) (le_of_lt (hE.pivot_pos k))
  constructor
  · intro s t
    by_cases ht : t = k
    · rw [ht, eliminate_P_self hE]
      exact le_rfl
    · simp only [LinearSystem.eliminate, if_neg ht, sub_zero]
      exact add_nonneg (hE.nonneg s t) (mul_nonneg (hfactor s) (hE.nonneg k t))
  · intro s
    have hsum := E.sum_eliminate_mul k s fun _ => 1
    simp only [mul_one] at hsum
    have hrow := hE.sum_lt_one s
    have hloss := mul_le_mul_of_nonneg_left (le_of_lt (hE.sum_lt_one k)) (hfactor s)
    generalize E.P s k / (1 - E.P k k) = factor at hsum hloss
    grind

/-- A solution of the new system solves the old one. -/
theorem apply_eq_of_eliminate (hE : E.IsSubstochastic) {k : S} (h : (E.eliminate k).apply x = x) :
    E.apply x = x := by
  have hequation (s : S) := (E.apply_eliminate k s x).symm.trans (congrFun h s)
  have hrow : E.apply x k = x k := by
    have hpivot := ne_of_gt (hE.pivot_pos k)
    have hk := hequation k
    grind
  funext s
  simpa [hrow] using hequation s

/-! ## The algorithm -/

/-- The same system, with every entry computed once and stored. -/
def stored (E : LinearSystem K S) : LinearSystem K S :=
  let r := Table.ofFn E.r
  let P := Table.ofFn fun s => Table.ofFn (E.P s)
  ⟨r.get, fun s t => (P.get s).get t⟩

omit [OrderedField K] in
@[simp] theorem stored_eq (E : LinearSystem K S) : E.stored = E := by
  simp [stored]

/-- Eliminates the unknowns of a list, the last one first. -/
def eliminateAll (E : LinearSystem K S) : List S → LinearSystem K S
  | [] => E.stored
  | k :: rest => ((E.eliminateAll rest).eliminate k).stored

/-- The solution of the system. -/
def solve (E : LinearSystem K S) : Table S K := Table.ofFn (E.eliminateAll Fintype.elems).r

theorem IsSubstochastic.eliminateAll (hE : E.IsSubstochastic) (l : List S) :
    (E.eliminateAll l).IsSubstochastic := by
  induction l with
  | nil => simpa [LinearSystem.eliminateAll] using hE
  | cons k rest ih => simpa [LinearSystem.eliminateAll] using ih.eliminate k

/-- A cleared column stays clear. -/
theorem eliminateAll_P_of_mem (hE : E.IsSubstochastic) {l : List S} {t : S} (ht : t ∈ l) (s : S) :
    (E.eliminateAll l).P s t = 0 := by
  induction l generalizing s with
  | nil => contradiction
  | cons k rest ih =>
    rw [eliminateAll, stored_eq]
    by_cases hk : t = k
    · rw [hk, eliminate_P_self (hE.eliminateAll rest)]
    · simp [eliminate, ih (List.mem_of_ne_of_mem hk ht), hk]

theorem apply_eq_of_eliminateAll (hE : E.IsSubstochastic) {l : List S}
    (h : (E.eliminateAll l).apply x = x) : E.apply x = x := by
  induction l with
  | nil => rwa [eliminateAll, stored_eq] at h
  | cons k rest ih =>
    rw [eliminateAll, stored_eq] at h
    exact ih (apply_eq_of_eliminate (hE.eliminateAll rest) h)

/-- Elimination solves the system. -/
theorem apply_solve (hE : E.IsSubstochastic) : E.apply E.solve.get = E.solve.get := by
  apply apply_eq_of_eliminateAll hE (l := Fintype.elems)
  funext s
  simp [apply, solve, eliminateAll_P_of_mem hE (Fintype.complete _)]

end LinearSystem

end Bellman
