"""`solve`'s answers as JSON, and that JSON as text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from pybellman.cli.solve_run import Answer
from pybellman.errors import printable
from pybellman.mdp.model import MDP
from pybellman.mdp.numbers import Table

if TYPE_CHECKING:
    from pybellman.mdp.symbolic import SymbolicSolution

_SHOWN_STATES = 100


def answer_json(m: MDP, found: Answer) -> dict[str, Any]:
    """The documented form. Terminal states have a value and no action."""
    solution = found.solution
    document: dict[str, Any] = {
        "values": _values(m, solution.values),
        "policy": _policy(m, solution.policy) if found.has_policy else None,
        "error_bound": float(solution.error_bound) if solution.error_bound < math.inf else None,
        "certified": found.certified,
        "gamma": str(m.gamma),
        "method": solution.method,
        "iterations": solution.iterations,
    }
    if found.objection:
        document["not_certified_because"] = found.objection
    if math.isfinite(solution.loss_bound) and found.has_policy:
        document["loss_bound"] = float(solution.loss_bound)
    if solution.optimal_actions and found.has_policy:
        pairs = zip(m.states, solution.optimal_actions, strict=True)
        document["optimal_actions"] = {s: [m.actions[a] for a in best] for s, best in pairs if best}
    if found.Q is not None:
        document["q"] = {
            s: {a: _number(x) for a, x in zip(m.actions, row, strict=True) if x != -math.inf}
            for s, row in zip(m.states, found.Q.tolist(), strict=True)
        }
    if found.iterates:
        document["iterates"] = [{"number": n, "values": _values(m, x)} for n, x in found.iterates]
    return document


def symbolic_json(m: MDP, found: SymbolicSolution) -> dict[str, Any]:
    """Each range of discounts, with its optimal policy and that policy's values."""
    pieces = [
        {
            "from": str(piece.low),
            "to": str(piece.high),
            "values": dict(zip(m.states, map(str, piece.values), strict=True)),
            "policy": _policy(m, piece.policy),
        }
        for piece in found.pieces
    ]
    return {"break_points": list(map(str, found.break_points)), "pieces": pieces}


def _number(x: Any) -> float | str:
    return x if isinstance(x, float | str) else str(mpq(x))


def _values(m: MDP, values: Table) -> dict[object, object]:
    entries = values.tolist() if values.dtype != object else map(_number, values)
    return dict(zip(m.states, entries, strict=True))


def _policy(m: MDP, policy: Table) -> dict[object, object]:
    return {s: m.actions[a] for s, a in zip(m.states, policy.tolist(), strict=True) if a >= 0}


def answer_text(document: dict[str, Any]) -> str:
    """A table of states, and the guarantee."""
    bound = document["error_bound"]
    exact = all(isinstance(x, str) for x in islice(document["values"].values(), 1))
    if bound is None:
        accuracy = "Error unknown"
    else:
        accuracy = "Exact" if exact and not bound else f"Error at most {_rounded_up(bound)}"
    parts = [_table(document), f"{accuracy} (γ = {document['gamma']}, {document['method']})."]
    if document["certified"]:
        parts[-1] += "\nCertified by Lean's checker."
        if (loss := document.get("loss_bound")) is not None:
            verdict = f"loses at most {_rounded_up(loss)}" if loss else "is optimal"
            parts[-1] += f" The policy {verdict}."
    return printable("\n\n".join(parts))


def _rounded_up(bound: float) -> str:
    return f"{bound * 1.05:.2g}"


def symbolic_text(document: dict[str, Any]) -> str:
    """A table for each range of discounts."""
    parts = [f"For γ from {x['from']} to {x['to']}:\n{_table(x)}" for x in document["pieces"]]
    points = ", ".join(document["break_points"])
    ending = f"changes at γ = {points}" if points else "is the same for every γ"
    return "\n\n".join([*parts, f"The best policy {ending}."])


def _table(document: dict[str, Any]) -> str:
    states = list(islice(document["values"], _SHOWN_STATES))
    bound = document.get("error_bound") or 1e-12
    places = min(12, max(0, math.ceil(-math.log10(bound))))

    def cell(x: object) -> str:
        if isinstance(x, float):
            return f"{round(x, places) + 0.0:.15g}"
        return ", ".join(map(str, x)) if isinstance(x, list) else str(x)

    columns = [(f"V{x['number']}", x["values"]) for x in document.get("iterates", ())]
    columns.append(("value", document["values"]))
    if document["policy"] is not None:
        columns.append(("action", document.get("optimal_actions", document["policy"])))
    q = document.get("q", {})
    actions = dict.fromkeys(a for s in states for a in q.get(s, ()))
    columns += [(f"Q({a})", {s: q[s].get(a, "") for s in states}) for a in actions]
    rows = [["state", *(title for title, _ in columns)]]
    rows += [[str(s), *(cell(column.get(s, "")) for _, column in columns)] for s in states]
    hidden = len(document["values"]) - len(states)
    return _aligned(rows) + f"\n… and {hidden:,} more states; --json gives all" * bool(hidden)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return printable("\n".join(lines))
