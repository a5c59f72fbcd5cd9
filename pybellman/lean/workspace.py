"""A Lean package that we build and run generated files against.

Each module has a *stamp*: a hash of the toolchain, the package's settings, the module's source,
its build products and the stamps of its imports. A stamp is recorded once lake has vouched for
those products. While every stamp matches its record, lake isn't started. Dates play no part.
"""

import dataclasses
import functools
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pybellman import resources
from pybellman.errors import ToolError
from pybellman.lean import lake
from pybellman.lean.messages import Message, Run, read_run
from pybellman.lean.process import Finished, execute
from pybellman.lean.sources import imports_of, path_of
from pybellman.lean.storage import Progress, contents, digest, load, locked, save
from pybellman.lean.toolchain import Toolchain, ensure

LIBRARY = ("Bellman",)


@dataclass(frozen=True)
class Module:
    """A module as it is on disk now. `problem` says why lake need not even try it."""

    imports: tuple[str, ...]
    source_hash: str
    stamp: str
    problem: str | None = None


@dataclass(frozen=True)
class Build:
    """The state of some modules and all that they import.

    `modules` has those that are up to date, in import order. `blocked` has each of the others,
    with the errors to blame, which may be in a module that it imports.
    """

    modules: dict[str, Module]
    blocked: dict[str, tuple[Message, ...]]
    warnings: tuple[Message, ...]

    @property
    def built(self) -> frozenset[str]:
        return frozenset(self.modules)

    @property
    def errors(self) -> tuple[Message, ...]:
        return tuple(dict.fromkeys(error for blame in self.blocked.values() for error in blame))

    @property
    def ok(self) -> bool:
        return not self.blocked

    @property
    def fingerprint(self) -> str:
        """A key for caching anything that depends only on the built modules."""
        return digest(*sorted(module.stamp for module in self.modules.values()))


