import Bellman.MDP.Evaluation

/-!
# Policy improvement

Section 4 of the sheet. Acting greedily on a policy's own value never does worse, and it does
better somewhere unless the policy was optimal. All of it holds in `Rat` as well as in `ℝ`.

## Main results
* Exercise 4.1, in both directions: `bellman_value_eq_iff_isOptimal`.
* Exercise 4.2: `value_le_value_of_isGreedy_value`.
* Exercise 4.3: however ties are broken, the policies are optimal from some step below `|A| ^ |S|`
  on (`exists_forall_isOptimal`). They need not settle; see `Bellman.Examples.Errata`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Archimedean K] [Fintype S] [Nonempty S] [Fintype A]
variable (M : MDP K S A) [M.IsDiscounted] {π π' : S → A → K}

omit [Nonempty S] in
/-- The inequality of Exercise 4.1: an average over actions is at most the maximum. -/
theorem value_le_bellman_value' (hπ : IsPolicy π) : M.value π ≤ M.bellman (M.value π) :=
  calc M.value π
    _ = M.bellmanPolicy π (M.value π) := (M.bellmanPolicy_value' hπ).symm
    _ ≤ M.bellman (M.value π) := M.bellmanPolicy_le_bellman hπ _

/-- **Exercise 4.2.** A policy `π'` that is greedy for the value of `π` is at least as good. -/
theorem value_le_value_of_isGreedy_value (hπ : IsPolicy π) (hπ' : IsPolicy π')
    (hgreedy : M.IsGreedy π' (M.value π)) : M.value π ≤ M.value π' := by
  apply M.le_value_of_le_bellmanPolicy' hπ'
  calc M.value π
    _ ≤ M.bellman (M.value π) := M.value_le_bellman_value' hπ
    _ = M.bellmanPolicy π' (M.value π) := (M.bellmanPolicy_eq_bellman_of_isGreedy hπ' hgreedy).symm

/-- The improved policy gains at least as much as one step of value iteration. -/
theorem bellman_value_le_value (hπ : IsPolicy π) (hπ' : IsPolicy π')
    (hgreedy : M.IsGreedy π' (M.value π)) : M.bellman (M.value π) ≤ M.value π' :=
  calc M.bellman (M.value π)
    _ = M.bellmanPolicy π' (M.value π) := (M.bellmanPolicy_eq_bellman_of_isGreedy hπ' hgreedy).symm
    _ ≤ M.bellmanPolicy π' (M.value π') :=
      M.bellmanPolicy_mono hπ' (M.value_le_value_of_isGreedy_value hπ hπ' hgreedy)
    _ = M.value π' := M.bellmanPolicy_value' hπ'

variable [Nonempty A]

