import Bellman.Foundation.Contracting
import Bellman.Foundation.Series

/-!
# Asynchronous iteration of a contraction, along one path

Nothing is random here. Each coordinate `x t i` moves a fraction `α t i` of the way to the noisy
target `F (x t) i + w t i`. The idea is to add to `x t` all the noise that is still to come. The sum
follows the same iteration, with an error that tends to zero in place of the noise.

## Definitions
* `IsAsyncIteration F α w x`: the sequence `x` follows that rule, with step sizes in `[0, 1]`.

## Main results
* `IsAsyncIteration.tendsto`: if in each coordinate `∑ α = ∞` and `∑ α w` converges, then `x` tends
  to the fixed point of `F`.
* `IsAsyncIteration.bounded`: `x` is bounded as soon as `∑ α w / G` converges, where `G t` is the
  largest size that `x` has had up to time `t`.
-/

namespace Bellman

variable {K I : Type} [OrderedField K]

/-- Each coordinate of `x` moves a fraction `α` of the way to its target `F x + w`. -/
structure IsAsyncIteration (F : (I → K) → I → K) (α w x : Nat → I → K) : Prop where
  step_mem : ∀ t i, 0 ≤ α t i ∧ α t i ≤ 1
  succ : ∀ t i, x (t + 1) i = (1 - α t i) * x t i + α t i * (F (x t) i + w t i)

/-! ## One coordinate -/

/-- A weighted average is no larger than the same average of bounds. -/
theorem abs_average_le {α x y a b : K} (hα : 0 ≤ α ∧ α ≤ 1) (hx : |x| ≤ a) (hy : |y| ≤ b) :
    |(1 - α) * x + α * y| ≤ (1 - α) * a + α * b := by
  have hrest : 0 ≤ 1 - α := sub_nonneg.mpr hα.2
  refine le_trans (abs_add_le _ _) ?_
  rw [abs_mul_of_nonneg hrest, abs_mul_of_nonneg hα.1]
  exact add_le_add (mul_le_mul_of_nonneg_left hx hrest) (mul_le_mul_of_nonneg_left hy hα.1)

/-- A number that keeps moving towards `b`, by steps that sum to infinity, ends up below `b + ε`. -/
theorem eventually_le_of_average {α e : Nat → K} {b ε : K} {N : Nat}
    (hα : ∀ t, 0 ≤ α t ∧ α t ≤ 1) (hsum : SumsToInfinity α) (hε : 0 < ε)
    (hstep : ∀ t, N ≤ t → e (t + 1) ≤ (1 - α t) * e t + α t * b) :
    ∃ T, ∀ t, T ≤ t → e t ≤ b + ε := by
  have hfalls (t : Nat) (ht : N ≤ t) :
      e t ≤ b + ε ∨ e t ≤ e N - (partialSum α t - partialSum α N) * ε := by
    induction ht with
    | refl => grind
    | @step t ht ih =>
      have := hstep t ht
      rcases le_total (e t) (b + ε) with hbelow | habove
      · have := mul_le_mul_of_nonneg_left hbelow (sub_nonneg.mpr (hα t).2)
        have := mul_nonneg (hα t).1 (le_of_lt hε)
        grind
      · have := mul_le_mul_of_nonneg_left habove (hα t).1
        have := mul_nonneg (hα t).1 (le_of_lt hε)
        rw [partialSum_succ]
        grind
  obtain ⟨T, hT⟩ := hsum (partialSum α N + (e N - b) / ε)
  refine ⟨N + T, fun t ht => ?_⟩
  have hlong : (e N - b) / ε ≤ partialSum α t - partialSum α N := by grind [hT t (by omega)]
  rw [div_le_iff hε] at hlong
  have := hfalls t (by omega)
  grind

/-! ## All coordinates -/

variable [Fintype I] [Nonempty I] {γ : K} {F : (I → K) → I → K} {p : I → K} {α w x : Nat → I → K}

