import Bellman.Foundation.Series
import Bellman.Probability.Process

/-!
# The maximal inequality

Think of `V h` as a gambler's fortune after the history `h`. If the game is not in the gambler's
favour and allows no debt, the fortune is unlikely ever to be large.

## Definitions
* `IsNonnegSupermartingale P V`: `V` is never negative, and no step raises it on average.

## Main results
* `IsNonnegSupermartingale.maximal_inequality`: `V` reaches `c` with probability at most `V [] / c`.
* `IsNonnegSupermartingale.almostSurely_bounded`: so almost every path keeps it bounded.
* `almostSurely_bounded_of_drift`: the same when `V` may rise on average, along the paths on which
  those expected rises have a finite sum.
-/

namespace Bellman

variable {K Ω : Type} [OrderedField K] [Fintype Ω] {P : List Ω → Ω → K} {V : List Ω → K}

/-- `V` is never negative, and no step raises it on average. -/
structure IsNonnegSupermartingale (P : List Ω → Ω → K) (V : List Ω → K) : Prop where
  nonneg : ∀ h, 0 ≤ V h
  step : ∀ h, ∑ o, P h o * V (o :: h) ≤ V h

/-- `V` is at least `c` after the history `h`, and at no earlier time. -/
def FirstReaches (V : List Ω → K) (c : K) (h : List Ω) : Prop :=
  c ≤ V h ∧ ∀ g, g <:+ h → c ≤ V g → g = h

omit [Fintype Ω] in
theorem exists_firstReaches {c : K} {ω : Nat → Ω} {t : Nat} (ht : c ≤ V (history ω t)) :
    ∃ t, FirstReaches V c (history ω t) := by
  induction t using Nat.strongRecOn with
  | ind t ih =>
    by_cases hfirst : ∀ g, g <:+ history ω t → c ≤ V g → g = history ω t
    · exact ⟨t, ht, hfirst⟩
    · simp only [Classical.not_forall] at hfirst
      obtain ⟨g, hsuffix, hg, hne⟩ := hfirst
      have hearlier : g.length < t := by
        have := hsuffix.length_le
        have := mt hsuffix.eq_of_length hne
        grind [length_history]
      exact ih g.length hearlier (eq_history_of_suffix hsuffix ▸ hg)

omit [Fintype Ω] in
/-- A history that extends `h` properly extends `h` by some next outcome. -/
theorem exists_cons_suffix {h g : List Ω} (hsuffix : h <:+ g) (hne : h ≠ g) :
    ∃ o, o :: h <:+ g := by
  obtain ⟨later, rfl⟩ := hsuffix
  rcases List.eq_nil_or_concat later with rfl | ⟨rest, o, rfl⟩
  · exact absurd rfl hne
  · exact ⟨o, rest, by simp⟩

private theorem sum_map_le_of_mem {α : Type} {L : List α} {f g : α → K} (h : ∀ a ∈ L, f a ≤ g a) :
    (L.map f).sum ≤ (L.map g).sum := by
  induction L <;> grind

namespace IsNonnegSupermartingale

/-- Optional stopping on a finite tree: stopping at the histories in `L`, none of which extends
another, gains nothing on average. The proof works up from the leaves to the root. -/
theorem sum_stopped_le (hV : IsNonnegSupermartingale P V) (hP : IsProcess P) {L : List (List Ω)}
    (hL : L.Nodup) (hstop : ∀ g ∈ L, ∀ h ∈ L, g <:+ h → g = h) :
    (L.map fun g => historyProb P g * V g).sum ≤ V [] := by
  classical
  have hweight (g : List Ω) : 0 ≤ historyProb P g * V g :=
    mul_nonneg (historyProb_nonneg hP g) (hV.nonneg g)
  let part (h g : List Ω) : K := if h <:+ g then historyProb P g * V g else 0
  have hpart (h g : List Ω) : 0 ≤ part h g := by grind
  have hsubtree (n : Nat) (h : List Ω) (hdepth : ∀ g ∈ L, g.length < h.length + n) :
      (L.map (part h)).sum ≤ historyProb P h * V h := by
    induction n generalizing h with
    | zero =>
      have hnone : ∀ g ∈ L, part h g = 0 :=
        fun g hg => if_neg fun hsuffix => Nat.not_le.mpr (hdepth g hg) hsuffix.length_le
      rw [List.map_congr_left hnone, ListSum.const, mul_zero]
      exact hweight h
    | succ n ih =>
      by_cases hmem : h ∈ L
      · calc (L.map (part h)).sum
          _ ≤ (L.map fun g => if g = h then historyProb P h * V h else 0).sum :=
            sum_map_le_of_mem fun g hg => by grind
          _ = historyProb P h * V h := by
            rw [ListSum.eq_single hL hmem fun _ hne => if_neg hne, if_pos rfl]
      · have hsplit (g : List Ω) (hg : g ∈ L) : part h g ≤ ∑ o, part (o :: h) g := by
          by_cases hsuffix : h <:+ g
          · obtain ⟨o, ho⟩ := exists_cons_suffix hsuffix fun heq => hmem (heq ▸ hg)
            rw [show part h g = part (o :: h) g from (if_pos hsuffix).trans (if_pos ho).symm]
            exact single_le_sum (fun o => hpart (o :: h) g) o
          · rw [show part h g = 0 from if_neg hsuffix]
            exact sum_nonneg fun o => hpart _ _
        calc (L.map (part h)).sum
          _ ≤ (L.map fun g => ∑ o, part (o :: h) g).sum := sum_map_le_of_mem hsplit
          _ = ∑ o, (L.map (part (o :: h))).sum := ListSum.comm _ _ _
          _ ≤ ∑ o, historyProb P (o :: h) * V (o :: h) :=
            sum_le_sum fun o => ih (o :: h) (by grind)
          _ = historyProb P h * ∑ o, P h o * V (o :: h) := by
            simp only [historyProb, mul_sum, mul_assoc]
          _ ≤ historyProb P h * V h :=
            mul_le_mul_of_nonneg_left (hV.step h) (historyProb_nonneg hP h)
  have hdepth (g : List Ω) (hg : g ∈ L) : g.length < L.flatten.length + 1 :=
    Nat.lt_succ_of_le (List.sublist_flatten_of_mem hg).length_le
  simpa [part, historyProb] using hsubtree (L.flatten.length + 1) [] (by simpa using hdepth)

