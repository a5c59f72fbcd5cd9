import Tools.Normal.Sign
import Tools.Normal.Sum
import Tools.Normal.Unfold

/-!
# The normal form

This is the normal form of the z3 encoding (`pybellman/smt/algebra.py`), with proofs. A number
becomes a polynomial in atoms: sums of products, maxima, absolute values, reciprocals, powers,
indicators, and whatever has no definition to unfold. A statement is built from `0 ≤ p`, `p = 0` and
equations between states or actions by `¬`, `∧` and `∀`.

The two need not agree in detail. It is enough that this one identifies what the other does.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- How many steps of an iteration are written out. -/
def mostUnrolled : Rat := 4

def atomResult (eq : Equation) (shape : UInt64) : M (Result Formula) :=
  return ⟨.atom (← intern { expr := eq.rhs, shape }), eq⟩

def atomTruth (eq : Equation) (shape : UInt64) (meaning := Meaning.unknown) : M (Result Truth) :=
  return ⟨.lit (← intern { expr := eq.rhs, shape, meaning }) true, eq⟩

/-- A statement that has a proof. -/
def provedTruth (p proof : Expr) : Result Truth :=
  ⟨.const true, prop, p, .const ``True [], mkApp2 (.const ``eq_true []) p proof⟩

def negation (r : Result Truth) : M (Result Truth) := do
  let eq := r.eq.map prop (.const ``Not [])
  let eq ← match r.form with
    | .const true => eq.trans <$> law ``not_true_eq_false []
    | .const false => eq.trans <$> law ``not_false_eq_true []
    | .lit i false => eq.trans <$> law ``not_not_eq [(← getAtom i).expr]
    | .lit _ true => pure eq
  return ⟨r.form.not, eq⟩

def conjunction (a b : Result Truth) : M (Result Truth) := do
  let eq := a.eq.map₂ b.eq prop (.const ``And [])
  let by_ (name : Name) (arg kept : Result Truth) : M (Result Truth) :=
    return ⟨kept.form, eq.trans (← law name [arg.eq.rhs])⟩
  match a.form, b.form with
  | .const true, _ => by_ ``true_and b b
  | .const false, _ => by_ ``false_and b a
  | _, .const true => by_ ``and_true a a
  | _, .const false => by_ ``and_false a b
  | p, q =>
    if p == q then by_ ``and_self a a
    else atomTruth eq (mixHash (← p.shape) (← q.shape)) (.and p q)

/-- The natural number that a polynomial in casts stands for, if none of its terms is negative. -/
def natural? (p : Poly) : M (Option Expr) := do
  unless p.all (·.2 > 0) do return none
  let mut terms := []
  for (m, c) in p do
    let factors ← m.mapM fun i => return (← getAtom i).expr.appArg!
    terms := match factors with
      | [] => mkNatLit c.num.natAbs :: terms
      | first :: rest => List.replicate c.num.natAbs (rest.foldl mkNatMul first) ++ terms
  let first :: rest := terms | return mkNatLit 0
  return some (rest.foldl mkNatAdd first)

/-- Whether a `∀` ranges over states, actions or naturals, and so is not an implication. -/
def isIndexType (type : Expr) : Bool := type.isFVar || type == natType

mutual

/-- A number as a polynomial. -/
partial def normalise (e : Expr) : M (Result Poly) := do
  if let some known := (← get).polys[e]? then return known
  let r ← formula e
  let p := Poly.ofFormula r.form
  let mut result : Result Poly := ⟨p, ← ring r p.toFormula⟩
  let squared := p.flatMap fun (m, _) => m.filter (m.count · > 1)
  if ← squared.anyM fun i => return (← getAtom i).expr.isAppOf ``indicator then
    result ← result.eq.andThen normalise
  modify fun s => { s with polys := s.polys.insert e result }
  return result

