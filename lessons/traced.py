"""What the exercises of lessons 5 to 8 share: how an answer is run, and padded inputs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal, Self

from jbpe._support.student.dtypes import Dtypes, require_dtypes
from jbpe._support.student.values import plain
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Untraced, is_long
from jbpe.course.tracing import LOOPS, Jitted

PAD = int(PAD_ID)
"""`PAD_ID` as a Python literal, which is what an exercise's inputs are made of."""

Ids = list[int]

UNROLLED = "a Python loop unrolled under jit"
NO_SCAN = "no scan"
STILL_A_LOOP = "still a loop"


def scan(*inputs: Any) -> Any:
    """`lax.scan`, with JAX imported as late as in `jbpe.course.tracing`."""
    from jax import lax

    return lax.scan(*inputs)


class KnownError(Mistake):
    """A `TypeError` and its like can mean anything, so this mistake is known by some `words`."""

    def __init__(self, name: str, advice: str, *answers: Any, words: Sequence[str]) -> None:
        super().__init__(name, advice, *answers)
        self.words = words


PYTHON_IF = Mistake(
    "Python if on a traced value",
    "Work out both results, and let `jnp.where` choose. Python's `max` and `sorted` hide an "
    "`if`: use `jnp.max` and `jnp.sort`.",
    lambda array, *_: 1 if array.sum() else 0,
)
MASK_AS_BOOL = KnownError(
    "a mask used as one truth value",
    "`if`, `and` and `or` need one truth value, and a mask holds many. Use `jnp.where`, `&` and "
    "`|`, and put each comparison in parentheses.",
    lambda array, *_: array == 0 or array == 1,
    words=["truth value of an array"],
)
CARRY_CHANGES = KnownError(
    "the carry changes its type",
    "What a step passes on must match the starting carry, in its parts, shapes and dtypes. Ids "
    "are uint32, and counts are int32.",
    lambda array, *_: scan(lambda carry, item: (array, item), 0, array),
    words=["carry input and carry output"],
)


@contextmanager
def explaining(mistakes: Sequence[Mistake]) -> Iterator[None]:
    """Turn an error into a `Flaw`, if it is a `KnownError` among `mistakes`."""
    try:
        yield
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        for known in mistakes:
            if isinstance(known, KnownError) and any(words in str(error) for words in known.words):
                raise Flaw("", known.name) from error
        raise


class Traced(Jitted):
    """`Jitted`, but it first reads the trace, and so never compiles an unrolled Python loop.

    `sized(n)` gives inputs on which such a loop goes round about `n` times. By default, every
    array has the length `n`. A trace that gains an operation for each further round holds one.
    The default `sizes` lie between the same two powers of two, where the trace of an
    `associative_scan` hardly grows. `loop` is about compiled loops, such as `lax.scan`.
    `returns` has the dtypes in the docstring. They are demanded only of the right numbers, since
    results in the wrong order have the wrong dtypes too.
    """

    reference: Callable[..., Any]
    mistakes: Sequence[Mistake] = (MASK_AS_BOOL, CARRY_CHANGES)

    def __init__(
        self,
        *dtypes: Any,
        sized: Callable[[int], Inputs] | None = None,
        sizes: tuple[int, int] = (34, 62),
        loop: Literal["allowed", "needed", "refused"] = "allowed",
        returns: Dtypes | None = None,
    ) -> None:
        super().__init__(*dtypes)
        self.sized, self.sizes, self.loop, self.returns = sized, sizes, loop, returns

    def for_exercise(self, exercise: Exercise) -> Self:
        """A copy that has the exercise's reference, and its mistakes after those of any trace."""
        run = copy(self)
        run.reference = exercise.reference
        run.mistakes = list(dict.fromkeys([*Traced.mistakes, *exercise.mistakes]))
        return run

    def __call__(self, answer: Callable[..., Any], *inputs: Any) -> Any:
        with explaining(self.mistakes):
            if is_long(inputs):  # To unroll a loop over it would take a long time.
                self._refuse_unrolled(answer, inputs)
            used = self.primitives(answer, *inputs)
        self._refuse_unrolled(answer, inputs)
        loops = any(used[loop] for loop in LOOPS)
        if loops and self.loop == "refused":
            raise Flaw("It traces to a loop, which takes one step at a time.", STILL_A_LOOP)
        output = super().__call__(answer, *inputs)
        if not loops and self.loop == "needed" and output is not None:
            raise Flaw("There is no loop in the trace of your function.", NO_SCAN)
        if self.returns:
            try:
                require_dtypes(output, self.returns)
            except Flaw:
                if plain(output) == plain(self.reference(*inputs)):
                    raise
        return output

    def _refuse_unrolled(self, answer: Callable[..., Any], inputs: Inputs) -> None:
        def lengthened(n: int) -> Inputs:
            return tuple(one[:1] * n if isinstance(one, list) else one for one in inputs)

        sized = self.sized or lengthened
        few, many = self.sizes
        short, long = (self.primitives(answer, *sized(n)).total() for n in self.sizes)
        if long - short >= many - few:
            growth = f"{short:,} operations for {few} steps of the loop, and {long:,} for {many}"
            raise Flaw(f"Your function traces to {growth}.", UNROLLED)


def mistake(name: str, advice: str, *functions: Callable[..., Any]) -> Mistake:
    """A mistake that shows in the values alone, so that `functions` can be plain Python."""
    return Mistake(name, advice, *map(Untraced, functions))


def python_loop(advice: str) -> Mistake:
    """For an exercise whose `sized` inputs lengthen the first array."""
    return Mistake(UNROLLED, advice, lambda array, *_: sum(array))


def padded(tokens: Sequence[int], length: int) -> Ids:
    return [*tokens, *[PAD] * (length - len(tokens))]


def real(tokens: Sequence[int]) -> Ids:
    return [token for token in tokens if token != PAD]