/-- **Ville's maximal inequality.** The chance that `V` ever reaches `c` is at most `V [] / c`. -/
theorem maximal_inequality (hV : IsNonnegSupermartingale P V) (hP : IsProcess P) {c : K}
    (hc : 0 < c) : TotalProbLE P (FirstReaches V c) (V [] / c) := by
  intro L hL hfirst
  rw [le_div_iff hc, mul_comm, ListSum.mul]
  calc (L.map fun g => c * historyProb P g).sum
    _ ≤ (L.map fun g => historyProb P g * V g).sum := sum_map_le_of_mem fun g hg => by
      rw [mul_comm]
      exact mul_le_mul_of_nonneg_left (hfirst g hg).1 (historyProb_nonneg hP g)
    _ ≤ V [] :=
      hV.sum_stopped_le hP hL fun g hg h hh hsuffix => (hfirst h hh).2 g hsuffix (hfirst g hg).1

theorem almostSurely_bounded (hV : IsNonnegSupermartingale P V) (hP : IsProcess P) :
    AlmostSurely P fun ω => ∃ b, ∀ t, V (history ω t) ≤ b := by
  intro ε hε
  have hstart := hV.nonneg []
  have hc : 0 < (V [] + 1) / ε := div_pos (by grind) hε
  refine ⟨FirstReaches V ((V [] + 1) / ε), ?_, fun ω hω => ?_⟩
  · refine (hV.maximal_inequality hP hc).mono (fun _ => id) ?_
    rw [div_le_iff hc, mul_div_cancel _ (ne_of_gt hε)]
    grind
  · obtain ⟨t, ht⟩ := Classical.not_forall.mp (not_exists.mp hω ((V [] + 1) / ε))
    exact exists_firstReaches (le_of_lt (not_le.mp ht))

end IsNonnegSupermartingale

/-! ## Allowing a summable drift -/

/-- The sum of `v` over all earlier histories. -/
private def accumulated (v : List Ω → K) : List Ω → K
  | [] => 0
  | _ :: h => accumulated v h + v h

/-- `V` plus what is left of the budget `c` for drift, frozen before the budget runs out. -/
private def budgeted (V v : List Ω → K) (c : K) : List Ω → K
  | [] => V [] + c
  | o :: h =>
    if accumulated v h + v h ≤ c then V (o :: h) + (c - (accumulated v h + v h))
    else budgeted V v c h

omit [Fintype Ω] in
private theorem budgeted_eq {v : List Ω → K} {c : K} {h : List Ω} (hh : accumulated v h ≤ c) :
    budgeted V v c h = V h + (c - accumulated v h) := by
  cases h <;> grind [budgeted, accumulated]

/-- If a step raises `V ≥ 0` by at most `v` on average, then `V` is bounded on almost every path
along which `v` is summable. -/
theorem almostSurely_bounded_of_drift [Archimedean K] (hP : IsProcess P) {v : List Ω → K}
    (hV : ∀ h, 0 ≤ V h) (hv : ∀ h, 0 ≤ v h) (hstep : ∀ h, ∑ o, P h o * V (o :: h) ≤ V h + v h) :
    AlmostSurely P fun ω =>
      Summable (fun t => v (history ω t)) → ∃ b, ∀ t, V (history ω t) ≤ b := by
  have hsuper (c : Nat) : IsNonnegSupermartingale P (budgeted V v c) := by
    refine ⟨fun h => ?_, fun h => ?_⟩
    · have := natCast_nonneg (K := K) c
      induction h <;> grind [budgeted]
    · by_cases hleft : accumulated v h + v h ≤ c
      · have := hstep h
        simp only [budgeted, if_pos hleft, (hP h).sum_mul_add_const]
        rw [budgeted_eq (by grind [hv h])]
        grind
      · simp only [budgeted, if_neg hleft, (hP h).sum_mul_const, le_refl]
  refine (AlmostSurely.forall_nat fun c => (hsuper c).almostSurely_bounded hP).mono ?_
  intro ω hbounded hsummable
  have hacc (t : Nat) : accumulated v (history ω t) = partialSum (fun t => v (history ω t)) t := by
    induction t <;> simp [history, accumulated, partialSum, *]
  obtain ⟨total, htotal⟩ := hsummable.bounded fun t => hv _
  obtain ⟨c, hc⟩ := exists_nat_gt total
  obtain ⟨b, hb⟩ := hbounded c
  refine ⟨b, fun t => ?_⟩
  have hwithin : accumulated v (history ω t) ≤ c := hacc t ▸ le_trans (htotal t) (le_of_lt hc)
  have := budgeted_eq (V := V) hwithin
  have := hb t
  grind

end Bellman
