"""What a check returns: a verdict for each claim, step and citation, as objects and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pybellman.checking.model_file import save_model
from pybellman.checking.verdict import Judgement, Verdict
from pybellman.claims import Claim, Rejected
from pybellman.claims.instance import Instance
from pybellman.claims.printing import claim_to_text, to_text
from pybellman.claims.terms import TRUE
from pybellman.errors import InputError, Location


@dataclass(frozen=True, repr=False)
class Judged:
    """A statement with its judgement. In strict mode, `gap` says why it doesn't follow."""

    claim: Claim
    where: Location
    judgement: Judgement
    gap: str | None = None
    undecided: bool = False
    """The search for a gap was cut short, so the `gap` may not be one."""
    cites: str | None = None
    """For a citation, the claim's name. The statement is then what the citation must meet."""

    @property
    def statement(self) -> str:
        """The statement as mathematics."""
        text = to_text(self.claim.conclusion, self.claim.example)
        if self.cites:
            return self.cites + ("" if self.claim.conclusion is TRUE else f" needs {text}")
        return text

    @property
    def verdict(self) -> Verdict:
        """The verdict on the statement itself."""
        return self.judgement.verdict

    @property
    def by(self) -> str | None:
        """The checker that gave the verdict."""
        return self.judgement.by

    @property
    def counterexample(self) -> Instance | None:
        """The model in which the statement is false or undefined."""
        return self.judgement.counterexample

    @property
    def line(self) -> int | None:
        """The line in the file; for a link, where its right-hand side starts."""
        return self.where.line

    @property
    def ok(self) -> bool:
        """Whether it is proved, and without a gap."""
        return self.verdict is Verdict.PROVED and not self.gap

    def save(self, path: str | Path) -> Path:
        """Write the counterexample's MDP as a CSV model file. No file is overwritten."""
        if self.counterexample is None:
            raise InputError(f"this is {self.verdict}, so there is no counterexample to save")
        return save_model(self.counterexample, Path(path), self.claim.example)

    def to_json(self) -> dict[str, Any]:
        """The documented form."""
        return {
            "line": self.line,
            "statement": self.statement,
            "verdict": self.verdict.value,
            "by": self.by,
            "counterexample": self.counterexample.to_json() if self.counterexample else None,
            "detail": self.judgement.detail,
            "gap": self.gap,
        }

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<line {self.line}: {self.verdict}{', a gap' if self.gap else ''}>"


@dataclass(frozen=True, repr=False)
class Result(Judged):
    """A claim. Its verdict is about its conclusion; each step and citation has its own."""

    steps: tuple[Judged, ...] = ()
    citations: tuple[Judged, ...] = ()
    seconds: float = 0.0

    @property
    def name(self) -> str:
        """The claim's name."""
        return self.claim.name

    @property
    def faults(self) -> list[Judged]:
        """The steps and citations that are not in order: wrong ones first, then by line."""
        faults = [part for part in (*self.steps, *self.citations) if not part.ok]
        return sorted(faults, key=lambda part: (not part.counterexample, part.line or 0))

    @property
    def ok(self) -> bool:
        """Whether the conclusion and every step are proved, without a gap."""
        return super().ok and not self.faults

    def to_json(self) -> dict[str, Any]:
        """The documented form."""
        return {
            "name": self.name,
            **super().to_json(),
            "statement": claim_to_text(self.claim),
            "ok": self.ok,
            "lemmas": list(self.judgement.lemmas),
            "steps": [step.to_json() for step in self.steps],
            "citations": [citation.to_json() for citation in self.citations],
            "seconds": round(self.seconds, 3),
        }

    def __repr__(self) -> str:
        from pybellman.checking.text import result_lines

        return "\n".join(result_lines(self))

    def _repr_html_(self) -> str:
        from pybellman.checking.notebook import result_html

        return result_html(self)


@dataclass(frozen=True, repr=False)
class Report:
    """A file's results in order, with the mistakes that kept other parts from being checked."""

    claims: tuple[Result, ...]
    errors: tuple[Rejected, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether everything is proved."""
        return not self.errors and all(self.claims)

    @property
    def exit_status(self) -> int:
        """0 if everything is proved, 2 if there is a mistake in the input, and 1 otherwise."""
        return 2 if self.errors else 0 if self.ok else 1

    def to_json(self) -> dict[str, Any]:
        """The documented form."""
        return {
            "claims": [result.to_json() for result in self.claims],
            "errors": [_error_json(rejected) for rejected in self.errors],
        }

    def __getitem__(self, key: int | str) -> Result:
        if isinstance(key, str):
            return {result.name: result for result in self.claims}[key]
        return self.claims[key]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        errors = (f"error: {rejected.error}" for rejected in self.errors)
        return "\n".join((*map(repr, self.claims), *errors))

    def _repr_html_(self) -> str:
        from pybellman.checking.notebook import report_html

        return report_html(self)


def _error_json(rejected: Rejected) -> dict[str, Any]:
    error = rejected.error
    where = error.where or Location("")
    place = {"file": where.file, "line": where.line, "column": where.column}
    return {"name": rejected.name, **place, "message": error.cause, "hint": error.hint}
