import Bellman.Foundation.Matrix
import Bellman.MDP.Evaluation

/-!
# The value of a policy in closed form

Section 7 of the sheet, for stochastic policies. A deterministic policy `d` is `ofDet d`, and
`policyMatrix_ofDet` and `policyReward_ofDet` turn its matrix and rewards into the sheet's.

## Main results
* Exercise 7.1: `V_π = (1 - γ P^π)⁻¹ r^π` (`value_eq_inverse_mulVec`).
* Exercise 7.2: that inverse exists, and is the sum of the powers of `γ P^π` (`exists_isInverse`).
* `tendsto_powerSum_mulVec`: so `V_π` is the discounted sum of the expected rewards of each step.
-/

namespace Bellman.MDP

open Matrix (one rowNorm IsInverse powerSum)

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {π : S → A → K} {Y : S → S → K}

theorem smul_policyMatrix_mulVec (π : S → A → K) (V : S → K) (s : S) :
    ((M.γ • M.policyMatrix π) *ᵥ V) s = M.γ * ∑ t, M.policyMatrix π s t * V t := by
  simp only [Matrix.mulVec, Pi.smul_apply, smul_eq_mul, mul_assoc, mul_sum]

variable [M.IsDiscounted]

/-- The rows of `P^π` are distributions, so those of `γ P^π` add up to `γ`. -/
theorem rowNorm_smul_policyMatrix [Nonempty S] (hπ : IsPolicy π) :
    rowNorm (M.γ • M.policyMatrix π) = M.γ := by
  have hrow (s : S) : ∑ t, |M.γ * M.policyMatrix π s t| = M.γ := by
    have hdist := M.isDist_policyMatrix hπ s
    simp only [abs_mul_of_nonneg M.γ_nonneg, abs_of_nonneg (hdist.nonneg _)]
    rw [← mul_sum, hdist.sum_eq_one, mul_one]
  simp only [rowNorm, Pi.smul_apply, smul_eq_mul, hrow, iSup_const]

/-- The finite content of Exercise 7.2: `1 - γ P^π` shrinks no vector by more than `1 - γ`. -/
theorem mul_norm_le_norm_sub_policyMatrix [Nonempty S] (hπ : IsPolicy π) (V : S → K) :
    (1 - M.γ) * ‖V‖ ≤ ‖V - fun s => M.γ * ∑ t, M.policyMatrix π s t * V t‖ := by
  have hbound := Matrix.mul_norm_le_norm_sub_mulVec (M.γ • M.policyMatrix π) V
  rwa [M.rowNorm_smul_policyMatrix hπ, funext (M.smul_policyMatrix_mulVec π V)] at hbound

variable [Complete K]

/-- The Bellman equation as a linear system, row by row. -/
theorem value_sub_eq_policyReward (hπ : IsPolicy π) (s : S) :
    M.value π s - M.γ * ∑ t, M.policyMatrix π s t * M.value π t = M.policyReward π s := by
  have hbellman := M.bellmanPolicy_eq_policyReward_add π (M.value π) s
  rw [M.bellmanPolicy_value hπ] at hbellman
  grind

/-- The same for a deterministic policy, as the sheet has it. -/
theorem value_ofDet_sub_eq [DecidableEq A] (d : S → A) (s : S) :
    M.value (ofDet d) s - M.γ * ∑ t, M.T s (d s) t * M.value (ofDet d) t
      = ∑ t, M.T s (d s) t * M.R s (d s) t := by
  simpa only [policyMatrix_ofDet, policyReward_ofDet] using
    M.value_sub_eq_policyReward (isPolicy_ofDet d) s

variable [DecidableEq S]

/-- **Exercise 7.1.** The value is the inverse of `1 - γ P^π` times the expected rewards. -/
theorem value_eq_inverse_mulVec (hπ : IsPolicy π)
    (hY : IsInverse (one - M.γ • M.policyMatrix π) Y) : M.value π = Y *ᵥ M.policyReward π := by
  have hsystem : (one - M.γ • M.policyMatrix π) *ᵥ M.value π = M.policyReward π := by
    funext s
    rw [Matrix.one_sub_mulVec, Pi.sub_apply, smul_policyMatrix_mulVec]
    exact M.value_sub_eq_policyReward hπ s
  rw [← hsystem, Matrix.mulVec_mulVec, hY.inv_mul, Matrix.one_mulVec]

variable [Nonempty S]

/-- **Exercise 7.2.** `1 - γ P^π` is invertible, and its inverse is the Neumann series. -/
theorem exists_isInverse (hπ : IsPolicy π) :
    ∃ Y, IsInverse (one - M.γ • M.policyMatrix π) Y ∧
      Tendsto (powerSum (M.γ • M.policyMatrix π)) Y := by
  apply Matrix.neumann_series
  rw [M.rowNorm_smul_policyMatrix hπ]
  exact M.γ_lt_one

/-- `V_π = ∑ₖ (γ P^π)ᵏ r^π`. -/
theorem tendsto_powerSum_mulVec (hπ : IsPolicy π) :
    Tendsto (fun n => powerSum (M.γ • M.policyMatrix π) n *ᵥ M.policyReward π) (M.value π) := by
  obtain ⟨Y, hinverse, hseries⟩ := M.exists_isInverse hπ
  rw [M.value_eq_inverse_mulVec hπ hinverse]
  refine tendsto_pi_iff.mpr fun s => tendsto_sum fun t => ?_
  exact ((hseries.apply s).apply t).mul_const _

end Bellman.MDP
