"""A student's file, loaded in a confined process whose functions can be called."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pybellman.errors import ToolError
from pybellman.grading.code import oracle
from pybellman.grading.code.cases import Case
from pybellman.grading.code.files import Script
from pybellman.grading.code.hunt import StuckError
from pybellman.grading.code.oracle import WrongError
from pybellman.grading.code.styles import Signature
from pybellman.grading.confinement import (
    Confined,
    Files,
    Limits,
    StoppedError,
    python_environment,
    python_files,
)
from pybellman.grading.exercises import Conditions

CALL_SECONDS = 4

_LIMITS = Limits(seconds=90, memory=400 << 20, idle_seconds=5)
_MOST_EVALUATIONS = 2000
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")


class AbsentError(Exception):
    """The function needs a package that this machine lacks, which says nothing of the function."""


class Session(ExitStack):
    """A context manager. The process starts when needed, and again after it has been stopped."""

    def __init__(
        self, script: Script, modules: Mapping[str, bytes], conditions: Conditions
    ) -> None:
        super().__init__()
        self._script, self._modules, self._conditions = script, modules, conditions
        self._process: Confined | None = None

    def call(self, signature: Signature, case: Case) -> Any:
        """The function's result. Anything that the student's code does wrong is a `WrongError`."""
        request = {
            "name": signature.name,
            "sources": signature.sources,
            "case": case.to_json(signature.takes("value")),
            "seconds": CALL_SECONDS,
            "seed": self._conditions.seed,
        }
        try:
            reply = self._converse(signature, case, request)
        except StoppedError as error:
            self._process = None
            self.close()
            raise StuckError(f"it was stopped: {error}") from None
        if "overtime" in reply:
            raise StuckError(f"it did not return within {CALL_SECONDS} s; does its loop end?")
        if reply.get("absent") and not str(reply["absent"]).startswith("pybellman"):
            raise AbsentError(f"it needs the module `{reply['absent']!s:.80}`, which is not here")
        if "result" not in reply:
            raise WrongError(f"it raised an error: {reply.get('error')!s:.500}")
        return reply["result"]

    def _converse(self, signature: Signature, case: Case, request: object) -> dict[str, Any]:
        process = self._process or self._start()
        reply = _ask(process, request, 2 * CALL_SECONDS)
        for _ in range(_MOST_EVALUATIONS):
            if "evaluate" not in reply or not signature.takes("evaluator"):
                return reply
            try:
                values: object = oracle.evaluate(case, reply["evaluate"], reply.get("gamma"))
            except WrongError as error:
                values = str(error)
            reply = _ask(process, values, 2 * CALL_SECONDS)
        raise StoppedError("time", f"it evaluated more than {_MOST_EVALUATIONS:,} policies")

    def _start(self) -> Confined:
        here = Path(__file__).parent
        inputs = {name: (here / name).read_bytes() for name in ("worker.py", "arguments.py")}
        inputs |= {f"files/{name}.py": text for name, text in self._modules.items()}
        files = Files(python_files(), self._conditions.hidden)
        env = {**_ONE_THREAD, "PYTHONHASHSEED": "0", "MPLBACKEND": "agg", **python_environment()}
        command = [sys.executable, "-B", "worker.py"]
        process = Confined(command, self._conditions.backend, files, _LIMITS, inputs, env)
        self.enter_context(process)
        try:
            process.read_line()
        except StoppedError as error:
            raise ToolError(f"Python did not start: {error}\n{process.errors}") from None
        _ask(process, [(x.text, x.file, x.first_line) for x in self._script.chunks], None)
        self._process = process
        return process


def _ask(process: Confined, request: object, seconds: float | None) -> dict[str, Any]:
    process.send(json.dumps(request).encode() + b"\n")
    try:
        reply = json.loads(process.read_line(seconds))
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise StoppedError("output", "it wrote to the grader's own channel")
    return reply
