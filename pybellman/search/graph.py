"""Lowers a term to a graph of array operations in which every shared part occurs once.

A node is a scalar that varies along some axes: those of its table, and one for each bound index
that it mentions. So a sum is a reduction, and indexing by bound variables only renames axes. Nodes
are interned, and know their axes by position, so parts that differ only in names are one node.
"""

from __future__ import annotations

import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import prod
from typing import NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from pybellman.claims.rewrite import depth, free_vars
from pybellman.claims.terms import (
    COMPARISONS,
    Binder,
    Call,
    Fix,
    Index,
    Iterate,
    Model,
    Num,
    Op,
    Tendsto,
    Term,
    Var,
    conjuncts,
)
from pybellman.claims.types import Sort
from pybellman.claims.vocabulary import unfold
from pybellman.search.limits import closed_form


class Edge(NamedTuple):
    """An operand, with the transposition and new axes that line it up with the operation."""

    node: Node
    order: tuple[int, ...]
    expand: tuple[slice | None, ...]


@dataclass(frozen=True, eq=False)
class Node:
    """An operation, whose value is an array of shape (probe, *axes, batch)."""

    op: str
    data: Hashable
    edges: tuple[Edge, ...]
    axes: tuple[Sort, ...]
    free: frozenset[Var]
    has_fixed_point: bool
    is_truth: bool


class _Label(NamedTuple):
    """An axis: a bound index, or with a negative number one of the table's own."""

    number: int
    sort: Sort


class _View(NamedTuple):
    """A node with a label on each axis. It is constant along any label that it lacks."""

    node: Node
    labels: tuple[_Label, ...]

    def renamed(self, names: Mapping[_Label, _Label]) -> _View:
        return _View(self.node, tuple(names.get(label, label) for label in self.labels))


_Scope: TypeAlias = Mapping[Var, _View]
_nodes: WeakValueDictionary[Hashable, Node] = WeakValueDictionary()
_numbers = count()
_TRUTHS = ("compare", "and", "or", "unknown", "unbounded")


@lru_cache(1 << 12)
def lower(term: Term) -> Node:
    """The node for a term, with exactly the axes of its type."""
    # Each nested word unfolds into dozens of levels, which lowering and evaluation both descend.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 64 * depth(term)))
    return _spread(_lower(term, {}), _own(term)).node


def _own(term: Term) -> tuple[_Label, ...]:
    return tuple(_Label(-1 - i, sort) for i, sort in enumerate(term.type.axes))


def _labels(*views: _View) -> tuple[_Label, ...]:
    return tuple(dict.fromkeys(label for view in views for label in view.labels))


def _edge(view: _View, frame: Sequence[_Label]) -> Edge:
    order = [1 + view.labels.index(label) for label in frame if label in view.labels]
    index = [slice(None) if label in view.labels else None for label in frame]
    return Edge(view.node, (0, *order, len(order) + 1), (slice(None), *index))


def _make(
    op: str,
    data: Hashable,
    operands: Sequence[tuple[_View, Sequence[_Label]]],
    labels: Sequence[_Label],
    binds: Sequence[Var] = (),
) -> _View:
    """Intern a node. Each operand is lined up with its frame; `binds` scope over the first."""
    edges = tuple(_edge(view, frame) for view, frame in operands)
    axes = tuple(label.sort for label in labels)
    layout = tuple((e.node, e.order, tuple(map(bool, e.expand))) for e in edges)
    node = _nodes.get(key := (op, data, layout, axes))
    if node is None:
        free = [edge.node.free for edge in edges]
        if binds:
            free[0] = free[0].difference(binds)
        if isinstance(data, Var) and op == "var":
            free.append(frozenset([data]))
        fixed = op == "fix" or any(edge.node.has_fixed_point for edge in edges)
        truth = op in _TRUTHS or any(edge.node.is_truth for edge in edges[-1:])
        node = _nodes[key] = Node(op, data, edges, axes, frozenset().union(*free), fixed, truth)
    return _View(node, tuple(labels))


def _pointwise(op: str, *views: _View, data: Hashable = None) -> _View:
    frame = _labels(*views)
    return _make(op, data, [(view, frame) for view in views], frame)


