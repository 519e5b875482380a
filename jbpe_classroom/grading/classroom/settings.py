"""What a grade depends on besides the notebook, and the folder's copy of it."""

from functools import cache
from pathlib import Path

from jbpe._support.paths import LESSONS
from jbpe.course.config import Config
from jbpe.course.source import checks_text
from jbpe.text_files import read_text
from jbpe_classroom.grading.classroom.record import SETTINGS, Record
from jbpe_classroom.grading.classroom.scores import number
from jbpe_classroom.grading.classroom.students import digest
from jbpe_classroom.grading.classroom.submission import Submission


def followed(given: Config, record: Record) -> Config:
    """The settings of this run. Those that `--config` gives become the folder's."""
    if given.path:
        files = {
            name: given.locate(name).read_bytes() for name in [given.path.name, *given.files()]
        }
        place = SETTINGS + digest(repr(files))
        record.unsaved |= {f"{place}/{Path(n).as_posix()}": data for n, data in files.items()}
        record.config = f"{place}/{given.path.name}"
        return given
    if not record.config:
        return given
    if not (copy := record.place(record.config)).is_file():
        raise ValueError(
            f"{record.out} was graded by {copy.name}, and has no copy of it: give that file as "
            "--config once, and the folder will keep it"
        )
    return Config.read(copy)


def points_in(config: Config, name: str) -> dict[str, float]:
    """What each exercise, and each written question that has points, is worth."""
    lesson = config.lesson(name)
    tasks = [*lesson.exercises, *(question for question in lesson.written if question.points)]
    return {task.name: task.points for task in tasks}


def note_settings(s: Submission, config: Config, seed: int | None) -> None:
    """On a notebook that was just graded by them. Its marks have the points."""
    s.seed, s.follow_through, s.checks = seed, config.follow_through, checks_of(s.lesson)
    s.thresholds, s.declared_in = _thresholds(config, s.lesson), _declared_in(config, s.lesson)


def differences(s: Submission, config: Config) -> str:
    """How the settings that it was graded by differ from `config`, if they do."""
    then, now = {m.exercise: m.max_points for m in s.marks}, points_in(config, s.lesson)
    found = []

    def compare(what: str, old: str, new: str) -> None:
        if old != new:
            found.append(f"{what}: {old}, now {new}")

    for name in then | now:
        compare(f"points of {name}", number(then.get(name, 0)), number(now.get(name, 0)))
    limits = _thresholds(config, s.lesson)
    for name, limit in s.thresholds.items():
        compare(f"threshold of {name}", f"{limit:g}", f"{limits.get(name, limit):g}")
    compare("follow_through", str(s.follow_through).lower(), str(config.follow_through).lower())
    if s.checks:
        files = _declared_in(config, s.lesson)
        edited = [
            name for name in files | s.declared_in if files.get(name) != s.declared_in.get(name)
        ]
        found += [f"the file of {name} has changed" for name in edited]
    return "; ".join(found)


@cache
def checks_of(lesson: str) -> str:
    """It changes with a release in which the lesson's checks do."""
    return digest(checks_text(LESSONS, lesson))


def _thresholds(config: Config, lesson: str) -> dict[str, float]:
    return {e.name: e.target.limit for e in config.lesson(lesson).exercises if e.target}


def _declared_in(config: Config, lesson: str) -> dict[str, str]:
    """A digest of the file of each added exercise. Another editor's line ends change nothing."""
    return {name: _digest_of_file(file) for name, file in config.added(lesson).items()}


def _digest_of_file(path: Path) -> str:
    return digest("\n".join(read_text(path).strip().splitlines()))
