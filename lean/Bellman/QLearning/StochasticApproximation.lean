import Bellman.Probability.Martingale
import Bellman.QLearning.Asynchronous

/-!
# Stochastic approximation of a contraction (Theorem 6.1)

The iterate `x h` and the step sizes `α h` are functions of the history `h`, so they are fixed
before the next outcome `o` and its noise `w h o` are drawn. A conditional expectation given the
history is a finite sum over `o`. Any number of coordinates may move at once.

## Definitions
* `IsStochasticApproximation P F C α w x`: the update rule, and the conditions on the noise.
* `RobbinsMonro α`: the step sizes satisfy `∑ α = ∞` and `∑ α² < ∞`.

## Main results
* `IsStochasticApproximation.tendsto_of_bounded`: convergence on almost every bounded path.
* `IsStochasticApproximation.bounded`: almost every path with `∑ α² < ∞` is bounded.
* `stochastic_approximation` (Theorem 6.1): the two together.
-/

namespace Bellman

variable {K Ω I : Type} [OrderedField K] [Fintype Ω] [Fintype I]

/-- The Robbins–Monro conditions on step sizes: `∑ α = ∞` and `∑ α² < ∞`. -/
def RobbinsMonro (α : Nat → K) : Prop := SumsToInfinity α ∧ Summable fun t => α t ^ 2

/-- `x` moves towards `F x + w` by steps `α`, and the noise `w` has conditional mean zero and
conditional variance at most `C (1 + ‖x‖²)`. -/
structure IsStochasticApproximation (P : List Ω → Ω → K) (F : (I → K) → I → K) (C : K)
    (α : List Ω → I → K) (w : List Ω → Ω → I → K) (x : List Ω → I → K) : Prop where
  step_mem : ∀ h i, 0 ≤ α h i ∧ α h i ≤ 1
  update : ∀ h o i, x (o :: h) i = (1 - α h i) * x h i + α h i * (F (x h) i + w h o i)
  mean_zero : ∀ h i, ∑ o, P h o * w h o i = 0
  variance_le : ∀ h i, ∑ o, P h o * w h o i ^ 2 ≤ C * (1 + ‖x h‖ ^ 2)

/-- The largest value of `1 + ‖x - p‖` so far. -/
private def runningMax [Nonempty I] (x : List Ω → I → K) (p : I → K) : List Ω → K
  | [] => 1 + dist (x []) p
  | o :: h => max (runningMax x p h) (1 + dist (x (o :: h)) p)

variable {P : List Ω → Ω → K} {F : (I → K) → I → K} {γ C : K} {p : I → K}
  {α x : List Ω → I → K} {w : List Ω → Ω → I → K}

namespace IsStochasticApproximation

theorem along (hx : IsStochasticApproximation P F C α w x) (ω : Nat → Ω) :
    IsAsyncIteration F (fun t => α (history ω t)) (fun t => w (history ω t) (ω t))
      fun t => x (history ω t) :=
  ⟨fun _ => hx.step_mem _, fun _ => hx.update _ _⟩

variable [Nonempty I]

theorem variance_le_of_norm_le (hx : IsStochasticApproximation P F C α w x) {h : List Ω} {B : K}
    (hB : ‖x h‖ ≤ B) (i : I) : ∑ o, P h o * w h o i ^ 2 ≤ |C| * (1 + B ^ 2) :=
  le_trans (hx.variance_le h i) <|
    mul_le_mul (le_abs_self C) (add_le_add le_rfl (pow_le_pow_left (norm_nonneg _) hB 2))
      (add_nonneg zero_le_one (sq_nonneg _)) (abs_nonneg C)

variable [Complete K]

/-- On a bounded path the variance is bounded, so the weighted noise has a convergent sum. -/
theorem tendsto_of_bounded (hx : IsStochasticApproximation P F C α w x) (hP : IsProcess P)
    (hF : Contracting γ F) (hp : F p = p) :
    AlmostSurely P fun ω => (∃ B, ∀ t, ‖x (history ω t)‖ ≤ B) →
      (∀ i, RobbinsMonro fun t => α (history ω t) i) → Tendsto (fun t => x (history ω t)) p := by
  have hnoise (i : I) := almostSurely_summable_mul_noise hP (α · i) (hx.mean_zero · i)
  refine (AlmostSurely.forall_fintype hnoise).mono fun ω hω ⟨B, hB⟩ hα => ?_
  refine (hx.along ω).tendsto hF hp (fun i => (hα i).1) fun i => ?_
  exact hω i _ (fun t => hx.variance_le_of_norm_le (hB t) i) (hα i).2

