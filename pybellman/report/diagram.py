"""The geometry of a small MDP's diagram: states on a circle, and an arrow for each outcome.

Points are complex numbers, with y growing downwards as in SVG.
"""

from __future__ import annotations

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

from pybellman.checking.model_file import labels
from pybellman.claims.instance import Instance
from pybellman.mdp.examples import Cube, Example

RADIUS = 19
_MOST_STATES = 5
_MOST_ARROWS = 12
_LETTER = 3.6
"""Half the width of a label's letter."""


@dataclass(frozen=True)
class Arrow:
    """A cubic curve through four `points`, with a triangular `head`."""

    points: tuple[complex, ...]
    head: tuple[complex, ...]
    action: int | None
    label: str
    label_at: complex

    @property
    def half(self) -> complex:
        """Half the label's size."""
        return complex(_LETTER * len(self.label) + 3, 8)


@dataclass(frozen=True)
class Diagram:
    """Everything to draw, inside the box from `corner` of this `size`."""

    states: dict[str, complex]
    arrows: list[Arrow]
    corner: complex
    size: complex


def diagram(T: Cube, R: Cube, names: tuple[Sequence[str], Sequence[str]]) -> Diagram | None:
    """The diagram of an MDP with these state and action names, unless it would be a tangle."""
    states, actions = names
    if len(states) > _MOST_STATES:
        return None
    bundles = _bundles(T, R, actions)
    if sum(map(len, bundles.values())) > _MOST_ARROWS:
        return None
    places = _places(len(states))
    arrows: list[Arrow] = []
    for (s, t), bundle in bundles.items():
        for rank, (action, label) in enumerate(bundle):
            if s == t:
                arrows.append(_loop(places[s], rank, len(bundle), action, label))
            else:
                arrows.append(_clear(_arc(places[s], places[t], rank, action, label), arrows))
    reach = [(place, complex(RADIUS + 3, RADIUS + 3)) for place in places]
    reach += [(x.label_at, x.half + (4 + 2j)) for x in arrows]
    reach += [(_along(x.points, i / 8), 4 + 4j) for x in arrows for i in range(9)]
    edges = [centre + sign * half for centre, half in reach for sign in (-1, 1)]
    xs, ys = [x.real for x in edges], [x.imag for x in edges]
    corner = complex(min(xs), min(ys))
    size = complex(max(xs), max(ys)) - corner
    return Diagram(dict(zip(states, places, strict=True)), arrows, corner, size)


def _bundles(
    T: Cube, R: Cube, actions: Sequence[str]
) -> dict[tuple[int, int], list[tuple[int | None, str]]]:
    """The arrows from s to t, each with its action and label. All actions may share one."""
    bundles: dict[tuple[int, int], list[tuple[int | None, str]]] = {}
    for s, t in product(range(len(T)), repeat=2):
        said = {
            a: f"p={_short(T[s][a][t])} " * (T[s][a][t] != 1) + f"r={_short(R[s][a][t])}"
            for a in range(len(actions))
            if T[s][a][t]
        }
        if said and len({(T[s][a][t], R[s][a][t]) for a in range(len(actions))}) == 1:
            bundles[s, t] = [(None, said[0])]
        else:
            bundles[s, t] = [(a, f"{actions[a]}: {text}") for a, text in said.items()]
    return bundles


def _clear(arrow: Arrow, others: Sequence[Arrow]) -> Arrow:
    """The arrow, with its label slid along it to where it covers the fewest other labels."""

    def clashes(spot: complex) -> int:
        gaps = ((spot - x.label_at, arrow.half + x.half) for x in others)
        return sum(abs(gap.real) < need.real and abs(gap.imag) < need.imag for gap, need in gaps)

    spots = (_along(arrow.points, t) for t in (0.5, 0.38, 0.62, 0.26, 0.74))
    return replace(arrow, label_at=min(spots, key=clashes))


def _places(count: int) -> list[complex]:
    if count <= 2:
        return [0j] if count == 1 else [-90 + 0j, 90 + 0j]
    return [-1j * cmath.rect(45 * count, -2 * cmath.pi * i / count) for i in range(count)]


def _loop(centre: complex, rank: int, count: int, action: int | None, label: str) -> Arrow:
    if centre.imag < -1:
        facing = -cmath.pi / 2 + 1.7 * (rank - (count - 1) / 2)
    elif centre.imag > 1:
        facing = cmath.pi / 2 - 1.6 * rank * (1 if centre.real > 0 else -1)
    else:
        lean = 0.45 * (centre.real > 0) - 0.45 * (centre.real < 0)
        facing = (-cmath.pi / 2 + lean, cmath.pi / 2 - lean, cmath.phase(centre))[rank % 3]
    out, wing = cmath.rect(1, facing), cmath.rect(1, 0.5)
    offsets = RADIUS / wing, 72 / wing, 72 * wing, (RADIUS + 1) * wing
    text = centre + 63 * out + _LETTER * len(label) * out.real**3
    return _arrow(tuple(centre + out * x for x in offsets), action, label, text)


def _arc(start: complex, end: complex, rank: int, action: int | None, label: str) -> Arrow:
    ahead = (end - start) / abs(end - start)
    bulge = -1j * ahead * (24 + 32 * rank)
    first, second = (start + (end - start) * share + bulge for share in (0.3, 0.7))
    leave = start + RADIUS * (first - start) / abs(first - start)
    arrive = end + (RADIUS + 1) * (second - end) / abs(second - end)
    points = leave, first, second, arrive
    return _arrow(points, action, label, _along(points, 0.5))


def _arrow(points: tuple[complex, ...], action: int | None, label: str, label_at: complex) -> Arrow:
    tip = points[3]
    back = (points[2] - tip) / abs(points[2] - tip)
    head = tip, tip + back * (9 + 4j), tip + back * (9 - 4j)
    return Arrow(points, head, action, label, label_at)


def _along(points: tuple[complex, ...], t: float) -> complex:
    weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3
    return sum((w * point for w, point in zip(weights, points, strict=True)), 0j)


def _short(value: Fraction) -> str:
    """A number that fits on an arrow. The table beside the diagram is exact."""
    if abs(value.numerator) < 1000 and value.denominator < 1000:
        return str(value).replace("-", "−")
    rounded = Context(prec=3).divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{'~' * (rounded != value)}{rounded:g}".replace("-", "−")


def of_counterexample(instance: Instance, example: Example | None) -> Diagram | None:
    """The diagram of a counterexample's MDP."""
    return diagram(instance.T, instance.R, labels(instance, example))
