import Tools.Normal.Linear
import Tools.Normal.Normalise
import Tools.Normal.Tableau

/-!
# Finding a contradiction

Along each branch, the comparisons that are settled go to linear arithmetic. If they are consistent,
the search splits: first on what the facts leave open, and then on the cases of an indicator, an
absolute value or a disequality. A split that a proof does not use is undone.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- A statement in normal form, with its proof. -/
abbrev Fact := Truth × Expr

def toFact (proof statement : Expr) : M Fact := do
  let r ← truth statement
  return (r.form, r.eq.mp proof)

def theoremFact (name : Name) (args : List Expr) : M Fact := do
  let (proof, statement) ← instantiate name args
  toFact proof statement

/-- A number compared with zero. -/
structure Comparison where
  poly : Poly
  value : Expr
  relation : Relation
  proof : Expr
  deriving Inhabited

def Comparison.weaken (c : Comparison) : M Expr := do
  if c.relation == .pos then apply ``Bellman.le_of_lt [← numeral 0, c.value, c.proof]
  else return c.proof

/-- A multiple, which must be positive unless the comparison is an equation. -/
def Comparison.scale (c : Comparison) (times : Rat) : M Comparison := do
  if times == 1 && c.relation != .zero then return c
  let factor ← build (Poly.const times).toFormula
  let proof ← match c.relation with
    | .zero => apply ``mul_nonneg_of_eq_zero [factor, c.value, c.proof]
    | .pos => apply ``Bellman.mul_pos [factor, c.value, ← constantPos times, c.proof]
    | .nonneg =>
      let nonneg ← apply ``Bellman.le_of_lt [← numeral 0, factor, ← constantPos times]
      apply ``Bellman.mul_nonneg [factor, c.value, nonneg, c.proof]
  let relation := if c.relation == .pos then .pos else .nonneg
  return ⟨c.poly.scale times, mkApp2 (← read).mul factor c.value, relation, proof⟩

def Comparison.add (a b : Comparison) : M Comparison := do
  let sum (relation : Relation) (name : Name) (ha hb : Expr) : M Comparison :=
    return ⟨a.poly.add b.poly, mkApp2 (← read).add a.value b.value, relation,
      ← apply name [a.value, b.value, ha, hb]⟩
  if a.relation == .pos then sum .pos ``add_pos_left a.proof (← b.weaken)
  else if b.relation == .pos then sum .pos ``add_pos_right a.proof b.proof
  else sum .nonneg ``Bellman.add_nonneg a.proof b.proof

def monomials (comparisons : Array Comparison) : List Monomial :=
  (comparisons.toList.flatMap (·.poly.map (·.1))).eraseDups.filter (!·.isEmpty)

/-- If the atom is the indicator of something that the branch settles, its value. -/
def Branch.indicatorValue? (branch : Branch) (i : Nat) : M (Option Comparison) := do
  let_expr indicator _ _ p := (← getAtom i).expr | return none
  let some (holds, proof) ← branch.value? (← truth p).form | return none
  let eq ← law (if holds then ``indicator_of_true else ``indicator_of_false) [p, proof]
  return some ⟨(Poly.atom i).sub (.const (if holds then 1 else 0)), eq.lhs, .zero, eq.proof⟩

/-- The comparisons that a branch has settled, and the evident signs of the products in them. -/
def Branch.comparisons (branch : Branch) : M (Array Comparison) := do
  let mut found : Array Comparison := #[]
  for (i, holds, proof) in branch.known do
    let atom ← getAtom i
    match atom.meaning, holds with
    | .nonneg p, true => found := found.push ⟨p, atom.expr.appArg!, .nonneg, proof⟩
    | .zero p, true => found := found.push ⟨p, atom.expr.appFn!.appArg!, .zero, proof⟩
    | .nonneg p, false =>
      let proof ← apply ``neg_pos_of_not_nonneg [atom.expr.appArg!, proof]
      found := found.push ⟨p.scale (-1), (← read).neg.app atom.expr.appArg!, .pos, proof⟩
    | _, _ => pure ()
  for m in monomials found do
    if let [i] := m then found := found ++ (← branch.indicatorValue? i).toArray
    if let some proof ← formulaNonneg? normalise (termFormula m 1) then
      found := found.push ⟨[(m, 1)], ← build (termFormula m 1), .nonneg, proof⟩
  return found

