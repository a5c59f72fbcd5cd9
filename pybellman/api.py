"""`pybellman.check`: the checkers, with the course's results as lemmas."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from textwrap import dedent

from pybellman.checking.decide import DEFAULT_SECONDS
from pybellman.checking.library import Library, Theorem
from pybellman.checking.results import Report
from pybellman.checking.run import Options, check_claims
from pybellman.claims import Claim, Rejected, parse_claims, read_claims
from pybellman.claims.sources import Source
from pybellman.errors import InputError


def check(
    *claims: str | PathLike[str] | Callable[..., object],
    timeout: float = DEFAULT_SECONDS,
    seed: int = 0,
    lean: bool = False,
    strict: bool = False,
) -> Report:
    """Prove or refute claims, given as a file's path, as text, or as functions.

    A function is read from its source and never called. Later ones may cite earlier ones. With
    `lean`, Lean's kernel confirms the verdicts; with `strict`, a true step can still be a gap.

    >>> check('''
    ... def monotone(V: Value, W: Value):
    ...     assume(V <= W)
    ...     assert B(V) <= B(W)
    ... ''')["monotone"].verdict.value
    'proved'
    """
    library = course_library()
    report = check_claims(_read(claims, library), Options(timeout, seed, strict), library)
    if not lean:
        return report
    from pybellman.checking.kernel import replay

    return replay(report, library, timeout).report


def course_library() -> Library:
    """The course's claims. `pybellman verify` checks each against its Lean theorems."""

    def load() -> list[Theorem]:
        from pybellman.course.catalogue import course

        results = course().results
        return [Theorem(x.statement, x.theorems) for x in results if isinstance(x.statement, Claim)]

    return Library(load)


def _read(claims: tuple[object, ...], library: Library) -> list[Claim | Rejected]:
    match claims:
        case [PathLike() as path]:
            return read_claims(Path(path), library)
        case [str(name)] if "\n" not in name and not name.lstrip().startswith("def "):
            return read_claims(Path(name), library)
    if found := parse_claims(map(_source, claims), library):
        return found
    raise InputError("no claims were given", hint="a claim is a function that ends in `assert`")


def _source(claim: object) -> Source:
    if isinstance(claim, str):
        return Source(dedent(claim))
    if not inspect.isfunction(claim):
        raise InputError(f"expected one path, or texts and functions, not {type(claim).__name__}")
    try:
        lines, first = inspect.getsourcelines(claim)
    except OSError:
        hint = "pass the claim as text"
        raise InputError(
            f"Python has not kept the source of `{claim.__name__}`", hint=hint
        ) from None
    return Source(dedent("".join(lines)), claim.__code__.co_filename, first)
