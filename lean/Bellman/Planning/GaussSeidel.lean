import Bellman.MDP.Optimal

/-!
# Gauss-Seidel value iteration

Value iteration in place: each state's new value overwrites the old one at once, and the states
after it use it. A sweep may visit the states in any order, and some more than once.

## Definitions
* `M.backup V s`: `V` with the value of `s` replaced by `B V s`.
* `M.gaussSeidel order V`: the backups of the states in the list `order`, one after another.

## Main results (B12)
* `contracting_gaussSeidel`: a sweep that misses no state is a contraction with factor `γ`, so all
  of section 5's bounds and its stopping rule apply to it.
* `tendsto_gaussSeidel`: sweeps converge to `V*` from any start, even if the order keeps changing.
* `norm_sub_optimalValue_le_of_inPlace`: the same rate, from the equations that a sweep solves.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {V W : S → K} {c : K}

section Sweep

variable [DecidableEq S] {order : List S}

/-- `V` with the value of `s` replaced by `B V s`. -/
def backup (V : S → K) (s : S) : S → K := fun t => if t = s then M.bellman V s else V t

/-- A Gauss-Seidel sweep: back up the listed states in turn. -/
def gaussSeidel (order : List S) (V : S → K) : S → K := order.foldl M.backup V

theorem gaussSeidel_eq_self (h : M.bellman V = V) (order : List S) : M.gaussSeidel order V = V := by
  induction order with
  | nil => rfl
  | cons s rest ih =>
    have hbackup : M.backup V s = V := by
      funext t
      rw [backup, h]
      grind
    rwa [gaussSeidel, List.foldl_cons, hbackup]

variable [Nonempty S] [Nonempty A] [M.IsDiscounted]

/-- A backup brings its state within `γ c`, and later backups keep it there. -/
theorem abs_gaussSeidel_sub_le (hc : ‖V - W‖ ≤ c) (t : S) (ht : t ∈ order ∨ |V t - W t| ≤ M.γ * c) :
    |M.gaussSeidel order V t - M.gaussSeidel order W t| ≤ M.γ * c := by
  induction order generalizing V W with
  | nil => exact ht.resolve_left List.not_mem_nil
  | cons s rest ih =>
    have hnew : |M.bellman V s - M.bellman W s| ≤ M.γ * c :=
      le_trans (M.abs_bellman_sub_le V W s) (mul_le_mul_of_nonneg_left hc M.γ_nonneg)
    have hshrink : M.γ * c ≤ c := mul_le_of_le_one_left (le_trans (norm_nonneg _) hc) M.γ_le_one
    refine ih (V := M.backup V s) (W := M.backup W s) (norm_le_of_abs_le fun u => ?_) ?_
    · by_cases hu : u = s
      · simpa [backup, hu] using le_trans hnew hshrink
      · simpa [backup, hu] using le_trans (abs_sub_le_norm V W u) hc
    · by_cases hts : t = s
      · simp [backup, hts, hnew]
      · simpa [backup, hts] using ht

/-- **B12.** A sweep that misses no state is a contraction with factor `γ`. -/
theorem norm_gaussSeidel_sub_le (hall : ∀ s, s ∈ order) (V W : S → K) :
    ‖M.gaussSeidel order V - M.gaussSeidel order W‖ ≤ M.γ * ‖V - W‖ :=
  norm_le_of_abs_le fun t => M.abs_gaussSeidel_sub_le le_rfl t (.inl (hall t))

theorem contracting_gaussSeidel (hall : ∀ s, s ∈ order) : Contracting M.γ (M.gaussSeidel order) :=
  ⟨M.γ_nonneg, M.γ_lt_one, M.norm_gaussSeidel_sub_le hall⟩

variable [Complete K] {orders : Nat → List S} {U : Nat → S → K}

/-- **B12.** The error shrinks geometrically, even if each sweep has its own order. -/
theorem norm_gaussSeidel_sub_optimalValue_le (hall : ∀ k s, s ∈ orders k)
    (hU : ∀ k, U (k + 1) = M.gaussSeidel (orders k) (U k)) (n : Nat) :
    ‖U n - M.optimalValue‖ ≤ M.γ ^ n * ‖U 0 - M.optimalValue‖ := by
  induction n with
  | zero => simp
  | succ n ih =>
    have hsweep := M.norm_gaussSeidel_sub_le (hall n) (U n) M.optimalValue
    rw [← hU, M.gaussSeidel_eq_self M.bellman_optimalValue] at hsweep
    rw [pow_succ', mul_assoc]
    exact le_trans hsweep (mul_le_mul_of_nonneg_left ih M.γ_nonneg)

/-- **B12.** Gauss-Seidel value iteration converges to `V*` from any start. -/
theorem tendsto_gaussSeidel (hall : ∀ k s, s ∈ orders k)
    (hU : ∀ k, U (k + 1) = M.gaussSeidel (orders k) (U k)) : Tendsto U M.optimalValue := by
  refine tendsto_of_dist_le_geometric (C := ‖U 0 - M.optimalValue‖) M.γ_nonneg M.γ_lt_one ?_
  intro n
  rw [mul_comm]
  exact M.norm_gaussSeidel_sub_optimalValue_le hall hU n

end Sweep

/-- **B12**, as a finite inequality. Each state of `W` is backed up from the new values of the
states that rank before it, and the old values `V` of the others. -/
theorem norm_sub_optimalValue_le_of_inPlace [Nonempty S] [Nonempty A] [M.IsDiscounted] [Complete K]
    (rank : S → K) (h : ∀ s, W s = M.bellman (fun t => if rank t < rank s then W t else V t) s) :
    ‖W - M.optimalValue‖ ≤ M.γ * ‖V - M.optimalValue‖ := by
  obtain ⟨s, hworst⟩ := exists_abs_eq_norm (W - M.optimalValue)
  let seen : S → K := fun t => if rank t < rank s then W t else V t
  obtain ⟨t, ht⟩ := exists_abs_eq_norm (seen - M.optimalValue)
  have hstep : ‖W - M.optimalValue‖ ≤ M.γ * |seen t - M.optimalValue t| := by
    have hbackup := M.abs_bellman_sub_le seen M.optimalValue s
    rwa [← h s, M.bellman_optimalValue, ← ht, ← Pi.sub_apply W, hworst] at hbackup
  by_cases hearlier : rank t < rank s
  · -- The worst error is at most `γ` times itself, so it is zero.
    rw [show seen t = W t from if_pos hearlier] at hstep
    have hself := le_trans hstep (mul_le_mul_of_nonneg_left (abs_sub_le_norm _ _ t) M.γ_nonneg)
    have hzero : ‖W - M.optimalValue‖ ≤ 0 := le_of_mul_le_mul_left (by grind) M.one_sub_γ_pos
    exact le_trans hzero (mul_nonneg M.γ_nonneg (norm_nonneg _))
  · rw [show seen t = V t from if_neg hearlier] at hstep
    exact le_trans hstep (mul_le_mul_of_nonneg_left (abs_sub_le_norm _ _ t) M.γ_nonneg)

end Bellman.MDP
