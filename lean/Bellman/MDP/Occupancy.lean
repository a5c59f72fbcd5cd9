import Bellman.Foundation.Series
import Bellman.MDP.Value

/-!
# The discounted state distribution

The occupancy `d(t) = (1 - γ) ∑ₖ γ ^ k Pr(sₖ = t)` is the share of its discounted time that `π`,
started in `s`, spends in `t`. It is the only solution of the flow equation

  `d t = (1 - γ) [t = s] + γ ∑ u, d u * ∑ a, π u a * T u a t`:

mass enters at `s`, and a fraction `γ` of the mass in each state moves on. This is the transpose of
the Bellman equation, and the duality below passes from one to the other.

## Definitions
* `M.stateProb π k s t`: `Pr(sₖ = t)`, summed over the trajectories of length `k` from `s`.
* `M.partialOccupancy π s n t`: the first `n` terms of the series. `M.occupancy π s t` is its sum.

## Main results
* `MDP.occupancy_flow`: the flow equation.
* `MDP.occupancy_eq_of_flow`: any solution is the occupancy. This holds at `Rat` too.
* `MDP.isDist_occupancy`: the occupancy is a distribution.
* `MDP.sum_occupancy_mul_sub`: the duality `⟨d, f - γ P_π f⟩ = (1 - γ) f s`.
* `MDP.sum_occupancy_mul_bellmanPolicy_sub`: the average Bellman residual of `V` under the occupancy
  is `(1 - γ) (V_π s - V s)`.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
  {π : S → A → K} {s : S} {d : S → K}

/-- The probability that `π`, started in `s`, is in `t` after `k` steps. -/
def stateProb [DecidableEq S] (π : S → A → K) (k : Nat) (s t : S) : K :=
  M.expect π k s fun τ => if t = finalState s τ then 1 else 0

/-- The share of discounted time that `π`, started in `s`, spends in `t` before step `n`. -/
def partialOccupancy [DecidableEq S] (π : S → A → K) (s : S) (n : Nat) (t : S) : K :=
  (1 - M.γ) * partialSum (fun k => M.γ ^ k * M.stateProb π k s t) n

open Classical in
/-- The discounted state distribution of `π` from `s`: `(1 - γ) ∑ₖ γ ^ k Pr(sₖ = t)`. -/
noncomputable def occupancy (π : S → A → K) (s t : S) : K :=
  lim fun n => M.partialOccupancy π s n t

/-- Conditioning on the last step. -/
theorem expect_finalState_succ (π : S → A → K) (k : Nat) (s : S) (f : S → K) :
    M.expect π (k + 1) s (fun τ => f (finalState s τ)) =
      M.expect π k s fun τ => ∑ a, π (finalState s τ) a * ∑ t, M.T (finalState s τ) a t * f t := by
  induction k generalizing s with
  | zero => simp only [expect_succ, expect_zero, finalState]
  | succ k ih =>
    rw [M.expect_succ π (k + 1), M.expect_succ π k]
    simp only [finalState, ih]

/-- Under a policy, each state has a distribution of next states. -/
theorem isDist_step [M.IsStochastic] (hπ : IsPolicy π) (u : S) :
    IsDist fun t => ∑ a, π u a * M.T u a t :=
  (hπ u).bind (M.isDist_T u)

section DecidableEq

variable [DecidableEq S]

/-! ## The state after `k` steps -/

@[simp] theorem stateProb_zero (π : S → A → K) (s t : S) :
    M.stateProb π 0 s t = if t = s then 1 else 0 :=
  M.expect_zero π s _

theorem expect_finalState (π : S → A → K) (k : Nat) (s : S) (f : S → K) :
    M.expect π k s (fun τ => f (finalState s τ)) = ∑ t, M.stateProb π k s t * f t := by
  simp only [stateProb, mul_comm _ (f _), ← expect_const_mul, ← expect_sum]
  simp

