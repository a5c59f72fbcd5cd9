"""Dynamic programming on a known MDP.

`env.T[s, a, t]` is the probability of moving from s to t under a, and `env.R[s, a, t]` is that
move's reward. `env.num_states` and `env.num_actions` are the sizes. A policy `pi` is an integer
array with an action for each state.
"""

from typing import Any

import numpy as np


def policy_eval_numerical(
    env: Any, pi: np.ndarray, gamma: float = 0.99, eps: float = 1e-8, max_iterations: int = 10_000
) -> np.ndarray:
    """The policy's values: apply B_π until a sweep changes no value by `eps` or more."""
    states = np.arange(env.num_states)
    T, R, V = env.T[states, pi], env.R[states, pi], np.zeros(env.num_states)
    for _ in range(max_iterations):
        old, V = V, (T * (R + gamma * V)).sum(axis=1)
        if np.abs(V - old).max() < eps:
            break
    return V


def policy_eval_exact(env: Any, pi: np.ndarray, gamma: float = 0.99) -> np.ndarray:
    """The policy's values, from a linear system."""
    states = np.arange(env.num_states)
    T, R = env.T[states, pi], env.R[states, pi]
    return np.linalg.solve(np.eye(env.num_states) - gamma * T, (T * R).sum(axis=1))


def policy_improvement(env: Any, V: np.ndarray, gamma: float = 0.99) -> np.ndarray:
    """A policy that is greedy for V. Break ties as you like."""
    return np.asarray((env.T * (env.R + gamma * V)).sum(axis=2).argmax(axis=1))


def find_optimal_policy(env: Any, gamma: float = 0.99, max_iterations: int = 10_000) -> np.ndarray:
    """An optimal policy, by policy iteration."""
    pi = np.zeros(env.num_states, dtype=int)
    for _ in range(max_iterations):
        old, pi = pi, policy_improvement(env, policy_eval_exact(env, pi, gamma), gamma)
        if np.array_equal(pi, old):
            break
    return pi


def value_iteration(
    env: Any, gamma: float = 0.99, eps: float = 1e-8, max_iterations: int = 10_000
) -> np.ndarray:
    """V*: apply B until a sweep changes no value by `eps` or more."""
    V = np.zeros(env.num_states)
    for _ in range(max_iterations):
        old, V = V, (env.T * (env.R + gamma * V)).sum(axis=2).max(axis=1)
        if np.abs(V - old).max() < eps:
            break
    return V
