import Bellman.Probability.Process
import Bellman.QLearning.StepBounds

/-!
# Q-learning along one trajectory

The outcome of step `t` is the pair `(sₜ, aₜ)`, so a path `ω` is one endless trajectory. The agent
sees the earlier pairs `h` and the present state `s`. From those alone it chooses the distribution
`π h s` of its action, and the step size `α h s a` for the update that follows.

## Definitions
* `M.run μ π`: the process that starts in a state drawn from `μ` and explores with `π`.
* `M.qLearning α Q₀ h s`: the table that the agent holds on arriving in `s` after `h`.
* `stepSizes α ω p t`: the sheet's `αₜ(s, a)` for `p = (s, a)`, zero unless `p` is visited at `t`.

## Main results
* `MDP.isProcess_run`: a run is a process.
* `MDP.norm_qLearning_le`: the tables stay bounded, whatever happens.
-/

namespace Bellman

variable {K S A : Type} [OrderedField K]

/-- The step size that the pair `p` gets at time `t` of the trajectory `ω`. -/
def stepSizes [DecidableEq S] [DecidableEq A] (α : List (S × A) → S → A → K) (ω : Nat → S × A)
    (p : S × A) (t : Nat) : K :=
  if ω t = p then α (history ω t) p.1 p.2 else 0

namespace MDP
variable (M : MDP K S A)

/-- The chance of each next pair: a state from `μ` at first and from `T` later, then an action. -/
def run (μ : S → K) (π : List (S × A) → S → A → K) : List (S × A) → S × A → K
  | [], (t, b) => μ t * π [] t b
  | (s, a) :: h, (t, b) => M.T s a t * π ((s, a) :: h) t b

variable [Fintype S] [Fintype A] {μ : S → K} {π α : List (S × A) → S → A → K}

theorem isProcess_run [M.IsStochastic] (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) :
    IsProcess (M.run μ π)
  | [] => hμ.prod (hπ [])
  | (s, a) :: h => (M.isDist_T s a).prod (hπ ((s, a) :: h))

/-- A function of the next state has the same expectation whatever the agent does there. -/
theorem sum_run_mul (hπ : ∀ h, IsPolicy (π h)) (s : S) (a : A) (h : List (S × A)) (f : S → K) :
    ∑ o, M.run μ π ((s, a) :: h) o * f o.1 = ∑ t, M.T s a t * f t := by
  rw [sum_prod]
  refine sum_congr fun t => ?_
  simp only [run, mul_assoc, ← mul_sum, (hπ _ t).sum_mul_const]

variable [DecidableEq S] [DecidableEq A]

/-- The table on arriving in a state, after one update for each earlier pair. -/
def qLearning (α : List (S × A) → S → A → K) (Q₀ : S → A → K) : List (S × A) → S → S → A → K
  | [], _ => Q₀
  | (s, a) :: h, t => M.qUpdate (qLearning α Q₀ h s) (α h s a) s a t

variable [Nonempty S] [Nonempty A] [M.IsDiscounted]

theorem norm_qUpdate_le {Q : S → A → K} {step B : K} (hstep : 0 ≤ step ∧ step ≤ 1) (hQ : ‖Q‖ ≤ B)
    (hB : M.rmax + M.γ * B ≤ B) (s : S) (a : A) (t : S) : ‖M.qUpdate Q step s a t‖ ≤ B := by
  refine norm_le_of_abs_le₂ fun u b => ?_
  by_cases hvisited : u = s ∧ b = a
  · rw [qUpdate, if_pos hvisited]
    exact M.abs_add_mul_qTarget_sub_le hstep hQ hB s a t
  · rw [qUpdate, if_neg hvisited]
    exact le_trans (abs_le_norm₂ Q u b) hQ

/-- Q-learning never leaves the larger of its start and the range of possible values. -/
theorem norm_qLearning_le (hα : ∀ h s a, 0 ≤ α h s a ∧ α h s a ≤ 1) (Q₀ : S → A → K)
    (h : List (S × A)) (s : S) : ‖M.qLearning α Q₀ h s‖ ≤ max ‖Q₀‖ (M.rmax / (1 - M.γ)) := by
  induction h generalizing s with
  | nil => exact le_max_left _ _
  | cons p h ih =>
    have hlarge := (div_le_iff M.one_sub_γ_pos).mp (le_max_right ‖Q₀‖ (M.rmax / (1 - M.γ)))
    exact M.norm_qUpdate_le (hα h p.1 p.2) (ih p.1) (by grind only) _ _ _

end MDP

end Bellman
