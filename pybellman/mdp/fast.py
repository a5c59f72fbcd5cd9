"""The compiled solver, which suits its method to the model as it goes."""

from __future__ import annotations

import os
from functools import cached_property

import numpy as np

from pybellman.mdp import krylov, sweeps
from pybellman.mdp.bounds import Bound, Estimate, Progress
from pybellman.mdp.compiled import jit
from pybellman.mdp.numbers import UNIT, Floats
from pybellman.mdp.system import System, norm

E=os.environ.get
TR=E("TR"); FAC=float(E("FAC",.05)); MOST=int(E("MOST",12)); GS=int(E("GS",1))

def approximate_quickly(system: System, target: float) -> Estimate:
    """Iterate until the error is at most `target`, or is mostly rounding."""
    run = _Run(system, target)
    if run.solve_if_acyclic():
        method = "backward induction"
    elif run.solve_if_mixing():
        method = "modified policy iteration"
    else:
        run.solve_regardless()
        method = "Gauss-Seidel policy iteration"
    values = run.backed[:-1]
    values += run.bound.shift
    return Estimate(values, run.policy, run.bound.error, method, run.iterations)


def solve_iteratively(rows: System) -> Floats | None:
    return None


class _Run:
    def __init__(self, system: System, target: float) -> None:
        self.system, self.target, self.centre = system, target, not system.can_end
        layout = system.first_pair, system.first_outcome, system.next_state
        numbers = system.probability, system.reward, system.gamma
        self.model = (*(indices.view(np.uint32) for indices in layout), *numbers)
        self.values, self.backed = np.zeros(system.size + 1), np.zeros(system.size + 1)
        self.policy = np.empty(system.size, dtype=np.int32)
        self.iterations = 0
        self.progress = Progress()
        self.scale = system.leak / max(system.gamma, 1e-300)

    def check(self) -> bool:
        low, high, size = jit(sweeps.backup)(self.model, self.values, self.backed, self.policy)
        self.low = low
        self.bound = Bound.of(self.system, low, high, size, self.centre)
        self.iterations += 1
        if TR: print("check", self.bound)
        return self.bound.settled(self.target) or self.progress.stalled(self.bound)

    @property
    def goal(self) -> float:
        return 0.8 * max(self.target - self.bound.rounding, self.bound.rounding / 4) * self.scale

    @cached_property
    def entries(self):
        system = self.system
        capacity = min(system.size * system.width, len(system.next_state))
        return np.empty(capacity, dtype=np.uint32), np.empty(capacity)

    def solve_if_acyclic(self) -> bool:
        marks = np.zeros(self.system.size + 1, dtype=np.int32)
        if jit(sweeps.sweep_if_acyclic)(self.model, self.values, self.policy, marks):
            return self.check()
        self.values[:] = 0
        return False

    def solve_if_mixing(self) -> bool:
        size = self.system.size
        rows = np.zeros(size + 1, dtype=np.uint32), *self.entries, np.empty(size)
        before = np.full(size, -1, dtype=np.int32)
        while not self.check():
            changed = np.count_nonzero(before != self.policy) / size
            if changed:
                jit(sweeps.extract)(self.model, self.policy, rows)
                before[:] = self.policy
            start = self.bound.truncation * self.scale
            goal = max(self.goal, start * min(0.1, changed ** 2 ))
            self.values, self.backed = self.backed, self.values
            if TR: print(changed)
            if self.progress.idle > 3 or not jit(sweeps.follow)(rows, self.values, self.backed, self.centre, start, goal):
                return False
        return True

    def solve_regardless(self) -> None:
        system, size = self.system, self.system.size
        if self.check():
            return
        values = self.values
        values[:-1] = self.backed[:-1] + self.low / self.scale
        firsts = np.zeros((2, size + 1), dtype=np.uint32)
        parts = firsts[0], firsts[1], *self.entries, np.empty(size)
        work = np.empty((7, size))
        while True:
            for _ in range(GS):
                c0=jit(sweeps.sweep)(self.model, values, self.policy, True)
                change = jit(sweeps.sweep)(self.model, values, self.policy, False)
            self.iterations += 1
            if change < 2*self.goal and self.check():
                return
            jit(krylov.factor)(self.model, self.policy, values, parts, work[1], work[0])
            left = jit(krylov.bicgstab)(parts, values, work, FAC, self.goal / 2, MOST)
            if TR: print(c0,change,left)
            if left[0]==0 and self.check():
                return
            if self.iterations>2000: return
