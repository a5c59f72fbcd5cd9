"""Terms and claims as mathematics, in Unicode text or in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from pybellman.claims.claim import Claim
from pybellman.claims.rewrite import free_vars
from pybellman.claims.terms import (
    AMBIENT,
    COMPARISONS,
    Binder,
    Call,
    Fix,
    Index,
    Iterate,
    Model,
    Num,
    Op,
    Tendsto,
    Term,
    Var,
)
from pybellman.claims.types import ACTION, BOOL, STATE
from pybellman.claims.vocabulary import model_of, parameters_of
from pybellman.claims.words import WORDS
from pybellman.mdp.examples import Example


class _Level(IntEnum):
    """How tightly printed text holds together."""

    LOOSE = 0
    IMPLIES = 1
    OR = 2
    AND = 3
    RELATION = 4
    SUM = 5
    BINDER = 6
    PRODUCT = 7
    POWER = 8
    ATOM = 9


_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "eps": "ε", "epsilon": "ε", "eta": "η",
    "theta": "θ", "lam": "λ", "mu": "μ", "nu": "ν", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "psi": "ψ",
}  # fmt: skip
_COMMANDS = {letter: name for name, letter in _GREEK.items()} | {"λ": "lambda", "ε": "varepsilon"}

# Each form as text, and as LaTeX.
_FORMS: Mapping[str, tuple[str, str]] = {
    "add": (" + ", " + "),
    "sub": (" − ", " - "),
    "mul": (" · ", r" \cdot "),
    "le": (" ≤ ", r" \le "),
    "lt": (" < ", " < "),
    "ge": (" ≥ ", r" \ge "),
    "gt": (" > ", " > "),
    "eq": (" = ", " = "),
    "ne": (" ≠ ", r" \ne "),
    "and": (" and ", r" \land "),
    "or": (" or ", r" \lor "),
    "implies": (" ⟹ ", r" \Rightarrow "),
    "true": ("true", r"\top"),
    "false": ("false", r"\bot"),
    "not": ("not {}", r"\lnot {}"),
    "neg": ("−{}", "-{}"),
    "group": ("({})", r"\left({}\right)"),
    "abs": ("|{}|", r"\left|{}\right|"),
    "div": ("{} / {}", r"\frac{{{}}}{{{}}}"),
    "pow": ("{}^{}", "{{{}}}^{{{}}}"),
    "max2": ("max({}, {})", r"\max({}, {})"),
    "min2": ("min({}, {})", r"\min({}, {})"),
    "if": (
        "({1} if {0} else {2})",
        r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
    ),
    "sum": ("Σ_{} {}", r"\sum_{{{}}} {}"),
    "max": ("max_{} {}", r"\max_{{{}}} {}"),
    "min": ("min_{} {}", r"\min_{{{}}} {}"),
    "all": ("∀{}. {}", r"\forall {}.\; {}"),
    "any": ("∃{}. {}", r"\exists {}.\; {}"),
    "table": ("({} ↦ {})", r"\left({} \mapsto {}\right)"),
    "series": ("Σ_({} < {}) {}", r"\sum_{{{} < {}}} {}"),
    "iterate": ("({} ↦ {})^{}({})", r"\left({} \mapsto {}\right)^{{{}}}({})"),
    "fix": ("fix({} ↦ {})", r"\operatorname{{fix}}({} \mapsto {})"),
    "limit": ("lim_{} {} = {}", r"\lim_{{{} \to \infty}} {} = {}"),
    "model": ("[{}]", "^{{[{}]}}"),
}
_INFIX = {
    "add": _Level.SUM,
    "sub": _Level.SUM,
    "mul": _Level.PRODUCT,
    "and": _Level.AND,
    "or": _Level.OR,
    "implies": _Level.IMPLIES,
    **dict.fromkeys(COMPARISONS, _Level.RELATION),
}


def to_text(term: Term, example: Example | None = None) -> str:
    """A term in Unicode: `‖B(V) − B(W)‖ ≤ γ · ‖V − W‖`."""
    return _Printer(False, example).show(term)


def to_latex(term: Term, example: Example | None = None) -> str:
    """A term in LaTeX's mathematics mode. Users' names can't form commands."""
    return _Printer(True, example).show(term)


def claim_to_text(claim: Claim) -> str:
    """A claim's hypotheses and conclusion in Unicode."""
    return _Printer(False, claim.example).claim(claim)


def claim_to_latex(claim: Claim) -> str:
    """A claim's hypotheses and conclusion in LaTeX."""
    return _Printer(True, claim.example).claim(claim)


