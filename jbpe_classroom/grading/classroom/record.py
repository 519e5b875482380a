"""What an output folder remembers, so that a later run can add to it.

`results.json` is the record, and the tables and pages are made from it. Beside it are the settings,
and each notebook's copy, feedback and code, named by their content: a class is never all in memory.
"""

import hashlib
import json
from collections import ChainMap
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from jbpe._support.atomic import write_file
from jbpe_classroom.grading.classroom.adjustments import Adjustment
from jbpe_classroom.grading.classroom.files import File
from jbpe_classroom.grading.classroom.folder import RECORD, RECORD_FOLDER
from jbpe_classroom.grading.classroom.groups import Group
from jbpe_classroom.grading.classroom.students import Sender, Service, Student
from jbpe_classroom.grading.classroom.submission import State, Submission
from jbpe_classroom.grading.classroom.work import Work
from jbpe_classroom.grading.marks import Mark, Status

SETTINGS = "settings-"
"""How the name of a folder with a copy of the settings starts."""
VERSION = 2

MARK_KEYS = [f.name for f in fields(Mark) if f.name != "note"]
NOT_PLAIN = "sender", "origin", "file", "neighbours", "marks"
PLAIN_KEYS = [f.name for f in fields(Submission) if f.name not in NOT_PLAIN]
RECORD_KEYS = "config", "seed", "group_files", "hides_names", "files", "pages"
NESTED_KEYS = "assignments", "adjustments", "groups", "queues"


@dataclass
class Assignment:
    """Lessons that give one grade together."""

    lessons: list[str]
    is_current: bool = True
    """Whether they are known to have been set for the results that the folder holds now."""
    column: str = ""
    uploads: list[dict[str, float]] = field(default_factory=list)
    """The grades that each upload brought anew, by the row's number."""
    is_guessed: bool = False
    """Whether only the notebooks showed that these lessons were set."""

    def imported(self, exported: dict[str, float | None]) -> dict[str, float]:
        """The grades that we last uploaded. An upload that shows nowhere was never imported.

        >>> Assignment([], uploads=[{"1": 5, "2": 6}, {"2": 7}]).imported({"1": 9, "2": 6})
        {'1': 5, '2': 6}
        """
        uploads = list(self.uploads)
        while uploads and all(exported.get(row) != grade for row, grade in uploads[-1].items()):
            uploads.pop()
        return dict(ChainMap(*reversed(uploads)))

    def add_upload(self, grades: dict[str, float]) -> None:
        before = ChainMap(*reversed(self.uploads))
        if new := {row: grade for row, grade in grades.items() if before.get(row) != grade}:
            self.uploads.append(new)


@dataclass
class Record:
    out: Path
    submissions: list[Submission] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    config: str = ""
    """Where in the record's folder the copy of `course.toml` is, if one is followed."""
    seed: int | None = None
    adjustments: list[Adjustment] = field(default_factory=list)
    """Every row that was ever taken, in order."""
    groups: list[Group] = field(default_factory=list)
    group_files: list[list[str]] = field(default_factory=list)
    """A lesson and a digest for each file of groups that was taken, in order."""
    queues: dict[str, list[Student]] = field(default_factory=dict)
    """For each marking page, the order in which its answers are dealt to the assistants."""
    hides_names: bool = False
    """Whether the marking pages are without names."""
    files: list[str] = field(default_factory=list)
    """The answers and marking pages that the last run wrote. Others beside them are not ours."""
    pages: dict[str, str] = field(default_factory=dict)
    """A digest of each student's page as it was written. It is written again only if it changes,
    so that a note which was added to it stays."""
    unsaved: dict[str, bytes] = field(default_factory=dict)
    """What has no file yet, by the name that it will have."""

    @classmethod
    def of(cls, out: Path, stored: dict[str, Any]) -> "Record":
        record = cls(out, **{key: stored[key] for key in RECORD_KEYS})
        record.submissions = list(map(_submission, stored["submissions"]))
        record.assignments = [Assignment(**one) for one in stored["assignments"]]
        for one in stored["adjustments"]:
            record.adjustments.append(Adjustment(**one | {"student": _student(one["student"])}))
        for one in stored["groups"]:
            record.groups.append(Group(**one | {"members": list(map(_student, one["members"]))}))
        for page, queue in stored["queues"].items():
            record.queues[page] = list(map(_student, queue))
        return record

    @property
    def lessons_set(self) -> list[list[str]]:
        """The lessons of each assignment that the folder's results are for."""
        return [assignment.lessons for assignment in self.assignments if assignment.is_current]

    @property
    def lessons(self) -> set[str]:
        return {lesson for lessons in self.lessons_set for lesson in lessons}

    def with_group(self, s: Submission) -> set[Student]:
        """Its student and, if they have a group for its lesson, all the names of that."""
        found = {s.student}
        for group in self.groups:
            if group.lesson == s.lesson and group.includes(s.student):
                found.update(group.members)
                found.update(o.student for o in self.submissions if group.includes(o.student))
        return found

    def save(self) -> None:
        """A failure here does stop the run, because all else is made from the record."""
        self.save_parts()
        stored = {key: getattr(self, key) for key in (*RECORD_KEYS, *NESTED_KEYS)}
        stored |= {"version": VERSION, "submissions": list(map(_stored, self.submissions))}
        write_file(self.out / RECORD, json.dumps(stored, default=asdict).encode())

    def save_parts(self) -> None:
        for name, content in self.unsaved.items():
            write_file(self.place(name), content)
        self.unsaved.clear()

    def place(self, name: str) -> Path:
        return self.out / RECORD_FOLDER / name

    def part(self, name: str) -> str:
        return self.place(name).read_text("utf-8") if self.place(name).is_file() else ""

    def has_copy(self, s: Submission) -> bool:
        return self.place(s.copy).is_file()

    def copy_of(self, s: Submission) -> Work:
        return Work.unpacked(self.place(s.copy).read_bytes(), s.lesson, s.file)

    def keep(self, content: str | bytes) -> str:
        """The name of the file that will hold `content`."""
        if isinstance(content, str):
            content = content.encode(errors="backslashreplace")
        name = hashlib.sha256(content).hexdigest()[:20] + ".part"
        self.unsaved[name] = content
        return name


def _stored(s: Submission) -> dict[str, Any]:
    return {
        "student": s.student,
        "origin": s.origin,
        "late": s.sender.late,
        "upload": s.sender.upload,
        "file": s.file.parts,
        "modified": s.file.modified,
        **{key: getattr(s, key) for key in PLAIN_KEYS},
        "marks": [{key: getattr(mark, key) for key in MARK_KEYS} for mark in s.marks],
    }


def _student(stored: dict[str, Any]) -> Student:
    return Student(**stored | {"service": Service(stored["service"])})


def _submission(stored: dict[str, Any]) -> Submission:
    sender = Sender(_student(stored["student"]), stored["late"], stored["upload"])
    plain = {key: stored[key] for key in PLAIN_KEYS if key in stored}
    plain["status"] = State(stored["status"])
    marks = [Mark(**mark | {"status": Status(mark["status"])}) for mark in stored["marks"]]
    s = Submission(sender, File(tuple(stored["file"]), stored["modified"]), marks=marks, **plain)
    s.origin = _student(stored["origin"])
    return s
