"""The marking pages: one for each written question, with the whole class's answers."""

from collections import defaultdict
from dataclasses import dataclass

from jbpe.course.exercise import Written
from jbpe_classroom.grading.classroom.adjust import as_digest
from jbpe_classroom.grading.classroom.adjustments import Adjustment
from jbpe_classroom.grading.classroom.folder import MARKING
from jbpe_classroom.grading.classroom.pages import TEMPLATES
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.students import Student, digest


@dataclass(frozen=True)
class Answer:
    student: Student
    """Or the group, whose answer is marked once."""
    text: str
    mark: Adjustment | None
    earlier: Adjustment | None
    """The mark of an earlier answer, which waits to be confirmed or changed."""
    digest: str

    @property
    def key(self) -> str:
        """Under this a browser keeps a mark, which thus never shows beside another answer."""
        return digest(self.student.alias + self.digest)


@dataclass(frozen=True)
class Pile:
    lesson: str
    question: Written
    answers: list[Answer]
    """In an order that says nothing of whose they are. A blank earns 0, and is here only
    if it has replaced a marked answer."""

    @property
    def page(self) -> str:
        return page_of(self.lesson, self.question.name)

    @property
    def left(self) -> int:
        return sum(answer.mark is None for answer in self.answers)

    @property
    def weak(self) -> list[tuple[float, Answer]]:
        """The answers that were given at most half the points, with those points, lowest first."""
        marked = [(a.mark.points or 0, a) for a in self.answers if a.mark]
        weak = [one for one in marked if one[0] <= self.question.points / 2]
        return sorted(weak, key=lambda one: (one[0], one[1].student))

    def dealt(self, queue: list[Student]) -> list[Student]:
        """New answers join the end of the `queue`, so that no assistant's share is shuffled."""
        return list(dict.fromkeys([*queue, *(answer.student for answer in self.answers)]))

    def html(self, queue: list[Student], hide_names: bool) -> str:
        page = TEMPLATES.get_template("marking.html")
        return page.render(pile=self, queue=queue, hide_names=hide_names)


def page_of(lesson: str, question: str) -> str:
    return f"{MARKING}/{lesson}-{question}.html"


def piles(results: Results) -> list[Pile]:
    answers: dict[tuple[str, str], dict[Student, Answer]] = defaultdict(dict)
    for score in (one.shared for one in results.all_scores):
        s, stale = score.submission, score.stale
        for name in (m.exercise for m in score.marks if m.is_written or m.exercise in stale):
            marks = score.replaced.get(name), stale.get(name)
            cell = as_digest(s.digest_of(name), s.worth_of(name))
            answer = Answer(score.student, s.written.get(name, ""), *marks, cell)
            answers[score.lesson, name][score.student] = answer
    return [
        Pile(lesson, question, sorted(own.values(), key=lambda answer: answer.key))
        for (lesson, name), own in sorted(answers.items())
        for question in results.config.lesson(lesson).written
        if question.name == name and question.points
    ]