/-- The Chapman-Kolmogorov equation: be in `u` after `k` steps, then move to `t`. -/
theorem stateProb_succ (π : S → A → K) (k : Nat) (s t : S) :
    M.stateProb π (k + 1) s t = ∑ u, M.stateProb π k s u * ∑ a, π u a * M.T u a t := by
  rw [← expect_finalState, stateProb,
    M.expect_finalState_succ π k s fun u => if t = u then 1 else 0]
  simp

theorem isDist_stateProb [M.IsStochastic] (hπ : IsPolicy π) (k : Nat) (s : S) :
    IsDist (M.stateProb π k s) := by
  induction k with
  | zero => exact funext (M.stateProb_zero π s) ▸ isDist_ite_eq s
  | succ k ih => exact funext (M.stateProb_succ π k s) ▸ ih.bind (M.isDist_step hπ)

/-! ## The partial sums -/

theorem occupancy_eq_lim (π : S → A → K) (s t : S) :
    M.occupancy π s t = lim fun n => M.partialOccupancy π s n t := by
  -- The definition decides `t = sₖ` classically, but all ways of deciding it agree.
  unfold occupancy
  congr 1
  funext n
  congr 1

@[simp] theorem partialOccupancy_zero (π : S → A → K) (s t : S) : M.partialOccupancy π s 0 t = 0 :=
  mul_zero _

theorem partialOccupancy_succ (π : S → A → K) (s : S) (n : Nat) (t : S) :
    M.partialOccupancy π s (n + 1) t =
      M.partialOccupancy π s n t + (1 - M.γ) * M.γ ^ n * M.stateProb π n s t := by
  simp only [partialOccupancy, partialSum_succ, mul_add, mul_assoc]

/-- The flow equation for a finite horizon. -/
theorem partialOccupancy_flow (π : S → A → K) (s : S) (n : Nat) (t : S) :
    M.partialOccupancy π s (n + 1) t = (1 - M.γ) * (if t = s then 1 else 0) +
      M.γ * ∑ u, M.partialOccupancy π s n u * ∑ a, π u a * M.T u a t := by
  induction n with
  | zero => simp [partialOccupancy_succ]
  | succ n ih =>
    rw [partialOccupancy_succ, ih, stateProb_succ, pow_succ]
    simp only [partialOccupancy_succ, add_mul, sum_add_distrib, mul_assoc, ← mul_sum]
    grind only

/-! ## Solutions of the flow equation -/

/-- The duality, for any solution of the flow equation. -/
theorem sum_mul_sub_of_flow
    (hd : ∀ t, d t = (1 - M.γ) * (if t = s then 1 else 0) + M.γ * ∑ u, d u * ∑ a, π u a * M.T u a t)
    (f : S → K) :
    ∑ t, d t * (f t - M.γ * ∑ a, π t a * ∑ u, M.T t a u * f u) = (1 - M.γ) * f s :=
  calc ∑ t, d t * (f t - M.γ * ∑ a, π t a * ∑ u, M.T t a u * f u)
    _ = ∑ t, d t * f t - M.γ * ∑ t, (∑ u, d u * ∑ a, π u a * M.T u a t) * f t := by
      rw [sum_mul_sub, sum_mul_mul_left, ← sum_mul_sum_mul]
      simp only [sum_mul_sum_mul (π _)]
    _ = ∑ t, (1 - M.γ) * (if t = s then 1 else 0) * f t := by
      rw [mul_sum, ← sum_sub_distrib]
      refine sum_congr fun t => ?_
      have hflow := hd t
      grind only
    _ = (1 - M.γ) * f s := by simp

variable [M.IsDiscounted]

