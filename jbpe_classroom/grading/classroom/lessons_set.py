"""Which lessons a run is for. The folder keeps them, and only an instructor's word changes them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from jbpe_classroom.grading.classroom.intake import WHOLE_CLASS, Intake
from jbpe_classroom.grading.classroom.record import Assignment, Record
from jbpe_classroom.grading.classroom.submission import State, Submission, by_student


def lessons_shown(submissions: Sequence[Submission]) -> list[str]:
    """The lessons that the notebooks show were set. There are none where they leave a doubt."""
    counted = [s for s in submissions if s.counts]
    handed_in = _combinations(s for s in counted if not s.is_spare)
    readings = _combinations(s for s in counted if s.is_attempted) or handed_in
    if len(handed_in) == 1:  # All may have handed in a lesson that none of them could do.
        readings |= handed_in
    return sorted(*readings) if len(readings) == 1 else []


def lessons_meant(
    record: Record, now: list[Submission], adjusted: Collection[str], in_config: list[str]
) -> list[str]:
    """For a run that names none. There are none where that is in doubt."""
    kept, known = record.lessons_set, record.lessons
    if not kept:
        return in_config or lessons_shown([*record.submissions, *now])
    tried = {s.lesson for s in now if s.is_attempted and not s.is_shipped} or set(adjusted)
    if tried and tried.isdisjoint(known) and in_config and known.isdisjoint(in_config):
        return in_config
    fitting = {tuple(lessons) for lessons in kept if tried & known <= set(lessons)}
    return list(*fitting) if len(fitting) == 1 else []


def set_with(record: Record, lessons: list[str]) -> list[str]:
    """The lessons that were set together with these, if these are only some of them."""
    kept = record.lessons_set
    wider = [one for one in kept if set(lessons) < set(one)]
    return [] if lessons in kept or not wider else wider[-1]


def take_lessons(intake: Intake, lessons: list[str], is_guessed: bool) -> None:
    record = intake.record
    is_regrade_of_part = intake.is_update and set_with(record, lessons)
    if lessons not in record.lessons_set and not is_regrade_of_part:
        _set(record, lessons, intake.is_whole, is_guessed)
    if not intake.is_update:  # A lesson that is no longer set is no part of anyone's total.
        for s in record.submissions:
            if s.is_version and s.lesson not in record.lessons:
                s.skip()


def _set(record: Record, lessons: list[str], is_whole: bool, is_guessed: bool) -> None:
    """Make them an assignment of the folder, in place of any that shares a lesson with them."""
    kept = [assignment for assignment in record.assignments if assignment.is_current]
    replaced = [one for one in kept if not set(lessons).isdisjoint(one.lessons)]
    before = {lesson for assignment in replaced for lesson in assignment.lessons}
    change = f"the lessons that were set are {', '.join(sorted(before))}. To change them"
    if not is_whole and any(one.column or not one.is_guessed for one in replaced):
        raise ValueError(f"{change}, {WHOLE_CLASS}")
    for s in record.submissions:
        if replaced and s.lesson in lessons and _is_lost(s, record):
            raise ValueError(f"{change}, {WHOLE_CLASS}, with {s.path}, which was skipped")
    # The column and its uploads are remembered, so that our own grades can still be replaced.
    record.assignments = [
        *(replace(one, is_current=False) if one in replaced else one for one in record.assignments),
        Assignment(lessons, is_guessed=is_guessed),
    ]


def _is_lost(s: Submission, record: Record) -> bool:
    """Whether it was skipped unread, and may be its student's latest work for its lesson."""
    if s.status is not State.SKIPPED or s.digest and not s.is_attempted:
        return False
    own = [o for o in record.submissions if (o.student, o.lesson) == (s.student, s.lesson)]
    return not any(other.is_version and other.time >= s.time for other in own)


def _combinations(submissions: Iterable[Submission]) -> set[frozenset[str]]:
    return {frozenset(s.lesson for s in own) for own in by_student(submissions).values()}
