"""Hypothesis strategies for finite MDPs, policies and value functions.

Everything is valid by construction and exact: tables are numpy arrays of `Fraction`, and
`.astype(float)` gives floats. The draws favour the edges, where code and claims go wrong: one
state, deterministic rows, ties, negative rewards, and a discount near 0 or 1.

>>> from hypothesis import given, settings, strategies as st
>>> @settings(database=None, deadline=None, max_examples=10)
... @given(mdps(), st.data())
... def test_contraction(m, data):
...     V, W = data.draw(value_functions(m)), data.draw(value_functions(m))
...     def B(V):
...         return (m.T * (m.R + m.gamma * V)).sum(axis=2).max(axis=1)
...     assert abs(B(V) - B(W)).max() <= m.gamma * abs(V - W).max()
>>> test_contraction()
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from math import prod
from typing import Any, Protocol, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.types import Sort, Type
from pybellman.errors import InputError

__all__ = [
    "ExactMDP",
    "action_functions",
    "deterministic_policies",
    "discounts",
    "distributions",
    "instances",
    "kernels",
    "mdps",
    "policies",
    "q_functions",
    "reals",
    "rewards",
    "value_functions",
]

Table: TypeAlias = NDArray[Any]
_Shape: TypeAlias = tuple[int, ...]

# Each table is one draw of bytes, which is far quicker than a draw for each entry. The first bytes
# choose its style. A zero byte always gives the simplest choice, so shrinking works.
_STYLE = 3
_WIDTHS = (3, 3, 5, 5, 7, 21, 255, 2)
_SCALES = tuple(map(Fraction, ["1"] * 10 + ["-1", "-1", "1/2", "1/10", "1/1000", "1000"]))
_DISCOUNTS = ("1/2", "9/10", "1/10", "99/100", "1/100", "999/1000", "1/1000", "9999/10000")


class Sized(Protocol):
    """Anything with numbers of states and actions, such as an `ExactMDP`."""

    @property
    def states(self) -> int:
        """The number of states."""

    @property
    def actions(self) -> int:
        """The number of actions."""


@dataclass(frozen=True, eq=False, repr=False)
class ExactMDP:
    """Transition probabilities and rewards, indexed `[s, a, t]`, and a discount in (0, 1)."""

    T: Table
    R: Table
    gamma: Fraction

    @property
    def states(self) -> int:
        """The number of states."""
        return int(self.T.shape[0])

    @property
    def actions(self) -> int:
        """The number of actions."""
        return int(self.T.shape[1])

    def floats(self) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
        """T, R and γ in floating point, as `pybellman.MDP.from_arrays` takes them."""
        return self.T.astype(float), self.R.astype(float), float(self.gamma)

    def __repr__(self) -> str:
        T, R = (str(x.astype(str).tolist()).replace("'", "") for x in (self.T, self.R))
        return f"ExactMDP(T={T}, R={R}, gamma={self.gamma})"


def discounts() -> st.SearchStrategy[Fraction]:
    """Discount factors from 1/1000 to 9999/10000, most of them near an end."""
    return _DISCOUNT


_DISCOUNT = st.sampled_from(
    [*map(Fraction, _DISCOUNTS * 2), *(Fraction(k, 12) for k in range(1, 12))]
)


def mdps(
    *,
    min_states: int = 1,
    max_states: int = 5,
    min_actions: int = 1,
    max_actions: int = 3,
    gamma: st.SearchStrategy[Fraction] | Fraction | float | None = None,
) -> st.SearchStrategy[ExactMDP]:
    """MDPs. `gamma` is a number or a strategy, and a float such as 0.9 means its decimal, 9/10."""
    for what, low, high in (
        ("states", min_states, max_states),
        ("actions", min_actions, max_actions),
    ):
        if not (isinstance(low, int) and isinstance(high, int) and 1 <= low <= high):
            raise InputError(
                f"min_{what}={low!r} and max_{what}={high!r} must be integers with"
                f" 1 <= min_{what} <= max_{what}"
            )
    if gamma is None:
        discount = discounts()
    elif isinstance(gamma, st.SearchStrategy):
        discount = gamma.map(_discount)
    else:
        discount = st.just(_discount(gamma))
    return _mdps(
        st.integers(min_states, max_states), st.integers(min_actions, max_actions), discount
    )


def _discount(gamma: Fraction | float) -> Fraction:
    if not 0 < gamma < 1:
        raise InputError(f"gamma={gamma} must lie strictly between 0 and 1")
    return Fraction(str(gamma))


@st.composite
def _mdps(
    draw: st.DrawFn,
    states: st.SearchStrategy[int],
    actions: st.SearchStrategy[int],
    gamma: st.SearchStrategy[Fraction],
) -> ExactMDP:
    n = draw(states)
    shape = (n, draw(actions), n)
    return ExactMDP(draw(_stochastic(shape)), draw(_real(shape)), draw(gamma))


def reals() -> st.SearchStrategy[Fraction]:
    """Scalars of either sign, often small integers."""
    return _real(()).map(np.ndarray.item)


def value_functions(mdp: Sized) -> st.SearchStrategy[Table]:
    """Tables `V[s]`."""
    return _real((mdp.states,))


def q_functions(mdp: Sized) -> st.SearchStrategy[Table]:
    """Tables `Q[s, a]`."""
    return _real((mdp.states, mdp.actions))


def action_functions(mdp: Sized) -> st.SearchStrategy[Table]:
    """Tables `f[a]`."""
    return _real((mdp.actions,))


def rewards(mdp: Sized) -> st.SearchStrategy[Table]:
    """Tables `R[s, a, t]`."""
    return _real((mdp.states, mdp.actions, mdp.states))


def policies(mdp: Sized) -> st.SearchStrategy[Table]:
    """Probabilities `pi[s, a]`. Many of these policies are deterministic."""
    return _stochastic((mdp.states, mdp.actions))


def deterministic_policies(mdp: Sized) -> st.SearchStrategy[Table]:
    """Integer arrays `pi[s]` of actions."""
    return _choices((mdp.states,), mdp.actions)


def distributions(mdp: Sized) -> st.SearchStrategy[Table]:
    """Probabilities `mu[s]`."""
    return _stochastic((mdp.states,))


def kernels(mdp: Sized) -> st.SearchStrategy[Table]:
    """Transition probabilities `P[s, a, t]`."""
    return _stochastic((mdp.states, mdp.actions, mdp.states))


@st.composite
def instances(
    draw: st.DrawFn, claim: Claim, models: st.SearchStrategy[ExactMDP] | None = None
) -> Instance:
    """An MDP with arguments for a claim's parameters. It need not meet the hypotheses."""
    if claim.example:
        gamma, T, R = draw(discounts()), claim.example.T, claim.example.R
    else:
        mdp = draw(_SMALL if models is None else models)
        gamma, T, R = mdp.gamma, _nested(mdp.T.tolist()), _nested(mdp.R.tolist())
    args = {var.name: draw(_argument(var.type, len(T), len(T[0]))) for var in claim.params}
    return Instance(gamma, T, R, {name: _nested(x.tolist()) for name, x in args.items()})


