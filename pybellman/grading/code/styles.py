"""The code exercises of each style: how each function is called, and what it must return."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from pybellman.errors import InputError


class Task(Enum):
    """What a function computes."""

    BACKUP = "One Bellman backup"
    EVALUATION = "Policy evaluation"
    IMPROVEMENT = "Greedy improvement"
    POLICY_ITERATION = "Policy iteration"
    VALUE_ITERATION = "Value iteration"
    UPDATE = "The Q-learning update"


HINTS = {
    Task.BACKUP: ("Add the reward to γ times the average of V over the next state.",),
    Task.EVALUATION: (
        "The values solve V = r + γ P V, where r and P are those of the policy's actions.",
        "Iterating the right side converges (3.4), and the system can be solved directly (7.1).",
    ),
    Task.IMPROVEMENT: (
        "Compute each action's lookahead first, as a table over states and actions.",
        "The reward belongs inside the average over next states, and only V is discounted.",
    ),
    Task.POLICY_ITERATION: (
        "Alternate evaluation and greedy improvement (4.2).",
        "Stop when the whole policy is unchanged (4.3). That can take a round for each state.",
    ),
    Task.VALUE_ITERATION: (
        "A sweep replaces each value with the largest lookahead (3.3).",
        "Stop on the largest absolute change: values can fall as well as rise (5.3).",
    ),
    Task.UPDATE: ("Move one entry towards the reward plus γ times the next state's best entry.",),
}


@dataclass(frozen=True)
class Signature:
    """One function. Each parameter is `name`, or `name=source` with a source in `arguments`."""

    name: str
    task: Task
    parameters: str
    returns: tuple[str, ...]

    @property
    def sources(self) -> dict[str, str]:
        """What is passed for each parameter."""
        pairs = (part.partition("=") for part in self.parameters.split())
        return {name: source or name for name, _, source in pairs}

    def takes(self, source: str) -> bool:
        """Whether it is passed this."""
        return source in self.sources.values()


_VALUES, _POLICY = ("values",), ("policy",)
UPDATE = Signature("q_learning_update", Task.UPDATE, "Q s a r s_next alpha gamma", ("table",))

_SIGNATURES = {
    "arena": (
        ("policy_eval_numerical", Task.EVALUATION, "env pi gamma eps=tol max_iterations", _VALUES),
        ("policy_eval_exact", Task.EVALUATION, "env pi gamma", _VALUES),
        ("policy_improvement", Task.IMPROVEMENT, "env V gamma", _POLICY),
        ("find_optimal_policy", Task.POLICY_ITERATION, "env gamma max_iterations", _POLICY),
        ("value_iteration", Task.VALUE_ITERATION, "env gamma eps=tol max_iterations", _VALUES),
    ),
    "britz": (
        (
            "policy_eval",
            Task.EVALUATION,
            "policy=mixed env=gym discount_factor=gamma theta=tol",
            _VALUES,
        ),
        (
            "policy_improvement",
            Task.POLICY_ITERATION,
            "env=gym policy_eval_fn=evaluator discount_factor=gamma",
            _POLICY + _VALUES,
        ),
        (
            "value_iteration",
            Task.VALUE_ITERATION,
            "env=gym theta=tol discount_factor=gamma",
            _POLICY + _VALUES,
        ),
    ),
    "cs234": (
        ("bellman_backup", Task.BACKUP, "state=s action=a R=mean T gamma V", ("number",)),
        ("policy_evaluation", Task.EVALUATION, "policy=pi R=mean T gamma tol", _VALUES),
        (
            "policy_improvement",
            Task.IMPROVEMENT,
            "policy=pi R=mean T V_policy=value gamma",
            _POLICY,
        ),
        ("policy_iteration", Task.POLICY_ITERATION, "R=mean T gamma tol", _VALUES + _POLICY),
        ("value_iteration", Task.VALUE_ITERATION, "R=mean T gamma tol", _VALUES + _POLICY),
    ),
}


def signatures(style: str) -> dict[str, Signature]:
    """A style's functions, by name."""
    if style not in _SIGNATURES:
        raise InputError(f"unknown style `{style}`", hint=f"use {', '.join(_SIGNATURES)}")
    return {row[0]: Signature(*row) for row in _SIGNATURES[style]} | {UPDATE.name: UPDATE}
