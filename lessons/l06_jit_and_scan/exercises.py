# %% [markdown]
# # Exercises 6: {{title 6}}
#
# These go with [lesson 6](../notebooks/06_jit_and_scan.ipynb), which tells you when to do each one.
# By the end you will find the most common pair in one compiled program.
#
# In exercises 1 to 4 a plain loop says what to compute, and the check runs your answer under
# `jax.jit`. You need not write `@jax.jit` yourself. The check also reads the trace, and refuses a
# Python loop over the tokens. `PAD` is short for `PAD_ID`.
#
# Write each `step` inside the function that uses it: a `def` may stand inside another `def`. Then
# one exercise's `step` cannot replace another's.
#
# If you are stuck, run `hint("largest_id")`, with the exercise's name, in a new cell. To see the
# values inside a scan, put `jax.debug.print("carry {}", carry)` in its step.

# %% setup
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe import PAD_ID, data
from jbpe.course import exercises
from jbpe.pairs import encode_pair_id, encode_text, make_pairs

OPEN, CLOSE = ord("("), ord(")")

check, hint = exercises("06_jit_and_scan")

# %% checker
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Inputs, Mistake, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import an_int, demanding
from jbpe.course.lessons.long import LENGTH
from jbpe.course.lessons.traced import (
    NO_SCAN,
    PAD,
    PYTHON_IF,
    Ids,
    KnownError,
    Traced,
    mistake,
    padded,
    python_loop,
    real,
)

# %% statement [markdown]
# ## `largest_id`
#
# Return the largest real token, or 0 if there is only padding. This version is right, but it breaks
# one of lesson 5's rules, so `jax.jit` cannot compile it. Write one that compiles. It needs no loop.
#
# ```python
# real = tokens[tokens != PAD_ID]
# if len(real) == 0:
#     result = 0
# else:
#     result = jnp.max(real)
# ```
#
# ```text
# tokens    4   9  PAD PAD      target   9
# tokens   PAD PAD PAD PAD      target   0
# ```


# %% solution
def largest_id(tokens):
    """uint32[n] -> one integer"""
    ### BEGIN SOLUTION
    return jnp.max(jnp.where(tokens == PAD_ID, 0, tokens))
    ### END SOLUTION


# %% checker
def plain_largest_id(tokens: Ids) -> int:
    return max(real(tokens), default=0)


def id_arrays(rng: Random) -> Iterator[Inputs]:
    """Few different ids, so that they repeat and tie. Some are too large for int32."""
    for length in [*range(2, 17), *[16] * 5]:
        ids = [0, *rng.sample(range(1, 300), 3), rng.randrange(2**31, PAD)]
        yield (padded(rng.choices(rng.sample(ids, rng.randint(2, 4)), k=length), 16),)


LONG_RUN = [3, *[7] * (LENGTH - 3), 9, PAD]

LARGEST_ID = Exercise(
    points=1,
    reference=plain_largest_id,
    run=Traced(np.uint32, returns=np.integer),
    examples=[
        ([4, 9, 2, 5],),
        ([4, 9, PAD, PAD],),
        ([PAD] * 4,),
        ([9, 0, 2, 5],),
        ([0, 2, 5, PAD - 1],),
        ([0, 0, PAD, PAD],),
    ],
    cases=id_arrays,
    long=[(LONG_RUN,)],
    why="Overwriting the padding with 0 has the same effect as removing it, and no "
    "shape depends on the data.",
    hints=[
        "You may not remove the padding. What could you put in its place?",
        "Which value can never be larger than a real id?",
        "Use `jnp.where` to turn `PAD_ID` into 0, and take `jnp.max` of that.",
    ],
    rules=[
        rules.equal(
            "The result is a real token, or 0 if there is none, and no real token is larger. "
            "Yours is {0}, and the real ones are {2}.",
            lambda out, ids: (out, plain_largest_id(ids), real(ids)),
        )
    ],
    mistakes=[
        mistake(
            "padding wins",
            "`PAD_ID` is the largest uint32, and it is still there when the largest is taken. In "
            "uint32, -1 is that same number.",
            max,
        ),
        mistake(
            "padding hides the real tokens",
            "0 is for an array of nothing but padding. There can be any amount of padding beside "
            "the real tokens, and all of it must be out of the way before the largest is taken.",
            lambda tokens: 0 if PAD in tokens else max(tokens),
            lambda tokens: 0 if tokens.count(PAD) > 1 else plain_largest_id(tokens),
        ),
        Mistake(
            "a mask of unknown size",
            "Replace the padding, and leave the length as it is.",
            lambda tokens: jnp.max(tokens[tokens != PAD_ID]),
        ),
        Mistake(
            "Python deciding on a traced value",
            "You need no `if` here, and Python's `max` hides one. Use `jnp.max`.",
            lambda tokens: max(jnp.where(tokens == PAD_ID, 0, tokens)),
        ),
        python_loop("`jnp.where` and `jnp.max` each work on the whole array."),
    ],
)

