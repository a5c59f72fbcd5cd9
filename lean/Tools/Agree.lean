import Bellman.MDP.Defs
import Bellman.Replay.Checkable

/-!
# Evaluating generated terms on Python's numbers

`pybellman/lean/agreement.py` writes a test as a function of the numbers of states and actions, a
model, and some variables. `failures rows test` runs it on each row of a text, and lists the rows on
which it fails. A row holds the two sizes, each less one, and then every argument's entries in
row-major order. Entries are rationals such as `-3/4`, separated by spaces. Rows end in `;`.
-/

namespace Tools.Agree

open Bellman

/-- A type whose values are written as `size` rationals. -/
class Read (α : Type) where
  size : Nat
  read : (row : Array Rat) → (start : Nat) → α

instance : Read Rat := ⟨1, fun row i => row[i]!⟩

instance : Read Nat := ⟨1, fun row i => row[i]!.num.toNat⟩

instance {n : Nat} [NeZero n] : Read (Fin n) := ⟨1, fun row i => Fin.ofNat n (Read.read row i)⟩

instance {n : Nat} {α : Type} [Read α] : Read (Fin n → α) where
  size := n * Read.size α
  read row i := fun k => Read.read row (i + k * Read.size α)

instance {n m : Nat} : Read (MDP Rat (Fin n) (Fin m)) where
  size := 2 * (n * m * n) + 1
  read row i := {
    T := Read.read row i
    R := Read.read row (i + n * m * n)
    γ := Read.read row (i + 2 * (n * m * n)) }

/-- A test of the entries of a row from some position on. -/
def Test := (row : Array Rat) → (start : Nat) → Bool

/-- Reads one more argument. -/
def argument {α : Type} [Read α] (test : α → Test) : Test :=
  fun row i => test (Read.read row i) row (i + Read.size α)

/-- Checks a statement about the arguments, which must have used up the row. -/
def check (p : Prop) [Checkable p] : Test := fun row i => i == row.size && Checkable.test p

def parseRat (text : String) : Rat :=
  match text.splitOn "/" with
  | [top, bottom] => mkRat top.toInt! bottom.toNat!
  | _ => text.toInt!

/-- The numbers, counted from 0, of the rows on which the test fails. -/
def failures (rows : String) (test : Nat → Nat → Test) : List Nat :=
  (rows.splitOn ";").dropLast.zipIdx.filterMap fun (text, number) =>
    let row := ((text.splitOn " ").map parseRat).toArray
    if test (Read.read row 0) (Read.read row 1) row 2 then none else some number

end Tools.Agree
