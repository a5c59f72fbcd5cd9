import Bellman.QLearning.Convergence
import Bellman.QLearning.Visits

/-!
# Ways to meet the conditions of Exercise 6.6

## Definitions
* `M.IsCommunicating`: every state can reach every other.
* `epsilonGreedy ε Q`: a uniformly random action with probability `ε`, and otherwise a greedy one.

## Main results
* `MDP.qLearning_visitRate`: with steps of one over the visit count, Q-learning converges on almost
  every trajectory that visits each pair infinitely often.
* `MDP.almostSurely_visits`: almost every trajectory does so, if the MDP is communicating and each
  action always has a chance of at least `δ > 0`.
* `MDP.qLearning_epsilonGreedy`: so ε-greedy Q-learning converges, with no condition on the path.
* `MDP.qLearning_const_of_deterministic`: without noise, a constant step size converges too.
-/

namespace Bellman

variable {K S A : Type} [OrderedField K]

/-- Every state can reach every other, through transitions of positive probability. -/
def MDP.IsCommunicating (M : MDP K S A) : Prop :=
  ∀ s t, s ≠ t → Relation.TransGen (fun s t => ∃ a, 0 < M.T s a t) s t

variable [Fintype A] [Nonempty A] [DecidableEq A]

/-- With probability `ε` a uniformly random action, and otherwise the first that maximises `Q`. -/
def epsilonGreedy (ε : K) (Q : S → A → K) : S → A → K := fun s a =>
  ε * (1 / (Fintype.card A : K)) + (1 - ε) * ofDet (fun s => argmax (Q s)) s a

theorem le_epsilonGreedy {ε : K} (hε : ε ≤ 1) (Q : S → A → K) (s : S) (a : A) :
    ε * (1 / (Fintype.card A : K)) ≤ epsilonGreedy ε Q s a := by
  have hgreedy := (isPolicy_ofDet (K := K) (fun s => argmax (Q s)) s).nonneg a
  simpa [epsilonGreedy] using add_le_add (le_refl (ε * (1 / (Fintype.card A : K))))
    (mul_nonneg (sub_nonneg.mpr hε) hgreedy)

theorem isPolicy_epsilonGreedy {ε : K} (h0 : 0 ≤ ε) (h1 : ε ≤ 1) (Q : S → A → K) :
    IsPolicy (epsilonGreedy ε Q) := by
  refine fun s => ⟨fun a => ?_, ?_⟩
  · exact le_trans (mul_nonneg h0 (isDist_uniform.nonneg a)) (le_epsilonGreedy h1 Q s a)
  · simp only [epsilonGreedy, sum_add_distrib, ← mul_sum]
    rw [isDist_uniform.sum_eq_one, (isPolicy_ofDet _ s).sum_eq_one]
    grind only

namespace MDP
variable [Fintype S] [DecidableEq S] (M : MDP K S A) {μ : S → K} {π : List (S × A) → S → A → K}

