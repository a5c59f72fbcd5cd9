"""Installs a conda-forge package: `python download.py SPEC PREFIX SCRATCH`.

`toolchain.py` runs this as a program of its own, so that Ctrl-C can end the installer's threads
at once, and so that it works from a notebook, whose event loop is already running. It prints
`size BYTES` before it downloads any package, then `percent N` as it goes.
"""

import asyncio
import sys
from pathlib import Path

import rattler
from rattler.install import InstallerReporter


class Tenths(InstallerReporter):
    """Prints a line for each tenth of the download."""

    def __init__(self, size: int) -> None:
        self.size = max(size, 1)
        self.received: list[int] = []
        self.shown = 0

    def on_download_start(self, cache_entry: int) -> int:
        self.received.append(0)
        return len(self.received) - 1

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        if (tenths := min(10 * sum(self.received) // self.size, 10)) > self.shown:
            self.shown = tenths
            print(f"percent {10 * tenths}", flush=True)


async def install(spec: str, prefix: Path, scratch: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    size = sum(record.size or 0 for record in records)
    print(f"size {size}", flush=True)
    reporter = Tenths(size)  # type: ignore[abstract]  # the other callbacks do nothing
    await rattler.install(
        records, prefix, cache_dir=scratch / "packages", show_progress=False, reporter=reporter
    )


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # rattler's errors have no common base
        sys.exit(str(error))
