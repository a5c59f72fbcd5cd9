import Lean

/-!
# The audit

A program that sends declarations through the kernel again and says what each one rests on.
`pybellman/lean/audit.py` compiles it, runs it and judges what it prints.

* `audit modules A B …` reads built modules, which must be listed in import order.
* `audit file F` elaborates a source file, printing its messages as `lean --json` does.

For each module or file it prints one line, `{"module": …, "constants": [Finding, …]}`.

A successful build shows neither thing: `sorry` is only a warning, and an option can switch the
kernel off. Lean's own libraries are trusted to be well typed, but are searched for axioms.
-/

open Lean

namespace Audit

abbrev Constants := Std.HashMap Name ConstantInfo

/-- What the audit found out about one constant. -/
structure Finding where
  name : String
  kind : String
  /-- The first and last line, which constants that Lean generates don't have. -/
  lines : Option (Nat × Nat)
  /-- The constants that it mentions, apart from those of Lean's own libraries. -/
  uses : Array String
  /-- The axioms that it reaches through Lean's own libraries. -/
  axioms : Array String
  /-- Why the kernel rejects it, if it does. -/
  rejected : Option String
  /-- Whether it runs as other code than its definition, as a `partial` one, being opaque, does. -/
  replaced : Bool
  deriving ToJson

def kindOf : ConstantInfo → String
  | .axiomInfo _ => "axiom"
  | .thmInfo _ => "theorem"
  | .inductInfo _ => "inductive"
  | .ctorInfo _ => "constructor"
  | .recInfo _ => "recursor"
  | _ => "definition"

/-! ## Replay -/

/-- The constant at which `Environment.replay` stopped: the last one that its error names. -/
def culprit? (constants : Constants) (error : String) : Option (ConstantInfo × String) := do
  let last ← (error.splitOn "while replaying declaration '").getLast?
  let name :: reason := last.splitOn "':\n" | none
  let info ← constants.values.find? (toString ·.name == name)
  return (info, "':\n".intercalate reason)

/-- `Environment.replay` skips a theorem that is already known, as happens when two modules
generate the same lemma. Give it another name, so that its own proof is checked. -/
def renameIfKnown (env : Environment) (module : Name) : ConstantInfo → Option ConstantInfo
  | .thmInfo val =>
    if (env.toKernelEnv.find? val.name).isSome then
      some (.thmInfo { val with name := val.name ++ module })
    else none
  | _ => none

/-- Add `constants` to `env` through the kernel, and return those it rejects, with the reasons.
A rejected theorem or definition is assumed from then on, so that the rest are still checked. -/
def replay (env : Environment) (module : Name) (constants : Constants) :
    IO (Environment × NameMap String) := do
  let mut todo := constants
  let mut original : NameMap Name := {}
  for (name, info) in constants do
    if let some renamed := renameIfKnown env module info then
      todo := todo.insert renamed.name renamed
      original := original.insert renamed.name name
  let mut rejected : NameMap String := {}
  let mut error := ""
  for _ in [0:todo.size + 1] do
    match ← (env.replay todo).toBaseIO with
    | .ok env => return (env, rejected)
    | .error e =>
      error := toString e
      let some (info, reason) := culprit? todo error | break
      unless info matches .thmInfo _ | .defnInfo _ | .opaqueInfo _ do break
      rejected := rejected.insert (original.getD info.name info.name) reason
      todo := todo.insert info.name (.axiomInfo { info.toConstantVal with isUnsafe := false })
  return (env, constants.fold (fun all name _ => all.insert name error) {})

/-! ## Axioms -/

def isBuiltIn (env : Environment) (name : Name) : Bool :=
  match env.getModuleIdxFor? name with
  | some index => [`Init, `Std, `Lean, `Lake].contains env.header.modules[index]!.module.getRoot
  | none => false

/-- What a constant mentions. An inductive type stands for its whole block, constructors
included, so that this relation has no cycles. -/
def mentions (env : Environment) : ConstantInfo → Array Name
  | .inductInfo val =>
    let types := val.all.filterMap env.find?
    let constructors := (types.flatMap (·.inductiveVal!.ctors)).filterMap env.find?
    let used := (types ++ constructors).toArray.flatMap (·.type.getUsedConstants)
    used.filter (!val.all.contains ·)
  | info =>
    let value := info.value? (allowOpaque := true)
    info.type.getUsedConstants ++ (value.map (·.getUsedConstants)).getD #[]

/-- Remembers the axioms behind each built-in constant. -/
abbrev AuditM := StateRefT (Std.HashMap Name NameSet) IO

