# %% [markdown]
# # Exercises 5: {{title 5}}
#
# These go with [lesson 5](../notebooks/05_arrays.ipynb), which tells you when to do each one. You
# will write the array functions that the compiled tokenizer is built from.
#
# Each exercise gives a plain loop that says exactly what to compute. Your answer computes the same
# with **whole-array operations from `jnp`**, and with no `for` or `while` over the tokens. The check
# compiles your answer with `jax.jit`, so keep to three rules. The end of the lesson explains them,
# and also the word "traced", which a check may use.
#
# 1. Use `jnp`, not `np`.
# 2. No `if`, `and` or `or` on the values in an array. Use `jnp.where`, `&` and `|`.
# 3. No `array[mask]`, because the result's length would depend on the values.
#
# `uint32[n]` means an array of dtype uint32 and shape `(n,)`, and `PAD` is short for `PAD_ID`.
# If you are stuck, run `hint("pad_to")`, with the exercise's name, in a new cell.

# %% setup
import jax.numpy as jnp
import numpy as np

from jbpe import PAD_ID
from jbpe.course import exercises

check, hint = exercises("05_arrays")

# %% checker
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from jbpe import pairs
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.long import LENGTH, mixed
from jbpe.course.lessons.traced import (
    PAD,
    PYTHON_IF,
    STATIC,
    Ids,
    KnownError,
    Traced,
    mistake,
    padded,
    python_loop,
)

# %% statement [markdown]
# ## `pad_to`
#
# Return `tokens` followed by enough `PAD_ID` to make `length` items in all. `length` is an ordinary
# Python int, and is at least `len(tokens)`.
#
# ```python
# result = list(tokens)
# while len(result) < length:
#     result.append(PAD_ID)
# ```
#
# ```text
# tokens   5   6               length = 4
# target   5   6  PAD PAD
# ```


# %% solution
def pad_to(tokens, length):
    """uint32[n], int -> uint32[length]"""
    ### BEGIN SOLUTION
    padding = jnp.full(length - len(tokens), PAD_ID)
    return jnp.concatenate([tokens, padding])
    ### END SOLUTION


# %% checker
LONG_IDS = padded(mixed(range(65_535), LENGTH - 3), LENGTH)

AGAINST_THE_RULES = [
    PYTHON_IF,
    python_loop("Work on whole arrays or slices. Python's own `sum` is a loop too: use `jnp.sum`."),
]

