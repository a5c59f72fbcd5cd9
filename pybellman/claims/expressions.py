"""Python expressions as typed terms."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce

from pybellman.claims import limits
from pybellman.claims import typing_rules as rules
from pybellman.claims.rewrite import free_vars, fresh, fresh_indices
from pybellman.claims.scope import RESERVED, Scope, suggestion
from pybellman.claims.sources import Source
from pybellman.claims.terms import (
    AMBIENT,
    FALSE,
    TRUE,
    Binder,
    BinderKind,
    Call,
    Fix,
    Iterate,
    Model,
    Num,
    Op,
    OpName,
    Tendsto,
    Term,
    Var,
    conjunction,
    implies,
    nat,
    op,
    real,
)
from pybellman.claims.types import ACTION, NAT, PARAMETER_TYPES, POLICY, STATE, Sort, Type
from pybellman.claims.typing_rules import MismatchError
from pybellman.claims.words import WORDS

_OPERATORS: dict[type[ast.AST], OpName] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.And: "and", ast.Or: "or",
    ast.LtE: "le", ast.Lt: "lt", ast.GtE: "ge", ast.Gt: "gt", ast.Eq: "eq", ast.NotEq: "ne",
}  # fmt: skip
_FOREIGN_OPERATORS: dict[type[ast.AST], str] = {
    ast.BitXor: "write `**` for a power, not `^`",
    ast.BitAnd: "write `and`, not `&`",
    ast.BitOr: "write `or`, not `|`",
    ast.MatMult: "write a product of tables as a sum: `sum(mu[s] * V[s] for s in S)`",
    ast.FloorDiv: "write `/`; division is exact",
}
_BINDERS: dict[str, BinderKind] = {
    "table": "table", "sum": "sum", "max": "max", "min": "min", "all": "all", "any": "any",
}  # fmt: skip
_RANGES = {"S": STATE, "A": ACTION, "N": NAT}
_CONSTANTS = {word.name for word in WORDS.values() if not word.params}
_WORD_NAMES = {word.name for word in WORDS.values()}
FUNCTIONS = (*_BINDERS, "abs", "implies", "mdp", "len", "iterate", "limit")


@cache
def definition(key: str) -> Term:
    """A word's definition, in terms of its parameters and the ambient model."""
    word = WORDS[key]
    scope = Scope(Source(word.definition, word.name), trusted=True)
    for param in word.params:
        scope = scope.define(param.name, param)
    return elaborate(ast.parse(word.definition, mode="eval").body, scope)


def call(key: str, *args: Term) -> Call:
    """A word applied to arguments of the right types, the model first if it uses one."""
    return Call(key, args, POLICY if key == "as_policy" else definition(key).type)


def elaborate(node: ast.expr, scope: Scope) -> Term:
    """The term that an expression stands for. Mistakes raise `InputError`."""
    with scope.blame(node):
        term = _elaborate(node, scope)
        if cause := limits.excess(term):
            raise MismatchError(cause)
        return term


def statement(node: ast.expr, scope: Scope) -> Term:
    """An expression that must be true or false."""
    with scope.blame(node):
        return rules.as_statement(elaborate(node, scope))


def _elaborate(node: ast.expr, scope: Scope) -> Term:
    match node:
        case ast.Constant():
            return _constant(node, scope)
        case ast.Name(name):
            return scope.names.get(name) or _model_constant(name, AMBIENT, scope)
        case ast.Attribute(owner, name):
            return _model_constant(name, _model(owner, scope), scope)
        case ast.UnaryOp(ast.Not(), operand):
            return op("not", statement(operand, scope))
        case ast.UnaryOp(ast.USub(), operand):
            return rules.arithmetic("neg", elaborate(operand, scope))
        case ast.UnaryOp(ast.UAdd(), operand):
            return rules.as_real(elaborate(operand, scope))
        case ast.BinOp(left, ast.Pow(), right):
            return rules.power(elaborate(left, scope), elaborate(right, scope))
        case ast.BinOp(left, sign, right):
            name_ = _operator(sign)
            return rules.arithmetic(name_, elaborate(left, scope), elaborate(right, scope))
        case ast.BoolOp(connective, parts):
            return Op(_operator(connective), tuple(statement(part, scope) for part in parts))
        case ast.Compare():
            return conjunction(*links(node, scope))
        case ast.IfExp(test, then, otherwise):
            branches = elaborate(then, scope), elaborate(otherwise, scope)
            return rules.choose(statement(test, scope), *branches)
        case ast.Subscript(table, ast.Tuple(indices)):
            return _index(elaborate(table, scope), indices, scope)
        case ast.Subscript(table, single):
            return _index(elaborate(table, scope), [single], scope)
        case ast.List(entries) if scope.example:
            return _listed([elaborate(x, scope) for x in entries], len(scope.example.states))
        case ast.Call():
            return _call(node, scope)
        case ast.GeneratorExp() | ast.ListComp():
            raise MismatchError("a generator needs a word", "put it in `table`, `sum` or `max`")
    raise MismatchError("this Python construct is not part of the claim language")


