import Bellman.MDP.Defs

/-!
# The Bellman operators

What can be said of `B` and `B_π` without taking a limit. It all holds in any ordered field.

Everything follows from `lookahead_sub`: two lookaheads differ by `γ` times the expected difference
of the value functions.

## Main results
* `norm_bellman_sub_le` (Exercise 3.2) and `norm_bellmanPolicy_sub_le` (Exercise 3.4): the
  operators shrink distances by the factor `γ`.
* `bellman_mono`, `bellmanPolicy_mono`: they are monotone.
* `bellmanPolicy_le_bellman`: no policy beats the maximum.
* `bellmanPolicy_eq_bellman_of_isGreedy` (Exercise 3.5): a greedy policy attains it.
* `exists_isGreedy`: there is a deterministic greedy policy.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] (M : MDP K S A)
variable {π : S → A → K} {V W : S → K}

/-! ## The lookahead -/

theorem lookahead_apply (V : S → K) (s : S) (a : A) :
    M.lookahead V s a = ∑ t, M.T s a t * (M.R s a t + M.γ * V t) := rfl

/-- The lookahead is the expected reward plus `γ` times the expected next value. -/
theorem lookahead_eq_add (V : S → K) (s : S) (a : A) :
    M.lookahead V s a = ∑ t, M.T s a t * M.R s a t + M.γ * ∑ t, M.T s a t * V t := by
  rw [lookahead_apply, sum_mul_add, sum_mul_mul_left]

/-- The rewards cancel from a difference of lookaheads. -/
theorem lookahead_sub (V W : S → K) (s : S) (a : A) :
    M.lookahead V s a - M.lookahead W s a = M.γ * ∑ t, M.T s a t * (V t - W t) := by
  rw [lookahead_eq_add, lookahead_eq_add, sum_mul_sub]
  grind

theorem lookahead_add_const [M.IsStochastic] (V : S → K) (c : K) (s : S) (a : A) :
    M.lookahead (fun t => V t + c) s a = M.lookahead V s a + M.γ * c := by
  rw [lookahead_eq_add, lookahead_eq_add, (M.isDist_T s a).sum_mul_add_const, mul_add, add_assoc]

theorem lookahead_mono [M.IsDiscounted] (h : V ≤ W) : M.lookahead V ≤ M.lookahead W :=
  fun s a => (M.isDist_T s a).sum_mul_mono fun t =>
    add_le_add le_rfl (mul_le_mul_of_nonneg_left (h t) M.γ_nonneg)

theorem abs_lookahead_sub_le [M.IsDiscounted] (V W : S → K) (s : S) (a : A) :
    |M.lookahead V s a - M.lookahead W s a| ≤ M.γ * ‖V - W‖ := by
  have hmean : |∑ t, M.T s a t * (V t - W t)| ≤ ‖V - W‖ :=
    (M.isDist_T s a).abs_sum_mul_le (abs_sub_le_norm V W)
  rw [lookahead_sub, abs_mul_of_nonneg M.γ_nonneg]
  exact mul_le_mul_of_nonneg_left hmean M.γ_nonneg

variable [Fintype A]

theorem norm_lookahead_sub_le [Nonempty S] [Nonempty A] [M.IsDiscounted] (V W : S → K) :
    ‖M.lookahead V - M.lookahead W‖ ≤ M.γ * ‖V - W‖ :=
  norm_le_of_abs_le₂ (M.abs_lookahead_sub_le V W)

/-! ## The optimality operator -/

theorem bellman_apply (V : S → K) (s : S) : M.bellman V s = ⨆ a, M.lookahead V s a := rfl

theorem lookahead_le_bellman (V : S → K) (s : S) (a : A) : M.lookahead V s a ≤ M.bellman V s :=
  le_iSup (M.lookahead V s) a

theorem abs_bellman_sub_le [Nonempty A] [M.IsDiscounted] (V W : S → K) (s : S) :
    |M.bellman V s - M.bellman W s| ≤ M.γ * ‖V - W‖ :=
  calc |M.bellman V s - M.bellman W s|
    _ ≤ ⨆ a, |M.lookahead V s a - M.lookahead W s a| := abs_iSup_sub_iSup_le _ _
    _ ≤ M.γ * ‖V - W‖ := iSup_le (M.abs_lookahead_sub_le V W s)

/-- **Exercise 3.2.** `B` is a contraction with factor `γ`. -/
theorem norm_bellman_sub_le [Nonempty S] [Nonempty A] [M.IsDiscounted] (V W : S → K) :
    ‖M.bellman V - M.bellman W‖ ≤ M.γ * ‖V - W‖ :=
  norm_le_of_abs_le (M.abs_bellman_sub_le V W)

/-- `B` is monotone. -/
theorem bellman_mono [Nonempty A] [M.IsDiscounted] (h : V ≤ W) : M.bellman V ≤ M.bellman W :=
  fun s => iSup_mono (M.lookahead_mono h s)

