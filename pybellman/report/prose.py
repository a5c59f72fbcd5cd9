"""A page of `proofs/` as sections of prose, proofs and results."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from pybellman.claims.sources import read_text
from pybellman.course.catalogue import Result
from pybellman.report.lean_source import highlighted

_SUBSCRIPT = re.compile(r"(?<=\b[A-Za-z])_(π′?|max)")
_SUPERSCRIPT = re.compile(r"\^(∣\w∣)")
_NUMBERED = re.compile(r"(?:(\d+)\. +)?(.*)", re.DOTALL)


@dataclass
class Block:
    """Prose or a proof in words, as `html`, or the place of a `result`."""

    kind: Literal["prose", "proof", "result"]
    html: Markup = field(default_factory=Markup)
    result: Result | None = None


@dataclass
class Section:
    """What stands under one heading. The `id` is empty if there is no result there."""

    title: str = ""
    id: str = ""
    blocks: list[Block] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        """The results, in order."""
        return [block.result for block in self.blocks if block.result]


@dataclass
class Chapter:
    """A page. Its first section is what comes before any heading but the title."""

    file: str
    number: str
    title: str
    sections: list[Section]

    @property
    def results(self) -> list[Result]:
        """The results, in order."""
        return [result for section in self.sections for result in section.results]


def read_chapters(
    everything: Sequence[Result], chosen: Sequence[Result], *, solutions: bool
) -> list[Chapter]:
    """The pages that have a chosen result, without the sections that have only others."""
    chapters = []
    for file in dict.fromkeys(result.where.file for result in chosen):
        by_line = {x.where.line or 0: x for x in everything if x.where.file == file}
        chapter = _read(Path(file), by_line, solutions)
        for section in chapter.sections:
            section.blocks = [x for x in section.blocks if x.result in (None, *chosen)]
        chapter.sections = [x for x in chapter.sections if x.results or not x.id]
        chapters.append(chapter)
    return chapters


def _read(page: Path, by_line: Mapping[int, Result], solutions: bool) -> Chapter:
    """Without `solutions`, all is dropped from "Proof." to the next result, erratum or heading."""
    reader = _reader()
    chapter = Chapter(f"{page.stem}.html", "", page.stem, [Section()])
    in_proof = False
    for node in SyntaxTreeNode(reader.parse(read_text(page))).children:
        section = chapter.sections[-1]
        last = section.blocks[-1] if section.blocks else Block("prose")
        if node.tag in ("h1", "h2"):
            in_proof = False
            title = "".join(x.content for x in node.walk() if x.type in ("text", "code_inline"))
            if node.tag == "h2":
                chapter.sections.append(Section(title))
            elif named := _NUMBERED.fullmatch(title):
                chapter.number, chapter.title = named[1] or "", named[2]
        elif node.type == "fence" and node.map and (result := by_line.get(node.map[0] + 2)):
            in_proof = False
            if not section.id:
                section.id, _, section.title = section.title.partition(" ")
            section.blocks.append(Block("result", result=result))
        elif not _is_field_list(node, last):
            html = Markup(reader.renderer.render(node.to_tokens(), reader.options, {}))
            opens = html.startswith("<p><strong>Proof")
            in_proof = opens or (in_proof and not html.startswith("<p><strong>Erratum"))
            if in_proof and not solutions:
                continue
            if last.kind == "proof" and node.type.endswith("_list"):
                last.html += html
            else:
                section.blocks.append(Block("proof" if opens else "prose", html))
    return chapter


def _is_field_list(node: SyntaxTreeNode, last: Block) -> bool:
    before = node.previous_sibling
    return bool(node.type == "bullet_list" and last.result and before and before.type == "fence")


def _reader() -> MarkdownIt:
    """Markdown in which HTML is only text, and nothing is fetched."""

    def text(_: Any, tokens: Any, index: int, *__: Any) -> str:
        return str(scripted(tokens[index].content))

    def fence(_: Any, tokens: Any, index: int, *__: Any) -> str:
        token = tokens[index]
        code = highlighted(token.content) if token.info.startswith("lean") else token.content
        return str(Markup("<pre>{}</pre>").format(code))

    reader = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    reader.add_render_rule("text", text)
    reader.add_render_rule("fence", fence)
    return reader


def scripted(text: str) -> Markup:
    """Text as HTML, with the pages' `V_π` and `^∣S∣` lowered and raised."""
    html = _SUBSCRIPT.sub(r"<sub>\1</sub>", str(escape(text)))
    return Markup(_SUPERSCRIPT.sub(r"<sup>\1</sup>", html))
