"""The list of lessons. Each is imported on demand, because the later ones load JAX."""

import pkgutil
from importlib import import_module

from jbpe.course import lessons
from jbpe.course.exercise import Lesson


def lesson_names() -> list[str]:
    """In order. The module `l02_counting_pairs` declares the lesson `02_counting_pairs`."""
    modules = [module.name for module in pkgutil.iter_modules(lessons.__path__)]
    return sorted(name[1:] for name in modules if name[0] == "l" and name[1:3].isdigit())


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
    return import_module(f"{lessons.__name__}.l{find_lesson(name)}").LESSON
