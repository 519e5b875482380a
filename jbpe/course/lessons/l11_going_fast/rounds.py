"""Exact rounds: which pairs may merge together, and merging them in one pass."""

from collections.abc import Callable, Iterator
from itertools import pairwise, permutations, takewhile
from random import Random

from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.plain import Pair, merge

# safe_prefix


def overlap(first: Pair, second: Pair) -> bool:
    return first[1] == second[0] or second[1] == first[0]


def is_double(pair: Pair) -> bool:
    return pair[0] == pair[1]


def blocks(earlier: Pair, pair: Pair) -> bool:
    return overlap(earlier, pair) or is_double(earlier)


def prefix(ranked: list[Pair], blocks: Callable[[Pair, Pair], bool] = blocks) -> list[Pair]:
    """The pairs before the first one that an earlier pair `blocks`."""
    for i, pair in enumerate(ranked):
        if any(blocks(earlier, pair) for earlier in ranked[:i]):
            return ranked[:i]
    return ranked


def skip_the_blocked(ranked: list[Pair]) -> list[Pair]:
    chosen: list[Pair] = []
    for pair in ranked:
        if not any(blocks(earlier, pair) for earlier in chosen):
            chosen.append(pair)
    return chosen


def look_one_back(ranked: list[Pair]) -> list[Pair]:
    steps = takewhile(lambda step: not blocks(*step), pairwise(ranked))
    return ranked[: 1 + len(list(steps))]


def rankings(rng: Random) -> Iterator[Inputs]:
    for _ in range(60):
        ids = rng.sample(range(300), rng.randint(4, 12))
        pairs = [(left, right) for left in ids for right in ids]
        yield (rng.sample(pairs, rng.randint(2, 7)),)


SAFE_PREFIX = Exercise(
    name="safe_prefix",
    points=3,
    reference=prefix,
    examples=[
        ([],),
        ([(1, 1)],),
        ([(1, 2), (2, 3)],),
        ([(1, 2), (3, 1)],),
        ([(1, 2), (2, 2)],),
        ([(1, 1), (2, 3)],),
        ([(1, 2), (1, 3), (4, 2)],),
        ([(1, 2), (2, 3), (4, 5)],),
        ([(1, 2), (3, 3), (4, 5)],),
        ([(1, 2), (3, 4), (2, 5)],),
    ],
    cases=rankings,
    why="Pairs that cannot overlap leave each other's counts alone, and each new pair ranks after "
    "an old pair that lies beyond the prefix. So one-at-a-time training would choose just these.",
    hints=[
        "You have taken `(1, 2)`. Which of `(2, 5)`, `(5, 1)`, `(1, 5)` and `(5, 2)` could want "
        "the very same token of a text?",
        "Keep the left tokens of the pairs that you have taken in one set, and their right "
        "tokens in another. There are two reasons to `break`: one before taking a pair, and one "
        "after.",
        "Stop if `left in rights or right in lefts`. Otherwise take the pair and add to both "
        "sets. Then stop if `left == right`.",
    ],
    mistakes=[
        Mistake(
            "overlapping pairs in one round",
            "`(1, 2)` can overlap `(2, 3)` on one side and `(3, 1)` on the other. Test both "
            "sides, against every pair taken so far.",
            lambda ranked: prefix(ranked, lambda a, b: a[1] == b[0] or is_double(a)),
            lambda ranked: prefix(ranked, lambda a, b: a[0] == b[1] or is_double(a)),
            lambda ranked: prefix(ranked, lambda a, b: is_double(a)),
            look_one_back,
        ),
        Mistake(
            "going on after the equal-token pair",
            "Merging `(a, a)` can make `(aa, aa)`, which may beat the next pair in the list. "
            "Take the pair, and then end the round.",
            lambda ranked: prefix(ranked, overlap),
        ),
        Mistake(
            "the equal-token pair left out",
            "It belongs to the round, as the last pair. Otherwise, once it ranks first, no round "
            "would ever merge it.",
            lambda ranked: [pair for pair in prefix(ranked) if not is_double(pair)],
        ),
        Mistake(
            "skipping in place of stopping",
            "The pair that you skipped, or a new pair made from it, may be the true next merge. "
            "End the round there.",
            skip_the_blocked,
        ),
        Mistake(
            "stopping at any shared token",
            "That is safe, but the rounds are shorter than they need be. `(1, 2)` and `(1, 3)` "
            "cannot overlap, since a 1 has only one right neighbour.",
            lambda ranked: prefix(ranked, lambda a, b: bool({*a} & {*b}) or is_double(a)),
        ),
    ],
)


