"""Section 7: inverses and Neumann series, in exact arithmetic."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from pybellman.course.experiments import Trial, experiment
from pybellman.course.experiments.models import with_policies, word
from pybellman.strategies import Table, mdps

_TERMS = 6
_CASES = 30


@experiment
def neumann_tails(trial: Trial) -> str:
    """The series of a matrix with entries of either sign tends to the inverse of I − X."""
    models = trial.draw(mdps(), _CASES)
    for m in models:
        signs = trial.rng.choice([-1, 1], (m.states, m.states)).astype(object)
        _summed_inverse(trial, m.gamma * signs * m.T[:, 0])
    return f"{len(models)} matrices"


@experiment
def inverse_gives_value(trial: Trial) -> str:
    """I − γP has an inverse, which is the sum of the series and takes the rewards to V_π."""
    cases = trial.draw(with_policies(mdps()), _CASES)
    for m, pi in cases:
        chances = pi[:, :, None] * m.T
        inverse = _summed_inverse(trial, m.gamma * chances.sum(axis=1))
        closed_form = inverse @ (chances * m.R).sum(axis=(1, 2))
        trial.require((closed_form == word("value", m, pi=pi)).all(), "the formula is not V_π", m)
    return f"{len(cases)} inverses"


def _summed_inverse(trial: Trial, X: Table) -> Table:
    """The inverse of I − X, after checking that n terms leave at most ‖X‖ⁿ / (1 − ‖X‖) of it."""
    power, size = np.eye(len(X), dtype=object), _row_norm(X)
    case = X.astype(str).tolist()
    matrix = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in power - X])
    trial.require(matrix.det() != 0, "I − X is singular", case)
    rows = matrix.inv().tolist()
    tail = inverse = np.array([[Fraction(int(x.p), int(x.q)) for x in row] for row in rows])
    for n in range(1, _TERMS + 1):
        tail, power = tail - power, X @ power
        trial.require(_row_norm(tail) <= size**n / (1 - size), "the series is too slow", case)
    return inverse


def _row_norm(X: Table) -> Fraction:
    return Fraction(abs(X).sum(axis=1).max())
