"""Choosing instances of known claims that may help with a goal.

A lemma's tables and reals are found by matching its words against the goal's. Its states, actions
and natural numbers stay quantified, for the search to instantiate like any other.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from pybellman.claims import terms as t
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined, fits
from pybellman.claims.rewrite import bound, children, free_vars, rebuild, substitute, subterms
from pybellman.claims.terms import Binder, Call, Model, Term, Var
from pybellman.claims.vocabulary import unfold
from pybellman.smt.translate import is_index

_MOST_INSTANCES = 12
_MOST_MATCHES = 200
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


def relevant(lemmas: Sequence[Claim], props: Sequence[Term]) -> list[LemmaUse]:
    """The instances that share most with these statements, best first."""
    known = {*_MODEL, *(var for prop in props for var in free_vars(prop))}
    offered = _with_definitions(_words(*props))
    scored: dict[Term, tuple[tuple[int, int], LemmaUse]] = {}
    for claim in lemmas:
        if claim.example is not None:
            continue
        patterns = _patterns(claim)
        wanted = {*_MODEL, *(param for param in claim.params if not is_index(param))}
        ways = _cover(patterns, offered, wanted, {})
        for values, hits in islice(ways, _MOST_MATCHES):
            closed = all(known.issuperset(free_vars(x)) for x in values.values())
            if hits and closed and wanted <= {*values, *_MODEL}:
                use, score = instantiate(claim, values), (len(patterns) - hits, -hits)
                if use.statement not in scored or score < scored[use.statement][0]:
                    scored[use.statement] = score, use
    return [use for _, use in sorted(scored.values(), key=lambda x: x[0])[:_MOST_INSTANCES]]


def _words(*props: Term) -> list[Call]:
    return [term for term in subterms(*props) if isinstance(term, Call)]


def _with_definitions(calls: list[Call]) -> list[Call]:
    inner = (x for call in calls for x in _words(unfold(call)))
    return list(dict.fromkeys([*calls, *inner]))


@lru_cache(1024)
def _patterns(claim: Claim) -> tuple[Call, ...]:
    return tuple(reversed(_words(*claim.hypotheses, claim.conclusion)))


def _cover(
    patterns: Sequence[Call], offered: Sequence[Call], wanted: set[Var], values: dict[Var, Term]
) -> Iterator[tuple[dict[Var, Term], int]]:
    """Values at which some of the patterns are offered, and how many are."""
    if not patterns:
        yield values, 0
        return
    for call in offered:
        trial = dict(values)
        if call.word == patterns[0].word and _match(patterns[0], call, wanted, trial):
            for found, hits in _cover(patterns[1:], offered, wanted, trial):
                yield found, hits + 1
            if trial == values:
                return
    yield from _cover(patterns[1:], offered, wanted, values)


def _match(pattern: Term, term: Term, wanted: set[Var], values: dict[Var, Term]) -> bool:
    if pattern.type.plain != term.type.plain:
        return False
    if is_index(pattern):
        return True
    if isinstance(pattern, Var):
        return values.setdefault(pattern, term) is term if pattern in wanted else pattern is term
    parts, others = children(pattern), children(term)
    if type(pattern) is not type(term) or len(parts) != len(others):
        return False
    if len(bound(pattern)) != len(bound(term)) or rebuild(pattern, others, bound(term)) is not term:
        return False
    return all(_match(x, y, wanted, values) for x, y in zip(parts, others, strict=True))
