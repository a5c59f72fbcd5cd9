"""Lays out a dependency graph in rows, with what is used above what uses it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import fmean

WIDTH, HEIGHT = 124, 58
_COLUMN, _ROW = 150, 112
_LANE = 4
_PER_ROW = 7
_SWEEPS = 8


@dataclass(frozen=True)
class Layout:
    """Each node's centre, and the points of each edge from a node to one that uses it.

    An edge curves from each even point to the next, and then runs straight past a row.
    """

    places: dict[str, complex]
    edges: dict[tuple[str, str], list[complex]]
    size: complex


def layout(uses: Mapping[str, Collection[str]]) -> Layout:
    """Place the nodes. An edge is left out if a longer path says the same."""
    graph = {node: [x for x in uses if x in uses[node] and x != node] for node in uses}
    for node, used in graph.items():
        for other in list(used):
            used.remove(other)
            if other not in _reach(graph, node):
                used.append(other)
    edges = [(other, node) for node, used in graph.items() for other in used]
    rows = _rows(graph)
    columns = max(map(len, rows), default=1)
    across = _spread(rows, edges, columns)
    places = {
        node: complex((across[node] + 0.5) * _COLUMN, (depth + 0.5) * _ROW)
        for depth, row in enumerate(rows)
        for node in row
    }
    size = complex(columns * _COLUMN, len(rows) * _ROW)
    taken: set[complex] = set()
    routes = {(a, b): _route(places[a], places[b], places.values(), taken) for a, b in edges}
    return Layout({node: places[node] for node in uses}, routes, size)


def _route(
    start: complex, end: complex, boxes: Collection[complex], taken: set[complex]
) -> list[complex]:
    """A way between two boxes that passes behind no other, where it would seem to touch it."""
    count = round((end - start).imag / _ROW)
    down = 1j if count > 0 else -1j
    points = [start + down * HEIGHT / 2]
    right = int(max(box.real for box in boxes) + _COLUMN / 2)
    for step in range(1, abs(count)):
        y = (start + down * step * _ROW).imag
        walls = [box.real for box in boxes if box.imag == y]
        lanes = (complex(x, y) for x in range(_LANE, right, _LANE))
        free = [x for x in lanes if all(abs(x.real - wall) > WIDTH / 2 + _LANE for wall in walls)]
        wanted = points[-1] + (end - points[-1]) / (abs(count) - step + 1)
        lane = min(free, key=lambda x: abs(x.real - wanted.real) + _COLUMN * (x in taken))
        taken.add(lane)
        points += [lane - down * HEIGHT / 2, lane + down * HEIGHT / 2]
    return [*points, end - down * HEIGHT / 2]


def _reach(graph: Mapping[str, list[str]], start: str) -> set[str]:
    seen: set[str] = set()
    pending = [start]
    while pending:
        new = set(graph[pending.pop()]) - seen
        seen |= new
        pending += new
    return seen


def _rows(graph: Mapping[str, list[str]]) -> list[list[str]]:
    """Each node goes in the first row with room below all that it uses, as far as cycles allow."""
    rows: list[list[str]] = []
    depths: dict[str, int] = {}

    def place(node: str) -> int:
        if node not in depths:
            depths[node] = -1
            depth = 1 + max(map(place, graph[node]), default=-1)
            while depth < len(rows) and len(rows[depth]) == _PER_ROW:
                depth += 1
            if depth == len(rows):
                rows.append([])
            rows[depth].append(node)
            depths[node] = depth
        return depths[node]

    for node in graph:
        place(node)
    return rows


def _spread(rows: list[list[str]], edges: list[tuple[str, str]], columns: int) -> dict[str, float]:
    """Move each node towards the mean of its neighbours, keeping a column's width between nodes."""
    across = {node: i + (columns - len(row)) / 2 for row in rows for i, node in enumerate(row)}
    near = {x: [a if b == x else b for a, b in edges if x in (a, b)] or [x] for x in across}
    for row in (rows + rows[::-1]) * _SWEEPS:
        wanted = {node: fmean(across[other] for other in near[node]) for node in row}
        row.sort(key=wanted.__getitem__)
        # Less each node's rank, a row without overlaps is any rising sequence.
        slack = [wanted[node] - i for i, node in enumerate(row)]
        for i, node in enumerate(row):
            middle = (max(slack[: i + 1]) + min(slack[i:])) / 2
            across[node] = i + min(max(middle, 0), columns - len(row))
    return across
