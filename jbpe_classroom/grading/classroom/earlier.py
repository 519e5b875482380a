"""Open the results that an output folder holds, whichever release wrote them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from html import unescape
from pathlib import Path
from typing import Any

from jbpe.course.catalog import load_lesson
from jbpe.course.exercise import required
from jbpe_classroom.grading.classroom.adjustments import Adjustment
from jbpe_classroom.grading.classroom.canvas import readings as canvas_readings
from jbpe_classroom.grading.classroom.files import File
from jbpe_classroom.grading.classroom.folder import (
    FOR_EXCEL,
    GRADEBOOK,
    GRADES,
    RECORD,
    RECORD_FOLDER,
    REPORT,
    UPLOAD,
    page_names,
)
from jbpe_classroom.grading.classroom.lessons_set import lessons_shown
from jbpe_classroom.grading.classroom.record import VERSION, Assignment, Record
from jbpe_classroom.grading.classroom.roster import Roster
from jbpe_classroom.grading.classroom.rows import as_number, readings
from jbpe_classroom.grading.classroom.scores import ADJUSTED, number
from jbpe_classroom.grading.classroom.sheet import read_sheet
from jbpe_classroom.grading.classroom.students import Sender, Student, natural
from jbpe_classroom.grading.classroom.submission import State, Submission, by_student
from jbpe_classroom.grading.classroom.tables import ADDED, GRADES_HEADER, LATE, MARKERS
from jbpe_classroom.grading.marks import Mark, Status

SUMMARY = re.compile(
    r'file with "(?P<column>.*?)" filled in from (?P<lessons>[\w, ]+), '
    r"(?:out of|scaled from (?P<ours>[\d.]+) points to (?P<theirs>\d+(?:\.\d+)?))"
)
Cells = dict[str, str]

RENAMED = {
    *("result of merge not kept", "merged chunks not kept", "the new array thrown away"),
    *("roll wrapping round", ">= on ties", "padding unfolded"),
    *("a fold that collides", "a fold that overflows"),
}
"""Names that the release gave to mistakes, which now have others."""


def read_record(out: Path) -> Record:
    """`LookupError` says that there are no results, or that the tables are not ours."""
    if not (out / RECORD_FOLDER).exists():
        if not all((out / name).is_file() for name in FOR_EXCEL):
            raise LookupError(f"{out} holds no {' and '.join(FOR_EXCEL)} of an earlier run")
        return _from_tables(out)
    earlier = sorted(out.glob(f"earlier-*/{RECORD}"), key=lambda path: natural(path.parts[-3]))
    if record := _sound(out, earlier):
        return record
    advice = f"Remove {RECORD_FOLDER}, and it is made again from the tables and pages"
    if sound := next((path for path in reversed(earlier) if _sound(path.parents[1])), None):
        advice = (
            f"The last sound copy is {sound}, from before the last run. Put the folder that it "
            f"is in in place of {out / RECORD_FOLDER}, and repeat the runs since"
        )
    raise ValueError(f"{out / RECORD} is damaged or missing. Nothing was changed. {advice}")


def _sound(out: Path, earlier: Iterable[Path] = ()) -> Record | None:
    path = out / RECORD
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored["version"]) == 1:
            return Record.of(out, _as_version_2(stored, earlier))
        if version == VERSION:
            return Record.of(out, stored)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None
    raise ValueError(f"{path} has version {version!r}, and this jbpe reads up to version {VERSION}")


def _as_version_2(stored: dict[str, Any], earlier: Iterable[Path]) -> dict[str, Any]:
    """Version 1 kept neither its settings nor its notebooks. The `earlier` records of the folder
    show which adjustments it has seen and replaced."""
    seeds = Counter(one["seed"] for one in stored["submissions"] if one["status"] == "graded")
    submissions = []
    for one in stored["submissions"]:
        facts = {"modified": 0} | one | {"origin": one["student"]}
        if one["status"] not in ("graded", "pending", "error"):
            facts["digest"] = ""  # With no copy of it, it cannot count until it comes again.
        submissions.append(facts)
    kept, replaced = stored.get("adjustments", []), []
    worth = {
        (one["lesson"], mark["exercise"]): mark["max_points"]
        for one in submissions
        for mark in one["marks"]
    }
    for path in earlier:
        with suppress(OSError, ValueError, AttributeError):
            seen = json.loads(path.read_bytes()).get("adjustments", [])
            replaced += [one for one in seen if one not in kept and one not in replaced]
    lacking = {"hides_names": False, "groups": [], "files": [], "group_files": []}
    return {
        **lacking,
        "queues": {},
        "pages": {},
        **stored,
        "seed": next((seed for seed, _ in seeds.most_common()), None),
        "submissions": submissions,
        "adjustments": [
            *(one | {"is_void": True} for one in replaced),
            *(one | {"out_of": worth.get((one["lesson"], one["exercise"]), 0)} for one in kept),
        ],
    }


def _from_tables(out: Path) -> Record:
    """The first release left only tables and pages."""
    record, report = Record(out), unescape(_text(out / REPORT))
    seed = re.search(r"(\d+)</b> seed", report) or re.search(r"had the seed (\d+)", report)
    record.seed = seed and int(seed[1])
    if config := re.search(r"Settings came from (.+)\.$", report, re.M):
        record.config = config[1]
    rows, results = _table(out / GRADEBOOK, "student", "id", "notes"), defaultdict(list)
    students = {row["student"]: Student(_unquoted(row["student"]), row["id"]) for row in rows}
    notes = {row["student"]: row["notes"].split("; ") for row in rows}
    for row in _table(out / GRADES, *GRADES_HEADER):
        if row["student"] in students:
            _take_adjustment(row, students[row["student"]], notes[row["student"]], record)
        if row["status"] != ADDED:
            aside = "" if row["exercise"] else row["detail"]
            results[row["student"], row["lesson"], aside].append(row)
    pages = page_names(list(students.values()))
    try:
        for (name, lesson, aside), own in results.items():
            s = Submission(Sender(students[name], LATE in notes[name]), File((lesson,)), lesson)
            if aside:
                path, _, cause = _unquoted(aside).partition(": ")
                s.file = File(tuple(path.split("/")))
                s.set_aside(State(own[0]["status"]), cause)
            elif all(row["points"] for row in own):
                s.status, s.marks = State.GRADED, list(map(_mark, own))
                s.is_attempted = any(mark.status is not Status.BLANK for mark in required(s.marks))
                s.has_solution_markers, s.seed = MARKERS in notes[name], record.seed
                _take_feedback(s, _text(out / pages[s.student]), record)
            _take_upload_number(s)
            record.submissions.append(s)
    except (KeyError, ValueError) as error:
        raise ValueError(
            f"{out / GRADES} does not fit {GRADEBOOK}, or is damaged: {error}"
        ) from None
    agreed = lessons_shown(record.submissions)
    if summary := SUMMARY.search(report):
        lessons = summary["lessons"].split(", ")
        # That version guessed the lessons where it was not told them.
        record.assignments = [Assignment(lessons, lessons == agreed, summary["column"])]
        scale = float(summary["theirs"] or 1) / (float(summary["ours"] or 1) or 1)
        with suppress(OSError, ValueError):  # Without it, no grade is taken for ours.
            _take_upload(Roster(read_sheet(out / UPLOAD)), scale, record)
    return record


def _table(path: Path, *titles: str) -> list[Cells]:
    for _, numbered in readings(path.read_bytes(), str(path)):
        table = list(numbered.values())
        if table and set(titles) <= set(table[0]):
            return [dict(zip(table[0], row, strict=True)) for row in table[1:]]
    raise LookupError(f"{path} was not written by jbpe grade")


def _text(page: Path) -> str:
    return page.read_text("utf-8", "replace") if page.is_file() else ""


def _unquoted(cell: str) -> str:
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)


def _mark(row: Cells) -> Mark:
    points, most = (float(row[title].replace(",", ".")) for title in ("points", "max_points"))
    name, detail = row["exercise"], _unquoted(row["detail"])
    known = {m.name for e in load_lesson(row["lesson"]).exercises for m in e.mistakes}
    mistake = detail if detail in known | RENAMED else ""
    return Mark(name, points, most, Status(row["status"]), detail, mistake)


def _take_adjustment(row: Cells, student: Student, notes: list[str], record: Record) -> None:
    """For a folder that has lost its record. The row gets back the grader's own points."""
    comment, earlier = _unquoted(row["detail"]), "0"
    if changed := re.fullmatch(rf"{ADJUSTED} ([\d.]+)(?:: (.*))?", comment, re.S):
        earlier, comment = changed[1], changed[2] or ""
    if changed or row["status"] in (ADDED, Status.MARKED):
        # A notebook that has no grade shows its marks only in the gradebook's notes.
        noted = (note.split()[2] for note in notes if note.startswith(f"{row['exercise']} = "))
        points = float((row["points"] or next(noted, "")).replace(",", "."))
        key = student, row["lesson"], row["exercise"]
        most = float(row["max_points"].replace(",", "."))
        record.adjustments.append(Adjustment(*key, points, comment, out_of=most))
        row |= {"points": earlier, "detail": ""}
    if row["status"] in (Status.MARKED, Status.UNMARKED):
        row |= {"points": "0", "status": Status.UNMARKED}


