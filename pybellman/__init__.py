"""The proof checker companion for the theory of finite Markov decision processes.

Each name here is imported at first use, so that `import pybellman` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybellman.api import check as check
    from pybellman.checking.verdict import Verdict as Verdict
    from pybellman.errors import InputError as InputError

_HOMES = {
    "check": "pybellman.api",
    "Verdict": "pybellman.checking.verdict",
    "InputError": "pybellman.errors",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pybellman' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
