import Bellman.Foundation.Fintype
import Bellman.Foundation.OrderedField

/-!
# Maxima and minima over a finite type

## Definitions
* `iSup f`, written `⨆ a, f a`: the largest value of `f` (zero if the type is empty).
* `iInf f`, written `⨅ a, f a`: the smallest value.
* `argmax f`: the first point, in the order of the type's list, where `f` is largest.
* `span f`: the largest value minus the smallest.

## Main results
* `le_iSup`, `iSup_le` and `exists_eq_iSup` say all there is to know about a maximum.
* `abs_iSup_sub_iSup_le` is Exercise 3.1.
-/

namespace Bellman

variable {K α β : Type} [OrderedField K]

/-- The first point of `a :: l` where `f` is largest. -/
def argmaxFrom (f : α → K) (a : α) : List α → α
  | [] => a
  | b :: l => if f b ≤ f a then argmaxFrom f a l else argmaxFrom f b l

theorem le_argmaxFrom (f : α → K) (a : α) (l : List α) :
    ∀ b ∈ a :: l, f b ≤ f (argmaxFrom f a l) := by
  induction l generalizing a with
  | nil => simp [argmaxFrom]
  | cons c l ih =>
    simp only [List.forall_mem_cons, argmaxFrom] at ih ⊢
    split
    next hca => exact ⟨(ih a).1, le_trans hca (ih a).1, (ih a).2⟩
    next hca => exact ⟨le_trans (le_of_lt (not_le.mp hca)) (ih c).1, ih c⟩

variable [Fintype α] [Fintype β] {f g : α → K} {c : K}

/-- The largest value of `f`, written `⨆ a, f a`. It is zero if the type is empty. -/
def iSup (f : α → K) : K :=
  match (Fintype.elems : List α) with
  | [] => 0
  | a :: l => f (argmaxFrom f a l)

/-- The smallest value of `f`, written `⨅ a, f a`. It is zero if the type is empty. -/
def iInf (f : α → K) : K := -iSup fun a => -f a

/-- The first point where `f` is largest. -/
def argmax [Nonempty α] (f : α → K) : α :=
  argmaxFrom f (Fintype.elems.head Fintype.elems_ne_nil) Fintype.elems.tail

@[inherit_doc iSup] syntax "⨆ " Lean.explicitBinders ", " term:60 : term
@[inherit_doc iInf] syntax "⨅ " Lean.explicitBinders ", " term:60 : term

macro_rules
  | `(⨆ $binders, $body) => Lean.expandExplicitBinders ``iSup binders body
  | `(⨅ $binders, $body) => Lean.expandExplicitBinders ``iInf binders body

/-- Prints `iSup fun a => f a` as `⨆ a, f a`. -/
@[app_unexpander iSup] def iSup.unexpander : Lean.PrettyPrinter.Unexpander
  | `($_ fun $a:ident => $body) => `(⨆ $a:ident, $body)
  | `($_ fun ($a:ident : $type) => $body) => `(⨆ $a:ident : $type, $body)
  | _ => throw ()

/-- Prints `iInf fun a => f a` as `⨅ a, f a`. -/
@[app_unexpander iInf] def iInf.unexpander : Lean.PrettyPrinter.Unexpander
  | `($_ fun $a:ident => $body) => `(⨅ $a:ident, $body)
  | `($_ fun ($a:ident : $type) => $body) => `(⨅ $a:ident : $type, $body)
  | _ => throw ()

/-! ## The maximum -/

theorem le_apply_argmax [Nonempty α] (f : α → K) (a : α) : f a ≤ f (argmax f) := by
  apply le_argmaxFrom
  rw [List.cons_head_tail]
  exact Fintype.complete a

theorem apply_argmax [Nonempty α] (f : α → K) : f (argmax f) = ⨆ a, f a := by
  unfold iSup argmax
  split
  next h => exact absurd h Fintype.elems_ne_nil
  next h => simp only [h, List.head_cons, List.tail_cons]

theorem le_iSup (f : α → K) (a : α) : f a ≤ ⨆ b, f b :=
  have : Nonempty α := ⟨a⟩
  apply_argmax f ▸ le_apply_argmax f a