def _operator(sign: ast.AST) -> OpName:
    if type(sign) not in _OPERATORS:
        cause = "this operator is not part of the claim language"
        raise MismatchError(cause, _FOREIGN_OPERATORS.get(type(sign)))
    return _OPERATORS[type(sign)]


def _constant(node: ast.Constant, scope: Scope) -> Term:
    if isinstance(node.value, bool):
        return TRUE if node.value else FALSE
    too_long = MismatchError(f"numbers may have up to {limits.DIGITS} digits")
    if isinstance(node.value, int):
        if node.value > 10**limits.DIGITS:
            raise too_long
        return nat(node.value)
    if not isinstance(node.value, float):
        raise MismatchError("only real numbers can be constants")
    digits, _, exponent = scope.source.spelling(node).lower().partition("e")
    if len(digits) > limits.DIGITS or abs(float(exponent or 0)) > limits.DIGITS:
        raise too_long
    return real(Fraction(Decimal(scope.source.spelling(node))))


def _model(node: ast.expr, scope: Scope) -> Model:
    if isinstance(node, ast.Name) and node.id in ("np", "numpy", "math", "torch"):
        raise MismatchError("claims can't use modules", "use `abs`, `max`, `sum` and `norm`")
    model = elaborate(node, scope)
    if not isinstance(model, Model):
        hint = "write `max(V)` for `V.max()`; models come from `mdp(…)`"
        raise MismatchError(f"{rules.describe(model.type)} has no attributes", hint)
    return model


def _model_constant(name: str, model: Model, scope: Scope) -> Term:
    parts = {"T": model.T, "R": model.R, "gamma": model.gamma, "γ": model.gamma}
    if name in parts:
        return parts[name]
    if name in _CONSTANTS:
        return call(rules.resolve(name, (), None)[0].key, model)
    if name in _RANGES:
        raise MismatchError(f"`{name}` is a range", f"use it as `for x in {name}`")
    if name in _WORD_NAMES or name in FUNCTIONS:
        raise MismatchError(
            f"`{name}` needs arguments", f"call it with round brackets: `{name}(…)`"
        )
    raise _unknown(name, scope)


def _unknown(name: str, scope: Scope) -> MismatchError:
    hint = suggestion(name, [*FUNCTIONS, *sorted(_WORD_NAMES), *RESERVED, *scope.names])
    return MismatchError(f"unknown name `{name}`", hint or "make it a parameter, with a type")


def _numbered(term: Term, wanted: Sort, scope: Scope) -> Term:
    """In a concrete example, a whole number where a state or an action belongs stands for one."""
    if scope.example and isinstance(term, Num) and term.type == NAT:
        names = {Sort.STATE: scope.example.states, Sort.ACTION: scope.example.actions}.get(wanted)
        if names and term.value >= len(names):
            raise MismatchError(f"{scope.example.name} has no {wanted.value.lower()} {term.value}")
        if names:
            return Num(term.value, Type(wanted))
    return term


def _index(table: Term, nodes: Sequence[ast.expr], scope: Scope) -> Term:
    axes = (*table.type.axes, *[Sort.ACTION] * len(nodes))
    pairs = zip(nodes, axes, strict=False)
    return rules.index(table, [_numbered(elaborate(x, scope), axis, scope) for x, axis in pairs])


def _listed(entries: Sequence[Term], states: int) -> Term:
    """A table given by its entry at each state of a concrete example."""
    if len(entries) != states:
        raise MismatchError(f"expected an entry for each of {states} states, not {len(entries)}")
    s = fresh(STATE, [var for entry in entries for var in free_vars(entry)])
    body = entries[-1]
    for number in reversed(range(states - 1)):
        body = rules.choose(op("eq", s, Num(Fraction(number), STATE)), entries[number], body)
    return rules.bind("table", [s], body)


