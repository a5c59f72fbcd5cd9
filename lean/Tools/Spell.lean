import Lean

/-!
# Writing a proof out for the solved handout

Students have no custom tactics. `spell tactic` closes the goal with `tactic`, and then prints a
proof with the same steps that needs nothing but Lean's own. It prints only what it has checked.
-/

open Lean Meta Elab Tactic

namespace Tools.Spell

/-- The proof, with `sorry` for each lemma that arithmetic has made along the way. -/
def withHoles (proof : Expr) : MetaM Expr := do
  let env ← getEnv
  transform proof fun term => do
    let .const name _ := term.headBeta.getAppFn | return .continue
    if env.isImportedConst name then return .continue
    return .done (← mkSorry (← inferType term) true)

/-- Settings for printing, from the most readable to the most explicit. -/
def styles : List (List Name) := [[], [`pp.funBinderTypes, `pp.analyze], [`pp.explicit]]

def write (proof : Expr) (style : List Name) : MetaM String := do
  let set (options : Options) := (`pp.proofs :: `pp.deepTerms :: style).foldl (·.set · true) options
  let text := (← withOptions set (ppExpr proof)).pretty (width := 90)
  let text := text.replace "sorry" "(by grind)"
  return if text.contains '\n' then "exact\n  " ++ text.replace "\n" "\n  " else "exact " ++ text

/-- Whether the text of a tactic closes the main goal. The goal is left as it was. -/
def closes (text : String) : TacticM Bool := withoutModifyingState do
  let .ok tactic := Parser.runParserCategory (← getEnv) `tactic text | return false
  try
    Term.withoutErrToSorry (withoutRecover (evalTactic tactic))
    return !(← MonadLog.hasErrors)
  catch _ => return false

/-- Runs a tactic, and prints its proof as the head of this file describes. -/
elab "spell " tactic:tactic : tactic => withMainContext do
  let found ← mkFreshExprMVar (← getMainTarget)
  discard <| run found.mvarId! (evalTactic tactic)
  let proof ← instantiateMVars found
  let outline ← withHoles proof
  for style in styles do
    let text ← write outline style
    if ← closes text then
      logInfo text
      closeMainGoal `spell proof
      return
  throwError "the proof can't be written out:{indentD (← write outline [])}"

end Tools.Spell
