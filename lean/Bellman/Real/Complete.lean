import Bellman.Real.Field

/-!
# The real numbers are complete

Take a non-empty set of reals with an upper bound. For each `n`, walk down from a rational upper
bound in steps of `1 / (n + 1)` and stop at the last upper bound, `u n`. Any two of these differ by
less than the longer step, so they form a Cauchy sequence. The number it represents is the least
upper bound.

## Main results

* `Real.instComplete`: `ℝ` is complete, so theorems about complete ordered fields apply to it.
-/

namespace Bellman.Real

/-- Walking down in equal steps from where `U` holds to where it fails, some step leaves `U`. -/
private theorem exists_last_step {U : Rat → Prop} (δ : Rat) (k : Nat) :
    ∀ q, U q → ¬ U (q - k * δ) → ∃ u, U u ∧ ¬ U (u - δ) := by
  induction k with
  | zero => simp +contextual
  | succ k ih =>
    intro q hq hend
    by_cases hnext : U (q - δ)
    · have hsplit : q - δ - k * δ = q - (k + 1 : Nat) * δ := by grind only
      exact ih (q - δ) hnext (hsplit ▸ hend)
    · exact ⟨q, hq, hnext⟩

/-- A non-empty bounded set has a rational upper bound that cannot be lowered by `δ`. -/
theorem exists_rat_upperBound {P : ℝ → Prop} (hne : ∃ x, P x) (hbdd : ∃ b, ∀ x, P x → x ≤ b)
    {δ : Rat} (hδ : 0 < δ) :
    ∃ u : Rat, (∀ x, P x → x ≤ ofRat u) ∧ ¬ ∀ x, P x → x ≤ ofRat (u - δ) := by
  obtain ⟨x, hx⟩ := hne
  obtain ⟨b, hb⟩ := hbdd
  obtain ⟨top, htop⟩ := exists_rat_gt b
  obtain ⟨bot, -, hbot⟩ := exists_rat_btwn (x := x - 1) (y := x) (by grind only)
  obtain ⟨k, hk⟩ := exists_nat_gt ((top - bot) / δ)
  apply exists_last_step (U := fun q => ∀ x, P x → x ≤ ofRat q) δ k top
  · exact fun y hy => le_trans (hb y hy) (le_of_lt htop)
  · intro hupper
    have hfar : top - bot < k * δ := (div_lt_iff hδ).mp hk
    have hbelow : ofRat (top - k * δ) < ofRat bot := ofRat_lt_ofRat.mpr (by grind only)
    exact not_le.mpr (lt_trans hbelow hbot) (hupper x hx)

/-- The steps `1 / (n + 1)` become smaller than any `ε > 0`. -/
private theorem exists_step_lt {ε : Rat} (hε : 0 < ε) :
    ∃ N : Nat, ∀ n, N ≤ n → 1 / ((n + 1 : Nat) : Rat) < ε := by
  obtain ⟨N, hN⟩ := exists_nat_gt (1 / ε)
  refine ⟨N, fun n hn => ?_⟩
  rw [div_lt_iff (natCast_pos n.succ_pos), mul_comm, ← div_lt_iff hε]
  exact lt_of_lt_of_le hN (natCast_le_natCast (by omega))

instance instComplete : Complete ℝ where
  exists_isLUB P hne hbdd := by
    obtain ⟨u, hu⟩ := Classical.axiomOfChoice fun n : Nat =>
      exists_rat_upperBound hne hbdd (div_pos zero_lt_one (natCast_pos n.succ_pos))
    -- Late terms exceed no rational upper bound by `ε`.
    have hnear (ε : Rat) (hε : 0 < ε) :
        ∃ N, ∀ n, N ≤ n → ∀ q, (∀ x, P x → x ≤ ofRat q) → u n < q + ε := by
      obtain ⟨N, hN⟩ := exists_step_lt hε
      refine ⟨N, fun n hn q hq => not_le.mp fun hfar => (hu n).2 fun x hx => ?_⟩
      have hstep := hN n hn
      exact le_trans (hq x hx) (ofRat_le_ofRat.mpr (by grind only))
    have hcauchy : IsCauchy u := fun ε hε =>
      have ⟨N, hN⟩ := hnear ε hε
      ⟨N, fun m n hm _ => hN m hm (u n) (hu n).1⟩
    refine ⟨mk u hcauchy, fun x hx => not_lt.mp fun hlt => ?_, fun b hb => not_lt.mp fun hlt => ?_⟩
    · -- A member above the limit would put a rational above the limit yet below every `u n`.
      obtain ⟨q, hlimit, hqx⟩ := exists_rat_btwn hlt
      refine not_le.mpr hlimit (mk_le_mk_of_eventually_le 0 fun n _ => ?_)
      exact ofRat_le_ofRat.mp (le_trans (le_of_lt hqx) ((hu n).1 x hx))
    · -- A smaller upper bound would give a smaller rational one.
      obtain ⟨q, hbq, hlimit⟩ := exists_rat_btwn hlt
      refine not_le.mpr hlimit fun ε hε => ?_
      obtain ⟨N, hN⟩ := hnear ε hε
      exact ⟨N, fun m _ hm _ => hN m hm q fun x hx => le_trans (hb x hx) (le_of_lt hbq)⟩

end Bellman.Real
