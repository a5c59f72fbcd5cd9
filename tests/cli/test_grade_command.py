"""`handout`, `hint`, `grade` and `autograder`, as a student and an instructor use them."""

import csv
import json
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from pybellman.cli import main
from pybellman.grading import answer, job
from pybellman.grading.confinement import backends

COURSE = """
Title = "Week \\"2\\""
[answer]
2.2 = 1
break_even_discount = 2.5
"""
RIGHT = "def break_even_discount():\n    return 0.5\n"


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course.toml").write_text(COURSE)
    return tmp_path / "course.toml"


@pytest.fixture
def students(tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "studenta_1_10_answers.py").write_text(RIGHT)
    (folder / "studentb_2_11_answers.py").write_text(RIGHT.replace("0.5", "0.4"))
    (folder / "studentc_3_12_work.zip").write_text("not a zip")
    return folder


def scores(folder):
    with (folder.with_name("class-grades") / "gradebook.csv").open(encoding="utf-8-sig") as file:
        return [(row["id"], row["score"], row["open_points"]) for row in csv.DictReader(file)]


EXPECTED = [("1", "2.5", "0"), ("2", "0", "0"), ("3", "0", "3.5")]


def test_the_handouts_own_course_file_grades_it(course, tmp_path):
    assert run("handout", tmp_path / "work", "--course", course, "--solutions").exit_code == 0
    result = run("grade", tmp_path / "work", "--course", tmp_path / "work/course.toml", "--json")
    report = json.loads(result.stdout)
    assert (report["score"], report["max_score"]) == (3.5, 3.5)
    assert [(x["id"], x["kind"], x["passed"]) for x in report["exercises"]] == [
        ("2.2", "answer", True)
    ] * 2


def test_a_handout_never_replaces_work(course, tmp_path):
    work = tmp_path / "work"
    run("handout", work, "--course", course)
    (work / "proofs" / "answers.py").write_text(RIGHT)
    (work / "README.md").unlink()
    result = run("handout", work, "--course", course)
    assert (result.exit_code, (work / "README.md").exists()) == (2, False)
    assert (work / "proofs" / "answers.py").read_text() == RIGHT


def test_hints_come_one_at_a_time(course):
    course.write_text("[answer]\nall = 1")
    first, second, third = (run("hint", "value_of_left", n, "--course", course) for n in (1, 2, 3))
    assert "Bellman equation" in first.stdout and "Substitute" not in first.stdout
    assert "Substitute" in second.stdout
    assert third.exit_code == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[answer]\n\n9.9 = 1", "course.toml:3: there is no answer exercise `9.9`"),
        ("[anwser]\nall = 1", "did you mean `answer`"),
        ("[answer]\nall = -1", "course.toml:2: the points"),
        ("answer = 1", "wrong form"),
        ("[answer", "not valid TOML"),
        ('style = "x"\n[code]\nall = 1', "unknown style"),
    ],
)
def test_a_bad_course_file(course, tmp_path, text, says):
    course.write_text(text)
    result = run("handout", tmp_path / "work", "--course", course)
    assert result.exit_code == 2
    assert says in result.stderr


def test_a_class_resumes_and_a_fault_is_not_a_zero(course, students, monkeypatch, tmp_path):
    real, seen = job.execute, []

    def crash_second(command, **options):
        seen.append(command)
        return real(["false"] if len(seen) == 2 else command, **options)

    monkeypatch.setattr(job, "execute", crash_second)
    assert run("grade", students, "--course", course, "--jobs", 1).exit_code == 0
    assert scores(students) == [EXPECTED[0], ("2", "", "3.5"), EXPECTED[2]]
    assert run("grade", students, "--course", course).exit_code == 0
    assert (scores(students), len(seen)) == (EXPECTED, 3)
    assert "not right" in (tmp_path / "class-grades/feedback/studentb_2.txt").read_text()


def test_a_killed_run_loses_nothing(course, students):
    command = [
        sys.executable,
        "-m",
        "pybellman",
        "grade",
        students,
        "--course",
        course,
        "--jobs",
        "1",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        next(line for line in child.stderr if line.startswith("[1/3]"))
        child.kill()
    assert len(list(students.with_name("class-grades").glob(".pybellman/*.json"))) >= 1
    assert run("grade", students, "--course", course).exit_code == 0
    assert scores(students) == EXPECTED


def test_a_local_dask_cluster_gives_the_same_scores(course, students):
    from distributed import LocalCluster

    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", scheduler_port=0, **options) as cluster:
        result = run(
            "grade", students, "--course", course, "--scheduler", cluster.scheduler_address
        )
    assert (result.exit_code, scores(students)) == (0, EXPECTED)


def test_a_class_is_never_graded_unconfined(course, students, monkeypatch):
    monkeypatch.setattr(backends, "available", lambda backend: False)
    result = run("grade", students, "--course", course, "--trust")
    assert result.exit_code == 2
    assert "apt install" in result.stderr


def test_a_graders_fault_gives_gradescope_no_score(course, students, monkeypatch):
    options = students / "studenta_1_10_answers.py", "--course", course, "--gradescope"
    report = json.loads(run("grade", *options).stdout)
    assert [(x["score"], x["max_score"]) for x in report["tests"]] == [(2.5, 2.5), (0, 1)]
    monkeypatch.setattr(answer, "decide", None)
    result = run("grade", *options)
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_autograder_grades_with_its_own_copy(course, tmp_path):
    assert run("autograder", tmp_path / "a.zip", "--course", course).exit_code == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
    (root / "source" / "run_autograder").rename(root / "run_autograder")
    (root / "env").symlink_to(sys.prefix)
    for name in ("submission", "results"):
        (root / name).mkdir()
    (root / "submission" / "mine.py").write_text(RIGHT)
    subprocess.run(["bash", root / "run_autograder"], check=True, cwd=tmp_path)
    assert json.loads((root / "results" / "results.json").read_text())["score"] == 2.5
    assert (root / "source/package/pybellman/_data/lean/Bellman.lean").exists()


@pytest.mark.parametrize(
    ("files", "score", "open_points"),
    [
        ({"work.pdf": b"%PDF"}, 0, 3.5),
        ({"a.py": f"# Café\n{RIGHT}".encode("cp1252")}, 0, 3.5),
        ({"a.py": RIGHT.encode(), "b.ipynb": b'{"cells": ['}, 2.5, 1),
        ({"a.py": RIGHT.encode(), "plot.png": b""}, 2.5, 0),
        ({"a.py": b""}, 0, 0),
    ],
)
def test_work_that_was_not_read_is_not_a_zero(course, tmp_path, files, score, open_points):
    (tmp_path / "work").mkdir()
    for name, data in files.items():
        (tmp_path / "work" / name).write_bytes(data)
    marks = json.loads(run("grade", tmp_path / "work", "--course", course, "--json").stdout)
    assert (marks["score"], marks["open_points"]) == (score, open_points)


def test_a_mistake_is_placed_in_its_own_table(course):
    course.write_text('[proof]\n"3" = 1\n[answer]\n"3" = 1\n')
    assert "course.toml:4: there is no answer" in run("hint", "3.1", "--course", course).output


def test_packages_of_a_layered_environment_are_readable(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    monkeypatch.syspath_prepend(tmp_path / "project")
    assert tmp_path / "site-packages" in backends.python_files()
    assert tmp_path / "project" not in backends.python_files()
