import Lean

/-!
# The grader of Lean exercises

A program that elaborates a submission one command at a time and says what it found.
`pybellman/grading/lean` compiles it, runs it confined, and works out the marks.

`grade SUPPORT ASSIGNED` imports the module `SUPPORT`, reads the assigned statements from the
compiled file `ASSIGNED`, and prints `ready`. It then reads one `Job` from standard input. Each line
that it prints from then on is the job's token followed by JSON.

* A command is screened as parsed syntax, and what no exercise needs is never elaborated.
* A constant that has an exercise's name is compared with the assigned statement.
* All that it rests on goes through the kernel again, in an environment that the submission's
  commands have never touched.
-/

open Lean Elab

namespace Grade

/-! ## What may run -/

def allowedCommands : List Name :=
  open Parser.Command in
  [``declaration, ``«mutual», ``«in», ``«namespace», ``«section», ``«end», ``«open», ``«export»,
    ``«variable», ``«universe», ``«omit», ``«include», ``«attribute», ``«set_option», ``«notation»,
    ``«mixfix», ``moduleDoc, ``grindPattern, ``eoi, ``Parser.commandSeal__,
    ``Parser.commandUnseal__]

def allowedAttributes : List String :=
  ["simp", "grind", "grind!", "grind?", "ext", "refl", "symm", "congr", "norm_cast", "push_cast",
    "coe", "instance", "default_instance", "reducible", "semireducible", "irreducible",
    "implicit_reducible", "instance_reducible", "inline", "elab_as_elim", "induction_eliminator",
    "cases_eliminator", "match_pattern", "inherit_doc", "deprecated", "defeq", "expose"]

