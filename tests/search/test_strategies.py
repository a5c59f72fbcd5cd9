"""The public strategies give valid objects, and reach the edges."""

import doctest
from fractions import Fraction

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from pybellman import strategies
from pybellman.errors import InputError

QUICK = settings(database=None, deadline=None, max_examples=60, derandomize=True)


@QUICK
@given(strategies.mdps(min_states=2, max_states=6), st.data())
def test_everything_is_valid(m, data):
    n, k = m.states, m.actions
    assert 2 <= n <= 6
    assert 0 < m.gamma < 1
    for table, shape in [
        (m.T, (n, k, n)),
        (data.draw(strategies.kernels(m)), (n, k, n)),
        (data.draw(strategies.policies(m)), (n, k)),
        (data.draw(strategies.distributions(m)), (n,)),
    ]:
        assert table.shape == shape
        assert table.min() >= 0
        assert (table.sum(axis=-1, keepdims=True) == 1).all()
    for table, shape in [
        (m.R, (n, k, n)),
        (data.draw(strategies.rewards(m)), (n, k, n)),
        (data.draw(strategies.q_functions(m)), (n, k)),
        (data.draw(strategies.value_functions(m)), (n,)),
        (data.draw(strategies.action_functions(m)), (k,)),
    ]:
        assert table.shape == shape
        assert all(isinstance(x, Fraction) for x in table.flat)
    assert isinstance(data.draw(strategies.reals()), Fraction)
    assert m.T[range(n), data.draw(strategies.deterministic_policies(m))].shape == (n, n)
    assert [x.dtype for x in m.floats()[:2]] == [float, float]


def test_the_edges_are_common():
    drawn = []

    @settings(QUICK, max_examples=200)
    @given(strategies.mdps())
    def collect(m):
        drawn.append(m)

    collect()
    edges = {
        "one state": lambda m: m.states == 1,
        "deterministic": lambda m: m.states > 1 and (m.T.max(axis=2) == 1).all(),
        "stochastic": lambda m: m.T.max(axis=2).min() < 1,
        "negative reward": lambda m: m.R.min() < 0,
        "tie": lambda m: m.actions > 1 and (m.R[:, 0] == m.R[:, 1]).any(),
        "discount near 0": lambda m: m.gamma <= 0.011,
        "discount near 1": lambda m: m.gamma >= 0.989,
    }
    assert [name for name, edge in edges.items() if sum(map(edge, drawn)) < 10] == []


def test_shrinks_to_the_smallest():
    m = find(strategies.mdps(), lambda m: m.states > 1, settings=QUICK)
    assert (m.states, m.actions, m.gamma, abs(m.R).max()) == (2, 1, Fraction(1, 2), 0)


def test_a_float_discount_means_its_decimal():
    assert find(strategies.mdps(gamma=0.9), bool, settings=QUICK).gamma == Fraction(9, 10)


@pytest.mark.parametrize("bad", [{"gamma": 1}, {"min_states": 0}, {"min_actions": 9}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        strategies.mdps(**bad)


def test_the_docstring_runs():
    assert doctest.testmod(strategies) == (0, 3)