_SMALL = _mdps(st.integers(1, 4), st.integers(1, 3), _DISCOUNT)


def _nested(data: Any) -> Any:
    return tuple(map(_nested, data)) if isinstance(data, list) else data


def _argument(type_: Type, states: int, actions: int) -> st.SearchStrategy[Table]:
    sizes = {Sort.STATE: states, Sort.ACTION: actions, Sort.NAT: 7}
    shape = tuple(sizes[axis] for axis in type_.axes)
    if type_.sort is not Sort.REAL:
        return _choices(shape, sizes[type_.sort])
    return _stochastic(shape) if type_.stochastic else _real(shape)


def _bytes(count: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=count, max_size=count)


def _table(entries: Sequence[object], shape: _Shape) -> Table:
    return np.array(entries, object).reshape(shape)


@cache
def _choices(shape: _Shape, options: int) -> st.SearchStrategy[Table]:
    count = prod(shape)
    picks = st.lists(st.integers(0, options - 1), min_size=count, max_size=count)
    return picks.map(lambda chosen: np.array(chosen).reshape(shape))


@cache
def _real(shape: _Shape) -> st.SearchStrategy[Table]:
    return _bytes(_STYLE + prod(shape)).map(partial(_decode_real, shape))


def _decode_real(shape: _Shape, data: bytes) -> Table:
    """Multiples of one scale by 0, 1, -1, 2, …, sometimes constant along an axis."""
    width, scale = _WIDTHS[data[0] % len(_WIDTHS)], data[1] % len(_SCALES)
    table = _table([_multiple(byte % width, scale) for byte in data[_STYLE:]], shape)
    for axis, length in enumerate(shape):
        style = data[2] >> 3 * axis & 7
        if style == 7 or (axis == 2 and style < 2):
            table = table.take([0] * length, axis=axis)
    return table


@cache
def _multiple(k: int, scale: int) -> Fraction:
    return ((k + 1) // 2 if k % 2 else -k // 2) * _SCALES[scale]


@cache
def _stochastic(shape: _Shape) -> st.SearchStrategy[Table]:
    count = _STYLE + prod(shape[:-1]) * (shape[-1] + 2)
    return _bytes(count).map(partial(_decode_stochastic, shape))


def _decode_stochastic(shape: _Shape, data: bytes) -> Table:
    """Each row has a main outcome, and in some styles small weights on others."""
    n = shape[-1]
    levels, density = ((1, 0), (1, 0), (1, 0), (2, 64), (2, 256), (4, 128), (9, 256))[data[0] % 7]
    main = (1, 1, 1, 2, 9, 999)[data[1] % 6]
    chain = len(shape) == 3 and data[2] % 5 == 4
    entries: list[Fraction] = []
    for i, start in enumerate(range(_STYLE, len(data), n + 2)):
        target = int.from_bytes(data[start : start + 2], "big")
        weights = [byte % levels * (byte < density) for byte in data[start + 2 : start + 2 + n]]
        weights[min(i // shape[1] + (target % 4 > 0), n - 1) if chain else target % n] += main
        total = sum(weights)
        entries += (_ratio(weight, total) for weight in weights)
    return _table(entries, shape)


@cache
def _ratio(weight: int, total: int) -> Fraction:
    return Fraction(weight, total)