/-- Averaging towards targets that shrink the error by `γ`, up to a vanishing `δ`, converges. -/
theorem tendsto_of_average [Archimedean K] {y z : Nat → I → K} {δ : Nat → K} (h0 : 0 ≤ γ)
    (h1 : γ < 1) (hα : ∀ t i, 0 ≤ α t i ∧ α t i ≤ 1) (hsum : ∀ i, SumsToInfinity (α · i))
    (hy : ∀ t i, y (t + 1) i - p i = (1 - α t i) * (y t i - p i) + α t i * z t i)
    (hz : ∀ t i, |z t i| ≤ γ * dist (y t) p + δ t) (hδ : Tendsto δ 0) : Tendsto y p := by
  intro ε hε
  let η := (1 - γ) * ε / 4
  have hη : 0 < η := div_pos (mul_pos (sub_pos.mpr h1) hε) (by grind)
  obtain ⟨N, hN⟩ := hδ η hη
  have htarget {t : Nat} {B : K} (ht : N ≤ t) (hB : dist (y t) p ≤ B) (i : I) :
      |z t i| ≤ γ * B + η := by
    have hδt : δ t ≤ η := by grind [hN t ht]
    exact le_trans (hz t i) (add_le_add (mul_le_mul_of_nonneg_left hB h0) hδt)
  -- From time `N` on the error stays bounded.
  let D := dist (y N) p
  have hbounded (t : Nat) (ht : N ≤ t) : dist (y t) p ≤ ε / 2 + D := by
    induction ht with
    | refl => grind
    | @step t ht ih =>
      have hshrinks : γ * (ε / 2 + D) + η ≤ ε / 2 + D := by
        have : γ * D ≤ D := mul_le_of_le_one_left (dist_nonneg _ _) (le_of_lt h1)
        grind
      refine iSup_le fun i => ?_
      rw [dist_eq_abs, hy]
      refine le_trans (abs_average_le (hα t i) (le_trans (dist_le_pi_dist (y t) p i) ih)
        (le_trans (htarget ht ih i) hshrinks)) (by grind)
  -- Once every coordinate has moved far enough, the bound has shrunk by another factor `γ`.
  have hrounds (k : Nat) : ∃ T, ∀ t, T ≤ t → dist (y t) p ≤ ε / 2 + D * γ ^ k := by
    induction k with
    | zero => exact ⟨N, by simpa using hbounded⟩
    | succ k ih =>
      obtain ⟨T, hT⟩ := ih
      have hcoordinate (i : I) :
          ∃ T, ∀ t, T ≤ t → |y t i - p i| ≤ γ * (ε / 2 + D * γ ^ k) + η + η := by
        refine eventually_le_of_average (N := N + T) (hα · i) (hsum i) hη fun t ht => ?_
        rw [hy]
        exact abs_average_le (hα t i) le_rfl (htarget (by omega) (hT t (by omega)) i)
      rw [show ε / 2 + D * γ ^ (k + 1) = γ * (ε / 2 + D * γ ^ k) + η + η by grind]
      obtain ⟨T', hT'⟩ := eventually_all hcoordinate
      exact ⟨T', fun t ht => iSup_le (hT' t ht)⟩
  obtain ⟨k, hk⟩ := (tendsto_pow_zero h0 h1).const_mul D (ε / 2) (by grind)
  obtain ⟨T, hT⟩ := hrounds k
  have hsmall : D * γ ^ k < ε / 2 := by grind [hk k (Nat.le_refl k)]
  exact ⟨T, fun t ht => by grind [hT t ht]⟩

/-- The tails `r t = f t + f (t + 1) + ⋯` of convergent series tend to zero. -/
theorem exists_tails {f : Nat → I → K} (hf : ∀ i, Summable (f · i)) :
    ∃ r : Nat → I → K, Tendsto (fun t => ‖r t‖) 0 ∧ ∀ t i, r t i = f t i + r (t + 1) i := by
  obtain ⟨total, htotal⟩ := Classical.axiomOfChoice hf
  refine ⟨fun t i => total i - partialSum (f · i) t, ?_, by grind [partialSum]⟩
  have hall : Tendsto (fun t i => partialSum (f · i) t) total := tendsto_pi_iff.mpr htotal
  exact (tendsto_iff_dist_tendsto_zero.mp hall).congr fun t => dist_comm _ total