# %% statement [markdown]
# ## `bracket_depths`
#
# With `lax.scan`, say how many parentheses are open just after each byte. A `)` with nothing to
# close changes nothing. The set-up cell gives you the two bytes as `OPEN` and `CLOSE`.
#
# ```python
# result = []
# depth = 0
# for token in tokens:
#     if token == OPEN:
#         depth += 1
#     if token == CLOSE and depth > 0:
#         depth -= 1
#     result.append(depth)
# ```
#
# ```text
# tokens   (  a  (  b  )  )  )  (
# target   1  1  2  2  1  0  0  1
# ```


# %% solution
def bracket_depths(tokens):
    """uint32[n] -> int32[n]"""

    ### BEGIN SOLUTION
    def step(depth, token):
        depth = jnp.where(token == OPEN, depth + 1, depth)
        depth = jnp.where((token == CLOSE) & (depth > 0), depth - 1, depth)
        return depth, depth

    last_depth, depths = lax.scan(step, jnp.int32(0), tokens)
    return depths
    ### END SOLUTION


# %% checker
OPEN, CLOSE = b"()"


def plain_bracket_depths(tokens: Ids) -> Ids:
    changes = [(token == OPEN) - (token == CLOSE) for token in tokens]
    return list(accumulate(changes, lambda depth, change: max(depth + change, 0), initial=0))[1:]


def bracket_texts(rng: Random) -> Iterator[Inputs]:
    return ((rng.choices(b"(())ab", k=16),) for _ in range(16))


AGAINST_THE_RULES = [
    KnownError(
        "a step with one result",
        "A step returns two things: the next carry, and then the output, which may be `None`.",
        lambda ids: lax.scan(lambda carry, item: carry, 0, ids),  # type: ignore[arg-type, return-value]
        words=["output must be a pair"],
    ),
    PYTHON_IF,
    python_loop("Make the loop's body a function `step(carry, x)`, and hand it to `lax.scan`."),
]


def no_scan(answer: Callable[..., Any]) -> Mistake:
    return Mistake(NO_SCAN, "This exercise is practice in `lax.scan`, so use it here.", answer)


BRACKET_DEPTHS = Exercise(
    points=2,
    reference=plain_bracket_depths,
    run=Traced(np.uint32, loop="needed", returns=np.int32),
    examples=[
        *((list(text),) for text in (b"(a)b", b"(())", b"a)(b", b")(a)", b"((((", b"([*\0")),
        (list(b"(a(b)))("),),
    ],
    cases=bracket_texts,
    long=[(list(b"(" * (LENGTH - 3) + b"a))"),)],
    why="The one variable that the loop kept between steps became the carry, and what it "
    "appended became the output. Any loop of that form is a scan.",
    hints=[
        "Which variable does the loop keep from one step to the next? What does it append?",
        "`step(depth, token)` returns two things, the next carry and the output. Here they are "
        "the same number. Each `if` becomes a `jnp.where`.",
        "The second `if` is `depth = jnp.where((token == CLOSE) & (depth > 0), depth - 1, depth)`. "
        "Start the scan from `jnp.int32(0)`, and return the second thing that it gives you.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.at_each(
            "The depth goes up by 1 at `(`, 40, and down at `)`, 41, but never below 0. "
            "At index {0}, byte {1}, yours goes from {3} to {2}.",
            plain_bracket_depths,
        ),
    ],
    mistakes=[
        Mistake(
            "output one step late",
            "Output the depth after this token, not the carry that came in.",
            edit=("[1:]", "[:-1]"),
        ),
        Mistake(
            "depth below zero",
            "A `)` with nothing to close leaves the depth at 0.",
            edit=("max(depth + change, 0)", "depth + change", "(depth + change) % 2**32"),
        ),
        mistake(
            "a stray bracket remembered",
            "A `)` with nothing to close must leave no trace in the carry. Yours shows 0 there, "
            "but then cancels a later `(`.",
            lambda ids: [max(n, 0) for n in accumulate((i == OPEN) - (i == CLOSE) for i in ids)],
        ),
        mistake(
            "the carry returned",
            "`lax.scan` gives the last carry and then the outputs. Return only the outputs.",
            lambda tokens: plain_bracket_depths(tokens)[-1],
            lambda tokens: (plain_bracket_depths(tokens)[-1], plain_bracket_depths(tokens)),
        ),
        *AGAINST_THE_RULES,
        no_scan(lambda tokens: jnp.cumsum(tokens == OPEN) - jnp.cumsum(tokens == CLOSE)),
    ],
)

