"""What the exercises of lessons 5, 6 and 8 share: how an answer is run, and padded inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from jbpe.constants import PAD_ID
from jbpe.course.exercise import Flaw, Inputs, Mistake
from jbpe.course.tracing import LOOPS, Jitted

PAD = int(PAD_ID)
"""`PAD_ID` as a Python literal, which is what an exercise's inputs are made of."""

Ids = list[int]

UNROLLED = "a Python loop unrolled under jit"
NO_SCAN = "no scan"


@dataclass(frozen=True)
class Untraced:
    """Plain Python that returns what a wrong answer returns. Comparing with it costs no compile."""

    function: Callable[..., Any]


class Traced(Jitted):
    """`Jitted`, but it first reads the trace, and so never compiles an unrolled Python loop.

    `sized(n)` gives inputs on which such a loop goes round about `n` times. A trace that gains
    an operation for each further round holds one. The default `sizes` lie between the same two
    powers of two, where the trace of an `associative_scan` hardly grows.
    """

    def __init__(
        self,
        *dtypes: Any,
        sized: Callable[[int], Inputs],
        sizes: tuple[int, int] = (34, 62),
        needs_scan: bool = False,
    ) -> None:
        super().__init__(*dtypes)
        self.sized, self.sizes, self.needs_scan = sized, sizes, needs_scan

    def __call__(self, answer: Callable[..., Any] | Untraced, *inputs: Any) -> Any:
        if isinstance(answer, Untraced):
            return answer.function(*inputs)
        used = self.primitives(answer, *inputs)
        few, many = self.sizes
        short, long = (self.primitives(answer, *self.sized(n)).total() for n in self.sizes)
        if long - short >= many - few:
            growth = f"{short:,} operations for {few} rounds of the loop, and {long:,} for {many}"
            raise Flaw(f"Your function traces to {growth}.", UNROLLED)
        output = super().__call__(answer, *inputs)
        if self.needs_scan and output is not None and not any(used[loop] for loop in LOOPS):
            raise Flaw("There is no loop in the trace of your function.", NO_SCAN)
        return output


def mistake(name: str, advice: str, *functions: Callable[..., Any]) -> Mistake:
    """A mistake that shows in the values alone, so that `functions` can be plain Python."""
    return Mistake(name, advice, *map(Untraced, functions))


def python_if(answer: Callable[..., Any]) -> Mistake:
    advice = "Work out both results, and let `jnp.where` choose."
    return Mistake("Python if on a traced value", advice, answer)


def zeros(n: int) -> Inputs:
    """One array of length `n`."""
    return ([0] * n,)


def padded(tokens: Sequence[int], length: int) -> Ids:
    return [*tokens, *[PAD] * (length - len(tokens))]


def real(tokens: Sequence[int]) -> Ids:
    return [token for token in tokens if token != PAD]
