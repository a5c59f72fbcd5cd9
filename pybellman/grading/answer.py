"""Answer exercises: a formula or an MDP, put into the question's claim and decided."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from textwrap import indent

import numpy as np

from pybellman.checking.decide import decide
from pybellman.checking.verdict import Verdict
from pybellman.claims import Claim, Rejected
from pybellman.claims.expressions import elaborate
from pybellman.claims.instance import Instance
from pybellman.claims.parser import assign, is_ignored
from pybellman.claims.printing import to_text
from pybellman.claims.rewrite import substitute, subterms
from pybellman.claims.scope import Scope
from pybellman.claims.terms import GAMMA, Num, Op, Term, Var
from pybellman.claims.types import REAL
from pybellman.claims.typing_rules import MismatchError, as_type
from pybellman.course.questions import Question, questions
from pybellman.errors import InputError
from pybellman.grading.exercises import (
    Conditions,
    Exercise,
    Kind,
    Mark,
    Marks,
    Material,
    Outcome,
    Submission,
)
from pybellman.grading.texts import Function, Texts
from pybellman.mdp.examples import Example
from pybellman.mdp.model import MDP

_SECONDS = 20
_MOST_OUTCOMES = 1000
_HOLE = Var("answer", REAL)
_SETTING = '''"""Replace each `...` with your answer. This file is read, and never run.

The three-state example: in s0, aL pays 1 and leads to sL, and aR pays 0 and leads to sR. Every
action leads back to s0, paying 0 from sL and 2 from sR.
"""
'''


def exercises(material: Material) -> list[Exercise]:
    """One for each question."""
    return [Exercise(Kind.ANSWER, x.id, x.claim.name, x.title, x.hints) for x in questions()]


def _asked(chosen: Sequence[Exercise]) -> dict[str, Question]:
    names = {exercise.name for exercise in chosen}
    return {x.claim.name: x for x in questions() if x.claim.name in names}


def handout(material: Material, chosen: Sequence[Exercise], solved: bool) -> dict[str, str]:
    """A function for each question."""
    slots = (_slot(question, solved) for question in _asked(chosen).values())
    return {"proofs/answers.py": "\n\n".join([_SETTING, *slots])}


def _slot(question: Question, solved: bool) -> str:
    body = (
        f'"""{question.id}. {question.text}\n\nReturn {_form(question)}.\n"""\n'
        f"return {question.answer if solved else '...'}\n"
    )
    return f"def {question.claim.name}():\n{indent(body, '    ')}"


def _form(question: Question) -> str:
    if question.asks_for_model:
        return "`T, R`: nested lists of numbers, each indexed [state][action][next state]"
    return f"a formula in {' and '.join(question.using)}" if question.using else "a number"


def prepare(material: Material, progress: Callable[[str], None]) -> None:
    """Answers need no build, so this only makes sure that the questions can be read."""
    questions()


def grade(
    material: Material, chosen: Sequence[Exercise], submission: Submission, conditions: Conditions
) -> Marks:
    """Mark each answer. If several files answer a question, all must be right."""
    asked, texts = _asked(chosen), Texts.of(submission)
    marks = {}
    for name, attempts in texts.functions(asked).items():
        for attempt in attempts:
            mark = _mark(asked[name], attempt, conditions.seed)
            if mark.outcome is not Outcome.MISSING:
                marks[name] = mark
            if mark.outcome not in (Outcome.MISSING, Outcome.PASSED):
                break
    return Marks(marks, texts.notes, unread=bool(texts.notes))


def _mark(question: Question, attempt: Function | Rejected, seed: int) -> Mark:
    if isinstance(attempt, Rejected):
        return Mark(Outcome.FAILED, str(attempt.error))
    try:
        claim = _filled(question, attempt)
    except InputError as error:
        return Mark(Outcome.FAILED, str(error))
    except RecursionError:
        return Mark(Outcome.FAILED, "the answer is nested too deeply")
    if claim is None:
        return Mark(Outcome.MISSING)
    found = decide(claim, seconds=_SECONDS, seed=seed)
    if found.verdict is Verdict.PROVED:
        return Mark(Outcome.PASSED)
    if found.counterexample and found.verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
        fault = "is not right" if found.verdict is Verdict.REFUTED else "divides by zero"
        return Mark(Outcome.FAILED, f"the answer {fault}{_place(question, found.counterexample)}")
    return Mark(Outcome.REVIEW, f"the answer could not be decided: {found.detail}")


def _place(question: Question, instance: Instance) -> str:
    """Where an answer fails, without the right value."""
    values = {"γ": instance.gamma, **instance.args}
    return f" at {', '.join(f'{k} = {v}' for k, v in values.items())}" * bool(question.using)


def _filled(question: Question, attempt: Function) -> Claim | None:
    """The question's claim about this answer, or None if there is no answer yet."""
    function, source = attempt
    claim, scope = question.claim, Scope(source)
    params = tuple(param for param in claim.params if param is not _HOLE)
    for param in params:
        scope = scope.define(param.name, param)
    lists: dict[str, ast.expr] = {}
    for node in function.body:
        with scope.blame(node):
            match node:
                case ast.Return(None | ast.Constant(None)) | ast.Raise():
                    return None
                case ast.Return(ast.Constant(value)) if value is ...:
                    return None
                case ast.Return(ast.Tuple([T, R])) if question.asks_for_model:
                    return replace(claim, example=_model(T, R, lists, scope))
                case ast.Return(ast.expr() as result) if not question.asks_for_model:
                    allowed = [var for var in (GAMMA, *params) if var.name in question.using]
                    formula = _formula(result, scope, allowed, _form(question))
                    conclusion = substitute(claim.conclusion, {_HOLE: formula})
                    return replace(claim, params=params, conclusion=conclusion, goal=())
                case ast.Assign([ast.Name(name)], ast.List() as entries):
                    lists[name] = entries
                case ast.Assign() | ast.AnnAssign():
                    scope = assign(node, scope, ())
                case _ if not is_ignored(node):
                    raise MismatchError(f"return {_form(question)}")
    return None


