import Bellman.MDP.Occupancy

/-!
# The laws of the normal form

`Tools.Normal` rewrites statements into the normal form that the z3 encoding uses, and each of its
steps is one of these laws. It applies them without elaboration, so it relies on the order of their
arguments. Equations between statements are written with `=`.
-/

namespace Bellman.Replay

/-! ## Logic -/

section Logic

theorem congr₂ {α β γ : Type} (f : α → β → γ) (a a' : α) (b b' : β) (ha : a = a') (hb : b = b') :
    f a b = f a' b' := by
  rw [ha, hb]

variable (p q : Prop)

theorem not_not_eq : (¬ ¬ p) = p := by grind
theorem or_eq : (p ∨ q) = ¬ (¬ p ∧ ¬ q) := by grind
theorem imp_eq : (p → q) = ¬ (p ∧ ¬ q) := by grind
theorem iff_eq : (p ↔ q) = ((p → q) ∧ (p ∨ ¬ q)) := by grind
theorem prop_eq : (p = q) = (p ↔ q) := by grind

theorem ite_prop_eq (c : Prop) [Decidable c] : (if c then p else q) = ((c → p) ∧ (c ∨ q)) := by
  grind

variable {α β : Type}

theorem exists_eq (P : α → Prop) : (∃ a, P a) = ¬ ∀ a, ¬ P a := by grind
theorem forall_const_eq (h : Nonempty α) : (∀ _ : α, p) = p := propext ⟨h.elim, fun hp _ => hp⟩
theorem forall_congr_eq (P Q : α → Prop) (h : ∀ a, P a = Q a) : (∀ a, P a) = ∀ a, Q a := by grind
theorem function_eq (f g : α → β) : (f = g) = ∀ a, f a = g a := propext funext_iff
theorem comm_eq (a b : α) : (a = b) = (b = a) := propext eq_comm

end Logic

variable {K : Type} [OrderedField K]

/-! ## Comparisons -/

theorem le_eq (a b : K) : (a ≤ b) = (0 ≤ b - a) := by grind
theorem lt_eq (a b : K) : (a < b) = ¬ 0 ≤ a - b := by grind
theorem eq_eq (a b : K) : (a = b) = (b - a = 0) := by grind
theorem zero_eq_neg (a : K) : (a = 0) = (-a = 0) := by grind
theorem nonneg_eq_false (a : K) (h : 0 < -a) : (0 ≤ a) = False := by grind
theorem zero_eq_false (a : K) (h : 0 < a) : (a = 0) = False := by grind

/-! ## Natural numbers -/

theorem nat_le_eq (m n : Nat) : (m ≤ n) = ((m : K) ≤ n) :=
  propext ⟨natCast_le_natCast, fun h => Nat.le_of_not_lt fun hnm =>
    not_le.mpr (natCast_lt_natCast hnm) h⟩

theorem nat_lt_eq (m n : Nat) : (m < n) = ((m : K) < n) := by
  rw [← Nat.not_le, nat_le_eq (K := K), not_le]

theorem nat_eq_of_cast (m n : Nat) (h : (m : K) = n) : m = n := by
  apply Nat.le_antisymm <;> rw [nat_le_eq (K := K), h] <;> exact le_rfl

theorem nat_eq_eq (m n : Nat) : (m = n) = ((m : K) = n) :=
  propext ⟨congrArg _, nat_eq_of_cast m n⟩

theorem cast_num (n : Nat) : (n : K) = OfNat.ofNat n :=
  (Lean.Grind.Semiring.ofNat_eq_natCast n).symm

theorem cast_sub (m n k : Nat) (h : (m : K) = (k + n : Nat)) : ((m - n : Nat) : K) = k := by
  rw [nat_eq_of_cast _ _ h, Nat.add_sub_cancel]

/-! ## Indicators and other operations -/

open Classical in
/-- One if `p` holds, and zero otherwise. -/
noncomputable def indicator (p : Prop) : K := if p then 1 else 0

theorem indicator_true : (indicator True : K) = 1 := by simp [indicator]
theorem indicator_false : (indicator False : K) = 0 := by simp [indicator]

theorem indicator_not (p : Prop) : (indicator (¬ p) : K) = 1 - indicator p := by
  by_cases hp : p <;> simp [indicator, hp]

theorem indicator_pow (p : Prop) (k : Nat) : (indicator p : K) ^ (k + 1) = indicator p := by
  by_cases hp : p <;> simp [indicator, hp, pow_succ]

theorem indicator_cases_eq (P : K → Prop) (p : Prop) :
    P (indicator p) = ((p → P 1) ∧ (p ∨ P 0)) := by
  by_cases hp : p <;> simp [indicator, hp]

theorem ite_eq (p : Prop) [Decidable p] (x y : K) :
    (if p then x else y) = indicator p * x + (1 - indicator p) * y := by
  by_cases hp : p <;> simp [indicator, hp]

