"""Figures of models and algorithms, as Matplotlib `Figure`s. None needs a display."""

from __future__ import annotations

import io
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pybellman.errors import InputError, Location
from pybellman.mdp.algorithms import evaluate_policy, q_values, value_iteration_steps
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table
from pybellman.mdp.qlearning import q_learning_steps
from pybellman.mdp.readers import load_model
from pybellman.mdp.solving import closest

_MOST_SWEEPS = 2000
_SMALLEST_ERROR = 1e-9
_LABELLED_CELLS = 150
_ARROWED_CELLS = 2500


def _axes(title: str, size: tuple[float, float] = (6.4, 4.0)) -> tuple[Figure, Axes]:
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot(title=title)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def bounds_figure(m: MDP, tol: float = 1e-6) -> Figure:
    """Value iteration's error from V₀ = 0, against the three bounds of section 5."""
    if m.gamma == 1:
        raise InputError("the bounds need a discount below 1", hint="give one, as in --gamma 0.9")
    gamma, optimal = float(m.gamma), closest(m, tol / 100).values
    errors, changes = [], []
    for step in islice(value_iteration_steps(m), 1, _MOST_SWEEPS):
        errors.append(np.abs(step.values - optimal).max())
        changes.append(step.change)
        if gamma * step.change <= (1 - gamma) * tol:
            break
    n = np.arange(1, len(errors) + 1)
    decay, largest = gamma**n / (1 - gamma), np.abs(m.rewards.floats).max()
    curves = {
        "upfront: γⁿ Rmax / (1 − γ)": (decay * largest, ":"),
        "a priori: γⁿ ‖V₁ − V₀‖ / (1 − γ)": (decay * changes[0], "-."),
        "a posteriori: γ ‖Vₙ − Vₙ₋₁‖ / (1 − γ)": (gamma / (1 - gamma) * np.array(changes), "--"),
        "error: ‖Vₙ − V*‖": (np.array(errors), "-"),
    }
    figure, axes = _axes(f"Value iteration, γ = {gamma:g}")
    for label, (curve, dashes) in curves.items():
        axes.plot(n, curve, dashes, label=label, marker="." if len(n) < 30 else None)
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.set_yscale("symlog", linthresh=tol)
    axes.set(xlabel="sweep n", ylim=(0, 3 * max(decay[0] * largest, tol)))
    axes.legend(frameon=False, loc="lower left")
    return figure


def q_learning_figure(m: MDP, steps: int, runs: Mapping[str, Mapping[str, Any]]) -> Figure:
    """‖Q − Q*‖ along some named runs, each with its options for `q_learning_steps`."""
    optimal = q_values(m, closest(m, _SMALLEST_ERROR).values)
    available = np.isfinite(optimal)
    counts = np.unique(np.geomspace(1, steps, 200).round().astype(int))
    figure, axes = _axes(f"Q-learning, γ = {float(m.gamma):g}")
    for label, options in runs.items():
        tables = (seen.Q for seen in q_learning_steps(m, counts.tolist(), **options))
        errors = [np.abs(Q[available] - optimal[available]).max() for Q in tables]
        axes.plot(counts, np.maximum(errors, _SMALLEST_ERROR), label=label)
    axes.set(xlabel="updates", ylabel="‖Q − Q*‖", xscale="log", yscale="log")
    axes.legend(frameon=False)
    return figure


def break_even_figure() -> Figure:
    """The values of section 2's two loops from the start, as γ varies."""
    m, discounts = load_model("two_loops", 0.5), np.arange(1, 43) / 50
    figure, axes = _axes("Two loops")
    for action, label in enumerate(("left: 1 / (1 − γ²)", "right: 2γ / (1 − γ²)")):
        policy = [action] * m.num_states
        values = [evaluate_policy(m.with_gamma(gamma), policy)[0] for gamma in discounts.tolist()]
        axes.plot(discounts, values, ("-", "--")[action], label=label)
    tie = float(m.gamma), float(evaluate_policy(m, policy)[0])
    axes.plot(*tie, "o")
    axes.annotate("γ = 1/2", tie, (0, 12), textcoords="offset points", ha="center")
    axes.set(xlabel="γ", ylabel="value of the start", xlim=(0, None), ylim=(0, None))
    axes.legend(frameon=False)
    return figure


def grid_figure(m: MDP, shape: tuple[int, int], values: Table, policy: Table | None) -> Figure:
    """Values as colours and a policy as arrows, on a grid that has the states in rows."""
    rows, columns = shape
    if rows * columns != m.num_states:
        raise InputError(f"a {rows}×{columns} grid can't show {m.num_states} states")
    names = [str(name) for name in m.states]
    numbered = set(names) == set(map(str, range(m.num_states)))
    cell = np.array(names, dtype=int) if numbered else np.arange(m.num_states)
    y, x = np.divmod(cell, columns)
    heights = np.zeros(shape)
    heights[y, x] = values.astype(float)
    figure, axes = _axes(f"Values, γ = {float(m.gamma):g}", (5.6, min(6, 1.2 + 4 * rows / columns)))
    image = axes.imshow(heights, cmap=colormaps["viridis"])
    axes.set(xticks=[], yticks=[], frame_on=False)
    figure.colorbar(image, shrink=0.8)
    ink = np.where(np.asarray(image.norm(heights[y, x])) > 0.55, "black", "white")
    labelled = m.num_states <= _LABELLED_CELLS
    for s in range(m.num_states) if labelled else ():
        text, size = f"{heights[y[s], x[s]]:.3g}".replace("-", "−"), min(11, 80 / columns)
        axes.text(x[s], y[s] + 0.28, text, color=ink[s], size=size, ha="center", va="center")
    if policy is not None and m.num_states <= _ARROWED_CELLS:
        across, down, moving = _directions(m, x, y)
        shown = moving & (policy >= 0)
        arrows = x[shown], y[shown] - 0.12 * labelled, across[policy[shown]], down[policy[shown]]
        axes.quiver(
            *arrows, color=ink[shown], angles="xy", scale_units="xy", scale=2.5, pivot="mid"
        )
    return figure


def _directions(m: MDP, x: Table, y: Table) -> tuple[Table, Table, Table]:
    """Each action's arrow, from how it moves to adjacent cells, and which states can be left."""
    source, action = m.pair_state[m.outcome_pair], m.pair_action[m.outcome_pair]
    target = np.where(m.next_state < m.num_states, m.next_state, source)
    dx, dy = x[target] - x[source], y[target] - y[source]
    weight = m.probability * (np.abs(dx) + np.abs(dy) == 1)
    across, down = (np.bincount(action, weight * d, m.num_actions) for d in (dx, dy))
    sideways = np.abs(across) > np.abs(down)
    moving = np.bincount(source, source != target, m.num_states) > 0
    return np.sign(across) * sideways, np.sign(down) * ~sideways, moving


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure in the format of the file's suffix. An existing file is never replaced."""
    picture = io.BytesIO()
    try:
        figure.savefig(picture, format=path.suffix[1:].lower() or "?", dpi=150)
    except ValueError:
        raise InputError("a plot must be a .png, .svg or .pdf file", Location(str(path))) from None
    with path.open("xb") as file:
        file.write(picture.getvalue())
