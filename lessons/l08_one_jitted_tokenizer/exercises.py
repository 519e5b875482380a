# %% [markdown]
# # Exercises 8: {{title 8}}
#
# These go with [lesson 8](../notebooks/08_one_jitted_tokenizer.ipynb). You will put the building
# blocks together into a tokenizer of your own, and take it past a threshold, as in lesson 3. At the end
# it will encode a whole text as GPT-2 does. The lesson says when you are ready for each exercise.
#
# The set-up cell imports the package's versions of the blocks from lessons 5 to 7, and you may call
# them all. The checks of exercises 1 to 4 run your answer under `jax.jit`, and refuse a Python loop
# over the merges. A check compiles your code, which takes some seconds, or up to a minute on a slow
# machine.
#
# A loop's body often needs the arguments of the function around it. Define it inside that function,
# as lesson 6 did with `step`, and it can use them.
#
# JAX keeps what it has compiled. If you go back and change `train_step`, run the `train_bpe` cell
# again too, or you may still get the old program.
#
# If you are stuck, run `hint("train_step")`, with the exercise's name, in a new cell.

# %% setup
import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe import PAD_ID, data
from jbpe.course import exercises
from jbpe.pairs import (
    apply_merge,
    best_pair,
    decode_pair_id,
    encode_pair_id,
    encode_text,
    make_pairs,
)

check, hint = exercises("08_one_jitted_tokenizer")

# %% checker
import re
from collections.abc import Callable, Iterator
from functools import reduce
from random import Random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe import data, plain
from jbpe._support.wording import counted
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Target, Written, call
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding
from jbpe.course.lessons.long import LENGTH, MANY, MERGES, RUN, TEXT
from jbpe.course.lessons.traced import (
    LOOPS,
    PAD,
    PYTHON_IF,
    STATIC,
    UNROLLED,
    Ids,
    KnownError,
    Traced,
    explaining,
    merge_packed,
    mistake,
    padded,
    primitives,
    python_loop,
    real,
)

# %% statement [markdown]
# ## `token_lengths`
#
# Three arrays store the merges, one in each *slot*. Slot `k` joins `a_arr[k]` and `b_arr[k]` into
# `id_arr[k]`, which is `256 + k`. If training stopped earlier, the slot is *unused*, and its id is 0.
#
# Use `lax.fori_loop`. Return how many bytes each slot's
# token spells, and 0 for an unused slot.
#
# An id below 256 is a single byte. A slot's two ids may also be tokens that earlier slots made.
# So keep an array `lengths` with an item for *every id*: 1 for each of the 256 bytes, and then one
# item for each slot. Any id is then an index of it. In the example, step 2 works out
# `lengths[258] = lengths[256] + lengths[257]`, which is 2 + 2. Return only the items for the slots.
#
# Write it first as a plain loop over lists. No other exercise needs this one, so you may leave it
# until after exercise 4.
#
# ```text
# a_arr     97   97  256   0
# b_arr     97   98  257   0
# id_arr   256  257  258   0
# target     2    2    4   0
# ```


# %% solution
def token_lengths(a_arr, b_arr, id_arr):
    """uint32[m], uint32[m], uint32[m] -> int32[m]"""

    ### BEGIN SOLUTION
    def body(k, lengths):
        length = lengths[a_arr[k]] + lengths[b_arr[k]]
        return lengths.at[256 + k].set(jnp.where(id_arr[k] == 0, 0, length))

    start = jnp.concatenate([jnp.ones(256, jnp.int32), jnp.zeros(len(id_arr), jnp.int32)])
    return lax.fori_loop(0, len(id_arr), body, start)[256:]
    ### END SOLUTION


