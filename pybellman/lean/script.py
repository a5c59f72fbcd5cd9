"""A certificate from z3 as a Lean tactic proof. Each step is one `have`, closed by `linear`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pybellman.claims.certificate import (
    Definition,
    Derivation,
    Earlier,
    Given,
    Lemma,
    Product,
    Step,
    Theorem,
    Use,
    Witness,
)
from pybellman.claims.claim import Claim
from pybellman.claims.rewrite import free_vars, subterms
from pybellman.claims.terms import (
    AMBIENT,
    GAMMA,
    Binder,
    Call,
    Model,
    Op,
    R,
    T,
    Term,
    Var,
    op,
)
from pybellman.claims.vocabulary import model_of
from pybellman.lean.render import Level, Scope
from pybellman.lean.statement import fill, state, theorem

TACTIC = "Tools.Replay"

_NEED_VALIDITY = ("qvalue", "occupancy")


def proof(claim: Claim, derivation: Derivation, name: str, lemmas: Mapping[str, str]) -> str:
    """The claim's theorem, called `name`, with its proof. `lemmas` names the cited theorems."""
    statement = state(claim)
    given: dict[object, str] = {prop: label for label, prop in statement.facts.items()}
    lines = _Context(statement.scope, given, lemmas).derive(derivation)
    return "\n".join([f"{theorem(claim, name)} := by", *_indented(lines)])


def _indented(lines: Iterable[str], first: str = "  ") -> list[str]:
    return [(first if i == 0 else "  ") + line for i, line in enumerate(lines)]


def _wrapped(text: str) -> list[str]:
    return _filled(text.split(" "))


def _filled(pieces: Iterable[str]) -> list[str]:
    """Lines that still fit when they are indented a few times."""
    return [line[6:] for line in fill(pieces, " " * 6, " " * 10)]


