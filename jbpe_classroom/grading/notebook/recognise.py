"""Tell which lessons a notebook answers from what is in it, without importing any lesson."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import lesson_names
from jbpe.course.notebooks import about, is_code, parsed
from jbpe.handout.carrying import DEFINITION
from jbpe_classroom.grading.notebook.cells import Cell, read_cells

SIGNATURE = re.compile(r"^def +\w+\(.*?\)", re.M)
OPENING = re.compile(r"\A# Exercises \d+:|^check, hint = exercises\(", re.M)
"""The title and the set-up cell of an exercise notebook."""

ENOUGH_LINES = 5
"""A notebook with this many of the lines that only one of ours has is a copy of that one."""


@dataclass(frozen=True)
class Handout:
    """An exercise notebook as the students got it."""

    setup: list[str]
    other_code: list[str]
    answers: list[str]
    practice: list[str]
    """Those of the answers that have no points."""
    text: str


@cache
def handout(lesson: str) -> Handout:
    cells = parsed((MATERIAL / "exercises" / f"{lesson}.ipynb").read_bytes())["cells"]
    code = list(filter(is_code, cells))
    facts = [about(cell) for cell in cells]
    return Handout(
        setup=[cell["source"] for cell in code if about(cell).get("role") == "setup"],
        other_code=[cell["source"] for cell in code if about(cell).get("role") != "setup"],
        answers=[fact["name"] for fact in facts if fact.get("role") == "check"],
        practice=[fact["name"] for fact in facts if fact.get("points") == 0],
        text="\n".join(cell["source"] for cell in cells),
    )


def by_lesson(cells: list[Cell], file_name: str = "") -> dict[str, list[Cell]]:
    """The cells to grade for each lesson in the notebook. `ValueError` says why there is none."""
    owners = _lessons_of(cells, file_name)
    if len(set(owners)) < 2:
        return {recognise(cells, file_name): cells}
    pairs = list(zip(cells, owners, strict=True))
    return {
        lesson: [replace(cell, is_own=owner == lesson) for cell, owner in pairs]
        for lesson in dict.fromkeys(owners)
    }


def _lessons_of(cells: list[Cell], file_name: str) -> list[str]:
    """The lesson of each cell. A stretch that tells none goes with the next, or with the last."""
    openings = [index for index, cell in enumerate(cells) if index and OPENING.search(cell.source)]
    owners: list[str] = []
    for start, end in pairwise([0, *openings, len(cells)]):
        with suppress(ValueError):
            # An opening alone is no evidence: it may have been pasted in by mistake.
            lesson = recognise(cells[start + 1 : end], file_name)
            owners += [lesson] * (end - len(owners))
    return owners + owners[-1:] * (len(cells) - len(owners))


def recognise(cells: list[Cell], file_name: str = "") -> str:
    """The lesson whose exercises these are. `ValueError` says what the notebook is instead."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    defined = {function or value for function, value in DEFINITION.findall(code)}
    owners = _owners()
    shared = Counter(owners[line] for line in _lines(c.source for c in cells) if line in owners)
    if shared:
        (folder, lesson), count = shared.most_common(1)[0]
        if folder == "notebooks" and count >= ENOUGH_LINES:
            if lesson in _handed_out() and defined.intersection(handout(lesson).answers):
                return lesson  # The student worked in the lesson itself.
            # Lesson 8 shows the answers to exercises 7, so a few of its lines prove nothing.
            has_answers = any(len(defined & {*handout(n).answers}) > 1 for n in _handed_out())
            if not has_answers or 4 * count > Counter(owners.values())[folder, lesson]:
                raise ValueError(f"this is the lesson notebook {lesson}, not its exercises")

    # Lessons share names such as `merge`, so one name alone is no evidence.
    scores: dict[str, float] = {}
    for lesson in _handed_out():
        names = len(defined.intersection(handout(lesson).answers))
        lines = shared["exercises", lesson]
        is_declared = re.search(rf"exercises\(\s*.{lesson}", code)
        if is_declared or lines >= ENOUGH_LINES or names and names + lines >= 2:
            scores[lesson] = 3 * names + lines + (3 if is_declared else 0)
            if lesson in file_name:  # It only breaks a tie.
                scores[lesson] += 0.5
    best = [lesson for lesson, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise ValueError(f"it could be {' or '.join(best)}: put the right one in the file's name")
    if not best:
        raise ValueError("it has neither the text nor the answers of any exercise notebook")
    return best[0]


@cache
def _handed_out() -> list[str]:
    return [name for name in lesson_names() if (MATERIAL / "exercises" / f"{name}.ipynb").is_file()]


@cache
def _owners() -> dict[str, tuple[str, str]]:
    """For each line that tells our notebooks apart, the folder and the lesson that have it."""
    found: dict[str, list[tuple[str, str]]] = {}
    for folder in ("exercises", "notebooks"):
        for path in sorted((MATERIAL / folder).glob("[0-9]*.ipynb")):
            for line in _lines(cell.source for cell in read_cells(path.read_bytes())):
                found.setdefault(line, []).append((folder, path.stem))
    return {line: owners[0] for line, owners in found.items() if len(owners) == 1}


def _lines(sources: Iterable[str]) -> set[str]:
    """Lines long enough not to be shared by chance, and the heads of functions."""
    text = "\n".join(sources)
    lines = [line for line in text.splitlines() if len(line.strip()) >= 40]
    return {"".join(line.split()) for line in [*lines, *SIGNATURE.findall(text)]}
