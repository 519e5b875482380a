"""Make wrong answers by editing the source of a right one."""

import __future__

import inspect
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from jbpe._support.student.syntax import global_names
from jbpe.course.program import source_of

Edit = tuple[str, ...] | dict[str, str] | list[Any]
"""Each text to replace must occur once in the right answer and the helpers in its file.

    ("i += 2", "i += 1")                    one wrong answer
    ("256 + k", "255 + k", "257 + k")       two, which differ in what they put in its place
    {"i += 2": "i += 1", "min(": "max("}    one, which is wrong in two places
    [edit, edit]                            the wrong answers of each edit
"""


def edited(function: Any, edit: Edit) -> list[Callable[..., Any]]:
    """The functions that `edit` makes of `function`. `ValueError` says why it does not apply.

    >>> from jbpe.plain import merge
    >>> [wrong("aab", ("a", "a"), "A") for wrong in edited(merge, ("i += 2", "i += 1", "i += 3"))]
    [['A', 'a', 'b'], ['A']]
    """
    match edit:
        case tuple([old, _, *_]):
            return edited(function, [{old: new} for new in edit[1:]])
        case dict() if {type(text) for pair in edit.items() for text in pair} == {str}:
            return [_with(function, edit)]
        case list():
            return [answer for one in edit for answer in edited(function, one)]
    raise ValueError(f'an edit is a tuple such as ("i += 2", "i += 1"), not {edit!r}')


def _with(function: Any, changes: dict[str, str]) -> Callable[..., Any]:
    own = inspect.unwrap(function)
    if not inspect.isfunction(own) or own.__name__ == "<lambda>" or own.__closure__:
        raise ValueError("the right answer must be a function written with `def`, outside others")
    if not all((sources := _sources(own)).values()):
        raise ValueError("the source of the right answer cannot be read")
    for old, new in changes.items():
        if (count := sum(source.count(old) for source in sources.values())) != 1:
            raise ValueError(f"{old!r} must occur once in {', '.join(sources)}, not {count} times")
        sources = {name: source.replace(old, new) for name, source in sources.items()}
    try:
        definitions = [_compiled(source) for source in sources.values()]
    except SyntaxError as error:
        raise ValueError(f"{changes} leaves code that is not Python: {error.msg}") from None

    def answer(*inputs: Any) -> Any:
        # The copy has the module's `__name__`, by which `is_project` knows the project's own code.
        names = dict(own.__globals__)
        for definition in definitions:
            exec(definition, names)
        return names[own.__name__](*inputs)

    vars(answer).update(sources=list(sources.values()), original=function, changes=changes)
    return answer


def with_both(first: Any, second: Any) -> Callable[..., Any] | None:
    """The answer that has the faults of two, if edits of different places made them.

    >>> from jbpe.plain import merge
    >>> first, second = edited(merge, [("i += 2", "i += 1"), ("i = 0", "i = 1")])
    >>> with_both(first, second)("baab", ("a", "a"), "A")
    ['A', 'a', 'b']
    """
    if not (hasattr(first, "changes") and hasattr(second, "changes")):
        return None
    if first.original is not second.original or first.changes.keys() & second.changes.keys():
        return None
    try:
        return _with(first.original, first.changes | second.changes)
    except ValueError:  # The one has taken away what the other would edit.
        return None


def sources_of(answer: Any) -> list[str]:
    """The source of one of our own answers and of its helpers, as far as it can be read."""
    if hasattr(answer, "sources"):
        return answer.sources
    if not inspect.isfunction(own := inspect.unwrap(answer)):
        return []
    return list(_sources(own).values())


@cache
def _sources(function: Any) -> dict[str, str]:
    """The source of `function`, and of each function of its file that it leads to, by name."""
    sources, waiting, home = {}, [function], function.__globals__
    for one in waiting:
        name = one.__code__.co_name.replace("<lambda>", "answer")
        sources[name] = source = source_of(one, name)
        for name in global_names(source).uses:
            helper: Any = home.get(name)
            is_here = inspect.isfunction(helper) and helper.__globals__ is home
            if is_here and helper.__qualname__ == name and helper not in waiting:
                waiting.append(helper)
    return sources


@cache
def _compiled(source: str) -> CodeType:
    """Annotations are not evaluated, since they may name what only a type checker imports."""
    return compile(source, "<edited>", "exec", __future__.annotations.compiler_flag)
