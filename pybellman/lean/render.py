"""Terms of the claim language as Lean terms, in the library's notation.

This translation is trusted, so `agreement` tests it. Two habits of Lean shape it. A numeral is a
natural number unless something beside it says otherwise, so arithmetic on numerals alone gets a
type ascription. And functions can be added and subtracted, but other pointwise operations have to
be written entry by entry.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pybellman.claims.rewrite import (
    at,
    free_vars,
    fresh,
    fresh_indices,
    pointwise,
    substitute,
    subterms,
)
from pybellman.claims.terms import (
    AMBIENT,
    COMPARISONS,
    GAMMA,
    Binder,
    Call,
    Fix,
    Index,
    Iterate,
    Model,
    Num,
    Op,
    R,
    T,
    Tendsto,
    Term,
    Var,
    real,
)
from pybellman.claims.types import BOOL, NAT, REAL, Sort, Type
from pybellman.claims.vocabulary import unfold
from pybellman.claims.words import WORDS
from pybellman.lean.names import variable_name
from pybellman.mdp.examples import Example


class Level(IntEnum):
    """How tightly a piece of Lean binds. `OPEN` syntax, like `fun`, takes all that follows it."""

    OPEN = 0
    IFF = 20
    IMPLIES = 25
    OR = 30
    AND = 35
    NOT = 40
    RELATION = 50
    SUM = 65
    PRODUCT = 70
    NEGATION = 75
    POWER = 80
    APPLICATION = 1023
    ATOM = 1024


class _Text(NamedTuple):
    text: str
    level: int

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


_INFIX = {
    "add": ("+", Level.SUM),
    "sub": ("-", Level.SUM),
    "mul": ("*", Level.PRODUCT),
    "div": ("/", Level.PRODUCT),
}
_RELATIONS = {"le": "≤", "lt": "<", "ge": "≥", "gt": ">", "eq": "=", "ne": "≠"}
_BINDERS = {"sum": "∑", "max": "⨆", "min": "⨅", "all": "∀", "any": "∃"}
_AMBIENT_PARTS = {T: "T", R: "R", GAMMA: "γ"}


@dataclass(frozen=True)
class Scope:
    """What the field, the states, the actions and each variable are called in Lean."""

    field_type: str = "K"
    states: str = "S"
    actions: str = "A"
    model: str = "M"
    names: Mapping[Var, str] = field(default_factory=dict)
    other_names: frozenset[str] = frozenset()

    @staticmethod
    def of(example: Example | None, field_type: str = "K") -> Scope:
        """The scope of a claim about every MDP, or about an example with the discount `γ`."""
        if example is None:
            return Scope(field_type)
        sizes = f"Fin {len(example.states)}", f"Fin {len(example.actions)}"
        return Scope(field_type, *sizes, f"({example.lean} γ)", {GAMMA: "γ"})

    def bind(self, variables: Iterable[Var]) -> Scope:
        """The scope with a new name for each variable."""
        names = dict(self.names)
        for var in variables:
            names[var] = variable_name(var.name, {*names.values(), *self.other_names})
        hidden = set(self.names.values()) - set(names.values())
        return replace(self, names=names, other_names=self.other_names | hidden)

    def label(self, stem: str) -> tuple[str, Scope]:
        """A new name for a hypothesis, and the scope in which it is taken."""
        name = variable_name(stem, {*self.names.values(), *self.other_names})
        return name, replace(self, other_names=self.other_names | {name})

    @property
    def model_type(self) -> str:
        """The type of models."""
        parts = (self.field_type, self.states, self.actions)
        return " ".join(["MDP", *(f"({part})" if " " in part else part for part in parts)])

    def type(self, type_: Type) -> str:
        """A type in Lean. What a stochastic type promises is a separate hypothesis."""
        names = {
            Sort.REAL: self.field_type,
            Sort.NAT: "Nat",
            Sort.BOOL: "Prop",
            Sort.STATE: self.states,
            Sort.ACTION: self.actions,
        }
        return " → ".join(names[sort] for sort in (*type_.axes, type_.sort))

    def term(self, term: Term, level: int = Level.OPEN) -> str:
        """A term, in brackets if it binds less tightly than `level`."""
        return self._write(term, typed=False).within(level)

    def _write(self, term: Term, typed: bool) -> _Text:
        """`typed` says that Lean knows the type of the term from its surroundings."""
        match term:
            case Var():
                if term in _AMBIENT_PARTS and term not in self.names:
                    return _Text(f"{self.model}.{_AMBIENT_PARTS[term]}", Level.ATOM)
                return _Text(self.names[term], Level.ATOM)
            case Num():
                return self._number(term, typed)
            case Op():
                return self._operation(term, typed)
            case Index(Op() | Binder()):
                return self._write(at(term.table, term.indices), typed)
            case Index(Iterate() as table, indices) if _summand(table):
                return self._write(_series_entry(table, indices), typed)
            case Index(table, indices):
                return self._apply(self.term(table, Level.APPLICATION), indices)
            case Binder():
                return self._binder(term)
            case Fix(var, body):
                return _Text(f"fixedPoint ({self._function([var], body)})", Level.APPLICATION)
            case Iterate():
                return self._iterate(term)
            case Tendsto(var, body, limit):
                axes = max(body.type.axes, limit.type.axes, key=len)
                sequence = self._function([var], _spread(body, axes))
                return self._apply(f"Tendsto ({sequence})", [_spread(limit, axes)], typed=False)
            case Model():
                return self._model(term)
            case Call("as_policy"):
                # Nothing in it says which field the probabilities lie in.
                return _Text(f"({self._word(term).text} : {self.type(term.type)})", Level.ATOM)
            case Call():
                return self._word(term)

    def _number(self, number: Num, typed: bool) -> _Text:
        top, bottom = number.value.numerator, number.value.denominator
        text = str(top) if bottom == 1 else f"{top} / {bottom}"
        if not typed:
            return _Text(f"({text} : {self.type(number.type)})", Level.ATOM)
        if bottom != 1:
            return _Text(text, Level.PRODUCT)
        return _Text(text, Level.ATOM if top >= 0 else Level.NEGATION)

    def _pair(self, left: Term, right: Term, typed: bool) -> tuple[_Text, _Text]:
        """Two terms that Lean gives the same type."""
        return self._write(left, typed or _shows_type(right)), self._write(right, True)

    def _apply(self, function: str, args: Iterable[Term], typed: bool = True) -> _Text:
        texts = [self._write(arg, typed).within(Level.ATOM) for arg in args]
        return _Text(" ".join([function, *texts]), Level.APPLICATION)

    def _function(self, variables: Sequence[Var], body: Term) -> str:
        inner = self.bind(variables)
        used = free_vars(body)
        binders = (
            f"({inner.names[var] if var in used else '_'} : {self.type(var.type)})"
            for var in variables
        )
        text = inner.term(body)
        if body.type == REAL and any(map(_is_literal_power, subterms(body))):
            # Lean settles the type of such a power last, too late for a norm or a limit around it.
            text = f"({text} : {self.field_type})"
        return f"fun {' '.join(binders)} => {text}"

    def _operation(self, term: Op, typed: bool) -> _Text:
        if term.op in COMPARISONS:
            return self._comparison(term)
        if term.type.axes and not _is_function(term):
            return self._binder(_tabulate(term, term.type.axes))
        match term.op, term.args:
            case "add" | "sub" | "mul" | "div", (x, y):
                sign, level = _INFIX[term.op]
                left, right = self._pair(x, y, typed)
                return _Text(f"{left.within(level)} {sign} {right.within(level + 1)}", level)
            case "neg", (x,):
                return _Text("-" + self._write(x, typed).within(Level.POWER), Level.NEGATION)
            case "abs", (x,):
                return _Text(_between("|", self._write(x, False)), Level.ATOM)
            case "max" | "min", (x, y):
                parts = (part.within(Level.ATOM) for part in self._pair(x, y, False))
                return _Text(" ".join([term.op, *parts]), Level.APPLICATION)
            case "pow", (x, n):
                exponent = self._write(n, isinstance(n, Num)).within(Level.POWER + 1)
                return _Text(f"{self.term(x, Level.POWER + 1)} ^ {exponent}", Level.POWER)
            case "cast", (n,):
                # `(m - n : K)` would cast m and n first, and then subtract.
                inner = self.term(n) if isinstance(n, Var) else f"({self.term(n)} : Nat)"
                return _Text(f"({inner} : {self.field_type})", Level.ATOM)
            case "if", (condition, x, y):
                branches = self._write(x, False).text, self._write(y, True).text
                return _Text("if {} then {} else {}".format(self.term(condition), *branches), 0)
        return self._connective(term)

    def _connective(self, term: Op) -> _Text:
        if term.op == "not":
            return _Text("¬ " + self.term(term.args[0], Level.APPLICATION), Level.NOT)
        if not term.args:
            return _Text(str(term.op == "and"), Level.ATOM)
        sign, level = {
            "and": (" ∧ ", Level.AND),
            "or": (" ∨ ", Level.OR),
            "implies": (" → ", Level.IMPLIES),
        }[term.op]
        return _Text(sign.join(self.term(arg, level + 1) for arg in term.args), level)

    def _comparison(self, term: Op) -> _Text:
        x, y = term.args
        if x.type == BOOL:
            same = f"{self.term(x, Level.IFF + 1)} ↔ {self.term(y, Level.IFF + 1)}"
            return _Text(same, Level.IFF) if term.op == "eq" else _Text(f"¬ ({same})", Level.NOT)
        whole = _is_function(x) and _is_function(y) and term.op not in ("lt", "gt")
        if (x.type.axes or y.type.axes) and not whole:
            return self._write(pointwise(term), True)
        left, right = (side.within(Level.RELATION + 1) for side in self._pair(x, y, False))
        return _Text(f"{left} {_RELATIONS[term.op]} {right}", Level.RELATION)

    def _binder(self, term: Binder) -> _Text:
        if term.kind == "table":
            return _Text(self._function(term.vars, term.body), Level.OPEN)
        (var,) = term.vars
        inner = self.bind([var])
        name = inner.names[var] if var in free_vars(term.body) else "_"
        head = f"{_BINDERS[term.kind]} {name} : {self.type(var.type)},"
        if term.kind in ("all", "any"):
            return _Text(f"{head} {inner.term(term.body)}", Level.OPEN)
        body = inner._write(term.body, False)
        nested = isinstance(term.body, Binder)
        return _Text(f"{head} {body.within(Level.OPEN if nested else Level.PRODUCT)}", Level.OPEN)

    def _iterate(self, term: Iterate) -> _Text:
        var, step = term.var, term.step
        body, start = (_spread(part, var.type.axes) for part in (term.body, term.start))
        if summand := _summand(term):
            if not var.type.axes:
                return self._apply(f"partialSum ({self._function([step], summand)})", [term.count])
            indices = fresh_indices(var.type.axes, (*free_vars(term), step))
            return _Text(self._function(indices, _series_entry(term, indices)), Level.OPEN)
        if step not in free_vars(body):
            count = self._write(term.count, True).text
            return self._apply(f"({self._function([var], body)})^[{count}]", [start])
        count = self.term(term.count, Level.ATOM)
        inner = self.bind([step, var])
        names = inner.names
        function = f"fun {names[step]} _ ({names[var]} : {self.type(var.type)})"
        return self._apply(f"Nat.fold {count} ({function} => {inner.term(body)})", [start])

    def _model(self, model: Model) -> _Text:
        if model is AMBIENT:
            return _Text(self.model, Level.ATOM)
        parts = zip(_AMBIENT_PARTS.items(), (model.T, model.R, model.gamma), strict=True)
        changes = [
            f"{name} := {self.term(_spread(part, usual.type.axes))}"
            for (usual, name), part in parts
            if part is not usual
        ]
        if len(changes) < len(_AMBIENT_PARTS):
            return _Text(f"{{ {self.model} with {', '.join(changes)} }}", Level.ATOM)
        return _Text(f"({{ {', '.join(changes)} }} : {self.model_type})", Level.ATOM)

    def _word(self, call: Call) -> _Text:
        word = WORDS[call.word]
        if not word.lean:
            return self._write(unfold(call), False)
        names = ["M"] * word.uses_model + [param.name for param in word.params]
        if word.lean.startswith("‖"):
            return _Text(_between("‖", self._write(call.args[0], False)), Level.ATOM)
        texts = {}
        for name, arg in zip(names, call.args, strict=True):
            bracketed = f"[{{{name}}}]" in word.lean
            if word.uses_model and isinstance(arg, Call):
                text = self._word(arg)
            else:
                text = self._write(arg, word.uses_model)
            texts[name] = text.within(Level.OPEN if bracketed else Level.ATOM)
        level = Level.APPLICATION if " " in word.lean else Level.ATOM
        return _Text(word.lean.format(**texts), level)


def _between(bar: str, inner: _Text) -> str:
    """Text between bars. Lean would read `||` and `|-` as other symbols."""
    clash = inner.text.startswith(("-", "|", bar)) or inner.text.endswith(("|", bar))
    return f"{bar}({inner.text}){bar}" if clash else f"{bar}{inner.text}{bar}"


def _is_function(term: Term) -> bool:
    """Whether the term is a table that Lean can write without naming its indices."""
    match term:
        case Op("add" | "sub", args):
            return all(map(_is_function, args))
        case Op() | Binder():
            return False
    return bool(term.type.axes)


@lru_cache(1 << 14)
def _shows_type(term: Term) -> bool:
    """Whether Lean can tell the term's type, even if its outer numerals have no ascription."""
    match term:
        case Num():
            return False
        case Op("add" | "sub" | "mul" | "div" | "neg", args):
            return any(map(_shows_type, args))
        case Index(Op() | Binder() as table, indices):
            return _shows_type(at(table, indices))
    return True


