import Bellman.MDP.Occupancy
import Bellman.Real.Complete

/-!
# A worked example of trajectories, values and occupancy

There are two states. Action `false` stays put and pays nothing. Action `true` tosses a fair coin
for the next state, and pays 1 if that state is `true`. The discount factor is `1 / 2`.

At `Rat` the kernel sums over trajectories, and checks solutions of the Bellman and flow equations.
At `ℝ` the same model meets the hypotheses of the theorems that need completeness.
-/

namespace Bellman.Coin

variable (K : Type) [OrderedField K]

/-- Stay put, or toss a coin. -/
def model : MDP K Bool Bool where
  T s a t := if a then 1 / 2 else if t = s then 1 else 0
  R _ a t := if a && t then 1 else 0
  γ := 1 / 2

/-- The policy that picks each action with probability `1 / 2`. -/
def uniform : Bool → Bool → K := fun _ _ => 1 / 2

private theorem half_pos : (0 : K) < 1 / 2 := by grind

instance : (model K).IsDiscounted where
  isKernel s a := by
    cases a with
    | false => exact isDist_ite_eq s
    | true => exact ⟨fun _ => le_of_lt (half_pos K), by grind [model, sum_bool]⟩
  γ_pos := half_pos K
  γ_lt_one := show (1 / 2 : K) < 1 by grind

theorem isPolicy_uniform : IsPolicy (uniform K) :=
  fun _ => ⟨fun _ => le_of_lt (half_pos K), by grind [uniform, sum_bool]⟩

/-- Summed over all 64 trajectories, three steps are worth `(1 + 1 / 2 + 1 / 4) / 4`. -/
theorem expectedReturn_three : (model Rat).expectedReturn (uniform Rat) 3 false = 7 / 16 := by
  decide +kernel

theorem value_uniform : (model Rat).value (uniform Rat) = fun _ => 1 / 2 :=
  (model Rat).value_eq_of_bellmanPolicy_eq (isPolicy_uniform Rat) (by decide +kernel)

/-- Tossing once has a value even under a policy that never tosses. -/
theorem qvalue_stay :
    (model Rat).qvalue (ofDet fun _ => false) = fun _ a => if a then 1 / 2 else 0 :=
  (model Rat).qvalue_eq_of_bellmanPolicyQ_eq (isPolicy_ofDet _) (by decide +kernel)

theorem occupancy_uniform :
    (model Rat).occupancy (uniform Rat) false = fun t => if t then 1 / 6 else 5 / 6 :=
  (model Rat).occupancy_eq_of_flow (isPolicy_uniform Rat) (by decide +kernel)

/-- Over the reals the value follows from the Bellman equation, with no guess to check. -/
theorem value_uniform_real : (model ℝ).value (uniform ℝ) false = 1 / 2 := by
  have hfalse := (model ℝ).value_eq_sum (isPolicy_uniform ℝ) false
  have htrue := (model ℝ).value_eq_sum (isPolicy_uniform ℝ) true
  generalize (model ℝ).value (uniform ℝ) = V at *
  simp [sum_bool, model, uniform] at hfalse htrue
  grind

end Bellman.Coin
