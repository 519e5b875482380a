"""Compaction, and the merge that uses it."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe import pairs, plain
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.course.lessons.l07_the_parallel_merge.skipping import by_lax_scan, shift_right
from jbpe.course.lessons.traced import MASK_AS_BOOL, PAD, STILL_A_LOOP, Traced, padded, python_loop

# compact


def compact(tokens: list[int], keep: list[int]) -> list[int]:
    return padded([token for token, kept in zip(tokens, keep, strict=True) if kept], len(tokens))


def scatter(tokens: Array, destinations: Array, fill: Any = PAD_ID) -> Array:
    return jnp.full_like(tokens, fill).at[destinations].set(tokens, mode="drop")


def destinations(keep: Array, first: int = 0, dropped: int | None = None) -> Array:
    return jnp.where(keep, jnp.cumsum(keep) - 1 + first, len(keep) if dropped is None else dropped)


def compact_by_loop(tokens: Array, keep: Array) -> Array:
    _, before = lax.scan(lambda count, kept: (count + kept, count), jnp.int32(0), keep)
    return scatter(tokens, jnp.where(keep, before, len(keep)))


COMPACT = Exercise(
    name="compact",
    points=2,
    reference=compact,
    run=Traced(np.uint32, bool, sized=lambda n: ([1] * n, [1] * n), loop="refused"),
    jit=True,
    examples=[([5, 6, 7], [k >> 2, k >> 1 & 1, k & 1]) for k in reversed(range(8))],
    cases=lambda rng: ((rng.sample(range(300), 12), rng.choices([0, 1], k=12)) for _ in range(12)),
    why="A running total tells each kept token where to go, so they can all move at once.",
    hints=[
        "For a kept token, how does `jnp.cumsum(keep)` compare with the index where it belongs?",
        'Which destination makes `mode="drop"` throw a token away? `jnp.where` can give it to '
        "every token that is not kept.",
        "Start from `jnp.full_like(tokens, PAD_ID)` and scatter `tokens` into it: the kept ones to "
        "`cumsum - 1`, the others to `len(tokens)`.",
    ],
    mistakes=[
        Mistake(
            "inclusive for exclusive",
            "`cumsum` counts the token itself. The first kept token belongs at index 0.",
            lambda tokens, keep: scatter(tokens, destinations(keep, first=1)),
        ),
        Mistake(
            "dropped tokens still written",
            "Send them past the end, to `len(tokens)`. Any index inside the array, -1 included, "
            "overwrites something. `PAD_ID` will not do either: as an int32 it overflows to -1.",
            lambda tokens, keep: scatter(tokens, jnp.cumsum(keep) - 1),
            lambda tokens, keep: scatter(jnp.where(keep, tokens, PAD_ID), jnp.cumsum(keep) - 1),
            lambda tokens, keep: scatter(tokens, destinations(keep, dropped=-1)),
        ),
        Mistake(
            "end not padded",
            "Scatter into an array that is full of `PAD_ID`. Zero is a real token.",
            lambda tokens, keep: scatter(tokens, destinations(keep), fill=0),
            lambda tokens, keep: tokens.at[destinations(keep)].set(tokens, mode="drop"),
        ),
        Mistake(
            "gaps left open",
            "The padding belongs at the end, so the kept tokens have to move.",
            lambda tokens, keep: jnp.where(keep, tokens, PAD_ID),
        ),
        Mistake("not jit-able", "Scatter instead of selecting.", lambda tokens, keep: tokens[keep]),
        Mistake(STILL_A_LOOP, "`jnp.cumsum` gives all the destinations at once.", compact_by_loop),
        python_loop("`jnp.cumsum` gives all the destinations, and one scatter moves every token."),
        MASK_AS_BOOL,
    ],
)


# apply_merge


def apply_merge(tokens: list[int], pair_id: int, merge_id: int, vocab_size: int) -> list[int]:
    merged = plain.merge(tokens, divmod(pair_id, vocab_size), vocab_size + merge_id)
    return padded(merged, len(tokens))


def merge_cases(rng: Random) -> Iterator[Inputs]:
    for _ in range(16):
        vocab_size = rng.choice([10, 256, 300])
        a, b = rng.sample(range(vocab_size), 2)
        tokens = padded(rng.choices([a, b], [3, 1], k=rng.randint(9, 14)), 14)
        yield tokens, a * vocab_size + rng.choice([a, b]), rng.randint(0, 3), vocab_size


def merger(
    skip: Callable[[Array], Array] = pairs.resolve_skip_mask,
    new_id: Callable[[Array, Array], Array] = jnp.add,
    fold: Callable[[Array, Array], Array] = pairs.encode_pair_id,
    gone: Callable[[Array], Array] = shift_right,
    finish: Callable[[Array, Array], Array] = pairs.compact,
) -> Callable[..., Array]:
    """A right answer, but for the steps that are swapped for wrong ones."""

    def answer(tokens: Array, pair_id: Array, merge_id: Array, vocab_size: Array) -> Array:
        is_cand = fold(pairs.make_pairs(tokens), vocab_size) == pair_id
        merges = jnp.append(is_cand & ~skip(is_cand), False)
        return finish(jnp.where(merges, new_id(vocab_size, merge_id), tokens), ~gone(merges))

    return answer


ONE_SHORT = Mistake(
    "a mask one cell short",
    "There are n tokens but n - 1 pairs. Add a `False` to the end of the mask of merges.",
    lambda tokens, pair_id, *_: jnp.where(tokens[1:] == pair_id, 0, tokens),
)

APPLY_MERGE = Exercise(
    name="apply_merge",
    points=3,
    reference=apply_merge,
    run=Traced(
        *[np.uint32] * 4,
        sized=lambda n: ([1] * n, 11, 0, 10),
        loop="refused",
        errors={"shapes for broadcasting": ONE_SHORT},
    ),
    jit=True,
    may_call=[
        "jbpe.pairs.make_pairs",
        "jbpe.pairs.encode_pair_id",
        "jbpe.pairs.decode_pair_id",
        "jbpe.pairs.combine",
        "jbpe.pairs.resolve_skip_mask",
        "jbpe.pairs.compact",
    ],
    examples=[
        ([1, 2, 3, 4], 12, 0, 10),
        ([1, 2, 3, 4], 34, 2, 10),
        ([1, 2, 3, 4], 21, 0, 10),
        ([7, 7, 7, 3], 77, 0, 10),
        ([7, 7, 7, 7], 77, 0, 10),
        ([2, 9, 3, PAD], 29, 0, 10),  # in uint32, 3 * 10 + PAD wraps round to 29
        ([7] * 14, 77, 1, 10),
    ],
    cases=merge_cases,
    why="Compare, scan, write, compact: four array steps of fixed shape, and no loop. This is the "
    "merger at the heart of the package.",
    hints=[
        "Fold every pair, and compare with `pair_id`: those are the candidates. Which of them "
        "merge, given the skip mask? Which tokens disappear?",
        "There are n tokens but n - 1 pairs. Add a `False` to the end of the mask of merges, and "
        "it lines up with the tokens that receive the new id.",
        "With that longer mask: write `jnp.where(merges, vocab_size + merge_id, tokens)`, and "
        "compact it, keeping `~shift_right(merges)`.",
    ],
    mistakes=[
        Mistake(
            "the naive mask",
            "Overlapping candidates both merged. Leave out those in the skip mask.",
            merger(skip=jnp.zeros_like),
        ),
        Mistake(
            "every neighbour suppressed",
            "A skipped candidate takes nothing. Use `resolve_skip_mask`, not a shift.",
            merger(skip=shift_right),
        ),
        Mistake(
            "wrong new id",
            "The new id is `vocab_size + merge_id`.",
            merger(new_id=lambda vocab_size, merge_id: merge_id),
            merger(new_id=lambda vocab_size, merge_id: vocab_size),
            merger(new_id=lambda vocab_size, merge_id: jnp.uint32(256)),
            merger(new_id=lambda vocab_size, merge_id: 256 + merge_id),
        ),
        Mistake(
            "the wrong token removed",
            "The token that goes is the one to the right of each merge. Shift the mask of merges "
            "after you have made it as long as the tokens, so that the last token can go too.",
            merger(gone=lambda merges: merges),
            merger(gone=lambda merges: shift_right(merges).at[-1].set(False)),
        ),
        Mistake(
            "padding merged",
            "Folding a pair that holds `PAD_ID` overflows, and can land on a real pair's id. "
            "`pairs.encode_pair_id` guards against that.",
            merger(fold=lambda table, vocab_size: table[:, 0] * vocab_size + table[:, 1]),
        ),
        Mistake(
            "right token left behind",
            "Each merge must remove the token after it. Finish with `compact`.",
            merger(finish=lambda written, keep: written),
            merger(finish=lambda written, keep: jnp.where(keep, written, PAD_ID)),
        ),
        Mistake(
            "not jit-able",
            "Finish with `compact`, which keeps the length.",
            merger(finish=lambda written, keep: written[keep]),
        ),
        Mistake(STILL_A_LOOP, "Use your parallel `resolve_skip_mask`.", merger(skip=by_lax_scan)),
        ONE_SHORT,
        python_loop("Each of the four steps works on whole arrays."),
        MASK_AS_BOOL,
    ],
)