partial def axiomsOf (env : Environment) (name : Name) : AuditM NameSet := do
  if let some known := (← get)[name]? then return known
  let some info := env.find? name | throw (.userError s!"unknown constant {name}")
  let mut found : NameSet := if info matches .axiomInfo _ then {name} else {}
  modify (·.insert name found)
  for used in mentions env info do
    found := found ++ (← axiomsOf env used)
  modify (·.insert name found)
  return found

/-! ## Reports -/

/-- Replay one module's constants on top of `env` and print the findings. `imported` is the
environment as it was loaded. Unsafe and partial constants are left out: the kernel lets no other
constant use them. -/
def report (imported env : Environment) (module : Name) (infos : Array ConstantInfo)
    (rangeOf : Name → Option DeclarationRanges) (replaced : Name → Bool) : AuditM Environment := do
  let infos := infos.filter fun info => !info.isUnsafe && !info.isPartial
  let constants : Constants := infos.foldl (fun all info => all.insert info.name info) {}
  let (env, rejected) ← replay env module constants
  let findings ← infos.mapM fun info => do
    let (builtIn, uses) := info.getUsedConstantsAsSet.toArray.partition fun name =>
      !constants.contains name && isBuiltIn imported name
    let axioms ← builtIn.foldlM (fun all name => return all ++ (← axiomsOf imported name)) {}
    return {
      name := toString info.name
      kind := kindOf info
      lines := (rangeOf info.name).map fun r => (r.range.pos.line, r.range.endPos.line)
      uses := uses.map toString
      axioms := (axioms : NameSet).toArray.map toString
      replaced := replaced info.name || info matches .opaqueInfo _
      rejected := rejected.find? info.name : Finding }
  IO.println (json% {module: $(toString module), constants: $findings}).compress
  return env

/-- The most private part of a built module, which includes the others. -/
def readModule (module : Name) : IO ModuleData := do
  let file ← findOLean module
  let files := [OLeanLevel.exported, .server, .private].map (·.adjustFileName file)
  let parts ← readModuleDataParts (← files.toArray.filterM (·.pathExists))
  let some (data, _) := parts.back? | throw (.userError s!"{module} is not built")
  return data

unsafe def rangesOf (data : ModuleData) : NameMap DeclarationRanges :=
  let entries := (data.entries.find? (·.1 == declRangeExt.name)).map (·.2)
  let ranges : Array (Name × DeclarationRanges) := unsafeCast (entries.getD #[])
  ranges.foldl (fun all (name, range) => all.insert name range) {}

/-- The constants marked `implemented_by` or `extern`. -/
unsafe def replacedIn (data : ModuleData) : Array Name :=
  let marks := [Compiler.implementedByAttr.ext.name, externAttr.ext.name]
  (data.entries.filter (marks.contains ·.1)).flatMap fun (_, entries) =>
    (unsafeCast entries : Array (Name × NonScalar)).map (·.1)

unsafe def auditModules (modules : Array Name) : AuditM Unit := do
  let data ← modules.mapM (readModule ·)
  let outside := (data.flatMap (·.imports)).filter (!modules.contains ·.module)
  let imported ← importModules outside {} (leakEnv := true)
  let mut env := imported
  for module in modules, contents in data do
    let ranges := rangesOf contents
    env ← report imported env module contents.constants ranges.find? (replacedIn contents).contains

unsafe def auditFile (path : System.FilePath) : AuditM Unit := do
  enableInitializersExecution
  let input := Parser.mkInputContext (← IO.FS.readFile path) path.toString
  let opts := Elab.async.set (internal.cmdlineSnapshots.set {} true) true
  let opts := opts.set `autoImplicit false
  let setup header := return .ok {
    imports := header.imports, isModule := header.isModule, mainModuleName := `Generated, opts }
  let snapshot ← Language.Lean.process setup none { input with }
  discard <| (Language.toSnapshotTree snapshot).runAndReport opts (json := true)
  let some header := snapshot.processedResult.get | return
  let some final := Language.Lean.waitForFinalCmdState? snapshot | return
  let infos := final.env.constants.foldStage2 (fun all _ info => all.push info) #[]
  let imported := header.cmdState.env
  let replaced name := (Compiler.getImplementedBy? final.env name).isSome || isExtern final.env name
  discard <| report imported imported `Generated infos (declRangeExt.find? final.env ·) replaced

end Audit

unsafe def main (args : List String) : IO UInt32 := do
  initSearchPath (← findSysroot)
  match args with
  | "modules" :: names => (Audit.auditModules (names.toArray.map String.toName)).run' {}
  | ["file", path] => (Audit.auditFile path).run' {}
  | _ => throw (.userError "usage: audit modules MODULE… | audit file FILE")
  return 0
