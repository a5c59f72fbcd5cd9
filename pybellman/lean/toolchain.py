"""Finds a suitable Lean, or installs conda-forge's into the user's cache."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pybellman.errors import ToolError
from pybellman.lean.process import execute
from pybellman.lean.storage import Progress, load, locked, save
from pybellman.resources import cache_dir

SERIES = "4.33"
DISK_BYTES = 4_500_000_000

_BANNER = re.compile(rf"Lean \(version {re.escape(SERIES)}\.(\d+),(?:.* commit (\w+))?")
_DOWNLOADER = Path(__file__).with_name("download.py")
_BY_HAND = f"To use a Lean of your own, put the `lean` and `lake` of Lean {SERIES} on PATH."


@dataclass(frozen=True)
class Toolchain:
    """An installed Lean of the supported series."""

    prefix: Path
    patch: int
    commit: str

    @property
    def version(self) -> str:
        return f"{SERIES}.{self.patch}"

    @property
    def identity(self) -> str:
        """Equal for two toolchains when each can use what the other built, wherever they are."""
        return f"{self.version} {self.commit}"

    def tool(self, name: str) -> Path:
        """The path of `lean`, `lake` or `leanc`."""
        return self.prefix / "bin" / name

    def environment(self, *search_path: Path) -> dict[str, str]:
        """The environment for its tools: its own C compiler first, no other Lean's settings."""
        env = {k: v for k, v in os.environ.items() if not k.startswith(("LEAN", "LAKE"))}
        env["PATH"] = os.pathsep.join([str(self.prefix / "bin"), *os.get_exec_path()])
        env["LEAN_SYSROOT"] = str(self.prefix)
        if search_path:
            env["LEAN_PATH"] = os.pathsep.join(map(str, search_path))
        return env


def find() -> Toolchain | None:
    """The best Lean already here. The latest patch wins, as 4.33.1 mends the kernel; then PATH."""
    found = (_probe(lean) for lean in _candidates())
    return max(filter(None, found), key=lambda toolchain: toolchain.patch, default=None)


def ensure(progress: Progress | None = None) -> Toolchain:
    """A suitable Lean, installed first if need be. A download is never silent."""
    if os.name != "posix":
        raise ToolError("pybellman runs Lean on Linux and macOS. On Windows, use it under WSL.")
    return find() or install(progress or functools.partial(print, file=sys.stderr))


def install(progress: Progress) -> Toolchain:
    """Install Lean into the cache, unless another run has just done so.

    A conda prefix has its own path written into it, so it can't be prepared aside and renamed.
    It counts as installed once it has a marker that names that path, and the marker comes last.
    """
    prefix = _cached_prefix()
    downloads = prefix.with_name("downloads")
    with locked(prefix.with_name("install.lock"), progress, "install Lean"):
        if _is_complete(prefix) and (toolchain := _probe(prefix / "bin" / "lean")):
            return toolchain
        _marker(prefix).unlink(missing_ok=True)
        for leftover in (prefix, downloads):
            shutil.rmtree(leftover, ignore_errors=True)
        if (free := shutil.disk_usage(prefix.parent).free) < DISK_BYTES:
            raise ToolError(
                f"Lean needs {DISK_BYTES / 1e9:.1f} GB in {prefix.parent}, which has "
                f"{free / 1e9:.1f} GB free. Set PYBELLMAN_CACHE to a folder with more room."
            )
        try:
            _download(prefix, downloads, progress)
        finally:
            shutil.rmtree(downloads, ignore_errors=True)
        _probe.cache_clear()
        if not (toolchain := _probe(prefix / "bin" / "lean")):
            raise ToolError(f"the Lean installed in {prefix} doesn't run here. {_BY_HAND}")
        save(_marker(prefix), {"prefix": str(prefix)})
    progress(f"Installed Lean {toolchain.version}")
    return toolchain


def _download(prefix: Path, downloads: Path, progress: Progress) -> None:
    complaints = []

    def show(line: str) -> None:
        match line.split():
            case ["size", size]:
                progress(
                    f"Installing Lean {SERIES} from conda-forge, once: {int(size) / 1e6:.0f} MB "
                    f"to download, about {DISK_BYTES / 1e9:.1f} GB in {prefix}"
                )
            case ["percent", percent]:
                progress(f"Downloading Lean: {percent}%")
            case _:
                complaints.append(line)

    command = [sys.executable, "-P", _DOWNLOADER, f"lean4 {SERIES}.*", prefix, downloads]
    if execute(list(map(str, command)), cwd=Path.cwd(), on_line=show).status != 0:
        advice = f"Check the network and run this again. {_BY_HAND}"
        raise ToolError("\n".join(["could not install Lean:", *complaints[-10:], advice]))


def _cached_prefix() -> Path:
    return cache_dir() / "toolchain" / f"lean-{SERIES}"


def _marker(prefix: Path) -> Path:
    return prefix / "installed.json"


def _is_complete(prefix: Path) -> bool:
    return load(_marker(prefix)).get("prefix") == str(prefix)


def _candidates() -> Iterator[Path]:
    for folder in os.get_exec_path():
        if lean := shutil.which("lean", path=folder):
            yield Path(lean).absolute()
    elan = Path(os.environ.get("ELAN_HOME") or "~/.elan").expanduser()
    yield from sorted(elan.glob(f"toolchains/*v{SERIES}.*/bin/lean"))
    if _is_complete(prefix := _cached_prefix()):
        yield prefix / "bin" / "lean"


@functools.cache
def _probe(lean: Path) -> Toolchain | None:
    """The toolchain behind a `lean`, which may be a link or elan's proxy, if it is suitable."""

    def ask(option: str) -> str:
        # Inside a project, elan would start downloading the version that the project names.
        answer = execute([lean, option], cwd=Path("/"), timeout=30)
        return answer.lines[-1] if answer.status == 0 and answer.lines else ""

    if not (banner := _BANNER.match(ask("--version"))):
        return None
    prefix = lean.resolve().parent.parent
    if not (prefix / "lib" / "lean").is_dir():
        prefix = Path(ask("--print-prefix"))
    toolchain = Toolchain(prefix, int(banner[1]), banner[2] or "")
    return toolchain if toolchain.tool("lake").is_file() else None
