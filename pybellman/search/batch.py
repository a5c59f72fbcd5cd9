"""The evaluator: a batch of same-sized MDPs with arguments, on which any term has a value.

Inside, every array has shape (probe, *axes, batch), where the first and last may be 1. The probe
axis gives derivatives. Every choice (a maximum, a sign, a comparison) is made at probe 0 and
imposed on the others, so they see the affine piece that is active at probe 0. A fixed point is
found by Newton's method on those pieces, which for a Bellman operator is policy iteration, and in
exact arithmetic it is returned only once the body maps it to itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from math import prod
from typing import Any, TypeAlias

import numpy as np

from pybellman.claims.terms import Term, Var
from pybellman.claims.types import Sort
from pybellman.search.arithmetic import (
    MAX_STEPS,
    Arithmetic,
    Array,
    Exact,
    decide,
    divide,
    solve,
)
from pybellman.search.effort import charge
from pybellman.search.graph import Edge, Node, lower

NATURALS = 8
"""How many a quantifier over all naturals tries. Without a witness, its truth is unknown."""

MORE_NATURALS = 64
"""How many it tries on a second look."""

_NEWTON_STEPS = 40
_PROBE = 2**40  # A long step makes the rounding error of a difference quotient vanish.

Values: TypeAlias = Mapping[Var, Array]


class Batch:
    """Each variable's values as an array of shape (*axes, batch), and a cache of results."""

    def __init__(
        self,
        arithmetic: Arithmetic,
        states: int,
        actions: int,
        values: Values,
        naturals: int = NATURALS,
    ) -> None:
        self.arithmetic = arithmetic = arithmetic.on(values)
        self.states = states
        self.actions = actions
        self.values = values
        self.naturals = naturals
        self.size = max((x.shape[-1] for x in values.values()), default=1)
        sizes = {Sort.STATE: states, Sort.ACTION: actions, Sort.NAT: naturals}
        self._scope = _Scope(arithmetic, sizes, {var: x[None] for var, x in values.items()})

    def __getitem__(self, term: Term) -> Array:
        """The term's value on each model, with shape (*axes, batch)."""
        return np.asarray(self._value(term, self._scope, 1)[0])

    def probe(self, terms: Iterable[Term], var: Var, points: Array) -> list[Array]:
        """Values at several points, listed along a first axis, on the piece active at the first."""
        scope = self._scope.bind({var: points})
        return [self._value(term, scope, len(points)) for term in terms]

    def _value(self, term: Term, scope: _Scope, probes: int) -> Array:
        with np.errstate(all="ignore"):
            result = scope.value(lower(term))
        shape = (probes, *result.shape[1:-1], self.size)
        return result if result.shape == shape else np.broadcast_to(result, shape)

    def replace(self, changes: Values) -> Batch:
        """The batch with other values for some variables. Results that don't use them are kept."""
        other = Batch(
            self.arithmetic, self.states, self.actions, {**self.values, **changes}, self.naturals
        )
        other._scope.cache.update(
            (node, x) for node, x in self._scope.cache.items() if node.free.isdisjoint(changes)
        )
        return other

    def take(self, which: Array) -> Batch:
        """The models at some positions."""
        values = {var: x[..., which] for var, x in self.values.items()}
        other = Batch(self.arithmetic, self.states, self.actions, values, self.naturals)
        for node, x in self._scope.cache.items():
            if node.op in ("fix", "iterate"):
                other._scope.cache[node] = x if x.shape[-1] == 1 else x[..., which]
        return other

    def using(self, arithmetic: Arithmetic) -> Batch:
        """The same numbers, compared in another way."""
        other = Batch(arithmetic, self.states, self.actions, self.values, self.naturals)
        other._scope.cache.update(x for x in self._scope.cache.items() if not x[0].is_truth)
        return other


