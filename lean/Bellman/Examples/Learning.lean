import Bellman.Examples.Machine
import Bellman.Examples.TwoLoops
import Bellman.QLearning.Exploration

/-!
# Q-learning on two small models

## Main results
* `Machine.qLearning_converges`: over `ℝ`, on a model with real noise, every hypothesis of Theorem
  6.1 and Exercise 6.6 can be met.
* `Machine.not_forall_peeking_unbiased`: a step size that looks at the next state biases the noise.
* `TwoLoops.qLearning_const_converges`: on the MDP of section 2 a constant step size converges.
-/

namespace Bellman

variable {K : Type} [OrderedField K]

namespace Machine

theorem isCommunicating : (model K).IsCommunicating := by
  intro works worksNext hne
  refine .single ⟨worksNext, ?_⟩
  cases works <;> cases worksNext <;> simp [model] <;> grind

/-- From a random state, ε-greedy Q-learning with `ε = 1 / 10` learns the machine. -/
theorem qLearning_converges :
    let Q := (model ℝ).qLearning visitRate 0
    AlmostSurely
      ((model ℝ).run (fun _ => 1 / (Fintype.card Bool : ℝ))
        fun h s => epsilonGreedy (1 / 10) (Q h s) s)
      fun ω => Tendsto (fun t => Q (history ω t) (ω t).1) (model ℝ).optimalQ :=
  (model ℝ).qLearning_epsilonGreedy isCommunicating isDist_uniform (by grind) (by grind) 0

/-- Learning only from the steps on which the machine keeps working overrates it. -/
theorem sum_mul_peeking_noise_ne_zero :
    ∑ t, (model K).T true false t *
      ((if t then 1 else 0) * (model K).qNoise 0 true false t) ≠ 0 := by
  simp only [sum_bool, MDP.qNoise, MDP.qTarget, MDP.bellmanQ_apply]
  simp [model]
  grind

/-- So the step size must be fixed before the next state is seen. -/
theorem not_forall_peeking_unbiased :
    ¬ ∀ {S A : Type} [Fintype S] [Nonempty S] [DecidableEq S] [Fintype A] [Nonempty A]
      [DecidableEq A] (M : MDP K S A) [M.IsDiscounted] (Q : S → A → K) (α : S → K) (s : S) (a : A),
      (∀ t, 0 ≤ α t) → (∀ t, α t ≤ 1) → ∑ t, M.T s a t * (α t * M.qNoise Q s a t) = 0 :=
  fun hunbiased => sum_mul_peeking_noise_ne_zero <|
    hunbiased (model K) 0 (fun t => if t then 1 else 0) true false (by grind) (by grind)

end Machine

namespace TwoLoops

theorem isCommunicating (γ : K) : (twoLoops γ).IsCommunicating := by
  have hedge (s t : Fin 3) (h : ∃ a, t = next s a) : ∃ a, 0 < (twoLoops γ).T s a t :=
    h.imp fun a ha => by simpa [twoLoops, ha] using zero_lt_one
  have hnear : ∀ s t : Fin 3, s ≠ t →
      (∃ a, t = next s a) ∨ (∃ a, 0 = next s a) ∧ ∃ a, t = next 0 a := by decide
  intro s t hne
  rcases hnear s t hne with hdirect | ⟨hback, hout⟩
  · exact .single (hedge s t hdirect)
  · exact .tail (.single (hedge s 0 hback)) (hedge 0 t hout)

/-- Start anywhere, and choose each action by a fair coin. -/
def randomWalk (γ : K) : List (Fin 3 × Fin 2) → Fin 3 × Fin 2 → K :=
  (twoLoops γ).run (fun _ => 1 / (Fintype.card (Fin 3) : K))
    fun _ _ _ => 1 / (Fintype.card (Fin 2) : K)

variable [Complete K] {γ c : K}

/-- Any constant step size learns this MDP, with probability 1. -/
theorem qLearning_const_converges (hγ : 0 < γ ∧ γ < 1) (hc : 0 < c ∧ c ≤ 1) :
    AlmostSurely (randomWalk γ) fun ω =>
      Tendsto (fun t => (twoLoops γ).qLearning (fun _ _ _ => c) 0 (history ω t) (ω t).1)
        (twoLoops γ).optimalQ := by
  have := isDiscounted_twoLoops hγ.1 hγ.2
  have hvisits := (twoLoops γ).almostSurely_visits (isCommunicating γ) isDist_uniform
    (fun _ _ => isDist_uniform) (div_pos zero_lt_one (natCast_pos Fintype.card_pos))
    fun _ _ _ => le_rfl
  have hconverges := (twoLoops γ).qLearning_const_of_deterministic (by grind [twoLoops])
    isDist_uniform (fun _ _ => isDist_uniform) hc.1 hc.2 0
  exact (hvisits.and hconverges).mono fun _ h => h.2 h.1

/-- So it is false that a constant step size never converges. -/
theorem not_almostSurely_not_tendsto :
    ¬ AlmostSurely (randomWalk (9 / 10 : K)) fun ω =>
      ¬ Tendsto (fun t => (twoLoops (9 / 10 : K)).qLearning (fun _ _ _ => 1 / 2) 0 (history ω t)
        (ω t).1) (twoLoops (9 / 10 : K)).optimalQ := by
  intro hdiverges
  have hγ : (0 : K) < 9 / 10 ∧ (9 / 10 : K) < 1 := by grind
  have := isDiscounted_twoLoops hγ.1 hγ.2
  have hboth := hdiverges.and (qLearning_const_converges (c := 1 / 2) hγ (by grind))
  obtain ⟨ω, hno, hyes⟩ :=
    hboth.exists (MDP.isProcess_run _ isDist_uniform fun _ _ => isDist_uniform)
  exact hno hyes

end TwoLoops

end Bellman
