"""`certify`: bounds on any solver's answer, confirmed by the checker that Lean proves sound."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Rational

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from pybellman.errors import InputError
from pybellman.lean.certificate.checker import Checker
from pybellman.lean.certificate.encoding import Layout, encode
from pybellman.lean.certificate.evidence import Evidence, Search, choices_of
from pybellman.lean.certificate.rationals import Rationals
from pybellman.lean.storage import Progress
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table, fast_rational, objects
from pybellman.mdp.policies import pairs_of, value_function


@dataclass(frozen=True)
class Certificate:
    """What the checker accepted. A bound that it did not accept is infinite."""

    certified: bool
    """The checker accepted both bounds, and `error_bound` meets the tolerance."""
    error_bound: float = math.inf
    """No value is further than this from V*."""
    loss_bound: float | None = None
    """If a policy was given, it earns at most this much less than V* from any state."""
    reason: str | None = None
    """Why the answer is not certified."""

    def __bool__(self) -> bool:
        return self.certified


def certify(
    m: MDP,
    values: ArrayLike,
    policy: ArrayLike | None = None,
    *,
    tol: float = 1e-6,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Certificate:
    """Have Lean's checker confirm that `values` are within `tol` of V*, and bound a policy's loss.

    The values may come from any solver. Floats count as the binary numbers that they are, and
    fractions and text as exact. With `tol=0` they must be V* itself. `policy` has an action for
    each state. The checker gets `timeout` seconds. A model with γ = 1 is never certified.

    >>> m = MDP.from_arrays([[[0, 1]], [[1, 0]]], [[0], [1]], gamma=0.9)
    >>> certify(m, ["90/19", "100/19"], tol=0).certified, certify(m, [4.7, 5.3]).reason
    (True, 'the least error bound that the checker confirmed is 0.0369, above the tolerance 1e-06')
    """
    if not 0 <= tol < math.inf:
        raise InputError(f"the tolerance must be 0 or a positive number, not {tol}")
    given = _exact_values(m, values)
    pairs = None if policy is None else pairs_of(m, policy)

    def refused(reason: str) -> Certificate:
        return Certificate(False, math.inf, None if pairs is None else math.inf, reason)

    if m.gamma == 1:
        return refused("certificates need a discount below 1")
    checker = Checker(timeout, progress)
    found = _find(m, given, pairs, tol)
    if not found:
        return refused("found no evidence for these values, with floats or with fractions")
    model = Layout.of(m)
    stated = Rationals.of(given.tolist()) if given.dtype == object else Rationals.binary(given)
    for evidence in found:
        if objection := checker.objection(encode(model, stated, evidence)):
            return refused(objection)
    error, loss = found[0].error_bound, None if pairs is None else found[-1].loss_bound
    if error <= tol:
        return Certificate(True, error, loss)
    shown = f"{error * 1.001:.3g}"
    reason = f"the least error bound that the checker confirmed is {shown}, above the tolerance"
    return Certificate(False, error, loss, f"{reason} {tol:g}")


def _find(m: MDP, values: Table, pairs: Table | None, tol: float) -> list[Evidence]:
    """Evidence for the values and, if that is about another policy, for the given one."""
    with np.errstate(all="ignore"):
        search = Search(m, values, tol)
        first = search.for_values(pairs)
        if not first or pairs is None or np.array_equal(first.choices, choices_of(m, pairs)):
            return [first] if first else []
        second = search.for_policy(pairs)
    return [first, second] if second else []


def _exact_values(m: MDP, values: ArrayLike) -> Table:
    """The values as floats if all are floats, and otherwise as gmpy2 rationals."""
    given = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    if given.dtype.kind == "f" and given.dtype.itemsize <= 8:
        value_function(m, given.astype(np.float64), exact=False)
        return given.astype(np.float64)
    entries = given.reshape(-1).tolist()
    # A fraction is valid even if it is too small or too large for a float.
    checked = objects([0 if isinstance(x, Rational) else x for x in entries])
    value_function(m, checked.reshape(given.shape), exact=False)
    if all(isinstance(x, float) for x in entries):
        return np.array(entries, np.float64)
    binary = float | np.floating
    return objects(
        [mpq(*x.as_integer_ratio()) if isinstance(x, binary) else fast_rational(x) for x in entries]
    )
