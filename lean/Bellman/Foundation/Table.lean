import Bellman.Foundation.Fintype

/-!
# Functions on a finite type, stored and counted

A Lean function computes its value afresh at every call. An algorithm that builds each function
from the one before would take exponential time, so it stores each of them in a `Table`.

## Main results
* `Table.get_ofFn`: storing a function does not change it.
* `exists_repeat`: a sequence of functions `S → A` repeats within `|A| ^ |S|` steps.
-/

namespace Bellman

open Fintype (card elems)

variable {S A X : Type} [Fintype S]

/-- The values of a function on `S`, in the order of `Fintype.elems`. -/
structure Table (S X : Type) [Fintype S] where
  /-- The stored values. -/
  values : List X
  length_values : values.length = card S

/-- Evaluates a function everywhere, once. -/
def Table.ofFn (f : S → X) : Table S X := ⟨elems.map f, List.length_map f⟩

/-- Reads a stored value. -/
def Table.get [DecidableEq S] (table : Table S X) (s : S) : X :=
  have : elems.idxOf s < table.values.length :=
    table.length_values ▸ List.idxOf_lt_length_of_mem (Fintype.complete s)
  table.values[elems.idxOf s]

@[simp] theorem Table.get_ofFn [DecidableEq S] (f : S → X) : (Table.ofFn f).get = f := by
  funext s
  simp [Table.get, Table.ofFn]

/-! ## Counting -/

/-- The pigeonhole principle: a list that holds `n` different terms has length at least `n`. -/
theorem le_length_of_distinct {u : Nat → X} {n : Nat} {l : List X} (hmem : ∀ i, i < n → u i ∈ l)
    (hdistinct : ∀ i j, i < j → j < n → u i ≠ u j) : n ≤ l.length := by
  classical
  induction n generalizing l with
  | zero => exact Nat.zero_le _
  | succ n ih =>
    have hlast : u n ∈ l := hmem n (by omega)
    have hrest : n ≤ (l.erase (u n)).length := by
      refine ih (fun i hi => ?_) fun i j hij hj => hdistinct i j hij (by omega)
      exact (List.mem_erase_of_ne (hdistinct i n hi (by omega))).mpr (hmem i (by omega))
    have hshorter := List.length_erase_of_mem hlast
    have hpos := List.length_pos_of_mem hlast
    omega

/-- There are `|A| ^ n` lists of length `n`. -/
theorem exists_list_of_lists (A : Type) [Fintype A] (n : Nat) :
    ∃ all : List (List A), all.length = card A ^ n ∧ ∀ l : List A, l.length = n → l ∈ all := by
  induction n with
  | zero => exact ⟨[[]], rfl, by simp⟩
  | succ n ih =>
    obtain ⟨shorter, hlength, hmem⟩ := ih
    refine ⟨shorter.flatMap fun l => elems.map (· :: l), ?_, ?_⟩
    · simp [List.length_flatMap, List.map_const', hlength, Nat.pow_succ, card]
    · intro l hl
      obtain ⟨a, rest, rfl⟩ := List.exists_cons_of_length_eq_add_one hl
      exact List.mem_flatMap.mpr
        ⟨rest, hmem rest (by simpa using hl), List.mem_map_of_mem (Fintype.complete a)⟩

/-- Among the first `|A| ^ |S| + 1` terms of a sequence of functions, two are equal. -/
theorem exists_repeat [Fintype A] (d : Nat → S → A) :
    ∃ i j, i < j ∧ j ≤ card A ^ card S ∧ d i = d j := by
  apply Classical.byContradiction
  intro hnone
  obtain ⟨all, hlength, hmem⟩ := exists_list_of_lists A (card S)
  have hcount : card A ^ card S + 1 ≤ all.length := by
    refine le_length_of_distinct (u := fun i => elems.map (d i))
      (fun i _ => hmem _ (List.length_map _)) fun i j hij hj heq => ?_
    refine hnone ⟨i, j, hij, by omega, funext fun s => ?_⟩
    exact List.map_inj_left.mp heq s (Fintype.complete s)
  omega

end Bellman
