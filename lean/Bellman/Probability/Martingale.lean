import Bellman.Probability.Maximal

/-!
# Sums of zero-mean noise converge

`ξ h o` is the noise when the outcome `o` follows the history `h`. If it has mean zero, its partial
sums form a martingale.

To show that they settle, cut the sum into swings, and start a new swing whenever the current one
has reached the size `ε`. On average, a step raises the sum of the squared swings by the variance
of the noise. So where the variances are summable, the maximal inequality leaves room for only
finitely many swings.

## Main results
* `almostSurely_summable_noise`: the martingale converges on almost every path along which its
  conditional variances are summable.
* `almostSurely_summable_mul_noise`: the case of noise with bounded variance, scaled by step sizes
  whose squares are summable.
-/

namespace Bellman

variable {K Ω : Type} [OrderedField K]

/-- What a swing of size `x` passes on to the next step: nothing, once it has reached `ε`. -/
private def carry (ε x : K) : K := if |x| < ε then x else 0

/-- The sum of the noise since the current swing began. -/
private def swing (ξ : List Ω → Ω → K) (ε : K) : List Ω → K
  | [] => 0
  | o :: h => carry ε (swing ξ ε h) + ξ h o

/-- The sum of the squares of the finished swings. -/
private def finished (ξ : List Ω → Ω → K) (ε : K) : List Ω → K
  | [] => 0
  | _ :: h => finished ξ ε h + (swing ξ ε h ^ 2 - carry ε (swing ξ ε h) ^ 2)

private theorem carry_sq_le (ε x : K) : carry ε x ^ 2 ≤ x ^ 2 := by
  refine sq_abs x ▸ sq_le_sq_of_abs_le ?_
  grind [carry]

private theorem finished_nonneg (ξ : List Ω → Ω → K) (ε : K) (h : List Ω) : 0 ≤ finished ξ ε h := by
  induction h with
  | nil => exact le_rfl
  | cons o h ih => exact add_nonneg ih (sub_nonneg.mpr (carry_sq_le _ _))

/-- If the finished swings have a bounded total, then some swing never ends. -/
private theorem exists_last_swing [Complete K] {ξ : List Ω → Ω → K} {ε b : K} {ω : Nat → Ω}
    (hε : 0 < ε) (hb : ∀ t, finished ξ ε (history ω t) ≤ b) :
    ∃ a N, ∀ t, N ≤ t → dist (partialSum (fun t => ξ (history ω t) (ω t)) t) a < ε := by
  let size (t : Nat) : K := swing ξ ε (history ω t)
  let gain (t : Nat) : K := size t ^ 2 - carry ε (size t) ^ 2
  have htotal (t : Nat) : partialSum gain t = finished ξ ε (history ω t) := by
    induction t with
    | zero => rfl
    | succ t ih => exact congrArg (· + gain t) ih
  have hgain : Summable gain :=
    summable_of_bounded (fun t => sub_nonneg.mpr (carry_sq_le _ _)) fun t => htotal t ▸ hb t
  obtain ⟨N, hN⟩ := hgain.tendsto_zero (ε ^ 2) (pow_pos hε 2)
  have hsmall (t : Nat) (ht : N ≤ t) : |size t| < ε := by
    refine not_le.mp fun hlarge => ?_
    have hsquare : ε ^ 2 ≤ size t ^ 2 := sq_abs (size t) ▸ pow_le_pow_left (le_of_lt hε) hlarge 2
    have hends : carry ε (size t) = 0 := if_neg (not_lt.mpr hlarge)
    have hlittle : |size t ^ 2 - carry ε (size t) ^ 2 - 0| < ε ^ 2 := hN t ht
    rw [hends] at hlittle
    grind
  let total := partialSum fun t => ξ (history ω t) (ω t)
  have hsame (t : Nat) (ht : N ≤ t) : total t - (total N - size N) = size t := by
    induction ht with
    | refl => grind
    | @step t ht ih =>
      have hgoes_on : carry ε (size t) = size t := if_pos (hsmall t ht)
      show total t + ξ (history ω t) (ω t) - _ = carry ε (size t) + ξ (history ω t) (ω t)
      grind
  refine ⟨total N - size N, N, fun t ht => ?_⟩
  rw [dist_eq_abs, hsame t ht]
  exact hsmall t ht

variable [Fintype Ω]

