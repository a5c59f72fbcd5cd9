import Bellman.Foundation.OrderedField

/-!
# Ring identities by computation

A `Formula` is a polynomial expression with rational coefficients, as data. To see that two of them
have the same value, the kernel clears their denominators and runs Lean's own verified normaliser.
The definitions use recursors directly, because the kernel evaluates those fastest.
-/

namespace Bellman.Replay

open Lean (RArray)
open Lean.Grind

/-- A polynomial expression in numbered atoms. -/
inductive Formula where
  | atom (i : Nat)
  | num (n : Nat)
  | neg (a : Formula)
  | add (a b : Formula)
  | sub (a b : Formula)
  | mul (a b : Formula)
  | pow (a : Formula) (k : Nat)
  /-- `a / (d + 1)`. -/
  | div (a : Formula) (d : Nat)

namespace Formula

variable {K : Type} [OrderedField K]

/-- The value, given those of the atoms. -/
noncomputable abbrev eval (atoms : RArray K) (t : Formula) : K :=
  t.rec (fun i => atoms.get i) (fun n => OfNat.ofNat n) (fun _ x => -x) (fun _ _ x y => x + y)
    (fun _ _ x y => x - y) (fun _ _ x y => x * y) (fun _ k x => x ^ k)
    (fun _ d x => x / OfNat.ofNat (d + 1))

/-- A common denominator. -/
noncomputable def denominator (t : Formula) : Nat :=
  t.rec (fun _ => 1) (fun _ => 1) (fun _ m => m) (fun _ _ => Nat.mul) (fun _ _ => Nat.mul)
    (fun _ _ => Nat.mul) (fun _ k m => Nat.pow m k) (fun _ d m => Nat.mul m d.succ)

/-- `n * e`, which is usually `1 * e`. -/
noncomputable def scale (n : Nat) (e : CommRing.Expr) : CommRing.Expr :=
  (Nat.beq n 1).rec (.mul (.natCast n) e) e

/-- The formula times its denominator, with no division left. -/
noncomputable def numerator (t : Formula) : CommRing.Expr :=
  t.rec .var .natCast (fun _ x => .neg x)
    (fun a b x y => .add (scale b.denominator x) (scale a.denominator y))
    (fun a b x y => .sub (scale b.denominator x) (scale a.denominator y))
    (fun _ _ => .mul) (fun _ k x => .pow x k) (fun _ _ x => x)

/-- Whether two formulas are the same polynomial. -/
noncomputable def same (a b : Formula) : Bool :=
  (scale b.denominator a.numerator).toPoly_k.beq' (scale a.denominator b.numerator).toPoly_k

theorem denominator_pos (t : Formula) : 0 < t.denominator := by
  induction t with
  | atom | num => exact Nat.one_pos
  | neg _ ha => exact ha
  | add _ _ ha hb | sub _ _ ha hb | mul _ _ ha hb => exact Nat.mul_pos ha hb
  | pow _ _ ha => exact Nat.pow_pos ha
  | div _ d ha => exact Nat.mul_pos ha d.succ_pos

theorem denote_scale (atoms : RArray K) (n : Nat) (e : CommRing.Expr) :
    (scale n e).denote atoms = (n : K) * e.denote atoms := by
  unfold scale
  cases hone : Nat.beq n 1 with
  | false => rfl
  | true => rw [Nat.eq_of_beq_eq_true hone, natCast_one, one_mul]

theorem denote_numerator (atoms : RArray K) (t : Formula) :
    t.numerator.denote atoms = t.eval atoms * (t.denominator : K) := by
  induction t with
  | atom i =>
    show atoms.get i = atoms.get i * ((1 : Nat) : K)
    rw [natCast_one, mul_one]
  | num n =>
    show (n : K) = OfNat.ofNat n * ((1 : Nat) : K)
    rw [natCast_one, mul_one, Semiring.ofNat_eq_natCast]
  | neg a ha =>
    show -a.numerator.denote atoms = -a.eval atoms * (a.denominator : K)
    rw [ha, neg_mul]
  | add a b ha hb =>
    show (scale b.denominator a.numerator).denote atoms
        + (scale a.denominator b.numerator).denote atoms
      = (a.eval atoms + b.eval atoms) * ((a.denominator * b.denominator : Nat) : K)
    rw [denote_scale, denote_scale, ha, hb, natCast_mul]
    grind only
  | sub a b ha hb =>
    show (scale b.denominator a.numerator).denote atoms
        - (scale a.denominator b.numerator).denote atoms
      = (a.eval atoms - b.eval atoms) * ((a.denominator * b.denominator : Nat) : K)
    rw [denote_scale, denote_scale, ha, hb, natCast_mul]
    grind only
  | mul a b ha hb =>
    show a.numerator.denote atoms * b.numerator.denote atoms
      = a.eval atoms * b.eval atoms * ((a.denominator * b.denominator : Nat) : K)
    rw [ha, hb, natCast_mul]
    grind only
  | pow a k ha =>
    show a.numerator.denote atoms ^ k = a.eval atoms ^ k * ((a.denominator ^ k : Nat) : K)
    rw [ha, mul_pow, Semiring.natCast_pow]
  | div a d ha =>
    show a.numerator.denote atoms
      = a.eval atoms / OfNat.ofNat (d + 1) * ((a.denominator * (d + 1) : Nat) : K)
    have hne : ((d + 1 : Nat) : K) ≠ 0 := ne_of_gt (natCast_pos d.succ_pos)
    rw [ha, natCast_mul, Semiring.ofNat_eq_natCast, mul_left_comm, div_mul_cancel _ hne, mul_comm]

theorem eval_eq_of_same (atoms : RArray K) (a b : Formula) (h : same a b = true) :
    a.eval atoms = b.eval atoms := by
  rw [same, CommRing.Poly.beq'_eq, CommRing.Expr.toPoly_k_eq_toPoly,
    CommRing.Expr.toPoly_k_eq_toPoly] at h
  have hcross := CommRing.Expr.eq_of_toPoly_eq atoms _ _ (beq_of_eq h)
  rw [denote_scale, denote_scale, denote_numerator, denote_numerator] at hcross
  have ha : (a.denominator : K) ≠ 0 := ne_of_gt (natCast_pos a.denominator_pos)
  have hb : (b.denominator : K) ≠ 0 := ne_of_gt (natCast_pos b.denominator_pos)
  generalize a.eval atoms = x, b.eval atoms = y at hcross ⊢
  generalize (a.denominator : K) = m, (b.denominator : K) = n at hcross ha hb
  grind only

end Formula

end Bellman.Replay
