import Bellman.Bounds.Residual

/-!
# Modified policy iteration

A round takes a policy that is greedy for `V`, and applies its operator `m + 1` times. With `m = 0`
this is value iteration, and as `m` grows it becomes policy iteration.

A round need not be a contraction. But from a start that `B` raises, the rounds stay between value
iteration and `V*`. Every start is a constant away from such a one, and the constant dies away.

## Main results (B13)
* `bellman_le_iterate_of_isGreedy`, `iterate_le_bellman_iterate`: a round from a start that `B`
  raises.
* `norm_modified_sub_optimalValue_le`, `tendsto_modified`: convergence at rate `γ` from any start,
  with any tie-breaking and any number of evaluation steps in each round.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A) [M.IsDiscounted]

/-! ## One round -/

section Round

variable {π : S → A → K} {V : S → K}

theorem iterate_bellmanPolicy_add_const (hπ : IsPolicy π) (V : S → K) (c : K) (n : Nat) :
    (M.bellmanPolicy π)^[n] (fun s => V s + c)
      = fun s => (M.bellmanPolicy π)^[n] V s + M.γ ^ n * c := by
  induction n with
  | zero => simp
  | succ n ih =>
    funext s
    rw [iterate_succ_apply', ih, M.bellmanPolicy_add_const hπ, pow_succ', mul_assoc]
    rfl

/-- **B13.** From a start that `B` raises, a round gains at least as much as a sweep. -/
theorem bellman_le_iterate_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V)
    (hV : V ≤ M.bellman V) (m : Nat) : M.bellman V ≤ (M.bellmanPolicy π)^[m + 1] V := by
  rw [← M.bellmanPolicy_eq_bellman_of_isGreedy hπ hgreedy] at hV ⊢
  exact M.bellmanPolicy_mono hπ (le_iterate (M.bellmanPolicy_mono hπ) hV m)

/-- **B13.** Evaluation that starts by rising keeps rising. -/
theorem iterate_le_bellmanPolicy_iterate (hπ : IsPolicy π) (hV : V ≤ M.bellmanPolicy π V)
    (m : Nat) : (M.bellmanPolicy π)^[m] V ≤ M.bellmanPolicy π ((M.bellmanPolicy π)^[m] V) :=
  calc (M.bellmanPolicy π)^[m] V
    _ ≤ (M.bellmanPolicy π)^[m] (M.bellmanPolicy π V) := iterate_mono (M.bellmanPolicy_mono hπ) hV m
    _ = M.bellmanPolicy π ((M.bellmanPolicy π)^[m] V) := (iterate_succ_apply _ m V).symm

/-- **B13.** `B` raises the result too. -/
theorem iterate_le_bellman_iterate (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V)
    (hV : V ≤ M.bellman V) (m : Nat) :
    (M.bellmanPolicy π)^[m] V ≤ M.bellman ((M.bellmanPolicy π)^[m] V) := by
  rw [← M.bellmanPolicy_eq_bellman_of_isGreedy hπ hgreedy] at hV
  exact le_trans (M.iterate_le_bellmanPolicy_iterate hπ hV m) (M.bellmanPolicy_le_bellman hπ _)

variable [Nonempty A]

theorem isGreedy_add_const (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) (c : K) :
    M.IsGreedy π fun s => V s + c := by
  rw [← M.bellmanPolicy_eq_bellman_iff hπ] at hgreedy ⊢
  funext s
  rw [M.bellmanPolicy_add_const hπ, M.bellman_add_const, hgreedy]

/-- Lowering `V` far enough gives a start that `B` raises. -/
theorem add_const_le_bellman (V : S → K) :
    (fun s => V s + -(‖M.bellman V - V‖ / (1 - M.γ)))
      ≤ M.bellman fun s => V s + -(‖M.bellman V - V‖ / (1 - M.γ)) := by
  intro s
  have hresidual := (abs_le.mp (abs_sub_le_norm (M.bellman V) V s)).1
  have hcancel := div_mul_cancel ‖M.bellman V - V‖ (ne_of_gt M.one_sub_γ_pos)
  rw [M.bellman_add_const]
  generalize ‖M.bellman V - V‖ / (1 - M.γ) = c at *
  grind

end Round

/-! ## All the rounds -/

/-- `V` is a run of modified policy iteration: round `k` evaluates the greedy policy `π k` for
`m k + 1` steps. -/
structure IsModifiedRun (π : Nat → S → A → K) (m : Nat → Nat) (V : Nat → S → K) : Prop where
  isPolicy : ∀ k, IsPolicy (π k)
  isGreedy : ∀ k, M.IsGreedy (π k) (V k)
  succ : ∀ k, V (k + 1) = (M.bellmanPolicy (π k))^[m k + 1] (V k)

variable [Nonempty A] {π : Nat → S → A → K} {m : Nat → Nat} {V : Nat → S → K}

