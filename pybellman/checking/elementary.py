"""Elementary proofs, and the ideas that one takes.

Algebra, the linearity of sums, cases, hypotheses and unfolding a definition are free. So is fixing
an arbitrary index, as when a maximum is bounded from above. Each other kind of move is one idea,
however often it is made. The maximum principle is not elementary.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from pybellman.checking.instances import at_counts, congruences, landmarks, of_lemmas
from pybellman.checking.sweeps import tidy
from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.rewrite import free_vars, fresh, substitute
from pybellman.claims.terms import (
    TRUE,
    Binder,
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
from pybellman.claims.words import WORDS
from pybellman.smt import LEAPS, Budget, Limits, Prover
from pybellman.smt import poly as P
from pybellman.smt.facts import ancestors
from pybellman.smt.outcome import Proof
from pybellman.smt.rules import DEFINITIONS

MAXIMUM = "comparing with a maximum"
NORM = "comparing with a norm"
SUM = "summing an inequality"
SQUARE = "squaring"
FIXED_POINT = "a fixed point's equation"
INDUCTION = "induction"
LIMIT = "taking a limit"

_RULES = {
    MAXIMUM: ("le_max",),
    NORM: ("le_max",),
    SUM: ("sum_nonneg", "sum_pos", "single_le_sum"),
    SQUARE: ("sq_nonneg", "sq_le_sq_max"),
    FIXED_POINT: DEFINITIONS,
    INDUCTION: ("induction",),
    LIMIT: ("tendsto_of_contracting", "le_of_tendsto"),
}
MOVES = frozenset(_RULES)
"""The ideas that are not results of the course."""
_IDEAS = {rule: idea for idea, rules in _RULES.items() for rule in rules}
_MODEL_WORDS = frozenset(
    key for key, word in WORDS.items() if word.uses_model and word.name not in ("greedy", "Rmax")
)
_LOCAL = MOVES - {INDUCTION}
_FOREVER = 1e6
"""Work is counted, so that a grade doesn't depend on the machine. The caller keeps the time."""
_GLANCE, _LOOK = 0.04, 0.3


@dataclass(frozen=True)
class Effort:
    """The ideas in a proof, the results it cites among them, and the facts that it used."""

    ideas: frozenset[str]
    used: frozenset[Term]

    def __or__(self, other: Effort) -> Effort:
        return Effort(self.ideas | other.ideas, self.used | other.used)


def at_a_glance(
    claim: Claim, facts: Sequence[Term] = (), moves: Collection[str] = (), *, folded: bool
) -> Effort | None:
    """A short proof by these moves. If `folded`, nothing is known of B, V* and the like."""
    return _attempt(claim, {fact: fact for fact in facts}, {}, moves, folded, _GLANCE)


def efforts(claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim]) -> Iterator[Effort]:
    """Elementary proofs from the facts, which hold under the hypotheses. The plainest is first."""
    familiar = set(landmarks(*facts)).issuperset(landmarks(claim.conclusion))
    if facts and familiar and (effort := at_a_glance(claim, facts, folded=True)):
        yield effort
    claim = _opened(claim)
    naturals = [var for var in free_vars(claim.conclusion) if var.type == NAT]
    for folded in (True, False):
        # Where earlier steps have drawn on the hypotheses already, they should get the credit.
        unaided = replace(claim, hypotheses=()) if facts and claim.hypotheses else None
        if not folded and unaided and (effort := at_a_glance(unaided, facts, folded=False)):
            yield effort
        yield from _direct(claim, facts, lemmas, folded)
        for var in naturals:
            if effort := _induction(claim, var, facts, lemmas, folded):
                yield effort
    yield from _term_by_term(claim, facts, lemmas)
    # The prover may have done again what an earlier step did. Without a move, it has to use that.
    for spared in ({MAXIMUM, NORM}, {SUM}, {FIXED_POINT}) if facts else ():
        if effort := at_a_glance(claim, facts, _LOCAL - spared, folded=False):
            yield effort


def is_defined(claim: Claim, facts: Sequence[Term]) -> bool:
    """Whether z3 shows that the hypotheses have values, and then the conclusion."""
    whole = defined(op("implies", op("and", *claim.hypotheses), claim.conclusion))
    prover = Prover((), Budget(_FOREVER, _LOOK), None, claim.example)
    if whole is TRUE or prover.entails((), whole).proved:
        return True
    premise = prover.entails((), defined(op("and", *claim.hypotheses)))
    given = (*claim.hypotheses, *facts)
    return premise.proved and prover.entails(given, defined(claim.conclusion)).proved


def _opened(claim: Claim) -> Claim:
    """The claim with parameters for the `Nat`s that its conclusion is about."""
    match claim.conclusion:
        case Binder("all", (var,), body) if var.type == NAT:
            new = fresh(NAT, claim.params, var.name)
            inner = substitute(body, {var: new})
            return _opened(replace(claim, params=(*claim.params, new), conclusion=inner))
    return claim


