"""Tell whom an instructor means by a number, a name or a login."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from jbpe_classroom.grading.classroom.roster import Person, Roster
from jbpe_classroom.grading.classroom.rows import as_id
from jbpe_classroom.grading.classroom.students import Service, Student, name_key, squeezed, words


class Directory:
    """The gradebook, if there is one, leads from any of a person's names to their files."""

    def __init__(
        self,
        students: Iterable[Student],
        roster: Roster | None,
        origins: Mapping[Student, Student] | None = None,
    ) -> None:
        """`origins` has, for each name that files came under, the student whose they are."""
        self.students, self.roster = list(dict.fromkeys(students)), roster
        self.rows = {s: roster.match(s).people if roster else [] for s in self.students}
        self._keys = {s: {name_key(s.own_name), squeezed(s.own_name)} - {""} for s in self.students}
        self._former: dict[str, set[Student]] = defaultdict(set)
        for origin, student in (origins or {}).items():
            if student in self._keys:
                self._keys[student] |= {name_key(origin.name), squeezed(origin.name)} - {""}
                self._former[origin.alias].add(student)
        people = roster.people if roster else []
        self._people = {p: set(map(name_key, [*p.names, p.identifier])) - {""} for p in people}

    def person(self, cell: str) -> Person | None:
        """Their row in the gradebook."""
        key, number = name_key(cell), as_id(cell)
        found = [p for p, keys in self._people.items() if key in keys or p.id == number]
        if found[1:]:
            raise ValueError(_several(cell, [f"{p} ({p.id})" for p in found]))
        return found[0] if found else None

    def find(self, cell: str) -> Student | None:
        """`ValueError` says why it could be more than one student."""
        found = [s for s in self.students if cell == s.alias or s.id and cell == s.label]
        found = found or sorted(self._former.get(cell, ()))
        if not found and (person := self.person(cell)):
            found = [s for s in self.students if person in self.rows[s]]
            teams = [s for s in found if self.rows[s][1:]]
            if not (found := [s for s in found if s not in teams]) and teams:
                raise ValueError(
                    f"{person} has the grade of the group {teams[0].name}: name the group, or give "
                    "the worksheet as --groups too, to tell its members apart"
                )
            found = found or [s for s in self._by_name(cell) if not self.rows[s]]
        elif not found:
            found = self._by_name(cell)
        if found[1:]:
            raise ValueError(_several(cell, [s.label for s in found]))
        return found[0] if found else None

    def unknown(self, cell: str) -> str:
        close = difflib.get_close_matches(cell, [s.name for s in self.students], n=1)
        return f"there is no student {cell!r}." + "".join(f" Did you mean {n}?" for n in close)

    def _by_name(self, cell: str) -> list[Student]:
        if number := as_id(cell):  # A spreadsheet drops the zeros of a folder called 007.
            bare = number.lstrip("0")
            return [
                s
                for s in self.students
                if bare in {s.id or None, *(key.lstrip("0") for key in self._keys[s])}
            ]
        if labelled := re.fullmatch(r".+ \((\d+)\)", cell):  # Canvas's number outlasts a name.
            users = [s for s in self.students if s.service is Service.CANVAS]
            if found := [s for s in users if s.id == labelled[1]]:
                return found
        parts = words(cell)  # Canvas writes Mary Jane Smith as smithmaryjane.
        keys = {name_key(cell), *("".join(parts[i:] + parts[:i]) for i in range(len(parts)))}
        exact = [s for s in self.students if s.own_name == cell]
        return exact or [s for s in self.students if keys & self._keys[s]]


def _several(cell: str, labels: list[str]) -> str:
    return f"{cell!r} could be {' or '.join(labels)}: write one of these in full"
