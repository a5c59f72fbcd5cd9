"""What several experiments need: MDPs with policies, and the claim language's values on them."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from pybellman.claims.instance import Instance
from pybellman.claims.terms import AMBIENT
from pybellman.claims.vocabulary import call
from pybellman.claims.words import WORDS
from pybellman.search.exact import evaluate
from pybellman.strategies import ExactMDP, Table, policies


def with_policies(models: st.SearchStrategy[ExactMDP]) -> st.SearchStrategy[tuple[ExactMDP, Table]]:
    """Each MDP with a policy for it."""
    return models.flatmap(lambda m: st.tuples(st.just(m), policies(m)))


def word(key: str, m: ExactMDP, **args: Table) -> Table:
    """A word of the vocabulary on an MDP, exactly as a claim would have it."""
    tables: dict[str, Any] = {name: x.tolist() for name, x in args.items()}
    instance = Instance(m.gamma, m.T.tolist(), m.R.tolist(), tables)
    return np.array(evaluate(call(key, AMBIENT, *WORDS[key].params), instance), object)