def _spread(view: _View, frame: Sequence[_Label]) -> _View:
    if view.labels == tuple(frame):
        return view
    return _make("spread", None, [(view, frame)], frame)


def _reduce(kind: str, view: _View, label: _Label) -> _View:
    rest = [other for other in view.labels if other != label]
    if label not in view.labels:
        if kind != "sum":
            return view
        view = _spread(view, [label, *rest])
    return _make("reduce", kind, [(view, [label, *rest])], rest)


def _lower(term: Term, scope: _Scope) -> _View:
    return _lower_in(term, tuple((var, scope[var]) for var in free_vars(term) if var in scope))


@lru_cache(1 << 14)
def _lower_in(term: Term, bindings: tuple[tuple[Var, _View], ...]) -> _View:
    scope = dict(bindings)
    match term:
        case Var():
            return scope.get(term) or _make("var", term, [], _own(term))
        case Num():
            return _make("number", term.value, [], [])
        case Op() if term.op in COMPARISONS:
            return _comparison(term, scope)
        case Op():
            return _operation(term, [_lower(arg, scope) for arg in term.args])
        case Index():
            return _entry(term, scope)
        case Binder():
            return _binder(term, scope)
        case Fix() | Iterate():
            return _loop(term, scope)
        case Tendsto():
            unknown = _make("unknown", None, [], [])
            if not (form := closed_form(term)):
                return unknown
            return _pointwise("if", _lower(form[0], scope), _lower(form[1], scope), unknown)
        case Call():
            return _lower(unfold(term), scope)
        case Model():
            raise TypeError("a model has no value of its own")


def _operation(term: Op, args: list[_View]) -> _View:
    if term.op == "cast":
        return args[0]
    if term.op == "implies":
        return _pointwise("or", _pointwise("neg", args[0]), args[1])
    if term.op == "sub" and term.type.sort is Sort.NAT:
        return _pointwise("sub", _pointwise("max", *args), args[1])
    return _pointwise("neg" if term.op == "not" else term.op, *args)


def _comparison(term: Op, scope: _Scope) -> _View:
    for i, side in enumerate(term.args):
        match side, term.args[1 - i]:
            case Op("sub", (x, y)), Num(value) if value == 0 and side.type.sort is Sort.REAL:
                # Against zero, rounding error and slack would have no scale.
                return _lower(Op(term.op, (y, x) if i else (x, y)), scope)
    args = [_lower(arg, scope) for arg in term.args]
    left, right = reversed(args) if term.op in ("ge", "gt") else args
    relation = {"ge": "le", "gt": "lt", "ne": "eq"}.get(term.op, term.op)
    sort = term.args[0].type.sort
    if sort is Sort.BOOL:
        neither = _pointwise("neg", _pointwise("or", left, right))
        view = _pointwise("or", _pointwise("and", left, right), neither)
    else:
        view = _pointwise("compare", left, right, data=(relation, sort is Sort.REAL))
    for label in view.labels:
        if label.number < 0:
            view = _reduce("all", view, label)
    return _pointwise("neg", view) if term.op == "ne" else view


def _entry(term: Index, scope: _Scope) -> _View:
    view = _lower(term.table, scope)
    for label, index_term in zip(_own(term.table), term.indices, strict=True):
        index = _lower(index_term, scope)
        if label not in view.labels:
            continue
        if index.node.op == "range" and index.labels[0] not in view.labels:
            view = view.renamed({label: index.labels[0]})
        else:
            frame = [other for other in _labels(view, index) if other != label]
            view = _make("take", None, [(x, [label, *frame]) for x in (view, index)], frame)
    return view


def _binder(term: Binder, scope: _Scope) -> _View:
    labels = [_Label(next(_numbers), var.type.sort) for var in term.vars]
    ranges = [_make("range", None, [], [label]) for label in labels]
    inner = {**scope, **dict(zip(term.vars, ranges, strict=True))}
    if term.kind == "sum":
        return _sum(term.body, inner, labels[0])
    body = _lower(term.body, inner)
    if term.kind == "table":
        return body.renamed(dict(zip(labels, _own(term), strict=True)))
    reduced = _reduce(term.kind, body, labels[0])
    if labels[0].sort is not Sort.NAT or labels[0] not in body.labels:
        return reduced
    bounds = [_lower(bound, scope) for bound in _upper_bounds(term)[:1]]
    return _pointwise("unbounded", reduced, *bounds, data=term.kind)


