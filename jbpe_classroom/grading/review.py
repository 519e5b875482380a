"""Say where the grader may be the cause of a lost point, so that no such zero is a quiet one."""

import re
import sys
from collections.abc import Iterator, Mapping
from itertools import chain

from jbpe.course.exercise import Exercise
from jbpe_classroom.grading.failures import UNREADABLE, Failure, Status
from jbpe_classroom.grading.marks import Mark
from jbpe_classroom.grading.notebook.cells import Saved
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.statements import Statement
from jbpe_classroom.grading.notebook.unused import Unused

PYTHON = "{}.{}".format(*sys.version_info)

LACKING = {
    r"(ModuleNotFound|Import)Error: ": "imports something that the grader lacks",
    r"AttributeError: module ": "uses a name that the grader's version of a library lacks",
    r"(\w*NotFound|\w*ADirectory|Permission|OS|URL|HTTP|Connect\w*)Error: |gaierror: |Offline": (
        "needs a file or the network, which the grader does not give it"
    ),
    r"CalledProcessError: ": "runs a program that fails here",
    r"RuntimeError: .*\b(backend|[GT]PU|CUDA)\b": "needs a device that the grader lacks",
    r"NameError: name '__file__'": "needs to be run as a script",
    r"EOFError: ": "asks for input, which the grader does not give it",
    r"MemoryError: ": "needs more memory than the grader gives it",
}
"""Errors that the student's own machine may not have raised."""

FROM_ELSEWHERE = re.compile(r"run_line_magic\('(store', '-r|load', ')(.*)'\)")
"""These two bring nothing here, and raise no error."""


class Review:
    """Gathers what was different here from where the notebook was written."""

    def __init__(self, code: Code, refused: Mapping[str, str] = {}) -> None:
        """`refused` says why each of the files that the notebook names is not beside it."""
        self.code = code
        self.doubts = {
            path: f"{path} was not put beside it: {why}." for path, why in refused.items()
        }
        """By their cause, which may come up in several places."""
        self.notes: list[str] = []
        self.tried: set[Statement] = set()
        """Those that had a part in a probe."""
        for cell, error in code.unparsed.items():
            cause = f"Cell {cell.number} was not run, for a syntax error: {error.msg}."
            if python := _accepted_by(cell.saved):
                self.doubts[cause] = f"{cause} The grader has Python {PYTHON}, and {python}."
            else:
                self.notes.append(cause)
        for s in code.written:
            if found := FROM_ELSEWHERE.search(s.source):
                magic = "%" + "".join(found.groups()).replace("', '", " ")[:200]
                cause = f"Cell {s.cell} has {magic}, which brings nothing here."
                self.doubts[magic] = cause

    def finished(self, number: int, report: str, as_written: bool) -> str:
        """Hear how a cell or a statement of it ended, and return its error, if it had one."""
        error, *remarks = report.split("\n")
        for remark in remarks:
            self.doubts.setdefault(remark, f"Cell {number} {remark.rstrip('. ')}.")
        if error and not any(error[:100] in remark for remark in remarks):
            saved = self.code.cells[number - 1].saved
            is_answers = error.startswith(("NotPassed", "NotImplementedError"))
            is_new = as_written and saved.ran and not saved.failed and not is_answers
            self.raised(
                f"Cell {number}",
                error,
                "fails here, and did not where it was saved" if is_new else "",
            )
        return error

    def raised(self, place: str, error: str, otherwise: str = "") -> None:
        error = error.strip().partition("\n")[0][:200]
        causes = (cause for pattern, cause in LACKING.items() if re.match(pattern, f"{error} "))
        if cause := next(causes, otherwise):
            self.doubts.setdefault(error, f"{place} {cause}: {error.rstrip(':.')}.")

    def stopped(self, number: int, failure: Failure, run: str = "run from the top") -> None:
        cause = f"The {run} ended at cell {number}. {failure.cause}"
        self.doubts.setdefault(f"stopped at {number}", cause)

    def probed(self, name: str, needs: list[Statement]) -> None:
        """Of several functions called `name`, only the last was tried."""
        replaced = [s for s in needs if s.declares and name in s.binds][:-1]
        self.tried.update(s for s in needs if s not in replaced)

    def findings(self, marks: Mapping[Exercise, Mark]) -> tuple[list[str], list[str]]:
        """Notes for the student, and reasons for a review. A doubt is one if a point was lost."""
        lost = {e: mark for e, mark in marks.items() if mark.points < mark.max_points}
        doubts = list(self.doubts.values())
        if not lost:
            return self.notes + doubts, []
        unused = Unused(self.code, self.tried)
        for exercise, mark in lost.items():
            if doubt := next(self._about(exercise, mark, unused), ""):
                doubts.append(doubt)
        return self.notes, doubts

    def _about(self, exercise: Exercise, mark: Mark, unused: Unused) -> Iterator[str]:
        name = exercise.name
        if mark.status is Status.BORROWED:
            return
        if mark.detail == UNREADABLE.cause:
            yield f"{name}: {mark.detail}"
        if name in self.code.definitions or name not in self.code.syntax_errors:  # Else it is told.
            is_blank = mark.status is Status.BLANK and not mark.detail
            places = unused.answers(exercise, is_blank or "NotImplementedError" in mark.detail)
            if lacking := re.search(r"NameError: name '(\w+)'", mark.detail):
                places = chain(unused.lacking(lacking[1]), places)
            yield from (f"{name} earns nothing, and {p} that was not used." for p in places)
        if any(name in cell.saved.passed for cell in self.code.cells):
            yield f"A saved check says that {name} is right; here it is not."


def _accepted_by(saved: Saved) -> str:
    """Any evidence that a cell which does not parse here did where it was saved."""
    if saved.syntax_error:
        return ""
    if saved.python > sys.version_info[:2]:
        return "the notebook was saved by Python {}.{}, which may accept it".format(*saved.python)
    if saved.ran and not saved.python:
        return "the notebook shows no such error where it was run"
    return ""
