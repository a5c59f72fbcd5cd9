"""Test cases for code: MDPs from Hypothesis, and the shapes that expose shortcuts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from pybellman import strategies
from pybellman.mdp import algorithms
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Floats, Table

_DISCOUNTS = st.sampled_from([Fraction(x) for x in ("1/2", "9/10", "1/10", "3/4")])
_LARGEST_REWARD = 20
_CLEAR_GAP = 1e-3
_PLAIN_STATES = 6


@dataclass(frozen=True, eq=False)
class Case:
    """An MDP, with an argument of each kind that an exercise takes."""

    T: Floats
    R: Floats
    gamma: float
    pi: Table
    mixed: Floats
    V: Floats
    Q: Floats
    s: int = 0
    a: int = 0
    s_next: int = 0
    alpha: float = 0.5
    tol: float = 1e-6

    @property
    def size(self) -> tuple[int, ...]:
        """For ordering cases, the simplest first."""
        return (*self.T.shape[:2], int((self.T != 0).sum()), int((self.R * self.T != 0).sum()))

    @cached_property
    def model(self) -> MDP:
        """The model, for the package's own solvers."""
        return MDP.from_arrays(self.T, self.R, self.gamma)

    @cached_property
    def optimal(self) -> Floats:
        """V*."""
        *_, last = algorithms.policy_iteration_steps(self.model)
        return last.values

    @cached_property
    def value(self) -> Floats:
        """The value of `pi`."""
        return algorithms.evaluate_policy(self.model, self.pi)

    @property
    def r(self) -> float:
        """The reward of the step from `s` to `s_next` under `a`."""
        return float(self.R[self.s, self.a, self.s_next])

    @cached_property
    def has_close_call(self) -> bool:
        """Whether two different actions nearly tie for best in some state.

        Rounding can make textbook policy iteration switch between them for ever. Copies of one
        action are harmless, since switching between those changes no value.
        """
        q = algorithms.q_values(self.model, self.optimal)
        states, best = np.arange(len(q)), q.argmax(axis=1)
        moves = np.concatenate((self.T, self.T * self.R), axis=2)
        copies = (moves == moves[states, best, None]).all(axis=2)
        margin = max(_CLEAR_GAP, 4 * self.tol / (1 - self.gamma))
        return bool(((q.max(axis=1, keepdims=True) - q < margin) & ~copies).any())

    def parts(self) -> Iterator[Case]:
        """Smaller cases: without a state or an action, or with one action made plainer."""
        states, actions = self.T.shape[:2]
        for gone in range(states) if states > 1 else ():
            keep = np.delete(np.arange(states), gone)
            yield self._restricted(keep, np.arange(actions), self.T[:, :, gone])
        for gone in range(actions) if actions > 1 else ():
            keep = np.delete(np.arange(actions), gone)
            yield self._restricted(np.arange(states), keep, np.zeros((states, actions)))
        for s, a in np.ndindex(states, actions) if states <= _PLAIN_STATES else ():
            T, R = self.T.copy(), self.R.copy()
            T[s, a], R[s, a] = np.arange(states) == T[s, a].argmax(), 0
            plainer = replace(self, T=T), replace(self, R=R)
            yield from (case for case in plainer if case.size < self.size)

    def _restricted(self, states: Table, actions: Table, lost: Floats) -> Case:
        """A move to a state that is gone, which had probability `lost`, now stays put."""
        pairs, cells = np.ix_(states, actions), np.ix_(states, actions, states)
        T = (self.T + lost[:, :, None] * np.eye(len(self.T))[:, None, :])[cells]
        mixed = self.mixed[pairs]
        mixed[:, 0] += np.maximum(1 - mixed.sum(axis=1), 0).round(12)

        def place(kept: Table, old: Any) -> Any:
            return np.searchsorted(kept, old).clip(max=len(kept) - 1)

        return Case(
            *(T, self.R[cells], self.gamma, place(actions, self.pi[states]), mixed),
            V=self.V[states],
            Q=self.Q[pairs],
            s=int(place(states, self.s)),
            a=int(place(actions, self.a)),
            s_next=int(place(states, self.s_next)),
            alpha=self.alpha,
            tol=self.tol,
        )

    def to_json(self, with_value: bool) -> dict[str, Any]:
        """What `arguments.call` takes. The policy's value goes only to those entitled to it."""
        names = (*self.__match_args__, "r", *["value"] * with_value)
        return {name: np.asarray(getattr(self, name)).tolist() for name in names}


