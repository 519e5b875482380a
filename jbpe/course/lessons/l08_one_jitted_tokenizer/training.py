"""The exercises that make the trainer: one step, then the loop."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.course.lessons.l08_one_jitted_tokenizer.slots import (
    BLOCKS,
    FEW_SLOTS,
    MANY_SLOTS,
    MANY_TOKENS,
    UNUSED,
    byte_arrays,
    small,
    train_bpe,
    train_step,
    unrolled,
)
from jbpe.course.lessons.traced import (
    CARRY_CHANGES,
    MASK_AS_BOOL,
    PAD,
    PYTHON_IF,
    Ids,
    Traced,
    mistake,
)
from jbpe.course.tracing import STATIC

# train_step


def step_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        done = rng.randint(1, 4)
        yield train_bpe(tokens, done)[0], 256 + done


def step_numbered(new_id: Callable[[int], int]) -> Callable[[Ids, int], Any]:
    def step(tokens: Ids, vocab_size: int) -> Any:
        merged, *rest = train_step(tokens, vocab_size)
        return [new_id(i) if i == vocab_size else i for i in merged], *rest

    return step


def step_without_stop(tokens: Ids, vocab_size: int) -> Any:
    merged, a, b, count = train_step(tokens, vocab_size, least=1)
    return (merged, a, b, count) if count else (merged, PAD, PAD, 0)


def step_with_table_row(tokens: Array, vocab_size: Array) -> Any:
    a, b = tokens[None, :2]
    return tokens, a, b, 0


TABLE_AS_PAIR = Mistake(
    "a table taken for a pair",
    "`decode_pair_id` returns a table of shape (1, 2). Its row `[0]` holds `a` and `b`.",
    step_with_table_row,
)

BRANCHES_DIFFER = Mistake(
    "branches that differ",
    "Both functions of a `lax.cond` must return the same shapes and dtypes. A plain `0` is an "
    "int32, and `jnp.uint32(0)` matches an id.",
    lambda tokens, _: lax.cond(tokens[0] > 0, lambda: tokens[0], lambda: 0),
)
COND_ERRORS = {"cond branches must have": BRANCHES_DIFFER}

TRAIN_STEP = Exercise(
    name="train_step",
    points=3,
    reference=train_step,
    run=Traced(
        np.uint32,
        np.uint32,
        sized=lambda n: ([0] * n, 256),
        sizes=(18, MANY_TOKENS),
        errors={"(expected 2, got 1)": TABLE_AS_PAIR, **COND_ERRORS},
    ),
    jit=True,
    may_call=BLOCKS,
    examples=[
        (small(b"hoho"), 256),
        (small(b"aaaaa"), 256),
        (small(b"abcde"), 256),
        (small(b"a"), 256),
        (small([256, 97, 256, 97, 5]), 257),
    ],
    cases=step_cases,
    why="The step has the same shapes whether it merges or stops, so it can be the body of a "
    "compiled loop.",
    hints=[
        "Which three building blocks take you from the tokens to the best pair id and its count?",
        "`decode_pair_id` gives a table with one row, so take `[0]` of it. Work out the merge "
        "whatever the count is, and decide afterwards whether to keep it.",
        "With `stop = count < 2`, return `jnp.where(stop, tokens, merged)`, "
        "`jnp.where(stop, 0, a)`, and the same for `b` and `count`.",
    ],
    mistakes=[
        mistake(
            "no early stop",
            "If the best count is below 2, return the tokens as they came, and three zeros.",
            step_without_stop,
            lambda tokens, size: (
                step_without_stop(tokens, size)[0],
                *train_step(tokens, size)[1:],
            ),
            lambda tokens, size: (
                train_step(tokens, size)[0],
                *step_without_stop(tokens, size)[1:],
            ),
        ),
        mistake(
            "stopping too soon",
            "A pair that occurs exactly twice is still merged.",
            lambda tokens, vocab_size: train_step(tokens, vocab_size, least=3),
        ),
        mistake(
            "the wrong new id",
            "`apply_merge` writes `vocab_size + merge_id`. The next free id is `vocab_size` "
            "itself, so pass 0 for `merge_id`.",
            step_numbered(lambda vocab_size: vocab_size + 1),
            step_numbered(lambda vocab_size: vocab_size * 2),
        ),
        TABLE_AS_PAIR,
        BRANCHES_DIFFER,
        PYTHON_IF,
        MASK_AS_BOOL,
    ],
)


# train_bpe


def train_with_spare_ids(tokens: Ids, num_merges: int, spare: int) -> Any:
    """A loop with a stop flag writes one id too many, and a loop without one writes them all."""
    tokens, a_arr, b_arr, id_arr, count_arr = train_bpe(tokens, num_merges)
    written = num_merges - id_arr.count(0) + spare
    return tokens, a_arr, b_arr, [(256 + k) * (k < written) for k in range(num_merges)], count_arr


def train_on_first_tokens(tokens: Ids, num_merges: int) -> Any:
    _, a, b, count = train_step(tokens, 256)
    slots = [(a, b, 256 + k, count) if count else UNUSED for k in range(num_merges)]
    return tokens, *zip(*slots, strict=True)


def train_into_list(tokens: Array, num_merges: int) -> Array:
    found: list[Array] = []
    lax.fori_loop(0, num_merges, lambda k, _: found.append(tokens[k]), None)
    return jnp.array(found)


TRAIN_BPE = Exercise(
    name="train_bpe",
    points=4,
    reference=train_bpe,
    run=Traced(
        np.uint32,
        STATIC,
        sized=lambda n: (small([]), n),
        sizes=(FEW_SLOTS, FEW_SLOTS + 1),
        errors=COND_ERRORS,
    ),
    jit=True,
    may_call=BLOCKS,
    examples=[(small(text), FEW_SLOTS) for text in (b"hoho", b"aaaaa", b"abcde", b"a")],
    cases=lambda rng: ((tokens, MANY_SLOTS) for tokens in byte_arrays(rng)),
    why="The body is traced once however many merges you ask for, and the whole of training runs "
    "with no return to Python.",
    hints=[
        "What must pass from one round to the next? Remember that you cannot append to a list.",
        "The carry is the tokens and four arrays of `num_merges` zeros. Round `k` calls "
        "`train_step(tokens, 256 + k)` and fills slot `k` of each.",
        "After a stop your `train_step` gives zeros, which is what the slots should hold. Only "
        "the id needs a choice: `id_arr.at[k].set(jnp.where(count >= 2, 256 + k, 0))`.",
    ],
    mistakes=[
        mistake(
            "no early stop",
            "Once the best count is below 2, nothing merges and the remaining slots stay 0.",
            lambda tokens, num_merges: train_bpe(tokens, num_merges, least=1),
        ),
        mistake(
            "an id in an unused slot",
            "An encoder knows an unused slot by its id of 0. Write an id only for a real merge.",
            partial(train_with_spare_ids, spare=1),
            partial(train_with_spare_ids, spare=MANY_SLOTS),
        ),
        mistake(
            "the same id every time",
            "The vocabulary grows by one with each merge: in round `k` its size is `256 + k`.",
            lambda tokens, num_merges: train_bpe(tokens, num_merges, stride=0),
        ),
        mistake(
            "the same pair every time",
            "Put the merged tokens into the carry that you return, and count on those.",
            train_on_first_tokens,
        ),
        mistake(
            "the new array thrown away",
            "`.at[k].set(...)` returns a new array. That one must go into the carry.",
            lambda tokens, n: (train_bpe(tokens, n)[0], *[[0] * n] * 4),
        ),
        Mistake(
            "appending to a list",
            "The body runs only once, to be traced. Write into slot `k` of arrays in the carry.",
            train_into_list,
        ),
        PYTHON_IF,
        MASK_AS_BOOL,
        CARRY_CHANGES,
        BRANCHES_DIFFER,
        unrolled(lambda tokens, num_merges: reduce(jnp.add, range(num_merges), tokens)),
    ],
)