theorem le_iSup_of_le (a : α) (h : c ≤ f a) : c ≤ ⨆ b, f b := le_trans h (le_iSup f a)

theorem iSup_congr (h : ∀ a, f a = g a) : ⨆ a, f a = ⨆ a, g a := congrArg iSup (funext h)

theorem iInf_congr (h : ∀ a, f a = g a) : ⨅ a, f a = ⨅ a, g a := congrArg iInf (funext h)

theorem iInf_le (f : α → K) (a : α) : ⨅ b, f b ≤ f a := by
  simpa only [neg_neg, iInf] using neg_le_neg (le_iSup (fun b => -f b) a)

theorem iSup_neg (f : α → K) : ⨆ a, -f a = -⨅ a, f a := (neg_neg _).symm

theorem iInf_neg (f : α → K) : ⨅ a, -f a = -⨆ a, f a := by simp only [iInf, neg_neg]

variable [Nonempty α]

/-- The maximum is attained. -/
theorem exists_eq_iSup (f : α → K) : ∃ a, f a = ⨆ b, f b := ⟨argmax f, apply_argmax f⟩

theorem iSup_le (h : ∀ a, f a ≤ c) : ⨆ a, f a ≤ c := apply_argmax f ▸ h (argmax f)

theorem iSup_lt (h : ∀ a, f a < c) : ⨆ a, f a < c := apply_argmax f ▸ h (argmax f)

theorem iSup_le_iff : ⨆ a, f a ≤ c ↔ ∀ a, f a ≤ c :=
  ⟨fun h a => le_trans (le_iSup f a) h, iSup_le⟩

theorem iSup_lt_iff : ⨆ a, f a < c ↔ ∀ a, f a < c :=
  ⟨fun h a => lt_of_le_of_lt (le_iSup f a) h, iSup_lt⟩

theorem iSup_eq_of_forall_le {a : α} (h : ∀ b, f b ≤ f a) : ⨆ b, f b = f a :=
  le_antisymm (iSup_le h) (le_iSup f a)

theorem iSup_mono (h : ∀ a, f a ≤ g a) : ⨆ a, f a ≤ ⨆ a, g a :=
  iSup_le fun a => le_iSup_of_le a (h a)

@[simp] theorem iSup_const (c : K) : ⨆ _ : α, c = c := (apply_argmax fun _ : α => c).symm

/-- A monotone map commutes with the maximum. -/
theorem map_iSup {φ : K → K} (hφ : ∀ x y, x ≤ y → φ x ≤ φ y) (f : α → K) :
    φ (⨆ a, f a) = ⨆ a, φ (f a) := by
  rw [← apply_argmax f]
  exact (iSup_eq_of_forall_le fun a => hφ _ _ (le_apply_argmax f a)).symm

theorem iSup_add (f : α → K) (c : K) : (⨆ a, f a) + c = ⨆ a, f a + c :=
  map_iSup (φ := (· + c)) (fun _ _ h => add_le_add h le_rfl) f

theorem add_iSup (c : K) (f : α → K) : c + (⨆ a, f a) = ⨆ a, c + f a :=
  map_iSup (φ := (c + ·)) (fun _ _ h => add_le_add le_rfl h) f

theorem iSup_sub (f : α → K) (c : K) : (⨆ a, f a) - c = ⨆ a, f a - c := by
  simp only [sub_eq_add_neg, iSup_add]

theorem mul_iSup (hc : 0 ≤ c) (f : α → K) : c * (⨆ a, f a) = ⨆ a, c * f a :=
  map_iSup (φ := (c * ·)) (fun _ _ h => mul_le_mul_of_nonneg_left h hc) f

theorem iSup_add_le (f g : α → K) : ⨆ a, f a + g a ≤ (⨆ a, f a) + ⨆ a, g a :=
  iSup_le fun a => add_le_add (le_iSup f a) (le_iSup g a)

theorem iSup_comm [Nonempty β] (f : α → β → K) : ⨆ a, ⨆ b, f a b = ⨆ b, ⨆ a, f a b := by
  apply le_antisymm
  · exact iSup_le fun a => iSup_mono fun b => le_iSup (f · b) a
  · exact iSup_le fun b => iSup_mono fun a => le_iSup (f a) b

