"""The exact encoding on the 16 states of the gridworld."""

from pybellman.claims import parse_claim
from pybellman.smt import Budget, prove


def _settled_after(sweeps):
    claim = parse_claim(
        "def settled():\n"
        "    example(gridworld)\n"
        f"    V = B(table(0 for s in S), n={sweeps})\n"
        "    assert B(V) == V"
    )
    return prove(claim, (), Budget(seconds=60)).proved


def test_value_iteration_settles_after_three_sweeps_and_not_two():
    assert _settled_after(3)
    assert not _settled_after(2)
