"""An instructor's changes to the course, in a TOML file with one table for each exercise.

    lessons = [2, 3]
    follow_through = true

    [02_counting_pairs.merge]
    points = 5

    [02_counting_pairs.count_triples]
    file = "triples.py"
    question = "Count each run of three neighbouring tokens."
    private = true

    [02_counting_pairs.why_tuples]
    question = "Why are the keys tuples, and not strings?"
    rubric = ["Joining two tokens forgets where they were cut."]
    points = 2

The grader is told which file to use. A notebook finds it by its name, `course.toml`.
"""

import difflib
import keyword
import linecache
import math
import os
import sys
import tomllib
import traceback
from ast import literal_eval
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from jbpe._support.paths import MATERIAL
from jbpe._support.wording import prefixed
from jbpe.course.catalog import find_lesson, lesson_names, load_lesson
from jbpe.course.exercise import Exercise, Lesson, Written
from jbpe.course.verdict import expected
from jbpe.text_files import read_text

FILE_NAME = "course.toml"
VERSION = 1
SETTINGS = ("points", "threshold", "file", "question", "rubric", "private")
GENERAL = ("lessons", "follow_through")
"""The settings of the whole course, which stand above the first heading."""
WITHHELD = "withheld"
ADDED = "jbpe.course.added"
"""In this package a file is the project's own code, which an answer must not call."""
TO_ADD = ' To add one, give file = "NAME.py", or question = "..." for an answer in words.'