/-- Divided by the largest size that `x` has had, the noise has bounded variance on every path.
That is enough to keep `x` bounded. -/
theorem bounded (hx : IsStochasticApproximation P F C α w x) (hP : IsProcess P)
    (hF : Contracting γ F) (hp : F p = p) :
    AlmostSurely P fun ω =>
      (∀ i, Summable fun t => α (history ω t) i ^ 2) → ∃ B, ∀ t, ‖x (history ω t)‖ ≤ B := by
  let G := runningMax x p
  have habove : ∀ h, 1 + dist (x h) p ≤ G h
    | [] => le_rfl
    | _ :: _ => le_max_right _ _
  have hone (h : List Ω) : 1 ≤ G h := by grind only [habove h, dist_nonneg (x h) p]
  have hnorm (h : List Ω) : ‖x h‖ ≤ dist (x h) p + ‖p‖ := norm_le_norm_sub_add (x h) p
  have hmean (i : I) (h : List Ω) : ∑ o, P h o * (w h o i / G h) = 0 := by
    simp only [div_eq_mul_inv, ← mul_assoc, ← sum_mul, hx.mean_zero, zero_mul]
  have hvariance (i : I) (h : List Ω) :
      ∑ o, P h o * (w h o i / G h) ^ 2 ≤ |C| * (1 + (1 + ‖p‖) ^ 2) := by
    have hpos : 0 < G h := lt_of_lt_of_le zero_lt_one (hone h)
    have hsize : ‖x h‖ ≤ G h * (1 + ‖p‖) := by
      grind only [hnorm h, habove h, mul_le_mul_of_nonneg_right (hone h) (norm_nonneg p)]
    refine le_of_mul_le_mul_right ?_ (pow_pos hpos 2)
    calc (∑ o, P h o * (w h o i / G h) ^ 2) * G h ^ 2
      _ = ∑ o, P h o * w h o i ^ 2 := by
        simp only [sum_mul, mul_assoc, ← mul_pow, div_mul_cancel _ (ne_of_gt hpos)]
      _ ≤ |C| * (1 + (G h * (1 + ‖p‖)) ^ 2) := hx.variance_le_of_norm_le hsize i
      _ ≤ |C| * (G h ^ 2 + (G h * (1 + ‖p‖)) ^ 2) := by
        have hsquare : 1 ≤ G h ^ 2 := by simpa using pow_le_pow_left zero_le_one (hone h) 2
        exact mul_le_mul_of_nonneg_left (add_le_add hsquare le_rfl) (abs_nonneg C)
      _ = |C| * (1 + (1 + ‖p‖) ^ 2) * G h ^ 2 := by grind only
  have hnoise (i : I) := almostSurely_summable_mul_noise hP (α · i) (hmean i)
  refine (AlmostSurely.forall_fintype hnoise).mono fun ω hω hα => ?_
  obtain ⟨B, hB⟩ := (hx.along ω).bounded hF hp (G := fun t => G (history ω t)) rfl (fun _ => rfl)
    fun i => hω i _ (fun t => hvariance i _) (hα i)
  exact ⟨B + ‖p‖, fun t => le_trans (hnorm _) (add_le_add (hB t) le_rfl)⟩

end IsStochasticApproximation

/-- **Theorem 6.1 (Tsitsiklis).** Stochastic approximation of a sup-norm contraction converges to
its fixed point, on almost every path where each coordinate has `∑ α = ∞` and `∑ α² < ∞`. -/
theorem stochastic_approximation [Nonempty I] [Complete K] (hP : IsProcess P)
    (hF : Contracting γ F) (hp : F p = p) (hx : IsStochasticApproximation P F C α w x) :
    AlmostSurely P fun ω =>
      (∀ i, RobbinsMonro fun t => α (history ω t) i) → Tendsto (fun t => x (history ω t)) p := by
  refine ((hx.bounded hP hF hp).and (hx.tendsto_of_bounded hP hF hp)).mono ?_
  intro ω ⟨hbounded, hconverges⟩ hα
  exact hconverges (hbounded fun i => (hα i).2) hα

end Bellman