/-- A number as a formula in atoms, not yet multiplied out. -/
partial def formula (e : Expr) : M (Result Formula) := do
  let K := (← read).K
  let binary (op : Formula → Formula → Formula) (a b : Expr) : M (Result Formula) := do
    let (a, b) := (← formula a, ← formula b)
    return ⟨op a.form b.form, a.eq.map₂ b.eq K e.appFn!.appFn!⟩
  let withLiteral (op : Formula → Formula) (a : Expr) := binary (fun t _ => op t) a e.appArg!
  if let some n := e.nat? then return ⟨.num n, .refl K e⟩
  match_expr e with
  | HAdd.hAdd _ _ _ _ a b => binary .add a b
  | HSub.hSub _ _ _ _ a b => binary .sub a b
  | HMul.hMul _ _ _ _ a b => binary .mul a b
  | Neg.neg _ _ a =>
    let a ← formula a
    return ⟨.neg a.form, a.eq.map K e.appFn!⟩
  | HDiv.hDiv _ _ _ _ a b =>
    if let some (d + 1) := b.nat? then withLiteral (.div · d) a
    else (← law ``div_eq_mul_inv [a, b]).andThen formula
  | HPow.hPow _ _ _ _ a n =>
    let some k := n.nat? | leaf e
    if a.isAppOf ``indicator && k > 0 then
      return ← (← law ``indicator_pow [a.appArg!, mkRawNatLit (k - 1)]).andThen formula
    let a ← formula a
    return ⟨.pow a.form k, a.eq.map₂ (.refl natType n) K e.appFn!.appFn!⟩
  | _ => leaf e

/-- A number that is not a ring operation. -/
partial def leaf (e : Expr) : M (Result Formula) := do
  let K := (← read).K
  if let some i := (← get).numbers[e]? then return ⟨.atom i, .refl K e⟩
  if let some known := (← get).leaves[e]? then return known
  let result ← withIncRecDepth do
    checkSystem "normalise"
    if let some unfolded ← unfold? e then formula unfolded else operation e
  let result := { result with eq.lhs := e }
  modify fun s => { s with leaves := s.leaves.insert e result }
  return result

partial def operation (e : Expr) : M (Result Formula) := do
  let { K, .. } ← read
  match_expr e with
  | sum _ _ _ _ _ => normaliseSum formula e
  | iSup _ type _ _ f => maximum e.appFn! type f
  | abs _ _ x => absolute x
  | Inv.inv _ _ x => inverse x
  | HPow.hPow _ _ _ _ x n => power x n
  | Nat.cast _ _ n => castOf n
  | NatCast.natCast _ _ n => castOf n
  | indicator _ _ p => indicatorOf e.appFn! p
  | Max.max _ _ x y => (← law ``max_eq [x, y]).andThen formula
  | Min.min _ _ x y => (← law ``min_eq [x, y]).andThen formula
  | ite _ p decidable x y => (← law ``ite_eq [p, decidable, x, y]).andThen formula
  | MDP.qvalue _ S A _ finiteS finiteA model π s a =>
    let (hM, _) ← (← discounted? model).getDM (throwError "{model} may not be an MDP")
    let args := [S, finiteS, A, finiteA, ← complete, model, π, hM, ← policy S A finiteA π, s, a]
    (← law ``qvalue_unfold args).andThen formula
  | _ =>
    if e.isAppOf ``iterate || e.isAppOf ``partialSum then iteration e
    else return ⟨.atom (← opaqueAtom e), .refl K e⟩

/-- A proof that `π` is a policy. -/
partial def policy (S A finiteA π : Expr) : M Expr := do
  if let some proof ← policy? S A finiteA π then return proof
  let r ← truth (← apply ``IsPolicy [S, A, finiteA, π])
  unless r.form == .const true do throwError "{π} may not be a policy"
  return r.eq.symm.mp (.const ``True.intro [])

