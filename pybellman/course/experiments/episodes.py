"""Undiscounted episodes, in exact arithmetic. State 0 is the terminal one."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import with_policies
from pybellman.course.experiments.planning import lookahead
from pybellman.strategies import ExactMDP, Table, mdps

_MODELS = with_policies(mdps(min_states=2, max_states=4, max_actions=2))


@experiment
def episodes_have_values(trial: Trial) -> str:
    """The equation has one solution, and iteration nears it as fast as the episodes end."""
    cases = trial.draw(_MODELS, 20)
    for drawn, pi in cases:
        m = _ending(drawn)
        value = undiscounted_value(m, pi, [0])
        if value is None:
            trial.require(False, "the equation has no unique solution", m)
            continue
        V = np.array([0, *trial.rng.integers(-9, 10, m.states - 1).tolist()], dtype=object)
        gap = np.abs(V - value).max()
        going_on = np.array([0] + [1] * (m.states - 1), dtype=object)
        for n in range(1, 9):
            V = follow(m, pi, V)
            going_on = transitions(m, pi) @ going_on
            trial.require((np.abs(V - value) <= gap * going_on).all(), f"step {n} is too far", m)
    return f"{len(cases)} MDPs"


@experiment
def ending_policies_improve(trial: Trial) -> str:
    """Where every policy ends, a greedy one is no worse, even if it splits all its ties."""
    cases = trial.draw(_MODELS, 30)
    for drawn, pi in cases:
        m = _ending(drawn)
        before = undiscounted_value(m, pi, [0])
        after = None if before is None else undiscounted_value(m, _greedy(m, before), [0])
        trial.require(after is not None and (before <= after).all(), "greedy was worse", m)
    return f"{len(cases)} MDPs"


@experiment
def greedy_tie_can_dawdle(trial: Trial) -> str:
    """In state 1, action 0 stays for nothing and action 1 leaves for 1."""
    T = np.array([[[1, 0], [1, 0]], [[0, 1], [1, 0]]], dtype=object)
    R = np.array([[[0, 0], [0, 0]], [[0, 0], [1, 1]]], dtype=object)
    m = ExactMDP(T, R, Fraction(1))
    stay, leave = np.array([[[1, 0]] * 2, [[0, 1]] * 2], dtype=object)
    value = np.array([0, 1], dtype=object)
    leaving = undiscounted_value(m, leave, [0])
    trial.require(leaving is not None and (leaving == value).all(), "leaving is not worth 1")
    trial.require(_greedy(m, value)[1, 0] > 0, "staying is not greedy")
    trial.require(not follow(m, stay, 0 * value).any(), "staying earns something")
    return "1 MDP"


def follow(m: ExactMDP, pi: Table, V: Table) -> Table:
    """B_π V."""
    following: Table = (pi * lookahead(m, V)).sum(axis=1)
    return following


def transitions(m: ExactMDP, pi: Table) -> Table:
    """The matrix P of a policy."""
    P: Table = (pi[:, :, None] * m.T).sum(axis=1)
    return P


def undiscounted_value(m: ExactMDP, pi: Table, ends: list[int]) -> Table | None:
    """The solution of V = r + P V that is zero on `ends`, or `None` if I − P is singular."""
    V = np.full(m.states, Fraction(0))
    inner = [s for s in range(m.states) if s not in ends]
    system = _matrix((np.eye(m.states, dtype=object) - transitions(m, pi))[np.ix_(inner, inner)])
    if not system.det():
        return None
    solution = system.solve(_matrix(follow(m, pi, V)[inner, None]))
    V[inner] = [Fraction(int(x.p), int(x.q)) for x in solution.entries()]
    return V


def _matrix(X: Table) -> fmpq_mat:
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in X])


def _ending(m: ExactMDP) -> ExactMDP:
    """The model at γ = 1, with one step in four sent to the state below, and state 0 terminal."""
    below = np.eye(m.states, k=-1, dtype=object)[:, None, :]
    T, R = m.T * Fraction(3, 4) + below * Fraction(1, 4), m.R.copy()
    T[0], R[0] = np.eye(m.states, dtype=object)[0], 0
    return ExactMDP(T, R, Fraction(1))


def _greedy(m: ExactMDP, V: Table) -> Table:
    """The policy that is uniform over the best actions."""
    q = lookahead(m, V)
    best = q == q.max(axis=1, keepdims=True)
    return np.array([[Fraction(int(x), int(row.sum())) for x in row] for row in best])
