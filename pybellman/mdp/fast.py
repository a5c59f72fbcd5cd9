"""The compiled solver, which suits its method to the model as it goes.

1. If the model has no cycles, one backup of each state in the right order solves it.
2. If its policies mix quickly, modified policy iteration needs few sweeps whatever γ is, since
   the bound asks only that B V − V be nearly constant.
3. Otherwise value has far to travel. In-place sweeps in both directions carry it from a lower
   bound, and each policy's equations are solved roughly, by `pybellman.mdp.krylov`.

None of this is trusted. The guarantee comes from a last plain backup, by `pybellman.mdp.bounds`.
"""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from pybellman.mdp import krylov, sweeps
from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.compiled import jit
from pybellman.mdp.numbers import UNIT, Floats, Table
from pybellman.mdp.system import System, gather


def approximate_quickly(system: System, target: float) -> Estimate:
    """Iterate until the error is at most `target` or is mostly rounding, or nothing helps."""
    run = _Run(system, target)
    if run.solve_if_acyclic():
        return run.estimate("backward induction")
    local = _is_local(system)
    # In-place sweeps gain little where neighbours are far apart in the order of states.
    if run.solve_if_mixing(0.85 if local else 0.93):
        return run.estimate("modified policy iteration")
    if not local:
        order, rank = np.empty((2, system.size + 1), dtype=np.int32)
        jit(sweeps.order_by_breadth)(run.model, order, rank)
        if _is_local(system, rank):
            del run
            return _solve_renumbered(system, target, order[:-1], rank)
    run.solve_regardless()
    return run.estimate("Gauss-Seidel policy iteration")


def solve_iteratively(rows: System) -> Floats | None:
    """A policy's values up to rounding, or None if the iteration is too slow. γ may be 1."""
    run, equations = _Run(rows, 0), _Equations(rows)
    for _ in range(40):
        low, high, size = run.backup()
        floor = (math.sqrt(rows.width) + 4) * UNIT * size
        if max(high, -low) <= 2 * floor:
            return run.values[:-1]
        equations.improve(run.policy, run.values, 1e-6, floor / 2)
    return None


def _arrays(system: System) -> tuple[Any, ...]:
    layout = system.first_pair, system.first_outcome, system.next_state
    numbers = system.probability, system.reward, system.gamma
    return (*(indices.view(np.uint32) for indices in layout), *numbers)


def _entries(system: System) -> tuple[Table, Floats]:
    """Room for any policy's outcomes."""
    capacity = min(system.size * system.width, len(system.next_state))
    return np.empty(capacity, dtype=np.uint32), np.empty(capacity)


