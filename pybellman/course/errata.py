"""What Lean must prove for an erratum: that its statement is false."""

from __future__ import annotations

from pybellman.claims import Claim
from pybellman.lean.binding import proposition
from pybellman.lean.statement import SPACES, state


def negation(false: Claim | str) -> str:
    """The negation in Lean, written from the false statement itself so the two can't drift apart.

    A claim is denied over every complete ordered field, and so over the real numbers.
    """
    if isinstance(false, str):
        return f"¬ ({proposition(false)}\n    )"
    statement = state(false)
    binders = statement.binders if false.example else (*SPACES, *statement.binders)
    return f"¬ ∀ {' '.join(binders)},\n      {statement.conclusion}"
