import linecache
import os
from contextlib import suppress
from functools import cache
from itertools import takewhile

import nbformat
import pytest

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe.course.notebooks import CHECK, about


def prepare(lesson):
    """Fetch what a lesson needs, or skip where the network is not there to fetch it from."""
    try:
        if lesson in lesson_names():
            load_lesson(lesson).prepare()
    except OSError as error:
        if os.environ.get("JBPE_REQUIRE_HUB"):
            raise
        pytest.skip(f"{lesson} needs files that could not be fetched: {error}")


def read(folder, lesson):
    return nbformat.read(MATERIAL / folder / f"{lesson}.ipynb", as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def role(cell):
    return about(cell).get("role")


def asked(notebook):
    """Each question of a lesson, its guesses by name, and its other cells up to the last fold."""
    for at, question in enumerate(notebook.cells):
        if role(question) == "predict":
            after = notebook.cells[at + 1 :]
            run = list(takewhile(lambda cell: role(cell) in ("guess", "reveal", "fold"), after))
            guesses = {about(cell)["name"]: cell for cell in run if role(cell) == "guess"}
            yield question, guesses, [cell for cell in run if role(cell) != "guess"]


def sources(folder, lesson):
    return [cell.source for cell in code_cells(read(folder, lesson))]


def run_cell(source, namespace):
    """As IPython does, keep the source where `inspect` finds it."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = 0, None, source.splitlines(True), name
    exec(compile(source, name, "exec"), namespace)
    return namespace


@cache
def questions_of_the_kernel(path):
    """Code that tests a lesson's predictions, by the id of the last cell before their fold."""
    found = {}
    for _, guesses, cells in asked(nbformat.read(path, as_version=4)):
        ran = [*guesses.values(), *takewhile(lambda cell: role(cell) != "fold", cells)]
        for name in guesses:
            if computed := load_lesson(path.stem).prediction(name).computed:
                lesson = f"__import__('jbpe.course').course.catalog.load_lesson({path.stem!r})"
                test = f"assert {lesson}.prediction({name!r}).is_right(_got := ({computed})), _got"
                found.setdefault(ran[-1].id, []).append(test)
    return found


@cache
def answers(folder, lesson):
    """What a notebook defines, leaving out its checks and the cells that are only for play."""
    namespace = {"__name__": "__main__"}
    for source in sources(folder, lesson):
        if not CHECK.fullmatch(source) and not source.startswith("# Try it"):
            with suppress(NotImplementedError):
                run_cell(source, namespace)
    return namespace
