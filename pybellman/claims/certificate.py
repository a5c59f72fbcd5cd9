"""A proof that z3 found, as plain data for Lean to replay. Nothing in it is trusted.

Each `Step` follows from what it `uses` once all are put in normal form, by propositional logic,
cases on `if` and `|x|`, and linear arithmetic in which a product is one unknown. Every
product of inequalities that it needs is among its uses. In the normal form (lean/Tools/Normal):

- words are unfolded, except fixed points, and so is an iterate or a power at `0` or `n + 1`;
- a comparison of tables is a `∀`, and a `∀` whose variable is unused is dropped;
- ring laws hold, also under binders; `x / y` is `x * (1 / y)`, and `|-x|` is `|x|`;
- `x if p else y` is `[p] * x + (1 - [p]) * y`, where `[p]` is `1 if p else 0` and `[p]² = [p]`;
- a minimum over an index is `-max(-…)`, and `max(x, y)` is `(x + y + |x - y|) / 2`;
- a comparison `0 ≤ x` is true if the form of each term of x shows it;
- sums are linear, nested sums commute, Σₓ [x = y]·f(x) is f(y), and a distribution sums to 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pybellman.claims.claim import Claim
from pybellman.claims.terms import Term, Var


@dataclass(frozen=True)
class Given:
    """A statement in the context.

    That is a hypothesis, what an enclosing `Derivation` supposes, or the negation of the conclusion
    being derived. The laws of the model and of the parameters' types go without saying.
    """

    statement: Term


@dataclass(frozen=True)
class Theorem:
    """A theorem of the namespace `Bellman` at its explicit arguments, with its premises left open.

    A function is a `table`, whose body may be a truth and whose variable may be a `Nat`.
    """

    name: str
    args: tuple[Term, ...]


@dataclass(frozen=True)
class Lemma:
    """A claim of the catalogue at `values` for some of its parameters and of `T`, `R` and `gamma`.

    `statement` is what it then says: if the values are valid, then for all other parameters, its
    hypotheses imply its conclusion.
    """

    claim: Claim
    values: tuple[tuple[Var, Term], ...]
    statement: Term


@dataclass(frozen=True)
class Earlier:
    """An earlier step, at points for the first few variables that it fixes. The rest stay `∀`."""

    step: Step | Witness
    at: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Product:
    """An earlier comparison times each factor in turn, last first, if that has the right sign."""

    factors: tuple[Term, ...]
    of: Earlier


Use: TypeAlias = Given | Theorem | Lemma | Earlier | Product


@dataclass(frozen=True, eq=False)
class Step:
    """For all values of `fixes`, which `uses` may mention, the statement holds."""

    fixes: tuple[Var, ...]
    statement: Term
    uses: tuple[Use, ...]


@dataclass(frozen=True, eq=False)
class Witness:
    """A new constant, of which `theorem` says that it exists. As a use, it is its property."""

    var: Var
    theorem: Theorem


@dataclass(frozen=True, eq=False)
class Definition:
    """A name for a sum or a maximum, as a table over the points that it depends on."""

    var: Var
    value: Term


Method: TypeAlias = Literal[
    "contradiction", "split", "suppose", "iff", "fix", "cases", "induction", "theorem", "rewrite"
]


@dataclass(frozen=True, eq=False)
class Derivation:
    """The `conclusion` follows from the `hypotheses` by a method, given its `parts`.

    - `contradiction`: the last of `steps` is `False`, given the negated conclusion.
    - `split`: a part for each conjunct. `iff`: a part for each direction, left to right first.
    - `suppose`: the premise of an implication becomes the part's last hypothesis.
    - `fix`: the conclusion is an `all`, and its variable is called `terms[0]` in the part.
    - `cases`: the parts put `0` and `n + 1` for `n = terms[0]`, in the hypotheses too.
    - `induction`: the parts prove `terms[1]` at `0`, and at `n + 1` given it at `n = terms[0]`,
      without the hypotheses that mention n. `terms[1]` is "those hypotheses imply the conclusion",
      for all values of the variables `terms[2:]`.
    - `rewrite`: the conclusion and that of the part are the same once rewritten by `theorem`.
    - `theorem`: `theorem` has this conclusion, and the parts prove its premises in order.
    """

    hypotheses: tuple[Term, ...]
    conclusion: Term
    method: Method
    parts: tuple[Derivation, ...] = ()
    terms: tuple[Term, ...] = ()
    steps: tuple[Step | Witness | Definition, ...] = ()
    theorem: Theorem | None = None


def cited(derivation: Derivation) -> tuple[Claim, ...]:
    """The claims that a derivation uses as lemmas."""
    steps = (step for step in derivation.steps if isinstance(step, Step))
    own = (use.claim for step in steps for use in step.uses if isinstance(use, Lemma))
    return tuple(dict.fromkeys((*own, *(x for part in derivation.parts for x in cited(part)))))
