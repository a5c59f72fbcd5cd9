import Bellman.MDP.Optimal

/-!
# How fast value iteration converges

Section 5 of the sheet. Most bounds hold for any contraction and are proved in
`Bellman.Foundation.Contracting`; here they are stated for `Vₙ = M.bellman^[n] V`. Exercise 5.1 is
`norm_iterate_bellman_sub_optimalValue_le`, in `Bellman.MDP.Optimal`.

## Main results
* Exercises 5.2 to 5.4: `apriori_bound`, `aposteriori_bound`, `aposteriori_le_apriori`.
* `norm_iterate_sub_optimalValue_le_of_step_le`: the stopping rule.
* Exercise 5.5: `upfront_bound`, for the start `0`.
* Exercise 5.6: it is an equality when all rewards are the same (`upfront_bound_eq_of_const`), as
  they are in `selfLoop`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Nonempty S] [Fintype A] [Nonempty A]
variable (M : MDP K S A) [M.IsDiscounted] {n : Nat} {c ε : K}

/-! ## Comparing the bounds -/

/-- **Exercise 5.4.** The a posteriori bound is at least as tight as the a priori bound. -/
theorem aposteriori_le_apriori (V : S → K) (hn : 1 ≤ n) :
    M.γ / (1 - M.γ) * ‖M.bellman^[n] V - M.bellman^[n - 1] V‖
      ≤ M.γ ^ n / (1 - M.γ) * ‖M.bellman V - V‖ := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le' hn
  exact M.contracting_bellman.aposteriori_le_apriori V k

/-- The first step from `0` is an expected reward. -/
theorem norm_bellman_zero_le : ‖M.bellman 0‖ ≤ M.rmax := by
  refine norm_le_of_abs_le fun s => abs_iSup_le fun a => ?_
  refine (M.isDist_T s a).abs_sum_mul_le fun t => ?_
  simpa using M.abs_R_le_rmax s a t

/-- From the start `0`, the a priori bound is at least as tight as the upfront bound. -/
theorem apriori_le_upfront (n : Nat) :
    M.γ ^ n / (1 - M.γ) * ‖M.bellman 0‖ ≤ M.γ ^ n / (1 - M.γ) * M.rmax :=
  mul_le_mul_of_nonneg_left M.norm_bellman_zero_le
    (div_nonneg (pow_nonneg M.γ_nonneg n) (le_of_lt M.one_sub_γ_pos))

/-! ## Constant rewards -/

omit [Nonempty S] in
theorem bellman_const (hR : ∀ s a t, M.R s a t = c) (x : K) :
    M.bellman (fun _ => x) = fun _ => c + M.γ * x := by
  funext s
  simp only [bellman_apply, lookahead_apply, hR, (M.isDist_T s _).sum_mul_const, iSup_const]

