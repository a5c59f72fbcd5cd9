"""Making a nonlinear contradiction linear, by finding the products of inequalities that it needs.

Each comparison in the facts is multiplied by a few short ones such as γ > 0 and 1 − γ > 0, again
and again, until linear arithmetic finds the contradiction with each product taken as one unknown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from pybellman.smt import poly as P
from pybellman.smt.algebra import Algebra
from pybellman.smt.budget import Clock
from pybellman.smt.facts import Fact, Relation
from pybellman.smt.poly import Atom, Monomial, Poly
from pybellman.smt.solver import Solver
from pybellman.smt.writer import Writer

Comparison: TypeAlias = tuple[Relation, Poly]

_MOST_ROUNDS = 5
_MOST_PRODUCTS = 4000
_WORK = 2_000_000


def interpreted(algebra: Algebra, polys: Iterable[Poly]) -> list[Poly]:
    """The polynomials, and those inside the atoms whose meaning z3 is told."""
    found = list(dict.fromkeys(polys))
    for poly in found:
        for atom in P.atoms(poly):
            if atom.symbol.kind in ("and", "nonneg", "zero", "abs", "inv"):
                found += (x for x in algebra.operands(atom) if x not in found)
    return found


def linearise(
    algebra: Algebra, core: Sequence[Fact], clock: Clock, most: int = _MOST_PRODUCTS
) -> list[Fact] | None:
    """Some of the facts, and products, that contradict each other linearly; none is spare."""
    polys = interpreted(algebra, (x for fact in core for x in (fact.poly, *fact.guards)))
    atoms = list(dict.fromkeys(P.atoms(*polys)))
    comparisons = list(dict.fromkeys(_comparisons(algebra, core, atoms)))
    gamma = P.single(algebra.gamma)
    basic: list[Comparison] = [("gt", gamma), ("gt", P.sub(P.ONE, gamma))]
    cover = _cover(algebra, polys)
    own: list[Comparison] = [("ge", P.single(atom)) for atom in sorted(cover - {algebra.gamma})]
    own += (x for x in comparisons if x[0] != "eq" and cover.issuperset(P.atoms(x[1])))
    inverses = [atom for atom in atoms if atom.symbol.kind == "inv"]
    plans = [[basic] * _MOST_ROUNDS] if len(cover) <= 1 + len(inverses) else []
    if own:
        plans.append([basic + own] * 3)
    plans.append([[x for x in comparisons if x[0] != "eq"], basic, basic])
    starts = [comparisons] * len(plans)
    # An equation can be multiplied by a factor of any sign, and one case of |x| = ±x always holds.
    multiplied = (x for poly in polys for mono, _ in poly if len(mono) > 1 for x in mono)
    factors: list[Comparison] = [("ge", P.single(x)) for x in dict.fromkeys(multiplied)]
    plans.append([factors, factors])
    starts.append(list(dict.fromkeys(("eq", poly) for _, poly in comparisons)))
    for start, plan in zip(starts, plans, strict=True):
        search = _Search(algebra, clock, inverses)
        found, latest = search.check(core), basic + start
        for factors in plan:
            if found is not None or len(factors) * len(latest) > most:
                break
            latest, made = search.multiply(factors, latest)
            found = search.check(made)
        if found is not None:
            return found
    return None


def _comparisons(algebra: Algebra, core: Sequence[Fact], atoms: list[Atom]) -> Iterator[Comparison]:
    yield from ((x.relation, x.poly) for x in core if x.relation != "holds")
    for atom in atoms:
        kind, whole = atom.symbol.kind, P.single(atom)
        if kind in ("nonneg", "zero", "abs"):
            (x,) = algebra.operands(atom)
            if kind == "nonneg":
                yield from (("ge", x), ("gt", P.neg(x)))
            elif kind == "zero":
                yield from (("eq", x), ("gt", x), ("gt", P.neg(x)))
            else:
                for gap in (P.sub(whole, x), P.add(whole, x)):
                    yield from (("ge", gap), ("ge", P.neg(gap)))


def _cover(algebra: Algebra, polys: Sequence[Poly]) -> set[Atom]:
    """Few atoms such that no product has two other factors."""
    cover = {algebra.gamma, *(x for x in P.atoms(*polys) if x.symbol.kind in ("inv", "pow"))}
    while True:
        rests = (
            [x for x in m if x not in cover and not x.symbol.boolean] for p in polys for m, _ in p
        )
        counts = Counter(atom for rest in rests if len(rest) > 1 for atom in rest)
        if not counts:
            return cover
        cover.add(counts.most_common(1)[0][0])


class _Search:
    def __init__(self, algebra: Algebra, clock: Clock, inverses: Sequence[Atom]) -> None:
        self._algebra, self._inverses = algebra, inverses
        self._writer, self._solver = Writer(algebra), Solver(clock)
        self._facts: dict[str, Fact] = {}
        self._made: set[Comparison] = set()
        self._reduced: set[Monomial] = set()

    def multiply(
        self, factors: Sequence[Comparison], others: Sequence[Comparison]
    ) -> tuple[list[Comparison], list[Fact]]:
        results, made = [], []
        for strength, factor in factors:
            for kind, other in others:
                relation = "ge" if kind == "gt" and strength == "ge" else kind
                if (result := (relation, P.mul(factor, other))) not in self._made:
                    self._made.add(result)
                    results.append(result)
                    made.append(self._product(relation, factor, other))
        return results, made

    def _product(self, relation: Relation, factor: Poly, other: Poly) -> Fact:
        algebra = self._algebra
        if relation == "eq":
            rule, guards = "mul_zero", [algebra.zero(other)]
        elif relation == "gt":
            rule, guards = "mul_pos", [algebra.positive(factor), algebra.positive(other)]
        else:
            rule, guards = "mul_nonneg", [algebra.nonneg(factor), algebra.nonneg(other)]
        return Fact(tuple(guards), relation, P.mul(factor, other), rule, (), (factor, other))

    def _cancellations(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """x·(1/x) = 1, times whatever brings it to bear on a product in the facts."""
        waiting = [mono for fact in facts for mono, _ in fact.poly]
        for mono in waiting:
            if mono in self._reduced:
                continue
            self._reduced.add(mono)
            for inverse in self._inverses:
                whole = P.mul(P.single(inverse), self._algebra.operands(inverse)[0])
                lead = max((Counter(m) for m, _ in whole), key=Counter.total, default=None)
                if lead and lead < Counter(mono):
                    rest = P.single(*(Counter(mono) - lead).elements())
                    fact = self._product("eq", rest, P.sub(whole, P.ONE))
                    waiting += (m for m, _ in fact.poly)
                    yield fact

    def check(self, facts: Sequence[Fact]) -> list[Fact] | None:
        more = [*facts, *self._cancellations(facts)]
        labels = {f"f{len(self._facts) + i}": fact for i, fact in enumerate(more)}
        self._facts |= labels
        for label, fact in labels.items():
            self._writer.state(fact, label)
        self._solver.add(self._writer.take())
        self._solver.track(labels)
        if self._solver.check(_WORK) != "unsat":
            return None
        return [self._facts[label] for label in self._solver.shrink(self._solver.core(), _WORK)]
