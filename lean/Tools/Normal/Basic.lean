import Lean.Elab.Tactic.ElabTerm
import Bellman.Replay.Laws
import Bellman.Rules
import Tools.Normal.Poly

/-!
# The normaliser's state, and equations with their proofs

Proof terms are put together directly, with no unification, and only the kernel checks them. A
variable under a binder comes from a shared pool and is never declared in the local context, so that
an expression met twice is the same expression, and its normal form is found in the cache.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- An equation. It has no proof if it holds by definition. -/
structure Equation where
  (type lhs rhs : Expr)
  proof? : Option Expr := none
  deriving Inhabited

namespace Equation

def refl (type e : Expr) : Equation := { type, lhs := e, rhs := e }

def proof (h : Equation) : Expr := h.proof?.getD (mkApp2 (.const ``Eq.refl [1]) h.type h.lhs)

def symm (h : Equation) : Equation :=
  ⟨h.type, h.rhs, h.lhs, h.proof?.map (mkApp4 (.const ``Eq.symm [1]) h.type h.lhs h.rhs)⟩

def trans (h k : Equation) : Equation :=
  let proof? := match h.proof?, k.proof? with
    | some p, some q => mkApp6 (.const ``Eq.trans [1]) h.type h.lhs h.rhs k.rhs p q
    | p, q => p <|> q
  ⟨h.type, h.lhs, k.rhs, proof?⟩

/-- Applies a function with values in `type` to both sides. -/
def map (h : Equation) (type f : Expr) : Equation :=
  ⟨type, f.beta #[h.lhs], f.beta #[h.rhs],
    h.proof?.map (mkApp6 (.const ``congrArg [1, 1]) h.type type h.lhs h.rhs f)⟩

def map₂ (h k : Equation) (type f : Expr) : Equation :=
  let args := #[h.type, k.type, type, f, h.lhs, h.rhs, k.lhs, k.rhs, h.proof, k.proof]
  let proof? := (h.proof? <|> k.proof?).map fun _ => mkAppN (.const ``congr₂ []) args
  ⟨type, mkApp2 f h.lhs k.lhs, mkApp2 f h.rhs k.rhs, proof?⟩

/-- Given an equation between statements, proves the right one from the left. -/
def mp (h : Equation) (proof : Expr) : Expr :=
  (h.proof?.map (mkApp4 (.const ``Eq.mp [0]) h.lhs h.rhs · proof)).getD proof

end Equation

/-- A variable from the pool, or a hypothesis. -/
structure Variable where
  (expr type : Expr)
  deriving Inhabited, BEq

def Variable.bind (x : Variable) (body : Expr) : Expr :=
  .lam `x x.type (body.abstract #[x.expr]) .default

def Variable.occursIn (x : Variable) (e : Expr) : Bool := e.containsFVar x.expr.fvarId!

/-- Both sides as functions of `x`. -/
def Equation.abstract (h : Equation) (x : Variable) : Equation :=
  let (f, g) := (x.bind h.lhs, x.bind h.rhs)
  let funext proof := mkApp5 (.const ``funext [1, 1]) x.type (x.bind h.type) f g (x.bind proof)
  ⟨.forallE `x x.type h.type .default, f, g, h.proof?.map funext⟩

/-- A statement in normal form: true, false, an atom, or the negation of an atom. -/
inductive Truth where
  | const (value : Bool)
  | lit (atom : Nat) (asserted : Bool)
  deriving Inhabited, BEq

def Truth.not : Truth → Truth
  | .const value => .const !value
  | .lit atom asserted => .lit atom !asserted

/-- What logic and arithmetic know about a statement. -/
inductive Meaning where
  | unknown
  | and (p q : Truth)
  | nonneg (p : Poly)
  | zero (p : Poly)
  deriving Inhabited

/-- A number or a statement that the normal form does not take apart. -/
structure Atom where
  expr : Expr
  /-- A hash that does not depend on the states and actions in it. -/
  shape : UInt64
  meaning : Meaning := .unknown
  deriving Inhabited

/-- A normal form, with the equation that leads to it. -/
structure Result (δ : Type) where
  form : δ
  eq : Equation
  deriving Inhabited

/-- Which of the proof's local definitions to look into. Fewer is faster. -/
inductive Depth where
  | none | sums | all
  deriving BEq

structure Context where
  (K field add sub mul div neg pow cast le abs inv : Expr)
  depth : Depth
  /-- The local hypotheses, with their statements. -/
  hypotheses : Array (Expr × Expr)

structure State where
  atoms : Array Atom := #[]
  numbers : Std.HashMap Expr Nat := {}
  /-- The atoms that bind a variable, by their shape and free variables. -/
  binders : Std.HashMap UInt64 (List Nat) := {}
  leaves : Std.HashMap Expr (Result Formula) := {}
  polys : Std.HashMap Expr (Result Poly) := {}
  truths : Std.HashMap Expr (Result Truth) := {}

