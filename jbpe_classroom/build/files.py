"""The committed notebooks, as the lessons' source gives them."""

from collections.abc import Callable, Iterator
from pathlib import Path

import nbformat

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import lesson_names
from jbpe.course.notebooks import Notebook, parsed, written
from jbpe_classroom.build.cells import notebooks_of
from jbpe_classroom.build.running import add_results, has_same_code
from jbpe_classroom.handout.navigation import START_PAGE, start_page

Run = Callable[[Notebook], Notebook]


def built(lessons: list[str], run: Run, afresh: bool = False) -> Iterator[tuple[Path, bytes]]:
    """Each path with its content. Unless `afresh`, only a notebook with new code is `run`."""
    yield MATERIAL / START_PAGE, _content(start_page(lesson_names()))
    for name in lessons:
        notebooks = notebooks_of(name, _stored(MATERIAL / "notebooks" / f"{name}.ipynb"))
        for folder in ("notebooks", "solutions"):
            results = _stored(MATERIAL / folder / f"{name}.ipynb")
            if afresh or not has_same_code(notebooks[folder], results):
                results = run(notebooks[folder])
            add_results(notebooks[folder], results)
        add_results(notebooks["exercises"], notebooks["solutions"])
        for folder, notebook in notebooks.items():
            yield MATERIAL / folder / f"{name}.ipynb", _content(notebook)


def _stored(path: Path) -> Notebook:
    """One that a merge has left damaged is simply made again."""
    try:
        return parsed(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {"cells": []}


def _content(notebook: Notebook) -> bytes:
    """nbformat checks it, and cuts its outputs into lines."""
    return f"{nbformat.writes(nbformat.reads(written(notebook).decode(), 4))}\n".encode()
