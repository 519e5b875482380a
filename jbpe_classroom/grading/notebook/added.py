"""What a student has added to the notebook that was handed out, and under which heading."""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from jbpe.course.exercise import Written
from jbpe.handout.carrying import BETWEEN_CODE, BETWEEN_TEXTS, DEFINITION, SET_ASIDE
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.recognise import handout
from jbpe_classroom.handout.tailoring import NO_CHECK, NOT_ONLY_PRACTICE

HEADING = re.compile(r"#+ \d+\. .*?`(\w+)`")
NOTHING = re.compile(
    r"""(\w+ *= *)?(r?["' ]|\\n|\.\.\.|None|# YOUR \w+ HERE)*|pass|(check|hint|trace)\([^()]*\)"""
    r"|(> )?\*This cell needs .*|# @title .*|#* ?(BEGIN|END) SOLUTION|```\w*"
)
"""A line of a blank, or a note that a hand-out adds."""
NOTES = NO_CHECK, NOT_ONLY_PRACTICE, BETWEEN_CODE, BETWEEN_TEXTS, SET_ASIDE
LONG = 6
"""A line of so many words is known for ours after small changes too."""


@dataclass(frozen=True)
class Passage:
    """The lines of one cell that were not handed out."""

    cell: Cell
    under: str
    """The exercise or question whose section it is in, or ""."""
    text: str


def passages(
    cells: list[Cell], lesson: str, names: Collection[str], asked: Written | None = None
) -> list[Passage]:
    """`names` are the lesson's answers. Of the cells that set a task, only `asked`'s is read,
    since the others may be an instructor's or an older release's."""
    lines = _lines(cells, lesson, names, asked)
    return [
        Passage(cell, under, "\n".join(line for *_, line in group))
        for (cell, under), group in groupby(lines, key=lambda one: one[:2])
    ]


def is_ours(line: str, text: str, roughly: bool = False) -> bool:
    """Whether `line` is of `text`, even if that was wrapped anew or, `roughly`, reworded."""
    if NOTHING.fullmatch(line.strip()):
        return True
    if not (words := _words(line)):  # Brackets or a rule, unless it is a picture or a symbol.
        return line.isascii() and "](" not in line
    lines, whole = _known(text)
    if words in lines or len(words.split()) < LONG:
        return words in lines
    return words in whole or roughly and bool(difflib.get_close_matches(words, lines, 1, 0.8))


def _lines(
    cells: list[Cell], lesson: str, names: Collection[str], asked: Written | None
) -> Iterator[tuple[Cell, str, str]]:
    ours = "\n".join([handout(lesson).text, *NOTES, asked.question if asked else ""])
    own = [cell for cell in cells if cell.is_own]
    headed = {_heading(line, cell) for cell in own for line in cell.source.splitlines()}
    under, is_top = "", True
    for cell in own:
        is_top = is_top and not cell.is_code
        is_task = False
        for line in cell.source.splitlines():
            defined = DEFINITION.match(line)
            if name := _heading(line, cell):
                under, is_task = name, not (asked and name == asked.name)
                continue
            if defined and (name := defined[1] or defined[2]) in names and name not in headed:
                under = name
            elif line.startswith("# Try it") or line.startswith("## ") and is_ours(line, ours):
                under, is_task = "", False
            if is_task or is_top and line.startswith(">"):  # A hand-out's note under the title.
                continue
            is_prose_of_ours = not cell.is_code and (not under or bool(HEADING.match(cell.source)))
            if not cell.is_untouched and not is_ours(line, ours, roughly=is_prose_of_ours):
                yield cell, under, line.rstrip()


def _heading(line: str, cell: Cell) -> str:
    """In a code cell a line such as ``# 1. Call `merge` `` is a comment."""
    found = HEADING.match(line)
    is_comment = cell.is_code and not re.match(r"## .*(points?|practice)\)$", line)
    return found[1] if found and not is_comment else ""


@lru_cache(maxsize=64)
def _known(text: str) -> tuple[set[str], str]:
    return set(map(_words, text.splitlines())), _words(text)


def _words(text: str) -> str:
    """Without markup, and without what a hand-out does to a link."""
    return " ".join(re.findall(r"\w+", re.sub(r"\]\([^)]*\)|\(not in this hand-out\)", " ", text)))
