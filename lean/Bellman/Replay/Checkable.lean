import Bellman.Foundation.Fintype

/-!
# Statements that a computation can confirm

`M.value π` is a limit, so `M.value π = V` can't be decided by evaluating both sides. It still
follows from a finite computation: that `V` solves the Bellman equation. `Checkable p` pairs a
statement with such a computation. `Bellman.Replay.Identify` has the instances for value functions.
-/

namespace Bellman

/-- The statement `p` holds whenever `test` evaluates to `true`. -/
class Checkable (p : Prop) where
  /-- The computation. -/
  test : Bool
  sound : test = true → p

/-- A statement is checkable if it follows from a decidable one. -/
@[instance_reducible]
def Checkable.ofImp {p : Prop} (q : Prop) [Decidable q] (h : q → p) : Checkable p where
  test := decide q
  sound htest := h (of_decide_eq_true htest)

instance (priority := 100) {p : Prop} [Decidable p] : Checkable p := .ofImp p id

instance {p q : Prop} [Checkable p] [Checkable q] : Checkable (p ∧ q) where
  test := Checkable.test p && Checkable.test q
  sound h := (Bool.and_eq_true_iff.mp h).imp Checkable.sound Checkable.sound

instance (priority := 500) {α β : Type} [Fintype α] {f g : α → β} [∀ a, Checkable (f a = g a)] :
    Checkable (f = g) where
  test := decide (∀ a, Checkable.test (f a = g a) = true)
  sound h := funext fun a => Checkable.sound (of_decide_eq_true h a)

/-- A statement about all naturals is refuted by a small one at which it fails. -/
instance {P : Nat → Prop} [DecidablePred P] : Checkable (¬ ∀ n, P n) :=
  .ofImp ((List.range 64).any (¬ P ·)) fun h hall => by simp [hall] at h

/-- A table given by the list of its entries. -/
def row {α : Type} [Inhabited α] {n : Nat} (entries : List α) : Fin n → α :=
  fun i => entries.getD i default

namespace Replay

/-- To prove something of `x`, confirm its value `v` and prove it of that. -/
theorem with_value {α : Type} {x : α} {P : α → Prop} (v : α) [Checkable (x = v)]
    (htest : Checkable.test (x = v) = true) (hv : P v) : ∀ y, x = y → P y := by
  rintro _ rfl
  exact Checkable.sound htest ▸ hv

end Replay

end Bellman