class Workspace:
    """The lake package in `source`; by default, the course's library.

    A checkout's library is built in place, and a wheel's in the user's cache. `progress` gets a
    line for each slow step. Threads and processes may share a package.
    """

    def __init__(self, source: Path | None = None, progress: Progress | None = None) -> None:
        self._source = source
        self._progress = progress
        self._failures: dict[str, tuple[Message, ...]] = {}

    def progress(self, line: str) -> None:
        if self._progress:
            self._progress(line)

    @functools.cached_property
    def toolchain(self) -> Toolchain:
        return ensure(self._progress)

    @functools.cached_property
    def source(self) -> Path:
        """The folder with the lakefile."""
        if self._source:
            return self._source.resolve()
        if resources.IN_CHECKOUT:
            return resources.LEAN_DIR
        return _unpack(resources.LEAN_DIR, self.progress)

    @property
    def state_dir(self) -> Path:
        """Where results about this package are cached."""
        return self.source / ".lake" / "pybellman"

    def build(self, modules: Iterable[str] = LIBRARY) -> Build:
        """Bring `modules` and their imports up to date. Errors in them are returned, not raised."""
        targets = tuple(modules)
        build, stale = self._assess(self._survey(targets))
        if stale:
            with locked(self.state_dir / "build.lock", self.progress, "build the Lean library"):
                build = self._rebuild(targets)
        return build

    def run(self, text: str, timeout: float | None = 60) -> Run:
        """Elaborate the Lean file `text`. Building its imports doesn't count against `timeout`."""
        build = self.build(imports_of(text))
        if not build.ok:
            return Run(build.errors)
        command = [str(self.toolchain.tool("lean")), "--json", "-DautoImplicit=false"]
        return read_run(self.execute_on(text, command, timeout), text)

    def execute(self, command: Sequence[str | Path], timeout: float | None = None) -> Finished:
        """Run a program that can import the built modules."""
        env = self.toolchain.environment(self.source / lake.LIBRARY_DIR)
        return execute(command, cwd=self.source, env=env, timeout=timeout)

    def execute_on(
        self, text: str, command: Sequence[str | Path], timeout: float | None
    ) -> Finished:
        """The same, with a file that holds `text` as the last argument."""
        with tempfile.TemporaryDirectory(prefix="pybellman-") as scratch:
            file = Path(scratch, "Generated.lean")
            file.write_text(text, encoding="utf-8")
            return self.execute([*command, file], timeout)

    def copy_to(self, folder: Path) -> "Workspace":
        """A copy with the build products so far, in which only edited modules are built again."""
        with locked(self.state_dir / "build.lock", self.progress, "build the Lean library"):
            skip = shutil.ignore_patterns("*.lock", "tmp*")
            shutil.copytree(self.source, folder, ignore=skip, dirs_exist_ok=True)
        return Workspace(folder, self._progress)

    def _survey(self, targets: Sequence[str]) -> dict[str, Module]:
        """Hash `targets` and all that they import, imports first."""
        settings = digest(self.toolchain.identity, contents(self.source / "lakefile.toml"))
        found: dict[str, Module] = {}

        def visit(name: str, importers: tuple[str, ...]) -> None:
            file = self.source / path_of(name)
            source = contents(file)
            imports = imports_of(source.decode(errors="replace"))
            problem = None if file.is_file() else "there is no such file"
            if cycle := [other for other in imports if other in (*importers, name)]:
                imports, problem = (), f"importing {cycle[0]} makes a cycle"
            for other in imports:
                if other not in found:
                    visit(other, (*importers, name))
            products = (contents(lake.product(self.source, name, s)) for s in lake.PRODUCT_SUFFIXES)
            source_hash = digest(settings, name, source, *(found[i].source_hash for i in imports))
            stamp = digest(source_hash, *products, *(found[i].stamp for i in imports))
            found[name] = Module(imports, source_hash, stamp, problem)

        for target in targets:
            if target not in found:
                visit(target, ())
        return found

    def _assess(self, survey: dict[str, Module]) -> tuple[Build, bool]:
        """What is known without lake, and whether that leaves any module out."""
        records = load(self.state_dir / "built.json")
        modules: dict[str, Module] = {}
        blocked: dict[str, tuple[Message, ...]] = {}
        warnings: list[Message] = []
        for name, module in survey.items():
            inherited = [error for other in module.imports for error in blocked.get(other, ())]
            if module.problem:
                blocked[name] = (Message("error", 0, 0, module.problem, name),)
            elif blame := inherited or self._failures.get(module.source_hash):
                blocked[name] = tuple(dict.fromkeys(blame))
            elif records.get(name, {}).get("stamp") == module.stamp:
                modules[name] = module
                warnings += (Message(**fields) for fields in records[name]["warnings"])
        return Build(modules, blocked, tuple(warnings)), len(modules) + len(blocked) < len(survey)

    def _rebuild(self, targets: Sequence[str]) -> Build:
        """Run lake until everything is accounted for. A source saved meanwhile costs a round."""
        survey = self._survey(targets)
        for _ in range(4):
            build, stale = self._assess(survey)
            if not stale:
                return build
            self.progress("Building the Lean library")
            wanted = [name for name in survey if name not in build.blocked]
            report = lake.build(self.source, self.toolchain, wanted, self.progress)
            before, survey = survey, self._survey(targets)
            unchanged = {
                name: survey[name]
                for name in wanted
                if name in survey and survey[name].source_hash == before[name].source_hash
            }
            self._record(report, unchanged)
        raise ToolError(f"the files in {self.source} keep changing while they are built")

    def _record(self, report: lake.Report, modules: dict[str, Module]) -> None:
        """Successes are saved. Failures last as long as this object, since memory may be why."""
        records = load(self.state_dir / "built.json")
        for name, module in modules.items():
            messages = report.messages.get(name, [])
            if name in report.done:
                warnings = [dataclasses.asdict(message) for message in messages]
                records[name] = {"stamp": module.stamp, "warnings": warnings}
            elif report.done.issuperset(module.imports):
                errors = [message for message in messages if message.severity == "error"]
                located = [error for error in errors if error.line]
                unexplained = [Message("error", 0, 0, "lake did not build it", name)]
                self._failures[module.source_hash] = tuple(located or errors or unexplained)
        save(self.state_dir / "built.json", records)


def _unpack(bundled: Path, progress: Progress) -> Path:
    """A writable copy of a wheel's Lean sources, which installs with the same sources share."""
    files = {
        path.relative_to(bundled): path.read_bytes()
        for path in sorted(bundled.rglob("*"))
        if path.is_file() and ".lake" not in path.relative_to(bundled).parts
    }
    key = digest(*(digest(name.as_posix(), data) for name, data in files.items()))
    folder = resources.cache_dir() / "library" / key
    if any(contents(folder / name) != data for name, data in files.items()):
        with locked(folder.with_suffix(".lock"), progress, "unpack the Lean library"):
            for name, data in files.items():
                if contents(folder / name) != data:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(data)
    return folder
