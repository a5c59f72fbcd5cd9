import Bellman.Foundation.Fintype
import Bellman.Foundation.OrderedField

/-!
# Finite sums

## Definitions
* `sum f`, written `∑ a, f a`: the sum of `f` over a finite type.

As in Mathlib, `∑ a, f a * c + d` reads as `(∑ a, f a * c) + d`.

## Main results
* Linearity: `sum_add_distrib`, `sum_sub_distrib`, `mul_sum`, `sum_mul`.
* Rearranging: `sum_comm`, `sum_prod`, `sum_eq_single`, `sum_ite_eq`.
* Inequalities: `sum_le_sum`, `single_le_sum`, `abs_sum_le_sum_abs`.

Each rests on an induction over a list, in the namespace `ListSum`.
-/

namespace Bellman

variable {K α β : Type} [OrderedField K]

/-! ## Sums over a list -/

namespace ListSum
variable {f g : α → K}

theorem const (l : List α) (c : K) : (l.map fun _ => c).sum = (l.length : K) * c := by
  induction l with
  | nil => simp
  | cons a l ih => rw [List.map_cons, List.sum_cons, ih, List.length_cons, natCast_succ]; grind

theorem add (l : List α) (f g : α → K) :
    (l.map fun a => f a + g a).sum = (l.map f).sum + (l.map g).sum := by
  induction l with
  | nil => simp
  | cons a l ih => simp only [List.map_cons, List.sum_cons, ih]; grind

theorem mul (l : List α) (c : K) (f : α → K) :
    c * (l.map f).sum = (l.map fun a => c * f a).sum := by
  induction l with
  | nil => simp
  | cons a l ih => simp only [List.map_cons, List.sum_cons, mul_add, ih]

theorem append (l m : List K) : (l ++ m).sum = l.sum + m.sum := by
  induction l with
  | nil => simp
  | cons a l ih => simp only [List.cons_append, List.sum_cons, ih, add_assoc]

theorem flatMap (l : List α) (m : α → List β) (f : β → K) :
    ((l.flatMap m).map f).sum = (l.map fun a => ((m a).map f).sum).sum := by
  induction l with
  | nil => rfl
  | cons a l ih =>
    simp only [List.flatMap_cons, List.map_append, append, ih, List.map_cons, List.sum_cons]

theorem comm (l : List α) (m : List β) (f : α → β → K) :
    (l.map fun a => (m.map fun b => f a b).sum).sum
      = (m.map fun b => (l.map fun a => f a b).sum).sum := by
  induction l with
  | nil => simp [const]
  | cons a l ih => simp only [List.map_cons, List.sum_cons, add, ih]

theorem le (l : List α) (h : ∀ a, f a ≤ g a) : (l.map f).sum ≤ (l.map g).sum := by
  induction l with
  | nil => exact le_rfl
  | cons a l ih => exact add_le_add (h a) ih

theorem eq_single {l : List α} {a : α} (hl : l.Nodup) (ha : a ∈ l) (h : ∀ b, b ≠ a → f b = 0) :
    (l.map f).sum = f a := by
  induction l with
  | nil => contradiction
  | cons b l ih =>
    obtain ⟨hb, hl⟩ := List.nodup_cons.mp hl
    rw [List.map_cons, List.sum_cons]
    rcases List.mem_cons.mp ha with rfl | ha
    · have hzero : l.map f = l.map fun _ => 0 :=
        List.map_congr_left fun c hc => h c fun heq => hb (heq ▸ hc)
      rw [hzero, const, mul_zero, add_zero]
    · rw [ih hl ha, h b fun heq => hb (heq ▸ ha), zero_add]

end ListSum

/-! ## Sums over a finite type -/

variable [Fintype α] [Fintype β] {f g : α → K}

/-- The sum of `f` over a finite type, written `∑ a, f a`. -/
def sum (f : α → K) : K := (Fintype.elems.map f).sum

@[inherit_doc sum] syntax "∑ " Lean.explicitBinders ", " term:67 : term

