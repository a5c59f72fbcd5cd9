"""Runs the three checkers on the catalogue: Lean here, Hypothesis and z3 in worker processes."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from multiprocessing import active_children
from typing import Literal, NamedTuple

from pybellman.course.catalogue import Catalogue, Result
from pybellman.course.crosschecks import hypothesis_evidence, z3_evidence
from pybellman.course.evidence import Evidence, Row, Status, Verification
from pybellman.course.experiments import run_experiment
from pybellman.course.kernel import bind_catalogue, lean_evidence, library_faults
from pybellman.lean.outcome import Outcome
from pybellman.lean.workspace import Workspace

Advance = Callable[[str, int], None]
"""Told each time a checker finishes some results."""

_MOST_WORKERS = 8
_CROSSCHECKS = ("hypothesis", "z3")
_in_worker: dict[str, Catalogue] = {}


class _Task(NamedTuple):
    kind: Literal["hypothesis", "z3", "experiment"]
    name: str


def verify(
    catalogue: Catalogue,
    results: Sequence[Result] | None = None,
    workspace: Workspace | None = None,
    seed: int = 0,
    advance: Advance = lambda checker, count: None,
) -> Verification:
    """Check some results of a catalogue, by default all, against a Lean library."""
    results = catalogue.results if results is None else results
    workspace = workspace or Workspace()
    with _workers(catalogue) as pool:
        plans = {(x, key): _plan(catalogue, x, key) for x in results for key in _CROSSCHECKS}
        tasks = dict.fromkeys(task for plan in plans.values() for task in plan)
        jobs = {task: pool.submit(_run, task, seed) for task in tasks}
        for (_, checker), plan in plans.items():
            jobs[plan[-1]].add_done_callback(partial(_count, advance, checker))

        def found(result: Result, checker: str) -> Evidence:
            return _together({task: _wait(jobs[task]) for task in plans[result, checker]})

        # Every result is bound, because z3 may have used any of them as a lemma.
        bound = bind_catalogue(catalogue, workspace)
        lean = lean_evidence(results, bound, workspace, seed)
        faults = library_faults(workspace)
        advance("lean", len(results))
        rows = tuple(
            Row(
                result,
                {
                    "lean": lean[result.name],
                    "hypothesis": found(result, "hypothesis"),
                    "z3": _with_proved_lemmas(found(result, "z3"), bound),
                },
            )
            for result in results
        )
    ran = {task.name: _wait(job) for task, job in jobs.items() if task.kind == "experiment"}
    return Verification(rows, faults, seed, ran)


@contextmanager
def _workers(catalogue: Catalogue) -> Iterator[ProcessPoolExecutor]:
    """A pool whose processes end at once if the run is interrupted."""
    others = set(active_children())
    count = min(os.cpu_count() or 1, _MOST_WORKERS)
    with ProcessPoolExecutor(count, initializer=_start_worker, initargs=(catalogue,)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(active_children()) - others:
                worker.kill()
            raise


def _start_worker(catalogue: Catalogue) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _in_worker["catalogue"] = catalogue


def _plan(catalogue: Catalogue, result: Result, checker: str) -> list[_Task]:
    """What fills one cell of the table. Results that need the same task share one run of it."""
    if checker == "z3":
        return [_Task("z3", result.name)]
    target = catalogue.numeric_form(result)
    claims = [_Task("hypothesis", target.name)] if target.tested_claim else []
    return claims + [_Task("experiment", name) for name in result.experiments]


def _run(task: _Task, seed: int) -> Evidence:
    if task.kind == "experiment":
        return run_experiment(task.name, seed)
    catalogue = _in_worker["catalogue"]
    result = catalogue.by_name[task.name]
    if task.kind == "z3":
        return z3_evidence(catalogue, result)
    return hypothesis_evidence(result, seed)


def _together(parts: Mapping[_Task, Evidence]) -> Evidence:
    """Several checks of one result. It passes only if they all do."""
    for status in (Status.FAILED, Status.UNKNOWN):
        for part in parts.values():
            if part.status is status:
                return part
    summaries = [part.summary for task, part in parts.items() if task.kind != "experiment"]
    if count := len(parts) - len(summaries):
        summaries.append(f"{count} experiment{'s' * (count > 1)}")
    detail = "; ".join(part.detail for part in parts.values())
    return replace(next(iter(parts.values())), summary=", ".join(summaries), detail=detail)


def _count(advance: Advance, checker: str, job: Future[Evidence]) -> None:
    if not job.exception():
        advance(checker, 1)


def _wait(job: Future[Evidence]) -> Evidence:
    try:
        return job.result()
    except BrokenExecutor:
        return Evidence(Status.UNKNOWN, "stopped", "the checker's process ended unexpectedly")


def _with_proved_lemmas(evidence: Evidence, bound: Mapping[str, Outcome]) -> Evidence:
    """A proof from other results counts only if Lean has proved those."""
    unproved = [name for name in evidence.lemmas if not bound[name].passed]
    if not unproved:
        return evidence
    detail = f"the proof uses {', '.join(unproved)}, which Lean has not proved"
    return replace(evidence, status=Status.UNKNOWN, summary="unproved lemma", detail=detail)
