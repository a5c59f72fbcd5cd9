import Bellman.Foundation.Norm

/-!
# Metric spaces

A metric space whose distances lie in the ordered field `K`. For `K = ℝ` this is the usual notion.

## Instances
* `K` itself, with `dist x y = |x - y|`.
* Functions from a finite type into a metric space, with the largest distance between values. On
  `S → K`, `S → A → K` and so on, `dist V W` is `‖V - W‖` by definition.
-/

namespace Bellman

/-- A type with a distance that takes its values in `K`. -/
class MetricSpace (K : outParam Type) [OrderedField K] (X : Type) where
  /-- The distance between two points. -/
  dist : X → X → K
  dist_self (x : X) : dist x x = 0
  eq_of_dist_eq_zero {x y : X} : dist x y = 0 → x = y
  dist_comm (x y : X) : dist x y = dist y x
  dist_triangle (x y z : X) : dist x z ≤ dist x y + dist y z

export MetricSpace (dist dist_self eq_of_dist_eq_zero dist_comm dist_triangle)

variable {K : Type} [OrderedField K] {X : Type} [MetricSpace K X]

theorem dist_nonneg (x y : X) : 0 ≤ dist x y := by
  have hloop := dist_triangle x y x
  rw [dist_self, dist_comm y x] at hloop
  grind

theorem eq_of_dist_le_zero {x y : X} (h : dist x y ≤ 0) : x = y := by
  apply eq_of_dist_eq_zero
  have := dist_nonneg x y
  grind

/-- The field is a metric space over itself. -/
instance MetricSpace.field : MetricSpace K K where
  dist x y := |x - y|
  dist_self := by grind
  eq_of_dist_eq_zero := by grind
  dist_comm := by grind
  dist_triangle := by grind

@[grind =] theorem dist_eq_abs (x y : K) : dist x y = |x - y| := rfl

section Functions

variable {S A : Type} [Fintype S] [Nonempty S] [Fintype A] [Nonempty A]

/-- The sup metric on functions from a finite type. -/
instance MetricSpace.pi : MetricSpace K (S → X) where
  dist f g := ⨆ s, dist (f s) (g s)
  dist_self f := by
    simp only [dist_self, iSup_const]
  eq_of_dist_eq_zero {f g} h := by
    funext s
    apply eq_of_dist_le_zero
    rw [← h]
    exact le_iSup (fun s => dist (f s) (g s)) s
  dist_comm f g := by
    simp only [dist_comm (f _)]
  dist_triangle f g h := by
    refine iSup_le fun s => ?_
    have := dist_triangle (f s) (g s) (h s)
    have := le_iSup (fun s => dist (f s) (g s)) s
    have := le_iSup (fun s => dist (g s) (h s)) s
    grind

theorem dist_pi_def (f g : S → X) : dist f g = ⨆ s, dist (f s) (g s) := rfl

theorem dist_le_pi_dist (f g : S → X) (s : S) : dist (f s) (g s) ≤ dist f g :=
  le_iSup (fun s => dist (f s) (g s)) s

/-- The sup distance is the distance at some point. -/
theorem exists_dist_eq_pi_dist (f g : S → X) : ∃ s, dist (f s) (g s) = dist f g :=
  exists_eq_iSup fun s => dist (f s) (g s)

theorem dist_eq_norm (V W : S → K) : dist V W = ‖V - W‖ := rfl

theorem dist_eq_norm₂ (Q Q' : S → A → K) : dist Q Q' = ‖Q - Q'‖ := rfl

end Functions

end Bellman
