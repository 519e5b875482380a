"""Turn what was handed in into submissions: one for each file, each with a student and a state."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jbpe.course.config import Config
from jbpe.grading.files import File, is_notebook, list_files
from jbpe.grading.marks import Mark
from jbpe.grading.notebook_file import Cell, read_cells
from jbpe.grading.plan import is_attempted
from jbpe.grading.recognise import recognise
from jbpe.grading.students import Sender, Student, senders

RESUBMISSION_RULE = (
    "Of a student's notebooks for one lesson, the latest counts: by Canvas's upload number, "
    "then by the file's time, then by its name. A notebook with no answers never displaces one "
    "that has some."
)


@dataclass(eq=False)
class Submission:
    sender: Sender
    file: File
    lesson: str = ""
    status: str = "pending"
    """Then "graded" or "error". Or never graded: see `set_aside`."""
    detail: str = ""
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def student(self) -> Student:
        return self.sender.student

    @property
    def path(self) -> str:
        return "/".join(self.file.parts)

    @property
    def counts(self) -> bool:
        return self.status in ("pending", "graded", "error")

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks)

    def cells(self) -> list[Cell]:
        """Read afresh each time, so that a class is never in memory at once."""
        return read_cells(self.file.read())

    def set_aside(self, status: str, detail: str) -> None:
        self.status, self.detail = status, detail


def collect(
    path: Path, config: Config, stack: ExitStack, out: Path, lessons: Collection[str] = ()
) -> tuple[list[Submission], int]:
    """The submissions in `path`, by student, and how many files were only clutter."""
    listing = list_files(path, stack, skip=out.resolve())
    if all(file.is_folder for file in listing.files):
        raise ValueError(f"{path} holds no files to grade")
    sent = list(zip(senders(listing.files, path.is_file()), listing.files, strict=True))
    found = [Submission(sender, file) for sender, file in sent if sender and not file.is_folder]
    for submission in found:
        identify(submission, lessons)
    students = {submission.student for submission in found}
    filled = {s.file.parts[:depth] for s in found for depth in range(len(s.file.parts))}
    for sender, file in sent:
        if sender and sender.student not in students and file.parts not in filled:
            students.add(sender.student)
            found.append(Submission(sender, file, status="empty", detail="the folder has no files"))
    supersede(found, config)
    found.sort(key=lambda s: (_natural(s.student.name), s.student, not s.counts, s.lesson, s.path))
    return found, listing.clutter


def identify(submission: Submission, lessons: Collection[str]) -> None:
    """Find the submission's lesson, which must be one of `lessons` if any, or set it aside."""
    name, problem = submission.file.parts[-1], submission.file.problem
    if problem:
        return submission.set_aside("unreadable", problem)
    if not is_notebook(name):
        return submission.set_aside("unrecognised", "it is not an .ipynb file, and was not opened")
    try:
        cells = submission.cells()
    except (ValueError, OSError) as error:
        return submission.set_aside("unreadable", getattr(error, "strerror", None) or str(error))
    try:
        submission.lesson = recognise(cells, name)
    except ValueError as error:
        return submission.set_aside("unrecognised", str(error))
    if lessons and submission.lesson not in lessons:
        submission.set_aside("skipped", f"it answers {submission.lesson}, which was not asked for")


def supersede(submissions: list[Submission], config: Config) -> None:
    """Apply `RESUBMISSION_RULE`."""
    rivals = defaultdict(list)
    for submission in submissions:
        if submission.counts:
            rivals[submission.student, submission.lesson].append(submission)

    def rank(s: Submission) -> tuple[Any, ...]:
        answers = [exercise.name for exercise in config.lesson(s.lesson).exercises]
        attempted = is_attempted(s.cells(), s.lesson, answers)
        return attempted, s.sender.upload, s.file.modified, _natural(s.path.rpartition(".")[0])

    for group in rivals.values():
        if len(group) > 1:
            *earlier, latest = sorted(group, key=rank)
            for submission in earlier:
                cause = f"{latest.path} counts instead, as the latest that has answers"
                submission.set_aside("superseded", cause)


def _natural(text: str) -> list[Any]:
    """
    >>> sorted(["v10", "V9", "v"], key=_natural)
    ['v', 'V9', 'v10']
    """
    pieces = re.split(r"([0-9]{1,30})", text.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
