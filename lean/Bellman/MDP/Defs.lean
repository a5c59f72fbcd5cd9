import Bellman.Foundation.Dist

/-!
# Markov decision processes

A model is plain data, and its laws are separate classes. So a model with one part replaced, or
with `γ = 1`, is a term like any other. Everything in this file computes at `Rat`.

## Definitions
* `MDP K S A`: transition probabilities `T`, rewards `R` and a discount factor `γ`.
* `M.IsStochastic`: each `T s a` is a distribution. `M.IsDiscounted`: also `0 < γ < 1`.
* `IsPolicy π`: each `π s` is a distribution. `ofDet d` is the policy that always plays `d s`.
* `M.lookahead V`: the expected reward of one step, plus the discounted value of where it leads.
* `M.bellman`, `M.bellmanPolicy π`: the operators `B` and `B_π` on value functions.
* `M.bellmanQ`, `M.bellmanPolicyQ π`: their counterparts on action-value functions.
* `IsGreedyQ π Q`, `M.IsGreedy π V`: `π` puts weight only on maximising actions.
* `M.greedy V`: the greedy deterministic policy that breaks ties by taking the first action.
-/

namespace Bellman

/-- The data of a Markov decision process with states `S` and actions `A` (Definition 0.2). -/
structure MDP (K S A : Type) where
  /-- `T s a t` is the probability that action `a` leads from state `s` to state `t`. -/
  T : S → A → S → K
  /-- `R s a t` is the reward for that transition. -/
  R : S → A → S → K
  /-- The discount factor. -/
  γ : K

variable {K S A : Type} [OrderedField K]

/-! ## Kernels and policies -/

/-- Each state and action has a distribution of next states. -/
def IsKernel [Fintype S] (P : S → A → S → K) : Prop := ∀ s a, IsDist (P s a)

/-- Each state has a distribution of actions (Definition 0.3). -/
def IsPolicy [Fintype A] (π : S → A → K) : Prop := ∀ s, IsDist (π s)

/-- The policy that plays `d s` in state `s` with probability one. -/
def ofDet [DecidableEq A] (d : S → A) : S → A → K := fun s a => if a = d s then 1 else 0

/-- The policy `π` puts weight only on actions that maximise `Q`. -/
def IsGreedyQ [Fintype A] (π Q : S → A → K) : Prop := ∀ s a, 0 < π s a → Q s a = ⨆ b, Q s b

theorem isPolicy_ofDet [Fintype A] [DecidableEq A] (d : S → A) : IsPolicy (ofDet d : S → A → K) :=
  fun s => isDist_ite_eq (d s)

@[simp] theorem sum_ofDet_mul [Fintype A] [DecidableEq A] (d : S → A) (s : S) (f : A → K) :
    ∑ a, ofDet d s a * f a = f (d s) := by
  simp [ofDet]

theorem ofDet_pos_iff [DecidableEq A] {d : S → A} {s : S} {a : A} :
    (0 : K) < ofDet d s a ↔ a = d s := by
  grind [ofDet]

theorem isGreedyQ_ofDet_iff [Fintype A] [DecidableEq A] {d : S → A} {Q : S → A → K} :
    IsGreedyQ (ofDet d) Q ↔ ∀ s, Q s (d s) = ⨆ a, Q s a := by
  simp only [IsGreedyQ, ofDet_pos_iff, forall_eq]

namespace MDP
variable [Fintype S]

/-! ## The laws of a model -/

/-- The transition probabilities are distributions. -/
class IsStochastic (M : MDP K S A) : Prop where
  isKernel : IsKernel M.T

/-- The transition probabilities are distributions, and `0 < γ < 1` (Definition 0.1). -/
class IsDiscounted (M : MDP K S A) : Prop extends M.IsStochastic where
  γ_pos : 0 < M.γ
  γ_lt_one : M.γ < 1

variable (M : MDP K S A)

