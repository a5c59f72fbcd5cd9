"""Ground facts in SMT-LIB. Each atom is an unknown, so the problem has no quantifiers."""

from __future__ import annotations

from typing import Any

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Monomial, Poly
from pybellman.smt.solver import nary, numeral

_RELATIONS = {"ge": ">=", "gt": ">", "eq": "=", "nonneg": ">=", "zero": "="}


class Writer:
    """Writes facts with γ unknown or at a value. If `linear`, each product is one unknown."""

    def __init__(self, algebra: Algebra, gamma: Any = None, *, linear: bool = False) -> None:
        self._algebra, self._linear = algebra, linear
        self._products: set[str] = set()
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
        text = "".join(reals) if self._linear and reals else nary("*", reals, "1.0")
        if self._linear and len(reals) > 1 and text not in self._products:
            self._products.add(text)
            self._lines.append(f"(declare-const {text} Real)")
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
                    unit = self._real(P.mul(P.single(atom), self._algebra.operands(atom)[0]))
                    self._lines.append(f"(assert (or (= {x} 0.0) (= {unit} 1.0)))")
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