abbrev M := ReaderT Context <| StateRefT State MetaM

def prop : Expr := .sort 0

def natType : Expr := .const ``Nat []

def run {α : Type} (depth : Depth) (action : M α) : MetaM α := do
  let some field := (← getLocalInstances).find? (·.className == ``OrderedField)
    | throwError "there is no ordered field here"
  let K := (← instantiateMVars (← inferType field.fvar)).appArg!
  let operation (name : Name) (types : Array Expr) := mkAppOptM name (types.map some |>.push none)
  let mut hypotheses := #[]
  for decl in ← getLCtx do
    let type := (← instantiateMVars decl.type).cleanupAnnotations
    if [``IsDist, ``IsPolicy, ``IsKernel, ``MDP.IsDiscounted].any type.isAppOf then
      hypotheses := hypotheses.push (decl.toExpr, type)
  let context : Context := {
    K, depth, hypotheses
    field := field.fvar
    add := ← operation ``HAdd.hAdd #[K, K, K]
    sub := ← operation ``HSub.hSub #[K, K, K]
    mul := ← operation ``HMul.hMul #[K, K, K]
    div := ← operation ``HDiv.hDiv #[K, K, K]
    pow := ← operation ``HPow.hPow #[K, natType, K]
    neg := ← operation ``Neg.neg #[K]
    inv := ← operation ``Inv.inv #[K]
    cast := ← operation ``Nat.cast #[K]
    le := ← operation ``LE.le #[K]
    abs := mkApp2 (.const ``abs []) K field.fvar }
  (action.run context).run' {}

/-! ## Theorems -/

/-- A constant and its type, applied to the field and to all its other arguments in order. -/
partial def instantiate (name : Name) (args : List Expr) : M (Expr × Expr) := do
  let { K, field, .. } ← read
  let rec fill (type : Expr) (args : List Expr) (given : Array Expr) :=
    match type, args with
    | .forallE binder domain body _, _ =>
      if binder == `K then fill body args (given.push K)
      else if domain.isAppOf ``OrderedField then fill body args (given.push field)
      else match args with
        | arg :: rest => fill body rest (given.push arg)
        | [] => (given, type)
    | _, _ => (given, type)
  let (given, type) := fill (← getConstInfo name).type args #[]
  return (mkAppN (.const name []) given, type.instantiateBetaRevRange 0 given.size given)

def apply (name : Name) (args : List Expr) : M Expr := return (← instantiate name args).1

/-- An instance of a theorem that is an equation. -/
def law (name : Name) (args : List Expr) : M Equation := do
  let (proof, statement) ← instantiate name args
  let some (type, lhs, rhs) := statement.eq? | throwError "{name} is not an equation"
  return ⟨type, lhs, rhs, proof⟩

/-- The first variable of the pool that occurs in none of these expressions. -/
partial def fresh (type : Expr) (avoid : List Expr) (number := 0) : Variable :=
  let x : Variable := ⟨.fvar ⟨.num (.num `_pool type.hash.toNat) number⟩, type⟩
  if avoid.any x.occursIn then fresh type avoid (number + 1) else x

/-! ## Atoms -/

def getAtom (i : Nat) : M Atom := return (← get).atoms[i]!

def intern (atom : Atom) : M Nat := do
  if let some i := (← get).numbers[atom.expr]? then return i
  modifyGet fun s => (s.atoms.size,
    { s with atoms := s.atoms.push atom, numbers := s.numbers.insert atom.expr s.atoms.size })

/-- The same for a polynomial and its opposite, and whatever the order of the atoms is. -/
def Poly.shape (p : Poly) : M UInt64 :=
  p.foldlM (init := 0) fun total (m, c) => do
    let factors ← m.foldlM (fun sum i => return sum + (← getAtom i).shape) 0
    return total + mixHash factors (hash (c.num.natAbs, c.den))

def Truth.shape : Truth → M UInt64
  | .const value => return hash value
  | .lit i asserted => return mixHash (← getAtom i).shape (hash asserted)

def Truth.toExpr : Truth → M Expr
  | .const value => return .const (if value then ``True else ``False) []
  | .lit i true => return (← getAtom i).expr
  | .lit i false => return mkNot (← getAtom i).expr

/-- The atom for an expression that binds variables. Atoms are numbered as they are met, so the
same atom can be written in several orders: `same?` tries to show that `e` is an earlier one. -/
def internBinder (type e : Expr) (shape : UInt64) (same? : Expr → M (Option Equation)) :
    M (Result Nat) := do
  if let some i := (← get).numbers[e]? then return ⟨i, .refl type e⟩
  let key := (collectFVars {} e).fvarIds.foldl (· + hash ·) shape
  for i in (← get).binders.getD key [] do
    if let some eq ← same? (← getAtom i).expr then return ⟨i, eq⟩
  let i ← intern { expr := e, shape }
  modify fun s => { s with binders := s.binders.insert key (i :: s.binders.getD key []) }
  return ⟨i, .refl type e⟩

