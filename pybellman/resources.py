"""Where the course's pages, the Lean sources and the user's cache are.

A checkout keeps `proofs/` and `lean/` beside the package. A wheel carries them inside it.
"""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_data"

IN_CHECKOUT = not _BUNDLED.is_dir()
_ROOT = _PACKAGE.parent if IN_CHECKOUT else _BUNDLED

PROOFS_DIR = _ROOT / "proofs"
LEAN_DIR = _ROOT / "lean"


def cache_dir() -> Path:
    """The folder for downloads and build products. Deleting it loses nothing but time."""
    if chosen := os.environ.get("PYBELLMAN_CACHE"):
        return Path(chosen).expanduser().resolve()
    if base := os.environ.get("XDG_CACHE_HOME"):
        return Path(base, "pybellman").resolve()

    from platformdirs import user_cache_path

    return user_cache_path("pybellman").resolve()