def _sum(body: Term, scope: _Scope, label: _Label) -> _View:
    """Sums of products are fused, and Σ T (R + γ V) is split so that Σ T R is computed once."""
    if not (isinstance(body, Op) and body.op == "mul"):
        return _reduce("sum", _lower(body, scope), label)
    weight, value = body.args
    if isinstance(value, Op) and value.op == "add":
        sizes = [len(_lower(part, scope).labels) for part in value.args]
        if sizes[0] != sizes[1]:
            parts = (_sum(Op("mul", (weight, part)), scope, label) for part in value.args)
            return _pointwise("add", *parts)
    factors = _lower(weight, scope), _lower(value, scope)
    if any(label not in factor.labels for factor in factors):
        return _reduce("sum", _pointwise("mul", *factors), label)
    rest = [other for other in _labels(*factors) if other != label]
    return _make("dot", label.sort, [(factor, [label, *rest]) for factor in factors], rest)


def _upper_bounds(quantifier: Binder) -> list[Term]:
    """Numbers above which the quantifier's guard is false, as n in `all(… if k < n)`."""
    (k,), bounds = quantifier.vars, []
    match quantifier.kind, quantifier.body:
        case ("all", Op("implies", (guard, _))) | ("any", guard):
            for part in conjuncts(guard):
                match part:
                    case Op("le" | "lt", (x, y)) | Op("ge" | "gt", (y, x)) if x is k:
                        bounds.append(y)
    return [bound for bound in bounds if k not in free_vars(bound)]


def _loop(term: Fix | Iterate, scope: _Scope) -> _View:
    """The loop variable has an axis for each enclosing index that the loop mentions."""
    outer = [label for label in _labels(*scope.values()) if label.number >= 0]
    frame = [*_own(term), *outer]
    inner = {**scope, term.var: _make("var", term.var, [], frame)}
    if isinstance(term, Fix):
        data = term.var, len(term.type.axes)
        return _make("fix", data, [(_lower(term.body, inner), frame)], frame, [term.var])
    inner[term.step] = _make("var", term.step, [], [])
    parts = _lower(term.body, inner), _lower(term.count, scope), _lower(term.start, scope)
    names = term.var, term.step
    return _make("iterate", names, [(part, frame) for part in parts], frame, names)


@lru_cache(1 << 12)
def footprint(term: Term, states: int, actions: int, naturals: int, horizon: int) -> int:
    """Roughly how many numbers are computed to evaluate a term on one model.

    Quantifiers try so many `naturals`, and a parameter that counts iterations is at most `horizon`.
    """
    lengths = {Sort.STATE: states, Sort.ACTION: actions, Sort.NAT: naturals}
    seen: set[Node] = set()

    def steps(counter: Node) -> int:
        if isinstance(counter.data, Fraction):
            return int(counter.data)
        parts = [steps(edge.node) for edge in counter.edges]
        leaf = naturals if counter.op == "range" else horizon
        return (prod(parts) if counter.op == "mul" else sum(parts)) if parts else leaf

    def visit(node: Node, repeats: Mapping[Var, int]) -> int:
        if node in seen:
            return 0
        seen.add(node)
        times = max((repeats.get(var, 1) for var in node.free), default=1)
        if node.op == "fix" and isinstance(node.data, tuple):
            repeats = {**repeats, node.data[0]: times * (states + 3)}
        elif node.op == "iterate" and isinstance(node.data, tuple):
            inner = times * max(1, min(steps(node.edges[1].node), 10**9))
            repeats = {**repeats, **dict.fromkeys(node.data, inner)}
        own = times * prod(lengths[axis] for axis in node.axes)
        if isinstance(node.data, Sort):
            own *= lengths[node.data]
        return own + sum(visit(edge.node, repeats) for edge in node.edges)

    return visit(lower(term), {})
