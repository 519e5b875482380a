"""One lesson in one file that was handed in, and what became of it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Self

from jbpe_classroom.grading.classroom.files import File
from jbpe_classroom.grading.classroom.students import Sender, Service, Student, digest, name_key
from jbpe_classroom.grading.classroom.work import Work
from jbpe_classroom.grading.marks import Mark

RESULT = (
    *("status", "detail", "marks", "notes", "review", "feedback", "code"),
    *("seed", "thresholds", "follow_through", "declared_in", "checks", "is_due"),
)
"""What grading gives a submission."""


class State(StrEnum):
    """`grades.csv` holds these words."""

    PENDING = auto()
    GRADED = auto()
    ERROR = auto()
    """The grader itself failed, and there is no grade."""
    WAITING = auto()
    """Handed in again, and not graded yet. Until it is, the earlier result counts."""
    UNDECIDED = auto()
    """It may be later than the one that counts. The total waits until a person chooses."""
    UNREADABLE = auto()
    LINK = auto()
    UNRECOGNISED = auto()
    SUPERSEDED = auto()
    SKIPPED = auto()
    EMPTY = auto()


@dataclass(eq=False)
class Submission:
    sender: Sender
    file: File
    lesson: str = ""
    status: State = State.PENDING
    detail: str = ""
    is_attempted: bool = False
    has_solution_markers: bool = False
    """The published solutions have them, and the exercise notebooks do not."""
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    """Why a person should look at it."""
    seed: int | None = None
    thresholds: dict[str, float] = field(default_factory=dict)
    """Those that it was graded by. The marks have the points."""
    follow_through: bool = False
    declared_in: dict[str, str] = field(default_factory=dict)
    """A digest of the file of each exercise that the instructor added."""
    checks: str = ""
    """A digest of the course's checks that graded it. Empty where that was jbpe 1.0."""
    is_due: bool = False
    """Whether the whole class is being graded again, and its turn has not come yet."""
    feedback: str = ""
    """The name under which the record keeps what the student reads about each exercise."""
    code: str = ""
    """The same for their code, as a `.py` file."""
    digest: str = ""
    """Of all that grading reads."""
    answers: dict[str, str] = field(default_factory=dict)
    """A digest of each answer in code."""
    copy: str = ""
    """The name under which the record keeps the notebook, with its helper files."""
    helper_count: int = 0
    stamp: str = ""
    """How the settings that the notebook was built with differed from the course's own."""
    written: dict[str, str] = field(default_factory=dict)
    """The answer to each written question that has points."""
    unasked: list[str] = field(default_factory=list)
    """Those of the questions that the notebook does not even have."""
    came_with: list[str] = field(default_factory=list)
    """The lessons that were set when it was handed in."""
    is_addition: bool = False
    """Whether its lesson had results before `--update` added it."""
    is_overruled: bool = False
    """Whether a person has chosen another file."""
    chosen_as: list[str] = field(default_factory=list)
    """Each name by which `--choose` has chosen it."""
    last_modified: float = 0
    """The latest time that the file has come with. `file` has the earliest."""
    neighbours: dict[str, File] = field(default_factory=dict)
    origin: Student = field(init=False)
    """The sender as the file's name has them."""

    def __post_init__(self) -> None:
        self.origin = replace(self.student, name=self.student.own_name)

    @property
    def student(self) -> Student:
        return self.sender.student

    @property
    def path(self) -> str:
        return "/".join(self.file.parts)

    @property
    def counts(self) -> bool:
        """Whether it is the one that gives, or will give, its student's grade for its lesson."""
        return self.status in (State.PENDING, State.GRADED, State.ERROR)

    @property
    def is_graded(self) -> bool:
        return self.status is State.GRADED

    @property
    def is_unfinished(self) -> bool:
        return self.is_due or self.status in (State.PENDING, State.WAITING, State.ERROR)

    @property
    def is_version(self) -> bool:
        """Whether it counts, or could if it were its student's latest for its lesson."""
        is_aside = self.status in (State.SUPERSEDED, State.UNDECIDED, State.WAITING)
        return self.counts or is_aside and bool(self.digest)

    @property
    def label(self) -> str:
        """What names it to `--choose`. It serves once, so that an old command chooses nothing."""
        facts = self.origin, self.lesson, self.path, self.digest, self.chosen_as
        return f"file-{digest(ascii(facts))[:6]}"

    @property
    def clock(self) -> tuple[Service, str]:
        """Two files' times can be compared only if they came the same way."""
        return self.origin.service, self.origin.id or name_key(self.origin.name)

    @property
    def time(self) -> tuple[float, ...]:
        return self.sender.upload, self.file.modified, self.helper_count

    @property
    def is_shipped(self) -> bool:
        """Whether it is the solution that comes along when the whole project is handed in."""
        return self.has_solution_markers and self.file.parts[-2:-1] == ("solutions",)

    @property
    def is_spare(self) -> bool:
        """Whether it is a blank notebook that comes along in the same way."""
        return not self.is_attempted and self.file.parts[-2:-1] == ("exercises",)

    @property
    def rank(self) -> tuple[int, ...]:
        """Of a student's notebooks for one lesson, only the highest can count."""
        return not self.is_overruled, not self.is_shipped, self.is_attempted

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks)

    @property
    def max_points(self) -> float:
        return sum(mark.max_points for mark in self.marks)

    def is_for(self, lessons: Collection[str]) -> bool:
        """Whether it was handed in for the assignment that has these lessons."""
        return self.lesson in lessons or not self.counts and bool({*self.came_with} & {*lessons})

    def digest_of(self, exercise: str) -> str:
        """Of the answer. Where there is none to be found, it could be anywhere in the notebook."""
        if exercise in self.written:
            return digest(self.written[exercise])
        return self.answers.get(exercise, self.digest)

    def worth_of(self, exercise: str) -> float:
        return next(mark.max_points for mark in self.marks if mark.exercise == exercise)

    def work(self) -> Work:
        """Read afresh each time, so that a class is never in memory at once."""
        return Work(self.lesson, self.file, self.neighbours)

    def come_again(self, new: "Submission") -> None:
        """It keeps its earliest time, so that a fresh copy of old work does not pass for new."""
        times = [self.file.modified or new.file.modified, new.file.modified]
        self.last_modified = max(self.last_modified, *times)
        self.file = replace(new.file, parts=self.file.parts, modified=min(times))
        self.neighbours = new.neighbours
        self.sender = replace(new.sender, student=self.student)

    def take_result(self, twin: "Submission") -> None:
        """From a file with the same work in it."""
        for name in RESULT:
            setattr(self, name, getattr(twin, name))

    def set_aside(self, status: State, detail: str) -> Self:
        self.status, self.detail, self.is_due = status, detail, False
        self.marks, self.review, self.feedback, self.code = [], [], "", ""
        return self

    def skip(self) -> None:
        self.set_aside(State.SKIPPED, f"it answers {self.lesson}, which was not asked for")

    def give_way_to(self, other: "Submission") -> None:
        if self.is_overruled:
            cause = f"your instructor chose {other.path} instead"
        elif self.is_shipped:
            cause = f"{other.path} counts instead of the course's own solution"
        elif self.path == other.path and self.rank == other.rank:
            cause = "a later version of this file counts instead"
        else:
            cause = f"{other.path} counts instead, as the latest that has answers"
        self.set_aside(State.SUPERSEDED, cause)


def by_student(submissions: Iterable[Submission]) -> dict[Student, list[Submission]]:
    found: dict[Student, list[Submission]] = {}
    for s in submissions:
        found.setdefault(s.student, []).append(s)
    return found
