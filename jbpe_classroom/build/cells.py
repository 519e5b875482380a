"""From a lesson's two source files to its three notebooks, with no kernel."""

import re
from collections.abc import Iterator

import jupytext

from jbpe._support.paths import LESSONS
from jbpe.course.catalog import declarations, lesson_names, load_lesson
from jbpe.course.exercise import Lesson, Written
from jbpe.course.notebooks import (
    SETUP,
    SOLUTION_MARKER,
    Cell,
    Notebook,
    about,
    code,
    described,
    digest,
    is_code,
    markdown,
    notebook_of,
    tags,
)
from jbpe.course.source import declared_in
from jbpe_classroom.build.figures import figure_cell
from jbpe_classroom.handout.tailoring import blank, check_cell, with_numbers

SOLUTION = re.compile(rf"^([ \t]*){SOLUTION_MARKER}\n.*?### END SOLUTION[ \t]*$", re.M | re.S)
BLANK = r"\1# YOUR CODE HERE\n\1raise NotImplementedError"
PLACEHOLDER = re.compile(r"\{\{(title|threshold) .*?\}\}")
LINK = re.compile(r"\[([^\]]+)\]\((?:\.\./\w+/)?(\d\d_\w+)\.ipynb(?:#[^)]*)?\)(\**)")
"""Markdown's, to a lesson or its exercises, with any stars that close behind it."""
COMPARED, NOT_COMPARED = "nbval-check-output", "nbval-ignore-output"

ROLES = {
    "lesson": ("checker", "figure", "predict", "fold"),
    "exercises": ("checker", "setup", "given", "practice", "statement", "reference", "solution"),
}
"""The titles that the cells of each source file may have."""


def notebooks_of(name: str, stored: Notebook | None = None) -> dict[str, Notebook]:
    """By folder. `ValueError` says what is amiss in the source.

    `stored` is the lesson as it was last built, whose figures need not be painted again.
    """
    lesson = load_lesson(name)
    taught = [_filled(cell, lesson) for cell in _lesson_cells(lesson, stored or {"cells": []})]
    solved = [_filled(cell, lesson) for cell in _exercise_cells(lesson)]
    unsolved = [_blanked(cell, lesson) for cell in solved]
    # A solution's cells have the ids of the exercise's, which do not depend on the answers.
    solved = [{"id": digest(b["source"])} | cell for cell, b in zip(solved, unsolved, strict=True)]
    facts = {"lesson": name, "title": lesson.title}
    return {
        "notebooks": notebook_of(taught, kind="lesson", **facts),
        "solutions": notebook_of(solved, kind="exercises", **facts),
        "exercises": notebook_of(unsolved, kind="exercises", **facts),
    }


def _lesson_cells(lesson: Lesson, stored: Notebook) -> list[Cell]:
    cells = []
    for role, cell in _read(lesson, "lesson"):
        if role == "checker":
            cells += [_guess(lesson, name) for name in declared_in(cell["source"])]
        elif role == "figure":
            cells.append(figure_cell(lesson.name, cell["source"].strip('"'), stored))
        elif role:
            cells.append(described(cell, role=role))
        else:
            cells.append(cell)
    for cell in _reveals(cells):
        described(cell, role="reveal")
    for cell in filter(is_code, cells):
        if NOT_COMPARED not in tags(cell):
            cell["metadata"]["tags"] = [*tags(cell), COMPARED]
    return cells


def _guess(lesson: Lesson, name: str) -> Cell:
    prediction = lesson.prediction(name)
    gap = '"..."' if isinstance(prediction.answer, str) else "..."
    cell = code(f'guess("{name}", {gap})  # {prediction.wanted}')
    return described(cell, role="guess", name=name)


def _reveals(cells: list[Cell]) -> Iterator[Cell]:
    """The code that answers a question: from there to its last fold, with no open text between."""
    is_asking = False
    waiting: list[Cell] = []
    for cell in cells:
        role = about(cell).get("role")
        if role == "fold":
            yield from waiting
            waiting = []
        elif not is_code(cell):
            is_asking, waiting = role == "predict", []
        elif is_asking and role != "guess":
            waiting.append(cell)


