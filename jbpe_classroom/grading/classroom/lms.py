"""Make the file to upload to Canvas or Moodle. A grade that is not ours stays as it is."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum

from jbpe._support.wording import counted
from jbpe.text_files import BOM
from jbpe_classroom.grading.classroom.folder import UPLOAD
from jbpe_classroom.grading.classroom.record import Assignment
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.roster import Person, Roster
from jbpe_classroom.grading.classroom.rows import Row, as_csv, as_number
from jbpe_classroom.grading.classroom.scores import number, total
from jbpe_classroom.grading.classroom.settings import differences
from jbpe_classroom.grading.classroom.students import Service, Student, agree
from jbpe_classroom.grading.classroom.submission import State

CANVAS_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)
"""In the order that Canvas's import requires."""
NEVER_REPLACED = {"ex", "excused", "n/a"}
"""Canvas's words for a student who is excused, and for one who was not given the assignment."""
MOODLE_ORDER = (
    " Upload it before any feedback files: Moodle skips each row that has changed since the export,"
    ' and they change them all. If you did not, tick "Allow updating records that have been'
    ' modified more recently in Moodle than in the spreadsheet".'
)


class Listed(StrEnum):
    """What the instructor should know of, most urgent first."""

    NO_ROW = "Handed in, but not matched to a row"
    NO_GRADE = "Matched, but with no grade to enter"
    MEMBERS_DIFFER = (
        "Groups whose members' grades differ. Canvas gives one member's grade to all, unless you"
        ' first tick "Assign Grades to Each Student Individually" in the assignment'
    )
    ZERO = "Zeros, which newer Moodle takes for no change: check them, and enter them by hand"
    KEPT = "Kept, as the gradebook has another grade (--overwrite replaces it)"
    EXCUSED = "Kept, as excused, not assigned or locked"
    CAPPED = "Given the maximum, as Moodle takes no more"
    REPLACED = "Replaced"
    NUMBER_ALONE = "Matched by number alone, as a Canvas group is (check its other members)"
    NO_SUBMISSION = "In the gradebook, but not matched to a submission"


class Doubt(Exception):
    """Why a row gets no grade."""


