"""Grade a class into a folder that always holds what is finished, and says what is not."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import PurePosixPath

from tqdm import tqdm

from jbpe.text_files import BOM
from jbpe_classroom.grading.classroom import summary
from jbpe_classroom.grading.classroom.folder import (
    ANSWERS,
    FILES,
    FOR_EXCEL,
    RECORD,
    RECORD_FOLDER,
    REPORT,
    UPLOAD,
    ZIP,
    page_names,
)
from jbpe_classroom.grading.classroom.lms import Upload
from jbpe_classroom.grading.classroom.marking import page_of, piles
from jbpe_classroom.grading.classroom.pages import feedback_page, notes_html
from jbpe_classroom.grading.classroom.plan import Options, Plan
from jbpe_classroom.grading.classroom.record import SETTINGS
from jbpe_classroom.grading.classroom.report import report_page
from jbpe_classroom.grading.classroom.returns import Returns, returns
from jbpe_classroom.grading.classroom.students import Student, digest
from jbpe_classroom.grading.classroom.submission import Submission
from jbpe_classroom.grading.classroom.tables import tables
from jbpe_classroom.grading.classroom.work import Work
from jbpe_classroom.grading.exam import JUDGING
from jbpe_classroom.grading.grader import Graded, grade
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.notebook.answers import own_code
from jbpe_classroom.grading.notebook.cells import Cell

FAILED, INTERRUPTED = 1, 130
SHARE_FOR_SAVING = 0.02
"""Results are written after each notebook, or later if that takes more of the time than this."""


def grade_class(options: Options) -> int:
    """Do `jbpe grade`, and return its exit status."""
    with ExitStack() as stack:
        plan = Plan(options, stack)
        private = options.out, options.path, options.gradebook, options.groups, *options.adjust
        is_wanted = options.sandbox and bool(plan.to_grade)
        run = Run(plan, Sandbox.find(plan.config, is_wanted, private=private))
        for name in {submission.lesson for submission in plan.to_grade}:
            plan.config.lesson(name).prepare()  # A failed download stops it before it starts.
        stack.enter_context(plan.folder.held())
        summary.before(plan, run.sandbox)
        status = INTERRUPTED
        with suppress(KeyboardInterrupt), _ending_as_interruption():
            run.grade()
            is_unfinished = any(s.is_unfinished for s in plan.to_grade)
            status = FAILED if is_unfinished or plan.folder.blocked else 0
    summary.after(plan, run.upload, run.returns, run.failures)
    return status


class Run:
    def __init__(self, plan: Plan, sandbox: Sandbox) -> None:
        self.plan, self.sandbox = plan, sandbox
        self.results, self.record, self.folder = plan.results, plan.record, plan.folder
        self.pages = page_names(list(self.results.scores))
        self.links: dict[Student, str] = {}
        """The pages that are in the folder."""
        self.changed: set[Student] = set()
        """The students whose pages are to be written at the next save."""
        self.failures: set[str] = set()
        self.upload, self.returns = Upload(), Returns()
        self.code: dict[Submission, str] = {}
        """Of the notebooks that are being graded."""
        self.is_saved, self.next_save = False, 0.0

    def grade(self) -> None:
        """However this ends, the results are saved."""
        plan, count = self.plan, len(self.plan.to_grade)
        notebooks, jobs = self._notebooks(), plan.options.jobs
        finished = grade(notebooks, plan.config, plan.seed, self.sandbox, jobs, self._save_if_due)
        bar = tqdm(finished, "Grading", count, unit="notebook", disable=not count)
        self._begin()
        try:
            with closing(finished), bar:
                for s, graded in bar:
                    self._enter(s, graded)
                    self._save_if_due()
        finally:
            self._end()

    def _enter(self, s: Submission, graded: Graded) -> None:
        marks = [replace(mark, note=None) for mark in graded.marks]
        code = self.code.pop(s)
        if graded.failure:
            self.failures.add(graded.failure)
        if self.results.enter(s, replace(graded, marks=marks)):
            s.feedback = self.record.keep(notes_html(graded.marks))
            s.code = code and self.record.keep(code)
        self.changed |= {s.student} & self.pages.keys()
        self.is_saved = False

    def _begin(self) -> None:
        """Put the earlier files away, and remove those that would pass for this run's."""
        earlier = self.folder.put_away(
            self.pages.values(), [*self.record.files, *self._may_write()]
        )
        self.folder.remove(UPLOAD)
        self.folder.remove(ZIP)
        self._keep_copies()
        self.links = {student: page for student, page in self.pages.items() if page in earlier}
        self.changed = set(self.links)
        self._save()
        parts = (name for s in self.results.submissions for name in (s.feedback, s.code, s.copy))
        in_use = {*FILES, RECORD, *self.links.values(), *(f"{RECORD_FOLDER}/{n}" for n in parts)}
        for name in set(earlier) - in_use:
            if not name.startswith(f"{RECORD_FOLDER}/{SETTINGS}"):
                self.folder.remove(name)

    def _keep_copies(self) -> None:
        """So that a hand-in can be graded again with the class, though the download lacks it."""
        for s in self.plan.intake.now:
            if s.is_version and not self.record.has_copy(s):
                with suppress(ValueError, OSError):  # It is named when its turn comes.
                    s.copy = self.record.keep(self._unchanged(s).packed())
                self.record.save_parts()

    def _unchanged(self, s: Submission) -> Work:
        work = s.work()
        if work.digest != s.digest:
            raise ValueError("it has other work in it now")
        return work

    def _end(self) -> None:
        if self.plan.gradebook:
            self.upload = self.plan.gradebook.fill(self.results, self.plan.options.overwrite)
        self.changed = set(self.pages)
        files, record = {}, self.record
        for pile in piles(self.results):
            record.queues[pile.page] = queue = pile.dealt(record.queues.get(pile.page, []))
            files[pile.page] = pile.html(queue, record.hides_names)
        record.save()
        for name, s in self._answer_files().items():
            if s.code and s.is_graded:
                files[name] = record.part(s.code)
        record.files = list(files)
        self.returns = returns(self.results, self.plan.lessons, self.plan.roster)
        self._save()
        for name, text in files.items():
            self.folder.write(name, text)
        if self.returns.content:
            self.folder.write(ZIP, self.returns.content)
        if self.upload.text:
            self.folder.write(UPLOAD, self.upload.text)

    def _answer_files(self) -> dict[str, Submission]:
        """A group has one, or a detector would find it copied from itself."""
        files, scores = {}, [score.shared for score in self.results.all_scores]
        for lesson in self.results.lessons:
            own = {one.student: one.submission for one in scores if one.lesson == lesson}
            for student, page in page_names(list(own)).items():
                files[f"{ANSWERS}/{lesson}/{PurePosixPath(page).stem}.py"] = own[student]
        return files

    def _may_write(self) -> list[str]:
        lessons = map(self.results.config.lesson, self.results.lessons)
        pages = [
            page_of(lesson.name, q.name) for lesson in lessons for q in lesson.written if q.points
        ]
        return [*self._answer_files(), *pages]

    def _notebooks(self) -> Iterator[tuple[Submission, str, list[Cell], dict[str, bytes]]]:
        for s in self.plan.to_grade:
            try:
                with JUDGING:
                    work = self.record.copy_of(s) if s.copy else self._unchanged(s)
                    self.code[s] = own_code(work.cells, self.results.config.lesson(s.lesson))
            except (ValueError, OSError) as error:
                cause = "it changed while the class was graded, and has no grade yet"
                self.failures.add(f"{s.path}: {cause}: {error}")
            else:
                yield s, s.lesson, work.cells, work.helpers

    def _save_if_due(self) -> None:
        if not self.is_saved and time.monotonic() > self.next_save:
            self._save()

    def _save(self) -> None:
        started = time.thread_time()
        self.record.save_parts()
        for student in self.changed:
            self._write_page(student)
        self.changed.clear()
        self.record.save()
        for name, text in tables(self.results).items():
            self.folder.write(name, text)
            self.folder.write(FOR_EXCEL[name], BOM + text)
        page = report_page(self.plan, self.links, self.upload, self.returns, self.sandbox)
        self.folder.write(REPORT, page)
        self.is_saved = True
        self.next_save = time.monotonic() + (time.thread_time() - started) / SHARE_FOR_SAVING

    def _write_page(self, student: Student) -> None:
        name = self.pages[student]
        scores = list(self.results.scores.get(student, {}).values())
        files = self.results.by_student.get(student, [])
        page = feedback_page(self.results, student, scores, files)
        if student not in self.links or self.record.pages.get(name) != digest(page):
            self.folder.write(name, page)
        if name not in self.folder.blocked:
            self.links[student], self.record.pages[name] = name, digest(page)


@contextmanager
def _ending_as_interruption() -> Iterator[None]:
    """Being told to end, as by a closed terminal, is an interruption like Ctrl-C."""
    with ExitStack() as stack:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield
