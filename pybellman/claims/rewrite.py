"""Walking and rewriting terms: children, free variables, substitution and entries of tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count

from pybellman.claims.terms import (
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
)
from pybellman.claims.types import Sort, Type

_CACHE = 1 << 16
_INDEX_NAMES = {Sort.STATE: "stuv", Sort.ACTION: "abc", Sort.NAT: "kji"}


def children(term: Term) -> tuple[Term, ...]:
    """The immediate subterms. The variables in `bound(term)` are bound in the first alone."""
    match term:
        case Var() | Num():
            return ()
        case Op() | Call():
            return term.args
        case Index(table, indices):
            return (table, *indices)
        case Binder() | Fix():
            return (term.body,)
        case Iterate():
            return term.body, term.count, term.start
        case Tendsto():
            return term.body, term.limit
        case Model():
            return term.T, term.R, term.gamma


def bound(term: Term) -> tuple[Var, ...]:
    """The variables that this node binds."""
    match term:
        case Binder():
            return term.vars
        case Fix() | Tendsto():
            return (term.var,)
        case Iterate():
            return term.var, term.step
    return ()


def rebuild(term: Term, parts: Sequence[Term], names: Sequence[Var] | None = None) -> Term:
    """The same kind of node with other children and, optionally, other bound variables."""
    names = bound(term) if names is None else names
    match term:
        case Var() | Num():
            return term
        case Op():
            return Op(term.op, tuple(parts))
        case Call():
            return Call(term.word, tuple(parts), term.type)
        case Index():
            return Index(parts[0], tuple(parts[1:]))
        case Binder():
            return Binder(term.kind, tuple(names), parts[0])
        case Fix():
            return Fix(names[0], parts[0])
        case Iterate():
            return Iterate(names[0], names[1], parts[0], parts[1], parts[2])
        case Tendsto():
            return Tendsto(names[0], parts[0], parts[1])
        case Model():
            return Model(parts[0], parts[1], parts[2])


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, children first. Words are not unfolded."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for child in children(term):
                yield from visit(child)
            yield term

    for term in terms:
        yield from visit(term)


def transform(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to every node, children first. It must not introduce a name that is bound."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        done[node] = rule(rebuild(node, [done[child] for child in children(node)]))
    return done[term]


@lru_cache(_CACHE)
def free_vars(term: Term) -> tuple[Var, ...]:
    """The free variables, in order of first occurrence."""
    if isinstance(term, Var):
        return (term,)
    groups = [free_vars(child) for child in children(term)]
    if names := bound(term):
        groups[0] = tuple(var for var in groups[0] if var not in names)
    return tuple(dict.fromkeys(var for group in groups for var in group))


@lru_cache(_CACHE)
def size(term: Term) -> int:
    """The number of nodes when the term is written out."""
    return 1 + sum(map(size, children(term)))


@lru_cache(_CACHE)
def depth(term: Term) -> int:
    """The longest path from the root to a leaf."""
    return 1 + max(map(depth, children(term)), default=0)


def fresh(type_: Type, avoid: Iterable[Var], stem: str | None = None) -> Var:
    """A variable with a conventional name that none of `avoid` has."""
    taken = {var.name for var in avoid}
    stems = [stem] if stem else list("XYZ" if type_.axes else _INDEX_NAMES.get(type_.sort, "xyz"))
    names = (f"{name}{number or ''}" for number in count() for name in stems)
    return Var(next(name for name in names if name not in taken), type_)


def fresh_indices(axes: Sequence[Sort], avoid: Iterable[Var]) -> tuple[Var, ...]:
    """A fresh variable for each axis."""
    taken = list(avoid)
    start = len(taken)
    for axis in axes:
        taken.append(fresh(Type(axis), taken))
    return tuple(taken[start:])


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables all at once, renaming bound ones where they would capture."""
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if isinstance(node, Var):
            return values.get(node, node)
        if node not in done:
            used = any(var in values for var in free_vars(node))
            done[node] = descend(node) if used else node
        return done[node]

    def descend(node: Term) -> Term:
        parts, names = children(node), list(bound(node))
        if not names:
            return rebuild(node, [visit(part) for part in parts])
        outer = [var for var in free_vars(parts[0]) if var not in names]
        inner = {var: values[var] for var in outer if var in values}
        visible = [var for old in outer for var in free_vars(values.get(old, old))]
        for i, old in enumerate(names):
            if any(var.name == old.name for var in visible):
                inner[old] = names[i] = fresh(old.type, [*visible, *names])
        return rebuild(node, [substitute(parts[0], inner), *map(visit, parts[1:])], names)

    return visit(term)


def at(table: Term, indices: Sequence[Term]) -> Term:
    """An entry of a table, with the indices pushed through pointwise operations and `table`.

    A scalar is its own entry. What is left indexed is a variable, a word, `Fix` or `Iterate`.
    """
    match table:
        case _ if not table.type.axes:
            return table
        case Binder("table", names, body):
            return substitute(body, dict(zip(names, indices, strict=True)))
        case Op(name, args):
            return Op(name, tuple(at(arg, indices) for arg in args))
    return Index(table, tuple(indices))


def pointwise(comparison: Op) -> Term:
    """A comparison of tables as a quantified comparison of their entries."""
    axes = max((arg.type.axes for arg in comparison.args), key=len)
    indices = fresh_indices(axes, free_vars(comparison))
    result: Term = Op(comparison.op, tuple(at(arg, indices) for arg in comparison.args))
    for index in reversed(indices):
        result = Binder("any" if comparison.op == "ne" else "all", (index,), result)
    return result


@lru_cache(_CACHE)
def canonical(term: Term) -> Term:
    """The term with standard names for bound variables, so that renamings of it are identical."""
    parts = [canonical(child) for child in children(term)]
    old = bound(term)
    if not old:
        return rebuild(term, parts)
    level = depth(term)
    new = [Var(f"·{level}.{i}", var.type) for i, var in enumerate(old)]
    parts[0] = substitute(parts[0], dict(zip(old, new, strict=True)))
    return rebuild(term, parts, new)
