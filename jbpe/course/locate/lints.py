"""Slips that show in the source alone. They are sought only in an answer that has failed.

A sure lint finds code that cannot do what it was written for. A likely one finds code that is
odd, and is heard only if nothing else points to a line.
"""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from jbpe._support.student.syntax import names_in
from jbpe.course.differences import form
from jbpe.course.program import Look, Program
from jbpe.course.verdict import Verdict, expected

Found = Iterator[tuple[Any, str]]
"""Nodes of the syntax tree, each with a question."""

CHANGERS = {"append", "extend", "insert", "sort", "reverse", "remove", "update", "add", "clear"}
"""Methods that change their list, dict or set, and return `None`."""
REMOVERS = {"pop", "popitem", "setdefault"}
MAKERS = {
    *("sorted", "reversed", "list", "tuple", "set", "dict", "str", "int", "bytes", "max", "min"),
    *("strip", "lstrip", "rstrip", "replace", "lower", "upper", "split", "splitlines", "join"),
    *("encode", "decode", "removesuffix", "removeprefix", "get", "copy", "astype", "reshape"),
}
"""Functions and methods that change nothing, and return something new."""

STARTS = re.compile(r"0|0\.0|-1|\d{4,}|''|\[\]|.*\binf\b.*")
"""What a best so far starts from."""
ONE_ITEM = re.compile(r"\[(0?:1|-1:)\]$")

ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE
LOOPS = ast.For | ast.While
SCOPES = ast.FunctionDef | ast.Lambda | ast.ClassDef


def lints(verdict: Verdict) -> tuple[list[Look], list[Look]]:
    """What the sure lints find, and what the likely ones do."""
    definitions = [
        (f, node) for f, node in verdict.program.nodes() if isinstance(node, ast.FunctionDef)
    ]

    def run(*among: Callable[[ast.FunctionDef, Verdict], Found]) -> list[Look]:
        return [
            function.look(node.lineno, question)
            for lint in among
            for function, definition in definitions
            for node, question in lint(definition, verdict)
        ]

    sure = run(_input_changed, _thrown_away, _no_result, _slips, _in_loops, _kept_between_calls)
    return sure, run(_wrong_form, _unused, _place_by_value, _running_values)


def _input_changed(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    is_answer = definition is verdict.program.functions[0].tree
    if verdict.outcome.name != "input mutated" or not is_answer:
        return
    given = {argument.arg for argument in definition.args.args}
    for node in _own(definition):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name(id=old)) if old in given:
                given.add(name)
            case ast.Assign(targets=[ast.Name(id=name)]) if node in definition.body:
                given.discard(name)
        if (held := _changed(node)) and held in given:
            yield node, f"This changes `{held}`. Is that your own, or the one that you were given?"


def _thrown_away(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    returning = {f.name for f in verdict.program.trusted if _has_value(list(_own(f.tree)))}
    returning |= {name for name, value in verdict.program.others.items() if _is_ours(value)}
    for node in _own(definition):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
                is_lost = name in MAKERS | returning
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=name))):
                text = ast.unparse(owner)
                is_jax = text in ("jnp", "lax") or ".at[" in text
                is_lost = name in MAKERS or is_jax or name == "sort" and verdict.exercise.jit
            case ast.Expr(value=ast.BinOp() | ast.Compare() | ast.Subscript() | ast.Attribute()):
                is_lost = True
            case _:
                is_lost = False
        if is_lost:
            yield node, "This line works out a value, and changes nothing. What becomes of it?"


def _no_result(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    """Many a function rightly returns nothing, so this waits until a `None` has been seen."""
    outcome, nodes = verdict.outcome, list(_own(definition))
    if definition is verdict.program.functions[0].tree:
        is_none = outcome.kind == "returned" and outcome.value is None
    else:
        is_seen = "None" in f"{outcome.spelled} {outcome.stop.error}"
        is_none = is_seen and _is_used(definition, verdict.program)
    if not is_none or any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
        return
    prints = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "print"]
    for node in nodes:
        if isinstance(node, ast.Return) and (node.value is None or node.value in prints):
            yield node, "What does the caller get back from this line?"
    if not _has_value(nodes) and prints:
        yield prints[-1], "This shows a value on the screen. What does the caller get back?"
    elif not _has_value(nodes):
        yield definition, f"What does `{definition.name}` hand back to its caller?"
    elif _falls_through(definition.body) and definition is verdict.program.functions[0].tree:
        question = f"On this input, what does `{definition.name}` return once it is past this?"
        yield definition.body[-1], question