omit [M.IsDiscounted] in
/-- There is a run from every start, for every choice of the numbers of steps. -/
theorem exists_isModifiedRun [DecidableEq A] (m : Nat → Nat) (start : S → K) :
    ∃ π V, V 0 = start ∧ M.IsModifiedRun π m V := by
  let V : Nat → S → K :=
    Nat.rec start fun k W => (M.bellmanPolicy (ofDet (M.greedy W)))^[m k + 1] W
  exact ⟨fun k => ofDet (M.greedy (V k)), V, rfl,
    fun _ => isPolicy_ofDet _, fun k => M.isGreedy_greedy (V k), fun _ => rfl⟩

/-- If the start is lowered until `B` raises it, the whole run is lowered by a constant that shrinks
geometrically, and then keeps ahead of value iteration. -/
theorem exists_shift_of_isModifiedRun (hrun : M.IsModifiedRun π m V) {c : K} (hc : 0 ≤ c)
    (hstart : (fun s => V 0 s + -c) ≤ M.bellman fun s => V 0 s + -c) (n : Nat) :
    ∃ d, 0 ≤ d ∧ d ≤ M.γ ^ n * c ∧ (fun s => V n s + -d) ≤ M.bellman (fun s => V n s + -d) ∧
      M.bellman^[n] (fun s => V 0 s + -c) ≤ fun s => V n s + -d := by
  induction n with
  | zero => exact ⟨c, hc, by simp, hstart, le_rfl⟩
  | succ n ih =>
    obtain ⟨d, hd, hsmall, hraised, hahead⟩ := ih
    have hπ := hrun.isPolicy n
    have hgreedy := M.isGreedy_add_const hπ (hrun.isGreedy n) (-d)
    refine ⟨M.γ ^ (m n + 1) * d, mul_nonneg (pow_nonneg M.γ_nonneg _) hd, ?_, ?_⟩
    · rw [pow_succ', pow_succ', mul_assoc, mul_assoc]
      refine mul_le_mul_of_nonneg_left (le_trans ?_ hsmall) M.γ_nonneg
      exact mul_le_of_le_one_left hd (pow_le_one M.γ_nonneg M.γ_le_one _)
    · rw [hrun.succ, ← mul_neg, ← M.iterate_bellmanPolicy_add_const hπ]
      exact ⟨M.iterate_le_bellman_iterate hπ hgreedy hraised _,
        le_trans (M.bellman_mono hahead) (M.bellman_le_iterate_of_isGreedy hπ hgreedy hraised _)⟩

variable [Nonempty S] [Complete K]

/-- **B13.** Modified policy iteration converges at rate `γ` from any start. -/
theorem norm_modified_sub_optimalValue_le (hrun : M.IsModifiedRun π m V) (n : Nat) :
    ‖V n - M.optimalValue‖ ≤ M.γ ^ n * (2 * ‖M.bellman (V 0) - V 0‖ / (1 - M.γ)) := by
  have hstart := M.add_const_le_bellman (V 0)
  have herror := M.norm_sub_optimalValue_le_residual (V 0)
  have hc := le_trans (norm_nonneg _) herror
  rw [div_eq_mul_inv, mul_assoc, ← div_eq_mul_inv]
  generalize ‖M.bellman (V 0) - V 0‖ / (1 - M.γ) = c at *
  obtain ⟨d, hd, hsmall, hraised, hahead⟩ := M.exists_shift_of_isModifiedRun hrun hc hstart n
  refine norm_le_of_abs_le fun s => ?_
  have hupper : V n s + -d ≤ M.optimalValue s := M.le_optimalValue_of_le_bellman hraised s
  have hlower : M.optimalValue s ≤ M.bellman^[n] (fun t => V 0 t + -c) s + M.γ ^ n * (2 * c) := by
    rw [← iterate_fixed M.bellman_optimalValue n]
    refine M.blackwell_bellman.iterate_le_add (fun t => ?_) n s
    have := le_trans (abs_sub_le_norm (V 0) M.optimalValue t) herror
    grind
  have hahead_s : M.bellman^[n] (fun t => V 0 t + -c) s ≤ V n s + -d := hahead s
  rw [Pi.sub_apply]
  generalize M.γ ^ n = discount at *
  grind

/-- **B13.** Modified policy iteration converges to `V*` from any start. -/
theorem tendsto_modified (hrun : M.IsModifiedRun π m V) : Tendsto V M.optimalValue := by
  refine tendsto_of_dist_le_geometric (C := 2 * ‖M.bellman (V 0) - V 0‖ / (1 - M.γ))
    M.γ_nonneg M.γ_lt_one fun n => ?_
  rw [mul_comm _ (M.γ ^ n)]
  exact M.norm_modified_sub_optimalValue_le hrun n

end Bellman.MDP
