"""What a statement asks of a result beyond its content, which is all that a verdict compares.

A tuple or an array still does for a list. These refuse only what the statement rules out, and
a type only if the notebook's later code could not use it.
"""

from collections.abc import Callable, Iterator
from typing import Any

from jbpe._support.student.values import builtin
from jbpe.course.exercise import Flaw, call

Run = Callable[..., Any]


def demanding(demand: Callable[[Any], Any], run: Run = call) -> Run:
    """An exercise's `run`, whose output goes through `demand`, which may raise `Flaw`."""
    return lambda answer, *inputs: demand(run(answer, *inputs))


def handing_in(helper: Run) -> Run:
    """A `run` that adds a right `helper` as the last argument, so no check needs the student's."""
    return lambda answer, *inputs: call(answer, *inputs, helper)


def a_list(output: Any) -> Any:
    if isinstance(output, Iterator):
        raise Flaw(
            f"Your function returns a `{type(output).__name__}` object, which has no length and "
            "can be read only once. Collect its items with `list(...)`, and return that.",
            "not a list",
        )
    return output


def tuple_pairs(output: Any) -> Any:
    pairs = builtin(output)
    for pair in pairs if isinstance(pairs, list | tuple) else ():
        if isinstance(pair, list) and len(pair) == 2:
            raise Flaw(
                f"Your result holds `{pair}`, where it should hold the tuple `{tuple(pair)}`. "
                "A pair is used as the key of a dict, and a list or an array cannot be one.",
                "pairs that are not tuples",
            )
    return pairs


def an_int(output: Any) -> Any:
    if isinstance(number := builtin(output), float) and number.is_integer():
        raise Flaw(
            f"Your result is the float `{number}`, but a length has to be an int, such as "
            f"`{int(number)}`.",
            "a float, not an int",
        )
    return output


def unrounded(exact: Callable[..., float]) -> Run:
    """A `run` for a ratio. A verdict allows for float32, so it takes 7 places for exact."""

    def run(answer: Run, *inputs: Any) -> Any:
        output, ratio = builtin(call(answer, *inputs)), exact(*inputs)
        for places in range(5, 13):
            if output == round(ratio, places) != ratio:
                raise Flaw(f"`{output}` is `{ratio}` rounded to {places} places.", "result rounded")
        return output

    return run
