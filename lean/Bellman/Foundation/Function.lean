import Bellman.Foundation.OrderedField

/-!
# Functions: pointwise structure and iteration

Value functions are plain functions `S → K`, and action-value functions are `S → A → K`. This file
gives functions of any arity their pointwise `0`, `+`, `-`, `•` and `≤`. All of it holds by
definition, so a proof of `V ≤ W` starts with `intro s`.

## Definitions
* `iterate f n`, written `f^[n]`: the function `f` applied `n` times.
-/

namespace Bellman

/-! ## Pointwise operations -/

section Pointwise
variable {ι X K : Type}

instance [Zero X] : Zero (ι → X) := ⟨fun _ => 0⟩
instance [Add X] : Add (ι → X) := ⟨fun f g i => f i + g i⟩
instance [Sub X] : Sub (ι → X) := ⟨fun f g i => f i - g i⟩
instance [Neg X] : Neg (ι → X) := ⟨fun f i => -f i⟩
instance [SMul K X] : SMul K (ι → X) := ⟨fun c f i => c • f i⟩
instance [LE X] : LE (ι → X) := ⟨fun f g => ∀ i, f i ≤ g i⟩

@[simp] theorem Pi.zero_apply [Zero X] (i : ι) : (0 : ι → X) i = 0 := rfl
@[simp, grind =] theorem Pi.add_apply [Add X] (f g : ι → X) (i : ι) : (f + g) i = f i + g i := rfl
@[simp, grind =] theorem Pi.sub_apply [Sub X] (f g : ι → X) (i : ι) : (f - g) i = f i - g i := rfl
@[simp, grind =] theorem Pi.neg_apply [Neg X] (f : ι → X) (i : ι) : (-f) i = -f i := rfl

@[simp, grind =]
theorem Pi.smul_apply [SMul K X] (c : K) (f : ι → X) (i : ι) : (c • f) i = c • f i := rfl

@[simp, grind =] theorem smul_eq_mul [OrderedField K] (a b : K) : a • b = a * b := rfl

theorem Pi.le_def [LE X] {f g : ι → X} : f ≤ g ↔ ∀ i, f i ≤ g i := Iff.rfl

instance [LE X] [Std.IsPreorder X] : Std.IsPreorder (ι → X) where
  le_refl f i := le_refl (f i)
  le_trans _ _ _ hfg hgh i := le_trans (hfg i) (hgh i)

instance [LE X] [Std.IsPartialOrder X] : Std.IsPartialOrder (ι → X) where
  le_antisymm _ _ hfg hgf := funext fun i => le_antisymm (hfg i) (hgf i)

end Pointwise

/-! ## Iteration -/

variable {X : Type} {f : X → X} {x y : X}

/-- The function `f` applied `n` times, written `f^[n]`. -/
def iterate (f : X → X) : Nat → X → X
  | 0, x => x
  | n + 1, x => f (iterate f n x)

@[inherit_doc] notation:max f "^[" n "]" => iterate f n

@[simp] theorem iterate_zero_apply (f : X → X) (x : X) : f^[0] x = x := rfl

@[simp] theorem iterate_one_apply (f : X → X) (x : X) : f^[1] x = f x := rfl

theorem iterate_succ_apply' (f : X → X) (n : Nat) (x : X) : f^[n + 1] x = f (f^[n] x) := rfl

theorem iterate_add_apply (f : X → X) (m n : Nat) (x : X) : f^[m + n] x = f^[m] (f^[n] x) := by
  induction m with
  | zero => rw [Nat.zero_add, iterate_zero_apply]
  | succ m ih => rw [Nat.add_right_comm, iterate_succ_apply', ih, iterate_succ_apply']

theorem iterate_succ_apply (f : X → X) (n : Nat) (x : X) : f^[n + 1] x = f^[n] (f x) :=
  iterate_add_apply f n 1 x

theorem iterate_fixed (h : f x = x) (n : Nat) : f^[n] x = x := by
  induction n with
  | zero => rfl
  | succ n ih => rw [iterate_succ_apply', ih, h]

variable [LE X]

/-- The iterates of a monotone map are monotone. -/
theorem iterate_mono (hf : ∀ {x y}, x ≤ y → f x ≤ f y) (h : x ≤ y) (n : Nat) :
    f^[n] x ≤ f^[n] y := by
  induction n with
  | zero => exact h
  | succ n ih => exact hf ih

variable [Std.IsPreorder X]

/-- If a monotone map raises `x`, then so does each of its iterates. -/
theorem le_iterate (hf : ∀ {x y}, x ≤ y → f x ≤ f y) (h : x ≤ f x) (n : Nat) : x ≤ f^[n] x := by
  induction n with
  | zero => exact le_rfl
  | succ n ih => exact le_trans h (hf ih)

/-- If a monotone map lowers `x`, then so does each of its iterates. -/
theorem iterate_le (hf : ∀ {x y}, x ≤ y → f x ≤ f y) (h : f x ≤ x) (n : Nat) : f^[n] x ≤ x := by
  induction n with
  | zero => exact le_rfl
  | succ n ih => exact le_trans (hf ih) h

end Bellman
