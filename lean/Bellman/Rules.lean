import Bellman.Foundation.Dist
import Bellman.Foundation.Limit
import Bellman.Foundation.Series

/-!
# Rules of the size-free encoding

z3 proves a claim for every finite MDP from instances of a fixed list of general facts, which is in
`pybellman/smt/rules.py`. Most are theorems of the other files. This file proves the rest.
-/

namespace Bellman.Rules

variable {K α : Type} [OrderedField K] [Fintype α] {x y : K}

/-! ## Scalars -/

theorem max_eq_abs (x y : K) : max x y = (x + y + |x - y|) / 2 := by grind

theorem min_eq_abs (x y : K) : min x y = (x + y - |x - y|) / 2 := by grind

theorem mul_self_le_of_abs_le (h : |x| ≤ y) : x * x ≤ y * y := by
  have hsq := sq_le_sq_of_abs_le h
  rwa [pow_two, pow_two] at hsq

theorem one_le_pow (h : 1 ≤ x) (n : Nat) : 1 ≤ x ^ n := by
  have hpow := pow_le_pow_left zero_le_one h n
  rwa [one_pow] at hpow

theorem natCast_add_one_le {m n : Nat} (h : (m : K) < n) : (m : K) + 1 ≤ n := by
  have hmn : m < n := Nat.lt_of_not_le fun hnm => not_le.mpr h (natCast_le_natCast hnm)
  rw [← natCast_succ]
  exact natCast_le_natCast hmn

/-! ## Sums and extrema -/

theorem iInf_eq_neg_iSup (f : α → K) : ⨅ a, f a = -⨆ a, -f a := rfl

theorem sum_point [DecidableEq α] (f : α → K) (b : α) :
    ∑ a, (if a = b then 1 else 0) * f a = f b := by
  rw [sum_eq_single b fun a hab => by simp [hab]]
  simp

theorem one_le_sum_one [Nonempty α] : (1 : K) ≤ ∑ _ : α, (1 : K) := by
  obtain ⟨a⟩ := ‹Nonempty α›
  exact single_le_sum (f := fun _ : α => (1 : K)) (fun _ => zero_le_one) a

/-- A function that is positive wherever there is weight has a positive weighted sum. -/
theorem sum_mul_pos {w f : α → K} (hw : ∀ a, 0 ≤ w a) (hf : ∀ a, 0 < w a → 0 < f a)
    (h : 0 < ∑ a, w a) : 0 < ∑ a, w a * f a := by
  have hterm : ∀ a, 0 ≤ w a * f a := by
    intro a
    rcases lt_or_eq_of_le (hw a) with hpos | hzero
    · exact le_of_lt (mul_pos hpos (hf a hpos))
    · simp [← hzero]
  obtain ⟨a, ha⟩ := exists_lt_of_sum_lt (f := fun _ => 0) (g := w) (by rwa [sum_const_zero])
  exact lt_of_lt_of_le (mul_pos ha (hf a ha)) (single_le_sum hterm a)

/-! ## Limits -/

/-- A sequence converges if each step shrinks its distance from the limit by a fixed factor. -/
theorem tendsto_of_dist_succ_le [Archimedean K] {X : Type} [MetricSpace K X] {u : Nat → X} {p : X}
    {c : K} (h0 : 0 ≤ c) (h1 : c < 1) (h : ∀ n, dist (u (n + 1)) p ≤ c * dist (u n) p) :
    Tendsto u p := by
  refine tendsto_of_dist_le_geometric (C := dist (u 0) p) h0 h1 fun n => ?_
  induction n with
  | zero => simp
  | succ n ih =>
    calc dist (u (n + 1)) p
      _ ≤ c * dist (u n) p := h n
      _ ≤ c * (dist (u 0) p * c ^ n) := mul_le_mul_of_nonneg_left ih h0
      _ = dist (u 0) p * c ^ (n + 1) := by grind

end Bellman.Rules
