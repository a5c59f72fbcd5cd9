"""The questions in `proofs/questions.md`, whose answers are formulas or constructions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from pybellman.claims import Claim, parse_claim
from pybellman.claims.sources import read_text
from pybellman.resources import PROOFS_DIR


@dataclass(frozen=True)
class Question:
    """An answer is right when `claim` is true with it in place of the parameter `answer`."""

    id: str
    title: str
    text: str
    claim: Claim
    using: tuple[str, ...]
    answer: str
    hints: tuple[str, ...]

    @property
    def asks_for_model(self) -> bool:
        """Whether the answer is an MDP, which the claim is then about."""
        return "T" in self.using


@cache
def questions() -> tuple[Question, ...]:
    """Each is a heading, a paragraph, a claim and a list of fields."""
    page = SyntaxTreeNode(MarkdownIt().parse(read_text(PROOFS_DIR / "questions.md"))).children
    return tuple(_question(*page[i : i + 4]) for i, node in enumerate(page) if node.tag == "h2")


def _question(
    heading: SyntaxTreeNode, text: SyntaxTreeNode, fence: SyntaxTreeNode, bullets: SyntaxTreeNode
) -> Question:
    fields: dict[str, list[str]] = {"Using": [], "Answer": [], "Hint": []}
    for item in bullets.children:
        key, _, value = item.children[0].children[0].content.partition(": ")
        fields[key].append(value.replace("`", ""))
    id_, _, title = heading.children[0].content.partition(" ")
    using = tuple(name for names in fields["Using"] for name in names.split(", "))
    claim, (answer,) = parse_claim(fence.content), fields["Answer"]
    return Question(id_, title, text.children[0].content, claim, using, answer, (*fields["Hint"],))
