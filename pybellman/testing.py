"""The code grader's checks, for any solver's own tests.

Each check calls a function on MDPs from Hypothesis, long chains among them, and raises
`AssertionError` with the smallest failing MDP, the value expected and the theorem broken.
`T` and `R` are float arrays indexed `[s, a, t]`. A policy is an action for each state, or a table
of probabilities. The function runs in this process, unconfined.

>>> import pybellman
>>> check_values(lambda T, R, gamma: pybellman.solve(pybellman.MDP.from_arrays(T, R, gamma)).values)
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pybellman.errors import InputError
from pybellman.grading.code import arguments, oracle
from pybellman.grading.code.cases import Case
from pybellman.grading.code.hunt import hunt
from pybellman.grading.code.styles import Signature, Task, signatures

__all__ = [
    "check_evaluation",
    "check_exercise",
    "check_improvement",
    "check_policy",
    "check_values",
]

_Function = Callable[..., Any]


def check_values(solver: _Function, *, tol: float = 1e-6, seed: int = 0) -> None:
    """`solver(T, R, gamma)` returns V*, to within `tol`."""
    _check(solver, Signature("", Task.VALUE_ITERATION, "T R gamma", ("values",)), seed, tol)


def check_policy(solver: _Function, *, tol: float = 1e-6, seed: int = 0) -> None:
    """`solver(T, R, gamma)` returns a policy that loses at most 2 `tol` / (1 − γ)."""
    _check(solver, Signature("", Task.VALUE_ITERATION, "T R gamma", ("policy",)), seed, tol)


def check_evaluation(evaluate: _Function, *, tol: float = 1e-6, seed: int = 0) -> None:
    """`evaluate(T, R, gamma, pi)` returns the values of a deterministic policy, to within `tol`."""
    _check(evaluate, Signature("", Task.EVALUATION, "T R gamma pi", ("values",)), seed, tol)


def check_improvement(improve: _Function, *, seed: int = 0) -> None:
    """`improve(T, R, gamma, V)` returns a policy that is greedy for V."""
    _check(improve, Signature("", Task.IMPROVEMENT, "T R gamma V", ("policy",)), seed, 0)


def check_exercise(
    function: _Function, style: str = "arena", *, name: str | None = None, seed: int = 0
) -> None:
    """The function solves the code exercise that has its name, or `name`."""
    known, name = signatures(style), name or function.__name__
    if name not in known:
        raise InputError(f"the {style} style has no `{name}`", hint=f"it has {', '.join(known)}")
    _check(function, known[name], seed, None)


def _check(function: _Function, signature: Signature, seed: int, tol: float | None) -> None:
    __tracebackhide__ = True

    def run(case: Case) -> Any:
        inputs = signature.sources, case.to_json(signature.takes("value"))
        try:
            return arguments.call(function, *inputs, partial(oracle.evaluate, case))
        except Exception as error:
            raise oracle.WrongError(f"it raised {error!r}") from error

    if failure := hunt(signature, run, seed, tol):
        raise AssertionError(str(failure)) from failure.error.__cause__
