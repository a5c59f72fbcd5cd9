"""Learning from one observed step."""

import numpy as np


def q_learning_update(
    Q: np.ndarray, s: int, a: int, r: float, s_next: int, alpha: float, gamma: float
) -> np.ndarray:
    """The table `Q[s, a]` after a step from s to `s_next` under a, with reward r."""
    updated = Q.copy()
    updated[s, a] += alpha * (r + gamma * Q[s_next].max() - Q[s, a])
    return updated
