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

end Bellman
