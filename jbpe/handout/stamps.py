"""An exercise notebook says which settings built it, so that a grader with others can tell."""

from collections.abc import Iterator

from jbpe.course.catalog import load_lesson
from jbpe.course.config import Config
from jbpe.course.exercise import Exercise
from jbpe.course.notebooks import Notebook

KEY = "jbpe_settings"


def stamp_for(config: Config, lesson: str) -> str:
    """How `config` makes the lesson's grade differ from the course's own: "" if it does not.

    It reads like "count_triples: added, 2 points; merge: 5 points". The students' copy of
    `course.toml` gives the same stamp as the instructor's.
    """
    changed = {
        name: ", ".join(_differences(config, lesson, name))
        for name in config.changes.get(lesson, {})
    }
    for name, settings in config.withheld.get(lesson, {}).items():
        changed[name] = f"added, {_points(settings.get('points', 0))}"
    return "; ".join(f"{name}: {words}" for name, words in sorted(changed.items()) if words)


def stamp_in(notebook: Notebook) -> str | None:
    for part in [notebook, *notebook["cells"]]:
        if isinstance(stamp := part["metadata"].get(KEY), str):
            return stamp
    return None


def stamped(notebook: Notebook, stamp: str) -> Notebook:
    """In its metadata and in its first cell's, since an editor may keep only one of them."""
    first, *rest = notebook["cells"]
    first = first | {"metadata": first["metadata"] | {KEY: stamp}}
    return notebook | {"metadata": notebook["metadata"] | {KEY: stamp}, "cells": [first, *rest]}


def _differences(config: Config, lesson: str, name: str) -> Iterator[str]:
    settings, task = config.changes[lesson][name], config.lesson(lesson).task(name)
    is_added = "file" in settings or "question" in settings
    ours = None if is_added else load_lesson(lesson).task(name)
    if is_added:
        yield "added"
    if ours is None or task.points != ours.points:
        yield _points(task.points)
    if isinstance(task, Exercise) and task.target and not settings.get("private"):
        usual = ours.target if isinstance(ours, Exercise) else None
        if task.target != usual:
            yield f"threshold {float(task.target.limit)}"


def _points(points: float) -> str:
    return "1 point" if points == 1 else f"{points:.12g} points"
