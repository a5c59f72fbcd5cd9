import Bellman.Episodic.Proper

/-!
# Policy improvement can fail without discounting

In state `false` the action `false` stays and pays 0, and the action `true` ends the episode and
pays 1. Leaving is worth 1. Staying once and then leaving is worth 1 too, so staying is greedy. But
always staying is worth 0.

## Main results
* `not_forall_value_le` (EL2): a greedy policy that never ends can be worse.
-/

namespace Bellman.Dawdling

/-- Stay for nothing, or leave for 1. -/
def model : MDP Rat Bool Bool where
  T s a t := if t = (s || a) then 1 else 0
  R s a _ := if !s && a then 1 else 0
  γ := 1

instance : model.IsStochastic := by decide +kernel

/-- Always leave. -/
abbrev leave : Bool → Bool → Rat := ofDet fun _ => true

/-- Always stay. -/
abbrev stay : Bool → Bool → Rat := ofDet fun _ => false

theorem isProper_leave : model.IsProper leave :=
  model.isProper_of_le_mul (c := 0) (w := fun s => if s then 0 else 1) (isPolicy_ofDet _) le_rfl
    zero_lt_one (by decide +kernel) (by decide +kernel)

theorem value_leave : model.value leave = fun s => if s then 0 else 1 :=
  model.value_eq_of_isProper rfl (isPolicy_ofDet _) isProper_leave (by decide +kernel)
    (by decide +kernel)

/-- Staying never ends, but its expected returns are all 0, and so have a limit. -/
theorem value_stay : model.value stay = 0 := by
  have hfixed : model.bellmanPolicy stay 0 = 0 := by decide +kernel
  refine model.value_eq_of_tendsto fun s => ?_
  simp only [model.expectedReturn_eq_iterate (isPolicy_ofDet _), iterate_fixed hfixed]
  exact tendsto_const _

/-- **EL2.** At `γ = 1`, a policy that is greedy for the value of a proper one can be worse. -/
theorem not_forall_value_le :
    ¬ ∀ (M : MDP Rat Bool Bool) [M.IsStochastic] (π π' : Bool → Bool → Rat), M.γ = 1 →
      IsPolicy π → M.IsProper π → IsPolicy π' → M.IsGreedy π' (M.value π) →
      M.value π ≤ M.value π' := by
  intro himproves
  have hgreedy : model.IsGreedy stay (model.value leave) := by
    rw [value_leave]
    decide +kernel
  have hle := himproves model leave stay rfl (isPolicy_ofDet _) isProper_leave (isPolicy_ofDet _)
    hgreedy
  rw [value_leave, value_stay] at hle
  exact absurd hle (by decide +kernel)

end Bellman.Dawdling
