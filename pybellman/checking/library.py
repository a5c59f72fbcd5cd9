"""Results that are already proved in Lean, and that users' claims may lean on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from pybellman.claims.claim import Claim
from pybellman.claims.equivalence import same


@dataclass(frozen=True)
class Theorem:
    """A claim, and the theorems of the Lean library that prove it."""

    claim: Claim
    lean: tuple[str, ...] = ()


class Library(Mapping[str, Claim]):
    """Claims by name. They are loaded at first use, which most checks never reach."""

    def __init__(self, load: Callable[[], Sequence[Theorem]] = tuple) -> None:
        self._load = load

    @cached_property
    def theorems(self) -> dict[str, Theorem]:
        """Each theorem by its claim's name."""
        return {theorem.claim.name: theorem for theorem in self._load()}

    def lemmas(self) -> list[Claim]:
        """The claims about every MDP."""
        return [claim for claim in self.values() if not claim.example]

    def before(self, claim: Claim) -> list[Claim]:
        """The results above the first that has this claim's name or says the same."""
        return list(takewhile(lambda x: x.name != claim.name and not same(x, claim), self.values()))

    def __getitem__(self, name: str) -> Claim:
        return self.theorems[name].claim

    def __iter__(self) -> Iterator[str]:
        return iter(self.theorems)

    def __len__(self) -> int:
        return len(self.theorems)
