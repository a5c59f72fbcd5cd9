import Bellman.Bounds.Residual
import Bellman.MDP.Occupancy

/-!
# Comparing two policies, or two models

## Main results
* `value_sub_value_eq_sum` (B7): the performance-difference lemma.
* `norm_value_sub_value_le_of_isKernel`, `norm_optimalValue_sub_optimalValue_le_of_isKernel` (B8):
  the simulation lemma. The values of one model have a small residual in the other.
* `value_shaped`, `optimalValue_shaped`, `value_shaped_eq_iff` (B9): adding `γ φ t - φ s` to the
  rewards shifts all values by `φ`, and leaves the optimal policies as they are.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] (M : MDP K S A)
variable {π π' : S → A → K} {P : S → A → S → K} {V : S → K}

/-! ## Potential shaping -/

/-- The model whose rewards are shaped by the potential `φ`. -/
abbrev shaped (φ : S → K) : MDP K S A := { M with R := fun s a t => M.R s a t + M.γ * φ t - φ s }

variable [M.IsDiscounted]

instance (φ : S → K) : (M.shaped φ).IsDiscounted :=
  (isDiscounted_iff _).mpr ⟨M.isDist_T, M.γ_pos, M.γ_lt_one⟩

/-- The potential of the next state cancels. -/
theorem lookahead_shaped (φ V : S → K) (s : S) (a : A) :
    (M.shaped φ).lookahead (V - φ) s a = M.lookahead V s a - φ s := by
  rw [lookahead_apply, lookahead_apply, ← (M.isDist_T s a).sum_mul_sub_const]
  exact sum_congr fun t => by grind

variable [Fintype A] [Complete K]

/-- **B9.** Shaping shifts every policy's value by the potential. -/
theorem value_shaped (hπ : IsPolicy π) (φ : S → K) : (M.shaped φ).value π = M.value π - φ := by
  refine (M.shaped φ).value_eq_of_bellmanPolicy_eq hπ (funext fun s => ?_)
  simp only [bellmanPolicy_apply, lookahead_shaped, (hπ s).sum_mul_sub_const]
  rw [← bellmanPolicy_apply, M.bellmanPolicy_value hπ, Pi.sub_apply]

/-! ## Two policies -/

/-- **B7**, the performance-difference lemma. -/
theorem value_sub_value_eq_sum (π : S → A → K) (hπ' : IsPolicy π') (s : S) :
    M.value π' s - M.value π s =
      (∑ t, M.occupancy π' s t * (M.bellmanPolicy π' (M.value π) t - M.value π t)) / (1 - M.γ) := by
  have hpos := M.one_sub_γ_pos
  rw [M.sum_occupancy_mul_bellmanPolicy_sub hπ']
  grind

variable [Nonempty S] [Nonempty A]

/-! ## Shaping and optimality -/

/-- **B9.** Shaping shifts `V*` by the potential. -/
theorem optimalValue_shaped (φ : S → K) : (M.shaped φ).optimalValue = M.optimalValue - φ := by
  refine (M.shaped φ).optimalValue_eq_of_bellman_eq (funext fun s => ?_)
  simp only [bellman_apply, lookahead_shaped, ← iSup_sub]
  rw [← bellman_apply, M.bellman_optimalValue, Pi.sub_apply]

/-- **B9.** All actions of a state lose the same amount. -/
theorem optimalQ_shaped (φ : S → K) (s : S) (a : A) :
    (M.shaped φ).optimalQ s a = M.optimalQ s a - φ s := by
  rw [optimalQ_eq_lookahead, optimalValue_shaped, lookahead_shaped, optimalQ_eq_lookahead]

/-- **B9.** Shaping leaves the optimal policies as they are. -/
theorem value_shaped_eq_iff (hπ : IsPolicy π) (φ : S → K) :
    (M.shaped φ).value π = (M.shaped φ).optimalValue ↔ M.value π = M.optimalValue := by
  simp only [M.value_shaped hπ, optimalValue_shaped, funext_iff, Pi.sub_apply]
  exact forall_congr' fun s => by grind

/-! ## Two kernels -/

/-- The largest `ℓ¹` distance between the model's next-state distributions and those of `P`. -/
abbrev kernelDist (P : S → A → S → K) : K := ⨆ s, ⨆ a, ∑ t, |M.T s a t - P s a t|

omit [Complete K] [Nonempty A] in
/-- Changing the kernel changes little in the lookahead of a value function of the usual size. -/
theorem abs_lookahead_sub_le_kernelDist (hV : ‖V‖ ≤ M.rmax / (1 - M.γ)) (s : S) (a : A) :
    |M.lookahead V s a - { M with T := P }.lookahead V s a|
      ≤ M.kernelDist P * (M.rmax / (1 - M.γ)) := by
  have hpos := M.one_sub_γ_pos
  have htarget (t : S) : |M.R s a t + M.γ * V t| ≤ M.rmax / (1 - M.γ) :=
    calc |M.R s a t + M.γ * V t|
      _ ≤ |M.R s a t| + M.γ * |V t| := abs_mul_of_nonneg M.γ_nonneg (V t) ▸ abs_add_le _ _
      _ ≤ M.rmax + M.γ * (M.rmax / (1 - M.γ)) :=
        add_le_add (M.abs_R_le_rmax s a t)
          (mul_le_mul_of_nonneg_left (le_trans (abs_le_norm V t) hV) M.γ_nonneg)
      _ = M.rmax / (1 - M.γ) := by grind
  calc |M.lookahead V s a - { M with T := P }.lookahead V s a|
    _ = |∑ t, (M.T s a t - P s a t) * (M.R s a t + M.γ * V t)| := by
      simp only [lookahead_apply, sub_mul, sum_sub_distrib]
    _ ≤ ∑ t, |(M.T s a t - P s a t) * (M.R s a t + M.γ * V t)| := abs_sum_le_sum_abs _
    _ ≤ ∑ t, |M.T s a t - P s a t| * (M.rmax / (1 - M.γ)) := by
      simp only [abs_mul]
      exact sum_le_sum fun t => mul_le_mul_of_nonneg_left (htarget t) (abs_nonneg _)
    _ = (∑ t, |M.T s a t - P s a t|) * (M.rmax / (1 - M.γ)) := (sum_mul _ _).symm
    _ ≤ M.kernelDist P * (M.rmax / (1 - M.γ)) :=
      mul_le_mul_of_nonneg_right (le_iSup_of_le s (le_iSup_of_le a le_rfl))
        (le_trans (norm_nonneg V) hV)

omit [Nonempty A] in
/-- **B8**, the simulation lemma. -/
theorem norm_value_sub_value_le_of_isKernel (hP : IsKernel P) (hπ : IsPolicy π) :
    ‖M.value π - { M with T := P }.value π‖ ≤ M.kernelDist P * M.rmax / (1 - M.γ) ^ 2 := by
  let M' : MDP K S A := { M with T := P }
  have : M'.IsDiscounted := M'.isDiscounted_iff.mpr ⟨hP, M.γ_pos, M.γ_lt_one⟩
  have hpos := M.one_sub_γ_pos
  have hresidual : ‖M.bellmanPolicy π (M'.value π) - M'.bellmanPolicy π (M'.value π)‖
      ≤ M.kernelDist P * (M.rmax / (1 - M.γ)) :=
    norm_le_of_abs_le fun s => (hπ s).abs_sum_mul_sub_le
      (M.abs_lookahead_sub_le_kernelDist (M'.norm_value_le_rmax_div hπ) s)
  rw [M'.bellmanPolicy_value hπ] at hresidual
  calc ‖M.value π - M'.value π‖
    _ = ‖M'.value π - M.value π‖ := norm_sub_rev _ _
    _ ≤ ‖M.bellmanPolicy π (M'.value π) - M'.value π‖ / (1 - M.γ) :=
      M.norm_sub_value_le_residual hπ _
    _ ≤ M.kernelDist P * (M.rmax / (1 - M.γ)) / (1 - M.γ) :=
      div_le_div_of_nonneg_right hresidual (le_of_lt hpos)
    _ = M.kernelDist P * M.rmax / (1 - M.γ) ^ 2 := by grind

/-- **B8**, for the optimal values. Each model's optimal policy does nearly as well in the other. -/
theorem norm_optimalValue_sub_optimalValue_le_of_isKernel (hP : IsKernel P) :
    ‖M.optimalValue - { M with T := P }.optimalValue‖
      ≤ M.kernelDist P * M.rmax / (1 - M.γ) ^ 2 := by
  classical
  let M' : MDP K S A := { M with T := P }
  have : M'.IsDiscounted := M'.isDiscounted_iff.mpr ⟨hP, M.γ_pos, M.γ_lt_one⟩
  obtain ⟨d, hd⟩ := M.exists_isGreedy M.optimalValue
  obtain ⟨d', hd'⟩ := M'.exists_isGreedy M'.optimalValue
  refine norm_le_of_abs_le fun s => ?_
  have hclose (e : S → A) : |M.value (ofDet e) s - M'.value (ofDet e) s| ≤ _ :=
    le_trans (abs_sub_le_norm _ _ s) (M.norm_value_sub_value_le_of_isKernel hP (isPolicy_ofDet e))
  have hfirst := hclose d
  have hsecond := hclose d'
  rw [M.value_eq_optimalValue_of_isGreedy (isPolicy_ofDet d) hd] at hfirst
  rw [M'.value_eq_optimalValue_of_isGreedy (isPolicy_ofDet d') hd'] at hsecond
  have hle := M.value_le_optimalValue (isPolicy_ofDet d') s
  have hle' := M'.value_le_optimalValue (isPolicy_ofDet d) s
  show |M.optimalValue s - M'.optimalValue s| ≤ _
  generalize M.kernelDist P * M.rmax / (1 - M.γ) ^ 2 = bound at *
  grind

end Bellman.MDP
