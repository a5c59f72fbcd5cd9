"""Runs a submission so that it can't reach the network, other files or other processes.

- `process` starts, feeds, watches and ends a confined program.
- `backends` chooses how its view of the files is narrowed, and `syscalls` lists what it may ask of
  the kernel. `launch` applies both in the new process.
"""

from pybellman.grading.confinement.backends import (
    Backend,
    Files,
    choose_backend,
    python_environment,
    python_files,
)
from pybellman.grading.confinement.process import Confined, Limits, StoppedError

__all__ = [
    "Backend",
    "Confined",
    "Files",
    "Limits",
    "StoppedError",
    "choose_backend",
    "python_environment",
    "python_files",
]
