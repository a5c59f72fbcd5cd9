"""Deciding ground facts with z3.

The facts are nonlinear mostly through γ. So they are first decided at one value of γ, where they
are linear or nearly so, and a model there settles the matter quickly. If they are contradictory
there, only the few that z3 needed are decided with γ unknown. Should these have a model after all,
its γ is the next to be tried. Only that last, symbolic answer counts as a proof.
"""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact
from pybellman.smt.solver import Solver
from pybellman.smt.writer import Writer

TYPICAL_GAMMA = mpq(13, 17)
"""A discount at which no coincidence is likely."""

_MOST_SAMPLES = 6
_SAMPLE_WORK = 300_000
_SYMBOLIC_WORK = 300_000


class Ground:
    """A growing list of ground facts, and the search for a contradiction among them."""

    def __init__(self, algebra: Algebra, clock: Clock) -> None:
        self.facts: list[Fact] = []
        self._algebra, self._clock = algebra, clock
        self._needed: dict[Fact, None] = {}
        self._sample(TYPICAL_GAMMA)

    def _sample(self, gamma: Any) -> None:
        self._solver = Solver(self._clock)
        self._writer = Writer(self._algebra, gamma)
        self._stated = 0

    def contradiction(self) -> list[Fact] | None:
        """Facts that contradict each other at every γ, if z3 finds any."""
        for _ in range(_MOST_SAMPLES):
            core = self._core_at_sample()
            if core is None or (self._needed and self._needed.keys() >= set(core)):
                return None
            self._needed.update(dict.fromkeys(core))
            needed = list(self._needed)
            writer, solver = Writer(self._algebra), Solver(self._clock, complete=True)
            for fact in needed:
                writer.state(fact)
            solver.add(writer.take())
            status = solver.check(_SYMBOLIC_WORK)
            if status == "unsat":
                return needed
            if status == "unknown":
                self._needed.clear()
                return None
            self._sample(mpq(solver.real(writer.name(self._algebra.gamma))))
        return None

    def _core_at_sample(self) -> list[Fact] | None:
        numbers = range(self._stated, len(self.facts))
        for number in numbers:
            self._writer.state(self.facts[number], f"f{number}")
        self._stated = len(self.facts)
        self._solver.add(self._writer.take())
        self._solver.track(f"f{number}" for number in numbers)
        if self._solver.check(_SAMPLE_WORK) != "unsat":
            return None
        return [self.facts[i] for i in sorted(int(label[1:]) for label in self._solver.core())]
