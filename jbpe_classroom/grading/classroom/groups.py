"""`--groups`: who shares a grade."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from jbpe_classroom.grading.classroom.directory import Directory
from jbpe_classroom.grading.classroom.roster import Roster
from jbpe_classroom.grading.classroom.rows import Faults, Line, as_id, read_lines
from jbpe_classroom.grading.classroom.students import Service, Student, squeezed

GROUP = ("group", "group name", "team", "team name")
NUMBER = ("canvas user id", "id", "student id", "identifier")
MEMBER = re.compile(r"(full |student )?name|(student|member|partner)s?( ?\d+)?")
HEADER = "with the titles group and student, or student 1, student 2 and so on"
NO_GROUP = ("", "default group", "no group")


@dataclass
class Group:
    name: str
    lesson: str
    members: list[Student]

    @property
    def as_one(self) -> Student:
        """Under this are kept the points that are added to each member's."""
        return Student(self.name)

    def is_called(self, name: str) -> bool:
        return name == self.name or squeezed(name) == squeezed(self.name) != ""

    def includes(self, sender: Student) -> bool:
        return sender in self.members or self.is_called(sender.own_name)


def read_groups(
    path: Path, lessons: Sequence[str], origins: Mapping[Student, Student], roster: Roster | None
) -> list[Group]:
    """The groups for each of `lessons`, whose files came under the names in `origins`."""
    senders = list(origins.values())
    lines = read_lines(path, _is_header, HEADER)
    titles = {_group_title(line) for line in lines}
    called = {squeezed(line[title]) for line in lines for title in titles if title}
    directory = Directory(
        [s for s in senders if squeezed(s.own_name) not in called], roster, origins
    )
    is_canvas = any(sender.service is Service.CANVAS for sender in senders)
    members: dict[str, list[Student]] = defaultdict(list)
    places: dict[Student, tuple[str, Line]] = {}
    names: dict[str, str] = {}
    faults = Faults()
    for line in lines:
        everyone = " + ".join(sorted(_names(line)))
        name = line[title] if (title := _group_title(line)) else everyone
        if name.casefold() in NO_GROUP:
            continue
        name = names.setdefault(squeezed(name) or name, name)
        with faults.of(line):
            for number, own_name in _members(line):
                member = _member(number, own_name, directory, is_canvas)
                other, first = places.setdefault(member, (name, line))
                if other != name:
                    raise ValueError(f"{member.name} is also in {other} ({first.place})")
                if member not in members[name]:
                    members[name].append(member)
    faults.refuse()
    return [Group(name, lesson, own) for lesson in lessons for name, own in members.items()]


def _is_header(titles: list[str]) -> bool:
    people = [title for title in titles if MEMBER.fullmatch(title)]
    if set(titles) & set(GROUP):
        return bool(people or set(titles) & set(NUMBER))
    return len(people) > 1 and not set(titles) & set(NUMBER)


def _group_title(line: Line) -> str:
    return next((title for title, _ in line.cells if title in GROUP), "")


def _names(line: Line) -> list[str]:
    return [cell for title, cell in line.cells if MEMBER.fullmatch(title) and cell]


def _members(line: Line) -> Iterator[tuple[str, str]]:
    """Each member's number and name. One of the two may be lacking."""
    names = _names(line)
    if number := next(filter(None, (line[title] for title in NUMBER)), ""):
        yield number, names[0] if names else ""
        return
    if any(cell for title, cell in line.cells if not title):
        raise ValueError("a cell has no title above it. Put a name that has a comma in quotes")
    if not names:
        raise ValueError("it names no student")
    for name in filter(None, (name.strip() for cell in names for name in cell.split(";"))):
        yield (name, "") if as_id(name) else ("", name)


def _member(number: str, name: str, directory: Directory, is_canvas: bool) -> Student:
    """Without a gradebook, one who handed in nothing has to be taken as the file spells them."""
    by_number = _known(number, directory) if number else None
    try:
        by_name = _known(name, directory) if name else None
    except ValueError:
        if by_number:  # It tells namesakes apart.
            return by_number
        raise
    if by_number and by_name and by_number != by_name:
        raise ValueError(f"{number} is the number of {by_number.name}, and not of {name}")
    if known := by_number or by_name:
        return known
    if directory.roster:
        raise ValueError(f"{name or number!r} is neither in the gradebook nor among the hand-ins")
    digits = as_id(number.rpartition(" ")[2])
    service = Service.CANVAS if is_canvas and digits else Service.UNKNOWN
    return Student(name or number, digits, service)


def _known(cell: str, directory: Directory) -> Student | None:
    if student := directory.find(cell):
        return student
    if directory.roster and (person := directory.person(cell)):
        return Student(str(person), person.id, directory.roster.sheet.service)
    return None
