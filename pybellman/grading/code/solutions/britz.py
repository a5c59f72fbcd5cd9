"""Dynamic programming on a known MDP.

`env.P[s][a]` is a list of outcomes `(probability, next_state, reward, done)`, and `env.nS` and
`env.nA` are the sizes. A next state can occur more than once. A `done` outcome leads to a state
that stays put and pays 0. `policy[s, a]` is the probability of taking a in s.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def _lookahead(env: Any, V: np.ndarray, discount_factor: float) -> np.ndarray:
    Q = np.zeros((env.nS, env.nA))
    for s, a in np.ndindex(env.nS, env.nA):
        Q[s, a] = sum(p * (r + discount_factor * V[t]) for p, t, r, _ in env.P[s][a])
    return Q


def policy_eval(
    policy: np.ndarray, env: Any, discount_factor: float = 1.0, theta: float = 1e-5
) -> np.ndarray:
    """The policy's values: sweep until no value changes by `theta` or more."""
    V = np.zeros(env.nS)
    while True:
        old, V = V, np.asarray((policy * _lookahead(env, V, discount_factor)).sum(axis=1))
        if np.abs(V - old).max() < theta:
            return V


def policy_improvement(
    env: Any, policy_eval_fn: Callable[..., np.ndarray] = policy_eval, discount_factor: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Policy iteration: an optimal `(policy, V)`.

    `policy_eval_fn(policy, env, discount_factor)` gives a policy's values.
    """
    policy = np.full((env.nS, env.nA), 1 / env.nA)
    while True:
        V = policy_eval_fn(policy, env, discount_factor)
        old, policy = policy, np.eye(env.nA)[_lookahead(env, V, discount_factor).argmax(axis=1)]
        if np.array_equal(policy, old):
            return policy, V


def value_iteration(
    env: Any, theta: float = 1e-4, discount_factor: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """An optimal `(policy, V)`: sweep until no value changes by `theta` or more."""
    V = np.zeros(env.nS)
    while True:
        Q = _lookahead(env, V, discount_factor)
        old, V = V, Q.max(axis=1)
        if np.abs(V - old).max() < theta:
            return np.eye(env.nA)[Q.argmax(axis=1)], V
