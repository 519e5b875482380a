"""Counting less: each distinct chunk once, and then only what a merge changes."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random

from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.plain import Pair, count_pairs, merge, weighted_counts

Counts = dict[Pair, int]
Weights = dict[tuple[int, ...], int]


# count_distinct


def weights_of(chunks: list[str]) -> Weights:
    return Counter(tuple(chunk.encode()) for chunk in chunks)


def with_counts(weights: Weights) -> tuple[Weights, Counts]:
    return weights, weighted_counts(weights.items())


def repeating_chunks(rng: Random) -> Iterator[Inputs]:
    for _ in range(20):
        words = ["".join(rng.choices(" abné", k=rng.randint(1, 5))) for _ in range(4)]
        yield (rng.choices(words, k=rng.randint(3, 10)),)


COUNT_DISTINCT = Exercise(
    name="count_distinct",
    points=2,
    reference=lambda chunks: with_counts(weights_of(chunks)),
    examples=[
        ([],),
        (["a"],),
        (["ab", "ab"],),
        (["aaa", "aaa"],),
        (["ab", "abc", "ab"],),
        (["é"],),
    ],
    cases=repeating_chunks,
    why="Equal chunks hold equal pairs, and every merge treats them alike. So one copy and a "
    "weight can stand for them all, from the first merge to the last.",
    hints=[
        'How many times does `("a", "b")` occur in 500 copies of `"abab"`? Did you need to look '
        "at all 500?",
        "Use two loops, one after the other. The first fills `weights`, with "
        "`tuple(chunk.encode())` as the key. The second fills `counts` from `weights` alone.",
        "For each `tokens, weight` in `weights.items()`, and each pair in "
        "`zip(tokens, tokens[1:])`, add `weight` to that pair's count.",
    ],
    mistakes=[
        Mistake(
            "weight ignored",
            "A pair in a chunk of weight 3 occurs 3 times. Add the weight, not 1.",
            lambda chunks: (w := weights_of(chunks), weighted_counts((t, 1) for t in w)),
        ),
        Mistake(
            "weight counted twice",
            "If you add the weight, visit each distinct chunk once. Loop over `weights`, not over "
            "`chunks`.",
            lambda chunks: (
                w := weights_of(chunks),
                weighted_counts((tokens, n * n) for tokens, n in w.items()),
            ),
        ),
        Mistake(
            "a pair counted once per chunk",
            "`abab` holds `(a, b)` twice, and each adds the weight.",
            lambda chunks: (
                w := weights_of(chunks),
                weighted_counts((pair, n) for t, n in w.items() for pair in set(pairwise(t))),
            ),
        ),
        Mistake(
            "characters in place of bytes",
            "Tokens are the ids of UTF-8 bytes: `tuple(chunk.encode())`.",
            lambda chunks: with_counts(Counter(tuple(map(ord, chunk)) for chunk in chunks)),
            lambda chunks: with_counts(Counter(map(tuple, chunks))),
        ),
        Mistake(
            "bytes as keys",
            "Nearly there. Each key of `weights` must be a tuple of ids: `tuple(chunk.encode())`.",
            lambda chunks: (Counter(map(str.encode, chunks)), with_counts(weights_of(chunks))[1]),
        ),
    ],
)


# update_counts


def shifted(counts: Counts, old: list[int], new: list[int], weight: int) -> Counts:
    """`counts` without the pairs of `old` and with those of `new`. Zeros stay."""
    changed = Counter(counts)
    changed.update(weighted_counts([(old, -weight), (new, weight)]))
    return changed


def without_zeros(counts: Counts) -> Counts:
    return {pair: count for pair, count in counts.items() if count}


def update_counts(counts: Counts, tokens: list[int], weight: int, pair: Pair, new: int) -> Counts:
    return without_zeros(shifted(counts, tokens, merge(tokens, pair, new), weight))


def keep_old_neighbours(
    counts: Counts, tokens: list[int], weight: int, pair: Pair, new: int
) -> Counts:
    right = update_counts(counts, tokens, weight, pair, new)
    return {p: count for p, count in counts.items() if p != pair} | {
        p: count for p, count in right.items() if p == pair or new in p
    }


def subtract_at_each_candidate(
    counts: Counts, tokens: list[int], weight: int, pair: Pair, new: int
) -> Counts:
    changed = dict(counts)
    for i, here in enumerate(pairwise(tokens)):
        if here == pair:
            before, after = tokens[max(i - 1, 0) : i], tokens[i + 2 : i + 3]
            changed = shifted(changed, [*before, *pair, *after], [*before, new, *after], weight)
    return without_zeros(changed)


def weighted_apart(taken: int | None, added: int | None) -> Callable[..., Counts]:
    """An answer that takes away, or adds, a fixed number in place of the weight."""

    def answer(counts: Counts, tokens: list[int], weight: int, pair: Pair, new: int) -> Counts:
        fewer = shifted(counts, tokens, [], taken or weight)
        return without_zeros(shifted(fewer, [], merge(tokens, pair, new), added or weight))

    return answer


def update_in_place(counts: Counts, tokens: list[int], weight: int, pair: Pair, new: int) -> Counts:
    right = update_counts(counts, tokens, weight, pair, new)
    counts.clear()
    counts.update(right)
    return counts


def alone(tokens: list[int], weight: int, pair: Pair) -> Inputs:
    return weighted_counts([(tokens, weight)]), tokens, weight, pair, 256


def chunks_to_merge(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        tokens, other = (rng.choices([1, 2, 3], k=rng.randint(3, 8)) for _ in range(2))
        weight = rng.randint(1, 5)
        counts = weighted_counts([(tokens, weight), (other, rng.randint(1, 5))])
        yield counts, tokens, weight, rng.choice([*count_pairs(tokens)]), rng.randint(256, 300)


UPDATE_COUNTS = Exercise(
    name="update_counts",
    points=3,
    reference=update_counts,
    may_call=["jbpe.plain.merge", "jbpe.plain.count_pairs", "jbpe.plain.weighted_counts"],
    examples=[
        alone([1, 2], 1, (1, 2)),
        alone([1, 2], 1, (2, 1)),
        alone([1, 2, 3], 5, (1, 2)),
        alone([3, 1, 2, 3], 1, (1, 2)),
        alone([1, 1, 1], 1, (1, 1)),
        alone([1, 2, 1, 2], 2, (1, 2)),
        ({(1, 2): 7, (2, 3): 5}, [1, 2, 3], 5, (1, 2), 256),
    ],
    cases=chunks_to_merge,
    why="The counts are a sum over the chunks. Changing one chunk changes one term of the sum, so "
    "the rest of the text need not be read again.",
    hints=[
        "`x a b y` becomes `x ab y`. Which three pairs have gone, and which two are new?",
        "You need not work out the neighbours. Take away every pair of the old chunk, and then "
        "add every pair of the merged one. What did not change cancels out.",
        "Copy with `dict(counts)`. Subtract `weight` for each pair of `tokens`, add it for each "
        "pair of `merge(tokens, pair, new_id)`, and keep only the counts above 0.",
    ],
    mistakes=[
        Mistake(
            "stale counts",
            "The merged pair is not the only one to go. After `x a b y` becomes `x ab y`, the "
            "pairs `(x, a)` and `(b, y)` are not there either.",
            keep_old_neighbours,
        ),
        Mistake(
            "new pairs missing",
            "The new token has neighbours too, and later merges need those counts.",
            lambda counts, tokens, weight, pair, new: {
                p: count
                for p, count in update_counts(counts, tokens, weight, pair, new).items()
                if new not in p
            },
        ),
        Mistake(
            "weight ignored",
            "The chunk stands for `weight` copies, so take away that many, and add that many.",
            weighted_apart(1, 1),
            weighted_apart(1, None),
            weighted_apart(None, 1),
        ),
        Mistake(
            "zeros kept",
            "Leave out a pair whose count has fallen to 0. Otherwise the dict only ever grows.",
            lambda counts, tokens, weight, pair, new: shifted(
                counts, tokens, merge(tokens, pair, new), weight
            ),
        ),
        Mistake(
            "neighbouring merges counted twice",
            "In `a b a b` the two merges share the pair between them, and in `a a a` only one "
            "happens. It is safer to compare the whole chunk before and after.",
            subtract_at_each_candidate,
        ),
        Mistake("input mutated", "Work on a copy: `dict(counts)`.", update_in_place),
    ],
)
