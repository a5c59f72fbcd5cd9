"""The tactic `linear`: each law of its normal form, and what it must leave unproved."""

import pytest

from pybellman.lean.pieces import audit_pieces, header
from pybellman.lean.workspace import Workspace

CONTEXT = """{K S A : Type} [OrderedField K] [Complete K] [Fintype S] [Nonempty S] [DecidableEq S]
    [Fintype A] [Nonempty A] [DecidableEq A] (M : MDP K S A) [M.IsDiscounted] (V W : S → K)
    (X : S → S → K) (π Q : S → A → K) (hπ : IsPolicy π) (d : S → A) (s u : S) (a : A) (x y : K)
    (m n : Nat)"""

TRUE = """
(x + y) ^ 2 / 4 - x * y = ((x - y) / 2) ^ 2
x / (2 - 1 / 2) = 2 * x / 3 ∧ x / (y + 1) = 1 / (1 + y) * x
∑ t, (x * V t + W t * y) = y * ∑ t, W t + (∑ t, V t) * x
∑ t, W t * ∑ b, π t b * ∑ r, V r * M.T t b r = ∑ b, ∑ r, ∑ t, M.T t b r * π t b * V r * W t
∑ t, (∑ r, X t r) ^ 2 = ∑ r, ∑ q, ∑ t, X t q * X t r
∑ b, ∑ t, π s b * M.T s b t * x = x
∑ t, (if s = t then V t else 0) = V s ∧ ∑ b, ofDet d s b * Q s b = Q s (d s)
(ofDet d s a : K) * ofDet d s a = ofDet d s a
(0 : K) < ofDet d s a ↔ d s = a
M.bellmanPolicy π (fun t => V t + x) s = M.bellmanPolicy π V s + M.γ * x
M.qvalue π s a = ∑ t, M.T s a t * (M.γ * M.value π t + M.R s a t)
{ M with γ := x }.lookahead V s a = ∑ t, M.T s a t * M.R s a t + x * ∑ t, V t * M.T s a t
‖V - W‖ = ⨆ t, |W t - V t| ∧ dist V W = ‖W - V‖
span V = (⨆ t, V t) + ⨆ t, -V t
max x y + min x y = x + y ∧ min x y ≤ x ∧ |x + y| ≤ |x| + |y| ∧ |(-3 / 2 : K)| = 3 / 2
x ^ (n + 2 + m) = x * x ^ m * x ^ (n + 1) ∧ x ^ (n + 1 - 1) = x ^ n
M.bellman^[1 + n] V = M.bellman ((fun U => M.bellman U)^[n] V) ∧ M.bellman^[0] V = V
partialSum (fun k => x ^ k) (n + 1) = x ^ n + partialSum (x ^ ·) n
0 ≤ M.γ ^ n * ‖V‖ + x ^ 2 + ∑ t, M.T s a t * M.occupancy π s t * |V t|
IsPolicy (ofDet d : S → A → K) ∧ IsKernel M.T
(V ≤ W ↔ ∀ t, 0 ≤ W t - V t) ∧ (V ≠ W ↔ ∃ t, W t ≠ V t)
(if x < y then x else y) ≤ x
x ≠ y → x ≤ y → x < y
n + 1 ≤ m → n < m
M.γ < 2
"""

FALSE = """
∑ t, ∑ r, X t r * V r = ∑ t, ∑ r, X t r * V t
(⨆ t, ⨆ r, X t r + V t) = ⨆ t, ⨆ r, X t r + V r
(⨆ t, |V t|) = ∑ t, |V t|
∑ b, Q s b * x = x
∑ t, M.T t a t = 1
x / x = 1
((m - n : Nat) : K) = m - n
0 ≤ x ^ n
V s = V u
x ≤ y → x < y
"""

CASES = {x: cases is TRUE for cases in (TRUE, FALSE) for x in cases.strip().splitlines()}


@pytest.fixture(scope="module")
def verdicts():
    pieces = {"": header(["Tools.Replay"])}
    for i, case in enumerate(CASES):
        pieces[f"case{i}"] = f"theorem case{i} {CONTEXT} :\n    {case} := by\n  linear []\n"
    errors, audit = audit_pieces(pieces, Workspace(), None)
    names = list(pieces)[1:]
    return {case: (errors[n], audit.faults_of(n)) for case, n in zip(CASES, names, strict=True)}


@pytest.mark.parametrize("case", [case for case, true in CASES.items() if true])
def test_it_proves(verdicts, case):
    assert verdicts[case] == ([], ())


@pytest.mark.parametrize("case", [case for case, true in CASES.items() if not true])
def test_it_gives_up_before_the_kernel_has_to_object(verdicts, case):
    (error,), faults = verdicts[case]
    assert "does not follow" in error.text
    assert faults
