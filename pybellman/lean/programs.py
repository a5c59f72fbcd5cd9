"""Prepares the programs under `lean/Tools`, such as the audit.

They always come from our own sources, whichever package they are pointed at. Each is compiled into
the user's cache, which saves about two seconds a run. Where Lean's C compiler doesn't work (conda's
fails under a path with a space), Lean interprets the same source.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from pybellman.lean.process import execute
from pybellman.lean.storage import Progress, digest, locked
from pybellman.lean.toolchain import Toolchain
from pybellman.resources import LEAN_DIR, cache_dir


@dataclass(frozen=True)
class Program:
    """`lean/Tools/<module>.lean`. It ends at once, and without error, when given `idle`."""

    module: str
    title: str
    idle: tuple[str, ...] = ()
    optimise: tuple[str, ...] = ("-O1",)

    @property
    def source(self) -> Path:
        return LEAN_DIR / "Tools" / f"{self.module}.lean"

    def version(self) -> str:
        """Changes whenever the program does."""
        return digest(self.source.read_bytes())

    def command(self, toolchain: Toolchain, progress: Progress) -> list[str | Path]:
        """The command that starts the program. The first call compiles it.

        The last word is a file in the cache, so running it needs no access to our sources.
        """
        key = digest(self.version(), toolchain.identity, str(toolchain.prefix))
        program = cache_dir() / "tools" / f"{self.module.lower()}-{key}"
        log, script = program.with_suffix(".log"), program.with_suffix(".lean")
        if not (program.is_file() or log.is_file()):
            with locked(program.with_suffix(".lock"), progress, f"compile {self.title}"):
                if not (program.is_file() or log.is_file()):
                    progress(f"Compiling {self.title}")
                    if failure := self._compile(toolchain, program):
                        script.write_bytes(self.source.read_bytes())
                        log.write_text(failure, encoding="utf-8")
                        title = self.title.capitalize()
                        progress(f"{title} will run interpreted, which is slower; {log} says why")
        return [program] if program.is_file() else [toolchain.tool("lean"), "--run", script]

    def _compile(self, toolchain: Toolchain, program: Path) -> str | None:
        """Make `program`, or return why not."""
        # Linking as `lean` itself is linked takes a moment, unlike a static link of all of Lean.
        shared = ["-leanshared", "-lInit_shared", "-lleanshared_2", "-lleanshared_1"]
        shared += ["-lleanshared", f"-Wl,-rpath,{toolchain.prefix / 'lib' / 'lean'}"]
        with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
            code, draft = Path(scratch, "program.c"), Path(scratch, "program")
            steps: list[list[str | Path]] = [
                [toolchain.tool("lean"), "-DautoImplicit=false", "-c", code, self.source.name],
                [toolchain.tool("leanc"), *self.optimise, "-o", draft, code, *shared],
                [draft, *self.idle],
            ]
            for step in steps:
                finished = execute(step, cwd=self.source.parent, env=toolchain.environment())
                if finished.status != 0:
                    return finished.tail()
            draft.replace(program)
        return None
