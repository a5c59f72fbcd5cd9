import Bellman.Replay.Limits
import Tools.Normal.Refute

/-!
# The tactic of a replayed proof

`linear [h₁, h₂]` proves the goal from these facts and `0 < γ < 1`. It puts them all in the normal
form of `Tools.Normal`, which unfolds the vocabulary and applies the laws of rings and finite sums.
Then it uses propositional logic, and linear arithmetic in which a product is one unknown. It
instantiates no quantifier and multiplies no inequalities by itself. Among the facts, `c * h` says
that the comparison `h` may be multiplied by `c` if `c` has the right sign.

These files are not trusted: the kernel checks the proofs that they build.
-/

open Lean Meta Elab Tactic Bellman

namespace Tools.Normal

def statementOf (proof : Expr) : MetaM Expr := do instantiateMVars (← inferType proof)

/-- `0 < γ` and `γ < 1`, for each discounted model. -/
def discounts : M (List Fact) := do
  let models := (← read).hypotheses.toList.filter (·.2.isAppOf ``MDP.IsDiscounted)
  models.flatMapM fun (discounted, statement) => [``MDP.γ_pos, ``MDP.γ_lt_one].mapM fun name => do
    let proof := (mkAppN (.const name []) statement.getAppArgs).app discounted
    toFact proof (← statementOf proof)

/-- Lets each local definition in these statements stand for what it unfolds to. -/
def foldDefinitions (statements : List Expr) : M Unit := do
  for statement in statements do
    statement.forEach fun e => do
      let some body ← definition? e | return
      if !e.hasLooseBVars && body.isAppOf ``iSup then
        let atom ← formula e
        modify fun s => { s with leaves := s.leaves.insert body atom }

/-- A proof of the goal from facts, each given with its statement. -/
def prove? (goal : Expr) (facts : List (Expr × Expr)) : M (Option Expr) := do
  if (← read).depth != .all then foldDefinitions (goal :: facts.map (·.2))
  let denial : Variable := ⟨.fvar (← mkFreshFVarId), mkNot goal⟩
  let facts ← ((denial.expr, denial.type) :: facts).mapM toFact.uncurry
  let some proof ← Branch.refute? {} (facts ++ (← discounts)) | return none
  return mkApp2 (.const ``Classical.byContradiction []) goal (denial.bind proof)

/-- How deeply to look into local definitions, in the order to try. -/
def depths (statements : List Expr) : List Depth :=
  let mention (names : List Name) :=
    statements.any fun statement => (statement.find? fun e => names.any e.isConstOf).isSome
  if mention [``iInf, ``Norm.norm, ``span, ``MDP.IsGreedy, ``IsGreedyQ] then [.all]
  else if mention [``sum, ``MDP.bellman, ``MDP.bellmanPolicy] then [.sums, .all]
  else [.none, .all]

/-- The rules that multiply a comparison by each of these numbers in turn. -/
def multiples (factors : List Expr) (statement : Expr) : M (List (Expr × Expr)) := do
  let some rule := [(``LE.le, ``Rules.mul_nonneg), (``LT.lt, ``Rules.mul_pos),
      (``Eq, ``Rules.mul_zero)].lookup statement.getAppFn.constName
    | throwError "only a comparison can be multiplied, not{indentExpr statement}"
  let mut gap := mkApp2 (← read).sub statement.appArg! statement.appFn!.appArg!
  let mut rules := []
  for factor in factors do
    rules := (← instantiate rule [factor, gap]) :: rules
    gap := mkApp2 (← read).mul factor gap
  return rules

/-- The factors of `a * b * c`, last first. Brackets hold a factor together. -/
partial def factors : Term → List Term
  | `($a * $b) => b :: factors a
  | term => [term]

/-- The facts that a term stands for, each with its statement. -/
def elaborate (term : Term) : TacticM (List (Expr × Expr)) := do
  let parts ← (factors term).mapM fun part => do instantiateMVars (← elabTerm part.raw none)
  let proof :: numbers := parts | return []
  let statement := (← statementOf proof).consumeMData
  if numbers.isEmpty then return [(proof, statement)]
  return (proof, statement) :: (← Normal.run .none (multiples numbers statement))

/-- Proves the goal from these facts, as the head of this file describes. -/
elab "linear " "[" terms:term,* "]" : tactic => withMainContext do
  let facts ← terms.getElems.toList.flatMapM elaborate
  let goal ← getMainGoal
  let target ← instantiateMVars (← goal.getType)
  for depth in depths (target :: facts.map (·.2)) do
    if let some proof ← Normal.run depth (prove? target facts) then
      goal.assign proof
      return ← replaceMainGoal []
  throwTacticEx `linear goal "the goal does not follow"

end Tools.Normal
