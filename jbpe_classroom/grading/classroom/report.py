"""The report on the class: what to do first, who needs help with what, and what is missing."""

import statistics
from collections import Counter, defaultdict
from functools import partial

from jbpe.course.exercise import Lesson, required
from jbpe_classroom.grading.classroom.doubts import doubts, waiting
from jbpe_classroom.grading.classroom.folder import REPORT
from jbpe_classroom.grading.classroom.latest import RULE
from jbpe_classroom.grading.classroom.lms import Listed, Upload
from jbpe_classroom.grading.classroom.marking import Pile, piles
from jbpe_classroom.grading.classroom.pages import TEMPLATES, kind
from jbpe_classroom.grading.classroom.plan import Plan
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.returns import Returns
from jbpe_classroom.grading.classroom.scores import Score
from jbpe_classroom.grading.classroom.students import Student
from jbpe_classroom.grading.classroom.submission import State, Submission
from jbpe_classroom.grading.classroom.summary import news
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.marks import Status

MOST_BARS = 20
MISSING = "not handed in"
INSTEAD = {
    State.UNREADABLE: "a file could not be read",
    State.LINK: "handed in a link",
    State.UNRECOGNISED: "handed in no notebook that we know",
}
"""What may have come in place of a lesson's notebook."""

Who = dict[tuple[str, str], list[Student]]
"""By an exercise and its mistake or rule, whose answers made or broke that."""


class Summary:
    """How the class did on one lesson."""

    def __init__(self, lesson: Lesson, scores: list[Score]) -> None:
        self.name, self.title = lesson.name, lesson.title
        self.points = [score.so_far for score in scores]
        self.is_incomplete = any(score.unmarked for score in scores)
        self.max_points = max(score.max_points for score in scores)
        self.advice = {(e.name, m.name): m.advice for e in lesson.exercises for m in e.mistakes}
        self.groups: dict[str, Counter[str]] = defaultdict(Counter)
        """For each exercise, how many answers ended in each way."""
        self.practice: dict[str, Counter[str]] = defaultdict(Counter)
        """The same for the practice that anyone tried, without the blanks."""
        self.help: dict[str, dict[str, list[Student]]] = defaultdict(lambda: defaultdict(list))
        """For each exercise, whose answers ended in each way but right."""
        self.mistakes: Who = defaultdict(list)
        self.rules: Who = defaultdict(list)
        self.lines: list[tuple[str, Student, str]] = []
        """Each other line to look at, once however many answers it fails: function, whose, line."""
        for score in scores:
            self._add(score.student, score.submission)
        self.lines.sort(key=lambda row: row[0])

    def _add(self, student: Student, s: Submission) -> None:
        marks = [mark for mark in s.marks if not (mark.is_written or mark.exercise in s.written)]
        for mark in required(marks):
            self.groups[mark.exercise][kind(mark)] += 1
            if kind(mark) != "right":
                self.help[mark.exercise][kind(mark)].append(student)
        for mark in marks:
            if mark.exercise not in self.groups and not mark.is_passed_over:
                self.practice[mark.exercise][kind(mark)] += 1
            if mark.mistake:
                self.mistakes[mark.exercise, mark.mistake].append(student)
            if mark.rule:
                self.rules[mark.exercise, mark.rule].append(student)
        places = {(m.function, m.line) for m in marks if m.line}
        places -= {(m.function, m.line) for m in marks if m.mistake}
        self.lines += [(function, student, line) for function, line in sorted(places)]

    @property
    def bars(self) -> list[tuple[float, int]]:
        """From how many points each bar of the histogram starts, and how many it holds."""
        most, step = self.max_points, int(self.max_points // MOST_BARS) + 1
        heights = Counter(int(min(own, most) // step) for own in self.points)
        return [(index * step, heights[index]) for index in range(int(most // step) + 1)]

    @property
    def median(self) -> float:
        return statistics.median(self.points)

    @property
    def hardest(self) -> str:
        return min(self.groups, key=lambda exercise: self.groups[exercise]["right"])


def report_page(
    plan: Plan, links: dict[Student, str], upload: Upload, returns: Returns, sandbox: Sandbox
) -> str:
    results = plan.results
    lessons = sorted({*results.lessons, *results.assigned})
    scores = results.all_scores
    graded = {n: [s for s in scores if s.lesson == n and s.submission.is_graded] for n in lessons}
    columns = {
        name: list(dict.fromkeys(m.exercise for score in own for m in required(score.marks)))
        for name, own in graded.items()
    }
    return TEMPLATES.get_template(REPORT).render(
        results=results,
        lessons=lessons,
        columns=columns,
        summaries=[Summary(plan.config.lesson(n), own) for n, own in graded.items() if own],
        seeds=sorted({s.seed for s in results.graded if s.seed is not None}),
        piles=piles(results),
        unreadable=[s for s in results.submissions if s.status in (State.UNREADABLE, State.LINK)],
        missing=_missing(results, upload),
        absence=absence,
        links=links,
        upload=upload,
        rule=RULE,
        doubts=doubts(results),
        waiting=waiting(results),
        blanks=partial(_blanks, scores),
        commonest_first=_commonest_first,
        returns=returns,
        sandbox=sandbox if plan.to_grade else "",
        plan=plan,
        news=news(plan),
    )


def absence(results: Results, student: Student, lesson: str) -> str:
    """Why a student has no score for a lesson."""
    files = [s for s in results.files(student) if s.is_for([lesson]) or not s.came_with]
    states = {s.status for s in files}
    if any(s.counts for s in files):  # Beside a notebook, other files are no attempt at one.
        states.discard(State.UNRECOGNISED)
    return next((words for state, words in INSTEAD.items() if state in states), MISSING)


def _missing(results: Results, upload: Upload) -> list[tuple[str, str]]:
    found = []
    for student, own in results.scores.items():
        why = {n: absence(results, student, n) for n in results.assigned if n not in own}
        excused = INSTEAD[State.UNREADABLE], INSTEAD[State.LINK]
        if lacking := [name for name in why if why[name] not in excused]:
            found.append((student.name, ", ".join(lacking)))
    absent = upload.listed.get(Listed.NO_SUBMISSION, [])
    return found + [(name, "in the gradebook, and no file is theirs") for name in absent]


def _blanks(scores: list[Score], pile: Pile) -> list[Student]:
    """Who left its question blank."""
    name = pile.question.name
    return [
        score.student
        for score in scores
        if score.lesson == pile.lesson and name not in score.given
        if any(mark.exercise == name and mark.status is Status.BLANK for mark in score.marks)
    ]


def _commonest_first(who: Who) -> list[tuple[str, str, list[Student]]]:
    return sorted(((*what, students) for what, students in who.items()), key=lambda r: -len(r[2]))
