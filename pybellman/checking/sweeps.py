"""One spelling for repeated sweeps, so that B(Bⁿ⁻¹ V) and Bⁿ V are the same term.

Verdicts trust this module. Wherever a term is defined, its `tidy` form has the same value.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce

from pybellman.claims.rewrite import canonical, free_vars, substitute, transform
from pybellman.claims.terms import Call, Iterate, Num, Op, Term, Var, nat, op
from pybellman.claims.types import NAT
from pybellman.claims.vocabulary import call

_FIXED_POINTS = {
    "bellman": "optimal_value",
    "bellman_policy": "value",
    "bellman_q": "optimal_q",
    "bellman_policy_q": "qvalue",
}
_ONE = nat(1)
_MOST_UNROLLED = 3


@dataclass(frozen=True)
class Sweeps:
    """A Bellman operator, applied `count` times to `start`. It has a `policy` or none."""

    word: str
    model: Term
    policy: tuple[Term, ...]
    start: Term
    count: Term

    @staticmethod
    def of(term: Term) -> Sweeps | None:
        """The term as sweeps, if it is one or several."""
        if not isinstance(term, Call):
            return None
        word = term.word.removesuffix("_iterate")
        if word not in _FIXED_POINTS:
            return None
        model, start, *policy, count = term.args if word != term.word else (*term.args, _ONE)
        return Sweeps(word, model, tuple(policy), start, count)

    @property
    def fixed_point(self) -> Term:
        """What the operator leaves alone, and its iterates tend to."""
        return call(_FIXED_POINTS[self.word], self.model, *self.policy)

    def term(self) -> Term:
        """The shortest way to write it."""
        inner, count = Sweeps.of(self.start), standard(self.count)
        if inner and replace(inner, start=self.start, count=self.count) == self:
            return replace(inner, count=op("add", inner.count, count)).term()
        if count is nat(0) or self.start is self.fixed_point:
            return self.start
        if count is _ONE:
            return call(self.word, self.model, self.start, *self.policy)
        return call(f"{self.word}_iterate", self.model, self.start, *self.policy, count)


@lru_cache(1 << 12)
def tidy(term: Term) -> Term:
    """The term with its sweeps merged, fixed points left alone, and its counts in standard form."""
    return canonical(transform(term, _tidy_node))


def _tidy_node(term: Term) -> Term:
    if sweeps := Sweeps.of(term):
        return sweeps.term()
    match term:
        case Op("pow", (base, exponent)):
            return op("pow", base, standard(exponent))
        case Iterate(var, step, body, count, start) if step in free_vars(body):
            multiples = linear(count)
            if not +multiples and not -multiples:
                return start
            if not -multiples and 0 < multiples[_ONE] <= _MOST_UNROLLED:
                before = standard(op("sub", count, _ONE))
                last = substitute(
                    body, {var: Iterate(var, step, body, before, start), step: before}
                )
                return transform(last, _tidy_node)
    return term


def linear(count: Term) -> Counter[Term]:
    """A count as whole multiples, perhaps negative, of 1 and of other terms."""
    total: Counter[Term] = Counter()
    match count:
        case Num(value):
            total[_ONE] = int(value)
        case Op("add", (x, y)):
            total.update(linear(x))
            total.update(linear(y))
        case Op("sub", (x, y)):
            total.update(linear(x))
            total.subtract(linear(y))
        case _:
            total[count] = 1
    return total


def standard(count: Term) -> Term:
    """A count as a sum, less another. It goes below zero only if the count does."""

    def total(multiples: Counter[Term]) -> Term:
        others = sorted(multiples.keys() - {_ONE}, key=lambda x: (not isinstance(x, Var), repr(x)))
        parts = [x for x in others for _ in range(multiples[x])]
        if multiples[_ONE] or not parts:
            parts.append(Num(Fraction(multiples[_ONE]), NAT))
        return reduce(lambda x, y: op("add", x, y), parts)

    multiples = linear(count)
    return op("sub", total(+multiples), total(-multiples)) if -multiples else total(+multiples)