# %% checker
def plain_token_lengths(a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    lengths = [1] * 256
    for a, b, new_id in zip(a_arr, b_arr, id_arr, strict=True):
        lengths.append(lengths[a] + lengths[b] if new_id else 0)
    return lengths[256:]


COLUMNS = (np.uint32,) * 3


# An answer is compiled once for each shape, so the inputs come in one small size and one large.
FEW_TOKENS, FEW_SLOTS = 5, 2

MANY_TOKENS, MANY_SLOTS = 30, 8


def plain_train_step(tokens: Ids, vocab_size: int) -> tuple[Ids, int, int, int]:
    counts = plain.count_pairs(real(tokens))
    a, b = max(sorted(counts), key=counts.__getitem__, default=(PAD, PAD))
    merged, count = merge_packed(tokens, a, b, vocab_size), counts.get((a, b), 0)
    return (tokens, 0, 0, 0) if count < 2 else (merged, a, b, count)


UNUSED = (0, 0, 0, 0)


def plain_train_bpe(tokens: Ids, num_merges: int) -> tuple[Ids, ...]:
    slots = []
    for k in range(num_merges):
        new_id = 256 + k
        tokens, a, b, count = plain_train_step(tokens, new_id)
        slots.append((a, b, new_id, count) if count else UNUSED)
    return tokens, *map(list, zip(*slots, strict=True))


def byte_arrays(rng: Random) -> Iterator[Ids]:
    """Few different bytes, so that pairs repeat, tie and overlap. The short ones stop early."""
    for length in [*range(4, MANY_TOKENS, 2), *[MANY_TOKENS] * 5]:
        alphabet = [0, *rng.sample(range(1, 256), rng.randint(1, 2))]
        yield padded(rng.choices(alphabet, k=length), MANY_TOKENS)


def trained_slots(rng: Random) -> Iterator[Inputs]:
    return (plain_train_bpe(tokens, MANY_SLOTS)[1:4] for tokens in byte_arrays(rng))


NEW_IDS = list(range(256, 256 + LENGTH))


def unrolled(answer: Callable[..., Any]) -> Mistake:
    advice = "jit copies the body once for each step. Hand the body to `lax.fori_loop` instead."
    return Mistake(UNROLLED, advice, answer)


TOKEN_LENGTHS = Exercise(
    points=2,
    reference=plain_token_lengths,
    run=Traced(*COLUMNS, sizes=(FEW_SLOTS, MANY_SLOTS), returns=np.int32),
    examples=[
        ([97, 256], [110, 256], [256, 257]),
        ([104, 0], [111, 0], [256, 0]),
        ([0, 255], [0, 256], [256, 257]),
        ([0, 0], [0, 0], [0, 0]),
        ([97, 97, 256, 0], [97, 98, 257, 0], [256, 257, 258, 0]),
    ],
    cases=trained_slots,
    long=[([i - 1 for i in NEW_IDS], [97] * LENGTH, NEW_IDS)],
    why="Each step reads lengths that earlier steps wrote, so their array is the carry. No single "
    "whole-array operation could fill it.",
    hints=[
        "A token is as long as its two parts together. What would you have to keep from step to "
        "step, to look up the length of any part? That is your carry.",
        "Keep an array with an item for every id: 1 for each byte, and then one for each slot. A "
        "used slot sets `lengths[256 + k]` to `lengths[a_arr[k]] + lengths[b_arr[k]]`.",
        "Make the array with `jnp.concatenate`, from `jnp.ones(256, jnp.int32)` and a zero for "
        "each slot. In the body, `a_arr[k]` works although `k` is traced.",
        "The body returns `lengths.at[256 + k].set(...)`, with a `jnp.where` that gives 0 if "
        "`id_arr[k] == 0`. Return `[256:]` of what `lax.fori_loop` gives back.",
    ],
    rules=[
        rules.one_each("length", "slot"),
        rules.at_each(
            "A token is as long as its two parts together, and an unused slot has 0. "
            "Yours has {2} for slot {0}.",
            plain_token_lengths,
        ),
    ],
    mistakes=[
        Mistake(
            "unused slots applied",
            "A slot whose id is 0 holds no merge, so its length stays 0.",
            edit=(" if new_id else 0", ""),
        ),
        Mistake(
            "merged parts count for nothing",
            "A token can be made of merged tokens, and in your result those add 0. Are their "
            "lengths read from the carry, and from the place that the earlier step wrote?",
            edit=("lengths[a] + lengths[b]", "(a < 256) + (b < 256)"),
        ),
        Mistake(
            "one length for every merged part",
            "A part that is itself a merged token can be of any length. An earlier step has "
            "worked that length out.",
            edit=("lengths[a] + lengths[b]", "2", "2 + (a >= 256) + (b >= 256)"),
        ),
        mistake(
            "nothing written",
            "Every length is still 0, so nothing that the body writes reaches the items that you "
            "return.",
            lambda a_arr, b_arr, id_arr: [0] * len(id_arr),
        ),
        Mistake(
            "the whole array returned",
            "The first 256 items are the single bytes. Return only the items after them.",
            edit=("[256:]", ""),
        ),
        PYTHON_IF,
        KnownError(
            "a single number used as an array",
            "A single number is indexed. One way to get that is to mix up the body's arguments: "
            "the counter comes first, and the carry second.",
            lambda a_arr, *_: lax.fori_loop(0, 2, lambda carry, k: carry[k], a_arr),
            words=["Too many indices"],
        ),
        unrolled(lambda a_arr, b_arr, id_arr: reduce(jnp.add, a_arr)),
    ],
)

# %% statement [markdown]
# ## `train_step`
#
# Find the best pair `(a, b)` in `tokens`, and merge it into the next free id, which is
# `vocab_size`. Return four things: the merged tokens, `a`, `b`, and the pair's count. If no pair
# occurs twice, return the tokens as they came and three zeros.
#
# To unpack the best pair id, use `//` and `%`, as in lesson 5.
#
# ```python
# count = ...  # how often the most common pair occurs
# a, b = ...  # that pair, the smallest on a tie
# if count < 2:
#     result = tokens, 0, 0, 0
# else:
#     merged = ...  # tokens with each (a, b) replaced by vocab_size, and padded
#     result = merged, a, b, count
# ```
#
# ```text
# tokens   104 111 104 111 PAD     vocab_size = 256
# target   256 256 PAD PAD PAD     a = 104   b = 111   count = 2
#
# tokens   256 256 PAD PAD PAD     vocab_size = 257
# target   256 256 PAD PAD PAD     a = 0     b = 0     count = 0
# ```


# %% solution
def train_step(tokens, vocab_size):
    """uint32[n], one integer -> (uint32[n], one uint32, one uint32, one int32)"""
    ### BEGIN SOLUTION
    pair_id, count = best_pair(encode_pair_id(make_pairs(tokens), vocab_size))
    a, b = pair_id // vocab_size, pair_id % vocab_size
    merged = apply_merge(tokens, pair_id, 0, vocab_size)
    stop = count < 2
    return (
        jnp.where(stop, tokens, merged),
        jnp.where(stop, 0, a),
        jnp.where(stop, 0, b),
        jnp.where(stop, 0, count),
    )
    ### END SOLUTION


# %% checker
def step_with_table_row(tokens: Array, vocab_size: Array) -> Any:
    a, b = tokens[None, :2]
    return tokens, a, b, 0


BRANCHES_DIFFER = KnownError(
    "branches that differ",
    "Both functions of a `lax.cond` must return the same shapes and dtypes. A plain `0` is an "
    "int32, and `jnp.uint32(0)` matches an id.",
    lambda tokens, _: lax.cond(tokens[0] > 0, lambda: tokens[0], lambda: 0),
    words=["cond branches must have"],
)


def ids_then_count(*parts: str) -> dict[str, type]:
    return dict.fromkeys(parts, np.uint32) | {parts[-1]: np.int32}


BLOCKS = ["jbpe.pairs"]


def small(tokens: bytes | Ids) -> Ids:
    return padded(list(tokens), FEW_TOKENS)


def step_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        done = rng.randint(1, 4)
        yield plain_train_bpe(tokens, done)[0], 256 + done


TRAIN_STEP = Exercise(
    points=3,
    reference=plain_train_step,
    run=Traced(
        np.uint32,
        np.uint32,
        sizes=(18, MANY_TOKENS),
        returns=ids_then_count("merged", "a", "b", "count"),
    ),
    may_call=BLOCKS,
    examples=[
        (small(b"hoho"), 256),
        (small(b"aaaaa"), 256),
        (small(b"abcde"), 256),
        (small(b"a"), 256),
        (small([256, 97, 256, 97, 5]), 257),
        (small([0, 0, 0]), 256),
        (small([256, 0, 256, 0, 256]), 257),
        (small([256, 256]), 257),
        (small([12_000, 20_000, 12_000, 20_000, 5]), 20_001),
    ],
    cases=step_cases,
    long=[(list(RUN.encode()), 256)],
    parts=["tokens", "a", "b", "count"],
    why="The step has the same shapes whether it merges or stops, so it can be the body of a "
    "compiled loop.",
    hints=[
        "Which three building blocks take you from the tokens to the best pair id and its count?",
        "`a` is `pair_id // vocab_size`, and `b` is the remainder. Work out the merge "
        "whatever the count is, and decide afterwards whether to keep it.",
        "With `stop = count < 2`, return `jnp.where(stop, tokens, merged)`, "
        "`jnp.where(stop, 0, a)`, and the same for `b` and `count`.",
    ],
    rules=[
        rules.equal(
            "The pair is the most common, with its count, or all are 0 if no pair occurs twice. "
            "Yours has {0}, and the counts are {2}.",
            lambda out, tokens, size: (
                out[1:],
                plain_train_step(tokens, size)[1:],
                plain.count_pairs(real(tokens)),
            ),
        ),
        *rules.merging(
            lambda out, tokens, size: [
                (real(out[0]), real(tokens), {out[1:3]: size} if out[3] else {})
            ]
        ),
    ],
    mistakes=[
        Mistake(
            "no early stop",
            "If the best count is below 2, return the tokens as they came, and three zeros.",
            edit=[("< 2", "< 0"), ("tokens, 0, 0, 0", "merged, 0, 0, 0", "tokens, a, b, count")],
        ),
        Mistake(
            "a count returned on a stop",
            "A step that merges nothing has a count of 0, even if some pair occurs once.",
            edit=("tokens, 0, 0, 0", "tokens, 0, 0, count"),
        ),
        Mistake(
            "unpacked with 256",
            "A pair is packed with `vocab_size`, which is 256 only until the first merge.",
            edit=("merged, a, b, count", "merged, *divmod(a * vocab_size + b, 256), count"),
        ),
        Mistake(
            "stopping too soon",
            "A pair that occurs exactly twice is still merged.",
            edit=("< 2", "<= 2"),
        ),
        Mistake(
            "the wrong new id",
            "`apply_merge` writes `vocab_size + merge_id`. The next free id is `vocab_size` "
            "itself, so pass 0 for `merge_id`.",
            edit=("vocab_size)", "vocab_size + 1)", "vocab_size * 2)"),
        ),
        KnownError(
            "a 2-D array taken for a pair",
            "`decode_pair_id` returns an array of shape (1, 2). Its row `[0]` holds `a` and `b`.",
            step_with_table_row,
            words=["(expected 2, got 1)"],
        ),
        BRANCHES_DIFFER,
        PYTHON_IF,
    ],
)

# %% statement [markdown]
# ## `train_bpe`
#
# Train for up to `num_merges` merges, in one compiled loop. You may call your `train_step`. `tokens`
# holds bytes, and `num_merges` is static and at least 1.
#
# Return five arrays: the merged tokens, and then `a_arr`, `b_arr`, `id_arr` and `count_arr`. Slot `k`
# of those four holds the left id, the right id, the new id and the count of merge `k`. The new ids
# go up from 256. Slots left over after an early stop hold 0 in all four.
#
# A stop flag saves time but changes no result, so the check does not ask for one. Once you pass, add
# one to practise `lax.cond`, and check again.
#
# ```text
# tokens   104 111 104 111 PAD      target   tokens      256 256 PAD PAD PAD
# num_merges = 2                             a_arr       104   0
#                                            b_arr       111   0
#                                            id_arr      256   0
#                                            count_arr     2   0
# ```


# %% solution
def train_bpe(tokens, num_merges):
    """uint32[n], m -> (uint32[n], uint32[m], uint32[m], uint32[m], int32[m])"""

    ### BEGIN SOLUTION
    def work(k, carry):
        tokens, a_arr, b_arr, id_arr, count_arr, stopped = carry
        tokens, a, b, count = train_step(tokens, 256 + k)
        stopped = count < 2
        return (
            tokens,
            a_arr.at[k].set(a),
            b_arr.at[k].set(b),
            id_arr.at[k].set(jnp.where(stopped, 0, 256 + k)),
            count_arr.at[k].set(count),
            stopped,
        )

    def body(k, carry):
        return lax.cond(carry[-1], lambda: carry, lambda: work(k, carry))

    ids = jnp.zeros(num_merges, jnp.uint32)
    start = (tokens, ids, ids, ids, jnp.zeros(num_merges, jnp.int32), False)
    return lax.fori_loop(0, num_merges, body, start)[:-1]
    ### END SOLUTION


# %% checker
def train_into_list(tokens: Array, num_merges: int) -> Array:
    found: list[Array] = []
    lax.fori_loop(0, num_merges, lambda k, _: found.append(tokens[k]), None)
    return jnp.array(found)


TRAIN_BPE = Exercise(
    points=4,
    reference=plain_train_bpe,
    run=Traced(
        np.uint32,
        STATIC,
        sized=lambda n: (small([]), n),
        sizes=(FEW_SLOTS, FEW_SLOTS + 1),
        returns=ids_then_count("tokens", "a_arr", "b_arr", "id_arr", "count_arr"),
    ),
    may_call=BLOCKS,
    examples=[
        (small(text), FEW_SLOTS) for text in (b"hoho", b"aaaaa", b"abcde", b"a", b"\0\0\0\0\0")
    ],
    cases=lambda rng: ((tokens, MANY_SLOTS) for tokens in byte_arrays(rng)),
    long=[(list(TEXT.encode()), MANY)],
    parts=["tokens", "a_arr", "b_arr", "id_arr", "count_arr"],
    why="The body is traced once however many merges you ask for, and the whole of training runs "
    "with no return to Python.",
    hints=[
        "What must pass from one step to the next? Remember that you cannot append to a list.",
        "The carry is the tokens and four arrays of `num_merges` zeros. Step `k` calls "
        "`train_step(tokens, 256 + k)` and fills slot `k` of each.",
        "After a stop your `train_step` gives zeros, which is what the slots should hold. Only "
        "the id needs a choice: `id_arr.at[k].set(jnp.where(count >= 2, 256 + k, 0))`.",
    ],
    rules=[
        rules.never(
            "Slot `k` has the id `256 + k` and a count of 2 or more, or is 0 in all four arrays. "
            "Your slot {} holds {}.",
            lambda out, *_: [
                (k, slot)
                for k, slot in enumerate(zip(*out[1:]))
                if any(slot) and (slot[2] != 256 + k or slot[3] < 2)
            ],
        ),
        *rules.training(
            lambda out, tokens, most: (
                [(a, b) for a, b, i in zip(*out[1:4]) if i],
                [real(tokens)],
                most,
            )
        )[:3],
    ],
    mistakes=[
        Mistake(
            "no early stop",
            "Once the best count is below 2, nothing merges and the remaining slots stay 0.",
            edit=("< 2", "< 1"),
        ),
        Mistake(
            "an id in an unused slot",
            "An encoder knows an unused slot by its id of 0. Write an id only for a real merge.",
            edit=("if count else", "if all(slot[3] for slot in slots) else", "if True else"),
        ),
        Mistake(
            "the same id every time",
            "The vocabulary grows by one with each merge: in step `k` its size is `256 + k`.",
            edit=("256 + k", "256"),
        ),
        Mistake(
            "the same pair every time",
            "Each step must count on the tokens that the step before has merged, and only the "
            "carry can bring it those.",
            edit=("tokens, a, b, count =", "_, a, b, count ="),
        ),
        Mistake(
            "nothing written",
            "Every slot is still 0, so nothing that the body writes reaches the arrays that you "
            "return.",
            edit=("(a, b, new_id, count)", "UNUSED"),
        ),
        Mistake(
            "appending to a list",
            "The body runs only once, to be traced. Write into slot `k` of arrays in the carry.",
            train_into_list,
        ),
        PYTHON_IF,
        BRANCHES_DIFFER,
        unrolled(lambda tokens, num_merges: reduce(jnp.add, range(num_merges), tokens)),
    ],
)

# %% statement [markdown]
# ## `bpe_encode_raw`
#
# Replay the merges on `tokens`, in order, and skip the unused slots. The result keeps the length of
# `tokens`, with padding at the end. Use `lax.fori_loop` or `lax.scan`. The text may hold any byte,
# 0 included. A used slot has `id_arr[k] == 256 + k`, which is also the size of the vocabulary in that
# step.
#
# ```python
# for k in range(len(id_arr)):
#     if id_arr[k] != 0:
#         tokens = ...  # tokens with each (a_arr[k], b_arr[k]) replaced by id_arr[k], and padded
# result = tokens
# ```
#
# ```text
# tokens     7   8   0   0   0       a_arr      7   0
# target   256   0   0   0  PAD      b_arr      8   0
#                                    id_arr   256   0
# ```


# %% solution
def bpe_encode_raw(tokens, a_arr, b_arr, id_arr):
    """uint32[n], uint32[m], uint32[m], uint32[m] -> uint32[n]"""

    ### BEGIN SOLUTION
    def body(k, tokens):
        vocab_size = id_arr[k]
        merged = apply_merge(tokens, a_arr[k] * vocab_size + b_arr[k], 0, vocab_size)
        return jnp.where(id_arr[k] == 0, tokens, merged)

    return lax.fori_loop(0, len(id_arr), body, tokens)
    ### END SOLUTION


# %% checker
def plain_bpe_encode_raw(tokens: Ids, a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    for k, new_id in enumerate(id_arr):
        if new_id != 0:
            tokens = merge_packed(tokens, a_arr[k], b_arr[k], new_id)
    return tokens


def encoding_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        yield rng.choices(real(tokens), k=MANY_TOKENS), *plain_train_bpe(tokens, MANY_SLOTS)[1:4]


SLOTS = [*MERGES[: MANY - 1], (98, 99)]
UNUSED_TOO = {"new_id != 0": "True"}


def in_bytes(ids: Ids, chunks: list[Any], *slots: Ids) -> tuple[Any, ...]:
    merges = [(a, b) for a, b, new_id in zip(*slots) if new_id]
    return rules.spelled_bytes(real(ids), map(real, chunks), merges)


BPE_ENCODE_RAW = Exercise(
    points=3,
    reference=plain_bpe_encode_raw,
    run=Traced(
        np.uint32,
        *COLUMNS,
        sized=lambda n: (small([]), *[[0] * n] * 3),
        sizes=(FEW_SLOTS, FEW_SLOTS + 1),
        returns=np.uint32,
    ),
    may_call=BLOCKS,
    examples=[
        (small(b"aaaaa"), [97, 256], [97, 256], [256, 257]),
        (small(b"abcab"), [98, 97], [99, 98], [256, 257]),
        (small([7, 8, 0, 0, 0]), [7, 0], [8, 0], [256, 0]),
        (small([8, 0, 7, 5, 5]), [5, 7], [5, 256], [256, 257]),
        (small([0, 0, 0, 255]), [0, 0], [0, 255], [256, 257]),
        (small([5, 6, 7]), [1, 6], [2, 7], [256, 257]),
    ],
    cases=encoding_cases,
    long=[(list(RUN.encode()), *map(list, zip(*SLOTS, strict=True)), NEW_IDS[:MANY])],
    why="Encoding replays the merges in the order learned. The merges are arguments, so one "
    "compiled program serves every tokenizer with that many slots.",
    hints=[
        "What changes from step to step? What was the vocabulary's size when merge `k` was made?",
        "The carry is just the tokens. The size was `id_arr[k]`, so the packed pair is "
        "`a_arr[k] * id_arr[k] + b_arr[k]`.",
        "In the body, work out `merged = apply_merge(tokens, pair_id, 0, id_arr[k])`, and return "
        "`jnp.where(id_arr[k] == 0, tokens, merged)`.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.PADDING_LAST,
        *rules.encoding(lambda out, tokens, *slots: in_bytes(out, [tokens], *slots)),
    ],
    mistakes=[
        Mistake(
            "unused slots applied",
            "An unused slot holds zeros, and 0 is a real byte. If the slot's id is 0, leave the "
            "tokens as they are.",
            edit=[
                UNUSED_TOO | {"new_id)": end}
                for end in ("new_id)", "new_id, new_id)", "256 + k, 256 + k)")
            ],
        ),
        Mistake(
            "pair ids that collide",
            "Merged ids are 256 and above, so packing with 256 can give two pairs one id. Pack "
            "with `id_arr[k]`, the size of the vocabulary at that merge.",
            edit=[("new_id)", "new_id, 256)"), UNUSED_TOO | {"new_id)": "256 + k, 256)"}],
        ),
        Mistake(
            "earlier merges lost",
            "Each step must merge the tokens in the carry, and not the ones you started with.",
            edit=("enumerate(id_arr)", "[*enumerate(id_arr)][-1:]"),
        ),
        PYTHON_IF,
        unrolled(lambda tokens, a_arr, b_arr, id_arr: reduce(jnp.add, a_arr, tokens)),
    ],
)

# %% statement [markdown]
# ## `tokenize`
#
# **The threshold.** Learn `num_merges` merges from the string `training_text` with your
# `train_bpe`. Replay them on the string `new_text` with your `bpe_encode_raw`. Return the ids, as
# an array or a list, with no padding.
#
# The check does not jit this function. Unlike the package's, your two are not jitted yet, so do that
# here. `num_merges` has to be static.
#
# | `training_text` | `new_text` | `num_merges` | Result |
# |---|---|---|---|
# | `"hoho"` | `"oho!"` | `2` | `[111, 256, 33]` |
#
# The work is to get the ids exactly right. Then the check confirms that your tokenizer makes text
# shorter. It trains on `data.lab_corpus()` and encodes `data.lab_held_out()`. You pass if
# **30 merges give <span data-threshold="tokenize">{{threshold tokenize}}</span> tokens per character or less**.
# This check compiles four programs, so it is the slowest.


# %% solution
def tokenize(training_text, new_text, num_merges):
    """The ids of `new_text`, by the merges learned from `training_text`."""
    ### BEGIN SOLUTION
    train = jax.jit(train_bpe, static_argnames="num_merges")
    tokens, a_arr, b_arr, id_arr, count_arr = train(encode_text(training_text), num_merges)
    ids = np.array(jax.jit(bpe_encode_raw)(encode_text(new_text), a_arr, b_arr, id_arr))
    return ids[ids != PAD_ID]
    ### END SOLUTION


# %% checker
def plain_tokenize(training_text: str, new_text: str, num_merges: int) -> Ids:
    return plain.encode(new_text, plain.train(training_text, num_merges).merges)


NOT_STATIC = KnownError(
    "a shape that is not static",
    'The number of slots is a shape. Pass `static_argnames="num_merges"` when you jit `train_bpe`.',
    lambda training_text, new_text, num_merges: jax.jit(lambda n: jnp.zeros(n))(num_merges),
    words=["concrete values of integer type"],
)

THRESHOLD_MERGES = 30
NOT_COMPILED = "no compiled loop"


def run_with_jax(answer: Any, training_text: str, new_text: str, num_merges: int) -> Any:
    """Call the answer as it is, then trace it to see that JAX did the work."""
    with explaining([NOT_STATIC]):
        ids = answer(training_text, new_text, num_merges)
    if ids is None or num_merges == THRESHOLD_MERGES:
        return ids
    try:
        used = primitives(lambda: answer(new_text, training_text, num_merges))
    except Exception:  # Trimming cannot be traced, so an answer that uses JAX ends here.
        return ids
    if not any(used[loop] for loop in LOOPS):
        raise Flaw("Your function runs no JAX loop.", NOT_COMPILED)
    return ids


def judge_tokens(ids: Any, training_text: str, new_text: str, num_merges: int) -> None:
    if PAD in ids:
        raise Flaw(
            f"Your result holds `PAD_ID` {counted(ids.count(PAD), 'time')}.", "padding left in"
        )
    if list(ids) != plain_tokenize(training_text, new_text, num_merges):
        raise Flaw("These are not the ids that the training text's merges give for the new text.")


STOPS_EARLY = ("Ho" * 15, " Hoho\0\0\0" + "Ho" * 10 + ".\n", MANY_SLOTS)
"""Texts that leave slots unused, and hold the byte 0 that such a slot does."""


def text_pairs(rng: Random) -> Iterator[Inputs]:
    """Shuffles of one text, so that they have one length in bytes."""
    characters = rng.choices("abn ", k=MANY_TOKENS - 4) + ["é"] * 2
    for _ in range(3):
        texts = ("".join(rng.sample(characters, len(characters))) for _ in range(2))
        yield *texts, MANY_SLOTS


def longest_tokens(ids: Ids, training_text: str, new_text: str, num_merges: int) -> str:
    vocab = plain.vocab_from(plain.train(training_text, num_merges).merges)
    longest = sorted({vocab[i] for i in ids}, key=lambda token: (-len(token), token))[:5]
    spelled = (token.decode().replace(" ", "␣") for token in longest)
    return f"Your longest tokens are {', '.join(f'`{token}`' for token in spelled)}."


TOKENIZE = Exercise(
    points=3,
    reference=plain_tokenize,
    run=demanding(a_list, run_with_jax),
    judge=judge_tokens,
    jit=True,
    may_call=BLOCKS,
    examples=[STOPS_EARLY, ("hoho", "oho!", 2), ("hoho", "ooh!", 2), ("hoho", "ho, ho!", 2)],
    cases=text_pairs,
    target=Target(
        limit=0.6,
        label=f"tokens per character on held-out text, after {THRESHOLD_MERGES} merges",
        inputs=lambda: (data.lab_corpus(), data.lab_held_out(), THRESHOLD_MERGES),
        measure=lambda ids, training_text, new_text, num_merges: len(ids) / len(new_text),
        remark=longest_tokens,
    ),
    why="Shapes are fixed inside jit and free outside it. Two compiled programs do the work, and "
    "ordinary Python goes before and after them.",
    hints=[
        "Which text do the merges come from, and which text are they replayed on?",
        "Of the five arrays that `train_bpe` returns, encoding needs the middle three. What is at "
        "the end of the array that `bpe_encode_raw` returns?",
        "Outside jit a mask may change an array's length, so finish with `ids[ids != PAD_ID]`.",
    ],
    rules=rules.encoding(
        lambda out, training, text, most: in_bytes(
            out, [text.encode()], *plain_train_bpe(list(training.encode()), most)[1:4]
        )
    ),
    mistakes=[
        mistake(
            "padding left in",
            "Padding is no part of the text, and with it nothing gets shorter. Cut it off after "
            "the jitted call.",
            lambda text, new, n: padded(plain_tokenize(text, new, n), len(new.encode())),
        ),
        mistake(
            "padding taken for granted",
            "If no merge applies, there is no padding to cut at. Keep every id that is not `PAD_ID`.",
            lambda a, b, n: ids if len(ids := plain_tokenize(a, b, n)) < len(b.encode()) else [],
        ),
        Mistake(
            "trained on the new text",
            "The merges must come from `training_text` alone.",
            edit=("train(training_text", "train(new_text"),
        ),
        Mistake(
            "the training text encoded",
            "Replay the merges on `new_text`.",
            edit=("encode(new_text", "encode(training_text"),
        ),
        Mistake(
            "the new text cut at spaces",
            "This tokenizer knows nothing of words. A space is a byte like any other, and a merge "
            "may hold one.",
            edit=("encode(new_text", 'encode(re.split("( )", new_text)'),
        ),
        NOT_STATIC,
        Mistake(
            NOT_COMPILED,
            "This threshold is for your jitted tokenizer. Call `train_bpe` and `bpe_encode_raw`.",
            plain_tokenize,
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `slot_rows`
#
# On paper, run `train_bpe` on the bytes `1 2 1 2 1 2 3 3 3`, with `num_merges = 4`. A tie goes to
# the smaller left id, and then to the smaller right id.
#
# Put the four slots in place of the `...`, as a list with a row for each: `[a, b, new id, count]`.
# So it has the form `[[7, 8, 256, 5], ...]`.

# %% solution
### BEGIN SOLUTION
slot_rows = [[1, 2, 256, 3], [3, 3, 257, 2], [256, 256, 258, 2], [0, 0, 0, 0]]
### END SOLUTION

# %% checker
FIRST, THREES, DOUBLE, UNUSED_ROW = [1, 2, 256, 3], [3, 3, 257, 2], [256, 256, 258, 2], [0, 0, 0, 0]

SLOT_ROWS = Exercise(
    points=0,
    reference=np.stack(plain_train_bpe([1, 2, 1, 2, 1, 2, 3, 3, 3], 4)[1:], axis=1).tolist(),
    why="`3 3` and `256 256` each count twice, although each merges once. After them no pair "
    "occurs twice, so the last slot stays unused.",
    hints=[
        "Write out the tokens after each merge, and count their pairs afresh.",
        "After the first merge the tokens are `256 256 256 3 3 3`. How often does the window see "
        "each pair?",
        "After the second they are `256 256 256 257 3`.",
    ],
    mistakes=[
        Mistake(
            "tie given to the first in the text",
            "Of two pairs with the same count, the one with the smaller ids wins.",
            [FIRST, [256, 256, 257, 2], [3, 3, 258, 2], UNUSED_ROW],
        ),
        Mistake(
            "merges counted in place of pairs",
            "A run of three holds its pair twice, even though only one of the two can merge.",
            [FIRST, UNUSED_ROW, UNUSED_ROW, UNUSED_ROW],
            [FIRST, [3, 3, 257, 1], [256, 256, 258, 1], UNUSED_ROW],
        ),
        Mistake(
            "no early stop",
            "A pair that occurs only once is not merged, and its slot holds zeros.",
            [FIRST, THREES, DOUBLE, [256, 257, 259, 1]],
        ),
        Mistake(
            "the unused slot left out",
            "The number of slots is a shape, so there are four whatever happens.",
            [FIRST, THREES, DOUBLE],
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `tokens_that_fit`
#
# A message may hold at most `limit` bytes, so a long text has to be cut off. `lengths` says how many
# bytes each of its tokens spells. This function should say how many tokens, *from the front*, fit in.
#
# It gives 2 for the lengths `[3, 2, 4]` and a limit of 6, which is right. Find an input on which it
# is wrong, see why, and fix the function in its cell.


# %% solution
### BEGIN SOLUTION
def tokens_that_fit(lengths, limit):
    """int32[n], one int32 -> one int32"""

    def body(k, carry):
        used, taken, stopped = carry
        stop = stopped | (used + lengths[k] > limit)
        return jnp.where(stop, used, used + lengths[k]), jnp.where(stop, taken, taken + 1), stop

    return lax.fori_loop(0, len(lengths), body, (0, 0, False))[1]


### END SOLUTION


# %% checker
def plain_tokens_that_fit(lengths: Ids, limit: int) -> int:
    used, taken = 0, 0
    for length in lengths:
        if used + length > limit:
            break
        used, taken = used + length, taken + 1
    return taken


TOKENS_THAT_FIT = Exercise(
    points=0,
    reference=plain_tokens_that_fit,
    broken='''\
def tokens_that_fit(lengths, limit):
    """int32[n], one int32 -> one int32"""

    def body(k, carry):
        used, taken = carry
        stop = used + lengths[k] > limit
        return jnp.where(stop, used, used + lengths[k]), jnp.where(stop, taken, taken + 1)

    return lax.fori_loop(0, len(lengths), body, (0, 0))[1]''',
    run=Traced(np.int32, np.int32),
    examples=[([3, 2, 4], limit) for limit in (0, 2, 5, 6, 9, 20)] + [([1, 9, 1], 2)],
    cases=lambda rng: ((rng.choices(range(1, 8), k=9), rng.randint(0, 30)) for _ in range(20)),
    long=[([2] * LENGTH, 2 * LENGTH - 3)],
    why="A step that changes nothing is not a `break`: the next step still runs. In the trainer "
    "that was harmless, since the next step saw the same tokens. Here it sees another length.",
    hints=[
        "One token does not fit. What happens in the step after that?",
        "Try the lengths `[1, 9, 1]` with a limit of 2.",
        "Carry a stop flag. A step stops if the flag is already set, or (`|`) its token does not "
        "fit.",
    ],
    rules=[
        rules.equal(
            "The tokens are taken from the front, until one does not fit. "
            "Yours takes {2}, and leaves {3}.",
            lambda out, lengths, limit: (
                out,
                plain_tokens_that_fit(lengths, limit),
                lengths[:out],
                lengths[out:],
            ),
        )
    ],
    mistakes=[
        Mistake(
            "going on after the stop",
            "A short token further on got in. Once one has not fitted, none after it may.",
            edit=("break", "continue"),
        ),
        Mistake(
            "an exact fit refused",
            "A message may hold exactly `limit` bytes.",
            edit=("> limit", ">= limit"),
        ),
        Mistake(
            "one token too many",
            "The token that sets the flag does not fit, so that same step must not take it.",
            edit=("used + length > limit", "used > limit"),
        ),
        PYTHON_IF,
        python_loop("Keep the `lax.fori_loop`, and give its carry one more part."),
    ],
)

# %% statement [markdown]
# ## A batch: `count_under_each`
#
# The lesson encoded many chunks with one tokenizer. Now compare many tokenizers on one text. Row `t`
# of `a_table`, `b_table` and `id_table` holds the slots of tokenizer `t`. (These are
# two-dimensional arrays, and not lesson 7's tables.) Return how many tokens each
# tokenizer cuts `tokens` into, without counting padding.
#
# Use `jax.vmap` and your `bpe_encode_raw`. The check accepts no Python loop over the tokenizers.
#
# ```text
# tokens     1   2   1   2   3
# a_table    [[  1, 256], [  2, 0]]
# b_table    [[  2, 256], [  3, 0]]
# id_table   [[256, 257], [256, 0]]
# target     [2, 4]
# ```


# %% solution
def count_under_each(tokens, a_table, b_table, id_table):
    """uint32[n], and three uint32[t, m] -> int32[t]"""
    ### BEGIN SOLUTION
    encode = jax.vmap(bpe_encode_raw, in_axes=(None, 0, 0, 0))
    return jnp.sum(encode(tokens, a_table, b_table, id_table) != PAD_ID, axis=1)
    ### END SOLUTION


# %% checker
def plain_count_under_each(
    tokens: Ids, a_table: list[Ids], b_table: list[Ids], id_table: list[Ids]
) -> Ids:
    tokenizers = zip(a_table, b_table, id_table, strict=True)
    return [len(real(plain_bpe_encode_raw(tokens, *slots))) for slots in tokenizers]


def tokenizer_tables(rng: Random) -> Iterator[Inputs]:
    def text() -> Ids:
        return small(rng.choices([0, 1], k=rng.randint(3, FEW_TOKENS)))

    for _ in range(12):
        slots = [plain_train_bpe(real(text()) * 2, FEW_SLOTS)[1:4] for _ in range(2)]
        yield text(), *map(list, zip(*slots, strict=True))


COUNT_UNDER_EACH = Exercise(
    points=0,
    reference=plain_count_under_each,
    run=Traced(
        *[np.uint32] * 4, sized=lambda n: (small([]), *[[[0] * FEW_SLOTS] * n] * 3), sizes=(2, 3)
    ),
    may_call=["jbpe.pairs", "jbpe.encode.bpe_encode_raw"],
    examples=[([1, 2, 1, 2, 3], [[1, 256], [2, 0]], [[2, 256], [3, 0]], [[256, 257], [256, 0]])],
    cases=tokenizer_tables,
    long=[(list(RUN.encode()), [[97, 256], [98, 0]], [[97, 256], [98, 0]], [[256, 257], [256, 0]])],
    why="The encoder is the same as ever. `in_axes` alone decides whether the batch is one of "
    "texts or one of tokenizers.",
    hints=[
        "Which of the encoder's four arguments is the same for every result?",
        "Give `in_axes` a `None` for the shared argument, and a `0` for each of the others. You "
        "get a row of ids for each tokenizer.",
        "Count the entries of each row that are not `PAD_ID`: `jnp.sum(..., axis=1)`.",
    ],
    rules=[
        rules.one_each("count", "tokenizer", lambda _, rows, *rest: rows),
        rules.never(
            "Each count is of that tokenizer's real tokens. Tokenizer {} gives {}, and you count {}.",
            lambda out, tokens, *rows: [
                (t, ids, n)
                for t, (n, *slots) in enumerate(zip(out, *rows))
                if n != len(ids := real(plain_bpe_encode_raw(tokens, *slots)))
            ],
        ),
    ],
    mistakes=[
        KnownError(
            "the wrong arguments batched",
            "Here the text is shared, and the other three arguments have a row for each tokenizer. "
            "`in_axes` needs an entry for each of the four.",
            lambda tokens, a_table, *_: jax.vmap(jnp.add)(tokens, a_table),
            words=["vmap got inconsistent sizes", "vmap in_axes must be"],
        ),
        Mistake(
            "padding counted",
            "Every row keeps the length of `tokens`. Count only what is not `PAD_ID`.",
            edit=("len(real(", "len(list("),
        ),
        mistake(
            "one total for all",
            "With no `axis`, `jnp.sum` adds up the whole array. You want a sum for each row.",
            lambda *inputs: sum(plain_count_under_each(*inputs)),
        ),
        Mistake(
            UNROLLED,
            "jit copies the encoder once for each tokenizer. Let `jax.vmap` take the rows.",
            lambda tokens, a_table, *_: reduce(jnp.add, a_table),
        ),
    ],
)

# %% statement [markdown]
# ## Explain: `why_slower`

# %% solution
### BEGIN SOLUTION
why_slower = r"""
Each new length is a new shape, so nearly every call compiles again. I would time a second call on
the same sentence: if it is far quicker, that is the cause. Padding to a few buckets fixes it.

Even compiled, each call pays for a trip into JAX, and a sentence is too little work to repay it.
I would pad the sentences into a batch and encode it in one call with vmap, or keep the plain one.

The array also stays as long as it began, so every merge reads the padding too.
"""
### END SOLUTION

# %% checker
WHY_SLOWER = Written(
    question="A classmate calls `jax.jit(bpe_encode_raw)` on each of 500 sentences, just as "
    "they come, with no padding. It is far slower than lesson 4's plain encoder, and they "
    "conclude that JAX is slow. Give two causes, and what you would do about each. How could "
    "you test which matters more?",
    rubric=[
        "Each new length is a new shape, and compiles again. Padding to a few buckets, or to "
        "one length, fixes that.",
        "A second cause, with its fix: a sentence is too little work to repay a call into "
        "JAX, so batch with `vmap` or keep the plain encoder; or the arrays do more work, "
        "since they never get shorter.",
        "A test that tells compiling from running, such as timing a second call on the same "
        "sentence.",
    ],
    hints=[
        "When does jit compile again?",
        "Look at the lesson's list of four causes. Which of them fit 500 short sentences?",
    ],
)

# %% statement [markdown]
# ## A whole text: `round_trip`
#
# Encode a text that has been cut into chunks, and then decode it again. `chunks` is a list of chunks,
# and each is a list of byte ids. The longest has at least two. The three arrays are the slots, as in
# exercise 4. `vocab` is a dict that gives each id's bytes. Use it for single bytes too, since GPT-2
# numbers those in an order of its own.
#
# 1. Pad the chunks into one `uint32` batch, as wide as the longest chunk.
# 2. Encode all its rows in one call, with `jax.jit`, `jax.vmap` and your `bpe_encode_raw`.
# 3. Remove the padding, so that the ids of all the chunks form one list, in order. Use `.tolist()` to
#    get plain ints, because an item of a JAX array cannot be a key of `vocab`.
# 4. Decode those ids into a string, as in lesson 4.
#
# Return the ids and the string. The check does not jit this function, and looks only at its results.
# In these examples, `vocab` has `1: b"h"`, `2: b"o"` and `256: b"ho"`, and one merge turns `1 2` into 256.
#
# | `chunks` | The ids | The string |
# |---|---|---|
# | `[[1, 2, 1], [2]]` | `[256, 1, 2]` | `"hoho"` |
# | `[[2], [1, 2, 1, 2], [1, 2]]` | `[2, 256, 256, 256]` | `"ohohoho"` |


# %% solution
def round_trip(chunks, a_arr, b_arr, id_arr, vocab):
    """The ids of all the chunks, and the string that those ids spell."""
    ### BEGIN SOLUTION
    width = max([len(chunk) for chunk in chunks])
    batch = np.full((len(chunks), width), PAD_ID, np.uint32)
    for i, chunk in enumerate(chunks):
        batch[i, : len(chunk)] = chunk

    encode_rows = jax.jit(jax.vmap(bpe_encode_raw, in_axes=(0, None, None, None)))
    rows = np.array(encode_rows(batch, a_arr, b_arr, id_arr))
    ids = rows[rows != PAD_ID].tolist()
    return ids, b"".join([vocab[i] for i in ids]).decode()
    ### END SOLUTION


# %% checker
def plain_round_trip(
    chunks: list[Ids], a_arr: Ids, b_arr: Ids, id_arr: Ids, vocab: plain.Vocab
) -> tuple[Ids, str]:
    rows = [real(plain_bpe_encode_raw(chunk, a_arr, b_arr, id_arr)) for chunk in chunks]
    ids = [i for row in rows for i in row]
    text = b"".join(vocab[i] for i in ids).decode()
    return ids, text


BATCH_ERRORS = [
    KnownError(
        "the wrong arguments batched",
        "Only the first argument has a row for each chunk. `in_axes` needs an entry for each of "
        "the four, with `None` for those that all chunks share.",
        lambda chunks, a_arr, *_: jax.vmap(jnp.add)(jnp.zeros(len(a_arr) + 1), a_arr),
        words=["vmap got inconsistent sizes", "vmap in_axes must be"],
    ),
    KnownError(
        "chunks not padded",
        "All rows of an array have one length. Start from `np.full`, with `PAD_ID` everywhere, and "
        "write each chunk into the front of its row.",
        lambda chunks, *_: np.array(chunks),
        words=["inhomogeneous shape"],
    ),
    KnownError(
        "a key that is not a plain int",
        "Each key of `vocab` is one plain int. An item of a JAX array prints like an int, but it "
        "is still an array. Use `.tolist()` to make one flat list of ints, and look those up.",
        lambda chunks, a_arr, b_arr, id_arr, vocab: vocab[id_arr[0]],
        words=["unhashable type"],
    ),
]


def run_on_chunks(
    answer: Any, chunks: list[Ids], a_arr: Ids, b_arr: Ids, id_arr: Ids, vocab: plain.Vocab
) -> Any:
    slots = [jnp.asarray(np.array(column, np.uint32)) for column in (a_arr, b_arr, id_arr)]
    with explaining(BATCH_ERRORS):
        return call(lambda chunks, vocab: answer(chunks, *slots, vocab), chunks, vocab)


HO = [1], [2], [256], {0: b"!", 1: b"h", 2: b"o", 256: b"ho"}
HALF_AN_E = [1, 0], [3, 0], [256, 0], {0: b"!", 1: b"h", 3: b"\xc3", 4: b"\xa9", 256: b"h\xc3"}
"""Its one merge cuts through an `é`, and its other slot is unused."""


def chunked_texts(rng: Random) -> Iterator[Inputs]:
    """Only one, since an answer compiles again at each call."""
    yield [[1, 2], *(rng.choices([0, 1, 2], k=rng.randint(1, 6)) for _ in range(8))], *HO


ROUND_TRIP = Exercise(
    points=0,
    reference=plain_round_trip,
    run=run_on_chunks,
    jit=True,
    may_call=["jbpe.pairs", "jbpe.encode.bpe_encode_raw"],
    examples=[
        ([[1, 2, 1], [2]], *HO),
        ([[2], [1, 2, 1, 2], [1, 2]], *HO),
        ([[1, 3, 4], [0, 0], [0, 1, 0]], *HALF_AN_E),
    ],
    cases=chunked_texts,
    long=[([*[[2]] * LENGTH, [1, 2] * (LENGTH // 2)], *HO)],
    parts=["ids", "text"],
    why="No chunk needs another, so one compiled call encodes them all. The last cell of this "
    "notebook gives this same function GPT-2's merges.",
    hints=[
        "How many rows has the batch, and how long is each? Which value fills the rest of a row?",
        "Start from `np.full((len(chunks), width), PAD_ID, np.uint32)`. In a Python loop, "
        "`batch[i, : len(chunk)] = chunk` fills row `i`.",
        "Make the encoder's result a NumPy array, `rows`. Then `rows[rows != PAD_ID]` gives all "
        "the ids, row after row, and `.tolist()` makes them a list.",
        'Join the bytes of all the ids first, with `b"".join(...)`, and call `.decode()` once.',
    ],
    rules=[
        rules.equal(
            "The text comes back as it was. Yours is {0}.",
            lambda out, *given: (out[1], plain_round_trip(*given)[1]),
        ),
        rules.exactly(
            "The ids are those of the chunks, each merged by itself, with no padding.",
            lambda out, *given: (out[0], plain_round_trip(*given)[0]),
        ),
    ],
    mistakes=[
        Mistake(
            "merged across chunks",
            "No pair crosses from one chunk to the next. Give each chunk a row of its own.",
            edit=("in chunks", "in [sum(chunks, [])]"),
        ),
        Mistake(
            "padding left in",
            "Each row ends in padding, which is no part of the text. Remove it from every row.",
            edit=(
                "ids, text",
                "[i for row in rows for i in padded(row, max(map(len, chunks)))], text",
            ),
        ),
        Mistake(
            "padded with zeros",
            "0 is a real id. Fill the batch with `PAD_ID`.",
            edit=("(chunk,", "(chunk + [0] * (max(map(len, chunks)) - len(chunk)),"),
        ),
        Mistake(
            "a list for each chunk",
            "Return the ids of all the chunks as one flat list.",
            edit=("return ids", "return rows"),
        ),
        Mistake(
            "each token decoded by itself",
            "A token can end in the middle of a character. Join all the bytes, and then decode.",
            edit=(
                'b"".join(vocab[i] for i in ids).decode()',
                '"".join(vocab[i].decode() for i in ids)',
                '"".join(vocab[i].decode(errors="replace") for i in ids)',
            ),
        ),
        Mistake(
            "bytes not decoded",
            "The second result is a string. Finish with `.decode()`.",
            edit=(".decode()", ""),
        ),
        *BATCH_ERRORS,
    ],
)

# %% [markdown]
# ## See your tokens
#
# This part is not graded. It draws the start of the held-out text as your tokenizer cuts it. Try
# 300 merges, and then a text on another subject.

# %%
# Try it
from jbpe import plain
from jbpe.viz import show_tokens

num_merges = 30
ids = tokenize(data.lab_corpus(), data.lab_held_out(), num_merges)
vocab = plain.vocab_from(plain.train(data.lab_corpus(), num_merges).merges)
show_tokens([vocab[int(i)] for i in ids[:120]])

# %% [markdown]
# ## Your encoder is GPT-2's tokenizer
#
# This part is not graded. The helper `all_at_once` cuts a text into chunks by GPT-2's rule, and gives
# them to **your** `round_trip`, with GPT-2's 50,000 merges. It compares every id with tiktoken's, and
# the decoded text with the original. The merges are downloaded once, and a run takes some seconds.
#
# Then put in a page of your own, between triple quotes: a story in your language, or a program.

# %%
# Try it
from jbpe.course.lessons.l07_the_parallel_merge.gpt2 import all_at_once

all_at_once(data.lab_held_out(), round_trip)

# %% [markdown]
# That completes the core of the course. Next:
# [lesson 9, {{title 9}}](../notebooks/09_longest_match.ipynb).
