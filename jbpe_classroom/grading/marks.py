"""Judge what a probe reported, outside the kernel and outside the sandbox."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from jbpe._support.student.stops import MOST_CALLS, Call, Stop
from jbpe._support.student.values import from_data, plain
from jbpe.course.attempt import Kind, Outcome
from jbpe.course.exercise import Exercise, Inputs
from jbpe.course.feedback import RED, Note, Row, feedback
from jbpe.course.program import UNREAD, Program
from jbpe.course.verdict import Verdict, verdict
from jbpe_classroom.grading.failures import DISTURBED, TOO_SLOW, UNREADABLE, Failure, Status
from jbpe_classroom.grading.kernel.nbval_run import Report

FOLLOWS = "Follow-through: right, given a right"
TROUBLE = {
    Status.TIMEOUT: "did not finish",
    Status.CRASHED: "crashed",
    Status.RAISED: "raised an error",
    Status.ERROR: "has no grade",
}


@dataclass(frozen=True)
class Mark:
    """The grade for one exercise."""

    exercise: str
    points: float
    max_points: float
    status: Status
    detail: str = ""
    """One line, for a table."""
    mistake: str = ""
    note: Note | None = None
    """The whole feedback. It is let go once the student's page is written."""
    line: str = ""
    """The student's own line that the feedback says to look at."""
    function: str = ""
    """Where that line is: the answer, or a function that it calls."""
    rule: str = ""
    """The claim of the rule that its result breaks."""

    @property
    def is_practice(self) -> bool:
        return self.max_points == 0

    @property
    def is_written(self) -> bool:
        """Whether it is an answer in words, which a person marks."""
        return self.status in (Status.UNMARKED, Status.MARKED)

    @property
    def is_passed_over(self) -> bool:
        """Whether it is practice that was left blank, on which no feedback is due."""
        return self.is_practice and self.status is Status.BLANK


def judge(
    exercise: Exercise, inputs: Sequence[Inputs], report: Report, program: Program = UNREAD
) -> Verdict | Failure:
    """A right verdict needs nbval's pass as well as our own."""
    try:
        outcomes = [_outcome(data) for data in json.loads(report.outcomes)]
        judged = verdict(exercise, inputs, outcomes, program)
        feedback(judged)
    except Exception:  # The report is whatever the student's kernel chose to send.
        return UNREADABLE
    return DISTURBED if judged.status == Status.RIGHT and not report.passed else judged


def borrowed(exercise: Exercise, name: str) -> Verdict:
    return Verdict(exercise, "borrowed", outcome=Outcome("borrowed", name=name))


def mark(exercise: Exercise, result: Verdict | Failure, line: str = "") -> Mark:
    """`line` is the student's own, to show beside a failure."""
    if isinstance(result, Verdict):
        return _of(result)
    headline = f"✗ `{exercise.name}` {TROUBLE.get(result.status, 'is not right')}"
    note = Note(headline, RED, [result.cause])
    if line:
        note.parts.append(Row("Your line", line))
    return Mark(exercise.name, 0, exercise.points, result.status, result.cause, note=note)


def followed_through(right: Mark, earlier: Sequence[str]) -> Mark:
    """For an answer that passed once our answers stood in for the `earlier` ones."""
    names = " and ".join(f"`{name}`" for name in earlier)
    why = (
        f"Your own check fails, but only because of {names}. Given our version, this answer is "
        "right and earns its points, so that one slip costs you only once."
    )
    note = right.note and replace(right.note, parts=[why])
    return replace(right, detail=f"{FOLLOWS} {' and '.join(earlier)}.", note=note)


def _outcome(data: dict[str, Any]) -> Outcome:
    if data["kind"] not in get_args(Kind):
        raise ValueError(data["kind"])
    texts = {
        key: str(data.get(key, ""))[:1000] for key in ("name", "message", "printed", "spelled")
    }
    error, inside, calls = data.get("stop", Stop())
    calls = tuple(Call(*(str(text)[:1000] for text in call)) for call in calls[:MOST_CALLS])
    stop = Stop(str(error)[:1000], str(inside)[:1000], calls)
    return Outcome(data["kind"], plain(from_data(data["value"])), stop=stop, **texts)


def _of(judged: Verdict) -> Mark:
    exercise, outcome, status = judged.exercise, judged.outcome, Status(judged.status)
    found = Mark(exercise.name, judged.points, exercise.points, status, note=feedback(judged))
    if look := judged.look:
        found = replace(found, line=look.line, function=look.function)
    if judged.broken:
        found = replace(found, rule=judged.broken[0].claim)
    if judged.mistake:
        return replace(found, detail=judged.mistake.name, mistake=judged.mistake.name)
    calls_a_blank = outcome.name not in ("", exercise.name)
    details = {
        Status.BLANK: f"It calls {outcome.name}, which is blank." if calls_a_blank else "",
        Status.BORROWED: f"It uses {outcome.name}.",
        Status.RAISED: f"{outcome.name}: {outcome.message}",
        Status.TIMEOUT: TOO_SLOW.cause,
        Status.WRONG: judged.message or f"Wrong result for {', '.join(map(repr, judged.inputs))}",
    }
    detail = details.get(status, judged.message)
    if status is Status.WRONG and exercise.is_value and not judged.message:
        detail = "Wrong value."
    return replace(found, detail=" ".join(detail.replace("`", "").split())[:200])