/-- **Exercise 4.1.** `B` leaves the value of a policy unchanged exactly when it is optimal. -/
theorem bellman_value_eq_iff_isOptimal (hπ : IsPolicy π) :
    M.bellman (M.value π) = M.value π ↔ M.IsOptimal π := by
  constructor
  · refine fun hfixed => ⟨hπ, fun π' hπ' => M.value_le_of_bellmanPolicy_le' hπ' ?_⟩
    calc M.bellmanPolicy π' (M.value π)
      _ ≤ M.bellman (M.value π) := M.bellmanPolicy_le_bellman hπ' _
      _ = M.value π := hfixed
  · intro hoptimal
    classical
    obtain ⟨d, hgreedy⟩ := M.exists_isGreedy (M.value π)
    refine le_antisymm ?_ (M.value_le_bellman_value' hπ)
    calc M.bellman (M.value π)
      _ ≤ M.value (ofDet d) := M.bellman_value_le_value hπ (isPolicy_ofDet d) hgreedy
      _ ≤ M.value π := hoptimal.value_le _ (isPolicy_ofDet d)

theorem IsOptimal.value_eq {M : MDP K S A} [M.IsDiscounted] (h : M.IsOptimal π) :
    M.value π = M.optimalValue :=
  (M.optimalValue_eq_of_bellman_eq ((M.bellman_value_eq_iff_isOptimal h.isPolicy).mpr h)).symm

/-- **Exercise 4.1**, in terms of `V*`. -/
theorem bellman_value_eq_iff [Complete K] (hπ : IsPolicy π) :
    M.bellman (M.value π) = M.value π ↔ M.value π = M.optimalValue :=
  (M.bellman_value_eq_iff_isOptimal hπ).trans (M.isOptimal_iff_value_eq hπ)

/-- If improvement gains nothing, the policy was optimal. -/
theorem isOptimal_of_value_le (hπ : IsPolicy π) (hπ' : IsPolicy π')
    (hgreedy : M.IsGreedy π' (M.value π)) (hstalled : M.value π' ≤ M.value π) : M.IsOptimal π := by
  apply (M.bellman_value_eq_iff_isOptimal hπ).mp
  exact le_antisymm (le_trans (M.bellman_value_le_value hπ hπ' hgreedy) hstalled)
    (M.value_le_bellman_value' hπ)

/-- The last step of Exercise 4.3: values that stall have reached `V*`. -/
theorem value_eq_optimalValue_of_value_eq (hπ : IsPolicy π) (hπ' : IsPolicy π')
    (hgreedy : M.IsGreedy π' (M.value π)) (hstalled : M.value π' = M.value π) :
    M.value π = M.optimalValue :=
  (M.isOptimal_of_value_le hπ hπ' hgreedy (le_of_eq hstalled)).value_eq

/-! ## Improving again and again -/

variable [DecidableEq A] {d : Nat → S → A}

omit [Nonempty A] in
theorem value_mono_of_improving (hd : ∀ k, M.IsGreedy (ofDet (d (k + 1))) (M.value (ofDet (d k))))
    {i j : Nat} (hij : i ≤ j) : M.value (ofDet (d i)) ≤ M.value (ofDet (d j)) := by
  induction hij with
  | refl => exact le_rfl
  | step _ ih =>
    exact le_trans ih
      (M.value_le_value_of_isGreedy_value (isPolicy_ofDet _) (isPolicy_ofDet _) (hd _))

/-- **Exercise 4.3.** Let each policy be greedy for the value of the one before, with ties broken
in any way. After fewer than `|A| ^ |S|` steps, every policy of the sequence is optimal. -/
theorem exists_forall_isOptimal (hd : ∀ k, M.IsGreedy (ofDet (d (k + 1))) (M.value (ofDet (d k)))) :
    ∃ k, k < Fintype.card A ^ Fintype.card S ∧ ∀ n, k ≤ n → M.IsOptimal (ofDet (d n)) := by
  obtain ⟨i, j, hij, hj, hrepeat⟩ := exists_repeat d
  have hstalled : M.value (ofDet (d (i + 1))) ≤ M.value (ofDet (d i)) := by
    rw [hrepeat]
    exact M.value_mono_of_improving hd hij
  have hoptimal : M.IsOptimal (ofDet (d i)) :=
    M.isOptimal_of_value_le (isPolicy_ofDet _) (isPolicy_ofDet _) (hd i) hstalled
  refine ⟨i, by omega, fun n hn => ⟨isPolicy_ofDet _, fun π hπ => ?_⟩⟩
  exact le_trans (hoptimal.value_le π hπ) (M.value_mono_of_improving hd hn)

/-- **Exercise 4.3.** Under any tie-breaking the values reach `V*`, and stay there. -/
theorem exists_forall_value_eq_optimalValue
    (hd : ∀ k, M.IsGreedy (ofDet (d (k + 1))) (M.value (ofDet (d k)))) :
    ∃ k, k < Fintype.card A ^ Fintype.card S ∧
      ∀ n, k ≤ n → M.value (ofDet (d n)) = M.optimalValue := by
  obtain ⟨k, hk, hoptimal⟩ := M.exists_forall_isOptimal hd
  exact ⟨k, hk, fun n hn => (hoptimal n hn).value_eq⟩

end Bellman.MDP