theorem Contracting.abs_apply_sub_le (hF : Contracting γ F) (hp : F p = p) (x : I → K) (i : I) :
    |F x i - p i| ≤ γ * dist x p :=
  le_trans (dist_le_pi_dist (F x) p i) (by simpa only [hp] using hF.dist_le x p)

namespace IsAsyncIteration

/-- The iteration converges along any path where the weighted noise has a convergent sum and each
coordinate's step sizes sum to infinity. -/
theorem tendsto [Archimedean K] (hx : IsAsyncIteration F α w x) (hF : Contracting γ F)
    (hp : F p = p) (hsum : ∀ i, SumsToInfinity (α · i))
    (hnoise : ∀ i, Summable fun t => α t i * w t i) : Tendsto x p := by
  obtain ⟨r, hr, htail⟩ := exists_tails (f := fun t i => α t i * w t i) hnoise
  let y (t : Nat) : I → K := fun i => x t i + r t i
  have hclose (t : Nat) : dist (x t) p ≤ dist (y t) p + ‖r t‖ := by
    refine iSup_le fun i => ?_
    have : |x t i + r t i - p i| ≤ dist (y t) p := dist_le_pi_dist (y t) p i
    have := abs_le_norm (r t) i
    grind
  have hy : Tendsto y p := by
    refine tendsto_of_average (z := fun t i => F (x t) i - p i + r t i) hF.nonneg hF.lt_one
      hx.step_mem hsum (fun t i => ?_) (fun t i => ?_) (by simpa using hr.const_mul (γ + 1))
    · grind [hx.succ t i, htail t i]
    · calc |F (x t) i - p i + r t i|
        _ ≤ |F (x t) i - p i| + |r t i| := abs_add_le _ _
        _ ≤ γ * dist (x t) p + ‖r t‖ := add_le_add (hF.abs_apply_sub_le hp _ i) (abs_le_norm _ i)
        _ ≤ γ * (dist (y t) p + ‖r t‖) + ‖r t‖ :=
          add_le_add (mul_le_mul_of_nonneg_left (hclose t) hF.nonneg) le_rfl
        _ = γ * dist (y t) p + (γ + 1) * ‖r t‖ := by grind
  exact tendsto_of_dist_le (by simpa using (tendsto_iff_dist_tendsto_zero.mp hy).add hr) hclose

