"""Wall-clock time to grade a class in which everyone has solved everything.

Each student's files differ in a comment, so that no result can be reused.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pybellman.grading.handout import handout_files, write_files
from pybellman.grading.syllabus import load_syllabus

COMMENTS = {".py": "#", ".lean": "--"}


def main(folder: Path, students: int) -> None:
    """Print the table."""
    files = handout_files(load_syllabus(), solved=True)
    for number in range(students):
        signed = {
            name: f"{text}\n{COMMENTS[Path(name).suffix]} {number}\n"
            for name, text in files.items()
            if Path(name).suffix in COMMENTS and not name.startswith("lean/Bellman")
        }
        write_files(folder / "class" / f"student{number}", signed)
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "pybellman", "grade", folder / "class", "--class"],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    minutes = (time.perf_counter() - start) / 60
    with (folder / "class-grades" / "gradebook.csv").open(encoding="utf-8-sig") as book:
        full = sum(row["score"] == row["max_score"] for row in csv.DictReader(book))
    print("| Students | With full marks | Minutes |\n| --- | --- | --- |")
    print(f"| {students} | {full} | {minutes:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100)
