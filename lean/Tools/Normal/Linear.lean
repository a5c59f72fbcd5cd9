import Tools.Normal.Poly

/-!
# Linear arithmetic

Fourier-Motzkin elimination, in which each monomial is one unknown. A contradiction comes with the
multiples of the given comparisons that add up to it.
-/

namespace Tools.Normal

inductive Relation where
  | nonneg | pos | zero
  deriving BEq, Inhabited

/-- A polynomial compared with zero, and the multiples of the given rows that add up to it. The
row numbered `i` is the atom `i` of `origin`. -/
structure Row where
  poly : Poly
  relation : Relation
  origin : Poly
  deriving Inhabited

namespace Row

def coefficient (row : Row) (m : Monomial) : Rat := (row.poly.lookup m).getD 0

def isAbsurd (row : Row) : Bool :=
  row.poly.const?.any fun (c : Rat) => match row.relation with
    | .nonneg => c < 0
    | .pos => c ≤ 0
    | .zero => c != 0

/-- The row plus the multiple of `other` that cancels `m`. -/
def cancel (row other : Row) (m : Monomial) : Row :=
  let times := -row.coefficient m / other.coefficient m
  if times == 0 then row else
    { poly := row.poly.add (other.poly.scale times)
      relation := if other.relation == .pos then .pos else row.relation
      origin := row.origin.add (other.origin.scale times) }

end Row

/-- Past this many rows, elimination gives up. -/
def mostRows : Nat := 400

/-- The unknown whose elimination adds the fewest rows. -/
def cheapest? (rows : List Row) : Option Monomial := Id.run do
  let mut counts : List (Monomial × Int × Int) := []
  for row in rows do
    for (m, c) in row.poly do
      if m.isEmpty then continue
      let (above, below) := (counts.lookup m).getD (0, 0)
      let count := if c > 0 then (above + 1, below) else (above, below + 1)
      counts := (m, count) :: counts.filter (·.1 != m)
  let cost (entry : Monomial × Int × Int) := entry.2.1 * entry.2.2 - entry.2.1 - entry.2.2
  let first :: rest := counts | return none
  let cheaper best entry := if cost entry < cost best then entry else best
  return some (rest.foldl cheaper first).1

/-- An absurd consequence of the rows, if elimination finds one. After `done` eliminations, a row
that comes from more than `done + 1` given ones is redundant (Chernikov's rule). -/
partial def contradiction? (rows : List Row) (done := 0) : Option Row := do
  if let some row := rows.find? (·.isAbsurd) then return row
  let rows := rows.filter (·.poly.const?.isNone)
  if let some equation := rows.find? (·.relation == .zero) then
    let m := equation.poly.getLast!.1
    return ← contradiction? (rows.map (·.cancel equation m)) (done + 1)
  guard (rows.length ≤ mostRows)
  let m ← cheapest? rows
  let (free, rest) := rows.partition (·.coefficient m == 0)
  let (above, below) := rest.partition (·.coefficient m > 0)
  let sums := above.flatMap fun row => below.map (row.cancel · m)
  contradiction? (free ++ sums.filter (·.origin.length ≤ done + 2)) (done + 1)

end Tools.Normal
