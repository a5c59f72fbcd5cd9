"""Policies with memory, backward induction, Gauss-Seidel and modified policy iteration.

All arithmetic is exact, so each bound is checked with no tolerance.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import numpy as np

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import word
from pybellman.strategies import ExactMDP, Table, mdps

_History: TypeAlias = tuple[int, ...]
"""States and actions in turn, from the start to the present state."""
_Rule: TypeAlias = Callable[[_History], Table]

_HORIZON = 3


@experiment
def history_does_not_help(trial: Trial) -> str:
    """A few steps of a random policy with memory, followed by V*, earn at most V*."""
    models = trial.draw(mdps(max_states=3, max_actions=2), 25)
    for m in models:
        best = word("optimal_value", m)
        earned = _earned(m, _random_rule(trial, m), best)
        trial.require((earned <= best).all(), "a policy with memory beat V*", m)
    return f"{len(models)} policies"


@experiment
def backward_induction_is_best(trial: Trial) -> str:
    """The plan earns the values that it computes, and a random policy earns no more."""
    models = trial.draw(mdps(max_states=3, max_actions=2), 12)
    for drawn in models:
        for m in (drawn, ExactMDP(drawn.T, drawn.R, Fraction(1))):
            final = _random_values(trial, m)
            plan, promised = _backward_induction(m, final)
            trial.require((_earned(m, plan, final) == promised).all(), "the plan missed Bⁿ V", m)
            rival = _earned(m, _random_rule(trial, m), final)
            trial.require((rival <= promised).all(), "a policy beat the plan", m)
    return f"{2 * len(models)} plans"


@experiment
def gauss_seidel_contracts(trial: Trial) -> str:
    """Sweeps in random orders, with repeats, bring any two starts together and keep V*."""
    models = trial.draw(mdps(), 30)
    for m in models:
        order = trial.rng.permutation([*range(m.states), *trial.rng.integers(m.states, size=2)])
        V, W, best = _random_values(trial, m), _random_values(trial, m), word("optimal_value", m)
        gap = _norm(_sweep(m, order, V) - _sweep(m, order, W))
        trial.require(gap <= m.gamma * _norm(V - W), f"the order {order} did not contract", m)
        trial.require((_sweep(m, order, best) == best).all(), "a sweep moved V*", m)
    return f"{len(models)} MDPs"


@experiment
def modified_rounds_converge(trial: Trial) -> str:
    """Rounds of random lengths, with ties broken at random, keep to the geometric bound."""
    models = trial.draw(mdps(max_states=4), 20)
    for m in models:
        V, best = _random_values(trial, m), word("optimal_value", m)
        bound = 2 * _norm(lookahead(m, V).max(axis=1) - V) / (1 - m.gamma)
        for n in range(1, 6):
            ties = (np.flatnonzero(row == row.max()) for row in lookahead(m, V))
            policy = [trial.rng.choice(actions) for actions in ties]
            for _ in range(trial.rng.integers(1, 4)):
                V = lookahead(m, V)[range(m.states), policy]
            trial.require(_norm(V - best) <= m.gamma**n * bound, f"round {n} is too far out", m)
    return f"{len(models)} runs"


def lookahead(m: ExactMDP, V: Table) -> Table:
    """q(V), for any discount, 1 included."""
    q: Table = (m.T * (m.R + m.gamma * V)).sum(axis=2)
    return q


def _earned(m: ExactMDP, rule: _Rule, final: Table) -> Table:
    """The expected return from each state, summed over all trajectories, with a final payment."""
    totals = np.full(m.states, Fraction(0))
    paths: list[tuple[_History, Fraction, Fraction]]
    paths = [((s,), Fraction(1), Fraction(0)) for s in range(m.states)]
    for k in range(_HORIZON):
        paths = [
            ((*past, a, t), chance * step, paid + m.gamma**k * m.R[past[-1], a, t])
            for past, chance, paid in paths
            for a, t in np.ndindex(m.actions, m.states)
            if (step := rule(past)[a] * m.T[past[-1], a, t])
        ]
    for past, chance, paid in paths:
        totals[past[0]] += chance * (paid + m.gamma**_HORIZON * final[past[-1]])
    return totals


def _backward_induction(m: ExactMDP, final: Table) -> tuple[_Rule, Table]:
    choices: list[Table] = []
    V = final
    for _ in range(_HORIZON):
        q = lookahead(m, V)
        choices.insert(0, np.eye(m.actions, dtype=object)[q.argmax(axis=1)])
        V = q.max(axis=1)
    return lambda past: choices[len(past) // 2][past[-1]], V


def _random_rule(trial: Trial, m: ExactMDP) -> _Rule:
    """A policy with its own distribution of actions after each history."""

    @cache
    def rule(_: _History) -> Table:
        thirds = trial.rng.multinomial(3, [1 / m.actions] * m.actions)
        return np.array([Fraction(int(k), 3) for k in thirds])

    return rule


def _random_values(trial: Trial, m: ExactMDP) -> Table:
    return np.array([Fraction(int(k), 2) for k in trial.rng.integers(-20, 21, m.states)])


def _sweep(m: ExactMDP, order: Table, start: Table) -> Table:
    V = start.copy()
    for s in order:
        V[s] = lookahead(m, V)[s].max()
    return V


def _norm(V: Table) -> Fraction:
    return Fraction(np.abs(V).max())
