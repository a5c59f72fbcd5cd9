import Bellman.Episodic.Proper
import Bellman.Examples.Gridworld
import Bellman.Planning.History

/-!
# The gridworld without discounting

The lesson computes its tables at `γ = 1`, where its theorems do not apply. Here the kernel checks
that each table solves its equation and that each policy ends, so that by L1 the tables are the true
values: the limits of the expected returns.

## Main results
* `value_random` (L5): the random policy's −14, −18, −20 and −22.
* `greedy_shortest`, `value_arrows`, `horizonReturn_le_shortest` (L6): the arrows, their value, and
  that no policy of any kind does better.
* `not_exists_contraction`, `not_forall_solution_unique`, `not_exists_solution_up` (EL1): what fails
  at `γ = 1`.
-/

namespace Bellman.Gridworld

/-- The gridworld as the lesson uses it. -/
abbrev undiscounted : MDP Rat (Fin 16) (Fin 4) := gridworld 1

theorem isTerminal_iff : ∀ s, undiscounted.IsTerminal s ↔ IsExit s := by decide +kernel

/-- A policy's operator as the lesson's code has it, with no sum over next states. -/
theorem bellmanPolicy_eq (π : Fin 16 → Fin 4 → Rat) (V : Fin 16 → Rat) :
    undiscounted.bellmanPolicy π V
      = fun s => ∑ a, π s a * ((if IsExit s then 0 else -1) + V (next s a)) := by
  funext s
  simp only [MDP.bellmanPolicy_apply, lookahead_eq, one_mul]

/-- Minus a policy's value is its expected number of moves, which falls by 1 with each move. That
makes it a weight that shows the policy to be proper. -/
theorem isProper_of_moves {π : Fin 16 → Fin 4 → Rat} (hπ : IsPolicy π) (V : Fin 16 → Rat)
    (h : ∀ s, level 1 s ≤ -V s ∧ ∑ a, π s a * -V (next s a) ≤ 21 / 22 * -V s) :
    undiscounted.IsProper π := by
  refine undiscounted.isProper_of_le_mul (c := 21 / 22) (w := fun s => -V s) hπ
    (by decide +kernel) (by decide +kernel) (fun s => ?_) fun s => ?_
  · simpa only [isTerminal_iff, level] using (h s).1
  · simpa [gridworld] using (h s).2

/-! ## The random policy -/

/-- Each of the four moves with probability `1 / 4`. -/
def random : Fin 16 → Fin 4 → Rat := fun _ _ => 1 / 4

/-- The lesson's table for the random policy. -/
def randomValues (s : Fin 16) : Rat :=
  #v[  0, -14, -20, -22,
     -14, -18, -20, -20,
     -20, -20, -18, -14,
     -22, -20, -14,   0][s]

theorem isPolicy_random : IsPolicy random := by decide +kernel

theorem isProper_random : undiscounted.IsProper random :=
  isProper_of_moves isPolicy_random randomValues (by decide +kernel)

theorem bellmanPolicy_random : undiscounted.bellmanPolicy random randomValues = randomValues := by
  rw [bellmanPolicy_eq]
  decide +kernel

/-- **L5.** The random policy's expected returns tend to the lesson's table. -/
theorem tendsto_expectedReturn_random (s : Fin 16) :
    Tendsto (fun n => undiscounted.expectedReturn random n s) (randomValues s) :=
  undiscounted.tendsto_expectedReturn_of_isProper_of_eq rfl isPolicy_random isProper_random
    (by decide +kernel) bellmanPolicy_random s

/-- **L5.** So the table is its value. -/
theorem value_random : undiscounted.value random = randomValues :=
  undiscounted.value_eq_of_tendsto tendsto_expectedReturn_random

/-! ## The optimal policy -/

/-- The lesson's table of optimal values. -/
def shortest (s : Fin 16) : Rat :=
  #v[ 0, -1, -2, -3,
     -1, -2, -3, -2,
     -2, -3, -2, -1,
     -3, -2, -1,  0][s]

/-- The lesson's arrows: 0 is up, 1 down, 2 left and 3 right. On an exit every action ties. -/
def arrows (s : Fin 16) : Fin 4 :=
  #v[0, 2, 2, 1,
     0, 0, 0, 1,
     0, 0, 1, 1,
     0, 3, 3, 0][s]

