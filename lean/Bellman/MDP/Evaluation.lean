import Bellman.Foundation.Elimination
import Bellman.MDP.OptimalPolicy

/-!
# Exact policy evaluation, as a program

The Bellman equation of a policy is a linear system, and elimination solves it with finitely many
field operations. So `V_π` can be computed, and it exists in `Rat` although `Rat` is not complete.

## Definitions
* `M.policyMatrix π`, `M.policyReward π`: the matrix `P^π` and the vector `r^π` (Definition 7.1).
* `M.evaluate π`: the solution of `V = r^π + γ P^π V`.

## Main results
* `value_eq_evaluate`: that solution is the value defined from trajectories.
* Primed theorems restate facts of section 3 for every Archimedean field.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype A] (M : MDP K S A)
variable {π : S → A → K} {V : S → K}

/-- The probability that one step of `π` leads from `s` to `t`. -/
def policyMatrix (π : S → A → K) : S → S → K := fun s t => ∑ a, π s a * M.T s a t

@[simp] theorem policyMatrix_ofDet [DecidableEq A] (d : S → A) (s t : S) :
    M.policyMatrix (ofDet d) s t = M.T s (d s) t :=
  sum_ofDet_mul d s _

variable [Fintype S]

/-- The expected reward of one step of `π`. -/
def policyReward (π : S → A → K) : S → K := fun s => ∑ a, π s a * ∑ t, M.T s a t * M.R s a t

@[simp] theorem policyReward_ofDet [DecidableEq A] (d : S → A) (s : S) :
    M.policyReward (ofDet d) s = ∑ t, M.T s (d s) t * M.R s (d s) t :=
  sum_ofDet_mul d s _

theorem isDist_policyMatrix [M.IsStochastic] (hπ : IsPolicy π) (s : S) :
    IsDist (M.policyMatrix π s) :=
  (hπ s).bind (M.isDist_T s)

/-- `B_π V = r^π + γ P^π V`. -/
theorem bellmanPolicy_eq_policyReward_add (π : S → A → K) (V : S → K) (s : S) :
    M.bellmanPolicy π V s = M.policyReward π s + M.γ * ∑ t, M.policyMatrix π s t * V t := by
  simp only [bellmanPolicy_apply, lookahead_eq_add]
  rw [sum_mul_add, sum_mul_mul_left, sum_mul_sum_mul (π s) (M.T s) V]
  rfl

/-- The Bellman equation of `π`, as a linear system. -/
def policySystem (π : S → A → K) : LinearSystem K S :=
  ⟨M.policyReward π, fun s t => M.γ * M.policyMatrix π s t⟩

theorem apply_policySystem (π : S → A → K) (V : S → K) :
    (M.policySystem π).apply V = M.bellmanPolicy π V := by
  funext s
  simp only [LinearSystem.apply, policySystem, bellmanPolicy_eq_policyReward_add, mul_assoc,
    mul_sum]

/-- The value of a policy, computed exactly. -/
def evaluate [DecidableEq S] (π : S → A → K) : Table S K := (M.policySystem π).solve

variable [M.IsDiscounted]

theorem isSubstochastic_policySystem (hπ : IsPolicy π) : (M.policySystem π).IsSubstochastic where
  nonneg s t := mul_nonneg M.γ_nonneg ((M.isDist_policyMatrix hπ s).nonneg t)
  sum_lt_one s :=
    calc ∑ t, M.γ * M.policyMatrix π s t
      _ = M.γ := by rw [← mul_sum, (M.isDist_policyMatrix hπ s).sum_eq_one, mul_one]
      _ < 1 := M.γ_lt_one

theorem bellmanPolicy_evaluate [DecidableEq S] (hπ : IsPolicy π) :
    M.bellmanPolicy π (M.evaluate π).get = (M.evaluate π).get := by
  rw [← apply_policySystem]
  exact LinearSystem.apply_solve (M.isSubstochastic_policySystem hπ)

variable [Archimedean K]

/-- Elimination computes the expected discounted return. -/
theorem value_eq_evaluate [DecidableEq S] (hπ : IsPolicy π) : M.value π = (M.evaluate π).get :=
  M.value_eq_of_bellmanPolicy_eq hπ (M.bellmanPolicy_evaluate hπ)

/-! ## Without completeness -/

/-- The Bellman equation. -/
theorem bellmanPolicy_value' (hπ : IsPolicy π) : M.bellmanPolicy π (M.value π) = M.value π := by
  classical
  rw [M.value_eq_evaluate hπ, M.bellmanPolicy_evaluate hπ]

variable [Nonempty S]

theorem tendsto_iterate_bellmanPolicy' (hπ : IsPolicy π) (V : S → K) :
    Tendsto (fun n => (M.bellmanPolicy π)^[n] V) (M.value π) :=
  (M.contracting_bellmanPolicy hπ).tendsto_iterate (M.bellmanPolicy_value' hπ) V

theorem le_value_of_le_bellmanPolicy' (hπ : IsPolicy π) (h : V ≤ M.bellmanPolicy π V) :
    V ≤ M.value π := fun s =>
  ge_of_tendsto ((M.tendsto_iterate_bellmanPolicy' hπ V).apply s) fun n =>
    le_iterate (M.bellmanPolicy_mono hπ) h n s

theorem value_le_of_bellmanPolicy_le' (hπ : IsPolicy π) (h : M.bellmanPolicy π V ≤ V) :
    M.value π ≤ V := fun s =>
  le_of_tendsto ((M.tendsto_iterate_bellmanPolicy' hπ V).apply s) fun n =>
    iterate_le (M.bellmanPolicy_mono hπ) h n s

end Bellman.MDP