PAD_TO = Exercise(
    points=1,
    reference=padded,
    run=Traced(np.uint32, STATIC, sized=lambda n: ([0] * n, n + 1), returns=np.uint32),
    examples=[
        ([5, 6], 4),
        ([0, 7, 0], 3),
        ([PAD - 1, PAD], 4),
    ],
    cases=lambda rng: ((rng.choices(range(300), k=n), 12) for n in [rng.randint(3, 5)] * 4),
    long=[(LONG_IDS, 2 * LENGTH)],
    why="No real token has the id `PAD_ID`, so the array can keep one length while any function "
    "can still tell where the text ends.",
    hints=[
        "How many items of padding do you need, in terms of `length` and `len(tokens)`?",
        "Which function makes an array that holds one value many times? Which joins two arrays?",
        "Make the padding with `jnp.full(how_many, PAD_ID)`, and pass a list of `tokens` and the "
        "padding to `jnp.concatenate`.",
    ],
    rules=[
        rules.one_each("item", "place of `length`", lambda _, length: range(length)),
        rules.equal(
            "The tokens come first, and then only padding. Yours is {0}.",
            lambda out, tokens, _: (list(out), padded(tokens, len(out))),
        ),
    ],
    mistakes=[
        Mistake(
            "padded with zeros",
            "0 is a real byte. Fill the end with `PAD_ID`.",
            edit=("[PAD]", "[0]"),
        ),
        Mistake(
            "padding in front",
            "The real tokens come first.",
            edit={"[*tokens, ": "[", ")]": "), *tokens]"},
        ),
        Mistake(
            "too much padding",
            "`length` is the length of the whole result, with the real tokens in it.",
            edit=(" - len(tokens)", ""),
        ),
        mistake(
            "too little padding",
            "`length` can be far more than `len(tokens)`. The padding fills the whole difference.",
            lambda tokens, length: padded(tokens, min(length, 2 * len(tokens))),
        ),
        mistake(
            "nothing but padding",
            "None of the tokens is in your result. Remember that no operation changes an array: "
            "each returns a new one.",
            lambda tokens, length: [PAD] * length,
        ),
        KnownError(
            "arrays added",
            "`+` joins lists, but it adds arrays item by item. Make the padding an array, and join "
            "the two with `jnp.concatenate`.",
            lambda tokens, length: tokens + jnp.full(length - len(tokens), PAD_ID),
            lambda tokens, length: tokens + [PAD_ID] * (length - len(tokens)),
            words=["operand type(s) for +"],
        ),
        KnownError(
            "arrays not in a list",
            "`jnp.concatenate` takes one list of arrays, in square brackets.",
            lambda tokens, length: jnp.concatenate(tokens, tokens),
            words=["Zero-dimensional arrays"],
        ),
        Mistake(
            "the wrong dtype",
            "`PAD_ID` fits neither int32 nor float32. Keep every array uint32.",
            edit=("[PAD]", "[-1]", "[2**32]"),
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% statement [markdown]
# ## `make_pairs`
#
# Return a two-dimensional array with one row for each pair of neighbours: the left token, then the
# right one. Treat padding like any other token here.
#
# ```python
# result = []
# for i in range(len(tokens) - 1):
#     result.append([tokens[i], tokens[i + 1]])
# ```
#
# ```text
# tokens   7   7   3  PAD      target   7   7
#                                       7   3
#                                       3  PAD
# ```


# %% solution
def make_pairs(tokens):
    """uint32[n] -> uint32[n-1, 2]"""
    ### BEGIN SOLUTION
    return jnp.stack([tokens[:-1], tokens[1:]], axis=1)
    ### END SOLUTION


# %% checker
Table = list[list[int]]


def plain_make_pairs(tokens: Ids) -> Table:
    return [list(pair) for pair in pairwise(tokens)]


def token_arrays(rng: Random) -> Iterator[Inputs]:
    """Few different tokens, so that they repeat, and any amount of padding."""
    for length in [*range(13), 12, 12, 12]:
        yield (padded(rng.choices([0, *rng.sample(range(1, 300), 2)], k=length), 12),)


def rows_for_columns(function: Callable[..., Any]) -> Mistake:
    return mistake(
        "rows and columns swapped",
        "Each pair needs a row. `jnp.stack` with `axis=1` makes two arrays into columns.",
        lambda *inputs: [[row[side] for row in function(*inputs)] for side in (0, 1)],
    )


MAKE_PAIRS = Exercise(
    points=2,
    reference=plain_make_pairs,
    run=Traced(np.uint32, returns=np.uint32),
    examples=[
        ([1, 2, 3, 4],),
        ([7, 7, 3, PAD],),
        ([PAD - 1, 0, PAD, PAD],),
    ],
    cases=token_arrays,
    long=[(LONG_IDS,)],
    why="Two slices of one array, one step apart, put each token beside its neighbour. That is "
    "the sliding window of lesson 2 with no loop.",
    hints=[
        "Read the first column of the target from top to bottom. Which slice of `tokens` is it?",
        "The left tokens are all but the last. The right tokens are all but the first.",
        "Pass a list of `tokens[:-1]` and `tokens[1:]` to `jnp.stack`, with `axis=1`.",
    ],
    rules=[
        rules.one_each("row", "token but the last", lambda tokens: tokens[1:]),
        rules.at_each(
            "A row is a token and its right neighbour. Row {0}, for {1}, is {2}.", plain_make_pairs
        ),
    ],
    mistakes=[
        Mistake(
            "wrapping around",
            "There is a row too many. The last token is no neighbour of the first, so n tokens "
            "make n - 1 pairs.",
            edit=("(tokens)", "(tokens + tokens[:1])", "(tokens[-1:] + tokens)"),
        ),
        Mistake(
            "stepping by two",
            "Pairs overlap: the right token of one is the left token of the next.",
            edit=("(tokens)]", "(tokens)][::2]"),
        ),
        Mistake(
            "left and right swapped",
            "`tokens[:-1]` holds the left tokens, so it is the first column.",
            edit=("list(pair)", "list(pair[::-1])"),
        ),
        rows_for_columns(plain_make_pairs),
        *AGAINST_THE_RULES,
    ],
)

# %% statement [markdown]
# ## `count_repeats`
#
# Count the pairs of neighbours whose two tokens are equal, such as the `ll` in `hello`. Padding is
# not a token. Lesson 7 has to take special care with such pairs.
#
# ```python
# result = 0
# for i in range(len(tokens) - 1):
#     if tokens[i] == tokens[i + 1] and tokens[i] != PAD_ID:
#         result += 1
# ```
#
# ```text
# tokens   7   7   7   3       target   2
# tokens   7   3   3   7       target   1
# tokens   7   7  PAD PAD      target   1
# ```


# %% solution
def count_repeats(tokens):
    """uint32[n] -> one integer"""
    ### BEGIN SOLUTION
    left, right = tokens[:-1], tokens[1:]
    return jnp.sum((left == right) & (left != PAD_ID))
    ### END SOLUTION


# %% checker
def plain_count_repeats(tokens: Ids) -> int:
    return sum(left == right != PAD for left, right in pairwise(tokens))


LONG_RUN = padded([7] * (LENGTH - 3), LENGTH)

COUNT_REPEATS = Exercise(
    points=2,
    reference=plain_count_repeats,
    run=Traced(np.uint32, returns=np.integer),
    examples=[
        ([7, 7, 7, 3],),
        ([7, 3, 3, 7],),
        ([0, 0, 1, 2],),
        ([7, 7, PAD, PAD],),
        ([7, 7, 7, 7],),
        ([2, 1, 0, 0],),
        ([PAD - 2, PAD - 1, PAD - 1, PAD],),
    ],
    cases=token_arrays,
    long=[(LONG_RUN,)],
    why="One mask asks the question at every position, a second leaves out the padding, and the "
    "sum of a mask counts its `True` items.",
    hints=[
        "Which two slices put each token beside its right neighbour?",
        "`PAD_ID == PAD_ID` is true. Which second mask is false at those positions?",
        "Join `(left == right)` and `(left != PAD_ID)` with `&`, and take `jnp.sum` of that.",
    ],
    rules=[
        rules.equal(
            "Only neighbours that are equal and not padding count. They are {2}, and you count {0}.",
            lambda out, tokens: (
                out,
                len(equal := [(a, b) for a, b in pairwise(tokens) if a == b != PAD]),
                equal,
            ),
        )
    ],
    mistakes=[
        Mistake(
            "padding counted",
            "Two items of padding are equal, but they are not tokens.",
            edit=(" != PAD", ""),
        ),
        Mistake(
            "wrapping around",
            "The last token is no neighbour of the first, but your count treats it as one.",
            edit=("(tokens)", "(tokens + tokens[:1])"),
        ),
        Mistake(
            "a 0 after the end",
            "0 is a real byte, so it cannot stand in for the last token's missing neighbour.",
            edit=("(tokens)", "(tokens + [0])"),
        ),
        Mistake(
            "the mask, not its count",
            "`jnp.sum` of a mask counts its `True` items.",
            edit=("sum(", "list("),
        ),
        Mistake(
            "padding cut off with a mask",
            "Leave the padding in the array, and use a second mask so that it is not counted.",
            lambda tokens: jnp.sum(jnp.diff(tokens[tokens != PAD_ID]) == 0),
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% statement [markdown]
# ## `encode_pair_id`
#
# `pair_table` is a result of `make_pairs`: a two-dimensional array, with a row for each pair. Pack
# each of its rows into one id. A row with padding on
# either side is not a real pair, and gives `PAD_ID`. Every real id is below `vocab_size`, which may
# be as large as 65,535.
#
# ```python
# result = []
# for left, right in pair_table:
#     if left == PAD_ID or right == PAD_ID:
#         result.append(PAD_ID)
#     else:
#         result.append(left * vocab_size + right)
# ```
#
# ```text
# pair_table   7   7       target   77      vocab_size = 10
#              7   3                73
#              3  PAD              PAD
# ```


# %% solution
def encode_pair_id(pair_table, vocab_size):
    """uint32[m, 2], one uint32 -> uint32[m]"""
    ### BEGIN SOLUTION
    left, right = pair_table[:, 0], pair_table[:, 1]
    has_padding = (left == PAD_ID) | (right == PAD_ID)
    return jnp.where(has_padding, PAD_ID, left * vocab_size + right)
    ### END SOLUTION


# %% checker
def plain_encode_pair_id(table: Table, vocab_size: int) -> Ids:
    return [PAD if PAD in (a, b) else (a * vocab_size + b) % 2**32 for a, b in table]


def pair_tables(rng: Random) -> Iterator[Inputs]:
    """Sizes on both sides of 46,340, above which a pair id overflows int32."""
    for vocab_size in [10, 256, *rng.sample(range(257, 5000), 4), 50_257, 65_535]:
        rows = [rng.choices(range(vocab_size), k=2) for _ in range(5)]
        last = vocab_size - 1
        yield [*rows, [last, last], [rng.randint(0, last), PAD], [PAD, PAD]], vocab_size


ENCODE_PAIR_ID = Exercise(
    points=3,
    reference=plain_encode_pair_id,
    run=Traced(np.uint32, np.uint32, returns=np.uint32),
    examples=[
        ([[3, 7]], 10),
        ([[7, PAD]], 10),
        ([[PAD, 7]], 10),
        ([[256, 97]], 257),
        ([[50_000, 11]], 50_257),
        ([[0, 0]], 10),
        ([[PAD, PAD]], 10),
        ([[65_534, 65_534]], 65_535),
        ([[7, 7], [7, 3], [3, PAD]], 10),
        ([[0, 7], [7, 0], [0, PAD]], 10),
    ],
    cases=pair_tables,
    long=[([[token, 7] for token in LONG_IDS], 65_535)],
    why="Every id is below `vocab_size`, so the two ids are the two digits of a number in that "
    "base. No two pairs share a number, and the numbers sort as the pairs do.",
    hints=[
        "How do you take the column of left tokens out of `pair_table`? And the right ones?",
        "Pack every row first, even those with padding. Which mask says which rows to overwrite?",
        "With `left = pair_table[:, 0]` and `right` likewise, the mask is `(left == PAD_ID) | "
        "(right == PAD_ID)`. Let `jnp.where` choose between `PAD_ID` and the packed id.",
    ],
    rules=[
        rules.one_each("id", "row"),
        rules.at_each(
            "Each id unpacks to its own row, and just the rows with padding give `PAD_ID`. "
            "Yours has {2} for {1}.",
            plain_encode_pair_id,
        ),
    ],
    mistakes=[
        Mistake(
            "padding counted",
            "Packed padding overflows to an ordinary number, which would be counted as a pair. "
            "A row with `PAD_ID` on either side must give `PAD_ID`.",
            edit=("PAD in (a, b)", "False", "a == PAD", "b == PAD", "a == b == PAD"),
        ),
        Mistake(
            "pair ids that collide",
            "Two different pairs can get the same id. Multiply the left id by `vocab_size`, "
            "whatever that is.",
            edit=("* vocab_size", "", "* 10", "* 256", "* (vocab_size - 1)"),
        ),
        mistake(
            "a pair id that overflows",
            "int32 stops at about 2.1 billion and then turns negative. Keep every array uint32.",
            lambda *inputs: np.array(plain_encode_pair_id(*inputs), np.uint32).astype(np.int32),
        ),
        Mistake(
            "left and right swapped",
            "The left id is the one to multiply, so that the ids sort as the pairs do.",
            edit=("for a, b", "for b, a"),
        ),
        Mistake(
            "a row taken for a column",
            "`pair_table[0]` is the first pair. All the left tokens are `pair_table[:, 0]`.",
            lambda rows, size: pairs.encode_pair_id(jnp.stack([rows[0], rows[1]], axis=1), size),
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% statement [markdown]
# ## `decode_pair_id`
#
# Unpack each id into a row. `PAD_ID` gives a row of padding. Make the left column and the right
# column separately, and stack them last.
#
# ```python
# result = []
# for pair_id in pair_ids:
#     if pair_id == PAD_ID:
#         result.append([PAD_ID, PAD_ID])
#     else:
#         result.append([pair_id // vocab_size, pair_id % vocab_size])
# ```
#
# ```text
# pair_ids   77       target   7   7        vocab_size = 10
#            73                7   3
#           PAD               PAD PAD
# ```


# %% solution
def decode_pair_id(pair_ids, vocab_size):
    """uint32[m], one uint32 -> uint32[m, 2]"""
    ### BEGIN SOLUTION
    is_padding = pair_ids == PAD_ID
    left = jnp.where(is_padding, PAD_ID, pair_ids // vocab_size)
    right = jnp.where(is_padding, PAD_ID, pair_ids % vocab_size)
    return jnp.stack([left, right], axis=1)
    ### END SOLUTION


# %% checker
def plain_decode_pair_id(pair_ids: Ids, vocab_size: int) -> Table:
    return [[PAD, PAD] if i == PAD else list(divmod(i, vocab_size)) for i in pair_ids]


def unpack_by_true_division(pair_ids: Array, vocab_size: Array) -> Array:
    sides = [pair_ids / vocab_size, pair_ids % vocab_size]
    return jnp.stack([jnp.where(pair_ids == PAD_ID, PAD_ID, side) for side in sides], axis=1)


DECODE_PAIR_ID = Exercise(
    points=2,
    reference=plain_decode_pair_id,
    run=Traced(np.uint32, np.uint32, returns=np.uint32),
    examples=[
        ([37, 70, 5], 10),
        ([37, 0, PAD], 10),
        ([65_535**2 - 1, 65_535, 65_534], 65_535),
        ([77, 73, PAD], 10),
    ],
    cases=lambda rng: ((plain_encode_pair_id(t, size), size) for t, size in pair_tables(rng)),
    long=[(LONG_IDS, 300)],
    why="`//` and `%` read the two digits back, so packing loses nothing.",
    hints=[
        "How do you get the 3 and the 7 out of 37, with arithmetic alone?",
        "Make the two columns separately, and put the padding back into each of them.",
        "The left column is `jnp.where(pair_ids == PAD_ID, PAD_ID, pair_ids // vocab_size)`. The "
        "right one uses `%`. Stack them with `axis=1`.",
    ],
    rules=[
        rules.one_each("row", "id"),
        rules.at_each(
            "Each row packs to its own id, and just `PAD_ID` gives padding. Yours has {2} for {1}.",
            plain_decode_pair_id,
        ),
    ],
    mistakes=[
        Mistake(
            "padding unpacked",
            "`PAD_ID` is not a packed pair. It must become `PAD_ID` in both columns.",
            edit=[
                ("[PAD, PAD] if i == PAD else ", ""),
                ("[PAD, PAD]", "[PAD, i % vocab_size]", "[i // vocab_size, PAD]"),
            ],
        ),
        Mistake(
            "left and right swapped",
            "`//` gives the left id, and `%` gives the right one.",
            edit=("vocab_size))", "vocab_size))[::-1]"),
        ),
        Mistake(
            "division with a fraction",
            "`/` gives floats, which also lose the last digits of a large id. Use `//`.",
            unpack_by_true_division,
        ),
        rows_for_columns(plain_decode_pair_id),
        KnownError(
            "shapes that do not line up",
            "Two arrays here differ in shape. A mask with one item for each id fits one column, "
            "and not both columns together.",
            lambda ids, size: jnp.where(ids == PAD_ID, PAD_ID, jnp.stack([ids, ids], axis=1)),
            words=["shapes for broadcasting"],
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% practice [markdown]
# ## Practice
#
# These five are of other kinds. What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `folded_by_hand`
#
# On paper, work out `encode_pair_id(make_pairs(tokens), 8)` for the tokens `3 0 7 7 2 PAD PAD`. Put
# the result in place of the `...`, as a list in the form `[12, 5, PAD_ID]`. (In this name and the
# next, "folded" means packed.)

# %% solution
### BEGIN SOLUTION
folded_by_hand = [24, 7, 63, 58, PAD_ID, PAD_ID]
### END SOLUTION

# %% checker
FOLDED_BY_HAND = Exercise(
    points=0,
    reference=[24, 7, 63, 58, PAD, PAD],
    why="Seven items make six rows. Four are real pairs, each a two-digit number in base 8, and "
    "two hold padding.",
    hints=[
        "Write `tokens[:-1]` above `tokens[1:]`. How many columns do you get?",
        "A real pair gives `left * 8 + right`. What does a pair with padding on either side give?",
        "The pairs begin `(3, 0)`, `(0, 7)`, and those pack to 24 and 7.",
    ],
    mistakes=[
        Mistake(
            "padding left out",
            "The array keeps an item for every row. A row with padding in it gives `PAD_ID`.",
            [24, 7, 63, 58],
            [24, 7, 63, 58, PAD],
        ),
        Mistake("an item too many", "Seven items have six pairs.", [24, 7, 63, 58, PAD, PAD, PAD]),
        Mistake(
            "multiplied by ten",
            "The multiplier is the size of the vocabulary.",
            [30, 7, 77, 72, PAD, PAD],
        ),
        Mistake(
            "left and right swapped",
            "It is the left id that is multiplied.",
            [3, 56, 63, 23, PAD, PAD],
        ),
        Mistake(
            "stepping by two",
            "Pairs overlap: the right token of one is the left token of the next.",
            [24, 63, PAD],
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `times_folded`
#
# This function should count the real pairs of `tokens` whose packed ("folded") id is `pair_id`. The
# array may end in padding. This call gives 2, which is right:
#
# ```python
# times_folded(jnp.array([3, 7, 3, 7, PAD_ID], jnp.uint32), 37, 10)
# ```
#
# But the function sometimes counts a pair that is not there. First find a pair id for which that
# call should give 0 but gives 1. Which two items made that id? Then fix the function in its cell.


# %% solution
### BEGIN SOLUTION
def times_folded(tokens, pair_id, vocab_size):
    """uint32[n], one uint32, one uint32 -> one integer"""
    left, right = tokens[:-1], tokens[1:]
    is_real = (left != PAD_ID) & (right != PAD_ID)
    return jnp.sum(is_real & (left * vocab_size + right == pair_id))


### END SOLUTION


# %% checker
def plain_times_folded(tokens: Ids, pair_id: int, vocab_size: int) -> int:
    pairs = [pair for pair in pairwise(tokens) if PAD not in pair]
    return sum((a * vocab_size + b) % 2**32 == pair_id for a, b in pairs)


def searches(rng: Random) -> Iterator[Inputs]:
    """For each text, a pair that it holds, and the one that its last token and padding imitate."""
    for size in [3, 4, 10, 257, 50_257]:
        tokens = rng.choices([0, 1, size - 2, size - 1], k=rng.randint(3, 10))
        for pair_id in (tokens[0] * size + tokens[1], max(tokens[-1] * size - 1, 0)):
            yield padded(tokens, 10), pair_id, size


TIMES_FOLDED = Exercise(
    points=0,
    reference=plain_times_folded,
    broken='''\
def times_folded(tokens, pair_id, vocab_size):
    """uint32[n], one uint32, one uint32 -> one integer"""
    left, right = tokens[:-1], tokens[1:]
    is_real = left != PAD_ID
    return jnp.sum(is_real & (left * vocab_size + right == pair_id))''',
    run=Traced(np.uint32, np.uint32, np.uint32, returns=np.integer),
    examples=[
        ([3, 7, 3, 7], 37, 10),
        ([3, 7, PAD, PAD], 69, 10),
        ([6, 9, 7, PAD], 69, 10),
        ([0, 0, 0, PAD], 0, 10),
        ([PAD] * 4, 9, 10),
    ],
    cases=searches,
    long=[(LONG_RUN, 77, 10)],
    why="Padding appears on the right first. Adding `PAD_ID` to a `uint32` overflows, and is the "
    "same as subtracting 1. So the last token and its padding looked like a real pair.",
    hints=[
        "For which pairs of `3 7 PAD PAD` is `is_real` true?",
        "Print `left * vocab_size + right` for that array, with a `vocab_size` of 10.",
        "A pair is real only if its right token is.",
    ],
    rules=[
        rules.equal(
            "A pair with padding on either side is no pair. The real ones are {2}, and you count {0}.",
            lambda out, tokens, *rest: (
                out,
                plain_times_folded(tokens, *rest),
                [p for p in pairwise(tokens) if PAD not in p],
            ),
        )
    ],
    mistakes=[
        Mistake(
            "padding counted",
            "The last real token and the padding after it still pack to an ordinary number.",
            edit=("PAD not in pair", "pair[0] != PAD"),
        ),
        Mistake(
            "the last pair dropped",
            "Without padding, the last row is a real pair. Decide by the values in a row.",
            edit=("pairwise(tokens) if PAD not in pair", "pairwise(tokens[:-1]) if pair[0] != PAD"),
        ),
        PYTHON_IF,
        python_loop("Keep the slices. The fault is in the mask."),
    ],
)

# %% statement [markdown]
# ## Break: `colliding_pairs`
#
# A trainer packs with `left * 256 + right`, and never changes the multiplier. After 44 merges its ids
# run from 0 to 299. Find two different pairs of those ids that it would count as one. Give them in the
# form `[(1, 2), (3, 4)]`.

# %% reference
### BEGIN SOLUTION
colliding_pairs = [(97, 256), (98, 0)]
### END SOLUTION


# %% checker
def judge_colliding(pairs: Any) -> None:
    def is_two(value: Any) -> bool:
        return isinstance(value, tuple) and len(value) == 2

    if not is_two(pairs) or not all(is_two(p) and all(type(i) is int for i in p) for p in pairs):
        raise Flaw("Give a list of two pairs of whole numbers: `[(1, 2), (3, 4)]`.")
    if not all(0 <= i < 300 for pair in pairs for i in pair):
        raise Flaw("The ids of this vocabulary run from 0 to 299.")
    if pairs[0] == pairs[1]:
        raise Flaw("The two pairs are equal.", "one pair twice")
    first, second = (left * 256 + right for left, right in pairs)
    if first != second:
        raise Flaw(f"These pack to {first} and {second}, so they do not collide.")


COLLIDING_PAIRS = Exercise(
    points=0,
    reference=colliding_pairs,
    judge=judge_colliding,
    why="A right id of 256 or more changes the left one, as a digit of 10 would. So the "
    "multiplier has to grow with the vocabulary.",
    hints=[
        "With digits, what goes wrong if the right one may be 10?",
        "Two pairs of bytes never collide. One of your right ids has to come from a merge.",
        "Raise the left id by 1. By how much must the right id fall, to keep the number the same?",
    ],
    mistakes=[
        Mistake(
            "one pair twice",
            "Equal pairs should have equal ids. A collision needs two different ones.",
            [(1, 2), (1, 2)],
        )
    ],
)

# %% statement [markdown]
# ## Explain: `why_padding`

# %% solution
### BEGIN SOLUTION
why_padding = r"""
How long tokens[keep] is depends on how many items of keep are True. Under jit, keep is a tracer
with no values, so JAX cannot know that shape, and stops with an error.

0 is a real byte, so a text may contain it, and nothing could tell it from the padding. As the
text shrank, (0, 0) would become the most common pair, and the trainer would merge it.
"""
### END SOLUTION

# %% checker
WHY_PADDING = Written(
    question="A classmate does not want `PAD_ID`. Inside a jitted trainer they would remove the "
    "unused items with `tokens[keep]`, where `keep` is a mask. If that fails, they would fill "
    "the end with 0. In a few sentences, say what goes wrong with each plan.",
    rubric=[
        "The length of `tokens[keep]` depends on the values. Under jit `keep` is a tracer, "
        "which has a shape but no values, so tracing stops with an error.",
        "0 is a real byte, so no function could tell the padding from the text.",
        "It gives a harm that follows: `(0, 0)` would be counted and soon merged, or a text's "
        "own zero bytes would be lost.",
    ],
    hints=[
        "What does a tracer know about `keep`, and what would it need to know?",
        "Half of an array is zeros. Which pair is the most common?",
    ],
)

# %% statement [markdown]
# ## Make it compile: `append_padded`
#
# Put `token` after the last real token, in place of the first `PAD_ID`. If there is no padding,
# return the array as it is. This version is right, but `jax.jit` cannot compile it. Which rule does
# it break? Write a version that compiles.
#
# ```python
# n_real = len(tokens[tokens != PAD_ID])
# if n_real == len(tokens):
#     result = tokens
# else:
#     result = tokens.at[n_real].set(token)
# ```
#
# ```text
# tokens   5   6  PAD PAD      token = 9
# target   5   6   9  PAD
# ```


# %% solution
def append_padded(tokens, token):
    """uint32[n], one uint32 -> uint32[n]"""
    ### BEGIN SOLUTION
    n_real = jnp.sum(tokens != PAD_ID)
    return jnp.where(n_real == len(tokens), tokens, tokens.at[n_real].set(token))
    ### END SOLUTION


# %% checker
def plain_append_padded(tokens: Ids, token: int) -> Ids:
    result = list(tokens)
    if PAD in result:
        result[result.index(PAD)] = token
    return result


APPEND_PADDED = Exercise(
    points=0,
    reference=plain_append_padded,
    run=Traced(np.uint32, np.uint32, returns=np.uint32),
    examples=[
        ([5, 6, PAD, PAD], 9),
        ([5, 6, 7, 8], 9),
        ([PAD] * 4, 9),
        ([0, 0, PAD - 1, PAD], 0),
    ],
    cases=lambda rng: ((tokens, rng.randrange(300)) for (tokens,) in token_arrays(rng)),
    long=[(LONG_IDS, 7)],
    why="The count is now a value in the program, and not a shape. A value may choose a position, "
    "and `jnp.where` may choose between two arrays, because no shape changes.",
    hints=[
        "How can you count the real tokens without making a shorter array?",
        "Once `n_real` is a tracer, the `if` breaks rule 2. What replaces an `if`?",
        "Use `n_real = jnp.sum(tokens != PAD_ID)`. Then let `jnp.where` choose between the two "
        "results. Its mask may be a single `True` or `False`.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.at_each(
            "Only the first `PAD_ID` changes, into `token`. At {0}, yours has {2} for {1}.",
            plain_append_padded,
        ),
    ],
    mistakes=[
        mistake(
            "the new array not kept",
            "`.set` does not change `tokens`. It returns a new array.",
            lambda tokens, token: tokens,
        ),
        mistake(
            "all the padding replaced",
            "Only the first `PAD_ID` becomes the token.",
            lambda tokens, token: [token if t == PAD else t for t in tokens],
        ),
        Mistake(
            "a real token replaced",
            "Positions start at 0, so after `n_real` tokens the padding starts at `n_real`.",
            edit=("result.index(PAD)", "result.index(PAD) - 1"),
        ),
        Mistake(
            "a full array overwritten",
            "With no padding there is no free place, and yet your code picks a position. Such an "
            "array must come back as it is.",
            edit=[
                ("return result", "return result if PAD in tokens else [token, *tokens[1:]]"),
                ("return result", "return result if PAD in tokens else [*tokens[:-1], token]"),
            ],
        ),
        Mistake(
            "a mask of unknown size",
            "The length of `tokens[mask]` depends on the values. Count with `jnp.sum`.",
            lambda tokens, token: tokens.at[len(tokens[tokens != PAD_ID])].set(token),
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% [markdown]
# ## Pack and unpack
#
# This part is not graded. It sends a word through four of your functions. Try a `vocab_size` of
# 100, which is too small for these bytes. What comes back, and why?

# %%
# Try it
vocab_size = 256
tokens = pad_to(jnp.array(list(b"banana"), dtype=jnp.uint32), 8)
pair_ids = encode_pair_id(make_pairs(tokens), vocab_size)
print(pair_ids)
print(decode_pair_id(pair_ids, vocab_size))

# %% [markdown]
# Next: [lesson 6, {{title 6}}](../notebooks/06_jit_and_scan.ipynb).