theorem isDist_T [M.IsStochastic] (s : S) (a : A) : IsDist (M.T s a) := IsStochastic.isKernel s a
theorem γ_pos [M.IsDiscounted] : 0 < M.γ := IsDiscounted.γ_pos
theorem γ_lt_one [M.IsDiscounted] : M.γ < 1 := IsDiscounted.γ_lt_one
theorem γ_nonneg [M.IsDiscounted] : 0 ≤ M.γ := le_of_lt M.γ_pos
theorem γ_le_one [M.IsDiscounted] : M.γ ≤ 1 := le_of_lt M.γ_lt_one
theorem one_sub_γ_pos [M.IsDiscounted] : 0 < 1 - M.γ := sub_pos.mpr M.γ_lt_one

theorem isStochastic_iff : M.IsStochastic ↔ IsKernel M.T := ⟨fun h => h.isKernel, fun h => ⟨h⟩⟩

theorem isDiscounted_iff : M.IsDiscounted ↔ IsKernel M.T ∧ 0 < M.γ ∧ M.γ < 1 :=
  ⟨fun h => ⟨h.isKernel, h.γ_pos, h.γ_lt_one⟩,
    fun ⟨hT, hpos, hlt⟩ => { isKernel := hT, γ_pos := hpos, γ_lt_one := hlt }⟩

/-! ## The operators -/

/-- The value of playing `a` in `s`, when `V` values the next state. -/
def lookahead (V : S → K) : S → A → K := fun s a => ∑ t, M.T s a t * (M.R s a t + M.γ * V t)

variable [Fintype A]

/-- The Bellman optimality operator `B` (Definition 3.2). -/
def bellman (V : S → K) : S → K := fun s => ⨆ a, M.lookahead V s a

/-- The Bellman operator `B_π` of a policy (Exercise 3.4). -/
def bellmanPolicy (π : S → A → K) (V : S → K) : S → K := fun s => ∑ a, π s a * M.lookahead V s a

/-- The Bellman optimality operator on action-value functions. -/
def bellmanQ (Q : S → A → K) : S → A → K := M.lookahead fun t => ⨆ b, Q t b

/-- The Bellman operator of a policy on action-value functions. -/
def bellmanPolicyQ (π Q : S → A → K) : S → A → K := M.lookahead fun t => ∑ b, π t b * Q t b

/-- The policy `π` puts weight only on actions that maximise the lookahead of `V`. -/
def IsGreedy (π : S → A → K) (V : S → K) : Prop := IsGreedyQ π (M.lookahead V)

/-- In each state, the first action that maximises the lookahead of `V`. -/
def greedy [Nonempty A] (V : S → K) : S → A := fun s => argmax (M.lookahead V s)

/-- The largest absolute reward. -/
def rmax : K := ‖M.R‖

theorem abs_R_le_rmax (s : S) (a : A) (t : S) : |M.R s a t| ≤ M.rmax := abs_le_norm₃ M.R s a t

theorem rmax_nonneg [Nonempty S] [Nonempty A] : 0 ≤ M.rmax := norm_nonneg M.R

end MDP

/-! ## Deciding facts about a concrete model -/

section Decidable
variable [Fintype S] [Fintype A] (M : MDP K S A) (π Q : S → A → K) (V : S → K)

instance {X : Type} [LE X] [DecidableLE X] : DecidableLE (S → X) := fun _ _ =>
  decidable_of_iff _ Pi.le_def.symm

instance (P : S → A → S → K) : Decidable (IsKernel P) :=
  inferInstanceAs (Decidable (∀ s a, IsDist (P s a)))

instance : Decidable (IsPolicy π) := inferInstanceAs (Decidable (∀ s, IsDist (π s)))

instance : Decidable (IsGreedyQ π Q) :=
  inferInstanceAs (Decidable (∀ s a, 0 < π s a → Q s a = ⨆ b, Q s b))

instance : Decidable (M.IsGreedy π V) := inferInstanceAs (Decidable (IsGreedyQ π (M.lookahead V)))

instance : Decidable M.IsStochastic := decidable_of_iff _ M.isStochastic_iff.symm

instance : Decidable M.IsDiscounted := decidable_of_iff _ M.isDiscounted_iff.symm

end Decidable

end Bellman
