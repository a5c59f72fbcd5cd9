"""Choosing instances of known claims that may help with a goal.

A lemma's tables and reals are found by matching its words against the goal's. Its states, actions
and natural numbers stay quantified, for the search to instantiate like any other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from pybellman.claims import terms as t
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined, fits
from pybellman.claims.rewrite import (
    at,
    bound,
    canonical,
    children,
    free_vars,
    rebuild,
    substitute,
    subterms,
)
from pybellman.claims.terms import Binder, Call, Fix, Index, Iterate, Model, Tendsto, Term, Var
from pybellman.claims.vocabulary import unfold
from pybellman.smt.translate import is_index

_MOST_EACH = 3
_MOST_MATCHES = 60
_MOST_DOUBT = 4.5
_MODEL = (t.T, t.R, t.GAMMA)


@dataclass(frozen=True)
class LemmaUse:
    """A claim with `values` for its model and those parameters that `statement` doesn't bind."""

    claim: Claim
    values: tuple[tuple[Var, Term], ...]
    statement: Term


def instantiate(claim: Claim, values: dict[Var, Term]) -> LemmaUse:
    """What a claim says at these values, under every condition that they must meet."""
    statement = t.implies(t.conjunction(*claim.hypotheses), claim.conclusion)
    for param in reversed(claim.params):
        if param not in values:
            statement = Binder("all", (param,), statement)
    model = Model(*(values.get(part, part) for part in _MODEL))
    given = [(param, values[param]) for param in claim.params if param in values]
    needs = (t.conjunction(defined(x), fits(x, param.type)) for param, x in given)
    statement = t.implies(t.conjunction(defined(model), *needs), substitute(statement, values))
    return LemmaUse(claim, tuple(values.items()), statement)


def relevant(
    lemmas: Sequence[Claim], hypotheses: Sequence[Term], conclusion: Term
) -> Iterator[tuple[float, LemmaUse]]:
    """The instances that may help, best first, each with how unlikely that is."""
    if not lemmas:
        return
    goal = _Goal(hypotheses, conclusion)
    general = (claim for claim in lemmas if claim.example is None)
    ranked = [
        (doubt, claim, values) for claim in general for doubt, values in goal.instances(claim)
    ]
    seen: set[Term] = set()
    for doubt, claim, values in sorted(ranked, key=lambda x: x[0]):
        if (use := instantiate(claim, values)).statement not in seen:
            seen.add(use.statement)
            yield doubt, use


