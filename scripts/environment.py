"""Makes `.venv` hold this checkout and its dependencies. The Makefile runs it before every job.

It needs only the standard library. A marker, written last, records what was installed and where,
so a finished environment costs nothing and a half-made one is mended. An environment that the
user made, or has added to, is kept as long as its Python runs.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
MARKER = VENV / "installed"

CREATING, UPDATING = "creating", "updating"


def holds(python: "str | Path", test: str) -> bool:
    code = f"import importlib.util, sys; sys.exit(not ({test}))"
    return subprocess.run([python, "-c", code], check=False).returncode == 0


def run(job: str, *command: "str | Path", lock: int) -> None:
    # The child shares the lock, so that it isn't released while an orphaned pip is writing.
    if subprocess.run(command, stdout=sys.stderr, pass_fds=[lock], check=False).returncode:
        sys.exit(f"Could not {job}. Put right what is reported above, then run make again.")


def main() -> None:
    wanted = f"{ROOT}\n{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()}\n"
    lock = os.open(ROOT, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    state = MARKER.read_text() if MARKER.is_file() else None
    if state == wanted and PYTHON.exists():
        return

    create = state == CREATING or not PYTHON.exists()
    python = Path(sys.executable).resolve() if create else PYTHON
    if not holds(python, "sys.version_info >= (3, 11)"):
        remedy = "Run" if create else "Remove .venv and run"
        sys.exit(f"{python} is older than 3.11. {remedy}, for example: make PYTHON=python3.12")

    print("Installing the Python packages into .venv", file=sys.stderr)
    options = ["--quiet", "--disable-pip-version-check"]
    if create:
        shutil.rmtree(VENV, ignore_errors=True)
        VENV.mkdir(exist_ok=True)
        MARKER.write_text(CREATING)
        run("create .venv", python, "-m", "venv", VENV, lock=lock)
    else:
        if state is not None and not state.startswith(f"{ROOT}\n"):
            options.append("--force-reinstall")  # an update was cut short, or the checkout moved
        MARKER.write_text(UPDATING)
        if not holds(PYTHON, "importlib.util.find_spec('pip')"):
            run("add pip to .venv", PYTHON, "-m", "ensurepip", lock=lock)
    install = ["-m", "pip", "install", *options, "--editable", f"{ROOT}[dev]"]
    run("install the Python packages", PYTHON, *install, lock=lock)
    MARKER.write_text(wanted)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
