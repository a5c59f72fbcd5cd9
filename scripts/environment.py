"""Makes `.venv` hold this checkout and its dependencies. The Makefile runs it before every job.

It needs only the standard library. A marker, written last, records what was installed and where,
so a finished environment costs nothing and a half-made one is made again.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
MARKER = VENV / "installed"


def is_usable() -> bool:
    """Whether an install finished here, and not before the checkout or Python was moved."""
    return PYTHON.exists() and MARKER.is_file() and MARKER.read_text().startswith(f"{ROOT}\n")


def run(job: str, *command: "str | Path", lock: int) -> None:
    # The child shares the lock, so that it isn't released while an orphaned pip is writing.
    if subprocess.run(command, stdout=sys.stderr, pass_fds=[lock], check=False).returncode:
        sys.exit(f"Could not {job}. Put right what is reported above, then run make again.")


def main() -> None:
    wanted = f"{ROOT}\n{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()}\n"
    lock = os.open(ROOT, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    usable = is_usable()
    if usable and MARKER.read_text() == wanted:
        return
    if not usable and sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("pybellman needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")
    print("Installing the Python packages into .venv", file=sys.stderr)
    MARKER.unlink(missing_ok=True)
    if not usable:
        run("create .venv", sys.executable, "-m", "venv", "--clear", VENV, lock=lock)
    install = ("install", "--quiet", "--disable-pip-version-check", "--editable", f"{ROOT}[dev]")
    run("install the Python packages", PYTHON, "-m", "pip", *install, lock=lock)
    MARKER.write_text(wanted)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
