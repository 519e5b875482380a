"""The list of lessons. Each is imported on demand, because the later ones load JAX."""

import pkgutil
from importlib import import_module

from jbpe.course import lessons
from jbpe.course.exercise import Lesson


def lesson_names() -> list[str]:
    """In order. The module `l02_counting_pairs` declares the lesson `02_counting_pairs`."""
    modules = [module.name for module in pkgutil.iter_modules(lessons.__path__)]
    return sorted(name[1:] for name in modules if name[0] == "l" and name[1:3].isdigit())


def load_lesson(name: str) -> Lesson:
    if name not in lesson_names():
        raise ValueError(f"there is no lesson {name!r}. There are: {', '.join(lesson_names())}")
    return import_module(f"{lessons.__name__}.l{name}").LESSON