# %% statement [markdown]
# ## `run_lengths`
#
# A run is a group of equal ids, side by side. With `lax.scan`, say at each position how long its
# run is so far. Treat padding like any other id here.
#
# This loop looks back at `ids[i - 1]` and `result[i - 1]`. A scan's step cannot, so think about
# what it has to carry.
#
# ```python
# result = []
# for i in range(len(ids)):
#     if i > 0 and ids[i] == ids[i - 1]:
#         result.append(result[i - 1] + 1)
#     else:
#         result.append(1)
# ```
#
# ```text
# ids      4   4   4   7   4  PAD PAD
# target   1   2   3   1   1   1   2
#
# ids     PAD PAD  4
# target   1   2   1
# ```
#
# The first id may equal the id that your carry starts with. That is no problem if the length in the
# carry starts at 0: the first output is then 1 in both cases.


# %% solution
def run_lengths(ids):
    """uint32[n] -> int32[n]"""

    ### BEGIN SOLUTION
    def step(carry, x):
        previous, run_length = carry
        run_length = jnp.where(x == previous, run_length + 1, 1)
        return (x, run_length), run_length

    last_carry, lengths = lax.scan(step, (jnp.uint32(0), jnp.int32(0)), ids)
    return lengths
    ### END SOLUTION


# %% checker
def plain_run_lengths(ids: Ids) -> Ids:
    previous, run, lengths = -1, 0, []
    for i in ids:
        previous, run = i, (run + 1 if i == previous else 1)
        lengths.append(run)
    return lengths


def run_arrays(rng: Random) -> Iterator[Inputs]:
    for (ids,) in id_arrays(rng):
        yield (rng.choice([ids, sorted(ids)]),)


RUN_LENGTHS = Exercise(
    points=3,
    reference=plain_run_lengths,
    run=Traced(np.uint32, loop="needed", returns=np.int32),
    examples=[
        ([4, 4, 4, 7],),
        ([0, 0, 5, 0],),
        ([4, 7, 4, 4],),
        ([4, 4, PAD, PAD],),
        ([PAD] * 4,),
        ([1, 1, PAD - 1, PAD - 2],),
        ([4, 4, 4, 7, 4, PAD, PAD],),
        ([PAD, PAD, 4],),
    ],
    cases=run_arrays,
    long=[(LONG_RUN,)],
    why="A step sees one id, so all that it needs from the past travels in the carry: the id "
    "before, and how long its run has lasted.",
    hints=[
        "To know whether a run goes on, and how long it then is, which two things must a step "
        "be told?",
        "Carry the tuple `(previous, run_length)`. If the run starts at 0, the first id gets 1 "
        "whatever "
        "`previous` starts as.",
        "In the step: `run_length = jnp.where(x == previous, run_length + 1, 1)`, then `return "
        "(x, run_length), run_length`. "
        "Start from `(jnp.uint32(0), jnp.int32(0))`.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.at_each(
            "A run starts at 1, and grows by 1 while the id stays the same. "
            "At index {0}, id {1}, yours goes from {3} to {2}.",
            plain_run_lengths,
        ),
    ],
    mistakes=[
        Mistake(
            "counting from zero",
            "The first id of a run already makes a run of length 1.",
            edit=[{"else 1": "else 0", "-1": start} for start in ("-1", "0", "PAD", "ids[0]")],
        ),
        Mistake(
            "first run one too long",
            "Before the first id nothing has been seen, so the carried length starts at 0.",
            edit=("-1, 0", "ids[0], 1", "0, 1", "PAD, 1"),
        ),
        Mistake(
            "previous id never updated",
            "The carry that you return must hold this id, which is the next step's `previous`.",
            edit=[{"= i,": "= previous,", "-1": start} for start in ("0", "PAD", "ids[0]")],
        ),
        Mistake(
            "output one step late",
            "Output the length that counts this id, not the one that came in.",
            edit=("return lengths", "return [0, *lengths[:-1]]"),
        ),
        Mistake(
            "the carry returned",
            "Of the two things that `lax.scan` gives, the lengths are the second.",
            edit=("return lengths", "return previous, run", "return (previous, run), lengths"),
        ),
        *AGAINST_THE_RULES,
        no_scan(jnp.cumsum),
    ],
)

