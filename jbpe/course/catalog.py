"""The list of lessons. Each is loaded on demand, because the later ones load JAX."""

from functools import cache
from types import ModuleType
from typing import TypeVar

from jbpe._support.paths import LESSONS
from jbpe.course.exercise import Exercise, Lesson, Task, Written
from jbpe.course.prediction import Prediction
from jbpe.course.source import for_checker

Kind = TypeVar("Kind")


def lesson_names() -> list[str]:
    """In order. The folder `l02_counting_pairs` holds the lesson `02_counting_pairs`."""
    return sorted(path.parent.name[1:] for path in LESSONS.glob("l[0-9][0-9]_*/exercises.py"))


def find_lesson(wanted: str) -> str:
    """The full name of a lesson, from that name, its number or its words.

    >>> find_lesson("2"), find_lesson("counting_pairs")
    ('02_counting_pairs', '02_counting_pairs')
    """
    for name in lesson_names():
        if wanted.zfill(2) in (name, name[:2], name[3:]):
            return name
    raise ValueError(f"there is no lesson {wanted!r}. There are: {', '.join(lesson_names())}")


def load_lesson(name: str) -> Lesson:
    return _lesson(find_lesson(name))


@cache
def _lesson(name: str) -> Lesson:
    lesson, exercises = declarations(name, "lesson"), declarations(name, "exercises")
    return Lesson(
        name,
        lesson.TITLE,
        _every(Exercise, exercises),
        prepare=getattr(exercises, "prepare", Lesson.prepare),
        written=_every(Written, exercises),
        predictions=_every(Prediction, lesson),
    )


@cache
def declarations(name: str, part: str) -> ModuleType:
    """What the checker's cells define in a lesson's `part`, which is "lesson" or "exercises"."""
    path = LESSONS / f"l{name}" / f"{part}.py"
    # Under this name it is the project's own code, which an answer must not call.
    module = ModuleType(f"jbpe.course.lessons.l{name}.{part}")
    module.__file__ = str(path)
    exec(compile(for_checker(path.read_text(encoding="utf-8")), path, "exec"), vars(module))
    for variable, value in vars(module).items():
        if isinstance(value, Task | Prediction) and not value.name:
            object.__setattr__(value, "name", variable.lower())
    return module


def _every(kind: type[Kind], module: ModuleType) -> list[Kind]:
    return [value for value in vars(module).values() if isinstance(value, kind)]
