"""What the exercises of lesson 8 share: the trainer and encoder on lists, and their inputs."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import numpy as np

from jbpe import plain
from jbpe.course.exercise import Inputs, Mistake
from jbpe.course.lessons.traced import (
    UNROLLED,
    Ids,
    padded,
    real,
)

UNUSED = (0, 0, 0, 0)
BLOCKS = ["jbpe.pairs"]
COLUMNS = (np.uint32,) * 3

# An answer is compiled once for each shape, so the inputs come in one small size and one large.
FEW_TOKENS, FEW_SLOTS = 5, 2
MANY_TOKENS, MANY_SLOTS = 30, 8


def train_step(tokens: Ids, vocab_size: int, least: int = 2) -> tuple[Ids, int, int, int]:
    counts = plain.count_pairs(real(tokens))
    pair = max(sorted(counts), key=counts.__getitem__, default=None)
    if pair is None or counts[pair] < least:
        return tokens, 0, 0, 0
    return padded(plain.merge(real(tokens), pair, vocab_size), len(tokens)), *pair, counts[pair]


def train_bpe(tokens: Ids, num_merges: int, least: int = 2, stride: int = 1) -> tuple[Ids, ...]:
    slots = []
    for k in range(num_merges):
        tokens, a, b, count = train_step(tokens, 256 + k * stride, least)
        slots.append((a, b, 256 + k * stride, count) if count else UNUSED)
    return tokens, *map(list, zip(*slots, strict=True))


def replay(tokens: Ids, a_arr: Ids, b_arr: Ids, id_arr: Ids, unused_too: bool = False) -> Ids:
    merged = real(tokens)
    for a, b, new_id in zip(a_arr, b_arr, id_arr, strict=True):
        if new_id != 0 or unused_too:
            merged = plain.merge(merged, (a, b), new_id)
    return padded(merged, len(tokens))


def small(tokens: bytes | Ids) -> Ids:
    return padded(list(tokens), FEW_TOKENS)


def byte_arrays(rng: Random) -> Iterator[Ids]:
    """Few different bytes, so that pairs repeat, tie and overlap. The short ones stop early."""
    for length in [*range(4, MANY_TOKENS, 2), *[MANY_TOKENS] * 5]:
        alphabet = [0, *rng.sample(range(1, 256), rng.randint(1, 2))]
        yield padded(rng.choices(alphabet, k=length), MANY_TOKENS)


def unrolled(answer: Callable[..., Any]) -> Mistake:
    advice = "jit copies the body once for each round. Hand the body to `lax.fori_loop` instead."
    return Mistake(UNROLLED, advice, answer)


def unused_slots(n: int) -> Inputs:
    return ([0] * n,) * 3