# %% statement [markdown]
# ## `best_pair`
#
# Return the most common id and its count. On a tie the **smallest** id wins. Padding never wins:
# if there is nothing else, return `PAD_ID` and 0. The ids come unsorted.
#
# ```python
# counts = {}
# for pair_id in pair_ids:
#     if pair_id != PAD_ID:
#         counts[pair_id] = counts.get(pair_id, 0) + 1
# best, best_count = PAD_ID, 0
# for pair_id in sorted(counts):
#     if counts[pair_id] > best_count:
#         best, best_count = pair_id, counts[pair_id]
# ```
#
# ```text
# pair_ids    9   4   9   2       target   (9, 2)
# pair_ids    9   4   9   4       target   (4, 2)
# pair_ids    5  PAD PAD PAD      target   (5, 1)
# pair_ids   PAD PAD PAD PAD      target   (PAD, 0)
# ```
#
# There are two ways, and either earns the points. The short one uses your `run_lengths` and
# `jnp.argmax`. The other is the scan with a carry of four parts, which the lesson drew.
# **Write the four-part scan first**, because it prepares you for lessons 7 and 8.
#
# Build it in four stages. After each stage, run this in a new cell.
#
# ```python
# best_pair(jnp.array([9, 4, 9, 4, 2, PAD_ID, PAD_ID, PAD_ID], jnp.uint32))
# ```
#
# | Stage | What to add | Return, for now | You should get |
# |---|---|---|---|
# | 1 | Start from your scan of exercise 3, on the sorted ids | The outputs | `1 1 2 1 2 1 2 3` |
# | 2 | A third part of the carry: the longest run so far | That part | 3 |
# | 3 | Do not let padding change it | That part | 2 |
# | 4 | A fourth part: the id that made that run | The id and its count | 4 and 2 |
#
# If the four parts are hard to follow, first do exercise 6 below, by hand.


# %% solution
def best_pair(pair_ids):
    """uint32[m] -> (one uint32, one int32)"""

    ### BEGIN SOLUTION
    def step(carry, x):
        previous, run_length, best, best_count = carry
        run_length = jnp.where(x == previous, run_length + 1, 1)
        wins = (run_length > best_count) & (x != PAD_ID)
        best = jnp.where(wins, x, best)
        best_count = jnp.where(wins, run_length, best_count)
        return (x, run_length, best, best_count), None

    start = (jnp.uint32(0), jnp.int32(0), jnp.uint32(PAD_ID), jnp.int32(0))
    (previous, run_length, best, best_count), _ = lax.scan(step, start, jnp.sort(pair_ids))
    return best, best_count
    ### END SOLUTION


# %% checker
def plain_best_pair(pair_ids: Ids) -> tuple[int, int]:
    runs = [(i, len(list(run))) for i, run in groupby(sorted(real(pair_ids)))]
    return max(runs, key=lambda run: run[1], default=(PAD, 0))


