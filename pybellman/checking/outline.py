"""A written proof as a list of things to show, each with the facts that come before it.

A fact from inside `for` holds for every index afterwards, and one from inside `if` holds in that
case. A citation has to meet the cited claim's hypotheses. One of the claim itself must also go down
in a fixed well-founded order: the `Nat` parameters, compared lexicographically.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from pybellman.claims.claim import Assert, Cases, Cite, Claim, ForEach, Statement, Step
from pybellman.claims.conditions import defined, fits
from pybellman.claims.rewrite import free_vars, substitute, subterms
from pybellman.claims.terms import FALSE, TRUE, Binder, Op, Term, Var, conjunction, implies, op
from pybellman.claims.types import BOOL, NAT
from pybellman.errors import Location


class Kind(StrEnum):
    """What an obligation is in the text."""

    STEP = "step"
    CITATION = "citation"
    CONCLUSION = "conclusion"


@dataclass(frozen=True, eq=False)
class Obligation:
    """Something to show. Its `claim` has the fixed indices as parameters, and the case it is in."""

    kind: Kind
    claim: Claim
    where: Location
    known: tuple[Fact, ...]
    cite: Cite | None = None
    gives: Term = TRUE
    """For a citation, the cited conclusion at its arguments."""


@dataclass(frozen=True)
class Fact:
    """A statement that holds if the obligations that it `needs` do, and the claims that they cite.

    It is `inner` if it is a link of a chain whose ends are compared in another fact, and `limit`
    if it comes of taking a limit.
    """

    prop: Term
    needs: tuple[Obligation, ...]
    inner: bool = False
    limit: bool = False


def outline(claim: Claim) -> list[Obligation]:
    """The steps and citations in order, then the conclusion."""
    found: list[Obligation] = []
    bare = replace(claim, proof=(), goal=())
    body = claim.proof
    said = {link.where for x in statements(body) if isinstance(x, Assert) for link in x.links}
    if len(claim.goal) > 1 and claim.goal[0].where not in said:
        body += (Assert(claim.goal),)
    known = _Walk(claim, found).block(body, bare, ())
    where = claim.goal[-1].where if claim.goal else claim.where
    return [*found, Obligation(Kind.CONCLUSION, bare, where, known)]


def statements(body: Sequence[Statement]) -> Iterator[Statement]:
    """Every statement, at any depth."""
    for statement in body:
        yield statement
        match statement:
            case ForEach():
                yield from statements(statement.body)
            case Cases():
                yield from statements((*statement.then, *statement.otherwise))


@dataclass(frozen=True)
class _Walk:
    root: Claim
    found: list[Obligation]

    def block(
        self, body: Sequence[Statement], context: Claim, before: tuple[Fact, ...]
    ) -> tuple[Fact, ...]:
        """The facts that a block adds."""
        added: tuple[Fact, ...] = ()
        for statement in body:
            added += tuple(self._statement(statement, context, before + added))
        return added

    def _statement(self, node: Statement, context: Claim, known: tuple[Fact, ...]) -> list[Fact]:
        match node:
            case Assert(links):
                return self._chain(links, context, known)
            case Cite():
                return self._cite(node, context, known)
            case ForEach(var, body):
                inner = replace(context, params=(*context.params, var))
                return _wrapped(self.block(body, inner, known), partial(_for_all, var))
            case Cases(condition, then, otherwise):
                facts = []
                for case, branch in ((condition, then), (op("not", condition), otherwise)):
                    inner = replace(context, hypotheses=(*context.hypotheses, case))
                    facts += _wrapped(self.block(branch, inner, known), partial(implies, case))
                return facts

    def _chain(self, links: Sequence[Step], context: Claim, known: tuple[Fact, ...]) -> list[Fact]:
        ends = end_to_end([link.prop for link in links])
        facts: list[Fact] = []
        for link in links:
            claim = replace(context, conclusion=link.prop, where=link.where)
            self.found.append(Obligation(Kind.STEP, claim, link.where, (*known, *facts)))
            facts.append(Fact(link.prop, (self.found[-1],), inner=ends is not None))
        return [*facts, Fact(ends, tuple(self.found[-len(links) :]))] if ends else facts

    def _cite(self, node: Cite, context: Claim, known: tuple[Fact, ...]) -> list[Fact]:
        cited = node.claim or self.root
        values = dict(zip(cited.params, node.args, strict=True))
        needs = [conjunction(defined(x), fits(x, param.type)) for param, x in values.items()]
        if node.claim is None:
            needs.append(_smaller(values, _measure(self.root)))
        needs += [substitute(prop, values) for prop in cited.hypotheses]
        claim = replace(context, conclusion=conjunction(*needs), where=node.where)
        gives = substitute(cited.conclusion, values)
        self.found.append(Obligation(Kind.CITATION, claim, node.where, known, node, gives))
        return [Fact(gives, (self.found[-1],))]


def end_to_end(links: Sequence[Term]) -> Term | None:
    """What a chain of several links says about its ends, if it runs one way."""
    chain = [link for link in links if isinstance(link, Op) and len(link.args) == 2]
    if len(chain) != len(links) or len(chain) < 2 or chain[0].args[0].type == BOOL:
        return None
    sides = [chain[0].args[0], *(link.args[1] for link in chain)]
    joined = all(link.args[0] is side for link, side in zip(chain, sides, strict=False))
    relations = {link.op for link in chain} - {"eq"}
    if joined and not relations:
        return op("eq", sides[0], sides[-1])
    if joined and relations <= {"le", "lt"}:
        return op("lt" if "lt" in relations else "le", sides[0], sides[-1])
    if joined and relations <= {"ge", "gt"}:
        return op("gt" if "gt" in relations else "ge", sides[0], sides[-1])
    return None


def _wrapped(facts: Sequence[Fact], wrap: Callable[[Term], Term]) -> list[Fact]:
    return [replace(fact, prop=wrap(fact.prop)) for fact in facts]


def _for_all(var: Var, prop: Term) -> Term:
    return Binder("all", (var,), prop) if var in free_vars(prop) else prop


def _measure(claim: Claim) -> list[Var]:
    """The `Nat` parameters, those first that every use of the claim itself makes smaller."""
    calls = [x.args for x in statements(claim.proof) if isinstance(x, Cite) and x.claim is None]

    def grows(position: int) -> bool:
        changed = [args[position] for args in calls if args[position] is not claim.params[position]]
        return not all(any(_is_difference(x) for x in subterms(arg)) for arg in changed)

    naturals = [i for i, param in enumerate(claim.params) if param.type == NAT]
    return [claim.params[i] for i in sorted(naturals, key=grows)]


def _is_difference(term: Term) -> bool:
    return isinstance(term, Op) and term.op == "sub"


def _smaller(values: dict[Var, Term], order: Sequence[Var]) -> Term:
    smaller: Term = FALSE
    for var in reversed(order):
        if values[var] is not var:
            less, same = op("lt", values[var], var), op("eq", values[var], var)
            smaller = less if smaller is FALSE else op("or", less, conjunction(same, smaller))
    return smaller
