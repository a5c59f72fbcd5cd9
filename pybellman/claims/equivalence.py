"""Whether two claims are one statement, written in two ways."""

from __future__ import annotations

from pybellman.claims.claim import Claim
from pybellman.claims.rewrite import canonical, substitute, transform
from pybellman.claims.terms import Op, Term, Var, conjuncts, op


def same(first: Claim, second: Claim) -> bool:
    """Whether they differ only in names, the order of hypotheses, and `>=` for `<=`."""
    if first.example != second.example:
        return False
    if set(first.params) == set(second.params) and _says(first, {}) == _says(second, {}):
        return True
    if [param.type for param in first.params] != [param.type for param in second.params]:
        return False
    return _says(first, dict(zip(first.params, second.params, strict=True))) == _says(second, {})


def _says(claim: Claim, names: dict[Var, Term]) -> tuple[set[Term], set[Term]]:
    def parts(*props: Term) -> set[Term]:
        turned = (transform(substitute(prop, names), _ascending) for prop in props)
        return {canonical(part) for prop in turned for part in conjuncts(prop)}

    return parts(*claim.hypotheses), parts(claim.conclusion)


def _ascending(term: Term) -> Term:
    match term:
        case Op("ge" | "gt" as name, (high, low)):
            return op("le" if name == "ge" else "lt", low, high)
    return term
