"""The types of the claim language."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Sort(Enum):
    """What a scalar is, or what a table holds."""

    REAL = "Real"
    NAT = "Nat"
    BOOL = "Bool"
    STATE = "State"
    ACTION = "Action"
    MODEL = "Model"


@dataclass(frozen=True)
class Type:
    """A scalar of some sort, or a table of them indexed by states and actions.

    A `stochastic` table is a probability distribution along its last axis. Only variables have
    such types; a computed table that is used as one gives rise to a side condition.
    """

    sort: Sort
    axes: tuple[Sort, ...] = ()
    stochastic: bool = False

    @property
    def plain(self) -> Type:
        """The same shape, with no promise about the entries."""
        return Type(self.sort, self.axes)

    @property
    def entry(self) -> Type:
        """The type of one entry."""
        return Type(self.sort)

    def __str__(self) -> str:
        for name, known in PARAMETER_TYPES.items():
            if known == self:
                return name
        if not self.axes:
            return self.sort.value
        return "table over " + " × ".join(axis.value[0] for axis in self.axes)


_S, _A = Sort.STATE, Sort.ACTION

REAL = Type(Sort.REAL)
NAT = Type(Sort.NAT)
BOOL = Type(Sort.BOOL)
STATE = Type(_S)
ACTION = Type(_A)
MODEL = Type(Sort.MODEL)
VALUE = Type(Sort.REAL, (_S,))
QVALUE = Type(Sort.REAL, (_S, _A))
ACTION_FN = Type(Sort.REAL, (_A,))
MATRIX = Type(Sort.REAL, (_S, _S))
REWARD = Type(Sort.REAL, (_S, _A, _S))
DIST = Type(Sort.REAL, (_S,), stochastic=True)
POLICY = Type(Sort.REAL, (_S, _A), stochastic=True)
KERNEL = Type(Sort.REAL, (_S, _A, _S), stochastic=True)
DET_POLICY = Type(_A, (_S,))

PARAMETER_TYPES = {
    "Real": REAL,
    "Nat": NAT,
    "State": STATE,
    "Action": ACTION,
    "Value": VALUE,
    "QValue": QVALUE,
    "ActionFn": ACTION_FN,
    "Matrix": MATRIX,
    "Policy": POLICY,
    "DetPolicy": DET_POLICY,
    "Dist": DIST,
    "Kernel": KERNEL,
    "Reward": REWARD,
}