omit [Nonempty S] in
/-- If every reward is `c`, the iterates from `0` are the partial sums of a geometric series. -/
theorem iterate_bellman_zero_of_const (hR : ∀ s a t, M.R s a t = c) (n : Nat) :
    M.bellman^[n] 0 = fun _ => c * (1 - M.γ ^ n) / (1 - M.γ) := by
  have hne := ne_of_gt M.one_sub_γ_pos
  induction n with
  | zero =>
    funext s
    simp
  | succ n ih =>
    rw [iterate_succ_apply', ih, M.bellman_const hR, pow_succ]
    funext s
    grind

/-- If every reward is `c`, then `V*` is the sum of that series. -/
theorem optimalValue_of_const (hR : ∀ s a t, M.R s a t = c) :
    M.optimalValue = fun _ => c / (1 - M.γ) := by
  have hne := ne_of_gt M.one_sub_γ_pos
  apply M.optimalValue_eq_of_bellman_eq
  rw [M.bellman_const hR]
  funext s
  grind

/-- **Exercise 5.6.** If every reward is the same, the bound of Exercise 5.5 is an equality. -/
theorem upfront_bound_eq_of_const (hR : ∀ s a t, M.R s a t = c) (n : Nat) :
    ‖M.bellman^[n] 0 - M.optimalValue‖ = M.γ ^ n / (1 - M.γ) * M.rmax := by
  have hfactor := div_nonneg (pow_nonneg M.γ_nonneg n) (le_of_lt M.one_sub_γ_pos)
  have herror : M.bellman^[n] 0 - M.optimalValue = fun _ => -(M.γ ^ n / (1 - M.γ) * c) := by
    rw [M.iterate_bellman_zero_of_const hR, M.optimalValue_of_const hR]
    funext s
    rw [Pi.sub_apply]
    grind
  have hrewards : M.R = fun _ _ _ => c := by
    funext s a t
    exact hR s a t
  rw [herror, rmax, hrewards]
  simp only [norm_const, norm_eq_abs, abs_neg, abs_mul_of_nonneg hfactor]

/-- One state and one action, which pays `c`. -/
def selfLoop (c γ : K) : MDP K Unit Unit := ⟨fun _ _ _ => 1, fun _ _ _ => c, γ⟩

/-- **Exercise 5.6.** For every reward bound and discount factor, some MDP attains the bound. -/
theorem exists_upfront_bound_eq {γ : K} (hc : 0 ≤ c) (h0 : 0 < γ) (h1 : γ < 1) :
    ∃ M : MDP K Unit Unit, M.IsDiscounted ∧ M.γ = γ ∧ M.rmax = c ∧
      ∀ n, ‖M.bellman^[n] 0 - M.optimalValue‖ = γ ^ n / (1 - γ) * c := by
  have hdiscounted : (selfLoop c γ).IsDiscounted :=
    (isDiscounted_iff _).mpr ⟨fun _ _ => ⟨fun _ => zero_le_one, sum_unit _⟩, h0, h1⟩
  have hrmax : (selfLoop c γ).rmax = c := by
    simp only [rmax, selfLoop, norm_const, norm_eq_abs, abs_of_nonneg hc]
  refine ⟨selfLoop c γ, hdiscounted, rfl, hrmax, fun n => ?_⟩
  rw [(selfLoop c γ).upfront_bound_eq_of_const (c := c) (fun _ _ _ => rfl), hrmax]
  rfl

/-! ## Bounds on the error -/

variable [Complete K]

/-- **Exercise 5.2.** The first step bounds every later error. -/
theorem apriori_bound (V : S → K) (n : Nat) :
    ‖M.bellman^[n] V - M.optimalValue‖ ≤ M.γ ^ n / (1 - M.γ) * ‖M.bellman V - V‖ :=
  M.contracting_bellman.apriori_bound M.bellman_optimalValue V n

/-- **Exercise 5.3.** The latest step bounds the error. -/
theorem aposteriori_bound (V : S → K) (hn : 1 ≤ n) :
    ‖M.bellman^[n] V - M.optimalValue‖
      ≤ M.γ / (1 - M.γ) * ‖M.bellman^[n] V - M.bellman^[n - 1] V‖ := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le' hn
  exact M.contracting_bellman.aposteriori_bound M.bellman_optimalValue V k

/-- The stopping rule: after a step of at most `(1 - γ) / γ * ε`, the error is at most `ε`. -/
theorem norm_iterate_sub_optimalValue_le_of_step_le (V : S → K) (hn : 1 ≤ n)
    (hstep : ‖M.bellman^[n] V - M.bellman^[n - 1] V‖ ≤ (1 - M.γ) / M.γ * ε) :
    ‖M.bellman^[n] V - M.optimalValue‖ ≤ ε := by
  have hγ := ne_of_gt M.γ_pos
  have hrest := ne_of_gt M.one_sub_γ_pos
  calc ‖M.bellman^[n] V - M.optimalValue‖
    _ ≤ M.γ / (1 - M.γ) * ‖M.bellman^[n] V - M.bellman^[n - 1] V‖ := M.aposteriori_bound V hn
    _ ≤ M.γ / (1 - M.γ) * ((1 - M.γ) / M.γ * ε) :=
      mul_le_mul_of_nonneg_left hstep (le_of_lt (div_pos M.γ_pos M.one_sub_γ_pos))
    _ = ε := by grind

/-- **Exercise 5.5.** From the start `0`, the error is bounded before any step is taken. -/
theorem upfront_bound (n : Nat) :
    ‖M.bellman^[n] 0 - M.optimalValue‖ ≤ M.γ ^ n / (1 - M.γ) * M.rmax :=
  calc ‖M.bellman^[n] 0 - M.optimalValue‖
    _ ≤ M.γ ^ n / (1 - M.γ) * ‖M.bellman 0 - 0‖ := M.apriori_bound 0 n
    _ = M.γ ^ n / (1 - M.γ) * ‖M.bellman 0‖ := by rw [norm_sub_zero]
    _ ≤ M.γ ^ n / (1 - M.γ) * M.rmax := M.apriori_le_upfront n

/-- The sheet's chain of bounds, each weaker than the last and known sooner. -/
theorem chain_of_bounds (hn : 1 ≤ n) :
    let posterior := M.γ / (1 - M.γ) * ‖M.bellman^[n] 0 - M.bellman^[n - 1] 0‖
    let prior := M.γ ^ n / (1 - M.γ) * ‖M.bellman 0‖
    ‖M.bellman^[n] 0 - M.optimalValue‖ ≤ posterior ∧ posterior ≤ prior ∧
      prior ≤ M.γ ^ n / (1 - M.γ) * M.rmax := by
  refine ⟨M.aposteriori_bound 0 hn, ?_, M.apriori_le_upfront n⟩
  rw [← norm_sub_zero (M.bellman 0)]
  exact M.aposteriori_le_apriori 0 hn

end Bellman.MDP
