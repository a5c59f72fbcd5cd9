import Lean.Elab.Tactic.ElabTerm
import Lean.Elab.Tactic.Meta
import Lean.Meta.Tactic.Assumption

/-!
# Closing a restatement with the library's theorem

`restates [thm₁, thm₂]` proves a goal only if it says what the named theorems say. The two may
differ in the order of their arguments, in how conjunctions and equivalences are split, in the
direction of an equation, in pointwise or function form, and by definitions.

Every part of the conclusion must be an instance of a named theorem, and every named theorem must
be used. A theorem's hypotheses may come from the goal's own, from the other named theorems, from
the facts after `given`, or from linear arithmetic. Nothing else is searched, so the tactic fails
when a statement and its theorem drift apart.

This file is not trusted: the kernel checks the proofs that it builds.
-/

open Lean Meta Elab Tactic

namespace Tools.Bind

/-- What a goal may be closed with. -/
structure Facts where
  /-- The theorems that must prove the conclusion. -/
  theorems : List Name
  /-- Further facts, for the theorems' hypotheses only. -/
  given : List Name

/-- How often theorems may be chained to meet one another's hypotheses. -/
def maxDepth : Nat := 3

/-- Runs a search, and undoes whatever it did unless it succeeds. -/
def attempt (search : MetaM Bool) : MetaM Bool := do
  let saved ← saveState
  if ← try search catch _ => pure false then
    return true
  saved.restore
  return false

/-- The proofs in the local context. -/
def hypotheses : MetaM (Array Expr) := do (← getLocalHyps).filterM isProof

/-- The fields of a proof of a conjunction, an equivalence or another structure. -/
def fields (proof type : Expr) : MetaM (List Expr) := do
  let .const name _ := type.getAppFn | return []
  unless isStructure (← getEnv) name do return []
  (getStructureFields (← getEnv) name).toList.mapM (mkProjection proof)

/-- Searches the consequences of `proof` for `goal`. On a match, `next` gets the arguments that
the consequence takes; if it fails, the search goes on. -/
partial def matchGoal (goal : MVarId) (proof : Expr) (args : List MVarId)
    (next : List MVarId → MetaM Bool) : MetaM Bool := do
  let closeWith (proof : Expr) := attempt do
    unless ← isDefEq (← inferType proof) (← goal.getType) do return false
    goal.assign proof
    next args.reverse
  let type ← instantiateMVars (← inferType proof)
  if !type.isForall then
    if ← closeWith proof then return true
  let type ← withDefault (whnf type)
  if let .forallE _ domain _ _ := type then
    let arg ← mkFreshExprMVar domain
    return ← matchGoal goal (proof.app arg) (arg.mvarId! :: args) next
  if let some (carrier, _, _) := type.eq? then
    if ← closeWith (← mkEqSymm proof) then return true
    let .forallE _ domain _ _ ← whnf carrier | return false
    let point ← mkFreshExprMVar domain
    return ← matchGoal goal (← mkCongrFun proof point) (point.mvarId! :: args) next
  (← fields proof type).anyM fun field => matchGoal goal field args next

/-- The simpler goals that together say the same as `goal`, if there are any. -/
def split? (goal : MVarId) : MetaM (Option (List MVarId)) := withDefault do
  let type ← whnf (← goal.getType)
  if type.isForall then
    let (_, body) ← (← goal.replaceTargetDefEq type).intro1P
    return some [body]
  if let some (carrier, _, _) := type.eq? then
    unless (← whnf carrier).isForall do return none
    return some (← goal.applyConst ``funext)
  let .const name _ := type.getAppFn | return none
  unless isStructure (← getEnv) name do return none
  let constructor ← mkConstWithFreshMVarLevels (getStructureCtor (← getEnv) name).name
  return some (← goal.apply constructor { allowSynthFailures := true })

