"""Moves models into a claim's hypotheses, so that few samples are wasted.

Each hypothesis suggests some moves. Where it is false they are tried in turn, and the first that
makes it true is kept. A model that meets every hypothesis is never changed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil

import numpy as np

from pybellman.claims.claim import Claim
from pybellman.claims.conditions import defined
from pybellman.claims.rewrite import free_vars, subterms
from pybellman.claims.terms import (
    AMBIENT,
    GAMMA,
    Call,
    Model,
    Op,
    R,
    T,
    Term,
    Var,
    conjunction,
    conjuncts,
    implies,
    op,
    real,
)
from pybellman.claims.types import DET_POLICY, POLICY, QVALUE, VALUE, Sort
from pybellman.claims.vocabulary import call, unfold
from pybellman.search.arithmetic import Exact, Mask, Undetermined
from pybellman.search.batch import Batch
from pybellman.search.constraints import SLACK, residuals
from pybellman.search.effort import Stopwatch
from pybellman.search.graph import footprint, lower
from pybellman.search.moves import Assign, MakeGreedy, Move, Project

_ROUNDS = 3
_MAX_ANCHORS = 3
_SLACKS = (Fraction(1, 8), Fraction(1), Fraction(1, 1024), Fraction(1, 2**20))


@lru_cache(256)
def inputs(claim: Claim) -> tuple[Var, ...]:
    """What search may choose, leaving out what makes no difference to the claim."""
    whole = conjunction(*claim.hypotheses, claim.conclusion)
    used = lower(whole).free | lower(defined(whole)).free | {GAMMA}
    model = (GAMMA,) if claim.example else (GAMMA, T, R)
    return tuple(var for var in (*model, *claim.params) if var in used)


def anchors(var: Var, claim: Claim, *terms: Term) -> list[Term]:
    """The parts of some terms that could be values of an input, and don't depend on it."""
    return [
        term
        for term in closed_parts(claim, *terms)
        if term.type.plain == var.type.plain and var not in free_vars(term)
    ]


def closed_parts(claim: Claim, *terms: Term) -> list[Term]:
    """The subterms that mention no bound variable."""
    known = {T, R, GAMMA, *claim.params}
    return [term for term in subterms(*terms) if known.issuperset(free_vars(term))]


def well_typed(batch: Batch, var: Var) -> Mask:
    """Where an input has a value that its type allows."""
    x = batch.values[var]
    good = np.ones(x.shape, bool) if isinstance(batch.arithmetic, Exact) else np.abs(x) < 1e250
    if var is GAMMA:
        good &= (x > 0) & (x < 1)
    if var.type.stochastic or var.type.sort is not Sort.REAL:
        good &= x >= 0
    if var.type.stochastic:
        good &= batch.arithmetic.negligible(x.sum(axis=-2, keepdims=True) - 1, np.array(100))
    return np.asarray(good.reshape(-1, batch.size).all(axis=0))


