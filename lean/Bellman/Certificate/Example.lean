import Bellman.Certificate.Soundness

/-!
# A certificate, byte by byte

Two states lead to each other, the second pays 1, and `γ = 1/2`. So `V* = (2/3, 4/3)`. The kernel
runs the checker on the values `(0.7, 1.3)`, whose error is `1/30`.

## Main results
* `check_seesaw`: a bound of `1/30` is accepted, so the hypothesis of `check_sound` can be met.
-/

namespace Bellman.Certificate

/-- A short column of one-byte entries. -/
def byteColumn (entries : List UInt8) : List UInt8 :=
  [entries.length.toUInt8, 0, 0, 0, 1, 0, 0, 0] ++ entries

/-- A few fractions that are not negative, each as a numerator and a denominator. -/
def byteNumbers (entries : List (UInt8 × UInt8)) : List UInt8 :=
  byteColumn (entries.map (·.1)) -- mantissas
    ++ byteColumn ((List.range entries.length).map (·.toUInt8)) -- codes
    ++ byteColumn (entries.map fun _ => 0) -- the table's signs,
    ++ byteColumn (entries.map fun _ => 1) -- numerators
    ++ byteColumn (entries.map (·.2)) -- and denominators

/-- The certificate, which claims an error of at most `1/30` and no loss. -/
def seesaw : ByteArray :=
  .mk <| List.toArray <| List.flatten [
    byteColumn [2, 1, 0, 10], -- two states, one action, rewards by pair, an offset of 10
    byteNumbers [(1, 2), (1, 30), (0, 1), (3, 1)], -- γ, the two bounds and the scale
    byteColumn [0, 1, 2], -- one pair for each state
    byteColumn [0, 1, 2], -- one outcome for each pair
    byteColumn [1, 0], -- next states
    byteNumbers [(1, 1), (1, 1)], -- weights
    byteNumbers [(0, 1), (1, 1)], -- rewards
    byteNumbers [(7, 10), (13, 10)], -- values
    byteColumn [0, 0], -- the policy
    byteColumn [12, 14], -- `U = V*`
    byteColumn [8, 6]] -- `L = V*`

/-- **C1.** The checker accepts the true error. -/
theorem check_seesaw : check seesaw := by decide +kernel

end Bellman.Certificate
