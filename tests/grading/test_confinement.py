"""Each guard holds, under each backend of this machine, on files and a listener made here."""

import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from pybellman.errors import ToolError
from pybellman.grading.confinement import (
    Backend,
    Confined,
    Files,
    Limits,
    StoppedError,
    backends,
    choose_backend,
    python_files,
)

SYSTEM_PYTHON = Path("/usr/bin/python3")
BACKENDS = [
    backend
    for backend in (Backend.LANDLOCK, Backend.BUBBLEWRAP, Backend.USER)
    if backends.available(backend) and (backend is not Backend.USER or SYSTEM_PYTHON.exists())
]
MB = 1 << 20


@pytest.fixture
def outside():
    """A folder that anyone may write to, with a private one inside."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    (folder / "private").mkdir(mode=0o700)
    (folder / "private" / "solution.txt").write_text("secret")
    (folder / "notes.txt").write_text("kept")
    (folder / "notes.txt").chmod(0o666)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    if request.param is Backend.USER:
        monkeypatch.setattr(backends, "_SOLUTIONS", ())
    return request.param


def start(backend, code, readable=(), hidden=(), **limits):
    python, needs = (
        (SYSTEM_PYTHON, ()) if backend is Backend.USER else (sys.executable, python_files())
    )
    files = Files((*needs, *readable), hidden)
    return Confined(
        [python, "-I", "main.py"], backend, files, Limits(**limits), {"main.py": code.encode()}
    )


def attempts(backend, *actions, **options):
    """Whether each action succeeds."""
    guarded = "try:\n {}\n print(1)\nexcept OSError:\n print(0)\n"
    code = "import os, resource, socket\n" + "".join(map(guarded.format, actions))
    with start(backend, code, **options) as program:
        return [line == b"1" for line in program.lines()]


def test_this_machine_can_confine():
    assert choose_backend() in BACKENDS


def test_a_dialogue_with_large_messages(backend):
    with start(backend, "while True:\n print(len(input()), flush=True)") as program:
        for size in (3, 2 * MB):
            program.send(b"x" * size + b"\n")
            assert program.read_line() == str(size).encode()
    assert not program.scratch.exists()


def test_guards_stop_what_works_unconfined(backend, outside):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        actions = [
            f"socket.create_connection({listener.getsockname()})",
            f"open('{outside}/private/solution.txt').read()",
            f"open('{outside}/new.txt', 'w')",
            f"os.open('{outside}/notes.txt', os.O_RDONLY | os.O_TRUNC)",
            f"os.chmod('{outside}/notes.txt', 0o600)",
            f"os.remove('{outside}/notes.txt')",
            "os.fork() or os._exit(0)",
            f"os.kill({os.getpid()}, 0)",
            "resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))",
        ]
        options = {"readable": [outside], "hidden": (outside / "private",)}
        assert attempts(backend, *actions, **options) == [False] * len(actions)
        assert (outside / "notes.txt").read_text() == "kept"
        assert attempts(backend, f"open('{outside}/notes.txt').read()", **options) == [True]
        assert attempts(Backend.NONE, *actions) == [True] * len(actions)


def test_scratch_is_writable_except_for_the_user_backend(backend):
    assert attempts(backend, "open('log.txt', 'w')") == [backend is not Backend.USER]


def test_the_environment_stays_outside(backend, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "secret")
    with start(backend, "import os\nprint('GRADER_TOKEN' in os.environ)") as program:
        assert program.read_line() == b"False"


def test_the_solutions_are_always_hidden():
    package = Path(backends.resources.__file__)
    assert attempts(BACKENDS[0], f"open('{package}')", readable=[package.parents[1]]) == [False]


@pytest.mark.parametrize(
    ("code", "limits", "cause"),
    [
        ("while True: pass", {"seconds": 0.3}, "time"),
        ("import time\ntime.sleep(60)", {"idle_seconds": 0.3}, "time"),
        ("import time\nwhile True: time.sleep(0.001)", {"idle_seconds": 0.3}, "time"),
        ("x = b'x' * (99 << 20)\ninput()", {"memory": 50 * MB}, "memory"),
        ("while True: print('x' * 9999, end='')", {"output": MB}, "output"),
        ("for i in range(9): open(str(i), 'w').write('x' * 500000)\ninput()", {"disk": MB}, "disk"),
        (
            "import threading\nfor _ in range(9): threading.Timer(60, print).start()",
            {"threads": 4},
            "threads",
        ),
        ("raise SystemExit(3)", {}, "exit"),
    ],
)
def test_limits(code, limits, cause):
    with start(BACKENDS[0], code, **limits) as program, pytest.raises(StoppedError) as caught:
        program.read_line()
    assert caught.value.cause == cause


def test_a_failure_to_start_is_the_graders_fault(backend):
    with pytest.raises(ToolError, match="could not confine"):
        Confined(["/no/such/program"], backend)


def test_without_confinement_only_trusted_work_runs(monkeypatch):
    monkeypatch.setattr(backends, "available", lambda backend: False)
    assert choose_backend(trust=True) is Backend.NONE
    with pytest.raises(ToolError, match="apt install"):
        choose_backend()
