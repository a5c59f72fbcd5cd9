import Bellman.Foundation.Cauchy

/-!
# Contractions and Banach's fixed-point theorem

Every Bellman operator is a contraction, so what they have in common is proved here, once.

## Definitions
* `Contracting γ F`: `0 ≤ γ < 1`, and `F` shrinks every distance by the factor `γ`.
* `fixedPoint F`: a fixed point of `F`, if it has one.

## Main results
* `Contracting.fixedPoint_unique`: there is at most one fixed point.
* `Contracting.dist_iterate_le_pow`, `Contracting.residual_bound`, `Contracting.apriori_bound` and
  `Contracting.aposteriori_bound`: how far an iterate is from the fixed point.
* `Contracting.tendsto_iterate`: the iterates converge to it, if the field is Archimedean.
* `banach_fixed_point` (Theorem 3.1): in a complete space it exists. Only this needs completeness.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {X : Type} [MetricSpace K X]

/-- `F` is a contraction with factor `γ`. -/
structure Contracting (γ : K) (F : X → X) : Prop where
  nonneg : 0 ≤ γ
  lt_one : γ < 1
  dist_le : ∀ x y, dist (F x) (F y) ≤ γ * dist x y

/-- A fixed point of `F`, or an unspecified point if `F` has none. -/
noncomputable def fixedPoint [Nonempty X] (F : X → X) : X :=
  Classical.epsilon fun p => F p = p

namespace Contracting

variable {γ : K} {F : X → X} {p q : X}

theorem one_sub_pos (h : Contracting γ F) : 0 < 1 - γ := by
  have := h.lt_one
  grind

/-- `n` applications shrink distances by `γ ^ n`. -/
theorem dist_iterate_le (h : Contracting γ F) (x y : X) (n : Nat) :
    dist (F^[n] x) (F^[n] y) ≤ γ ^ n * dist x y := by
  induction n with
  | zero =>
    show dist x y ≤ γ ^ 0 * dist x y
    grind
  | succ n ih =>
    rw [iterate_succ_apply', iterate_succ_apply']
    calc dist (F (F^[n] x)) (F (F^[n] y))
      _ ≤ γ * dist (F^[n] x) (F^[n] y) := h.dist_le _ _
      _ ≤ γ * (γ ^ n * dist x y) := mul_le_mul_of_nonneg_left ih h.nonneg
      _ = γ ^ (n + 1) * dist x y := by grind

/-- The steps of the iteration shrink geometrically. -/
theorem dist_iterate_succ_le (h : Contracting γ F) (x : X) (n : Nat) :
    dist (F^[n + 1] x) (F^[n] x) ≤ γ ^ n * dist (F x) x := by
  rw [iterate_succ_apply]
  exact h.dist_iterate_le (F x) x n

/-! ## Given a fixed point -/

/-- A point that `F` barely moves is close to the fixed point. -/
theorem residual_bound (h : Contracting γ F) (hp : F p = p) (x : X) :
    dist x p ≤ dist (F x) x / (1 - γ) := by
  have htriangle : dist x p ≤ dist x (F x) + dist (F x) p := dist_triangle _ _ _
  have hshrink : dist (F x) p ≤ γ * dist x p := by simpa only [hp] using h.dist_le x p
  rw [le_div_iff h.one_sub_pos, dist_comm (F x) x]
  grind

/-- A contraction has at most one fixed point. -/
theorem fixedPoint_unique (h : Contracting γ F) (hp : F p = p) (hq : F q = q) : p = q := by
  apply eq_of_dist_le_zero
  have hresidual := h.residual_bound hq p
  rw [hp, dist_self] at hresidual
  grind

/-- Whatever solves `F p = p` is the fixed point. -/
theorem fixedPoint_eq [Nonempty X] (h : Contracting γ F) (hp : F p = p) : fixedPoint F = p :=
  h.fixedPoint_unique (Classical.epsilon_spec (p := fun p => F p = p) ⟨p, hp⟩) hp

/-- The error shrinks geometrically. -/
theorem dist_iterate_le_pow (h : Contracting γ F) (hp : F p = p) (x : X) (n : Nat) :
    dist (F^[n] x) p ≤ γ ^ n * dist x p := by
  simpa only [iterate_fixed hp] using h.dist_iterate_le x p n

/-- The a priori bound: the error after `n` steps, from the size of the first step. -/
theorem apriori_bound (h : Contracting γ F) (hp : F p = p) (x : X) (n : Nat) :
    dist (F^[n] x) p ≤ γ ^ n / (1 - γ) * dist (F x) x :=
  calc dist (F^[n] x) p
    _ ≤ γ ^ n * dist x p := h.dist_iterate_le_pow hp x n
    _ ≤ γ ^ n * (dist (F x) x / (1 - γ)) :=
      mul_le_mul_of_nonneg_left (h.residual_bound hp x) (pow_nonneg h.nonneg n)
    _ = γ ^ n / (1 - γ) * dist (F x) x := by grind

