"""The CSV that Canvas or Moodle exported: its students, its grades, and what they are out of."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jbpe.text_files import encoding_of
from jbpe_classroom.grading.classroom.rows import OLD_ENCODING, Row, as_id, as_number, readings
from jbpe_classroom.grading.classroom.students import Service

PARTICIPANT = re.compile(r"([^\W\d][^\d@]*?)(\d+)")
"""Moodle's "Participant 17", in any language."""
CANVAS_ASSIGNMENT = re.compile(r".*\(\d+\)", re.S)
TIME = re.compile(r"-|.{0,60}\d(:|\.| ?h ?)\d\d.{0,30}")
SCALE = "the assignment is graded on a scale, which points cannot fill: give it a maximum in points"


@dataclass
class Sheet:
    """A table from its header on, without empty rows."""

    rows: list[Row]
    delimiter: str
    service: Service
    id_column: int
    guessed_encoding: bool = False

    @cached_property
    def header(self) -> list[str]:
        return [unicodedata.normalize("NFKC", title).strip() for title in self.rows[0]]

    @cached_property
    def students(self) -> list[Row]:
        return [row for row in self.rows[1:] if self.id_of(row)]

    def columns(self, *titles: str) -> list[int]:
        """Where those of `titles` that the sheet has are, in that order."""
        own = [title.casefold() for title in self.header]
        return [own.index(title) for title in titles if title in own]

    def id_of(self, row: Row) -> str:
        """The student's number, or "" for a row such as Canvas's "Points Possible"."""
        cell = row[self.id_column].strip()
        if self.service is Service.MOODLE:
            return found[2] if (found := PARTICIPANT.fullmatch(cell)) else ""
        return as_id(cell)

    def find_column(self, lessons: Sequence[str], wanted: str | None) -> int:
        titles = dict(enumerate(self.header))
        if self.service is Service.CANVAS:
            titles = {i: t for i, t in titles.items() if CANVAS_ASSIGNMENT.fullmatch(t)}
        elif self.columns("scale", "skala") or any(self._is_scale(column) for column in titles):
            raise LookupError(SCALE)
        if wanted:
            exact = [i for i, title in titles.items() if title.casefold() == wanted.casefold()]
            partly = [i for i, title in titles.items() if wanted.casefold() in title.casefold()]
            found = exact or partly
        elif self.service is Service.MOODLE:
            # In any language, the grade comes just before the maximum, which is the same for all.
            before = {i: maximum for i in titles if (maximum := self._constant(i + 1))}
            exact = [i for i, maximum in before.items() if re.search(r"\d[.,]\d\d$", maximum)]
            found = self.columns("grade") or exact or list(before)
        else:
            words = _letters(lessons[0]) if len(lessons) == 1 else None
            found = [i for i, title in titles.items() if words and words in _letters(title)]
            found = found or list(titles)
        if len(found) == 1:
            return found[0]
        if not titles:
            raise LookupError(
                "it has no assignment's column: create the assignment, and export again"
            )
        choices = ", ".join(f'"{title}"' for title in titles.values() if title)
        raise LookupError(f"say with --column which one column gets the grades: {choices}")

    def find_maximum(self, column: int) -> str:
        """The cell that says what the grades in `column` are out of, or "" if there is none."""
        if self.service is Service.CANVAS:
            rows = self.points_possible()
            cells = [row[column] for row in rows if _is_named(row) or re.search(r"\d", row[column])]
        elif named := self.columns("maximum grade"):
            cells = [row[named[0]] for row in self.students]
        else:
            cells = [row[column + 1] for row in self.students if column + 1 < len(row)]
            if not any(map(as_number, cells)):
                return ""
        cells = [cell.strip() for cell in cells if cell.strip()]
        if len({as_number(cell) for cell in cells}) > 1 or cells and as_number(cells[0]) is None:
            found = ", ".join(map(repr, sorted(set(cells))[:3]))
            raise LookupError(
                f"the maximum grade should be one number, and is {found}: export again"
            )
        return cells[0] if cells else ""

    def points_possible(self) -> list[Row]:
        """Canvas's row of that name, if it is there. Sorting a spreadsheet may have moved it."""
        others = [row for row in self.rows[1:] if not self.id_of(row)]
        named = list(filter(_is_named, others))
        return named[:1] or self.rows[1 : self.rows.index(self.students[0])][-1:]

    def decimal_places(self, column: int) -> int:
        """How many the export rounds to. A spreadsheet may have dropped the zeros that show it."""
        places = 0
        for cell in [self.find_maximum(column), *(row[column] for row in self.students)]:
            if (value := as_number(cell)) is not None:
                written = re.search(r"[.,](\d+)$", cell.strip())
                digits = written[1] if written else f"{value:g}".partition(".")[2]
                places = max(places, len(digits))
        return places

    def time_columns(self, column: int) -> list[int]:
        """Moodle's import needs "Last modified (grade)". In any language, it is one of the first
        two columns of times after the grades in `column`, and the feedback comes after it."""
        if named := self.columns("last modified (grade)"):
            return named
        found = []
        for index in range(column + 2, len(self.header)):
            cells = {row[index].strip() for row in self.students} - {""}
            if cells and all(TIME.fullmatch(cell) for cell in cells):
                found.append(index)
        return found[:2]

    def _is_scale(self, column: int) -> bool:
        """In place of a maximum, Moodle gives everyone a scale's steps, on one line or several."""
        steps, *others = {row[column].strip() for row in self.students}
        if others or len(steps.split()) < 2 or re.fullmatch(r"\d\s\d{3}[.,]\d+", steps):
            return False
        grades = {row[column - 1].strip() for row in self.students}
        elsewhere = set(range(len(self.header))) - {column - 1, column}
        # Where there is a maximum, this is only a status or a comment that everyone has.
        has_maximum = any(self._constant(other) for other in elsewhere)
        return not has_maximum and all(grade in steps for grade in grades)

    def _constant(self, column: int) -> str:
        """The number that every student has in `column`, or ""."""
        cells = [row[column].strip() for row in self.students if column < len(row)]
        return cells[0] if len(set(map(as_number, cells))) == 1 and as_number(cells[0]) else ""


