"""Tell from its trace whether an answer is parallel."""

from collections import Counter
from collections.abc import Callable

from jbpe.course.exercise import Flaw, Inputs
from jbpe.course.tracing import LOOPS

STILL_A_LOOP = "still a loop"


def without_loops(inputs_of_length: Callable[[int], Inputs]) -> Callable[..., None]:
    """An `inspect` for `Jitted`. With four times the input, a scan tree gains two levels, while
    the trace of a Python loop grows fourfold."""

    def inspect(primitives: Callable[..., Counter[str]]) -> None:
        short = primitives(*inputs_of_length(24))
        if any(short[loop] for loop in LOOPS):
            raise Flaw("It traces to a loop, which takes one step at a time.", STILL_A_LOOP)
        if primitives(*inputs_of_length(96)).total() > 2.5 * short.total():
            raise Flaw("Its trace grows with the input, as a Python loop's does.", STILL_A_LOOP)

    return inspect
