import Bellman.Foundation.Archimedean
import Bellman.Foundation.Metric
import Bellman.Foundation.Sum

/-!
# Limits of sequences

## Definitions
* `Tendsto u x`: the sequence `u` converges to `x`, in any metric space.
* `lim u`: the limit of `u`, if it has one.

## Main results
* `Tendsto.unique`: a sequence has at most one limit.
* `tendsto_pi_iff`: on a finite set, convergence in the sup norm is pointwise convergence.
* `Tendsto.add`, `Tendsto.mul`, `tendsto_sum`, `tendsto_iSup`: the algebra of limits.
* `le_of_tendsto_of_tendsto`: inequalities pass to the limit.
* `tendsto_pow_zero`, `tendsto_of_dist_le_geometric`: geometric decay, in an Archimedean field.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {X : Type} [MetricSpace K X]

/-- The sequence `u` converges to `x`. -/
def Tendsto (u : Nat → X) (x : X) : Prop :=
  ∀ ε : K, 0 < ε → ∃ N, ∀ n, N ≤ n → dist (u n) x < ε

/-- The limit of `u`, or an unspecified point if `u` has none. -/
noncomputable def lim [Nonempty X] (u : Nat → X) : X :=
  Classical.epsilon (Tendsto u)

/-- Finitely many properties that each hold from some time on all hold from some time on. -/
theorem eventually_all {S : Type} [Fintype S] {P : S → Nat → Prop}
    (h : ∀ s, ∃ N, ∀ n, N ≤ n → P s n) : ∃ N, ∀ n, N ≤ n → ∀ s, P s n := by
  have hlist (l : List S) : ∃ N, ∀ n, N ≤ n → ∀ s ∈ l, P s n := by
    induction l with
    | nil => exact ⟨0, by simp⟩
    | cons s l ih =>
      obtain ⟨N₁, h₁⟩ := h s
      obtain ⟨N₂, h₂⟩ := ih
      exact ⟨N₁ + N₂, fun n hn => List.forall_mem_cons.mpr ⟨h₁ n (by omega), h₂ n (by omega)⟩⟩
  obtain ⟨N, hN⟩ := hlist Fintype.elems
  exact ⟨N, fun n hn s => hN n hn s (Fintype.complete s)⟩

/-! ## In any metric space -/

section Metric

variable {u v : Nat → X} {x y : X}

theorem tendsto_const (x : X) : Tendsto (fun _ => x) x :=
  fun _ hε => ⟨0, fun _ _ => by rwa [dist_self]⟩

theorem Tendsto.congr (hu : Tendsto u x) (h : ∀ n, u n = v n) : Tendsto v x :=
  funext h ▸ hu

/-- A sequence has at most one limit. -/
theorem Tendsto.unique (hx : Tendsto u x) (hy : Tendsto u y) : x = y := by
  apply eq_of_dist_le_zero
  false_or_by_contra
  obtain ⟨N₁, h₁⟩ := hx (dist x y / 2) (by grind)
  obtain ⟨N₂, h₂⟩ := hy (dist x y / 2) (by grind)
  have hnear_x := h₁ (N₁ + N₂) (by omega)
  have hnear_y := h₂ (N₁ + N₂) (by omega)
  have htriangle := dist_triangle x (u (N₁ + N₂)) y
  rw [dist_comm] at hnear_x
  grind

theorem tendsto_lim [Nonempty X] (h : ∃ x, Tendsto u x) : Tendsto u (lim u) :=
  Classical.epsilon_spec h

theorem Tendsto.lim_eq [Nonempty X] (hu : Tendsto u x) : lim u = x :=
  (tendsto_lim ⟨x, hu⟩).unique hu

/-- Dropping the first `k` terms changes no limit. -/
theorem tendsto_add_iff (k : Nat) : Tendsto (fun n => u (n + k)) x ↔ Tendsto u x := by
  constructor
  · intro h ε hε
    obtain ⟨N, hN⟩ := h ε hε
    refine ⟨N + k, fun n hn => ?_⟩
    rw [show n = n - k + k by omega]
    exact hN (n - k) (by omega)
  · intro h ε hε
    obtain ⟨N, hN⟩ := h ε hε
    exact ⟨N, fun n hn => hN (n + k) (by omega)⟩

theorem Tendsto.succ (hu : Tendsto u x) : Tendsto (fun n => u (n + 1)) x :=
  (tendsto_add_iff 1).mpr hu

/-- The squeeze theorem: `u` converges if its distance from `x` is at most a null sequence. -/
theorem tendsto_of_dist_le {b : Nat → K} (hb : Tendsto b 0) (h : ∀ n, dist (u n) x ≤ b n) :
    Tendsto u x := by
  intro ε hε
  obtain ⟨N, hN⟩ := hb ε hε
  refine ⟨N, fun n hn => ?_⟩
  have := hN n hn
  have := h n
  grind

