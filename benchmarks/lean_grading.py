"""Grading Lean exercises, against plain `lean` on the same file.

The five-theorem file is the solved handout for the first five theorems of section 3, and the full
sheet is the whole solved handout. Times are processor seconds, the least of a few runs. The command
line's include starting Python and reading the catalogue, which a class run also pays per student.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from pybellman.grading import lean
from pybellman.grading.confinement import choose_backend
from pybellman.grading.exercises import Conditions, Exercise, Material, Outcome, Submission
from pybellman.grading.lean.kit import prepare_kit
from pybellman.grading.lean.sheet import problems

MATERIAL = Material()


def spent() -> float:
    """Processor time so far, here and in the processes that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(job: Callable[[], object], runs: int) -> float:
    """The least that a job takes."""
    times = []
    for _ in range(runs):
        start = spent()
        job()
        times.append(spent() - start)
    return min(times)


def row(title: str, chosen: Sequence[Exercise], runs: int, folder: Path) -> str:
    """One file's line of the table."""
    kit = prepare_kit(problems(MATERIAL), lambda line: print(line, file=sys.stderr))
    text = lean.handout(MATERIAL, chosen, solved=True)["lean/Exercises.lean"]
    # The theorems that are not set are no part of the work.
    parts = text.split("\n\n")
    file, course = folder / "Exercises.lean", folder / "course.toml"
    file.write_text("\n\n".join(x for x in parts if "It is not set" not in x), encoding="utf-8")
    course.write_text("[lean]\n" + "".join(f"{x.name} = 1\n" for x in chosen), encoding="utf-8")
    peaks = []

    def plain() -> None:
        command = [kit.toolchain.tool("lean"), file]
        env = kit.toolchain.environment(kit.library)
        subprocess.run(command, env=env, check=True, capture_output=True)

    def library() -> None:
        submission = Submission({file.name: file.read_bytes()})
        marks = lean.grade(MATERIAL, chosen, submission, Conditions(choose_backend()))
        assert all(mark.outcome is Outcome.PASSED for mark in marks.by_name.values())

    def command_line() -> None:
        options = [str(file), "--course", str(course), "--json"]
        command = [sys.executable, "-m", "pybellman", "grade", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
            assert child.stdout
            assert json.loads(child.stdout.read())["score"] == len(chosen)
            peaks.append(os.wait4(child.pid, 0)[2].ru_maxrss / 1024)

    base, *others = (seconds(job, runs) for job in (plain, library, command_line))
    costs = " | ".join(f"{time:.2f} ({time / base:.2f}×)" for time in others)
    return f"| {title} | {len(chosen)} | {base:.2f} | {costs} | {max(peaks):.0f} |"


def main() -> None:
    """Print the table."""
    everything = lean.exercises(MATERIAL)
    five = [x for x in everything if x.id.startswith("3.")][:5]
    print("| File | Theorems | `lean` | Library | `pybellman grade` | Largest process, MB |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        print(row("five theorems", five, 5, Path(folder)))
        print(row("full sheet", everything, 2, Path(folder)))


if __name__ == "__main__":
    main()