macro_rules
  | `(∑ $binders, $body) => Lean.expandExplicitBinders ``sum binders body

/-- Prints `sum fun a => f a` as `∑ a, f a`. -/
@[app_unexpander sum] def sum.unexpander : Lean.PrettyPrinter.Unexpander
  | `($_ fun $a:ident => $body) => `(∑ $a:ident, $body)
  | `($_ fun ($a:ident : $type) => $body) => `(∑ $a:ident : $type, $body)
  | _ => throw ()

theorem sum_congr (h : ∀ a, f a = g a) : ∑ a, f a = ∑ a, g a := congrArg sum (funext h)

theorem sum_const (c : K) : ∑ _ : α, c = (Fintype.card α : K) * c := ListSum.const _ c

@[simp] theorem sum_const_zero : ∑ _ : α, (0 : K) = 0 := by rw [sum_const, mul_zero]

theorem sum_eq_zero (h : ∀ a, f a = 0) : ∑ a, f a = 0 := (sum_congr h).trans sum_const_zero

theorem sum_add_distrib (f g : α → K) : ∑ a, (f a + g a) = ∑ a, f a + ∑ a, g a := ListSum.add _ f g

theorem mul_sum (c : K) (f : α → K) : c * ∑ a, f a = ∑ a, c * f a := ListSum.mul _ c f

theorem sum_mul (f : α → K) (c : K) : (∑ a, f a) * c = ∑ a, f a * c := by
  rw [mul_comm, mul_sum]
  exact sum_congr fun a => mul_comm c (f a)

theorem sum_div (f : α → K) (c : K) : (∑ a, f a) / c = ∑ a, f a / c := by
  simp only [div_eq_mul_inv, sum_mul]

theorem sum_neg_distrib (f : α → K) : ∑ a, -f a = -∑ a, f a := by
  simpa only [neg_mul, one_mul] using (mul_sum (-1) f).symm

theorem sum_sub_distrib (f g : α → K) : ∑ a, (f a - g a) = ∑ a, f a - ∑ a, g a := by
  simp only [sub_eq_add_neg, sum_add_distrib, sum_neg_distrib]

theorem sum_comm (f : α → β → K) : ∑ a, ∑ b, f a b = ∑ b, ∑ a, f a b := ListSum.comm _ _ f

theorem sum_prod (f : α × β → K) : ∑ p, f p = ∑ a, ∑ b, f (a, b) := by
  refine (ListSum.flatMap _ _ f).trans ?_
  simp only [List.map_map]
  rfl

theorem sum_eq_single (a : α) (h : ∀ b, b ≠ a → f b = 0) : ∑ b, f b = f a :=
  ListSum.eq_single Fintype.nodup (Fintype.complete a) h

@[simp] theorem sum_ite_eq [DecidableEq α] (a : α) (f : α → K) :
    ∑ b, (if a = b then f b else 0) = f a := by
  rw [sum_eq_single a fun b hb => if_neg hb.symm, if_pos rfl]

@[simp] theorem sum_ite_eq' [DecidableEq α] (a : α) (f : α → K) :
    ∑ b, (if b = a then f b else 0) = f a := by
  rw [sum_eq_single a fun b hb => if_neg hb, if_pos rfl]

@[simp] theorem ite_mul_zero (p : Prop) [Decidable p] (x y : K) :
    (if p then x else 0) * y = if p then x * y else 0 := by
  split <;> simp

@[simp] theorem mul_ite_zero (p : Prop) [Decidable p] (x y : K) :
    x * (if p then y else 0) = if p then x * y else 0 := by
  split <;> simp

/-! ## Small types -/

@[simp] theorem sum_unit (f : Unit → K) : ∑ u, f u = f () := add_zero _

theorem sum_bool (f : Bool → K) : ∑ b, f b = f false + f true := congrArg _ (add_zero _)

theorem sum_option (f : Option α → K) : ∑ o, f o = f none + ∑ a, f (some a) :=
  congrArg (fun l => f none + l.sum) List.map_map

theorem sum_fin_zero (f : Fin 0 → K) : ∑ i, f i = 0 := rfl

theorem sum_fin_succ {n : Nat} (f : Fin (n + 1) → K) : ∑ i, f i = f 0 + ∑ i : Fin n, f i.succ := by
  simp only [sum, Fintype.elems, List.finRange_succ, List.map_cons, List.sum_cons, List.map_map]
  rfl

/-! ## Inequalities -/

theorem sum_le_sum (h : ∀ a, f a ≤ g a) : ∑ a, f a ≤ ∑ a, g a := ListSum.le _ h

theorem sum_nonneg (h : ∀ a, 0 ≤ f a) : 0 ≤ ∑ a, f a := by
  simpa using sum_le_sum h

theorem single_le_sum (h : ∀ a, 0 ≤ f a) (a : α) : f a ≤ ∑ b, f b := by
  classical
  rw [← sum_ite_eq a f]
  refine sum_le_sum fun b => ?_
  split
  · exact le_rfl
  · exact h b

theorem sum_lt_sum (h : ∀ a, f a ≤ g a) (a : α) (ha : f a < g a) : ∑ b, f b < ∑ b, g b := by
  rw [← sub_pos, ← sum_sub_distrib]
  exact lt_of_lt_of_le (sub_pos.mpr ha) (single_le_sum (fun b => sub_nonneg.mpr (h b)) a)

theorem sum_eq_zero_iff_of_nonneg (h : ∀ a, 0 ≤ f a) : ∑ a, f a = 0 ↔ ∀ a, f a = 0 :=
  ⟨fun hsum a => le_antisymm (hsum ▸ single_le_sum h a) (h a), sum_eq_zero⟩

theorem exists_lt_of_sum_lt (h : ∑ a, f a < ∑ a, g a) : ∃ a, f a < g a :=
  Classical.byContradiction fun hnone =>
    not_le.mpr h (sum_le_sum fun a => not_lt.mp fun ha => hnone ⟨a, ha⟩)

theorem abs_sum_le_sum_abs (f : α → K) : |∑ a, f a| ≤ ∑ a, |f a| := by
  refine abs_le.mpr ⟨?_, sum_le_sum fun a => le_abs_self (f a)⟩
  rw [← sum_neg_distrib]
  exact sum_le_sum fun a => neg_abs_le (f a)

end Bellman
