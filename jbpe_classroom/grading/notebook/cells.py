"""Read the text of a notebook's cells. No grade depends on its outputs, tags or metadata."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jbpe.course.notebooks import digest, is_code, parsed
from jbpe.text_files import decode_text
from jbpe_classroom.grading.notebook import script
from jbpe_classroom.grading.notebook.statements import Statement, statements

MOST_CODE = 300_000
"""Characters of code in one notebook. An exercise notebook has a few thousand."""
TOO_LONG = f"it has more than {MOST_CODE:,} characters of code"


@dataclass(frozen=True)
class Saved:
    """What the file says of a cell's last run. That can be forged, so it only prompts a review."""

    python: tuple[int, ...] = ()
    ran: bool = False
    failed: bool = False
    syntax_error: bool = False
    passed: frozenset[str] = frozenset()
    """The exercises that its checks called right."""


@dataclass(frozen=True)
class Cell:
    number: int
    """As the student counts: from 1, text cells included."""
    is_code: bool
    source: str
    saved: Saved = field(default=Saved(), compare=False, repr=False)
    is_own: bool = field(default=True, repr=False)
    """False for a cell of another lesson, where a student has joined several in one notebook."""
    is_untouched: bool = field(default=False, compare=False, repr=False)
    """Whether its id is the digest of its text, as for each cell that any release handed out."""

    @cached_property
    def statements(self) -> list[Statement]:
        return statements(self.source, self.number) if self.is_code else []


def read_cells(data: bytes) -> list[Cell]:
    """The cells of a notebook file. `ValueError` says why there are none to be had.

    >>> read_cells(b'{"cells": [{"cell_type": "code", "source": ["x = ", "1"]}]}')
    [Cell(number=1, is_code=True, source='x = 1')]
    """
    notebook = parsed(data)
    python = _python(notebook)
    cells = [_cell(number, cell, python) for number, cell in enumerate(notebook["cells"], 1)]
    if sum(len(cell.source) for cell in cells if cell.is_code) > MOST_CODE:
        raise ValueError(TOO_LONG)
    return cells


def read_script(data: bytes) -> list[Cell]:
    """The cells of a notebook that was exported as `.py`. Any other Python file has none."""
    text = decode_text(data, "it", fallback="cp1252")
    if text.lstrip().startswith("{"):  # A notebook that was only renamed.
        return read_cells(data)
    if not script.is_export(text):
        return []
    if len(text) > MOST_CODE:
        raise ValueError(TOO_LONG)
    return [Cell(number, *piece) for number, piece in enumerate(script.pieces(text), 1)]


def cells_in(data: bytes, file_name: str) -> list[Cell]:
    return read_script(data) if is_script(file_name) else read_cells(data)


def is_script(file_name: str) -> bool:
    return bool(re.search(r"\.py(\.txt)?$", file_name, re.I))


def _python(notebook: Any) -> tuple[int, ...]:
    match notebook:
        case {"metadata": {"language_info": {"version": str(version)}}}:
            if found := re.match(r"(\d)\.(\d{1,3})", version):
                return int(found[1]), int(found[2])
    return ()


def _cell(number: int, cell: dict[str, Any], python: tuple[int, ...]) -> Cell:
    outputs = str(cell.get("outputs"))
    saved = Saved(
        python,
        ran=bool(cell.get("execution_count")),
        failed="'ename': " in outputs,
        syntax_error=bool(re.search(r"'ename': '(Syntax|Indentation|Tab)Error'", outputs)),
        passed=frozenset(re.findall(r"✓ `(\w+)` is right", outputs)),
    )
    ids = str(cell.get("id")), str(cell["metadata"])  # Colab keeps it in the metadata.
    is_untouched = any(digest(cell["source"]) in text for text in ids)
    return Cell(number, is_code(cell), cell["source"], saved, is_untouched=is_untouched)
