import Bellman.Probability.BorelCantelli
import Bellman.QLearning.Run
import Bellman.QLearning.StochasticApproximation

/-!
# Step sizes from visit counts

## Definitions
* `visitRate h s a`: one over the number of visits to `(s, a)`, the present one included.

## Main results
* `robbinsMonro_harmonic`: `∑ 1 / n = ∞` and `∑ 1 / n² < ∞`.
* `robbinsMonro_visitRate`: so `visitRate` meets the conditions at any pair that a trajectory
  visits infinitely often.
-/

namespace Bellman

variable {K : Type} [OrderedField K]

/-! ## The harmonic series -/

theorem harmonic_mem (n : Nat) : 0 ≤ 1 / ((n : K) + 1) ∧ 1 / ((n : K) + 1) ≤ 1 := by
  have hn := natCast_nonneg (K := K) n
  exact ⟨div_nonneg zero_le_one (by grind), (div_le_iff (by grind)).mpr (by grind)⟩

/-- Doubling the number of terms, plus one, adds at least a half. -/
theorem sumsToInfinity_harmonic [Archimedean K] : SumsToInfinity fun n => 1 / ((n : K) + 1) := by
  let H := partialSum fun n => 1 / ((n : K) + 1)
  have hblock (n k : Nat) (hk : k ≤ n + 1) :
      H n + (k : K) * (1 / (2 * ((n : K) + 1))) ≤ H (n + k) := by
    induction k with
    | zero => simp
    | succ k ih =>
      have hterm : 1 / (2 * ((n : K) + 1)) ≤ 1 / (((n + k : Nat) : K) + 1) := by
        have := natCast_nonneg (K := K) k
        have := natCast_le_natCast (K := K) (Nat.le_of_succ_le_succ hk)
        rw [natCast_add]
        exact div_le_div_of_nonneg_left zero_le_one (by grind) (by grind)
      rw [natCast_succ, add_mul, one_mul, ← add_assoc]
      exact add_le_add (ih (by omega)) hterm
  have hhalves (k : Nat) : ∃ n, (k : K) * (1 / 2) ≤ H n := by
    induction k with
    | zero => exact ⟨0, by simp [H]⟩
    | succ k ih =>
      obtain ⟨n, hn⟩ := ih
      have hne : (n : K) + 1 ≠ 0 := by grind only [natCast_nonneg (K := K) n]
      have hhalf : ((n : K) + 1) * (1 / (2 * ((n : K) + 1))) = 1 / 2 := by
        clear hblock hn
        grind only
      refine ⟨n + (n + 1), le_trans ?_ (hblock n (n + 1) (Nat.le_refl _))⟩
      rw [natCast_succ, natCast_succ, hhalf, add_mul, one_mul]
      exact add_le_add hn le_rfl
  refine sumsToInfinity_of_unbounded (fun n => (harmonic_mem n).1) fun b => ?_
  obtain ⟨k, hk⟩ := exists_lt_natCast_mul (ε := 1 / 2) (by grind only) b
  obtain ⟨n, hn⟩ := hhalves k
  exact ⟨n, le_trans (le_of_lt hk) hn⟩

/-- Each term is at most `2 / n - 2 / (n + 1)`, and those telescope. -/
theorem summable_harmonic_sq [Complete K] : Summable fun n => (1 / ((n : K) + 1)) ^ 2 := by
  have hterm (x : K) (hx : 1 ≤ x) : (1 / x) ^ 2 ≤ 2 * (1 / x) - 2 * (1 / (x + 1)) := by
    have hslack : 0 ≤ (x - 1) * (1 / x) ^ 2 * (1 / (x + 1)) :=
      mul_nonneg (mul_nonneg (sub_nonneg.mpr hx) (sq_nonneg _)) (div_nonneg zero_le_one (by grind))
    have hne : x ≠ 0 ∧ x + 1 ≠ 0 := by grind
    rw [← sub_nonneg]
    exact le_trans hslack (le_of_eq (by grind))
  have hpartial (n : Nat) :
      partialSum (fun n => (1 / ((n : K) + 1)) ^ 2) n ≤ 2 - 2 * (1 / ((n : K) + 1)) := by
    induction n with
    | zero => simp
    | succ n ih =>
      have hlast := hterm ((n : K) + 1) (by grind only [natCast_nonneg (K := K) n])
      rw [partialSum_succ, natCast_succ]
      exact le_trans (add_le_add ih hlast) (le_of_eq (by grind only))
  refine summable_of_bounded (b := 2) (fun _ => sq_nonneg _) fun n => le_trans (hpartial n) ?_
  grind only [(harmonic_mem (K := K) n).1]

