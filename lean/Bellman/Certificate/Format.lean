/-!
# What a certificate's bytes mean

A certificate is a sequence of columns of natural numbers. Each column is its size and its width, in
four bytes each, and then that many entries of that many bytes. All are little-endian.

## Definitions
* `Column`: natural numbers.
* `Numbers`: rational numbers, each a natural number times an entry of a table.
* `Certificate`: a sparse model, an answer with its two bounds, and the evidence for those.
* `Certificate.parse`: the certificate that some bytes are, if they are exactly one.
-/

namespace Bellman.Certificate

/-- The four bytes from `i` on, as a number. -/
@[inline] def wordAt (bytes : ByteArray) (i : Nat) : UInt64 :=
  if h : i + 3 < bytes.size then
    bytes[i].toUInt64
      ||| bytes[i + 1].toUInt64 <<< 8
      ||| bytes[i + 2].toUInt64 <<< 16
      ||| bytes[i + 3].toUInt64 <<< 24
  else 0

/-- The `words` groups of four bytes from `i` on, as the last digits of a number after `high`. -/
def wordsAt (bytes : ByteArray) (i high : Nat) : (words : Nat) → Nat
  | 0 => high
  | n + 1 => wordsAt bytes i (high <<< 32 + (wordAt bytes (i + 4 * n)).toNat) n

/-- Fill in the first `count` entries of an array. -/
@[specialize] def fill (entry : Nat → Nat) (found : Array Nat) : (count : Nat) → Array Nat
  | 0 => found
  | i + 1 => fill entry (found.setIfInBounds i (entry i)) i

/-- `size` numbers from byte `start` on. Their `width` is a multiple of 4. -/
def readAll (bytes : ByteArray) (start size width : Nat) : Array Nat :=
  let blank := Array.replicate size 0
  if width = 4 then
    fill (fun i => (wordAt bytes (start + 4 * i)).toNat) blank size
  else if width = 8 then
    let long (place : Nat) := wordAt bytes place ||| wordAt bytes (place + 4) <<< 32
    fill (fun i => (long (start + 8 * i)).toNat) blank size
  else
    fill (fun i => wordsAt bytes (start + width * i) 0 (width / 4)) blank size

/-- `size` natural numbers. They are in `wide`, unless they are single bytes from `start` on. -/
structure Column where
  size : Nat
  wide : Array Nat
  bytes : ByteArray
  start : Nat

@[inline] def Column.get (c : Column) (i : Nat) : Nat :=
  if h : i < c.wide.size then c.wide[i] else (c.bytes.get! (c.start + i)).toNat

/-- Rational numbers. Floats and decimals need only a short table, of powers of 2 or 10. -/
structure Numbers where
  mantissa : Column
  code : Column
  table : Array Rat

/-- An entry is its mantissa times the table's entry at its code. -/
def Numbers.get (x : Numbers) (i : Nat) : Rat := x.mantissa.get i * x.table.getD (x.code.get i) 0

end Certificate

open Certificate in
/-- A *pair* is a state with one of its actions, and an *outcome* is one thing that a pair can lead
to. Pairs are numbered by state, and outcomes by pair. -/
structure Certificate where
  states : Nat
  /-- No state has more pairs than this. -/
  actions : Nat
  /-- State `s` has the pairs from `firstPair.get s` up to `firstPair.get (s + 1)`. -/
  firstPair : Column
  /-- The same for a pair's outcomes. -/
  firstOutcome : Column
  /-- Each outcome's next state. -/
  next : Column
  /-- An outcome's probability is its share of the weights of its pair. -/
  weights : Numbers
  rewards : Numbers
  /-- Whether each outcome has a reward, or each pair. -/
  byOutcome : Bool
  γ : Rat
  values : Numbers
  /-- Each state's action, as a place among its pairs. -/
  policy : Column
  errorBound : Rat
  lossBound : Rat
  /-- Evidence: `(upper.get s - offset) / scale` is to be above the optimal value. -/
  upper : Column
  /-- Evidence: `(offset - lower.get s) / scale` is to be below the policy's value. -/
  lower : Column
  offset : Nat
  scale : Rat

namespace Certificate

/-- Reads on from a place in the bytes, or fails. -/
abbrev Parser := StateT Nat Option

/-- The next column. -/
def parseColumn (bytes : ByteArray) : Parser Column := do
  let place ← get
  let size := (wordAt bytes place).toNat
  let width := (wordAt bytes (place + 4)).toNat
  let stop := place + 8 + size * width
  guard (stop ≤ bytes.size ∧ (width = 1 ∨ 0 < width ∧ width % 4 = 0))
  set stop
  let wide := if width = 1 then #[] else readAll bytes (place + 8) size width
  return { size, wide, bytes, start := place + 8 }

/-- The next column, which must have `size` entries. -/
@[noinline] def parseSized (bytes : ByteArray) (size : Nat) : Parser Column := do
  let column ← parseColumn bytes
  guard (column.size = size)
  return column

/-- Mantissas and codes, then the table's signs (1 for minus), numerators and denominators. -/
def parseNumbers (bytes : ByteArray) (size : Nat) : Parser Numbers := do
  let mantissa ← parseSized bytes size
  let code ← parseSized bytes size
  let sign ← parseColumn bytes
  let top ← parseSized bytes sign.size
  let bottom ← parseSized bytes sign.size
  let table := Array.ofFn fun i : Fin sign.size =>
    mkRat (if sign.get i = 0 then top.get i else -(top.get i : Int)) (bottom.get i)
  return { mantissa, code, table }

/-- The parts of a certificate, in order. -/
def parseParts (bytes : ByteArray) : Parser Certificate := do
  let header ← parseSized bytes 4
  let constants ← parseNumbers bytes 4
  let states := header.get 0
  let byOutcome := header.get 2 != 0
  let firstPair ← parseSized bytes (states + 1)
  let pairs := firstPair.get states
  let firstOutcome ← parseSized bytes (pairs + 1)
  let outcomes := firstOutcome.get pairs
  let next ← parseSized bytes outcomes
  let weights ← parseNumbers bytes outcomes
  let rewards ← parseNumbers bytes (if byOutcome then outcomes else pairs)
  let values ← parseNumbers bytes states
  let policy ← parseSized bytes states
  let upper ← parseSized bytes states
  let lower ← parseSized bytes states
  return {
    states, firstPair, firstOutcome, next, weights, rewards, byOutcome, values, policy, upper, lower
    actions := header.get 1
    offset := header.get 3
    γ := constants.get 0
    errorBound := constants.get 1
    lossBound := constants.get 2
    scale := constants.get 3 }

/-- The certificate that `bytes` are, with nothing missing and nothing left over. -/
def parse (bytes : ByteArray) : Option Certificate := do
  let (certificate, stop) ← parseParts bytes 0
  guard (stop = bytes.size)
  return certificate

end Bellman.Certificate