theorem max_eq (x y : K) : max x y = (x + y + |x - y|) / 2 := by grind
theorem min_eq (x y : K) : min x y = (x + y - |x - y|) / 2 := by grind
theorem abs_eq_abs_neg (x : K) : |x| = |(-x)| := (abs_neg x).symm
theorem inv_eq (x y : K) (h : x * y = 1) : x⁻¹ = y := by grind

/-! ## Signs -/

theorem num_nonneg (n : Nat) : (0 : K) ≤ OfNat.ofNat n := cast_num (K := K) n ▸ natCast_nonneg n

theorem num_pos (n : Nat) : (0 : K) < OfNat.ofNat (n + 1) :=
  cast_num (K := K) (n + 1) ▸ natCast_pos n.succ_pos

theorem indicator_nonneg (p : Prop) : (0 : K) ≤ indicator p := by grind [indicator]

theorem even_pow_nonneg (x : K) (k : Nat) : 0 ≤ x ^ (2 * k) :=
  pow_mul x 2 k ▸ pow_nonneg (sq_nonneg x) k

theorem nonneg_of_eq (x y : K) (h : x = y) (hy : 0 ≤ y) : 0 ≤ x := h ▸ hy
theorem pos_of_eq (x y : K) (h : x = y) (hy : 0 < y) : 0 < x := h ▸ hy

/-! ## Linear arithmetic -/

theorem neg_pos_of_not_nonneg (x : K) (h : ¬ 0 ≤ x) : 0 < -x := by grind
theorem add_pos_left (x y : K) (hx : 0 < x) (hy : 0 ≤ y) : 0 < x + y := by grind
theorem add_pos_right (x y : K) (hx : 0 ≤ x) (hy : 0 < y) : 0 < x + y := by grind
theorem mul_nonneg_of_eq_zero (x y : K) (hy : y = 0) : 0 ≤ x * y := by simp [hy]
theorem zero_cases (x : K) : x = 0 ∨ 0 < x ∨ x < 0 := by grind
theorem abs_bounds (x : K) : x ≤ |x| ∧ -x ≤ |x| := by grind
theorem abs_cases (x : K) : |x| ≤ x ∨ |x| ≤ -x := by grind

theorem indicator_of_true (p : Prop) (h : p) : (indicator p : K) - 1 = 0 := by simp [indicator, h]
theorem indicator_of_false (p : Prop) (h : ¬ p) : (indicator p : K) = 0 := by simp [indicator, h]

theorem indicator_cases (p : Prop) (x : K) :
    (p → indicator p * x = x) ∧ (¬ p → indicator p * x = 0) := by
  by_cases hp : p <;> simp [indicator, hp]

/-! ## Sums and maxima -/

variable {α : Type} [Fintype α]

theorem iSup_nonneg (f : α → K) (hα : Nonempty α) (h : ∀ a, 0 ≤ f a) : 0 ≤ ⨆ a, f a :=
  hα.elim fun a => le_iSup_of_le a (h a)

theorem sum_linear (c u v : K) (f g : α → K) (hf : sum f = u) (hg : sum g = v) :
    ∑ a, (c * f a + g a) = c * u + v := by
  rw [sum_add_distrib, ← mul_sum, ← hf, ← hg]

theorem sum_weight (μ : α → K) (c : K) (h : IsDist μ) : ∑ a, μ a * c = c := h.sum_mul_const c

theorem sum_indicator_left (f : α → K) (b : α) : ∑ a, indicator (a = b) * f a = f b := by
  rw [sum_eq_single b fun a hab => by simp [indicator, hab]]
  simp [indicator]

theorem sum_indicator_right (f : α → K) (b : α) : ∑ a, indicator (b = a) * f a = f b := by
  simp only [comm_eq b, sum_indicator_left]

/-! ## Distributions, as the claim language defines them -/

variable {β : Type} [Fintype β]

theorem isDist_eq (μ : α → K) : IsDist μ = ((∀ a, 0 ≤ μ a) ∧ ∑ a, μ a = 1) := propext isDist_iff

omit [Fintype α] in
theorem isPolicy_eq (π : α → β → K) :
    IsPolicy π = ((∀ s a, 0 ≤ π s a) ∧ ∀ s, ∑ a, π s a = 1) := by
  simp only [IsPolicy, isDist_iff, forall_and]

omit [Fintype β] in
theorem isKernel_eq (P : α → β → α → K) :
    IsKernel P = ((∀ s a t, 0 ≤ P s a t) ∧ ∀ s a, ∑ t, P s a t = 1) := by
  simp only [IsKernel, isDist_iff, forall_and]

/-! ## Value functions -/

theorem occupancy_nonneg (hK : Complete K) (M : MDP K α β) (π : α → β → K) (hM : M.IsDiscounted)
    (hπ : IsPolicy π) (s t : α) : 0 ≤ M.occupancy π s t :=
  M.occupancy_nonneg hπ s t

theorem qvalue_unfold (hK : Complete K) (M : MDP K α β) (π : α → β → K) (hM : M.IsDiscounted)
    (hπ : IsPolicy π) (s : α) (a : β) : M.qvalue π s a = M.lookahead (M.value π) s a := by
  rw [M.qvalue_eq_lookahead hπ]

end Bellman.Replay
