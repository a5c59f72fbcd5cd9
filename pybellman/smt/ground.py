"""Deciding ground facts with z3. Each atom is an unknown; the problem has no quantifiers.

The facts are nonlinear mostly through γ. So they are first decided at one value of γ, where they
are linear or nearly so, and a model there settles the matter quickly. If they are contradictory
there, only the few that z3 needed are decided with γ unknown. Should these have a model after all,
its γ is the next to be tried. Only that last, symbolic answer counts as a proof.
"""

from __future__ import annotations

from typing import Any

from gmpy2 import mpq

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Monomial, Poly
from pybellman.smt.solver import Solver, nary, numeral

TYPICAL_GAMMA = mpq(13, 17)
"""A discount at which no coincidence is likely."""

_RELATIONS = {"ge": ">=", "gt": ">", "eq": "=", "nonneg": ">=", "zero": "="}
_MOST_SAMPLES = 6
_SAMPLE_WORK = 300_000
_SYMBOLIC_WORK = 300_000


class Writer:
    """Writes facts in SMT-LIB, with γ unknown or at a value. `take` gives the text so far."""

    def __init__(self, algebra: Algebra, gamma: Any = None) -> None:
        self._algebra = algebra
        self._lines: list[str] = []
        self._declared: set[Atom] = set()
        self._values: dict[Atom, Any] = {algebra.gamma: gamma}
        self._monomials: dict[Monomial, tuple[Any, str]] = {}
        if gamma is None:
            self._lines.append(f"(assert (< 0.0 {self.name(algebra.gamma)} 1.0))")

    def take(self) -> list[str]:
        """The commands written since the last call."""
        lines, self._lines = self._lines, []
        return lines

    def state(self, fact: Fact, label: str | None = None) -> None:
        """Assert a ground fact; with a label, only if the new Boolean of that name is true."""
        conditions = [self._truth(guard) for guard in fact.guards]
        if label:
            self._lines.append(f"(declare-const {label} Bool)")
            conditions.append(label)
        if fact.relation == "holds":
            head = self._truth(fact.poly)
        else:
            head = f"({_RELATIONS[fact.relation]} {self._real(fact.poly)} 0.0)"
        self._lines.append(f"(assert (=> {nary('and', conditions, 'true')} {head}))")

    def _truth(self, truth: Poly) -> str:
        if P.value_of(truth) is not None:
            return "true" if truth else "false"
        atom, asserted = P.literal(truth)
        return self.name(atom) if asserted else f"(not {self.name(atom)})"

    def _grouped(self, poly: Poly) -> dict[str, Any]:
        total: dict[str, Any] = {}
        for mono, coefficient in poly:
            if mono not in self._monomials:
                self._monomials[mono] = self._product(mono)
            factor, text = self._monomials[mono]
            total[text] = total.get(text, 0) + coefficient * factor
        return total

    def _real(self, poly: Poly) -> str:
        terms = [(x, c) for x, c in self._grouped(poly).items() if c]
        return nary("+", [x if c == 1 else f"(* {numeral(c)} {x})" for x, c in terms], "0.0")

    def _product(self, mono: Monomial) -> tuple[Any, str]:
        factor, tests, reals = P.UNIT, list[str](), list[str]()
        for atom in mono:
            if (value := self._value(atom)) is not None:
                factor *= value
            else:
                (tests if atom.symbol.boolean else reals).append(self.name(atom))
        text = nary("*", reals, "1.0")
        return factor, f"(ite {nary('and', tests, '')} {text} 0.0)" if tests else text

    def _value(self, atom: Atom) -> Any:
        """The atom's value, if the value of γ fixes it."""
        if atom not in self._values:
            self._values[atom] = None
            if atom.symbol.kind == "inv":
                terms = self._grouped(self._algebra.operands(atom)[0])
                if list(terms) == ["1.0"] and terms["1.0"]:
                    self._values[atom] = 1 / terms["1.0"]
        return self._values[atom]

    def name(self, atom: Atom) -> str:
        """The constant for an atom, which is declared, with its meaning, on first use."""
        name = f"x{int(atom)}"
        if atom not in self._declared:
            self._declared.add(atom)
            sort = "Bool" if atom.symbol.boolean else "Real"
            if meaning := self._meaning(atom):
                self._lines.append(f"(define-fun {name} () {sort} {meaning})")
                return name
            self._lines.append(f"(declare-const {name} {sort})")
            if atom.symbol.kind in ("abs", "inv"):
                x = self._real(self._algebra.operands(atom)[0])
                if atom.symbol.kind == "inv":
                    self._lines.append(f"(assert (or (= {x} 0.0) (= (* {name} {x}) 1.0)))")
                else:
                    above = f"(>= {name} {x}) (>= {name} (- {x}))"
                    below = f"(<= {name} {x}) (<= {name} (- {x}))"
                    self._lines.append(f"(assert (and {above} (or {below})))")
        return name

    def _meaning(self, atom: Atom) -> str:
        kind = atom.symbol.kind
        if kind == "and":
            return nary("and", [self._truth(x) for x in self._algebra.operands(atom)], "true")
        if kind in ("nonneg", "zero"):
            return f"({_RELATIONS[kind]} {self._real(self._algebra.operands(atom)[0])} 0.0)"
        return ""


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
