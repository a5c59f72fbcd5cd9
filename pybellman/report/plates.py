"""The course's figures, each beside the result that it illustrates, as SVG in the page's ink."""

from __future__ import annotations

import io
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from pybellman.mdp.model import MDP
from pybellman.mdp.readers import load_model
from pybellman.mdp.solving import solve
from pybellman.report import figures

_INK = "#010203"
"""Stands for the page's text colour, which differs between light and dark."""
_INKED = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")


@dataclass(frozen=True)
class Plate:
    """A figure with its caption."""

    title: str
    caption: str
    draw: Callable[[], Figure]

    def svg(self) -> Markup:
        """The figure, to stand inside a page."""
        style = {
            **dict.fromkeys(_INKED, _INK),
            "axes.prop_cycle": cycler(color=["#3987e5", "#d9730d", "#1f9e7a", "#c2569b"]),
            "font.size": 12,
            "svg.fonttype": "none",
            "svg.hashsalt": self.title,
        }
        picture = io.StringIO()
        with rc_context(style):  # type: ignore[arg-type]
            self.draw().savefig(picture, format="svg", transparent=True)
        svg = picture.getvalue()
        svg = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
        return Markup(re.sub(r'<g id="[^"]*"', "<g", svg).replace(_INK, "currentColor"))


def _random_model(gamma: float) -> MDP:
    random = np.random.default_rng(0)
    T = random.multinomial(8, np.full(4, 1 / 4), (4, 2)) / 8
    return MDP.from_arrays(T, random.integers(-8, 4, (4, 2, 4)), gamma)


def _gridworld() -> Figure:
    m = load_model("gridworld", 0.9)
    found = solve(m, exact=True)
    return figures.grid_figure(m, (4, 4), found.values, found.policy)


def _q_learning() -> Figure:
    runs = {"decaying steps": {}, "constant step, α = 0.2": {"step_size": 0.2}}
    return figures.q_learning_figure(_random_model(0.7), 10**6, runs)


PLATES = {
    "2.2": Plate(
        "The break-even in γ",
        "What each loop is worth from the start. An impatient agent takes 1 now, and a patient "
        "one waits a step for 2.",
        figures.break_even_figure,
    ),
    "5.5": Plate(
        "The error against the three bounds",
        "Value iteration from 0 on a random MDP with four states and two actions. The sooner a "
        "bound is known, the looser it is.",
        lambda: figures.bounds_figure(_random_model(0.8), 1e-2),
    ),
    "6.6c": Plate(
        "Decaying and constant steps",
        "Two seeded runs of Q-learning on a random MDP with four states and two actions. With a "
        "constant step the noise never averages out.",
        _q_learning,
    ),
    "L3": Plate(
        "The gridworld's values and arrows",
        "V* at γ = 0.9, with one optimal move from each cell. The two corners are the exits.",
        _gridworld,
    ),
}
"""By the id of the section that each stands in."""
