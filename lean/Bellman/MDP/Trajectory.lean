import Bellman.MDP.Defs

/-!
# Trajectories and expected returns

An agent starts in `s`, draws an action from its policy, is moved by the environment, and repeats.
After `n` steps it has traced one of finitely many trajectories, so an expectation is a finite sum:
list all the trajectories and weigh each by its probability. No measure theory is needed.

## Definitions
* `Trajectory S A`: a list of steps, each an action and the state it led to.
* `trajectories S A n`: all trajectories of length `n`.
* `M.prob π s τ`, `M.discountedReturn s τ`: the probability of `τ` from `s`, and what it pays.
* `M.expect π n s f`: the expectation of `f` over the trajectories of length `n` from `s`.
* `M.expectedReturn π n s`: the expected discounted return of the first `n` steps.
* `M.expectedReturnQ π n s a`: the same, when the first action is forced to be `a`.

## Main results
* `mem_trajectories`, `nodup_trajectories`: each trajectory of length `n` is listed exactly once.
* `MDP.expect_succ`: conditioning on the first action and the first transition.
* `MDP.sum_prob`: the probabilities sum to 1.
* `MDP.expectedReturn_eq_iterate`: the expected return of `n` steps is `B_π` applied `n` times to 0.
-/

namespace Bellman

/-- What happens after the start: a list of steps, each an action and the state it led to. -/
abbrev Trajectory (S A : Type) : Type := List (A × S)

variable {K S A : Type} [OrderedField K]

/-- The state in which a trajectory from `s` ends. -/
def finalState (s : S) : Trajectory S A → S
  | [] => s
  | (_, t) :: τ => finalState t τ

/-- The probability that `π`, started in `s`, traces `τ`: the product of each step's probability. -/
def MDP.prob (M : MDP K S A) (π : S → A → K) (s : S) : Trajectory S A → K
  | [] => 1
  | (a, t) :: τ => π s a * M.T s a t * M.prob π t τ

/-- The discounted return `r₁ + γ r₂ + γ² r₃ + ⋯` of a trajectory from `s` (Definition 1.1). -/
def MDP.discountedReturn (M : MDP K S A) (s : S) : Trajectory S A → K
  | [] => 0
  | (a, t) :: τ => M.R s a t + M.γ * M.discountedReturn t τ

variable [Fintype S] [Fintype A]

/-! ## Listing the trajectories -/

variable (S A) in
/-- All trajectories of length `n`. -/
def trajectories : Nat → List (Trajectory S A)
  | 0 => [[]]
  | n + 1 =>
    Fintype.elems.flatMap fun a => Fintype.elems.flatMap fun t => (trajectories n).map ((a, t) :: ·)

theorem mem_trajectories {n : Nat} {τ : Trajectory S A} :
    τ ∈ trajectories S A n ↔ τ.length = n := by
  induction n generalizing τ with
  | zero => simp [trajectories]
  | succ n ih =>
    simp only [trajectories, List.mem_flatMap, List.mem_map, Fintype.complete, true_and, ih]
    constructor
    · rintro ⟨a, t, σ, rfl, rfl⟩
      rfl
    · match τ with
      | (a, t) :: σ => exact fun h => ⟨a, t, σ, Nat.succ.inj h, rfl⟩
      | [] => simp

theorem nodup_trajectories (n : Nat) : (trajectories S A n).Nodup := by
  induction n with
  | zero => simp [trajectories]
  | succ n ih =>
    -- Two entries differ in the first action, or in the first state, or later.
    refine List.pairwise_flatMap.mpr ⟨fun a _ => ?_, Fintype.nodup.imp (by grind)⟩
    refine List.pairwise_flatMap.mpr ⟨fun t _ => ?_, Fintype.nodup.imp (by grind)⟩
    exact List.pairwise_map.mpr (ih.imp (by grind))

namespace MDP

variable (M : MDP K S A) {π : S → A → K}

