"""Marks from a transcript. This is the one place where a Lean exercise can pass.

It passes when the kernel has accepted a proof of the assigned statement, and all that the proof
rests on, and no axiom but the standard three is reached. The search for axioms stops at an earlier
result, whatever its proof is, once the kernel has accepted that it says no more than was assigned.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pybellman.grading.exercises import Mark, Outcome
from pybellman.grading.lean.files import Source, declared_names
from pybellman.grading.lean.running import Attempt, Command, Transcript
from pybellman.grading.lean.sheet import Problem
from pybellman.lean.audit import STANDARD_AXIOMS

_BEST_FIRST = (Outcome.PASSED, Outcome.REVIEW, Outcome.FAILED, Outcome.MISSING)
_MOST_FAULTS = 3
_MOST_NOTES = 20
_PLAINER = {
    "unknown tactic": "unknown tactic. Mathlib is not here: for `linarith` or `ring`, use `grind`"
}


@dataclass(frozen=True)
class Marker:
    """`problems` are all that can be set, in order."""

    problems: Sequence[Problem]
    sources: Sequence[Source]
    transcript: Transcript

    def mark(self, name: str) -> Mark:
        """The mark of an exercise's best attempt, so that a blank copy beside it does no harm."""
        attempts = [x for x in self.transcript.attempts if x.name == name]
        marks = [*map(self._judge, attempts), *self._undeclared(name, attempts)]
        missing = Mark(Outcome.MISSING, "not attempted")
        return min(marks, key=lambda mark: _BEST_FIRST.index(mark.outcome), default=missing)

    def notes(self) -> list[str]:
        """What was left out, and the errors that are in no exercise."""
        notes: list[str] = []
        for command in self.transcript.commands:
            notes += (f"{self._place(command)}: left out the option `{x}`" for x in command.options)
            if command.barred or command.name not in self._order:
                notes += self._troubles(command)
        if cause := self.transcript.cut_short:
            notes.append(f"Lean could not read the submission to its end: {cause}")
        more = [f"and {len(notes) - _MOST_NOTES} more"] * (len(notes) > _MOST_NOTES)
        return notes[:_MOST_NOTES] + more

    @cached_property
    def _order(self) -> dict[str, int]:
        return {problem.name: place for place, problem in enumerate(self.problems)}

    @cached_property
    def _results(self) -> dict[int, Attempt]:
        """By node, the constants that claim no more than the exercise of their name."""
        nodes = self.transcript.nodes
        return {
            x.node: x
            for x in self.transcript.attempts
            if x.follows is not None and not nodes[x.follows].rejected
        }

    def _judge(self, attempt: Attempt) -> Mark:
        command = self._command(attempt.node)
        if command.blank and not (command.errors or command.barred):
            return Mark(Outcome.MISSING, "not attempted")
        if attempt.proves is None:
            problem = self.problems[self._order[attempt.name]]
            changed = (
                f"{self._place(command)}: this is not the assigned statement, or a name or "
                f"notation in it has another meaning. The exercise is\n{problem.declaration()}"
            )
            return Mark(Outcome.FAILED, "\n".join([*self._troubles(command), changed]))
        faults = list(dict.fromkeys(self._faults(attempt, attempt.proves)))
        if faults:
            return Mark(Outcome.FAILED, "\n".join(faults[:_MOST_FAULTS]))
        return Mark(Outcome.PASSED)

    def _faults(self, attempt: Attempt, proof: int) -> Iterator[str]:
        """Whatever is wrong with a proof or with anything that it rests on."""
        own = self._order[attempt.name]
        seen, pending = {proof}, [proof]
        for place in pending:
            node, command = self.transcript.nodes[place], self._command(place)
            uses = node.uses
            result = self._results.get(place)
            other = self._order[result.name] if result else own
            if result and result.follows is not None and other < own:
                uses = [result.follows]
            elif result and result.proves is not None and self._is_later(other, own):
                yield (
                    f"{self._place(self._command(attempt.node))}: this uses `{node.name}`, a later "
                    f"result ({self.problems[other].id}); only earlier ones may be used"
                )
                continue
            elif node.rejected:
                yield f"{self._place(command)}: the kernel rejects `{node.name}`: {node.rejected}"
            else:
                for axiom in sorted(set(node.axioms) - STANDARD_AXIOMS):
                    yield from self._explain(axiom, command, place)
            pending += set(uses) - seen
            seen.update(uses)

    def _is_later(self, other: int, own: int) -> bool:
        """A later part of the same exercise counts as a lemma, which has to be proved."""
        return other > own and self.problems[other].id != self.problems[own].id

    def _explain(self, axiom: str, command: Command, place: int) -> list[str]:
        name = command.name or self.transcript.nodes[place].name
        if axiom != "sorryAx" and not command.errors:
            return [f"{self._place(command)}: the proof rests on the axiom `{axiom}`"]
        differs = name in self._order and not any(
            self._command(node) is command for node in self._results
        )
        remark = ", and its statement is not the assigned one" * differs
        unproved = f"{self._place(command)}: `{name}` uses `sorry`{remark}"
        return self._errors_around(command) or [unproved]

    def _undeclared(self, name: str, attempts: Sequence[Attempt]) -> Iterator[Mark]:
        """Marks for what looks like an attempt, and yet declared nothing."""
        declared = [self._command(attempt.node) for attempt in attempts]
        commands = [x for x in self.transcript.finished if x.name == name]
        for command in commands:
            if command not in declared and (troubles := self._troubles(command)):
                yield Mark(Outcome.FAILED, "\n".join(troubles))
        for source in self.sources:
            if name not in self._names[source.path] or any(
                self.sources[x.source].path == source.path for x in commands
            ):
                continue
            if cause := self.transcript.cut_short:
                yield Mark(Outcome.REVIEW, f"{source.path}: Lean stopped before this: {cause}")
            elif found := re.search(rf"^lemma\s+{re.escape(name)}\b", source.text, re.MULTILINE):
                line = source.text.count("\n", 0, found.start()) + 1
                yield Mark(Outcome.FAILED, f"{source.path}:{line}: write `theorem`, not `lemma`")

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        return {source.path: declared_names(source.text) for source in self.sources}

    def _troubles(self, command: Command) -> list[str]:
        """Why a command didn't do what it says."""
        path, here = self.sources[command.source].path, self._place(command)
        if command.barred:
            return [f"{here}: left out, because {command.barred}"]
        if command.stopped:
            return [f"{here}: Lean was stopped, because {command.stopped}"]
        return [f"{path}:{line}: {_PLAINER.get(text, text)}" for line, text in command.errors]

    def _errors_around(self, command: Command) -> list[str]:
        """A typo can end a proof early. The rest is then stray text, whose error says more."""
        commands = self.transcript.commands
        following = commands[commands.index(command) + 1 :][:1] if command.errors else []
        stray = (x for x in following if x.source == command.source and not (x.name or x.barred))
        return [trouble for x in (command, *stray) for trouble in self._troubles(x)]

    def _command(self, node: int) -> Command:
        return self.transcript.commands[self.transcript.nodes[node].command]

    def _place(self, command: Command) -> str:
        return f"{self.sources[command.source].path}:{command.line}"
