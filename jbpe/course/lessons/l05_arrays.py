"""The exercises of lesson 5: pad an array, pair up neighbours, fold and unfold the pairs."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Inputs, Lesson, Mistake
from jbpe.course.lessons.traced import (
    MASK_AS_BOOL,
    PAD,
    PYTHON_IF,
    Ids,
    Traced,
    mistake,
    padded,
    python_loop,
    zeros,
)
from jbpe.course.tracing import STATIC
from jbpe.pairs import encode_pair_id

Table = list[list[int]]


def token_arrays(rng: Random) -> Iterator[Inputs]:
    """Few different tokens, so that they repeat, and any amount of padding."""
    for length in [*range(13), 12, 12, 12]:
        yield (padded(rng.choices([0, *rng.sample(range(1, 300), 2)], k=length), 12),)


AGAINST_THE_RULES = [
    PYTHON_IF,
    MASK_AS_BOOL,
    python_loop("Work on whole arrays or slices. Python's own `sum` is a loop too: use `jnp.sum`."),
]


def rows_for_columns(function: Callable[..., Any]) -> Mistake:
    return mistake(
        "rows and columns swapped",
        "Each pair needs a row. `jnp.stack` with `axis=1` makes two arrays into columns.",
        lambda *inputs: [[row[side] for row in function(*inputs)] for side in (0, 1)],
    )


# pad_to


NOT_IN_A_LIST = Mistake(
    "arrays not in a list",
    "`jnp.concatenate` takes one list of arrays, in square brackets.",
    lambda tokens, length: jnp.concatenate(tokens, tokens),
)

PAD_TO = Exercise(
    name="pad_to",
    points=1,
    reference=padded,
    run=Traced(
        np.uint32,
        STATIC,
        sized=lambda n: ([0] * n, n + 1),
        errors={"Zero-dimensional arrays": NOT_IN_A_LIST},
    ),
    jit=True,
    examples=[([5, 6], 4), ([0, 7, 0], 3)],
    cases=lambda rng: ((rng.choices(range(300), k=n), 12) for n in [rng.randint(4, 10)] * 4),
    why="No real token has the id `PAD_ID`, so the array can keep one length while any function "
    "can still tell where the text ends.",
    hints=[
        "How many cells of padding do you need, in terms of `length` and `len(tokens)`?",
        "Which function makes an array that holds one value many times? Which joins two arrays?",
        "Make the padding with `jnp.full(how_many, PAD_ID)`, and pass a list of `tokens` and the "
        "padding to `jnp.concatenate`.",
    ],
    mistakes=[
        mistake(
            "padded with zeros",
            "0 is a real byte. Fill the end with `PAD_ID`.",
            lambda tokens, length: tokens + [0] * (length - len(tokens)),
        ),
        mistake(
            "padding in front",
            "The real tokens come first.",
            lambda tokens, length: padded([], length - len(tokens)) + tokens,
        ),
        mistake(
            "too much padding",
            "`length` is the length of the whole result, with the real tokens in it.",
            lambda tokens, length: tokens + [PAD] * length,
        ),
        mistake(
            "the new array thrown away",
            "`.at[...].set(...)` returns a new array, and leaves the old one as it was.",
            lambda tokens, length: [PAD] * length,
        ),
        Mistake(
            "arrays added",
            "`+` adds arrays cell by cell. To join them, use `jnp.concatenate`.",
            lambda tokens, length: tokens + jnp.full(length - len(tokens), PAD_ID),
        ),
        NOT_IN_A_LIST,
        mistake(
            "the wrong dtype",
            "`PAD_ID` fits neither int32 nor float32. Keep every array uint32.",
            lambda tokens, length: tokens + [-1] * (length - len(tokens)),
            lambda tokens, length: tokens + [2**32] * (length - len(tokens)),
        ),
        *AGAINST_THE_RULES,
    ],
)


# make_pairs


def make_pairs(tokens: Ids) -> Table:
    return [list(pair) for pair in pairwise(tokens)]


MAKE_PAIRS = Exercise(
    name="make_pairs",
    points=2,
    reference=make_pairs,
    run=Traced(np.uint32, sized=zeros),
    jit=True,
    examples=[([1, 2, 3, 4],), ([7, 7, 3, PAD],)],
    cases=token_arrays,
    why="Two slices of one array, one step apart, put each token beside its neighbour. That is "
    "the sliding window of lesson 2 with no loop.",
    hints=[
        "Read the first column of the target from top to bottom. Which slice of `tokens` is it?",
        "The left tokens are all but the last. The right tokens are all but the first.",
        "Pass a list of `tokens[:-1]` and `tokens[1:]` to `jnp.stack`, with `axis=1`.",
    ],
    mistakes=[
        mistake(
            "roll wrapping round",
            "`jnp.roll` brings one end round to the other, but the last token is no neighbour of "
            "the first. Use two slices.",
            lambda tokens: make_pairs(tokens + tokens[:1]),
            lambda tokens: make_pairs(tokens[-1:] + tokens),
        ),
        mistake(
            "stepping by two",
            "Pairs overlap: the right token of one is the left token of the next.",
            lambda tokens: make_pairs(tokens)[::2],
        ),
        mistake(
            "left and right swapped",
            "`tokens[:-1]` holds the left tokens, so it is the first column.",
            lambda tokens: [pair[::-1] for pair in make_pairs(tokens)],
        ),
        rows_for_columns(make_pairs),
        *AGAINST_THE_RULES,
    ],
)


# count_repeats


def count_repeats(tokens: Ids) -> int:
    return sum(left == right != PAD for left, right in pairwise(tokens))


COUNT_REPEATS = Exercise(
    name="count_repeats",
    points=2,
    reference=count_repeats,
    run=Traced(np.uint32, sized=zeros),
    jit=True,
    examples=[([7, 7, 7, 3],), ([7, 3, 3, 7],), ([0, 0, 1, 2],), ([7, 7, PAD, PAD],)],
    cases=token_arrays,
    why="One mask asks the question at every position, a second rules out the padding, and the "
    "sum of a mask counts its `True` cells.",
    hints=[
        "Which two slices put each token beside its right neighbour?",
        "`PAD_ID == PAD_ID` is true. Which second mask rules those positions out?",
        "Join `(left == right)` and `(left != PAD_ID)` with `&`, and take `jnp.sum` of that.",
    ],
    mistakes=[
        mistake(
            "padding counted",
            "Two cells of padding are equal, but they are not tokens.",
            lambda tokens: sum(left == right for left, right in pairwise(tokens)),
        ),
        mistake(
            "roll wrapping round",
            "`jnp.roll` makes the last token a neighbour of the first. Use two slices.",
            lambda tokens: count_repeats(tokens + tokens[:1]),
        ),
        mistake(
            "the mask, not its count",
            "`jnp.sum` of a mask counts its `True` cells.",
            lambda tokens: [left == right != PAD for left, right in pairwise(tokens)],
        ),
        Mistake(
            "padding cut off with a mask",
            "Leave the padding in the array, and rule it out with a second mask.",
            lambda tokens: jnp.sum(jnp.diff(tokens[tokens != PAD_ID]) == 0),
        ),
        *AGAINST_THE_RULES,
    ],
)


# encode_pair_id


def fold(table: Table, vocab_size: int) -> Ids:
    return [PAD if PAD in (left, right) else left * vocab_size + right for left, right in table]


def fold_unless(is_padding: Callable[[int, int], bool]) -> Callable[[Table, int], Ids]:
    return lambda table, vocab_size: [
        PAD if is_padding(left, right) else (left * vocab_size + right) % 2**32
        for left, right in table
    ]


def pair_tables(rng: Random) -> Iterator[Inputs]:
    """Sizes on both sides of 46,340, above which a fold overflows int32."""
    for vocab_size in [10, 256, *rng.sample(range(257, 5000), 4), 50_257, 65_535]:
        rows = [rng.choices(range(vocab_size), k=2) for _ in range(5)]
        last = vocab_size - 1
        yield [*rows, [last, last], [rng.randint(0, last), PAD], [PAD, PAD]], vocab_size


ENCODE_PAIR_ID = Exercise(
    name="encode_pair_id",
    points=3,
    reference=fold,
    run=Traced(np.uint32, np.uint32, sized=lambda n: ([[0, 0]] * n, 10)),
    jit=True,
    examples=[
        ([[3, 7]], 10),
        ([[7, PAD]], 10),
        ([[PAD, 7]], 10),
        ([[256, 97]], 257),
        ([[50_000, 11]], 50_257),
    ],
    cases=pair_tables,
    why="Every id is below `vocab_size`, so the two ids are the two digits of a number in that "
    "base. No two pairs share a number, and the numbers sort as the pairs do.",
    hints=[
        "How do you take the column of left tokens out of a table? And the right ones?",
        "Fold every row first, even those with padding. Which mask says which rows to overwrite?",
        "With `left = pair_table[:, 0]` and `right` likewise, the mask is `(left == PAD_ID) | "
        "(right == PAD_ID)`. Let `jnp.where` choose between `PAD_ID` and the fold.",
    ],
    mistakes=[
        mistake(
            "padding counted",
            "Folded, padding wraps round to an ordinary number, which would be counted as a pair. "
            "A row with `PAD_ID` on either side must give `PAD_ID`.",
            fold_unless(lambda left, right: False),
            fold_unless(lambda left, right: left == PAD),
            fold_unless(lambda left, right: right == PAD),
            fold_unless(lambda left, right: left == right == PAD),
        ),
        mistake(
            "a fold that collides",
            "Two different pairs can get the same id. Multiply the left id by `vocab_size`, "
            "whatever that is.",
            lambda table, vocab_size: fold(table, 1),
            lambda table, vocab_size: fold(table, 10),
            lambda table, vocab_size: fold(table, 256),
            lambda table, vocab_size: fold(table, vocab_size - 1),
        ),
        mistake(
            "a fold that overflows",
            "int32 stops at about 2.1 billion and then turns negative. Keep every array uint32.",
            lambda *inputs: np.array(fold(*inputs), np.uint32).astype(np.int32),
        ),
        mistake(
            "left and right swapped",
            "The left id is the one to multiply, so that the ids sort as the pairs do.",
            lambda table, vocab_size: fold([row[::-1] for row in table], vocab_size),
        ),
        Mistake(
            "a row taken for a column",
            "`pair_table[0]` is the first pair. All the left tokens are `pair_table[:, 0]`.",
            lambda table, size: encode_pair_id(jnp.stack([table[0], table[1]], axis=1), size),
        ),
        *AGAINST_THE_RULES,
    ],
)


# decode_pair_id


def unfold(pair_ids: Ids, vocab_size: int) -> Table:
    return [[PAD, PAD] if i == PAD else list(divmod(i, vocab_size)) for i in pair_ids]


def unfold_by_true_division(pair_ids: Array, vocab_size: Array) -> Array:
    sides = [pair_ids / vocab_size, pair_ids % vocab_size]
    return jnp.stack([jnp.where(pair_ids == PAD_ID, PAD_ID, side) for side in sides], axis=1)


SHAPES_DIFFER = Mistake(
    "shapes that do not line up",
    "A mask with one cell for each id does not fit a table. Use `jnp.where` on each column, and "
    "stack them afterwards.",
    lambda ids, size: jnp.where(ids == PAD_ID, PAD_ID, jnp.stack([ids, ids], axis=1)),
)

DECODE_PAIR_ID = Exercise(
    name="decode_pair_id",
    points=2,
    reference=unfold,
    run=Traced(
        np.uint32,
        np.uint32,
        sized=lambda n: ([0] * n, 10),
        errors={"shapes for broadcasting": SHAPES_DIFFER},
    ),
    jit=True,
    examples=[([37, 70, 5], 10), ([37, 0, PAD], 10)],
    cases=lambda rng: ((fold(table, size), size) for table, size in pair_tables(rng)),
    why="`//` and `%` read the two digits back, so folding loses nothing.",
    hints=[
        "How do you get the 3 and the 7 out of 37, with arithmetic alone?",
        "Make the two columns separately, and put the padding back into each of them.",
        "The left column is `jnp.where(pair_ids == PAD_ID, PAD_ID, pair_ids // vocab_size)`. The "
        "right one uses `%`. Stack them with `axis=1`.",
    ],
    mistakes=[
        mistake(
            "padding unfolded",
            "`PAD_ID` is not a folded pair. It must become `PAD_ID` in both columns.",
            lambda pair_ids, vocab_size: [divmod(i, vocab_size) for i in pair_ids],
        ),
        mistake(
            "left and right swapped",
            "`//` gives the left id, and `%` the right one.",
            lambda *inputs: [row[::-1] for row in unfold(*inputs)],
        ),
        Mistake(
            "division with a fraction",
            "`/` gives floats, which also lose the last digits of a large id. Use `//`.",
            unfold_by_true_division,
        ),
        rows_for_columns(unfold),
        SHAPES_DIFFER,
        *AGAINST_THE_RULES,
    ],
)

LESSON = Lesson(
    "05_arrays", "Arrays", [PAD_TO, MAKE_PAIRS, COUNT_REPEATS, ENCODE_PAIR_ID, DECODE_PAIR_ID]
)
