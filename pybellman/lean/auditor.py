"""Compiles `lean/Tools/Audit.lean`, the program behind the audit, into the user's cache.

It is compiled, not interpreted, so that it loads Lean's libraries once and not twice. It always
comes from our own sources, whichever package it is pointed at.
"""

import tempfile
from pathlib import Path

from pybellman.errors import ToolError
from pybellman.lean.process import execute
from pybellman.lean.storage import Progress, digest, locked
from pybellman.lean.toolchain import Toolchain
from pybellman.resources import LEAN_DIR, cache_dir

_SOURCE = Path("Tools/Audit.lean")


def version() -> str:
    """Changes whenever the program does."""
    return digest((LEAN_DIR / _SOURCE).read_bytes())


def program(toolchain: Toolchain, progress: Progress) -> Path:
    """The path of the program, compiled first if need be."""
    key = digest(version(), toolchain.identity, str(toolchain.prefix))
    path = cache_dir() / "tools" / f"audit-{key}"
    if not path.is_file():
        with locked(path.with_name("compile.lock"), progress, "compile the audit"):
            if not path.is_file():
                progress("Compiling the audit")
                _compile(toolchain, path)
    return path


def _compile(toolchain: Toolchain, path: Path) -> None:
    # Linking as `lean` itself is linked takes a moment; a static link writes 200 MB.
    libraries = toolchain.prefix / "lib" / "lean"
    shared = ["-leanshared", "-lInit_shared", "-lleanshared_2", "-lleanshared_1", "-lleanshared"]
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        code, draft = Path(scratch, "audit.c"), Path(scratch, "audit")
        steps: list[list[str | Path]] = [
            [toolchain.tool("lean"), "-DautoImplicit=false", "-c", code, _SOURCE],
            [toolchain.tool("leanc"), "-O1", "-o", draft, code, *shared, f"-Wl,-rpath,{libraries}"],
        ]
        for step in steps:
            finished = execute(step, cwd=LEAN_DIR, env=toolchain.environment())
            if finished.status != 0:
                raise ToolError(
                    f"could not compile {_SOURCE} with the Lean in {toolchain.prefix}:\n"
                    + finished.tail()
                )
        draft.replace(path)
