"""Whether a function's result is right, by the course's theorems.

A loop that stops when a sweep changes less than `tol` is within tol / (1 − γ) of its fixed point
(5.3), whether it sweeps in place or not, and whichever of its last two iterates it returns. A
policy that is greedy for values within ε of V* loses at most 2ε / (1 − γ). Policies are judged by
what they earn, so every tie-break passes.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pybellman.errors import InputError
from pybellman.grading.code.cases import Case
from pybellman.grading.code.styles import Signature, Task
from pybellman.mdp import algorithms
from pybellman.mdp.numbers import Floats
from pybellman.mdp.qlearning import q_update

_ROUNDING = 1e-10
"""Relative error that is put down to floating point, before the factor 1 / (1 − γ)."""

_UNSTATED_TOLERANCE = 1e-4
"""For a function that must iterate but is given no tolerance."""

_UPDATE_LAW = "6.3: only Q[s, a] moves, by α (r + γ max Q[s_next] − Q[s, a])"


class WrongError(Exception):
    """A result is wrong. The message has the value expected and the theorem broken."""


def judge(signature: Signature, case: Case, result: Any, tol: float | None = None) -> None:
    """Raise `WrongError` unless the result is right. `tol` replaces the stopping rule's error."""
    returns = signature.returns
    parts = [result] if len(returns) == 1 else result
    if not isinstance(parts, list) or len(parts) != len(returns):
        raise WrongError(f"it must return ({', '.join(returns)}), not {result!r:.80}")
    given = dict(zip(returns, parts, strict=True))
    error = _allowed_error(signature, case) if tol is None else tol
    match signature.task:
        case Task.BACKUP:
            expected = algorithms.q_values(case.model, case.V)[case.s, case.a]
            _close(result, expected, 0, case, "1.2b: Q(s, a) = R(s, a) + γ Σ T V")
        case Task.UPDATE:
            _judge_update(case, result)
        case Task.EVALUATION:
            policy = case.mixed if signature.takes("mixed") else case.pi
            expected = algorithms.evaluate_policy(case.model, policy)
            _close(result, expected, error, case, "3.4: V_π is the only fixed point of B_π")
        case Task.IMPROVEMENT:
            q = algorithms.q_values(case.model, case.value if signature.takes("value") else case.V)
            backed = (q * weights(case, result)).sum(axis=1)
            law = "3.5: a greedy policy has B_π V = B V"
            _close(backed, q.max(axis=1), 0, case, law, f"its policy {show(result)} looks ahead to")
        case _:
            if "values" in given:
                law = "3.3 and 5.3: V* is the only fixed point of B, and a small step is near it"
                _close(given["values"], case.optimal, error, case, law)
            if "policy" in given:
                earned = algorithms.evaluate_policy(case.model, weights(case, given["policy"]))
                subject = f"its policy {show(given['policy'])} earns"
                loss = 2 * error / (1 - case.gamma)
                _close(earned, case.optimal, loss, case, "3.6: an optimal policy earns V*", subject)


def _allowed_error(signature: Signature, case: Case) -> float:
    iterates = signature.task is Task.POLICY_ITERATION
    tol = case.tol if signature.takes("tol") else _UNSTATED_TOLERANCE * iterates
    # Policy iteration may also stop when two evaluations, each that far off, differ by `tol`.
    slack = 3 / (1 - case.gamma) if iterates and signature.takes("tol") else 1
    return slack * tol / (1 - case.gamma)


def _judge_update(case: Case, result: Any) -> None:
    expected = q_update(case.Q, case.s, case.a, case.r, case.s_next, case.alpha, case.gamma)
    entry = isinstance(result, float)
    _close(result, expected[case.s, case.a] if entry else expected, 0, case, _UPDATE_LAW)


def _numbers(result: Any) -> Floats:
    try:
        return np.array(result, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise WrongError(f"it must return numbers, not {result!r:.80}") from None


def weights(case: Case, policy: Any) -> Floats:
    """A policy as a table of probabilities, given that or an action for each state."""
    table, (states, actions) = _numbers(policy), case.T.shape[:2]
    if table.shape == (states,) and np.isin(table, range(actions)).all():
        return np.asarray(np.eye(actions)[table.astype(int)])
    if table.shape == (states, actions) and (table >= 0).all():
        totals = table.sum(axis=1, keepdims=True)
        if np.allclose(totals, 1, rtol=0, atol=1e-6):
            return np.asarray(table / totals)
    raise WrongError(f"{show(policy)} is not a policy for {states} states and {actions} actions")


def evaluate(case: Case, policy: Any, gamma: object) -> list[float]:
    """The evaluation that policy iteration is handed, in a style that hands it one."""
    if gamma != case.gamma:
        raise WrongError(
            f"it evaluates a policy with the discount {gamma!s:.20}, not {case.gamma:g}"
        )
    try:
        return list(map(float, algorithms.evaluate_policy(case.model, weights(case, policy))))
    except InputError as error:
        raise WrongError(error.cause) from None


def _close(
    result: Any, expected: Any, error: float, case: Case, law: str, subject: str = "it returns"
) -> None:
    found = _numbers(result)
    if found.shape != np.shape(expected):
        raise WrongError(f"its result has shape {found.shape}, not {np.shape(expected)}")
    scale = max(np.abs(case.R).max(), np.abs(expected).max(), 1)
    allowed = error + _ROUNDING * scale / (1 - case.gamma)
    if not (off := np.abs(found - expected).max()) <= allowed:
        raise WrongError(
            f"{subject} {show(found)}\nexpected {show(expected)}: off by {off:.2g}, where "
            f"{allowed:.2g} is allowed\ntheorem {law}"
        )


def show(value: Any) -> str:
    """Numbers or nested lists of them, briefly."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list):
        return f"[{', '.join(map(show, value[:30]))}{', …' * (len(value) > 30)}]"
    return f"{value + 0:.10g}" if isinstance(value, float) else str(value)