/-- The error after a step, from the size of that step. -/
theorem dist_apply_le (h : Contracting γ F) (hp : F p = p) (x : X) :
    dist (F x) p ≤ γ / (1 - γ) * dist (F x) x :=
  calc dist (F x) p
    _ ≤ γ ^ 1 / (1 - γ) * dist (F x) x := h.apriori_bound hp x 1
    _ = γ / (1 - γ) * dist (F x) x := by grind

/-- The a posteriori bound: the error after `n + 1` steps, from the size of the last step. -/
theorem aposteriori_bound (h : Contracting γ F) (hp : F p = p) (x : X) (n : Nat) :
    dist (F^[n + 1] x) p ≤ γ / (1 - γ) * dist (F^[n + 1] x) (F^[n] x) := by
  rw [iterate_succ_apply']
  exact h.dist_apply_le hp (F^[n] x)

/-- The a posteriori bound is at least as tight as the a priori bound. -/
theorem aposteriori_le_apriori (h : Contracting γ F) (x : X) (n : Nat) :
    γ / (1 - γ) * dist (F^[n + 1] x) (F^[n] x) ≤ γ ^ (n + 1) / (1 - γ) * dist (F x) x := by
  have hfactor : 0 ≤ γ / (1 - γ) := div_nonneg h.nonneg (le_of_lt h.one_sub_pos)
  calc γ / (1 - γ) * dist (F^[n + 1] x) (F^[n] x)
    _ ≤ γ / (1 - γ) * (γ ^ n * dist (F x) x) :=
      mul_le_mul_of_nonneg_left (h.dist_iterate_succ_le x n) hfactor
    _ = γ ^ (n + 1) / (1 - γ) * dist (F x) x := by grind

/-- The iterates converge to the fixed point from any start. -/
theorem tendsto_iterate [Archimedean K] (h : Contracting γ F) (hp : F p = p) (x : X) :
    Tendsto (fun n => F^[n] x) p := by
  refine tendsto_of_dist_le_geometric (C := dist x p) h.nonneg h.lt_one fun n => ?_
  rw [mul_comm]
  exact h.dist_iterate_le_pow hp x n

/-! ## Existence -/

variable [Archimedean K] [CompleteSpace X] [Nonempty X]

/-- The iterates from any start form a Cauchy sequence, and its limit is a fixed point. -/
theorem exists_fixedPoint (h : Contracting γ F) : ∃ p, F p = p := by
  obtain ⟨x⟩ := ‹Nonempty X›
  obtain ⟨p, hp⟩ : ∃ p, Tendsto (fun n => F^[n] x) p := by
    refine exists_tendsto_of_le_geometric (C := dist (F x) x) h.nonneg h.lt_one fun n => ?_
    rw [mul_comm]
    exact h.dist_iterate_succ_le x n
  have hto_image : Tendsto (fun n => F (F^[n] x)) (F p) := hp.map_of_lipschitz h.dist_le
  have hto_limit : Tendsto (fun n => F (F^[n] x)) p := by
    simpa only [iterate_succ_apply'] using hp.succ
  exact ⟨p, hto_image.unique hto_limit⟩

theorem apply_fixedPoint (h : Contracting γ F) : F (fixedPoint F) = fixedPoint F :=
  Classical.epsilon_spec h.exists_fixedPoint

theorem tendsto_iterate_fixedPoint (h : Contracting γ F) (x : X) :
    Tendsto (fun n => F^[n] x) (fixedPoint F) :=
  h.tendsto_iterate h.apply_fixedPoint x

end Contracting

/-- **Theorem 3.1 (Banach).** A contraction of a non-empty complete metric space has exactly one
fixed point, and its iterates converge to that point from any start. -/
theorem banach_fixed_point [Archimedean K] [CompleteSpace X] [Nonempty X] (F : X → X) (γ : K)
    (h0 : 0 ≤ γ) (h1 : γ < 1) (hF : ∀ x y, dist (F x) (F y) ≤ γ * dist x y) :
    ∃ p, F p = p ∧ (∀ q, F q = q → q = p) ∧ ∀ x, Tendsto (fun n => dist (F^[n] x) p) 0 := by
  have h : Contracting γ F := ⟨h0, h1, hF⟩
  obtain ⟨p, hp⟩ := h.exists_fixedPoint
  refine ⟨p, hp, fun q hq => h.fixedPoint_unique hq hp, fun x => ?_⟩
  exact tendsto_iff_dist_tendsto_zero.mp (h.tendsto_iterate hp x)

end Bellman