/-! ## Expectations -/

/-- The expectation of `f` over the trajectories of length `n` that `π` traces from `s`. -/
def expect (π : S → A → K) (n : Nat) (s : S) (f : Trajectory S A → K) : K :=
  ((trajectories S A n).map fun τ => M.prob π s τ * f τ).sum

@[simp] theorem expect_zero (π : S → A → K) (s : S) (f : Trajectory S A → K) :
    M.expect π 0 s f = f [] := by
  simp [expect, trajectories, prob]

/-- Conditioning on the first action and the first transition. What follows is a trajectory from the
new state: this is the Markov property. -/
theorem expect_succ (π : S → A → K) (n : Nat) (s : S) (f : Trajectory S A → K) :
    M.expect π (n + 1) s f =
      ∑ a, π s a * ∑ t, M.T s a t * M.expect π n t fun τ => f ((a, t) :: τ) := by
  simp only [expect, trajectories, ListSum.flatMap, List.map_map, Function.comp_def, prob,
    mul_assoc, ← ListSum.mul]
  rfl

theorem expect_add (π : S → A → K) (n : Nat) (s : S) (f g : Trajectory S A → K) :
    M.expect π n s (fun τ => f τ + g τ) = M.expect π n s f + M.expect π n s g := by
  simp only [expect, mul_add, ListSum.add]

theorem expect_sum {ι : Type} [Fintype ι] (π : S → A → K) (n : Nat) (s : S)
    (f : ι → Trajectory S A → K) :
    M.expect π n s (fun τ => ∑ i, f i τ) = ∑ i, M.expect π n s (f i) := by
  simp only [expect, mul_sum]
  exact ListSum.comm _ _ _

theorem expect_const_mul (π : S → A → K) (n : Nat) (s : S) (c : K) (f : Trajectory S A → K) :
    M.expect π n s (fun τ => c * f τ) = c * M.expect π n s f := by
  simp only [expect, mul_left_comm _ c, ← ListSum.mul]

theorem expect_const [M.IsStochastic] (hπ : IsPolicy π) (n : Nat) (s : S) (c : K) :
    M.expect π n s (fun _ => c) = c := by
  induction n generalizing s with
  | zero => simp
  | succ n ih => simp only [expect_succ, ih, (M.isDist_T s _).sum_mul_const, (hπ s).sum_mul_const]

theorem expect_mono [M.IsStochastic] (hπ : IsPolicy π) (n : Nat) (s : S)
    {f g : Trajectory S A → K} (h : ∀ τ, f τ ≤ g τ) : M.expect π n s f ≤ M.expect π n s g := by
  induction n generalizing s f g with
  | zero => simpa using h []
  | succ n ih =>
    rw [expect_succ, expect_succ]
    refine (hπ s).sum_mul_mono fun a => (M.isDist_T s a).sum_mul_mono fun t => ?_
    exact ih t fun τ => h _

theorem abs_expect_le [M.IsStochastic] (hπ : IsPolicy π) (n : Nat) (s : S)
    {f : Trajectory S A → K} {c : K} (h : ∀ τ, |f τ| ≤ c) : |M.expect π n s f| ≤ c := by
  have hlower := M.expect_mono hπ n s fun τ => (abs_le.mp (h τ)).1
  have hupper := M.expect_mono hπ n s fun τ => (abs_le.mp (h τ)).2
  rw [M.expect_const hπ] at hlower hupper
  exact abs_le.mpr ⟨hlower, hupper⟩

theorem prob_nonneg [M.IsStochastic] (hπ : IsPolicy π) (s : S) (τ : Trajectory S A) :
    0 ≤ M.prob π s τ := by
  induction τ generalizing s with
  | nil => exact zero_le_one
  | cons step τ ih =>
    exact mul_nonneg (mul_nonneg ((hπ s).nonneg _) ((M.isDist_T s _).nonneg _)) (ih _)

