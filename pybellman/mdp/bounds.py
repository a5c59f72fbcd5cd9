"""How far an iterate can be from V*, rounding included.

Let W = B V, and let W − V lie between `low` and `high`. Then, with c = γ / (1 − γ),

    W + c · low  ≤  V_π  ≤  V*  ≤  W + c · high

for a policy π that is greedy for V. The middle of that range is the answer. If the model can end,
its ending is a state that can't be shifted, and the answer is W with the a posteriori bound
c ‖W − V‖. Either way, a backup that is off by η adds η / (1 − γ).
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from pybellman.mdp.numbers import UNIT, Floats, Table
from pybellman.mdp.system import System, norm


@dataclass(frozen=True)
class Bound:
    """What one backup shows: W + `shift` is within `error` of V*."""

    shift: float
    truncation: float
    """The part of the error that more iterations would remove."""
    rounding: float

    @classmethod
    def of(cls, system: System, low: float, high: float, size: float, centre: bool) -> Bound:
        """The bound from the range of W − V and the norm of V. `centre` allows a shift."""
        ratio, step = system.gamma / system.leak, max(high, -low)
        middle, radius = ((low + high) / 2, (high - low) / 2) if centre else (0.0, step)
        rounding = system.noise(size, size + step) / system.leak + 10 * UNIT * ratio * step
        return cls(ratio * middle, ratio * radius, rounding + centre * UNIT * (size + step))

    @property
    def error(self) -> float:
        error = (self.truncation + self.rounding) * (1 + 16 * UNIT)
        return math.inf if math.isnan(error) else float(error)

    def changes(self, system: System, target: float) -> tuple[float, float]:
        """The present size of B V − V, and one that is small enough to be `settled`."""
        scale = system.leak / system.gamma
        return self.truncation * scale, 0.8 * max(target - self.rounding, self.rounding / 4) * scale

    def settled(self, target: float) -> bool:
        """Whether the target is met, or more iterations would be of little use."""
        return self.error <= target or not self.truncation > self.rounding / 4


@dataclass(frozen=True, eq=False)
class Estimate:
    """Values within `error` of V*, and a policy, as pairs, that loses at most twice that."""

    values: Floats
    policy: Table
    error: float
    method: str
    iterations: int

    def added_to(self, base: Floats) -> Estimate:
        """The estimate of `base + values`. The sum's rounding is found exactly, as Knuth does."""
        total = base + self.values
        part = total - base
        lost = norm((base - (total - part)) + (self.values - part))
        error = float((self.error + lost) * (1 + 4 * UNIT))
        return replace(self, values=total, error=error if np.isfinite(error) else math.inf)


class Progress:
    """Notices when an error has stopped falling."""

    def __init__(self) -> None:
        self.least = math.inf
        self.idle = 0
        """The number of rounds since the error last fell by a tenth."""

    def stalled(self, bound: Bound) -> bool:
        """Take in a round's bound. True if rounding is what holds it up."""
        self.idle += 1
        if bound.error < 0.9 * self.least:
            self.least, self.idle = bound.error, 0
        return self.idle > 8 and bound.truncation < 100 * bound.rounding
