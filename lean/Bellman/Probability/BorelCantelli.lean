import Bellman.Probability.Maximal

/-!
# What keeps being likely keeps happening

## Definitions
* `InfinitelyOften p`: `p t` holds for arbitrarily late times `t`.

## Main results
* `almostSurely_infinitelyOften`: almost surely, an outcome whose conditional probabilities sum to
  infinity happens infinitely often. Otherwise a gambler who kept betting against it, at fair odds
  or worse, would grow rich without bound.
-/

namespace Bellman

variable {K Ω : Type} [OrderedField K]

/-- `p t` holds for arbitrarily late times `t`. -/
def InfinitelyOften (p : Nat → Prop) : Prop := ∀ N, ∃ t, N ≤ t ∧ p t

theorem not_infinitelyOften {p : Nat → Prop} : ¬ InfinitelyOften p ↔ ∃ N, ∀ t, N ≤ t → ¬ p t := by
  simp [InfinitelyOften]

/-- Non-negative terms, infinitely many of which are at least `δ > 0`, sum to infinity. -/
theorem sumsToInfinity_of_infinitelyOften [Archimedean K] {f : Nat → K} {δ : K}
    (hf : ∀ t, 0 ≤ f t) (hδ : 0 < δ) (h : InfinitelyOften fun t => δ ≤ f t) : SumsToInfinity f := by
  have hmultiple (k : Nat) : ∃ n, (k : K) * δ ≤ partialSum f n := by
    induction k with
    | zero => exact ⟨0, by simp⟩
    | succ k ih =>
      obtain ⟨n, hn⟩ := ih
      obtain ⟨t, hnt, ht⟩ := h n
      refine ⟨t + 1, ?_⟩
      rw [natCast_succ, add_mul, one_mul]
      exact add_le_add (le_trans hn (partialSum_mono hf hnt)) ht
  refine sumsToInfinity_of_unbounded hf fun b => ?_
  obtain ⟨k, hk⟩ := exists_lt_natCast_mul hδ b
  obtain ⟨n, hn⟩ := hmultiple k
  exact ⟨n, le_trans (le_of_lt hk) hn⟩

variable [Fintype Ω]

/-- Each path has some outcome infinitely often. -/
theorem exists_infinitelyOften (ω : Nat → Ω) : ∃ o, InfinitelyOften fun t => ω t = o := by
  refine Classical.byContradiction fun hnone => ?_
  obtain ⟨N, hN⟩ := eventually_all fun o => not_infinitelyOften.mp (not_exists.mp hnone o)
  exact hN N (Nat.le_refl N) (ω N) rfl

variable [DecidableEq Ω] {P : List Ω → Ω → K}

/-- The fortune of a gambler who, from time `N` on, stakes everything against `target`. -/
private def fortune (P : List Ω → Ω → K) (target : Ω) (N : Nat) : List Ω → K
  | [] => 1
  | o :: h =>
    if h.length < N then fortune P target N h
    else if o = target then 0
    else fortune P target N h * (1 + P h target)

private theorem isNonnegSupermartingale_fortune (hP : IsProcess P) (target : Ω) (N : Nat) :
    IsNonnegSupermartingale P (fortune P target N) := by
  have hnonneg (h : List Ω) : 0 ≤ fortune P target N h := by
    induction h with
    | nil => exact zero_le_one
    | cons o h ih =>
      have := mul_nonneg ih ((hP h).nonneg target)
      grind [fortune]
  refine ⟨hnonneg, fun h => ?_⟩
  by_cases hearly : h.length < N
  · simp only [fortune, if_pos hearly, (hP h).sum_mul_const, le_refl]
  · let win := fortune P target N h * (1 + P h target)
    have hloss := mul_nonneg (hnonneg h) (sq_nonneg (P h target))
    calc ∑ o, P h o * fortune P target N (o :: h)
      _ = ∑ o, P h o * (win - if o = target then win else 0) :=
        sum_congr fun o => by grind [fortune]
      _ = win - P h target * win := by
        rw [sum_mul_sub, (hP h).sum_mul_const]
        simp
      _ ≤ fortune P target N h := by grind

/-- **Lévy's Borel–Cantelli lemma.** Almost surely, an outcome whose conditional probabilities sum
to infinity happens infinitely often. -/
theorem almostSurely_infinitelyOften (hP : IsProcess P) (target : Ω) :
    AlmostSurely P fun ω =>
      SumsToInfinity (fun t => P (history ω t) target) → InfinitelyOften fun t => ω t = target := by
  have hbounded (N : Nat) := (isNonnegSupermartingale_fortune hP target N).almostSurely_bounded hP
  refine (AlmostSurely.forall_nat hbounded).mono fun ω hω hdiverges => ?_
  refine Classical.byContradiction fun hfinite => ?_
  obtain ⟨N, hnever⟩ := not_infinitelyOften.mp hfinite
  let total := partialSum fun t => P (history ω t) target
  have hwaits (t : Nat) (ht : t ≤ N) : fortune P target N (history ω t) = 1 := by
    induction t <;> grind [fortune, history, length_history]
  have hgrows (t : Nat) (ht : N ≤ t) :
      1 + (total t - total N) ≤ fortune P target N (history ω t) := by
    induction ht with
    | refl => simp [hwaits]
    | @step t ht ih =>
      have hmono : total N ≤ total t := partialSum_mono (fun t => (hP _).nonneg target) ht
      have hgain := mul_nonneg (a := fortune P target N (history ω t) - 1) (by grind)
        ((hP (history ω t)).nonneg target)
      show 1 + (total t + P (history ω t) target - total N) ≤ _
      rw [history_succ, fortune, length_history, if_neg (Nat.not_lt.mpr ht), if_neg (hnever t ht)]
      grind
  obtain ⟨b, hb⟩ := hω N
  obtain ⟨T, hT⟩ := hdiverges (b + total N)
  have hlarge : b + total N ≤ total (N + T) := hT (N + T) (by omega)
  have := hgrows (N + T) (by omega)
  have := hb (N + T)
  grind

end Bellman