BEST_PAIR = Exercise(
    points=3,
    reference=plain_best_pair,
    run=Traced(np.uint32, returns={"best": np.uint32, "best_count": np.int32}),
    examples=[
        ([9, 4, 9, 2],),
        ([9, 4, 9, 4],),
        ([0, 3, 0, 5],),
        ([7, 7, 7, 7],),
        ([5, PAD, PAD, PAD],),
        ([PAD] * 4,),
        ([2, 9, 4, 9],),
        ([PAD, PAD, PAD - 1, 3],),
        ([PAD - 1, 3, PAD - 2, PAD - 1],),
        ([3, 0, 5, PAD],),
    ],
    cases=id_arrays,
    long=[(LONG_RUN,), ([*range(LENGTH - 2), 5000, 5000],)],
    parts=["best", "best_count"],
    why="Sorting turns counts into run lengths. It also puts smaller ids first, so keeping the "
    "first of the longest runs is the tie rule.",
    hints=[
        "After `jnp.sort`, what do the counts look like? Which of two tied ids comes first?",
        "Either carry the best id and its count as well as `previous` and `run_length`, or call "
        "your "
        "`run_lengths` and give its result to `jnp.argmax`. Padding must not win, so make "
        "its lengths 0 first.",
        "With a scan, after updating `run_length`: `wins = (run_length > best_count) & (x != "
        "PAD_ID)`, and two "
        "`jnp.where` calls update the best. It starts as `jnp.uint32(PAD_ID)` with count 0.",
    ],
    rules=rules.BEST_PAIR,
    mistakes=[
        Mistake(
            "last run missed",
            "No later id comes to end the last run, but it must be compared like the others.",
            edit={"real(pair_ids)": "pair_ids", "max(runs": "max(runs[:-1]"},
        ),
        Mistake(
            "the later id wins a tie",
            "A later run of the same length replaces the best, but the smallest id must stay.",
            edit=("max(runs", "max(reversed(runs)"),
        ),
        Mistake(
            "padding wins",
            "Padding makes a run too, often the longest. It must never become the best.",
            edit=("real(pair_ids)", "pair_ids", "sorted(pair_ids)[: len(real(pair_ids)) + 1]"),
        ),
        Mistake(
            "not sorted",
            "Equal ids make one run only where they stand side by side, so the array that is read "
            "has to be the sorted one.",
            edit=("sorted(", "list("),
        ),
        Mistake(
            "a winner when there is none",
            "0 is a real pair id. With nothing but padding, the best id is `PAD_ID`.",
            edit=("(PAD, 0)", "(0, 0)"),
        ),
        mistake(
            "results swapped",
            "Return the id first and its count second.",
            lambda ids: plain_best_pair(ids)[::-1],
        ),
        *AGAINST_THE_RULES,
    ],
)

# %% statement [markdown]
# ## `bucket_size`
#
# The buckets are 16, 32, 64, 128 and so on, each twice the one before. Return the smallest bucket
# that holds `n` tokens. This runs before jit, to choose a shape, so it is ordinary Python and may
# use `if` and `while`.
#
# | `n` | 0 | 16 | 17 | 100 | 128 |
# |---|---|---|---|---|---|
# | Result | 16 | 16 | 32 | 128 | 128 |


# %% reference
def bucket_size(n):
    """The smallest of 16, 32, 64, ... that is at least `n`."""
    ### BEGIN SOLUTION
    size = 16
    while size < n:
        size *= 2
    return size
    ### END SOLUTION


# %% checker
def lengths(rng: Random) -> Iterator[Inputs]:
    for power in range(3, 21):
        yield from [(2**power,), (rng.randrange(2**power + 1, 2 ** (power + 1)),)]