def _is_literal_power(term: Term) -> bool:
    return isinstance(term, Op) and term.op == "pow" and isinstance(term.args[1], Num)


def _tabulate(term: Term, axes: Sequence[Sort]) -> Binder:
    indices = fresh_indices(axes, free_vars(term))
    return Binder("table", indices, at(term, indices))


def _spread(term: Term, axes: Sequence[Sort]) -> Term:
    """A scalar as a constant table, where a table is wanted."""
    return _tabulate(term, axes) if axes and not term.type.axes else term


def _summand(term: Iterate) -> Term | None:
    """f(k), if the iteration is the sum of f(k) over k < count."""
    start = term.start.body if isinstance(term.start, Binder) and term.type.axes else term.start
    match term.body:
        case Op("add", (total, summand)) if total is term.var and start is real(0):
            return None if term.var in free_vars(summand) else summand
    return None


def _series_entry(series: Iterate, indices: Sequence[Term]) -> Iterate:
    """An entry of a sum of tables, as the sum of their entries."""
    summand = _summand(series)
    assert summand is not None
    visible = [var for term in (series, *indices) for var in free_vars(term)]
    step = fresh(NAT, visible, series.step.name)
    total = fresh(REAL, (*visible, step))
    entry = at(substitute(summand, {series.step: step}), indices)
    return Iterate(total, step, Op("add", (total, entry)), series.count, real(0))
