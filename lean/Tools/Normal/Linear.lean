import Tools.Normal.Poly

/-!
# Linear arithmetic

Given polynomials `pᵢ` that are each `≥ 0`, `> 0` or `= 0`, find multiples of them that add up to an
absurd constant. Each monomial counts as one unknown. Gaussian elimination removes the monomials and
leaves identities between the `pᵢ`. The simplex method, with Bland's rule, then looks for values of
the `pᵢ` that meet those and have the right signs.
-/

namespace Tools.Normal

inductive Relation where
  | nonneg | pos | zero
  deriving BEq, Inhabited

/-- The identity `origin = poly`, where the atom `i` of `origin` stands for `pᵢ`. It is solved for
the one numbered `basic`, which has the coefficient 1 here and occurs in no other row. -/
structure Row where
  basic : Nat
  origin : Poly
  poly : Poly

def Row.scale (row : Row) (c : Rat) : Row :=
  { row with origin := row.origin.scale c, poly := row.poly.scale c }

def Row.subtract (row other : Row) : Option Rat → Row
  | none => row
  | some c =>
    let opposite := other.scale (-c)
    { row with origin := row.origin.add opposite.origin, poly := row.poly.add opposite.poly }

/-- The identities that are free of monomials. Each row is used up to remove one from the rest. -/
partial def eliminate : List Row → List Row
  | [] => []
  | row :: rest =>
    match row.poly.getLast? with
    | none | some ([], _) => row :: eliminate rest
    | some (m, c) =>
      let pivot := row.scale c⁻¹
      eliminate (rest.map fun other => other.subtract pivot (other.poly.lookup m))

variable (relation : Nat → Relation)

/-- Whether the basic polynomial has a wrong sign when the others are as small as they may be. -/
def Row.isViolated (row : Row) : Bool :=
  let c := row.poly.constantTerm
  if relation row.basic == .zero then c != 0
  else if c != 0 then c < 0
  else ((row.origin.filter (relation ·.1.head! == .pos)).map (·.2)).sum > 0

partial def simplex (rows : List Row) : Option Row := do
  let first :: rest := rows.filter (·.isViolated relation) | none
  let row := rest.foldl (fun least row => if row.basic < least.basic then row else least) first
  let some (m, c) := row.origin.find? fun (m, c) => c < 0 && relation m.head! != .zero | return row
  let pivot := { row.scale c⁻¹ with basic := m.head! }
  let others := rows.filter (·.basic != row.basic)
  simplex (pivot :: others.map fun other => other.subtract pivot (other.origin.lookup m))

/-- An identity that contradicts the signs of the polynomials, if there is one. -/
def contradiction? (polys : List Poly) : Option Row :=
  let rows := polys.mapIdx fun i p => Row.mk i (.atom i) p
  let (equations, others) := rows.partition (relation ·.basic == .zero)
  simplex relation (eliminate (equations ++ others.mergeSort (·.poly.length ≤ ·.poly.length)))

end Tools.Normal
