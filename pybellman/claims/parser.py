"""Functions as claims: parameters, hypotheses, a written proof and a conclusion."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent

from pybellman.claims import limits
from pybellman.claims.claim import Assert, Cases, Cite, Claim, ForEach, Statement, Step
from pybellman.claims.expressions import declare_index, elaborate, links, statement
from pybellman.claims.scope import Scope, suggestion
from pybellman.claims.sources import Source, read_sources
from pybellman.claims.terms import Binder, Op, Term, Var, conjunction
from pybellman.claims.types import NAT, PARAMETER_TYPES
from pybellman.claims.typing_rules import MismatchError, as_type
from pybellman.errors import InputError, Location
from pybellman.mdp.examples import EXAMPLES


@dataclass(frozen=True)
class Rejected:
    """Text that is not a claim. `name` is its function's, if it has one."""

    name: str | None
    error: InputError


@dataclass(frozen=True)
class _Citable:
    """The claims above, `None` if rejected, and others that are looked at only when needed."""

    own: Mapping[str, Claim | None]
    known: Mapping[str, Claim]


def read_claims(path: Path, known: Mapping[str, Claim] | None = None) -> list[Claim | Rejected]:
    """The claims in a `.py`, `.md` or `.ipynb` file. They may cite the `known` ones."""
    found = parse_claims(read_sources(path), known)
    if not found:
        hint = "a claim is a function that ends in `assert`; in Markdown, in a `python` fence"
        raise InputError("no claims in this file", Location(str(path)), hint)
    return found


def parse_claims(
    sources: str | Iterable[Source], known: Mapping[str, Claim] | None = None
) -> list[Claim | Rejected]:
    """Each claim, or why it is not one. A mistake in one doesn't hide the others."""
    if isinstance(sources, str):
        sources = [Source(dedent(sources))]
    own: dict[str, Claim | None] = {}
    citable = _Citable(own, {} if known is None else known)
    lines: dict[str, Location] = {}
    found: list[Claim | Rejected] = []
    for item in (item for source in sources for item in top_level(source)):
        result = item if isinstance(item, Rejected) else _claim(*item, citable, lines)
        if result.name:
            own[result.name] = result if isinstance(result, Claim) else None
        found.append(result)
    return found


def parse_claim(text: str, known: Mapping[str, Claim] | None = None) -> Claim:
    """The last claim in a text. Any mistake raises `InputError`."""
    last = None
    for last in parse_claims(text, known):
        if isinstance(last, Rejected):
            raise last.error
    if not isinstance(last, Claim):
        raise InputError(
            "no claims in this text", hint="a claim is a function that ends in `assert`"
        )
    return last


def top_level(source: Source) -> Iterator[tuple[ast.FunctionDef, Source] | Rejected]:
    """Each function of a text, and each mistake outside or in the syntax of one."""
    for part, module in source.parts():
        if isinstance(module, InputError):
            yield Rejected(part.function, module)
            continue
        for node in module.body:
            if isinstance(node, ast.FunctionDef):
                yield node, part
            elif not is_ignored(node) and not _runs_the_checker(node):
                hint = "put it inside a claim: `def name(V: Value): …`"
                error = InputError("only claims may stand here", part.locate(node), hint)
                yield Rejected(None, error)


def _runs_the_checker(node: ast.stmt) -> bool:
    """Whether this is a script's or a notebook's own call of `check`, which says nothing."""
    parts = list(ast.walk(node))
    if any(isinstance(part, ast.FunctionDef | ast.Assert) for part in parts):
        return False
    called = (part.func for part in parts if isinstance(part, ast.Call))
    return any(getattr(x, "attr", getattr(x, "id", None)) == "check" for x in called)


