import Bellman.Probability.Martingale
import Bellman.QLearning.Asynchronous
import Bellman.QLearning.Update

/-!
# What one update does to the error

These are the one-step facts behind the convergence of Q-learning, stated for an MDP. Unlike a
limit, each can be checked on numbers.

## Main results
* `abs_average_bellmanQ_sub_le`: the expected update moves an entry's error towards `γ ‖Q - Q*‖`.
* `sum_mul_sq_error`: sampling adds `α²` times the variance to the mean squared error.
* `abs_add_mul_qTarget_sub_le`: an update stays within any bound `B` with `Rmax + γ B ≤ B`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)

/-- A step size that is fixed before the next state is drawn leaves the noise unbiased. -/
theorem sum_mul_step_mul_qNoise [M.IsStochastic] (Q : S → A → K) (α : K) (s : S) (a : A) :
    ∑ t, M.T s a t * (α * M.qNoise Q s a t) = 0 := by
  rw [sum_mul_mul_left, sum_mul_qNoise, mul_zero]

/-- After an update, the mean squared distance from `x` is that of the expected update, plus `α²`
times the variance of the noise. -/
theorem sum_mul_sq_error [M.IsStochastic] (Q : S → A → K) (α x : K) (s : S) (a : A) :
    ∑ t, M.T s a t * (Q s a + α * (M.qTarget Q s a t - Q s a) - x) ^ 2 =
      (Q s a + α * (M.bellmanQ Q s a - Q s a) - x) ^ 2 +
        α ^ 2 * ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 := by
  let expected := Q s a + α * (M.bellmanQ Q s a - Q s a) - x
  calc ∑ t, M.T s a t * (Q s a + α * (M.qTarget Q s a t - Q s a) - x) ^ 2
    _ = ∑ t, M.T s a t * (expected + α * M.qNoise Q s a t) ^ 2 :=
      sum_congr fun t => by grind only [qNoise]
    _ = expected ^ 2 + ∑ t, M.T s a t * (α * M.qNoise Q s a t) ^ 2 :=
      (M.isDist_T s a).sum_mul_add_sq (M.sum_mul_step_mul_qNoise Q α s a) expected
    _ = expected ^ 2 + α ^ 2 * ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 := by
      simp only [mul_pow, sum_mul_mul_left]

variable [Nonempty A] [M.IsDiscounted] {Q : S → A → K} {α B : K}

/-- An updated entry stays within any bound `B` on the table that has `Rmax + γ B ≤ B`. -/
theorem abs_add_mul_qTarget_sub_le (hα : 0 ≤ α ∧ α ≤ 1) (hQ : ‖Q‖ ≤ B) (hB : M.rmax + M.γ * B ≤ B)
    (s : S) (a : A) (t : S) : |Q s a + α * (M.qTarget Q s a t - Q s a)| ≤ B := by
  have htarget : |M.qTarget Q s a t| ≤ B :=
    calc |M.qTarget Q s a t|
      _ ≤ M.rmax + M.γ * ‖Q‖ := M.abs_qTarget_le Q s a t
      _ ≤ M.rmax + M.γ * B := add_le_add le_rfl (mul_le_mul_of_nonneg_left hQ M.γ_nonneg)
      _ ≤ B := hB
  calc |Q s a + α * (M.qTarget Q s a t - Q s a)|
    _ = |(1 - α) * Q s a + α * M.qTarget Q s a t| := congrArg abs (by grind only)
    _ ≤ (1 - α) * B + α * B := abs_average_le hα (le_trans (abs_le_norm₂ Q s a) hQ) htarget
    _ = B := by grind only

/-- Without noise, a step moves the error of an entry towards `γ` times the largest error. -/
theorem abs_average_bellmanQ_sub_le [Nonempty S] [Complete K] (hα : 0 ≤ α ∧ α ≤ 1) (s : S) (a : A) :
    |(1 - α) * Q s a + α * M.bellmanQ Q s a - M.optimalQ s a| ≤
      (1 - α) * |Q s a - M.optimalQ s a| + α * (M.γ * ‖Q - M.optimalQ‖) := by
  have htarget := le_trans (abs_sub_le_norm₂ _ _ s a) (M.norm_bellmanQ_sub_le Q M.optimalQ)
  rw [M.bellmanQ_optimalQ] at htarget
  calc |(1 - α) * Q s a + α * M.bellmanQ Q s a - M.optimalQ s a|
    _ = |(1 - α) * (Q s a - M.optimalQ s a) + α * (M.bellmanQ Q s a - M.optimalQ s a)| :=
      congrArg abs (by grind only)
    _ ≤ (1 - α) * |Q s a - M.optimalQ s a| + α * (M.γ * ‖Q - M.optimalQ‖) :=
      abs_average_le hα le_rfl htarget

end Bellman.MDP
