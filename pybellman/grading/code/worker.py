"""The confined program that loads a student's file and calls its functions. It judges nothing.

It reads one JSON request a line, and answers each with one line. It is copied to where the
submission runs, beside `arguments`.
"""

from __future__ import annotations
import __future__

import ast
import importlib
import io
import json
import os
import random
import signal
import sys
import time
import traceback
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_DEFINITION_SECONDS = 10.0
_STATEMENT_SECONDS = 1.0
_SCRIPT_SECONDS = 3.0


class _Overtime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` doesn't swallow it."""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def _timer(seconds: float) -> Iterator[None]:
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _expire(*_: object) -> None:
    raise _Overtime


class _Worker:
    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = _Discard()
        self.module = sys.modules["submission"] = types.ModuleType("submission")
        self.files: set[str] = set()
        self.absent: dict[str, str] = {}
        """For each name that an import failed to bind, the module that is missing."""

    def ask(self, message: dict[str, Any]) -> Any:
        print(json.dumps(message), file=self.replies, flush=True)
        return json.loads(self.requests.readline())

    def load(self, chunks: list[tuple[str, str, int]]) -> None:
        """Run the file a statement at a time, so that its own tests and plots can fail freely."""
        deadline = time.process_time() + _SCRIPT_SECONDS
        for text, file, first_line in chunks:
            self.files.add(file)
            for node in ast.increment_lineno(ast.parse(text), first_line - 1).body:
                defines = isinstance(node, _DEFINITIONS)
                if defines or time.process_time() < deadline:
                    with suppress(BaseException):
                        self.run(node, file, _DEFINITION_SECONDS if defines else _STATEMENT_SECONDS)

    def run(self, node: ast.stmt, file: str, seconds: float) -> None:
        flags = __future__.annotations.compiler_flag
        try:
            with _timer(seconds):
                exec(compile(ast.Module([node], []), file, "exec", flags), vars(self.module))
        except ModuleNotFoundError as error:
            for alias in (x for x in ast.walk(node) if isinstance(x, ast.alias)):
                self.absent[alias.asname or alias.name.partition(".")[0]] = str(error.name)

    def evaluate(self, policy: Any, gamma: float) -> Any:
        reply = self.ask({"evaluate": policy, "gamma": gamma})
        if isinstance(reply, str):
            raise ValueError(reply)
        return reply

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        random.seed(request["seed"])
        np.random.seed(request["seed"])
        try:
            function = eval(request["name"], vars(self.module))
            with _timer(request["seconds"]):
                inputs = request["sources"], request["case"]
                return {"result": arguments.call(function, *inputs, self.evaluate)}
        except _Overtime:
            return {"overtime": True}
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{x.filename}:{x.lineno}: " for x in frames if x.filename in self.files]
            name = error.name if isinstance(error, NameError | ModuleNotFoundError) else None
            absent = self.absent.get(str(name)) if isinstance(error, NameError) else name
            return {"error": f"{''.join(places[-1:])}{error!r:.300}", "absent": absent}


if __name__ == "__main__":
    arguments = importlib.import_module("arguments")
    sys.path[:] = [*sys.path[1:], str(Path("files").resolve())]
    signal.signal(signal.SIGPROF, _expire)
    warnings.simplefilter("ignore")
    worker = _Worker()
    worker.load(worker.ask({"ready": True}))
    reply: dict[str, Any] = {"loaded": True}
    while True:
        reply = worker.answer(worker.ask(reply))