def read_sheet(path: Path) -> Sheet:
    data = path.read_bytes()
    for delimiter, table in readings(data, str(path)):
        if sheet := _recognised(list(table.values()), delimiter):
            sheet.guessed_encoding = encoding_of(data, fallback=OLD_ENCODING) == OLD_ENCODING
            _require_whole_ids(sheet, path)
            return sheet
    raise ValueError(
        f"{path} is neither a Canvas gradebook (which has the columns Student and ID) nor a Moodle "
        'grading worksheet (whose first column has "Participant N"), or it lists no students'
    )


def _recognised(table: list[Row], delimiter: str) -> Sheet | None:
    for start, row in enumerate(table):
        titles = [cell.strip().casefold() for cell in row]
        if "id" in titles and ("student" in titles or {"lastname", "firstname"} <= set(titles)):
            sheet = Sheet(table[start:], delimiter, Service.CANVAS, titles.index("id"))
            return sheet if sheet.students else None
    for start, row in enumerate(table):
        titles = [cell.strip().casefold() for cell in row]
        filled = [index for index, title in enumerate(titles) if title]
        if len(filled) >= 3:
            column = titles.index("identifier") if "identifier" in titles else filled[0]
            sheet = Sheet(table[start:], delimiter, Service.MOODLE, column)
            if sheet.students[:1] == sheet.rows[1:2] != [] and not sheet.id_of(row):
                return sheet
    return None


def _require_whole_ids(sheet: Sheet, path: Path) -> None:
    for row in sheet.rows:
        if re.fullmatch(r"\d[.,]?\d*E\+\d+", cell := row[sheet.id_column].strip(), re.I):
            raise ValueError(f"{path}: a spreadsheet has rounded the ID {cell}: export it again")


def _is_named(row: Row) -> bool:
    return "pointspossible" in map(_letters, row)


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.casefold())
