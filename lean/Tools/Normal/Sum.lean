import Tools.Normal.Basic

/-!
# The normal form of a sum

A sum is distributed over `+` and freed of constant factors. In what is left, inner sums are pulled
out, so that each atom is one product under several indices. An index is summed out at once if an
equation fixes it, or if it occurs only as the argument of a distribution.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- An index of summation. `op` is `sum` over its type. -/
structure Index extends Variable where
  op : Expr
  deriving Inhabited, BEq

def Index.fintype (x : Index) : Expr := x.op.appArg!

/-- An index for the sum `e`, and the summand there. -/
def openSum (e : Expr) (avoid : List Expr) : Index × Expr :=
  let x := fresh (e.appFn!.getArg! 1) (e :: avoid)
  (⟨x, e.appFn!⟩, e.appArg!.beta #[x.expr])

def sumOver (xs : List Index) (body : Expr) : Expr :=
  xs.foldr (fun x inner => .app x.op (x.bind inner)) body

def Equation.underSums (h : Equation) (xs : List Index) : Equation :=
  xs.foldr (fun x inner => (inner.abstract x.toVariable).map h.type x.op) h

/-- Moves the sum over `x` to the inside. -/
def moveInside (x : Index) (body : Expr) : List Index → M Equation
  | y :: z :: rest => do
    if x != y then return (← moveInside x body (z :: rest)).underSums [y]
    let swap ← law ``sum_comm
      [x.type, z.type, x.fintype, z.fintype, x.bind (z.bind (sumOver rest body))]
    return swap.trans ((← moveInside x body (x :: rest)).underSums [z])
  | xs => return .refl (← read).K (sumOver xs body)
termination_by xs => xs.length

/-- Puts the indices of a sum in another order. -/
def reorder (xs target : List Index) (body : Expr) : M Equation := do
  let mut eq := Equation.refl (← read).K (sumOver xs body)
  let mut order := xs
  for x in target do
    if order == target then break
    eq := eq.trans (← moveInside x body order)
    order := order.erase x ++ [x]
  return eq

/-- Writes a product as a sum, if one of its factors is. -/
partial def pullOne? (e : Expr) : M (Option Equation) := do
  let { K, mul, .. } ← read
  if e.isAppOf ``sum then return some (.refl K e)
  let_expr HMul.hMul _ _ _ _ a b := e | return none
  let parts (s : Expr) := [s.getArg! 1, s.appFn!.appArg!]
  if let some h ← pullOne? a then
    return (h.map₂ (.refl K b) K mul).trans (← law ``sum_mul (parts h.rhs ++ [h.rhs.appArg!, b]))
  let some h ← pullOne? b | return none
  return (h.map K (mul.app a)).trans (← law ``mul_sum (parts h.rhs ++ [a, h.rhs.appArg!]))

/-- Writes a product as one sum, over the indices returned, of a product without sums. -/
partial def flatten (e : Expr) (outer : List Expr) : M (List Index × Expr × Equation) := do
  let some h ← pullOne? e | return ([], e, .refl (← read).K e)
  let (x, summand) := openSum h.rhs outer
  let (xs, body, inner) ← flatten summand (x.expr :: outer)
  return (x :: xs, body, h.trans (inner.underSums [x]))

/-- If `factor` lets `x` be summed out of `factor * rest`, the equation that does it. -/
def sumOut? (x : Index) (factor rest : Expr) : M (Option Equation) := do
  if factor.isAppOf ``indicator then
    let some (_, a, b) := factor.appArg!.eq? | return none
    let args (other : Expr) := [x.type, x.fintype, x.bind rest, other]
    if a == x.expr && !x.occursIn b then return ← law ``sum_indicator_left (args b)
    if b == x.expr && !x.occursIn a then return ← law ``sum_indicator_right (args a)
  else if let .app μ a := factor then
    if a != x.expr || x.occursIn μ || x.occursIn rest then return none
    if let some h ← isDist? factor then return ← law ``sum_weight [x.type, x.fintype, μ, rest, h]
  return none

/-- The orders of `xs` in which the indices have these types. -/
def orders (xs : List Index) : List Expr → List (List Index)
  | [] => if xs.isEmpty then [[]] else []
  | type :: types =>
    (xs.filter (·.type == type)).flatMap fun x => (orders (xs.erase x) types).map (x :: ·)

partial def indexTypes (e : Expr) : List Expr :=
  if e.isAppOf ``sum then e.getArg! 1 :: indexTypes e.appArg!.bindingBody! else []

variable (formula : Expr → M (Result Formula))

/-- The normal form of the sum over `x` of a product whose factors all depend on it. -/
def sumOfProduct (x : Index) (factors : Monomial) : M (Result Formula) := do
  let (inner, body, flat) ← flatten (← build factors.toFormula) [x.expr]
  let (xs, flat) := (x :: inner, flat.underSums [x])
  let summand ← formula body
  let [(factors, _)] := Poly.ofFormula summand.form | throwError "a product fell apart: {body}"
  for i in factors do
    let rest := Monomial.toFormula (factors.erase i)
    for y in xs do
      let some h ← sumOut? y (← getAtom i).expr (← build rest) | continue
      let split ← ring summand (.mul (.atom i) rest)
      let moved := (flat.trans (split.underSums xs)).trans (← moveInside y split.rhs xs)
      return ← (moved.trans (h.underSums (xs.erase y))).andThen formula
  let sorted ← ring summand factors.toFormula
  let shape := mixHash (hash xs.length) (← Poly.shape [(factors, 1)])
  let atom ← internBinder flat.type (sumOver xs sorted.rhs) shape fun other => do
    for order in orders xs (indexTypes other) do
      let candidate ← formula (order.foldl (fun e y => e.appArg!.beta #[y.expr]) other)
      if Poly.ofFormula candidate.form == [(factors, 1)] then
        let same ← ring candidate factors.toFormula
        return (← reorder xs order sorted.rhs).trans (same.underSums order).symm
    return none
  return ⟨.atom atom.form, (flat.trans (sorted.underSums xs)).trans atom.eq⟩

/-- The normal form of a sum. -/
def normaliseSum (e : Expr) : M (Result Formula) := do
  let (x, body) := openSum e []
  let summand ← formula body
  let mut groups : List (Monomial × Poly) := []
  for (m, c) in Poly.ofFormula summand.form do
    let (inside, outside) ← m.partitionM fun i => return x.occursIn (← getAtom i).expr
    let coefficient := Poly.add ((groups.lookup inside).getD []) [(outside, c)]
    groups := (inside, coefficient) :: groups.filter (·.1 != inside)
  let mut spread := Formula.num 0
  let mut total : Result Formula := ⟨.num 0, ← law ``sum_const_zero [x.type, x.fintype]⟩
  for (inside, coefficient) in groups do
    let f := x.bind (← build inside.toFormula)
    let part ← match (← get).leaves[x.op.app f]? with
      | some known => pure known
      | none => sumOfProduct formula x inside
    modify fun s => { s with leaves := s.leaves.insert (x.op.app f) part }
    let eq ← law ``sum_linear [x.type, x.fintype, ← build coefficient.toFormula, part.eq.rhs,
      total.eq.rhs, f, x.bind (← build spread), part.eq.proof, total.eq.proof]
    spread := .add (.mul coefficient.toFormula inside.toFormula) spread
    total := ⟨.add (.mul coefficient.toFormula part.form) total.form, eq⟩
  return ⟨total.form, ((← ring summand spread).underSums [x]).trans total.eq⟩

end Tools.Normal
