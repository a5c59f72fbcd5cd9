import Bellman.MDP.Occupancy
import Bellman.MDP.OptimalPolicy
import Bellman.QLearning.Operator
import Bellman.Replay.Checkable

/-!
# Confirming value functions by computation

Each value function of the library is a limit or a chosen fixed point, and so can't be evaluated.
But each is the only solution of a finite system of equations. Given a table, a computation at
`Rat` can therefore confirm that the table is the value function. In the same way it can
show that the iterates of a Bellman operator do not tend to a table: the operator moves that table.
-/

namespace Bellman

variable {K S A : Type} [OrderedField K] [Archimedean K] [Fintype S] [Nonempty S]
  [Fintype A] [Nonempty A] {M : MDP K S A} {π Q : S → A → K} {V : S → K}

instance : Checkable (M.value π = V) :=
  .ofImp (M.IsDiscounted ∧ IsPolicy π ∧ M.bellmanPolicy π V = V)
    fun ⟨_, hπ, h⟩ => M.value_eq_of_bellmanPolicy_eq hπ h

instance : Checkable (M.qvalue π = Q) :=
  .ofImp (M.IsDiscounted ∧ IsPolicy π ∧ M.bellmanPolicyQ π Q = Q)
    fun ⟨_, hπ, h⟩ => M.qvalue_eq_of_bellmanPolicyQ_eq hπ h

instance : Checkable (M.optimalValue = V) :=
  .ofImp (M.IsDiscounted ∧ M.bellman V = V) fun ⟨_, h⟩ => M.optimalValue_eq_of_bellman_eq h

instance : Checkable (M.optimalQ = Q) :=
  .ofImp (M.IsDiscounted ∧ M.bellmanQ Q = Q) fun ⟨_, h⟩ => M.optimalQ_eq_of_bellmanQ_eq h

instance [DecidableEq S] {s : S} {d : S → K} : Checkable (M.occupancy π s = d) :=
  .ofImp (M.IsDiscounted ∧ IsPolicy π ∧ ∀ t, d t =
      (1 - M.γ) * (if t = s then 1 else 0) + M.γ * ∑ u, d u * ∑ a, π u a * M.T u a t)
    fun ⟨_, hπ, h⟩ => M.occupancy_eq_of_flow hπ h

omit [Archimedean K] in
/-- The iterates of a contraction can tend only to its fixed point. -/
theorem Contracting.not_tendsto {X : Type} [MetricSpace K X] {γ : K} {F : X → X} {x p : X}
    (hF : Contracting γ F) (hp : F p ≠ p) : ¬ Tendsto (fun n => F^[n] x) p :=
  fun hlimit => hp ((hlimit.map_of_lipschitz hF.dist_le).unique hlimit.succ)

instance {W : S → K} : Checkable (¬ Tendsto (fun n => M.bellman^[n] V) W) :=
  .ofImp (M.IsDiscounted ∧ M.bellman W ≠ W) fun ⟨_, h⟩ => M.contracting_bellman.not_tendsto h

instance {W : S → K} : Checkable (¬ Tendsto (fun n => (M.bellmanPolicy π)^[n] V) W) :=
  .ofImp (M.IsDiscounted ∧ IsPolicy π ∧ M.bellmanPolicy π W ≠ W)
    fun ⟨_, hπ, h⟩ => (M.contracting_bellmanPolicy hπ).not_tendsto h

instance {P : S → A → K} : Checkable (¬ Tendsto (fun n => M.bellmanQ^[n] Q) P) :=
  .ofImp (M.IsDiscounted ∧ M.bellmanQ P ≠ P) fun ⟨_, h⟩ => M.contracting_bellmanQ.not_tendsto h

end Bellman
