import Bellman.Foundation.Cauchy
import Bellman.MDP.Trajectory

/-!
# The value of a policy, and the Bellman equations (section 1)

`V_π(s)` is the expected discounted return of `π` from `s`: the limit, as `n` grows, of the return
summed over all trajectories of length `n`. The limit exists because step `n + 1` is worth at most a
constant times `γ ^ n`. The Bellman equations hold at every finite horizon, and pass to the limit.

## Definitions
* `M.value π`: the value function `V_π` (Definition 1.2).
* `M.qvalue π`: the action-value function `Q_π` (Definition 1.3), with the first action forced.

## Main results
* `MDP.tendsto_expectedReturn`, `MDP.tendsto_expectedReturnQ`: the limits exist.
* `MDP.bellmanPolicy_value`: the Bellman equation (Exercise 1.1).
* `MDP.value_eq_sum_qvalue`, `MDP.qvalue_eq_lookahead`, `MDP.bellmanPolicyQ_qvalue`: Exercise 1.2.
* `MDP.value_eq_of_bellmanPolicy_eq`, `MDP.qvalue_eq_of_bellmanPolicyQ_eq`: a solution of the
  Bellman equation is the value. These need no completeness, so they identify values at `Rat`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
  {π : S → A → K} {V : S → K} {Q : S → A → K}

/-- The value `V_π(s)`: the limit of the expected discounted return of the first `n` steps. -/
noncomputable def value (π : S → A → K) (s : S) : K :=
  lim fun n => M.expectedReturn π n s

/-- The action value `Q_π(s, a)`: the same limit, when the first action is `a`. -/
noncomputable def qvalue (π : S → A → K) (s : S) (a : A) : K :=
  lim fun n => M.expectedReturnQ π n s a

/-! ## If the expected returns converge

Nothing here needs `γ < 1`, so these results also serve undiscounted models. -/

section Stochastic

theorem value_eq_of_tendsto (h : ∀ s, Tendsto (fun n => M.expectedReturn π n s) (V s)) :
    M.value π = V :=
  funext fun s => (h s).lim_eq

variable [M.IsStochastic]

theorem tendsto_expectedReturnQ_of_tendsto (hπ : IsPolicy π)
    (h : ∀ s, Tendsto (fun n => M.expectedReturn π n s) (V s)) (s : S) (a : A) :
    Tendsto (fun n => M.expectedReturnQ π n s a) (M.lookahead V s a) := by
  rw [← tendsto_add_iff 1]
  simp only [M.expectedReturnQ_succ hπ]
  exact tendsto_sum fun t => ((tendsto_const _).add ((h t).const_mul M.γ)).const_mul (M.T s a t)

theorem qvalue_eq_of_tendsto (hπ : IsPolicy π)
    (h : ∀ s, Tendsto (fun n => M.expectedReturn π n s) (V s)) : M.qvalue π = M.lookahead V :=
  funext fun s => funext fun a => (M.tendsto_expectedReturnQ_of_tendsto hπ h s a).lim_eq

/-- The limit of the expected returns solves the Bellman equation. -/
theorem bellmanPolicy_eq_of_tendsto (hπ : IsPolicy π)
    (h : ∀ s, Tendsto (fun n => M.expectedReturn π n s) (V s)) : M.bellmanPolicy π V = V := by
  funext s
  refine Tendsto.unique ?_ (h s)
  simp only [expectedReturn_eq_sum]
  exact tendsto_sum fun a => (M.tendsto_expectedReturnQ_of_tendsto hπ h s a).const_mul (π s a)

end Stochastic

/-! ## The geometric tail -/

variable [M.IsDiscounted]

/-- A final payment of `V` after `n` steps is worth at most `‖V‖ γ ^ n` now. -/
theorem abs_iterate_sub_expectedReturn_le (hπ : IsPolicy π) (V : S → K) (n : Nat) (s : S) :
    |(M.bellmanPolicy π)^[n] V s - M.expectedReturn π n s| ≤ ‖V‖ * M.γ ^ n := by
  have hdiscount : 0 ≤ M.γ ^ n := pow_nonneg M.γ_nonneg n
  calc |(M.bellmanPolicy π)^[n] V s - M.expectedReturn π n s|
    _ = |M.γ ^ n * M.expect π n s fun τ => V (finalState s τ)| := by
      rw [M.iterate_bellmanPolicy_apply hπ]
      congr 1
      grind
    _ = M.γ ^ n * |M.expect π n s fun τ => V (finalState s τ)| := abs_mul_of_nonneg hdiscount _
    _ ≤ M.γ ^ n * ‖V‖ :=
      mul_le_mul_of_nonneg_left (M.abs_expect_le hπ n s fun _ => abs_le_norm V _) hdiscount
    _ = ‖V‖ * M.γ ^ n := mul_comm _ _

/-- Step `n + 1` adds at most `γ ^ n` times the largest expected reward. -/
theorem abs_expectedReturn_succ_sub_le (hπ : IsPolicy π) (n : Nat) (s : S) :
    |M.expectedReturn π (n + 1) s - M.expectedReturn π n s| ≤
      ‖M.bellmanPolicy π 0‖ * M.γ ^ n := by
  rw [M.expectedReturn_eq_iterate hπ (n + 1), iterate_succ_apply]
  exact M.abs_iterate_sub_expectedReturn_le hπ _ n s

/-! ## Solutions of the Bellman equations are the values -/

section Archimedean

variable [Archimedean K]