class _Scope:
    """Values for some variables. A node is computed once, in the outermost scope that will do."""

    def __init__(
        self,
        arithmetic: Arithmetic,
        sizes: Mapping[Sort, int],
        values: Values,
        parent: _Scope | None = None,
    ) -> None:
        self.arithmetic = arithmetic
        self.sizes = sizes
        self.values = values
        self.parent = parent
        self.cache: dict[Node, Array] = {}

    def bind(self, values: Values) -> _Scope:
        return _Scope(self.arithmetic, self.sizes, values, self)

    def shape(self, axes: tuple[Sort, ...]) -> tuple[int, ...]:
        return tuple(self.sizes[axis] for axis in axes)

    def variable(self, var: Var) -> Array:
        if self.parent is None or var in self.values:
            return self.values[var]
        return self.parent.variable(var)

    def value(self, node: Node) -> Array:
        while self.parent is not None and node.free.isdisjoint(self.values):
            self = self.parent  # noqa: PLW0642
        result = self.cache.get(node)
        if result is None:
            result = self.cache[node] = self._compute(node)
            charge(result)
        return result

    def operand(self, edge: Edge) -> Array:
        return self.value(edge.node).transpose(edge.order)[edge.expand]

    def constant(self, value: Any, rank: int = 0) -> Array:
        return np.array(self.arithmetic.number(value), ndmin=rank + 2)

    def spread(self, node: Node, x: Array) -> Array:
        shape = (len(x), *self.shape(node.axes), x.shape[-1])
        return x if x.shape == shape else np.broadcast_to(x, shape)

    def _compute(self, node: Node) -> Array:
        data: Any = node.data
        if node.op == "fix":
            return self._fixed_point(node, *data)
        if node.op == "iterate":
            return self._iterate(node, *data)
        args = [self.operand(edge) for edge in node.edges]
        if node.op in _POINTWISE:
            return _POINTWISE[node.op](*args)
        match node.op:
            case "var":
                return self.variable(data)
            case "number":
                return self.constant(data)
            case "range":
                return self.arithmetic.array(np.arange(self.sizes[node.axes[0]]))[None, :, None]
            case "unknown":
                return np.zeros((1, 1))
            case "spread":
                return self.spread(node, args[0])
            case "div":
                return divide(self.arithmetic, *args)
            case "pow":
                return self.arithmetic.power(*args)
            case "compare":
                (relation, real), left, right = data, args[0][:1], args[1][:1]
                if real:
                    return self.arithmetic.compare(relation, left, right, node.has_fixed_point)
                return decide(relation, left, right)
            case "if":
                if not args[0].all():
                    self.arithmetic.give_up("a condition can't be decided")
                return np.where(args[0] > 0, args[1], args[2])
            case "take":
                return np.take_along_axis(args[0], args[1][:1].astype(np.intp), axis=1)[:, 0]
            case "dot":
                charge(args[0], len(args[1]) // 3)
                return np.asarray(np.einsum("pi...,pi...->p...", *args))
            case "reduce":
                return _reduce(data, args[0])
            case "unbounded":
                return self._unbounded(data, *args)
        raise AssertionError(node.op)

    def _unbounded(self, kind: str, truth: Array, bound: Array | None = None) -> Array:
        """A quantifier's truth over all naturals, from its truth over the first few."""
        if kind == "all" and not isinstance(self.arithmetic, Exact):
            return truth
        hedged: Array = np.minimum(truth, 0) if kind == "all" else np.maximum(truth, 0)
        return hedged if bound is None else np.where(bound < self.sizes[Sort.NAT], truth, hedged)

    def _iterate(self, node: Node, var: Var, step: Var) -> Array:
        body, count_edge, start = node.edges
        count, x = self.operand(count_edge), self.spread(node, self.operand(start))
        fewest, most = count.min(), count.max()
        if not most <= MAX_STEPS:
            self.arithmetic.give_up("an iteration is too long")
            most = count[count <= MAX_STEPS].max(initial=0)
        for k in range(int(most)):
            after = self.bind({var: x, step: self.constant(k)}).operand(body)
            x = self.spread(node, after if k < fewest else np.where(k < count, after, x))
            if k % 4 == 3:
                self.arithmetic.limit_size(x)
        return x

    def _fixed_point(self, node: Node, var: Var, rank: int) -> Array:
        shape = self.shape(node.axes)
        n = prod(shape[:rank])
        probed = {v: x[:1] for v in node.free if len(x := self.variable(v)) > 1}
        base = self.bind(probed) if probed else self

        def apply(scope: _Scope, x: Array) -> Array:
            """The body, on arrays whose table axes are flattened into one."""
            inner = scope.bind({var: x.reshape(len(x), *shape, -1)})
            y = self.spread(node, inner.operand(node.edges[0]))
            return y.reshape(len(y), n, -1, y.shape[-1])

        identity = self.arithmetic.array(np.eye(n, dtype=int))[..., None, None]
        points = np.concatenate([identity[:1] * 0, identity * _PROBE])
        x = np.broadcast_to(points[:1], (1, n, prod(shape[rank:]), 1))
        exact = isinstance(self.arithmetic, Exact)
        for _ in range(_NEWTON_STEPS + n if exact else 5 + n):
            y = apply(base, np.concatenate([x, np.broadcast_to(points, (n + 1, *x.shape[1:]))]))
            y = np.broadcast_to(y, (n + 2, *y.shape[1:]))
            matrix = identity - ((y[2:] - y[1]) / _PROBE).swapaxes(0, 1)
            before, x = x, solve(self.arithmetic, matrix, y[1][:, None]).swapaxes(0, 1)
            scale = (np.abs(x) + np.abs(y[1])).max(axis=1, keepdims=True)
            settled = self.arithmetic.negligible(apply(base, x) - x, scale)
            if (settled if exact else settled | (x == before)).all():
                break
        else:
            self.arithmetic.give_up("a fixed point was not found")
        if probed:
            change = (apply(self, x) - x).swapaxes(0, 1)
            x = x + solve(self.arithmetic, matrix, change).swapaxes(0, 1)
        return x.reshape(len(x), *shape, -1)


def _reduce(kind: str, x: Array) -> Array:
    if kind == "sum":
        return np.asarray(x.sum(axis=1))
    if len(x) > 1:
        return reduce(_POINTWISE[kind], x.swapaxes(0, 1))
    return np.asarray(x.max(axis=1) if kind in ("max", "any") else x.min(axis=1))


def _larger(x: Array, y: Array) -> Array:
    return np.maximum(x, y) if len(x) == len(y) == 1 else np.where(x[:1] >= y[:1], x, y)


def _smaller(x: Array, y: Array) -> Array:
    return np.minimum(x, y) if len(x) == len(y) == 1 else np.where(x[:1] <= y[:1], x, y)


_POINTWISE: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "abs": lambda x: np.abs(x) if len(x) == 1 else np.where(x[:1] >= 0, x, -x),
    "max": _larger,
    "min": _smaller,
    "and": lambda *truths: reduce(np.minimum, truths) if truths else np.ones((1, 1)),
    "or": lambda *truths: reduce(np.maximum, truths) if truths else -np.ones((1, 1)),
}
