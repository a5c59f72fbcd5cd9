"""Dynamic programming on a known MDP.

`T[s, a, t]` is the probability of moving from s to t under a, and `R[s, a]` is the expected
reward. A policy is an integer array with an action for each state.
"""

import numpy as np


def bellman_backup(
    state: int, action: int, R: np.ndarray, T: np.ndarray, gamma: float, V: np.ndarray
) -> float:
    """The value of taking this action once, when the next state is worth V."""
    return float(R[state, action] + gamma * T[state, action] @ V)


def policy_evaluation(
    policy: np.ndarray, R: np.ndarray, T: np.ndarray, gamma: float, tol: float = 1e-3
) -> np.ndarray:
    """The policy's values: sweep until no value changes by `tol` or more."""
    states = np.arange(len(R))
    V = np.zeros(len(R))
    while True:
        old, V = V, np.asarray(R[states, policy] + gamma * T[states, policy] @ V)
        if np.abs(V - old).max() < tol:
            return V


def policy_improvement(
    policy: np.ndarray, R: np.ndarray, T: np.ndarray, V_policy: np.ndarray, gamma: float
) -> np.ndarray:
    """A policy that is greedy for `V_policy`, the values of `policy`. Break ties as you like."""
    return np.asarray((R + gamma * T @ V_policy).argmax(axis=1))


def policy_iteration(
    R: np.ndarray, T: np.ndarray, gamma: float, tol: float = 1e-3
) -> tuple[np.ndarray, np.ndarray]:
    """An optimal `(V, policy)`, evaluating each policy with `tol`."""
    policy = np.zeros(len(R), dtype=int)
    while True:
        V = policy_evaluation(policy, R, T, gamma, tol)
        old, policy = policy, policy_improvement(policy, R, T, V, gamma)
        if np.array_equal(policy, old):
            return V, policy


def value_iteration(
    R: np.ndarray, T: np.ndarray, gamma: float, tol: float = 1e-3
) -> tuple[np.ndarray, np.ndarray]:
    """An optimal `(V, policy)`: sweep until no value changes by `tol` or more."""
    V = np.zeros(len(R))
    while True:
        Q = R + gamma * T @ V
        old, V = V, Q.max(axis=1)
        if np.abs(V - old).max() < tol:
            return V, Q.argmax(axis=1)
