"""The agreement check: Lean's reading of a claim and Python's give exactly the same numbers.

Each word in a claim, each side of a comparison and each whole statement is one *comparison*. Lean
evaluates its generated term at `Rat`, with the words inside it replaced by Python's values for
them, which have comparisons of their own. So the first comparison that fails names the culprit.
Lean can't evaluate a value function, so there it checks that Python's table meets the conditions
of the library's identification theorem (lean/Bellman/Replay/Identify.lean).
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.instance import Data, Instance
from pybellman.claims.printing import to_text
from pybellman.claims.rewrite import (
    children,
    free_vars,
    rebuild,
    substitute,
    subterms,
)
from pybellman.claims.terms import (
    COMPARISONS,
    GAMMA,
    TRUE,
    Call,
    Fix,
    Iterate,
    Num,
    Op,
    R,
    T,
    Term,
    Var,
    op,
    real,
)
from pybellman.claims.types import BOOL, NAT, REAL, Sort, Type
from pybellman.claims.words import WORDS
from pybellman.lean.cache import Passed
from pybellman.lean.outcome import Outcome, unbuilt
from pybellman.lean.render import Scope
from pybellman.lean.statement import decidable
from pybellman.lean.witnesses import Evaluate, computable, outline
from pybellman.lean.workspace import LIBRARY, Build, Workspace

_RUNNER = "Tools.Agree"
_IDENTIFY = "Bellman.Replay.Identify"
_MODEL = (T, R, GAMMA)

# Lean recomputes an iterate for each entry that is read, so n steps cost (|S| |A|) ^ n.
_ITERATION_COST = 1000
_MOST_STEPS = 3


@dataclass(frozen=True)
class Sample:
    """A claim, and a few small instances of it. They need not meet its hypotheses."""

    key: str
    claim: Claim
    instances: Sequence[Instance]


@dataclass(frozen=True)
class _Comparison:
    """A test in Lean, and the rows of numbers to run it on."""

    subject: Term
    test: str
    rows: tuple[str, ...]

    @property
    def question(self) -> str:
        return self.test + "".join(self.rows)


def agree(
    samples: Sequence[Sample], evaluate: Evaluate, workspace: Workspace | None = None
) -> dict[str, Outcome]:
    """Each sample's outcome, by its key. A failure names the innermost word that differs."""
    workspace = workspace or Workspace()
    build = workspace.build([*LIBRARY, _RUNNER, _IDENTIFY])
    if _RUNNER in build.blocked:
        return {sample.key: unbuilt(build.blocked[_RUNNER]) for sample in samples}
    passed = Passed.load(workspace, "agreement", build)
    wanted = {sample.key: list(_comparisons(sample, evaluate)) for sample in samples}
    waiting = [c for group in wanted.values() for c in group if c.question not in passed]
    problems = _run(waiting, workspace, build) if waiting else {}
    passed.add([c.question for c in waiting if c not in problems])
    outcomes = {}
    for key, group in wanted.items():
        first = next((problems[c] for c in group if c in problems), None)
        total = sum(len(c.rows) for c in group)
        outcomes[key] = first or Outcome(True, f"{total} values agree")
    return outcomes


def _run(
    comparisons: Sequence[_Comparison], workspace: Workspace, build: Build
) -> dict[_Comparison, Outcome]:
    """The comparisons that don't pass. Those with the same test share a line of the file."""
    workspace.progress("Comparing Lean's values with Python's")
    rows: dict[str, dict[str, None]] = {}
    for comparison in comparisons:
        rows.setdefault(comparison.test, {}).update(dict.fromkeys(comparison.rows))
    lines = [*(f"import {module}" for module in build.modules), "open Bellman Tools.Agree"]
    line_of = {test: number for number, test in enumerate(rows, len(lines) + 1)}
    lines += (f'#eval failures "{"".join(data)}" {test}' for test, data in rows.items())
    run = workspace.run("\n".join(lines), timeout=120 + 5 * len(rows))
    answers = {m.line: m.text for m in run.messages if m.severity == "information"}
    problems = {}
    for comparison in comparisons:
        line, culprit = line_of[comparison.test], _describe(comparison.subject)
        errors = [error.text for error in run.errors if error.line == line]
        if errors or line not in answers:
            why = "\n".join(errors or map(str, run.errors))
            failure = Outcome(False, f"Lean could not evaluate {culprit}:\n{why}")
            problems[comparison] = failure if build.ok else unbuilt(build.errors)
            continue
        given = list(rows[comparison.test])
        if any(given[number] in comparison.rows for number in json.loads(answers[line])):
            problems[comparison] = Outcome(False, f"Python and Lean disagree about {culprit}")
    return problems


def _describe(term: Term) -> str:
    if isinstance(term, Call):
        return f"the word {WORDS[term.word].name} ({term.word}), in {to_text(term)}"
    return to_text(term)


