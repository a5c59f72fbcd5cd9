import Bellman.Foundation.Series
import Bellman.MDP.Optimal

/-!
# The lesson's gridworld

The cells of a 4 × 4 grid are numbered by rows, and the corners 0 and 15 are exits. The actions are
up, down, left and right. A move into the wall stays put, and every move costs 1 until an exit.

## Main results
* `optimalValue_eq` (L3): for any discount, `V*` is minus the cost of walking to the nearest exit.
* `iterate_three_eq_optimalValue` (L3): value iteration from 0 gets there in three sweeps.
* `errors_eq` (L4): the errors of value iteration at `γ = 0.9`, from 50 on the other cells.
* `norm_bellman_raised_sub` (L4): a sweep can shrink the error by exactly `γ`, and no more.

`Bellman.Examples.GridworldUndiscounted` has the figures for `γ = 1`.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {γ : K}

/-- The two corners where an episode ends. -/
abbrev Gridworld.IsExit (s : Fin 16) : Prop := s = 0 ∨ s = 15

/-- The cell that a move leads to. -/
def Gridworld.next (s : Fin 16) (a : Fin 4) : Fin 16 :=
  if IsExit s then s
  else match a with
    | 0 => if s / 4 = 0 then s else s - 4
    | 1 => if s / 4 = 3 then s else s + 4
    | 2 => if s % 4 = 0 then s else s - 1
    | 3 => if s % 4 = 3 then s else s + 1

/-- The lesson's gridworld, with discount factor `γ`. -/
def gridworld (γ : K) : MDP K (Fin 16) (Fin 4) where
  T s a t := if t = Gridworld.next s a then 1 else 0
  R s _ _ := if Gridworld.IsExit s then 0 else -1
  γ := γ

instance : (gridworld γ).IsStochastic := ⟨fun s a => isDist_ite_eq (Gridworld.next s a)⟩

theorem isDiscounted_gridworld (h0 : 0 < γ) (h1 : γ < 1) : (gridworld γ).IsDiscounted where
  γ_pos := h0
  γ_lt_one := h1

namespace Gridworld

theorem lookahead_eq (V : Fin 16 → K) (s : Fin 16) (a : Fin 4) :
    (gridworld γ).lookahead V s a = (if IsExit s then 0 else -1) + γ * V (next s a) := by
  simp [MDP.lookahead, gridworld]

/-- The optimality operator as the lesson's code has it, with no sum over next states. -/
theorem bellman_eq (V : Fin 16 → K) :
    (gridworld γ).bellman V = fun s => ⨆ a, (if IsExit s then 0 else -1) + γ * V (next s a) := by
  funext s
  simp only [MDP.bellman_apply, lookahead_eq]

/-! ## The optimal values -/

/-- The number of moves to the nearest exit. -/
def distance (s : Fin 16) : Nat := min (s.val / 4 + s.val % 4) (6 - (s.val / 4 + s.val % 4))

/-- The return of `n` moves: `-(1 + γ + ⋯ + γ ^ (n - 1))`. -/
def walk (γ : K) (n : Nat) : K := -partialSum (fun k => γ ^ k) n

theorem walk_zero : walk γ 0 = 0 := by simp [walk]

theorem walk_succ (n : Nat) : walk γ (n + 1) = -1 + γ * walk γ n := by
  simp only [walk, partialSum_succ', pow_succ', partialSum_const_mul]
  grind

theorem walk_le_walk (hγ : 0 ≤ γ) {m n : Nat} (h : m ≤ n) : walk γ n ≤ walk γ m :=
  neg_le_neg (partialSum_mono (pow_nonneg hγ) h)

/-- On returns of walks, a sweep is a step of breadth-first search. -/
theorem bellman_walk (hγ : 0 ≤ γ) (old new : Fin 16 → Nat)
    (hexit : ∀ s, IsExit s → old s = 0 ∧ new s = 0)
    (hother : ∀ s, ¬ IsExit s →
      ∃ best, new s = old (next s best) + 1 ∧ ∀ a, old (next s best) ≤ old (next s a)) :
    (gridworld γ).bellman (fun s => walk γ (old s)) = fun s => walk γ (new s) := by
  rw [bellman_eq]
  funext s
  by_cases hs : IsExit s
  · simp [next, hs, hexit s hs, walk_zero]
  · obtain ⟨best, hnew, hbest⟩ := hother s hs
    simp only [if_neg hs, ← walk_succ, hnew]
    exact iSup_eq_of_forall_le fun a => walk_le_walk hγ (Nat.succ_le_succ (hbest a))

/-- Walking to the nearest exit solves the optimality equation, with or without discounting. -/
theorem bellman_walk_distance (hγ : 0 ≤ γ) :
    (gridworld γ).bellman (fun s => walk γ (distance s)) = fun s => walk γ (distance s) :=
  bellman_walk hγ distance distance (by decide) (by decide)