BUCKET_SIZE = Exercise(
    points=1,
    reference=bucket_size,
    run=demanding(an_int),
    examples=[(0,), (1,), (17,), (100,), (2**20 + 1,), (16,), (32,), (33,), (128,)],
    cases=lengths,
    why="Doubling covers every length up to a million with 17 shapes, so with 17 compiles at "
    "most. Beyond the first bucket, less than half of an array is padding.",
    hints=[
        "What is the smallest bucket? What do you do while the text does not fit in it?",
        "A text of exactly 32 tokens fits in a bucket of 32. Is your test `<` or `<=`?",
        "Start with `size = 16`, and double it while `size < n`.",
    ],
    rules=[
        rules.never(
            "The buckets are 16, 32, 64 and so on. {} is none of them.",
            lambda out, _: {out} - {bucket_size(min(out, 2**99))},
        ),
        rules.never(
            "The bucket holds `n` tokens, and the one before it does not. Yours is {} for {}.",
            lambda out, n: [(out, n)] if out != bucket_size(n) else [],
        ),
    ],
    mistakes=[
        Mistake(
            "a full bucket doubled",
            "A length that is already a bucket size needs no padding.",
            edit=("< n", "<= n"),
        ),
        Mistake(
            "rounded down",
            "The whole text must fit, so the bucket is at least `n`.",
            edit=("size < n", "2 * size <= n"),
        ),
        Mistake(
            "no smallest bucket",
            "Each tiny bucket would cost a compile and save almost no work. Start at 16.",
            edit=("= 16", "= 1", "= 2"),
        ),
        Mistake(
            "equal steps",
            "Steps of 16 make thousands of shapes for long texts. Double each time.",
            edit=("*= 2", "+= 16"),
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# These three are of other kinds. What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `carries_by_hand`
#
# On paper, follow the lesson's four-part scan on the pair ids `8 5 2 8 5`, which are not sorted yet.
# The carry is `(previous, run_length, best, best_count)`, and it starts as `(PAD, 0, PAD, 0)`.
#
# Put the carry **after** each of the five steps in place of the `...`, as a list of five tuples:
# `[(7, 1, 7, 1), (7, 2, 7, 2), ...]`.

# %% solution
### BEGIN SOLUTION
carries_by_hand = [(2, 1, 2, 1), (5, 1, 2, 1), (5, 2, 5, 2), (8, 1, 5, 2), (8, 2, 5, 2)]
### END SOLUTION

# %% checker
CARRIES = [(2, 1, 2, 1), (5, 1, 2, 1), (5, 2, 5, 2), (8, 1, 5, 2), (8, 2, 5, 2)]

CARRIES_BY_HAND = Exercise(
    points=0,
    reference=CARRIES,
    why="Each step updates the run first, and then compares it with the best. A scan with "
    "this carry does in code what you just did on paper.",
    hints=[
        "Sort the ids first. Then fill in `previous` and `run_length` for all five steps.",
        "`best` and `best_count` change together, and only when `run_length` is larger than "
        "`best_count`.",
        "The first two carries are `(2, 1, 2, 1)` and `(5, 1, 2, 1)`.",
    ],
    mistakes=[
        Mistake(
            "the later id wins a tie",
            "A run that is only as long as the best does not replace it.",
            [(2, 1, 2, 1), (5, 1, 5, 1), (5, 2, 5, 2), (8, 1, 5, 2), (8, 2, 8, 2)],
            [*CARRIES[:4], (8, 2, 8, 2)],
            [CARRIES[0], (5, 1, 5, 1), *CARRIES[2:]],
        ),
        Mistake(
            "not sorted",
            "The scan goes along the sorted ids.",
            [(8, 1, 8, 1), (5, 1, 8, 1), (2, 1, 8, 1), (8, 1, 8, 1), (5, 1, 8, 1)],
        ),
        Mistake(
            "the run never starts again",
            "When the id differs from `previous`, `run_length` goes back to 1.",
            [(2, 1, 2, 1), (5, 2, 5, 2), (5, 3, 5, 3), (8, 4, 8, 4), (8, 5, 8, 5)],
        ),
        Mistake("only the last carry", "Give all five, in a list.", CARRIES[-1], CARRIES[-1:]),
    ],
)

# %% statement [markdown]
# ## Fix: `longest_word_length`
#
# If merges stay inside words, the longest word sets a limit on the length of a token. This scan should
# give that word's length in bytes. Words are separated by spaces, and there is no padding. It gives 6
# for `encode_text("a banana is big")`, which is right. Find a text on which it is wrong, see why, and
# fix the function in its cell.


# %% solution
### BEGIN SOLUTION
def longest_word_length(tokens):
    """uint32[n] -> one integer"""

    def step(carry, token):
        length, best = carry
        is_space = token == ord(" ")
        length = jnp.where(is_space, 0, length + 1)
        best = jnp.maximum(best, length)
        return (length, best), None

    (length, best), outputs = lax.scan(step, (jnp.int32(0), jnp.int32(0)), tokens)
    return best


### END SOLUTION


# %% checker
def plain_longest_word_length(tokens: Ids) -> int:
    length, lengths = 0, [0]
    for token in tokens:
        length = 0 if token == ord(" ") else length + 1
        lengths.append(length)
    return max(lengths)


def spaced_texts(rng: Random) -> Iterator[Inputs]:
    return ((rng.choices(b"abc\0\n  ", k=12),) for _ in range(16))


LONGEST_WORD_LENGTH = Exercise(
    points=0,
    reference=plain_longest_word_length,
    broken='''\
def longest_word_length(tokens):
    """uint32[n] -> one integer"""

    def step(carry, token):
        length, best = carry
        is_space = token == ord(" ")
        best = jnp.where(is_space, jnp.maximum(best, length), best)
        length = jnp.where(is_space, 0, length + 1)
        return (length, best), None

    (length, best), outputs = lax.scan(step, (jnp.int32(0), jnp.int32(0)), tokens)
    return best''',
    run=Traced(np.uint32, returns=np.integer),
    examples=[(list(text),) for text in (b"a big", b"big a", b"apple", b"     ", b"a  b ")],
    cases=spaced_texts,
    long=[(list(b"a " + b"b" * (LENGTH - 4) + b" c"),)],
    why="A step that waits for the end of a word misses the last one, since nothing comes "
    "after it. A scan that looks for the longest run of ids can make the same mistake.",
    hints=[
        'Try it on `encode_text("a big banana")`. What should it give?',
        "At which tokens is `best` updated? Does such a token follow every word?",
        "Update `length` first. Then compare it with `best` at every step, space or not.",
    ],
    rules=[
        rules.equal(
            "Every word counts, wherever it stands. The words are {2}, and yours gives {0}.",
            lambda out, tokens: (out, plain_longest_word_length(tokens), bytes(tokens).split(b" ")),
        )
    ],
    mistakes=[
        Mistake(
            "last word missed",
            "No space comes to end the last word, but it must be compared like the others.",
            edit=("in tokens:", 'in bytes(tokens).rpartition(b" ")[0]:'),
        ),
        Mistake(
            "compared one step late",
            "The last token is not counted. Update `length` before you compare it.",
            edit=("max(lengths)", "max(lengths[:-1])"),
        ),
        Mistake(
            "only the last word",
            "That is the length of the last word. An earlier one may be longer.",
            edit=("max(lengths)", "length"),
        ),
        PYTHON_IF,
        python_loop("Keep the `lax.scan`. The fault is in its step."),
    ],
)

# %% statement [markdown]
# ## Explain: `why_it_got_slower`

# %% solution
### BEGIN SOLUTION
why_it_got_slower = r"""
Each merge leaves fewer tokens, so each call has a shape that JAX has not seen, and it compiles
200 times where it used to compile once. A compile costs far more than the padding did.

A print at the top of the jitted function runs only during tracing, so it would appear at every
merge. They could cut the array down only to the next bucket. That gives just a few shapes.
"""
### END SOLUTION

# %% checker
WHY_IT_GOT_SLOWER = Written(
    question="A classmate's trainer calls a jitted `best_pair` once for each of 200 merges. To "
    "save work, they cut the padding off the array after every merge, outside jit. The "
    "merges are still right, but training is now far slower. In a few sentences, say why, "
    "how they could see it happening, and how they could drop most of the padding and "
    "still be fast.",
    rubric=[
        "Every merge shortens the text, so every call has a new shape. JAX compiles once for "
        "each shape, and a compile takes far longer than the run that it shortens.",
        "A plain `print` in the jitted function runs only during tracing, so it would appear "
        "200 times. Timing a second call on the same array would show it too.",
        "Cut the array down only to a bucket, such as the next power of two. Then there are "
        "only a few shapes, and so only a few compiles.",
    ],
    hints=[
        "What does JAX look at to decide whether it has a program for this call?",
        "How many different lengths does the array have during training, with and without "
        "the cutting?",
    ],
)

# %% [markdown]
# ## Count your compiles
#
# This part is not graded. It runs your `best_pair` on each paragraph of the lab corpus, padded by
# your `bucket_size`, and prints a line whenever JAX traces it. Then try `size = len(ids)`.


# %%
# Try it
@jax.jit
def best_in(tokens):
    print("tracing for", len(tokens), "tokens")
    return best_pair(encode_pair_id(make_pairs(tokens), 256))


winners = []
for paragraph in data.lab_corpus().split("\n\n"):
    ids = list(paragraph.encode())
    size = bucket_size(len(ids))
    pair_id, count = best_in(np.array(ids + [PAD_ID] * (size - len(ids)), dtype=np.uint32))
    winners.append(bytes([int(pair_id) // 256, int(pair_id) % 256]))
print(len(winners), "paragraphs:", winners)

# %% [markdown]
# Next: [lesson 7, {{title 7}}](../notebooks/07_the_parallel_merge.ipynb).
