"""Bring what is handed in into the record, and work out which notebooks are to be graded.

Nobody's work for a lesson is graded by other rules than anybody else's. So other settings, another
seed and other checks take effect only in a run that has the whole class, and then for everyone.
"""

from dataclasses import replace

from jbpe.course.config import Config
from jbpe_classroom.grading.classroom import settings
from jbpe_classroom.grading.classroom.collect import examine, in_order
from jbpe_classroom.grading.classroom.files import is_notebook
from jbpe_classroom.grading.classroom.latest import settle
from jbpe_classroom.grading.classroom.record import Record
from jbpe_classroom.grading.classroom.students import digest
from jbpe_classroom.grading.classroom.submission import State, Submission, by_student

WHOLE_CLASS = "grade the whole class again"
TIGHTENED = {"07_the_parallel_merge", "10_gpt2", "12_your_own_tokenizer"}
"""The lessons in which jbpe 1.0 gave points to a whole wrong approach, and not just a rare slip."""


class Intake:
    def __init__(
        self,
        record: Record,
        config: Config,
        now: list[Submission],
        lessons: list[str],
        is_update: bool,
    ) -> None:
        """`lessons` are those that this run is about."""
        self.record, self.config, self.lessons, self.is_update = record, config, lessons, is_update
        earlier = [s for s in record.submissions if s.is_version and s.lesson in lessons]
        first = {s.student for s in earlier if not s.is_addition}
        self.absent = sorted(first - {s.student for s in now})
        """Those of the class whom the run lacks. Late work that was added does not count here."""
        self.is_whole = bool(now) and not self.absent
        graded_before = {s.lesson for s in earlier}
        self.unfinished_before = {s for s in earlier if s.is_unfinished}
        self.known = set(record.submissions)
        self.now = _merge(record, now)
        """What was handed in, as the record has it."""
        self.warnings: list[str] = []
        for s in self.now:
            if s in self.known and s.is_version and not s.copy:
                self._read_again(s)
            if s not in self.known or not is_update:
                s.is_addition = is_update and s.lesson in graded_before
        settle(record.submissions)

    def to_grade(self, seed: int, is_new_seed: bool) -> list[Submission]:
        """`ValueError` says why grading them would treat the class unequally."""
        own = [s for s in self.record.submissions if s.is_version and s.lesson in self.lessons]
        coming = {(s.student, s.lesson) for s in own if self._is_due(s)}
        kept = [s for s in own if s.is_graded and not s.is_due]
        again = set()
        for s in kept:
            difference = settings.differences(s, self.config)
            if s.seed != seed and (s.checks or is_new_seed):
                difference = difference or f"seed: {s.seed}, now {seed}"
            if self.is_whole and (difference or s.checks != settings.checks_of(s.lesson)):
                again.add(s.lesson)
            elif difference:
                lacking = f", with {self.absent[0].name}" if self.absent else ""
                raise ValueError(
                    f"{s.student.name}'s {s.lesson} was graded by other settings ({difference}): "
                    f"keep to those, or {WHOLE_CLASS}{lacking}"
                )
        for s in own:
            if s.lesson in again:
                self._grade_again(s, is_replaced=(s.student, s.lesson) in coming)
        settle(own)
        due = [s for s in own if self._is_due(s)]
        self._require_same_checks([s for s in kept if s.is_graded and not s.is_due], due)
        doubtful = [s for s in own if s.is_graded and s.review and s in self.now]
        doubtful = [s for s in doubtful if s.checks == settings.checks_of(s.lesson)]
        return list(
            dict.fromkeys([*(s for s in doubtful if (s.student, s.lesson) not in coming), *due])
        )

    def _can_read(self, s: Submission) -> bool:
        return s in self.now or self.record.has_copy(s)

    def _is_due(self, s: Submission) -> bool:
        """What an earlier run left unfinished waits for a run that has it, or has the class."""
        is_asked = s in self.now or self.is_whole or s not in self.unfinished_before
        return s.is_unfinished and is_asked and self._can_read(s)

    def _grade_again(self, s: Submission, is_replaced: bool) -> None:
        if self._can_read(s):
            self._read_again(s)
            s.is_due = s.is_graded
        elif s.is_graded and not is_replaced and settings.differences(s, self.config):
            raise ValueError(
                f"{s.student.name}'s {s.lesson} was graded by other settings, and the folder has "
                f"no copy of {s.path}: put that file with the others, and {WHOLE_CLASS}"
            )

    def _read_again(self, s: Submission) -> None:
        """By today's rules and settings. It is the same work, so its marks still count."""
        before = {mark.exercise: s.digest_of(mark.exercise) for mark in s.marks}
        was_written = {name for name, text in s.written.items() if text}
        examine(s, s.work() if s in self.now else self.record.copy_of(s), self.config)
        owners, rows = self.record.with_group(s), self.record.adjustments
        for index, row in enumerate(rows):
            is_its = row.student in owners and row.lesson == s.lesson
            if is_its and before.get(row.exercise) == row.about:
                rows[index] = replace(row, about=s.digest_of(row.exercise))
        blanks = {m.exercise for m in s.marks if not m.is_written} - was_written
        if s.is_graded and any(s.written.get(name) for name in blanks):
            s.is_due = True

    def _require_same_checks(self, kept: list[Submission], due: list[Submission]) -> None:
        replaced = {(s.student, s.lesson) for s in due if s.status is State.WAITING}
        for lesson in sorted({s.lesson for s in due}):
            others = [s for s in kept if s.lesson == lesson and (s.student, lesson) not in replaced]
            others = [s for s in others if s.checks != settings.checks_of(lesson)]
            if not others:
                continue
            fact = f"{others[0].student.name}'s {lesson} was graded by another release of jbpe"
            if others[0].checks or lesson in TIGHTENED:
                raise ValueError(
                    f"{fact}, whose checks differ: {WHOLE_CLASS}, with {others[0].path} and the "
                    "new files in one folder"
                )
            self.warnings.append(f"{fact}. To use today's checks for all, {WHOLE_CLASS}.")


