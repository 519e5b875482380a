"""Points that a person gave. The folder keeps every row that it has seen, in order."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from jbpe_classroom.grading.classroom.students import Student


@dataclass(frozen=True)
class Adjustment:
    student: Student
    lesson: str
    exercise: str
    """Empty where the points are added to the lesson's. Otherwise they replace the exercise's."""
    points: float | None
    """None takes back what was given before."""
    comment: str = ""
    about: str = ""
    """A digest of the answer that an exercise's points were given for. They count for no other."""
    out_of: float = 0
    """What the exercise was worth then. 3 of 3 does not become 3 of 6."""
    is_personal: bool = False
    """Whether it was given to one member of a group, and not for the group's notebook."""
    is_assumed: bool = False
    """Whether its row had no digest, though the student had answered more than once."""
    is_void: bool = False
    """Whether it is only known to have been seen, and counts no more."""

    def fits(self, answer: str, most: float) -> bool:
        """Whether it counts for the answer with that digest, in an exercise of `most` points."""
        return self.about == answer and (self.out_of == most or not self.points)


class Ledger:
    def __init__(self, rows: list[Adjustment]) -> None:
        self.rows = list(rows)
        self._places: dict[tuple[Student, str, str], list[int]] = defaultdict(list)
        for place, row in enumerate(rows):
            self._places[row.student, row.lesson, row.exercise].append(place)

    def seen(self, owners: Collection[Student], lesson: str, exercise: str) -> list[Adjustment]:
        keys = {(owner, lesson, exercise) for owner in owners}
        places = sorted(place for key in keys for place in self._places.get(key, []))
        return [self.rows[place] for place in places]

    def added(self, owner: Student, lesson: str) -> list[Adjustment]:
        """What is added to a lesson. The comment tells one reason from another."""
        by_comment: dict[str, Adjustment] = {}
        for row in self.seen([owner], lesson, ""):
            if row.is_void:
                continue
            if row.points is not None:
                by_comment[row.comment] = row
            elif row.comment in by_comment:
                del by_comment[row.comment]
            else:
                by_comment.clear()
        return list(by_comment.values())


def last_word(rows: Iterable[Adjustment], answer: str, most: float) -> Adjustment | None:
    """Of one exercise's rows, the latest for this `answer`, or else the latest for any other."""
    standing: list[Adjustment] = []
    for row in rows:
        if row.points is None:
            standing.clear()
        elif not row.is_void:
            standing.append(row)
    candidates = [row for row in standing if row.fits(answer, most)] or standing
    return candidates[-1] if candidates else None
