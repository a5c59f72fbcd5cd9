import Bellman.MDP.Improvement

/-!
# Policy iteration, as a program

Evaluate the policy exactly, improve it, and stop when nothing changes. An action is kept whenever
it ties for the best, because otherwise optimal policies could take turns for ever.

## Definitions
* `M.improve V d`: the greedy policy for `V` that keeps the actions of `d` on a tie.
* `M.policyStep d`: one evaluation and one improvement.
* `M.policyIteration d`: the policy at which the steps stop, and how many of them changed it.

## Main results
* `policyIteration_spec` (Exercise 4.3): it stops at an optimal policy, after fewer than
  `|A| ^ |S|` changes. This holds at `Rat`, where `Bellman.Examples.Iteration` runs it.
-/

namespace Bellman.MDP

open Fintype (card)

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] [Nonempty A] (M : MDP K S A)

/-- Switches to a best action wherever the present one is not among the best. -/
def improve (V : S → K) (d : S → A) : S → A := fun s =>
  if M.lookahead V s (d s) = M.bellman V s then d s else M.greedy V s

variable [DecidableEq A]

theorem isGreedy_improve (V : S → K) (d : S → A) : M.IsGreedy (ofDet (M.improve V d)) V := by
  refine M.isGreedy_ofDet_iff.mpr fun s => ?_
  unfold improve
  split
  · assumption
  · exact M.lookahead_greedy V s

theorem improve_eq_self_iff {V : S → K} {d : S → A} :
    M.improve V d = d ↔ M.IsGreedy (ofDet d) V := by
  constructor
  · intro h
    rw [← h]
    exact M.isGreedy_improve V d
  · intro h
    funext s
    exact if_pos (M.isGreedy_ofDet_iff.mp h s)

variable [DecidableEq S]

/-- Evaluates a policy, and improves it. -/
def policyStep (d : Table S A) : Table S A :=
  let V := M.evaluate (ofDet d.get)
  Table.ofFn (M.improve V.get d.get)

/-- Takes steps until one changes nothing, and counts the changes. It gives up, with `none`, if
the given number of steps is not enough. -/
def policyLoop : Nat → Table S A → Option ((S → A) × Nat)
  | 0, _ => none
  | steps + 1, d =>
    let next := M.policyStep d
    if next.get = d.get then some (d.get, 0)
    else (policyLoop steps next).map fun (best, changes) => (best, changes + 1)

/-- Policy iteration from `d`. It never gives up on a discounted MDP. -/
def policyIteration (d : S → A) : Option ((S → A) × Nat) :=
  M.policyLoop (card A ^ card S) (Table.ofFn d)

variable [Archimedean K] [M.IsDiscounted]

theorem get_policyStep (d : Table S A) :
    (M.policyStep d).get = M.improve (M.value (ofDet d.get)) d.get := by
  rw [policyStep, Table.get_ofFn, M.value_eq_evaluate (isPolicy_ofDet _)]

variable [Nonempty S]

/-- The stopping test is exact: a step changes nothing exactly when the policy is optimal. -/
theorem get_policyStep_eq_iff (d : Table S A) :
    (M.policyStep d).get = d.get ↔ M.IsOptimal (ofDet d.get) := by
  have hπ : IsPolicy (ofDet d.get : S → A → K) := isPolicy_ofDet _
  rw [get_policyStep, improve_eq_self_iff, ← M.bellmanPolicy_eq_bellman_iff hπ,
    M.bellmanPolicy_value' hπ, ← M.bellman_value_eq_iff_isOptimal hπ]
  exact eq_comm

/-- If `k` steps lead to an optimal policy, the loop stops by then. -/
theorem policyLoop_spec {k steps : Nat} {d : Table S A} (hk : k < steps)
    (hoptimal : M.IsOptimal (ofDet (M.policyStep^[k] d).get)) :
    ∃ best changes, M.policyLoop steps d = some (best, changes) ∧ changes ≤ k ∧
      M.IsOptimal (ofDet best) := by
  induction steps generalizing k d with
  | zero => omega
  | succ steps ih =>
    by_cases hstop : (M.policyStep d).get = d.get
    · exact ⟨d.get, 0, if_pos hstop, Nat.zero_le k, (M.get_policyStep_eq_iff d).mp hstop⟩
    · cases k with
      | zero => exact absurd ((M.get_policyStep_eq_iff d).mpr hoptimal) hstop
      | succ k =>
        rw [iterate_succ_apply] at hoptimal
        obtain ⟨best, changes, hrun, hchanges, hbest⟩ := ih (by omega) hoptimal
        exact ⟨best, changes + 1, by simp [policyLoop, hstop, hrun], by omega, hbest⟩

/-- **Exercise 4.3.** From any start, policy iteration stops at an optimal policy after fewer than
`|A| ^ |S|` changes. -/
theorem policyIteration_spec (d : S → A) :
    ∃ best changes, M.policyIteration d = some (best, changes) ∧ changes < card A ^ card S ∧
      M.IsOptimal (ofDet best) := by
  let run (k : Nat) : S → A := (M.policyStep^[k] (Table.ofFn d)).get
  have hgreedy (k : Nat) : M.IsGreedy (ofDet (run (k + 1))) (M.value (ofDet (run k))) := by
    simp only [run, iterate_succ_apply', get_policyStep]
    exact M.isGreedy_improve _ _
  obtain ⟨k, hk, hoptimal⟩ := M.exists_forall_isOptimal hgreedy
  obtain ⟨best, changes, hrun, hchanges, hbest⟩ := M.policyLoop_spec hk (hoptimal k (Nat.le_refl k))
  exact ⟨best, changes, hrun, by omega, hbest⟩

end Bellman.MDP
