import Bellman.MDP.Operators

/-!
# Blackwell's condition

`B` and `B_π` keep order, and turn a shift by `c` into a shift by `γ c`. Together: if `V ≤ W + c`
then `F V ≤ F W + γ c`. This one-sided property is stronger than being a contraction, and all the
residual and span bounds follow from it, in any ordered field and without taking a limit.

## Definitions
* `Blackwell γ F`: the property above, for `0 ≤ γ < 1`.

## Main results
* `Blackwell.span_sub_le`: `F` is a contraction for the span.
* `Blackwell.le_add_div`: the comparison principle.
* `Blackwell.fixedPoint_le`, `Blackwell.le_fixedPoint`: MacQueen's bounds on the fixed point.
* `MDP.blackwell_bellman`, `MDP.blackwell_bellmanPolicy`: `B` and `B_π` have the property.
-/

namespace Bellman

variable {K S A : Type} [OrderedField K]

/-- A lead of at most `c` in every state becomes a lead of at most `γ c`. -/
structure Blackwell (γ : K) (F : (S → K) → S → K) : Prop where
  nonneg : 0 ≤ γ
  lt_one : γ < 1
  le_add : ∀ {V W : S → K} {c : K}, (∀ s, V s ≤ W s + c) → ∀ s, F V s ≤ F W s + γ * c

namespace Blackwell

variable {γ c : K} {F : (S → K) → S → K} {V W p : S → K}

theorem iterate_le_add (h : Blackwell γ F) (hVW : ∀ s, V s ≤ W s + c) (n : Nat) (s : S) :
    F^[n] V s ≤ F^[n] W s + γ ^ n * c := by
  induction n generalizing s with
  | zero => simpa using hVW s
  | succ n ih =>
    rw [pow_succ', mul_assoc]
    exact h.le_add ih s

variable [Fintype S]

theorem sub_le_mul_iSup (h : Blackwell γ F) (V W : S → K) (s : S) :
    F V s - F W s ≤ γ * ⨆ t, V t - W t := by
  have hlead (t : S) : V t ≤ W t + ⨆ u, V u - W u := by
    have := le_iSup (fun u => V u - W u) t
    grind
  have := h.le_add hlead s
  grind

theorem mul_iInf_le_sub (h : Blackwell γ F) (V W : S → K) (s : S) :
    γ * (⨅ t, V t - W t) ≤ F V s - F W s := by
  have hlead (t : S) : W t ≤ V t + -⨅ u, V u - W u := by
    have := iInf_le (fun u => V u - W u) t
    grind
  have := h.le_add hlead s
  grind

variable [Nonempty S]

/-- `F` shrinks the span of a difference by the factor `γ`. -/
theorem span_sub_le (h : Blackwell γ F) (V W : S → K) : span (F V - F W) ≤ γ * span (V - W) := by
  refine span_le fun s t => ?_
  have hupper := h.sub_le_mul_iSup V W s
  have hlower := h.mul_iInf_le_sub V W t
  show F V s - F W s - (F V t - F W t) ≤ γ * ((⨆ u, V u - W u) - ⨅ u, V u - W u)
  grind

/-- The comparison principle. Look at the state where `V` is furthest above `W`. -/
theorem le_add_div (h : Blackwell γ F) (hgap : ∀ s, (V s - F V s) - (W s - F W s) ≤ c) (s : S) :
    V s ≤ W s + c / (1 - γ) := by
  obtain ⟨worst, hworst⟩ := exists_eq_iSup fun t => V t - W t
  have hlead : (⨆ t, V t - W t) ≤ c / (1 - γ) := by
    rw [le_div_iff (sub_pos.mpr h.lt_one)]
    have := h.sub_le_mul_iSup V W worst
    have := hgap worst
    grind
  have := le_trans (le_iSup (fun t => V t - W t) s) hlead
  grind

/-- If `F` raises `V` by at most `c`, the fixed point is at most `c / (1 - γ)` above `V`. -/
theorem fixedPoint_le_add (h : Blackwell γ F) (hp : F p = p) (hV : ∀ s, F V s ≤ V s + c) (s : S) :
    p s ≤ V s + c / (1 - γ) :=
  h.le_add_div (fun t => by grind) s

/-- If `F` raises `V` by at least `c`, the fixed point is at least `c / (1 - γ)` above `V`. -/
theorem add_le_fixedPoint (h : Blackwell γ F) (hp : F p = p) (hV : ∀ s, V s + c ≤ F V s) (s : S) :
    V s + c / (1 - γ) ≤ p s := by
  have : V s ≤ p s + -c / (1 - γ) := h.le_add_div (fun t => by grind) s
  grind

/-- MacQueen's upper bound. -/
theorem fixedPoint_le (h : Blackwell γ F) (hp : F p = p) (V : S → K) (s : S) :
    p s ≤ F V s + γ / (1 - γ) * ⨆ t, F V t - V t := by
  have hnext (t : S) : F (F V) t ≤ F V t + γ * ⨆ u, F V u - V u := by
    have := h.sub_le_mul_iSup (F V) V t
    grind
  have := h.fixedPoint_le_add hp hnext s
  grind

/-- MacQueen's lower bound. -/
theorem le_fixedPoint (h : Blackwell γ F) (hp : F p = p) (V : S → K) (s : S) :
    F V s + γ / (1 - γ) * (⨅ t, F V t - V t) ≤ p s := by
  have hnext (t : S) : F V t + γ * (⨅ u, F V u - V u) ≤ F (F V) t := by
    have := h.mul_iInf_le_sub (F V) V t
    grind
  have := h.add_le_fixedPoint hp hnext s
  grind

end Blackwell

namespace MDP

variable [Fintype S] [Fintype A] (M : MDP K S A) [M.IsDiscounted] {π : S → A → K}

theorem blackwell_bellman [Nonempty A] : Blackwell M.γ M.bellman where
  nonneg := M.γ_nonneg
  lt_one := M.γ_lt_one
  le_add hlead s := by
    rw [← M.bellman_add_const]
    exact M.bellman_mono hlead s

theorem blackwell_bellmanPolicy (hπ : IsPolicy π) : Blackwell M.γ (M.bellmanPolicy π) where
  nonneg := M.γ_nonneg
  lt_one := M.γ_lt_one
  le_add hlead s := by
    rw [← M.bellmanPolicy_add_const hπ]
    exact M.bellmanPolicy_mono hπ hlead s

end MDP

end Bellman