def _formula(node: ast.expr, scope: Scope, allowed: Sequence[Var], form: str) -> Term:
    """Arithmetic on the allowed names, so that an answer can't restate its question."""
    with scope.blame(node):
        term = as_type(elaborate(node, scope), REAL)
        for part in subterms(term):
            if not isinstance(part, Num | Op) and part not in allowed:
                raise MismatchError(f"the answer must be {form}, without {to_text(part)}")
    return term


def _model(T: ast.expr, R: ast.expr, lists: dict[str, ast.expr], scope: Scope) -> Example:
    def nested(node: ast.expr) -> object:
        if isinstance(node, ast.List):
            return list(map(nested, node.elts))
        with scope.blame(node):
            number = as_type(elaborate(node, scope), REAL)
            if not isinstance(number, Num):
                raise MismatchError("expected a plain number or fraction")
        return number.value

    tables = (lists.get(x.id, x) if isinstance(x, ast.Name) else x for x in (T, R))
    kernel, reward = (np.array(nested(node), dtype=object) for node in tables)
    with scope.blame(T):
        if kernel.size > _MOST_OUTCOMES:
            raise MismatchError(f"T may have up to {_MOST_OUTCOMES} entries")
        try:
            m = MDP.from_arrays(kernel, reward, Fraction(1, 2))
        except InputError as error:
            raise MismatchError(error.cause, error.hint) from None
        if (kernel.sum(axis=2) != 1).any():
            raise MismatchError("each row of T must sum to exactly 1", "write 1/3, not 0.333…")
    reward = np.broadcast_to(reward.reshape(*kernel.shape[:2], -1), kernel.shape)
    cubes = [tuple(tuple(map(tuple, rows)) for rows in x.tolist()) for x in (kernel, reward)]
    return Example("answer", "", (*map(str, m.states),), (*map(str, m.actions),), *cubes)
