"""A class's download is split by student, safely, and the results never replace anyone's work."""

import csv
import io
import zipfile

import pytest

from pybellman.errors import InputError
from pybellman.grading import uploads
from pybellman.grading.exercises import Outcome
from pybellman.grading.gradebook import Graded, OutputFolder, feedback, gradebook
from pybellman.grading.roster import Entry, Student, looks_like_class, repeated_file, split_class
from pybellman.grading.scores import Line, Scores
from pybellman.grading.uploads import collect, list_uploads

METADATA = """---
submission_11:
  :submitters:
  - :name: Student A
    :sid: '007'
    :email: a@example.org
  - :name: Student B
    :sid: '008'
  :created_at: !ruby/object:Time 2027-01-01
submission_12:
  :submitters:
  - :name: Student C
    :sid:
"""


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def listed(tmp_path):
    def write(files, **options):
        (tmp_path / "class.zip").write_bytes(zipped(files, **options))
        return list_uploads(tmp_path / "class.zip")

    return write


def contents(found):
    return {x.label: sorted(collect(x.uploads).files.values()) for x in split_class(found)}


def test_canvas(listed):
    found = listed(
        {
            "studenta_101_9001_my_work.py": "a",
            "studenta_LATE_101_9002_Main-1.lean": "b",
            "studentb_102_9003_work.zip": zipped({"x/y.py": "c", "__MACOSX/x/._y.py": "junk"}),
        }
    )
    assert looks_like_class(found)
    assert contents(found) == {"studenta 101": [b"a", b"b"], "studentb 102": [b"c"]}
    assert [entry.students[0].late for entry in split_class(found)] == [True, False]


def test_moodle_keeps_namesakes_apart(listed):
    found = listed(
        {
            "Student É_1_assignsubmission_file_/a.py": "a",
            "Student É_2_assignsubmission_file\\a.py": "b",
            "Student_B_3_assignsubmission_file_a.py": "c",
        }
    )
    assert looks_like_class(found)
    assert contents(found) == {"Student É 1": [b"a"], "Student É 2": [b"b"], "Student_B 3": [b"c"]}


def test_gradescope_with_a_group(listed):
    files = {
        "submission_metadata.yml": METADATA,
        "submission_11/a.py": "a",
        "submission_12/a.py": "b",
    }
    found = listed({f"assignment_5_export/{name}": text for name, text in files.items()})
    assert looks_like_class(found)
    assert contents(found) == {"Student A 007, Student B 008": [b"a"], "Student C": [b"b"]}


def test_plain_folders_are_not_mistaken_for_one_student(listed):
    found = listed({f"class/{name}/code/a.py": name for name in "xy"})
    assert (looks_like_class(found), repeated_file(found)) == (False, "code/a.py")
    assert contents(found) == {"x": [b"x"], "y": [b"y"]}
    assert repeated_file(listed({"work/lean/a.py": "", "work/code/a.py": ""})) is None


def test_paths_that_climb_out_write_nothing(listed, tmp_path):
    found = listed({"../../a.py": "a", f"{tmp_path}/b.py": "b"})
    assert sorted(collect(found).files.values()) == [b"a", b"b"]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_archives_cannot_expand_without_limit(listed, monkeypatch):
    monkeypatch.setattr(uploads, "SUBMISSION_BYTES", 1 << 20)
    with pytest.raises(InputError, match="more than 1 MB"):
        collect(listed({"inner.zip": zipped({"a.py": b"0" * (2 << 20)})}))
    with pytest.raises(InputError, match="deflate"):
        collect(listed({"a.py": "x"}, method=zipfile.ZIP_BZIP2))


def test_links_are_not_followed(tmp_path):
    (tmp_path / "solution.py").write_text("secret")
    (tmp_path / "student").mkdir()
    (tmp_path / "student" / "work.py").symlink_to(tmp_path / "solution.py")
    submission = collect(list_uploads(tmp_path / "student"))
    assert submission.files == {}
    assert "work.py (a link)" in submission.notes[0]


def graded(name, *outcomes):
    lines = tuple(Line("3.2", "lean", f"t{i}", 2, x, "") for i, x in enumerate(outcomes))
    return Graded(Entry((Student(name),), ()), Scores(lines))


def test_names_stay_text_and_open_points_are_not_zeros():
    book = gradebook(
        [
            graded("=1+1", Outcome.PASSED, Outcome.REVIEW),
            graded("a;@b", Outcome.FAILED, Outcome.ERROR),
        ]
    )
    _, first, second = csv.reader(io.StringIO(book))
    assert first == ["'=1+1", "", "", "", "2", "4", "2", "2", "review"]
    assert second == ["a;'@b", "", "", "", "", "4", "2", "0", "error"]


def test_an_edited_gradebook_is_kept(tmp_path):
    folder = OutputFolder(tmp_path)
    book = folder.publish([graded("../a", Outcome.FAILED), graded("A", Outcome.FAILED)])
    assert sorted(path.name for path in (tmp_path / "feedback").iterdir()) == ["A_2.txt", "a.txt"]
    assert folder.publish([graded("a", Outcome.PASSED)]) == book
    book.write_text("the instructor's changes")
    assert folder.publish([graded("a", Outcome.PASSED)]).name == "gradebook (2).csv"
    assert book.read_text() == "the instructor's changes"


def test_the_missing_part_of_an_exercise_is_named():
    half = graded("a", Outcome.PASSED, Outcome.MISSING).scores
    assert "Not attempted, lean: 3.2 t1\n" in feedback(half)
    blank = graded("a", Outcome.MISSING, Outcome.MISSING).scores
    assert "Not attempted, lean: 3.2\n" in feedback(blank)


def test_the_handouts_own_files_draw_no_note(listed):
    assert collect(listed({"course.toml": "", "course-claims.txt": ""})).notes == ()
