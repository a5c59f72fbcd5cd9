"""The instances of known results, and of steps about every n, that bear on a step.

Matching sees through sweeps: `B(X)` matches Bⁿ V at X = Bⁿ⁻¹ V, and V* at X = V*. A poor match
costs only time, since every instance carries the conditions under which it holds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product
from typing import TypeAlias

from pybellman.checking.sweeps import Sweeps, linear, standard, tidy
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.rewrite import bound, children, free_vars, rebuild, substitute, subterms
from pybellman.claims.terms import (
    TRUE,
    Binder,
    Call,
    Op,
    Tendsto,
    Term,
    Var,
    conjunction,
    implies,
    nat,
    op,
)
from pybellman.claims.types import ACTION, NAT, STATE
from pybellman.smt import instantiate

_Values: TypeAlias = dict[Var, Term]
_MOST_INSTANCES = 8
_MOST_MATCHES = 40
_MOST_COUNTS = 5


def of_lemmas(lemmas: Sequence[Claim], goal: Term, given: Sequence[Term]) -> dict[Term, str]:
    """Instances whose conclusions speak of the same things as a tidy goal, with their names."""
    wanted, offered = landmarks(goal), landmarks(goal, *given)
    ranked: dict[Term, tuple[float, Claim, _Values]] = {}
    for claim, values, said in _candidates(lemmas, (goal, *given)):
        parts = _outermost(said)
        hits = sum(part in wanted for part in parts)
        if hits and not _is_idle(said):
            needs = (tidy(substitute(prop, values)) for prop in claim.hypotheses)
            misses = sum(x not in offered for x in parts) + sum(x not in given for x in needs) / 2
            ranked.setdefault(said, (misses - hits, claim, values))
    best = sorted(ranked.values(), key=lambda entry: entry[0])[:_MOST_INSTANCES]
    return {instantiate(claim, values).statement: claim.name for _, claim, values in best}


def is_quotation(lemmas: Sequence[Claim], prop: Term) -> bool:
    """Whether a statement is, word for word, what one of the lemmas says at some values."""
    return any(said is tidy(prop) for _, _, said in _candidates(lemmas, (tidy(prop),)))


def _candidates(
    lemmas: Sequence[Claim], props: Sequence[Term]
) -> Iterator[tuple[Claim, _Values, Term]]:
    """Each match of a lemma, with its tidy conclusion there."""
    offered, in_scope = landmarks(*props), set(free_vars(op("and", *props)))
    for claim in (lemma for lemma in lemmas if lemma.example is None):
        params = {x for x in claim.params if x.type not in (STATE, ACTION)}
        for values in islice(_cover(_patterns(claim), offered, params, {}), _MOST_MATCHES):
            if all(in_scope.issuperset(free_vars(x)) for x in values.values()):
                yield claim, values, tidy(substitute(claim.conclusion, values))


def congruences(goal: Term, given: Sequence[Term]) -> Iterator[Term]:
    """That a word in the goal has equal values at tables that are said to be equal."""
    in_scope = set(free_vars(op("and", goal, *given)))
    closed = [term for term in subterms(*given) if in_scope.issuperset(free_vars(term))]
    equations = [x for x in closed if isinstance(x, Op) and x.op == "eq" and x.args[0].type.axes]
    for equation, word in product(equations, landmarks(goal)):
        for old, new in (equation.args, equation.args[::-1]):
            fits = isinstance(word, Call) and old in word.args and old.type == new.type
            if fits and in_scope.issuperset(free_vars(word)):
                other = rebuild(word, [new if arg is old else arg for arg in children(word)])
                yield op("implies", equation, op("eq", word, other))


def at_counts(fact: Term, goal: Term) -> Term:
    """A fact about every n, at the values that a tidy goal suggests."""
    match fact:
        case Binder("all", (var,), body) if var.type == NAT:
            return conjunction(
                *(
                    implies(defined(x), at_counts(substitute(body, {var: x}), goal))
                    for x in islice(dict.fromkeys(_values_for(var, body, goal)), _MOST_COUNTS)
                )
            )
        case Binder("all", (var,), body):
            inner = at_counts(body, goal)
            return Binder("all", (var,), inner) if inner is not TRUE else TRUE
        case Op("implies", (premise, conclusion)):
            return implies(premise, at_counts(conclusion, goal))
    return fact


def _values_for(var: Var, body: Term, goal: Term) -> Iterator[Term]:
    in_scope = set(free_vars(goal))
    for mine, theirs in product(_counts(tidy(body)), _counts(goal)):
        if linear(mine)[var] == 1:
            value = standard(op("sub", op("add", theirs, var), mine))
            if in_scope.issuperset(free_vars(value)) and _may_be_natural(value):
                yield value
    yield from (x for x in free_vars(goal) if x.type == NAT)
    yield nat(0)


def _counts(term: Term) -> list[Term]:
    return [sweeps.count for sweeps in map(Sweeps.of, subterms(term)) if sweeps]


def _may_be_natural(count: Term) -> bool:
    multiples = linear(count)
    return not -multiples or ((-multiples).keys() == {nat(1)} and bool(+multiples))


def _is_idle(prop: Term) -> bool:
    """Whether it compares a thing with itself."""
    return any(
        isinstance(x, Op) and x.op in ("le", "eq", "sub") and x.args[0] is x.args[1]
        for x in subterms(prop)
    )


def _is_landmark(term: Term) -> bool:
    return isinstance(term, Tendsto) or (isinstance(term, Call) and term.word != "as_policy")


def landmarks(*props: Term) -> dict[Term, None]:
    """The words and limits in some statements, outermost first."""
    found = [term for term in subterms(*props) if _is_landmark(term)]
    return dict.fromkeys(x for term in reversed(found) for x in _both_ways(term))


def _both_ways(term: Term) -> Iterator[Term]:
    yield term
    match term:
        case Call(word, (Op("sub", (x, y)),)) if word.startswith("norm_"):
            yield rebuild(term, [op("sub", y, x)])


def _outermost(term: Term) -> list[Term]:
    return [term] if _is_landmark(term) else [x for y in children(term) for x in _outermost(y)]


@lru_cache(1024)
def _patterns(claim: Claim) -> tuple[Term, ...]:
    whole = tidy(op("and", claim.conclusion, *claim.hypotheses))
    return tuple(dict.fromkeys(_outermost(whole)))


def _cover(
    patterns: Sequence[Term], offered: dict[Term, None], params: set[Var], values: _Values
) -> Iterator[_Values]:
    """Values for all the parameters, from matching some of the patterns."""
    if len(values) == len(params):
        yield values
    elif patterns:
        if any(var in params and var not in values for var in free_vars(patterns[0])):
            for term in offered:
                if (more := _match(patterns[0], term, params, values)) is not None:
                    yield from _cover(patterns[1:], offered, params, more)
        yield from _cover(patterns[1:], offered, params, values)


def _match(pattern: Term, term: Term, params: set[Var], values: _Values) -> _Values | None:
    if pattern.type.plain != term.type.plain:
        return None
    if isinstance(pattern, Var) and pattern in params:
        return {**values, pattern: term} if values.get(pattern, term) is term else None
    pairs = _sweep_pairs(sweeps, term, params) if (sweeps := Sweeps.of(pattern)) else None
    if pairs is None:
        mine, theirs = children(pattern), children(term)
        if type(pattern) is not type(term) or len(mine) != len(theirs):
            return None
        if len(bound(pattern)) != len(bound(term)):
            return None
        if rebuild(pattern, theirs, bound(term)) is not term:
            return None
        pairs = [pair for pair in zip(mine, theirs, strict=True) if _binds(pair[0], params)]
    found: _Values | None = values
    for part, other in pairs:
        found = None if found is None else _match(part, other, params, found)
    return found


def _binds(pattern: Term, params: set[Var]) -> bool:
    """Whether a part must be matched. Indices needn't: the prover finds them."""
    return pattern.type not in (STATE, ACTION) and (pattern.type != NAT or pattern in params)


def _sweep_pairs(pattern: Sweeps, term: Term, params: set[Var]) -> list[tuple[Term, Term]] | None:
    other = Sweeps.of(term)
    unknown = [var for var in free_vars(pattern.count) if var in params]
    if other is None or other.word != pattern.word:
        return None if unknown else [(pattern.fixed_point, term), (pattern.start, term)]
    pairs = list(zip((pattern.model, *pattern.policy), (other.model, *other.policy), strict=True))
    if free_vars(pattern.count) and not unknown:
        return [*pairs, (pattern.start, other.start)]
    count = op("add", other.count, unknown[0]) if unknown else other.count
    spare = standard(op("sub", count, pattern.count))
    if not _may_be_natural(spare):
        return None
    if unknown:
        return [*pairs, (pattern.start, other.start), (unknown[0], spare)]
    return [*pairs, (pattern.start, replace(other, count=spare).term())]
