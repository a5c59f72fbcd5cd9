"""A Gradescope autograder: the zip to upload, and the results file that it writes."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from pybellman import resources
from pybellman.errors import InputError, Location, printable
from pybellman.grading.exercises import Outcome
from pybellman.grading.gradebook import headline
from pybellman.grading.handout import COURSE_FILE, course_files
from pybellman.grading.scores import Line, Scores
from pybellman.grading.syllabus import Syllabus

# Gradescope unpacks the zip into /autograder/source, runs setup.sh there as root, and copies
# run_autograder one level up. `source` holds the solutions, so only root may enter it.
_ENVIRONMENT = """
export PYBELLMAN_CACHE="$root/cache" PYTHONPATH="$root/source/package"
pybellman() { "$root/env/bin/python" -P -m pybellman "$@"; }
"""
_SETUP = f"""#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
chmod go= "$root/source"
python=/usr/bin/python3
packages=(libseccomp2 python3-venv)
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  python=/usr/bin/python3.11
  packages=(libseccomp2 python3.11 python3.11-venv)
fi
if ! dpkg -s "${{packages[@]}}" >/dev/null 2>&1; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y "${{packages[@]}}"
fi
"$python" -m venv "$root/env"
"$root/env/bin/pip" install --quiet -r "$root/source/requirements.txt"
{_ENVIRONMENT}
pybellman setup --course "$root/source/{COURSE_FILE}"
"""
_RUN = f"""#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
{_ENVIRONMENT}
pybellman grade "$root/submission" --single --course "$root/source/{COURSE_FILE}" \\
  --gradescope > "$root/source/results.json"
mv "$root/source/results.json" "$root/results/results.json"
"""


def write_autograder(syllabus: Syllabus, path: Path) -> None:
    """Write the zip. It carries this copy of the package, so it grades exactly as we do."""
    needs = [line for line in metadata.requires("pybellman") or () if "extra ==" not in line]
    texts = {"setup.sh": _SETUP, "run_autograder": _RUN, "requirements.txt": "\n".join(needs)}
    if path.exists():
        raise InputError("this file exists", Location(str(path)), "choose another name")
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (texts | course_files(syllabus)).items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            archive.writestr(member, text)
        for source, name in _package_files():
            archive.write(source, f"package/pybellman/{name}")


def _package_files() -> Iterator[tuple[Path, str]]:
    """The package as a wheel lays it out."""
    roots = {"": Path(resources.__file__).parent}
    if resources.IN_CHECKOUT:
        roots |= {"_data/proofs/": resources.PROOFS_DIR, "_data/lean/": resources.LEAN_DIR}
    for prefix, root in roots.items():
        for path in sorted(root.rglob("*")):
            inner = path.relative_to(root)
            if path.is_file() and not {".lake", "__pycache__"} & set(inner.parts):
                yield path, prefix + inner.as_posix()


def results(scores: Scores) -> dict[str, Any]:
    """Gradescope's `results.json`. An exercise for review has no score, and says so."""
    return {
        "score": scores.score,
        "output": printable("\n".join([headline(scores), *scores.notes])),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": list(map(_test, scores.lines)),
    }


def _test(line: Line) -> dict[str, Any]:
    test = {"name": line.label, "output": printable(line.feedback)}
    if line.earned is None:
        return {**test, "name": f"{line.label} (for the instructor to review)", "tags": ["review"]}
    status = "passed" if line.status is Outcome.PASSED else "failed"
    return {**test, "score": line.earned, "max_score": line.points, "status": status}
