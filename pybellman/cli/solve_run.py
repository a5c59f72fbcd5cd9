"""Turns `solve`'s options into calls of the algorithms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import click
import numpy as np

from pybellman.cli.common import say
from pybellman.errors import InputError
from pybellman.mdp import algorithms, qlearning
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table
from pybellman.mdp.policies import choices, follow, value_function
from pybellman.mdp.readers import grid_shape
from pybellman.mdp.readers.answers import read_policy, read_values, uniform_policy
from pybellman.mdp.readers.files import blamed_on
from pybellman.mdp.solution import Solution, check_tolerance, out_of_reach
from pybellman.mdp.solving import solve

_UPDATES = 100_000


@dataclass(frozen=True)
class Request:
    """The options, with their defaults."""

    tol: float = 1e-6
    exact: bool = False
    certify: bool = False
    values: Path | None = None
    policy: Path | None = None
    method: str = "auto"
    evaluate: str | None = None
    with_q: bool = False
    trace: int | None = None
    steps: int | None = None
    alpha: float | None = None
    epsilon: float | None = None
    plot: Path | None = None
    figure: str | None = None
    grid: tuple[int, int] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        learns, iterates = self.method == "q-learning", self.method == "value-iteration"
        tuned = (self.steps, self.alpha, self.epsilon) != (None, None, None)
        clashes = {
            "--steps, --alpha and --epsilon need --method q-learning": (
                tuned and not learns and self.figure != "q-learning"
            ),
            "--trace needs a --method": self.trace and self.method == "auto",
            "Q-learning is not --exact": self.exact and learns,
            "value iteration never ends exactly; add --trace N": (
                self.exact and iterates and not self.trace
            ),
            "--evaluate takes --method auto or value-iteration": (
                self.evaluate and self.method != "auto" and not iterates
            ),
            "--policy needs --values; --evaluate finds a policy's values": (
                self.policy and not self.values
            ),
            "--values doesn't solve, so it takes no --method, --q or --plot": (
                self.values and (self.method != "auto" or self.with_q or self.plot)
            ),
            "give --policy or --evaluate, not both": self.policy and self.evaluate,
            "--figure and --grid need --plot": (self.figure or self.grid) and not self.plot,
        }
        for message, clash in clashes.items():
            if clash:
                raise click.UsageError(message)

    @property
    def learner(self) -> dict[str, Any]:
        """The options for Q-learning."""
        options: dict[str, Any] = {"seed": self.seed}
        if self.alpha is not None:
            options["step_size"] = self.alpha
        if self.epsilon is not None:
            options["exploration"] = qlearning.EpsilonGreedy(self.epsilon)
        return options


@dataclass(frozen=True)
class Answer:
    """A solution, with the extras that were asked for. An evaluated policy is not repeated."""

    solution: Solution
    has_policy: bool = True
    Q: Table | None = None
    iterates: tuple[tuple[int, Table], ...] = ()
    certified: bool = False
    objection: str | None = None
    """Why a certificate that was asked for was not obtained."""


def answer(m: MDP, request: Request) -> Answer:
    """Run what was asked for."""
    target = _followed(m, request)
    if request.values:
        return _certified(target, _read(m, request.values, request.policy), request)
    found = _learn(m, request) if request.method == "q-learning" else _plan(target, request)
    if not request.with_q:
        found = replace(found, Q=None)
    elif found.Q is None:
        found = replace(found, Q=algorithms.q_values(m, found.solution.values, exact=request.exact))
    found = replace(found, has_policy=not request.evaluate)
    return _certified(target, found, request) if request.certify else found


def _read(m: MDP, values_file: Path, policy_file: Path | None) -> Answer:
    """Another solver's answer, of which nothing is known yet."""
    values, policy = read_values(m, values_file), np.full(m.num_states, -1)
    with blamed_on(values_file):
        value_function(m, values, exact=False)
    if policy_file:
        with blamed_on(policy_file):
            pairs, _ = choices(m, read_policy(m, policy_file))
            if len(pairs) > np.count_nonzero(~m.terminal):
                hint = "--evaluate POLICY --certify certifies the values of a policy that mixes"
                raise InputError("a certified policy takes one action in each state", hint=hint)
        policy[~m.terminal] = m.pair_action[pairs]
    solution = Solution(values, policy, np.inf, np.inf, f"values from {values_file.name}", 0)
    return Answer(solution, has_policy=bool(policy_file))


