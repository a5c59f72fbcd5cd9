"""z3 as a checker of claims: a prover for all sizes, and an exact search at small ones.

The prover instantiates general facts itself, so z3 never meets a quantifier.

- `prover`, `goals`, `lemmas`, `outcome`: from a claim to goals that need a contradiction.
- `poly`, `labelling`, `algebra`, `translate`: the normal form, in which sums are linear.
- `rules`, `axioms`, `facts`, `limits`, `convexity`: what is taken to be true. Lean proves it.
- `saturation`, `instances`, `matching`, `polarity`, `guesses`, `agenda`: which instances to make.
- `ground`, `writer`, `solver`: z3's verdict on the instances.
- `certify`, `quoting`, `passing`, `products`: a proof as a certificate for Lean.
- `exact`, `expansion`: the encoding at one size.
"""

from pybellman.smt.budget import Budget
from pybellman.smt.certify import certify
from pybellman.smt.exact import Search, search_exact
from pybellman.smt.lemmas import instantiate
from pybellman.smt.outcome import Outcome
from pybellman.smt.prover import LEAPS, Limits, Prover, prove
from pybellman.smt.rules import RULES, Rule

__all__ = [
    "LEAPS",
    "RULES",
    "Budget",
    "Limits",
    "Outcome",
    "Prover",
    "Rule",
    "Search",
    "certify",
    "instantiate",
    "prove",
    "search_exact",
]