/-- The partial sums approach any solution geometrically. The error is measured by its total size,
which a step of the chain cannot increase. -/
theorem sum_abs_partialOccupancy_sub_le (hπ : IsPolicy π)
    (hd : ∀ t, d t = (1 - M.γ) * (if t = s then 1 else 0) + M.γ * ∑ u, d u * ∑ a, π u a * M.T u a t)
    (n : Nat) : ∑ t, |M.partialOccupancy π s n t - d t| ≤ (∑ t, |d t|) * M.γ ^ n := by
  induction n with
  | zero => simp
  | succ n ih =>
    let P (u t : S) : K := ∑ a, π u a * M.T u a t
    let e (u : S) : K := M.partialOccupancy π s n u - d u
    have hP (u : S) : IsDist (P u) := M.isDist_step hπ u
    have herror (t : S) : M.partialOccupancy π s (n + 1) t - d t = M.γ * ∑ u, e u * P u t := by
      rw [partialOccupancy_flow, hd t]
      simp only [e, P, sub_mul _ (d _), sum_sub_distrib]
      grind only
    have hstep : ∑ t, |∑ u, e u * P u t| ≤ ∑ u, |e u| :=
      calc ∑ t, |∑ u, e u * P u t|
        _ ≤ ∑ t, ∑ u, |e u * P u t| := sum_le_sum fun t => abs_sum_le_sum_abs _
        _ = ∑ u, |e u| * ∑ t, P u t := by
          rw [sum_comm]
          simp only [abs_mul, abs_of_nonneg ((hP _).nonneg _), mul_sum]
        _ = ∑ u, |e u| := by simp only [(hP _).sum_eq_one, mul_one]
    calc ∑ t, |M.partialOccupancy π s (n + 1) t - d t|
      _ = M.γ * ∑ t, |∑ u, e u * P u t| := by
        simp only [herror, abs_mul_of_nonneg M.γ_nonneg, ← mul_sum]
      _ ≤ M.γ * ((∑ t, |d t|) * M.γ ^ n) :=
        mul_le_mul_of_nonneg_left (le_trans hstep ih) M.γ_nonneg
      _ = (∑ t, |d t|) * M.γ ^ (n + 1) := by rw [pow_succ', mul_left_comm]

/-- Any solution of the flow equation is the occupancy. -/
theorem occupancy_eq_of_flow [Archimedean K] (hπ : IsPolicy π)
    (hd : ∀ t, d t =
      (1 - M.γ) * (if t = s then 1 else 0) + M.γ * ∑ u, d u * ∑ a, π u a * M.T u a t) :
    M.occupancy π s = d := by
  funext t
  rw [occupancy_eq_lim]
  refine Tendsto.lim_eq (tendsto_of_dist_le_geometric (C := ∑ t, |d t|) M.γ_nonneg M.γ_lt_one ?_)
  intro n
  calc |M.partialOccupancy π s n t - d t|
    _ ≤ ∑ u, |M.partialOccupancy π s n u - d u| :=
      single_le_sum (fun u => abs_nonneg (M.partialOccupancy π s n u - d u)) t
    _ ≤ (∑ u, |d u|) * M.γ ^ n := M.sum_abs_partialOccupancy_sub_le hπ hd n

/-! ## The occupancy -/

variable [Complete K]

/-- The series converges, since its terms lie between 0 and `γ ^ k`. -/
theorem tendsto_partialOccupancy (hπ : IsPolicy π) (s t : S) :
    Tendsto (fun n => M.partialOccupancy π s n t) (M.occupancy π s t) := by
  have hgeometric : Summable fun k => M.γ ^ k :=
    ⟨_, tendsto_partialSum_geometric M.γ_nonneg M.γ_lt_one⟩
  obtain ⟨x, hx⟩ : Summable fun k => M.γ ^ k * M.stateProb π k s t :=
    hgeometric.of_nonneg_of_le
      (fun k => mul_nonneg (pow_nonneg M.γ_nonneg k) ((M.isDist_stateProb hπ k s).nonneg t))
      fun k =>
        mul_le_of_le_one_right (pow_nonneg M.γ_nonneg k) ((M.isDist_stateProb hπ k s).le_one t)
  rw [occupancy_eq_lim]
  exact tendsto_lim ⟨_, hx.const_mul (1 - M.γ)⟩

/-- The flow equation. -/
theorem occupancy_flow (hπ : IsPolicy π) (s t : S) :
    M.occupancy π s t = (1 - M.γ) * (if t = s then 1 else 0) +
      M.γ * ∑ u, M.occupancy π s u * ∑ a, π u a * M.T u a t := by
  refine (M.tendsto_partialOccupancy hπ s t).succ.unique ?_
  simp only [partialOccupancy_flow]
  refine (tendsto_const _).add (Tendsto.const_mul M.γ (tendsto_sum fun u => ?_))
  exact (M.tendsto_partialOccupancy hπ s u).mul_const _

end DecidableEq

variable [M.IsDiscounted] [Complete K]

theorem occupancy_nonneg (hπ : IsPolicy π) (s t : S) : 0 ≤ M.occupancy π s t := by
  classical
  refine ge_of_tendsto (M.tendsto_partialOccupancy hπ s t) fun n => ?_
  refine mul_nonneg (le_of_lt M.one_sub_γ_pos) (partialSum_nonneg (fun k => ?_) n)
  exact mul_nonneg (pow_nonneg M.γ_nonneg k) ((M.isDist_stateProb hπ k s).nonneg t)

/-- The duality: averaged over the occupancy, `f - γ P_π f` telescopes to `(1 - γ) f s`. -/
theorem sum_occupancy_mul_sub (hπ : IsPolicy π) (s : S) (f : S → K) :
    ∑ t, M.occupancy π s t * (f t - M.γ * ∑ a, π t a * ∑ u, M.T t a u * f u) = (1 - M.γ) * f s := by
  classical
  exact M.sum_mul_sub_of_flow (M.occupancy_flow hπ s) f

theorem sum_occupancy (hπ : IsPolicy π) (s : S) : ∑ t, M.occupancy π s t = 1 := by
  have hdual := M.sum_occupancy_mul_sub hπ s fun _ => 1
  simp only [(M.isDist_T _ _).sum_mul_const, (hπ _).sum_mul_const, ← sum_mul] at hdual
  have hγ := M.γ_lt_one
  grind only

/-- The occupancy is a distribution on the states. -/
theorem isDist_occupancy (hπ : IsPolicy π) (s : S) : IsDist (M.occupancy π s) :=
  ⟨M.occupancy_nonneg hπ s, M.sum_occupancy hπ s⟩

/-- The start state has at least the weight of the first step. -/
theorem one_sub_γ_le_occupancy_self (hπ : IsPolicy π) (s : S) : 1 - M.γ ≤ M.occupancy π s s := by
  classical
  have hinflow : 0 ≤ M.γ * ∑ u, M.occupancy π s u * ∑ a, π u a * M.T u a s :=
    mul_nonneg M.γ_nonneg (((M.isDist_occupancy hπ s).bind (M.isDist_step hπ)).nonneg s)
  rw [M.occupancy_flow hπ s s, if_pos rfl]
  grind only

/-- The error of any `V` at `s` is its average Bellman residual, scaled by `1 / (1 - γ)`. -/
theorem sum_occupancy_mul_bellmanPolicy_sub (hπ : IsPolicy π) (s : S) (V : S → K) :
    ∑ t, M.occupancy π s t * (M.bellmanPolicy π V t - V t) = (1 - M.γ) * (M.value π s - V s) := by
  rw [← M.sum_occupancy_mul_sub hπ s fun t => M.value π t - V t]
  refine sum_congr fun t => congrArg _ ?_
  rw [M.value_eq_sum hπ t]
  simp only [bellmanPolicy, lookahead, sum_mul_add, sum_mul_sub, sum_mul_mul_left]
  grind only

/-- The value is the average reward under the occupancy, scaled by `1 / (1 - γ)`. -/
theorem sum_occupancy_mul_reward (hπ : IsPolicy π) (s : S) :
    ∑ t, M.occupancy π s t * ∑ a, π t a * ∑ u, M.T t a u * M.R t a u = (1 - M.γ) * M.value π s := by
  simpa [bellmanPolicy, lookahead] using M.sum_occupancy_mul_bellmanPolicy_sub hπ s 0

end Bellman.MDP
