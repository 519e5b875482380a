"""Work out what a run will do, and refuse one that will not do, before anything is written."""

import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from jbpe.course.config import Config
from jbpe_classroom.grading.classroom import adjust, settings
from jbpe_classroom.grading.classroom.collect import collect, in_order
from jbpe_classroom.grading.classroom.doubts import built_otherwise, upload_doubts
from jbpe_classroom.grading.classroom.earlier import read_record
from jbpe_classroom.grading.classroom.folder import UPLOAD, Folder
from jbpe_classroom.grading.classroom.groups import read_groups
from jbpe_classroom.grading.classroom.intake import Intake
from jbpe_classroom.grading.classroom.latest import choose, make_good
from jbpe_classroom.grading.classroom.lessons_set import lessons_meant, set_with, take_lessons
from jbpe_classroom.grading.classroom.lms import Gradebook, column_key
from jbpe_classroom.grading.classroom.naming import name_all, require_their_worksheet, reunite
from jbpe_classroom.grading.classroom.record import Record
from jbpe_classroom.grading.classroom.results import Results
from jbpe_classroom.grading.classroom.roster import Roster
from jbpe_classroom.grading.classroom.scores import number
from jbpe_classroom.grading.classroom.senders import Known
from jbpe_classroom.grading.classroom.sheet import read_sheet
from jbpe_classroom.grading.classroom.students import Service, digest
from jbpe_classroom.grading.classroom.submission import State, Submission


@dataclass(frozen=True)
class Options:
    """Those of `jbpe grade`."""

    path: Path | None
    out: Path
    config: Config = field(default_factory=Config)
    lessons: list[str] = field(default_factory=list)
    gradebook: Path | None = None
    column: str | None = None
    update: bool = False
    overwrite: bool = False
    seed: int | None = None
    jobs: int | None = None
    sandbox: bool = True
    adjust: Sequence[Path] = ()
    groups: Path | None = None
    hide_names: bool | None = None
    choose: Sequence[str] = ()
    forget: Sequence[str] = ()