def _is_local(system: System, rank: Table | None = None) -> bool:
    """Whether many moves lead to a state nearby, in the order of states or in that of `rank`."""
    outcomes = np.arange(101) * 2654435761 % len(system.next_state)
    pairs = system.first_outcome.searchsorted(outcomes.astype(np.int32), "right") - 1
    source = system.first_pair.searchsorted(pairs.astype(np.int32), "right") - 1
    target = system.next_state[outcomes]
    gaps = np.abs(source - target if rank is None else rank[source] - rank[target])
    near = np.count_nonzero((gaps > 0) & (gaps <= max(2, system.size // 32)))
    return bool(4 * near >= np.count_nonzero(gaps))


def _solve_renumbered(system: System, target: float, order: Table, rank: Table) -> Estimate:
    first_pair, pairs = gather(system.first_pair, order)
    moved = system.restrict(pairs, first_pair)
    moved = replace(moved, next_state=rank[moved.next_state])
    run = _Run(moved, target)
    run.solve_regardless()
    found = run.estimate("Gauss-Seidel policy iteration")
    policy = np.where(moved.acting, pairs[found.policy], -1)
    return replace(found, values=found.values[rank[:-1]], policy=policy[rank[:-1]])


class _Run:
    """The values in hand, and what their last backup showed."""

    bound: Bound
    low: float

    def __init__(self, system: System, target: float) -> None:
        self.system, self.model, self.target = system, _arrays(system), target
        self.values, self.backed = np.zeros(system.size + 1), np.zeros(system.size + 1)
        self.policy = np.empty(system.size, dtype=np.int32)
        self.iterations, self.progress = 0, Progress()

    def backup(self) -> tuple[float, ...]:
        return jit(sweeps.backup)(self.model, self.values, self.backed, self.policy)

    def finished(self) -> bool:
        """Back the values up, and say whether that is the answer."""
        self.low, high, size = self.backup()
        self.bound = Bound.of(self.system, self.low, high, size, not self.system.can_end)
        self.iterations += 1
        return self.bound.settled(self.target) or self.progress.stalled(self.bound)

    def estimate(self, method: str) -> Estimate:
        values = self.backed[:-1]
        values += self.bound.shift
        return Estimate(values, self.policy, self.bound.error, method, self.iterations)

    def solve_if_acyclic(self) -> bool:
        marks = np.zeros(self.system.size + 1, dtype=np.int32)
        if jit(sweeps.sweep_if_acyclic)(self.model, self.values, self.policy, marks):
            return self.finished()
        self.values[:] = 0
        return False

    def solve_if_mixing(self, rate: float) -> bool:
        """Modified policy iteration, while each sweep shrinks the change by `rate`."""
        system, size = self.system, self.system.size
        rows = np.zeros(size + 1, dtype=np.uint32), *_entries(system), np.empty(size)
        before = np.full(size, -2, dtype=np.int32)
        centre, actions = not system.can_end, len(system.reward) // size
        while not self.finished():
            changed = np.count_nonzero(before != self.policy) / size
            if changed:
                jit(sweeps.extract)(self.model, self.policy, before, rows)
            change, enough = self.bound.changes(system, self.target)
            goal = max(enough, change * min(0.1, max(changed**2, changed / 5)))
            self.values, self.backed = self.backed, self.values
            limits = change, goal, rate, 10 + 2 * actions if changed else 1000
            mixing = jit(sweeps.follow)(rows, self.values, self.backed, centre, limits)
            if not mixing or self.progress.idle > 8:
                return False
        return True

    def solve_regardless(self) -> None:
        """Gauss-Seidel policy iteration. It gives up if the change stops falling."""
        system, values = self.system, self.values
        if self.iterations == 1:  # the first backup was of 0, and bounds V* by a constant
            values[:-1] = 0
        elif self.finished():
            return
        values[:-1] += min(self.low, 0 if system.can_end else math.inf) / system.leak
        equations, least, idle = _Equations(system), math.inf, 0
        for round_ in count(1):
            enough = self.bound.changes(system, self.target)[1]
            jit(sweeps.sweep)(self.model, values, self.policy, True)
            change = jit(sweeps.sweep)(self.model, values, self.policy, False)
            self.iterations += 1
            least, idle = (change, 0) if change < 0.9 * least else (least, idle + 1)
            solved = change < 2 * enough or equations.improve(self.policy, values, 0.1, enough / 2)
            due = (solved and change < 1000 * enough) or round_ % 10 == 0
            if due and (self.finished() or idle > 300):
                return


class _Equations:
    """Solves one policy's equations after another, each roughly.

    BiCGSTAB removes an error that lingers, and is lost on one that travels. After a failure it
    sits out some rounds, and then gets more products.
    """

    def __init__(self, system: System) -> None:
        self.model, size = _arrays(system), system.size
        lower, upper = np.zeros((2, size + 1), dtype=np.uint32)
        self.parts = lower, upper, *_entries(system), np.empty(size)
        self.work = np.empty((6, size))
        self.wait, self.patience = 0, 1

    def improve(self, policy: Table, values: Floats, factor: float, floor: float) -> bool:
        """Try to shrink the residual of `values` by `factor`. True if it is down to `floor`."""
        problem = self.parts, values, self.work
        jit(krylov.prepare)(self.model, policy, values, self.parts, self.work[0])
        left = jit(krylov.relax)(*problem, factor, floor, 12 if self.wait else 4)
        if self.wait:
            self.wait -= 1
        elif left > 3 * factor:
            left = jit(krylov.bicgstab)(*problem, factor, floor, 8 + 4 * self.patience)
            if left == 1:
                self.patience = min(2 * self.patience, 512)
                self.wait = min(self.patience, 12)
        return left == 0
