"""The discount, which most formats leave to the caller."""

from __future__ import annotations

from pybellman.errors import InputError
from pybellman.mdp.numbers import Number


def required(gamma: Number | None) -> Number:
    """The discount, or an error that asks for one."""
    if gamma is None:
        raise InputError("this model has no discount", hint="give one, as in --gamma 0.9")
    return gamma
