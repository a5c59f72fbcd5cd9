"""Terms as MathML. Browsers don't break a formula, so each is cut where a line may end."""

from __future__ import annotations

import re
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from pybellman.claims.printing import to_latex
from pybellman.claims.terms import Op, Term, Var
from pybellman.claims.types import ACTION, NAT, REAL, STATE, Type
from pybellman.mdp.examples import Example

_RELATIONS = {*"≤≥<>=≠⇒∧∨"}
_SUMS = {*"+−·"}
_ZERO_TABLE = re.compile(r"\\left\([\w, ]+ \\mapsto 0\\right\)")
_TALL = ("mfrac", "mtable")
_SIGNS = {"le": "≤", "lt": "<", "ge": "≥", "gt": ">", "eq": "=", "ne": "≠"}
_SETS = {REAL: "ℝ", NAT: "ℕ", STATE: "S", ACTION: "A"}
_NOUNS = {
    "Value": "value function",
    "QValue": "action-value function",
    "ActionFn": "function of the action",
    "DetPolicy": "deterministic policy",
    "Dist": "distribution",
    "Kernel": "transition kernel",
    "Reward": "reward function",
}


def formula(term: Term, example: Example | None = None) -> Markup:
    """A term, typeset."""
    return typeset(_ZERO_TABLE.sub(r"\\mathbf{0}", to_latex(term, example)))


def sides(prop: Term) -> tuple[Term, str, Term] | None:
    """A comparison's left side, sign and right side."""
    if isinstance(prop, Op) and prop.op in _SIGNS:
        return prop.args[0], _SIGNS[prop.op], prop.args[1]
    return None


def quantified(params: tuple[Var, ...]) -> list[Markup]:
    """The parameters in words, those of one type together: `policy π, σ` or `s ∈ S`."""
    groups: dict[Type, list[Markup]] = {}
    for param in params:
        groups.setdefault(param.type, []).append(formula(param))
    phrases = []
    for type_, names in groups.items():
        listed = Markup(", ").join(names)
        if type_ in _SETS:
            phrases.append(listed + Markup("&nbsp;∈&nbsp;") + _SETS[type_])
        else:
            phrases.append(_NOUNS.get(str(type_), str(type_).lower()) + Markup("&nbsp;") + listed)
    return phrases


@lru_cache(4096)
def typeset(latex: str) -> Markup:
    """LaTeX from `claims.printing`. A line breaks before a relation if it can, or else at a sum."""
    (row,) = convert_to_element(latex, display="block")
    for node in row.iter():
        _tidy(node)
    clauses = ("".join(map(_math, _cut(part, _SUMS))) for part in _cut(list(row), _RELATIONS))
    return Markup("".join(f'<span class="clause">{clause}</span>' for clause in clauses))


def _tidy(node: Element) -> None:
    """Put limits below, grow brackets only round what is tall, and space signs as TeX does."""
    node.text = node.text and unescape(node.text)
    if node.tag == "msub" and unescape(node[0].text or "") in ("max", "min", "lim", "∑"):
        node.tag = "munder"
    if not any(part.tag in _TALL or unescape(part.text or "") == "∑" for part in node.iter()):
        for fence in node.findall("mo[@stretchy='true']"):
            fence.set("stretchy", "false")
    if node.tag != "mo" or not node.text:
        return
    if node.text in ("‖", "|", "*", ".", "∀", "∃"):
        node.attrib.update(lspace="0", rspace="0")
    elif node.text.isalpha():
        node.attrib.update(lspace="0.08em", rspace="0.12em", movablelimits="false")
    if node.text == "*":
        node.text = "∗"


def _cut(nodes: list[Element], signs: set[str]) -> list[list[Element]]:
    parts: list[list[Element]] = [[]]
    for node in nodes:
        if node.tag == "mo" and node.text in signs and parts[-1]:
            last = parts[-1][-1]
            if last.tag != "mo" or last.text in (")", "‖"):
                node.set("form", "infix")
                parts.append([])
        parts[-1].append(node)
    return parts


def _math(nodes: list[Element]) -> str:
    inner = "".join(tostring(node, "unicode", short_empty_elements=False) for node in nodes)
    return f'<math displaystyle="true">{inner}</math>'
