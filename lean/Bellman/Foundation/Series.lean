import Bellman.Foundation.Cauchy

/-!
# Series

## Definitions
* `partialSum f n`: the sum `f 0 + ⋯ + f (n - 1)`.
* `Summable f`: the partial sums converge. The order of the terms matters, unlike in Mathlib.
* `SumsToInfinity f`: the partial sums tend to `+∞`.

## Main results
* `partialSum_geometric`, `tendsto_partialSum_geometric`: the geometric series.
* `summable_of_bounded`, `Summable.of_abs_le`: the comparison tests.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {f g : Nat → K} {γ : K}

/-- The sum `f 0 + ⋯ + f (n - 1)`. -/
def partialSum (f : Nat → K) : Nat → K
  | 0 => 0
  | n + 1 => partialSum f n + f n

/-- The series `f 0 + f 1 + ⋯` converges. -/
def Summable (f : Nat → K) : Prop := ∃ a, Tendsto (partialSum f) a

/-- The series `f 0 + f 1 + ⋯` tends to `+∞`. -/
def SumsToInfinity (f : Nat → K) : Prop := ∀ b, ∃ N, ∀ n, N ≤ n → b ≤ partialSum f n

/-! ## Partial sums -/

@[simp] theorem partialSum_zero (f : Nat → K) : partialSum f 0 = 0 := rfl

theorem partialSum_succ (f : Nat → K) (n : Nat) : partialSum f (n + 1) = partialSum f n + f n := rfl

theorem partialSum_add_index (f : Nat → K) (m n : Nat) :
    partialSum f (m + n) = partialSum f m + partialSum (fun k => f (m + k)) n := by
  induction n with
  | zero => simp
  | succ n ih => rw [← Nat.add_assoc, partialSum_succ, partialSum_succ, ih, add_assoc]

theorem partialSum_succ' (f : Nat → K) (n : Nat) :
    partialSum f (n + 1) = f 0 + partialSum (fun k => f (k + 1)) n := by
  induction n <;> grind [partialSum]

theorem partialSum_add (f g : Nat → K) (n : Nat) :
    partialSum (fun k => f k + g k) n = partialSum f n + partialSum g n := by
  induction n <;> grind [partialSum]

theorem partialSum_const_mul (c : K) (f : Nat → K) (n : Nat) :
    partialSum (fun k => c * f k) n = c * partialSum f n := by
  induction n <;> grind [partialSum]

theorem partialSum_const (c : K) (n : Nat) : partialSum (fun _ => c) n = (n : K) * c := by
  induction n with
  | zero => simp
  | succ n ih => rw [partialSum_succ, ih, natCast_succ, add_mul, one_mul]

/-- A telescoping sum. -/
theorem partialSum_sub_succ (u : Nat → K) (n : Nat) :
    partialSum (fun k => u (k + 1) - u k) n = u n - u 0 := by
  induction n <;> grind [partialSum]

theorem partialSum_le_partialSum (h : ∀ k, f k ≤ g k) (n : Nat) :
    partialSum f n ≤ partialSum g n := by
  induction n with
  | zero => exact le_rfl
  | succ n ih => exact add_le_add ih (h n)

theorem partialSum_le_succ (h : ∀ k, 0 ≤ f k) (n : Nat) :
    partialSum f n ≤ partialSum f (n + 1) := by
  have := h n
  grind [partialSum]

theorem partialSum_mono (h : ∀ k, 0 ≤ f k) {m n : Nat} (hmn : m ≤ n) :
    partialSum f m ≤ partialSum f n :=
  monotone_of_le_succ (partialSum_le_succ h) hmn

theorem partialSum_nonneg (h : ∀ k, 0 ≤ f k) (n : Nat) : 0 ≤ partialSum f n :=
  partialSum_mono h (Nat.zero_le n)

/-! ## The geometric series -/

theorem partialSum_geometric (h : γ ≠ 1) (n : Nat) :
    partialSum (fun k => γ ^ k) n = (1 - γ ^ n) / (1 - γ) := by
  induction n with
  | zero => simp
  | succ n ih =>
    rw [partialSum_succ, ih]
    grind

theorem tendsto_partialSum_geometric [Archimedean K] (h0 : 0 ≤ γ) (h1 : γ < 1) :
    Tendsto (partialSum fun k => γ ^ k) (1 / (1 - γ)) := by
  have hlimit := ((tendsto_const 1).sub (tendsto_pow_zero h0 h1)).mul_const (1 - γ)⁻¹
  rw [sub_zero, ← div_eq_mul_inv] at hlimit
  refine hlimit.congr fun n => ?_
  rw [partialSum_geometric (ne_of_lt h1), div_eq_mul_inv]

/-! ## Convergent series -/

/-- The terms of a convergent series tend to zero. -/
theorem Summable.tendsto_zero (h : Summable f) : Tendsto f 0 := by
  obtain ⟨a, ha⟩ := h
  rw [← sub_self a]
  exact (ha.succ.sub ha).congr (by grind [partialSum])

theorem Summable.add (hf : Summable f) (hg : Summable g) : Summable fun k => f k + g k := by
  obtain ⟨a, ha⟩ := hf
  obtain ⟨b, hb⟩ := hg
  exact ⟨a + b, (ha.add hb).congr fun n => (partialSum_add f g n).symm⟩

theorem Summable.const_mul (c : K) (hf : Summable f) : Summable fun k => c * f k := by
  obtain ⟨a, ha⟩ := hf
  exact ⟨c * a, (ha.const_mul c).congr fun n => (partialSum_const_mul c f n).symm⟩

theorem Summable.bounded (hf : Summable f) (h : ∀ k, 0 ≤ f k) : ∃ b, ∀ n, partialSum f n ≤ b := by
  obtain ⟨a, ha⟩ := hf
  exact ⟨a, ha.le_of_monotone (partialSum_le_succ h)⟩

theorem summable_of_bounded [Complete K] {b : K} (h : ∀ k, 0 ≤ f k)
    (hb : ∀ n, partialSum f n ≤ b) : Summable f :=
  exists_tendsto_of_monotone (partialSum_le_succ h) hb

theorem Summable.of_nonneg_of_le [Complete K] (hg : Summable g) (h0 : ∀ k, 0 ≤ f k)
    (h : ∀ k, f k ≤ g k) : Summable f := by
  obtain ⟨b, hb⟩ := hg.bounded fun k => le_trans (h0 k) (h k)
  exact summable_of_bounded h0 fun n => le_trans (partialSum_le_partialSum h n) (hb n)

/-- The comparison test. -/
theorem Summable.of_abs_le [Complete K] (hg : Summable g) (h : ∀ k, |f k| ≤ g k) : Summable f := by
  have hshifted : Summable fun k => f k + g k :=
    (hg.add hg).of_nonneg_of_le (fun k => by grind [h k]) (fun k => by grind [h k])
  rw [show f = fun k => f k + g k + -1 * g k by grind]
  exact hshifted.add (hg.const_mul (-1))

/-- A series of non-negative terms tends to `+∞` as soon as it is unbounded. -/
theorem sumsToInfinity_of_unbounded (h : ∀ k, 0 ≤ f k) (hb : ∀ b, ∃ n, b ≤ partialSum f n) :
    SumsToInfinity f := by
  intro b
  obtain ⟨N, hN⟩ := hb b
  exact ⟨N, fun n hn => le_trans hN (partialSum_mono h hn)⟩

end Bellman
