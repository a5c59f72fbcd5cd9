import Bellman.Examples.TwoLoops

/-!
# Counterexamples to loose readings of the sheet

Each holds in every complete ordered field, and so over the real numbers.

## Main results
* `not_forall_settles`: with ties, the policies of Exercise 4.3 can alternate for ever.
* `not_upfront_bound_of_signed`: Exercise 5.5 needs the largest *absolute* reward.
* `not_inner_nonneg`, `not_sum_sq_le`: `B V - V` need not point towards `V*` in the Euclidean sense.
-/

namespace Bellman.Errata

variable {K : Type} [OrderedField K]

private theorem half_pos : (0 : K) < 1 / 2 := by grind
private theorem half_lt_one : (1 / 2 : K) < 1 := by grind

/-! ## Policies that never settle -/

/-- At `γ = 1 / 2` every action of `twoLoops` ties, so every policy is greedy for every other. -/
theorem isGreedy_twoLoops [Complete K] (d e : Fin 3 → Fin 2) :
    (twoLoops (1 / 2 : K)).IsGreedy (ofDet e) ((twoLoops (1 / 2)).value (ofDet d)) := by
  have hvalue := TwoLoops.value_eq_lookahead (K := K) half_pos half_lt_one d
  generalize (twoLoops (1 / 2 : K)).value (ofDet d) = V at hvalue
  have hleft := (hvalue 1).trans (TwoLoops.lookahead_left V _)
  have hright := (hvalue 2).trans (TwoLoops.lookahead_right V _)
  have htie (s : Fin 3) (a : Fin 2) :
      (twoLoops (1 / 2)).lookahead V s a = (twoLoops (1 / 2)).lookahead V s 0 := by
    match s, a with
    | 0, 0 => rfl
    | 0, 1 =>
      rw [TwoLoops.lookahead_start_left, TwoLoops.lookahead_start_right]
      grind
    | 1, _ => simp only [TwoLoops.lookahead_left]
    | 2, _ => simp only [TwoLoops.lookahead_right]
  intro s a _
  rw [iSup_congr (htie s), iSup_const, htie s a]

/-- Two policies can each be the improvement of the other, and still differ at `s₀`. -/
theorem not_forall_eq_of_isGreedy [Complete K] :
    ¬ ∀ (γ : K) (d e : Fin 3 → Fin 2), 0 < γ → γ < 1 →
      (twoLoops γ).IsGreedy (ofDet e) ((twoLoops γ).value (ofDet d)) →
      (twoLoops γ).IsGreedy (ofDet d) ((twoLoops γ).value (ofDet e)) → e 0 = d 0 := by
  intro h
  have hsame : (1 : Fin 2) = 0 :=
    h (1 / 2) (fun _ => 0) (fun _ => 1) half_pos half_lt_one
      (isGreedy_twoLoops _ _) (isGreedy_twoLoops _ _)
  contradiction

/-- So policy iteration with careless tie-breaking can alternate between them for ever. -/
theorem not_forall_settles [Complete K] :
    ¬ ∀ d : Nat → Fin 3 → Fin 2,
      (∀ k, (twoLoops (1 / 2 : K)).IsGreedy (ofDet (d (k + 1)))
        ((twoLoops (1 / 2)).value (ofDet (d k)))) → ∃ k, d (k + 1) = d k := by
  intro h
  obtain ⟨k, hsettled⟩ := h (fun k _ => if k % 2 = 0 then 0 else 1) fun _ => isGreedy_twoLoops _ _
  have hstart := congrFun hsettled 0
  grind

/-! ## The largest reward, with its sign -/

/-- Two states that each loop for ever, paying `0` and `-1`. -/
def losingLoop : MDP K Bool Unit where
  T s _ t := if t = s then 1 else 0
  R s _ _ := if s then -1 else 0
  γ := 1 / 2

instance : (losingLoop : MDP K Bool Unit).IsDiscounted where
  isKernel s _ := isDist_ite_eq s
  γ_pos := half_pos
  γ_lt_one := half_lt_one

theorem optimalValue_losingLoop :
    (losingLoop : MDP K Bool Unit).optimalValue = fun s => if s then -2 else 0 := by
  apply MDP.optimalValue_eq_of_bellman_eq
  funext s
  cases s <;> simp [MDP.bellman, MDP.lookahead, losingLoop]
  grind

/-- The largest reward is `0`, so the bound would be `0`. The error is `2`. -/
theorem not_upfront_bound_of_signed :
    ¬ ‖losingLoop.bellman^[0] (fun _ => (0 : K)) - losingLoop.optimalValue‖
      ≤ (losingLoop (K := K)).γ ^ 0 / (1 - losingLoop.γ) * ⨆ s, ⨆ a, ⨆ t, losingLoop.R s a t := by
  have hlargest : ⨆ s, ⨆ a, ⨆ t, (losingLoop : MDP K Bool Unit).R s a t = 0 := by
    simp only [losingLoop, iSup_const]
    exact iSup_eq_of_forall_le (a := false) fun s => by grind
  have herror := abs_sub_le_norm (fun _ => (0 : K)) losingLoop.optimalValue true
  rw [hlargest, mul_zero, iterate_zero_apply]
  have hvalue : losingLoop.optimalValue true = (-2 : K) := congrFun optimalValue_losingLoop true
  grind

/-! ## A contraction that points away -/

/-- Both states lead to `false` and pay nothing, so `B V = (0.9 V false, 0.9 V false)`. -/
def funnel : MDP K Bool Unit where
  T _ _ t := if t = false then 1 else 0
  R _ _ _ := 0
  γ := 9 / 10

instance : (funnel : MDP K Bool Unit).IsDiscounted where
  isKernel _ _ := isDist_ite_eq false
  γ_pos := show (0 : K) < 9 / 10 by grind
  γ_lt_one := show (9 / 10 : K) < 1 by grind

theorem bellman_funnel (V : Bool → K) : funnel.bellman V = fun _ => 9 / 10 * V false := by
  funext s
  simp [MDP.bellman, MDP.lookahead, funnel]

theorem optimalValue_funnel : (funnel : MDP K Bool Unit).optimalValue = fun _ => 0 := by
  apply MDP.optimalValue_eq_of_bellman_eq
  rw [bellman_funnel, mul_zero]

/-- The point `(1, 1 / 2)`. -/
def start : Bool → K := fun s => if s then 1 / 2 else 1

/-- The step makes an obtuse angle with the direction of `V*`: their inner product is `-0.1`. -/
theorem not_inner_nonneg :
    ¬ (0 : K) ≤ ∑ s, (funnel.bellman start s - start s) * (funnel.optimalValue s - start s) := by
  simp [bellman_funnel, optimalValue_funnel, sum_bool, start]
  grind

/-- The squared distance to `V*` grows from `1.25` to `1.62`. -/
theorem not_sum_sq_le :
    ¬ ∑ s, (funnel.bellman start s - funnel.optimalValue s : K) ^ 2
      ≤ ∑ s, (start s - funnel.optimalValue s : K) ^ 2 := by
  simp [bellman_funnel, optimalValue_funnel, sum_bool, start]
  grind

end Bellman.Errata