theorem bellman_add_const [Nonempty A] [M.IsStochastic] (V : S → K) (c : K) (s : S) :
    M.bellman (fun t => V t + c) s = M.bellman V s + M.γ * c := by
  simp only [bellman_apply, lookahead_add_const, iSup_add]

/-! ## The operator of a policy -/

theorem bellmanPolicy_apply (π : S → A → K) (V : S → K) (s : S) :
    M.bellmanPolicy π V s = ∑ a, π s a * M.lookahead V s a := rfl

@[simp] theorem bellmanPolicy_ofDet [DecidableEq A] (d : S → A) (V : S → K) (s : S) :
    M.bellmanPolicy (ofDet d) V s = M.lookahead V s (d s) :=
  sum_ofDet_mul d s _

theorem bellmanPolicy_sub (π : S → A → K) (V W : S → K) (s : S) :
    M.bellmanPolicy π V s - M.bellmanPolicy π W s
      = M.γ * ∑ a, π s a * ∑ t, M.T s a t * (V t - W t) := by
  rw [bellmanPolicy_apply, bellmanPolicy_apply, ← sum_mul_sub, ← sum_mul_mul_left]
  simp only [lookahead_sub]

theorem abs_bellmanPolicy_sub_le [M.IsDiscounted] (hπ : IsPolicy π) (V W : S → K) (s : S) :
    |M.bellmanPolicy π V s - M.bellmanPolicy π W s| ≤ M.γ * ‖V - W‖ :=
  (hπ s).abs_sum_mul_sub_le (M.abs_lookahead_sub_le V W s)

/-- **Exercise 3.4.** `B_π` is a contraction with factor `γ`. -/
theorem norm_bellmanPolicy_sub_le [Nonempty S] [M.IsDiscounted] (hπ : IsPolicy π) (V W : S → K) :
    ‖M.bellmanPolicy π V - M.bellmanPolicy π W‖ ≤ M.γ * ‖V - W‖ :=
  norm_le_of_abs_le (M.abs_bellmanPolicy_sub_le hπ V W)

/-- `B_π` is monotone. -/
theorem bellmanPolicy_mono [M.IsDiscounted] (hπ : IsPolicy π) (h : V ≤ W) :
    M.bellmanPolicy π V ≤ M.bellmanPolicy π W :=
  fun s => (hπ s).sum_mul_mono (M.lookahead_mono h s)

theorem bellmanPolicy_add_const [M.IsStochastic] (hπ : IsPolicy π) (V : S → K) (c : K) (s : S) :
    M.bellmanPolicy π (fun t => V t + c) s = M.bellmanPolicy π V s + M.γ * c := by
  simp only [bellmanPolicy_apply, lookahead_add_const, (hπ s).sum_mul_add_const]

/-- An average over actions is at most the maximum. -/
theorem bellmanPolicy_le_bellman (hπ : IsPolicy π) (V : S → K) :
    M.bellmanPolicy π V ≤ M.bellman V :=
  fun s => (hπ s).sum_mul_le_iSup (M.lookahead V s)

/-! ## Greedy policies -/

/-- The greedy policies are exactly those that attain the maximum in `B`. -/
theorem bellmanPolicy_eq_bellman_iff (hπ : IsPolicy π) :
    M.bellmanPolicy π V = M.bellman V ↔ M.IsGreedy π V :=
  funext_iff.trans (forall_congr' fun s => (hπ s).sum_mul_eq_iSup_iff (M.lookahead V s))

/-- **Exercise 3.5.** If `π` is greedy for `V` then `B_π V = B V`, however `π` splits ties. -/
theorem bellmanPolicy_eq_bellman_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π V) :
    M.bellmanPolicy π V = M.bellman V := by
  funext s
  calc ∑ a, π s a * M.lookahead V s a
    _ = ∑ a, π s a * M.bellman V s := (hπ s).sum_mul_congr (hgreedy s)
    _ = M.bellman V s := (hπ s).sum_mul_const _

theorem isGreedy_ofDet_iff [DecidableEq A] {d : S → A} :
    M.IsGreedy (ofDet d) V ↔ ∀ s, M.lookahead V s (d s) = M.bellman V s :=
  isGreedyQ_ofDet_iff

variable [Nonempty A]

theorem lookahead_greedy (V : S → K) (s : S) : M.lookahead V s (M.greedy V s) = M.bellman V s :=
  apply_argmax (M.lookahead V s)

theorem isGreedy_greedy [DecidableEq A] (V : S → K) : M.IsGreedy (ofDet (M.greedy V)) V :=
  M.isGreedy_ofDet_iff.mpr (M.lookahead_greedy V)

/-- Every value function has a deterministic greedy policy. -/
theorem exists_isGreedy [DecidableEq A] (V : S → K) : ∃ d : S → A, M.IsGreedy (ofDet d) V :=
  ⟨M.greedy V, M.isGreedy_greedy V⟩

end Bellman.MDP
