"""The course as pages: an index, a page for each chapter, the graph and the Lean sources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from pybellman.course.catalogue import Result
from pybellman.course.evidence import TITLES
from pybellman.lean.audit import Declaration
from pybellman.report import graph
from pybellman.report.diagram import diagram
from pybellman.report.lean_source import highlighted, signature
from pybellman.report.pages import render
from pybellman.report.plates import PLATES
from pybellman.report.prose import Chapter, scripted
from pybellman.report.survey import Survey

INDEX, GRAPH = "index.html", "graph.html"


class Node(NamedTuple):
    """A box of the graph."""

    chapter: Chapter
    id: str
    title: str
    results: list[Result]


class Site:
    """What the templates ask about a survey, and the pages that they make of it."""

    def __init__(self, survey: Survey, chapters: Sequence[Chapter]) -> None:
        self.survey, self.chapters = survey, chapters
        self.rows = {row.result: row for row in survey.verification.rows}
        self.sections = {x.id: (page, x) for page in chapters for x in page.sections if x.id}
        self._files = {result.name: page.file for page in chapters for result in page.results}
        self.uses = survey.lean.uses(survey.catalogue.results)
        self.used_by: dict[Result, list[Result]] = defaultdict(list)
        for result, used in self.uses.items():
            for other in used:
                self.used_by[other].append(result)
        self._modules: set[str] = set()

    def pages(self) -> dict[str, str]:
        """Every page by its file's name."""
        pages = {x.file: self._render("chapter.html", chapter=x) for x in self.chapters}
        pages[INDEX] = self._render("index.html")
        pages[GRAPH] = self._graph()
        for module in sorted(self._modules):
            lines = highlighted(self.survey.lean.text(module)).split("\n")
            pages[f"{module}.html"] = self._render("module.html", module=module, lines=lines)
        return pages

    def link(self, name: str) -> str | None:
        """Where a result is, if it is on the site."""
        return f"{self._files[name]}#{name}" if name in self._files else None

    def source_link(self, declaration: Declaration) -> str:
        """Where a declaration is in its module's page. Only modules linked to get a page."""
        self._modules.add(declaration.module or "")
        return f"{declaration.module}.html#L{declaration.first_line}"

    def lean_text(self, declaration: Declaration) -> str:
        """A theorem, with its proof unless solutions are hidden."""
        source = self.survey.lean.source(declaration)
        return highlighted(source if self.survey.solutions else signature(source))

    def failing(self, results: Sequence[Result]) -> list[Result]:
        """Those that are not established, or whose derivation is not."""
        derivations = self.survey.derivations
        return [x for x in results if not (self.survey.holds(x) and derivations.get(x, True))]

    def _nodes(self) -> dict[str, Node]:
        """The graph's boxes, by their anchors: one for each section.

        A result stands apart if it is used in an earlier section, or by something that its own
        section uses. Otherwise the two would seem to go in a circle.
        """
        nodes: dict[str, Node] = {}
        earlier: set[Result] = set()
        for chapter, section in self.sections.values():
            used = {x for result in section.results for x in self.uses[result]}
            before = earlier | used.difference(section.results)
            for result in section.results:
                apart = len(section.results) > 1 and not before.isdisjoint(self.used_by[result])
                key = result.name if apart else section.id
                title = result.name.replace("_", " ") if apart else section.title
                nodes.setdefault(key, Node(chapter, section.id, title, [])).results.append(result)
            earlier.update(section.results)
        return nodes

    def _graph(self) -> str:
        """The graph's page. It looks through the results that are not on the site."""
        nodes = self._nodes()
        homes = {result: key for key, node in nodes.items() for result in node.results}

        def reached(node: Node) -> set[str]:
            seen: set[Result] = set()
            pending = list(node.results)
            while pending:
                new = set(self.uses[pending.pop()]) - seen
                seen |= new
                pending += (x for x in new if x not in homes)
            return {homes[x] for x in seen if x in homes}

        layout = graph.layout({key: reached(node) for key, node in nodes.items()})
        box = complex(graph.WIDTH, graph.HEIGHT)
        return self._render("graph.html", nodes=nodes, layout=layout, box=box, down=1j, wrap=wrap)

    def _render(self, template: str, **values: Any) -> str:
        helpers = {"checkers": TITLES, "plates": PLATES, "lean": highlighted, "diagram": diagram}
        helpers |= {"scripted": scripted, "site": self, "survey": self.survey}
        return render(template, **helpers, **values)
