"""Runs lake, and reads which modules it vouches for and what went wrong in the others."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pybellman.errors import ToolError
from pybellman.lean.messages import Message
from pybellman.lean.process import execute
from pybellman.lean.sources import declaration_at, path_of
from pybellman.lean.storage import Progress, contents, load
from pybellman.lean.toolchain import Toolchain

LIBRARY_DIR = Path(".lake/build/lib/lean")
PRODUCT_SUFFIXES = (".olean", ".olean.server", ".olean.private")

_JOB = re.compile(r"(\S) \[\d+/\d+\] (?:\(Optional\) )?(\w+) ([^\s:]+)(:\S+)?")
_ENTRY = re.compile(r"(trace|info|warning|error): (?:\S+\.lean:(\d+):(\d+): )?(.*)", re.DOTALL)
_ENTRY_START = re.compile(
    r"^(?=(?:trace|info|warning|error): |\S \[\d+/|Some required)", re.MULTILINE
)


@dataclass(frozen=True)
class Report:
    """The modules whose products match their sources, and each module's errors and warnings."""

    done: frozenset[str]
    messages: dict[str, list[Message]]


def product(root: Path, module: str, suffix: str) -> Path:
    """The path of one of a module's build products."""
    return root / LIBRARY_DIR / path_of(module).with_suffix(suffix)


def build(root: Path, toolchain: Toolchain, modules: Collection[str], progress: Progress) -> Report:
    """Bring `modules` up to date, as far as they compile."""
    report = _invoke(root, toolchain, modules, progress)
    if replaced := [module for module in report.done if not _is_genuine(root, module)]:
        for module in replaced:
            for suffix in (".trace", *PRODUCT_SUFFIXES):
                product(root, module, suffix).unlink(missing_ok=True)
        report = _invoke(root, toolchain, modules, progress)
        if replaced := [module for module in report.done if not _is_genuine(root, module)]:
            raise ToolError(f"{replaced[0]} changed while it was built. Run this again.")
    return report


def _is_genuine(root: Path, module: str) -> bool:
    """Whether a module's products are the ones lake made. Lake notes both hashes, but never
    compares them: the trace has what it made, and `--rehash` saves what is there now."""
    made = load(product(root, module, ".trace")).get("outputs", {}).get("o", [])
    return bool(made) and all(
        name.partition(".")[0].encode() == contents(product(root, module, f"{suffix}.hash"))
        for name, suffix in zip(made, PRODUCT_SUFFIXES, strict=False)
    )


def _invoke(
    root: Path, toolchain: Toolchain, modules: Collection[str], progress: Progress
) -> Report:
    finished_modules = set()

    def show(line: str) -> None:
        if (job := _JOB.match(line)) and job[3] in modules:
            finished_modules.add(job[3])
            if job[2] == "Built":
                progress(f"Built {job[3]} ({len(finished_modules)} of {len(modules)})")

    options = ["--verbose", "--no-ansi", "--rehash", "--no-cache"]
    finished = execute(
        [toolchain.tool("lake"), "build", *options, *(f"+{module}:olean" for module in modules)],
        cwd=root,
        env=toolchain.environment(),
        on_line=show,
    )
    done, failed = set(), set()
    messages = defaultdict(list)
    module = None
    for block in _ENTRY_START.split("\n".join(finished.lines)):
        if job := _JOB.match(block):
            module = job[3] if job[3] in modules else None
            if module and job[1] == "✖":
                failed.add(module)
            elif module and job[2] in ("Built", "Replayed") and not job[4]:
                done.add(module)
        elif block.startswith("Some required"):
            module = None
        elif module and (entry := _ENTRY.match(block)) and entry[1] in ("warning", "error"):
            messages[module].append(_message(root, module, entry))
    if finished.status == 0:
        done = set(modules)
    elif not failed:
        raise ToolError(f"lake failed in {root}:\n{finished.tail()}")
    return Report(frozenset(done - failed), dict(messages))


def _message(root: Path, module: str, entry: re.Match[str]) -> Message:
    line, column = int(entry[2] or 0), int(entry[3] or 0)
    source = contents(root / path_of(module)).decode(errors="replace")
    text = entry[4].partition("\nBuild completed successfully")[0].strip()
    return Message(entry[1], line, column, text, module, declaration_at(source, line))