def _take_feedback(s: Submission, page: str, record: Record) -> None:
    """What only the student's page has: the file's name, the notes, and the feedback itself."""
    if not (found := re.search(rf"<h2>{int(s.lesson[:2])}\. .*?</section>", page, re.S)):
        return
    if file := re.search(r"<bdi>(.*?)</bdi>( · late)?", found[0]):
        s.file, s.sender = File((unescape(file[1]),)), Sender(s.student, bool(file[2]))
    body, _, notes = found[0].removesuffix("</section>").partition('<ul class="quiet">')
    s.notes = [unescape(note) for note in re.findall(r"<li>(.*?)</li>", notes, re.S)]
    if html := re.search(r'<div class="jbpe-feedback".*</div>', body, re.S):
        s.feedback = record.keep(html[0])


def _take_upload_number(s: Submission) -> None:
    """Canvas's number in the file's name says which work is later."""
    for reading in canvas_readings(s.file.parts[-1]):
        if reading.student.id == s.student.id != "":
            s.sender, s.origin = replace(s.sender, upload=reading.upload), reading.student


def _take_upload(roster: Roster, scale: float, record: Record) -> None:
    """That file has the instructor's own grades too. Ours are those that our points give."""
    [assignment] = record.assignments
    own = by_student(s for s in record.submissions if s.counts and s.lesson in assignment.lessons)
    grades = {}
    for column in roster.sheet.columns(assignment.column.casefold()):
        for student, submissions in own.items():
            points = sum(s.points for s in submissions)
            for person in roster.match(student).people:
                grade = as_number(person.row[column])
                is_graded = all(s.is_graded for s in submissions)
                if is_graded and number(grade) == number(points * scale) and grade is not None:
                    grades[person.id] = grade
    assignment.add_upload(grades)
