import Bellman.QLearning.Run
import Bellman.QLearning.StochasticApproximation

/-!
# Q-learning converges with probability 1 (Exercise 6.6)

Theorem 6.1 speaks of vectors that are functions of the history. This file puts Q-learning in that
form, with one coordinate for each pair `(s, a)`, and checks the hypotheses with Exercises 6.1 to
6.5. The newest pair in the history is the one whose update is about to happen.

## Main results
* `MDP.isStochasticApproximation_qLearning`: Q-learning meets the hypotheses of Theorem 6.1.
* `MDP.qLearning_converges` (Exercise 6.6): so it converges to `Q*`.
* `MDP.qLearning_converges_of_deterministic`: without noise, `∑ α = ∞` is enough.
-/

namespace Bellman

variable {K : Type} [OrderedField K]

/-- A first term makes no difference to whether a series tends to infinity. -/
theorem SumsToInfinity.of_succ {f : Nat → K} (h : SumsToInfinity fun t => f (t + 1)) :
    SumsToInfinity f := by
  intro b
  obtain ⟨N, hN⟩ := h (b - f 0)
  refine ⟨N + 1, fun n hn => ?_⟩
  obtain ⟨m, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
  rw [partialSum_succ']
  grind only [hN m (by omega)]

/-- A first term makes no difference to whether a series converges. -/
theorem Summable.of_succ {f : Nat → K} (h : Summable fun t => f (t + 1)) : Summable f := by
  obtain ⟨a, ha⟩ := h
  refine ⟨f 0 + a, (tendsto_add_iff 1).mp ?_⟩
  exact ((tendsto_const (f 0)).add ha).congr fun n => (partialSum_succ' f n).symm

namespace MDP

variable {S A : Type} [Fintype S] [Fintype A] [DecidableEq S] [DecidableEq A]
  (M : MDP K S A) {μ : S → K} {π α : List (S × A) → S → A → K}

/-! ## Q-learning in the form of Theorem 6.1 -/

/-- The operator `B`, on vectors indexed by pairs. -/
def pairOperator (x : S × A → K) : S × A → K :=
  fun p => M.bellmanQ (fun s a => x (s, a)) p.1 p.2

/-- The table, as a vector indexed by pairs. -/
def pairIterate (α : List (S × A) → S → A → K) (Q₀ : S → A → K) : List (S × A) → S × A → K
  | [], p => Q₀ p.1 p.2
  | (s, _) :: h, p => M.qLearning α Q₀ h s p.1 p.2

/-- The step size of each pair: zero, except for the pair just played. -/
def pairStep (α : List (S × A) → S → A → K) : List (S × A) → S × A → K
  | [], _ => 0
  | played :: h, p => if played = p then α h p.1 p.2 else 0

/-- The noise in the update of the pair just played, when `o` comes next. It is given to every
coordinate, since the others ignore it. -/
def pairNoise (α : List (S × A) → S → A → K) (Q₀ : S → A → K) :
    List (S × A) → S × A → S × A → K
  | [], _, _ => 0
  | (s, a) :: h, o, _ => M.qNoise (M.qLearning α Q₀ h s) s a o.1

omit [Fintype S] [Fintype A] in
/-- `pairStep` is `stepSizes` with a zero in front. -/
theorem sumsToInfinity_pairStep {ω : Nat → S × A} {p : S × A}
    (h : SumsToInfinity (stepSizes α ω p)) : SumsToInfinity fun t => pairStep α (history ω t) p :=
  SumsToInfinity.of_succ h

omit [Fintype S] [Fintype A] in
theorem robbinsMonro_pairStep {ω : Nat → S × A} {p : S × A} (h : RobbinsMonro (stepSizes α ω p)) :
    RobbinsMonro fun t => pairStep α (history ω t) p :=
  ⟨sumsToInfinity_pairStep h.1, Summable.of_succ h.2⟩

variable [Nonempty S] [Nonempty A]

omit [DecidableEq S] [DecidableEq A] in
/-- The sup norm does not depend on whether a table takes a pair or two arguments. -/
theorem norm_pair (Q : S → A → K) : ‖fun p : S × A => Q p.1 p.2‖ = ‖Q‖ :=
  le_antisymm (norm_le_of_abs_le fun p => abs_le_norm₂ Q p.1 p.2)
    (norm_le_of_abs_le₂ fun s a => abs_le_norm (fun p : S × A => Q p.1 p.2) (s, a))

theorem tendsto_qLearning_of_pairIterate {Q₀ Q : S → A → K} {ω : Nat → S × A}
    (h : Tendsto (fun t => M.pairIterate α Q₀ (history ω t)) fun p => Q p.1 p.2) :
    Tendsto (fun t => M.qLearning α Q₀ (history ω t) (ω t).1) Q :=
  tendsto_pi_iff.mpr fun s => tendsto_pi_iff.mpr fun a => h.succ.apply (s, a)

variable [M.IsDiscounted]

omit [DecidableEq S] [DecidableEq A] in
/-- Exercise 6.1, for vectors indexed by pairs. -/
theorem contracting_pairOperator : Contracting M.γ M.pairOperator := by
  refine ⟨M.γ_nonneg, M.γ_lt_one, fun x y => ?_⟩
  have hcontracts := M.norm_bellmanQ_sub_le (fun s a => x (s, a)) (fun s a => y (s, a))
  rw [← norm_pair, ← norm_pair] at hcontracts
  exact hcontracts

/-- Exercises 6.3 to 6.5: the update has the right form, and its noise has mean zero and a variance
that grows no faster than `1 + ‖Q‖²`. -/
theorem isStochasticApproximation_qLearning (μ : S → K) (hπ : ∀ h, IsPolicy (π h))
    (hα : ∀ h s a, 0 ≤ α h s a ∧ α h s a ≤ 1) (Q₀ : S → A → K) :
    IsStochasticApproximation (M.run μ π) M.pairOperator (8 * max (M.rmax ^ 2) (M.γ ^ 2))
      (pairStep α) (M.pairNoise α Q₀) (M.pairIterate α Q₀) where
  step_mem h p := by
    cases h <;> grind [pairStep]
  update
    | [], o, p => by simp [pairIterate, pairStep, qLearning]
    | (s, a) :: h, (t, _), (s', a') => by
      simp only [pairIterate, pairStep, pairNoise, pairOperator, qLearning, qUpdate, qNoise]
      grind
  mean_zero
    | [], _ => by simp [pairNoise]
    | (s, a) :: h, _ => (M.sum_run_mul hπ s a h _).trans (M.sum_mul_qNoise _ s a)
  variance_le
    | [], _ => by
      have hC : 0 ≤ 8 * max (M.rmax ^ 2) (M.γ ^ 2) := by grind [sq_nonneg M.γ]
      simpa [pairNoise, pow_two] using mul_nonneg hC (add_nonneg zero_le_one (mul_self_nonneg _))
    | (s, a) :: h, _ => by
      have hvariance := M.sum_mul_qNoise_sq_le (M.qLearning α Q₀ h s) s a
      rwa [← M.sum_run_mul (μ := μ) hπ s a h, ← norm_pair] at hvariance

/-! ## Convergence -/

variable [Complete K]

omit [DecidableEq S] [DecidableEq A] in
/-- Exercise 6.2, for vectors indexed by pairs. -/
theorem pairOperator_optimalQ :
    M.pairOperator (fun p => M.optimalQ p.1 p.2) = fun p => M.optimalQ p.1 p.2 :=
  funext fun p => congrFun (congrFun M.bellmanQ_optimalQ p.1) p.2

/-- **Exercise 6.6.** However the agent explores, Q-learning converges to `Q*` on almost every
trajectory along which each pair's step sizes have `∑ α = ∞` and `∑ α² < ∞`. -/
theorem qLearning_converges (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h))
    (hα : ∀ h s a, 0 ≤ α h s a ∧ α h s a ≤ 1) (Q₀ : S → A → K) :
    AlmostSurely (M.run μ π) fun ω => (∀ p, RobbinsMonro (stepSizes α ω p)) →
      Tendsto (fun t => M.qLearning α Q₀ (history ω t) (ω t).1) M.optimalQ := by
  have htsitsiklis := stochastic_approximation (M.isProcess_run hμ hπ) M.contracting_pairOperator
    M.pairOperator_optimalQ (M.isStochasticApproximation_qLearning μ hπ hα Q₀)
  refine htsitsiklis.mono fun ω hconverges hsteps => ?_
  exact M.tendsto_qLearning_of_pairIterate (hconverges fun p => robbinsMonro_pairStep (hsteps p))

/-- A second proof, without the hardest part of Theorem 6.1: the tables are bounded on any path. -/
example (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) (hα : ∀ h s a, 0 ≤ α h s a ∧ α h s a ≤ 1)
    (Q₀ : S → A → K) :
    AlmostSurely (M.run μ π) fun ω => (∀ p, RobbinsMonro (stepSizes α ω p)) →
      Tendsto (fun t => M.qLearning α Q₀ (history ω t) (ω t).1) M.optimalQ := by
  have hbounded : ∀ h, ‖M.pairIterate α Q₀ h‖ ≤ max ‖Q₀‖ (M.rmax / (1 - M.γ))
    | [] => le_trans (le_of_eq (norm_pair Q₀)) (le_max_left _ _)
    | (s, _) :: h => le_trans (le_of_eq (norm_pair _)) (M.norm_qLearning_le hα Q₀ h s)
  have hform := M.isStochasticApproximation_qLearning μ hπ hα Q₀
  refine (hform.tendsto_of_bounded (M.isProcess_run hμ hπ) M.contracting_pairOperator
    M.pairOperator_optimalQ).mono fun ω hconverges hsteps => ?_
  exact M.tendsto_qLearning_of_pairIterate <|
    hconverges ⟨_, fun _ => hbounded _⟩ fun p => robbinsMonro_pairStep (hsteps p)

/-- When the transitions are deterministic there is no noise, so `∑ α² < ∞` is not needed. -/
theorem qLearning_converges_of_deterministic (hT : ∀ s a t, M.T s a t = 0 ∨ M.T s a t = 1)
    (hμ : IsDist μ) (hπ : ∀ h, IsPolicy (π h)) (hα : ∀ h s a, 0 ≤ α h s a ∧ α h s a ≤ 1)
    (Q₀ : S → A → K) :
    AlmostSurely (M.run μ π) fun ω => (∀ p, SumsToInfinity (stepSizes α ω p)) →
      Tendsto (fun t => M.qLearning α Q₀ (history ω t) (ω t).1) M.optimalQ := by
  have hquiet (Q : S → A → K) (s : S) (a : A) (t : S) (ht : M.T s a t = 1) :
      M.qNoise Q s a t = 0 := by
    have hothers (u : S) (hu : u ≠ t) : M.T s a u = 0 := by
      refine (hT s a u).resolve_right fun hone => ?_
      have hboth : ∑ v, ((if v = t then 1 else 0) + (if v = u then 1 else 0)) ≤ ∑ v, M.T s a v :=
        sum_le_sum fun v => by grind only [hT s a v]
      rw [sum_add_distrib, sum_ite_eq', sum_ite_eq', (M.isDist_T s a).sum_eq_one] at hboth
      grind only
    have hmean := M.sum_mul_qNoise Q s a
    rwa [sum_eq_single t fun u hu => by rw [hothers u hu, zero_mul], ht, one_mul] at hmean
  refine (almostSurely_pos (M.isProcess_run hμ hπ)).mono fun ω hpossible hsteps => ?_
  have hnoise (p : S × A) : ∀ t, M.pairNoise α Q₀ (history ω t) (ω t) p = 0
    | 0 => rfl
    | t + 1 => hquiet _ _ _ _ <| (hT _ _ _).resolve_left fun hzero => by
      have hpos : 0 < M.T (ω t).1 (ω t).2 (ω (t + 1)).1 * π _ _ _ := hpossible (t + 1)
      rw [hzero, zero_mul] at hpos
      exact lt_irrefl 0 hpos
  refine M.tendsto_qLearning_of_pairIterate <|
    ((M.isStochasticApproximation_qLearning μ hπ hα Q₀).along ω).tendsto
      M.contracting_pairOperator M.pairOperator_optimalQ
      (fun p => sumsToInfinity_pairStep (hsteps p)) fun p => ?_
  exact ⟨0, (tendsto_const 0).congr fun n => by simp [hnoise, partialSum_const]⟩

end MDP

end Bellman