def links(node: ast.Compare, scope: Scope) -> list[Term]:
    """Each link of a chain of comparisons."""
    sides = [node.left, *node.comparators]
    found = []
    for left, sign, right in zip(sides, node.ops, sides[1:], strict=False):
        with scope.blame(right):
            found.append(_link(_operator(sign), left, right, scope))
    return found


def _link(name: OpName, left: ast.expr, right: ast.expr, scope: Scope) -> Term:
    for one, other in ((left, right), (right, left)):
        match one:
            case ast.Call(ast.Name("limit"), [ast.GeneratorExp(body, [clause])], []) if (
                name == "eq"
            ):
                var, inner = declare_index(clause.target, clause.iter, scope)
                if var.type == NAT and not clause.ifs:
                    return _tendsto(var, elaborate(body, inner), elaborate(other, scope))
    x, y = elaborate(left, scope), elaborate(right, scope)
    return rules.compare(name, _numbered(x, y.type.sort, scope), _numbered(y, x.type.sort, scope))


def _tendsto(var: Var, body: Term, limit: Term) -> Term:
    body, limit = rules.as_real(body), rules.as_real(limit)
    if body.type.axes and not limit.type.axes:
        limit = Binder("table", fresh_indices(body.type.axes, free_vars(limit)), limit)
    return Tendsto(var, body, rules.as_type(limit, body.type))


def declare_index(target: ast.expr, over: ast.expr, scope: Scope) -> tuple[Var, Scope]:
    """The variable of `for target in over`, and the scope inside the loop."""
    ranges = {**_RANGES, **PARAMETER_TYPES} if scope.trusted else _RANGES
    with scope.blame(over):
        match over:
            case ast.Name(name) if name in ranges and name not in scope.names:
                pass
            case ast.Attribute(owner, "S" | "A" as name):
                _model(owner, scope)
            case _:
                raise MismatchError("expected S, A or N here", "write `for s in S` or `for a in A`")
    with scope.blame(target):
        if not isinstance(target, ast.Name):
            raise MismatchError("expected one name here", "write `for s in S for a in A`")
        return scope.declare(target.id, ranges[name])


def _generator(
    kind: BinderKind, body: ast.expr, clauses: Sequence[ast.comprehension], scope: Scope
) -> Term:
    indices, conditions = [], []
    for clause in clauses:
        match clause:
            case ast.comprehension(
                ast.Name(name), ast.Call(ast.Name("range"), [count], []), []
            ) if kind == "sum" and len(clauses) == 1:
                return _series(name, body, rules.as_nat(elaborate(count, scope)), scope)
        var, scope = declare_index(clause.target, clause.iter, scope)
        if var.type == NAT and kind not in ("all", "any"):
            raise MismatchError(f"`{kind}` can't range over N", "a sum may range over `range(n)`")
        indices.append(var)
        conditions += [statement(condition, scope) for condition in clause.ifs]
    if len(indices) > limits.INDICES:
        raise MismatchError(f"a generator may have up to {limits.INDICES} indices")
    with scope.blame(body):
        term = _filtered(kind, elaborate(body, scope), conditions)
        return rules.bind(kind, indices, term)


def _filtered(kind: BinderKind, body: Term, conditions: Sequence[Term]) -> Term:
    if not conditions:
        return body
    match kind:
        case "all":
            return implies(conjunction(*conditions), rules.as_statement(body))
        case "any":
            return conjunction(*conditions, rules.as_statement(body))
        case "sum":
            return rules.choose(conjunction(*conditions), body, real(0))
    raise MismatchError(f"`{kind}` can't skip indices with `if`", "write `x if p else y`")


def _series(name: str, body: ast.expr, count: Term, scope: Scope) -> Term:
    step, inner = scope.declare(name, NAT)
    term = rules.as_real(elaborate(body, inner))
    total = fresh(term.type.plain, inner.variables)
    axes = term.type.axes
    zero = Binder("table", fresh_indices(axes, ()), real(0)) if axes else real(0)
    return Iterate(total, step, op("add", total, term), count, zero)


