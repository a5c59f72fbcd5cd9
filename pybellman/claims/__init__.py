"""The claim language: a subset of Python that is parsed and never executed.

- `types`, `terms`, `claim`, `instance`: what claims are made of; `rewrite` walks terms.
- `words`: the vocabulary, each word defined once in the core; `vocabulary` unfolds it.
- `sources`, `parser`, `expressions`, `typing_rules`: from a file to typed claims.
- `conditions`: what must hold for a term to have a value.
- `printing`: terms as mathematics.
"""

from pybellman.claims.claim import Claim
from pybellman.claims.parser import Rejected, parse_claim, parse_claims, read_claims

__all__ = ["Claim", "Rejected", "parse_claim", "parse_claims", "read_claims"]
