import Tools.Normal.Basic

/-!
# Propositional reasoning on normal forms

Statements are built from atoms by `¬` and `∧`. A denied conjunction with one true part makes the
other false.
-/

open Lean Meta Bellman.Replay

namespace Tools.Normal

/-- What is known along one branch. -/
structure Branch where
  /-- The value of each settled atom, and a proof of it or of its negation. -/
  known : Std.HashMap Nat (Bool × Expr) := {}
  /-- Denied conjunctions that may still have consequences, with their proofs. -/
  denied : List (Truth × Truth × Expr) := []
  /-- The products whose standard facts have been added. -/
  described : List Monomial := []
  /-- The atoms whose cases have been added. -/
  split : List Nat := []

/-- From a proof that `t` fails, a proof of the normal form of its negation. -/
def ofDenial (t : Truth) (proof : Expr) : M Expr := do
  let .lit i false := t | return proof
  return mkApp2 (.const ``Classical.byContradiction []) (← getAtom i).expr proof

/-- Whether the branch settles `t`, and then a proof of `t` or of `t.not`. -/
partial def Branch.value? (branch : Branch) (t : Truth) : M (Option (Bool × Expr)) := do
  let .lit i asserted := t | return none
  if let some (value, proof) := branch.known[i]? then return (value == asserted, proof)
  let atom ← getAtom i
  let .and p q := atom.meaning | return none
  let (left, right) := (← p.toExpr, ← q.toExpr)
  let fails (part : Truth) (field : Nat) (proof : Expr) : Option (Bool × Expr) :=
    let holds := Expr.proj ``And field (.bvar 0)
    let absurd := if part matches .lit _ true then proof.app holds else holds.app proof
    (!asserted, Expr.lam `h atom.expr absurd .default)
  match ← branch.value? p, ← branch.value? q with
  | some (false, h), _ => return fails p 0 h
  | _, some (false, h) => return fails q 1 h
  | some (true, hp), some (true, hq) =>
    return (asserted, mkApp4 (.const ``And.intro []) left right hp hq)
  | _, _ => return none

/-- Adds a fact. A contradiction is thrown as a proof of `False`. -/
partial def Branch.assert (branch : Branch) (t : Truth) (proof : Expr) : ExceptT Expr M Branch := do
  let .lit i asserted := t | if t == .const true then return branch else throwThe Expr proof
  if let some (value, known) := branch.known[i]? then
    if value == asserted then return branch
    throwThe Expr (if asserted then known.app proof else proof.app known)
  let branch := { branch with known := branch.known.insert i (asserted, proof) }
  let .and p q := (← getAtom i).meaning | return branch
  if !asserted then return { branch with denied := (p, q, proof) :: branch.denied }
  (← branch.assert p (.proj ``And 0 proof)).assert q (.proj ``And 1 proof)

/-- Draws every consequence that needs no split. -/
partial def Branch.propagate (start : Branch) : ExceptT Expr M Branch := do
  let mut branch := { start with denied := [] }
  let mut changed := false
  for (p, q, denial) in start.denied.reverse do
    let (left, right) := (← p.toExpr, ← q.toExpr)
    let both (hp hq : Expr) := denial.app (mkApp4 (.const ``And.intro []) left right hp hq)
    match ← branch.value? p, ← branch.value? q with
    | some (false, _), _ | _, some (false, _) => continue
    | some (true, hp), _ =>
      branch ← branch.assert q.not (← ofDenial q (.lam `h right (both hp (.bvar 0)) .default))
      changed := true
    | _, some (true, hq) =>
      branch ← branch.assert p.not (← ofDenial p (.lam `h left (both (.bvar 0) hq) .default))
      changed := true
    | none, none => branch := { branch with denied := (p, q, denial) :: branch.denied }
  if changed then branch.propagate else return branch

end Tools.Normal
