"""Turns users' arrays and columns into a valid `MDP`, or says what is wrong with them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pybellman.mdp.model import MDP, MOST_OUTCOMES, ModelError, Names
from pybellman.mdp.numbers import INPUT_ERROR, Flags, Floats, Numbers, Table, expectation, row_error
from pybellman.mdp.transitions import Matrix, Outcomes, list_entries

_AXIS_HINT = "index it [state, action, next state]: T.transpose(1, 0, 2) does that"


@dataclass
class _Draft:
    """A model in the layout of `MDP`, not yet checked. It may have outcomes of probability 0."""

    states: Names
    actions: Names
    pairs: Table | None
    """Each pair as `s * A + a`, unless every state has every action."""
    first_outcome: Table
    next_state: Table
    probabilities: Numbers
    rewards: Numbers
    rewards_by_outcome: bool
    rows: Table | None = None
    """Each outcome's row in the user's columns."""

    def error(self, pair: int, cause: str, outcome: int, hint: str | None = None) -> ModelError:
        s, a = divmod(int(pair if self.pairs is None else self.pairs[pair]), len(self.actions))
        row = None if self.rows is None else int(self.rows[outcome])
        place = f"state {self.states[s]!r}, action {self.actions[a]!r}"
        return ModelError(f"{place}: {cause}", row, hint)

    def first(self, faulty: Flags) -> tuple[int, int]:
        """The faulty outcome that the user wrote first, and its pair."""
        outcomes = np.flatnonzero(faulty)
        outcome = outcomes[0 if self.rows is None else self.rows[outcomes].argmin()]
        return int(outcome), int(np.searchsorted(self.first_outcome, outcome, "right")) - 1


def from_arrays(
    T: ArrayLike,
    R: ArrayLike,
    gamma: Fraction,
    available: ArrayLike | None,
    states: Names | None,
    actions: Names | None,
) -> MDP:
    T, R = _array(T, "T"), _array(R, "R")
    if T.ndim != 3 or T.shape[0] != T.shape[2]:
        swapped = T.ndim == 3 and T.shape[1] == T.shape[2]
        cause = "which looks like the [a, s, t] order" if swapped else "but must be (S, A, S)"
        raise ModelError(f"T has shape {T.shape}, {cause}", hint=_AXIS_HINT if swapped else None)
    S, A, _ = T.shape
    if R.shape not in (T.shape, (S, A)):
        swapped = R.shape in ((A, S, S), (A, S))
        hint = "its first two axes look swapped: index it by state, then action"
        cause = f"R has shape {R.shape}, but must be {T.shape} or {(S, A)} to match T"
        raise ModelError(cause, hint=hint if swapped else None)
    names = _names(states, S, "states"), _names(actions, A, "actions")
    pairs = _pairs(available, S, A)
    by_outcome = R.ndim == 3
    T, R = T.reshape(S * A, S), R.reshape(S * A, -1)
    if pairs is not None:
        T, R = T[pairs], R[pairs]
    elif not by_outcome and (model := _dense(T, Numbers.of(R), gamma, *names)):
        return model

    listed = T != 0
    if by_outcome and R.dtype.kind == "f":
        listed |= ~np.isfinite(R)
    places, first_outcome, next_state = list_entries(listed)
    T, R = T.take(places), R.take(places) if by_outcome else R
    numbers = Numbers.of(T), Numbers.of(R)
    return _finish(_Draft(*names, pairs, first_outcome, next_state, *numbers, by_outcome), gamma)


def _dense(T: Table, r: Numbers, gamma: Fraction, states: Names, actions: Names) -> MDP | None:
    """The model as a matrix, if it is valid and that is the quicker form."""
    if T.dtype != np.float64 or T.size < 2048 or not np.isfinite(r.floats).all():
        return None
    sample = T[:: max(1, len(T) // 7)] != 0
    if np.count_nonzero(sample) < sample.size / 6:
        return None
    _limit(T.size)
    matrix, least, miss = Matrix.inspect(T)
    if not (least >= 0 and miss <= Numbers.row_tolerance):
        return None
    return MDP(
        states=states,
        actions=actions,
        gamma=gamma,
        first_pair=np.arange(0, len(T) + 1, len(actions), dtype=np.int32),
        transitions=matrix,
        rewards=r,
        rewards_by_outcome=False,
        reward=r.floats,
        width=len(states),
        row_error=row_error(miss, len(states)),
        reward_error=(1.01 * INPUT_ERROR, 0.0),
        uneven_actions=None,
    )


def from_sparse(
    P: Any,
    r: ArrayLike,
    gamma: Fraction,
    available: ArrayLike | None,
    states: Names | None,
    actions: Names | None,
) -> MDP:
    if not hasattr(P, "tocsr") or P.ndim != 2:
        cause = f"P must be a SciPy sparse matrix, not {type(P).__name__}"
        raise ModelError(cause, hint="MDP.from_arrays takes dense arrays")
    r = _array(r, "r")
    S = P.shape[1]
    A = P.shape[0] // max(S, 1)
    if P.shape[0] != S * A:
        raise ModelError(f"P has shape {P.shape}, but must be (S * A, S), with row s * A + a")
    if r.shape not in ((S, A), (S * A,)):
        hint = "it looks like the [a, s] order; P's rows must be s * A + a, and r must be r[s, a]"
        cause = f"r has shape {r.shape}, but must be {(S, A)} to match P"
        raise ModelError(cause, hint=hint if r.shape == (A, S) else None)
    names = _names(states, S, "states"), _names(actions, A, "actions")
    pairs = _pairs(available, S, A)
    P, r = P.tocsr(), r.reshape(-1)
    if pairs is not None:
        P, r = P[pairs], r[pairs]
    _limit(P.nnz)
    next_state = P.indices[: P.nnz].astype(np.int32)
    if P.nnz and next_state.view(np.uint32).max() >= S:
        raise ModelError(f"P has a column index outside 0 to {S - 1}")
    numbers = Numbers.of(P.data[: P.nnz]), Numbers.of(r)
    draft = _Draft(*names, pairs, P.indptr, next_state, *numbers, False)
    return _finish(draft, gamma, P @ np.ones(S) if P.dtype == np.float64 else None)


def from_outcomes(
    state: ArrayLike,
    action: ArrayLike,
    next_state: ArrayLike,
    probability: Numbers | ArrayLike,
    reward: Numbers | ArrayLike,
    done: ArrayLike | None,
    gamma: Fraction,
    states: Names,
    actions: Names,
) -> MDP:
    if not np.size(state):
        raise ModelError("the model has no outcomes")
    S, A = len(states), len(actions)
    s, a = _codes(state, S, "state"), _codes(action, A, "action")
    t = _codes(next_state, S, "next_state")
    p, r = (x if isinstance(x, Numbers) else Numbers.of(x) for x in (probability, reward))
    ends = np.zeros(len(s), bool) if done is None else np.asarray(done, dtype=bool)
    if any(column.shape != s.shape for column in (a, t, p.floats, r.floats, ends)):
        raise ModelError("the columns of outcomes differ in length")
    keys = s * A + a
    rows = np.argsort(keys, kind="stable")
    keys = keys[rows]
    first_outcome = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
    pairs = None if len(first_outcome) - 1 == S * A else keys[first_outcome[:-1]]
    targets = np.where(ends, S, t).astype(np.int32)[rows]
    names = _names(states, S, "states"), _names(actions, A, "actions")
    draft = _Draft(*names, pairs, first_outcome, targets, p.take(rows), r.take(rows), True, rows)
    return _finish(draft, gamma)


def _finish(draft: _Draft, gamma: Fraction, sums: Floats | None = None) -> MDP:
    """Check a draft's numbers, and work out what the solvers need to know about them."""
    _limit(len(draft.next_state))
    has_zeros = _check_entries(draft)
    miss = _check_sums(draft, sums)
    p, rewards, next_state = draft.probabilities, draft.rewards, draft.next_state
    first_outcome = draft.first_outcome.astype(np.int32)
    if has_zeros:
        kept = np.flatnonzero(p.floats)
        first_outcome = np.searchsorted(kept, first_outcome).astype(np.int32)
        p, next_state = p.take(kept), next_state[kept]
        rewards = rewards.take(kept) if draft.rewards_by_outcome else rewards

    width = int((first_outcome[1:] - first_outcome[:-1]).max())
    reward, reward_error = rewards.floats, (1.01 * INPUT_ERROR, 0.0)
    if draft.rewards_by_outcome:
        reward, reward_error = expectation(p.floats, reward, first_outcome, row_error(miss, width))

    S, A = len(draft.states), len(draft.actions)
    if draft.pairs is None:
        first_pair, uneven_actions = np.arange(0, S * A + 1, A, dtype=np.int32), None
    else:
        first_pair = np.searchsorted(draft.pairs, np.arange(S + 1) * A).astype(np.int32)
        uneven_actions = (draft.pairs % A).astype(np.int32)
    return MDP(
        states=draft.states,
        actions=draft.actions,
        gamma=gamma,
        first_pair=first_pair,
        transitions=Outcomes(first_outcome, next_state, p),
        rewards=rewards,
        rewards_by_outcome=draft.rewards_by_outcome,
        reward=reward,
        width=width,
        row_error=row_error(miss, width),
        reward_error=reward_error,
        uneven_actions=uneven_actions,
    )