def _exercise_cells(lesson: Lesson) -> list[Cell]:
    cells: list[Cell] = []
    parts: dict[str, Cell] = {}
    number = 0
    for role, cell in _read(lesson, "exercises"):
        if role == "checker":
            for name in declared_in(cell["source"]):
                number += 1
                cells.append(_close_exercise(lesson, name, number, parts, tags(cell)))
                parts = {}
        elif role == "given":
            cells[-1]["source"] += f"\n\n\n{cell['source']}"
        else:
            cells.append(cell)
        if role == "setup":
            described(cell, role="setup")["metadata"]["tags"] = [SETUP, *tags(cell)]
        elif role == "practice":
            described(cell, role=role)
        elif role == "statement":
            parts["statement"] = cell
        elif role in ("reference", "solution"):
            parts["answer"] = cell
    if parts:
        raise ValueError(f"{lesson.name}: no `Exercise` or `Written` follows the last statement")
    return cells


def _close_exercise(
    lesson: Lesson, name: str, number: int, parts: dict[str, Cell], check_tags: list[str]
) -> Cell:
    """Describe the statement and the answer that came before a declaration. Returns its check."""
    if len(parts) < 2 or not SOLUTION.search(parts["answer"]["source"]):
        raise ValueError(
            f"{lesson.name}: before `{name}` is declared there must be a `statement` cell, and a "
            f"`reference` or `solution` cell with `{SOLUTION_MARKER}` and its end"
        )
    task, statement, answer = lesson.task(name), parts["statement"], parts["answer"]
    heading = statement["source"].split("\n")[0].removeprefix("## ")
    described(statement, role="statement", name=name, heading=f"## {number}. {heading}")
    if isinstance(task, Written):
        statement["source"] += f"\n\n{task.question}"
    described(answer, role="answer", name=name)
    if answer["source"].startswith(SOLUTION_MARKER):
        answer["id"] = f"answer-{name}"
    check = check_cell(name)
    if check_tags:
        check["metadata"]["tags"] = check_tags
    return check


def _blanked(cell: Cell, lesson: Lesson) -> Cell:
    """The markers go round a function's body, or else round a whole value or function."""
    if about(cell).get("role") != "answer":
        if SOLUTION_MARKER in cell["source"]:
            raise ValueError(f"{lesson.name}: a solution is in no exercise: {cell['source']}")
        return cell
    if cell["source"].startswith(SOLUTION_MARKER):
        return cell | {"source": blank(lesson.task(about(cell)["name"]))}
    return cell | {"source": SOLUTION.sub(BLANK, cell["source"])}


def _filled(cell: Cell, lesson: Lesson) -> Cell:
    for name in lesson_names():
        title = declarations(name, "lesson").TITLE
        cell["source"] = cell["source"].replace(f"{{{{title {int(name[:2])}}}}}", title)
    if PLACEHOLDER.search(cell["source"]):
        if SOLUTION_MARKER in cell["source"]:  # The template would be handed out.
            raise ValueError(f"{lesson.name}: an answer's cell cannot give a threshold")
        described(cell, template=cell["source"])
    cell = with_numbers(cell, lesson)
    if unknown := PLACEHOLDER.search(cell["source"]):
        raise ValueError(f"{lesson.name}: there is no {unknown[0]}")
    links = [
        (link[2], link[0], f"{link[1]}{link[3]} (not in this hand-out)")
        for link in LINK.finditer(cell["source"])
        if link[2] != lesson.name
    ]
    if links and not is_code(cell):
        described(cell, links=links)
    return cell


def _read(lesson: Lesson, part: str) -> Iterator[tuple[str, Cell]]:
    """Each cell of a source file, after its role."""
    path = LESSONS / f"l{lesson.name}" / f"{part}.py"
    for read in jupytext.reads(path.read_text(encoding="utf-8"), fmt="py:percent").cells:
        role = read.metadata.get("title", "")
        if role and role not in ROLES[part]:
            known = ", ".join(ROLES[part])
            raise ValueError(f"{path}: no cell has the role {role!r}. There are: {known}")
        cell = code(read.source) if is_code(read) else markdown(read.source)
        if tags(read):
            cell["metadata"]["tags"] = tags(read)
        yield role, cell