class Plan:
    def __init__(self, options: Options, stack: ExitStack) -> None:
        """A zip stays open until `stack` closes."""
        self.options, self.folder = options, Folder(options.out)
        self.folder.require_apart(options.path, options.gradebook, options.groups, *options.adjust)
        self.roster = Roster(read_sheet(options.gradebook)) if options.gradebook else None
        rows = adjust.read_files(options.adjust)
        self.record = record = self._earlier_record()
        told = options.lessons or self._lessons_changed_in_config()
        self.config = config = settings.followed(options.config, record)
        self.warnings = config.unfollowed(Path(), (options.path or options.out).parent)
        if options.hide_names is not None:
            record.hides_names = options.hide_names

        now, self.clutter = self._collect(told, stack)
        name_all(record, now, self.roster)
        for name in options.forget:
            self._forget(name)
        scores = Results(record, config, []).all_scores
        self.before = {(one.student.alias, one.lesson): number(one.points) for one in scores}
        """The grades that the folder held. A namesake changes a name, and not an alias."""
        self.lessons = told or lessons_meant(
            record, now, adjust.lessons_named(rows), config.lessons
        )
        """Those that were set, or none if that is in doubt."""
        self.intake = self._take_in(now)
        if self.roster:
            own = [s for s in record.submissions if s.is_for(self.lessons)]
            require_their_worksheet(own, self.roster)
        if self.lessons:
            take_lessons(self.intake, self.lessons, is_guessed=not (told or config.lessons))
        assigned = self._assigned(now)
        self._take_groups(self.lessons or assigned)
        for name in options.choose:
            choose(name, record, self.warnings)
        self.seed = seed = self._seed()
        self.to_grade = self.intake.to_grade(seed, is_new_seed=record.seed not in (None, seed))
        record.seed = seed
        self.warnings += self.intake.warnings

        record.submissions = in_order(record.submissions)
        self.results = Results(record, config, assigned)
        for files in self.results.by_student.values():
            make_good(files, self.lessons)
        self.taken = adjust.adjusted(rows, self.results, self.lessons, self.roster)
        record.adjustments += self.taken.new
        self.results.forget_scores()
        effect = f"no {UPLOAD} is written" if self.roster else "so are the totals"
        doubts = list(upload_doubts(self.results, self.lessons, self.intake.now))
        self.warnings += [f"{what} in doubt, and {effect}: {why}" for what, why in doubts]
        if self.to_grade and options.config.path:
            for fact in built_otherwise(self.results, has_settings=True):
                self.warnings.append(f"{fact} If you have changed that since, all is well.")
        self.gradebook = None if doubts else self._gradebook()

    def _earlier_record(self) -> Record:
        try:
            return read_record(self.options.out)
        except LookupError as error:
            if self.options.update:
                raise ValueError(f"there is nothing to --update: {error}") from None
            return Record(self.options.out)

    def _lessons_changed_in_config(self) -> list[str]:
        """A term's file comes to list more lessons, and that must not change an earlier week's."""
        copy = self.record.place(self.record.config)
        if self.options.update or not self.options.config.lessons or not copy.is_file():
            return []
        kept = self.record.lessons_set
        return self.options.config.lessons if kept == [Config.read(copy).lessons] else []

    def _collect(self, told: list[str], stack: ExitStack) -> tuple[list[Submission], int]:
        if not self.options.path:
            return [], 0
        students = [one for s in self.record.submissions for one in (s.origin, s.student)]
        known = Known(students + (self.roster.students if self.roster else []), bool(self.roster))
        lessons = told or {*self.config.lessons, *self.record.lessons}
        return collect(self.options.path, self.config, stack, self.options.out, lessons, known)

    def _forget(self, name: str) -> None:
        """For files that came under a wrong name, or into the wrong folder."""
        submissions = self.record.submissions
        theirs = [s for s in submissions if name in (s.student.name, s.student.label)]
        if not theirs:
            self.warnings.append(f"`--forget`: gradebook.csv has no student {name!r}.")
        self.record.submissions = [s for s in submissions if s not in theirs]

    def _assigned(self, now: list[Submission]) -> list[str]:
        """In doubt, all that anyone attempted: a total must not flatter those who skipped one."""
        tried = [s.lesson for s in (*self.record.submissions, *now) if s.counts and s.is_attempted]
        return sorted({*(self.lessons or tried), *self.record.lessons})

    def _take_in(self, now: list[Submission]) -> Intake:
        lessons = self.lessons or self._assigned(now)
        for s in now:
            s.came_with = lessons
            if s.is_version and s.lesson not in lessons:
                if s.is_spare or not (self.lessons or s.counts):
                    s.set_aside(State.SKIPPED, f"it is blank, and {s.lesson} was not set")
                elif self.lessons:
                    s.skip()
        lessons = sorted({*lessons, *(s.lesson for s in now if s.is_version)})
        intake = Intake(self.record, self.config, now, lessons, self.options.update)
        if intake.absent and not self.options.update:
            raise ValueError(
                f"{self.options.out} holds the results of students who are not in "
                f"{self.options.path}, such as {intake.absent[0].name}. Add --update to keep them, "
                "or give another assignment an --out of its own"
            )
        return intake

    def _seed(self) -> int:
        for seed in self.options.seed, self.record.seed:
            if seed is not None:
                return seed
        return secrets.randbelow(10**9)

    def _take_groups(self, lessons: list[str]) -> None:
        """A file's groups replace the kept ones of these lessons, unless it is an old file."""
        record, path = self.record, self.options.groups
        if path:
            origins = {s.origin: s.student for s in record.submissions if s.is_for(lessons)}
            groups = read_groups(path, lessons, origins, self.roster)
            facts = [[lesson, digest(repr(path.read_bytes()))] for lesson in lessons]
            latest = {one[0]: one[1] for one in record.group_files}
            if all(one in record.group_files and latest[one[0]] != one[1] for one in facts):
                self.warnings.append(f"{path} is passed over: a later file has replaced it.")
            else:
                record.group_files += [one for one in facts if latest.get(one[0]) != one[1]]
                record.groups = [g for g in record.groups if g.lesson not in lessons] + groups
                idle = {g.name for g in groups if not any(map(g.includes, origins.values()))}
                if idle:
                    self.warnings.append(f"No hand-in was found for {', '.join(sorted(idle))}.")
        reunite(record)

    def _gradebook(self) -> Gradebook | None:
        options, record = self.options, self.record
        if not self.roster:
            return None
        filled = [one for one in record.assignments if one.column]
        try:
            book = Gradebook(self.roster, self.lessons, options.column, filled)
        except LookupError as error:
            raise ValueError(f"{options.gradebook}: {error}") from None
        own = [one for one in record.assignments if one.lessons == self.lessons]
        columns = {column_key(one.column): one.column for one in own if "(" in one.column}
        is_other = columns and column_key(book.title) not in columns
        if is_other and self.roster.sheet.service is Service.CANVAS and not options.column:
            raise ValueError(
                f'{options.gradebook}: these grades went to "{max(columns.values())}" before. '
                "Export it again with that assignment, or name a column with --column"
            )
        left_out = {*book.left_out, *set_with(record, self.lessons)} - {*self.lessons}
        if options.update and left_out:
            self.warnings.append(
                f'No {UPLOAD} is written: "{book.title}" was last filled with '
                f"{', '.join(sorted(left_out))}, which this run leaves out. For a regrade, give no "
                "`--lesson`. For a new assignment, name its `--column`."
            )
            return None
        is_vouched_for = options.column or options.overwrite or book.replaced
        if not is_vouched_for and book.is_mostly_filled(self.results):
            self.warnings.append(
                f'No {UPLOAD} is written: "{book.title}" has grades for most of these students, '
                "and may be another assignment's. Export afresh, or confirm it with `--column`."
            )
            return None
        others = [one for one in record.assignments if one not in (*own, *book.replaced)]
        record.assignments = [*others, book.assignment]
        return book
