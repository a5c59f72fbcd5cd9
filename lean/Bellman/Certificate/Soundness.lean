import Bellman.Certificate.Model
import Bellman.Certificate.Sandwich

/-!
# The checker is sound

## Definitions
* `c.Correct`: the model is an MDP, and the certificate's two bounds are true of it.

## Main results
* `check_sound` (C1): bytes that `check` accepts are a correct certificate.
-/

namespace Bellman.Certificate
open Real (ofRat)

/-- What a certificate claims. -/
structure Correct (c : Certificate) : Prop where
  states_pos : 0 < c.states
  actions_pos : 0 < c.actions
  /-- Every pair of every state is one of the model's actions. -/
  pairCount_le : ∀ s < c.states, c.pairCount s ≤ c.actions
  isStochastic : c.model.IsStochastic
  γ_nonneg : 0 ≤ c.model.γ
  γ_lt_one : c.model.γ < 1
  isPolicy : IsPolicy c.statedPolicy
  error_le : ∀ s, |c.statedValues s - c.model.optimalValue s| ≤ ofRat c.errorBound
  loss_le : ∀ s, c.model.optimalValue s - c.model.value c.statedPolicy s ≤ ofRat c.lossBound

variable {c : Certificate}

theorem Verified.dominates {s : Nat} (h : c.Verified s) (a : Nat) :
    c.Dominates 1 c.upper s (c.pair s a) :=
  h.upper _ (by have := h.policy_lt; omega)

/-- `B U ≤ U`, for one action. -/
theorem Verified.lookahead_upper_le {s : Fin c.states} (h : c.Verified s) (a : Fin c.actions) :
    c.model.lookahead (fun t => ofRat (c.level c.upper t)) s a ≤ ofRat (c.level c.upper s) := by
  have hpair := h.dominates a
  rw [lookahead_model hpair, Real.ofRat_le_ofRat, mean, div_le_iff hpair.mass_pos, Rat.mul_comm]
  simpa only [Rat.one_mul] using hpair.le

/-- `L ≤ B_π L`, for the policy's action. -/
theorem Verified.le_lookahead_lower {s : Fin c.states} (h : c.Verified s) {a : Fin c.actions}
    (ha : a = c.policy.get s) :
    ofRat (-c.level c.lower s) ≤ c.model.lookahead (fun t => ofRat (-c.level c.lower t)) s a := by
  have hpair : c.Dominates (-1) c.lower s (c.pair s a) := by
    have hlt := h.policy_lt
    rw [pair, ha, Nat.min_eq_left (by omega)]
    exact h.lower
  rw [lookahead_model hpair (-c.level c.lower ·), Real.ofRat_le_ofRat, mean,
    le_div_iff hpair.mass_pos]
  generalize c.pair s a = k at *
  have hflip : (fun i => c.reward k i + c.γ * -c.level c.lower (c.next.get i))
      = fun i => -1 * (-1 * c.reward k i + c.γ * c.level c.lower (c.next.get i)) + 0 :=
    funext fun i => by grind
  have hle := hpair.le
  rw [hflip, weighted_mul_add]
  clear hflip
  grind

theorem correct_of_accepts (h : c.accepts) : c.Correct := by
  have hc := inRange_of_accepts h
  have hstate (s : Fin c.states) : c.Verified s := verified_of_accepts h s.isLt
  let d (s : Fin c.states) : Fin c.actions :=
    ⟨c.policy.get s, Nat.lt_of_lt_of_le (hstate s).policy_lt (hstate s).pairCount_le⟩
  let first : Fin c.states := ⟨0, hc.states_pos⟩
  have : Nonempty (Fin c.states) := ⟨first⟩
  have : Nonempty (Fin c.actions) := ⟨d first⟩
  have hdet : c.statedPolicy = ofDet d := by
    funext s a
    simp only [statedPolicy, ofDet, Fin.ext_iff, d]
  have hπ : IsPolicy c.statedPolicy := hdet ▸ isPolicy_ofDet d
  have hT : c.model.IsStochastic := ⟨fun s a => isDist_model_T hc ((hstate s).dominates a)⟩
  have h0 : 0 ≤ c.model.γ := Real.ofRat_le_ofRat.mpr hc.γ_nonneg
  have h1 : c.model.γ < 1 := Real.ofRat_lt_ofRat.mpr hc.γ_lt_one
  obtain ⟨hlower, hbest, hupper⟩ := c.model.sandwich h0 h1 hπ
    (U := fun t => ofRat (c.level c.upper t)) (L := fun t => ofRat (-c.level c.lower t))
    (fun s => iSup_le (hstate s).lookahead_upper_le)
    (fun s => by
      rw [hdet, MDP.bellmanPolicy_ofDet]
      exact (hstate s).le_lookahead_lower rfl)
  refine ⟨hc.states_pos, (d first).pos, fun s hs => (hstate ⟨s, hs⟩).pairCount_le, hT, h0, h1, hπ,
    fun s => ?_, fun s => ?_⟩
  · have habove := Real.ofRat_le_ofRat.mpr (hstate s).upper_le
    have hbelow := Real.ofRat_le_ofRat.mpr (hstate s).lower_le
    have hL := le_trans (hlower s) (hbest s)
    have hU := hupper s
    simp only [Rat.neg_mul, Rat.one_mul, Real.ofRat_add, Real.ofRat_neg] at habove hbelow hL hU
    rw [statedValues, abs_sub_le_iff]
    grind only
  · have hgap := Real.ofRat_le_ofRat.mpr (hstate s).gap_le
    have hL := hlower s
    have hU := hupper s
    simp only [Real.ofRat_add, Real.ofRat_neg] at hgap hL hU
    grind only

/-- **C1.** If `check` accepts some bytes, they are a certificate whose model is an MDP with
`0 ≤ γ < 1`, whose values are within its error bound of `V*`, and whose policy loses at most its
loss bound.

A user's model becomes `c.model` as follows.
* States keep their numbers, and one more is added: the end. A `done` outcome leads to it.
* The end and each terminal state get one action, which leads to the end and pays 0.
* Action `a` of a state is the `a`-th that it has. If it has too few, its last is repeated.
* Outcomes with one next state add their probabilities.
* Every transition pays the expected reward of its state and action. -/
theorem check_sound {bytes : ByteArray} (h : check bytes) :
    ∃ c, parse bytes = some c ∧ c.Correct := by
  obtain ⟨c, hparse, haccepts⟩ := (Option.any_eq_true _ _).mp h
  exact ⟨c, hparse, correct_of_accepts haccepts⟩

/-- **C1**, with `Correct` written out. -/
theorem bounds_of_check (bytes : ByteArray) (h : check bytes) :
    ∃ c, parse bytes = some c ∧
      c.model.IsStochastic ∧ 0 ≤ c.model.γ ∧ c.model.γ < 1 ∧ IsPolicy c.statedPolicy ∧
      (∀ s, |c.statedValues s - c.model.optimalValue s| ≤ ofRat c.errorBound) ∧
      ∀ s, c.model.optimalValue s - c.model.value c.statedPolicy s ≤ ofRat c.lossBound := by
  obtain ⟨c, hparse, hc⟩ := check_sound h
  exact ⟨c, hparse, hc.isStochastic, hc.γ_nonneg, hc.γ_lt_one, hc.isPolicy, hc.error_le, hc.loss_le⟩

end Bellman.Certificate
