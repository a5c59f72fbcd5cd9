import Bellman.Foundation.Contracting
import Bellman.MDP.Operators

/-!
# The optimal value function

`B` is a contraction, so Banach's theorem gives it exactly one fixed point, `V*`.

## Definitions
* `M.optimalValue`: the fixed point `V*` of `B`.
* `M.optimalQ`: its lookahead `Q*`.

## Main results
* In any ordered field, whatever solves the Bellman optimality equation is `V*` or `Q*`:
  `optimalValue_eq_of_bellman_eq`, `optimalQ_eq_of_bellmanQ_eq`. This is how the optimal values of
  a concrete model are checked at `Rat`.
* In a complete field there is a solution, and value iteration converges to it (Exercise 3.3):
  `bellman_optimalValue`, `tendsto_iterate_bellman`.
* `le_optimalValue_of_le_bellman`, `optimalValue_le_of_bellman_le`: the sheet's move "iterate, then
  take the limit".
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {V W : S → K} {Q : S → A → K}

/-- The optimal value function `V*`: the fixed point of `B`. -/
noncomputable def optimalValue : S → K := fixedPoint M.bellman

/-- The optimal action-value function `Q*`: the lookahead of `V*`. -/
noncomputable def optimalQ : S → A → K := M.lookahead M.optimalValue

theorem optimalQ_eq_lookahead : M.optimalQ = M.lookahead M.optimalValue := rfl

variable [Nonempty S] [Nonempty A] [M.IsDiscounted]

/-- Exercise 3.2, in the form that Banach's theorem takes. -/
theorem contracting_bellman : Contracting M.γ M.bellman :=
  ⟨M.γ_nonneg, M.γ_lt_one, M.norm_bellman_sub_le⟩

/-- The steps of value iteration shrink geometrically, as used in Exercise 5.2. -/
theorem norm_iterate_bellman_succ_sub_le (V : S → K) (n : Nat) :
    ‖M.bellman^[n + 1] V - M.bellman^[n] V‖ ≤ M.γ ^ n * ‖M.bellman V - V‖ :=
  M.contracting_bellman.dist_iterate_succ_le V n

/-! ## Uniqueness -/

/-- **Exercise 3.3**, uniqueness. `B` has at most one fixed point. -/
theorem eq_of_bellman_eq (hV : M.bellman V = V) (hW : M.bellman W = W) : V = W :=
  M.contracting_bellman.fixedPoint_unique hV hW

/-- **Exercise 3.3**, uniqueness. A fixed point of `B` is `V*`. -/
theorem optimalValue_eq_of_bellman_eq (h : M.bellman V = V) : M.optimalValue = V :=
  M.contracting_bellman.fixedPoint_eq h

theorem optimalQ_eq_of_bellman_eq (h : M.bellman V = V) : M.optimalQ = M.lookahead V := by
  rw [optimalQ_eq_lookahead, M.optimalValue_eq_of_bellman_eq h]

/-- A fixed point of the optimality operator on action values is `Q*`. -/
theorem optimalQ_eq_of_bellmanQ_eq (h : M.bellmanQ Q = Q) : M.optimalQ = Q := by
  have hfixed : M.bellman (fun s => ⨆ a, Q s a) = fun s => ⨆ a, Q s a := by
    funext s
    show ⨆ a, M.bellmanQ Q s a = ⨆ a, Q s a
    rw [h]
  exact (M.optimalQ_eq_of_bellman_eq hfixed).trans h

/-! ## Existence and convergence -/

variable [Complete K]

/-- **Exercise 3.3**, existence. `V*` solves the Bellman optimality equation. -/
theorem bellman_optimalValue : M.bellman M.optimalValue = M.optimalValue :=
  M.contracting_bellman.apply_fixedPoint

/-- **Exercise 3.3.** `V*` is the one and only fixed point of `B`. -/
theorem bellman_eq_self_iff : M.bellman V = V ↔ V = M.optimalValue := by
  constructor
  · intro h
    exact M.eq_of_bellman_eq h M.bellman_optimalValue
  · rintro rfl
    exact M.bellman_optimalValue

/-- **Exercise 3.3**, convergence. Value iteration converges to `V*` from any start. -/
theorem tendsto_iterate_bellman (V : S → K) : Tendsto (fun n => M.bellman^[n] V) M.optimalValue :=
  M.contracting_bellman.tendsto_iterate M.bellman_optimalValue V

/-- **Exercise 5.1**, the rate in Exercise 3.3. Each step shrinks the error by the factor `γ`. -/
theorem norm_iterate_bellman_sub_optimalValue_le (V : S → K) (n : Nat) :
    ‖M.bellman^[n] V - M.optimalValue‖ ≤ M.γ ^ n * ‖V - M.optimalValue‖ :=
  M.contracting_bellman.dist_iterate_le_pow M.bellman_optimalValue V n

/-- `V*` is the value of the best action. -/
theorem optimalValue_eq_iSup_optimalQ (s : S) : M.optimalValue s = ⨆ a, M.optimalQ s a :=
  (congrFun M.bellman_optimalValue s).symm

theorem optimalQ_le_optimalValue (s : S) (a : A) : M.optimalQ s a ≤ M.optimalValue s := by
  rw [optimalValue_eq_iSup_optimalQ]
  exact le_iSup (M.optimalQ s) a

/-- `Q*` solves the Bellman optimality equation for action values. -/
theorem bellmanQ_optimalQ : M.bellmanQ M.optimalQ = M.optimalQ :=
  calc M.bellmanQ M.optimalQ
    _ = M.lookahead (M.bellman M.optimalValue) := rfl
    _ = M.lookahead M.optimalValue := by rw [bellman_optimalValue]

/-! ## Iterate, then take the limit -/

/-- If `B` raises `V`, then `V ≤ B V ≤ B² V ≤ ⋯`, and so `V ≤ V*`. -/
theorem le_optimalValue_of_le_bellman (h : V ≤ M.bellman V) : V ≤ M.optimalValue := by
  intro s
  have hiterate (n : Nat) : V s ≤ M.bellman^[n] V s := le_iterate M.bellman_mono h n s
  exact ge_of_tendsto ((M.tendsto_iterate_bellman V).apply s) hiterate

/-- If `B` lowers `V`, then `V ≥ B V ≥ B² V ≥ ⋯`, and so `V ≥ V*`. -/
theorem optimalValue_le_of_bellman_le (h : M.bellman V ≤ V) : M.optimalValue ≤ V := by
  intro s
  have hiterate (n : Nat) : M.bellman^[n] V s ≤ V s := iterate_le M.bellman_mono h n s
  exact le_of_tendsto ((M.tendsto_iterate_bellman V).apply s) hiterate

end Bellman.MDP
