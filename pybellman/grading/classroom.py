"""Grades a class in parallel. Each result is saved as it arrives, so a killed run resumes."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pybellman import resources
from pybellman.errors import InputError, ToolError
from pybellman.grading import job
from pybellman.grading.exercises import Conditions, Outcome
from pybellman.grading.gradebook import Graded, OutputFolder
from pybellman.grading.roster import Entry
from pybellman.grading.scores import Scores, prepare, ungraded
from pybellman.grading.syllabus import Syllabus
from pybellman.grading.uploads import collect
from pybellman.lean.process import stop_all

Runner = Callable[[job.Job], Scores]


def grade_class(
    syllabus: Syllabus,
    entries: Sequence[Entry],
    conditions: Conditions,
    out: OutputFolder,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda line: None,
) -> list[Graded]:
    """Each entry's scores. `scheduler` is the address of a Dask cluster that runs the jobs."""

    def one(entry: Entry, run: Runner) -> Graded:
        try:
            order = job.Job(syllabus, collect(entry.uploads), conditions)
        except InputError as error:
            return Graded(entry, ungraded(syllabus, Outcome.REVIEW, str(error)))
        key = _fingerprint(order)
        scores = out.recall(key) or run(order)
        if not scores.faults:
            out.remember(key, scores)
        return Graded(entry, scores)

    with _runner(syllabus, scheduler, progress) as (run, places):
        pool = ThreadPoolExecutor(jobs or places)
        try:
            waiting = [pool.submit(one, entry, run) for entry in entries]
            for count, finished in enumerate(as_completed(waiting), 1):
                progress(f"[{count}/{len(entries)}] {finished.result().summary}")
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_all()
    return [finished.result() for finished in waiting]


@contextmanager
def _runner(
    syllabus: Syllabus, scheduler: str | None, progress: Callable[[str], None]
) -> Iterator[tuple[Runner, int]]:
    """What runs a job, and how many it can run at once."""
    if not scheduler:
        prepare(syllabus, progress)
        yield job.run, os.cpu_count() or 1
        return
    try:
        import distributed
    except ImportError:
        raise ToolError('a scheduler needs Dask: install this package with ".[dask]"') from None
    connect: Callable[..., Any] = distributed.Client
    with connect(scheduler, set_as_default=False) as client:

        def run(order: job.Job) -> Scores:
            try:
                scores: Scores = client.submit(job.run, order, pure=False).result()
            except Exception as error:
                return ungraded(syllabus, Outcome.ERROR, f"the cluster failed: {error!r}")
            return scores

        yield run, 2 * max(1, sum(client.nthreads().values()))


def _fingerprint(order: job.Job) -> str:
    """Changes whenever the scores could: with the files, the syllabus, the seed or the grader."""
    syllabus, submission = order.syllabus, order.submission
    parts = [
        _own_fingerprint(),
        [(x.kind, x.name, points) for x, points in syllabus.points.items()],
        [syllabus.material.style, *(claim.source for claim in syllabus.material.claims)],
        {path: sha256(data).hexdigest() for path, data in submission.files.items()},
        submission.notes,
        order.conditions.seed,
    ]
    return sha256(json.dumps(parts).encode()).hexdigest()


@cache
def _own_fingerprint() -> str:
    sources = [
        *Path(resources.__file__).parent.rglob("*.py"),
        *resources.PROOFS_DIR.glob("*.md"),
        *resources.LEAN_DIR.glob("[!.]*/**/*.lean"),
    ]
    return sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
