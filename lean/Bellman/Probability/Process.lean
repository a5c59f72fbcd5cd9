import Bellman.Foundation.Dist
import Bellman.Foundation.Limit

/-!
# Random processes, and what "with probability 1" means

A process draws an outcome from a finite type `Ω` at each step, with probabilities that may depend
on all earlier outcomes. Each finite history then has a probability, a plain product, and that is
enough to say which sets of infinite paths are null. No measure theory is needed.

## Definitions
* `history ω t`: the first `t` outcomes of the path `ω`, newest first.
* `IsProcess P`: after each history `h`, `P h` is the distribution of the next outcome.
* `IsNull P N`: histories of arbitrarily small total probability cover the paths in `N`.
* `AlmostSurely P E`: the paths that fail `E` are null.

## Main results
* `IsNull.exists_nat`, `AlmostSurely.forall_nat`: a countable union of null sets is null.
* `not_isNull_univ`, `AlmostSurely.exists`: the set of all paths is not null.
* `almostSurely_pos`: the paths that take a step of probability zero are null.
-/

namespace Bellman

variable {K Ω : Type} [OrderedField K]

/-- The first `t` outcomes of the path `ω`, newest first. -/
def history (ω : Nat → Ω) : Nat → List Ω
  | 0 => []
  | t + 1 => ω t :: history ω t

/-- After each history `h`, the next outcome has the distribution `P h`. -/
def IsProcess [Fintype Ω] (P : List Ω → Ω → K) : Prop := ∀ h, IsDist (P h)

/-- The probability that a path starts with the given history. -/
def historyProb (P : List Ω → Ω → K) : List Ω → K
  | [] => 1
  | o :: h => historyProb P h * P h o

/-- The probabilities of the histories in `C` add up to at most `ε`. -/
def TotalProbLE (P : List Ω → Ω → K) (C : List Ω → Prop) (ε : K) : Prop :=
  ∀ L : List (List Ω), L.Nodup → (∀ h ∈ L, C h) → (L.map (historyProb P)).sum ≤ ε

/-- For each `ε`, histories of total probability at most `ε` cover the paths in `N`. -/
def IsNull (P : List Ω → Ω → K) (N : (Nat → Ω) → Prop) : Prop :=
  ∀ ε, 0 < ε → ∃ C, TotalProbLE P C ε ∧ ∀ ω, N ω → ∃ t, C (history ω t)

/-- `E` holds with probability 1. -/
def AlmostSurely (P : List Ω → Ω → K) (E : (Nat → Ω) → Prop) : Prop := IsNull P fun ω => ¬ E ω

variable {P : List Ω → Ω → K}

/-! ## Histories -/

@[simp] theorem history_zero (ω : Nat → Ω) : history ω 0 = [] := rfl

theorem history_succ (ω : Nat → Ω) (t : Nat) : history ω (t + 1) = ω t :: history ω t := rfl

@[simp] theorem length_history (ω : Nat → Ω) (t : Nat) : (history ω t).length = t := by
  induction t <;> simp [history, *]

/-- The beginning of a path's history is an earlier history of that path. -/
theorem eq_history_of_suffix {ω : Nat → Ω} {t : Nat} {h : List Ω} (hh : h <:+ history ω t) :
    h = history ω h.length := by
  induction t with
  | zero => simp [List.suffix_nil.mp hh]
  | succ t ih =>
    rcases List.suffix_cons_iff.mp hh with rfl | hearlier
    · simp [history_succ]
    · exact ih hearlier

/-- If each good history has a good extension, then some path is good at all times. -/
theorem exists_path {Good : List Ω → Prop} (hnil : Good [])
    (hstep : ∀ h, Good h → ∃ o, Good (o :: h)) : ∃ ω, ∀ t, Good (history ω t) := by
  let next (h : Subtype Good) : Ω := (hstep h.1 h.2).choose
  let extend (h : Subtype Good) : Subtype Good := ⟨next h :: h.1, (hstep h.1 h.2).choose_spec⟩
  let after (t : Nat) : Subtype Good := extend^[t] ⟨[], hnil⟩
  have hfollows (t : Nat) : history (fun t => next (after t)) t = (after t).1 := by
    induction t with
    | zero => rfl
    | succ t ih => exact congrArg _ ih
  exact ⟨_, fun t => hfollows t ▸ (after t).2⟩

/-! ## Unions of null sets -/

theorem TotalProbLE.mono {C D : List Ω → Prop} {a b : K} (hD : TotalProbLE P D a)
    (hCD : ∀ h, C h → D h) (hab : a ≤ b) : TotalProbLE P C b :=
  fun L hL hC => le_trans (hD L hL fun h hh => hCD h (hC h hh)) hab

/-- Histories that cannot happen have total probability zero. -/
theorem totalProbLE_zero {C : List Ω → Prop} (hC : ∀ h, C h → historyProb P h = 0) :
    TotalProbLE P C 0 := by
  intro L _ hL
  rw [List.map_congr_left fun h hh => hC h (hL h hh), ListSum.const, mul_zero]
  exact le_rfl

