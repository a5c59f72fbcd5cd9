import Tools.Normal.Basic

/-!
# Signs that the form of an expression shows

Absolute values, even powers, probabilities and the discount are not negative, and nor are sums,
products, maxima and powers of such things.
-/

open Lean Meta Bellman Bellman.Replay

namespace Tools.Normal

/-- A proof that a positive rational, as `Poly.toFormula` writes it, is positive. -/
def constantPos (c : Rat) : M Expr := do
  let (top, bottom) := (c.num.natAbs, c.den)
  let pos (n : Nat) := apply ``num_pos [mkRawNatLit (n - 1)]
  if bottom == 1 then pos top
  else apply ``div_pos [← numeral top, ← numeral bottom, ← pos top, ← pos bottom]

/-- The hypothesis that a model is discounted, with its statement. -/
def discounted? (model : Expr) : M (Option (Expr × Expr)) :=
  return (← read).hypotheses.find? fun (_, statement) =>
    statement.isAppOf ``MDP.IsDiscounted && statement.appArg! == model

/-- A proof that `π` is a policy, if it is deterministic or a hypothesis says so. -/
def policy? (S A finiteA π : Expr) : OptionT M Expr := do
  let statement ← apply ``IsPolicy [S, A, finiteA, π]
  if let some (proof, _) := (← read).hypotheses.find? (·.2 == statement) then return proof
  let_expr ofDet _ _ _ _ decidable d := π | failure
  apply ``isPolicy_ofDet [S, A, finiteA, decidable, d]

def complete : M Expr := do synthInstance (← apply ``Complete [])

variable (normalise : Expr → M (Result Poly))

mutual

/-- A proof of `0 ≤ e`. -/
partial def nonneg? (e : Expr) : OptionT M Expr := do
  let r ← normalise e
  guard (r.form.all (·.2 > 0))
  apply ``nonneg_of_eq [e, r.eq.rhs, r.eq.proof, ← formulaNonneg? r.form.toFormula]

partial def formulaNonneg? : Formula → OptionT M Expr
  | .num n => apply ``num_nonneg [mkRawNatLit n]
  | .add a b => both ``add_nonneg a b
  | .mul a b => both ``mul_nonneg a b
  | .div a d => both ``div_nonneg a (.num (d + 1))
  | .pow a k => do
    if k % 2 == 0 then apply ``even_pow_nonneg [← build a, mkRawNatLit (k / 2)]
    else apply ``pow_nonneg [← build a, ← formulaNonneg? a, mkNatLit k]
  | .atom i => do atomNonneg? (← getAtom i).expr
  | _ => failure
where
  both (name : Name) (a b : Formula) : OptionT M Expr := do
    let (ha, hb) := (← formulaNonneg? a, ← formulaNonneg? b)
    apply name [← build a, ← build b, ha, hb]

partial def atomNonneg? (e : Expr) : OptionT M Expr := do
  let everywhere (type f : Expr) : OptionT M Expr := do
    let x := fresh type [f]
    return x.bind (← nonneg? (f.beta #[x.expr]))
  match_expr e with
  | abs _ _ x => apply ``abs_nonneg [x]
  | indicator _ _ p => apply ``indicator_nonneg [p]
  | Nat.cast _ _ n => apply ``natCast_nonneg [n]
  | HPow.hPow _ _ _ _ x n => apply ``pow_nonneg [x, ← nonneg? x, n]
  | sum _ type _ finite f => apply ``sum_nonneg [type, finite, f, ← everywhere type f]
  | iSup _ type _ finite f =>
    apply ``iSup_nonneg [type, finite, f, ← nonempty type, ← everywhere type f]
  | MDP.γ _ _ _ model =>
    let (proof, statement) ← OptionT.mk (discounted? model)
    return (mkAppN (.const ``MDP.γ_nonneg []) statement.getAppArgs).app proof
  | MDP.occupancy _ S A _ finiteS finiteA model π s t =>
    let (hM, _) ← OptionT.mk (discounted? model)
    let args := [S, finiteS, A, finiteA, ← complete, model, π, hM, ← policy? S A finiteA π, s, t]
    apply ``occupancy_nonneg args
  | _ =>
    if let some body ← definition? e then return ← atomNonneg? body
    return .app (.proj ``IsDist 0 (← OptionT.mk (isDist? e))) e.appArg!

end

end Tools.Normal