def _call(node: ast.Call, scope: Scope) -> Term:
    keywords = {word.arg or "**": word.value for word in node.keywords}
    match node.func:
        case ast.Name(name) if name not in scope.names and name not in (*RESERVED, *_CONSTANTS):
            model = AMBIENT
        case ast.Attribute(owner, name) if name not in (*RESERVED, *_CONSTANTS):
            model = _model(owner, scope)
        case _:
            if not elaborate(node.func, scope).type.axes:
                raise MismatchError("only words can be called", "write `*` to multiply")
            fixed = f"{ast.unparse(node.func)}[{', '.join(map(ast.unparse, node.args))}]"
            raise MismatchError("tables are indexed with square brackets", f"write `{fixed}`")
    match name, node.args, list(keywords):
        case _, [ast.GeneratorExp(body, fors) | ast.ListComp(body, fors)], [] if name in _BINDERS:
            return _generator(_BINDERS[name], body, fors, scope)
        case "fixpoint", [ast.GeneratorExp(body, [clause])], [] if scope.trusted:
            var, inner = declare_index(clause.target, clause.iter, scope)
            return Fix(var, elaborate(body, inner))
        case "pow", [base, exponent], []:
            return rules.power(elaborate(base, scope), elaborate(exponent, scope))
        case "len", [over], []:
            var, _ = declare_index(ast.Name("i", lineno=1, col_offset=0), over, scope)
            if var.type != NAT:
                return Binder("sum", (var,), real(1))
        case "iterate", [ast.Lambda(ast.arguments(args=[param], defaults=[]), body), start], ["n"]:
            return _iterate(param.arg, body, start, keywords["n"], scope)
        case "mdp", [], _:
            parts = {"gamma" if key == "γ" else key: value for key, value in keywords.items()}
            return rules.derive(model, {key: elaborate(x, scope) for key, x in parts.items()})
        case _, _, [] | ["n"] if name in _WORD_NAMES:
            count = elaborate(keywords["n"], scope) if keywords else None
            return _word(name, model, _arguments(node, scope), count)
        case "abs" | "implies" | "max" | "min" | "sum", _, []:
            return _builtin(name, _arguments(node, scope))
    raise _misuse(name, scope)


def _arguments(node: ast.Call, scope: Scope) -> list[Term]:
    return [elaborate(arg, scope) for arg in node.args]


def _word(name: str, model: Model, args: Sequence[Term], count: Term | None) -> Term:
    word, args = rules.resolve(name, args, count)
    term = call(word.key, *[model] * word.uses_model, *args)
    if count is not None and (cause := limits.excess(op("pow", real(1), args[-1]))):
        raise MismatchError(cause)
    return term


def _iterate(name: str, body: ast.expr, start: ast.expr, count: ast.expr, scope: Scope) -> Term:
    first = rules.as_real(elaborate(start, scope))
    var, inner = scope.declare(name, first.type.plain)
    with scope.blame(body):
        following = rules.as_type(elaborate(body, inner), var.type)
    steps = rules.as_nat(elaborate(count, scope))
    return Iterate(var, fresh(NAT, inner.variables), following, steps, first)


def _builtin(name: str, args: Sequence[Term]) -> Term:
    match name, args:
        case "abs", [x]:
            return rules.arithmetic("abs", x)
        case "implies", [p, q]:
            return op("implies", rules.as_statement(p), rules.as_statement(q))
        case "max" | "min" | "sum", [table]:
            return rules.reduce_table(_BINDERS[name], table)
        case "max" | "min", [_, *_] if len(args) <= limits.NESTING:
            sign: OpName = "max" if name == "max" else "min"
            return reduce(lambda x, y: rules.arithmetic(sign, x, y), args)
    raise MismatchError(f"`{name}` can't take {len(args)} arguments", _USAGE.get(name))


_USAGE = {
    "abs": "write `abs(x)`",
    "implies": "write `implies(p, q)`",
    "mdp": "name the parts: `mdp(T=…, R=…, gamma=…)`",
    "len": "write `len(S)` or `len(A)`",
    "iterate": "write `iterate(lambda X: B(X), V, n=k)`",
    "limit": "a limit stands alone on one side of `==`: `limit(B(V, n=k) for k in N) == Vstar`",
    **{name: f"write `{name}(… for s in S)`" for name in _BINDERS},
}


def _misuse(name: str, scope: Scope) -> MismatchError:
    if name in _WORD_NAMES:
        return MismatchError(f"`{name}` has no such keyword", "only `n=` is given by name")
    if name in _USAGE:
        return MismatchError(f"`{name}` is not used like this", _USAGE[name])
    if name == "argmax":
        return MismatchError("there is no `argmax`", "add a DetPolicy and `assume(greedy(pi, V))`")
    return _unknown(name, scope)