def _certified(m: MDP, found: Answer, request: Request) -> Answer:
    """The answer with the bounds that the checker accepted, or with why it is not certified."""
    from pybellman.lean.certificate.certifying import certify

    solution, tol = found.solution, 0 if request.exact else check_tolerance(request.tol)
    policy = solution.policy if found.has_policy else None
    checked = certify(m, solution.values, policy, tol=tol, progress=say)
    if checked.certified or checked.error_bound < solution.error_bound:
        loss = np.inf if checked.loss_bound is None else checked.loss_bound
        solution = replace(solution, error_bound=checked.error_bound, loss_bound=loss)
    return replace(found, solution=solution, certified=checked.certified, objection=checked.reason)


def _followed(m: MDP, request: Request) -> MDP:
    """The model to solve: with `--evaluate`, the one in which the policy is the only choice."""
    if not request.evaluate:
        return m
    uniform = request.evaluate.lower() == "uniform"
    return follow(m, uniform_policy(m) if uniform else read_policy(m, Path(request.evaluate)))


def _plan(m: MDP, request: Request) -> Answer:
    exact = request.exact
    steps: Iterable[algorithms.Step] = ()
    if request.method == "policy-iteration":
        steps = algorithms.policy_iteration_steps(m, exact=exact)
        solution = algorithms.policy_iteration(m, exact=exact)
        if solution.error_bound > request.tol:
            raise out_of_reach(request.tol, solution.error_bound, np.abs(solution.values).max())
    elif request.method == "value-iteration":
        steps = algorithms.value_iteration_steps(m, exact=exact)
        solution = solve(m, exact=True) if exact else algorithms.value_iteration(m, request.tol)
    else:
        solution = solve(m, request.tol, exact=exact)
    shown = islice(steps, request.trace + 1 if request.trace else 0)
    return Answer(solution, iterates=tuple((step.number, step.values) for step in shown))


def _learn(m: MDP, request: Request) -> Answer:
    """Q-learning guarantees nothing after finitely many steps, so its error is measured."""
    steps = request.steps or _UPDATES
    counts = [*range(min((request.trace or -1) + 1, steps)), steps]
    *early, last = qlearning.q_learning_steps(m, counts, **request.learner)
    error = algorithms.distance_from(last.values, solve(m, request.tol))
    solution = Solution(last.values, last.policy, error, np.inf, "Q-learning", steps)
    return Answer(solution, Q=last.Q, iterates=tuple((x.steps, x.values) for x in early))


def draw(m: MDP, source: str, request: Request, found: Answer, path: Path) -> None:
    """Save the figure that was asked for, or the one that suits."""
    from pybellman.report import figures

    shape = request.grid or grid_shape(source)
    by_method = {"q-learning": "q-learning", "value-iteration": "bounds" if m.gamma < 1 else None}
    default = "grid" if shape else "bounds"
    match request.figure or (not request.grid and by_method.get(request.method)) or default:
        case "q-learning":
            label = "decaying steps" if request.alpha is None else f"α = {request.alpha:g}"
            steps = request.steps or _UPDATES
            figure = figures.q_learning_figure(m, steps, {label: request.learner})
        case "bounds":
            figure = figures.bounds_figure(_followed(m, request), request.tol)
        case _ if shape:
            policy = found.solution.policy if found.has_policy else None
            figure = figures.grid_figure(m, shape, found.solution.values, policy)
        case _:
            raise click.UsageError("say which grid the states form, as in --grid 4x12")
    figures.save_figure(figure, path)
