import Bellman.Foundation.Series
import Bellman.MDP.Occupancy
import Bellman.MDP.Optimal

/-!
# Rules of the size-free encoding

z3 proves a claim for every finite MDP from instances of a fixed list of general facts, which is in
`pybellman/smt/rules.py`. This file states them in the form in which a proof is replayed: the terms
come first, all explicit, and the premises last. An unused argument `_field` only says which field
is meant.
-/

namespace Bellman.Rules

variable {K α : Type} [OrderedField K]

/-! ## Logic -/

theorem forall_elim (p : α → Prop) (a : α) (h : ∀ b, p b) : p a := h a

/-- There is a point at which `p` fails, if it fails anywhere. -/
theorem exists_counterexample [Nonempty α] (p : α → Prop) : ∃ a, p a → ∀ b, p b := by
  by_cases hall : ∀ b, p b
  · exact ⟨Classical.ofNonempty, fun _ => hall⟩
  · obtain ⟨a, ha⟩ := Classical.not_forall.mp hall
    exact ⟨a, fun hpa => absurd hpa ha⟩

theorem congruence {β : Type} (f : α → β) (a b : α) (h : a = b) : f a = f b := congrArg f h

theorem indicator_mul (p : Prop) [Decidable p] (x : K) :
    (p → (if p then 1 else 0) * x = x) ∧ (¬ p → (if p then 1 else 0) * x = 0) := by grind

/-! ## Products -/

theorem max_eq_abs (x y : K) : max x y = (x + y + |x - y|) / 2 := by grind

theorem min_eq_abs (x y : K) : min x y = (x + y - |x - y|) / 2 := by grind

theorem mul_inv (x : K) (h : x ≠ 0) : x * (1 / x) = 1 := mul_div_cancel 1 h

theorem mul_nonneg (x y : K) (hx : 0 ≤ x) (hy : 0 ≤ y) : 0 ≤ x * y := Bellman.mul_nonneg hx hy

theorem mul_pos (x y : K) (hx : 0 < x) (hy : 0 < y) : 0 < x * y := Bellman.mul_pos hx hy

theorem mul_zero (x y : K) (h : y = 0) : x * y = 0 := by simp [h]

theorem mul_self_le (x y : K) (h : |x| ≤ y) : x * x ≤ y * y := by
  have hsq := sq_le_sq_of_abs_le h
  rwa [pow_two, pow_two] at hsq

/-! ## Natural numbers and powers -/

theorem natCast_nonneg (n : Nat) (_field : K) : 0 ≤ (n : K) := Bellman.natCast_nonneg n

theorem le_of_natCast_le {m n : Nat} (h : (m : K) ≤ n) : m ≤ n :=
  Nat.le_of_not_lt fun hnm => not_lt.mpr h (natCast_lt_natCast hnm)

theorem natCast_add_one_le (m n : Nat) (_field : K) (h : (m : K) < n) : (m : K) + 1 ≤ n := by
  have hmn : m < n := Nat.lt_of_not_le fun hnm => not_le.mpr h (natCast_le_natCast hnm)
  rw [← natCast_succ]
  exact natCast_le_natCast hmn

theorem at_zero (f : Nat → K) (n : Nat) (h : (n : K) = 0) : f n = f 0 := by
  have hn : n ≤ 0 := le_of_natCast_le (K := K) (by simp [h])
  rw [Nat.le_zero.mp hn]

theorem at_succ (f : Nat → K) (n : Nat) (h : 1 ≤ (n : K)) : f n = f (n - 1 + 1) := by
  have hn : 1 ≤ n := le_of_natCast_le (K := K) (by simpa using h)
  rw [Nat.sub_add_cancel hn]

theorem pow_zero (x : K) (n : Nat) (h : (n : K) = 0) : x ^ n = 1 :=
  (at_zero (x ^ ·) n h).trans (Bellman.pow_zero x)

