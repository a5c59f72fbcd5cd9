import Bellman.Examples.TwoLoops
import Bellman.MDP.PolicyIteration

/-!
# Running policy iteration

Exact evaluation and policy iteration at `Rat`, on the MDP of section 2. The kernel runs them here.
`#eval` runs the same definitions much faster.
-/

namespace Bellman.TwoLoops

/-- The actions that policy iteration ends with, and how often it changed the policy. -/
def run (γ : Rat) (start : Fin 2) : Option (List (Fin 2) × Nat) :=
  ((twoLoops γ).policyIteration fun _ => start).map fun (best, changes) =>
    (Fintype.elems.map best, changes)

theorem evaluate_left :
    ((twoLoops (1 / 2 : Rat)).evaluate left).values = [4 / 3, 2 / 3, 8 / 3] := by
  decide +kernel

/-- A patient agent that starts on the left switches once, at `s₀`. -/
theorem run_patient : run (9 / 10) 0 = some ([1, 0, 0], 1) := by decide +kernel

/-- An impatient agent that starts on the right switches the other way. -/
theorem run_impatient : run (1 / 10) 1 = some ([0, 1, 1], 1) := by decide +kernel

/-- On a tie the policy is kept. -/
theorem run_tie : run (1 / 2) 1 = some ([1, 1, 1], 0) := by decide +kernel

end Bellman.TwoLoops
