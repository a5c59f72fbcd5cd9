"""The mutants' verdicts, kept in the user's cache by what each mutant says.

A saved counterexample is checked again in exact arithmetic before it is shown. A saved proof counts
only for the same prover and the same lemmas. `unknown` is not kept, since load may be its cause.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from typing import Any

from pybellman.checking.verdict import Judgement, Verdict, by_model
from pybellman.claims import Claim
from pybellman.claims.instance import Instance
from pybellman.claims.mutants import Mutant
from pybellman.course.catalogue import Result, course
from pybellman.course.mutants import Row, decide_all
from pybellman.lean.storage import digest, load, save
from pybellman.resources import cache_dir


def decided(derived: Sequence[tuple[Result, Mutant]], seed: int) -> Iterator[Row]:
    """Each mutant with its verdict, in order."""
    prover = _prover()
    for result, mutant in derived:
        path = cache_dir() / "mutants" / f"{digest(_content(mutant.claim), str(seed))}.json"
        found = _recall(load(path), mutant.claim, prover)
        if found is None:
            found = decide_all([(result, mutant)], seed).rows[0].judgement
            if found.counterexample:
                save(path, {"counterexample": found.counterexample.to_json()})
            elif found.true:
                save(path, {"verdict": found.verdict.value, "prover": prover})
        yield Row(result, mutant, found)


def _content(claim: Claim) -> str:
    return repr((claim.params, claim.hypotheses, claim.conclusion, claim.example))


def _prover() -> str:
    """A hash of the code and the lemmas that a proof rests on."""
    package = Path(str(files("pybellman")))
    code = (path for part in ("claims", "smt") for path in sorted(package.glob(f"{part}/*.py")))
    lemmas = (_content(x.finite_claim) for x in course().results if x.finite_claim)
    return digest(*(path.read_bytes() for path in code), *lemmas)


def _recall(record: dict[str, Any], claim: Claim, prover: str) -> Judgement | None:
    try:
        if record.get("prover") == prover:
            return Judgement(Verdict(record["verdict"]), "z3")
        saved = record["counterexample"]
        args = {name: _data(value) for name, value in saved["args"].items()}
        model = Instance(Fraction(saved["gamma"]), _data(saved["T"]), _data(saved["R"]), args)
        found = by_model(claim, model, "search")
    except (LookupError, TypeError, ValueError):
        return None
    return found if found.counterexample else None


def _data(saved: Any) -> Any:
    if isinstance(saved, list):
        return tuple(map(_data, saved))
    return saved if isinstance(saved, int) else Fraction(saved)