def _check_entries(draft: _Draft) -> bool:
    """Refuse what can be no probability or reward. Says whether some probability is 0."""
    p, r = draft.probabilities, draft.rewards
    least = p.floats.min(initial=1)
    if not least >= 0:
        outcome, pair = draft.first(~(p.floats >= 0))
        fault = "negative" if p.floats[outcome] < 0 else "not a number"
        raise draft.error(pair, f"the probability {p.written(outcome)} is {fault}", outcome)
    finite = np.isfinite(r.floats)
    if not finite.all():
        if draft.rewards_by_outcome:
            entry, pair = draft.first(~finite)
        else:
            entry = pair = int(finite.argmin())
        barred = r.floats[entry] == -np.inf
        hint = "to bar an action, leave out its rows or pass `available`" if barred else None
        cause = f"the reward {r.written(entry)} is not a finite number"
        raise draft.error(pair, cause, entry, hint)
    return bool(least == 0)


def _check_sums(draft: _Draft, sums: Floats | None) -> float:
    """Refuse probabilities that don't sum to 1 up to rounding. Gives the widest miss."""
    p, starts = draft.probabilities, draft.first_outcome
    if sums is None:
        filled = starts[1:] > starts[:-1]
        sums = np.zeros(len(filled))
        sums[filled] = np.add.reduceat(p.floats, starts[:-1][filled])
    miss = float(max(sums.max() - 1, 1 - sums.min()))
    allowed = p.row_tolerance * (1 + 1e-6)
    if miss <= allowed:
        return miss
    faulty = np.flatnonzero(~(np.abs(sums - 1) <= allowed))
    pair = faulty[0 if draft.rows is None else draft.rows[starts[faulty]].argmin()]
    total = sums[pair]
    hint = None
    if abs(total - 1) < 0.02:
        hint = "write fractions such as 1/3, or give at least nine decimal places"
    elif abs(total - 100) < 2:
        hint = "these look like percentages; divide them by 100"
    elif total == 0 and draft.rows is None:
        hint = "if the state lacks this action, pass `available`; if it absorbs, give it a loop"
    raise draft.error(pair, f"the probabilities sum to {total:.12g}, not 1", starts[pair], hint)


