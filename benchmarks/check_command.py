"""Wall-clock time of the whole `pybellman check` command, with one claim in each file."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pybellman.claims import Claim, read_claims

CASES = Path(__file__).resolve().parents[1] / "tests" / "cases"


def claims_of(name: str) -> list[Claim]:
    return [x for x in read_claims(CASES / f"{name}.py") if isinstance(x, Claim)]


def timed(text: str, *options: str) -> tuple[float, list[dict[str, object]]]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "claim.py")
        path.write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "pybellman", "check", str(path), "--json", *options]
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return time.perf_counter() - started, json.loads(done.stdout)["claims"]


def row(title: str, claims: list[Claim], wanted: str, *options: str) -> None:
    runs = [timed(claim.source, *options) for claim in claims]
    seconds = [elapsed for elapsed, _ in runs]
    checker = ("lean",) if "--lean" in options else ("z3", "search")
    right = sum(found["verdict"] == wanted and found["by"] in checker for _, (found,) in runs)
    print(f"| {title} | {right} of {len(runs)} | {median(seconds):.2f} | {max(seconds):.2f} |")


def main() -> None:
    textbook = claims_of("textbook/claims")
    true, false = ([x for x in textbook if x.name.startswith(kind)] for kind in ("true", "false"))
    written = [
        claim for claim in claims_of("claims/written_proofs") if claim.name != "geometric_rate"
    ]
    for claim in (true[0], false[0]):
        timed(claim.source, "--lean")  # Builds the library, if need be.
    print("| Claims | Right verdict | Median (s) | Slowest (s) |\n| --- | --- | --- | --- |")
    row("true", true, "proved")
    row("false", false, "refuted")
    row("with written proofs", written, "proved")
    row("with written proofs, `--strict`", written, "proved", "--strict")
    row("true, `--lean`", true[::2], "proved", "--lean")
    row("false, `--lean`", false[::2], "refuted", "--lean")


if __name__ == "__main__":
    main()
