"""Ground facts in SMT-LIB. Each atom is an unknown, so the problem has no quantifiers."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.facts import Fact
from pybellman.smt.poly import Atom, Monomial, Poly
from pybellman.smt.solver import nary, numeral

_RELATIONS = {"ge": ">=", "gt": ">", "eq": "=", "nonneg": ">=", "zero": "="}


def is_parameter(atom: Atom) -> bool:
    """Whether the atom is a scalar of the kind that others get multiplied by."""
    kind = atom.symbol.kind
    return kind in ("pow", "cast", "inv") or (kind == "given" and not atom.args)


class Writer:
    """Writes facts with γ unknown or at a value.

    Only `factors`, if there are any, and reciprocals are multiplied by anything. Any other product
    is one unknown.
    """

    def __init__(self, algebra: Algebra, gamma: Any = None, factors: Collection[Atom] = ()) -> None:
        self._algebra, self._factors = algebra, factors
        self._unknowns: dict[Monomial, str] = {}
        self.products: dict[Atom, list[tuple[str, str]]] = {}
        """For some atoms, each unknown that stands for it times another."""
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
        factor, tests, reals = P.UNIT, list[str](), list[Atom]()
        for atom in mono:
            if (value := self._value(atom)) is not None:
                factor *= value
            elif atom.symbol.boolean:
                tests.append(self.name(atom))
            else:
                reals.append(atom)
        exact = [
            x for x in reals if x in self._factors or (self._factors and x.symbol.kind == "inv")
        ]
        names = [self.name(atom) for atom in exact]
        if rest := tuple(atom for atom in reals if atom not in exact):
            names.append(self._unknown(rest))
        text = nary("*", names, "1.0")
        return factor, f"(ite {nary('and', tests, '')} {text} 0.0)" if tests else text

    def _unknown(self, mono: Monomial) -> str:
        if len(mono) == 1:
            return self.name(mono[0])
        if mono not in self._unknowns:
            self._unknowns[mono] = name = f"m{len(self._unknowns)}"
            self._lines.append(f"(declare-const {name} Real)")
            head = min(mono, key=lambda x: (not is_parameter(x), x not in self.products, x))
            at = mono.index(head)
            self.name(head)
            pair = name, self._unknown(mono[:at] + mono[at + 1 :])
            self.products.setdefault(head, []).append(pair)
        return self._unknowns[mono]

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