omit [Nonempty A] in
/-- If each action always has a chance of at least `δ > 0`, and every state can reach every other,
then almost surely each pair is visited infinitely often. -/
theorem almostSurely_visits [Archimedean K] [M.IsStochastic] (hM : M.IsCommunicating)
    (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) {δ : K} (hδ : 0 < δ)
    (hexplores : ∀ h s a, δ ≤ π h s a) :
    AlmostSurely (M.run μ π) fun ω => ∀ p, InfinitelyOften fun t => ω t = p := by
  have hP := M.isProcess_run hμ hπ
  refine (AlmostSurely.forall_fintype (almostSurely_infinitelyOften hP)).mono fun ω hlevy => ?_
  let Recurs (s : S) : Prop := ∀ a, InfinitelyOften fun t => ω t = (s, a)
  -- After each visit to `(s, a)`, the pair `(s', b)` has a chance of at least `T s a s' * δ`.
  have hspreads {s : S} {a : A} {s' : S} (hvisits : InfinitelyOften fun t => ω t = (s, a))
      (hpos : 0 < M.T s a s') : Recurs s' := by
    refine fun b => hlevy (s', b) ?_
    refine sumsToInfinity_of_infinitelyOften (fun _ => (hP _).nonneg _) (mul_pos hpos hδ) ?_
    intro N
    obtain ⟨t, hlate, hvisit⟩ := hvisits N
    refine ⟨t + 1, by omega, ?_⟩
    simp only [history_succ, hvisit, run]
    exact mul_le_mul_of_nonneg_left (hexplores _ s' b) (le_of_lt hpos)
  obtain ⟨⟨s, a⟩, hvisits⟩ := exists_infinitelyOften ω
  obtain ⟨start, hpos⟩ := (M.isDist_T s a).exists_pos
  have hstart : Recurs start := hspreads hvisits hpos
  have hreached {s : S} (hpath : Relation.TransGen (fun s t => ∃ a, 0 < M.T s a t) start s) :
      Recurs s := by
    induction hpath with
    | single hedge => exact hedge.elim fun a => hspreads (hstart a)
    | tail _ hedge ih => exact hedge.elim fun a => hspreads (ih a)
  intro ⟨s, a⟩
  by_cases hsame : start = s
  · exact hsame ▸ hstart a
  · exact hreached (hM start s hsame) a

variable [Nonempty S] [Complete K] [M.IsDiscounted]

/-- With steps of one over the visit count, Q-learning converges on almost every trajectory that
visits each pair infinitely often. -/
theorem qLearning_visitRate (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) (Q₀ : S → A → K) :
    AlmostSurely (M.run μ π) fun ω => (∀ p, InfinitelyOften fun t => ω t = p) →
      Tendsto (fun t => M.qLearning visitRate Q₀ (history ω t) (ω t).1) M.optimalQ :=
  (M.qLearning_converges hμ hπ visitRate_mem Q₀).mono fun _ hconverges hvisits =>
    hconverges fun p => robbinsMonro_visitRate (hvisits p)

/-- In a communicating MDP, Q-learning converges with probability 1 when it acts ε-greedily on its
own table and takes steps of one over the visit count. -/
theorem qLearning_epsilonGreedy (hM : M.IsCommunicating) (hμ : IsDist μ) {ε : K} (h0 : 0 < ε)
    (h1 : ε ≤ 1) (Q₀ : S → A → K) :
    AlmostSurely (M.run μ fun h s => epsilonGreedy ε (M.qLearning visitRate Q₀ h s) s) fun ω =>
      Tendsto (fun t => M.qLearning visitRate Q₀ (history ω t) (ω t).1) M.optimalQ := by
  have hπ (h : List (S × A)) :
      IsPolicy fun s => epsilonGreedy ε (M.qLearning visitRate Q₀ h s) s :=
    fun s => isPolicy_epsilonGreedy (le_of_lt h0) h1 _ s
  have hδ : 0 < ε * (1 / (Fintype.card A : K)) :=
    mul_pos h0 (div_pos zero_lt_one (natCast_pos Fintype.card_pos))
  have hvisits := M.almostSurely_visits hM hμ hπ hδ fun _ => (le_epsilonGreedy h1 _ ·)
  exact (hvisits.and (M.qLearning_visitRate hμ hπ Q₀)).mono fun _ h => h.2 h.1

/-- The sheet remarks that a constant step size does not converge. When the transitions are
deterministic it does, on almost every trajectory that visits each pair infinitely often. -/
theorem qLearning_const_of_deterministic (hT : ∀ s a t, M.T s a t = 0 ∨ M.T s a t = 1)
    (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) {c : K} (h0 : 0 < c) (h1 : c ≤ 1) (Q₀ : S → A → K) :
    AlmostSurely (M.run μ π) fun ω => (∀ p, InfinitelyOften fun t => ω t = p) →
      Tendsto (fun t => M.qLearning (fun _ _ _ => c) Q₀ (history ω t) (ω t).1) M.optimalQ := by
  refine (M.qLearning_converges_of_deterministic hT hμ hπ (α := fun _ _ _ => c)
    (fun _ _ _ => ⟨le_of_lt h0, h1⟩) Q₀).mono fun ω hconverges hvisits => hconverges fun p => ?_
  refine sumsToInfinity_of_infinitelyOften (by grind [stepSizes]) h0 fun N => ?_
  obtain ⟨t, hlate, hvisit⟩ := hvisits p N
  exact ⟨t, hlate, by simp [stepSizes, hvisit]⟩

end MDP

end Bellman