/-- After `n ≤ 3` sweeps from 0, each cell sees `n` moves ahead. -/
theorem iterate_eq_walk_min (hγ : 0 ≤ γ) {n : Nat} (hn : n ≤ 3) :
    (gridworld γ).bellman^[n] 0 = fun s => walk γ (min n (distance s)) := by
  induction n with
  | zero => exact funext fun s => by simp [walk_zero]
  | succ n ih =>
    rw [iterate_succ_apply', ih (by omega)]
    obtain rfl | rfl | rfl : n = 0 ∨ n = 1 ∨ n = 2 := by omega
    all_goals exact bellman_walk hγ _ _ (by decide) (by decide)

/-- No cell is more than three moves from an exit, so later sweeps change nothing. -/
theorem iterate_eq_walk (hγ : 0 ≤ γ) (n : Nat) :
    (gridworld γ).bellman^[n + 3] 0 = fun s => walk γ (distance s) := by
  have hnear : ∀ s, min 3 (distance s) = distance s := by decide
  rw [iterate_add_apply, iterate_eq_walk_min hγ (Nat.le_refl 3)]
  simp only [hnear]
  exact iterate_fixed (bellman_walk_distance hγ) n

/-- **L3.** `V*` is the return of walking to the nearest exit. -/
theorem optimalValue_eq (h0 : 0 < γ) (h1 : γ < 1) :
    (gridworld γ).optimalValue = fun s => walk γ (distance s) :=
  have := isDiscounted_gridworld h0 h1
  (gridworld γ).optimalValue_eq_of_bellman_eq (bellman_walk_distance (le_of_lt h0))

/-- The estimate after three sweeps from 0. -/
abbrev third (γ : K) : Fin 16 → K := (gridworld γ).bellman^[3] fun _ => 0

/-- **L3.** The fourth sweep changes nothing. -/
theorem bellman_third (hγ : 0 ≤ γ) : (gridworld γ).bellman (third γ) = third γ :=
  (iterate_eq_walk hγ 1).trans (iterate_eq_walk hγ 0).symm

/-- **L3.** The first row, which shows every distance. -/
theorem third_first_row (hγ : 0 ≤ γ) :
    third γ 0 = 0 ∧ third γ 1 = -1 ∧ third γ 2 = -1 - γ ∧ third γ 3 = -1 - γ - γ ^ 2 := by
  rw [show third γ = _ from iterate_eq_walk hγ 0]
  show walk γ 0 = _ ∧ walk γ 1 = _ ∧ walk γ 2 = _ ∧ walk γ 3 = _
  simp only [walk_succ, walk_zero]
  grind

/-- **L3.** Value iteration from 0 reaches `V*` in three sweeps. -/
theorem iterate_three_eq_optimalValue (h0 : 0 < γ) (h1 : γ < 1) :
    third γ = (gridworld γ).optimalValue :=
  (iterate_eq_walk (le_of_lt h0) 0).trans (optimalValue_eq h0 h1).symm

/-! ## The errors of value iteration -/

/-- The estimate that is 0 on the exits and `x` elsewhere. -/
def level (x : K) : Fin 16 → K := fun s => if IsExit s then 0 else x

/-- While the estimate is too hopeful, the best move avoids the exits. -/
theorem bellman_level (hγ : 0 ≤ γ) {x : K} (hx : 0 ≤ x) :
    (gridworld γ).bellman (level x) = level (-1 + γ * x) := by
  have havoid : ∀ s, ¬ IsExit s → ∃ a, ¬ IsExit (next s a) := by decide
  rw [bellman_eq]
  funext s
  by_cases hs : IsExit s
  · simp [level, next, hs]
  · obtain ⟨best, hbest⟩ := havoid s hs
    rw [iSup_eq_of_forall_le (a := best)]
    · simp only [level, if_neg hs, if_neg hbest]
    · refine fun a => add_le_add le_rfl (mul_le_mul_of_nonneg_left ?_ hγ)
      grind [level]

theorem iterate_level (hγ : 0 ≤ γ) {x : K} {n : Nat}
    (h : ∀ k < n, 0 ≤ (fun y => -1 + γ * y)^[k] x) :
    (gridworld γ).bellman^[n] (level x) = level ((fun y => -1 + γ * y)^[n] x) := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [iterate_succ_apply', ih fun k hk => h k (by omega), bellman_level hγ (h n (by omega))]
    rfl

/-- The error after `n` sweeps at `γ = 0.9`, from 50 on the cells that are not exits. -/
noncomputable def error (n : Nat) : Rat :=
  ‖(gridworld (0.9 : Rat)).bellman^[n] (level 50) - (gridworld (0.9 : Rat)).optimalValue‖

theorem error_eq {n : Nat} (hn : n ≤ 6) : error n = (fun y => -1 + 0.9 * y)^[n] 50 + 2.71 := by
  have hpositive : ∀ k < 6, (0 : Rat) ≤ (fun y => -1 + 0.9 * y)^[k] 50 := by decide +kernel
  rw [error, optimalValue_eq (by decide +kernel) (by decide +kernel),
    iterate_level (by decide +kernel) fun k hk => hpositive k (by omega)]
  revert n
  decide +kernel

/-- **L4.** The error at the start, and after each of six sweeps. -/
theorem errors_eq :
    [0, 1, 2, 3, 4, 5, 6].map error = [52.71, 46.71, 41.31, 36.45, 32.076, 28.1394, 24.59646] := by
  simp (disch := decide) only [List.map, error_eq]
  decide +kernel

/-- **L4.** The ratios of successive errors, in thousandths and rounded. -/
theorem ratios_eq :
    [1, 2, 3, 4, 5].map (fun n => (1000 * error (n + 1) / error n + 1 / 2).floor)
      = [884, 882, 880, 877, 874] := by
  simp (disch := decide) only [List.map, error_eq]
  decide +kernel

/-- **EL4.** A start of 50 in every cell is not 46.7 from `V*`, to one decimal. -/
theorem not_abs_start_error_sub_le :
    ¬ |‖(fun _ => 50) - (gridworld (0.9 : Rat)).optimalValue‖ - 46.7| ≤ 0.05 := by
  rw [optimalValue_eq (by decide +kernel) (by decide +kernel)]
  decide +kernel

/-! ## The factor `γ` is attained -/

/-- `V* + 1` on the cells that are not exits. -/
noncomputable def raised (γ : K) : Fin 16 → K := (gridworld γ).optimalValue + level 1

theorem norm_raised_sub : ‖raised γ - (gridworld γ).optimalValue‖ = 1 := by
  have hgap : raised γ - (gridworld γ).optimalValue = level 1 := by
    funext s
    simp only [raised, Pi.sub_apply, Pi.add_apply]
    grind
  rw [hgap]
  refine le_antisymm (norm_le_of_abs_le fun s => by grind [level]) ?_
  exact le_norm (level (1 : K)) 3

/-- **L4.** No move from the far corner reaches an exit, so there the error shrinks by just `γ`. -/
theorem norm_bellman_raised_sub (h0 : 0 < γ) (h1 : γ < 1) :
    ‖(gridworld γ).bellman (raised γ) - (gridworld γ).optimalValue‖
      = γ * ‖raised γ - (gridworld γ).optimalValue‖ := by
  have := isDiscounted_gridworld h0 h1
  have hfixed : (gridworld γ).bellman (gridworld γ).optimalValue = (gridworld γ).optimalValue := by
    rw [optimalValue_eq h0 h1, bellman_walk_distance (le_of_lt h0)]
  have hcorner : (gridworld γ).bellman (raised γ) 3
      = (gridworld γ).bellman (fun s => (gridworld γ).optimalValue s + 1) 3 := by
    have hinside : ∀ a, ¬ IsExit (next 3 a) := by decide
    simp only [bellman_eq, raised, Pi.add_apply, level, if_neg (hinside _)]
  rw [MDP.bellman_add_const, hfixed] at hcorner
  apply le_antisymm
  · have hcontract := (gridworld γ).norm_bellman_sub_le (raised γ) (gridworld γ).optimalValue
    rwa [hfixed] at hcontract
  · rw [norm_raised_sub]
    refine le_trans ?_ (le_norm _ 3)
    have hγ : (gridworld γ).γ = γ := rfl
    grind

/-- **L4**, with `V*` computed by three sweeps. -/
theorem norm_bellman_third_add_sub (h0 : 0 < γ) (h1 : γ < 1) :
    ‖(gridworld γ).bellman (third γ + level 1) - third γ‖ = γ * ‖third γ + level 1 - third γ‖ := by
  rw [iterate_three_eq_optimalValue h0 h1]
  exact norm_bellman_raised_sub h0 h1

/-- **EL4.** The ratio of successive errors is not always below `γ`, even at `γ = 0.9`. -/
theorem not_forall_norm_bellman_sub_lt :
    ¬ ∀ γ : K, 0 < γ → γ < 1 → ∀ V : Fin 16 → K, V 0 = 0 → V 15 = 0 →
      V ≠ (gridworld γ).optimalValue →
      ‖(gridworld γ).bellman V - (gridworld γ).optimalValue‖
        < γ * ‖V - (gridworld γ).optimalValue‖ := by
  intro hbelow
  have h0 : (0 : K) < 9 / 10 := by grind
  have h1 : (9 / 10 : K) < 1 := by grind
  have hexit (s : Fin 16) (hs : IsExit s) : raised (9 / 10 : K) s = 0 := by
    have hdistance : distance s = 0 := by revert s; decide
    simp [raised, optimalValue_eq h0 h1, level, hs, hdistance, walk_zero]
  have hwrong : raised (9 / 10 : K) ≠ (gridworld (9 / 10)).optimalValue := fun heq =>
    ne_of_gt (zero_lt_one (K := K)) (norm_raised_sub.symm.trans (norm_sub_eq_zero_iff.mpr heq))
  have hlt := hbelow _ h0 h1 _ (hexit 0 (.inl rfl)) (hexit 15 (.inr rfl)) hwrong
  exact ne_of_lt hlt (norm_bellman_raised_sub h0 h1)

end Gridworld

end Bellman
