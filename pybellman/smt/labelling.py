"""An order for the points of an expression that does not depend on their names.

Points are coloured by where they occur, the colours are refined by those of their neighbours, and
any tie that is left is a symmetry in practice. If it is not, two equal atoms stay apart, which can
lose a proof but never yields a wrong one.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pybellman.smt.poly import Point, Poly


def canonical_order(
    outer: Sequence[Point], inner: Sequence[Point], payload: Sequence[Poly]
) -> list[Point]:
    """`outer` and then `inner`, each sorted by the part that its points play in `payload`."""
    colours = _ranks(
        {p: (i, p.sort.value) for i, group in enumerate((outer, inner)) for p in group}
    )
    while (count := len(set(colours.values()))) < len(colours):
        colours = _refine(colours, payload)
        if len(set(colours.values())) == count:
            shades = list(colours.values())
            chosen = min((c, p) for p, c in colours.items() if shades.count(c) > 1)[1]
            colours = _ranks({p: (c, p != chosen) for p, c in colours.items()})
    return sorted(colours, key=colours.__getitem__)


def _refine(colours: dict[Point, int], payload: Sequence[Poly]) -> dict[Point, int]:
    places: dict[Point, list[Any]] = {point: [] for point in colours}
    for part, poly in enumerate(payload):
        for mono, coefficient in poly:
            shapes = [(x.symbol, [colours.get(arg, -1) for arg in x.args]) for x in mono]
            context = (part, abs(coefficient), sorted(shapes))
            for atom, shape in zip(mono, shapes, strict=True):
                for position, arg in enumerate(atom.args):
                    for point in (arg,) if arg in places else arg.parts & places.keys():
                        places[point].append((shape, position, context))
    return _ranks({point: (colours[point], sorted(found)) for point, found in places.items()})


def _ranks(keys: dict[Point, Any]) -> dict[Point, int]:
    ordered = sorted(keys.values())
    return {point: ordered.index(key) for point, key in keys.items()}
