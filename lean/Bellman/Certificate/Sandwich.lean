import Bellman.MDP.OptimalPolicy

/-!
# The sandwich

If `B U ≤ U` and `L ≤ B_π L`, then `L ≤ V_π ≤ V* ≤ U`. The course has this for `0 < γ < 1`. Solvers
also take `γ = 0`, where both operators are constant.

## Main results
* `optimalValue_eq_of_γ_eq_zero`, `value_eq_of_γ_eq_zero`: with `γ = 0`, one step finds the values.
* `sandwich`: the three inequalities, for `0 ≤ γ < 1`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A]
variable (M : MDP K S A) {π : S → A → K} {U L : S → K}

theorem optimalValue_eq_of_γ_eq_zero (hγ : M.γ = 0) (V : S → K) : M.optimalValue = M.bellman V := by
  have hconstant (W : S → K) : M.bellman W = M.bellman V := by
    funext s
    simp only [bellman, lookahead, hγ, zero_mul]
  have hcontracting : Contracting (0 : K) M.bellman := by
    refine ⟨le_rfl, zero_lt_one, fun X Y => ?_⟩
    show ‖M.bellman X - M.bellman Y‖ ≤ 0 * ‖X - Y‖
    simp [hconstant X, hconstant Y]
  exact hcontracting.fixedPoint_eq (hconstant _)

omit [Nonempty S] in
theorem value_eq_of_γ_eq_zero [M.IsStochastic] (hγ : M.γ = 0) (hπ : IsPolicy π) (V : S → K) :
    M.value π = M.bellmanPolicy π V := by
  refine M.value_eq_of_tendsto fun s ε hε => ⟨1, fun n hn => ?_⟩
  obtain ⟨m, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
  have hreturn : M.expectedReturn π (m + 1) s = M.bellmanPolicy π V s := by
    rw [M.expectedReturn_eq_iterate hπ, iterate_succ_apply']
    simp only [bellmanPolicy, lookahead, hγ, zero_mul]
  simpa [hreturn, dist_eq_abs] using hε

/-- A supersolution is above `V*`, and a policy's subsolution is below that policy's value. -/
theorem sandwich [Complete K] [Nonempty A] [hM : M.IsStochastic] (h0 : 0 ≤ M.γ) (h1 : M.γ < 1)
    (hπ : IsPolicy π) (hU : M.bellman U ≤ U) (hL : L ≤ M.bellmanPolicy π L) :
    L ≤ M.value π ∧ M.value π ≤ M.optimalValue ∧ M.optimalValue ≤ U := by
  rcases lt_or_eq_of_le h0 with hpos | hzero
  · have : M.IsDiscounted := M.isDiscounted_iff.mpr ⟨hM.isKernel, hpos, h1⟩
    exact ⟨M.le_value_of_le_bellmanPolicy hπ hL, M.value_le_optimalValue hπ,
      M.optimalValue_le_of_bellman_le hU⟩
  · refine ⟨M.value_eq_of_γ_eq_zero hzero.symm hπ L ▸ hL, ?_,
      M.optimalValue_eq_of_γ_eq_zero hzero.symm U ▸ hU⟩
    rw [M.value_eq_of_γ_eq_zero hzero.symm hπ U, M.optimalValue_eq_of_γ_eq_zero hzero.symm U]
    exact M.bellmanPolicy_le_bellman hπ U

end Bellman.MDP