/-- **L6.** Value iteration from 0 gives the table from the third sweep on. -/
theorem iterate_eq_shortest (n : Nat) : undiscounted.bellman^[n + 3] 0 = shortest := by
  rw [iterate_eq_walk zero_le_one]
  decide +kernel

/-- **L6.** The arrows are the first greedy action of each cell. -/
theorem greedy_shortest : undiscounted.greedy shortest = arrows := by
  have hlookahead := fun s => funext (lookahead_eq (γ := (1 : Rat)) shortest s)
  unfold MDP.greedy
  simp only [hlookahead]
  decide +kernel

theorem isProper_arrows : undiscounted.IsProper (ofDet arrows) :=
  isProper_of_moves (isPolicy_ofDet arrows) shortest (by decide +kernel)

/-- **L6.** The expected returns of the arrows tend to the table. -/
theorem tendsto_expectedReturn_arrows (s : Fin 16) :
    Tendsto (fun n => undiscounted.expectedReturn (ofDet arrows) n s) (shortest s) := by
  refine undiscounted.tendsto_expectedReturn_of_isProper_of_eq rfl (isPolicy_ofDet arrows)
    isProper_arrows (by decide +kernel) ?_ s
  rw [bellmanPolicy_eq]
  decide +kernel

/-- **L6.** So the table is their value. -/
theorem value_arrows : undiscounted.value (ofDet arrows) = shortest :=
  undiscounted.value_eq_of_tendsto tendsto_expectedReturn_arrows

/-- **L6.** No policy does better over any horizon of three steps or more. This covers policies that
never end, whose returns have no limit. -/
theorem horizonReturn_le_shortest {σ : HistoryPolicy Rat (Fin 16) (Fin 4)} (hσ : σ.IsValid)
    (n : Nat) : undiscounted.horizonReturn σ (n + 3) 0 ≤ shortest :=
  iterate_eq_shortest n ▸ undiscounted.horizonReturn_le_iterate zero_le_one hσ (n + 3) 0

/-! ## What fails without discounting -/

/-- **EL1.** `B` is no contraction, even among functions that are zero on the exits. -/
theorem not_exists_contraction :
    ¬ ∃ c : Rat, c < 1 ∧ ∀ V W, undiscounted.ZeroAtEnd V → undiscounted.ZeroAtEnd W →
      ‖undiscounted.bellman V - undiscounted.bellman W‖ ≤ c * ‖V - W‖ := by
  rintro ⟨c, hc, hcontract⟩
  have hbound := hcontract (level 1) (level 0) (by decide +kernel) (by decide +kernel)
  have hbefore : ‖level (1 : Rat) - level 0‖ = 1 := by decide +kernel
  have hafter : ‖level (-1 + 1 * 1 : Rat) - level (-1 + 1 * 0)‖ = 1 := by decide +kernel
  rw [bellman_level zero_le_one zero_le_one, bellman_level zero_le_one le_rfl, hbefore, hafter,
    mul_one] at hbound
  exact not_le.mpr hc hbound

/-- **EL1.** `I - P` is singular: a constant can be added to any solution. -/
theorem not_forall_solution_unique :
    ¬ ∀ V W, undiscounted.bellmanPolicy random V = V → undiscounted.bellmanPolicy random W = W →
      V = W := by
  intro hunique
  have hshifted := hunique randomValues (fun s => randomValues s + 1) bellmanPolicy_random <| by
    rw [bellmanPolicy_eq]
    decide +kernel
  exact absurd hshifted (by decide +kernel)

/-- **EL1.** Removing the exits does not save "always up". Cell 1 walks into the wall for ever, and
its equation reads `V 1 = -1 + V 1`. -/
theorem not_exists_solution_up :
    ¬ ∃ V, ∀ s, ¬ IsExit s → undiscounted.bellmanPolicy (ofDet fun _ => 0) V s = V s := by
  rintro ⟨V, hsolves⟩
  have hwall := hsolves 1 (by decide)
  have hstays : next 1 0 = 1 := by decide
  rw [MDP.bellmanPolicy_ofDet, lookahead_eq, if_neg (by decide), hstays] at hwall
  grind

end Bellman.Gridworld
