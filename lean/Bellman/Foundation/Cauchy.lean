import Bellman.Foundation.Limit

/-!
# Cauchy sequences and complete spaces

## Definitions
* `CauchySeq u`: the late terms of `u` are all close to each other.
* `CompleteSpace X`: every Cauchy sequence in `X` converges.

## Main results
* A field with least upper bounds is a complete space, and so are `S → K`, `S → A → K` and so on.
* `exists_tendsto_of_monotone`: a bounded increasing sequence converges.
* `exists_tendsto_of_le_geometric`: a sequence whose steps shrink geometrically converges.
-/

namespace Bellman

variable {K : Type} [OrderedField K] {X : Type} [MetricSpace K X]

/-- For each `ε`, the terms of `u` from some time on are within `ε` of each other. -/
def CauchySeq (u : Nat → X) : Prop :=
  ∀ ε : K, 0 < ε → ∃ N, ∀ m n, N ≤ m → N ≤ n → dist (u m) (u n) < ε

/-- A metric space in which every Cauchy sequence converges. -/
class CompleteSpace {K : outParam Type} [OrderedField K] (X : Type) [MetricSpace K X] : Prop where
  complete : ∀ u : Nat → X, CauchySeq u → ∃ x, Tendsto u x

theorem CauchySeq.exists_tendsto [CompleteSpace X] {u : Nat → X} (h : CauchySeq u) :
    ∃ x, Tendsto u x :=
  CompleteSpace.complete u h

/-- It is enough that, for each `ε`, the sequence ends up within `ε` of some point. -/
theorem cauchySeq_of_eventually_near {u : Nat → X}
    (h : ∀ ε : K, 0 < ε → ∃ x N, ∀ n, N ≤ n → dist (u n) x < ε) : CauchySeq u := by
  intro ε hε
  obtain ⟨x, N, hN⟩ := h (ε / 2) (by grind)
  refine ⟨N, fun m n hm hn => ?_⟩
  have := hN m hm
  have := hN n hn
  have := dist_triangle (u m) x (u n)
  have := dist_comm x (u n)
  grind

theorem Tendsto.cauchySeq {u : Nat → X} {x : X} (h : Tendsto u x) : CauchySeq u :=
  cauchySeq_of_eventually_near fun ε hε => ⟨x, h ε hε⟩

/-! ## Complete spaces -/

