"""Deciding ground facts with z3.

The facts are nonlinear, but only through a few atoms, γ above all. With numbers put for those they
are linear, and a model settles the matter quickly. If they are contradictory at those numbers, only
the few facts that z3 needed are decided with nothing fixed. Should these have a model after all, it
gives the next numbers to try. Only that nonlinear answer, or a linear one with products of
inequalities, counts as a proof.
"""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom
from pybellman.smt.products import linearise
from pybellman.smt.solver import Solver, Status, numeral
from pybellman.smt.writer import Writer, is_parameter

TYPICAL_GAMMA = mpq(13, 17)
"""A discount at which no coincidence is likely."""

_MOST_SAMPLES = 10
_MOST_FAILURES = 3
_MOST_PINS = 24
_MOST_BITS = 80
_MOST_PRODUCTS = 300
_SAMPLE_WORK = 1_000_000
_SHRINK_WORK = 20_000
_SYMBOLIC_WORK = 200_000


def _short(values: dict[Atom, Any]) -> dict[Atom, Any]:
    """Without the long numbers, which would lengthen the next model's, and so on without end."""
    return {
        atom: x
        for atom, x in values.items()
        if x.numerator.bit_length() + x.denominator.bit_length() <= _MOST_BITS
    }


class _Sample:
    """The facts at one γ, with a number for one factor of each product."""

    def __init__(self, algebra: Algebra, clock: Clock, gamma: Any) -> None:
        self.gamma = gamma
        self.values: dict[Atom, Any] = {}
        self.decisive: list[Atom] = []
        """The atoms whose numbers the last contradiction rests on."""
        self._solver, self._writer = Solver(clock), Writer(algebra, gamma)
        self._facts: dict[str, Fact] = {}
        self._pins: dict[tuple[Atom, Any], tuple[str, int]] = {}

    def core(self, facts: list[Fact]) -> list[Fact] | None:
        """A few of the facts that are contradictory here, or None if there seems to be a model."""
        writer, solver = self._writer, self._solver
        new = {f"f{i}": facts[i] for i in range(len(self._facts), len(facts))}
        self._facts |= new
        for label, fact in new.items():
            writer.state(fact, label)
        solver.add(writer.take())
        solver.track(new)
        for i, atom in enumerate(writer.products):
            if is_parameter(atom) and atom.symbol.kind == "given":
                self.values.setdefault(atom, mpq(7, 19 + 4 * i))
        while True:
            pins = {self._pin(atom): atom for atom in writer.products if atom in self.values}
            status = solver.check(_SAMPLE_WORK, [*self._facts, *pins])
            if status == "unsat":
                return self._smallest(pins)
            loose = [atom for atom in writer.products if atom not in self.values]
            if status == "unknown":
                return None
            wave = [atom for atom in loose if is_parameter(atom)][:1] or loose[: 1 + len(pins)]
            found = _short({atom: mpq(solver.real(writer.name(atom))) for atom in wave})
            if not found or len(pins) >= _MOST_PINS:
                return None
            self.values |= found

    def _smallest(self, pins: dict[str, Atom]) -> list[Fact]:
        """The contradiction that rests on the fewest numbers is the likeliest to be general."""
        solver, core = self._solver, self._solver.core()
        for pin in reversed(pins):
            fewer = [label for label in core if label in pins and label != pin]
            if pin in core and solver.check(_SAMPLE_WORK, [*self._facts, *fewer]) == "unsat":
                core = solver.core()
        labels = solver.shrink(core, _SHRINK_WORK)
        self.decisive = [pins[label] for label in labels if label in pins]
        return [self._facts[label] for label in labels if label in self._facts]

    def _pin(self, atom: Atom) -> str:
        """A label under which the atom has its value, and its products are linear."""
        key, products = (atom, self.values[atom]), self._writer.products[atom]
        value, is_new = numeral(key[1]), key not in self._pins
        label, done = self._pins.get(key, (f"p{len(self._pins)}", 0))
        equations = [f"(= {whole} (* {value} {rest}))" for whole, rest in products[done:]]
        if is_new:
            self._solver.add([f"(declare-const {label} Bool)"])
            self._solver.track([label])
            equations.append(f"(= {self._writer.name(atom)} {value})")
        if equations:
            self._solver.add(f"(assert (=> {label} {equation}))" for equation in equations)
        self._pins[key] = label, len(products)
        return label


class Ground:
    """A growing list of ground facts, and the search for a contradiction among them."""

    def __init__(self, algebra: Algebra, clock: Clock) -> None:
        self.facts: list[Fact] = []
        self._algebra, self._clock = algebra, clock
        self._needed: dict[Fact, None] = {}
        self._sample = _Sample(algebra, clock, TYPICAL_GAMMA)
        self._factors: set[Atom] = set()
        self._failures = 0

    def contradiction(self) -> list[Fact] | None:
        """Facts that contradict each other whatever their atoms are, if z3 finds any."""
        for _ in range(_MOST_SAMPLES):
            core = self._sample.core(self.facts) if self._failures < _MOST_FAILURES else None
            if core is None:
                return None
            self._needed.update(dict.fromkeys(core))
            needed = list(self._needed)
            self._factors.update(self._sample.decisive)
            status = self._resample(self._sample.gamma) if self._sample.decisive else "unsat"
            if status != "sat":
                status = self._resample(None)
            if status == "unsat":
                return needed
            if status == "unknown":
                if linearise(self._algebra, needed, self._clock, _MOST_PRODUCTS) is not None:
                    return needed
                self._failures += 1
                self._needed.clear()
                self._factors.clear()
                self._sample.values.clear()
                return None
        return None

    def _resample(self, gamma: Any) -> Status:
        """Decide the facts needed so far, at this γ or at any. A model gives the next sample."""
        writer = Writer(self._algebra, gamma, {self._algebra.gamma, *self._factors})
        solver = Solver(self._clock, complete=True)
        for fact in self._needed:
            writer.state(fact)
        names = {atom: writer.name(atom) for atom in sorted(self._factors)}
        solver.add(writer.take())
        status = solver.check(_SYMBOLIC_WORK)
        if status == "sat":
            if gamma is None:
                found = mpq(solver.real(writer.name(self._algebra.gamma)))
                self._sample = _Sample(self._algebra, self._clock, found)
            self._sample.values = _short({x: mpq(solver.real(name)) for x, name in names.items()})
        return status
