import Bellman.MDP.OptimalPolicy

/-!
# Episodes without discounting

With `γ = 1` the operators are no longer contractions. The chance of ending takes the discount's
place: if a policy ends with probability 1, then for some `N` it ends within `N` steps at least half
the time, and `N` steps of `B_π` halve the distance between functions that are zero at the end.

## Definitions
* `M.IsTerminal s`: every action in `s` stays there and pays nothing.
* `M.ZeroAtEnd V`: `V` is zero on the terminal states.
* `M.survival π n s`: the probability that `π` has not ended after `n` steps from `s`.
* `M.IsProper π`: that probability tends to 0, so `π` ends with probability 1.

## Main results (L1), for a proper policy and `γ = 1`
* `tendsto_expectedReturn_of_isProper`: the value exists.
* `eq_value_iff_of_isProper`: it is the only solution of the Bellman equation that is zero at the
  end. `value_eq_of_isProper` is the half that needs no completeness.
* `tendsto_iterate_of_isProper`: it is the limit of iteration.
* `value_le_value_of_isProper`: policy improvement holds between proper policies.
* `isProper_of_le_mul`: a finite test that a policy is proper.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {π π' : S → A → K} {V W w : S → K} {c : K}

/-- Every action in `s` stays there and pays nothing. -/
def IsTerminal (s : S) : Prop := ∀ a, M.T s a s = 1 ∧ M.R s a s = 0

instance (s : S) : Decidable (M.IsTerminal s) :=
  inferInstanceAs (Decidable (∀ a, M.T s a s = 1 ∧ M.R s a s = 0))

/-- `V` is zero on the terminal states. -/
def ZeroAtEnd (V : S → K) : Prop := ∀ s, M.IsTerminal s → V s = 0

instance (V : S → K) : Decidable (M.ZeroAtEnd V) :=
  inferInstanceAs (Decidable (∀ s, M.IsTerminal s → V s = 0))

/-- The probability that `π` has not reached a terminal state after `n` steps from `s`. -/
def survival (π : S → A → K) (n : Nat) (s : S) : K :=
  M.expect π n s fun τ => if M.IsTerminal (finalState s τ) then 0 else 1

/-- From every state, `π` ends with probability 1. -/
def IsProper (π : S → A → K) : Prop := ∀ s, Tendsto (fun n => M.survival π n s) 0

theorem survival_zero (π : S → A → K) (s : S) :
    M.survival π 0 s = if M.IsTerminal s then 0 else 1 :=
  M.expect_zero π s _

theorem survival_succ (π : S → A → K) (n : Nat) (s : S) :
    M.survival π (n + 1) s = ∑ a, π s a * ∑ t, M.T s a t * M.survival π n t :=
  M.expect_succ π n s _

variable [M.IsStochastic]

/-! ## Terminal states -/

omit [Fintype A] in
theorem lookahead_of_isTerminal {s : S} (hs : M.IsTerminal s) (V : S → K) (a : A) :
    M.lookahead V s a = M.γ * V s := by
  classical
  have hT := M.isDist_T s a
  have hstays (t : S) (hpos : 0 < M.T s a t) : t = s := by
    refine Classical.byContradiction fun hne => ?_
    have hlt := hT.sum_mul_lt_sum_mul (f := fun u => if u = s then 1 else 0) (g := fun _ => 1)
      (by grind) hpos (by grind)
    simp [hT.sum_eq_one, (hs a).1, lt_irrefl] at hlt
  rw [lookahead_apply, ← hT.sum_mul_const (M.γ * V s)]
  exact hT.sum_mul_congr fun t hpos => by rw [hstays t hpos, (hs a).2, zero_add]

theorem ZeroAtEnd.iterate {M : MDP K S A} [M.IsStochastic] (hV : M.ZeroAtEnd V) (π : S → A → K)
    (n : Nat) : M.ZeroAtEnd ((M.bellmanPolicy π)^[n] V) := by
  induction n with
  | zero => exact hV
  | succ n ih =>
    intro s hs
    simp [iterate_succ_apply', bellmanPolicy_apply, M.lookahead_of_isTerminal hs, ih s hs]

/-! ## The chance of going on takes the place of the discount -/

theorem survival_nonneg (hπ : IsPolicy π) (n : Nat) (s : S) : 0 ≤ M.survival π n s := by
  rw [← M.expect_const hπ n s 0]
  exact M.expect_mono hπ n s fun τ => by grind

/-- **L1**, one step. A difference that is bounded by `w` is next bounded by the average of `w`. -/
theorem abs_undiscounted_sub_le (hπ : IsPolicy π) (h : ∀ t, |V t - W t| ≤ w t) (s : S) :
    |∑ a, π s a * ∑ t, M.T s a t * (M.R s a t + V t)
        - ∑ a, π s a * ∑ t, M.T s a t * (M.R s a t + W t)|
      ≤ ∑ a, π s a * ∑ t, M.T s a t * w t := by
  simp only [← sum_mul_sub]
  refine le_trans ((hπ s).abs_sum_mul_le_sum_mul_abs _) ((hπ s).sum_mul_mono fun a => ?_)
  refine le_trans ((M.isDist_T s a).abs_sum_mul_le_sum_mul_abs _) ?_
  exact (M.isDist_T s a).sum_mul_mono fun t => by grind

/-- **L1.** After `n` steps, the start matters only as far as the episode is still going on. -/
theorem abs_iterate_sub_le_survival (hγ : M.γ = 1) (hπ : IsPolicy π) (hV : M.ZeroAtEnd V)
    (hW : M.ZeroAtEnd W) (hc : ∀ t, |V t - W t| ≤ c) (n : Nat) (s : S) :
    |(M.bellmanPolicy π)^[n] V s - (M.bellmanPolicy π)^[n] W s| ≤ c * M.survival π n s := by
  induction n generalizing s with
  | zero =>
    by_cases hs : M.IsTerminal s
    · simp [survival_zero, hs, hV s hs, hW s hs]
    · simpa [survival_zero, hs] using hc s
  | succ n ih =>
    simpa only [iterate_succ_apply', bellmanPolicy_apply, lookahead_apply, hγ, one_mul,
      survival_succ, sum_mul_mul_left] using M.abs_undiscounted_sub_le hπ ih s

/-- A test that `π` is proper: a weight that is at least 1 until the end, and shrinks on average. -/
theorem isProper_of_le_mul [Archimedean K] (hπ : IsPolicy π) (h0 : 0 ≤ c) (h1 : c < 1)
    (hw : ∀ s, (if M.IsTerminal s then 0 else 1) ≤ w s)
    (hshrink : ∀ s, ∑ a, π s a * ∑ t, M.T s a t * w t ≤ c * w s) : M.IsProper π := by
  have hbound (n : Nat) (s : S) : M.survival π n s ≤ c ^ n * w s := by
    induction n generalizing s with
    | zero => simpa [survival_zero] using hw s
    | succ n ih =>
      calc M.survival π (n + 1) s
        _ ≤ ∑ a, π s a * ∑ t, M.T s a t * (c ^ n * w t) := by
          rw [survival_succ]
          exact (hπ s).sum_mul_mono fun a => (M.isDist_T s a).sum_mul_mono ih
        _ = c ^ n * ∑ a, π s a * ∑ t, M.T s a t * w t := by simp only [sum_mul_mul_left]
        _ ≤ c ^ n * (c * w s) := mul_le_mul_of_nonneg_left (hshrink s) (pow_nonneg h0 n)
        _ = c ^ (n + 1) * w s := by rw [pow_succ, mul_assoc]
  refine fun s => tendsto_of_dist_le_geometric (C := w s) h0 h1 fun n => ?_
  rw [dist_eq_abs, sub_zero, abs_of_nonneg (M.survival_nonneg hπ n s), mul_comm]
  exact hbound n s

/-! ## A solution is the value -/

theorem tendsto_iterate_of_isProper_of_eq (hγ : M.γ = 1) (hπ : IsPolicy π) (hproper : M.IsProper π)
    (hW : M.ZeroAtEnd W) (hsolves : M.bellmanPolicy π W = W) (hV : M.ZeroAtEnd V) (s : S) :
    Tendsto (fun n => (M.bellmanPolicy π)^[n] V s) (W s) := by
  refine tendsto_of_dist_le (mul_zero ‖V - W‖ ▸ (hproper s).const_mul ‖V - W‖) fun n => ?_
  have hclose := M.abs_iterate_sub_le_survival hγ hπ hV hW (abs_sub_le_norm V W) n s
  rwa [iterate_fixed hsolves] at hclose

theorem tendsto_expectedReturn_of_isProper_of_eq (hγ : M.γ = 1) (hπ : IsPolicy π)
    (hproper : M.IsProper π) (hW : M.ZeroAtEnd W) (hsolves : M.bellmanPolicy π W = W) (s : S) :
    Tendsto (fun n => M.expectedReturn π n s) (W s) := by
  simp only [M.expectedReturn_eq_iterate hπ]
  exact M.tendsto_iterate_of_isProper_of_eq hγ hπ hproper hW hsolves (fun _ _ => rfl) s

/-- **L1**, uniqueness. A solution that is zero at the end is the undiscounted value. -/
theorem value_eq_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π) (hproper : M.IsProper π)
    (hW : M.ZeroAtEnd W) (hsolves : M.bellmanPolicy π W = W) : M.value π = W :=
  M.value_eq_of_tendsto (M.tendsto_expectedReturn_of_isProper_of_eq hγ hπ hproper hW hsolves)

/-! ## There is a solution -/

variable [Nonempty S] [Complete K]

/-- Banach's theorem applies to enough steps of `B_π`, once the terminal values are set to zero. -/
theorem exists_bellmanPolicy_eq_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π)
    (hproper : M.IsProper π) : ∃ W, M.ZeroAtEnd W ∧ M.bellmanPolicy π W = W := by
  obtain ⟨N, hN⟩ := eventually_all fun s => hproper s (1 / 2) (by grind)
  have hhalf (s : S) : M.survival π N s ≤ 1 / 2 := by
    have hnear : |M.survival π N s - 0| < 1 / 2 := hN N (Nat.le_refl N) s
    grind
  let clear (V : S → K) : S → K := fun s => if M.IsTerminal s then 0 else V s
  have hclear (V : S → K) : M.ZeroAtEnd (clear V) := fun s hs => if_pos hs
  have hkeep {V : S → K} (hV : M.ZeroAtEnd V) : clear V = V := funext fun s => by grind [ZeroAtEnd]
  have hcontracting : Contracting (1 / 2 : K) fun V => (M.bellmanPolicy π)^[N] (clear V) := by
    refine ⟨by grind, by grind, fun V W => norm_le_of_abs_le (K := K) (V := _ - _) fun s => ?_⟩
    have hgap (t : S) : |clear V t - clear W t| ≤ ‖V - W‖ := by
      have := abs_sub_le_norm V W t
      grind
    rw [mul_comm]
    exact le_trans (M.abs_iterate_sub_le_survival hγ hπ (hclear V) (hclear W) hgap N s)
      (mul_le_mul_of_nonneg_left (hhalf s) (norm_nonneg _))
  obtain ⟨W, hfixed⟩ := hcontracting.exists_fixedPoint
  have hW : M.ZeroAtEnd W := hfixed ▸ (hclear W).iterate π N
  -- `B_π W` is a fixed point too, and there is only one.
  refine ⟨W, hW, hcontracting.fixedPoint_unique ?_ hfixed⟩
  have hnext : M.ZeroAtEnd (M.bellmanPolicy π W) := hW.iterate π 1
  rw [hkeep hW] at hfixed
  rw [hkeep hnext, ← iterate_succ_apply, iterate_succ_apply', hfixed]

/-- **L1.** The value is the one and only solution that is zero at the end. -/
theorem eq_value_iff_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π) (hproper : M.IsProper π) :
    V = M.value π ↔ M.ZeroAtEnd V ∧ M.bellmanPolicy π V = V := by
  constructor
  · rintro rfl
    obtain ⟨W, hW, hsolves⟩ := M.exists_bellmanPolicy_eq_of_isProper hγ hπ hproper
    rw [M.value_eq_of_isProper hγ hπ hproper hW hsolves]
    exact ⟨hW, hsolves⟩
  · rintro ⟨hV, hsolves⟩
    exact (M.value_eq_of_isProper hγ hπ hproper hV hsolves).symm

