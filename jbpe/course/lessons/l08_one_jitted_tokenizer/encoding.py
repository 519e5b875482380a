"""The exercises that read the slots: the length of each token, and the encoder."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from random import Random

import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.course.lessons.l08_one_jitted_tokenizer.slots import (
    BLOCKS,
    COLUMNS,
    FEW_SLOTS,
    MANY_SLOTS,
    MANY_TOKENS,
    byte_arrays,
    replay,
    small,
    train_bpe,
    unrolled,
    unused_slots,
)
from jbpe.course.lessons.traced import (
    CARRY_CHANGES,
    MASK_AS_BOOL,
    PYTHON_IF,
    Ids,
    Traced,
    mistake,
    padded,
    real,
)

# token_lengths


def token_lengths(a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    lengths = [1] * 256 + [0] * len(id_arr)
    for a, b, new_id in zip(a_arr, b_arr, id_arr, strict=True):
        if new_id != 0:
            lengths[new_id] = lengths[a] + lengths[b]
    return lengths[256:]


def lengths_in_one_pass(a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    return [(a < 256) + (b < 256) if i else 0 for a, b, i in zip(a_arr, b_arr, id_arr, strict=True)]


NUMBER_INDEXED = Mistake(
    "a single number used as an array",
    "Are the body's arguments in order? The counter comes first, and the carry second.",
    lambda a_arr, *_: lax.fori_loop(0, 2, lambda carry, k: carry[k], a_arr),
)

TOKEN_LENGTHS = Exercise(
    name="token_lengths",
    points=2,
    reference=token_lengths,
    run=Traced(
        *COLUMNS,
        sized=unused_slots,
        sizes=(FEW_SLOTS, MANY_SLOTS),
        errors={"Too many indices": NUMBER_INDEXED},
    ),
    jit=True,
    examples=[([97, 256], [110, 256], [256, 257]), ([104, 0], [111, 0], [256, 0])],
    cases=lambda rng: (train_bpe(tokens, MANY_SLOTS)[1:4] for tokens in byte_arrays(rng)),
    why="Each round reads cells that earlier rounds wrote, so the table is the carry. No single "
    "whole-array operation could fill it.",
    hints=[
        "Which variable does the plain loop change from round to round? That is your carry.",
        "Make the table with `jnp.concatenate`, from `jnp.ones(256, jnp.int32)` and a zero for "
        "each slot. In the body, `a_arr[k]` works although `k` is traced.",
        "The body returns `lengths.at[256 + k].set(...)`, with a `jnp.where` that gives 0 if "
        "`id_arr[k] == 0`. Return `[256:]` of what `lax.fori_loop` gives back.",
    ],
    mistakes=[
        mistake(
            "unused slots applied",
            "A slot whose id is 0 holds no merge, so its length stays 0.",
            lambda *columns: [length or 2 for length in token_lengths(*columns)],
        ),
        mistake(
            "old lengths read",
            "A token can be made of merged tokens. Read their lengths from the carry, which holds "
            "what the earlier rounds wrote.",
            lengths_in_one_pass,
        ),
        mistake(
            "the new array thrown away",
            "`.at[...].set(...)` returns a new array. The body must return that one.",
            lambda a_arr, b_arr, id_arr: [0] * len(id_arr),
        ),
        mistake(
            "the whole table returned",
            "The first 256 cells are the single bytes. Return only the cells after them.",
            lambda *columns: [1] * 256 + token_lengths(*columns),
        ),
        PYTHON_IF,
        MASK_AS_BOOL,
        CARRY_CHANGES,
        NUMBER_INDEXED,
        unrolled(lambda a_arr, b_arr, id_arr: reduce(jnp.add, a_arr)),
    ],
)


# bpe_encode_raw


def encoding_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        yield rng.choices(real(tokens), k=MANY_TOKENS), *train_bpe(tokens, MANY_SLOTS)[1:4]


def replay_folded(
    radix: Callable[[int, int], int], skip_unused: bool
) -> Callable[[Ids, Ids, Ids, Ids], Ids]:
    """What `apply_merge` does when slot `k` folds its pairs with `radix(k, new id)`."""

    def encode(tokens: Ids, a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
        rest = real(tokens)
        for k, (a, b, new_id) in enumerate(zip(a_arr, b_arr, id_arr, strict=True)):
            if skip_unused and new_id == 0:
                continue
            size, done = radix(k, new_id), []
            while rest:
                found = len(rest) > 1 and rest[0] * size + rest[1] == a * size + b
                done.append((256 + k if size else 0) if found else rest[0])
                rest = rest[1 + found :]
            rest = done
        return padded(rest, len(tokens))

    return encode


BPE_ENCODE_RAW = Exercise(
    name="bpe_encode_raw",
    points=3,
    reference=replay,
    run=Traced(
        np.uint32,
        *COLUMNS,
        sized=lambda n: (small([]), *unused_slots(n)),
        sizes=(FEW_SLOTS, FEW_SLOTS + 1),
    ),
    jit=True,
    may_call=BLOCKS,
    examples=[
        (small(b"aaaaa"), [97, 256], [97, 256], [256, 257]),
        (small(b"abcab"), [98, 97], [99, 98], [256, 257]),
        (small([7, 8, 0, 0, 0]), [7, 0], [8, 0], [256, 0]),
        (small([8, 0, 7, 5, 5]), [5, 7], [5, 256], [256, 257]),
    ],
    cases=encoding_cases,
    why="Encoding replays the merges in the order learned. The merges are arguments, so one "
    "compiled program serves every tokenizer with that many slots.",
    hints=[
        "What changes from round to round? What was the vocabulary's size when merge `k` was made?",
        "The carry is just the tokens. The size was `id_arr[k]`, so the folded pair is "
        "`a_arr[k] * id_arr[k] + b_arr[k]`.",
        "In the body, work out `merged = apply_merge(tokens, pair_id, 0, id_arr[k])`, and return "
        "`jnp.where(id_arr[k] == 0, tokens, merged)`.",
    ],
    mistakes=[
        mistake(
            "unused slots applied",
            "An unused slot holds zeros, and 0 is a real byte. If the slot's id is 0, leave the "
            "tokens as they are.",
            partial(replay, unused_too=True),
            replay_folded(lambda k, new_id: new_id, skip_unused=False),
            replay_folded(lambda k, new_id: 256 + k, skip_unused=False),
        ),
        mistake(
            "a fold that collides",
            "Merged ids are 256 and above, so a fold by 256 gives two pairs the same number. Fold "
            "by `id_arr[k]`, the size of the vocabulary at that merge.",
            replay_folded(lambda k, new_id: 256, skip_unused=True),
            replay_folded(lambda k, new_id: 256, skip_unused=False),
        ),
        mistake(
            "earlier merges lost",
            "Each round must merge the tokens in the carry, and not the ones you started with.",
            lambda tokens, *columns: replay(tokens, *(column[-1:] for column in columns)),
        ),
        PYTHON_IF,
        MASK_AS_BOOL,
        CARRY_CHANGES,
        unrolled(lambda tokens, a_arr, b_arr, id_arr: reduce(jnp.add, a_arr, tokens)),
    ],
)
