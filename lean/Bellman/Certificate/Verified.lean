import Bellman.Certificate.Rounding
import Bellman.Foundation.Sum

/-!
# What the checker's tests show

Whichever arithmetic passed a test, an exact inequality between rationals holds.

## Definitions
* `c.Dominates sign evidence s k`: pair `k` is valid, and its lookahead is within the evidence.
* `c.Verified s`: all that is known of state `s`.

## Main results
* `pairHoldsExactly_of_roughly`: fixed point accepts nothing that rationals refuse.
* `verified_of_accepts`: every state of an accepted certificate is `Verified`.
-/

namespace Bellman.Certificate

variable {c : Certificate} {sign : Rat} {evidence : Column} {s k : Nat}

theorem level_mul_scale (hc : c.InRange) (evidence : Column) (s : Nat) :
    c.level evidence s * c.scale = evidence.get s - c.offset :=
  div_mul_cancel _ (ne_of_gt hc.scale_pos)

theorem weighted_mul_add (k : Nat) (f : Nat → Rat) (a b : Rat) :
    c.weighted k (fun i => a * f i + b) = a * c.weighted k f + b * c.weighted k fun _ => 1 := by
  unfold weighted
  induction List.range' (c.firstOutcome.get k) (c.outcomeCount k) with
  | nil => simp
  | cons i rest ih =>
    simp only [List.map_cons, List.sum_cons, ih]
    grind

/-- The term of one outcome, as `pairHoldsRoughly` rounds it. -/
theorem term_le (hc : c.InRange) (k i : Nat) (hnext : c.next.get i < c.states) :
    c.scale * (sign * c.reward k i + c.γ * c.level evidence (c.next.get i))
        + (c.offset + c.offset * c.γ)
      ≤ (c.rewards.above (c.side sign evidence).rewards c.offset (if c.byOutcome then i else k)
        + (c.side sign evidence).discounted.getD (c.next.get i) 0 : Nat) := by
  have hentry : (c.side sign evidence).discounted.getD (c.next.get i) 0
      = mulDiv (evidence.get (c.next.get i)) c.γ.num.natAbs c.γ.den + 1 := by
    simp [side, hnext]
  have hreward : c.offset + c.reward k i * (sign * c.scale) ≤
      c.rewards.above (c.side sign evidence).rewards c.offset (if c.byOutcome then i else k) :=
    c.rewards.le_above _ _ _
  have hvalue := (mulDiv_bounds hc.γ_nonneg (evidence.get (c.next.get i))).2
  have hlevel := congrArg (c.γ * ·) (level_mul_scale hc evidence (c.next.get i))
  rw [hentry, Rat.natCast_add, Rat.natCast_add]
  clear hentry
  grind

