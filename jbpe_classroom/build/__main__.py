"""`python -m jbpe_classroom.build [LESSON...]` writes the committed notebooks."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import nbformat
import typer
from nbclient.exceptions import CellExecutionError

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import find_lesson, lesson_names
from jbpe.course.notebooks import Notebook, about, parsed, written
from jbpe_classroom.build.cells import notebooks_of
from jbpe_classroom.build.running import add_results, executed, has_same_code
from jbpe_classroom.handout.navigation import START_PAGE, start_page

Run = Callable[[Notebook], Notebook]


def build(
    lessons: Annotated[list[str] | None, typer.Argument(help="All, if none is named.")] = None,
    run: Annotated[bool, typer.Option("--run", help="Also run code that has not changed.")] = False,
) -> None:
    """Make the notebooks from lessons/. Only those whose code has changed are run."""
    try:
        names = [find_lesson(lesson) for lesson in lessons or lesson_names()]
        for path, content in built(names, _announced_run, afresh=run):
            if not path.exists() or path.read_bytes() != content:
                path.write_bytes(content)
                print(f"Wrote {path.relative_to(MATERIAL)}")
    except (ValueError, CellExecutionError) as error:
        raise SystemExit(str(error)) from None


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


def _announced_run(notebook: Notebook) -> Notebook:
    print("Running the {kind} of {lesson}".format_map(about(notebook)), flush=True)
    return executed(notebook)


if __name__ == "__main__":
    typer.run(build)