/-- Adding zero-mean noise to `x` raises its mean square by the variance of the noise. -/
theorem IsDist.sum_mul_add_sq {μ ξ : Ω → K} (hμ : IsDist μ) (hmean : ∑ o, μ o * ξ o = 0) (x : K) :
    ∑ o, μ o * (x + ξ o) ^ 2 = x ^ 2 + ∑ o, μ o * ξ o ^ 2 :=
  calc ∑ o, μ o * (x + ξ o) ^ 2
    _ = ∑ o, μ o * (x ^ 2 + (2 * x * ξ o + ξ o ^ 2)) := sum_congr fun o => by grind
    _ = x ^ 2 + ∑ o, μ o * ξ o ^ 2 := by
      rw [hμ.sum_mul_const_add, sum_mul_add, sum_mul_mul_left, hmean, mul_zero, zero_add]

theorem IsDist.sum_mul_sq_nonneg {μ : Ω → K} (hμ : IsDist μ) (ξ : Ω → K) :
    0 ≤ ∑ o, μ o * ξ o ^ 2 :=
  hμ.le_sum_mul fun _ => sq_nonneg _

variable [Complete K] {P : List Ω → Ω → K}

/-- **Martingale convergence.** Zero-mean noise has a convergent sum on almost every path along
which its conditional variances have one. -/
theorem almostSurely_summable_noise (hP : IsProcess P) {ξ : List Ω → Ω → K}
    (hmean : ∀ h, ∑ o, P h o * ξ h o = 0) :
    AlmostSurely P fun ω =>
      Summable (fun t => ∑ o, P (history ω t) o * ξ (history ω t) o ^ 2) →
        Summable fun t => ξ (history ω t) (ω t) := by
  have hswings (ε : K) := almostSurely_bounded_of_drift hP
    (V := fun h => finished ξ ε h + swing ξ ε h ^ 2) (v := fun h => ∑ o, P h o * ξ h o ^ 2)
    (fun h => add_nonneg (finished_nonneg ξ ε h) (sq_nonneg _))
    (fun h => (hP h).sum_mul_sq_nonneg _)
    (fun h => by
      simp only [finished, swing, (hP h).sum_mul_const_add, (hP h).sum_mul_add_sq (hmean h)]
      grind)
  refine (AlmostSurely.forall_nat fun k => hswings ((1 / 2) ^ k)).mono fun ω hω hvariance => ?_
  refine (cauchySeq_of_eventually_near fun ε hε => ?_).exists_tendsto
  obtain ⟨k, hk⟩ := exists_pow_lt (γ := (1 / 2 : K)) (by grind) (by grind) hε
  obtain ⟨b, hb⟩ := hω k hvariance
  have hfinished (t : Nat) : finished ξ ((1 / 2) ^ k) (history ω t) ≤ b := by
    have := sq_nonneg (swing ξ ((1 / 2) ^ k) (history ω t))
    grind [hb t]
  obtain ⟨a, N, hN⟩ := exists_last_swing (pow_pos (by grind) k) hfinished
  exact ⟨a, N, fun t ht => lt_trans (hN t ht) hk⟩

/-- Zero-mean noise `w`, scaled by step sizes that are fixed before it is drawn, has a convergent
sum on almost every path along which its variance is bounded and `∑ α² < ∞`. -/
theorem almostSurely_summable_mul_noise (hP : IsProcess P) (α : List Ω → K) {w : List Ω → Ω → K}
    (hmean : ∀ h, ∑ o, P h o * w h o = 0) :
    AlmostSurely P fun ω =>
      ∀ D, (∀ t, ∑ o, P (history ω t) o * w (history ω t) o ^ 2 ≤ D) →
        Summable (fun t => α (history ω t) ^ 2) →
          Summable fun t => α (history ω t) * w (history ω t) (ω t) := by
  have hscaled (h : List Ω) : ∑ o, P h o * (α h * w h o) = 0 := by
    rw [sum_mul_mul_left, hmean, mul_zero]
  refine (almostSurely_summable_noise hP hscaled).mono fun ω hω D hD hα => hω ?_
  refine (hα.const_mul D).of_nonneg_of_le (fun t => (hP _).sum_mul_sq_nonneg _) fun t => ?_
  simp only [mul_pow, sum_mul_mul_left, mul_comm D]
  exact mul_le_mul_of_nonneg_left (hD t) (sq_nonneg _)

end Bellman
