"""The options `--quick` and `--lesson`. Neither has a list of tests.

A test belongs to a lesson if it is a cell of that lesson's notebook, if its file is named for the
lesson, or if a parameter is the lesson's name or notebook. One called `lesson` may be its number.

A test is slow if it is marked so, or is a notebook's cell. Mark what takes a second or more, with
its fixtures and all its cases, unless it is the only test to reach some part of the product. What
takes ten seconds is slow even then.
"""

from pathlib import PurePath

import pytest

from jbpe.course.catalog import find_lesson, lesson_names

SAMPLE = "02_counting_pairs"
"""The lesson whose slow tests `--quick` runs too."""


def pytest_addoption(parser):
    group = parser.getgroup("jbpe")
    group.addoption("--quick", action="store_true", help="leave out most of the slow tests")
    group.addoption(
        "--lesson",
        action="append",
        dest="lessons",
        help="test only this lesson, given by its number or name; may be repeated",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", f"slow: --quick runs it only for {SAMPLE}")
    if config.option.lessons:
        try:
            config.option.lessons = [find_lesson(wanted) for wanted in config.option.lessons]
        except ValueError as error:
            raise pytest.UsageError(f"--lesson: {error}") from None


def pytest_collection_modifyitems(config, items):
    names, kept, left_out = lesson_names(), [], []
    for item in items:
        if is_wanted(item, lessons_of(item, names), config.option):
            kept.append(item)
        else:
            left_out.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


def is_wanted(item, lessons, option):
    if option.lessons and lessons.isdisjoint(option.lessons):
        return False
    if option.quick and (item.path.suffix == ".ipynb" or item.get_closest_marker("slow")):
        return SAMPLE in lessons
    return True


def lessons_of(item, names):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    said = {value for value in parameters.values() if isinstance(value, str)}
    said |= {path.stem for path in (item.path, *parameters.values()) if isinstance(path, PurePath)}
    return {
        name
        for name in names
        if name in said or f"test_{name[3:]}" in said or str(parameters.get("lesson")) == name[:2]
    }