theorem robbinsMonro_harmonic [Complete K] : RobbinsMonro fun n => 1 / ((n : K) + 1) :=
  ⟨sumsToInfinity_harmonic, summable_harmonic_sq⟩

/-! ## Counting visits -/

section Counts
variable {Ω : Type} [DecidableEq Ω] [BEq Ω] [LawfulBEq Ω] {ω : Nat → Ω} {p : Ω}

/-- A sum over the visits to `p`, in the order of time, is a sum over their numbers. -/
theorem partialSum_visits (f : Nat → K) (n : Nat) :
    partialSum (fun t => if ω t = p then f ((history ω t).count p) else 0) n =
      partialSum f ((history ω n).count p) := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [partialSum_succ, ih, history_succ]
    by_cases hvisit : ω n = p <;> simp [hvisit, partialSum_succ]

omit [DecidableEq Ω] in
theorem eventually_le_count (hp : InfinitelyOften fun t => ω t = p) (k : Nat) :
    ∃ N, ∀ t, N ≤ t → k ≤ (history ω t).count p := by
  induction k with
  | zero => exact ⟨0, fun _ _ => Nat.zero_le _⟩
  | succ k ih =>
    obtain ⟨N, hN⟩ := ih
    obtain ⟨visit, hlate, hvisit⟩ := hp N
    refine ⟨visit + 1, fun t ht => ?_⟩
    induction ht with
    | refl => simpa [history_succ, hvisit] using hN visit hlate
    | step _ ih => exact Nat.le_trans ih List.count_le_count_cons

/-- A schedule keeps the Robbins–Monro conditions when it advances only at the visits to `p`. -/
theorem RobbinsMonro.visits {f : Nat → K} (hf : RobbinsMonro f)
    (hp : InfinitelyOften fun t => ω t = p) :
    RobbinsMonro fun t => if ω t = p then f ((history ω t).count p) else 0 := by
  obtain ⟨hdiverges, total, htotal⟩ := hf
  refine ⟨fun b => ?_, total, fun ε hε => ?_⟩
  · obtain ⟨k, hk⟩ := hdiverges b
    obtain ⟨N, hN⟩ := eventually_le_count hp k
    exact ⟨N, fun t ht => partialSum_visits (ω := ω) (p := p) f t ▸ hk _ (hN t ht)⟩
  · obtain ⟨k, hk⟩ := htotal ε hε
    obtain ⟨N, hN⟩ := eventually_le_count hp k
    refine ⟨N, fun t ht => ?_⟩
    have hzero : (0 : K) ^ 2 = 0 := by grind only
    simp only [apply_ite (· ^ 2), hzero]
    rw [partialSum_visits (fun n => f n ^ 2)]
    exact hk _ (hN t ht)

end Counts

variable {S A : Type} [DecidableEq S] [DecidableEq A]

/-- One over the number of visits to `(s, a)`: those in `h`, and the present one. -/
def visitRate (h : List (S × A)) (s : S) (a : A) : K := 1 / ((h.count (s, a) : K) + 1)

theorem visitRate_mem (h : List (S × A)) (s : S) (a : A) :
    0 ≤ (visitRate h s a : K) ∧ (visitRate h s a : K) ≤ 1 :=
  harmonic_mem _

theorem robbinsMonro_visitRate [Complete K] {ω : Nat → S × A} {p : S × A}
    (hp : InfinitelyOften fun t => ω t = p) : RobbinsMonro (stepSizes (K := K) visitRate ω p) :=
  robbinsMonro_harmonic.visits hp

end Bellman
