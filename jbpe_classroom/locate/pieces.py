"""What an edit may put into an answer: general pieces, and those of the right answer and hints."""

import ast
import builtins
import inspect
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from jbpe._support.student.syntax import names_in, parsed
from jbpe.course.edits import sources_of
from jbpe.course.exercise import Exercise
from jbpe_classroom.locate import costs

UP, DOWN = "_ + 1", "_ - 1"  # A start of 0 is seldom a slip for -1.
WRAPPERS = ["_[0]", "_[1]", "_[1:]", "_[:-1]", "_[::-1]", "len(_)"]
FOR_LISTS = ["[_]", "list(_)", "tuple(_)", "sorted(_)", "set(_)", "dict(_)", "range(_)", "_()"]
FOR_LISTS += ["range(len(_))", "enumerate(_)", "_.items()", "_.values()", "_.split()", "sum(_)"]
FOR_LISTS += ["_.encode()", "''.join(_)", "_.strip()", "_[-1]", "-_", "_ is not None"]
FOR_ARRAYS = ["~_", "jnp.append(False, _)[:-1]"]


class Whole(NamedTuple):
    """A whole test of the right answer, or a whole value that it stores."""

    role: str
    text: str
    variables: frozenset[str]

    def put_in(self, names: Sequence[str]) -> Iterator[tuple[int, str]]:
        """In a student's `names`, each with the number of variables that had to be guessed.

        >>> list(Whole("test", "a < b", frozenset("ab")).put_in(["a", "n"]))
        [(1, 'a < n')]
        """
        strange = sorted(self.variables - set(names))
        spare = [name for name in names if name not in self.variables]
        if len(strange) > 2:
            return
        for chosen in permutations(spare, len(strange)):
            text = self.text
            for old, new in zip(strange, chosen, strict=True):
                text = renamed(text, old, new)
            yield len(strange), text


def whole_in(node: ast.AST) -> tuple[str, ast.expr] | None:
    """What `node` tests, stores or adds. Never what it returns, which could be all the answer."""
    match node:
        case ast.If(test=test) | ast.While(test=test) | ast.comprehension(ifs=[test]):
            return "test", test
        case ast.Assign(targets=[ast.Subscript()], value=value):
            return "item", value
        case ast.Expr(value=ast.Call(args=[value])) | ast.AugAssign(value=value):
            return "added", value
        case ast.Assign(value=value):
            return "stored", value
    return None


@dataclass(frozen=True)
class Pieces:
    wrappers: dict[str, float]
    """Each with a `_` where the student's own code goes, and its cost."""
    wholes: list[Whole]
    constants: list[str]
    keywords: list[str]

    @classmethod
    def of(cls, exercise: Exercise, known: Collection[str]) -> "Pieces":
        """`known` are the global names that the student has. All others are variables."""
        # The reference of a JAX exercise works on lists, and has no piece that would fit.
        right = exercise.solution if exercise.jit else exercise.solution or exercise.reference
        texts = list(sources_of(right))
        texts += [code for hint in exercise.hints for code in hint.split("`")[1::2]]
        nodes: list[ast.AST] = []
        home = getattr(inspect.unwrap(exercise.solution or exercise.reference), "__globals__", {})
        for text in texts:
            for name in set(re.findall(r"\b[A-Z_]{2,}\b", text)) - set(known):
                if type(home.get(name)) in (int, str):  # The student would write its value.
                    text = renamed(text, name, repr(home[name]))
            with suppress(SyntaxError):
                nodes += code_in(parsed(text))
        general = [*WRAPPERS, *(FOR_ARRAYS if exercise.jit else FOR_LISTS)]
        wrappers = dict.fromkeys(general, costs.GENERAL_PIECE)
        wrappers |= dict.fromkeys([UP, DOWN], costs.RESHAPED)
        constants, is_known = ["0", "1", "1e999"], {*known, *vars(builtins)} - {exercise.name}
        for node in nodes:
            if isinstance(node, ast.Constant) and len(repr(node.value)) < 20 or is_capital(node):
                constants.append(ast.unparse(node))
            elif isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Compare):
                pieces = _with_a_hole(node, is_known, exercise.name)
                wrappers |= dict.fromkeys(pieces, costs.PIECE_OF_THE_ANSWER)
        keywords = [
            ast.unparse(n) for n in nodes if isinstance(n, ast.keyword) and len(names_in(n)) < 2
        ]
        wholes = [
            Whole(role, text, frozenset(names_in(value) - is_known))
            for role, value in filter(None, map(whole_in, nodes))
            if len(text := ast.unparse(value)) <= 100
        ]
        return cls(wrappers, wholes, list(dict.fromkeys(constants)), list(dict.fromkeys(keywords)))


def _with_a_hole(node: ast.AST, known: Collection[str], answer: str) -> Iterator[str]:
    """A piece of the right answer, with `_` for its one variable, or for one of its operands.

    >>> list(_with_a_hole(ast.parse("ord(digit) - 33").body[0].value, {"ord"}, "f"))
    ['ord(_) - 33', '_ - 33']
    """
    text, variables = ast.unparse(node), names_in(node) - set(known)
    is_chain = len(re.findall(r"\.\w+\(", text)) > 1  # It could do the whole task, on any line.
    if len(text) > 45 or is_chain or re.search(rf"\b{answer}\(", text):
        return
    if len(variables) == 1:
        yield renamed(text, variables.pop(), "_")
    for inner in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call) and isinstance(inner, ast.Attribute):
            inner = inner.value
        if isinstance(inner, ast.expr) and not isinstance(inner, ast.Name | ast.Slice):
            rest = text.replace(ast.unparse(inner), "_", 1)
            with suppress(SyntaxError):
                if names_in(inner) - set(known) and names_in(parsed(rest)) - set(known) == {"_"}:
                    yield rest


def code_in(node: ast.AST) -> Iterator[ast.AST]:
    """It leaves out docstrings, prints and the inside of f-strings too."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.JoinedStr() if node.col_offset:
            return
    yield node
    if isinstance(node, ast.Expr) and ast.unparse(node).startswith("print("):
        return
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from code_in(child)


def renamed(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){old}(?![\w=])", lambda _: new, text)


def is_capital(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id.isupper()