theorem tendsto_expectedReturn_of_bellmanPolicy_eq (hπ : IsPolicy π)
    (h : M.bellmanPolicy π V = V) (s : S) : Tendsto (fun n => M.expectedReturn π n s) (V s) := by
  refine tendsto_of_dist_le_geometric (C := ‖V‖) M.γ_nonneg M.γ_lt_one fun n => ?_
  have htail := M.abs_iterate_sub_expectedReturn_le hπ V n s
  rwa [iterate_fixed h, abs_sub_comm] at htail

/-- Any solution of the Bellman equation is the value function. -/
theorem value_eq_of_bellmanPolicy_eq (hπ : IsPolicy π) (h : M.bellmanPolicy π V = V) :
    M.value π = V :=
  M.value_eq_of_tendsto (M.tendsto_expectedReturn_of_bellmanPolicy_eq hπ h)

/-- Looking one step ahead from a solution of the Bellman equation gives the action values. -/
theorem qvalue_eq_of_bellmanPolicy_eq (hπ : IsPolicy π) (h : M.bellmanPolicy π V = V) :
    M.qvalue π = M.lookahead V :=
  M.qvalue_eq_of_tendsto hπ (M.tendsto_expectedReturn_of_bellmanPolicy_eq hπ h)

/-- Any solution of the Bellman equation for action values is the action-value function. -/
theorem qvalue_eq_of_bellmanPolicyQ_eq (hπ : IsPolicy π) (h : M.bellmanPolicyQ π Q = Q) :
    M.qvalue π = Q := by
  let V : S → K := fun s => ∑ a, π s a * Q s a
  have hQ : M.lookahead V = Q := h
  have hV : M.bellmanPolicy π V = V := by
    funext s
    show ∑ a, π s a * M.lookahead V s a = V s
    rw [hQ]
  rw [M.qvalue_eq_of_bellmanPolicy_eq hπ hV, hQ]

end Archimedean

/-! ## The Bellman equations -/

variable [Complete K]

/-- The expected returns converge, so `value` is a true limit. -/
theorem tendsto_expectedReturn_apply (hπ : IsPolicy π) (s : S) :
    Tendsto (fun n => M.expectedReturn π n s) (M.value π s) :=
  tendsto_lim <| exists_tendsto_of_le_geometric M.γ_nonneg M.γ_lt_one fun n =>
    M.abs_expectedReturn_succ_sub_le hπ n s

/-- The expected returns converge to `V_π` in the sup norm. -/
theorem tendsto_expectedReturn [Nonempty S] (hπ : IsPolicy π) :
    Tendsto (M.expectedReturn π) (M.value π) :=
  tendsto_pi_iff.mpr (M.tendsto_expectedReturn_apply hπ)

/-- **Exercise 1.1**, the Bellman equation: `V_π` is a fixed point of `B_π`. -/
theorem bellmanPolicy_value (hπ : IsPolicy π) : M.bellmanPolicy π (M.value π) = M.value π :=
  M.bellmanPolicy_eq_of_tendsto hπ (M.tendsto_expectedReturn_apply hπ)

/-- **Exercise 1.1**, written out. -/
theorem value_eq_sum (hπ : IsPolicy π) (s : S) :
    M.value π s = ∑ a, π s a * ∑ t, M.T s a t * (M.R s a t + M.γ * M.value π t) :=
  (congrFun (M.bellmanPolicy_value hπ) s).symm

/-- **Exercise 1.2(b)**: `Q_π` in terms of `V_π`. -/
theorem qvalue_eq_lookahead (hπ : IsPolicy π) : M.qvalue π = M.lookahead (M.value π) :=
  M.qvalue_eq_of_tendsto hπ (M.tendsto_expectedReturn_apply hπ)

/-- **Exercise 1.2(a)**: `V_π` in terms of `Q_π`. -/
theorem value_eq_sum_qvalue (hπ : IsPolicy π) (s : S) :
    M.value π s = ∑ a, π s a * M.qvalue π s a := by
  rw [M.qvalue_eq_lookahead hπ]
  exact M.value_eq_sum hπ s

/-- **Exercise 1.2(c)**, the Bellman equation for action values. -/
theorem bellmanPolicyQ_qvalue (hπ : IsPolicy π) : M.bellmanPolicyQ π (M.qvalue π) = M.qvalue π :=
  calc M.bellmanPolicyQ π (M.qvalue π)
    _ = M.lookahead fun t => ∑ b, π t b * M.qvalue π t b := rfl
    _ = M.lookahead (M.value π) := by rw [funext (M.value_eq_sum_qvalue hπ)]
    _ = M.qvalue π := (M.qvalue_eq_lookahead hπ).symm

/-- The expected returns with a forced first action converge to `Q_π` in the sup norm. -/
theorem tendsto_expectedReturnQ [Nonempty S] [Nonempty A] (hπ : IsPolicy π) :
    Tendsto (M.expectedReturnQ π) (M.qvalue π) := by
  rw [M.qvalue_eq_lookahead hπ]
  refine tendsto_pi_iff.mpr fun s => tendsto_pi_iff.mpr fun a => ?_
  exact M.tendsto_expectedReturnQ_of_tendsto hπ (M.tendsto_expectedReturn_apply hπ) s a

/-- Stopping after `n` steps changes the value by at most `‖V_π‖ γ ^ n`. -/
theorem abs_value_sub_expectedReturn_le (hπ : IsPolicy π) (n : Nat) (s : S) :
    |M.value π s - M.expectedReturn π n s| ≤ ‖M.value π‖ * M.γ ^ n := by
  have htail := M.abs_iterate_sub_expectedReturn_le hπ (M.value π) n s
  rwa [iterate_fixed (M.bellmanPolicy_value hπ)] at htail

end Bellman.MDP
