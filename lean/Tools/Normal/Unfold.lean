import Tools.Normal.Basic

/-!
# Unfolding definitions

The words of the vocabulary are replaced by their definitions, one step at a time, except for those
that are limits or iterates. Every step here holds by definition.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- The library's definitions that the normal form has atoms or laws for. -/
def kept : List Name := [
  ``sum, ``iSup, ``abs, ``indicator, ``iterate, ``partialSum, ``fixedPoint, ``Tendsto,
  ``IsPolicy, ``IsKernel, ``MDP.value, ``MDP.qvalue, ``MDP.optimalValue, ``MDP.occupancy]

/-- The largest absolute value of `entry`, over all indices of a table of this type. -/
def largest (entry : Array Expr → Expr) (avoid : List Expr) : Expr → Array Expr → M Expr
  | .forallE _ index rest _, indices => do
    let x := fresh index (avoid ++ indices.toList)
    apply ``iSup [index, ← fintype index, x.bind (← largest entry avoid rest (indices.push x.expr))]
  | _, indices => return .app (← read).abs (entry indices)

def unfoldConstant? (name : Name) (levels : List Level) (args : Array Expr) : M (Option Expr) := do
  let context ← read
  let entry (i : Nat) (indices : Array Expr) := args[i]!.beta indices
  let difference (i : Nat) (indices : Array Expr) :=
    mkApp2 context.sub (entry i indices) (entry (i + 1) indices)
  if name == ``HAdd.hAdd && args.size > 6 then
    return mkApp2 context.add (entry 4 (args.extract 6)) (entry 5 (args.extract 6))
  if name == ``HSub.hSub && args.size > 6 then return difference 4 (args.extract 6)
  if name == ``Norm.norm then return ← largest (entry 3) args.toList args[1]! #[]
  if name == ``MetricSpace.dist then return ← largest (difference 4) args.toList args[2]! #[]
  if let some field := [``MDP.T, ``MDP.R, ``MDP.γ].idxOf? name then
    let model := args[3]!.consumeMData
    unless model.isAppOf ``MDP.mk do return none
    return (model.getArg! (3 + field)).beta (args.extract 4)
  if name.getRoot != `Bellman || kept.contains name || (← isProjectionFn name) then return none
  let info@(.defnInfo _) ← getConstInfo name | return none
  return (info.instantiateValueLevelParams! levels).beta args

/-- One step of unfolding at the head. -/
def unfold? (e : Expr) : M (Option Expr) := do
  match e.getAppFn with
  | .mdata _ f => return mkAppN f e.getAppArgs
  | .letE _ _ value body _ => return mkAppN (body.instantiate1 value) e.getAppArgs
  | .lam .. => return if e.isApp then e.headBeta else none
  | .const name levels => unfoldConstant? name levels e.getAppArgs
  | .fvar _ =>
    let some body ← definition? e | return none
    let depth := (← read).depth
    return if depth == .all || (depth == .sums && body.isAppOf ``sum) then body else none
  | _ => return none

/-- An expression that is not taken apart, written in one standard way. -/
def opaqueAtom (e : Expr) : M Nat := do
  let rec tidy (fuel : Nat) (e : Expr) : Expr :=
    match fuel with
    | 0 => e
    | fuel + 1 => e.replace fun part =>
      if part.isHeadBetaTarget then tidy fuel part.headBeta
      else if part.isMData then tidy fuel part.mdataExpr!
      else if let .lam name type body info := part then
        (Expr.lam name type (tidy fuel body) info).eta
      else none
  intern { expr := tidy 64 e, shape := e.getAppFn.hash }

end Tools.Normal