@dataclass(frozen=True)
class Config:
    """The course as one instructor teaches it. `Config()` changes nothing."""

    path: Path | None = None
    changes: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """The settings, by lesson and exercise."""
    lessons: list[str] = field(default_factory=list)
    """The lessons that were set, if the file names them."""
    follow_through: bool = False
    """Whether the grader gives its points to an answer that is right, given right earlier ones."""
    withheld: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    """In the students' copy of the file, the points of each private exercise, like `changes`."""
    _lessons: dict[str, Lesson] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Config":
        text = read_text(path)
        with prefixed(str(path)):
            changes = tomllib.loads(text)
            lessons = _lessons_set(changes.pop("lessons")) if "lessons" in changes else []
            if type(follows := changes.pop("follow_through", False)) is not bool:
                raise ValueError(f"follow_through is {follows!r}; it must be true or false")
            if type(withheld := changes.pop(WITHHELD, {})) is not dict:
                raise ValueError(f"`{WITHHELD}` is for `jbpe handout` to write")
            _validate(withheld)
            _validate(changes)
        return cls(Path(path).resolve(), changes, lessons, follows, withheld)

    @classmethod
    def near(cls, folder: Path) -> "Config":
        """What a notebook in `folder` follows: the `course.toml` beside it, or one folder up."""
        candidates = [place / FILE_NAME for place in (folder, folder.resolve().parent)]
        found = next(filter(Path.is_file, candidates), None)
        return cls.read(found) if found else cls.handed_out()

    @classmethod
    def handed_out(cls) -> "Config":
        """The `course.toml` that came with the course's own exercises, if one did."""
        path = MATERIAL / "exercises" / FILE_NAME
        return cls.read(path) if path.is_file() else cls()

    def lesson(self, name: str) -> Lesson:
        if name not in self._lessons:
            lesson = load_lesson(name)
            exercises = {exercise.name: exercise for exercise in lesson.exercises}
            written = {question.name: question for question in lesson.written}
            for key, settings in self.changes.get(name, {}).items():
                with prefixed(f"{self.path}: [{name}.{key}]"):
                    if "file" in settings:
                        file = self.locate(settings["file"])
                        exercises[key] = declared_in(file, read_text(file), key)
                        written.pop(key, None)
                    elif settings.get("private"):
                        raise ValueError('only an exercise with a file = "NAME.py" can be private')
                    if key in exercises:
                        exercises[key] = _changed(exercises[key], settings)
                    elif "question" in settings:
                        written[key] = _asked(_added_question(key, settings), settings)
                    else:
                        _require(key, [*exercises, *written], "exercise", TO_ADD)
                        written[key] = _asked(written[key], settings)
            for key in self.withheld.get(name, {}):  # It may have taken the place of one of ours.
                exercises.pop(key, None)
                written.pop(key, None)
            self._lessons[name] = replace(
                lesson, exercises=list(exercises.values()), written=list(written.values())
            )
        return self._lessons[name]

    def __str__(self) -> str:
        return str(self.path or f"the course's own, with no {FILE_NAME}")

    def unfollowed(self, *folders: Path) -> list[str]:
        """A warning for each other `course.toml` in the course's folder, or in one of `folders`.

        They are compared and never obeyed, because such a file can name Python files to run.
        """
        places = ("", "exercises", "work", "work/exercises")
        found = {
            (f / place / FILE_NAME).resolve() for f in (MATERIAL, *folders) for place in places
        }
        own = self.path.read_bytes().split() if self.path else []
        return [
            f"This run does not follow {path}. If your students do, give that file as `--config`."
            for path in sorted(filter(os.path.isfile, found))
            if not os.access(path, os.R_OK) or path.read_bytes().split() != own
        ]

    def require_whole(self) -> None:
        """To grade by the students' copy would leave out the private exercises."""
        if names := [name for lesson in self.withheld.values() for name in lesson]:
            raise ValueError(
                f"{self.path} is the students' copy, which lacks {', '.join(names)}: "
                "give the file that the hand-out was built from"
            )

    def files(self) -> list[str]:
        """The instructor's own Python files, as the TOML file spells them."""
        tables = [table for lesson in self.changes.values() for table in lesson.values()]
        return sorted({table["file"] for table in tables if "file" in table})

    def added(self, lesson: str) -> dict[str, Path]:
        """The exercises that the instructor has written, each with its file."""
        tables = self.changes.get(lesson, {})
        return {name: self.locate(t["file"]) for name, t in tables.items() if "file" in t}

    def private_files(self) -> dict[Path, str]:
        """Each that must not reach a student's code, with the private exercise in it."""
        return {
            file.resolve(): name
            for lesson, tables in self.changes.items()
            for name, file in self.added(lesson).items()
            if tables[name].get("private")
        }

    def public_files(self, lesson: str) -> dict[str, Path]:
        """By exercise, the added files that students may read."""
        private = self.private_files()
        return {n: file for n, file in self.added(lesson).items() if file.resolve() not in private}

    def private(self, lesson: str) -> set[str]:
        """The other added exercises."""
        return self.added(lesson).keys() - self.public_files(lesson).keys()

    def locate(self, file: str) -> Path:
        return (self.path or Path()).parent / file


def lesson_in(settings: Path | None, name: str) -> Lesson:
    """For another process, which gets no `Config`."""
    config = Config.read(settings) if settings else Config()
    return config.lesson(name)


def _lessons_set(given: Any) -> list[str]:
    """
    >>> _lessons_set([4, "02", "counting_pairs"])
    ['02_counting_pairs', '04_bytes']
    """
    if not given or type(given) is not list:
        raise ValueError(f"lessons is {given!r}; it must be a list such as [3, 4]")
    with prefixed("lessons"):
        return sorted({find_lesson(str(lesson)) for lesson in given})