def repair(
    claim: Claim, batch: Batch, variant: int = 0, *, effort: float = 0.03, tight: bool = False
) -> Batch:
    """The batch with more of its models meeting the hypotheses, after about so much effort.

    Variant 0 prefers the smallest changes; others try the moves in other orders. With `tight`, a
    policy is kept and the values are moved until it is only just greedy. Bounds are tight there.
    """
    plan, watch = _plan(claim), Stopwatch()
    for attempt in range(_ROUNDS if len(plan) > 1 else 1):
        slack = batch.arithmetic.number(_SLACKS[variant % len(_SLACKS)] / 128**attempt)
        for i, (hypothesis, moves) in enumerate(plan):
            order = _rotated(moves, variant + attempt // 2 * 3, tight and not attempt)
            # In the middle round a move may break an earlier hypothesis, for the last to mend.
            keep = [] if attempt == 1 else [earlier for earlier, _ in plan[:i]]
            share = (effort - watch.spent) / min(len(plan) - i, 2)
            mender = _Mender(hypothesis, keep, slack, share if attempt else max(share, effort / 8))
            with suppress(Undetermined):
                batch = mender.mend(batch, order)
    return batch


def repairs(claim: Claim, batch: Batch, effort: float = 0.03) -> Iterator[Batch]:
    """An exact model if it meets the hypotheses, or else its repairs."""
    first = repair(claim, batch, effort=effort)
    yield first
    if effort and any(var.type in (POLICY, DET_POLICY) for var in _changed(batch, first)):
        yield repair(claim, batch, effort=effort, tight=True)


def _changed(before: Batch, after: Batch) -> list[Var]:
    return [var for var, x in before.values.items() if x is not after.values[var]]


def _rotated(moves: Sequence[Move], turn: int, tight: bool) -> list[Move]:
    """The cheap moves, and then the projections starting from one of them."""
    slow = [move for move in moves if isinstance(move, Project)]
    first = turn % max(len(slow), 1)
    slow = [*slow[first:], *slow[:first]]
    early = [move for move in slow if not move.var.type.stochastic][:1] if tight else []
    cheap = [move for move in moves if not isinstance(move, Project)]
    return [*early, *cheap, *(move for move in slow if move not in early)]


@dataclass
class _Mender:
    """Makes one hypothesis true, without breaking those that it must `keep`."""

    hypothesis: Term
    keep: Sequence[Term]
    slack: object
    effort: float

    def mend(self, batch: Batch, moves: Sequence[Move]) -> Batch:
        todo = np.flatnonzero(_excludes(self.hypothesis, batch))
        changes = {}
        watch = Stopwatch()
        for move in moves:
            if len(todo) <= batch.size // 16:
                break
            count = len(todo)
            if isinstance(move, Project):
                left = self.effort - watch.spent
                affordable = left / move.cost(batch)
                count = min(count, ceil(affordable)) if affordable > 1 / 8 else 0
            if not count:
                continue
            some = batch.take(todo[:count]).replace({SLACK: np.full(count, self.slack)})
            with suppress(Undetermined), np.errstate(all="ignore"):
                new = move(some, 2 * left) if isinstance(move, Project) else move(some)
                moved = some.replace({move.var: new})
                good = np.flatnonzero(self._worked(move.var, some, moved))
                if len(good):
                    if move.var not in changes:
                        changes[move.var] = batch.values[move.var].copy()
                    changes[move.var][..., todo[good]] = moved.values[move.var][..., good]
                    todo = np.delete(todo, good)
        return batch.replace(changes) if changes else batch

    def _worked(self, var: Var, before: Batch, after: Batch) -> Mask:
        good = well_typed(after, var)
        if good.any():
            good &= after[self.hypothesis] > 0
        for other in self.keep:
            if good.any() and var in free_vars(other):
                good &= ~_excludes(other, after) | _excludes(other, before)
        return good


def _excludes(hypothesis: Term, batch: Batch) -> Mask:
    """Where a hypothesis is false. Where it is undefined, the model is worth keeping as it is."""
    return np.asarray(batch[implies(defined(hypothesis), hypothesis)] < 0)


@lru_cache(256)
def _plan(claim: Claim) -> list[tuple[Term, list[Move]]]:
    """Each hypothesis with its moves. Those about policies go last, as values decide them."""
    hypotheses = sorted(
        conjuncts(conjunction(*claim.hypotheses)),
        key=lambda h: any(var.type in (POLICY, DET_POLICY) for var in free_vars(h)),
    )
    return [(h, list(_moves(claim, h, hypotheses[:i]))) for i, h in enumerate(hypotheses)]


def _moves(claim: Claim, hypothesis: Term, earlier: Sequence[Term]) -> Iterator[Move]:
    order = [*reversed(claim.params), R, GAMMA, T]
    movable = [var for var in order if var in free_vars(hypothesis) and var in inputs(claim)]
    for var in movable:
        yield from _assignments(var, hypothesis)
    for var in movable:
        if var.type in (POLICY, DET_POLICY):
            for scores in _scores(claim, hypothesis):
                yield MakeGreedy(var, scores, var in free_vars(scores))
    for var in movable:
        if var.type.sort not in (Sort.REAL, Sort.NAT) or _counts_steps(var, hypothesis):
            continue
        related = [h for h in earlier if var in free_vars(h) and var not in free_vars(defined(h))]
        rows = tuple(row for h in [hypothesis, *related] for row in residuals(h))
        targets = anchors(var, claim, hypothesis)[:_MAX_ANCHORS] if var.type.axes else []
        if var.type.axes and not var.type.stochastic:
            targets.append(real(0))
        lines = [Project(var, rows, op("sub", target, var)) for target in targets]
        if var.type.axes and not var.type.stochastic:
            lines.append(Project(var, rows, real(1)))
        free = Project(var, rows)
        yield from [*lines, free] if len(var.type.axes) > 2 else [free, *lines]


def _counts_steps(var: Var, term: Term) -> bool:
    """Whether a larger natural would mean more iterations, which Newton's method can't afford."""
    return var.type.sort is Sort.NAT and footprint(term, 1, 1, 1, 1) != footprint(term, 1, 1, 1, 9)


def _assignments(var: Var, hypothesis: Term) -> Iterator[Assign]:
    """Moves for a comparison that has the input alone on one side."""
    match hypothesis:
        case Op("eq" | "le" | "ge" as relation, (x, y)) if var in (x, y):
            other = y if x is var else x
            if var in free_vars(other) or other.type.axes not in ((), var.type.axes):
                return
            if relation == "eq":
                yield Assign(var, other)
            else:
                yield Assign(var, op("min" if (relation == "le") == (x is var) else "max", x, y))


def _scores(claim: Claim, hypothesis: Term) -> list[Term]:
    """The action values for which a policy in the hypothesis may have to be greedy."""
    match hypothesis:
        case Call("greedy"):
            return _scores(claim, unfold(hypothesis))
        case Call("greedy_q", (_, scores)):
            return [scores]
    parts = closed_parts(claim, hypothesis)
    models = [part for part in parts if isinstance(part, Model)] or [AMBIENT]
    found = [part for part in parts if part.type == QVALUE]
    found += [call("lookahead", m, part) for part in parts if part.type == VALUE for m in models]
    return list(dict.fromkeys([*found[: 2 * _MAX_ANCHORS], call("optimal_q", models[-1])]))
