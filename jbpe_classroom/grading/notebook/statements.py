"""Cut a code cell into its top-level statements, so that one that fails takes no other with it."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from IPython.core.inputtransformer2 import TransformerManager

from jbpe._support.student.syntax import global_names, is_filler

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
RUNS_CODE = re.compile(r"run_\w+_magic\(.(time|timeit|prun|capture|alias_magic)\b")
BRINGS_NAMES = re.compile(r"run_line_magic\(.(run|store)\b")


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    """The number of its cell, if it is in the student's notebook."""
    source: str
    node: ast.stmt
    shape: str
    """The same for two statements that differ only in layout and comments."""
    binds: frozenset[str]
    """The global names that it gives a value."""
    uses: frozenset[str]
    """The global names that it reads, now or when its functions are called."""
    changes: frozenset[str]
    """The names whose value it may alter: `x` in `x.append(1)` and `x[0] = 1`."""

    @property
    def declares(self) -> bool:
        return self.imports or isinstance(self.node, DEFINITIONS)

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def imports_everything(self) -> bool:
        if isinstance(self.node, ast.ImportFrom):
            return self.node.names[0].name == "*"
        return "get_ipython" in self.uses and bool(BRINGS_NAMES.search(self.source))

    @cached_property
    def inner(self) -> list["Statement"]:
        """The body of any cell magic, if that is Python: the magic may save it or run it."""
        match self.node:
            case ast.Expr(
                ast.Call(ast.Attribute(attr="run_cell_magic"), [_, _, ast.Constant(str(body))])
            ):
                return statements(body)
        return []

    @property
    def is_opaque(self) -> bool:
        """Whether it may bind names that cannot be seen in it."""
        runs_code = "get_ipython" in self.uses and RUNS_CODE.search(self.source)
        runs_text = self.inner or self.uses & {"exec", "globals"}
        return self.imports_everything or bool(runs_code or runs_text)

    @property
    def always_binds(self) -> bool:
        return self.declares or isinstance(self.node, ast.Assign)

    @property
    def words(self) -> set[str]:
        """Every word of it, those in strings included."""
        return set(re.findall(r"\w+", self.source.replace("\\n", " ")))

    @property
    def shows(self) -> bool:
        """Whether it is an `assert`, or an expression that is there only for its value."""
        if isinstance(self.node, ast.Expr):
            return not isinstance(self.node.value, ast.Call | ast.Await)
        return isinstance(self.node, ast.Assert)

    @property
    def called(self) -> str:
        """The function's name, if the statement is only a call such as `print(x)`."""
        match self.node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
                return name
        return ""

    @property
    def is_blank(self) -> bool:
        """Whether it is a function with nothing in it but `raise NotImplementedError`."""
        if not isinstance(self.node, ast.FunctionDef):
            return False
        body = self.node.body if ast.get_docstring(self.node) is None else self.node.body[1:]
        return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")

    @property
    def does_nothing(self) -> bool:
        """Whether it is a function with nothing in it but `pass`, `...` or a docstring."""
        return isinstance(self.node, ast.FunctionDef) and all(map(is_filler, self.node.body))


def statements(source: str, cell: int = 0) -> list[Statement]:
    r"""The statements of a cell in IPython's dialect. One with a `syntax_error` has none.

    >>> [(s.source, *s.binds) for s in statements("%%time\nx = 1; import os\n%time y = x")]
    [('x = 1', 'x'), ('import os', 'os'), ('y = x', 'y')]
    """
    with suppress(SyntaxError):
        return _read(source, cell)
    return []


def syntax_error(source: str) -> SyntaxError | None:
    """The one that IPython would raise."""
    try:
        _read(source, 0)
    except SyntaxError as error:
        return error
    return None


def linked(names: Iterable[str], links: Sequence[tuple[Set[str], Set[str]]]) -> set[str]:
    """`names` and all that they lead to. Any name on a link's left leads to those on its right.

    >>> sorted(linked("a", [({"b"}, {"c"}), ({"a", "x"}, {"b"}), ({"x"}, {"y"})]))
    ['a', 'b', 'c']
    """
    found = set(names)
    while further := {name for left, right in links if found & left for name in right} - found:
        found |= further
    return found


def _read(source: str, cell: int) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):
        try:
            with suppress(SyntaxError):
                return _split(source, cell)
            with suppress(SyntaxError):
                return _split(TransformerManager().transform_cell(_unwrapped(source)), cell)
            bare = re.fullmatch(r"\s*(\w+) [^=\n].*\s*", source)
            if bare and bare[1] in _line_magics():
                source = f"%{source.strip()}"  # Alone in a cell, a magic needs no `%`.
            return _split(TransformerManager().transform_cell(source), cell)
        except (ValueError, RuntimeError, MemoryError) as error:  # NUL bytes, or endless nesting
            raise SyntaxError(f"Python cannot read this cell ({type(error).__name__})") from None


@cache
def _line_magics() -> set[str]:
    from IPython.core import alias, magics

    kinds = magics.OSMagics, magics.ExecutionMagics, magics.PackagingMagics
    return {*dict(alias.default_aliases()), *(name for k in kinds for name in k.magics["line"])}


def _unwrapped(cell: str) -> str:
    """Without the magics that run the code after them."""
    cell = re.sub(r"\A(\s*%%(time|capture|prun)\b.*)+", "", cell)
    return re.sub(r"(^[ \t]*|= *)%time +", r"\1", cell, flags=re.M)


def _split(code: str, cell: int) -> list[Statement]:
    lines = code.encode().splitlines(keepends=True)  # Columns count bytes.
    found = []
    for node in ast.parse(code).body:
        shape = ast.dump(node)
        text = lines[node.lineno - 1 : node.end_lineno]
        text[-1] = text[-1][: node.end_col_offset]
        text[0] = text[0][node.col_offset :]
        decorators = [f"@{ast.unparse(d)}\n" for d in getattr(node, "decorator_list", [])]
        source = "".join(decorators) + b"".join(text).decode()
        try:
            binds, uses, _ = map(frozenset, global_names(source))
        except SyntaxError:  # Such as a `break` outside a loop, which fails only in its turn.
            binds = frozenset([node.name] if isinstance(node, DEFINITIONS) else [])
            uses = frozenset()
        found.append(Statement(cell, source, node, shape, binds, uses, frozenset(_changed(node))))
    return found


def _changed(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, DEFINITIONS):
        return
    for node in ast.walk(statement):
        match node:
            case (
                ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            ):
                yield name
