"""Lean's answers, kept by a hash of the question and of the built library."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pybellman.lean.storage import digest, load, save
from pybellman.lean.workspace import Build, Workspace

_KEPT_BUILDS = 4


@dataclass
class Passed:
    """The checks that passed against one build. Failures aren't kept: load may be their cause."""

    path: Path
    fingerprint: str
    known: set[str]

    @staticmethod
    def load(workspace: Workspace, name: str, build: Build) -> Passed:
        """The record called `name`, as far as it is about this very build."""
        path = workspace.state_dir / f"{name}.json"
        return Passed(path, build.fingerprint, set(load(path).get(build.fingerprint, ())))

    def __contains__(self, question: str) -> bool:
        return digest(question) in self.known

    def add(self, questions: list[str]) -> None:
        """Record checks that passed, and forget the oldest builds."""
        if not questions:
            return
        record = load(self.path)
        self.known.update(record.pop(self.fingerprint, ()), map(digest, questions))
        record[self.fingerprint] = sorted(self.known)
        save(self.path, dict(list(record.items())[-_KEPT_BUILDS:]))
