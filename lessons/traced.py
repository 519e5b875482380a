"""What the exercises in JAX share: how an answer is run, and padded inputs.

JAX is imported at the first call, so that the plain exercises of a lesson do not wait for it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal, Self

import numpy as np

from jbpe._support.student.dtypes import Dtypes, require_dtypes
from jbpe._support.student.values import plain
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Untraced, is_long

PAD = int(PAD_ID)
"""`PAD_ID` as a Python literal, which is what an exercise's inputs are made of."""

Ids = list[int]

STATIC = None
"""In place of a dtype: pass this argument as the Python value that it is."""

LOOPS = ("scan", "while")
"""The primitives that `lax.scan`, `lax.fori_loop` and `lax.while_loop` trace to."""

UNROLLED = "a Python loop unrolled under jit"
NO_SCAN = "no scan"
STILL_A_LOOP = "still a loop"


def scan(*inputs: Any) -> Any:
    """`lax.scan`, for a module that does not import JAX."""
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


def primitives(
    function: Callable[..., Any], *inputs: Any, static: Sequence[int] = ()
) -> Counter[str]:
    """Count the operations that `function` traces to. This compiles nothing.

    >>> primitives(lambda x: x + x + x, 1)
    Counter({'add': 2})
    """
    import jax

    return Counter(_names(jax.make_jaxpr(function, static_argnums=static)(*inputs)))


def _names(jaxpr: Any) -> Iterator[str]:
    for equation in jaxpr.eqns:
        yield equation.primitive.name
        for value in equation.params.values():  # Colab's JAX has no public `jaxprs_in_params`.
            for inner in value if isinstance(value, tuple) else [value]:
                if hasattr(inner, "eqns"):
                    yield from _names(inner)


class Traced:
    """An exercise's `run`: calls the answer under `jax.jit`, with one dtype for each argument.

    Each new shape costs a compile, so an exercise's inputs should have few different lengths.
    It first reads the trace, and so never compiles an unrolled Python loop.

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
        self.dtypes = dtypes
        self.static = [i for i, dtype in enumerate(dtypes) if dtype is STATIC]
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
            used = self._primitives(answer, inputs)
        self._refuse_unrolled(answer, inputs)
        loops = any(used[loop] for loop in LOOPS)
        if loops and self.loop == "refused":
            raise Flaw("It traces to a loop, which takes one step at a time.", STILL_A_LOOP)
        output = self.just_call(answer, *inputs)
        if not loops and self.loop == "needed" and output is not None:
            raise Flaw("There is no loop in the trace of your function.", NO_SCAN)
        if self.returns:
            try:
                require_dtypes(output, self.returns)
            except Flaw:
                if plain(output) == plain(self.reference(*inputs)):
                    raise
        return output

    def just_call(self, answer: Callable[..., Any], *inputs: Any) -> Any:
        """With no demand on the trace or the dtypes."""
        import jax

        return jax.jit(answer, static_argnums=self.static)(*self._arrays(inputs))

    def _primitives(self, answer: Callable[..., Any], inputs: Inputs) -> Counter[str]:
        return primitives(answer, *self._arrays(inputs), static=self.static)

    def _arrays(self, inputs: Inputs) -> list[Any]:
        return [
            value if dtype is STATIC else np.array(value, dtype)
            for value, dtype in zip(inputs, self.dtypes, strict=True)
        ]

    def _refuse_unrolled(self, answer: Callable[..., Any], inputs: Inputs) -> None:
        def lengthened(n: int) -> Inputs:
            return tuple(one[:1] * n if isinstance(one, list) else one for one in inputs)

        sized = self.sized or lengthened
        few, many = self.sizes
        short, long = (self._primitives(answer, sized(n)).total() for n in self.sizes)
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


def merge_packed(tokens: Ids, a: int, b: int, new_id: int, radix: int = 2**16) -> Ids:
    """What `apply_merge` does when it packs pairs with `radix`."""
    merged, rest = [], real(tokens)
    while rest:
        found = len(rest) > 1 and rest[0] * radix + rest[1] == a * radix + b
        merged.append(new_id if found else rest[0])
        rest = rest[2:] if found else rest[1:]
    return padded(merged, len(tokens))