partial def maximum (op type f : Expr) : M (Result Formula) := do
  let x := fresh type [f]
  let body ← normalise (f.beta #[x.expr])
  let under (h : Equation) := (h.abstract x).map h.type op
  let eq := under body.eq
  let atom ← internBinder eq.type eq.rhs (mixHash op.hash (← body.form.shape)) fun other => do
    if other.appFn! != op then return none
    let candidate ← normalise (other.appArg!.beta #[x.expr])
    return if candidate.form == body.form then (under candidate.eq).symm else none
  return ⟨.atom atom.form, eq.trans atom.eq⟩

partial def absolute (x : Expr) : M (Result Formula) := do
  let { K, abs, .. } ← read
  let r ← normalise x
  let eq := r.eq.map K abs
  if !r.form.leadsPositive then (eq.trans (← law ``abs_eq_abs_neg [r.eq.rhs])).andThen formula
  else if r.form.const?.isSome then
    let nonneg := (← nonneg? normalise r.eq.rhs).get!
    (eq.trans (← law ``abs_of_nonneg [r.eq.rhs, nonneg])).andThen formula
  else atomResult eq (mixHash 2 (← r.form.shape))

partial def inverse (x : Expr) : M (Result Formula) := do
  let { K, inv, mul, .. } ← read
  let r ← normalise x
  let some c := r.form.const?.filter (· != 0)
    | atomResult (r.eq.map K inv) (mixHash 3 (← r.form.shape))
  let y ← build (Poly.const c⁻¹).toFormula
  (← law ``inv_eq [x, y, (← normalise (mkApp2 mul x y)).eq.proof]).andThen formula

/-- Two ways of writing one natural number. -/
partial def natEquation (m n : Expr) : M Equation := do
  if m == n then return .refl natType m
  let cast := (← read).cast
  let eq := (← normalise (cast.app m)).eq.trans (← normalise (cast.app n)).eq.symm
  law ``nat_eq_of_cast [m, n, eq.proof]

partial def castOf (n : Expr) : M (Result Formula) := do
  let { K, cast, .. } ← read
  if let some k := n.nat? then return ← (← law ``cast_num [mkRawNatLit k]).andThen formula
  match_expr n with
  | HAdd.hAdd _ _ _ _ a b => (← law ``natCast_add [a, b]).andThen formula
  | HMul.hMul _ _ _ _ a b => (← law ``natCast_mul [a, b]).andThen formula
  | HSub.hSub _ _ _ _ a b =>
    let (p, q) := ((← normalise (cast.app a)).form, (← normalise (cast.app b)).form)
    if let some k ← natural? (p.sub q) then
      let eq := (← natEquation a (mkNatAdd k b)).map K cast
      return ← (← law ``cast_sub [a, b, k, eq.proof]).andThen formula
    let (a', b') := ((← natural? p).get!, (← natural? q).get!)
    let eq := (← natEquation a a').map₂ (← natEquation b b') natType n.appFn!.appFn!
    atomResult (eq.map K cast) 4
  | _ => atomResult (.refl K (cast.app n.consumeMData)) 4

partial def power (x n : Expr) : M (Result Formula) := do
  let { K, pow, cast, .. } ← read
  let base ← normalise x
  let exponent := (← natural? (← normalise (cast.app n)).form).get!
  let eq := base.eq.map₂ (← natEquation n exponent) K pow
  if exponent.nat?.isSome then return ← eq.andThen formula
  let_expr HAdd.hAdd _ _ _ _ a b := exponent | atomResult eq (mixHash 5 (← base.form.shape))
  (eq.trans (← law ``pow_add [base.eq.rhs, a, b])).andThen formula

/-- An entry of an iterate, or a partial sum. The last few steps are written out. -/
partial def iteration (e : Expr) : M (Result Formula) := do
  let { K, cast, .. } ← read
  let args := e.getAppArgs
  let place := if e.isAppOf ``iterate then 2 else 3
  let steps := (← normalise (cast.app args[place]!)).form
  let withSteps (n : Expr) : M Equation := do
    let f := .lam `n natType (mkAppN e.getAppFn (args.set! place (.bvar 0))) .default
    return (← natEquation args[place]! n).map K f
  if steps.isEmpty then
    let start ← if place == 2 then pure (args[3]!.beta (args.extract 4)) else numeral 0
    return ← { ← withSteps (mkNatLit 0) with rhs := start }.andThen formula
  unless 0 < steps.constantTerm && steps.constantTerm ≤ mostUnrolled do
    let eq ← withSteps (← natural? steps).get!
    return ⟨.atom (← opaqueAtom eq.rhs), eq⟩
  let before := (← natural? (steps.sub (.const 1))).get!
  let step ← if place == 2 then
      let entry := .lam `table args[0]! (mkAppN (.bvar 0) (args.extract 4)) .default
      (·.map K entry) <$> law ``iterate_succ_apply' [args[0]!, args[1]!, before, args[3]!]
    else law ``partialSum_succ [args[2]!, before]
  ((← withSteps (mkNatAdd before (mkNatLit 1))).trans step).andThen formula

partial def indicatorOf (op p : Expr) : M (Result Formula) := do
  let r ← truth p
  let eq := r.eq.map (← read).K op
  match r.form with
  | .const true => (eq.trans (← law ``indicator_true [])).andThen formula
  | .const false => (eq.trans (← law ``indicator_false [])).andThen formula
  | .lit i false => (eq.trans (← law ``indicator_not [(← getAtom i).expr])).andThen formula
  | .lit _ true => atomResult eq (mixHash 6 (← r.form.shape))

/-- A statement in normal form. -/
partial def truth (e : Expr) : M (Result Truth) := do
  if let some i := (← get).numbers[e]? then return ⟨.lit i true, .refl prop e⟩
  if let some known := (← get).truths[e]? then return known
  let result ← withIncRecDepth (connective e)
  let result := { result with eq.lhs := e }
  modify fun s => { s with truths := s.truths.insert e result }
  return result

partial def connective (e : Expr) : M (Result Truth) := do
  let by_ (name : Name) (args : List Expr) := do (← law name args).andThen truth
  if let .forallE name type body _ := e then
    if isIndexType type then return ← every type (.lam name type body .default)
    return ← by_ ``imp_eq [type, body.lowerLooseBVars 1 1]
  if let some unfolded ← unfold? e then return ← truth unfolded
  match_expr e with
  | True => return ⟨.const true, .refl prop e⟩
  | False => return ⟨.const false, .refl prop e⟩
  | Not p => negation (← truth p)
  | And p q => conjunction (← truth p) (← truth q)
  | Or p q => by_ ``or_eq [p, q]
  | Iff p q => by_ ``iff_eq [p, q]
  | ite _ c decidable p q => by_ ``ite_prop_eq [p, q, c, decidable]
  | Exists type P => by_ ``Replay.exists_eq [type, P]
  | Ne type a b => truth (mkNot (mkApp3 (.const ``Eq [1]) type a b))
  | GE.ge type order a b => truth (mkApp4 (.const ``LE.le [0]) type order b a)
  | GT.gt type order a b => truth (mkApp4 (.const ``LT.lt [0]) type order b a)
  | LT.lt type _ a b => by_ (if type == natType then ``nat_lt_eq else ``lt_eq) [a, b]
  | LE.le type _ a b =>
    if type == natType then return ← by_ ``nat_le_eq [a, b]
    let .forallE _ index entry _ := type | comparison false (← law ``le_eq [a, b])
    let le ← mkAppOptM ``LE.le #[entry, none]
    truth (.forallE `x index (mkApp2 le (a.app (.bvar 0)) (b.app (.bvar 0))) .default)
  | Eq type a b =>
    if type == (← read).K then comparison true (← law ``eq_eq [a, b])
    else if type == natType then by_ ``nat_eq_eq [a, b]
    else if type.isProp then by_ ``prop_eq [a, b]
    else if let .forallE _ index entry _ := type then by_ ``function_eq [index, entry, a, b]
    else samePoint type (← Core.betaReduce a) (← Core.betaReduce b)
  | IsDist _ α _ finite μ => by_ ``isDist_eq [α, finite, μ]
  | IsPolicy _ S A _ finite π => by_ ``isPolicy_eq [S, A, finite, π]
  | IsKernel _ S A _ finite P => by_ ``isKernel_eq [S, finite, A, P]
  | _ => return ⟨.lit (← opaqueAtom e) true, .refl prop e⟩

partial def samePoint (type a b : Expr) : M (Result Truth) := do
  let statement := mkApp3 (.const ``Eq [1]) type a b
  if a == b then return provedTruth statement (Equation.refl type a).proof
  atomTruth (← if a.lt b then pure (.refl prop statement) else law ``comm_eq [type, a, b]) 7

/-- Continues an equation that ends in `x = 0`, or else in `0 ≤ x`. -/
partial def comparison (isEq : Bool) (start : Equation) : M (Result Truth) := do
  let { K, le, neg, .. } ← read
  let zero ← numeral 0
  let test := if isEq then .lam `x K (mkApp3 (.const ``Eq [1]) K (.bvar 0) zero) .default
    else le.app zero
  let r ← normalise (if isEq then start.rhs.appFn!.appArg! else start.rhs.appArg!)
  let (x, eq) := (r.eq.rhs, start.trans (r.eq.map prop test))
  let holds (proof : Expr) : Result Truth := ⟨.const true, eq.trans (provedTruth eq.rhs proof).eq⟩
  if isEq && !r.form.leadsPositive then
    return ← comparison true (eq.trans (← law ``zero_eq_neg [x]))
  if let some c := r.form.const? then
    if isEq && c == 0 then return holds (Equation.refl K x).proof
    if isEq then return ⟨.const false, eq.trans (← law ``zero_eq_false [x, ← constantPos c])⟩
    if c < 0 then
      let opposite := (← normalise (neg.app x)).eq
      let pos ← apply ``pos_of_eq [opposite.lhs, opposite.rhs, opposite.proof, ← constantPos (-c)]
      return ⟨.const false, eq.trans (← law ``nonneg_eq_false [x, pos])⟩
  if let [i] := r.form.atoms then
    let atom := (← getAtom i).expr
    if atom.isAppOf ``indicator then
      let body := eq.rhs.replace fun e => if e == atom then some (.bvar 0) else none
      let P := .lam `x K body .default
      return ← (eq.trans (← law ``indicator_cases_eq [P, atom.appArg!])).andThen truth
  if !isEq then
    if let some proof ← nonneg? normalise x then return holds proof
  let meaning := if isEq then .zero r.form else .nonneg r.form
  atomTruth eq (mixHash (hash isEq) (← r.form.shape)) meaning

partial def every (type P : Expr) : M (Result Truth) := do
  let x := fresh type [P]
  let body ← truth (P.beta #[x.expr])
  let under (h : Equation) :=
    law ``forall_congr_eq [type, x.bind h.lhs, x.bind h.rhs, x.bind h.proof]
  let eq ← under body.eq
  if !x.occursIn body.eq.rhs then
    return ⟨body.form, eq.trans (← law ``forall_const_eq [body.eq.rhs, type, ← nonempty type])⟩
  let shape := mixHash type.hash (← body.form.shape)
  let atom ← internBinder prop eq.rhs shape fun other => do
    let candidate ← truth (other.bindingBody!.instantiate1 x.expr)
    if candidate.form == body.form then return (← under candidate.eq).symm else return none
  return ⟨.lit atom.form true, eq.trans atom.eq⟩

end

end Tools.Normal
