"""Runs the compiled checker on certificates."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pybellman.lean.process import execute
from pybellman.lean.programs import Program
from pybellman.lean.sources import imports_of, path_of
from pybellman.lean.storage import Progress, contents, digest
from pybellman.lean.toolchain import ensure
from pybellman.resources import LEAN_DIR, cache_dir

_IMPORT = re.compile(r"^import Bellman\..*$", re.MULTILINE)


class _Joined(Program):
    """A program that imports a chain of the library's modules, compiled with them as one file."""

    @property
    def source(self) -> Path:
        texts = [super().source.read_text(encoding="utf-8")]
        while imports := imports_of(texts[0]):
            (module,) = imports
            texts.insert(0, (LEAN_DIR / path_of(module)).read_text(encoding="utf-8"))
        text = _IMPORT.sub("", "\n".join(texts)).encode()
        path = cache_dir() / "tools" / f"{self.module}{digest(text)}.lean"
        if contents(path) != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                Path(scratch, path.name).write_bytes(text)
                Path(scratch, path.name).replace(path)
        return path


class Checker:
    """The checker, compiled at first use. `timeout` is for each run, in seconds."""

    def __init__(self, timeout: float | None = None, progress: Progress | None = None) -> None:
        toolchain = ensure(progress)
        program = _Joined("Certify", "the certificate checker", optimise=("-O2", "-DNDEBUG"))
        self._command = program.command(toolchain, progress or (lambda _: None))
        self._environment = toolchain.environment()
        self._timeout = timeout

    def objection(self, certificate: Iterable[bytes | memoryview]) -> str | None:
        """Why a certificate, given in pieces, is not accepted. None if it is."""
        with tempfile.TemporaryDirectory(prefix="pybellman-") as scratch:
            path = Path(scratch, "certificate")
            with path.open("wb") as file:
                file.writelines(certificate)
            return self.objection_to(path)

    def objection_to(self, path: Path) -> str | None:
        """The same for a certificate in a file."""
        command = [*self._command, path.resolve()]
        run = execute(command, cwd=path.parent, env=self._environment, timeout=self._timeout)
        if run.timed_out:
            return f"the checker didn't finish in {self._timeout:g} s"
        if (run.status, run.lines) == (0, ("accepted",)):
            return None
        if (run.status, run.lines) == (0, ("rejected",)):
            return "the checker rejected the certificate"
        return f"the checker failed: {run.tail()}"