@st.composite
def small_cases(draw: st.DrawFn, states: int = 4, actions: int = 3, least: int = 1) -> Case:
    """Cases on Hypothesis's MDPs."""
    sizes = {
        "min_states": least,
        "max_states": states,
        "min_actions": least,
        "max_actions": actions,
    }
    m = draw(strategies.mdps(**sizes, gamma=_DISCOUNTS))
    T, R, gamma = m.floats()
    while np.abs(R).max() > _LARGEST_REWARD:
        R /= 10
    state, action = st.integers(0, m.states - 1), st.integers(0, m.actions - 1)
    return Case(
        *(T, R, gamma, draw(strategies.deterministic_policies(m))),
        mixed=draw(strategies.policies(m)).astype(float),
        V=draw(strategies.value_functions(m)).astype(float),
        Q=draw(strategies.q_functions(m)).astype(float),
        s=draw(state),
        a=draw(action),
        s_next=draw(state),
        alpha=draw(st.sampled_from([0.5, 0.1, 1.0])),
    )


@st.composite
def chains(draw: st.DrawFn, shortest: int = 3, longest: int = 24) -> Case:
    """Each state can stop for 1, or move on towards a prize that makes every step worthwhile."""
    length = draw(st.integers(shortest, longest))
    return _chain(length, draw(st.integers(0, 1)), draw(st.booleans()))


def _chain(length: int, onward: int, backwards: bool) -> Case:
    gamma, end = 0.9, length - 1
    T, R = np.zeros((2, length, 2, length))
    T[:, 1 - onward, end] = T[end, onward, end] = 1
    T[np.arange(end), onward, np.arange(1, length)] = 1
    R[:end, 1 - onward, end] = 1
    R[end - 1, onward, end] = np.ceil(2 / gamma**length)
    order = slice(None, None, -1 if backwards else 1)
    pi, zeros = np.full(length, onward), np.zeros((length, 2))
    T, R = T[order, :, order].copy(), R[order, :, order].copy()
    return Case(T, R, gamma, pi, np.eye(2)[pi], zeros[:, 0], zeros)


def hard_cases(seed: int) -> Iterator[Case]:
    """Cases that every run includes, as small random ones find these faults only by luck."""
    rng = np.random.default_rng(seed)

    def dense(states: int, actions: int, gamma: float, low: int = -9, high: int = 9) -> Case:
        T = 1 + rng.multinomial(20 - states, rng.dirichlet(np.ones(states), (states, actions)))
        R = rng.integers(low, high, T.shape).astype(float)
        V, Q = (rng.uniform(low, high, shape).round(1) for shape in (states, T.shape[:2]))
        mixed = (1 + rng.multinomial(10 - actions, [1 / actions] * actions, states)) / 10
        pi, (s, t), a = rng.integers(actions, size=states), rng.permutation(states)[:2], actions - 1
        return Case(T / 20, R, gamma, pi, mixed, V, Q, int(s), a, int(t), alpha=0.3)

    for gamma in (0.3, 0.6, 0.9):
        yield dense(3, 3, gamma)
        yield dense(2, 5, gamma, -9, -1)
        yield replace(dense(5, 2, gamma), tol=1e-9)
        yield replace(case := dense(3, 2, gamma), s_next=case.s)
    costly = dense(2, 2, 0.5, -(10**8), -(10**7))
    yield replace(costly, R=costly.R - 10**9 * np.eye(2)[:, :, None], tol=1e-3)
    yield dense(2, 2, 0.995, 1, 9)
    yield replace(case := dense(2, 6, 0.5), R=case.R + 30 * (np.arange(6) == 5)[:, None])
    yield from (_chain(24, onward, backwards) for onward, backwards in ((1, False), (0, True)))
    for margin in (-0.05, 0.05):
        yield from (_patience(gamma, margin) for gamma in (0.3, 0.9))


def _patience(gamma: float, margin: float) -> Case:
    """Take a reward now, or wait for an annuity that is worth `margin` more or less."""
    T, R = np.zeros((2, 3, 2, 3))
    T[0, 0, 2] = T[0, 1, 1] = T[1, :, 1] = T[2, :, 2] = R[1, :, 1] = 1
    R[0, 0, 2] = round(gamma / (1 - gamma) - margin, 3)
    pi, V = np.zeros(3, dtype=int), np.array([0, 1 / (1 - gamma), 0])
    return Case(T, R, gamma, pi, np.full((3, 2), 0.5), V, np.zeros((3, 2)))