def _validate(changes: dict[str, Any]) -> None:
    if (version := changes.pop("version", VERSION)) != VERSION:
        raise ValueError(f"it has version {version!r}, and this jbpe reads version {VERSION}")
    for lesson, exercises in changes.items():
        _require(lesson, [*lesson_names(), *GENERAL], "lesson")
        if not isinstance(exercises, dict) or not all(type(t) is dict for t in exercises.values()):
            raise ValueError(f"settings belong under a heading such as [{lesson}.EXERCISE]")
        for name, settings in exercises.items():
            for key, value in settings.items():
                if key in GENERAL:
                    raise ValueError(f"the line `{key} = ...` belongs above the first heading")
                _require(key, SETTINGS, "setting")
                if key == "file":
                    path = Path(str(value))
                    valid = path.suffix == ".py" and not path.anchor and ".." not in path.parts
                    wanted = "a .py file in or below this file's folder"
                elif key == "question":
                    valid, wanted = _is_text(value), "some text, in quotes"
                elif key == "private":
                    valid, wanted = type(value) is bool, "true or false"
                elif key == "rubric":
                    valid = all(map(_is_text, value if type(value) is list else [value]))
                    wanted = 'a list of what a good answer says, such as ["This.", "That."]'
                else:
                    valid = type(value) in (int, float) and 0 <= value < math.inf
                    wanted = "a number, 0 or more, without quotes"
                if not valid:
                    raise ValueError(f"[{lesson}.{name}]: {key} is {value!r}; it must be {wanted}")


def _is_text(value: Any) -> bool:
    return type(value) is str and bool(value.strip())


def _require(name: str, known: Collection[str], kind: str, advice: str = "") -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        help_ = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}."
        raise ValueError(f"there is no {kind} {name!r}. {help_}{advice}")


def _changed(exercise: Exercise, settings: dict[str, Any]) -> Exercise:
    if in_words := settings.keys() & ({"rubric"} if "file" in settings else {"question", "rubric"}):
        raise ValueError(f"a program grades this exercise, so it has no {min(in_words)}")
    target = exercise.target
    if "threshold" in settings:
        if target is None:
            raise ValueError("this exercise has no threshold")
        target = replace(target, limit=settings["threshold"])
    return replace(exercise, points=settings.get("points", exercise.points), target=target)


def _added_question(name: str, settings: dict[str, Any]) -> Written:
    """It has nothing of a question of ours that it replaces: that rubric would not fit."""
    if not name.isidentifier() or keyword.iskeyword(name) or name in ("check", "hint", "trace"):
        raise ValueError("the answer is a Python variable of this name: choose one like why_ties")
    if "points" not in settings:
        raise ValueError("give the question its points, or points = 0 to make it practice")
    return Written(name=name, question=settings["question"].strip(), rubric=[])


def _asked(question: Written, settings: dict[str, Any]) -> Written:
    if "threshold" in settings:
        raise ValueError("a written question has no threshold")
    rubric = settings.get("rubric", question.rubric)
    if isinstance(rubric, str):
        rubric = [line.strip() for line in rubric.splitlines() if line.strip()]
    return replace(question, points=settings.get("points", question.points), rubric=rubric)


def declared_in(file: Path, source: str, name: str) -> Exercise:
    """The exercise called `name` in `source`, which is the text of `file`."""
    module = ModuleType(f"{ADDED}.{file.stem}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    linecache.cache[str(file)] = 0, None, source.splitlines(True), str(file)  # For `edit` to read.
    try:
        exec(compile(source, file, "exec"), vars(module))
        found = [e for e in vars(module).values() if isinstance(e, Exercise) and e.name == name]
        inputs = found[0].inputs() if found else []
        for allowed in found[0].may_call if found else []:
            if allowed.startswith("jbpe."):  # A name that is not there would cost points quietly.
                resolve_name(allowed)
        # A slip in the reference or the judge must show now, and not as a class of zeros.
        for one in inputs if _are_arguments(inputs) else []:
            right = expected(found[0], one)
            if found[0].judge:
                found[0].judge(right, *one)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)]
        where = f"{file.name}, line {frames[-1].lineno}" if frames else file.name
        raise ValueError(f"{where}: {type(error).__name__}: {error}") from None
    if not found:
        raise ValueError(f'{file.name} has no `Exercise(name="{name}", ...)` in a variable')
    if not _are_arguments(inputs):
        raise ValueError(
            "`examples` and `cases` must give at least one input, each a tuple of arguments made "
            'of Python literals, such as (["a", "b"],)'
        )
    return found[0]


def _are_arguments(inputs: list[Any]) -> bool:
    try:
        return {type(one) for one in literal_eval(repr(inputs))} == {tuple}
    except (ValueError, SyntaxError):
        return False
