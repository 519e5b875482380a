"""The results of a class while it is graded, and the sums that its tables and pages show."""

from collections import Counter
from functools import cached_property

from jbpe.course.config import Config
from jbpe_classroom.grading.classroom import settings
from jbpe_classroom.grading.classroom.adjustments import Adjustment, Ledger
from jbpe_classroom.grading.classroom.files import is_notebook
from jbpe_classroom.grading.classroom.latest import settle
from jbpe_classroom.grading.classroom.record import Record
from jbpe_classroom.grading.classroom.scores import Score, scores_of
from jbpe_classroom.grading.classroom.students import Student, natural
from jbpe_classroom.grading.classroom.submission import State, Submission, by_student
from jbpe_classroom.grading.grader import Graded
from jbpe_classroom.grading.marks import Mark, Status


class Results:
    def __init__(self, record: Record, config: Config, assigned: list[str]) -> None:
        """`assigned` are the lessons that every student's total is out of."""
        self.record, self.config, self.assigned = record, config, assigned
        self.submissions, self.groups = record.submissions, record.groups
        self.by_student = by_student(self.submissions)

    @cached_property
    def scores(self) -> dict[Student, dict[str, Score]]:
        """Everyone who has a row in the gradebook and a page, with their score in each lesson."""
        scores = scores_of(self.submissions, self.groups, Ledger(self.record.adjustments))
        in_order = sorted(scores, key=lambda student: (natural(student.name), student))
        return {student: dict(sorted(scores[student].items())) for student in in_order}

    def forget_scores(self) -> None:
        vars(self).pop("scores", None)

    def files(self, student: Student) -> list[Submission]:
        """Their own, and what their groups handed in."""
        groups = [group for group in self.groups if student in group.members]
        return self.by_student.get(student, []) + [
            s
            for group in groups
            for s in self.submissions
            if s.is_for([group.lesson]) and s.student != student and group.includes(s.student)
        ]

    @property
    def all_scores(self) -> list[Score]:
        return [score for own in self.scores.values() for score in own.values()]

    @property
    def adjustments(self) -> list[Adjustment]:
        """Those that count."""
        rows = (
            row for score in self.all_scores for row in (*score.replaced.values(), *score.added)
        )
        return list(dict.fromkeys(rows))

    @property
    def lessons(self) -> Counter[str]:
        """How many students handed in each lesson, in the course's order."""
        return Counter(sorted(s.lesson for s in self.submissions if s.counts))

    @property
    def graded(self) -> list[Submission]:
        return [submission for submission in self.submissions if submission.is_graded]

    @property
    def to_review(self) -> list[Submission]:
        return [submission for submission in self.submissions if submission.review]

    @property
    def incomplete(self) -> str:
        """A sentence, unless every notebook has its grade."""
        if not (missing := sum(s.is_unfinished for s in self.submissions)):
            return ""
        return f"INCOMPLETE: {missing} of {self.lessons.total()} notebooks were not graded."

    def max_points(self, *lessons: str) -> float:
        return sum(points for name in lessons for points in self.points_in(name).values())

    def points_in(self, lesson: str) -> dict[str, float]:
        return settings.points_in(self.config, lesson)

    def coming(self, s: Submission) -> Submission:
        """The notebook that takes its place once that is graded, or else itself."""
        own = (new for new in self.by_student[s.student] if new.lesson == s.lesson)
        return next((new for new in own if new.status is State.WAITING), s)

    def worth(self, s: Submission) -> dict[str, float]:
        """What its answers are worth. An earlier week's may have had other points."""
        if self.coming(s).is_unfinished:
            return self.points_in(s.lesson)
        return {mark.exercise: mark.max_points for mark in s.marks}

    def enter(self, s: Submission, graded: Graded) -> bool:
        """Give a notebook its result, and say whether it took it.

        A grade gives way only to a finished one, and a second look at a doubt never lowers it.
        """
        if graded.failure and s.status in (State.WAITING, State.GRADED):
            return False
        if s.is_graded and not s.is_due and sum(mark.points for mark in graded.marks) < s.points:
            return False
        if s.status is State.WAITING:
            own = self.by_student[s.student]
            next(old for old in own if old.counts and old.lesson == s.lesson).give_way_to(s)
        s.status = State.ERROR if graded.failure else State.GRADED
        s.marks = [*graded.marks, *self._written(s)]
        s.detail, s.notes, s.review, s.is_due = "", graded.notes, [*graded.review], False
        for name in s.unasked:
            s.review.append(f"It does not have the question {name}, and may be an older copy.")
        settings.note_settings(s, self.config, self.record.seed)
        settle(self.by_student[s.student])
        self.forget_scores()
        return True

    def _written(self, s: Submission) -> list[Mark]:
        worth = self.points_in(s.lesson)
        return [
            Mark(name, 0, worth[name], Status.UNMARKED if text else Status.BLANK)
            for name, text in s.written.items()
        ]


def set_aside(submissions: list[Submission]) -> list[Submission]:
    """Those that do not count. Any that may cost a grade come first, and other files last."""
    urgent = State.UNREADABLE, State.LINK, State.WAITING, State.UNDECIDED
    return sorted(
        (s for s in submissions if not s.counts),
        key=lambda s: (s.status not in urgent, not is_notebook(s.path), bool(s.lesson)),
    )
