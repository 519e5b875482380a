"""A notebook's code, sorted into what was handed out and what the student wrote."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from jbpe.handout.carrying import DEFINITION
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.helpers import code_in
from jbpe_classroom.grading.notebook.recognise import handout
from jbpe_classroom.grading.notebook.statements import Statement, linked, statements, syntax_error


class Code:
    """One lesson's share of a notebook."""

    def __init__(
        self,
        cells: list[Cell],
        lesson: str,
        answers: Iterable[str],
        files: Mapping[str, bytes] = {},
    ) -> None:
        self.cells, self.lesson, self.answers = cells, lesson, frozenset(answers)
        self.files = files
        self._helpers: dict[str, list[Statement]] = {}
        self.setup, self.given = _handed_out(lesson)
        self.practice = frozenset(handout(lesson).practice)
        self.code_cells = [cell for cell in cells if cell.is_code and cell.source.strip()]
        self.written: list[Statement] = []
        """The statements that are neither the set-up, which the grader supplies, nor blanks."""
        self.blanks: list[Statement] = []
        self.unparsed: dict[Cell, SyntaxError] = {}
        self.syntax_errors: dict[str, SyntaxError] = {}
        """By the names that a cell would have defined."""
        first = next((cell.number for cell in cells if cell.is_own), 0)
        for cell in self.code_cells:
            self._read(cell, is_earlier=cell.number < first)
        self.definitions = {name: s for s in self.written for name in s.binds & self.answers}
        """The last definition of each answer that is not blank."""

    @property
    def is_attempted(self) -> bool:
        """Whether the student has written anything for an answer, even if it cannot run."""
        unseen = any(
            s.imports_everything or s.is_opaque and s.words & self.answers for s in self.written
        )
        return unseen or not self.answers.isdisjoint([*self.definitions, *self.syntax_errors])

    def helper(self, path: str) -> list[Statement]:
        """The statements of a file that lies beside the notebook."""
        if path not in self._helpers:
            sources = code_in(path, self.files[path])
            self._helpers[path] = [s for source in sources for s in statements(source)]
        return self._helpers[path]

    def mentions(self, name: str) -> bool:
        own = (cell.source for cell in self.code_cells if cell.is_own)
        return any(re.search(rf"\b{name}\b", source) for source in own)

    def up_to_the_last_check(self) -> list[Cell]:
        """No cell after these can call `check`, under that name or through any other."""
        own = [s for cell in self.code_cells for s in cell.statements if s.shape not in self.setup]
        reads = {s: s.words if s.is_opaque else s.uses for s in own}
        leads = linked(["check", "exercises"], [(reads[s], s.binds) for s in own])
        last = max((s.cell for s in own if leads & reads[s]), default=0)
        return [cell for cell in self.code_cells if cell.number <= last]

    def _read(self, cell: Cell, is_earlier: bool) -> None:
        found = cell.statements
        if not cell.is_own:  # An earlier lesson lends its helpers, except under this one's names.
            taken = self.answers.union(*(s.binds for s in self.setup.values()))
            found = [s for s in found if is_earlier and s.binds and not s.binds & taken]
        elif not found and (error := syntax_error(cell.source)):
            self.unparsed[cell] = error
            for function, value in DEFINITION.findall(cell.source):
                self.syntax_errors[function or value] = error
        for s in found:
            if s.is_blank or s.binds & self.answers and (s.does_nothing or s.shape in self.given):
                self.blanks.append(s)
            elif s.shape not in self.setup:
                self.written.append(s)


@cache
def _handed_out(lesson: str) -> tuple[dict[str, Statement], set[str]]:
    """The set-up's statements by their shapes, and the shapes of all our others."""
    return (
        {s.shape: s for cell in handout(lesson).setup for s in statements(cell)},
        {s.shape for cell in handout(lesson).other_code for s in statements(cell)},
    )
