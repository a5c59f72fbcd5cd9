import Bellman.Replay.Ring

/-!
# Polynomials in numbered atoms

The data of the normal form. Nothing here is trusted or proved: the kernel checks each identity
again through `Formula.same`.
-/

namespace Tools.Normal

open Bellman.Replay

/-- A product of atoms, in increasing order and with repeats. -/
abbrev Monomial := List Nat

/-- A sum of terms, ordered by monomial, with no zero coefficient. -/
abbrev Poly := List (Monomial × Rat)

namespace Poly

def const (c : Rat) : Poly := if c == 0 then [] else [([], c)]

def atom (i : Nat) : Poly := [([i], 1)]

partial def add : Poly → Poly → Poly
  | [], q => q
  | p, [] => p
  | (m, c) :: p, (n, d) :: q =>
    match compare m n with
    | .lt => (m, c) :: add p ((n, d) :: q)
    | .gt => (n, d) :: add ((m, c) :: p) q
    | .eq => if c + d == 0 then add p q else (m, c + d) :: add p q

def scale (p : Poly) (c : Rat) : Poly := if c == 0 then [] else p.map fun (m, d) => (m, c * d)

def sub (p q : Poly) : Poly := add p (scale q (-1))

def mul (p q : Poly) : Poly :=
  p.foldl (init := []) fun total (m, c) =>
    let row := q.map fun (n, d) => (m.merge n, c * d)
    add total (row.mergeSort fun x y => (compare x.1 y.1).isLE)

/-- The value of a polynomial that has no atoms. -/
def const? : Poly → Option Rat
  | [] => some 0
  | [([], c)] => some c
  | _ => none

def constantTerm (p : Poly) : Rat := (p.lookup []).getD 0

def atoms (p : Poly) : List Nat := (p.flatMap (·.1)).eraseDups

/-- Of `p` and `-p`, exactly one has this property, unless they are zero. -/
def leadsPositive (p : Poly) : Bool := p.head?.all (·.2 > 0)

def ofFormula : Formula → Poly
  | .atom i => atom i
  | .num n => const n
  | .neg a => scale (ofFormula a) (-1)
  | .add a b => add (ofFormula a) (ofFormula b)
  | .sub a b => sub (ofFormula a) (ofFormula b)
  | .mul a b => mul (ofFormula a) (ofFormula b)
  | .pow a k => Nat.repeat (mul (ofFormula a)) k (const 1)
  | .div a d => scale (ofFormula a) (mkRat 1 (d + 1))

end Poly

/-- The product of some formulas. -/
def product : List Formula → Formula
  | [] => .num 1
  | first :: rest => rest.foldl .mul first

/-- The product of atoms, each written out as often as it occurs. -/
def Monomial.toFormula (m : Monomial) : Formula := product (m.map .atom)

/-- A term without its sign. Repeated atoms become powers. -/
def termFormula (m : Monomial) (c : Rat) : Formula :=
  let powers := m.eraseDups.map fun i =>
    if m.count i == 1 then .atom i else .pow (.atom i) (m.count i)
  let top := product (if c.num.natAbs == 1 then powers else .num c.num.natAbs :: powers)
  if c.den == 1 then top else .div top (c.den - 1)

def Poly.toFormula : Poly → Formula
  | [] => .num 0
  | (m, c) :: rest =>
    let first := if c > 0 then termFormula m c else .neg (termFormula m c)
    rest.foldl (init := first) fun total (m, c) =>
      if c > 0 then .add total (termFormula m c) else .sub total (termFormula m c)

deriving instance BEq, Inhabited for Formula

def atomsOf : Formula → List Nat → List Nat
  | .atom i, found => if found.contains i then found else i :: found
  | .num _, found => found
  | .neg a, found | .pow a _, found | .div a _, found => atomsOf a found
  | .add a b, found | .sub a b, found | .mul a b, found => atomsOf a (atomsOf b found)

end Tools.Normal
