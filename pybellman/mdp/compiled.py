"""Decides when a loop is worth compiling.

Loading numba takes about half a second, and a kernel's first compilation some seconds more. So a
process does without until it has spent, or is about to spend, about as long in slower code. A
kernel is a plain Python function, which is interpreted until then. If something else has
loaded numba, and the kernels are stored, there is nothing to wait for.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

_F = TypeVar("_F", bound=Callable[..., Any])

PATIENCE = 0.4
"""The seconds that a process spends in slower code before it loads numba."""

_INTERPRETED_STEP = 5e-7
_spent = 0.0


def worthwhile(seconds: float) -> bool:
    """Whether to use compiled code for work that takes about this long without it."""
    global _spent  # noqa: PLW0603
    _spent += seconds
    return _spent > PATIENCE or ("numba" in sys.modules and _stored())


@cache
def _stored() -> bool:
    """Whether an earlier process has compiled the solver, so that it needs only loading."""
    from pybellman.mdp.sweeps import backup

    folder = _jit(backup).stats.cache_path
    return folder is not None and any(Path(folder).glob("sweeps.backup*"))


def suited(kernel: _F, steps: int) -> _F:
    """A kernel, compiled if that is worthwhile for a job of this many simple steps."""
    return jit(kernel) if worthwhile(steps * _INTERPRETED_STEP) else kernel


def jit(kernel: _F) -> _F:
    """A kernel's compiled form. It may call the private functions in its module."""
    return cast("_F", _jit(kernel))


@cache
def _jit(kernel: Callable[..., Any]) -> Any:
    import numba

    _register_helpers(kernel.__module__)
    try:
        return numba.njit(kernel, cache=True, **_OPTIONS)
    except RuntimeError:  # nowhere to keep the compiled code
        return numba.njit(kernel, **_OPTIONS)


# The rounding bounds hold for sums in any order, and for fused multiply-adds.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}


@cache
def _register(helper: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True, **_OPTIONS)(helper)


def _register_helpers(module: str) -> None:
    for name, member in vars(sys.modules[module]).items():
        if name.startswith("_") and isinstance(member, FunctionType):
            _register(member)