class _Goal:
    """The words, sums and extrema of a goal, which a lemma's are matched against."""

    def __init__(self, hypotheses: Sequence[Term], conclusion: Term) -> None:
        self._hypotheses = [part for prop in hypotheses for part in t.conjuncts(prop)]
        props = (conclusion, *hypotheses)
        self._known = {*_MODEL, *free_vars(t.op("and", *props))}
        entries = (x for x in subterms(*props) if isinstance(x, Index))
        defined_as = [unfold(x) for x in subterms(*props) if isinstance(x, Call)]
        defined_as += (at(unfold(x.table), x.indices) for x in entries if isinstance(x.table, Call))
        self._stated = set(_landmarks(*props))
        self._offered: dict[str, list[Term]] = {}
        for term in _landmarks(*props, *defined_as):
            self._offered.setdefault(_head(term), []).append(term)
        own = (x for x in subterms(*props) if isinstance(x, Var) or _is_fixed_point(x))
        self._spare = [x for x in own if x not in _MODEL and self._is_closed(x)]

    def _is_closed(self, term: Term) -> bool:
        return self._known.issuperset(free_vars(term))

    def instances(self, claim: Claim) -> list[tuple[float, dict[Var, Term]]]:
        """The best few values for a claim's parameters."""
        wanted = [param for param in claim.params if not is_index(param)]
        found: dict[frozenset[tuple[Var, Term]], tuple[float, dict[Var, Term]]] = {}
        patterns = _patterns(claim)
        ways = self._cover(patterns, {*_MODEL, *wanted}, {}, 0.0)
        for values, doubt in islice(ways, _MOST_MATCHES):
            if not values and patterns:
                continue
            rest = [param for param in wanted if param not in values]
            options = ([x for x in self._spare if x.type == param.type] for param in rest)
            for more in islice(product(*options), _MOST_EACH):
                whole = {**values, **dict(zip(rest, more, strict=True))}
                whole = {var: x for var, x in whole.items() if var not in _MODEL or x is not var}
                total = doubt + sum(0.5 if isinstance(x, Var) else 2.0 for x in more)
                total += self._doubt(claim, whole)
                key = frozenset(whole.items())
                if total <= _MOST_DOUBT and (key not in found or total < found[key][0]):
                    found[key] = total, whole
        return sorted(found.values(), key=lambda x: x[0])[:_MOST_EACH]

    def _doubt(self, claim: Claim, values: dict[Var, Term]) -> float:
        """What counts against an instance: new hypotheses, repeats, and being easy to derive."""
        parts = (part for prop in claim.hypotheses for part in t.conjuncts(prop))
        unmet = sum(substitute(part, values) not in self._hypotheses for part in parts)
        repeats = len(values) - len(set(values.values()))
        deep = any(_is_deep(pattern) for pattern in _patterns(claim))
        return unmet * (1.5 if self._hypotheses else 3.0) + 2 * repeats + (not deep)

    def _cover(
        self, patterns: Sequence[Term], wanted: set[Var], values: dict[Var, Term], doubt: float
    ) -> Iterator[tuple[dict[Var, Term], float]]:
        """Values at which some of the patterns are offered, with the doubt that the rest cast."""
        if doubt > _MOST_DOUBT:
            return
        if not patterns:
            yield values, doubt
            return
        first = patterns[0]
        for term in self._offered.get(_head(first), ()):
            trial = dict(values)
            if _match(first, term, wanted, trial) and all(map(self._is_closed, trial.values())):
                hidden = 0.0 if term in self._stated else 0.5 + (trial != values)
                yield from self._cover(patterns[1:], wanted, trial, doubt + hidden)
                if trial == values:
                    return
        yield from self._cover(
            patterns[1:], wanted, values, doubt + (3.0 if _is_deep(first) else 0.5)
        )


def _is_fixed_point(term: Term) -> bool:
    return isinstance(term, Call) and isinstance(unfold(term), Fix)


def _is_deep(term: Term) -> bool:
    """Whether facts about the term tend to need a maximum principle or an induction."""
    return _is_fixed_point(term) or _head(term).endswith(("iterate", "tendsto"))


def _head(term: Term) -> str:
    if isinstance(term, Call):
        return term.word
    return term.kind if isinstance(term, Binder) else type(term).__name__.lower()


def _landmarks(*props: Term) -> list[Term]:
    """What is matched. An entry of a word is matched as the word."""
    found = (x for x in subterms(*props) if isinstance(x, Call | Binder | Iterate | Tendsto))
    return [x for x in found if _head(x) not in ("table", "all", "any", "as_policy")]


@lru_cache(1024)
def _patterns(claim: Claim) -> tuple[Term, ...]:
    """Those that bind the most parameters first."""
    found = _landmarks(*claim.hypotheses, claim.conclusion)
    return tuple(sorted(found, key=lambda x: -len(set(free_vars(x)) & set(claim.params))))


def _match(pattern: Term, term: Term, wanted: set[Var], values: dict[Var, Term]) -> bool:
    if pattern.type.plain != term.type.plain:
        return False
    match pattern, term:
        case _ if is_index(pattern):
            return True
        case Var(), _ if pattern in wanted:
            return values.setdefault(pattern, term) is term
        case Binder(kind, names, Index(Var() as table, indices)), Binder() if (
            kind == term.kind and indices == names and table in wanted
        ):
            return _match(table, _tabulate(term), wanted, values)
    parts, others = children(pattern), children(term)
    if type(pattern) is not type(term) or len(parts) != len(others):
        return False
    if len(bound(pattern)) != len(bound(term)) or rebuild(pattern, others, bound(term)) is not term:
        return False
    return all(_match(x, y, wanted, values) for x, y in zip(parts, others, strict=True))


def _tabulate(binder: Binder) -> Term:
    if isinstance(binder.body, Index) and binder.body.indices == binder.vars:
        return binder.body.table
    return canonical(Binder("table", binder.vars, binder.body))
