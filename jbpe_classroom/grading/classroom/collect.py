"""Turn what was handed in into submissions, each with a file, a student, a lesson and a state."""

from collections.abc import Collection, Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from jbpe.course.config import Config
from jbpe.course.exercise import required
from jbpe.course.notebooks import SOLUTION_MARKER
from jbpe_classroom.grading.classroom.files import File, is_notebook, list_files
from jbpe_classroom.grading.classroom.latest import settle
from jbpe_classroom.grading.classroom.senders import Known, senders
from jbpe_classroom.grading.classroom.students import Sender, natural
from jbpe_classroom.grading.classroom.submission import State, Submission, by_student
from jbpe_classroom.grading.classroom.work import Work, neighbours_of
from jbpe_classroom.grading.notebook.answers import is_answered, written_answer
from jbpe_classroom.grading.notebook.cells import cells_in, is_script
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.helpers import is_named
from jbpe_classroom.grading.notebook.recognise import by_lesson


def collect(
    path: Path,
    config: Config,
    stack: ExitStack,
    out: Path,
    lessons: Collection[str] = (),
    known: Known | None = None,
) -> tuple[list[Submission], int]:
    """The submissions in `path`, by student, and how many files were only clutter."""
    listing = list_files(path, stack, skip=out.resolve())
    if all(file.is_folder for file in listing.files):
        raise ValueError(f"{path} holds no files to grade")
    sent = senders(listing.files, path, known or Known())
    found = [s for who, file in sent if not file.is_folder for s in identify(who, file, lessons)]
    students = {submission.student for submission in found}
    for sender, folder in sent:
        if sender.student not in students:
            students.add(sender.student)
            found.append(
                Submission(sender, folder).set_aside(State.EMPTY, "the folder has no files")
            )
    supersede(found, config)
    return in_order(found), listing.clutter


def identify(sender: Sender, file: File, lessons: Collection[str]) -> list[Submission]:
    """A submission for each lesson that the file answers, or one that says why there is none.

    If `lessons` names any, the others are set aside.
    """
    name, unknown = file.parts[-1], Submission(sender, file)
    if sender.instead:
        state = State.LINK if sender.instead == "link" else State.UNRECOGNISED
        return [unknown.set_aside(state, f"they handed in a {sender.instead} and no file")]
    if file.problem:
        return [unknown.set_aside(State.UNREADABLE, file.problem)]
    if not is_notebook(name) and not is_script(name):
        return [
            unknown.set_aside(State.UNRECOGNISED, "it is not an .ipynb file, and was not opened")
        ]
    try:
        cells = cells_in(file.read(), name)
    except (ValueError, OSError) as error:
        return [unknown.set_aside(State.UNREADABLE, getattr(error, "strerror", "") or str(error))]
    if is_script(name) and not cells:
        cause = "it is not an .ipynb file, nor a .py file that was exported from one"
        return [unknown.set_aside(State.UNRECOGNISED, cause)]
    try:
        parts = by_lesson(cells, name)
    except ValueError as error:
        return [unknown.set_aside(State.UNRECOGNISED, str(error))]
    found = []
    for lesson, own in parts.items():
        marked = any(c.is_own and c.is_code and SOLUTION_MARKER in c.source for c in own)
        found.append(Submission(sender, file, lesson, has_solution_markers=marked))
        if lessons and lesson not in lessons:
            found[-1].skip()
    return found


def supersede(submissions: list[Submission], config: Config) -> None:
    """Read each notebook, and see which of a student's counts. Its helper files join it."""
    files = by_student(submissions)
    used: list[File] = []
    for s in submissions:
        if s.counts:
            s.neighbours = neighbours_of(s.file, [(o.sender, o.file) for o in files[s.student]])
            work = s.work()
            times = [s.neighbours[path].modified for path in work.helpers]
            s.file = replace(s.file, modified=max([s.file.modified, *times]))
            examine(s, work, config)
            code = "\n".join(cell.source for cell in work.cells if cell.is_code)
            used += [s.neighbours[path] for path in work.helpers if is_named(path, code)]
    submissions[:] = [s for s in submissions if s.lesson or s.file not in used]
    settle(submissions)


def examine(s: Submission, work: Work, config: Config) -> None:
    """Note all that can be told without running it."""
    lesson, cells = config.lesson(s.lesson), work.cells
    asked = [question for question in lesson.written if question.points]
    s.written = {q.name: written_answer(q, cells, s.lesson) for q in asked}
    s.unasked = [name for name in s.written if not any(name in c.source for c in cells)]
    # Practice neither shows that a lesson was set, nor outranks work for points.
    answers = [exercise.name for exercise in required(lesson.exercises)]
    has_words = any(map(is_answered, s.written.values()))
    s.is_attempted = Code(cells, s.lesson, answers).is_attempted or has_words
    s.digest, s.answers = work.digest, work.answer_digests(lesson)
    s.helper_count, s.stamp = len(work.helpers), work.stamp


def in_order(submissions: Iterable[Submission]) -> list[Submission]:
    return sorted(
        submissions,
        key=lambda s: (natural(s.student.name), s.student, not s.counts, s.lesson, s.path),
    )