/-! ## Ring identities -/

def numeral (n : Nat) : M Expr := return (← law ``cast_num [mkRawNatLit n]).rhs

def build : Formula → M Expr
  | .atom i => return (← getAtom i).expr
  | .num n => numeral n
  | .neg a => return .app (← read).neg (← build a)
  | .add a b => return mkApp2 (← read).add (← build a) (← build b)
  | .sub a b => return mkApp2 (← read).sub (← build a) (← build b)
  | .mul a b => return mkApp2 (← read).mul (← build a) (← build b)
  | .pow a k => return mkApp2 (← read).pow (← build a) (mkNatLit k)
  | .div a d => return mkApp2 (← read).div (← build a) (← numeral (d + 1))

def quote : Formula → Expr
  | .atom i => .app (.const ``Formula.atom []) (mkRawNatLit i)
  | .num n => .app (.const ``Formula.num []) (mkRawNatLit n)
  | .neg a => .app (.const ``Formula.neg []) (quote a)
  | .add a b => mkApp2 (.const ``Formula.add []) (quote a) (quote b)
  | .sub a b => mkApp2 (.const ``Formula.sub []) (quote a) (quote b)
  | .mul a b => mkApp2 (.const ``Formula.mul []) (quote a) (quote b)
  | .pow a k => mkApp2 (.const ``Formula.pow []) (quote a) (mkRawNatLit k)
  | .div a d => mkApp2 (.const ``Formula.div []) (quote a) (mkRawNatLit d)

/-- A search tree with the values of these atoms, which are in increasing order. -/
partial def valuation (atoms : List Nat) : M Expr := do
  let leaf := mkApp2 (.const ``RArray.leaf [0]) (← read).K
  match atoms with
  | [] => return leaf (← numeral 0)
  | [i] => return leaf (← getAtom i).expr
  | _ =>
    let (low, high) := atoms.splitAt (atoms.length / 2)
    return mkApp4 (.const ``RArray.branch [0]) (← read).K (mkRawNatLit high.head!)
      (← valuation low) (← valuation high)

/-- Continues an equation with a formula for the same polynomial. -/
def ring (r : Result Formula) (target : Formula) : M Equation := do
  if r.form == target then return { r.eq with rhs := ← build target }
  let { K, field, .. } ← read
  let atoms ← valuation (atomsOf r.form (atomsOf target [])).mergeSort
  let proof := mkApp6 (.const ``Formula.eval_eq_of_same []) K field atoms (quote r.form)
    (quote target) eagerReflBoolTrue
  return r.eq.trans ⟨K, r.eq.rhs, ← build target, proof⟩

/-- A formula, as the normal form of its own value. -/
def trivialResult (t : Formula) : M (Result Formula) := return ⟨t, .refl (← read).K (← build t)⟩

/-- Puts an equation in front of a result. -/
def Equation.andThen {δ : Type} (h : Equation) (next : Expr → M (Result δ)) : M (Result δ) := do
  let r ← next h.rhs
  return ⟨r.form, h.trans r.eq⟩

/-- If `e` is an entry `μ a` of a distribution that a hypothesis speaks of, a proof of that. -/
def isDist? (e : Expr) : M (Option Expr) := do
  for (proof, statement) in (← read).hypotheses do
    let (subject, args) := (statement.appArg!, e.getAppArgs)
    let rows := ([``IsDist, ``IsPolicy].findIdx? statement.isAppOf).getD 2
    let table := e.getBoundedAppFn (rows + 1)
    let indices := args.extract (args.size - rows - 1) (args.size - 1)
    if args.size ≤ rows then continue
    if !statement.isAppOf ``MDP.IsDiscounted then
      if table == subject then return mkAppN proof indices
    else if table.isAppOfArity ``MDP.T 4 && table.appArg! == subject then
      let stochastic := mkAppN (.const ``MDP.IsDiscounted.toIsStochastic []) statement.getAppArgs
      let kernel := mkAppN (.const ``MDP.IsStochastic.isKernel []) statement.getAppArgs
      return mkAppN (kernel.app (stochastic.app proof)) indices
  return none

/-- What an entry of one of the proof's local definitions stands for. -/
def definition? (e : Expr) : MetaM (Option Expr) := do
  let some value := e.getAppFn.fvarId? >>= (← getLCtx).find? >>= (·.value?) | return none
  return (← instantiateMVars value).beta e.getAppArgs

def fintype (type : Expr) : M Expr := synthInstance (.app (.const ``Fintype []) type)

def nonempty (type : Expr) : M Expr := synthInstance (.app (.const ``Nonempty [1]) type)

end Tools.Normal
