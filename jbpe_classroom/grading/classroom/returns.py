"""`feedback.zip`: the pages of one assignment, named as the service that sent the files names them.

Canvas and Moodle both give a group's file to every member. So a group's page has nothing that is
one member's alone, and no page has a lesson of another assignment, when groups may have differed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from jbpe._support.wording import counted
from jbpe_classroom.grading.classroom.canvas import readings
from jbpe_classroom.grading.classroom.folder import FEEDBACK, ZIP, page_names
from jbpe_classroom.grading.classroom.pages import feedback_page
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.roster import Roster
from jbpe_classroom.grading.classroom.scores import Score
from jbpe_classroom.grading.classroom.students import Service, Student, squeezed
from jbpe_classroom.grading.classroom.submission import Submission, by_student
from jbpe_classroom.handout.wheels import zipped

PAGE = "feedback.html"
WHERE = {
    Service.CANVAS: 'for "Re-Upload Submissions" in Canvas',
    Service.MOODLE: 'for "Upload multiple feedback files in a zip" in Moodle',
    Service.UNKNOWN: "under the students' names",
}


@dataclass
class Returns:
    content: bytes = b""
    summary: str = ""
    left_out: list[str] = field(default_factory=list)
    """Whose page has to be sent in some other way."""


def returns(results: Results, lessons: Sequence[str], roster: Roster | None) -> Returns:
    files = by_student(s for s in results.submissions if s.is_for(lessons))
    scores = {
        student: [score for lesson, score in own.items() if lesson in lessons]
        for student, own in results.scores.items()
    }
    students = [s for s in scores if scores[s] or s in files]
    named = {sender: _name(sender, own) for sender, own in files.items()}
    services = {found[0] for found in named.values() if found}
    service = max(services, default=Service.UNKNOWN)
    pages: dict[str, tuple[Student, list[Score]]] = {}
    reached: set[Student] = set()

    if not service:
        names = page_names(list(results.scores))
        pages = {names[s].removeprefix(f"{FEEDBACK}/"): (s, scores[s]) for s in students}
        reached = set(students)
    for sender, found in named.items():
        if not found or found[0] is not service:
            continue
        teams = [g for g in results.groups if g.lesson in lessons and g.includes(sender)]
        parts = [part for s in files[sender] for part in s.file.parts]
        in_canvas = {squeezed(one.student.name) for part in parts for one in readings(part)}
        is_team = any(g.is_called(sender.own_name) or squeezed(g.name) in in_canvas for g in teams)
        # Canvas's name for the group may not be the one that `--groups` gives it.
        if is_team or teams and roster and roster.match(sender).is_by_number_alone:
            members = teams[0].members
            own = [score.shared for score in scores[members[0]]]
            pages[found[1]] = teams[0].as_one, own
            reached |= {sender} - {*members}
            reached |= {m for m in members if all(one.is_as_shared for one in scores[m])}
        else:
            pages[found[1]] = sender, scores.get(sender, [])
            reached.add(sender)
    if roster and service is roster.sheet.service is Service.MOODLE:
        # Moodle, unlike Canvas, takes a file for a member who handed in nothing.
        for student in (s for s in students if s not in reached and s.service is service):
            if not any(person.groups for person in roster.match(student).people):
                pages[_in_moodle(student)] = student, scores[student]
                reached.add(student)

    if not pages:
        return Returns()
    written = {}
    for name, (student, own) in pages.items():
        page = feedback_page(results, student, own, files.get(student, []))
        written[name] = page.encode(errors="backslashreplace")
    summary = f"{ZIP} has {counted(len(pages), 'page')}, {WHERE[service]}."
    if waiting := sum(any(one.points is None for one in own) for _, own in pages.values()):
        summary += f" In {waiting} of them the total is incomplete."
    return Returns(zipped(written), summary, [s.name for s in students if s not in reached])


def _name(sender: Student, files: list[Submission]) -> tuple[Service, str] | None:
    """Canvas takes only the number of a file in the student's latest attempt."""
    uploads = [
        (reading.upload, part[: part.index(mark) + len(mark)])
        for s in files
        for part in s.file.parts
        for reading in readings(part)
        if reading.upload and reading.student.id == sender.id
        if sender.id or sender.service is Service.CANVAS
        if (mark := f"{sender.id}_{reading.upload}_") in part
    ]
    # Where `PATH` led into a student's own zip, only the sender has the number.
    uploads += [
        (s.sender.upload, f"student_{sender.id}_{s.sender.upload}_")
        for s in files
        if sender.id and s.sender.upload > max(uploads, default=(0, ""))[0]
    ]
    if uploads:
        return Service.CANVAS, max(uploads)[1] + PAGE
    # The first release did not keep which service a number came from.
    is_moodle = sender.service is Service.MOODLE or any("assignsubmission" in s.path for s in files)
    return (Service.MOODLE, _in_moodle(sender)) if sender.id and is_moodle else None


def _in_moodle(student: Student) -> str:
    """Moodle cuts the name at each `_`. It needs the last one before 4.1, and allows it since."""
    name = re.sub(r"[_/\\]", " ", student.own_name)
    return f"{name}_{student.id}_assignsubmission_file_/{PAGE}"