def allowedOptions : List Name :=
  [`maxHeartbeats, `maxRecDepth, `maxSynthPendingDepth, `synthInstance, `exponentiation, `linter,
    `pp, `autoImplicit, `relaxedAutoImplicit, `tactic.hygienic, `grind.warning, `backward, `warn]

/-- Keywords that declare a type, or that run code. Keywords are atoms, so no name, comment or
string is taken for one. -/
def barredKeywords : List (String × List String) :=
  [("a new inductive type", ["inductive", "coinductive", "structure", "class", "deriving"]),
    ("code that the kernel can't check",
      ["unsafe", "partial", "meta", "native_decide", "bv_decide", "bv_decide?", "bv_check"]),
    ("metaprogramming", ["run_tac", "by_elab", "include_str", "eval%"]),
    ("a debugging aid", ["dbg_trace", "idbg", "sleep"])]

/-- Constants that make the kernel or the elaborator run code. -/
def barredNames : List String :=
  ["reduceBool", "reduceNat", "ofReduceBool", "ofReduceNat", "autoParam"]

def lastPart (name : Name) : String :=
  if let .str _ last := name then last else ""

/-- The first keyword or name in some syntax. -/
def firstWord (stx : Syntax) : String :=
  match stx.find? fun part => part.isAtom || part.isIdent with
  | some (.atom _ word) => word.trimAscii.copy
  | some (.ident _ _ name _) => toString name
  | _ => ""

/-- A tactic's settings are compiled and run, so each must be made of literals. -/
partial def isLiteral (stx : Syntax) : Bool :=
  open Parser.Term in
  match stx with
  | .ident _ _ name _ =>
    [`true, `false, `none, `some].contains name
      || ["Occurrences", "TransparencyMode", "ApplyNewGoals"].contains (lastPart name.getPrefix)
  | .node _ kind args =>
    [``dotIdent, ``structInstLVal, hygieneInfoKind].contains kind
      || [nullKind, numLitKind, choiceKind, ``app, ``paren, ``hygienicLParen, ``structInst,
          ``structInstFields, ``structInstField, ``structInstFieldDef, ``optEllipsis, ``«term{}»,
          ``«term{_}», ``«term[_]»].contains kind && args.all isLiteral
  | _ => true

def isSetting (stx : Syntax) : Bool :=
  (lastPart stx.getKind).endsWith "ConfigItem" || stx.isOfKind ``Parser.Tactic.config

def isSetOption (stx : Syntax) : Bool := lastPart stx.getKind == "set_option"

def isNotation (stx : Syntax) : Bool :=
  stx.isOfKind ``Parser.Command.notation || stx.isOfKind ``Parser.Command.mixfix

/-- Why this one node may not run. -/
def objectionTo (stx : Syntax) : Option String := do
  if let .ident _ _ name _ := stx then
    guard (barredNames.contains (lastPart name))
    return s!"`{name}` runs code"
  if stx.isQuot || stx.isAntiquot || stx.isAntiquotSplice || stx.isTokenAntiquot then
    return "a syntax quotation is metaprogramming"
  if isSetting stx then
    if (stx.find? fun part => lastPart part.getId == "native").isSome then
      return "`native` is code that the kernel can't check"
    guard (stx.getNumArgs > 3 && !isLiteral stx[3])
    return "a tactic's setting must be a literal, or it would run code"
  if stx.isOfKind ``Parser.Term.attrInstance then
    guard !(allowedAttributes.contains (firstWord stx[1]))
    return s!"no exercise needs the attribute `{firstWord stx[1]}`"
  if isNotation stx then
    let isTactical part := part.isOfKind ``Parser.Tactic.tacticSeq || isSetOption part
    guard (stx.find? fun part => isTactical part || isSetting part).isSome
    return "a notation for tactics or options is metaprogramming"
  let words := (stx.getArgs.filter (·.isAtom)).map firstWord
  barredKeywords.findSome? fun (kind, barred) => do
    return s!"`{← words.find? barred.contains}` is {kind}"

/-- Why a command may not run, if it may not. -/
partial def objection (command : Syntax) : Option String :=
  let inner :=
    if command.isOfKind ``Parser.Command.in then #[command[0], command[2]]
    else if command.isOfKind ``Parser.Command.mutual then command[1].getArgs
    else if command.isOfKind choiceKind then command.getArgs
    else #[]
  if inner.any isNotation then some "a notation must be a command of its own"
  else if !inner.isEmpty then inner.findSome? objection
  else if command.isMissing then none
  else if allowedCommands.contains command.getKind then
    (command.find? (objectionTo · |>.isSome)).bind objectionTo
  else
    let isPrefix (part : Syntax) := part.getKind == nullKind || part.getPos?.isNone
    some s!"no exercise needs `{firstWord ((command.getArgs.find? (!isPrefix ·)).getD command)}`"

/-- Turns each option that no exercise needs into one that does nothing, and lists them. -/
partial def withoutOptions (stx : Syntax) : StateM (Array Name) Syntax := do
  let .node info kind args := stx | return stx
  let stx := Syntax.node info kind (← args.mapM withoutOptions)
  if !isSetOption stx || allowedOptions.any (·.isPrefixOf stx[1].getId) then return stx
  modify (·.push stx[1].getId)
  return (stx.setArg 1 (mkIdent `linter.all)).setArg 3 (mkAtom "false")

def isBody (stx : Syntax) : Bool :=
  open Parser.Command in [``declValSimple, ``declValEqns, ``whereStructInst].contains stx.getKind