/-! ## The minimum -/

/-- The minimum is attained. -/
theorem exists_eq_iInf (f : α → K) : ∃ a, f a = ⨅ b, f b :=
  ⟨argmax fun a => -f a, by rw [iInf, ← apply_argmax, neg_neg]⟩

theorem le_iInf (h : ∀ a, c ≤ f a) : c ≤ ⨅ a, f a :=
  have ⟨a, ha⟩ := exists_eq_iInf f
  ha ▸ h a

theorem lt_iInf (h : ∀ a, c < f a) : c < ⨅ a, f a :=
  have ⟨a, ha⟩ := exists_eq_iInf f
  ha ▸ h a

theorem le_iInf_iff : c ≤ ⨅ a, f a ↔ ∀ a, c ≤ f a :=
  ⟨fun h a => le_trans h (iInf_le f a), le_iInf⟩

theorem iInf_mono (h : ∀ a, f a ≤ g a) : ⨅ a, f a ≤ ⨅ a, g a :=
  le_iInf fun a => le_trans (iInf_le f a) (h a)

@[simp] theorem iInf_const (c : K) : ⨅ _ : α, c = c := by rw [iInf, iSup_const, neg_neg]

theorem iInf_le_iSup (f : α → K) : ⨅ a, f a ≤ ⨆ a, f a := apply_argmax f ▸ iInf_le f (argmax f)

/-! ## Differences of maxima -/

theorem iSup_sub_iSup_le (f g : α → K) : (⨆ a, f a) - (⨆ a, g a) ≤ ⨆ a, f a - g a := by
  obtain ⟨a, ha⟩ := exists_eq_iSup f
  have hg : g a ≤ ⨆ b, g b := le_iSup g a
  exact le_iSup_of_le a (by grind)

theorem iInf_le_iSup_sub_iSup (f g : α → K) : ⨅ a, f a - g a ≤ (⨆ a, f a) - ⨆ a, g a := by
  obtain ⟨a, ha⟩ := exists_eq_iSup g
  have hf : f a ≤ ⨆ b, f b := le_iSup f a
  exact le_trans (iInf_le _ a) (by grind)

/-- **Exercise 3.1.** Two maxima differ by at most the largest difference. -/
theorem abs_iSup_sub_iSup_le (f g : α → K) : |(⨆ a, f a) - ⨆ a, g a| ≤ ⨆ a, |f a - g a| := by
  refine abs_sub_le_iff.mpr ⟨?_, ?_⟩
  · calc (⨆ a, f a) - (⨆ a, g a)
      _ ≤ ⨆ a, f a - g a := iSup_sub_iSup_le f g
      _ ≤ ⨆ a, |f a - g a| := iSup_mono fun a => le_abs_self _
  · calc (⨆ a, g a) - (⨆ a, f a)
      _ ≤ ⨆ a, g a - f a := iSup_sub_iSup_le g f
      _ ≤ ⨆ a, |g a - f a| := iSup_mono fun a => le_abs_self _
      _ = ⨆ a, |f a - g a| := iSup_congr fun a => abs_sub_comm _ _

theorem abs_iSup_le (h : ∀ a, |f a| ≤ c) : |⨆ a, f a| ≤ c := apply_argmax f ▸ h (argmax f)

/-! ## The span -/

/-- The largest value of `f` minus its smallest. -/
def span (f : α → K) : K := (⨆ a, f a) - ⨅ a, f a

theorem span_nonneg (f : α → K) : 0 ≤ span f := sub_nonneg.mpr (iInf_le_iSup f)

omit [Nonempty α] in
theorem sub_le_span (f : α → K) (a b : α) : f a - f b ≤ span f := by
  rw [span, sub_eq_add_neg, sub_eq_add_neg]
  exact add_le_add (le_iSup f a) (neg_le_neg (iInf_le f b))

theorem span_le (h : ∀ a b, f a - f b ≤ c) : span f ≤ c := by
  obtain ⟨a, ha⟩ := exists_eq_iSup f
  obtain ⟨b, hb⟩ := exists_eq_iInf f
  rw [span, ← ha, ← hb]
  exact h a b

end Bellman
