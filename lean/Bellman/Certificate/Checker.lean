import Bellman.Certificate.Format

/-!
# The certificate checker

The evidence is two functions, with `B U ≤ U` and `L ≤ B_π L`. Then `L ≤ V_π ≤ V* ≤ U`, and it is
enough that `U` and `L` are near the values and near each other. The test of `L` is that of `U` with
the signs changed, so the code is written once, for a `Side`.

Each inequality is first tried in fixed point, rounding against acceptance, and then in rationals.
The fixed-point numbers are of type `Nat`: machine words below `2 ^ 63`, and big numbers above, so
nothing can overflow.

## Definitions
* `Factor`, `mulHigh`, `meanAtMost`: fixed-point arithmetic.
* `Side`: `U` or `-L`, with what its tests need.
* `pairHolds`, `valueHolds`, `stateHolds`: the tests.
* `check`: the verdict on some bytes. `Bellman.Certificate.Soundness` says what it means.
-/

namespace Bellman.Certificate

/-! ## Fixed-point arithmetic -/

/-- `2 ^ 30`. A product of two numbers of about this size fits a machine word. -/
abbrev half : Nat := 1073741824

/-- `a * b / 2 ^ 60`, less than 2 too small, from products of halves. -/
def mulHighNat (a b : Nat) : Nat :=
  a / half * (b / half) + (a / half * (b % half) + a % half * (b / half)) / half

/-- The same in words, which don't overflow if `a < 2 ^ 61` and `b < 2 ^ 62`. -/
@[inline] def mulHighWord (a b : UInt64) : UInt64 :=
  let half : UInt64 := 1073741824
  a / half * (b / half) + (a / half * (b % half) + a % half * (b / half)) / half

/-- `mulHighNat`, in words where that is safe. -/
@[inline] def mulHigh (a b : Nat) : Nat :=
  if a / half < 2147483648 ∧ b / half ≤ 4294967295 then
    (mulHighWord a.toUInt64 b.toUInt64).toNat
  else mulHighNat a b

/-- A rational number as a sign and `whole + rest / den`. -/
structure Factor where
  negative : Bool
  whole : Nat
  rest : Nat
  den : Nat
  /-- `rest / den` to 60 binary places, rounded down. -/
  part : Nat

def Factor.of (q : Rat) : Factor :=
  let rest := q.num.natAbs % q.den
  ⟨q < 0, q.num.natAbs / q.den, rest, q.den, rest * 2 ^ 60 / q.den⟩

@[noinline] def Factor.zero : Factor := ⟨false, 0, 0, 1, 0⟩

/-- The size of `m` times the factor, rounded down. -/
@[inline] def Factor.floor (f : Factor) (m : Nat) : Nat :=
  if f.rest = 0 then m * f.whole else m * f.whole + m * f.rest / f.den

/-- At least `offset` plus `m` times the factor. -/
@[inline] def Factor.above (f : Factor) (offset m : Nat) : Nat :=
  let size := m * f.whole + mulHigh m f.part
  if f.negative then offset - size else offset + size + m / half / half + 3

/-- The table of `x`, times `q`. -/
def Numbers.factors (x : Numbers) (q : Rat) : Array Factor :=
  Array.ofFn fun i : Fin x.table.size => Factor.of (x.table[i] * q)

/-- The factor of an entry. -/
@[inline] def Numbers.factor (x : Numbers) (factors : Array Factor) (i : Nat) : Factor :=
  factors.getD (x.code.get i) Factor.zero

/-- `m * top / bottom`, without a product that is larger than the result. -/
@[inline] def mulDiv (m top bottom : Nat) : Nat := m / bottom * top + m % bottom * top / bottom

/-- Whether the mean of `count` terms from `i` on is surely at most `limit`, given their weights
rounded down. `total` and `mass` carry the sums so far. -/
@[specialize] def meanAtMost (weight term : Nat → Nat) (limit i total mass : Nat) :
    (count : Nat) → Bool
  | 0 => 0 < mass && total ≤ mulHigh mass limit
  | count + 1 =>
    let w := weight i
    let total := total + mulHigh (w + 1) (term i) + 2
    meanAtMost weight term limit (i + 1) total (mass + w) count

/-- Whether `count` numbers from `i` on all pass a test. -/
@[specialize] def allFrom (test : Nat → Bool) (i : Nat) : (count : Nat) → Bool
  | 0 => true
  | count + 1 => test i && allFrom test (i + 1) count

/-! ## Reading the model -/

variable (c : Certificate)

/-- The number of a state's pairs. -/
@[inline] def pairCount (s : Nat) : Nat := c.firstPair.get (s + 1) - c.firstPair.get s

/-- The number of a pair's outcomes. -/
@[inline] def outcomeCount (k : Nat) : Nat := c.firstOutcome.get (k + 1) - c.firstOutcome.get k

