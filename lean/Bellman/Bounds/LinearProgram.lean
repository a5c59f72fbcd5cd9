import Bellman.MDP.Occupancy
import Bellman.MDP.OptimalPolicy

/-!
# The linear program

The primal program minimises `∑ s, μ s * V s` subject to `q(V)(s, a) ≤ V s` for all `s` and `a`. The
dual maximises the reward of a flow `x s a ≥ 0` that enters at `μ` and is discounted at each step.

## Main results (B6)
* `optimalValue_le_of_lookahead_le`: `V*` is the least feasible point.
* `sum_mul_optimalValue_le`, `eq_optimalValue_of_sum_mul_le`: it is optimal, and the only optimum if
  every weight is positive.
* `sum_flow_mul_reward_le`: weak duality.
* `sum_occupancy_mul_reward_of_isGreedy`: the flow of an optimal policy closes the gap.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {π x : S → A → K} {μ V : S → K}

/-- Along a flow, the reward is the value at the source plus the advantage of each action. -/
theorem sum_flow_mul_reward_eq
    (hflow : ∀ t, ∑ a, x t a = μ t + M.γ * ∑ s, ∑ a, x s a * M.T s a t) (V : S → K) :
    ∑ s, ∑ a, x s a * ∑ t, M.T s a t * M.R s a t
      = ∑ s, μ s * V s + ∑ s, ∑ a, x s a * (M.lookahead V s a - V s) := by
  have hleaving : ∑ s, ∑ a, x s a * V s
      = ∑ s, μ s * V s + M.γ * ∑ t, (∑ s, ∑ a, x s a * M.T s a t) * V t := by
    simp only [← sum_mul, hflow, add_mul, sum_add_distrib, mul_assoc M.γ, ← mul_sum]
  have harriving : ∑ s, ∑ a, x s a * ∑ t, M.T s a t * V t
      = ∑ t, (∑ s, ∑ a, x s a * M.T s a t) * V t := by
    simp only [sum_mul_sum_mul]
    rw [sum_comm]
    simp only [← sum_mul]
  simp only [lookahead_eq_add, sum_mul_sub, sum_mul_add, sum_mul_mul_left, sum_sub_distrib,
    sum_add_distrib, ← mul_sum]
  rw [hleaving, harriving]
  grind

variable [Complete K] [Nonempty S] [Nonempty A] [M.IsDiscounted]

/-- **B6.** `V*` lies below every feasible point. -/
theorem optimalValue_le_of_lookahead_le (h : ∀ s a, M.lookahead V s a ≤ V s) : M.optimalValue ≤ V :=
  M.optimalValue_le_of_bellman_le fun s => iSup_le (h s)

/-- **B6.** `V*` minimises the objective. -/
theorem sum_mul_optimalValue_le (hμ : IsDist μ) (h : ∀ s a, M.lookahead V s a ≤ V s) :
    ∑ s, μ s * M.optimalValue s ≤ ∑ s, μ s * V s :=
  hμ.sum_mul_mono (M.optimalValue_le_of_lookahead_le h)

/-- **B6.** With positive weights, nothing else does. -/
theorem eq_optimalValue_of_sum_mul_le (hμ : IsDist μ) (hpos : ∀ s, 0 < μ s)
    (h : ∀ s a, M.lookahead V s a ≤ V s) (hbest : ∑ s, μ s * V s ≤ ∑ s, μ s * M.optimalValue s) :
    V = M.optimalValue := by
  have hbelow := M.optimalValue_le_of_lookahead_le h
  refine le_antisymm (fun s => not_lt.mp fun hlt => ?_) hbelow
  exact not_lt.mpr hbest (hμ.sum_mul_lt_sum_mul hbelow (hpos s) hlt)

/-- **B6**, weak duality. No flow earns more than `V*` at its source. -/
theorem sum_flow_mul_reward_le (hx : ∀ s a, 0 ≤ x s a)
    (hflow : ∀ t, ∑ a, x t a = μ t + M.γ * ∑ s, ∑ a, x s a * M.T s a t) :
    ∑ s, ∑ a, x s a * ∑ t, M.T s a t * M.R s a t ≤ ∑ s, μ s * M.optimalValue s := by
  have hadvantage : ∑ s, ∑ a, x s a * (M.lookahead M.optimalValue s a - M.optimalValue s)
      ≤ ∑ s, ∑ a, x s a * 0 := by
    refine sum_le_sum fun s => sum_le_sum fun a => mul_le_mul_of_nonneg_left ?_ (hx s a)
    have : M.lookahead M.optimalValue s a ≤ _ := M.optimalQ_le_optimalValue s a
    grind
  simp only [mul_zero, sum_const_zero] at hadvantage
  rw [M.sum_flow_mul_reward_eq hflow M.optimalValue]
  grind

omit [Nonempty S] [Nonempty A] in
/-- **B6.** A policy's occupancy, split among its actions, is a flow that enters at `s`. -/
theorem sum_occupancy_mul_policy [DecidableEq S] (hπ : IsPolicy π) (s t : S) :
    ∑ a, M.occupancy π s t * π t a = (1 - M.γ) * (if t = s then 1 else 0)
      + M.γ * ∑ u, ∑ a, M.occupancy π s u * π u a * M.T u a t := by
  simp only [mul_assoc, ← mul_sum, (hπ t).sum_eq_one, mul_one]
  exact M.occupancy_flow hπ s t

/-- **B6**, strong duality. The flow of an optimal policy earns `V*` at its source. -/
theorem sum_occupancy_mul_reward_of_isGreedy (hπ : IsPolicy π)
    (hgreedy : M.IsGreedy π M.optimalValue) (s : S) :
    ∑ u, ∑ a, M.occupancy π s u * π u a * ∑ t, M.T u a t * M.R u a t
      = (1 - M.γ) * M.optimalValue s := by
  simp only [mul_assoc, ← mul_sum]
  rw [M.sum_occupancy_mul_reward hπ, M.value_eq_optimalValue_of_isGreedy hπ hgreedy]

end Bellman.MDP
