"""Small edits of a student's function. Each undoes one slip that people make."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, combinations, permutations, product
from typing import Any, NamedTuple

from jbpe._support.student.syntax import names_in, parsed
from jbpe_classroom.locate import costs
from jbpe_classroom.locate.pieces import DOWN, UP, Pieces, code_in, is_capital, renamed, whole_in

# What is asked about the line. It never says what the edit was.
TEST = "When is PART true, and when should it be? Try the values on this input."
VALUE = "On this input, what does PART give? What does the line need there?"
NAME = "What does PART hold at this point? What does the line need there?"
STEP = "PART is not yet what this line needs. Is a step missing, or is it made wrongly further up?"
CONSTANT = "Why PART? Work out by hand what this input needs there."
ORDER = "What does each part of PART stand for, and where does it belong?"
OLD_VALUE = "What should become of the value that was there before this line?"
EFFECT = "What does this line do on this input, and what should it do?"
PLACE = "When does this line run, and how often? When should it?"
MISSING = "What else has to happen around here, before the code goes on?"

OPERATORS: list[dict[str, type]] = [
    {"<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE, "==": ast.Eq, "!=": ast.NotEq},
    {"in": ast.In, "not in": ast.NotIn, "==": ast.Eq},
    {"is": ast.Is, "is not": ast.IsNot, "==": ast.Eq, "!=": ast.NotEq},
    {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod},
    {"&": ast.BitAnd, "|": ast.BitOr, "^": ast.BitXor},
]
SIBLINGS = [
    {"min", "max", "sum", "len", "sorted"},
    {"ord", "chr", "int", "str"},
    {"append", "extend"},
    {"max", "min", "argmax", "argmin", "maximum", "minimum"},
    {"int32", "uint32"},
]

Edits = Iterator[tuple[float, str, str]]
"""Each is a cost, a question, and the text that takes a node's place."""


class Variant(NamedTuple):
    cost: float
    """The lower, the likelier."""
    row: int
    """Of the line to look at, in the source as the student wrote it."""
    question: str
    node: Any
    start: int
    end: int
    text: str