def _comparisons(sample: Sample, evaluate: Evaluate) -> Iterator[_Comparison]:
    claim = sample.claim
    for subject in _subjects(claim):
        witnesses: dict[Var, Term] = {}
        shortened = _with_variable_count(subject)
        abstract = outline(shortened, _costly, witnesses)
        if not all(map(computable, children(abstract))):
            continue
        answer = Var("·answer", REAL if subject.type == BOOL else subject.type.plain)
        statement = _equation(abstract, answer)
        variables = [var for var in free_vars(statement) if var not in _MODEL]
        witnesses[answer] = shortened
        rows = []
        for number, original in enumerate(sample.instances):
            instance = _completed(original, shortened, claim, number)
            if _identifiable(shortened, instance, evaluate):
                model = (
                    [instance.gamma] if claim.example else [instance.T, instance.R, instance.gamma]
                )
                values = [evaluate(witnesses.get(var, var), instance) for var in variables]
                entries = _flat((instance.states - 1, instance.actions - 1, *model, *values))
                rows.append(" ".join(entries) + ";")
        if rows:
            yield _Comparison(subject, _test(claim, variables, statement), tuple(rows))


def _subjects(claim: Claim) -> list[Term]:
    """What to compare, innermost first."""
    wholes = (*claim.hypotheses, claim.conclusion)
    chosen = set(wholes)
    terms = list(subterms(*wholes))
    for term in terms:
        if isinstance(term, Call | Fix | Iterate):
            chosen.add(term)
        elif isinstance(term, Op) and term.op in COMPARISONS:
            chosen.update(term.args)
        elif not decidable(term):
            chosen.update(children(term))
    found = (t for t in terms if t in chosen and decidable(t) and not isinstance(t, Var | Num))
    return [T, R, *found] if claim.example else [*found]


def _with_variable_count(term: Term) -> Term:
    """An iteration with a variable for its number of steps, which `_completed` keeps small."""
    steps = Var("·steps", NAT)
    if isinstance(term, Iterate):
        return Iterate(term.var, term.step, term.body, steps, term.start)
    if isinstance(term, Call):
        return rebuild(term, [steps if arg.type == NAT else arg for arg in term.args])
    return term


def _costly(term: Term) -> bool:
    if isinstance(term, Call):
        return WORDS[term.word].uses_model and term.type != BOOL
    return isinstance(term, Fix | Iterate)


def _equation(term: Term, answer: Var) -> Term:
    """That the term's value is `answer`. A truth is sent as 0 or 1."""
    if isinstance(term, Fix):
        return op("eq", substitute(term.body, {term.var: answer}), answer)
    return op("eq", term, op("eq", answer, real(1)) if term.type == BOOL else answer)


def _test(claim: Claim, variables: Sequence[Var], statement: Term) -> str:
    if claim.example:
        scope = Scope.of(claim.example, "Rat")
        binders = ["(γ : Rat)"]
    else:
        scope = Scope("Rat", "Fin (S + 1)", "Fin (A + 1)")
        binders = [f"(M : {scope.model_type})"]
    scope = scope.bind(variables)
    binders += (f"({scope.names[var]} : {scope.type(var.type)})" for var in variables)
    arguments = "".join(f"argument fun {binder} => " for binder in binders)
    return f"fun S A => {arguments}check ({scope.term(statement)})"


def _completed(instance: Instance, term: Term, claim: Claim, seed: int) -> Instance:
    """The instance with small naturals, and with values for the variables bound around `term`."""
    size = max(2, instance.states * instance.actions)
    most = max(n for n in range(1, _MOST_STEPS + 1) if n == 1 or size**n <= _ITERATION_COST)
    sizes = {Sort.STATE: instance.states, Sort.ACTION: instance.actions}
    numbers = count(seed)

    def arbitrary(type_: Type) -> Data:
        if type_.axes:
            row = Type(type_.sort, type_.axes[1:])
            return tuple(arbitrary(row) for _ in range(sizes[type_.axes[0]]))
        if type_.sort is Sort.REAL:
            return Fraction(next(numbers) ** 2 % 7 - 3, 2)
        return (most - next(numbers)) % sizes.get(type_.sort, most + 1)

    own = [v for v in free_vars(term) if v not in (*_MODEL, *claim.params) or v.type == NAT]
    return replace(instance, args={**instance.args, **{v.name: arbitrary(v.type) for v in own}})


def _identifiable(term: Term, instance: Instance, evaluate: Evaluate) -> bool:
    """Whether each value function in the term has a valid model and policy."""
    if computable(term):
        return True
    condition = defined(term)
    return condition is TRUE or (decidable(condition) and bool(evaluate(condition, instance)))


def _flat(data: Data) -> Iterator[str]:
    if isinstance(data, tuple):
        for entry in data:
            yield from _flat(entry)
    else:
        yield str(Fraction(data))
