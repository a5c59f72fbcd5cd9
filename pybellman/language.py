"""The words of the claim language, for editors and notebooks: `from pybellman.language import *`.

`pybellman check` ignores imports and never runs a claim. These names give completion and help, and
let a notebook define a claim to pass to `pybellman.check`. Python's own `abs`, `all`, `any`, `len`,
`max`, `min` and `sum` are words too.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeAlias

__all__ = [
    "A", "Action", "ActionFn", "B", "DetPolicy", "Dist", "Kernel", "Matrix", "N", "Nat", "Policy",
    "QValue", "Qstar", "R", "Real", "Reward", "Rmax", "S", "State", "T", "Value", "Vstar",
    "as_policy", "assume", "example", "gamma", "greedy", "implies", "is_distribution", "is_kernel",
    "is_policy", "iterate", "limit", "mdp", "norm", "occupancy", "q", "qvalue", "span", "table",
    "value", "γ",
]  # fmt: skip

# The checker has the typing rules, and gives better messages than an editor could.
Real: TypeAlias = Any
"""A real number."""
Nat: TypeAlias = Any
"""A natural number: 0, 1, 2, …"""
State: TypeAlias = Any
"""A state."""
Action: TypeAlias = Any
"""An action."""
Value: TypeAlias = Any
"""A real function of the state: `V[s]`."""
QValue: TypeAlias = Any
"""A real function of the state and the action: `Q[s, a]`."""
ActionFn: TypeAlias = Any
"""A real function of the action: `f[a]`."""
Matrix: TypeAlias = Any
"""A real function of two states: `X[s, t]`."""
Policy: TypeAlias = Any
"""A policy: `pi[s, a]` is a probability."""
DetPolicy: TypeAlias = Any
"""A deterministic policy: `pi[s]` is its action. It serves wherever a `Policy` does."""
Dist: TypeAlias = Any
"""A distribution over states: `mu[s]`."""
Kernel: TypeAlias = Any
"""Another transition kernel: `P[s, a, t]`."""
Reward: TypeAlias = Any
"""Another reward: `R2[s, a, t]`."""

S: Any = ...
"""The states: `for s in S`."""
A: Any = ...
"""The actions: `for a in A`."""
N: Any = ...
"""The natural numbers: `for n in N`."""
gamma: Real = ...
"""The discount, strictly between 0 and 1."""
γ: Real = ...
"""Another spelling of `gamma`."""
T: Kernel = ...
"""`T[s, a, t]` is the probability of going from s to t by a."""
R: Reward = ...
"""`R[s, a, t]` is the reward for going from s to t by a."""
Rmax: Real = ...
"""The largest absolute reward."""
Vstar: Value = ...
"""The optimal value function."""
Qstar: QValue = ...
"""The optimal action values."""


def _never_run() -> NoReturn:
    raise TypeError("a claim is never run; pass it to `pybellman.check`")


def assume(*hypotheses: Any) -> None:
    """Add hypotheses. They come before the first step."""
    _never_run()


def example(name: Any) -> None:
    """Make the claim about one of the course's MDPs, for every discount. It comes first."""
    _never_run()


def q(V: Value) -> QValue:
    """The lookahead: `q(V)[s, a]` is Σₜ T[s, a, t] · (R[s, a, t] + γ V[t])."""
    _never_run()


def B(V: Value | QValue, pi: Policy = ..., *, n: Nat = 1) -> Any:
    """The optimality operator or, with `pi`, that policy's operator; applied `n` times."""
    _never_run()


def value(pi: Policy) -> Value:
    """A policy's value function."""
    _never_run()


def qvalue(pi: Policy) -> QValue:
    """A policy's action values."""
    _never_run()


def greedy(pi: Policy, V: Value | QValue) -> bool:
    """Whether the policy gives weight only to maximising actions, however it breaks ties."""
    _never_run()


def occupancy(pi: Policy, s: State) -> Dist:
    """The discounted state distribution from `s`. It sums to 1."""
    _never_run()


def norm(X: Any) -> Real:
    """The largest absolute entry."""
    _never_run()


def span(X: Any) -> Real:
    """The largest entry minus the smallest."""
    _never_run()


def table(entries: Iterable[Any]) -> Any:
    """A function of a generator's indices: `table(V[s] ** 2 for s in S)`."""
    _never_run()


def mdp(*, T: Kernel = ..., R: Reward = ..., gamma: Real = ...) -> Any:
    """The model with parts replaced. The words are its attributes: `M.Vstar`, `M.B(V)`."""
    _never_run()


def implies(premise: Any, conclusion: Any) -> bool:
    """Whether the conclusion holds, or the premise doesn't."""
    _never_run()


def iterate(function: Callable[[Any], Any], start: Any, *, n: Nat) -> Any:
    """A function applied `n` times: `iterate(lambda X: B(X), V, n=k)`."""
    _never_run()


def limit(sequence: Iterable[Any]) -> Any:
    """A limit, alone on one side of `==`: `limit(B(V, n=k) for k in N) == Vstar`."""
    _never_run()


def as_policy(d: DetPolicy) -> Policy:
    """A deterministic policy as a table of probabilities."""
    _never_run()


def is_distribution(X: Value) -> bool:
    """Whether the entries are probabilities that sum to 1."""
    _never_run()


def is_policy(X: QValue) -> bool:
    """Whether each state's entries are a distribution over actions."""
    _never_run()


def is_kernel(X: Reward) -> bool:
    """Whether each state and action has a distribution over next states."""
    _never_run()