/-- A proof of `False` by adding up multiples of the comparisons. -/
def linear? (comparisons : Array Comparison) : M (Option Expr) := do
  let polys := comparisons.toList.map (·.poly)
  let some row := contradiction? (comparisons[·]!.relation) polys | return none
  let sign : Int := if row.poly.constantTerm > 0 then -1 else 1
  let scale : Rat := sign * row.origin.foldl (fun common (_, c) => common.lcm c.den) (1 : Nat)
  let first :: rest ← row.origin.mapM fun (m, c) => comparisons[m.head!]!.scale (c * scale)
    | return none
  let total ← rest.foldlM (·.add) first
  let order ← mkAppOptM (if total.relation == .pos then ``LT.lt else ``LE.le) #[(← read).K, none]
  return (← toFact total.proof (mkApp2 order (← numeral 0) total.value)).2

/-- What holds of a product: the bounds of an absolute value, and the cases of an indicator. -/
def describe (m : Monomial) : M (List Fact) :=
  m.eraseDups.flatMapM fun i => do
    match_expr (← getAtom i).expr with
    | indicator _ _ p =>
      if m == [i] then return []
      return [← theoremFact ``indicator_cases [p, ← build (termFormula (m.erase i) 1)]]
    | abs _ _ x => if m == [i] then return [← theoremFact ``abs_bounds [x]] else return []
    | _ => return []

/-- An atom whose cases have not been told apart yet, and those cases. -/
def Branch.nextCases? (branch : Branch) (products : List Monomial) : M (Option (Nat × Fact)) := do
  let denied := branch.known.toList.filter (!·.2.1) |>.map (·.1)
  for i in denied ++ products.flatten.eraseDups do
    if branch.split.contains i then continue
    let atom ← getAtom i
    if let .zero _ := atom.meaning then
      return (i, ← theoremFact ``zero_cases [atom.expr.appFn!.appArg!])
    if atom.expr.isAppOf ``indicator then
      return (i, ← theoremFact ``Classical.em [atom.expr.appArg!])
    if atom.expr.isAppOf ``abs then return (i, ← theoremFact ``abs_cases [atom.expr.appArg!])
  return none

/-- A proof of `False` from the branch and these facts, if they are contradictory. -/
partial def Branch.refute? (branch : Branch) (facts : List Fact) : M (Option Expr) := do
  checkSystem "linear"
  let extended : ExceptT Expr M Branch := do
    (← facts.foldlM (fun branch (t, proof) => branch.assert t proof) branch).propagate
  let branch ← match ← extended.run with
    | .error proof => return proof
    | .ok branch => pure branch
  let comparisons ← branch.comparisons
  let new := (monomials comparisons).filter (!branch.described.contains ·)
  let branch := { branch with described := new ++ branch.described }
  let more ← new.flatMapM describe
  unless more.isEmpty do return ← branch.refute? more
  if let some proof ← linear? comparisons then return proof
  if let some (p, _, _) := branch.denied.head? then
    let h : Variable := ⟨.fvar (← mkFreshFVarId), ← p.toExpr⟩
    let some proof ← branch.refute? [(p, h.expr)] | return none
    unless h.occursIn proof do return proof
    return ← branch.refute? [(p.not, ← ofDenial p (h.bind proof))]
  let some (i, cases) ← branch.nextCases? (monomials comparisons) | return none
  { branch with split := i :: branch.split }.refute? [cases]

end Tools.Normal