/-- Closes a comparison of numbers by arithmetic on the hypotheses, using no lemma. -/
def arithmetic (goal : MVarId) : MetaM Bool := attempt do
  let type ← instantiateMVars (← goal.getType)
  let relations := [``LE.le, ``LT.lt, ``GE.ge, ``GT.gt, ``Ne]
  if type.hasExprMVar || !relations.any type.isAppOf then return false
  let mut goal := goal
  for hypothesis in ← hypotheses do
    for field in ← fields hypothesis (← inferType hypothesis) do
      goal := (← goal.note `field field).2
  let tactic ← `(tactic| grind only)
  let (rest, _) ← withDefault <| runTactic goal tactic { errToSorry := false }
  return rest.isEmpty

/-- Fills in an argument that is an instance, or that the conclusion does not mention. -/
def fill (arg : MVarId) : MetaM Bool := do
  let type ← arg.getType
  if (← isClass? type).isSome then
    let .some value ← trySynthInstance type | return false
    return ← withDefault (isDefEq (.mvar arg) value)
  if ← isProp type then return false
  arg.assumptionCore <||> attempt do
    arg.assign (← mkOfNonempty type)
    return true

mutual

/-- Proves hypotheses, and then runs `next`. Proving one may settle variables in the others. -/
partial def proveAll (facts : Facts) (depth : Nat) (goals : List MVarId) (next : MetaM Bool) :
    MetaM Bool := do
  let goals ← goals.filterM fun goal => notM goal.isAssigned
  let isHypothesis (goal : MVarId) : MetaM Bool := do
    let type ← goal.getType
    isProp type <&&> pure (← isClass? type).isNone
  let some goal := (← goals.findM? isHypothesis) <|> goals.head? | next
  let rest := proveAll facts depth (goals.erase goal) next
  goal.withContext do
    if ← attempt (fill goal) then return ← rest
    unless ← isProp (← goal.getType) do return false
    if (← instantiateMVars (← goal.getType)).hasExprMVar then
      prove facts depth goal rest
    else
      prove facts depth goal (pure true) <&&> rest

/-- Proves a part of the conclusion if `depth` is 0, and otherwise a hypothesis of a theorem. -/
partial def prove (facts : Facts) (depth : Nat) (goal : MVarId) (next : MetaM Bool) :
    MetaM Bool := goal.withContext do
  let use (proof : Expr) := attempt <| matchGoal goal proof [] fun args => do
    if depth ≥ maxDepth && (← args.anyM fun arg => notM arg.isAssigned) then return false
    proveAll facts (depth + 1) args next
  let useConstant (name : Name) := do use (← mkConstWithFreshMVarLevels name)
  let inParts := attempt do
    let some parts ← split? goal | return false
    if depth > 0 then return ← proveAll facts depth parts next
    parts.allM (prove facts depth · (pure true)) <&&> next
  if depth == 0 then
    facts.theorems.anyM useConstant <||> inParts
  else
    (do (← hypotheses).anyM use) <||> (facts.given ++ facts.theorems).anyM useConstant
      <||> inParts <||> attempt (arithmetic goal <&&> next)

end

/-- Closes the goal with the named theorems, as the head of this file describes. -/
syntax (name := restates) "restates " "[" ident,+ "]" (&" given " "[" ident,* "]")? : tactic

elab_rules : tactic
  | `(tactic| restates [$theorems,*] $[given [$extra,*]]?) => do
    let resolve (names : Array Ident) := names.toList.mapM (realizeGlobalConstNoOverload ·.raw)
    let facts : Facts := {
      theorems := ← resolve theorems.getElems
      given := ← resolve ((extra.map (·.getElems)).getD #[]) }
    let goal ← getMainGoal
    -- Unfolding definitions is slow when it leads nowhere, so try without it first.
    let found ← [TransparencyMode.instances, .default].anyM fun mode =>
      withTransparency mode (attempt (prove facts 0 goal (pure true)))
    unless found do
      let said := facts.theorems.map MessageData.signature
      throwError "the statement does not follow from{indentD (.joinSep said "\n")}"
    let used := (← instantiateMVars (.mvar goal)).getUsedConstants
    for name in facts.theorems do
      unless used.contains name do
        throwError "the statement has nothing to do with {name}"
    replaceMainGoal []

end Tools.Bind
