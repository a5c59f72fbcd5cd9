/-!
# Finite types

A type is finite when a list holds each of its elements exactly once. Sums and maxima run over that
list, so the kernel can evaluate them.

## Definitions
* `Fintype α`, with instances for `Fin n`, `Unit`, `Bool`, `Option` and products.
* `Fintype.card α`: the number of elements.

A statement `∀ a, p a` or `∃ a, p a` about a finite type is decidable when `p` is.
-/

namespace Bellman

/-- A type with a list that holds each of its elements exactly once. -/
class Fintype (α : Type) where
  /-- The elements of the type. -/
  elems : List α
  complete : ∀ a, a ∈ elems
  nodup : elems.Nodup

variable {α β : Type}

instance (n : Nat) : Fintype (Fin n) := ⟨List.finRange n, List.mem_finRange, List.nodup_finRange n⟩

instance : Fintype Unit := ⟨[()], by simp, by simp⟩

instance : Fintype Bool := ⟨[false, true], by simp, by simp⟩

namespace Fintype
variable [Fintype α] [Fintype β]

instance : Fintype (Option α) where
  elems := none :: elems.map some
  complete a := by cases a <;> simp [complete]
  nodup := by
    refine List.nodup_cons.mpr ⟨by simp, ?_⟩
    exact List.Pairwise.map some (fun _ _ hne heq => hne (Option.some.inj heq)) nodup

instance : Fintype (α × β) where
  elems := elems.flatMap fun a => elems.map fun b => (a, b)
  complete p := List.mem_flatMap.mpr ⟨p.1, complete _, List.mem_map.mpr ⟨p.2, complete _, rfl⟩⟩
  nodup := by
    refine List.pairwise_flatMap.mpr ⟨fun a _ => ?_, ?_⟩
    · exact List.Pairwise.map _ (fun _ _ hne heq => hne (Prod.mk.inj heq).2) nodup
    · refine List.Pairwise.imp (fun hne p hp q hq heq => ?_) nodup
      obtain ⟨_, _, rfl⟩ := List.mem_map.mp hp
      obtain ⟨_, _, rfl⟩ := List.mem_map.mp hq
      exact hne (Prod.mk.inj heq).1

/-- The number of elements of a finite type. -/
def card (α : Type) [Fintype α] : Nat := (elems : List α).length

theorem elems_ne_nil [Nonempty α] : (elems : List α) ≠ [] :=
  List.ne_nil_of_mem (complete Classical.ofNonempty)

theorem card_pos [Nonempty α] : 0 < card α := List.length_pos_iff.mpr elems_ne_nil

@[simp] theorem card_fin (n : Nat) : card (Fin n) = n := List.length_finRange

instance (priority := 100) decidableForall (p : α → Prop) [DecidablePred p] :
    Decidable (∀ a, p a) :=
  decidable_of_iff (∀ a ∈ (elems : List α), p a) (by simp [complete])

instance (priority := 100) decidableExists (p : α → Prop) [DecidablePred p] :
    Decidable (∃ a, p a) :=
  decidable_of_iff (∃ a ∈ (elems : List α), p a) (by simp [complete])

instance decidableEqPi {X : Type} [DecidableEq X] : DecidableEq (α → X) := fun f g =>
  decidable_of_iff (∀ a, f a = g a) funext_iff.symm

end Fintype

end Bellman
