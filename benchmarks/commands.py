"""Wall-clock time of whole commands, once everything is set up."""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYBELLMAN = [sys.executable, "-m", "pybellman"]


def seconds(command: list[str | Path], runs: int = 3, cwd: Path = ROOT) -> float:
    """The median over some runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, cwd=cwd)
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2]


def write_model(path: Path, states: int) -> Path:
    """A CSV with 20 rows for each state, in which no number repeats."""
    rng = random.Random(0)
    with path.open("w") as file:
        file.write("state,action,next_state,probability,reward\n")
        for s in range(states):
            for a in range(4):
                weights = [rng.random() for _ in range(5)]
                for weight in weights:
                    p, reward = weight / sum(weights), rng.gauss()
                    file.write(f"s{s},a{a},s{rng.randrange(states)},{p},{reward}\n")
    return path


def cold_build(folder: Path) -> str:
    """The time and the largest process of a build from nothing."""
    import resource

    from pybellman.lean.workspace import Workspace

    shutil.copytree(ROOT / "lean", folder / "lean", ignore=shutil.ignore_patterns(".lake"))
    lake = Workspace().toolchain.prefix / "bin" / "lake"
    taken = seconds([lake, "build"], 1, folder / "lean")
    return f"{taken:.0f} s, {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20:.1f} GB"


def main(folder: Path) -> None:
    """Print the table."""
    print("| Command | Time |\n| --- | --- |")
    print(f"| `lake build`, cold; its largest process | {cold_build(folder)} |", flush=True)
    small, large = (write_model(folder / f"{n}.csv", n) for n in (5_000, 50_000))
    subprocess.run(
        [*PYBELLMAN, "handout", folder / "work", "--solutions"], capture_output=True, check=True
    )
    read = [sys.executable, "-c", f"import pybellman; pybellman.load_model({str(large)!r}, 0.9)"]
    commands: dict[str, list[str | Path]] = {
        "`--help`": [*PYBELLMAN, "--help"],
        "`verify 3`": [*PYBELLMAN, "verify", "3"],
        "`solve gridworld`": [*PYBELLMAN, "solve", "gridworld"],
        "`solve gym:Taxi-v4 --certify`": [
            *PYBELLMAN,
            "solve",
            "gym:Taxi-v4",
            "--gamma=0.99",
            "--certify",
        ],
        "`solve`, a CSV of 100,000 rows": [*PYBELLMAN, "solve", small, "--gamma=0.99"],
        "`solve`, a CSV of 1,000,000 rows": [*PYBELLMAN, "solve", large, "--gamma=0.99"],
        "Python, only reading that CSV": [*read],
        "`grade`, all the code exercises": [*PYBELLMAN, "grade", folder / "work" / "code"],
    }
    for name, command in commands.items():
        print(f"| {name} | {seconds(command):.2f} s |", flush=True)
    print(f"| `make verify` | {seconds(['make', 'verify'], 1):.0f} s |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
