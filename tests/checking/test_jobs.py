"""An engine that hangs or crashes costs only its own time, and no child is left behind."""

import os
import signal
import subprocess
import sys
import time

import pytest

from pybellman.checking import engines
from pybellman.checking.decide import decide
from pybellman.checking.jobs import Ended, Jobs
from pybellman.claims import parse_claim

TRUE = parse_claim("def c(V: Value):\n assume(V >= 1)\n assert V >= 0")
FALSE = parse_claim("def c(V: Value):\n assert V >= 0")


def hang(*_):
    while True:
        time.sleep(1)
    yield


def crash(*_):
    os.kill(os.getpid(), signal.SIGKILL)
    yield


def fail(*_):
    raise RuntimeError("a bug")
    yield


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False
    )
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize(
    ("job", "seconds", "fault"),
    [
        (hang, 0.1, "ran out of time"),
        (crash, 60, "crashed"),
        (fail, 60, "failed with RuntimeError: a bug"),
    ],
)
def test_a_job_says_how_it_ended(job, seconds, fault):
    with Jobs() as jobs:
        jobs.start("job", job, seconds)
        assert jobs.next() == ("job", Ended(fault))
        assert not jobs


@pytest.mark.parametrize("broken", [hang, crash, fail])
def test_the_search_works_without_the_prover(monkeypatch, broken):
    monkeypatch.setattr(engines, "proof", broken)
    assert decide(FALSE, seconds=60).verdict == "refuted"


@pytest.mark.parametrize("broken", [crash, fail])
def test_z3_works_without_the_search(monkeypatch, broken):
    monkeypatch.setattr(engines, "search", broken)
    assert decide(TRUE, seconds=60).verdict == "proved"
    found = decide(FALSE, seconds=60)
    assert (found.verdict, found.by) == ("refuted", "z3")


def test_the_deadline_holds_when_everything_hangs(monkeypatch):
    for name in ("search", "proof", "contradiction", "small_sizes"):
        monkeypatch.setattr(engines, name, hang)
    assert decide(TRUE, seconds=0.3).verdict == "unknown"


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_its_parent(sent):
    script = """
import os, signal, time
from pybellman.checking.jobs import Jobs
signal.signal(signal.SIGINT, signal.default_int_handler)
def job():
    yield os.getpid()
    time.sleep(600)
with Jobs() as jobs:
    jobs.start("job", job, 600)
    print(jobs.next()[1], flush=True)
    jobs.next()
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        child = int(parent.stdout.readline())
        assert is_running(child)
        parent.send_signal(sent)
        parent.wait(60)
    deadline = time.monotonic() + 60
    while is_running(child) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(child)
