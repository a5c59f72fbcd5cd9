import Bellman.QLearning.Update

/-!
# The best constant in Exercise 6.5

The sheet's `C = 8 max (Rmax², γ²)` is generous. The least constant is `Rmax² + γ²`.

## Main results
* `sum_mul_qNoise_sq_le_sharp`: that constant works.
* `sq_add_sq_le_of_noise_bound`: no smaller one does, as the model `toss` shows.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] [Nonempty A]

omit [Nonempty A] in
/-- A variance is at most the second moment. -/
theorem sum_mul_qNoise_sq_le_target (M : MDP K S A) [M.IsDiscounted] (Q : S → A → K) (s : S)
    (a : A) : ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 ≤ ∑ t, M.T s a t * M.qTarget Q s a t ^ 2 := by
  have hpointwise (t : S) :
      M.qNoise Q s a t ^ 2 + 2 * M.bellmanQ Q s a * M.qNoise Q s a t ≤ M.qTarget Q s a t ^ 2 := by
    have hmean := sq_nonneg (M.bellmanQ Q s a)
    rw [qNoise]
    grind
  have haverage := (M.isDist_T s a).sum_mul_mono hpointwise
  rwa [sum_mul_add, sum_mul_mul_left, sum_mul_qNoise, mul_zero, add_zero] at haverage

theorem sum_mul_qTarget_sq_le (M : MDP K S A) [M.IsDiscounted] (Q : S → A → K) (s : S) (a : A) :
    ∑ t, M.T s a t * M.qTarget Q s a t ^ 2 ≤ (M.rmax + M.γ * ‖Q‖) ^ 2 :=
  (M.isDist_T s a).sum_mul_le fun t => sq_le_sq_of_abs_le (M.abs_qTarget_le Q s a t)

/-- The Cauchy-Schwarz inequality, for the vectors `(r, γ)` and `(1, x)`. -/
theorem add_mul_sq_le (r γ x : K) : (r + γ * x) ^ 2 ≤ (r ^ 2 + γ ^ 2) * (1 + x ^ 2) := by
  have hsquare : 0 ≤ (r * x - γ) ^ 2 := sq_nonneg _
  grind

/-- **Exercise 6.5**, with the least constant. -/
theorem sum_mul_qNoise_sq_le_sharp (M : MDP K S A) [M.IsDiscounted] (Q : S → A → K) (s : S)
    (a : A) : ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 ≤ (M.rmax ^ 2 + M.γ ^ 2) * (1 + ‖Q‖ ^ 2) :=
  calc ∑ t, M.T s a t * M.qNoise Q s a t ^ 2
    _ ≤ ∑ t, M.T s a t * M.qTarget Q s a t ^ 2 := M.sum_mul_qNoise_sq_le_target Q s a
    _ ≤ (M.rmax + M.γ * ‖Q‖) ^ 2 := M.sum_mul_qTarget_sq_le Q s a
    _ ≤ (M.rmax ^ 2 + M.γ ^ 2) * (1 + ‖Q‖ ^ 2) := add_mul_sq_le _ _ _

/-- A fair coin picks the next state, and the reward is `r` or `-r` accordingly. -/
def toss (r γ : K) : MDP K Bool Unit := ⟨fun _ _ _ => 1 / 2, fun _ _ t => if t then r else -r, γ⟩

/-- A constant that serves every MDP with the reward bound `r` and the discount `γ` is at least
`r² + γ²`. Two states and one action are enough to force that. -/
theorem sq_add_sq_le_of_noise_bound {r γ C : K} (hr : 0 < r) (h0 : 0 < γ) (h1 : γ < 1)
    (hC : ∀ M : MDP K Bool Unit, M.IsDiscounted → M.rmax = r → M.γ = γ → ∀ Q s a,
      ∑ t, M.T s a t * M.qNoise Q s a t ^ 2 ≤ C * (1 + ‖Q‖ ^ 2)) : r ^ 2 + γ ^ 2 ≤ C := by
  have hcoin : IsDist fun _ : Bool => (1 / 2 : K) := ⟨fun _ => by grind, by grind [sum_bool]⟩
  have hdiscounted : (toss r γ).IsDiscounted := (isDiscounted_iff _).mpr ⟨fun _ _ => hcoin, h0, h1⟩
  have habs {x : K} (hx : 0 < x) (t : Bool) : |(if t then x else -x)| = x := by grind
  have hrmax : (toss r γ).rmax = r := by
    simp only [rmax, toss, norm_const]
    simp only [norm_def, habs hr, iSup_const]
  -- The worst table has the entries `x` and `-x`, where `r x = γ`.
  obtain ⟨x, hx, rfl⟩ : ∃ x, 0 < x ∧ r * x = γ :=
    ⟨γ / r, div_pos h0 hr, mul_div_cancel γ (ne_of_gt hr)⟩
  let Q : Bool → Unit → K := fun t _ => if t then x else -x
  have hnorm : ‖Q‖ = x := by simp only [Q, norm_def₂, habs hx, iSup_const]
  have hmoment : ∑ t, (toss r (r * x)).T true () t * (toss r (r * x)).qNoise Q true () t ^ 2
      = (r ^ 2 + (r * x) ^ 2) * (1 + x ^ 2) := by
    simp [sum_bool, qNoise, qTarget, bellmanQ_apply, toss, Q]
    grind
  have hbound := hC _ hdiscounted hrmax rfl Q true ()
  rw [hmoment, hnorm] at hbound
  have hsquare := sq_nonneg x
  exact le_of_mul_le_mul_right hbound (by grind)

end Bellman.MDP
