"""Whose each row of a sheet is, and which rows a student's grade belongs in."""

import re
from dataclasses import dataclass, field

from jbpe_classroom.grading.classroom.rows import Row
from jbpe_classroom.grading.classroom.sheet import Sheet
from jbpe_classroom.grading.classroom.students import Service, Student, agree, name_key, squeezed


@dataclass(eq=False)
class Person:
    row: Row
    id: str
    identifier: str
    """The number as the sheet spells it, such as "Participant 17"."""
    name: str
    """Empty where marking is blind."""
    logins: list[str]
    groups: list[str]
    """The cells that may hold their group's name."""

    def __str__(self) -> str:
        return self.name or self.identifier

    @property
    def names(self) -> list[str]:
        return [self.name, *self.logins, *(login.partition("@")[0] for login in self.logins)]


@dataclass
class Match:
    people: list[Person] = field(default_factory=list)
    why_none: str = ""
    is_by_number_alone: bool = False


class Roster:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.name_columns = names = _name_columns(sheet)
        groups = _group_columns(sheet, names)
        self.people = []
        for row in sheet.students:
            cells = zip(sheet.header, row, strict=True)
            logins = [c for t, c in cells if "SIS" in t.upper() or re.fullmatch(r"\S+@\S+", c)]
            name = ", ".join(row[column].strip() for column in names)
            identity = sheet.id_of(row), row[sheet.id_column].strip(), name
            self.people.append(Person(row, *identity, logins, [row[i].strip() for i in groups]))

    @property
    def students(self) -> list[Student]:
        """Everyone, once under each of their names."""
        service = self.sheet.service
        return [Student(name, p.id, service) for p in self.people for name in p.names]

    def match(self, student: Student) -> Match:
        """A group's members, or the row with their number, or else the one with their name."""
        name = student.own_name
        is_ours = student.service in (self.sheet.service, Service.UNKNOWN)
        if student.service is Service.MOODLE and not student.id:
            return Match(why_none="Moodle does not say who, of those in no group, handed it in")
        if is_ours and (groups := self._groups_named(name)):
            if len(groups) > 1:
                return Match(why_none=f"it could be the group {' or '.join(sorted(groups))}")
            return Match([person for person in self.people if groups & set(person.groups)])
        by_number = is_ours and student.id
        if by_number:
            found = [person for person in self.people if person.id == student.id]
        else:
            key = name_key(name)
            found = [p for p in self.people if key and key in map(name_key, p.names)]
            found = found or [p for p in self.people if key == name_key(f"{p.name} ({p.id})")]
        if found[1:] and not by_number:
            labels = " or ".join(f"{person} ({person.id})" for person in found)
            return Match(why_none=f"{len(found)} rows have this name: call the file {labels}")
        if len(found) != 1:
            what = f"the number {student.id}" if by_number else "this name"
            return Match(why_none=f"{len(found) or 'no'} rows have {what}")
        return self._confirmed(student, found[0]) if by_number else Match(found)

    def _groups_named(self, name: str) -> set[str]:
        """Moodle leaves some signs out of a folder's name."""
        groups = {group for person in self.people for group in person.groups}
        alike = {group for group in groups if squeezed(group) == squeezed(name) != ""}
        return alike or groups & {name}

    def _confirmed(self, student: Student, person: Person) -> Match:
        """A number counts unless the name beside it speaks against it."""
        name = student.own_name
        if agree(name, person.name):
            return Match([person])
        if self.sheet.service is Service.MOODLE:
            is_blind = squeezed(name + student.id).endswith(squeezed(person.identifier))
            if is_blind or not (person.name or person.groups):
                return Match([person])
        elif student.service is Service.CANVAS:
            # Canvas puts a group's name beside the number of one of its members.
            is_anothers = any(squeezed(other.name) == squeezed(name) for other in self.people)
            if not is_anothers:
                return Match([person], is_by_number_alone=True)
        return Match(why_none=f"the number {student.id} is that of {person}")


def _name_columns(sheet: Sheet) -> list[int]:
    if named := sheet.columns("student", "full name")[:1] or sheet.columns("lastname", "firstname"):
        return named
    # In any language the name follows the number. Where marking is blind, the status does.
    column = (sheet.id_column + 1) % len(sheet.header)
    cells = {row[column] for row in sheet.students}
    is_status = re.match(r"e?sta[td]|group$|grade$", sheet.header[column], re.I)
    return [] if is_status or 2 * len(cells) < len(sheet.students) else [column]


def _group_columns(sheet: Sheet, names: list[int]) -> list[int]:
    """In another language than English, any column between the name and the grade may be it."""
    if sheet.service is Service.CANVAS:
        return []
    if sheet.columns("group", "identifier", "full name"):
        return sheet.columns("group")
    after = range(max([sheet.id_column, *names]) + 1, len(sheet.header))
    numeric = (i for i in after if all(re.fullmatch(r"\d+[.,]\d+", r[i]) for r in sheet.students))
    start = after.start if names else after.start + 1
    return list(range(start, next(numeric, after.stop) - 1))
