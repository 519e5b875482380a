"""A student's answers as text, for a person or a plagiarism detector to read. Nothing is run."""

import ast
import difflib
import inspect
import re
from collections.abc import Collection, Iterator
from textwrap import indent

from jbpe.course.exercise import Lesson, Written
from jbpe_classroom.grading.notebook.added import HEADING, Passage, passages
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.plan import plan
from jbpe_classroom.grading.notebook.recognise import handout
from jbpe_classroom.grading.notebook.statements import linked, statements

LONGEST = 20_000
ELSEWHERE = "Added elsewhere in the notebook"
SHORT = 60
"""An answer of fewer characters may only point to the real one, in whatever language."""
POINTS_AWAY = re.compile(r"\b(see|below|above|bottom|cell|notebook|at the end)\b", re.I)
PROSE = re.compile(r"([^\W\d]+[,.;:]? ){3}\w|[^\W\x00-\u2e7f]{6}")
"""Four words in a row, or some characters of a script that has no spaces."""


def written_answer(question: Written, cells: list[Cell], lesson: str) -> str:
    """All that its marker should see, or "" if the student wrote nothing that may be an answer.

    It follows from the cells' text alone, and holds no answer to a coding exercise.
    """
    name, own = question.name, [cell for cell in cells if cell.is_own]
    headed = [HEADING.match(cell.source) for cell in own if not cell.is_code]
    tasks = {*handout(lesson).answers, *(found[1] for found in headed if found)} - {name}
    given = [text for cell in own if cell.is_code for text in _assigned(name, cell.source)]
    answer = next((text for text in reversed(given) if text), "")
    added = [
        p for p in passages(cells, lesson, {name, *tasks}, question) if _is_free(p, name, tasks)
    ]
    parts = {"": answer}

    def add(label: str, texts: list[str]) -> None:
        shown = {line.strip() for part in parts.values() for line in part.splitlines()}
        fresh = [text for text in texts if not shown >= set(map(str.strip, text.splitlines()))]
        parts[f"[{label}]\n"] = "\n\n".join(dict.fromkeys(fresh))

    add("What it refers to", _referred_to(name, own, tasks))
    add("Added under the heading", [_beside(p, name, answer) for p in added if p.under == name])
    so_far = "".join(parts.values())
    if len(so_far) < SHORT or POINTS_AWAY.search(so_far):
        read = {use for cell in own for s in cell.statements for use in s.uses}
        elsewhere = [text for p in added if p.under != name for text in _prose(p, name, read)]
        add(ELSEWHERE, elsewhere)
    text = "\n\n".join(label + part for label, part in parts.items() if part)
    return text if len(text) <= LONGEST else f"{text[:LONGEST]} [cut short here: see the notebook]"


def is_answered(text: str) -> bool:
    """Whether a `written_answer` has more than notes from elsewhere, which may be just a name."""
    return bool(text) and not text.startswith(f"[{ELSEWHERE}]")


def own_code(cells: list[Cell], lesson: Lesson) -> str:
    """The statements that the answers need, and none that was handed out. It always parses."""
    code = Code(cells, lesson.name, [exercise.name for exercise in lesson.exercises])
    needed = plan(code, list(lesson.exercises)).needed
    sources = [s.source for s in code.written if s in needed]
    broken = [error for name, error in code.syntax_errors.items() if name in code.answers]
    for cell, error in code.unparsed.items():
        if error in broken:
            sources.append(f"# This does not parse:\n{indent(cell.source, '# ')}")
    return "\n\n\n".join(sources) + "\n" if sources else ""


def _assigned(name: str, source: str) -> list[str]:
    if not (start := re.search(rf"^{name} *(=|:|\+=)", source, re.M)):
        return []
    if not (found := statements(source)):  # It has a syntax error.
        return [source[start.start() :].strip()]
    texts: list[str] = []
    for statement in found:
        match statement.node:
            case _ if name not in statement.binds:
                pass
            case ast.Assign(value=ast.Constant(value=value)):
                texts.append("" if value in (None, ...) else inspect.cleandoc(str(value)))
            case _:  # Such as an f-string, or `+=`: the marker reads the cell as it stands.
                return [source.strip()]
    return [text.strip() for text in texts]


def _referred_to(name: str, cells: list[Cell], tasks: set[str]) -> list[str]:
    """The statements that make the values from which `name` is made."""
    values = [s for cell in cells for s in cell.statements if not s.imports]
    giving = [s for s in values if name in s.binds]
    used = {use for s in giving for use in s.uses} - tasks
    names = linked(used, [(s.binds | s.changes, s.uses - tasks) for s in values])
    found = [s for s in values if names & (s.binds | s.changes)]
    earlier = giving if any(name in s.uses for s in giving) else []  # As before a `+=`.
    return [s.source for s in values if s in earlier or s in found and s.binds.isdisjoint(tasks)]


def _is_free(passage: Passage, name: str, tasks: Collection[str]) -> bool:
    """Whether it is no part of the answer to another task, even one that is commented out."""
    defined = set(re.findall(r"^\W*def (\w+)\(", passage.cell.source, re.M))
    defined = defined.union(*(s.binds for s in passage.cell.statements))
    return defined.isdisjoint(tasks) or passage.under == name and not passage.cell.is_code


def _beside(passage: Passage, name: str, answer: str) -> str:
    """Its text, less the statement that `answer` was read from."""
    if not passage.cell.is_code or answer not in _assigned(name, passage.cell.source):
        return passage.text
    taken = [s.source for s in passage.cell.statements if answer in _assigned(name, s.source)]
    lines = {line.strip() for text in (answer, *taken) for line in text.splitlines()}
    rest = passage.text
    for source in taken:  # A comment may share its line.
        rest = rest.replace(source, "")
    return "\n".join(line for line in rest.splitlines() if line.strip() not in {"", *lines})


def _prose(passage: Passage, name: str, read: Collection[str]) -> Iterator[str]:
    """A text cell, words in a code cell that has no code, and strings that no code reads."""
    if not passage.cell.is_code:
        yield passage.text
        return
    found = passage.cell.statements
    if not found and PROSE.search(passage.text) and not re.search(r"\bdef \w+\(", passage.text):
        yield passage.text
    for s in found:
        match s.node:
            case (
                ast.Assign(value=ast.Constant(str()) | ast.JoinedStr() as value)
                | ast.Expr(ast.Constant(str()) as value)
                | ast.Expr(ast.Call(ast.Name("print"), [ast.Constant(str()) as value]))
            ) if name not in s.binds and any(line in s.source for line in passage.text.split("\n")):
                is_close = difflib.get_close_matches(name, map(str.lower, s.binds), cutoff=0.7)
                is_idle = s.binds.isdisjoint(read) and PROSE.search(ast.unparse(value))
                if is_idle or is_close and ast.unparse(value).strip("'\\n "):
                    yield s.source