def _array(given: ArrayLike, name: str) -> Table:
    try:
        array = np.asarray(given)
    except ValueError:
        raise ModelError(f"{name} is not a rectangular array: its rows differ in length") from None
    if array.dtype.kind not in "biufOU":
        raise ModelError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def _names(given: Names | None, count: int, noun: str) -> Names:
    if not count:
        raise ModelError(f"the model has no {noun}")
    if given is None:
        return range(count)
    if len(given) != count:
        raise ModelError(f"the model has {count} {noun}, but {len(given)} are named")
    if isinstance(given, range):
        return given
    names: tuple[Any, ...] = tuple(given.tolist() if isinstance(given, np.ndarray) else given)
    if len(set(names)) < count:
        seen: set[object] = set()
        for name in names:
            if name in seen:
                raise ModelError(f"two {noun} are named {name!r}")
            seen.add(name)
    return names


def _pairs(available: ArrayLike | None, S: int, A: int) -> Table | None:
    if available is None:
        return None
    mask = _array(available, "available").astype(bool)
    if mask.shape != (S, A):
        raise ModelError(f"available has shape {mask.shape}, but must be {(S, A)}")
    if not mask.any():
        raise ModelError("no state has an action")
    return None if mask.all() else np.flatnonzero(mask)


def _codes(column: ArrayLike, count: int, name: str) -> Table:
    codes = _array(column, name)
    if codes.dtype.kind not in "iu" or codes.ndim != 1:
        raise ModelError(f"the {name} column must be a list of integers")
    outside = (codes < 0) | (codes >= count)
    if outside.any():
        row = int(outside.argmax())
        raise ModelError(f"{name} {codes[row]} is outside 0 to {count - 1}", row)
    return codes.astype(np.int64)


def _limit(outcomes: int) -> None:
    if outcomes > MOST_OUTCOMES:
        raise ModelError(f"the model has {outcomes:,} outcomes; the limit is {MOST_OUTCOMES:,}")
