"""The pages of `check --html` and `grade --html`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pybellman.checking.text import summary
from pybellman.report.pages import render

if TYPE_CHECKING:
    from pybellman.checking.results import Report
    from pybellman.grading.scores import Scores


def check_page(report: Report, title: str) -> str:
    """Each claim with its verdict, its written proof and its counterexamples."""
    return render("check.html", report=report, title=title, summary=summary(report))


def grade_page(scores: Scores, title: str) -> str:
    """One submission's score, and the feedback on each exercise."""
    from pybellman.grading.gradebook import headline

    return render("grade.html", scores=scores, title=title, summary=headline(scores))
