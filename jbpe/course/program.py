"""The source of an answer, and of the student's other functions that it calls."""

import ast
import inspect
import linecache
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from textwrap import dedent
from types import FunctionType
from typing import Any

from jbpe._support.student.guards import is_student
from jbpe._support.student.syntax import Names, compiled, global_names, parsed


@dataclass(frozen=True)
class Look:
    """A line of the student's that the evidence points to, and a question about it."""

    function: str
    number: int
    """The `def` is line 1."""
    line: str
    question: str
    is_tentative: bool = False
    """Whether its evidence is an edit that repairs only a part, as one may by chance."""


@dataclass(frozen=True)
class Function:
    name: str
    source: str
    """A statement that defines it."""
    place: tuple[str, int] = field(default=("", 0), compare=False)
    """The file and the line at which it starts, in a live notebook."""

    @cached_property
    def tree(self) -> ast.stmt:
        return parsed(self.source).body[0]

    @cached_property
    def names(self) -> Names:
        return global_names(self.source)

    @cached_property
    def loops(self) -> list[ast.For | ast.While]:
        return [node for node in ast.walk(self.tree) if isinstance(node, ast.For | ast.While)]

    def row_of(self, file: str, line: int) -> int:
        """The number in `source` of that line, or 0 if it is not one of them."""
        row = line - self.place[1] + 1
        return row if file == self.place[0] and 0 < row <= self.source.count("\n") + 1 else 0

    def look(self, row: int, question: str) -> Look:
        """At the line with the number `row` in `source`."""
        line = self.source.split("\n")[row - 1].strip()
        return Look(self.name, max(1, row - self.tree.lineno + 1), line, question)


@dataclass(frozen=True)
class Program:
    functions: tuple[Function, ...] = ()
    """Where a fault may be: the answer first, then what it calls. None, if it has no source."""
    trusted: tuple[Function, ...] = ()
    """What it calls besides: functions that were handed out, or have passed a check."""
    others: dict[str, Any] = field(default_factory=dict, compare=False)
    """The other values that they name, such as modules."""
    statements: tuple[str, ...] = field(default=(), compare=False)
    """Where there are no live values, the statements that make them."""

    @property
    def sources(self) -> set[str]:
        return {function.source for function in (*self.functions, *self.trusted)}

    @property
    def mentioned(self) -> set[str]:
        """The names that `functions` use, alone or after a dot: `combine` in `pairs.combine`."""
        return {name for f in self.functions for name in (*f.names.uses, *f.names.attributes)}

    def nodes(self) -> Iterator[tuple[Function, ast.AST]]:
        for function in self.functions:
            yield from ((function, node) for node in ast.walk(function.tree))


UNREAD = Program()
"""For an answer whose source cannot be had."""


def program_of(name: str, answer: Any, is_right: Collection[str] = ()) -> Program:
    """Follow the names in `answer`. `is_right` holds the source of each function to be trusted."""
    found: dict[str, Function] = {}
    others: dict[str, Any] = {}
    waiting = {name: answer}
    while waiting:
        alias, value = waiting.popitem()
        own = _unwrapped(value)
        if not (own and is_student(own) and (source := source_of(own, alias))):
            others[alias] = value
            continue
        found[alias] = Function(
            alias, source, (own.__code__.co_filename, own.__code__.co_firstlineno)
        )
        scope = own.__globals__ | _closure(own)
        binds, uses, _ = found[alias].names  # It may bind a global only on some paths.
        fresh = [use for use in (*uses, *binds) if use not in found and use not in others]
        waiting |= {use: scope[use] for use in reversed(fresh) if use in scope}
    return sorted_out(name, found, is_right, others=others)


def sorted_out(
    name: str, found: dict[str, Function], is_right: Collection[str], **rest: Any
) -> Program:
    """Of the functions that were `found`, the one called `name` is the answer."""
    if name not in found:
        return UNREAD
    answer = found.pop(name)
    trusted = [function for function in found.values() if function.source in is_right]
    doubted = [function for function in found.values() if function not in trusted]
    return Program((answer, *doubted), tuple(trusted), **rest)


def functions_in(cell: str) -> list[Function]:
    """Those that a cell defines with `def`."""
    nodes = [node for node in parsed(cell).body if isinstance(node, ast.FunctionDef)]
    return [Function(node.name, _cut_out(node, cell)) for node in nodes]


def source_of(function: FunctionType, name: str) -> str:
    """A statement that defines `function`, and calls it `name`. Or "", if it cannot be read."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    node = _definitions(text).get((code.co_firstlineno, code.co_name))
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node)}"
    if node is None:
        return ""
    source = _cut_out(node, text)
    if name != code.co_name:
        source += f"\n{name} = {code.co_name}"
    try:
        compiled(source)
    except SyntaxError:  # Such as a `nonlocal`, away from the function around it.
        return ""
    return source


@lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[int, str], ast.Lambda | ast.FunctionDef]:
    """By the line and the name that their code objects have."""
    found: dict[tuple[int, str], ast.Lambda | ast.FunctionDef] = {}
    try:
        nodes = list(ast.walk(parsed(text)))
    except SyntaxError:
        return found
    for node in nodes:
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), node)
        elif isinstance(node, ast.FunctionDef):
            found[_first_line(node), node.name] = node
    return found


def _first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def _cut_out(node: ast.FunctionDef, text: str) -> str:
    return dedent("\n".join(text.split("\n")[_first_line(node) - 1 : node.end_lineno]))


def _unwrapped(value: Any) -> FunctionType | None:
    """The function inside `jax.jit` and its like."""
    for _ in range(10):
        inner = inspect.getattr_static(value, "__wrapped__", None) if callable(value) else None
        value = inner if callable(inner) else value
    return value if isinstance(value, FunctionType) else None


def _closure(function: FunctionType) -> dict[str, Any]:
    try:
        return dict(inspect.getclosurevars(function).nonlocals) if function.__closure__ else {}
    except ValueError:  # One of them has no value yet.
        return {}