# merge_round


def merge_in_turn(tokens: list[int], new_ids: dict[Pair, int]) -> list[int]:
    for pair, new_id in new_ids.items():
        tokens = merge(tokens, pair, new_id)
    return tokens


def one_pass(
    tokens: list[int], new_ids: dict[Pair, int], after_merge: int = 2, after_token: int = 1
) -> tuple[list[int], list[int]]:
    """What a pass writes while two tokens are left, and the token that is then left over."""
    merged, i = [], 0
    while i + 1 < len(tokens):
        new_id = new_ids.get((tokens[i], tokens[i + 1]))
        merged += tokens[i : i + after_token] if new_id is None else [new_id]
        i += after_token if new_id is None else after_merge
    return merged, tokens[i:]


def rounds_to_apply(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        ids = rng.sample(range(256), 5)
        pairs = [*rng.sample([*permutations(ids[:4], 2)], 6), (ids[4], ids[4])]
        chosen = skip_the_blocked(pairs)
        pieces = rng.choices([*chosen, *chosen, *([i] for i in ids)], k=rng.randint(2, 8))
        first_id = rng.randint(256, 999)
        yield [i for piece in pieces for i in piece], {p: i for i, p in enumerate(chosen, first_id)}


MERGE_ROUND = Exercise(
    name="merge_round",
    points=2,
    reference=merge_in_turn,
    examples=[
        ([], {(1, 2): 256}),
        ([1, 2], {}),
        ([1, 2, 3], {(1, 2): 256}),
        ([3, 1, 2], {(1, 2): 256}),
        ([1, 1, 1], {(1, 1): 256}),
        ([3, 4, 1, 2], {(1, 2): 256, (3, 4): 257}),
    ],
    cases=rounds_to_apply,
    why="No two pairs of a round want the same token, so it does not matter which is met first. "
    "One look in a dict does the work of a pass for each pair.",
    hints=[
        "Start from your `merge` of lesson 2. Which line asks whether this is *the* pair?",
        "Ask instead whether the pair is a key of `new_ids`. The dict also says what to write.",
        "In a `while` loop: if `tuple(tokens[i : i + 2])` is in `new_ids`, append its id and "
        "move on by 2. Otherwise append `tokens[i]` and move on by 1.",
    ],
    mistakes=[
        Mistake(
            "last token dropped",
            "The last token has no right neighbour, but it must still be copied.",
            lambda tokens, new_ids: one_pass(tokens, new_ids)[0],
        ),
        Mistake(
            "a token used twice",
            "A merge uses up two tokens, so move on by 2.",
            lambda tokens, new_ids: sum(one_pass(tokens, new_ids, after_merge=1), []),
        ),
        Mistake(
            "stepping by two",
            "Where there is no merge, move on by 1. The next token may start a pair.",
            lambda tokens, new_ids: sum(one_pass(tokens, new_ids, after_token=2), []),
        ),
        Mistake(
            "only one pair merged",
            "Every pair in `new_ids` merges, each into its own id.",
            lambda tokens, new_ids: merge_in_turn(tokens, dict([*new_ids.items()][:1])),
            lambda tokens, new_ids: merge_in_turn(tokens, dict([*new_ids.items()][-1:])),
        ),
    ],
)
