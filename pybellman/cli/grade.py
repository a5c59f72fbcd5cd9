"""`pybellman grade`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pybellman.cli.common import (
    course_option,
    json_option,
    print_json,
    say,
    seed_option,
    style_option,
)
from pybellman.errors import InputError, Location, ToolError, printable

if TYPE_CHECKING:
    from pybellman.grading.roster import Entry
    from pybellman.grading.scores import Scores


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@course_option
@style_option
@click.option(
    "--class/--single",
    "whole_class",
    default=None,
    help="PATH has a folder or file for each student, or is one student's work. "
    "Canvas, Moodle and Gradescope downloads are recognised without this.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where a class's gradebook and feedback go.  [default: PATH-grades]",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Submissions to grade at once.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade a class on this Dask cluster.")
@click.option("--trust", is_flag=True, help="Run your own work even if it can't be confined.")
@click.option("--gradescope", is_flag=True, help="Print Gradescope's results.json.")
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Also write the feedback as a self-contained web page. "
    "For a class, this is a folder with a page for each student.",
)
@seed_option
@json_option
def grade(
    path: Path,
    course: Path | None,
    style: str | None,
    whole_class: bool | None,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    trust: bool,
    gradescope: bool,
    html: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    """Grade one submission or a class.

    PATH is a file, a folder or a zip. A class's run can be stopped, and resumes where it was.
    """
    from pybellman.grading import classroom, gradebook, roster, scores, uploads
    from pybellman.grading.confinement import choose_backend
    from pybellman.grading.exercises import Conditions
    from pybellman.grading.syllabus import load_syllabus
    from pybellman.report import files

    syllabus = load_syllabus(course, style)
    found = uploads.list_uploads(path)
    if not found:
        raise InputError("there are no files to grade", Location(str(path)))
    if whole_class is None:
        whole_class = roster.looks_like_class(found)
        if not whole_class and (repeated := roster.repeated_file(found)):
            hint = "pass --class for a class, or --single for one student's work"
            raise InputError(f"several folders have {repeated}", Location(str(path)), hint)
    private = tuple(source.resolve() for source in syllabus.sources)
    if not whole_class:
        if out or jobs or scheduler:
            raise click.UsageError("--out, --jobs and --scheduler are for a class: pass --class")
        if html:
            files.require_free(html, "grade")
        conditions = Conditions(choose_backend(trust), private, seed)
        marks = scores.grade(syllabus, uploads.collect(found), conditions)
        _show(marks, as_json, gradescope)
        if html:
            files.write_page(html, _page(marks, path.resolve().name), "grade")
            say(f"Saved {html}")
        return

    backend, place = choose_backend(), path.resolve()
    out = (out or place.with_name(f"{place.stem}-grades")).resolve()
    if out.is_relative_to(place):
        raise click.UsageError("--out must be outside the class's folder")
    entries, folder = roster.split_class(found), gradebook.OutputFolder(out)
    if html:
        _claim_pages(html, entries, place)
        private += (html.resolve(),)
    say(f"Grading {len(entries)} submissions")
    conditions = Conditions(backend, (*private, place, out), seed)
    graded = classroom.grade_class(
        syllabus, entries, conditions, folder, jobs=jobs, scheduler=scheduler, progress=say
    )
    book = folder.publish(graded)
    if html:
        for name, each in zip(_page_names([x.entry for x in graded]), graded, strict=True):
            files.write_page(html / name, _page(each.scores, each.entry.label), "grade")
        say(f"Saved each student's page in {html}")
    faults = list(dict.fromkeys(fault for each in graded for fault in each.scores.faults))
    if all(each.scores.faults for each in graded):
        raise ToolError(printable(faults[0]))
    if faults:
        say(f"Run this again to retry those with no score; {printable(faults[0])}")
    if as_json:
        print_json({"gradebook": str(book), "students": gradebook.class_json(graded)})
    else:
        click.echo(f"Wrote {book}, and each student's feedback in {out / 'feedback'}")


def _page(scores: Scores, title: str) -> str:
    from pybellman.report.feedback import grade_page

    return grade_page(scores, title)


def _page_names(entries: Sequence[Entry]) -> list[str]:
    from pybellman.grading.gradebook import file_stems

    return [f"{stem}.html" for stem in file_stems(entries)]


def _claim_pages(folder: Path, entries: Sequence[Entry], submissions: Path) -> None:
    """Make a private folder for a class's pages, or refuse before any grading is done."""
    from pybellman.report.files import claim_folder

    if folder.resolve().is_relative_to(submissions):
        raise click.UsageError("--html must be outside the class's folder")
    claim_folder(folder, _page_names(entries), "grade")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _show(scores: Scores, as_json: bool, gradescope: bool) -> None:
    from pybellman.grading.gradebook import feedback
    from pybellman.grading.gradescope import results

    if scores.faults:
        raise ToolError(printable("\n".join(scores.faults)))
    if gradescope or as_json:
        print_json(results(scores) if gradescope else scores.to_json())
    else:
        click.echo(feedback(scores))