def _merge(record: Record, now: list[Submission]) -> list[Submission]:
    """Add `now` to the record, and return it with each file that was known as the record has it."""
    earlier = by_student(record.submissions)
    arrived, dropped = [], set()
    for new in now:
        own = earlier.get(new.student, [])
        namesakes = [old for old in own if _has_its_name(old, new)]
        namesakes.sort(key=lambda old: old.path != new.path)
        versions = [old for old in namesakes if old.is_version]
        others = [old for old in namesakes if not old.is_version and old.path == new.path]
        if new.is_version:
            dropped |= set(namesakes) - set(versions)  # These were set aside unread.
            known = next((old for old in versions if _is_same_work(old, new)), None)
            if known:
                known.come_again(new)
            arrived.append(known or new)
        elif new.status is State.SKIPPED and versions:
            continue
        elif others and others[0].file.modified >= new.file.modified:
            arrived.append(others[0])
        else:
            dropped |= set(others)
            has_grade = any(old.is_graded for old in own)
            may_be_work = is_notebook(new.path) or new.status is State.UNREADABLE
            if has_grade and not new.lesson and may_be_work:
                new.detail += ". Any earlier grade stands"
            arrived.append(new)
    both = dict.fromkeys([*record.submissions, *arrived])
    record.submissions = in_order([s for s in both if s not in dropped])
    return list(dict.fromkeys(arrived))


def _has_its_name(old: Submission, new: Submission) -> bool:
    """The folders above it depend on what `PATH` was."""
    facts = [(s.file.parts[-1], s.sender.upload, s.lesson, s.is_shipped) for s in (old, new)]
    return facts[0] == facts[1]


def _is_same_work(old: Submission, new: Submission) -> bool:
    if old.copy or old.checks:
        return old.clock == new.clock and old.digest == new.digest
    # A record of jbpe 1.0 has no copy of it, and a digest of the code alone.
    if not old.digest:  # Only a table tells of it. Canvas gives a changed file another number.
        return bool(old.sender.upload)
    code = digest("".join(cell.source for cell in new.work().cells if cell.is_code))
    has_same_words = old.written == new.written or old.sender.upload or old.time[:2] == new.time[:2]
    return old.digest == new.digest or old.digest == code and bool(has_same_words)