/-- The limit of a Cauchy sequence is the least upper bound of its eventual lower bounds. -/
instance CompleteSpace.field [Complete K] : CompleteSpace K where
  complete u hu := by
    let Below (x : K) : Prop := ∃ N, ∀ n, N ≤ n → x ≤ u n
    have htrap (ε : K) (hε : 0 < ε) :
        ∃ N, ∀ n, N ≤ n → Below (u n - ε) ∧ ∀ x, Below x → x ≤ u n + ε := by
      obtain ⟨N, hN⟩ := hu ε hε
      refine ⟨N, fun n hn => ⟨⟨N, fun m hm => ?_⟩, fun x ⟨N', hx⟩ => ?_⟩⟩
      · have := hN m n hm hn
        grind
      · have := hN (N + N') n (by omega) hn
        have := hx (N + N') (by omega)
        grind
    obtain ⟨N, hN⟩ := htrap 1 zero_lt_one
    obtain ⟨hnonempty, hbounded⟩ := hN N (Nat.le_refl N)
    obtain ⟨l, hupper, hleast⟩ := exists_isLUB Below ⟨_, hnonempty⟩ ⟨_, hbounded⟩
    refine ⟨l, fun ε hε => ?_⟩
    obtain ⟨N, hN⟩ := htrap (ε / 2) (by grind)
    refine ⟨N, fun n hn => ?_⟩
    have hlow : u n - ε / 2 ≤ l := hupper _ (hN n hn).1
    have hhigh : l ≤ u n + ε / 2 := hleast _ (hN n hn).2
    grind

/-- A Cauchy sequence of functions on a finite set converges at each point. -/
instance CompleteSpace.pi {S : Type} [Fintype S] [Nonempty S] [CompleteSpace X] :
    CompleteSpace (S → X) where
  complete u hu := by
    have hpoint (s : S) : ∃ x, Tendsto (fun n => u n s) x := by
      refine CauchySeq.exists_tendsto fun ε hε => ?_
      obtain ⟨N, hN⟩ := hu ε hε
      exact ⟨N, fun m n hm hn => lt_of_le_of_lt (dist_le_pi_dist _ _ s) (hN m n hm hn)⟩
    obtain ⟨f, hf⟩ := Classical.axiomOfChoice hpoint
    exact ⟨f, tendsto_pi_iff.mpr hf⟩

/-! ## Monotone sequences -/

theorem monotone_of_le_succ {u : Nat → K} (h : ∀ n, u n ≤ u (n + 1)) {m n : Nat} (hmn : m ≤ n) :
    u m ≤ u n := by
  induction hmn with
  | refl => exact le_rfl
  | step _ ih => exact le_trans ih (h _)

/-- An increasing sequence stays below its limit. -/
theorem Tendsto.le_of_monotone {u : Nat → K} {a : K} (hu : Tendsto u a)
    (h : ∀ n, u n ≤ u (n + 1)) (n : Nat) : u n ≤ a :=
  le_of_tendsto_of_tendsto_of_eventually (tendsto_const _) hu ⟨n, fun _ => monotone_of_le_succ h⟩

/-- Monotone convergence: a bounded increasing sequence converges. -/
theorem exists_tendsto_of_monotone [Complete K] {u : Nat → K} {b : K} (h : ∀ n, u n ≤ u (n + 1))
    (hb : ∀ n, u n ≤ b) : ∃ a, Tendsto u a := by
  obtain ⟨l, hupper, hleast⟩ :=
    exists_isLUB (fun x => ∃ n, u n = x) ⟨u 0, 0, rfl⟩ ⟨b, fun _ ⟨n, hn⟩ => hn ▸ hb n⟩
  refine ⟨l, fun ε hε => ?_⟩
  obtain ⟨N, hN⟩ : ∃ N, l - ε < u N := by
    false_or_by_contra
    have : l ≤ l - ε := hleast _ (by grind)
    grind
  refine ⟨N, fun n hn => ?_⟩
  have := monotone_of_le_succ h hn
  have := hupper (u n) ⟨n, rfl⟩
  grind

/-- A bounded decreasing sequence converges. -/
theorem exists_tendsto_of_antitone [Complete K] {u : Nat → K} {b : K} (h : ∀ n, u (n + 1) ≤ u n)
    (hb : ∀ n, b ≤ u n) : ∃ a, Tendsto u a := by
  obtain ⟨a, ha⟩ := exists_tendsto_of_monotone (u := fun n => -u n)
    (fun n => neg_le_neg (h n)) (fun n => neg_le_neg (hb n))
  exact ⟨-a, ha.neg.congr fun n => neg_neg (u n)⟩

/-! ## Steps that shrink geometrically -/

variable {u : Nat → X} {γ C : K}

/-- Adding up the steps from time `m` to time `n`. -/
theorem dist_le_of_le_geometric (h1 : γ < 1) (h : ∀ n, dist (u (n + 1)) (u n) ≤ C * γ ^ n)
    {m n : Nat} (hmn : m ≤ n) : dist (u n) (u m) ≤ C / (1 - γ) * (γ ^ m - γ ^ n) := by
  induction hmn with
  | refl => simp [dist_self]
  | @step n _ ih =>
    have hgap : 1 - γ ≠ 0 := by grind
    calc dist (u (n + 1)) (u m)
      _ ≤ dist (u (n + 1)) (u n) + dist (u n) (u m) := dist_triangle _ _ _
      _ ≤ C * γ ^ n + C / (1 - γ) * (γ ^ m - γ ^ n) := add_le_add (h n) ih
      _ = C / (1 - γ) * (γ ^ m - γ ^ (n + 1)) := by grind

theorem cauchySeq_of_le_geometric [Archimedean K] (h0 : 0 ≤ γ) (h1 : γ < 1)
    (h : ∀ n, dist (u (n + 1)) (u n) ≤ C * γ ^ n) : CauchySeq u := by
  refine cauchySeq_of_eventually_near fun ε hε => ?_
  obtain ⟨N, hN⟩ := ((tendsto_pow_zero h0 h1).const_mul (C / (1 - γ))).cauchySeq ε hε
  refine ⟨u N, N, fun n hn => ?_⟩
  calc dist (u n) (u N)
    _ ≤ C / (1 - γ) * (γ ^ N - γ ^ n) := dist_le_of_le_geometric h1 h hn
    _ ≤ |C / (1 - γ) * γ ^ N - C / (1 - γ) * γ ^ n| := mul_sub (K := K) .. ▸ le_abs_self _
    _ < ε := hN N n (Nat.le_refl N) hn

theorem exists_tendsto_of_le_geometric [Archimedean K] [CompleteSpace X] (h0 : 0 ≤ γ) (h1 : γ < 1)
    (h : ∀ n, dist (u (n + 1)) (u n) ≤ C * γ ^ n) : ∃ x, Tendsto u x :=
  (cauchySeq_of_le_geometric h0 h1 h).exists_tendsto

end Bellman
