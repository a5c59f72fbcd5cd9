"""A counterexample as a Lean theorem: the claim fails at `Rat`, on that many states and actions.

The kernel evaluates the hypotheses and the conclusion. Each value function in them is first
replaced by its table, which the kernel confirms from the Bellman equation.
"""

from __future__ import annotations

from pybellman.claims.claim import Claim
from pybellman.claims.instance import Data, Instance
from pybellman.claims.rewrite import children, substitute
from pybellman.claims.terms import Term, Var, op
from pybellman.lean.render import Level, Scope
from pybellman.lean.statement import fill, state
from pybellman.lean.witnesses import Evaluate, computable, is_limit, outline

_DECIDE = "(by decide +kernel)"


def refutation(claim: Claim, instance: Instance, evaluate: Evaluate, name: str) -> str:
    """The theorem called `name` that negates the claim, with its proof."""
    sizes = f"Fin {instance.states}", f"Fin {instance.actions}"
    statement = state(
        claim, Scope.of(claim.example, "Rat") if claim.example else Scope("Rat", *sizes)
    )
    whole, scope = statement.scope.label("claim")
    lines = [f"theorem {name} :", *fill(["¬ ∀", *statement.binders], "    ", "      ")]
    lines[-1] += ","
    lines += fill(statement.conclusion.split(" "), "      ")
    lines[-1] += " := by"
    lines += [f"  intro {whole}", *_model(claim, instance, scope)]
    for var in claim.params:
        lines += _let(scope.names[var], scope.type(var.type), instance.args[var.name])

    failure: Term = op("and", *statement.facts.values(), op("not", claim.conclusion))
    tables, meanings, failure = _without_limits(failure)
    scope = scope.bind(tables)
    stated = [
        "∀ {0}, {1} = {0} →".format(scope.names[var], scope.term(meaning, Level.APPLICATION))
        for var, meaning in meanings.items()
    ]
    lines += fill(
        " ".join(["have fails :", *stated, scope.term(failure), ":= by"]).split(" "), "  ", "      "
    )
    for var, table in tables.items():
        value = f"({_literal(evaluate(table, instance))} : {scope.type(var.type)})"
        words = ["refine", "Replay.with_value", *value.split(" "), _DECIDE, "?_"]
        lines += fill(words, "    ", "      ")
    lines.append(f"    exact Checkable.sound {_DECIDE}")
    wrong, scope = scope.label("wrong")
    parts = ", ".join([*statement.facts, wrong])
    found = "fails" + " _ rfl" * len(tables)
    lines.append(
        f"  obtain ⟨{parts}⟩ := {found}" if statement.facts else f"  have {wrong} := {found}"
    )
    args = ["γ" if claim.example else "M", *(scope.names[var] for var in claim.params)]
    lines.append(f"  exact {wrong} ({' '.join([whole, *args, *statement.facts])})")
    return "\n".join(lines)


def _without_limits(term: Term) -> tuple[dict[Var, Term], dict[Var, Term], Term]:
    """Variables for the value functions, innermost first, and the term that has them instead.

    The first table gives each variable's meaning, and the second says it with earlier variables.
    """
    meanings: dict[Var, Term] = {}
    while (simpler := outline(term, _is_innermost, meanings)) is not term:
        term = simpler
    tables: dict[Var, Term] = {}
    for var, meaning in meanings.items():
        tables[var] = substitute(meaning, tables)
    return tables, meanings, term


def _is_innermost(term: Term) -> bool:
    return is_limit(term) and all(map(computable, children(term)))


def _model(claim: Claim, instance: Instance, scope: Scope) -> list[str]:
    if claim.example:
        return _let("γ", "Rat", instance.gamma)
    lines = [f"  let M : {scope.model_type} := {{"]
    for part, data in (("T", instance.T), ("R", instance.R), ("γ", instance.gamma)):
        lines += fill(f"{part} := {_literal(data)}".split(" "), "    ", "      ")
    lines[-1] += " }"
    return [*lines, "  have : M.IsDiscounted := by decide +kernel"]


def _let(name: str, type_: str, data: Data) -> list[str]:
    return fill(f"let {name} : {type_} := {_literal(data)}".split(" "), "  ", "    ")


def _literal(data: Data) -> str:
    if isinstance(data, tuple):
        return f"row [{', '.join(map(_literal, data))}]"
    return str(data)