def is_ignored(node: ast.stmt) -> bool:
    """Whether a statement says nothing: an import, a docstring, `pass` or `...`."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass():
            return True
        case ast.Expr(ast.Constant(value)):
            return isinstance(value, str) or value is ...
    return False


def _claim(
    node: ast.FunctionDef,
    source: Source,
    citable: _Citable,
    seen: dict[str, Location],
) -> Claim | Rejected:
    where = source.locate(node)
    if node.name in seen:
        cause = f"`{node.name}` is already a claim, at {seen[node.name]}"
        return Rejected(node.name, InputError(cause, where, "give each claim its own name"))
    seen[node.name] = where
    try:
        return _Function(node, Scope(source), citable).claim()
    except InputError as error:
        return Rejected(node.name, error)
    except RecursionError:
        cause = f"an expression is nested more than {limits.NESTING} deep"
        return Rejected(node.name, InputError(cause, where))


class _Function:
    """Reads one function."""

    def __init__(self, node: ast.FunctionDef, scope: Scope, citable: _Citable) -> None:
        self.node = node
        self.citable = citable
        self.steps = 0
        self.params, self.scope = _parameters(node, scope)

    def claim(self) -> Claim:
        node, source = self.node, self.scope.source
        body = [part for part in node.body if not is_ignored(part)]
        hypotheses, scope, start = self._preamble(body)
        proof = self._block(body[start:], scope, ())
        with scope.blame(body[-1] if body else node):
            if not proof or not isinstance(body[-1], ast.Assert | ast.For):
                raise MismatchError(_NO_CONCLUSION, _CONCLUSION_HINT)
            goal = _goal(proof[-1])
        return Claim(
            name=node.name,
            params=self.params,
            hypotheses=hypotheses,
            conclusion=conjunction(*(link.prop for link in goal)),
            where=source.locate(node),
            proof=proof[:-1] if isinstance(proof[-1], Assert) else proof,
            goal=goal,
            example=scope.example,
            source="\n".join(source.lines[node.lineno - 1 : node.end_lineno]),
        )

    def _preamble(self, body: Sequence[ast.stmt]) -> tuple[tuple[Term, ...], Scope, int]:
        """The hypotheses and names before the first step, and where that step is."""
        scope = self.scope
        hypotheses: list[Term] = []
        for position, node in enumerate(body):
            with scope.blame(node):
                match node:
                    case ast.Expr(ast.Call(ast.Name("assume"), [_, *_] as args, [])):
                        hypotheses += [statement(arg, scope) for arg in args]
                    case ast.Expr(ast.Call(ast.Name("example"), [ast.Name(name)])) if not position:
                        if name not in EXAMPLES:
                            hint = f"the examples are {' and '.join(EXAMPLES)}"
                            raise MismatchError(f"unknown example `{name}`", hint)
                        scope = scope.within(EXAMPLES[name])
                    case ast.Assign() | ast.AnnAssign():
                        scope = assign(node, scope, ())
                    case _:
                        return tuple(hypotheses), scope, position
        return tuple(hypotheses), scope, len(body)

    def _block(
        self, nodes: Sequence[ast.stmt], scope: Scope, outer: Iterable[str]
    ) -> tuple[Statement, ...]:
        found: list[Statement] = []
        for node in nodes:
            with scope.blame(node):
                if isinstance(node, ast.Assign | ast.AnnAssign):
                    scope = assign(node, scope, outer)
                elif not is_ignored(node):
                    found.append(last := self._statement(node, scope))
                    self.steps += len(last.links) if isinstance(last, Assert) else 1
                    if self.steps > limits.STEPS:
                        cause = f"a proof may have up to {limits.STEPS} steps"
                        raise MismatchError(cause, "make a part of it a claim of its own")
        return tuple(found)

    def _statement(self, node: ast.stmt, scope: Scope) -> Statement:
        locate = scope.source.locate
        match node:
            case ast.Assert(_, ast.expr() as message) if not isinstance(message, ast.Constant):
                hint = "join statements with `and`"
                raise MismatchError("what follows the comma would be ignored", hint)
            case ast.Assert(ast.Compare(comparators=sides) as chain):
                return Assert(tuple(map(Step, links(chain, scope), map(locate, sides))))
            case ast.Assert(test):
                return Assert((Step(statement(test, scope), locate(test)),))
            case ast.For(target, over, body, []):
                var, inner = declare_index(target, over, scope)
                return ForEach(var, self._block(body, inner, scope.names), locate(node))
            case ast.If(test, then, otherwise):
                condition = statement(test, scope)
                blocks = [self._block(nodes, scope, scope.names) for nodes in (then, otherwise)]
                return Cases(condition, blocks[0], blocks[1], locate(node))
            case ast.Expr(ast.Call(ast.Name("assume" | "example" as name))):
                place = "first" if name == "example" else "before the first step"
                raise MismatchError(f"`{name}(…)` must come {place}, outside `for` and `if`")
            case ast.Expr(ast.Call(ast.Name(name)) as use):
                return self._cite(name, use, scope)
            case ast.Expr() | ast.Return():
                raise MismatchError("this states nothing", "start the line with `assert`")
        raise MismatchError("this Python statement is not part of the claim language")

    def _cite(self, name: str, node: ast.Call, scope: Scope) -> Cite:
        cited = None if name == self.node.name else self._earlier(name, scope)
        params = cited.params if cited else self.params
        named = {keyword.arg: keyword.value for keyword in node.keywords}
        rest = [param.name for param in params[len(node.args) :]]
        if len(node.args) > len(params) or set(named) != set(rest):
            usage = ", ".join(f"{param.name}: {param.type}" for param in params)
            raise MismatchError(f"wrong arguments for `{name}`", f"it takes ({usage})")
        args = []
        for arg, param in zip([*node.args, *(named[key] for key in rest)], params, strict=True):
            with scope.blame(arg):
                args.append(as_type(elaborate(arg, scope), param.type))
        if cited is None and not any(map(_may_shrink, params, args)):
            hint = "an induction cites the claim at a smaller `Nat`: at `n - 1`, under `if n > 0:`"
            raise MismatchError(f"`{name}` cites itself, which is circular", hint)
        return Cite(cited, tuple(args), scope.source.locate(node))

    def _earlier(self, name: str, scope: Scope) -> Claim:
        own, known = self.citable.own, self.citable.known
        if name not in own and name not in known:
            hint = suggestion(name, [*own, *known, "assume"])
            raise MismatchError(
                f"`{name}` is not an earlier claim",
                hint or "a claim may cite only those above it, so that no proof is circular",
            )
        cited = own[name] if name in own else known[name]
        if cited is None:
            raise MismatchError(f"`{name}` has a mistake, so it can't be cited")
        if cited.example not in (None, scope.example):
            raise MismatchError(f"`{name}` is about one example, and this claim is not")
        return cited


_NO_CONCLUSION = "the claim has no conclusion"
_CONCLUSION_HINT = "end it with an `assert`, outside any `if`"


def _may_shrink(param: Var, arg: Term) -> bool:
    """Whether the argument could be a smaller natural number. The checker decides if it is."""
    grown = isinstance(arg, Op) and arg.op == "add" and param in arg.args
    return param.type == NAT and arg is not param and not grown


def _goal(last: Statement) -> tuple[Step, ...]:
    """The conclusion: the last `assert`, for every index of the loops that it ends."""
    match last:
        case Assert(steps):
            return steps
        case ForEach(var, [*_, inner]):
            return tuple(replace(x, prop=Binder("all", (var,), x.prop)) for x in _goal(inner))
    raise MismatchError(_NO_CONCLUSION, _CONCLUSION_HINT)


def _parameters(node: ast.FunctionDef, scope: Scope) -> tuple[tuple[Var, ...], Scope]:
    args = node.args
    with scope.blame(node):
        if args.defaults or args.vararg or args.kwarg or args.kwonlyargs or args.posonlyargs:
            hint = "a claim holds for every value; restrict one with `assume`"
            raise MismatchError("parameters take a name and a type, and nothing else", hint)
        if len(args.args) > limits.PARAMETERS:
            raise MismatchError(f"a claim may have up to {limits.PARAMETERS} parameters")
    params = []
    for arg in args.args:
        with scope.blame(arg.annotation or arg):
            name = ast.unparse(arg.annotation).strip("'").split(".")[-1] if arg.annotation else ""
            if name not in PARAMETER_TYPES:
                cause = f"unknown type `{name}`" if name else f"`{arg.arg}` needs a type"
                hint = f"the types are {', '.join(PARAMETER_TYPES)}"
                raise MismatchError(cause, suggestion(name, PARAMETER_TYPES) or hint)
        with scope.blame(arg):
            if arg.arg in scope.names:
                raise MismatchError(f"`{arg.arg}` is already a parameter")
            var, scope = scope.declare(arg.arg, PARAMETER_TYPES[name])
        params.append(var)
    return tuple(params), scope


def assign(node: ast.Assign | ast.AnnAssign, scope: Scope, outer: Iterable[str]) -> Scope:
    """The scope after a definition, which may not redefine an `outer` name."""
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            ast.Name(name), _, ast.expr() as value
        ):
            pairs = [(name, value)]
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(
            values
        ) and all(isinstance(target, ast.Name) for target in targets):
            pairs = list(zip(map(ast.unparse, targets), values, strict=True))
        case _:
            raise MismatchError("only a name can be defined", "write `assert x == y` to compare")
    for name, term in [(name, elaborate(value, scope)) for name, value in pairs]:
        if name in outer:
            raise MismatchError(f"`{name}` is defined outside this block", "choose another name")
        scope = scope.define(name, term)
    return scope