@dataclass
class Upload:
    summary: str = ""
    text: str = ""
    listed: dict[Listed, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def lists(self) -> dict[str, list[str]]:
        return {title: self.listed[title] for title in Listed if title in self.listed}


class Gradebook:
    """Made before grading starts, so that a file that will not do is refused at once."""

    def __init__(
        self, roster: Roster, lessons: list[str], column: str | None, earlier: list[Assignment]
    ) -> None:
        self.roster, self.sheet, self.lessons = roster, roster.sheet, lessons
        header, is_canvas = self.sheet.header, self.sheet.service is Service.CANVAS
        used = [a.column for a in earlier if a.lessons == lessons and a.column in header]
        self.column = self.sheet.find_column(lessons, column or next(reversed(used), None))
        self.maximum = self.sheet.find_maximum(self.column)
        self.places = 2 if is_canvas else self.sheet.decimal_places(self.column)
        self.title = header[self.column]
        same = [a for a in earlier if column_key(a.column) == column_key(self.title)]
        shared = [a for a in same if set(a.lessons) & set(lessons)]
        # Every Moodle assignment's column has one title, so there the lessons tell them apart.
        before = [lesson for a in (same if is_canvas else shared)[-1:] for lesson in a.lessons]
        self.left_out = [lesson for lesson in before if lesson not in lessons]
        """The lessons that this column was last filled from, and would now be without."""
        self.replaced = shared
        uploads = list(shared[-1].uploads) if shared else []
        self.assignment = Assignment(lessons, column=self.title, uploads=uploads)

    def is_mostly_filled(self, results: Results) -> bool:
        """Zeros do not count, since a service may give them for missing work."""
        students = [s for s, own in results.scores.items() if own.keys() & set(self.lessons)]
        people = {person for student in students for person in self.roster.match(student).people}
        filled = [person for person in people if as_number(person.row[self.column])]
        return len(filled) > max(1, len(people) / 2)

    def fill(self, results: Results, overwrite: bool) -> Upload:
        """The upload, whose grades are added to those of `self.assignment`."""
        upload, ours = Upload(), results.max_points(*self.lessons)
        theirs = as_number(self.maximum) or ours
        is_moodle = self.sheet.service is Service.MOODLE
        earned: dict[Person, str] = {}
        for person, points in self._points(results, upload).items():
            if points > ours and is_moodle:
                upload.listed[Listed.CAPPED].append(f"{person}: {number(points)} of {number(ours)}")
                points = ours
            earned[person] = number(points * theirs / (ours or 1))
        changes = self._changes(earned, overwrite, upload)
        if not is_moodle:
            self._list_unequal_groups(results, earned, changes, upload)
        elif zeros := [str(person) for person, grade in changes.items() if grade == "0"]:
            upload.listed[Listed.ZERO] = zeros
        self.assignment.add_upload({person.id: float(grade) for person, grade in changes.items()})
        upload.text = self._for_moodle(changes) if is_moodle else self._for_canvas(changes)
        upload.summary = self._summary(len(changes), ours, theirs)
        return upload

    def _changes(
        self, earned: dict[Person, str], overwrite: bool, upload: Upload
    ) -> dict[Person, str]:
        """The grades to send. Those that are held back, or replace another, are listed."""
        held = {person.id: self._held(person) for person in self.roster.people}
        imported = self.assignment.imported(held)
        changes = {}
        for person, grade in earned.items():
            cell = person.row[self.column].strip()
            is_ours = person.id in imported and imported[person.id] == held[person.id]
            if self._is_unchanged(person, float(grade), overwrite):
                continue
            if cell.casefold() in NEVER_REPLACED or self._is_locked(person.row):
                upload.listed[Listed.EXCUSED].append(f"{person}: {cell or 'locked'}")
            elif cell in ("", "-"):
                changes[person] = grade
            elif is_ours or overwrite or self._shows(person, float(grade)):
                changes[person] = grade
                upload.listed[Listed.REPLACED].append(f"{person}: from {cell} to {grade}")
            else:
                upload.listed[Listed.KEPT].append(f"{person}: {cell}, and ours is {grade}")
        return changes

    def _shows(self, person: Person, grade: float) -> bool:
        """Whether their cell is what the service would export for this grade."""
        rounded = Decimal(str(grade)).quantize(Decimal(10) ** -self.places, ROUND_HALF_UP)
        return as_number(person.row[self.column]) in (grade, float(rounded))

    def _sent(self, person: Person) -> list[float]:
        """The grades that we have uploaded and that their cell may stand for, oldest first."""
        sent = [grades[person.id] for grades in self.assignment.uploads if person.id in grades]
        return [grade for grade in sent if self._shows(person, grade)]

    def _held(self, person: Person) -> float | None:
        """Their grade in the service, before the export rounded it."""
        return next(iter(self._sent(person)), as_number(person.row[self.column]))

    def _is_unchanged(self, person: Person, grade: float, overwrite: bool) -> bool:
        """A rounded cell says so only if it can stand for no other grade of ours."""
        if overwrite and as_number(person.row[self.column]) != grade:
            return False
        return self._shows(person, grade) and set(self._sent(person)) <= {grade}

    def _list_unequal_groups(
        self,
        results: Results,
        earned: dict[Person, str],
        changes: dict[Person, str],
        upload: Upload,
    ) -> None:
        lines = []
        for group in results.groups:
            if group.lesson not in self.lessons:
                continue
            people = [p for member in group.members for p in self.roster.match(member).people]
            people = [p for p in people if p.row[self.column].casefold() not in NEVER_REPLACED]
            after = {p: changes.get(p, number(as_number(p.row[self.column]))) for p in people}
            if len(set(after.values())) == 1:  # Canvas may have made them so.
                after = {person: earned.get(person, "") for person in people}
            if len(set(after.values())) > 1:
                each = "; ".join(f"{p} {grade or 'no grade'}" for p, grade in after.items())
                lines.append(f"{group.name}: {each}")
        if lines:
            upload.listed[Listed.MEMBERS_DIFFER] = list(dict.fromkeys(lines))

    def _points(self, results: Results, upload: Upload) -> dict[Person, float]:
        """The points of each person who has a sure total. All others are listed."""
        claims, strays = defaultdict(list), []
        for student in results.scores:
            if all(s.lesson and s.lesson not in self.lessons for s in results.files(student)):
                continue
            match = self.roster.match(student)
            for person in match.people:
                claims[person].append(student)
            if not match.people:
                strays.append(student)
                upload.listed[Listed.NO_ROW].append(f"{student.name}: {match.why_none}")
            elif match.is_by_number_alone:
                upload.listed[Listed.NUMBER_ALONE].append(f"{student.name}: {match.people[0]}")
        points = {}
        for person in self.roster.people:
            if person not in claims:
                upload.listed[Listed.NO_SUBMISSION].append(str(person))
                continue
            alike = [s for s in strays if s.id == person.id or agree(s.own_name, person.name)]
            try:
                points[person] = self._total(results, claims[person], alike)
            except Doubt as doubt:
                upload.listed[Listed.NO_GRADE].append(f"{person}: {doubt}")
        return points

    def _total(self, results: Results, students: list[Student], alike: list[Student]) -> float:
        """The points for one row, which `students` fit and `alike` nearly fit."""
        files = [s for student in students for s in results.files(student)]
        scores = [one for student in students for one in results.scores[student].values()]
        scores = [score for score in scores if score.lesson in self.lessons]
        counted = [score.submission for score in scores]
        missing = set(self.lessons) - {s.lesson for s in counted}
        if len(counted) + len(missing) > len(self.lessons):
            raise Doubt(f"{' and '.join(s.name for s in students)} fit the same row")
        damaged = [s for s in files if s.status is State.UNREADABLE]
        if damaged and (missing or not all(s.is_attempted for s in counted)):
            remedy = ". To go on without it, --choose a notebook of theirs" if counted else ""
            raise Doubt(f"{damaged[0].path} could not be read{remedy}")
        if not counted:
            raise Doubt("they handed in no notebook for these lessons")
        for student in alike:
            if lacking := missing & results.scores[student].keys():
                raise Doubt(f"{min(lacking)} from {student.name} may be theirs too")
        if unmarked := [name for score in scores for name in score.unmarked]:
            raise Doubt(f"their total is incomplete until {' and '.join(unmarked)} is marked")
        if any(score.rivals for score in scores):
            raise Doubt("it is not decided which of their files counts")
        is_outdated = any(differences(s, results.config) for s in counted)
        if (points := total(scores)) is None or is_outdated:
            raise Doubt("their grading is incomplete")
        return points

    def _is_locked(self, row: Row) -> bool:
        return any(row[i].strip() == "No" for i in self.sheet.columns("grade can be changed"))

    def _for_moodle(self, grades: dict[Person, str]) -> str:
        """Its export strips comments of their HTML, and its import would save them so. By default
        it reads commas between cells, and in every language it reads a decimal point."""
        sheet, column = self.sheet, self.column
        columns = {sheet.id_column, *self.roster.name_columns, column, *sheet.time_columns(column)}
        table = [sheet.rows[0], *(self._with(p.row, grade) for p, grade in grades.items())]
        return BOM + as_csv([row[index] for index in sorted(columns)] for row in table)

    def _for_canvas(self, grades: dict[Person, str]) -> str:
        """It takes every cell that differs as a change, a blank or the maximum too."""
        sheet = self.sheet
        delimiter = ";" if sheet.delimiter == ";" else ","  # Canvas reads no other.
        # A spreadsheet that separates with semicolons writes a half as 0,5.
        is_comma = re.search(r",\d+$", self.maximum) or delimiter == ";" and "." not in self.maximum
        point = "," if is_comma else "."
        table = [sheet.header]
        for row in sheet.points_possible():
            if "e" in self.maximum.casefold():
                row = self._with(row, number(as_number(self.maximum)).replace(".", point))
            table.append(row)
        for person, grade in grades.items():
            table.append(self._with(person.row, grade.replace(".", point)))
            table[-1][sheet.id_column] = person.id
        columns = [*sheet.columns(*CANVAS_IDENTITY), self.column]
        return as_csv(([row[column] for column in columns] for row in table), delimiter)

    def _with(self, row: Row, grade: str) -> Row:
        return [*row[: self.column], grade, *row[self.column + 1 :]]

    def _summary(self, count: int, ours: float, theirs: float) -> str:
        scale = f"out of {number(ours)} points"
        if ours != theirs:
            scale = f"scaled from {number(ours)} points to {number(theirs)}"
        summary = (
            f'{UPLOAD} is your {self.sheet.service} file with "{self.title}" filled in from '
            f"{', '.join(self.lessons)}, {scale}. It changes {counted(count, 'grade')}."
        )
        if not as_number(self.maximum):
            summary += " The file gives no maximum grade to scale to."
        if self.sheet.guessed_encoding:
            summary += " It was not UTF-8 and was read as Windows-1252, so names may look wrong."
        if self.sheet.service is Service.MOODLE:
            summary += MOODLE_ORDER
        return summary


def column_key(title: str) -> str:
    """A Canvas assignment keeps its number when it is renamed."""
    return title.rpartition("(")[2]
