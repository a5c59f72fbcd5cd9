import Bellman.Foundation.OrderedField

/-!
# Small numbers in an Archimedean field

## Main results
* `exists_lt_natCast_mul`: enough copies of a positive number exceed any bound.
* `eventually_pow_lt`: the powers of `γ ∈ [0, 1)` fall below any positive number.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {γ ε : K}

/-- A form of Bernoulli's inequality: `γ ^ n` is at most `1 / (1 + n (1 - γ))`. -/
theorem pow_mul_one_add_le_one (h0 : 0 ≤ γ) (h1 : γ ≤ 1) (n : Nat) :
    γ ^ n * (1 + (n : K) * (1 - γ)) ≤ 1 := by
  induction n with
  | zero => simp
  | succ n ih =>
    have hold := mul_le_mul_of_nonneg_left ih h0
    have hnew := mul_le_of_le_one_left (sub_nonneg.mpr h1) (pow_le_one h0 h1 (n + 1))
    rw [natCast_succ]
    rw [pow_succ] at hnew ⊢
    grind

variable [Archimedean K]

theorem exists_lt_natCast_mul (hε : 0 < ε) (x : K) : ∃ n : Nat, x < (n : K) * ε := by
  obtain ⟨n, hn⟩ := exists_nat_gt (x / ε)
  exact ⟨n, (div_lt_iff hε).mp hn⟩

theorem exists_pow_lt (h0 : 0 ≤ γ) (h1 : γ < 1) (hε : 0 < ε) : ∃ n : Nat, γ ^ n < ε := by
  have hgap : 0 < 1 - γ := sub_pos.mpr h1
  obtain ⟨n, hn⟩ := exists_lt_natCast_mul (mul_pos hgap hε) 1
  refine ⟨n, not_le.mp fun hlarge => ?_⟩
  have hbernoulli := pow_mul_one_add_le_one h0 (le_of_lt h1) n
  have := mul_le_mul_of_nonneg_right hlarge (mul_nonneg (natCast_nonneg n) (le_of_lt hgap))
  grind

theorem eventually_pow_lt (h0 : 0 ≤ γ) (h1 : γ < 1) (hε : 0 < ε) :
    ∃ N : Nat, ∀ n, N ≤ n → γ ^ n < ε := by
  obtain ⟨N, hN⟩ := exists_pow_lt h0 h1 hε
  exact ⟨N, fun n hn => lt_of_le_of_lt (pow_le_pow_of_le_one h0 (le_of_lt h1) hn) hN⟩

end Bellman
