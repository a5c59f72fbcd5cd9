"""Decides whether Lean declarations can be trusted.

A declaration is sound when the kernel accepts it and all that it rests on a second time, apart
from the build, and it reaches no axiom but the standard three. `lean/Tools/Audit.lean` gathers
the evidence, which is cached for each module under the module's stamp. Whatever is missing from
the evidence counts as a fault.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pybellman.errors import ToolError
from pybellman.lean.messages import Message, Run, place, read_run, records_in
from pybellman.lean.programs import Program
from pybellman.lean.sources import imports_of
from pybellman.lean.storage import digest, load, locked, save
from pybellman.lean.workspace import LIBRARY, Build, Workspace

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

_AUDITOR = Program("Audit", "the audit", ("modules",))
_COMPILER_AXIOMS = ("Lean.ofReduceBool", "Lean.ofReduceNat", "Lean.trustCompiler")
_PRIVATE = re.compile(r"^_private\..*?\.0\.")
_SORRY = "uses `sorry`"
_COMPILED = "Bellman.Certificate."
"""The modules whose theorems are about a program that we run."""
_REPLACED = "doesn't run as it is defined (`implemented_by`, `extern` or `partial`)"

Finding = Mapping[str, Any]


@dataclass(frozen=True)
class Declaration:
    """A declaration written in a source file. `module` is None in a generated file.

    `uses` has the other such declarations that it mentions, looking through those that Lean
    generates. Lean's own libraries are left out.
    """

    name: str
    module: str | None
    kind: str
    first_line: int
    last_line: int
    uses: frozenset[str]


@dataclass(frozen=True)
class Fault:
    """A culprit: the declaration that is itself at fault, not one that merely uses it."""

    declaration: str
    module: str | None
    line: int | None
    reason: str

    def __str__(self) -> str:
        where = f"{place(self.module, self.line)}: " if self.module or self.line else ""
        return f"{where}{self.declaration} {self.reason}"


class Audit:
    """The audit of a build and, if given, of a generated file on top of it.

    A module that didn't build is absent, so `faults_of` objects to all its declarations.
    """

    def __init__(
        self,
        build: Build,
        findings: Mapping[str | None, list[Finding]],
        errors: Iterable[Message] = (),
    ) -> None:
        self.build = build
        self._findings = findings
        self._errors = tuple(errors)
        # Two modules can each generate the same lemma, so a name has a list of homes.
        self._homes: dict[str, list[tuple[str | None, Finding]]] = {}
        for module, constants in findings.items():
            for finding in constants:
                self._homes.setdefault(finding["name"], []).append((module, finding))
        self._faults: dict[str, list[Fault]] = {}
        for name, fault in (*self._judge(), *self._blame()):
            self._faults.setdefault(name, []).append(fault)

    @functools.cached_property
    def faults(self) -> tuple[Fault, ...]:
        """Every culprit. That includes an `example` with a `sorry`, which leaves only a warning."""
        faults = [fault for found in self._faults.values() for fault in found]
        faults += [
            Fault(warning.declaration or "an example", warning.module, warning.line, _SORRY)
            for warning in self.build.warnings
            if _SORRY in warning.text and not self._around(warning)
        ]
        return _in_order(faults)

    @property
    def ok(self) -> bool:
        """Everything compiled, and nothing is at fault."""
        return self.build.ok and not self._errors and not self.faults

    @functools.cached_property
    def declarations(self) -> dict[str, Declaration]:
        """By full name. That of a private declaration starts with `_private`."""
        written = {name: homes[0] for name, homes in self._homes.items() if homes[0][1]["lines"]}
        declarations = {}
        for name, (module, finding) in written.items():
            first, last = finding["lines"]
            uses = frozenset(n for n in self._reach(name, stop=written) if n in written) - {name}
            declarations[name] = Declaration(name, module, finding["kind"], first, last, uses)
        return declarations

    def faults_of(self, name: str) -> tuple[Fault, ...]:
        """The culprits that `name` rests on. There are none only if it exists and is sound."""
        if name not in self._homes:
            return (Fault(name, None, None, "is not declared in anything that compiled"),)
        if not self._faults:
            return ()
        return _in_order(f for used in self._reach(name) for f in self._faults.get(used, ()))

    def _reach(self, start: str, stop: Mapping[str, object] | None = None) -> set[str]:
        """`start` and all that it rests on, not looking past the names in `stop`."""
        seen, pending = {start}, [start]
        while pending:
            for _, finding in self._homes.get(pending.pop(), ()):
                new = set(finding["uses"]) - seen
                seen |= new
                pending += (name for name in new if not stop or name not in stop)
        return seen

    def _judge(self) -> Iterator[tuple[str, Fault]]:
        visible: dict[str | None, set[str | None]] = {None: {None, *self.build.modules}}
        for name, built in self.build.modules.items():
            visible[name] = {name}.union(*(visible[other] for other in built.imports))
        for module, constants in self._findings.items():
            known = {f["name"] for home in visible[module] for f in self._findings[home]}
            for finding in constants:
                for reason in _reasons(finding, known):
                    yield finding["name"], self._fault(module, finding, reason)
                if finding.get("replaced") and (module or "").startswith(_COMPILED):
                    yield finding["name"], self._fault(module, finding, _REPLACED)

    def _fault(self, module: str | None, finding: Finding, reason: str) -> Fault:
        """Blame what the author wrote: `foo`, where Lean generated `foo._proof_1`."""
        name = _PRIVATE.sub("", finding["name"])
        parts = name.split(".")
        for length in range(len(parts), 0, -1):
            owner = ".".join(parts[:length])
            if "_native" not in owner and (line := self._first_lines.get((module, owner))):
                return Fault(owner, module, line, reason)
        return Fault(name, module, None, reason)

    @functools.cached_property
    def _first_lines(self) -> dict[tuple[str | None, str], int]:
        return {
            (module, _PRIVATE.sub("", finding["name"])): finding["lines"][0]
            for module, constants in self._findings.items()
            for finding in constants
            if finding["lines"]
        }

    def _blame(self) -> Iterator[tuple[str, Fault]]:
        """Lean recovers from errors, and what it then declares may not be what was written."""
        for error in self._errors:
            for name in self._around(error):
                yield name, Fault(name, None, error.line, f"has an error: {error.text}")

    def _around(self, message: Message) -> list[str]:
        return [
            finding["name"]
            for finding in self._findings.get(message.module, ())
            if finding["lines"] and finding["lines"][0] <= message.line <= finding["lines"][1]
        ]


def audit(workspace: Workspace, modules: Iterable[str] = LIBRARY) -> Audit:
    """Build `modules` and their imports, and audit every declaration of those that compile."""
    build, findings = _gather(workspace, tuple(modules))
    return Audit(build, findings)


def audit_text(workspace: Workspace, text: str, timeout: float | None = 60) -> tuple[Run, Audit]:
    """Elaborate the Lean file `text`, and audit it with its imports.

    One theorem's error doesn't spoil another. The text runs unconfined, in the process that
    audits it, so it must be text that we generated and not a stranger's.
    """
    build, findings = _gather(workspace, imports_of(text))
    if not build.ok:
        return Run(build.errors), Audit(build, findings)
    command = _AUDITOR.command(workspace.toolchain, workspace.progress)
    finished = workspace.execute_on(text, [*command, "file"], timeout)
    run = read_run(finished, text)
    reports = records_in(finished, "constants")
    if finished.status == 0 and len(reports) == 1:
        findings[None] = reports[0]["constants"]
    elif run.ok:
        raise ToolError(f"the audit gave no report:\n{finished.tail()}")
    else:
        findings[None] = []
    return run, Audit(build, findings, run.errors)


def _gather(
    workspace: Workspace, targets: tuple[str, ...]
) -> tuple[Build, dict[str | None, list[Finding]]]:
    """Build `targets`, and get the findings for each module from the cache or the kernel."""
    folder = workspace.state_dir / "audit"
    version = _AUDITOR.version()

    def key(module: str) -> str:
        return digest(version, build.modules[module].stamp)

    def cached() -> dict[str | None, list[Finding]]:
        findings: dict[str | None, list[Finding]] = {}
        for name, module in build.modules.items():
            record = load(folder / f"{name}.json")
            if record.get("key") == key(name) and all(i in findings for i in module.imports):
                findings[name] = record["constants"]
        return findings

    for _ in range(3):
        build = workspace.build(targets)
        if len(findings := cached()) == len(build.modules):
            return build, findings
        with locked(workspace.state_dir / "audit.lock", workspace.progress, "audit the library"):
            findings = cached()
            fresh = _replay(workspace, [name for name in build.modules if name not in findings])
            if workspace.build(targets).fingerprint != build.fingerprint:
                continue  # what the kernel saw may not be what the stamps stand for
            for name, constants in fresh.items():
                findings[name] = constants
                # Two modules that declare one name get one rejected; its stamp wouldn't show that.
                if not any(finding.get("rejected") for finding in constants):
                    save(folder / f"{name}.json", {"key": key(name), "constants": constants})
            return build, findings
    raise ToolError(f"the files in {workspace.source} keep changing while they are audited")


def _replay(workspace: Workspace, modules: list[str]) -> dict[str, list[Finding]]:
    if not modules:
        return {}
    command = _AUDITOR.command(workspace.toolchain, workspace.progress)
    count = f"{len(modules)} modules" if len(modules) > 1 else modules[0]
    workspace.progress(f"Replaying {count} through Lean's kernel")
    finished = workspace.execute([*command, "modules", *modules])
    reports = records_in(finished, "constants")
    if finished.status != 0 or len(reports) != len(modules):
        raise ToolError(f"the audit of {workspace.source} stopped early:\n{finished.tail()}")
    return {name: report["constants"] for name, report in zip(modules, reports, strict=True)}


def _reasons(finding: Finding, known: set[str]) -> Iterator[str]:
    """What is wrong with a constant itself. `known` has the audited names that it may use."""
    native = "trusts the compiler in place of the kernel (`native_decide` or `bv_decide`)"
    if rejected := finding.get("rejected"):
        summary = rejected.partition("\n")[0][:200]
        yield f"is rejected by the kernel; was the kernel check switched off? {summary}"
    if finding["kind"] == "axiom":
        yield native if "._native." in finding["name"] else "is an added axiom"
    for axiom in finding["axioms"]:
        if axiom == "sorryAx":
            yield _SORRY
        elif axiom in _COMPILER_AXIOMS or "._native." in axiom:
            yield native
        elif axiom not in STANDARD_AXIOMS:
            yield f"uses the axiom {axiom}"
    if not known.issuperset(finding["uses"]):
        yield f"uses {min(set(finding['uses']) - known)}, which was not audited"


def _in_order(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    return tuple(sorted(set(faults), key=lambda f: (f.module or "", f.line or 0, str(f))))
