import Bellman.Foundation.Limit

/-!
# Passing to the limit in a replayed proof

The continuity of the operations, with every term explicit and the premises last. Where a statement
about tables meets one about their entries, the two are joined by equations, which the replay proves
by putting both sides in normal form.
-/

namespace Bellman.Replay

variable {K S A : Type} [OrderedField K] [Fintype S] [Fintype A]

/-- A condition can be moved outside a quantifier. -/
theorem forall_of_imp {α : Type} (p : Prop) (P : α → Prop) (h : ∀ a, p → P a) (hp : p) : ∀ a, P a :=
  fun a => h a hp

theorem limit_add (u : Nat → K) (x : K) (v : Nat → K) (y : K) (hu : Tendsto u x)
    (hv : Tendsto v y) : Tendsto (fun n => u n + v n) (x + y) :=
  hu.add hv

theorem limit_mul (u : Nat → K) (x : K) (v : Nat → K) (y : K) (hu : Tendsto u x)
    (hv : Tendsto v y) : Tendsto (fun n => u n * v n) (x * y) :=
  hu.mul hv

theorem limit_abs (u : Nat → K) (x : K) (hu : Tendsto u x) : Tendsto (fun n => |u n|) |x| := hu.abs

theorem limit_pow [Archimedean K] (c : K) (h0 : 0 ≤ c) (h1 : c < 1) : Tendsto (fun n => c ^ n) 0 :=
  tendsto_pow_zero h0 h1

theorem limit_sum (u : S → Nat → K) (x : S → K) (h : ∀ s, Tendsto (u s) (x s)) :
    Tendsto (fun n => ∑ s, u s n) (∑ s, x s) :=
  tendsto_sum h

theorem limit_unique (u : Nat → K) (x y : K) (hx : Tendsto u x) (hy : Tendsto u y) : x = y :=
  hx.unique hy

/-- What holds of the terms beyond some point holds of their limit. -/
theorem limit_nonneg [Archimedean K] (u : Nat → K) (x c : K) (hu : Tendsto u x)
    (h : ∀ n : Nat, c < n → 0 ≤ u n) : 0 ≤ x := by
  obtain ⟨k, hk⟩ := exists_nat_gt c
  refine ge_of_tendsto ((tendsto_add_iff k).mpr hu) fun n => h _ ?_
  exact lt_of_lt_of_le hk (natCast_le_natCast (Nat.le_add_left k n))

theorem limit_zero [Archimedean K] (u : Nat → K) (x c : K) (hu : Tendsto u x)
    (h : ∀ n : Nat, c < n → 0 = u n) : 0 = x := by
  have hlow := limit_nonneg u x c hu fun n hn => le_of_eq (h n hn)
  have hhigh := limit_nonneg _ _ c hu.neg fun n hn => by simp [← h n hn]
  grind

theorem limit_squeeze {X : Type} [MetricSpace K X] (u : Nat → X) (x : X) (b : Nat → K)
    (hb : Tendsto b 0) (h : ∀ n, dist (u n) x ≤ b n) : Tendsto u x :=
  tendsto_of_dist_le hb h

variable [Nonempty S] [Nonempty A]

theorem limit_max (u : S → Nat → K) (x : S → K) (h : ∀ s, Tendsto (u s) (x s)) :
    Tendsto (fun n => ⨆ s, u s n) (⨆ s, x s) :=
  tendsto_iSup h

/-! ## Tables of no, one and two indices, and their entries -/

theorem limit_entry0 (u : Nat → K) (x : K) (v : Nat → K) (y : K) (hu : Tendsto u x)
    (huv : ∀ n, u n = v n) (hxy : x = y) : Tendsto v y :=
  hxy ▸ hu.congr huv

theorem limit_entry1 (u : Nat → S → K) (x : S → K) (v : Nat → K) (y : K) (s : S) (hu : Tendsto u x)
    (huv : ∀ n, u n s = v n) (hxy : x s = y) : Tendsto v y :=
  limit_entry0 _ _ v y (hu.apply s) huv hxy

theorem limit_entry2 (u : Nat → S → A → K) (x : S → A → K) (v : Nat → K) (y : K) (s : S) (a : A)
    (hu : Tendsto u x) (huv : ∀ n, u n s a = v n) (hxy : x s a = y) : Tendsto v y :=
  limit_entry1 _ _ v y a (hu.apply s) huv hxy

theorem limit_table0 (u : Nat → K) (x : K) (v : Nat → K) (y : K) (hv : Tendsto v y)
    (hvu : ∀ n, v n = u n) (hyx : y = x) : Tendsto u x :=
  limit_entry0 v y u x hv hvu hyx

theorem limit_table1 (u : Nat → S → K) (x : S → K) (v : S → Nat → K) (y : S → K)
    (hv : ∀ s, Tendsto (v s) (y s)) (hvu : ∀ s n, v s n = u n s) (hyx : ∀ s, y s = x s) :
    Tendsto u x :=
  tendsto_pi_iff.mpr fun s => limit_table0 _ _ _ _ (hv s) (hvu s) (hyx s)

theorem limit_table2 (u : Nat → S → A → K) (x : S → A → K) (v : S → A → Nat → K) (y : S → A → K)
    (hv : ∀ s a, Tendsto (v s a) (y s a)) (hvu : ∀ s a n, v s a n = u n s a)
    (hyx : ∀ s a, y s a = x s a) : Tendsto u x :=
  tendsto_pi_iff.mpr fun s => limit_table1 _ _ _ _ (hv s) (hvu s) (hyx s)

end Bellman.Replay
