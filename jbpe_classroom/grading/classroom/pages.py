"""The signs and templates that the HTML pages share, and a student's. Each page is one file."""

import re
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from jbpe_classroom.grading.classroom.results import Results, set_aside
from jbpe_classroom.grading.classroom.scores import Score, number
from jbpe_classroom.grading.classroom.students import Student
from jbpe_classroom.grading.classroom.submission import Submission
from jbpe_classroom.grading.marks import Mark, Status

KINDS = {
    "right": ("✓", "right"),
    "wrong": ("✗", "wrong result"),
    "raised": ("!", "raised an error"),
    "stopped": ("∞", "ran out of time, or crashed"),
    "borrowed": ("=", "uses the course's own code"),
    "blank": ("○", "not attempted"),
    "unmarked": ("?", "not marked yet"),
    "given": ("✎", "points given by the instructor"),
}
"""The sign of each, and its words in a legend."""

SAME = {
    **dict.fromkeys((Status.TIMEOUT, Status.CRASHED), "stopped"),
    Status.ERROR: "unmarked",
    Status.MARKED: "given",
}


def kind(mark: Mark, score: Score | None = None) -> str:
    """With its `score`, points that a person gave come before what the grader found."""
    is_given = score and mark.exercise in score.replaced
    return "given" if is_given else SAME.get(mark.status, mark.status)


TEMPLATES = Environment(
    loader=PackageLoader("jbpe_classroom.grading.classroom"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["number"] = number
TEMPLATES.filters["points"] = lambda value: "1 point" if value == 1 else f"{number(value)} points"
TEMPLATES.filters["kind"] = kind
TEMPLATES.filters["set_aside"] = set_aside
TEMPLATES.globals["KINDS"] = KINDS


def notes_html(marks: list[Mark]) -> str:
    """What the student reads about each exercise, headed by the sign that the legend has for it."""
    return "\n  ".join(
        replace(m.note, headline=re.sub(r"^\S ", f"{KINDS[kind(m)][0]} ", m.note.headline)).html()
        for m in marks
        if m.note and not m.is_passed_over
    )


def feedback_page(
    results: Results, student: Student, scores: list[Score], files: list[Submission]
) -> str:
    page, aside = TEMPLATES.get_template("feedback.html"), set_aside(files)
    return page.render(results=results, student=student, scores=scores, aside=aside)