theorem TotalProbLE.or {C D : List Ω → Prop} {a b : K} (hC : TotalProbLE P C a)
    (hD : TotalProbLE P D b) : TotalProbLE P (fun h => C h ∨ D h) (a + b) := by
  classical
  have hsplit (L : List (List Ω)) : (L.map (historyProb P)).sum =
      ((L.filter (C ·)).map (historyProb P)).sum +
        ((L.filter (¬ C ·)).map (historyProb P)).sum := by
    induction L <;> grind
  intro L hL hmem
  rw [hsplit]
  exact add_le_add (hC _ (hL.filter _) (by grind)) (hD _ (hL.filter _) (by grind))

theorem IsNull.mono {N N' : (Nat → Ω) → Prop} (hN' : IsNull P N') (h : ∀ ω, N ω → N' ω) :
    IsNull P N := by
  intro ε hε
  obtain ⟨C, hsmall, hcover⟩ := hN' ε hε
  exact ⟨C, hsmall, fun ω hω => hcover ω (h ω hω)⟩

/-- A countable union of null sets is null: cover set `k` to within `ε / 2 ^ (k + 1)`. -/
theorem IsNull.exists_nat {N : Nat → (Nat → Ω) → Prop} (hN : ∀ k, IsNull P (N k)) :
    IsNull P fun ω => ∃ k, N k ω := by
  intro ε hε
  have hshare (k : Nat) : 0 < ε * (1 / 2) ^ k := mul_pos hε (pow_pos (by grind) k)
  obtain ⟨C, hC⟩ := Classical.axiomOfChoice fun k => hN k _ (hshare (k + 1))
  have hfinite (n : Nat) : TotalProbLE P (fun h => ∃ k < n, C k h) (ε - ε * (1 / 2) ^ n) := by
    induction n with
    | zero => simpa using totalProbLE_zero (P := P) (C := fun _ => False) nofun
    | succ n ih =>
      refine (ih.or (hC n).1).mono (fun h => Nat.exists_lt_succ_right.mp) ?_
      rw [pow_succ]
      grind
  refine ⟨fun h => ∃ k, C k h, fun L hL hmem => ?_, fun ω ⟨k, hk⟩ => ?_⟩
  · obtain ⟨n, hn⟩ : ∃ n, ∀ h ∈ L, ∃ k < n, C k h := by
      clear hL
      induction L with
      | nil => exact ⟨0, nofun⟩
      | cons h L ih =>
        obtain ⟨⟨k, hk⟩, hrest⟩ := List.forall_mem_cons.mp hmem
        obtain ⟨n, hn⟩ := ih hrest
        refine ⟨n + k + 1, List.forall_mem_cons.mpr ⟨⟨k, by omega, hk⟩, fun g hg => ?_⟩⟩
        obtain ⟨j, hjn, hj⟩ := hn g hg
        exact ⟨j, by omega, hj⟩
    have := hfinite n L hL hn
    have := hshare n
    grind
  · obtain ⟨t, ht⟩ := (hC k).2 ω hk
    exact ⟨t, k, ht⟩

