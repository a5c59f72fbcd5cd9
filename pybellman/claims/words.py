"""The vocabulary. Each word has one definition, in the claim language, and a Lean counterpart.

Definitions may use earlier words, and `fixpoint`, which users may not. In the `lean` and `math`
patterns `{V}` is the argument for the parameter `V`. `{M}` is the model in Lean; in mathematics it
is a superscript that is empty for the claim's own model.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from pybellman.claims.terms import Var
from pybellman.claims.types import PARAMETER_TYPES


@dataclass(frozen=True)
class Word:
    """One meaning of a name. A call's arguments are the model, if `uses_model`, then `params`."""

    key: str
    name: str
    """How users spell it. Words that share a name differ in their parameters' types."""
    signature: str
    definition: str
    lean: str
    text: str
    latex: str
    uses_model: bool = True

    @cached_property
    def params(self) -> tuple[Var, ...]:
        """The parameters, in order."""
        pairs = (part.split(": ") for part in self.signature.split(", ") if part)
        return tuple(Var(name, PARAMETER_TYPES[type_]) for name, type_ in pairs)


_RANGES = {
    "Value": ("s", "for s in S"),
    "ActionFn": ("a", "for a in A"),
    "QValue": ("s, a", "for s in S for a in A"),
    "Matrix": ("s, t", "for s in S for t in S"),
    "Reward": ("s, a, t", "for s in S for a in A for t in S"),
}


def _norm(type_: str) -> Word:
    index, ranges = _RANGES[type_]
    definition = f"max(abs(X[{index}]) {ranges})"
    return Word(
        f"norm_{type_}", "norm", f"X: {type_}", definition, "‖{X}‖", "‖{X}‖", r"\|{X}\|", False
    )


def _span(type_: str) -> Word:
    index, ranges = _RANGES[type_]
    definition = f"max(X[{index}] {ranges}) - min(X[{index}] {ranges})"
    lean = "span {X}" if len(index) == 1 else ""
    latex = r"\operatorname{{span}}({X})"
    return Word(f"span_{type_}", "span", f"X: {type_}", definition, lean, "span({X})", latex, False)


def _stochastic(name: str, type_: str, row: str, rows: str, lean: str) -> Word:
    definition = f"X >= 0 and {rows.format(f'sum({row}) == 1')}"
    text = f"{{X}} is a {name.removeprefix('is_')}"
    latex = rf"{{X}} \text{{{{ is a {name.removeprefix('is_')}}}}}"
    return Word(name, name, f"X: {type_}", definition, f"{lean} {{X}}", text, latex, False)


def _iterated(word: Word) -> Word:
    first, *rest = (param.name for param in word.params)
    return Word(
        key=f"{word.key}_iterate",
        name=word.name,
        signature=f"{word.signature}, n: Nat",
        definition=f"iterate(lambda X: B({', '.join(['X', *rest])}), {first}, n=n)",
        lean=f"({word.lean.removesuffix(f' {{{first}}}')})^[{{n}}] {{{first}}}",
        text=word.text.replace(f"({{{first}}})", f"^{{n}}({{{first}}})"),
        latex="{{" + word.latex.replace(f"({{{first}}})", f"}}}}^{{{{{{n}}}}}}({{{first}}})"),
    )


_OPERATORS = (
    Word(
        key="bellman",
        name="B",
        signature="V: Value",
        definition="table(max(q(V)[s, a] for a in A) for s in S)",
        lean="{M}.bellman {V}",
        text="B{M}({V})",
        latex=r"\mathcal{{B}}{M}({V})",
    ),
    Word(
        key="bellman_policy",
        name="B",
        signature="V: Value, pi: Policy",
        definition="table(sum(pi[s, a] * q(V)[s, a] for a in A) for s in S)",
        lean="{M}.bellmanPolicy {pi} {V}",
        text="B{M}_{pi}({V})",
        latex=r"\mathcal{{B}}{M}_{{{pi}}}({V})",
    ),
    Word(
        key="bellman_q",
        name="B",
        signature="Q: QValue",
        definition="q(table(max(Q[s, a] for a in A) for s in S))",
        lean="{M}.bellmanQ {Q}",
        text="B{M}({Q})",
        latex=r"\mathcal{{B}}{M}({Q})",
    ),
    Word(
        key="bellman_policy_q",
        name="B",
        signature="Q: QValue, pi: Policy",
        definition="q(table(sum(pi[s, a] * Q[s, a] for a in A) for s in S))",
        lean="{M}.bellmanPolicyQ {pi} {Q}",
        text="B{M}_{pi}({Q})",
        latex=r"\mathcal{{B}}{M}_{{{pi}}}({Q})",
    ),
)