/-- The sum of `f` over the outcomes of pair `k`, by their weights. -/
def weighted (k : Nat) (f : Nat → Rat) : Rat :=
  ((List.range' (c.firstOutcome.get k) (c.outcomeCount k)).map fun i => c.weights.get i * f i).sum

/-- The reward for outcome `i` of pair `k`. -/
def reward (k i : Nat) : Rat := c.rewards.get (if c.byOutcome then i else k)

/-- The number that an entry of `upper` or `lower` stands for: `U s` or `-L s`. -/
def level (evidence : Column) (s : Nat) : Rat := (evidence.get s - c.offset) / c.scale

/-! ## The tests -/

/-- One half of the evidence, with its `sign`, and numbers in units of `1 / scale`. -/
structure Side where
  sign : Rat
  evidence : Column
  weights : Array Factor
  rewards : Array Factor
  values : Array Factor
  /-- `γ` times each entry of the evidence, rounded up. -/
  discounted : Array Nat
  /-- `γ` times the offset, rounded down. -/
  discountedOffset : Nat
  /-- The error bound, rounded down. -/
  errorBound : Nat

def side (sign : Rat) (evidence : Column) : Side :=
  let top := c.γ.num.natAbs
  { sign, evidence
    weights := c.weights.factors (10 ^ 18)
    rewards := c.rewards.factors (sign * c.scale)
    values := c.values.factors (-sign * c.scale)
    discounted := Array.ofFn fun s : Fin c.states => mulDiv (evidence.get s) top c.γ.den + 1
    discountedOffset := mulDiv c.offset top c.γ.den
    errorBound := (Factor.of (c.errorBound * c.scale)).floor 1 }

/-- At least `offset` plus an entry of `x`, times what its `factors` were made with. -/
def Numbers.above (x : Numbers) (factors : Array Factor) (offset i : Nat) : Nat :=
  (x.factor factors i).above offset (x.mantissa.get i)

/-- `pairHoldsExactly` in fixed point. It may refuse what is true. -/
def pairHoldsRoughly (d : Side) (s k : Nat) : Bool :=
  let shared := if c.byOutcome then 0 else c.rewards.above d.rewards c.offset k
  meanAtMost
    (fun i => (c.weights.factor d.weights i).floor (c.weights.mantissa.get i))
    (fun i => (if c.byOutcome then c.rewards.above d.rewards c.offset i else shared)
      + d.discounted.getD (c.next.get i) 0)
    (d.evidence.get s + d.discountedOffset) (c.firstOutcome.get k) 0 0 (c.outcomeCount k)

/-- Pair `k` has some weight, and its lookahead is on the right side of the evidence at `s`. -/
def pairHoldsExactly (sign : Rat) (evidence : Column) (s k : Nat) : Bool :=
  let mass := c.weighted k fun _ => 1
  let total := c.weighted k fun i => sign * c.reward k i + c.γ * c.level evidence (c.next.get i)
  0 < mass && total ≤ mass * c.level evidence s

/-- Pair `k` leads to states, and passes one of the two tests. A state is what has a positive entry
in `discounted`: asking that way brings the entries into the processor's cache all at once. -/
def pairHolds (d : Side) (s k : Nat) : Bool :=
  c.firstOutcome.get (k + 1) ≤ c.next.size
    && allFrom (fun i => 0 < d.discounted.getD (c.next.get i) 0)
      (c.firstOutcome.get k) (c.outcomeCount k)
    && (c.pairHoldsRoughly d s k || c.pairHoldsExactly d.sign d.evidence s k)

/-- The evidence at `s` is no further beyond the value than the error bound. -/
def valueHolds (d : Side) (s : Nat) : Bool :=
  c.values.above d.values c.offset s + d.evidence.get s ≤ d.errorBound + 2 * c.offset
    || c.level d.evidence s ≤ d.sign * c.values.get s + c.errorBound

/-- All the tests of one state. `loss` is the loss bound in fixed point. -/
def stateHolds (up down : Side) (loss s : Nat) : Bool :=
  c.policy.get s < c.pairCount s && c.pairCount s ≤ c.actions
    && allFrom (c.pairHolds up s) (c.firstPair.get s) (c.pairCount s)
    && c.pairHolds down s (c.firstPair.get s + c.policy.get s)
    && c.valueHolds up s && c.valueHolds down s
    && c.upper.get s + c.lower.get s ≤ loss + 2 * c.offset

/-- The numbers that are not by state are in range. -/
structure InRange : Prop where
  states_pos : 0 < c.states
  γ_nonneg : 0 ≤ c.γ
  γ_lt_one : c.γ < 1
  scale_pos : 0 < c.scale
  errorBound_nonneg : 0 ≤ c.errorBound
  lossBound_nonneg : 0 ≤ c.lossBound
  weights_nonneg : ∀ q ∈ c.weights.table.toList, 0 ≤ q

instance : Decidable c.InRange :=
  decidable_of_iff (_ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _ ∧ _)
    ⟨fun ⟨h₁, h₂, h₃, h₄, h₅, h₆, h₇⟩ => ⟨h₁, h₂, h₃, h₄, h₅, h₆, h₇⟩,
      fun h => And.intro h.1 (.intro h.2 (.intro h.3 (.intro h.4 (.intro h.5 (.intro h.6 h.7)))))⟩

/-- The verdict on a certificate. -/
def accepts : Bool :=
  let up := c.side 1 c.upper
  let down := c.side (-1) c.lower
  let loss := (Factor.of (c.lossBound * c.scale)).floor 1
  c.InRange && allFrom (c.stateHolds up down loss) 0 c.states

/-- The verdict on some bytes. -/
def check (bytes : ByteArray) : Bool := (parse bytes).any accepts

end Bellman.Certificate