@dataclass(frozen=True)
class _Printer:
    latex: bool
    example: Example | None

    def claim(self, claim: Claim) -> str:
        if not claim.hypotheses:
            return self.show(claim.conclusion)
        return self.show(Op("implies", (Op("and", claim.hypotheses), claim.conclusion)))

    def form(self, name: str, *parts: str) -> str:
        return _FORMS[name][self.latex].format(*parts)

    def show(self, term: Term, least: int = _Level.LOOSE) -> str:
        text, level = self._print(term)
        return text if level >= least else self.form("group", text)

    def name(self, name: str) -> str:
        stem = name.rstrip("0123456789")
        letter, digits = _GREEK.get(stem, stem), name[len(stem) :]
        if not self.latex:
            return letter + digits
        if letter in _COMMANDS:
            letter = "{\\" + _COMMANDS[letter] + "}"
        elif len(letter) > 1 or not letter.isalpha():
            letter = r"\mathit{" + re.sub(r"\W", "", letter).replace("_", r"\_") + "}"
        return f"{{{letter}_{{{digits}}}}}" if digits else letter

    def _print(self, term: Term) -> tuple[str, _Level]:
        match term:
            case Var(name):
                return self.name(name), _Level.ATOM
            case Num():
                return self._number(term)
            case Op():
                return self._operation(term)
            case Index(table, indices):
                entry = ", ".join(map(self.show, indices))
                return f"{self.show(table, _Level.ATOM)}({entry})", _Level.ATOM
            case Binder(kind, names, body):
                least = _Level.BINDER if kind in ("sum", "max", "min") else _Level.LOOSE
                text = self.form(kind, ", ".join(map(self.show, names)), self.show(body, least))
                return text, _Level.ATOM if kind == "table" else least
            case Fix(var, body):
                return self.form("fix", self.show(var), self.show(body)), _Level.ATOM
            case Iterate():
                return self._iterate(term)
            case Tendsto(var, body, limit):
                parts = self.show(var), self.show(body, _Level.BINDER), self.show(limit)
                return self.form("limit", *parts), _Level.RELATION
            case Model():
                return self._model(term), _Level.ATOM
            case Call():
                return self._word(term)

    def _number(self, term: Num) -> tuple[str, _Level]:
        value = term.value
        if self.example and term.type in (STATE, ACTION):
            names = self.example.states if term.type == STATE else self.example.actions
            name = names[int(value)]
            return name if name.isdigit() else self.name(name), _Level.ATOM
        text, level = self._magnitude(abs(value))
        return (self.form("neg", text), _Level.SUM) if value < 0 else (text, level)

    def _magnitude(self, value: Fraction) -> tuple[str, _Level]:
        if value.denominator == 1:
            return str(value), _Level.ATOM
        places = next((k for k in range(1, 21) if 10**k % value.denominator == 0), None)
        if places and value.denominator >= 10:
            digits = str(value * 10**places).rjust(places + 1, "0")
            return f"{digits[:-places]}.{digits[-places:]}", _Level.ATOM
        text = self.form("div", str(value.numerator), str(value.denominator))
        return text.replace(" ", ""), _Level.PRODUCT

    def _operation(self, term: Op) -> tuple[str, _Level]:
        match term.op, term.args:
            case (("cast" | "and" | "or"), (only,)):
                return self._print(only)
            case name, ():
                return self.form("true" if name == "and" else "false"), _Level.ATOM
            case "mul", (x, y) if isinstance(y, Binder) and y.kind != "table":
                parts = self.show(x, _Level.PRODUCT), self.show(y)
                return self.form("mul").join(parts), _Level.BINDER
            case name, (first, *rest) if name in _INFIX:
                level = _INFIX[name]
                strict = level in (_Level.RELATION, _Level.IMPLIES)
                shown = [self.show(first, level + strict), *(self.show(x, level + 1) for x in rest)]
                return self.form(name).join(shown), level
            case "neg", (x,):
                return self.form("neg", self.show(x, _Level.BINDER)), _Level.SUM
            case "not", (x,):
                return self.form("not", self.show(x, _Level.ATOM)), _Level.RELATION
            case "div", (x, y) if not self.latex:
                parts = self.show(x, _Level.PRODUCT), self.show(y, _Level.POWER)
                return self.form("div", *parts), _Level.PRODUCT
            case "pow", (x, n):
                return self.form("pow", self.show(x, _Level.ATOM), self._script(n)), _Level.POWER
            case name, args:
                form = f"{name}2" if name in ("max", "min") else name
                tight = name != "div" and not (name == "if" and self.latex)
                return self.form(
                    form, *map(self.show, args)
                ), _Level.ATOM if tight else _Level.PRODUCT

    def _script(self, term: Term) -> str:
        """A subscript or an exponent."""
        return self.show(term, _Level.LOOSE if self.latex else _Level.ATOM)

    def _iterate(self, term: Iterate) -> tuple[str, _Level]:
        match term.body:
            case Op("add", (term.var, part)) if term.var not in free_vars(part) and _zero(
                term.start
            ):
                parts = self.show(term.step), self.show(term.count), self.show(part, _Level.BINDER)
                return self.form("series", *parts), _Level.BINDER
        step = self.show(term.var), self.show(term.body)
        text = self.form("iterate", *step, self._script(term.count), self.show(term.start))
        return text, _Level.ATOM

    def _model(self, model: Model) -> str:
        parts = (AMBIENT.T, model.T), (AMBIENT.R, model.R), (AMBIENT.gamma, model.gamma)
        changed = [f"{self.show(old)} := {self.show(new)}" for old, new in parts if new is not old]
        return self.form("model", ", ".join(changed)) if changed else ""

    def _word(self, term: Call) -> tuple[str, _Level]:
        word = WORDS[term.word]
        parts = {
            param.name: self._script(x) if param.name in ("n", "pi", "d") else self.show(x)
            for param, x in parameters_of(term).items()
        }
        text = (word.latex if self.latex else word.text).format(
            M=self._model(model_of(term)), **parts
        )
        return text, _Level.RELATION if term.type == BOOL else _Level.ATOM


def _zero(term: Term) -> bool:
    entry = term.body if isinstance(term, Binder) and term.kind == "table" else term
    return isinstance(entry, Num) and not entry.value