def _direct(
    claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim], folded: bool
) -> Iterator[Effort]:
    """Proofs that leave the words folded, or that look inside them."""
    goal = tidy(claim.conclusion)
    whole = isinstance(goal, Tendsto)
    given = {fact if whole else at_counts(fact, goal): fact for fact in facts}
    neat = replace(claim, hypotheses=tuple(map(tidy, claim.hypotheses)), conclusion=goal)
    known = {tidy(prop): fact for prop, fact in given.items()}
    results = of_lemmas(lemmas, goal, (*neat.hypotheses, *known))
    if folded:
        swaps = congruences(claim.conclusion, (*claim.hypotheses, *given))
        claim, given = replace(neat, hypotheses=(*neat.hypotheses, *map(tidy, swaps))), known
        results = {tidy(prop): name for prop, name in results.items()}
    options: list[dict[Term, str]] = [{}, results] if results else [{}]
    for cited in options[::-1] if folded else options:
        if effort := _attempt(claim, given, cited, _LOCAL, folded, _GLANCE if folded else _LOOK):
            yield effort
        elif folded:
            return


def _term_by_term(claim: Claim, facts: Sequence[Term], lemmas: Sequence[Claim]) -> Iterator[Effort]:
    """Two sums compared by way of their terms."""
    if not isinstance(goal := claim.conclusion, Op) or goal.op not in ("le", "ge"):
        return
    for var in (fresh(STATE, claim.params), fresh(ACTION, claim.params)):
        left, right = (_summand(side, var) for side in goal.args)
        if left is None or right is None:
            continue
        each = op(goal.op, left, right)
        inner = replace(claim, params=(*claim.params, var), conclusion=each)
        for effort in islice(_direct(inner, facts, lemmas, folded=False), 1):
            every = Binder("all", (var,), each)
            if summed := _attempt(claim, {every: every}, {}, _LOCAL, False, _LOOK):
                yield Effort(effort.ideas | summed.ideas, effort.used)


def _summand(term: Term, var: Var) -> Term | None:
    """The term for one index of a sum, with the factors and bars that stand round the sum."""
    match term:
        case Binder("sum", (index,), body) if index.type == var.type:
            return substitute(body, {index: var})
        case Op("abs" | "mul" as name, (*others, last)) if inner := _summand(last, var):
            return op(name, *others, inner)
    return None


def _induction(
    claim: Claim, var: Var, facts: Sequence[Term], lemmas: Sequence[Claim], folded: bool
) -> Effort | None:
    """The step is tried first, since it is the case that tends to fail."""
    steady = [fact for fact in facts if var not in free_vars(fact)]
    varying = conjunction(*(prop for prop in claim.hypotheses if var in free_vars(prop)))

    def case(value: Term, *more: Term) -> Claim:
        hypotheses = (*(substitute(prop, {var: value}) for prop in claim.hypotheses), *more)
        conclusion = substitute(claim.conclusion, {var: value})
        return replace(claim, hypotheses=hypotheses, conclusion=conclusion)

    following = case(op("add", var, nat(1)), implies(varying, claim.conclusion))
    if not (step := next(_direct(following, steady, lemmas, folded), None)):
        return None
    ways = (x for way in (True, False) for x in _direct(case(nat(0)), steady, lemmas, way))
    base = next(ways, None)
    return base and base | step | Effort(frozenset({INDUCTION}), frozenset())


def _attempt(
    claim: Claim,
    given: Mapping[Term, Term],
    results: Mapping[Term, str],
    moves: Collection[str],
    folded: bool,
    work: float,
) -> Effort | None:
    """`given` maps what the prover is told to the fact it came from, and `results` to a name."""
    allowed = {rule for move in moves for rule in _RULES[move]}
    limits = Limits(LEAPS.union(_IDEAS) - allowed, _MODEL_WORDS if folded else frozenset())
    if claim.example:
        work = 1.0
    prover = Prover((), Budget(_FOREVER, work), limits, claim.example)
    hypotheses = dict.fromkeys((*claim.hypotheses, *given, *results))
    proof = prover.entails([x for x in hypotheses if x is not TRUE], claim.conclusion).proof
    if proof is None:
        return None
    ideas = frozenset(idea for part in proof.walk() for idea in _ideas(part))
    if not ideas.issubset(moves):
        return None
    used = set(_used(proof)).difference(claim.hypotheses)
    names = (name for prop, name in results.items() if prop in used and prop not in given)
    return Effort(ideas.union(names), frozenset(given[prop] for prop in used if prop in given))


def _ideas(proof: Proof) -> Iterator[str]:
    if proof.reduction and proof.reduction.rule in _IDEAS:
        yield _IDEAS[proof.reduction.rule]
    for fact in ancestors(proof.core):
        if fact.rule == "le_max":
            yield NORM if _is_norm(fact.data[0].symbol) else MAXIMUM
        elif fact.rule in _IDEAS:
            yield _IDEAS[fact.rule]


def _is_norm(symbol: P.Symbol) -> bool:
    if symbol.kind != "max":
        return symbol.kind == "abs"
    inside = list(P.atoms(*symbol.payload))
    return len(inside) == 1 and _is_norm(inside[0].symbol)


def _used(proof: Proof) -> Iterator[Term]:
    """The hypotheses of the goal that its proof rests on."""
    given = proof.goal.hypotheses
    if not proof.parts and not proof.core:
        yield from given
    sources = {id(fact.data) for fact in ancestors(proof.core) if fact.rule == "assumption"}
    yield from (prop for prop in given if id(prop) in sources)
    for part in proof.parts:
        inner = set(_used(part))
        if proof.reduction and proof.reduction.rule == "cases":
            pairs = zip(given, part.goal.hypotheses, strict=False)
            yield from (old for old, new in pairs if new in inner)
        else:
            yield from (x for x in given if x in inner or x not in part.goal.hypotheses)