theorem tendsto_iff_dist_tendsto_zero : Tendsto u x ↔ Tendsto (fun n => dist (u n) x) 0 := by
  have hdist (n : Nat) : dist (dist (u n) x) 0 = dist (u n) x := by
    have := dist_nonneg (u n) x
    grind
  simp only [Tendsto, hdist]

/-- On a finite set, convergence in the sup metric is pointwise convergence. -/
theorem tendsto_pi_iff {S : Type} [Fintype S] [Nonempty S] {u : Nat → S → X} {f : S → X} :
    Tendsto u f ↔ ∀ s, Tendsto (fun n => u n s) (f s) := by
  constructor
  · intro h s
    exact tendsto_of_dist_le (tendsto_iff_dist_tendsto_zero.mp h) fun n => dist_le_pi_dist _ _ s
  · intro h ε hε
    obtain ⟨N, hN⟩ := eventually_all fun s => h s ε hε
    refine ⟨N, fun n hn => ?_⟩
    obtain ⟨s, hs⟩ := exists_dist_eq_pi_dist (u n) f
    rw [← hs]
    exact hN n hn s

theorem Tendsto.apply {S : Type} [Fintype S] [Nonempty S] {u : Nat → S → X} {f : S → X}
    (hu : Tendsto u f) (s : S) : Tendsto (fun n => u n s) (f s) :=
  tendsto_pi_iff.mp hu s

end Metric

/-! ## The algebra of limits -/

section Algebra

variable {u v w : Nat → K} {a b : K}

theorem Tendsto.add (hu : Tendsto u a) (hv : Tendsto v b) :
    Tendsto (fun n => u n + v n) (a + b) := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hu (ε / 2) (by grind)
  obtain ⟨N₂, h₂⟩ := hv (ε / 2) (by grind)
  refine ⟨N₁ + N₂, fun n hn => ?_⟩
  have := h₁ n (by omega)
  have := h₂ n (by omega)
  grind

theorem Tendsto.neg (hu : Tendsto u a) : Tendsto (fun n => -u n) (-a) :=
  tendsto_of_dist_le (tendsto_iff_dist_tendsto_zero.mp hu) (by grind)

theorem Tendsto.abs (hu : Tendsto u a) : Tendsto (fun n => |u n|) |a| :=
  tendsto_of_dist_le (tendsto_iff_dist_tendsto_zero.mp hu) (by grind)

theorem Tendsto.sub (hu : Tendsto u a) (hv : Tendsto v b) :
    Tendsto (fun n => u n - v n) (a - b) := by
  rw [show a - b = a + -b by grind]
  exact (hu.add hv.neg).congr (by grind)

theorem Tendsto.const_mul (c : K) (hu : Tendsto u a) : Tendsto (fun n => c * u n) (c * a) := by
  intro ε hε
  have hc : 0 < |c| + 1 := by grind
  obtain ⟨N, hN⟩ := hu (ε / (|c| + 1)) (div_pos hε hc)
  refine ⟨N, fun n hn => ?_⟩
  have hsmall : |u n - a| * (|c| + 1) < ε := (lt_div_iff hc).mp (hN n hn)
  have := abs_nonneg (u n - a)
  rw [dist_eq_abs, show c * u n - c * a = c * (u n - a) by grind, abs_mul]
  grind

theorem Tendsto.mul_const (c : K) (hu : Tendsto u a) : Tendsto (fun n => u n * c) (a * c) := by
  simpa only [mul_comm c] using hu.const_mul c

theorem Tendsto.mul (hu : Tendsto u a) (hv : Tendsto v b) :
    Tendsto (fun n => u n * v n) (a * b) := by
  have herror : Tendsto (fun n => (u n - a) * (v n - b)) 0 := by
    intro ε hε
    obtain ⟨N₁, h₁⟩ := hu 1 (by grind)
    obtain ⟨N₂, h₂⟩ := hv ε hε
    refine ⟨N₁ + N₂, fun n hn => ?_⟩
    have hu_near : |u n - a| < 1 := h₁ n (by omega)
    have hv_near : |v n - b| < ε := h₂ n (by omega)
    have := mul_nonneg (show 0 ≤ 1 - |u n - a| by grind) (abs_nonneg (v n - b))
    have := abs_mul (u n - a) (v n - b)
    grind
  have hsum := ((herror.add (hu.mul_const b)).add (hv.const_mul a)).sub (tendsto_const (a * b))
  rw [show 0 + a * b + a * b - a * b = a * b by grind] at hsum
  exact hsum.congr (by grind)

/-- A finite sum of limits is the limit of the sums. -/
theorem tendsto_sum {S : Type} [Fintype S] {u : Nat → S → K} {f : S → K}
    (h : ∀ s, Tendsto (fun n => u n s) (f s)) : Tendsto (fun n => ∑ s, u n s) (∑ s, f s) := by
  have hlist (l : List S) : Tendsto (fun n => (l.map (u n)).sum) (l.map f).sum := by
    induction l with
    | nil => exact tendsto_const 0
    | cons s l ih => exact (h s).add ih
  exact hlist Fintype.elems

