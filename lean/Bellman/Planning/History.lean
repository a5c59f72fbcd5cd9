import Bellman.MDP.OptimalPolicy

/-!
# Policies that remember

The most general policy draws each action from a distribution that depends on all that has happened.
Its expected return is a sum over trajectories, as for a stationary policy. After the first step it
is again such a policy, so results about all of them at once go by induction on the horizon.

## Definitions
* `HistoryPolicy K S A`: `σ h s a` is the probability of `a` in `s`, after the past `h`.
* `M.historyProb σ s τ`, `M.historyExpect σ n s f`: probabilities and expectations of trajectories.
* `M.horizonReturn σ n V s`: the expected return of `n` steps and a final payment `V`.
* `M.historyValue σ s`: its limit, with no final payment.

## Main results (B10)
* `tendsto_horizonReturn`: the limit exists.
* `historyValue_le_optimalValue`: no such policy beats `V*`.
* `historyValue_stationary`: for a policy that ignores the past, this is the usual value.
-/

namespace Bellman

/-- A rule for choosing actions. The past is the list of earlier states, each with the action taken
there, oldest first. The rewards so far are a function of the past and the present state. -/
abbrev HistoryPolicy (K S A : Type) : Type := List (S × A) → S → A → K

variable {K S A : Type} [OrderedField K]

namespace HistoryPolicy

/-- The policy that follows `π` whatever has happened. -/
def stationary (π : S → A → K) : HistoryPolicy K S A := fun _ => π

/-- How `σ` goes on once it has played `a` in `s`. -/
def after (σ : HistoryPolicy K S A) (s : S) (a : A) : HistoryPolicy K S A :=
  fun past => σ ((s, a) :: past)

/-- After every past, each state has a distribution of actions. -/
def IsValid [Fintype A] (σ : HistoryPolicy K S A) : Prop := ∀ past, IsPolicy (σ past)

theorem IsValid.after [Fintype A] {σ : HistoryPolicy K S A} (hσ : σ.IsValid) (s : S) (a : A) :
    (σ.after s a).IsValid :=
  fun past => hσ ((s, a) :: past)

theorem isValid_stationary [Fintype A] {π : S → A → K} (hπ : IsPolicy π) : (stationary π).IsValid :=
  fun _ => hπ

end HistoryPolicy

namespace MDP

/-- The probability that `σ`, started in `s`, traces `τ`. -/
def historyProb (M : MDP K S A) (σ : HistoryPolicy K S A) (s : S) : Trajectory S A → K
  | [] => 1
  | (a, t) :: τ => σ [] s a * M.T s a t * M.historyProb (σ.after s a) t τ

variable (M : MDP K S A) {σ : HistoryPolicy K S A} {π : S → A → K}

theorem historyProb_stationary (π : S → A → K) (s : S) (τ : Trajectory S A) :
    M.historyProb (.stationary π) s τ = M.prob π s τ := by
  induction τ generalizing s with
  | nil => rfl
  | cons step τ ih => exact congrArg (π s step.1 * M.T s step.1 step.2 * ·) (ih step.2)

variable [Fintype S] [Fintype A]

/-! ## Expectations -/

/-- The expectation of `f` over the trajectories of length `n` that `σ` traces from `s`. -/
def historyExpect (σ : HistoryPolicy K S A) (n : Nat) (s : S) (f : Trajectory S A → K) : K :=
  ((trajectories S A n).map fun τ => M.historyProb σ s τ * f τ).sum

@[simp] theorem historyExpect_zero (σ : HistoryPolicy K S A) (s : S) (f : Trajectory S A → K) :
    M.historyExpect σ 0 s f = f [] := by
  simp [historyExpect, trajectories, historyProb]

/-- Conditioning on the first action and the first transition. -/
theorem historyExpect_succ (σ : HistoryPolicy K S A) (n : Nat) (s : S) (f : Trajectory S A → K) :
    M.historyExpect σ (n + 1) s f = ∑ a, σ [] s a * ∑ t, M.T s a t *
      M.historyExpect (σ.after s a) n t fun τ => f ((a, t) :: τ) := by
  simp only [historyExpect, trajectories, ListSum.flatMap, List.map_map, Function.comp_def,
    historyProb, mul_assoc, ← ListSum.mul]
  rfl

/-- Expectation is linear, and the probabilities sum to 1. -/
theorem historyExpect_affine [M.IsStochastic] (hσ : σ.IsValid) (n : Nat) (s : S) (b c : K)
    (f : Trajectory S A → K) :
    M.historyExpect σ n s (fun τ => b + c * f τ) = b + c * M.historyExpect σ n s f := by
  induction n generalizing σ s f with
  | zero => simp
  | succ n ih =>
    simp only [historyExpect_succ, ih (hσ.after s _), (M.isDist_T s _).sum_mul_const_add,
      (hσ [] s).sum_mul_const_add, sum_mul_mul_left]

/-! ## Returns -/

/-- The expected discounted return of `n` steps of `σ` from `s`, with a final payment of `V`. -/
def horizonReturn (σ : HistoryPolicy K S A) (n : Nat) (V : S → K) (s : S) : K :=
  M.historyExpect σ n s fun τ => M.discountedReturn s τ + M.γ ^ n * V (finalState s τ)

/-- The value of `σ`: the limit of the expected discounted return of the first `n` steps. -/
noncomputable def historyValue (σ : HistoryPolicy K S A) (s : S) : K :=
  lim fun n => M.horizonReturn σ n 0 s

@[simp] theorem horizonReturn_zero (σ : HistoryPolicy K S A) (V : S → K) :
    M.horizonReturn σ 0 V = V := by
  funext s
  simp [horizonReturn, discountedReturn, finalState]

