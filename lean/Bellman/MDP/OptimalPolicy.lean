import Bellman.MDP.Optimal
import Bellman.MDP.Value

/-!
# Policy evaluation and optimal policies

`M.value π` is defined from trajectories. Its Bellman equation (Exercise 1.1) makes it a fixed point
of the contraction `B_π`, and the rest of section 3 follows from that.

## Definitions
* `M.IsOptimal π`: no policy has a higher value than the policy `π`, in any state.

## Main results
* Exercise 3.4: `V_π` is the only fixed point of `B_π` (`bellmanPolicy_eq_self_iff`), and the limit
  of its iterates (`tendsto_iterate_bellmanPolicy`).
* Exercise 3.6: a policy that is greedy for `V*` has value `V*`
  (`value_eq_optimalValue_of_isGreedy`).
* Exercise 3.7: it is optimal (`value_le_value_of_isGreedy`), so some deterministic policy is
  (`exists_isOptimal`).

Greedy policies may be stochastic, and may break ties in any way.
-/

namespace Bellman.MDP

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A] (M : MDP K S A)
variable {π π' : S → A → K} {V W : S → K}

/-- `π` is a policy, and no policy does better from any state. -/
structure IsOptimal (π : S → A → K) : Prop where
  isPolicy : IsPolicy π
  value_le : ∀ π', IsPolicy π' → M.value π' ≤ M.value π

variable [Nonempty S] [M.IsDiscounted]

/-! ## Policy evaluation -/

/-- The first part of Exercise 3.4, in the form that Banach's theorem takes. -/
theorem contracting_bellmanPolicy (hπ : IsPolicy π) : Contracting M.γ (M.bellmanPolicy π) :=
  ⟨M.γ_nonneg, M.γ_lt_one, M.norm_bellmanPolicy_sub_le hπ⟩

/-- **Exercise 3.4**, uniqueness. `B_π` has at most one fixed point. -/
theorem eq_of_bellmanPolicy_eq (hπ : IsPolicy π) (hV : M.bellmanPolicy π V = V)
    (hW : M.bellmanPolicy π W = W) : V = W :=
  (M.contracting_bellmanPolicy hπ).fixedPoint_unique hV hW

variable [Complete K]

/-- **Exercise 3.4.** `V_π` is the one and only fixed point of `B_π`. -/
theorem bellmanPolicy_eq_self_iff (hπ : IsPolicy π) : M.bellmanPolicy π V = V ↔ V = M.value π := by
  constructor
  · intro h
    exact M.eq_of_bellmanPolicy_eq hπ h (M.bellmanPolicy_value hπ)
  · rintro rfl
    exact M.bellmanPolicy_value hπ

/-- **Exercise 3.4**, convergence. Policy evaluation converges to `V_π` from any start. -/
theorem tendsto_iterate_bellmanPolicy (hπ : IsPolicy π) (V : S → K) :
    Tendsto (fun n => (M.bellmanPolicy π)^[n] V) (M.value π) :=
  (M.contracting_bellmanPolicy hπ).tendsto_iterate (M.bellmanPolicy_value hπ) V

/-- The rate in Exercise 3.4. Each step shrinks the error by the factor `γ`. -/
theorem norm_iterate_bellmanPolicy_sub_value_le (hπ : IsPolicy π) (V : S → K) (n : Nat) :
    ‖(M.bellmanPolicy π)^[n] V - M.value π‖ ≤ M.γ ^ n * ‖V - M.value π‖ :=
  (M.contracting_bellmanPolicy hπ).dist_iterate_le_pow (M.bellmanPolicy_value hπ) V n

/-- If `B_π` raises `V`, then so do its iterates, and in the limit `V ≤ V_π`. -/
theorem le_value_of_le_bellmanPolicy (hπ : IsPolicy π) (h : V ≤ M.bellmanPolicy π V) :
    V ≤ M.value π := by
  intro s
  have hiterate (n : Nat) : V s ≤ (M.bellmanPolicy π)^[n] V s :=
    le_iterate (M.bellmanPolicy_mono hπ) h n s
  exact ge_of_tendsto ((M.tendsto_iterate_bellmanPolicy hπ V).apply s) hiterate

/-- If `B_π` lowers `V`, then so do its iterates, and in the limit `V_π ≤ V`. -/
theorem value_le_of_bellmanPolicy_le (hπ : IsPolicy π) (h : M.bellmanPolicy π V ≤ V) :
    M.value π ≤ V := by
  intro s
  have hiterate (n : Nat) : (M.bellmanPolicy π)^[n] V s ≤ V s :=
    iterate_le (M.bellmanPolicy_mono hπ) h n s
  exact le_of_tendsto ((M.tendsto_iterate_bellmanPolicy hπ V).apply s) hiterate

/-! ## Optimal policies -/

omit [Nonempty S] in
/-- The first step of Exercise 3.7: acting greedily once, then following `π`, is no worse. -/
theorem value_le_bellman_value (hπ : IsPolicy π) : M.value π ≤ M.bellman (M.value π) :=
  calc M.value π
    _ = M.bellmanPolicy π (M.value π) := (M.bellmanPolicy_value hπ).symm
    _ ≤ M.bellman (M.value π) := M.bellmanPolicy_le_bellman hπ _

variable [Nonempty A]

/-- **Exercise 3.6.** A policy that is greedy for `V*` has value `V*`. -/
theorem value_eq_optimalValue_of_isGreedy (hπ : IsPolicy π)
    (hgreedy : M.IsGreedy π M.optimalValue) : M.value π = M.optimalValue := by
  have hfixed : M.bellmanPolicy π M.optimalValue = M.optimalValue :=
    calc M.bellmanPolicy π M.optimalValue
      _ = M.bellman M.optimalValue := M.bellmanPolicy_eq_bellman_of_isGreedy hπ hgreedy
      _ = M.optimalValue := M.bellman_optimalValue
  exact M.eq_of_bellmanPolicy_eq hπ (M.bellmanPolicy_value hπ) hfixed

/-- The heart of Exercise 3.7: no policy has a value above `V*`. -/
theorem value_le_optimalValue (hπ : IsPolicy π) : M.value π ≤ M.optimalValue :=
  M.le_optimalValue_of_le_bellman (M.value_le_bellman_value hπ)

/-- **Exercise 3.7.** A policy `π` that is greedy for `V*` is at least as good as any `π'`. -/
theorem value_le_value_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π M.optimalValue)
    (hπ' : IsPolicy π') : M.value π' ≤ M.value π :=
  calc M.value π'
    _ ≤ M.optimalValue := M.value_le_optimalValue hπ'
    _ = M.value π := (M.value_eq_optimalValue_of_isGreedy hπ hgreedy).symm