/-- The probabilities of the trajectories of length `n` sum to 1. -/
theorem sum_prob [M.IsStochastic] (hπ : IsPolicy π) (n : Nat) (s : S) :
    ((trajectories S A n).map (M.prob π s)).sum = 1 := by
  simpa only [expect, mul_one] using M.expect_const hπ n s 1

/-! ## Expected returns -/

/-- The expected discounted return of the first `n` steps of `π` from `s`. -/
def expectedReturn (π : S → A → K) (n : Nat) (s : S) : K :=
  M.expect π n s (M.discountedReturn s)

/-- The expected discounted return of the first `n` steps from `s`, when the first action is `a` and
`π` chooses the rest. The action is forced, not conditioned on, as `π` may give it probability 0. -/
def expectedReturnQ (π : S → A → K) : Nat → S → A → K
  | 0, _, _ => 0
  | n + 1, s, a => ∑ t, M.T s a t * M.expect π n t fun τ => M.discountedReturn s ((a, t) :: τ)

@[simp] theorem expectedReturn_zero (π : S → A → K) (s : S) : M.expectedReturn π 0 s = 0 :=
  M.expect_zero π s _

/-- Conditioning on the first action. -/
theorem expectedReturn_eq_sum (π : S → A → K) (n : Nat) (s : S) :
    M.expectedReturn π n s = ∑ a, π s a * M.expectedReturnQ π n s a := by
  cases n with
  | zero => simp [expectedReturnQ]
  | succ n => exact M.expect_succ π n s _

variable [M.IsStochastic]

/-- Conditioning on the first transition, and splitting off its reward. -/
theorem expectedReturnQ_succ (hπ : IsPolicy π) (n : Nat) :
    M.expectedReturnQ π (n + 1) = M.lookahead (M.expectedReturn π n) := by
  funext s a
  simp only [expectedReturnQ, discountedReturn, expect_add, M.expect_const hπ, expect_const_mul]
  rfl

/-- The Bellman equation for a finite horizon. -/
theorem expectedReturn_succ (hπ : IsPolicy π) (n : Nat) :
    M.expectedReturn π (n + 1) = M.bellmanPolicy π (M.expectedReturn π n) := by
  funext s
  rw [expectedReturn_eq_sum, M.expectedReturnQ_succ hπ]
  rfl

/-- Applying `B_π` to `V`, `n` times, is following `π` for `n` steps and then being paid `V`. -/
theorem iterate_bellmanPolicy_apply (hπ : IsPolicy π) (V : S → K) (n : Nat) (s : S) :
    (M.bellmanPolicy π)^[n] V s =
      M.expectedReturn π n s + M.γ ^ n * M.expect π n s fun τ => V (finalState s τ) := by
  induction n generalizing s with
  | zero => simp [finalState]
  | succ n ih =>
    rw [iterate_succ_apply', M.expectedReturn_succ hπ, expect_succ]
    simp only [bellmanPolicy, lookahead, ih, finalState, mul_sum, ← sum_add_distrib]
    exact sum_congr fun a => sum_congr fun t => by grind

/-- Summing over all trajectories of length `n` gives the `n`-th iterate of `B_π` from 0. -/
theorem expectedReturn_eq_iterate (hπ : IsPolicy π) (n : Nat) :
    M.expectedReturn π n = (M.bellmanPolicy π)^[n] 0 := by
  induction n with
  | zero => exact funext (M.expectedReturn_zero π)
  | succ n ih => rw [M.expectedReturn_succ hπ, ih, iterate_succ_apply']

/-- The same for a forced first action. -/
theorem expectedReturnQ_eq_iterate (hπ : IsPolicy π) (n : Nat) :
    M.expectedReturnQ π n = (M.bellmanPolicyQ π)^[n] 0 := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [M.expectedReturnQ_succ hπ, iterate_succ_apply', ← ih, funext (M.expectedReturn_eq_sum π n)]
    rfl

end MDP

end Bellman
