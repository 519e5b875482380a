"""`grades.csv` and `gradebook.csv`."""

from collections.abc import Iterator, Sequence

from jbpe_classroom.grading.classroom.adjustments import Adjustment
from jbpe_classroom.grading.classroom.folder import GRADEBOOK, GRADES
from jbpe_classroom.grading.classroom.results import Results, set_aside
from jbpe_classroom.grading.classroom.rows import as_csv, as_text
from jbpe_classroom.grading.classroom.scores import Score, number, total
from jbpe_classroom.grading.classroom.submission import State, Submission

GRADES_HEADER = "student", "lesson", "exercise", "points", "max_points", "status", "detail"
LATE, MARKERS = "late", "solution markers"
ADDED = "adjusted"
"""The status of the row for points that were added to a lesson's."""
NOT_YET = "INCOMPLETE: the run ended before this notebook was graded"
MOST_FILES_NOTED = 5


def tables(results: Results) -> dict[str, str]:
    rows = {GRADES: _grades(results), GRADEBOOK: _gradebook(results)}
    return {name: as_csv(map(as_text, row) for row in rows[name]) for name in rows}


def _grades(results: Results) -> Iterator[Sequence[str]]:
    yield GRADES_HEADER
    for student in dict.fromkeys([*results.scores, *results.by_student]):
        for score in results.scores.get(student, {}).values():
            yield from ((student.name, score.lesson, *row) for row in _rows(score, results))
        for s in results.by_student.get(student, []):
            if not s.counts:
                yield student.name, s.lesson, "", "0", "0", s.status, f"{s.path}: {s.detail}"


def _rows(score: Score, results: Results) -> Iterator[Sequence[str]]:
    s = score.submission
    if s.status is State.PENDING:
        for name, points in results.points_in(s.lesson).items():
            yield name, "", number(points), s.status, NOT_YET
    for mark in score.marks:
        is_known = s.is_graded and mark.exercise not in score.unmarked
        earned = number(mark.points if is_known else None)
        yield mark.exercise, earned, number(mark.max_points), mark.status, mark.detail
    if score.added and s.is_graded:
        comments = "; ".join(filter(None, (one.comment for one in score.added)))
        yield "", number(score.extra), "0", ADDED, comments


def _gradebook(results: Results) -> Iterator[Sequence[str]]:
    lessons = list(results.lessons)
    # An earlier week's lesson may have had other points than this run's configuration gives it.
    worth = {lesson: results.max_points(lesson) for lesson in {*lessons, *results.assigned}}
    worth |= {s.lesson: s.max_points for s in results.graded}
    yield "student", "id", *lessons, "total", "max_points", "notes"
    for student, own in results.scores.items():
        each = [number(own[lesson].points) if lesson in own else "" for lesson in lessons]
        owed = {*results.assigned, *(name for name in own if not own[name].submission.is_spare)}
        own_worth = worth | {n: s.max_points for n, s in own.items() if s.submission.is_graded}
        sums = total(own.values()), sum(own_worth[lesson] for lesson in owed)
        notes = _notes(list(own.values()), results.by_student.get(student, []))
        yield student.name, student.id, *each, *map(number, sums), "; ".join(notes)


def _notes(scores: list[Score], files: list[Submission]) -> list[str]:
    counted = [score.submission for score in scores]
    notes = [f"{s.status}: {s.path}" for s in set_aside(files)[:MOST_FILES_NOTED]]
    notes += [f"review {s.lesson}: {reason}" for s in counted for reason in s.review]
    notes += dict.fromkeys(f"group: {score.group.name}" for score in scores if score.group)
    for score in scores:
        notes += map(_adjustment, [*score.replaced.values(), *score.added])
    if any(s.has_solution_markers for s in counted):
        notes.append(MARKERS)
    if any(s.sender.late for s in counted):
        notes.append(LATE)
    if any(s.is_unfinished for s in (*files, *counted)):
        notes.append("INCOMPLETE")
    if any(score.rivals for score in scores):
        notes.append("INCOMPLETE: which file counts is not decided")
    if unmarked := [name for score in scores for name in score.unmarked]:
        notes.append(f"INCOMPLETE: not marked yet: {', '.join(unmarked)}")
    for score in scores:
        notes += [f"for an earlier answer: {_adjustment(row)}" for row in score.stale.values()]
    return notes


def _adjustment(row: Adjustment) -> str:
    points = number(row.points)
    if row.exercise:
        text = f"{row.exercise} = {points}"
    else:
        text = f"{row.lesson} {points}" if points.startswith("-") else f"{row.lesson} +{points}"
    return f"{text} ({row.comment})" if row.comment else text
