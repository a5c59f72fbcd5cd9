"""No child outlives the call that started it."""

import os
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pybellman.lean.process import execute, stop_all

# A child and a grandchild that hold a named pipe open for as long as either lives.
FAMILY = ["sh", "-c", "exec 4>alive; sleep 600 & echo started; wait"]


@pytest.fixture
def all_ended(tmp_path):
    os.mkfifo(tmp_path / "alive")
    pipe = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    yield lambda: bool(select.select([pipe], [], [], 60)[0]) and os.read(pipe, 1) == b""
    os.close(pipe)


def test_output_and_status_are_returned(tmp_path):
    finished = execute(["sh", "-c", 'echo "$1"; echo ∀ >&2; exit 3', "sh", "$x; `y`"], cwd=tmp_path)
    assert (finished.status, finished.lines, finished.timed_out) == (3, ("$x; `y`", "∀"), False)


def test_a_timeout_ends_grandchildren(tmp_path):
    # The call returns only once nothing holds the output open.
    assert execute(["sh", "-c", "sleep 600 & wait"], cwd=tmp_path, timeout=0.2).timed_out


def test_ctrl_c_ends_grandchildren(tmp_path, all_ended):
    def interrupt(_line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        execute(FAMILY, cwd=tmp_path, on_line=interrupt)
    assert all_ended()


def test_another_thread_can_end_them(tmp_path, all_ended):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(execute, FAMILY, cwd=tmp_path, on_line=lambda _line: stop_all())
        assert running.result().status != 0
    assert all_ended()


def test_they_end_when_we_are_killed(tmp_path, all_ended):
    code = f"from pybellman.lean.process import execute; execute({FAMILY}, cwd='.', on_line=print)"
    command = [sys.executable, "-u", "-c", code]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.kill()
    assert all_ended()