/-- The command with `sorry` for each proof, so that later work can still use its statement. -/
def withoutProofs (command : Syntax) : Syntax :=
  let stub := Unhygienic.run `(Parser.Command.declValSimple| := sorry)
  command.replaceM (m := Id) fun stx => if isBody stx then some stub.raw else none

/-- Whether the proof is still the handout's. -/
def isBlank (command : Syntax) : Bool :=
  (command.find? isBody).any fun body =>
    let isWork (part : Syntax) :=
      part.isIdent || part.isAtom && ![":=", "by", "sorry"].contains (firstWord part)
    !body.hasMissing && (body.find? isWork).isNone

/-! ## The job and the reports -/

/-- One of the submission's files. -/
structure Source where
  path : String
  text : String
  /-- The earlier source whose declarations it starts from. -/
  after : Option Nat
  deriving FromJson

structure Job where
  token : String
  sources : Array Source
  /-- The commands, by source and position, whose proofs have stopped an earlier run. -/
  stuck : Array (Nat × Nat)
  deriving FromJson

/-- A constant that the kernel has been given again. -/
structure Node where
  name : String
  /-- The command that declared it, counting from the start of the job. -/
  command : Nat
  /-- The submission's constants that it mentions, as places in the list of nodes. -/
  uses : Array Nat
  /-- The axioms that it reaches in another way. -/
  axioms : Array String
  rejected : Option String
  deriving ToJson

structure Context where
  job : Job
  support : Environment
  assigned : Std.HashMap String Expr

/-- What the sources so far have declared. -/
structure Work where
  state : Command.State
  /-- The support library, and whatever has been replayed. -/
  replayed : Kernel.Environment
  origins : NameMap Nat := {}
  nodes : NameMap Nat := {}

structure Totals where
  commands : Nat := 0
  nodes : Nat := 0
  axioms : NameMap (Array Name) := {}

abbrev JobM := ReaderT Context (StateRefT Totals IO)
abbrev GradeM := StateRefT Work JobM

def emit (kind : String) (report : Json) : JobM Unit := do
  IO.println s!"\n{(← read).job.token}{(Json.mkObj [(kind, report)]).compress}"
  (← IO.getStdout).flush

def runMeta {α : Type} (env : Environment) (action : MetaM α) : IO α := do
  let context : Core.Context := {
    fileName := "", fileMap := default, initHeartbeats := ← IO.getNumHeartbeats }
  return (← action.toIO context { env }).1

/-! ## Replay -/

def axiomsOf (name : Name) : JobM (Array Name) := do
  if let some known := (← get).axioms.find? name then return known
  let found ← runMeta (← read).support (collectAxioms name)
  modify fun totals => { totals with axioms := totals.axioms.insert name found }
  return found

/-- Sends a constant through the kernel, after all that it mentions, and returns its node. -/
partial def replay (info : ConstantInfo) : GradeM Nat := do
  if let some node := (← get).nodes.find? info.name then return node
  let declaration : Option Declaration := match info with
    | .thmInfo val => some (.thmDecl val)
    | .defnInfo val => some (.defnDecl val)
    | .opaqueInfo val => some (.opaqueDecl val)
    | .axiomInfo val => some (.axiomDecl val)
    | _ => none
  let declaration := declaration.filter fun _ => !info.isUnsafe && !info.isPartial
  let mut uses := #[]
  let mut axioms := if info matches .axiomInfo _ then #[info.name] else #[]
  for name in if declaration.isSome then info.getUsedConstantsAsSet.toArray else #[] do
    if ((← readThe Context).support.toKernelEnv.find? name).isSome then
      axioms := axioms ++ (← axiomsOf name).filter (!axioms.contains ·)
    else if let some used := (← get).state.env.toKernelEnv.find? name then
      uses := uses.push (← replay used)
  let before := (← get).replayed
  let (replayed, rejected) ← match declaration.map (before.addDeclCore 0 0 · none) with
    | some (.ok replayed) => pure (replayed, none)
    | some (.error error) => do pure (before, some (← (error.toMessageData {}).toString))
    | none => pure (before, some "it is not a safe definition or theorem")
  let totals ← getModify (σ := Totals) (m := JobM) fun t => { t with nodes := t.nodes + 1 }
  modify fun work => { work with replayed, nodes := work.nodes.insert info.name totals.nodes }
  emit "node" <| toJson {
    name := toString (privateToUserName info.name)
    command := (← get).origins.getD info.name (totals.commands - 1)
    uses, axioms := axioms.map toString, rejected : Node }
  return totals.nodes

/-! ## Statements -/

open Meta in
/-- A proof of `goal` that only applies `proof` to the goal's own variables and hypotheses. So the
two statements may differ in how their binders are named, bracketed and ordered. -/
def specialise (proof goal : Expr) : MetaM Expr := do
  let type ← inferType proof
  if type == goal then return proof
  if ← isDefEq type goal then return proof
  forallTelescope goal fun variables conclusion => do
    let (args, _, stated) ← forallMetaTelescope type
    guard (← isDefEq stated conclusion)
    for arg in args.reverse do
      unless ← arg.mvarId!.isAssigned <||> arg.mvarId!.assumptionCore do
        guard (← isDefEq arg (← synthInstance (← inferType arg)))
    mkLambdaFVars variables (mkAppN proof args)

/-- The node of a theorem of this type, if `find` finds it a proof. -/
def witness (levelParams : List Name) (type : Expr) (find : MetaM Expr) : GradeM (Option Nat) := do
  let search := tryCatchRuntimeEx (do some <$> instantiateMVars (← find)) fun _ => pure none
  let some value ← runMeta (← get).state.env search | return none
  if value.hasMVar then return none
  let name := Name.num `_witness (← getThe Totals).nodes
  replay (.thmInfo { name, levelParams, type, value })