/-- Fixed point accepts nothing that rationals refuse. -/
theorem pairHoldsExactly_of_roughly (hc : c.InRange)
    (hnext : ∀ i, c.firstOutcome.get k ≤ i → i < c.firstOutcome.get k + c.outcomeCount k →
      c.next.get i < c.states)
    (h : c.pairHoldsRoughly (c.side sign evidence) s k) : c.pairHoldsExactly sign evidence s k := by
  have hunit : (0 : Rat) < 10 ^ 18 := by decide +kernel
  obtain ⟨hpos, hle⟩ := sum_le_of_meanAtMost (w := fun i => c.weights.get i * 10 ^ 18)
    (x := fun i => c.scale * (sign * c.reward k i + c.γ * c.level evidence (c.next.get i))
      + (c.offset + c.offset * c.γ))
    (fun i => c.weights.floor_bounds
      (mul_nonneg (Numbers.get_nonneg hc.weights_nonneg i) (le_of_lt hunit)))
    (fun i hlow hhigh => by
      have hterm := term_le (sign := sign) (evidence := evidence) hc k i (hnext i hlow hhigh)
      cases hby : c.byOutcome <;> simpa only [hby, if_true, if_false, reduceCtorEq] using hterm) h
  have hscaled (f : Nat → Rat) :
      ((List.range' (c.firstOutcome.get k) (c.outcomeCount k)).map
        fun i => c.weights.get i * 10 ^ 18 * f i).sum = 10 ^ 18 * c.weighted k f := by
    rw [weighted, ListSum.mul]
    simp only [Rat.mul_comm _ (10 ^ 18), Rat.mul_assoc]
  have hmass := hscaled fun _ => 1
  simp only [Rat.mul_one] at hmass
  rw [hmass] at hpos hle
  rw [hscaled, weighted_mul_add, Rat.natCast_add] at hle
  simp only [pairHoldsExactly, Bool.and_eq_true, decide_eq_true_eq]
  simp only [side] at hle
  clear hmass hscaled hnext h
  generalize c.weighted k (fun _ => 1) = mass at *
  generalize c.weighted k _ = total at *
  have hmass : 0 < mass := by grind
  have hoffset := mul_le_mul_of_nonneg_left (mulDiv_bounds hc.γ_nonneg c.offset).1 (le_of_lt hmass)
  refine ⟨hmass, le_of_mul_le_mul_right ?_ hc.scale_pos⟩
  rw [Rat.mul_assoc, level_mul_scale hc]
  grind

/-- Pair `k` is a distribution on states, and its signed lookahead is at most the evidence at `s`.
Both sides of that are multiplied by the pair's weight. -/
structure Dominates (c : Certificate) (sign : Rat) (evidence : Column) (s k : Nat) : Prop where
  next_lt : ∀ i ∈ List.range' (c.firstOutcome.get k) (c.outcomeCount k), c.next.get i < c.states
  mass_pos : 0 < c.weighted k fun _ => 1
  le : (c.weighted k fun i => sign * c.reward k i + c.γ * c.level evidence (c.next.get i))
    ≤ (c.weighted k fun _ => 1) * c.level evidence s

theorem lt_states_of_pos (h : 0 < (c.side sign evidence).discounted.getD s 0) : s < c.states := by
  refine Decidable.byContradiction fun hout => ?_
  simp [side, hout] at h

theorem dominates_of_pairHolds (hc : c.InRange) (h : c.pairHolds (c.side sign evidence) s k) :
    c.Dominates sign evidence s k := by
  simp only [pairHolds, Bool.and_eq_true, Bool.or_eq_true] at h
  have hnext i hlow hhigh := lt_states_of_pos (of_decide_eq_true (of_allFrom h.1.2 i hlow hhigh))
  have hexact : c.pairHoldsExactly sign evidence s k :=
    h.2.elim (pairHoldsExactly_of_roughly hc hnext) id
  simp only [pairHoldsExactly, Bool.and_eq_true, decide_eq_true_eq] at hexact
  exact ⟨fun i hi => (List.mem_range'_1.mp hi).elim (hnext i), hexact.1, hexact.2⟩

theorem level_le_of_valueHolds (hc : c.InRange) (h : c.valueHolds (c.side sign evidence) s) :
    c.level evidence s ≤ sign * c.values.get s + c.errorBound := by
  simp only [valueHolds, Bool.or_eq_true, decide_eq_true_eq] at h
  refine h.elim (fun hrough => ?_) id
  have hcast := Rat.natCast_le_natCast.mpr hrough
  have hvalue := c.values.le_above (-sign * c.scale) c.offset s
  have hbound := Factor.floor_one_le (mul_nonneg hc.errorBound_nonneg (le_of_lt hc.scale_pos))
  simp only [side, Rat.natCast_add, Rat.natCast_mul] at hcast
  refine le_of_mul_le_mul_right ?_ hc.scale_pos
  rw [level_mul_scale hc]
  clear h hrough
  grind

/-- What the tests show of state `s`. -/
structure Verified (c : Certificate) (s : Nat) : Prop where
  policy_lt : c.policy.get s < c.pairCount s
  pairCount_le : c.pairCount s ≤ c.actions
  upper : ∀ j < c.pairCount s, c.Dominates 1 c.upper s (c.firstPair.get s + j)
  lower : c.Dominates (-1) c.lower s (c.firstPair.get s + c.policy.get s)
  upper_le : c.level c.upper s ≤ 1 * c.values.get s + c.errorBound
  lower_le : c.level c.lower s ≤ -1 * c.values.get s + c.errorBound
  gap_le : c.level c.upper s + c.level c.lower s ≤ c.lossBound

theorem inRange_of_accepts (h : c.accepts) : c.InRange :=
  of_decide_eq_true (Bool.and_eq_true_iff.mp h).1

theorem verified_of_accepts (h : c.accepts) (hs : s < c.states) : c.Verified s := by
  have hc := inRange_of_accepts h
  have hstate := of_allFrom (Bool.and_eq_true_iff.mp h).2 s (by omega) (by omega)
  simp only [stateHolds, Bool.and_eq_true, decide_eq_true_eq, and_assoc] at hstate
  obtain ⟨hpolicy, hcount, hupper, hlower, habove, hbelow, hgap⟩ := hstate
  refine ⟨hpolicy, hcount, fun j hj => ?_, dominates_of_pairHolds hc hlower,
    level_le_of_valueHolds hc habove, level_le_of_valueHolds hc hbelow, ?_⟩
  · exact dominates_of_pairHolds hc (of_allFrom hupper _ (by omega) (by omega))
  · have hcast := Rat.natCast_le_natCast.mpr hgap
    have hbound := Factor.floor_one_le (mul_nonneg hc.lossBound_nonneg (le_of_lt hc.scale_pos))
    simp only [Rat.natCast_add, Rat.natCast_mul] at hcast
    refine le_of_mul_le_mul_right ?_ hc.scale_pos
    rw [Rat.add_mul, level_mul_scale hc, level_mul_scale hc]
    clear hgap hupper hlower habove hbelow h
    grind

end Bellman.Certificate
