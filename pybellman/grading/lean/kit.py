"""What grading needs on disk: the program, the built support library and the assigned statements.

It all lies in the cache, where any user may read it and none of it is a solution.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pybellman import resources
from pybellman.errors import ToolError
from pybellman.grading.lean.sheet import Problem
from pybellman.lean.lake import LIBRARY_DIR
from pybellman.lean.programs import Program
from pybellman.lean.storage import Progress, digest, load, locked, save
from pybellman.lean.toolchain import Toolchain
from pybellman.lean.workspace import Workspace

_GRADER = Program("Grade", "the grader")
_PACKAGE = Path(__file__).parents[2]


@dataclass(frozen=True)
class Kit:
    """`support` is a built lake project, and `assigned` a compiled file of statements."""

    toolchain: Toolchain
    program: tuple[str | Path, ...]
    support: Path
    assigned: Path

    @property
    def library(self) -> Path:
        """The support library's compiled modules."""
        return self.support / LIBRARY_DIR


def solutions_folder() -> Path:
    """Where a wheel's library is unpacked and built."""
    return resources.cache_dir() / "library"


def prepare_kit(problems: Sequence[Problem], progress: Progress) -> Kit:
    """The kit for these problems. Whatever of it is missing or out of date is made."""
    workspace = Workspace(progress=progress)
    toolchain = workspace.toolchain
    program = tuple(_GRADER.command(toolchain, progress))
    home = resources.cache_dir() / "grading"
    own = (x.declaration() for x in problems if not x.theorems)
    record = home / f"{digest(toolchain.identity, _sources_digest(), *own)}.json"

    def recorded() -> Kit | None:
        paths = [home / name for name in load(record).values()]
        complete = paths and all(path.exists() for path in paths)
        return Kit(toolchain, program, *paths) if complete else None

    if not (kit := recorded()):
        with locked(home / "prepare.lock", progress, "prepare the Lean exercises"):
            if not (kit := recorded()):
                kit = Kit(toolchain, program, *_build(problems, workspace, home))
                _set_modes(kit, home)
                paths = {"support": kit.support, "assigned": kit.assigned}
                save(record, {key: str(x.relative_to(home)) for key, x in paths.items()})
    return kit


def _sources_digest() -> str:
    """Changes with the library, the catalogue, or the code that makes statements and cuts."""
    sources = {
        resources.LEAN_DIR: ("Bellman.lean", "Bellman/**/*.lean"),
        resources.PROOFS_DIR: ("*.md",),
        _PACKAGE: ("claims/*.py", "lean/*.py", "course/catalogue.py", "grading/lean/*.py"),
    }
    paths = (path for root, globs in sources.items() for x in globs for path in root.glob(x))
    return digest(*(path.read_bytes() for path in sorted(paths)))


def _build(problems: Sequence[Problem], workspace: Workspace, home: Path) -> tuple[Path, Path]:
    from pybellman.grading.lean.excerpts import read_library
    from pybellman.grading.lean.project import project, statements_file
    from pybellman.grading.lean.support import ROOT, derive

    files = project(derive(read_library(workspace)), workspace)
    folder = home / digest(workspace.toolchain.identity, *files, *files.values())
    if not folder.exists() and (newest := _newest(home)):
        # Lake then builds again only the modules that have changed.
        shutil.copytree(newest / ".lake", folder / ".lake")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    workspace.progress("Preparing the library that students are given")
    support = Workspace(folder, workspace.progress)
    build = support.build([ROOT])
    if not build.ok:
        raise ToolError("\n".join(["the handout doesn't build:", *map(str, build.errors)]))
    for product in (folder / LIBRARY_DIR).rglob("*.olean"):
        if product.relative_to(folder / LIBRARY_DIR).with_suffix(".lean").as_posix() not in files:
            product.unlink()

    statements = statements_file(problems)
    assigned = folder / f"assigned-{digest(statements)}.olean"
    if not assigned.exists():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            source, draft = Path(scratch, "Assigned.lean"), Path(scratch, "Assigned.olean")
            source.write_text(statements, encoding="utf-8")
            options = ["-DautoImplicit=false", f"--root={scratch}", "-o", str(draft)]
            finished = support.execute([support.toolchain.tool("lean"), *options, source])
            if finished.status:
                raise ToolError(f"the exercises can't be stated in Lean:\n{finished.tail()}")
            draft.replace(assigned)
    return folder, assigned


def _newest(home: Path) -> Path | None:
    built = (path.parent for path in home.glob("*/assigned-*.olean"))
    return max(built, key=lambda path: path.stat().st_mtime, default=None)


def _set_modes(kit: Kit, home: Path) -> None:
    """Whatever the umask is, a submission that runs as another user can read only the kit."""
    cache, program = home.parent, Path(kit.program[-1])
    with suppress(FileNotFoundError):
        solutions_folder().chmod(0o700)
    paths = [cache, home, program.parent, program, kit.support, *kit.support.rglob("*")]
    if kit.toolchain.prefix.is_relative_to(cache):
        paths += [kit.toolchain.prefix.parent, kit.toolchain.prefix]
        paths += kit.toolchain.prefix.rglob("*")
    for path in paths:
        if not path.is_symlink():
            mode = path.stat().st_mode
            if (wanted := mode | (0o055 if mode & 0o100 else 0o044)) != mode:
                path.chmod(wanted)
