"""Prepares `lean/Tools/Audit.lean`, the program behind the audit.

It always comes from our own sources, whichever package it is pointed at. It is compiled into the
user's cache, which saves about two seconds a run. Where Lean's C compiler doesn't work (conda's
fails under a path with a space), Lean interprets the same source.
"""

import tempfile
from pathlib import Path

from pybellman.lean.process import execute
from pybellman.lean.storage import Progress, digest, locked
from pybellman.lean.toolchain import Toolchain
from pybellman.resources import LEAN_DIR, cache_dir

_SOURCE = LEAN_DIR / "Tools" / "Audit.lean"


def version() -> str:
    """Changes whenever the program does."""
    return digest(_SOURCE.read_bytes())


def command(toolchain: Toolchain, progress: Progress) -> list[str | Path]:
    """The command that starts the program. The first call compiles it."""
    key = digest(version(), toolchain.identity, str(toolchain.prefix))
    program = cache_dir() / "tools" / f"audit-{key}"
    log = program.with_suffix(".log")
    if not (program.is_file() or log.is_file()):
        with locked(program.with_name("compile.lock"), progress, "compile the audit"):
            if not (program.is_file() or log.is_file()):
                progress("Compiling the audit")
                if failure := _compile(toolchain, program):
                    log.write_text(failure, encoding="utf-8")
                    progress(f"The audit will run interpreted, which is slower; {log} says why")
    return [program] if program.is_file() else [toolchain.tool("lean"), "--run", _SOURCE]


def _compile(toolchain: Toolchain, program: Path) -> str | None:
    """Make `program`, or return why not."""
    # Linking as `lean` itself is linked takes a moment, unlike a static link of all of Lean.
    libraries = toolchain.prefix / "lib" / "lean"
    shared = ["-leanshared", "-lInit_shared", "-lleanshared_2", "-lleanshared_1", "-lleanshared"]
    with tempfile.TemporaryDirectory(dir=program.parent) as scratch:
        code, draft = Path(scratch, "audit.c"), Path(scratch, "audit")
        steps: list[list[str | Path]] = [
            [toolchain.tool("lean"), "-DautoImplicit=false", "-c", code, _SOURCE.name],
            [toolchain.tool("leanc"), "-O1", "-o", draft, code, *shared, f"-Wl,-rpath,{libraries}"],
            [draft, "modules"],
        ]
        for step in steps:
            finished = execute(step, cwd=_SOURCE.parent, env=toolchain.environment())
            if finished.status != 0:
                return finished.tail()
        draft.replace(program)
    return None