namespace AlmostSurely
variable {E E' : (Nat → Ω) → Prop}

theorem mono (hE : AlmostSurely P E) (h : ∀ ω, E ω → E' ω) : AlmostSurely P E' :=
  IsNull.mono hE fun ω => mt (h ω)

theorem of_forall (h : ∀ ω, E ω) : AlmostSurely P E := fun _ hε =>
  ⟨fun _ => False, (totalProbLE_zero (C := fun _ => False) nofun).mono (fun _ => id) (le_of_lt hε),
    fun ω hω => absurd (h ω) hω⟩

theorem forall_nat {E : Nat → (Nat → Ω) → Prop} (hE : ∀ k, AlmostSurely P (E k)) :
    AlmostSurely P fun ω => ∀ k, E k ω :=
  (IsNull.exists_nat hE).mono fun _ => Classical.not_forall.mp

theorem and (hE : AlmostSurely P E) (hE' : AlmostSurely P E') :
    AlmostSurely P fun ω => E ω ∧ E' ω := by
  have hboth : ∀ k : Nat, AlmostSurely P (if k = 0 then E else E') := by grind
  exact (forall_nat hboth).mono fun _ h => ⟨h 0, h 1⟩

theorem forall_fintype {I : Type} [Fintype I] {E : I → (Nat → Ω) → Prop}
    (hE : ∀ i, AlmostSurely P (E i)) : AlmostSurely P fun ω => ∀ i, E i ω := by
  have hlist (l : List I) : AlmostSurely P fun ω => ∀ i ∈ l, E i ω := by
    induction l with
    | nil => exact of_forall fun _ => nofun
    | cons i l ih => exact ((hE i).and ih).mono fun _ h => List.forall_mem_cons.mpr h
  exact (hlist Fintype.elems).mono fun _ h i => h i (Fintype.complete i)

end AlmostSurely

/-! ## Null sets are small -/

variable [Fintype Ω]

theorem historyProb_nonneg (hP : IsProcess P) (h : List Ω) : 0 ≤ historyProb P h := by
  induction h with
  | nil => exact zero_le_one
  | cons o h ih => exact mul_nonneg ih ((hP h).nonneg o)

/-- Almost every path takes only steps of positive probability. -/
theorem almostSurely_pos (hP : IsProcess P) :
    AlmostSurely P fun ω => ∀ t, 0 < P (history ω t) (ω t) := by
  intro ε hε
  refine ⟨fun h => historyProb P h = 0, ?_, fun ω hω => ?_⟩
  · exact (totalProbLE_zero fun _ => id).mono (fun _ => id) (le_of_lt hε)
  · obtain ⟨t, ht⟩ := Classical.not_forall.mp hω
    have hzero := le_antisymm (not_lt.mp ht) ((hP _).nonneg _)
    exact ⟨t + 1, by simp [history_succ, historyProb, hzero]⟩

/-- The history `h` is possible, and the members of `C` that extend it have at most half of its
probability. -/
private def HalfCovered (P : List Ω → Ω → K) (C : List Ω → Prop) (h : List Ω) : Prop :=
  0 < historyProb P h ∧ TotalProbLE P (fun g => C g ∧ h <:+ g) (historyProb P h / 2)

/-- If every next step were more than half covered, then so would `h` be. -/
private theorem HalfCovered.exists_cons (hP : IsProcess P) {C : List Ω → Prop} {h : List Ω}
    (hh : HalfCovered P C h) : ∃ o, HalfCovered P C (o :: h) := by
  refine Classical.byContradiction fun hnone => ?_
  have hlarge (o : Ω) : ∃ L : List (List Ω), L.Nodup ∧ (∀ g ∈ L, C g ∧ o :: h <:+ g) ∧
      historyProb P (o :: h) / 2 ≤ (L.map (historyProb P)).sum ∧
      (0 < historyProb P (o :: h) → historyProb P (o :: h) / 2 < (L.map (historyProb P)).sum) := by
    by_cases hpos : 0 < historyProb P (o :: h)
    · have hfails : ¬ TotalProbLE P _ _ := fun hsmall => hnone ⟨o, hpos, hsmall⟩
      simp only [TotalProbLE, Classical.not_forall, not_le] at hfails
      obtain ⟨L, hL, hmem, hsum⟩ := hfails
      exact ⟨L, hL, hmem, le_of_lt hsum, fun _ => hsum⟩
    · exact ⟨[], List.nodup_nil, nofun, by grind, fun h => absurd h hpos⟩
  obtain ⟨L, hL⟩ := Classical.axiomOfChoice hlarge
  have hnodup : (Fintype.elems.flatMap L).Nodup := by
    refine List.pairwise_flatMap.mpr ⟨fun o _ => (hL o).1, Fintype.nodup.imp ?_⟩
    rintro o o' hne g hg _ hg' rfl
    have hsuffix := List.suffix_of_suffix_length_le ((hL o).2.1 g hg).2 ((hL o').2.1 g hg').2
    exact hne (List.cons.inj ((hsuffix (Nat.le_refl _)).eq_of_length rfl)).1
  have hupper := hh.2 _ hnodup fun g hg => by
    obtain ⟨o, _, hg⟩ := List.mem_flatMap.mp hg
    obtain ⟨hC, hsuffix⟩ := (hL o).2.1 g hg
    exact ⟨hC, (List.suffix_cons o h).trans hsuffix⟩
  obtain ⟨o, ho⟩ := (hP h).exists_pos
  refine not_lt.mpr hupper ?_
  calc historyProb P h / 2
    _ = ∑ o, historyProb P (o :: h) / 2 := by
      simp only [historyProb, ← sum_div, ← mul_sum, (hP h).sum_eq_one, mul_one]
    _ < ∑ o, ((L o).map (historyProb P)).sum :=
      sum_lt_sum (fun o => (hL o).2.2.1) o ((hL o).2.2.2 (mul_pos hh.1 ho))
    _ = ((Fintype.elems.flatMap L).map (historyProb P)).sum := (ListSum.flatMap _ _ _).symm

/-- What holds almost surely holds on some path. -/
theorem AlmostSurely.exists (hP : IsProcess P) {E : (Nat → Ω) → Prop} (hE : AlmostSurely P E) :
    ∃ ω, E ω := by
  obtain ⟨C, hsmall, hcover⟩ := hE (1 / 2) (by grind)
  have hnil : HalfCovered P C [] := ⟨zero_lt_one, hsmall.mono (fun _ h => h.1) le_rfl⟩
  obtain ⟨ω, hω⟩ := exists_path hnil fun _ hh => hh.exists_cons hP
  refine ⟨ω, Classical.byContradiction fun hfails => ?_⟩
  obtain ⟨t, ht⟩ := hcover ω hfails
  obtain ⟨hpos, hhalf⟩ := hω t
  have hwhole := hhalf [history ω t] (by simp) (by simpa using ht)
  grind

/-- The set of all paths is not null. -/
theorem not_isNull_univ (hP : IsProcess P) : ¬ IsNull P fun _ => True := fun hnull =>
  (AlmostSurely.exists (E := fun _ => False) hP (hnull.mono fun _ _ => trivial)).elim fun _ => id

end Bellman