/-- A finite maximum of limits is the limit of the maxima. -/
theorem tendsto_iSup {S : Type} [Fintype S] [Nonempty S] {u : Nat → S → K} {f : S → K}
    (h : ∀ s, Tendsto (fun n => u n s) (f s)) : Tendsto (fun n => ⨆ s, u n s) (⨆ s, f s) :=
  tendsto_of_dist_le (tendsto_iff_dist_tendsto_zero.mp (tendsto_pi_iff.mpr h))
    fun n => abs_iSup_sub_iSup_le (u n) f

/-! ## Limits and order -/

/-- An inequality that holds from some time on passes to the limit. -/
theorem le_of_tendsto_of_tendsto_of_eventually (hu : Tendsto u a) (hv : Tendsto v b)
    (h : ∃ N, ∀ n, N ≤ n → u n ≤ v n) : a ≤ b := by
  false_or_by_contra
  obtain ⟨N₁, h₁⟩ := hu.sub hv (a - b) (by grind)
  obtain ⟨N₂, h₂⟩ := h
  have := h₁ (N₁ + N₂) (by omega)
  have := h₂ (N₁ + N₂) (by omega)
  grind

theorem le_of_tendsto_of_tendsto (hu : Tendsto u a) (hv : Tendsto v b) (h : ∀ n, u n ≤ v n) :
    a ≤ b :=
  le_of_tendsto_of_tendsto_of_eventually hu hv ⟨0, fun n _ => h n⟩

theorem le_of_tendsto (hu : Tendsto u a) (h : ∀ n, u n ≤ b) : a ≤ b :=
  le_of_tendsto_of_tendsto hu (tendsto_const b) h

theorem ge_of_tendsto (hu : Tendsto u a) (h : ∀ n, b ≤ u n) : b ≤ a :=
  le_of_tendsto_of_tendsto (tendsto_const b) hu h

/-- A sequence caught between two with the same limit has that limit. -/
theorem tendsto_of_le_of_le (hu : Tendsto u a) (hw : Tendsto w a) (huv : ∀ n, u n ≤ v n)
    (hvw : ∀ n, v n ≤ w n) : Tendsto v a := by
  intro ε hε
  obtain ⟨N₁, h₁⟩ := hu ε hε
  obtain ⟨N₂, h₂⟩ := hw ε hε
  refine ⟨N₁ + N₂, fun n hn => ?_⟩
  have := h₁ n (by omega)
  have := h₂ n (by omega)
  have := huv n
  have := hvw n
  grind

end Algebra

/-- A map that stretches distances by at most a fixed factor preserves limits. -/
theorem Tendsto.map_of_lipschitz {Y : Type} [MetricSpace K Y] {u : Nat → X} {x : X} {F : X → Y}
    {C : K} (hu : Tendsto u x) (hF : ∀ y z, dist (F y) (F z) ≤ C * dist y z) :
    Tendsto (fun n => F (u n)) (F x) := by
  have hbound := (tendsto_iff_dist_tendsto_zero.mp hu).const_mul C
  rw [show C * 0 = 0 by grind] at hbound
  exact tendsto_of_dist_le hbound fun n => hF (u n) x

/-- The distance is continuous. -/
theorem tendsto_dist {u v : Nat → X} {x y : X} (hu : Tendsto u x) (hv : Tendsto v y) :
    Tendsto (fun n => dist (u n) (v n)) (dist x y) := by
  have hbound := (tendsto_iff_dist_tendsto_zero.mp hu).add (tendsto_iff_dist_tendsto_zero.mp hv)
  rw [show (0 : K) + 0 = 0 by grind] at hbound
  refine tendsto_of_dist_le hbound fun n => ?_
  have := dist_triangle (u n) x (v n)
  have := dist_triangle x y (v n)
  have := dist_triangle x (u n) y
  have := dist_triangle (u n) (v n) y
  have := dist_comm x (u n)
  have := dist_comm y (v n)
  grind

/-! ## Geometric decay -/

variable [Archimedean K] {γ : K}

theorem tendsto_pow_zero (h0 : 0 ≤ γ) (h1 : γ < 1) : Tendsto (fun n => γ ^ n) 0 := by
  intro ε hε
  obtain ⟨N, hN⟩ := eventually_pow_lt h0 h1 hε
  refine ⟨N, fun n hn => ?_⟩
  have := hN n hn
  have := pow_nonneg h0 n
  grind

theorem tendsto_of_dist_le_geometric {u : Nat → X} {x : X} {C : K} (h0 : 0 ≤ γ) (h1 : γ < 1)
    (h : ∀ n, dist (u n) x ≤ C * γ ^ n) : Tendsto u x := by
  have hbound := (tendsto_pow_zero h0 h1).const_mul C
  rw [show C * 0 = 0 by grind] at hbound
  exact tendsto_of_dist_le hbound h

end Bellman