@dataclass(frozen=True)
class _Context:
    """The variables in scope, and the name of each statement or step that is known."""

    scope: Scope
    given: Mapping[object, str]
    lemmas: Mapping[str, str]

    def knowing(self, what: object, stem: str) -> tuple[str, _Context]:
        label, scope = self.scope.label(stem)
        return label, replace(self, scope=scope, given={**self.given, what: label})

    def fixing(self, variables: Iterable[Var]) -> _Context:
        return replace(self, scope=self.scope.bind(variables))

    def applied(self, function: str, args: Iterable[Term]) -> str:
        return " ".join([function, *(self.scope.term(arg, Level.ATOM) for arg in args)])

    # Methods

    def derive(self, goal: Derivation) -> list[str]:
        parts = goal.parts
        match goal.method:
            case "contradiction":
                return list(self._contradiction(goal))
            case "split" if len(parts) < 2:
                return self.derive(parts[0]) if parts else ["trivial"]
            case "split":
                return [f"refine ⟨{', '.join('?_' for _ in parts)}⟩", *self._each(parts)]
            case "suppose":
                return self._suppose(parts[0])
            case "iff":
                return [
                    "constructor",
                    *(x for p in parts for x in _indented(self._suppose(p), "· ")),
                ]
            case "fix":
                inner = self.fixing(_variables(goal.terms))
                return [inner.applied("intro", goal.terms), *inner.derive(parts[0])]
            case "cases":
                return self._cases(goal)
            case "induction":
                return self._induction(goal)
        assert goal.theorem is not None
        if goal.method == "rewrite":
            label, scope = self.scope.label("rewritten")
            head = f"have {label} : {scope.term(parts[0].conclusion)} := by"
            last = f"simpa only [{goal.theorem.name}] using {label}"
            return [*_wrapped(head), *_indented(self.derive(parts[0])), last]
        return [
            *_wrapped(f"refine {self._use(goal.theorem)}{' ?_' * len(parts)}"),
            *self._each(parts),
        ]

    def _each(self, parts: Sequence[Derivation]) -> list[str]:
        return [line for part in parts for line in _indented(self.derive(part), "· ")]

    def _suppose(self, goal: Derivation) -> list[str]:
        label, inner = self.knowing(goal.hypotheses[-1], "h")
        return [f"intro {label}", *inner.derive(goal)]

    def _cases(self, goal: Derivation) -> list[str]:
        n = self.scope.term(goal.terms[0])
        lines = [f"rcases {n} with _ | {n}"]
        for part in goal.parts:
            pairs = zip(goal.hypotheses, part.hypotheses, strict=True)
            inner = replace(self, given={new: self.given[old] for old, new in pairs})
            lines += _indented(inner.derive(part), "· ")
        return lines

    def _induction(self, goal: Derivation) -> list[str]:
        var, statement, *indices = goal.terms
        label, scope = self.scope.label("always")
        inner = replace(self, scope=scope).fixing(_variables([var]))
        hypothesis, later = inner.knowing(statement, "ih")
        n = inner.scope.term(var)
        cases = [
            f"induction {n} with",
            "| zero =>",
            *_indented(inner.derive(goal.parts[0])),
            f"| succ {n} {hypothesis} =>",
            *_indented(later.derive(goal.parts[1])),
        ]
        uses = [self.applied(label, [var, *indices])]
        uses += (self.given[prop] for prop in goal.hypotheses if var in free_vars(prop))
        head = f"have {label} ({n} : Nat) : {inner.scope.term(statement)} := by"
        return [*_wrapped(head), *_indented(cases), *_linear(uses)]

    # Steps

    def _contradiction(self, goal: Derivation) -> Iterator[str]:
        label, context = self.knowing(op("not", goal.conclusion), "denial")
        yield f"refine Classical.byContradiction fun {label} => ?_"
        for model in _needed_models(goal):
            yield from self._discounted(model, [self.given[prop] for prop in goal.hypotheses])
        number = 0
        for step in goal.steps:
            match step:
                case Definition(var, value):
                    text, context = context.scope.term(value), context.fixing([var])
                    yield from _wrapped(f"let {context.scope.names[var]} := {text}")
                case Witness(var, theorem_):
                    source, context = context._use(theorem_), context.fixing([var])
                    name = context.scope.names[var]
                    label, context = context.knowing(step, f"h{name}")
                    yield from _wrapped(f"obtain ⟨{name}, {label}⟩ := {source}")
                case Step():
                    for use in step.uses:
                        if isinstance(use, Lemma) and use not in context.given:
                            label, context = context.knowing(use, "cited")
                            yield from context._lemma(use, label)
                    if step is goal.steps[-1]:
                        yield from context._by(step.uses)
                    else:
                        number += 1
                        label, context = context.knowing(step, f"f{number}")
                        yield from context._step(step, label)

    def _step(self, step: Step, label: str) -> list[str]:
        inner = self.fixing(step.fixes)
        scope = inner.scope
        binders = "".join(f" ({scope.names[var]} : {scope.type(var.type)})" for var in step.fixes)
        head = f"have {label}{binders} : {scope.term(step.statement)} := by"
        return [*_wrapped(head), *_indented(inner._by(step.uses))]

    def _by(self, uses: Iterable[Use]) -> list[str]:
        return _linear(map(self._use, uses))

    def _use(self, use: Use) -> str:
        match use:
            case Given(statement):
                return self.given[statement]
            case Theorem(name, args):
                return self.applied(name, args)
            case Earlier(step, points):
                return self.applied(self.given[step], points)
            case Product(factors, of):
                texts = (self.scope.term(factor, Level.PRODUCT + 1) for factor in factors)
                return " * ".join([*texts, self._use(of)])
        return self.given[use]

    def _lemma(self, lemma: Lemma, label: str) -> list[str]:
        values, inner, body = dict(lemma.values), self, lemma.statement
        names, conditions = [], []
        if isinstance(body, Op) and body.op == "implies":
            name, inner = inner.knowing(body.args[0], "valid")
            names, conditions, body = [name], [name], body.args[1]
        for param in lemma.claim.params:
            if param not in values:
                assert isinstance(body, Binder)
                values[param], inner, body = body.vars[0], inner.fixing(body.vars), body.body
                names.append(inner.scope.term(values[param]))
        model = Model(*(values.get(part, part) for part in (T, R, GAMMA)))
        args = [model, *(values[param] for param in lemma.claim.params)]
        lines = [" ".join(["intro", *names])] if names else []
        lines += inner._discounted(model, conditions)
        lines += _linear([inner.applied(self.lemmas[lemma.claim.name], args), *conditions])
        head = f"have {label} : {self.scope.term(lemma.statement)} := by"
        return [*_wrapped(head), *_indented(lines)]

    def _discounted(self, model: Model, uses: Sequence[str]) -> list[str]:
        if model is AMBIENT:
            return []
        head = f"have : {self.scope.term(model, Level.ATOM)}.IsDiscounted := by"
        return [*_wrapped(head), *_indented(["rw [MDP.isDiscounted_iff]", *_linear(uses)])]


def _linear(uses: Iterable[str]) -> list[str]:
    """The call of `linear`, broken between its facts where that is enough."""
    words = f"linear [{', '.join(dict.fromkeys(uses))}]".split(", ")
    pieces = [word + "," for word in words[:-1]] + words[-1:]
    short = (x for piece in pieces for x in ([piece] if len(piece) < 80 else piece.split(" ")))
    return _filled(short)


def _variables(terms: Iterable[Term]) -> list[Var]:
    return [term for term in terms if isinstance(term, Var)]


def _needed_models(goal: Derivation) -> list[Model]:
    """The models of action values and occupancies, whose normal forms rest on their being valid."""
    props = op("and", goal.conclusion, *goal.hypotheses)
    calls = (x for x in subterms(props) if isinstance(x, Call) and x.word in _NEED_VALIDITY)
    visible = set(free_vars(props))
    return [m for m in dict.fromkeys(map(model_of, calls)) if visible.issuperset(free_vars(m))]
