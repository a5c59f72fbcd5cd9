"""Each rule of the size-free encoding is a theorem in Lean."""

import pytest

from pybellman.lean.binding import Binding, bind
from pybellman.smt import RULES

FALSE_RULE = Binding("false", "(f : S → K) (s : S) : (⨆ t, f t) ≤ f s", ("le_iSup",))


@pytest.fixture(scope="module")
def outcomes():
    rules = [Binding(name, rule.statement, (rule.theorem,)) for name, rule in RULES.items()]
    return bind([*rules, FALSE_RULE])


@pytest.mark.parametrize("name", RULES)
def test_the_named_theorem_proves_the_rule(outcomes, name):
    assert outcomes[name].passed, outcomes[name].detail


def test_a_misstated_rule_would_be_caught(outcomes):
    assert not outcomes[FALSE_RULE.key].passed
