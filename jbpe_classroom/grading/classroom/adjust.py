"""`--adjust`: read the files, and refuse them all if any row is in doubt."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from jbpe.course.catalog import find_lesson
from jbpe_classroom.grading.classroom.adjustments import Adjustment, Ledger
from jbpe_classroom.grading.classroom.directory import Directory
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.roster import Roster
from jbpe_classroom.grading.classroom.rows import Faults, Line, as_csv, as_id, read_lines
from jbpe_classroom.grading.classroom.scores import Score, number
from jbpe_classroom.grading.classroom.students import Student

HEADER = "student", "lesson", "exercise", "points", "comment"
REMOVE = "remove"
DIGEST = re.compile(r"answer-([0-9a-f]{12})(?:-of-(\d+\.?\d*))?")


@dataclass
class Taken:
    """What became of the rows."""

    new: list[Adjustment] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)


def read_files(paths: Sequence[Path]) -> list[Line]:
    def is_header(titles: list[str]) -> bool:
        return set(HEADER[:4]) <= set(titles)

    return [line for path in paths for line in read_lines(path, is_header, ",".join(HEADER))]


def lessons_named(lines: Sequence[Line]) -> set[str]:
    """Those that are spelled rightly. `adjusted` complains of the others."""
    found = set()
    for line in lines:
        with suppress(ValueError):
            found.add(_lesson(line["lesson"]))
    return found


def adjusted(
    lines: Sequence[Line], results: Results, lessons: Sequence[str], roster: Roster | None
) -> Taken:
    reader, faults, taken = Reader(results, lessons, roster), Faults(), Taken()
    ledger = Ledger(results.record.adjustments)
    rows: dict[tuple[Student, str, str], list[tuple[Line, Adjustment]]] = defaultdict(list)
    new: list[tuple[Line, Adjustment]] = []
    for line in lines:
        with faults.of(line):
            row, score = reader.read(line)
            what, worth = f"{line.place}: {_in_words(row)}", results.worth(score.submission)
            if _was_seen(row, score, has_digest=bool(line["digest"])):
                taken.passed_over.append(what)
            else:
                _require_in_range(row, worth)
                new.append((line, row))
                answer = results.coming(score.submission).digest_of(row.exercise)
                if row.exercise and not row.fits(answer, worth[row.exercise]):
                    taken.set_aside.append(what)
            rows[row.student, row.lesson, row.exercise].append((line, row))
    for line, row in new:
        with faults.of(line):
            beside = rows[row.student, row.lesson, row.exercise]
            _require_agreement(row, [pair for pair in beside if pair in new])
            if not row.exercise and row.points is not None:
                _require_one_meaning(line, row, beside, ledger)
    faults.refuse()
    # A correction is a row that takes the old points back, and one that gives the new.
    taken.new = sorted(dict.fromkeys(row for _, row in new), key=lambda row: row.points is not None)
    return taken


def as_digest(answer: str, most: float) -> str:
    """The cell that says what is marked. No spreadsheet takes it for a number."""
    return f"answer-{answer}-of-{most:.12g}"


def as_row(
    student: Student,
    lesson: str,
    exercise: str,
    points: float | None,
    comment: str,
    digest: str = "",
) -> str:
    cells = [student.label, str(int(lesson[:2])), exercise, number(points) or REMOVE, comment]
    return as_csv([[*cells, digest] if digest else cells]).strip()


def _in_words(row: Adjustment) -> str:
    what = f"{row.student.name}, {row.exercise or row.lesson}, {number(row.points) or REMOVE}"
    return f"{what} ({row.comment})" if row.comment else what


def _was_seen(row: Adjustment, score: Score, has_digest: bool) -> bool:
    """A row with no digest may be from an old file, whichever answer it was taken for then."""
    seen = score.ledger.seen([row.student], row.lesson, row.exercise)
    if row.exercise and not row.is_personal:
        seen += score.rows_for(row.exercise)
    alike = [old for old in seen if (old.points, old.comment) == (row.points, row.comment)]
    return any(old.fits(row.about, row.out_of) or not has_digest for old in alike)


def _require_agreement(row: Adjustment, others: list[tuple[Line, Adjustment]]) -> None:
    """Among the new rows of one run. The first that differs is named."""
    for line, other in others:
        if other is row:
            return
        if row.exercise:
            is_same = (other.about, other.out_of) == (row.about, row.out_of)
        else:
            is_same = other.comment == row.comment
        if is_same and (other.points, other.comment) != (row.points, row.comment):
            what = ", ".join(filter(None, (row.student.name, row.lesson, row.exercise)))
            raise ValueError(f"it disagrees with {line.place} on {what}: keep one of the two")


def _require_one_meaning(
    line: Line, row: Adjustment, beside: list[tuple[Line, Adjustment]], ledger: Ledger
) -> None:
    """Points for a lesson, for a new reason, could correct earlier ones or come on top of them."""
    kept = ledger.added(row.student, row.lesson)
    in_file = [other for place, other in beside if place.file == line.file]
    if any(one.comment == row.comment for one in kept) or any(o.points is None for o in in_file):
        return
    seen = ledger.seen([row.student], row.lesson, "")
    elsewhere = [other for _, other in beside if other.points is not None and other not in seen]
    for other in (*kept, *elsewhere):
        if other.comment not in {one.comment for one in in_file}:
            start = row.student, row.lesson, ""
            own = as_row(*start, row.points, row.comment)
            raise ValueError(
                f"{row.student.name} also has {number(other.points)} ({other.comment}) for "
                f"{row.lesson}, and this row could add to that or correct it.\n"
                f"To add to it, put both rows in the file:\n"
                f"  {as_row(*start, other.points, other.comment)}\n  {own}\n"
                f"To correct it:\n  {as_row(*start, None, other.comment)}\n  {own}"
            )


class Reader:
    def __init__(self, results: Results, lessons: Sequence[str], roster: Roster | None) -> None:
        self.results, self.lessons, self.roster = results, lessons, roster
        self.directories: dict[str, Directory] = {}
        self.origins = {s.origin: s.student for s in results.submissions}

    def read(self, line: Line) -> tuple[Adjustment, Score]:
        if any(cell for title, cell in line.cells if not title):
            raise ValueError(
                "it has more cells than there are titles. Put what has a comma in quotes"
            )
        only = self.lessons[0] if len(self.lessons) == 1 else ""
        lesson = _lesson(line["lesson"] or only)
        student, score = self._whose(line["student"], lesson)
        exercise, worth = line["exercise"].strip("`"), self.results.worth(score.submission)
        if exercise not in ("", *worth):
            exercise = _exercise(exercise, lesson, list(worth))
        points = None if line["points"].casefold() == REMOVE else _points(line["points"])
        row = Adjustment(student, lesson, exercise, points, line["comment"] or line["comments"])
        if exercise:
            row = replace(row, out_of=worth[exercise])
            row = self._for_an_answer(row, score, line["digest"])
        return row, score

    def _for_an_answer(self, row: Adjustment, score: Score, digest: str) -> Adjustment:
        if row.student in (score.shared.student, *score.senders):
            row = replace(row, student=score.submission.student)
        else:
            row = replace(row, is_personal=True)
        if digest:
            if not (found := DIGEST.fullmatch(digest.casefold())):
                raise ValueError(f"the digest {digest!r} is not one that jbpe wrote")
            return replace(row, about=found[1], out_of=float(found[2] or row.out_of))
        present = self.results.coming(score.submission).digest_of(row.exercise)
        files = self.results.files(score.student)
        versions = [s for s in files if s.lesson == row.lesson and s.is_attempted and s.digest]
        is_assumed = any(s.digest_of(row.exercise) != present for s in versions if not s.is_shipped)
        return replace(row, about=present, is_assumed=is_assumed)

    def _whose(self, cell: str, lesson: str) -> tuple[Student, Score]:
        scores = {s: own[lesson] for s, own in self.results.scores.items() if lesson in own}
        for score in scores.values():
            if (group := score.group) and (group.is_called(cell) or cell == group.as_one.alias):
                return group.as_one, score
        if lesson not in self.directories:
            senders = [score.submission.student for score in scores.values()]
            self.directories[lesson] = Directory([*scores, *senders], self.roster, self.origins)
        if student := self.directories[lesson].find(cell):
            if student in scores:
                return student, scores[student]
            score = next(one for one in scores.values() if one.submission.student == student)
            return score.group.as_one if score.group else student, score
        if "" not in self.directories:
            self.directories[""] = Directory(self.results.scores, self.roster)
        everyone = self.directories[""]
        if known := everyone.person(cell) or everyone.find(cell):
            raise ValueError(
                f"{known.name or cell} has no notebook that counts for {lesson}, so there is "
                "nothing to adjust. Grade one first, or enter the grade in your gradebook"
            )
        raise ValueError(everyone.unknown(cell))


def _lesson(cell: str) -> str:
    if not cell:
        raise ValueError("it names no lesson")
    return find_lesson(as_id(cell) or cell.casefold().removesuffix(".ipynb"))


def _exercise(cell: str, lesson: str, names: list[str]) -> str:
    if same := [name for name in names if name.casefold() == cell.casefold()]:
        return same[0]
    close = difflib.get_close_matches(cell, names, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(names)}"
    raise ValueError(f"{lesson} has no exercise {cell!r}. {advice}")


def _require_in_range(row: Adjustment, worth: dict[str, float]) -> None:
    most = row.out_of if row.exercise else sum(worth.values())
    least = 0 if row.exercise else -most
    if row.points is not None and not least <= row.points <= most:
        message = (
            f"{number(row.points)} points are out of range: {row.exercise or row.lesson} takes "
            f"from {number(least)} to {number(most)}"
        )
        if row.exercise and row.points < 0:
            message += ". To take points off the lesson, leave the exercise empty"
        raise ValueError(message)


def _points(cell: str) -> float:
    """
    >>> [_points(cell) for cell in ("2", "+1,5", "−2.00", "(3)", ".5", "2-")]
    [2.0, 1.5, -2.0, -3.0, 0.5, -2.0]
    """
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell)).replace(" ", "")
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text).replace(",", ".")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]\d\d)?", text, re.I):
        found = f"the points are {cell!r}" if cell else "it has no points"
        raise ValueError(f"{found}: give a number, or `{REMOVE}` to take an adjustment back")
    return float(text)
