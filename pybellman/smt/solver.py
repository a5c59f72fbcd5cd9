"""The one place that calls z3. Problems are SMT-LIB text, which is quicker to build than ASTs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3
from gmpy2 import mpq

from pybellman.smt.budget import Clock

Status: TypeAlias = Literal["sat", "unsat", "unknown"]

_DIGITS = 12
_LONGEST_WAIT = 1e6


def numeral(value: Any) -> str:
    """An exact rational."""
    top, bottom = abs(value.numerator), value.denominator
    text = f"{top}.0" if bottom == 1 else f"(/ {top}.0 {bottom}.0)"
    return f"(- {text})" if value < 0 else text


def nary(operator: str, parts: Sequence[str], empty: str) -> str:
    """An associative operation on any number of operands."""
    if len(parts) < 2:
        return parts[0] if parts else empty
    return f"({operator} {' '.join(parts)})"


class Solver:
    """A z3 solver in a context of its own, so that earlier queries don't change its answers.

    A `complete` solver uses cylindrical decomposition, and is not incremental.
    """

    def __init__(self, clock: Clock, *, complete: bool = False) -> None:
        self._clock = clock
        self._context = z3.Context()
        if complete:
            self._solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        else:
            self._solver = z3.SimpleSolver(ctx=self._context)
        self._labels: dict[str, Any] = {}
        self._names: dict[int, str] = {}

    def add(self, commands: Iterable[str]) -> None:
        """Run declarations and assertions."""
        self._solver.from_string("\n".join(commands))

    def track(self, labels: Iterable[str]) -> None:
        """Assume these declared Boolean constants in each check; `core` picks from them."""
        for name in labels:
            self._labels[name] = z3.Bool(name, self._context)
            self._names[self._labels[name].get_id()] = name

    def check(self, work: int, only: Collection[str] | None = None) -> Status:
        """Decide the assertions within `work` of z3's resource units, scaled by the effort."""
        wait = int(1000 * min(self._clock.remaining(), _LONGEST_WAIT)) + 1
        self._solver.set(rlimit=min(self._clock.scaled(work), 2**31), timeout=wait)
        names = self._labels if only is None else only
        labels = (z3.Ast * len(names))(*(self._labels[name].ast for name in names))
        answer = z3.Z3_solver_check_assumptions(
            self._context.ref(), self._solver.solver, len(labels), labels
        )
        if answer == z3.Z3_L_UNDEF:
            if "keyboard" in self._solver.reason_unknown():
                raise KeyboardInterrupt
            self._clock.remaining()
            return "unknown"
        return "sat" if answer == z3.Z3_L_TRUE else "unsat"

    def core(self) -> list[str]:
        """After `unsat`: tracked labels that suffice for the contradiction."""
        ref, core = self._context.ref(), self._solver.unsat_core()
        labels = (z3.Z3_ast_vector_get(ref, core.vector, i) for i in range(len(core)))
        found = {self._names[z3.Z3_get_ast_id(ref, label)] for label in labels}
        return [name for name in self._labels if name in found]

    def shrink(self, core: list[str], work: int) -> list[str]:
        """A core from which each label that can be spared is dropped, the latest first."""
        kept = core
        for name in kept[::-1]:
            if name in kept and self.check(work, [x for x in kept if x != name]) == "unsat":
                kept = self.core()
        return kept

    def real(self, name: str) -> Fraction:
        """After `sat`: a real constant's value. An irrational one is rounded."""
        value = self._solver.model().eval(z3.Real(name, self._context), model_completion=True)
        rational = value.approx(_DIGITS) if z3.is_algebraic_value(value) else value
        number = mpq(rational.as_string())  # Python's own parser refuses long numbers.
        return Fraction(int(number.numerator), int(number.denominator))

    def truth(self, name: str) -> bool:
        """After `sat`: a Boolean constant's value."""
        value = self._solver.model().eval(z3.Bool(name, self._context), model_completion=True)
        return bool(z3.is_true(value))