theorem pow_succ (x : K) (n : Nat) (h : 1 ≤ (n : K)) : x ^ n = x * x ^ (n - 1) :=
  (at_succ (x ^ ·) n h).trans (pow_succ' x (n - 1))

theorem pow_nonneg (x : K) (n : Nat) (h : 0 ≤ x) : 0 ≤ x ^ n := Bellman.pow_nonneg h n

theorem pow_pos (x : K) (n : Nat) (h : 0 < x) : 0 < x ^ n := Bellman.pow_pos h n

theorem pow_le_one (x : K) (n : Nat) (h0 : 0 ≤ x) (h1 : x ≤ 1) : x ^ n ≤ 1 :=
  Bellman.pow_le_one h0 h1 n

theorem pow_le_pow_left (x y : K) (n : Nat) (h0 : 0 ≤ x) (h : x ≤ y) : x ^ n ≤ y ^ n :=
  Bellman.pow_le_pow_left h0 h n

theorem one_le_pow (x : K) (n : Nat) (h : 1 ≤ x) : 1 ≤ x ^ n := by
  have hpow := pow_le_pow_left 1 x n zero_le_one h
  rwa [one_pow] at hpow

theorem pow_antitone (x : K) (m n : Nat) (h0 : 0 ≤ x) (h1 : x ≤ 1) (h : (n : K) ≤ m) :
    x ^ m ≤ x ^ n :=
  pow_le_pow_of_le_one h0 h1 (le_of_natCast_le h)

/-! ## Limits -/

/-- A sequence converges if each step shrinks its distance from the limit by a fixed factor. -/
theorem tendsto_of_dist_succ_le [Archimedean K] {X : Type} [MetricSpace K X] (u : Nat → X) (p : X)
    (c : K) (h0 : 0 < c) (h1 : c < 1) (h : ∀ n, dist (u (n + 1)) p ≤ c * dist (u n) p) :
    Tendsto u p := by
  refine tendsto_of_dist_le_geometric (C := dist (u 0) p) (le_of_lt h0) h1 fun n => ?_
  induction n with
  | zero => simp
  | succ n ih =>
    calc dist (u (n + 1)) p
      _ ≤ c * dist (u n) p := h n
      _ ≤ c * (dist (u 0) p * c ^ n) := mul_le_mul_of_nonneg_left ih (le_of_lt h0)
      _ = dist (u 0) p * c ^ (n + 1) := by grind

/-! ## Sums and extrema

The condition `p` carries whatever a fact assumes, so that the fact can be summed as it stands.
-/

section Sums
variable [Fintype α]

theorem iInf_eq_neg_iSup (f : α → K) : ⨅ a, f a = -⨆ a, -f a := rfl

theorem sum_point [DecidableEq α] (f : α → K) (b : α) :
    ∑ a, (if a = b then 1 else 0) * f a = f b := by
  rw [sum_eq_single b fun a hab => by simp [hab]]
  simp

theorem sum_nonneg (p : Prop) (f : α → K) (h : ∀ a, p → 0 ≤ f a) (hp : p) : 0 ≤ ∑ a, f a :=
  Bellman.sum_nonneg fun a => h a hp

theorem sum_eq_zero (p : Prop) (f : α → K) (h : ∀ a, p → 0 = f a) (hp : p) : 0 = ∑ a, f a :=
  (Bellman.sum_eq_zero fun a => (h a hp).symm).symm

theorem single_le_sum (p : Prop) (f : α → K) (b : α) (h : ∀ a, p → 0 ≤ f a) (hp : p) :
    f b ≤ ∑ a, f a :=
  Bellman.single_le_sum (fun a => h a hp) b

theorem one_le_sum [Nonempty α] (f : α → K) (h : ∀ a, f a = 1) : 1 ≤ ∑ a, f a := by
  obtain ⟨b⟩ := ‹Nonempty α›
  rw [← h b]
  exact Bellman.single_le_sum (fun a => h a ▸ zero_le_one) b

theorem eq_of_sum_one_lt_two (a b : α) (h : ∑ _ : α, (1 : K) < 2) : a = b := by
  classical
  refine Classical.byContradiction fun hab => not_le.mpr h ?_
  calc (2 : K)
    _ = ∑ c, ((if c = a then 1 else 0) + if c = b then 1 else 0) := by
      rw [sum_add_distrib, sum_ite_eq', sum_ite_eq']
      grind
    _ ≤ ∑ _ : α, 1 := sum_le_sum fun c => by grind

/-- A function that is positive wherever there is weight has a positive sum. -/
theorem sum_pos (p : Prop) (w f : α → K) (h : ∀ a, p → 0 ≤ f a ∧ (0 < w a → 0 < f a)) (hp : p) :
    0 ≤ ∑ a, f a ∧ (0 < ∑ a, w a → 0 < ∑ a, f a) := by
  have hf : ∀ a, 0 ≤ f a := fun a => (h a hp).1
  refine ⟨Bellman.sum_nonneg hf, fun hw => ?_⟩
  obtain ⟨a, ha⟩ := exists_lt_of_sum_lt (f := fun _ => 0) (g := w) (by rwa [sum_const_zero])
  exact lt_of_lt_of_le ((h a hp).2 ha) (Bellman.single_le_sum hf a)

theorem dist_range (μ : α → K) (a : α) (h : IsDist μ) : 0 ≤ μ a ∧ μ a ≤ 1 :=
  ⟨h.nonneg a, h.le_one a⟩

end Sums

/-! ## Models -/

variable {S A : Type}

theorem policy_range [Fintype A] (π : S → A → K) (s : S) (a : A) (h : IsPolicy π) :
    0 ≤ π s a ∧ π s a ≤ 1 :=
  dist_range (π s) a (h s)

theorem kernel_range [Fintype S] (P : S → A → S → K) (s : S) (a : A) (t : S) (h : IsKernel P) :
    0 ≤ P s a t ∧ P s a t ≤ 1 :=
  dist_range (P s a) t (h s a)

theorem isPolicy_of [Fintype A] [DecidableEq A] (d : S → A) (_field : K) :
    IsPolicy (ofDet d : S → A → K) :=
  isPolicy_ofDet d

variable [Complete K] [Fintype S] [Fintype A] [Nonempty S] [Nonempty A] (M : MDP K S A)

theorem optimalValue_fixed (s : S) (hT : IsKernel M.T) (h0 : 0 < M.γ) (h1 : M.γ < 1) :
    M.bellman M.optimalValue s = M.optimalValue s :=
  have : M.IsDiscounted := M.isDiscounted_iff.mpr ⟨hT, h0, h1⟩
  congrFun M.bellman_optimalValue s

omit [Nonempty S] [Nonempty A]

theorem value_fixed (π : S → A → K) (s : S) (hT : IsKernel M.T) (h0 : 0 < M.γ) (h1 : M.γ < 1)
    (hπ : IsPolicy π) : M.bellmanPolicy π (M.value π) s = M.value π s :=
  have : M.IsDiscounted := M.isDiscounted_iff.mpr ⟨hT, h0, h1⟩
  congrFun (M.bellmanPolicy_value hπ) s

theorem occupancy_fixed [DecidableEq S] (π : S → A → K) (s t : S) (hT : IsKernel M.T)
    (h0 : 0 < M.γ) (h1 : M.γ < 1) (hπ : IsPolicy π) :
    M.occupancy π s t = (1 - M.γ) * (if t = s then 1 else 0) +
      M.γ * ∑ u, M.occupancy π s u * ∑ a, π u a * M.T u a t :=
  have : M.IsDiscounted := M.isDiscounted_iff.mpr ⟨hT, h0, h1⟩
  M.occupancy_flow hπ s t

theorem occupancy_nonneg (π : S → A → K) (s t : S) (hT : IsKernel M.T) (h0 : 0 < M.γ)
    (h1 : M.γ < 1) (hπ : IsPolicy π) : 0 ≤ M.occupancy π s t :=
  have : M.IsDiscounted := M.isDiscounted_iff.mpr ⟨hT, h0, h1⟩
  M.occupancy_nonneg hπ s t

end Bellman.Rules
