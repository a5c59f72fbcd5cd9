import Bellman.MDP.OptimalPolicy
import Bellman.Real.Complete

/-!
# A machine that breaks down

A small model that meets every hypothesis of section 3, so none of its theorems is vacuous.

A working machine earns 8 in a step with probability 1/2, and otherwise breaks. A repair costs 1 and
leaves it working. The discount factor is 1/2. It is best to repair the machine just when it is
broken; then a working machine is worth 6, and a broken one 2.

At `Rat` the kernel checks this by computing. At `ℝ` the theorems of section 3 apply.
-/

namespace Bellman.Machine

variable (K : Type) [OrderedField K]

/-- The state says whether the machine works, and the action whether to repair it. -/
def model : MDP K Bool Bool where
  T works repair worksNext :=
    if repair then (if worksNext then 1 else 0)
    else if works then 1 / 2
    else (if worksNext then 0 else 1)
  R _ repair worksNext := if repair then -1 else if worksNext then 8 else 0
  γ := 1 / 2

/-- The optimal values. -/
def worth (works : Bool) : K := if works then 6 else 2

/-- Repair the machine just when it is broken. -/
def repairIfBroken : Bool → Bool → K := ofDet fun works => !works

instance : (model K).IsDiscounted where
  isKernel works repair := by
    rw [isDist_iff, sum_bool]
    cases works <;> cases repair <;> grind [model]
  γ_pos := show (0 : K) < 1 / 2 by grind
  γ_lt_one := show (1 / 2 : K) < 1 by grind

/-! ## At the rationals, by computing -/

theorem optimalValue_rat : (model Rat).optimalValue = worth Rat :=
  (model Rat).optimalValue_eq_of_bellman_eq (by decide +kernel)

theorem value_rat : (model Rat).value (repairIfBroken Rat) = worth Rat :=
  (model Rat).value_eq_of_bellmanPolicy_eq (isPolicy_ofDet _) (by decide +kernel)

/-- The factor `γ` in Exercise 3.2 cannot be lowered. -/
theorem norm_bellman_sub_eq :
    ‖(model Rat).bellman (fun _ => 1) - (model Rat).bellman 0‖
      = (model Rat).γ * ‖(fun _ : Bool => (1 : Rat)) - 0‖ := by
  decide +kernel

/-! ## In any ordered field, by hand -/

theorem lookahead_worth (works repair : Bool) :
    (model K).lookahead (worth K) works repair = if repair then 2 else if works then 6 else 1 := by
  rw [MDP.lookahead_apply, sum_bool]
  cases works <;> cases repair <;> simp [model, worth] <;> grind

theorem bellman_worth (works : Bool) : (model K).bellman (worth K) works = worth K works := by
  apply le_antisymm
  · refine iSup_le fun repair => ?_
    grind [lookahead_worth, worth]
  · refine le_iSup_of_le (!works) ?_
    grind [lookahead_worth, worth]

theorem optimalValue_eq : (model K).optimalValue = worth K :=
  (model K).optimalValue_eq_of_bellman_eq (funext (bellman_worth K))

theorem isGreedy_repairIfBroken : (model K).IsGreedy (repairIfBroken K) (model K).optimalValue := by
  rw [optimalValue_eq, repairIfBroken, MDP.isGreedy_ofDet_iff]
  intro works
  rw [bellman_worth, lookahead_worth]
  cases works <;> rfl

/-! ## At the reals, by section 3 -/

theorem tendsto_iterate_bellman (V : Bool → ℝ) :
    Tendsto (fun n => (model ℝ).bellman^[n] V) (worth ℝ) :=
  optimalValue_eq ℝ ▸ (model ℝ).tendsto_iterate_bellman V

theorem isOptimal_repairIfBroken : (model ℝ).IsOptimal (repairIfBroken ℝ) :=
  (model ℝ).isOptimal_of_isGreedy (isPolicy_ofDet _) (isGreedy_repairIfBroken ℝ)

end Bellman.Machine
