"""Runs `lean/Tools/Grade.lean` on a submission, confined, and gathers what it reports.

A command that passes a limit ends the process. The next run then takes that command's statement
without its proof, so that one proof costs only its own marks.
"""

from __future__ import annotations

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pybellman.errors import ToolError
from pybellman.grading.confinement import Confined, Files, Limits, StoppedError
from pybellman.grading.exercises import Conditions
from pybellman.grading.lean.files import Source
from pybellman.grading.lean.kit import Kit, solutions_folder

COMMAND_SECONDS: float = 60
"""Processor time for one command. Lean's own limit on heartbeats nearly always comes first."""
MOST_RUNS = 5
LIMITS = Limits(seconds=300, memory=600 << 20, address_space=16 << 30)

_START_SECONDS = 120


@dataclass(eq=False)
class Command:
    """One command of the submission. `barred` says why it was not run, and `stopped` why not to
    its end."""

    source: int
    position: int
    line: int
    name: str | None
    blank: bool
    barred: str | None
    options: list[str]
    stopped: str | None = None
    errors: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Node:
    """A constant that the kernel has been given again. `uses` are places in the list of nodes."""

    name: str
    command: int
    uses: list[int]
    axioms: list[str]
    rejected: str | None


@dataclass(frozen=True)
class Attempt:
    """A constant with an exercise's name. `proves` is the node that derives the assigned statement
    from it, and `follows` the one that derives its statement from the assigned one."""

    name: str
    node: int
    proves: int | None
    follows: int | None


@dataclass
class Transcript:
    """All that one run reported. `cut_short` says why it didn't reach the end, and `culprit` is the
    command that is to blame for that, if one is."""

    commands: list[Command] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    cut_short: str | None = None
    culprit: Command | None = None
    parsing: bool = False

    @property
    def finished(self) -> list[Command]:
        """The commands, without one that was interrupted through no fault of its own."""
        interrupted = self.cut_short and not (self.culprit or self.parsing)
        return self.commands[:-1] if interrupted else self.commands

    def add(self, report: dict[str, Any]) -> None:
        """Take in one line."""
        self.parsing = "parsing" in report
        match report:
            case {"command": fields}:
                self.commands.append(Command(**fields))
            case {"errors": errors}:
                self.commands[-1].errors = errors
            case {"node": fields}:
                self.nodes.append(Node(**fields))
            case {"attempt": fields}:
                self.attempts.append(Attempt(**fields))


def run(kit: Kit, sources: Sequence[Source], conditions: Conditions) -> Transcript:
    """The transcript of the last run. A program that doesn't start raises `ToolError`."""
    stuck: list[tuple[int, int]] = []
    causes: dict[tuple[int, int], str] = {}
    for _ in range(MOST_RUNS):
        transcript = _run_once(kit, sources, stuck, conditions)
        if not (transcript.cut_short and transcript.culprit):
            break
        stuck.append((transcript.culprit.source, transcript.culprit.position))
        causes.setdefault(stuck[-1], transcript.cut_short)
    for command in transcript.commands:
        command.stopped = causes.get((command.source, command.position))
    return transcript


def _run_once(
    kit: Kit, sources: Sequence[Source], stuck: list[tuple[int, int]], conditions: Conditions
) -> Transcript:
    # The token is in no file and no argument, so what a submission prints can't be a report.
    token = secrets.token_hex(16)
    job = {"token": token, "sources": list(map(asdict, sources)), "stuck": stuck}
    prefix = kit.toolchain.prefix
    readable = (prefix / "bin", prefix / "lib", Path(kit.program[-1]), kit.library, kit.assigned)
    files = Files(readable, (*conditions.hidden, solutions_folder()))
    env = {
        "LEAN_SYSROOT": str(prefix),
        "LEAN_PATH": str(kit.library),
        "LEAN_NUM_THREADS": "1",
        "LEAN_STACK_SIZE_KB": "65536",
    }
    command = [*kit.program, "Bellman", kit.assigned]
    transcript = Transcript()
    with Confined(command, conditions.backend, files, LIMITS, env=env) as lean:
        try:
            if (greeting := lean.read_line(_START_SECONDS)) != b"ready":
                raise StoppedError("exit", greeting.decode(errors="replace"))
        except StoppedError as error:
            raise ToolError(f"Lean did not start: {error}\n{lean.errors}".strip()) from None
        lean.send(json.dumps(job, ensure_ascii=False).encode(errors="replace") + b"\n")
        try:
            while True:
                waiting_since = time.monotonic()
                line = lean.read_line(COMMAND_SECONDS).decode(errors="replace")
                if line.startswith(token):
                    if "done" in (report := json.loads(line.removeprefix(token))):
                        return transcript
                    transcript.add(report)
        except StoppedError as error:
            if "uncaught exception" in lean.errors or not (
                transcript.commands or transcript.parsing
            ):
                raise ToolError(f"Lean failed: {error}\n{lean.errors}".strip()) from None
            overflow = "stack overflow" in lean.errors.lower()
            transcript.cut_short = "it nests too deeply" if overflow else str(error)
            if error.cause == "time" and time.monotonic() - waiting_since < COMMAND_SECONDS / 2:
                transcript.cut_short = f"it all took more than {LIMITS.seconds:g} s"
            elif not transcript.parsing:
                transcript.culprit = transcript.commands[-1]
    return transcript
