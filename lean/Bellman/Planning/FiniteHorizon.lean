import Bellman.Planning.History

/-!
# Backward induction

With `n` steps to go and a final payment `V`, the best expected return is `B^[n] V`. To earn it, act
greedily at each step for the value of the steps that will then remain. No limit is taken, so this
holds in any ordered field and for any discount `γ ≥ 0`, the undiscounted case included.

## Definitions
* `M.backwardInduction n V`: that policy. It is deterministic, and uses the past only as a clock.

## Main results (B11)
* `horizonReturn_backwardInduction`: it earns `B^[n] V`.
* `horizonReturn_le_backwardInduction`: no history-dependent randomised policy earns more.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] [Nonempty A] [DecidableEq A]
variable (M : MDP K S A) {σ : HistoryPolicy K S A}

/-- The policy that backward induction finds for `n` steps and the final payment `V`. -/
def backwardInduction (n : Nat) (V : S → K) : HistoryPolicy K S A :=
  fun past => ofDet (M.greedy (M.bellman^[n - (past.length + 1)] V))

theorem isValid_backwardInduction (n : Nat) (V : S → K) : (M.backwardInduction n V).IsValid :=
  fun _ => isPolicy_ofDet _

/-- The principle of optimality: what remains of the plan is the plan for what remains. -/
theorem backwardInduction_after (n : Nat) (V : S → K) (s : S) (a : A) :
    (M.backwardInduction (n + 1) V).after s a = M.backwardInduction n V := by
  funext past
  simp only [HistoryPolicy.after, backwardInduction, List.length_cons, Nat.add_sub_add_right]

variable [M.IsStochastic]

/-- **B11.** Backward induction earns the values that it computes. -/
theorem horizonReturn_backwardInduction (n : Nat) (V : S → K) :
    M.horizonReturn (M.backwardInduction n V) n V = M.bellman^[n] V := by
  induction n with
  | zero => exact M.horizonReturn_zero _ V
  | succ n ih =>
    funext s
    rw [M.horizonReturn_succ (M.isValid_backwardInduction _ V), iterate_succ_apply']
    simp only [backwardInduction_after, ih]
    exact (sum_ofDet_mul _ s _).trans (M.lookahead_greedy _ s)

/-- **B11.** Backward induction is optimal among history-dependent randomised policies. -/
theorem horizonReturn_le_backwardInduction (hγ : 0 ≤ M.γ) (hσ : σ.IsValid) (n : Nat) (V : S → K) :
    M.horizonReturn σ n V ≤ M.horizonReturn (M.backwardInduction n V) n V := by
  rw [horizonReturn_backwardInduction]
  exact M.horizonReturn_le_iterate hγ hσ n V

end Bellman.MDP
