import Bellman.QLearning.Operator

/-!
# One step of Q-learning

Given the history, the table `Q`, the state `s` and the action `a` are fixed, and only the next
state `t` is random. So a conditional expectation is the finite sum `∑ t, M.T s a t * ⋯`.

## Definitions
* `M.qTarget Q s a t`: the sampled target, a reward plus the discounted best next value.
* `M.qUpdate Q α s a t`: the table after its entry `(s, a)` has moved towards that target.
* `M.qNoise Q s a t`: the sampled target minus its expectation.

## Main results
* Exercise 6.3: the update is a noisy step towards `M.bellmanQ Q` (`qUpdate_eq`).
* Exercise 6.4: the noise has mean zero (`sum_mul_qNoise`).
* Exercise 6.5: its second moment is at most `C (1 + ‖Q‖²)` (`sum_mul_qNoise_sq_le`).
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype A] (M : MDP K S A)
variable (Q : S → A → K) (α : K) (s : S) (a : A) (t : S)

/-- What the transition from `s` by `a` to `t` suggests that `Q s a` should be. -/
def qTarget : K := M.R s a t + M.γ * ⨆ b, Q t b

/-- The Q-learning update with step size `α`, after a transition from `s` by `a` to `t`. -/
def qUpdate [DecidableEq S] [DecidableEq A] : S → A → K := fun u b =>
  if u = s ∧ b = a then Q s a + α * (M.qTarget Q s a t - Q s a) else Q u b

theorem qUpdate_self [DecidableEq S] [DecidableEq A] :
    M.qUpdate Q α s a t s a = Q s a + α * (M.qTarget Q s a t - Q s a) :=
  if_pos ⟨rfl, rfl⟩

theorem qUpdate_of_ne [DecidableEq S] [DecidableEq A] {u : S} {b : A} (h : ¬ (u = s ∧ b = a)) :
    M.qUpdate Q α s a t u b = Q u b :=
  if_neg h

variable [Fintype S]

/-- The error made by sampling one next state in place of averaging over all of them. -/
def qNoise : K := M.qTarget Q s a t - M.bellmanQ Q s a

/-- The expected target is the Bellman operator. -/
theorem sum_mul_qTarget : ∑ t, M.T s a t * M.qTarget Q s a t = M.bellmanQ Q s a := rfl

/-- **Exercise 6.3.** The update has the form of Theorem 6.1. The step size and the noise are zero
at every entry but the visited one. -/
theorem qUpdate_eq [DecidableEq S] [DecidableEq A] (u : S) (b : A) :
    M.qUpdate Q α s a t u b
      = (1 - if u = s ∧ b = a then α else 0) * Q u b
        + (if u = s ∧ b = a then α else 0)
          * (M.bellmanQ Q u b + if u = s ∧ b = a then M.qNoise Q s a t else 0) := by
  by_cases hvisited : u = s ∧ b = a
  · obtain ⟨rfl, rfl⟩ := hvisited
    simp only [qUpdate_self, qNoise, and_self, if_true]
    grind
  · simp only [M.qUpdate_of_ne Q α s a t hvisited, if_neg hvisited]
    grind

/-- **Exercise 6.4.** The noise has mean zero. -/
theorem sum_mul_qNoise [M.IsStochastic] : ∑ t, M.T s a t * M.qNoise Q s a t = 0 :=
  calc ∑ t, M.T s a t * M.qNoise Q s a t
    _ = ∑ t, M.T s a t * M.qTarget Q s a t - M.bellmanQ Q s a :=
      (M.isDist_T s a).sum_mul_sub_const _ _
    _ = 0 := by rw [sum_mul_qTarget, sub_self]

variable [Nonempty A] [M.IsDiscounted]

theorem abs_qTarget_le : |M.qTarget Q s a t| ≤ M.rmax + M.γ * ‖Q‖ := by
  have hbest : |⨆ b, Q t b| ≤ ‖Q‖ := abs_iSup_le (abs_le_norm₂ Q t)
  calc |M.qTarget Q s a t|
    _ ≤ |M.R s a t| + |M.γ * ⨆ b, Q t b| := abs_add_le _ _
    _ = |M.R s a t| + M.γ * |⨆ b, Q t b| := by rw [abs_mul_of_nonneg M.γ_nonneg]
    _ ≤ M.rmax + M.γ * ‖Q‖ :=
      add_le_add (M.abs_R_le_rmax s a t) (mul_le_mul_of_nonneg_left hbest M.γ_nonneg)

theorem abs_bellmanQ_le : |M.bellmanQ Q s a| ≤ M.rmax + M.γ * ‖Q‖ :=
  (M.isDist_T s a).abs_sum_mul_le fun t => M.abs_qTarget_le Q s a t

/-- The first step of Exercise 6.5: a bound on the noise, whatever the next state is. -/
theorem abs_qNoise_le : |M.qNoise Q s a t| ≤ 2 * (M.rmax + M.γ * ‖Q‖) := by
  have htarget := abs_le.mp (M.abs_qTarget_le Q s a t)
  have hmean := abs_le.mp (M.abs_bellmanQ_le Q s a)
  rw [qNoise, abs_le]
  grind

/-- The second step of Exercise 6.5: square that bound, and average it. -/
theorem sum_mul_qNoise_sq_le_sq :
    ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 ≤ 4 * (M.rmax + M.γ * ‖Q‖) ^ 2 :=
  calc ∑ t, M.T s a t * M.qNoise Q s a t ^ 2
    _ ≤ (2 * (M.rmax + M.γ * ‖Q‖)) ^ 2 :=
      (M.isDist_T s a).sum_mul_le fun t => sq_le_sq_of_abs_le (M.abs_qNoise_le Q s a t)
    _ = 4 * (M.rmax + M.γ * ‖Q‖) ^ 2 := by grind

/-- **Exercise 6.5.** The second moment of the noise is at most `C (1 + ‖Q‖²)`, for a constant that
depends on `M.rmax` and `γ` alone. -/
theorem sum_mul_qNoise_sq_le :
    ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 ≤ 8 * max (M.rmax ^ 2) (M.γ ^ 2) * (1 + ‖Q‖ ^ 2) := by
  have hsquare : 0 ≤ (M.rmax - M.γ * ‖Q‖) ^ 2 := sq_nonneg _
  have hreward := le_max_left (M.rmax ^ 2) (M.γ ^ 2)
  have hvalue := mul_le_mul_of_nonneg_right (le_max_right (M.rmax ^ 2) (M.γ ^ 2)) (sq_nonneg ‖Q‖)
  calc ∑ t, M.T s a t * M.qNoise Q s a t ^ 2
    _ ≤ 4 * (M.rmax + M.γ * ‖Q‖) ^ 2 := M.sum_mul_qNoise_sq_le_sq Q s a
    _ ≤ 8 * (M.rmax ^ 2 + M.γ ^ 2 * ‖Q‖ ^ 2) := by grind
    _ ≤ 8 * max (M.rmax ^ 2) (M.γ ^ 2) * (1 + ‖Q‖ ^ 2) := by
      generalize max (M.rmax ^ 2) (M.γ ^ 2) = c at hreward hvalue
      grind

omit [Nonempty A] in
/-- The constant of Exercise 6.5 is positive, as Theorem 6.1 asks. -/
theorem noise_constant_pos : 0 < 8 * max (M.rmax ^ 2) (M.γ ^ 2) := by
  have hsquare := pow_pos M.γ_pos 2
  grind

end Bellman.MDP