_WORDS = (
    *map(_norm, _RANGES),
    *map(_span, _RANGES),
    _stochastic("is_distribution", "Value", "X[s] for s in S", "{}", "IsDist"),
    _stochastic("is_policy", "QValue", "X[s, a] for a in A", "all({} for s in S)", "IsPolicy"),
    _stochastic(
        "is_kernel", "Reward", "X[s, a, t] for t in S", "all({} for s in S for a in A)", "IsKernel"
    ),
    Word(
        key="as_policy",
        name="as_policy",
        signature="d: DetPolicy",
        definition="table(1 if d[s] == a else 0 for s in S for a in A)",
        lean="ofDet {d}",
        text="{d}",
        latex="{d}",
        uses_model=False,
    ),
    Word(
        key="rmax",
        name="Rmax",
        signature="",
        definition="norm(R)",
        lean="{M}.rmax",
        text="Rmax{M}",
        latex=r"R{M}_{{\max}}",
    ),
    Word(
        key="lookahead",
        name="q",
        signature="V: Value",
        definition=(
            "table(sum(T[s, a, t] * (R[s, a, t] + gamma * V[t]) for t in S) for s in S for a in A)"
        ),
        lean="{M}.lookahead {V}",
        text="q{M}({V})",
        latex="q{M}({V})",
    ),
    *_OPERATORS,
    *map(_iterated, _OPERATORS),
    Word(
        key="value",
        name="value",
        signature="pi: Policy",
        definition="fixpoint(B(X, pi) for X in Value)",
        lean="{M}.value {pi}",
        text="V{M}_{pi}",
        latex="V{M}_{{{pi}}}",
    ),
    Word(
        key="qvalue",
        name="qvalue",
        signature="pi: Policy",
        definition="q(value(pi))",
        lean="{M}.qvalue {pi}",
        text="Q{M}_{pi}",
        latex="Q{M}_{{{pi}}}",
    ),
    Word(
        key="optimal_value",
        name="Vstar",
        signature="",
        definition="fixpoint(B(X) for X in Value)",
        lean="{M}.optimalValue",
        text="V*{M}",
        latex="{{V^*}}{M}",
    ),
    Word(
        key="optimal_q",
        name="Qstar",
        signature="",
        definition="q(Vstar)",
        lean="{M}.optimalQ",
        text="Q*{M}",
        latex="{{Q^*}}{M}",
    ),
    Word(
        key="greedy_q",
        name="greedy",
        signature="pi: Policy, Q: QValue",
        definition=(
            "all(implies(0 < pi[s, a], Q[s, a] == max(Q[s, b] for b in A)) for s in S for a in A)"
        ),
        lean="IsGreedyQ {pi} {Q}",
        text="{pi} is greedy for {Q}",
        latex=r"{pi} \text{{ is greedy for }} {Q}",
        uses_model=False,
    ),
    Word(
        key="greedy",
        name="greedy",
        signature="pi: Policy, V: Value",
        definition="greedy(pi, q(V))",
        lean="{M}.IsGreedy {pi} {V}",
        text="{pi} is greedy{M} for {V}",
        latex=r"{pi} \text{{ is greedy}}{M} \text{{ for }} {V}",
    ),
    Word(
        key="occupancy",
        name="occupancy",
        signature="pi: Policy, s: State",
        definition=(
            "fixpoint(table((1 - gamma) * (1 if t == s else 0)"
            " + gamma * sum(X[u] * sum(pi[u, a] * T[u, a, t] for a in A) for u in S)"
            " for t in S) for X in Value)"
        ),
        lean="{M}.occupancy {pi} {s}",
        text="d{M}({pi}, {s})",
        latex="d{M}_{{{pi},{s}}}",
    ),
)

WORDS = {word.key: word for word in _WORDS}
"""Every word by its key. One with no `lean` pattern is written out in Lean by its definition."""