def _slips(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    for node in _own(definition):
        match node:
            case ast.Assign(value=ast.Call(func=call)) | ast.Return(value=ast.Call(func=call)):
                owner, _, name = ast.unparse(call).partition(".")
                is_module = owner in ("jnp", "np", *verdict.program.others)
                if name in CHANGERS and not is_module and not verdict.exercise.jit:
                    yield node, f"`{name}` changes `{owner}` itself. What does it return?"
            case ast.Assign(value=ast.UnaryOp(op=ast.UAdd())):
                yield node, "Read this line sign by sign. Does it add to the value that was there?"
            case ast.Assign(targets=[_, _, *_], value=ast.List() | ast.Dict() | ast.Set()):
                yield node, "This line gives out several names. How many things does it make?"


def _in_loops(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    for loop in (node for node in _own(definition) if isinstance(node, LOOPS)):
        inside = [node for statement in loop.body for node in [statement, *_own(statement)]]
        may_go_on = any(isinstance(node, ast.Continue) for node in inside)
        wants_one = isinstance(loop, ast.For) and ONE_ITEM.search(ast.unparse(loop.iter))
        if isinstance(loop.body[-1], ast.Return | ast.Break) and not (may_go_on or wants_one):
            yield loop.body[-1], "How many turns can the loop make before it reaches this line?"
        if not isinstance(loop, ast.For):
            continue
        counters = names_in(loop.target, ast.Store) - {"_"}
        in_whiles = [n for inner in inside if isinstance(inner, ast.While) for n in ast.walk(inner)]
        for node in inside:
            later = [n for n in inside if getattr(n, "lineno", 0) > getattr(node, "end_lineno", 0)]
            read_later = {n.id for n in later if isinstance(n, ast.Name)}
            if isinstance(node, ast.Assign | ast.AugAssign) and node not in in_whiles:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                for name in {t.id for t in targets if isinstance(t, ast.Name)} & counters:
                    if name not in read_later:
                        question = f"The `for` gives `{name}` its next value whatever it holds."
                        yield node, f"{question} So what does this line change?"
            elif isinstance(node, ast.For):
                reused = names_in(node.target, ast.Store) & counters
                for name in reused & (read_later | names_in(node, ast.Load)):
                    yield node, f"The loop around this one uses `{name}` too. Which do you get?"
            looped = loop.iter.id if isinstance(loop.iter, ast.Name) else None
            if looped and _changed(node) == looped and not isinstance(node, ast.Assign):
                question = f"This changes `{looped}` while the loop is going over it."
                yield node, f"{question} Which item does the loop visit next?"


def _kept_between_calls(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    """A cache is kept on purpose, so this heeds only what is also returned."""
    arguments, nodes = definition.args, list(_own(definition))
    defaults = zip(reversed(arguments.args), reversed(arguments.defaults), strict=False)
    kept = {a.arg for a, default in defaults if isinstance(default, ast.List | ast.Dict)}
    if any(definition is function.tree for function in verdict.program.functions):
        own = names_in(definition, ast.Store) | {argument.arg for argument in arguments.args}
        kept |= names_in(definition, ast.Load) - own
    results = [n.value for n in nodes if isinstance(n, ast.Return) and n.value]
    whole = [part for r in results for part in (r.elts if isinstance(r, ast.Tuple) else [r])]
    for node in nodes:
        if (name := _changed(node)) in kept & {getattr(part, "id", None) for part in whole}:
            yield node, f"`{name}` is made once, not at each call. What is in it the second time?"


def _wrong_form(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    returns = [node for node in _own(definition) if isinstance(node, ast.Return)]
    is_answer = definition is verdict.program.functions[0].tree
    if is_answer and len(returns) == 1 and verdict.outcome.kind == "returned":
        right = expected(verdict.exercise, verdict.inputs)
        # A variable that starts as None, and was never set, is no fault of the `return`.
        is_unset = verdict.outcome.value is None and _may_hold_none(definition, returns[0].value)
        if right is not None and form(right) != form(verdict.outcome.value) and not is_unset:
            yield returns[0], "What kind of result does the task ask for, and what kind is this?"


def _may_hold_none(definition: ast.FunctionDef, result: ast.expr | None) -> bool:
    assigned = (node for node in _own(definition) if isinstance(node, ast.Assign))
    return isinstance(result, ast.Name) and any(
        result.id in names_in(node, ast.Store) and "None" in ast.unparse(node) for node in assigned
    )


def _place_by_value(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    for loop in (node for node in _own(definition) if isinstance(node, ast.For)):
        item, items = ast.unparse(loop.target), ast.unparse(loop.iter)
        ends = [{item, f"{items}[{end}]"} for end in (0, -1, f"len({items}) - 1")]
        for node in _own(loop):
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            is_search = isinstance(node, ast.Call) and ast.unparse(node) == f"{items}.index({item})"
            if is_search or set(map(ast.unparse, sides)) in ends:
                yield node, f"This tells where `{item}` stands by its value. What if two are equal?"


def _running_values(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    """A best so far is set before its loop, and then both read and set in it."""
    nodes = list(_own(definition))
    changing = {name for n in nodes if isinstance(n, LOOPS) for name in names_in(n, ast.Store)}
    assigned = [node for node in nodes if isinstance(node, ast.Assign)]
    starts = [node for node in assigned if STARTS.fullmatch(ast.unparse(node.value))]
    for loop in (node for node in nodes if isinstance(node, ast.For)):
        before = {ast.unparse(node.targets[0]) for node in starts if node.lineno < loop.lineno}
        for node in loop.body:
            match node:
                case ast.If(body=[ast.Assign(targets=[ast.Name()])], orelse=[]):
                    bounds = {
                        getattr(side, "id", None)
                        for test in ast.walk(node.test)
                        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ORDERINGS)
                        for side in (test.left, *test.comparators)
                    }
                    for name in sorted(before & bounds - changing):
                        yield node, f"What does `{name}` hold on the loop's last turn?"


def _unused(definition: ast.FunctionDef, verdict: Verdict) -> Found:
    read = names_in(definition, ast.Load)
    if definition is verdict.program.functions[0].tree:
        for argument in definition.args.args:
            if argument.arg not in read and not argument.arg.startswith("_"):
                question = f"Your function never uses `{argument.arg}`."
                yield definition, f"{question} What does the task say that it is for?"
    for node in _own(definition):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() | ast.BinOp()):
                is_a_length = ast.unparse(node.value).startswith("len(")  # Often left over.
                if name not in read and not name.startswith("_") and not is_a_length:
                    yield node, f"Nothing ever reads `{name}`. Where was it meant to be used?"


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes inside `node` in their order, but not those of a function inside it."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, SCOPES):
            yield from _own(child)


def _changed(node: ast.AST) -> str | None:
    """The name of the list, dict or set that `node` changes."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method)):
            return name if method in CHANGERS | REMOVERS else None
        case (
            ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
            | ast.AugAssign(target=ast.Subscript(value=ast.Name(id=name)))
            | ast.Delete(targets=[ast.Subscript(value=ast.Name(id=name))])
        ):
            return name
    return None


def _has_value(nodes: list[ast.AST]) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in nodes)


def _is_ours(value: Any) -> bool:
    """The functions that a set-up cell imports from the package change none of their arguments."""
    module = str(getattr(value, "__module__", ""))
    return callable(value) and module.startswith("jbpe.") and module.count(".") == 1


def _is_used(definition: ast.FunctionDef, program: Program) -> bool:
    """Whether anything wants its result."""
    nodes = [node for _, node in program.nodes()]
    bare = [
        n.value.func for n in nodes if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)
    ]
    return any(getattr(node, "id", None) == definition.name and node not in bare for node in nodes)


def _falls_through(body: list[ast.stmt]) -> bool:
    match body[-1]:
        case ast.If(body=first, orelse=[_, *_] as second):
            return _falls_through(first) or _falls_through(second)
        case ast.While(test=ast.Constant(value=True)) as loop:
            return any(isinstance(node, ast.Break) for node in ast.walk(loop))
    return isinstance(body[-1], ast.If | LOOPS | ast.Assign | ast.AugAssign | ast.Expr)
