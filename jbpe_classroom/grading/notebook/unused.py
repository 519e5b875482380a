"""Find text of the student's that may be an answer, and had no part in its grade."""

import ast
import difflib
import re
from collections.abc import Collection, Iterator
from functools import cached_property

from jbpe.course.exercise import Exercise
from jbpe_classroom.grading.notebook.added import HEADING, Passage, is_ours, passages
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.recognise import handout
from jbpe_classroom.grading.notebook.statements import Statement

FUNCTION = r"^\W*(?:def +{0} *\(|{0} *= *lambda\b)"
VALUE = r"^\W*{0} *=(?!=| *\.\.\.)"
ANY = r"^\W*(?:def|class) +{0}\b|^\W*(?:from \S+ )?import .*\b{0}\b|^(?: *#\W*)?{0} *=(?!=)"


class Unused:
    """Each method gives places, in words, with the likeliest first."""

    def __init__(self, code: Code, tried: Collection[Statement]) -> None:
        self.code = code
        self.used = {s.shape for s in (*tried, *code.blanks)} | code.given

    def answers(self, exercise: Exercise, is_blank: bool) -> Iterator[str]:
        name = exercise.name
        if is_blank or not exercise.is_value:  # A value's other guesses are no answers.
            yield from self._definitions(name, VALUE if exercise.is_value else FUNCTION)
        for passage in self.added:
            text = re.sub(rf"^def {name}\(.*:$", "", passage.text, flags=re.M)
            if passage.under == name and text and (is_blank or not passage.cell.is_code):
                yield f"{_place(passage.cell)} has text under its heading"
        if not is_blank:
            return
        for passage in self.added:
            if not passage.cell.is_code and re.search(rf"\b{name}\b", passage.text):
                yield f"{_place(passage.cell)} has text about it"
        read = {use for s in self.code.written for use in s.uses}
        for s in self.code.written:
            if s.shape in self.used:
                continue
            for other in sorted(s.binds - self.code.answers):
                is_idle = isinstance(s.node, ast.FunctionDef) and other not in read
                if is_idle or difflib.get_close_matches(other.lower(), [name], cutoff=0.8):
                    yield f"cell {s.cell} has a definition of {other}"
        for path, content in self.code.files.items():
            if name.encode() in content and any(name in s.binds for s in self.code.helper(path)):
                yield f"{path} has a definition of {name}"

    def lacking(self, name: str) -> Iterator[str]:
        """For a name that an answer needed, and that had no value."""
        return self._definitions(name, ANY)

    @cached_property
    def added(self) -> list[Passage]:
        return passages(self.code.cells, self.code.lesson, self.code.answers)

    def _definitions(self, name: str, form: str) -> Iterator[str]:
        pattern, ours = re.compile(form.format(name), re.M), handout(self.code.lesson).text
        for cell in self.code.cells:
            if not cell.is_own or not (found := list(pattern.finditer(cell.source))):
                continue
            used = [s.source for s in cell.statements if s.shape in self.used]
            rest = cell.source[found[0].start() :].splitlines()
            added = "\n".join(line for line in rest if not is_ours(line, ours))
            if HEADING.match(cell.source) and not cell.is_code and "return" not in added:
                continue  # The task itself may show the function's head.
            if added and len(found) > len(pattern.findall("\n".join(used).replace("\\n", "\n"))):
                yield f"{_place(cell)} has a definition of {name}"


def _place(cell: Cell) -> str:
    place = f"cell {cell.number}"
    return place if cell.is_code else f"{place}, which is not a code cell,"