theorem horizonReturn_stationary (π : S → A → K) (n : Nat) (s : S) :
    M.horizonReturn (.stationary π) n 0 s = M.expectedReturn π n s := by
  simp [horizonReturn, historyExpect, historyProb_stationary, expectedReturn, expect]

/-- **B10.** A policy that ignores the past has its usual value. -/
theorem historyValue_stationary (π : S → A → K) : M.historyValue (.stationary π) = M.value π := by
  funext s
  simp only [historyValue, horizonReturn_stationary, value]

/-- The Bellman equation, in which the policy that goes on depends on the first step. -/
theorem horizonReturn_succ [M.IsStochastic] (hσ : σ.IsValid) (n : Nat) (V : S → K) (s : S) :
    M.horizonReturn σ (n + 1) V s =
      ∑ a, σ [] s a * M.lookahead (M.horizonReturn (σ.after s a) n V) s a := by
  rw [horizonReturn, historyExpect_succ]
  refine sum_congr fun a => congrArg _ (sum_congr fun t => congrArg _ ?_)
  rw [horizonReturn, ← M.historyExpect_affine (hσ.after s a)]
  congr 1
  funext τ
  grind [discountedReturn, finalState]

/-- No policy earns more in `n` steps than `n` sweeps of value iteration promise. The discount may
be 1, or larger. -/
theorem horizonReturn_le_iterate [M.IsStochastic] (hγ : 0 ≤ M.γ) (hσ : σ.IsValid) (n : Nat)
    (V : S → K) : M.horizonReturn σ n V ≤ M.bellman^[n] V := by
  induction n generalizing σ with
  | zero => exact le_of_eq (M.horizonReturn_zero σ V)
  | succ n ih =>
    intro s
    rw [M.horizonReturn_succ hσ, iterate_succ_apply']
    refine (hσ [] s).sum_mul_le fun a => le_trans ?_ (M.lookahead_le_bellman _ s a)
    refine (M.isDist_T s a).sum_mul_mono fun t => ?_
    exact add_le_add le_rfl (mul_le_mul_of_nonneg_left (ih (hσ.after s a) t) hγ)

/-! ## The infinite horizon -/

variable [M.IsDiscounted]

/-- Step `n + 1` adds at most `γ ^ n` times the largest reward. -/
theorem abs_horizonReturn_succ_sub_le (hσ : σ.IsValid) (n : Nat) (s : S) :
    |M.horizonReturn σ (n + 1) 0 s - M.horizonReturn σ n 0 s| ≤ M.rmax * M.γ ^ n := by
  induction n generalizing σ s with
  | zero =>
    simp only [M.horizonReturn_succ hσ, horizonReturn_zero, Pi.zero_apply, sub_zero]
    refine (hσ [] s).abs_sum_mul_le fun a => (M.isDist_T s a).abs_sum_mul_le fun t => ?_
    simpa using M.abs_R_le_rmax s a t
  | succ n ih =>
    rw [M.horizonReturn_succ hσ (n + 1), M.horizonReturn_succ hσ n]
    refine (hσ [] s).abs_sum_mul_sub_le fun a => ?_
    rw [lookahead_sub, abs_mul_of_nonneg M.γ_nonneg, pow_succ', mul_left_comm]
    exact mul_le_mul_of_nonneg_left
      ((M.isDist_T s a).abs_sum_mul_le (ih (hσ.after s a))) M.γ_nonneg

variable [Nonempty S] [Nonempty A] [Complete K]

omit [Nonempty S] [Nonempty A] in
/-- **B10.** The expected returns converge, so `historyValue` is a true limit. -/
theorem tendsto_horizonReturn (hσ : σ.IsValid) (s : S) :
    Tendsto (fun n => M.horizonReturn σ n 0 s) (M.historyValue σ s) :=
  tendsto_lim <| exists_tendsto_of_le_geometric M.γ_nonneg M.γ_lt_one fun n =>
    M.abs_horizonReturn_succ_sub_le hσ n s

/-- **B10.** No history-dependent randomised policy beats `V*`. -/
theorem historyValue_le_optimalValue (hσ : σ.IsValid) : M.historyValue σ ≤ M.optimalValue :=
  fun s => le_of_tendsto_of_tendsto (M.tendsto_horizonReturn hσ s)
    ((M.tendsto_iterate_bellman 0).apply s) fun n => M.horizonReturn_le_iterate M.γ_nonneg hσ n 0 s

/-- **B10.** One deterministic stationary policy is as good as all of them, from every state. -/
theorem exists_historyValue_le_value [DecidableEq A] :
    ∃ d : S → A, ∀ σ : HistoryPolicy K S A, σ.IsValid → M.historyValue σ ≤ M.value (ofDet d) := by
  obtain ⟨d, hgreedy⟩ := M.exists_isGreedy M.optimalValue
  refine ⟨d, fun σ hσ => ?_⟩
  rw [M.value_eq_optimalValue_of_isGreedy (isPolicy_ofDet d) hgreedy]
  exact M.historyValue_le_optimalValue hσ

omit [Nonempty S] [Nonempty A] [Complete K] in
/-- The step of the induction, as a finite inequality: if what follows each action is worth at most
`V`, the whole is worth at most `B V`. -/
theorem sum_mul_le_bellman (hπ : IsPolicy π) {W : S → A → S → K} {V : S → K}
    (h : ∀ s a t, W s a t ≤ V t) (s : S) :
    ∑ a, π s a * ∑ t, M.T s a t * (M.R s a t + M.γ * W s a t) ≤ M.bellman V s :=
  (hπ s).sum_mul_le fun a =>
    le_trans (M.lookahead_mono (V := W s a) (h s a) s a) (M.lookahead_le_bellman V s a)

end MDP

end Bellman
