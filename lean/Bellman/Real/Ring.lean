import Bellman.Real.Cauchy

/-!
# The real numbers as a ring

A real number is a Cauchy sequence of rationals, where two sequences count as the same number when
each is `≲` the other. Sums, products and negatives are taken term by term, so each ring law comes
straight from the same law for `Rat`.

## Definitions

* `Real`, written `ℝ`.
* `Real.mk f hf`: the number that the Cauchy sequence `f` represents.
* `Real.ofRat q`: a rational as a real number.

## Main results

* `Real.ind`: every real number has the form `mk f hf`.
* `Real.instCommRing`: `ℝ` is a commutative ring.
-/

namespace Bellman

open scoped Real

/-- Two Cauchy sequences represent the same number when each is `≲` the other. -/
def Real.setoid : Setoid { f : Nat → Rat // IsCauchy f } where
  r f g := f.val ≲ g.val ∧ g.val ≲ f.val
  iseqv.refl f := ⟨f.property, f.property⟩
  iseqv.symm h := ⟨h.2, h.1⟩
  iseqv.trans h₁ h₂ := ⟨h₁.1.trans h₂.1, h₂.2.trans h₁.2⟩

/-- The real numbers: Cauchy sequences of rationals, up to equivalence. -/
def Real : Type := Quotient Real.setoid

@[inherit_doc] notation "ℝ" => Real

namespace Real

variable {f g : Nat → Rat}

/-- The real number that a Cauchy sequence represents. -/
def mk (f : Nat → Rat) (hf : IsCauchy f) : ℝ := Quotient.mk setoid ⟨f, hf⟩

/-- A rational as a real number: the constant sequence. -/
def ofRat (q : Rat) : ℝ := mk (fun _ => q) (isCauchy_const q)

/-- Every real number is represented by a Cauchy sequence. The tactic `cases` uses this. -/
@[elab_as_elim, cases_eliminator]
protected theorem ind {motive : ℝ → Prop} (mk : ∀ f hf, motive (mk f hf)) (x : ℝ) : motive x :=
  Quotient.inductionOn x fun f => mk f.val f.property

theorem mk_eq_mk {hf : IsCauchy f} {hg : IsCauchy g} (hfg : f ≲ g) (hgf : g ≲ f) :
    mk f hf = mk g hg :=
  Quotient.sound ⟨hfg, hgf⟩

/-- Sequences that agree from some point on represent the same number. -/
theorem mk_eq_mk_of_eventually_eq {hf : IsCauchy f} {hg : IsCauchy g} (N : Nat)
    (h : ∀ n, N ≤ n → f n = g n) : mk f hf = mk g hg :=
  mk_eq_mk (below_of_eventually_le hg N (by grind)) (below_of_eventually_le hf N (by grind))

theorem mk_congr {hf : IsCauchy f} {hg : IsCauchy g} (h : ∀ n, f n = g n) : mk f hf = mk g hg :=
  mk_eq_mk_of_eventually_eq 0 fun n _ => h n

/-! ### The operations -/

instance : Add ℝ where
  add := Quotient.lift₂ (fun f g => mk (fun n => f.val n + g.val n) (f.property.add g.property))
    fun _ _ _ _ hf hg => mk_eq_mk (hf.1.add hg.1) (hf.2.add hg.2)

instance : Neg ℝ where
  neg := Quotient.lift (fun f => mk (fun n => -f.val n) f.property.neg)
    fun _ _ hf => mk_eq_mk hf.2.neg hf.1.neg

instance : Mul ℝ where
  mul := Quotient.lift₂ (fun f g => mk (fun n => f.val n * g.val n) (f.property.mul g.property))
    fun _ _ _ _ hf hg => mk_eq_mk (below_mul hf hg) (below_mul (And.symm hf) (And.symm hg))

instance : Sub ℝ := ⟨fun x y => x + -y⟩

instance : NatCast ℝ := ⟨fun n => ofRat n⟩

instance : IntCast ℝ := ⟨fun i => ofRat i⟩

instance (n : Nat) : OfNat ℝ n := ⟨ofRat n⟩

/-- Powers with a natural exponent, by repeated multiplication. -/
protected def npow (x : ℝ) : Nat → ℝ
  | 0 => 1
  | n + 1 => x.npow n * x

instance : NatPow ℝ := ⟨Real.npow⟩

/-! ### The ring laws -/

instance instCommRing : Lean.Grind.CommRing ℝ where
  nsmul := ⟨fun n x => n * x⟩
  zsmul := ⟨fun i x => i * x⟩
  add_zero x := by
    cases x
    exact mk_congr fun _ => Rat.add_zero _
  add_comm x y := by
    cases x; cases y
    exact mk_congr fun _ => Rat.add_comm _ _
  add_assoc x y z := by
    cases x; cases y; cases z
    exact mk_congr fun _ => Rat.add_assoc _ _ _
  neg_add_cancel x := by
    cases x
    exact mk_congr fun _ => Rat.neg_add_cancel _
  mul_one x := by
    cases x
    exact mk_congr fun _ => Rat.mul_one _
  zero_mul x := by
    cases x
    exact mk_congr fun _ => Rat.zero_mul _
  mul_comm x y := by
    cases x; cases y
    exact mk_congr fun _ => Rat.mul_comm _ _
  mul_assoc x y z := by
    cases x; cases y; cases z
    exact mk_congr fun _ => Rat.mul_assoc _ _ _
  left_distrib x y z := by
    cases x; cases y; cases z
    exact mk_congr fun _ => Rat.mul_add _ _ _
  right_distrib x y z := by
    cases x; cases y; cases z
    exact mk_congr fun _ => Rat.add_mul _ _ _
  one_mul x := by
    cases x
    exact mk_congr fun _ => Rat.one_mul _
  mul_zero x := by
    cases x
    exact mk_congr fun _ => Rat.mul_zero _
  neg_zsmul i x := by
    cases x
    exact mk_congr fun _ => Rat.neg_mul i _
  ofNat_succ n := mk_congr fun _ => Rat.natCast_add n 1
  sub_eq_add_neg _ _ := rfl
  pow_zero _ := rfl
  pow_succ _ _ := rfl

end Real

end Bellman
