"""A proof as a certificate for Lean: each fact that z3 used, with the theorems that give it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pybellman.claims import terms as t
from pybellman.claims.certificate import (
    Definition,
    Derivation,
    Earlier,
    Given,
    Lemma,
    Method,
    Product,
    Step,
    Theorem,
    Use,
    Witness,
)
from pybellman.claims.rewrite import free_vars, substitute
from pybellman.claims.terms import GAMMA, Binder, Call, Index, Iterate, Tendsto, Term, Var
from pybellman.claims.types import DIST, KERNEL, POLICY, Sort
from pybellman.claims.vocabulary import model_of, parameters_of
from pybellman.smt import passing
from pybellman.smt import poly as P
from pybellman.smt.budget import Budget, Clock, GiveUp
from pybellman.smt.facts import Fact, Relation, ancestors, met
from pybellman.smt.lemmas import LemmaUse
from pybellman.smt.outcome import Outcome, Proof
from pybellman.smt.poly import Atom, Point, Poly
from pybellman.smt.products import interpreted, linearise
from pybellman.smt.quoting import Quoter
from pybellman.smt.rules import DEFINITIONS, RULES

_METHODS: dict[str, Method] = {
    "split": "split", "suppose": "suppose", "iff": "iff", "fix": "fix", "cases": "cases",
    "induction": "induction",
}  # fmt: skip
_RANGES = {DIST: "Rules.dist_range", POLICY: "Rules.policy_range", KERNEL: "Rules.kernel_range"}


def certify(outcome: Outcome, budget: Budget | None = None) -> Derivation | None:
    """The proof of the conclusion in a form that Lean can replay, if it can be put in one."""
    try:
        return _derivation(outcome.proof, Clock(budget or Budget())) if outcome.proof else None
    except GiveUp:
        return None


def _derivation(proof: Proof, clock: Clock) -> Derivation:
    statement = proof.goal.hypotheses, proof.goal.conclusion
    if proof.reduction is None:
        return Derivation(*statement, "contradiction", steps=_Steps(proof, clock).all())
    rule, terms = proof.reduction.rule, proof.reduction.terms
    parts = tuple(_derivation(part, clock) for part in proof.parts)
    if rule in _METHODS:
        return Derivation(*statement, _METHODS[rule], parts, terms)
    name, goals = RULES[rule].theorem, [part.conclusion for part in parts]
    match rule, proof.goal.conclusion, goals[0]:
        case "sq_abs", _, _:
            return Derivation(*statement, "rewrite", parts, theorem=Theorem(name, ()))
        case "squeeze", Tendsto() as limit, Tendsto() as bound:
            name, terms = "Replay.limit_squeeze", (*passing.sides(limit), passing.sides(bound)[0])
        case "tendsto_of_contracting", Tendsto() as limit, _:
            terms = (*passing.sides(limit), *terms[2:])
    return Derivation(*statement, "theorem", parts, theorem=Theorem(name, terms))


def _moved(use: Use, values: Mapping[Var, Term]) -> Use:
    match use:
        case Theorem(name, args):
            return Theorem(name, tuple(substitute(arg, values) for arg in args))
        case Earlier(step, at):
            return Earlier(step, tuple(substitute(point, values) for point in at))
    return use


def _rule(name: str, *args: Term) -> Theorem:
    return Theorem(RULES[name].theorem, args)


class _Steps:
    """The steps of one contradiction, each after those that it uses."""

    def __init__(self, proof: Proof, clock: Clock) -> None:
        if proof.translator is None:
            raise GiveUp("an example is settled by the exact encoding")
        self._proof, self._clock, self._translator = proof, clock, proof.translator
        self._algebra = proof.translator.algebra
        self._algebra.clock = clock
        self._quote = Quoter(proof.translator, proof.goal.variables, self._declare, self._define)
        self._steps: list[Step | Witness | Definition] = []
        self._made: dict[tuple[tuple[Var, ...], Term], Step] = {}
        self._witnesses: dict[Point, Witness] = {}
        self._constants = {t.T, t.R, GAMMA, *proof.goal.variables}
        chosen = (x for x in ancestors(proof.core) if x.rule in ("max_attained", "not_forall"))
        self._chosen: dict[Point, Atom] = {fact.data[1]: fact.data[0] for fact in chosen}
        self._anywhere: dict[Sort, Point] = {}

    def all(self) -> tuple[Step | Witness | Definition, ...]:
        algebra, quote = self._algebra, self._quote
        needed = linearise(algebra, self._proof.core, self._clock)
        if needed is None:
            raise GiveUp("no products make the contradiction linear")
        uses: list[Use] = []
        known: dict[tuple[Relation, Poly], Product] = {}
        for fact in needed:
            if fact in self._proof.core:
                uses.append(step := self._step((), quote.statement(fact), *self._uses(fact)))
                if not fact.guards:
                    known[fact.relation, fact.poly] = Product((), step)
            elif base := known.get((fact.relation, fact.data[1])):
                uses.append(product := Product((quote.real(fact.data[0]), *base.factors), base.of))
                known[fact.relation, fact.poly] = product
            else:
                uses.append(_rule(fact.rule, *map(quote.real, fact.data)))
        polys = interpreted(algebra, (x for fact in needed for x in (fact.poly, *fact.guards)))
        for atom in P.atoms(*polys):
            if atom.symbol.kind == "inv":
                uses += self._uses(Fact((), "eq", P.ZERO, "mul_inv", (), atom))
        self._steps.append(Step((), t.FALSE, tuple(dict.fromkeys(uses))))
        return tuple(self._steps)

    def _step(self, variables: Sequence[Point], statement: Term, *uses: Use) -> Earlier:
        """A step, at its own variables. Any other variable that it uses may be anything."""
        fixes = tuple(map(self._quote.var, variables))
        if (fixes, statement) not in self._made:
            terms = (
                x.at if isinstance(x, Earlier) else x.args if isinstance(x, Theorem) else ()
                for x in uses
            )
            free = dict.fromkeys(var for group in terms for x in group for var in free_vars(x))
            loose = [var for var in free if var not in self._constants and var not in fixes]
            values = {var: self._any(var.type.sort) for var in loose}
            step = Step(fixes, statement, tuple(dict.fromkeys(_moved(x, values) for x in uses)))
            self._made[fixes, statement] = step
            self._steps.append(step)
        return Earlier(self._made[fixes, statement], fixes)

    # Witnesses

    def _declare(self, point: Point, var: Var) -> None:
        self._constants.add(var)
        if (atom := self._chosen.get(point)) is None:
            theorem = Theorem("Rules.exists_counterexample", (Binder("table", (var,), t.TRUE),))
        elif atom.symbol.kind == "max":
            theorem = _rule("max_attained", self._quote.function(atom))
        else:
            theorem = Theorem("Rules.exists_counterexample", (self._quote.function(atom),))
        self._witnesses[point] = Witness(var, theorem)
        self._steps.append(self._witnesses[point])

    def _define(self, definition: Definition) -> None:
        self._constants.add(definition.var)
        self._steps.append(definition)

    def _any(self, sort: Sort) -> Term:
        return self._quote.var(self._anywhere.setdefault(sort, self._algebra.leaf(sort)))

    def _witness(self, point: Point) -> Use:
        self._quote.var(point)
        return Earlier(self._witnesses[point])

    def _failure(self, atom: Atom, bound: Sequence[Point]) -> tuple[dict[Point, Point], list[Use]]:
        """Points at which nested `all`s fail, if they do."""
        points = {}
        for variable in bound:
            points[variable] = point = self._algebra.leaf(variable.sort)
            self._chosen[point] = atom
            if P.value_of(body := self._algebra.inside(atom, (point,))[0]) is None:
                atom = P.literal(body)[0]
        return points, [self._witness(point) for point in points.values()]

    def _descend(self, kind: str, bound: Sequence[Point], body: Poly) -> Iterator[Use]:
        """From nested maxima or `all`s over `bound`, down to their body."""
        quote, algebra = self._quote, self._algebra
        for i, variable in enumerate(bound):
            var = quote.var(variable)
            if kind == "max":
                (atom,) = P.atoms(algebra.maximum(bound[i:], body))
                yield _rule("le_max", quote.function(atom), var)
            else:
                inner = quote.truth(algebra.every(bound[i + 1 :], body))
                yield Theorem("Rules.forall_elim", (Binder("table", (var,), inner), var))

    def _at(self, uses: Iterator[Use], values: Mapping[Point, Point]) -> list[Use]:
        terms = {self._quote.var(x): self._quote.point(y) for x, y in values.items()}
        return [_moved(use, terms) for use in uses]

    # Facts

    def _uses(self, fact: Fact) -> Iterator[Use]:
        """What gives the fact, in terms of its variables."""
        quote, data = self._quote, fact.data
        match fact.rule:
            case "assumption" if isinstance(data, LemmaUse):
                yield Lemma(data.claim, data.values, data.statement)
            case "assumption":
                yield Given(data or t.op("not", self._proof.goal.conclusion))
            case "instance":
                yield from self._at(self._uses(*fact.premises), data)
            case "clause":
                yield from self._uses(*fact.premises)
                for atom, x in data:
                    yield Theorem("Rules.forall_elim", (quote.function(atom), quote.var(x)))
            case "le_max":
                yield _rule(fact.rule, quote.function(data[0]), quote.var(data[1]))
            case "max_attained" | "not_forall":
                yield self._witness(data[1])
            case "worst_case" | "forall_and":
                points, witnesses = self._failure(data[0], data[1])
                yield from witnesses
                for body in data[2:]:
                    kind = "max" if fact.rule == "worst_case" else "all"
                    yield from self._at(self._descend(kind, data[1], body), points)
            case "sum_nonneg" | "sum_eq_zero" | "sum_pos" | "single_le_sum":
                yield from self._integral(fact)
            case "mul_nonneg":
                yield from (use for premise in fact.premises for use in self._uses(premise))
                yield _rule(fact.rule, *(quote.real(x.poly) for x in fact.premises))
            case "combination":
                yield from (use for premise in fact.premises for use in self._uses(premise))
            case rule if rule in passing.RULES:
                of_premise = [use for premise in fact.premises for use in self._uses(premise)]
                passage = passing.Passing(fact, self._translator, quote, self._step)
                yield from passage.uses(of_premise)
            case "tautology":
                return
            case _:
                yield from self._axiom(fact)

    def _axiom(self, fact: Fact) -> Iterator[Use]:
        algebra, quote, rule, data = self._algebra, self._quote, fact.rule, fact.data
        match rule:
            case "le_one" if isinstance(table := data.symbol.term, Var):
                yield Theorem(_RANGES[table.type], (table, *map(quote.point, data.args)))
            case "plain_nonneg" | "le_one":
                return
            case "le_abs" | "neg_le_abs" | "mul_inv":
                yield _rule(rule, quote.real(*algebra.operands(data)))
            case "one_le_card":
                yield _rule(rule, quote.function(data))
            case "sq_nonneg":
                yield _rule(rule, quote.real(data))
            case "sq_le_sq_max":
                bound, size = P.variables(data), algebra.absolute(data)
                yield from self._descend("max", bound, size)
                yield _rule(rule, quote.real(data), quote.real(algebra.maximum(bound, size)))
            case "integer_gap":
                low, high = (
                    tuple((m, -c) for m, c in data if c < 0),
                    tuple(x for x in data if x[1] > 0),
                )
                yield _rule(rule, quote.natural(low), quote.natural(high), GAMMA)
            case "congruence":
                _, atom, old, new = data
                hole = algebra.variable(old.sort)
                body = quote.real(algebra.substitute(P.single(atom), {old: hole}))
                function = Binder("table", (quote.var(hole),), body)
                yield Theorem("Rules.congruence", (function, quote.point(old), quote.point(new)))
            case _ if rule.startswith("iterate_"):
                yield self._recurrence(rule, data)
            case _ if "pow" in rule:
                pairs = [
                    algebra.operands(x) for x in (data if isinstance(data, tuple) else (data,))
                ]
                bases = dict.fromkeys(quote.real(base) for base, _ in pairs)
                yield _rule(rule, *bases, *dict.fromkeys(quote.natural(n) for _, n in pairs))
            case _ if rule in (*DEFINITIONS, "occupancy_nonneg"):
                yield from self._fixed_point(rule, data)
            case _:
                raise GiveUp(f"the rule {rule} has no certificate")

    def _recurrence(self, rule: str, atom: Atom) -> Use:
        entry = self._quote.atom(atom)
        iterate = entry.table if isinstance(entry, Index) else entry
        assert isinstance(iterate, Iterate)
        count = self._quote.var(self._algebra.variable(Sort.NAT))
        general: Term = Iterate(iterate.var, iterate.step, iterate.body, count, iterate.start)
        general = Index(general, entry.indices) if isinstance(entry, Index) else general
        return _rule(rule, Binder("table", (count,), general), iterate.count)

    def _fixed_point(self, rule: str, atom: Atom) -> Iterator[Use]:
        entry = self._quote.atom(atom)
        assert isinstance(entry, Index) and isinstance(entry.table, Call)
        model, args = model_of(entry.table), parameters_of(entry.table).values()
        name = "Rules.occupancy_nonneg" if rule == "occupancy_nonneg" else RULES[rule].theorem
        yield Theorem(name, (model, *args, *entry.indices))

    # Sums

    def _integral(self, fact: Fact) -> Iterator[Use]:
        """First the summand's sign at each point, and then a step for each index that is summed."""
        algebra, quote = self._algebra, self._quote
        (premise,), (bound, weight) = fact.premises, fact.data
        rule = "sum_nonneg" if fact.rule == "single_le_sum" else fact.rule
        mass = algebra.positive(algebra.total(bound, weight)) if rule == "sum_pos" else None
        guards = [guard for guard in fact.guards if guard != mass]
        condition, body = quote.conditions(guards), P.mul(weight, premise.poly)
        outer = [x for x in P.variables(body, weight, *guards) if x not in bound]
        uses = list(self._summand(fact, guards))
        levels: list[Use] = []
        for size in range(len(bound), 0, -1):
            parts = [quote.real(algebra.total(bound[size:], x)) for x in (weight, body)]
            sign: Term = t.op("eq" if rule == "sum_eq_zero" else "le", t.real(0), parts[1])
            if rule == "sum_pos":
                sign = t.op(
                    "and", sign, t.op("implies", *(t.op("lt", t.real(0), x) for x in parts))
                )
            known = self._step([*outer, *bound[:size]], t.implies(condition, sign), *uses)
            var = quote.var(bound[size - 1])
            tables = [Binder("table", (var,), x) for x in parts[rule != "sum_pos" :]]
            uses = [replace(known, at=known.at[:-1]), _rule(rule, condition, *tables)]
            levels += (uses[0], _rule("single_le_sum", condition, tables[-1], var))
        yield from levels if fact.rule == "single_le_sum" else uses

    def _summand(self, fact: Fact, guards: Sequence[Poly]) -> Iterator[Use]:
        algebra, quote = self._algebra, self._quote
        (premise,), (bound, weight) = fact.premises, fact.data
        ((factors, _),) = weight
        yield from self._uses(premise)
        pair = quote.real(weight), quote.real(premise.poly)
        yield _rule("mul_zero" if premise.relation == "eq" else "mul_nonneg", *pair)
        if fact.rule == "sum_pos":
            yield _rule("mul_pos", *pair)
        if any(guard not in guards for guard in premise.guards):
            yield from self._descend("all", bound, met(algebra, premise, bound, weight))
            for i, atom in enumerate(factors):
                if atom.symbol.nonneg:
                    others = P.mul(P.single(*factors[:i], *factors[i + 1 :]), premise.poly)
                    yield _rule("mul_zero", quote.real(others), quote.real(P.single(atom)))
                    rest = P.single(*factors[:i], *factors[i + 1 :])
                    yield _rule("mul_zero", quote.real(rest), quote.real(P.single(atom)))
