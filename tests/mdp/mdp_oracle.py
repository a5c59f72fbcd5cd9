"""Small random models, and their right answers by trying every policy in fractions."""

import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from pybellman import MDP


@dataclass
class Plain:
    """`pairs[s][a]` lists `(next state or None, probability, reward)`. `pairs[s]` may be empty."""

    pairs: list

    def model(self, gamma):
        rows = [
            (s, a, t or 0, p, r, t is None)
            for s, actions in enumerate(self.pairs)
            for a, outcomes in actions.items()
            for t, p, r in outcomes
        ]
        columns = map(list, zip(*rows, strict=True))
        return MDP.from_outcomes(
            *columns, gamma=gamma, states=range(len(self.pairs)), actions=range(3)
        )

    def policies(self):
        return product(*(list(actions) or [-1] for actions in self.pairs))

    def value(self, policy, gamma):
        n = len(self.pairs)
        rows = [[Fraction(s == t) for t in range(n + 1)] for s in range(n)]
        for s, a in enumerate(policy):
            for t, p, r in self.pairs[s].get(a, []):
                rows[s][n] += p * r
                if t is not None:
                    rows[s][t] -= gamma * p
        for k, pivot in enumerate(rows):
            pivot[:] = [x / pivot[k] for x in pivot]
            for row in rows:
                if row is not pivot and (factor := row[k]):
                    row[:] = [x - factor * y for x, y in zip(row, pivot, strict=True)]
        return [row[n] for row in rows]

    def optimum(self, gamma):
        values = (self.value(policy, gamma) for policy in self.policies())
        return [max(column) for column in zip(*values, strict=True)]


def plain(seed, most=4, scale=1, rewards=(-3, -1, 0, 0, 1, 1, 2, 7)):
    """A model with uneven actions, ties, repeated outcomes and, half the time, endings."""
    rng = random.Random(seed)
    n, ends = rng.randint(1, most), rng.random() < 0.5
    targets = [*range(n), *[None] * ends]

    def outcomes():
        weights = [rng.choice([1, 1, 2, 5, 97]) for _ in range(rng.choice([1, 1, 2, 3]))]
        return [
            (rng.choice(targets), Fraction(w, sum(weights)), rng.choice(rewards) * Fraction(scale))
            for w in weights
        ]

    def actions(s):
        terminal = s and ends and rng.random() < 0.2
        return {} if terminal else {a: outcomes() for a in rng.sample(range(3), rng.randint(1, 3))}

    return Plain([actions(s) for s in range(n)])


def distance(values, truth):
    return max(abs(Fraction(x) - y) for x, y in zip(values, truth, strict=True))


def table(text, gamma):
    """A model from lines of `state action next_state probability reward`."""
    rows = [line.split() for line in text.split(";")]
    states = list(dict.fromkeys([row[0] for row in rows] + [row[2] for row in rows]))
    actions = list(dict.fromkeys(row[1] for row in rows))
    coded = [(states.index(s), actions.index(a), states.index(t), p, r) for s, a, t, p, r in rows]
    columns = map(list, zip(*coded, strict=True))
    return MDP.from_outcomes(*columns, gamma=gamma, states=states, actions=actions)