theorem isOptimal_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π M.optimalValue) :
    M.IsOptimal π :=
  ⟨hπ, fun _ hπ' => M.value_le_value_of_isGreedy hπ hgreedy hπ'⟩

/-- Every finite discounted MDP has a deterministic optimal policy. -/
theorem exists_isOptimal [DecidableEq A] : ∃ d : S → A, M.IsOptimal (ofDet d) := by
  obtain ⟨d, hgreedy⟩ := M.exists_isGreedy M.optimalValue
  exact ⟨d, M.isOptimal_of_isGreedy (isPolicy_ofDet d) hgreedy⟩

/-- The optimal policies are those of value `V*`. -/
theorem isOptimal_iff_value_eq (hπ : IsPolicy π) : M.IsOptimal π ↔ M.value π = M.optimalValue := by
  constructor
  · intro hoptimal
    classical
    obtain ⟨d, hgreedy⟩ := M.exists_isGreedy M.optimalValue
    apply le_antisymm (M.value_le_optimalValue hπ)
    rw [← M.value_eq_optimalValue_of_isGreedy (isPolicy_ofDet d) hgreedy]
    exact hoptimal.value_le _ (isPolicy_ofDet d)
  · intro hvalue
    exact ⟨hπ, fun _ hπ' => hvalue ▸ M.value_le_optimalValue hπ'⟩

/-- The converse of Exercise 3.6 holds too: only the greedy policies have value `V*`. -/
theorem value_eq_optimalValue_iff (hπ : IsPolicy π) :
    M.value π = M.optimalValue ↔ M.IsGreedy π M.optimalValue := by
  rw [← M.bellmanPolicy_eq_bellman_iff hπ, bellman_optimalValue, M.bellmanPolicy_eq_self_iff hπ]
  exact eq_comm

theorem qvalue_le_optimalQ (hπ : IsPolicy π) : M.qvalue π ≤ M.optimalQ := by
  rw [M.qvalue_eq_lookahead hπ]
  exact M.lookahead_mono (M.value_le_optimalValue hπ)

theorem qvalue_eq_optimalQ_of_isGreedy (hπ : IsPolicy π) (hgreedy : M.IsGreedy π M.optimalValue) :
    M.qvalue π = M.optimalQ := by
  rw [M.qvalue_eq_lookahead hπ, M.value_eq_optimalValue_of_isGreedy hπ hgreedy, optimalQ]

end Bellman.MDP
