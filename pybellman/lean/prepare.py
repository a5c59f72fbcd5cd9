"""Does ahead of time the slow steps that any check would otherwise do on its first run."""

from pybellman.lean.audit import audit
from pybellman.lean.certificate.checker import Checker
from pybellman.lean.storage import Progress
from pybellman.lean.workspace import LIBRARY, Build, Workspace

_PROGRAMS = ("Tools.Audit", "Tools.Certify", "Tools.Grade")


def prepare(progress: Progress | None = None) -> Build:
    """Install Lean if need be, then build and audit the library and the tactics that go with it.

    Errors in the library are returned, not raised. Reporting the audit is left to `verify`.
    """
    workspace = Workspace(progress=progress)
    toolchain = workspace.toolchain
    workspace.progress(f"Using Lean {toolchain.version} in {toolchain.prefix}")
    Checker(progress=progress)
    tools = sorted(f"Tools.{path.stem}" for path in (workspace.source / "Tools").glob("*.lean"))
    return audit(workspace, [*LIBRARY, *(tool for tool in tools if tool not in _PROGRAMS)]).build
