"""Tabular Q-learning along one simulated trajectory.

After taking a in s, being paid r and landing in t, the learner sets

    Q(s, a) ← Q(s, a) + α (r + γ max_b Q(t, b) − Q(s, a)),

where the step size α depends on how often the pair has been visited, this visit included.
Q converges to Q* almost surely if each pair has Σα = ∞ and Σα² < ∞.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pybellman.errors import InputError
from pybellman.mdp.compiled import suited
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Floats, Table
from pybellman.mdp.policies import choices
from pybellman.mdp.system import System

_CHUNK = 2**15
_EPSILON_GREEDY, _SOFTMAX, _BEHAVIOUR = range(3)


@dataclass(frozen=True)
class PolynomialStep:
    """The step size `scale / n ** power` at the n-th visit. Powers in (1/2, 1] converge."""

    power: float = 0.8
    scale: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.scale <= 1:
            raise InputError(f"a step size must be above 0 and at most 1, not {self.scale}")
        if not 0 <= self.power < math.inf:
            raise InputError(f"the step size's power must be at least 0, not {self.power}")


@dataclass(frozen=True)
class EpsilonGreedy:
    """Take a random action with probability `epsilon`, and otherwise a random one of the best."""

    epsilon: float = 0.1

    def __post_init__(self) -> None:
        if not 0 <= self.epsilon <= 1:
            raise InputError(f"epsilon must be from 0 to 1, not {self.epsilon}")


@dataclass(frozen=True)
class Softmax:
    """Take each action with a probability in proportion to exp(Q / temperature)."""

    temperature: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.temperature < math.inf:
            raise InputError(f"the temperature must be positive, not {self.temperature}")


StepSize: TypeAlias = PolynomialStep | float | Callable[[int], float]
Exploration: TypeAlias = EpsilonGreedy | Softmax | ArrayLike

_DECAYING, _MOSTLY_GREEDY = PolynomialStep(), EpsilonGreedy()


@dataclass(frozen=True, eq=False)
class Learned:
    """What the learner knows after some steps. `Q[s, a]` is -inf where s lacks a."""

    steps: int
    Q: Floats
    visits: Table
    values: Floats
    policy: Table


def q_update(
    Q: ArrayLike, s: int, a: int, reward: Any, t: int | None, alpha: Any, gamma: Any
) -> Table:
    """The table after one update. It is exact on fractions. `t` is None if the episode ended.

    >>> from fractions import Fraction
    >>> q_update([[0, 0], [1, 3]], 0, 1, 2, 1, Fraction(1, 2), Fraction(9, 10))[0, 1]
    Fraction(47, 20)
    """
    table = np.array(Q)
    if table.dtype.kind != "f":
        table = table.astype(object)
    later = 0 if t is None or table[t].max() == -math.inf else table[t].max()
    table[s, a] = _updated(table[s, a], alpha, reward, gamma, later)
    return table


def q_learning(m: MDP, steps: int, **options: Any) -> Learned:
    """The table after `steps` updates. The options are those of `q_learning_steps`."""
    return next(q_learning_steps(m, [steps], **options))


def q_learning_steps(
    m: MDP,
    checkpoints: Iterable[int],
    *,
    step_size: StepSize = _DECAYING,
    exploration: Exploration = _MOSTLY_GREEDY,
    start: int | None = None,
    horizon: int | None = None,
    initial: ArrayLike = 0.0,
    seed: int = 0,
) -> Iterator[Learned]:
    """One run, seen after each of some rising numbers of updates.

    `step_size` is a `PolynomialStep`, a constant, or a function of the visit count.
    `exploration` is `EpsilonGreedy`, `Softmax`, or a fixed policy. An episode begins in `start`,
    or else in a random state. It ends at a terminal state, at a `done` outcome, after one step in
    a state that can't be left, or after `horizon` steps. The checkpoints don't affect the run.
    """
    if horizon is not None and horizon < 1:
        raise InputError(f"the horizon must be at least 1, not {horizon}")
    system, world, starts = System.of(m), _world(m), _starts(m, start)
    behaviour, schedule = _behaviour(m, exploration), _Schedule(step_size)
    q, visits = _initial(m, initial), np.zeros(m.num_pairs, dtype=np.int64)
    place, taken = np.array([-1, 0]), 0
    random = np.random.default_rng(seed)
    for checkpoint in checkpoints:
        if not (checkpoint >= taken and checkpoint % 1 == 0):
            raise InputError(f"step counts must be whole and rise from 0, but one is {checkpoint}")
        walk = suited(walk_and_learn, 12 * (int(checkpoint) - taken))
        while taken < checkpoint:
            dice = random.random((min(_CHUNK, int(checkpoint) - taken), 4))
            steps = schedule.covering(visits, len(dice))
            walk(world, behaviour, steps, starts, horizon or -1, dice, q, visits, place)
            taken += len(dice)
        best = system.greedy(q)
        tables = m.by_action(q, -math.inf), m.by_action(visits, 0)
        yield Learned(taken, *tables, system.chosen(q, best), m.actions_of(best))


def _world(m: MDP) -> tuple[Any, ...]:
    reward = m.outcome_rewards().floats
    source = m.pair_state[m.outcome_pair]
    stuck = np.ones(m.num_states + 1, dtype=bool)
    stuck[source[source != m.next_state]] = False
    first_pair = np.append(m.first_pair, m.first_pair[-1])
    running = np.concatenate(([0.0], np.cumsum(m.probability)))
    return first_pair, m.first_outcome, m.next_state, running, reward, stuck, float(m.gamma)


def _starts(m: MDP, start: int | None) -> Table:
    if start is None:
        return np.flatnonzero(~m.terminal)
    if start not in range(m.num_states) or m.terminal[start]:
        raise InputError(f"start must be the place of a state that has actions, not {start!r}")
    return np.array([start])


def _initial(m: MDP, initial: ArrayLike) -> Floats:
    table, shape = np.asarray(initial, dtype=float), (m.num_states, m.num_actions)
    if table.shape not in ((), shape):
        raise InputError(f"the initial table has shape {table.shape}, but must be {shape}")
    q: Floats = np.broadcast_to(table, shape)[m.pair_state, m.pair_action]
    if not np.isfinite(q).all():
        raise InputError("the initial table must hold finite numbers")
    return q


def _behaviour(m: MDP, exploration: Exploration) -> tuple[int, float, Floats]:
    weights = np.zeros(m.num_pairs)
    if isinstance(exploration, EpsilonGreedy):
        return _EPSILON_GREEDY, float(exploration.epsilon), weights
    if isinstance(exploration, Softmax):
        return _SOFTMAX, float(exploration.temperature), weights
    pairs, chooser = choices(m, exploration)
    weights[pairs] = chooser.probability
    return _BEHAVIOUR, 0.0, weights


class _Schedule:
    """A step size as the kernel takes it: a scale and a power, or a table by visit count."""

    def __init__(self, step_size: StepSize) -> None:
        self.rule: Any = step_size
        if isinstance(step_size, Real):
            self.rule = PolynomialStep(0, float(step_size))
        self.table = np.empty(0)

    def covering(self, visits: Table, more: int) -> tuple[float, float, Floats]:
        if isinstance(self.rule, PolynomialStep):
            return float(self.rule.scale), float(self.rule.power), self.table
        known, needed = len(self.table), int(visits.max()) + more
        if needed > known:
            counts = range(known + 1, max(needed, known + known // 4) + 1)
            sizes = np.fromiter(map(self.rule, counts), float, len(counts))
            valid = (sizes >= 0) & (sizes <= 1)
            if not valid.all():
                n = counts[valid.argmin()]
                raise InputError(f"the step size at visit {n} is {self.rule(n)}, not from 0 to 1")
            self.table = np.concatenate((self.table, sizes))
        return 0.0, 0.0, self.table


def walk_and_learn(
    world: tuple[Any, ...],
    behaviour: tuple[int, float, Floats],
    steps: tuple[float, float, Floats],
    starts: Table,
    horizon: int,
    dice: Floats,
    q: Floats,
    visits: Table,
    place: Table,
) -> None:
    """The kernel: an update for each row of `dice`. `place` holds the state and episode's age."""
    first_pair, first_outcome, next_state, running, reward, stuck, gamma = world
    kind, parameter, weights = behaviour
    scale, power, sizes = steps
    s, age = place[0], place[1]
    for i in range(len(dice)):
        if s < 0:
            s, age = starts[int(dice[i, 0] * len(starts))], 0
        first, end = first_pair[s], first_pair[s + 1]
        if kind == _EPSILON_GREEDY and dice[i, 1] < parameter:
            pair = first + int(dice[i, 2] * (end - first))
        else:
            best, total = _largest(q, first, end), 0.0
            for k in range(first, end):
                if kind == _EPSILON_GREEDY:
                    weights[k] = 1.0 if q[k] == best else 0.0
                elif kind == _SOFTMAX:
                    weights[k] = math.exp((q[k] - best) / parameter)
                total += weights[k]
            pair, left = first, dice[i, 2] * total
            for k in range(first, end):
                if left >= 0 and weights[k] > 0:
                    pair = k
                left -= weights[k]

        low, high = first_outcome[pair], first_outcome[pair + 1]
        mark = running[low] + dice[i, 3] * (running[high] - running[low])
        while high - low > 1:
            middle = low + (high - low) // 2
            low, high = (middle, high) if running[middle] <= mark else (low, middle)
        t = next_state[low]

        visits[pair] += 1
        alpha = sizes[visits[pair] - 1] if len(sizes) else scale * float(visits[pair]) ** -power
        ended = first_pair[t] == first_pair[t + 1]
        later = 0.0 if ended else _largest(q, first_pair[t], first_pair[t + 1])
        q[pair] = _updated(q[pair], alpha, reward[low], gamma, later)
        age += 1
        s = -1 if ended or stuck[s] or age == horizon else t
    place[0], place[1] = s, age


def _updated(q: Any, alpha: Any, reward: Any, gamma: Any, later: Any) -> Any:
    return q + alpha * (reward + gamma * later - q)


def _largest(q: Floats, first: int, end: int) -> Any:
    best = q[first]
    for k in range(first + 1, end):
        best = max(best, q[k])
    return best
