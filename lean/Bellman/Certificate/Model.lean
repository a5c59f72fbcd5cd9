import Bellman.Certificate.Verified
import Bellman.MDP.Operators
import Bellman.Real.Complete

/-!
# The MDP of a certificate

## Definitions
* `c.model`: the certificate's sparse model, as an MDP over `ℝ`.
* `c.statedValues`, `c.statedPolicy`: its answer.

## Main results
* `isDist_model_T`: a pair that passed its test has a distribution of next states.
* `lookahead_model`: the library's lookahead is the checker's weighted mean.
-/

namespace Bellman

namespace Real

theorem ofRat_add (p q : Rat) : ofRat (p + q) = ofRat p + ofRat q := rfl

theorem ofRat_mul (p q : Rat) : ofRat (p * q) = ofRat p * ofRat q := rfl

theorem ofRat_neg (q : Rat) : ofRat (-q) = -ofRat q := rfl

theorem ofRat_sum {α : Type} [Fintype α] (f : α → Rat) : ofRat (∑ a, f a) = ∑ a, ofRat (f a) := by
  unfold sum
  induction (Fintype.elems : List α) with
  | nil => rfl
  | cons a rest ih => simp only [List.map_cons, List.sum_cons, ofRat_add, ih]

end Real

namespace Certificate
open Real (ofRat)

variable (c : Certificate)

/-- The pair for action `a` in state `s`. A state with too few pairs repeats its last. -/
def pair (s a : Nat) : Nat := c.firstPair.get s + min a (c.pairCount s - 1)

/-- The expectation of `f` over the outcomes of pair `k`. -/
def mean (k : Nat) (f : Nat → Rat) : Rat := c.weighted k f / c.weighted k fun _ => 1

/-- The probability that pair `k` leads to state `t`. Repeated outcomes add up. -/
def probability (k t : Nat) : Rat := c.mean k fun i => if c.next.get i = t then 1 else 0

/-- The MDP that a certificate describes. Each transition pays its pair's expected reward. -/
noncomputable def model : MDP ℝ (Fin c.states) (Fin c.actions) where
  T s a t := ofRat (c.probability (c.pair s a) t)
  R s a _ := ofRat (c.mean (c.pair s a) (c.reward (c.pair s a)))
  γ := ofRat c.γ

/-- The values that a certificate states. -/
def statedValues (s : Fin c.states) : ℝ := ofRat (c.values.get s)

/-- The policy that a certificate states. -/
def statedPolicy (s : Fin c.states) (a : Fin c.actions) : ℝ := if a = c.policy.get s then 1 else 0

variable {c} {sign : Rat} {evidence : Column} {s k : Nat}

/-- An expectation over states is one over outcomes. -/
theorem sum_probability_mul (h : c.Dominates sign evidence s k) (f : Nat → Rat) :
    ∑ t : Fin c.states, c.probability k t * f t = c.mean k fun i => f (c.next.get i) := by
  have hnext := h.next_lt
  simp only [probability, mean]
  generalize (c.weighted k fun _ => 1) = mass
  unfold weighted
  generalize List.range' (c.firstOutcome.get k) (c.outcomeCount k) = outcomes at *
  induction outcomes with
  | nil => simp
  | cons i rest ih =>
    obtain ⟨hfirst, hrest⟩ := List.forall_mem_cons.mp hnext
    have hsplit (x y : Rat) : (x + y) / mass = x / mass + y / mass := by grind
    simp only [List.map_cons, List.sum_cons, hsplit, Rat.add_mul]
    rw [sum_add_distrib, ih hrest, sum_eq_single (⟨_, hfirst⟩ : Fin c.states)]
    · grind
    · intro t hne
      have hother : c.next.get i ≠ t := fun heq => hne (Fin.ext heq.symm)
      simp [hother]

theorem probability_nonneg (hc : c.InRange) (k t : Nat) : 0 ≤ c.probability k t := by
  have hweighted (f : Nat → Rat) (hf : ∀ i, 0 ≤ f i) : 0 ≤ c.weighted k f := by
    unfold weighted
    induction List.range' (c.firstOutcome.get k) (c.outcomeCount k) with
    | nil => exact le_rfl
    | cons i rest ih =>
      exact add_nonneg (mul_nonneg (Numbers.get_nonneg hc.weights_nonneg i) (hf i)) ih
  exact div_nonneg (hweighted _ (by grind)) (hweighted _ fun _ => zero_le_one)

theorem isDist_model_T (hc : c.InRange) {s : Fin c.states} {a : Fin c.actions}
    (h : c.Dominates sign evidence s (c.pair s a)) : IsDist (c.model.T s a) := by
  refine ⟨fun t => Real.ofRat_le_ofRat.mpr (probability_nonneg hc _ _), ?_⟩
  have hone : c.mean (c.pair s a) (fun _ => 1) = 1 := by
    have hpos := h.mass_pos
    unfold mean
    grind
  have hsum := sum_probability_mul h fun _ => 1
  simp only [Rat.mul_one, hone] at hsum
  exact (Real.ofRat_sum _).symm.trans (congrArg ofRat hsum)

/-- The library's lookahead is a weighted mean over outcomes. -/
theorem lookahead_model {s : Fin c.states} {a : Fin c.actions}
    (h : c.Dominates sign evidence s (c.pair s a)) (V : Nat → Rat) :
    c.model.lookahead (fun t => ofRat (V t)) s a
      = ofRat (c.mean (c.pair s a) fun i => c.reward (c.pair s a) i + c.γ * V (c.next.get i)) := by
  simp only [MDP.lookahead, model, ← Real.ofRat_mul, ← Real.ofRat_add, ← Real.ofRat_sum]
  generalize c.pair s a = k at *
  rw [sum_probability_mul h fun t => c.mean k (c.reward k) + c.γ * V t]
  have hleft := c.weighted_mul_add k (fun i => V (c.next.get i)) c.γ (c.mean k (c.reward k))
  have hright : (c.weighted k fun i => c.reward k i + c.γ * V (c.next.get i))
      = c.weighted k (c.reward k) + c.γ * c.weighted k fun i => V (c.next.get i) := by
    simp only [weighted, ListSum.mul, ← ListSum.add, Rat.mul_add, mul_left_comm]
  have hmean : c.mean k (c.reward k) * (c.weighted k fun _ => 1) = c.weighted k (c.reward k) :=
    div_mul_cancel _ (ne_of_gt h.mass_pos)
  simp only [hmean, Rat.add_comm _ (c.mean k _), Rat.add_comm _ (c.weighted k _)] at hleft
  exact congrArg (fun total => ofRat (total / c.weighted k fun _ => 1)) (hleft.trans hright.symm)

end Certificate

end Bellman