class Editor:
    """Works on the source as Python would print it, which has one statement to a line."""

    def __init__(self, source: str, pieces: Pieces) -> None:
        written = parsed(source)
        self.source, self.pieces = f"{ast.unparse(written)}\n".encode(), pieces
        self.tree = parsed(self.source.decode())
        nodes = list(ast.walk(self.tree))
        self.written: dict[ast.AST, Any] = dict(zip(nodes, ast.walk(written), strict=False))
        self.original = source.split("\n")
        self.lines = self.source.splitlines(keepends=True) + [b""]
        self.starts = [0, *accumulate(map(len, self.lines))]
        self.parents = {c: n for n in nodes for c in ast.iter_child_nodes(n)}
        named = [n for n in nodes if isinstance(n, ast.Name)]
        stored = [n.id for n in named if isinstance(n.ctx, ast.Store)]
        given = [n.arg for n in nodes if isinstance(n, ast.arg)]
        self.names = [name for name in dict.fromkeys([*given, *stored]) if name != "_"]
        self.given = set(given)
        read = [n.id for n in named if isinstance(n.ctx, ast.Load)]
        self.underused = set(Counter([*given, *stored]) - Counter(read))
        """Set more often than read: each may be what a line was meant to use."""
        steps = [n for n in nodes if isinstance(n, ast.Assign) and names_in(n.value)]
        self.derived = {name for n in steps for name in names_in(n, ast.Store) - names_in(n.value)}
        """An edit that does without one of these would hide a fault in how it was worked out."""
        self.results = [self._text(n.value) for n in nodes if isinstance(n, ast.Return) and n.value]

    def applied(self, variant: Variant) -> str:
        parts = self.source[: variant.start], variant.text.encode(), self.source[variant.end :]
        return b"".join(parts).decode()

    def question(self, variant: Variant) -> str:
        node = self.written[variant.node]
        part = self.original[node.lineno - 1].encode()[node.col_offset : node.end_col_offset]
        is_short = node.lineno == node.end_lineno and len(part) <= 50 and b"`" not in part
        is_late = self.wraps(variant) and getattr(node, "id", None) in {*self.names} - self.given
        question = STEP if is_late else variant.question
        return question.replace("PART", f"`{part.decode()}`" if is_short else "this line")

    def wraps(self, variant: Variant) -> bool:
        """Whether it keeps a value, and does more to it than a slip would have left out."""
        is_step = isinstance(variant.node, ast.expr) and variant.cost >= costs.PIECE_OF_THE_ANSWER
        return is_step and f"({self._text(variant.node)})" in variant.text

    def variants(self) -> Iterator[Variant]:
        nodes = list(code_in(self.tree.body[0]))[1:]
        values = [n for n in nodes if isinstance(n, ast.expr) and self._is_value(n)]
        tests = [n for n in values if isinstance(n, ast.Compare)] if b"jnp." in self.source else []
        for node in nodes:
            edits = self._of_statement(node) if isinstance(node, ast.stmt) else self._of_kind(node)
            for edit in chain(edits, self._of_value(node) if node in values else ()):
                yield self._replacing(node, *edit)
            yield from self._of_whole(node)
            yield from self._masked(node, tests)
        yield from self._moves([node for node in nodes if isinstance(node, ast.stmt)])

    def _of_whole(self, node: ast.AST) -> Iterator[Variant]:
        """The right answer's way with a whole test or value, in the student's names."""
        role, part = whole_in(node) or ("", None)
        may_be_guarded = isinstance(node, ast.Expr | ast.AugAssign)
        needed = names_in(part) & self.derived if part and role != "test" else set()
        for whole in self.pieces.wholes:
            if whole.role == role or whole.role == "test" and may_be_guarded:
                for guessed, text in whole.put_in(self.names):
                    cost = costs.WHOLE_OF_THE_ANSWER + costs.PER_GUESSED_NAME * guessed
                    if whole.role != role:
                        yield self._replacing(node, cost, PLACE, f"if {text}: {self._text(node)}")
                    elif needed <= set(re.findall(r"\w+", text)):
                        yield self._replacing(part, cost, TEST if role == "test" else VALUE, text)

    def _masked(self, node: ast.AST, tests: list[ast.Compare]) -> Iterator[Variant]:
        """In JAX, a forgotten case is a missing `jnp.where`, often on a test made nearby."""
        match node:
            case ast.Call(args=[ast.Name() as value]) | ast.Assign(value=value):
                text = self._text(value)
            case ast.Return(value=value) if value and not isinstance(value, ast.Tuple):
                text = self._text(value)
            case _:
                return
        for test in dict.fromkeys(self._text(t) for t in tests if value not in tests):
            for fill in ("0", "1", "PAD_ID"):
                for choices in (f"{text}, {fill}", f"{fill}, {text}"):
                    masked = f"jnp.where({test}, {choices})"
                    yield self._replacing(value, costs.MASKED, VALUE, masked)

    def _of_value(self, node: Any) -> Edits:
        """Edits that suit any expression."""
        text, parent = f"({self._text(node)})", self.parents[node]
        is_name, is_constant = isinstance(node, ast.Name), isinstance(node, ast.Constant)
        question = NAME if is_name else CONSTANT if is_constant else VALUE
        if isinstance(node, ast.Compare | ast.BoolOp) or getattr(parent, "test", None) is node:
            question = TEST
        is_foreign = is_constant and self._text(node) not in self.pieces.constants
        for name in self.names:
            if name in self.given and (is_foreign or is_name and node.id in self.given):
                cost = costs.SIBLING
            elif is_name:
                cost = costs.OTHER_NAME
            else:
                cost = costs.PIECE_OF_THE_ANSWER if is_constant else costs.GENERAL_PIECE
            yield cost - costs.FOR_A_CLUE if name in self.underused else cost, question, name
            yield costs.LONG_SHOT, question, f"{name}[{text}]"
            yield costs.LAST_RESORT, question, f"{text} + {name}"
        cost = costs.OTHER_CONSTANT if is_constant or is_capital(node) else costs.LONG_SHOT
        yield from ((cost, question, constant) for constant in self.pieces.constants)
        for wrapper, cost in self.pieces.wrappers.items():
            if isinstance(node, ast.Call) and len(node.args) == 1:  # The wrong function.
                yield cost, question, _filled(wrapper, self._text(node.args[0]))
            if not is_constant:
                yield cost, question, _filled(wrapper, text)
            elif type(node.value) is int:  # To fill an empty start would bypass the student's work.
                cost += costs.AROUND_A_CONSTANT
                own = costs.ONE_SIGN if wrapper == UP or wrapper == DOWN and node.value else cost
                yield own, question, _filled(wrapper, text)
                yield from ((cost, question, _filled(wrapper, name)) for name in self.names)
        for inner in ast.iter_child_nodes(node):  # Unwrapped, or without one of its operands.
            if isinstance(node, ast.Call) and isinstance(inner, ast.Attribute):
                inner = inner.value
            if isinstance(inner, ast.expr) and self._is_value(inner):
                yield costs.RESHAPED, question, self._text(inner)

    def _of_kind(self, node: ast.AST) -> Edits:
        """Edits that suit one kind of expression."""
        match node:
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                for sign in _others(operator):
                    cost = costs.ONE_SIGN if sign[0] == _sign(operator)[0] else costs.REORDERED
                    yield cost, TEST, f"({self._text(left)}) {sign} ({self._text(right)})"
                for a, b in product(sorted(names_in(left)), sorted(names_in(right))):  # As wholes.
                    yield costs.REORDERED, TEST, f"{a} {_sign(operator)} {b}"
            case ast.BinOp(left=left, op=operator, right=right):
                a, b, own = self._text(left), self._text(right), _sign(operator)
                for sign in [*_others(operator), "**"] if own == "^" else _others(operator):
                    yield costs.SIBLING, VALUE, f"({a}) {sign} ({b})"
                if isinstance(right, ast.BinOp):  # Its parentheses are elsewhere.
                    first, second = self._text(right.left), self._text(right.right)
                    grouped = f"(({a}) {own} ({first})) {_sign(right.op)} ({second})"
                    yield costs.REORDERED, VALUE, grouped
            case ast.BoolOp(op=ast.Or(), values=[ast.Compare() as test, other]):  # `a == b or c`
                again = f"{self._text(test.left)} {_sign(test.ops[0])} ({self._text(other)})"
                yield costs.RESHAPED, TEST, f"{self._text(test)} or {again}"
            case ast.Call():
                yield from self._of_call(node)
            case ast.Attribute(value=owner, attr=name):
                for sibling in _siblings(name):
                    yield costs.SIBLING, EFFECT, f"({self._text(owner)}).{sibling}"
            case ast.Subscript(value=owner, slice=index, ctx=ast.Load()):
                a, b = self._text(owner), self._text(index)
                ends = [b.strip(":"), ":".join(b.split(":")[::-1])] if ":" in b else []
                for new in ends or [f"{b}:", f":{b}", f":, {b}"]:
                    yield costs.RESHAPED, VALUE, f"({a})[{new}]"
            case ast.Tuple(elts=items) | ast.List(elts=items):
                start, end = "()" if isinstance(node, ast.Tuple) else "[]"
                for changed in _swapped(list(map(self._text, items))):
                    yield costs.REORDERED, ORDER, f"{start}{', '.join(changed)}{end}"

    def _of_call(self, node: ast.Call) -> Edits:
        function = self._text(node.func)
        given, named = list(map(self._text, node.args)), list(map(self._text, node.keywords))

        def call(arguments: Iterable[str], callee: str = function) -> str:
            return f"{callee}({', '.join(arguments)})"

        for changed in _swapped(given):
            yield costs.REORDERED, ORDER, call([*changed, *named])
        for name in _siblings(function):
            yield costs.SIBLING, VALUE, call([*given, *named], name)
        for keyword in self.pieces.keywords:
            others = [one for one in named if one.partition("=")[0] != keyword.partition("=")[0]]
            yield costs.RESHAPED, VALUE, call([*given, *others, keyword])
        for extra in [*self.names, *self.pieces.constants]:
            yield costs.GENERAL_PIECE, VALUE, call([*given, extra, *named])
        yield costs.RESHAPED, VALUE, call([f"[{', '.join(given)}]", *named])

    def _of_statement(self, node: ast.stmt) -> Edits:
        text = self._text(node)
        if not hasattr(node, "body"):  # One wrong idea, in several places on the line.
            reads = [n.id for n in code_in(node) if isinstance(n, ast.Name) and n.id in self.names]
            for name in (name for name, times in Counter(reads).items() if times > 1):
                question = NAME.replace("PART", f"`{name}`")
                for other in [*self.names, "1"]:
                    yield costs.REPEATED_SLIP, question, renamed(text, name, other)
        match node:
            case ast.Assign(targets=[target], value=value):
                a, b = self._text(target), f"({self._text(value)})"
                sums = [] if a in names_in(value) else [f"{a} + {b}", f"{b} + {a}"]  # No doubling.
                news = [*sums, f"max({a}, {b})", f"min({a}, {b})"]
                if isinstance(target, ast.Subscript):
                    rest = "{}) |" if isinstance(value, ast.Dict) else "0) +"
                    key = self._text(target.slice)
                    news.append(f"{self._text(target.value)}.get(({key}), {rest} {b}")
                yield from ((costs.OTHER_STATEMENT, OLD_VALUE, f"{a} = {new}") for new in news)
            case ast.AugAssign(target=at, value=add):
                yield costs.OTHER_STATEMENT, EFFECT, f"{self._text(at)}.append(({self._text(add)}))"
            case ast.Expr(value=value):
                for name in self.names:
                    cost = costs.ONE_SIGN if name in names_in(value) else costs.RESHAPED
                    yield cost, EFFECT, f"{name} = {text}"
            case ast.Break() | ast.Continue() | ast.Return() | ast.Pass():
                for new in ("break", "continue", "pass", *(f"return {r}" for r in self.results)):
                    yield costs.OTHER_STATEMENT, EFFECT, new
            case ast.If(test=test) if text.startswith("if") and not node.orelse:
                yield costs.ONE_SIGN, PLACE, text.replace(self._text(test), "True", 1)
                yield costs.OTHER_STATEMENT, PLACE, f"while{text[2:]}"
            case ast.For(body=[ast.For() as inner]):
                outside, inside = (self.lines[n.lineno - 1].decode().strip() for n in (node, inner))
                rest = text.replace(outside, "\0", 1).replace(inside, outside, 1)
                yield costs.RESHAPED, PLACE, rest.replace("\0", inside)

    def _moves(self, statements: list[ast.stmt]) -> Iterator[Variant]:
        """Each statement in every other place, and a new one at the end of each block."""
        gaps = {(self.starts[s.lineno - 1], s.col_offset) for s in statements}
        gaps |= {(self.starts[s.end_lineno or 0], s.col_offset) for s in statements}
        loops = [s for s in statements if isinstance(s, ast.For | ast.While)]
        after_loops = {(self.starts[s.end_lineno or 0], s.col_offset) for s in loops}
        for node in statements:
            start, end = self.starts[node.lineno - 1], self.starts[node.end_lineno or 0]
            rows = self.source[start:end].decode().splitlines()
            row, fields = self.written[node].lineno, ast.iter_fields(self.parents[node])
            block = next(value for _, value in fields if isinstance(value, list) and node in value)
            left = f"{' ' * node.col_offset}pass\n" if len(block) == 1 else ""
            for at, indent in sorted(gaps):
                moved = "\n" + "".join(f"{' ' * indent}{r[node.col_offset :]}\n" for r in rows)
                between = (self.source[at:start] + self.source[end:at]).decode()
                cost = costs.MOVED + costs.PER_LINE_PASSED * between.count("\n")
                if len(rows) > 1:
                    cost += costs.FOR_A_BLOCK
                if at <= start:
                    yield Variant(cost, row, PLACE, node, at, end, moved + between + left)
                elif at >= end:
                    yield Variant(cost, row, PLACE, node, start, at, left + between + moved)
                match node if at >= end else None:
                    case ast.Assign(targets=[name], value=value) if not names_in(value):  # A reset.
                        cost = min(cost + costs.FOR_A_COPY, costs.NEW_LINE)
                        if self._text(name) not in self.results:  # That loses the work.
                            yield Variant(cost, row, PLACE, node, at, at, moved)
                    case ast.Expr(value=ast.Call(args=[ast.Name(id=last)])):
                        if (at, indent) in after_loops:  # The last item is still owed.
                            line = f"\n{' ' * indent}if {last}: {self._text(node)}\n"
                            yield Variant(costs.MOVED, row, PLACE, node, at, at, line)
            if node is block[-1] and not isinstance(node, ast.Return | ast.Break | ast.Continue):
                new = dict.fromkeys(["break", *(f"{n} += 1" for n in self.names)], costs.NEW_LINE)
                new |= {f"{a} = {b}": costs.LONG_SHOT for a, b in permutations(self.names, 2)}
                for text, cost in new.items():
                    line = f"\n{' ' * node.col_offset}{text}\n"
                    if text == "break" and (loop := self.parents[node]) in loops:  # One turn only.
                        yield Variant(cost, self.written[loop].lineno, PLACE, node, end, end, line)
                    else:
                        yield Variant(cost, row, MISSING, node, end, end, line)

    def _replacing(self, node: Any, cost: float, question: str, text: str) -> Variant:
        is_bare = isinstance(node, ast.stmt) or isinstance(getattr(node, "ctx", 0), ast.Store)
        text = text if is_bare or self._is_index(node) else f"({text})"
        return Variant(cost, self.written[node].lineno, question, node, *self._span(node), text)

    def _is_index(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Tuple) and any(isinstance(n, ast.Slice) for n in node.elts)

    def _is_value(self, node: ast.AST) -> bool:
        """Whether it is data that is read, and not a function, a module or a statement's whole."""
        parent = self.parents[node]
        if isinstance(node, ast.Slice | ast.Starred) or self._is_index(node):
            return False
        if getattr(parent, "func", None) is node or isinstance(parent, ast.Expr):
            return False
        is_global = isinstance(node, ast.Name) and node.id not in self.names
        is_module = is_global and isinstance(parent, ast.Attribute)
        return not is_module and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)

    def _span(self, node: Any) -> tuple[int, int]:
        start = self.starts[node.lineno - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def _text(self, node: ast.AST) -> str:
        return self.source[slice(*self._span(node))].decode()


def _filled(wrapper: str, text: str) -> str:
    return re.sub(r"(?<!\w)_(?!\w)", lambda _: f"({text})", wrapper)


def _others(operator: ast.AST) -> list[str]:
    families = [family for family in OPERATORS if type(operator) in family.values()]
    return [sign for f in families for sign, kind in f.items() if kind is not type(operator)]


def _sign(operator: ast.AST) -> str:
    signs = {kind: sign for family in OPERATORS for sign, kind in family.items()}
    return signs.get(type(operator), "**")


def _siblings(name: str) -> list[str]:
    return sorted({other for family in SIBLINGS if name in family for other in family} - {name})


def _swapped(items: list[str]) -> Iterator[list[str]]:
    for i, j in combinations(range(len(items)), 2):
        yield [*items[:i], items[j], *items[i + 1 : j], items[i], *items[j + 1 :]]