/-- **L1**, existence. The expected undiscounted returns converge. -/
theorem tendsto_expectedReturn_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π)
    (hproper : M.IsProper π) (s : S) : Tendsto (fun n => M.expectedReturn π n s) (M.value π s) := by
  obtain ⟨hzero, hsolves⟩ := (M.eq_value_iff_of_isProper hγ hπ hproper).mp rfl
  exact M.tendsto_expectedReturn_of_isProper_of_eq hγ hπ hproper hzero hsolves s

/-- **L1**, convergence. Iteration reaches the value from any start that is zero at the end. -/
theorem tendsto_iterate_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π) (hproper : M.IsProper π)
    (hV : M.ZeroAtEnd V) : Tendsto (fun n => (M.bellmanPolicy π)^[n] V) (M.value π) := by
  obtain ⟨hzero, hsolves⟩ := (M.eq_value_iff_of_isProper hγ hπ hproper).mp rfl
  exact tendsto_pi_iff.mpr (M.tendsto_iterate_of_isProper_of_eq hγ hπ hproper hzero hsolves hV)

/-- **L2.** Policy improvement holds at `γ = 1` if the greedy policy ends too. -/
theorem value_le_value_of_isProper (hγ : M.γ = 1) (hπ : IsPolicy π) (hproper : M.IsProper π)
    (hπ' : IsPolicy π') (hproper' : M.IsProper π') (hgreedy : M.IsGreedy π' (M.value π)) :
    M.value π ≤ M.value π' := by
  obtain ⟨hzero, hsolves⟩ := (M.eq_value_iff_of_isProper hγ hπ hproper).mp rfl
  have hmono {V W : S → K} (h : V ≤ W) : M.bellmanPolicy π' V ≤ M.bellmanPolicy π' W :=
    fun s => (hπ' s).sum_mul_mono fun a => (M.isDist_T s a).sum_mul_mono fun t =>
      add_le_add le_rfl (mul_le_mul_of_nonneg_left (h t) (hγ ▸ zero_le_one))
  have hraised : M.value π ≤ M.bellmanPolicy π' (M.value π) :=
    calc M.value π
      _ = M.bellmanPolicy π (M.value π) := hsolves.symm
      _ ≤ M.bellman (M.value π) := M.bellmanPolicy_le_bellman hπ _
      _ = M.bellmanPolicy π' (M.value π) :=
        (M.bellmanPolicy_eq_bellman_of_isGreedy hπ' hgreedy).symm
  exact fun s => ge_of_tendsto ((M.tendsto_iterate_of_isProper hγ hπ' hproper' hzero).apply s)
    fun n => le_iterate hmono hraised n s

end Bellman.MDP