/-- Reports whether a constant proves the assigned statement, and whether it follows from it. -/
def compare (info : ConstantInfo) (assigned : Expr) : GradeM Unit := do
  let node ← replay info
  let proves ← witness [] assigned do
    specialise (← Meta.mkConstWithFreshMVarLevels info.name) assigned
  let follows ← witness info.levelParams (.forallE `h assigned info.type .default) <|
    Meta.withLocalDeclD `h assigned fun h => do Meta.mkLambdaFVars #[h] (← specialise h info.type)
  emit "attempt" <| json% {
    name: $(lastPart info.name), node: $node, proves: $proves, follows: $follows }

/-- The constants that have been declared and not yet recorded. -/
def newConstants : GradeM (Array ConstantInfo) := do
  let work ← get
  return work.state.env.toKernelEnv.constants.foldStage2 (s := #[]) fun new name info =>
    if work.origins.contains name then new else new.push info

/-- Notes which command made these constants, and compares those that are named as exercises. -/
def record (new : Array ConstantInfo) : GradeM Unit := do
  let command := (← getThe Totals).commands - 1
  for info in new do
    modify fun work => { work with origins := work.origins.insert info.name command }
  for info in new do
    if let some assigned := (← readThe Context).assigned[lastPart info.name]? then
      compare info assigned

/-! ## Elaboration -/

/-- Elaborates a command to its end, and returns its messages. -/
def elaborate (input : Parser.InputContext) (command : Syntax) : GradeM (Array Message) := do
  let state ← IO.mkRef { (← get).state with messages := {}, snapshotTasks := #[] }
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, cmdPos := command.getPos?.getD 0
    snap? := none, cancelTk? := none }
  discard <| (withLogging (Command.elabCommandTopLevel command) context state).toBaseIO
  let state ← state.get
  modify ({ · with state })
  let snapshots := state.snapshotTasks.flatMap (·.get.getAll)
  return state.messages.toArray ++ snapshots.flatMap (·.diagnostics.msgLog.toArray)

def errorsOf (messages : Array Message) : IO (Array (Nat × String)) := do
  let errors := messages.filter (·.severity == .error)
  (errors.extract 0 3).mapM fun error =>
    return (error.pos.line, ((← error.data.toString).take 2000).copy)

def isExample (command : Syntax) : Bool :=
  (command.find? (·.isOfKind ``Parser.Command.example)).isSome
    && (command.find? (·.isOfKind ``Parser.Command.declId)).isNone

/-- What is known of a command before it runs. Text that is no command has only a place. -/
structure Heading where
  source : Nat
  position : Nat
  line : Nat
  name : Option String := none
  blank : Bool := false
  barred : Option String := none
  options : Array String := #[]
  deriving ToJson

def announce (heading : Heading) : GradeM Unit := do
  modifyThe Totals fun totals => { totals with commands := totals.commands + 1 }
  emit "command" (toJson heading)

/-- A notation is code that Lean writes and later runs. It must have no part of the submission in
it, as it would if one of the submission's instances had been picked up. -/
def isLeansOwn (new : Array ConstantInfo) : GradeM Bool := do
  let origins := (← get).origins
  return new.all fun info => !info.getUsedConstantsAsSet.toArray.any origins.contains

/-- Screens, elaborates and reports one command. `parsing` has the parser's messages. -/
def runCommand (source : Nat) (input : Parser.InputContext) (parsed : Syntax)
    (parsing : Array Message) : GradeM Unit := do
  let parsed := if parsed.isOfKind ``guardMsgsCmd then parsed.getArgs.back! else parsed
  let (command, options) := (withoutOptions parsed).run #[]
  let start := command.getPos?.getD 0
  let (stray, parsing) := parsing.partition (input.fileMap.ofPosition ·.pos < start)
  if let some first := stray[0]? then
    announce { source, position := start.byteIdx - 1, line := first.pos.line }
    emit "errors" (toJson (← errorsOf stray))
  let name? := (command.find? (·.isOfKind ``Parser.Command.declId)).map (·[0])
  let barred := objection command
  announce {
    source, barred, position := start.byteIdx, options := options.map toString
    line := (input.fileMap.toPosition ((name?.bind (·.getPos?)).getD start)).line
    name := name?.map (lastPart ·.getId), blank := isBlank command }
  let stops := (← readThe Context).job.stuck.count (source, start.byteIdx)
  let before := (← get).state
  let mut errors ← errorsOf parsing
  let mut new := #[]
  if barred.isNone && stops == 0 && !isExample command then
    errors := errors ++ (← errorsOf (← elaborate input command))
    new ← newConstants
  if isNotation command && !(← isLeansOwn new) then
    modify ({ · with state := before })
    new := #[]
  -- A proof that did not run, or that failed without a trace, leaves its statement behind.
  if name?.isSome && new.isEmpty && stops < 2 && (objection (withoutProofs command)).isNone then
    modify ({ · with state := before })
    discard <| elaborate input (withoutProofs command)
    new ← newConstants
  unless errors.isEmpty do emit "errors" (toJson errors)
  record new

/-- Runs a file's commands. Its imports are not followed: the job has put them before it. -/
def runSource (index : Nat) (source : Source) : GradeM Unit := do
  let input := Parser.mkInputContext source.text source.path
  let outermost := (← get).state.scopes
  modify fun work => { work with
    state.env := work.state.env.setMainModule (.num `Submission index) }
  let inScope (action : Command.CommandElabM Unit) : GradeM Unit := do
    let context : Command.Context := {
      fileName := source.path, fileMap := input.fileMap, snap? := none, cancelTk? := none }
    let state ← IO.mkRef (← get).state
    discard <| (action context state).toBaseIO
    let state ← state.get
    modify ({ · with state })
  inScope pushScope
  let mut position := (← Parser.parseHeader input).2.1
  repeat
    let { env, scopes, .. } := (← get).state
    let { opts, currNamespace, openDecls, .. } := scopes.head!
    emit "parsing" (toJson index)
    let (command, next, messages) :=
      Parser.parseCommand input { env, options := opts, currNamespace, openDecls } position {}
    position := next
    runCommand index input command messages.toArray
    if command.isOfKind ``Parser.Command.eoi then break
  -- What is local to a file ends with it.
  for _ in (← get).state.scopes do inScope popScope
  modify fun work => { work with state.scopes := outermost }

def runJob : JobM Unit := do
  let { job, support, .. } ← read
  let options := Elab.async.set {} true
  let state := { Command.mkState support {} options with infoState.enabled := false }
  let fresh : Work := { state, replayed := support.toKernelEnv }
  let mut done : Array Work := #[]
  for source in job.sources do
    let start := (source.after.bind (done[·]?)).getD fresh
    done := done.push (← (runSource done.size source).run start).2
  emit "done" true

/-- The axioms of a compiled file by their names, with its auxiliary definitions unfolded. -/
def statementsOf (data : ModuleData) : Std.HashMap String Expr := Id.run do
  let mut values : NameMap ConstantInfo := {}
  for info in data.constants do values := values.insert info.name info
  let unfoldOnce (type : Expr) := type.replace fun
    | .const name levels => (values.find? name).map (·.instantiateValueLevelParams! levels)
    | _ => none
  let axioms := data.constants.filter fun info => info matches .axiomInfo _
  return .ofArray <| axioms.map fun info => (lastPart info.name, Nat.repeat unfoldOnce 3 info.type)

end Grade

unsafe def main (args : List String) : IO UInt32 := do
  let [support, assigned] := args | IO.println "usage: grade SUPPORT ASSIGNED"; return 0
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let imports := #[{ module := support.toName : Import }]
  let support ← importModules imports {} (leakEnv := true) (loadExts := true)
  let assigned := Grade.statementsOf (← readModuleData assigned).1
  IO.println "ready"
  (← IO.getStdout).flush
  let job ← IO.ofExcept (Json.parse (← (← IO.getStdin).getLine) >>= fromJson?)
  (Grade.runJob.run { job, support, assigned }).run' {}
  return 0