/-- Let `G` be an increasing bound on the error. If the noise has a convergent sum in units of `G`,
then the error is eventually at most a constant plus a fraction of `G`. -/
theorem eventually_dist_le (hx : IsAsyncIteration F α w x) (hF : Contracting γ F) (hp : F p = p)
    {G : Nat → K} (hpos : ∀ t, 0 < G t) (hmono : ∀ t, G t ≤ G (t + 1))
    (hG : ∀ t, dist (x t) p ≤ G t) (hnoise : ∀ i, Summable fun t => α t i * (w t i / G t)) :
    ∃ N, ∀ t, N ≤ t → dist (x t) p ≤ G N + (1 + γ) / 2 * G t := by
  obtain ⟨r, hr, htail⟩ := exists_tails (f := fun t i => α t i * (w t i / G t)) hnoise
  let η := (1 - γ) / 4
  obtain ⟨N, hN⟩ := hr η (div_pos hF.one_sub_pos (by grind))
  have hscaled {t : Nat} {c : K} (ht : N ≤ t) (hc : 0 ≤ c) (i : I) : |c * r t i| ≤ c * η := by
    rw [abs_mul_of_nonneg hc]
    have hsmall : |‖r t‖ - 0| < η := hN t ht
    rw [sub_zero, abs_of_nonneg (norm_nonneg _)] at hsmall
    exact mul_le_mul_of_nonneg_left (le_trans (abs_le_norm (r t) i) (le_of_lt hsmall)) hc
  have hshifted (i : I) (t : Nat) (ht : N ≤ t) :
      |x t i - p i + G t * r t i| ≤ G N + (γ + η) * G t := by
    induction ht with
    | refl =>
      have herror : |x N i - p i| ≤ G N := le_trans (dist_le_pi_dist (x N) p i) (hG N)
      have := add_le_add herror (hscaled (Nat.le_refl N) (le_of_lt (hpos N)) i)
      have := mul_nonneg hF.nonneg (le_of_lt (hpos N))
      exact le_trans (abs_add_le _ _) (by grind only)
    | @step t ht ih =>
      have hgrowth : 0 ≤ G (t + 1) - G t := sub_nonneg.mpr (hmono t)
      have htarget : |F (x t) i - p i + G t * r t i| ≤ γ * G t + G t * η :=
        le_trans (abs_add_le _ _) <| add_le_add
          (le_trans (hF.abs_apply_sub_le hp _ i) (mul_le_mul_of_nonneg_left (hG t) hF.nonneg))
          (hscaled ht (le_of_lt (hpos t)) i)
      have hsplit : x (t + 1) i - p i + G (t + 1) * r (t + 1) i =
          (1 - α t i) * (x t i - p i + G t * r t i) + α t i * (F (x t) i - p i + G t * r t i) +
            (G (t + 1) - G t) * r (t + 1) i := by
        have := mul_div_cancel (w t i) (ne_of_gt (hpos t))
        rw [hx.succ t i, htail t i]
        grind only
      rw [hsplit]
      refine le_trans (abs_add_le _ _) <| le_trans (add_le_add
        (abs_average_le (hx.step_mem t i) ih htarget) (hscaled (Nat.le_succ_of_le ht) hgrowth i)) ?_
      have := mul_nonneg (hx.step_mem t i).1 (le_of_lt (hpos N))
      have := mul_nonneg hF.nonneg hgrowth
      grind only
  refine ⟨N, fun t ht => iSup_le fun i => ?_⟩
  have hsum := abs_le.mp (hshifted i t ht)
  have hnoise := abs_le.mp (hscaled ht (le_of_lt (hpos t)) i)
  exact abs_le.mpr (by grind only)

/-- Let `G` be the running maximum of `1 + ‖x - p‖`. If the noise has a convergent sum in units of
`G`, then `G` is bounded: beyond some level the error cannot set a new record. -/
theorem bounded (hx : IsAsyncIteration F α w x) (hF : Contracting γ F) (hp : F p = p)
    {G : Nat → K} (hzero : G 0 = 1 + dist (x 0) p)
    (hsucc : ∀ t, G (t + 1) = max (G t) (1 + dist (x (t + 1)) p))
    (hnoise : ∀ i, Summable fun t => α t i * (w t i / G t)) : ∃ B, ∀ t, dist (x t) p ≤ B := by
  have hmono (t : Nat) : G t ≤ G (t + 1) := hsucc t ▸ le_max_left _ _
  have habove : ∀ t, 1 + dist (x t) p ≤ G t
    | 0 => le_of_eq hzero.symm
    | t + 1 => hsucc t ▸ le_max_right _ _
  have hG (t : Nat) : dist (x t) p ≤ G t := by grind only [habove t]
  have hpos (t : Nat) : 0 < G t := by grind only [habove t, dist_nonneg (x t) p]
  obtain ⟨N, hN⟩ := hx.eventually_dist_le hF hp hpos hmono hG hnoise
  have hgap : 0 < (1 - γ) / 2 := div_pos hF.one_sub_pos (by grind only)
  have hlate (t : Nat) (ht : N ≤ t) : G t ≤ max (G N) ((1 + G N) / ((1 - γ) / 2)) := by
    induction ht with
    | refl => exact le_max_left _ _
    | @step t ht ih =>
      rcases show G (t + 1) = G t ∨ G (t + 1) = 1 + dist (x (t + 1)) p by
        grind only [hsucc t, max_def] with hsame | hrecord
      · exact hsame ▸ ih
      · refine le_trans ((le_div_iff hgap).mpr ?_) (le_max_right _ _)
        grind only [hN (t + 1) (Nat.le_succ_of_le ht)]
  refine ⟨_, fun t => le_trans (hG t) (le_trans ?_ (hlate (N + t) (Nat.le_add_right N t)))⟩
  exact monotone_of_le_succ hmono (Nat.le_add_left t N)

end IsAsyncIteration

end Bellman
