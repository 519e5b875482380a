# %% [markdown]
# # Exercises 11: {{title 11}}
#
# These go with [lesson 11](../notebooks/11_going_fast.ipynb). You will write most of its speed-ups in
# plain Python, and then join them into a trainer and an encoder of your own, and profile them.
# One piece of practice is in JAX. The checks ask for exact results. None of them grades your speed.
#
# Run the set-up cell first. If you are stuck, run `hint("count_distinct")`, with the exercise's
# name, in a new cell.

# %% setup
import jax.numpy as jnp

from jbpe import PAD_ID, data
from jbpe.course import exercises
from jbpe.pairs import compact, resolve_skip_mask
from jbpe.plain import merge

check, hint = exercises("11_going_fast")

# %% checker
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from random import Random
from typing import Any

import numpy as np

from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding, tuple_pairs
from jbpe.course.lessons.long import LENGTH, RUN
from jbpe.course.lessons.traced import (
    PAD,
    PYTHON_IF,
    STILL_A_LOOP,
    UNROLLED,
    Ids,
    KnownError,
    Traced,
    padded,
    scan,
)
from jbpe.plain import Pair, count_pairs, merge, train, weighted_counts

# %% statement [markdown]
# ## `count_distinct`
#
# `chunks` is a list of strings, with repeats. Return two dicts:
#
# - `weights`, from each distinct chunk, as a **tuple of its byte ids**, to how often it occurs;
# - `counts`, from each pair of ids to how often it occurs in all the chunks, repeats included.
#
# | `chunks` | `weights` | `counts` |
# |---|---|---|
# | `["ab", "abc", "ab"]` | `{(97, 98): 2, (97, 98, 99): 1}` | `{(97, 98): 3, (98, 99): 1}` |
# | `["aaa", "aaa"]` | `{(97, 97, 97): 2}` | `{(97, 97): 4}` |
# | `["a"]` | `{(97,): 1}` | `{}` |


# %% reference
def count_distinct(chunks):
    """The weight of each distinct chunk, and the count of each pair."""
    ### BEGIN SOLUTION
    weights = {}
    for chunk in chunks:
        tokens = tuple(chunk.encode())
        weights[tokens] = weights.get(tokens, 0) + 1
    counts = {}
    for tokens, weight in weights.items():
        for pair in zip(tokens, tokens[1:]):
            counts[pair] = counts.get(pair, 0) + weight
    return weights, counts
    ### END SOLUTION


# %% checker
def repeating_chunks(rng: Random) -> Iterator[Inputs]:
    for _ in range(20):
        words = ["".join(rng.choices(" abné", k=rng.randint(1, 5))) for _ in range(4)]
        yield (rng.choices(words, k=rng.randint(3, 10)),)


COUNT_DISTINCT = Exercise(
    points=2,
    reference=count_distinct,
    examples=[
        ([],),
        (["a"],),
        (["ab", "ab"],),
        (["aaa", "aaa"],),
        (["ab", "abc", "ab"],),
        (["é"],),
        (["", " A\0", "ba", " A\0", "ab", "a\n"],),
    ],
    cases=repeating_chunks,
    long=[(["ab"] * LENGTH + [RUN, *map(str, range(300))],)],
    parts=["weights", "counts"],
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
    rules=[
        rules.exactly(
            "`weights` has each chunk's bytes, with how often that chunk occurs.",
            lambda out, chunks: (out[0].items(), count_distinct(chunks)[0].items()),
        ),
        rules.counting(lambda out, chunks: (out[1], [(chunk.encode(), 1) for chunk in chunks])),
    ],
    mistakes=[
        Mistake(
            "weight ignored",
            "A pair in a chunk of weight 3 occurs 3 times. Add the weight, not 1.",
            edit=("+ weight", "+ 1"),
        ),
        Mistake(
            "weight counted twice",
            "A chunk of weight 3 adds 9 to its pairs. Either visit it once and add its weight, or "
            "visit each copy and add 1.",
            edit=("+ weight", "+ weight * weight"),
        ),
        Mistake(
            "a pair counted once per chunk",
            "`abab` holds `(a, b)` twice, and each adds the weight.",
            edit=("zip(tokens, tokens[1:])", "set(zip(tokens, tokens[1:]))"),
        ),
        Mistake(
            "characters in place of bytes",
            "Tokens are the ids of UTF-8 bytes: `tuple(chunk.encode())`.",
            edit=("chunk.encode()", "map(ord, chunk)", "chunk"),
        ),
        Mistake(
            "bytes as keys",
            "Nearly there. Each key of `weights` must be a tuple of ids: `tuple(chunk.encode())`.",
            edit=("tuple(chunk.encode())", "chunk.encode()"),
        ),
    ],
)

# %% statement [markdown]
# ## `update_counts`
#
# `counts` holds the pair counts of a whole text, which you cannot see. One of its chunks, the list
# `tokens`, has the given `weight`. Return a **new** dict: the counts after `pair` has been merged
# into `new_id` **in that chunk alone**. Leave out any pair whose count is 0.
#
# You may call `merge(tokens, pair, new_id)` from the set-up cell. In these examples `new_id` is 256.
#
# | `counts` | `tokens` | `weight` | `pair` | Result |
# |---|---|---|---|---|
# | `{(1, 2): 7, (2, 3): 5}` | `[1, 2, 3]` | `5` | `(1, 2)` | `{(1, 2): 2, (256, 3): 5}` |
# | `{(1, 2): 4, (2, 1): 2}` | `[1, 2, 1, 2]` | `2` | `(1, 2)` | `{(256, 256): 2}` |
# | `{(1, 1): 2}` | `[1, 1, 1]` | `1` | `(1, 1)` | `{(256, 1): 1}` |


# %% reference
def update_counts(counts, tokens, weight, pair, new_id):
    """The pair counts after `pair` becomes `new_id` in the one chunk `tokens`."""
    ### BEGIN SOLUTION
    updated = dict(counts)
    for old in zip(tokens, tokens[1:]):
        updated[old] -= weight
        if updated[old] == 0:
            del updated[old]
    merged = merge(tokens, pair, new_id)
    for new in zip(merged, merged[1:]):
        updated[new] = updated.get(new, 0) + weight
    return updated
    ### END SOLUTION


# %% checker
def alone(tokens: list[int], weight: int, pair: Pair) -> Inputs:
    return weighted_counts([(tokens, weight)]), tokens, weight, pair, 256


def chunks_to_merge(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        tokens, other = (rng.choices([1, 2, 3], k=rng.randint(3, 8)) for _ in range(2))
        weight = rng.randint(1, 5)
        pair, new_id = rng.choice([*count_pairs(tokens)]), rng.randint(256, 300)
        other = rng.choice([other, merge(other, pair, new_id)])  # It may have had its turn.
        counts = weighted_counts([(tokens, weight), (other, rng.randint(1, 5))])
        yield counts, tokens, weight, pair, new_id


LONG_RUN = [2] + [1] * (LENGTH - 1)
OLD_PAIRS = "zip(tokens, tokens[1:])"
NEW_PAIRS = "zip(merged, merged[1:])"


def update_each(counts: Any, tokens: Ids, weight: int, pair: Pair, new: int) -> dict[Pair, int]:
    """Takes every candidate for a merge with neighbours of its own."""
    updated = Counter(counts)
    for i in [i for i, here in enumerate(pairwise(tokens)) if here == pair]:
        before, after = tokens[max(i - 1, 0) : i], tokens[i + 2 : i + 3]
        gone, made = [*before, *pair, *after], [*before, new, *after]
        updated.update(weighted_counts([(gone, -weight), (made, weight)]))
    return {key: count for key, count in updated.items() if count}


def miscounted(out: Any, counts: Any, tokens: Any, weight: int, *merged: Any) -> Iterator[Any]:
    old, new = Counter(pairwise(tokens)), Counter(pairwise(merge(tokens, *merged)))
    for pair in [*counts, *new, *out]:
        if out.get(pair, 0) - counts.get(pair, 0) != weight * (new[pair] - old[pair]):
            yield pair, old[pair], new[pair], counts.get(pair, 0), out.get(pair, 0)


UPDATE_COUNTS = Exercise(
    points=3,
    reference=update_counts,
    may_call=["jbpe.plain.merge", "jbpe.plain.count_pairs", "jbpe.plain.weighted_counts"],
    examples=[
        alone([1, 2], 1, (1, 2)),
        alone([1, 2], 1, (2, 1)),
        alone([3, 1, 2, 3], 1, (1, 2)),
        alone([1, 1, 1], 1, (1, 1)),
        alone([1, 2, 1, 2], 2, (1, 2)),
        ({(1, 2): 7, (2, 3): 5}, [1, 2, 3], 5, (1, 2), 256),
        ({(0, 256): 9, (256, 0): 4, (5, 5): 1}, [0, 256, 0, 256], 3, (0, 256), 257),
        ({(1, 2): 2}, [1], 3, (1, 2), 256),
        ({(1, 2): 1, (2, 3): 1, (256, 3): 4}, [1, 2, 3], 1, (1, 2), 256),
    ],
    cases=chunks_to_merge,
    long=[alone(LONG_RUN, 3, (1, 1))],
    why="The counts are a sum over the chunks. Changing one chunk changes one term of the sum, so "
    "the rest of the text need not be read again.",
    hints=[
        "`x a b y` becomes `x ab y`. Which three pairs have gone, and which two are new?",
        "You need not work out the neighbours. Take away every pair of the old chunk, and then "
        "add every pair of the merged one. What did not change cancels out.",
        "Copy with `dict(counts)`. Subtract `weight` for each pair of `tokens`, add it for each "
        "pair of `merge(tokens, pair, new_id)`, and keep only the counts above 0.",
    ],
    rules=[
        rules.never(
            "A count changes only by what this chunk, at its weight, gains or loses. "
            "The chunk had {1} of {0} and now has {2}, and your count goes from {3} to {4}.",
            miscounted,
        ),
        rules.never("No count is 0. Yours has {}.", lambda out, *_: [p for p in out if not out[p]]),
    ],
    mistakes=[
        Mistake(
            "stale counts",
            "The merged pair is not the only one to go. After `x a b y` becomes `x ab y`, the "
            "pairs `(x, a)` and `(b, y)` are not there either.",
            edit={
                OLD_PAIRS: f"[old for old in {OLD_PAIRS} if old == pair]",
                NEW_PAIRS: f"[new for new in {NEW_PAIRS} if new_id in new]",
            },
        ),
        Mistake(
            "new pairs missing",
            "The new token has neighbours too, and later merges need those counts.",
            edit=(NEW_PAIRS, f"[new for new in {NEW_PAIRS} if new_id not in new]"),
        ),
        Mistake(
            "weight ignored",
            "The chunk stands for `weight` copies, so take away that many, and add that many.",
            edit=[
                ("-= weight", "-= 1"),
                ("+ weight", "+ 1"),
                {"-= weight": "-= 1", "+ weight": "+ 1"},
            ],
        ),
        Mistake(
            "a whole count removed",
            "Other chunks may hold the same pair, and they do not change. Only this chunk's share "
            "of a count goes.",
            edit=("-= weight", "= 0", "= 0 if old == pair else updated[old] - weight"),
        ),
        Mistake(
            "a count overwritten",
            "Other chunks may hold the new token already. Add to the count that a pair has.",
            edit=(
                "for new in",
                "updated |= {p: 0 for p in pairwise(merged) if new_id in p}\n    for new in",
            ),
        ),
        Mistake(
            "zeros kept",
            "Leave out a pair whose count has fallen to 0. Otherwise the dict only ever grows.",
            edit=("del updated[old]", "pass"),
        ),
        Mistake(
            "neighbouring merges counted twice",
            "In `a b a b` the two merges share the pair between them, and in `a a a` only one "
            "happens. It is safer to compare the whole chunk before and after.",
            update_each,
        ),
        Mistake(
            "input mutated", "Work on a copy: `dict(counts)`.", edit=("dict(counts)", "counts")
        ),
    ],
)

# %% statement [markdown]
# ## `safe_prefix`
#
# `ranked` is a list of pairs, best first. Return the list of those that make up the next round, by
# the lesson's rule. It is the longest start of `ranked` in which no two pairs can overlap, and only
# the last may be a pair of equal tokens.
#
# Two pairs can overlap if the right token of one is the left token of the other, in either order.
#
# | `ranked` | Result |
# |---|---|
# | `[(1, 2), (1, 3), (4, 2)]` | all three |
# | `[(1, 2), (2, 3), (4, 5)]` | `[(1, 2)]` |
# | `[(1, 2), (3, 1)]` | `[(1, 2)]` |
# | `[(1, 2), (3, 3), (4, 5)]` | `[(1, 2), (3, 3)]` |
# | `[]` | `[]` |


# %% reference
def safe_prefix(ranked):
    """The best pairs, as far as they can merge together without changing the result."""
    ### BEGIN SOLUTION
    chosen, lefts, rights = [], set(), set()
    for left, right in ranked:
        if left in rights or right in lefts:
            break
        chosen.append((left, right))
        lefts.add(left)
        rights.add(right)
        if left == right:
            break
    return chosen
    ### END SOLUTION


# %% checker
def rankings(rng: Random) -> Iterator[Inputs]:
    for _ in range(60):
        ids = rng.sample(range(300), rng.randint(4, 12))
        pairs = [(left, right) for left in ids for right in ids]
        yield (rng.sample(pairs, rng.randint(2, 7)),)


APART = [(2 * k, 2 * k + 1) for k in range(LENGTH)]
EITHER_SIDE = "left in rights or right in lefts"

SAFE_PREFIX = Exercise(
    points=3,
    reference=safe_prefix,
    run=demanding(lambda pairs: tuple_pairs(a_list(pairs))),
    examples=[
        ([],),
        ([(1, 1)],),
        ([(1, 2), (2, 3)],),
        ([(1, 2), (3, 1)],),
        ([(1, 2), (2, 2)],),
        ([(1, 1), (2, 3)],),
        ([(300, 300), (2, 3)],),
        ([(1, 2), (1, 3), (4, 2)],),
        ([(1, 2), (2, 3), (4, 5)],),
        ([(1, 2), (3, 3), (4, 5)],),
        ([(1, 2), (3, 4), (2, 5)],),
        ([(1, 2), (3, 4), (5, 1)],),
        ([(1, 2), (1, 3), (2, 4)],),
        ([(1, 2), (3, 2), (4, 1)],),
        ([(300, 0), (256, 1), (0, 2)],),
        ([(0, 300), (300, 300)],),
    ],
    cases=rankings,
    # The pair that ends the round overlaps only the very first.
    long=[([*APART, (1, 9999), (7777, 8888)],)],
    why="Pairs that cannot overlap leave each other's counts alone, and each new pair ranks after "
    "an old pair that lies beyond the prefix. So one-at-a-time training would choose just these.",
    hints=[
        "You have taken `(1, 2)`. Which of `(2, 5)`, `(5, 1)`, `(1, 5)` and `(5, 2)` could want "
        "the very same token of a text?",
        "Take pairs from the front. Stop before one whose left token is the right token of a pair "
        "that you have taken, or the reverse. Stop after a pair of equal tokens.",
        "Keep the left tokens of the pairs that you have taken in one set, and their right "
        "tokens in another. There are two reasons to `break`: one before taking a pair, and one "
        "after.",
        "Stop if `left in rights or right in lefts`. Otherwise take the pair and add to both "
        "sets. Then stop if `left == right`.",
    ],
    rules=[
        rules.equal(
            "The result is a start of `ranked`, with nothing skipped. Yours is {0}.",
            lambda out, ranked: (list(out), ranked[: len(out)]),
        ),
        rules.never(
            "No two of its pairs can overlap, and only the last may be of equal tokens. "
            "Yours has {} and then {}.",
            lambda out, _: [
                (a, b) for a, b in combinations(out, 2) if a[1] in (a[0], b[0]) or a[0] == b[1]
            ],
        ),
        rules.never(
            "It is as long as it can be. {} comes next, and can overlap none of yours.",
            lambda out, ranked: safe_prefix(ranked)[len(out) :],
        ),
    ],
    mistakes=[
        Mistake(
            "overlapping pairs in one round",
            "A pair that can overlap any that was taken before it must end the round. `(1, 2)` "
            "can overlap `(2, 3)` on one side, and `(3, 1)` on the other.",
            edit=[
                (EITHER_SIDE, "left in rights", "right in lefts", "False"),
                ("left in rights", "left in dict(chosen).values()"),
                {"lefts.add(left)": "lefts = {left}", "rights.add(right)": "rights = {right}"},
            ],
        ),
        Mistake(
            "going on after the equal-token pair",
            "Merging `(a, a)` can make `(aa, aa)`, which may beat the next pair in the list. "
            "Take the pair, and then end the round.",
            edit=("left == right", "False"),
        ),
        Mistake(
            "the equal-token pair left out",
            "It belongs to the round, as the last pair. Otherwise, once it ranks first, no round "
            "would ever merge it.",
            edit=("return chosen", "return [(a, b) for a, b in chosen if a != b]"),
        ),
        Mistake(
            "skipping in place of stopping",
            "The pair that you skipped, or a new pair made from it, may be the true next merge. "
            "End the round there.",
            edit=("lefts:\n            break", "lefts:\n            continue"),
        ),
        Mistake(
            "stopping at any shared token",
            "That is safe, but the rounds are shorter than they need be. `(1, 2)` and `(1, 3)` "
            "cannot overlap, since a 1 has only one right neighbour.",
            edit=(EITHER_SIDE, "{left, right} & (lefts | rights)"),
        ),
    ],
)

# %% statement [markdown]
# ## `merge_round`
#
# `new_ids` is a dict from each pair of one round, or of one level, to the id that it makes. Return
# a new list in which all of them have merged. Two different pairs of the dict never overlap, but a
# pair of equal tokens can overlap itself, so work from left to right.
#
# Aim for **one pass** over `tokens`, however many pairs there are. Do not call `merge`.
#
# | `tokens` | `new_ids` | Result |
# |---|---|---|
# | `[3, 4, 1, 2]` | `{(1, 2): 256, (3, 4): 257}` | `[257, 256]` |
# | `[1, 1, 1]` | `{(1, 1): 256}` | `[256, 1]` |
# | `[1, 2]` | `{}` | `[1, 2]` |


# %% reference
def merge_round(tokens, new_ids):
    """A new list, in which every pair in `new_ids` has become its id."""
    ### BEGIN SOLUTION
    merged = []
    i = 0
    while i < len(tokens):
        pair = tuple(tokens[i : i + 2])
        if pair in new_ids:
            merged.append(new_ids[pair])
            i += 2
        else:
            merged.append(tokens[i])
            i += 1
    return merged
    ### END SOLUTION


# %% checker
def rounds_to_apply(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        ids = rng.sample(range(256), 5)
        pairs = [*rng.sample([*permutations(ids[:4], 2)], 6), (ids[4], ids[4])]
        chosen: list[Pair] = []
        for pair in pairs:
            chosen = safe_prefix([*chosen, pair])
        pieces = rng.choices([*chosen, *chosen, *([i] for i in ids)], k=rng.randint(2, 8))
        first_id = rng.randint(256, 999)
        yield [i for piece in pieces for i in piece], {p: i for i, p in enumerate(chosen, first_id)}


MERGE_ROUND = Exercise(
    points=2,
    reference=merge_round,
    run=demanding(a_list),
    examples=[
        ([], {(1, 2): 256}),
        ([1, 2], {}),
        ([1, 2, 3], {(1, 2): 256}),
        ([3, 1, 2], {(1, 2): 256}),
        ([1, 1, 1], {(1, 1): 256}),
        ([3, 4, 1, 2], {(1, 2): 256, (3, 4): 257}),
        ([0, 256, 256, 0, 256, 0], {(0, 256): 300}),
        ([0, 256, 1], {(1, 0): 300}),
        ([1, 1, 1, 1, 2, 3], {(2, 3): 257, (1, 1): 256}),
    ],
    cases=rounds_to_apply,
    long=[(LONG_RUN, {(1, 1): 256})],
    why="No two pairs of a round want the same token, so it does not matter which is met first. "
    "One look in a dict does the work of a pass for each pair.",
    hints=[
        "Start from your `merge` of lesson 2. Which line asks whether this is *the* pair?",
        "Ask instead whether the pair is a key of `new_ids`. The dict also says what to write.",
        "In a `while` loop: if `tuple(tokens[i : i + 2])` is in `new_ids`, append its id and "
        "move on by 2. Otherwise append `tokens[i]` and move on by 1.",
    ],
    rules=rules.merging(lambda *given: [given]),
    mistakes=[
        Mistake(
            "last token dropped",
            "The last token has no right neighbour, but it must still be copied.",
            edit=("while i <", "while i + 1 <"),
        ),
        Mistake(
            "a token used twice",
            "A merge uses up two tokens, but its right one comes again in your result.",
            edit=("i += 2", "i += 1"),
        ),
        Mistake(
            "stepping by two",
            "Where there is no merge, move on by 1. The next token may start a pair.",
            edit={".append(tokens[i])": " += tokens[i : i + 2]", "i += 1": "i += 2"},
        ),
        Mistake(
            "only one pair merged",
            "Every pair in `new_ids` merges, each into its own id.",
            edit=("in new_ids", "in [*new_ids][:1]", "in [*new_ids][-1:]"),
        ),
    ],
)

# %% statement [markdown]
# ## `levels`
#
# Return the level of each merge, as a list. Merge `k` makes the id `256 + k`. A merge **waits for**
# each earlier merge that made one of its two tokens, and each earlier merge that it can overlap,
# as in exercise 3. Its level is one more than the highest level that it waits for, or 1 if it
# waits for none.
#
# | `merges` | Result |
# |---|---|
# | `[(1, 2), (1, 3), (4, 2)]` | `[1, 1, 1]` |
# | `[(1, 2), (256, 3)]` | `[1, 2]` |
# | `[(1, 2), (2, 3), (4, 5)]` | `[1, 2, 1]` |


# %% reference
def levels(merges):
    """The level of each merge."""
    ### BEGIN SOLUTION
    found = []
    for left, right in merges:
        highest = 0
        for k, level in enumerate(found):
            made_a_token = 256 + k in (left, right)
            can_overlap = merges[k][1] == left or merges[k][0] == right
            if made_a_token or can_overlap:
                highest = max(highest, level)
        found.append(highest + 1)
    return found
    ### END SOLUTION


# %% checker
def trained_merges(rng: Random) -> Iterator[Inputs]:
    for _ in range(25):
        text = "".join(rng.choices(rng.sample("abcdefghijklmnop", rng.randint(3, 8)), k=80))
        yield (train(text, rng.randint(3, 12)).merges,)


CAN_OVERLAP = "merges[k][1] == left or merges[k][0] == right"


def misplaced(out: Any, merges: Any) -> Iterator[Any]:
    for k, ((left, right), level) in enumerate(zip(merges, out)):
        earlier = enumerate(merges[:k])
        waits = [j for j, (a, b) in earlier if 256 + j in (left, right) or b == left or a == right]
        if level != 1 + max([out[j] for j in waits], default=0):
            yield merges[k], level, [merges[j] for j in waits], [out[j] for j in waits]


LEVELS = Exercise(
    points=3,
    reference=levels,
    examples=[
        ([],),
        ([(1, 1)],),
        ([(1, 2), (2, 3)],),
        ([(1, 2), (3, 1)],),
        ([(1, 2), (256, 3)],),
        ([(1, 2), (3, 256)],),
        ([(1, 2), (1, 3), (4, 2)],),
        ([(1, 2), (2, 3), (4, 5)],),
        ([(1, 2), (256, 3), (4, 3), (3, 5)],),
        ([(1, 2), (3, 256), (3, 4), (5, 3)],),
        ([(1, 2), (2, 1)],),
        ([(1, 2), (256, 1)],),
        ([(1, 2), (3, 4), (5, 257), (257, 6)],),
        ([(1, 2), (3, 4), (257, 5), (6, 257)],),
        ([(1, 2), (256, 3), (4, 5), (257, 258)],),
        ([(1, 1), (1, 2), (0, 1), (0, 0)],),
        ([(1, 2), (3, 4), (257, 5), (256, 258), (6, 257), (7, 8)],),
    ],
    cases=trained_merges,
    # Each waits for the one before, but for the last, which waits only for the very first.
    long=[([(1, 2), (3, 4), *((i, 4) for i in range(257, 254 + LENGTH)), (2, 5)],)],
    why="A merge waits for those that make its tokens, and for earlier ones that it can overlap. "
    "Levels keep every such chain in order, so the merges of one level can share a pass.",
    hints=[
        "Work out `[(1, 2), (256, 3), (4, 3), (3, 5)]` on paper. Which earlier merges must the "
        "last one wait for, and which of those finishes last?",
        "Build the list from left to right. For each merge, loop over the earlier ones, whose "
        "levels you already have. Merge `k` made the id `256 + k`.",
        "Start with `highest = 0`. For each earlier merge `k`, with tokens `a, b`: if `256 + k` is "
        "`left` or `right`, or `b == left`, or `a == right`, raise `highest` to its level. Then "
        "append `highest + 1`.",
    ],
    rules=[
        rules.one_each("level", "merge"),
        rules.never(
            "A merge's level is just above all that it waits for, or 1. "
            "Yours puts {} at level {}, and it waits for {}, at your levels {}.",
            misplaced,
        ),
    ],
    mistakes=[
        Mistake(
            "overlaps ignored",
            "`(2, 3)` must wait for an earlier `(1, 2)` or `(3, 4)`, which has the first claim on "
            "the token between them.",
            edit=(CAN_OVERLAP, "False", "merges[k][1] == left", "merges[k][0] == right"),
        ),
        Mistake(
            "a token used before it is made",
            "A merge must also wait for the merges that make its two tokens.",
            edit=("made_a_token or ", ""),
        ),
        Mistake(
            "waiting for any shared token",
            "`(1, 2)` and `(1, 3)` cannot overlap, so they can share a level. Compare left "
            "tokens with right tokens.",
            edit=(CAN_OVERLAP, "{left, right} & set(merges[k])"),
        ),
        Mistake(
            "the latest taken for the highest",
            "Levels do not rise steadily along the list. Of all the merges to wait for, take the "
            "highest level.",
            edit=("max(highest, level)", "level", "max(highest * (merges[k][0] != right), level)"),
        ),
        Mistake(
            "the waits counted",
            "A merge that waits for three merges of level 1 has level 2. What matters is their "
            "highest level, and not how many they are.",
            edit=("max(highest, level)", "highest + 1"),
        ),
        Mistake(
            "levels counted from 0",
            "A merge that waits for nothing has level 1.",
            edit=("highest = 0", "highest = -1"),
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# This one earns no points, and you may leave it blank.

# %% statement [markdown]
# ## With arrays: `merge_level_at_once`
#
# Write exercise 4 again, in JAX and with no loop. Pair `k` of the level is `(lefts[k], rights[k])`,
# and it makes `new_ids[k]`. There is at least one pair. Two different pairs never overlap, but a pair
# of equal tokens can overlap itself.
#
# The result has the length of `tokens`, with `PAD_ID` at the end. `tokens` has at least two items,
# and may end in padding already. The check runs your answer under `jax.jit`. The set-up cell has two
# functions from lesson 7:
#
# - `resolve_skip_mask(is_cand)` takes a mask of where a pair starts, and returns one of the same length,
#   so give it a place for every token. Its result is `True` at each token to **drop**, because the merge on its left has taken it.
# - `compact(tokens, keep)` slides the tokens to **keep** to the front, and pads the rest.
#
# ```text
# tokens     3    4    1    1    1    2        lefts      1    3
# result   257  256    1    2  PAD  PAD        rights     1    4
#                                              new_ids  256  257
# ```


# %% solution
def merge_level_at_once(tokens, lefts, rights, new_ids):
    """uint32[n], and three uint32[m] -> uint32[n]"""
    ### BEGIN SOLUTION
    following = jnp.concatenate([tokens[1:], jnp.full(1, PAD_ID)])
    matches = (tokens[:, None] == lefts) & (following[:, None] == rights)
    is_cand = jnp.any(matches, axis=1)
    written = jnp.where(is_cand, new_ids[jnp.argmax(matches, axis=1)], tokens)
    return compact(written, ~resolve_skip_mask(is_cand))
    ### END SOLUTION


# %% checker
def plain_merge_level_at_once(tokens: Ids, lefts: Ids, rights: Ids, new_ids: Ids) -> Ids:
    made = dict(zip(zip(lefts, rights, strict=True), new_ids, strict=True))
    return padded(merge_round(tokens, made), len(tokens))


# An answer is compiled once for each shape, so every input has these two lengths.
TOKENS, PAIRS = 6, 2


def levels_to_merge(rng: Random) -> Iterator[Inputs]:
    for _ in range(40):
        ids = rng.sample([0, *rng.sample(range(1, 70_000), 4)], 4)
        first, second = rng.sample([(a, b) for a in ids for b in ids], PAIRS)
        if first[1] != second[0] and second[1] != first[0]:  # They cannot overlap.
            pieces: list[Pair | tuple[int]] = [first, second, *((i,) for i in ids)]
            tokens = [i for piece in rng.choices(pieces, k=TOKENS) for i in piece]
            yield (
                padded(tokens[: rng.randint(TOKENS - 2, TOKENS)], TOKENS),
                *map(list, zip(first, second, strict=True)),
                rng.sample(range(70_000, 80_000), PAIRS),
            )


MERGE_LEVEL_AT_ONCE = Exercise(
    points=0,
    reference=plain_merge_level_at_once,
    run=Traced(*[np.uint32] * 4, loop="refused"),
    may_call=["jbpe.pairs"],
    examples=[
        ([3, 4, 1, 1, 1, 2], [1, 3], [1, 4], [256, 257]),
        ([1, 1, 1, 1, 1, 1], [3, 1], [4, 1], [256, 257]),
        ([1, 4, 3, 2, 3, 4], [1, 3], [2, 4], [256, 257]),
        ([2, 1, 2, 1, 3, 1], [1, 1], [2, 3], [300, 280]),
        ([5, 0, 0, 0, PAD, PAD], [0, 7], [0, 8], [256, 257]),
        ([5, 0, 0, 5, 5, 0], [0, 7], [0, 8], [256, 257]),
    ],
    cases=levels_to_merge,
    long=[(LONG_RUN, [3, 1], [4, 1], [256, 257])],
    why="Different pairs of a level never want the same token, so one mask of candidates and one "
    "skip mask serve them all. Your grid has an entry for every position and every pair, which is "
    "why the real engine looks each pair up instead.",
    hints=[
        "Start from lesson 7's merge. Only two things change: which positions are candidates, and "
        "which id each one writes.",
        "Make a grid with a row for each position and a column for each pair. An entry is true if "
        "the token matches that pair's left id, and the next token its right id.",
        "`jnp.any(matches, axis=1)` gives the candidates, and "
        "`new_ids[jnp.argmax(matches, axis=1)]` the id that each would write.",
    ],
    rules=rules.padded_merging(lambda *level: {(a, b): new for a, b, new in zip(*level)}),
    mistakes=[
        Mistake(
            "left and right matched apart",
            "The two tokens must match the *same* pair. Join the two grids with `&` before you "
            "take `jnp.any`.",
            edit=("made)", "{(a, b): new_ids[lefts.index(a)] for a in lefts for b in rights})"),
        ),
        Mistake(
            "one id for every pair",
            "Each pair makes its own id. Which column of its row does a candidate match?",
            edit=("made)", "dict.fromkeys(made, new_ids[0]))"),
        ),
        Mistake(
            "the naive mask",
            "A pair of equal tokens overlaps itself, so you still need `resolve_skip_mask`.",
            edit=("i += 2", "i += 2\n            while tuple(tokens[i-1:i+1]) in new_ids: i += 1"),
        ),
        Mistake(
            "right token left behind",
            "Each merge must remove the token after it. Finish with `compact`.",
            edit=(".append(new_ids[pair])", " += [new_ids[pair], pair[1]]"),
        ),
        Mistake(
            "the last token paired with the first",
            "Nothing follows the last token. A shift that wraps round gives it the first token "
            "as a neighbour.",
            edit=("tokens[i : i + 2]", "(tokens + tokens[:1])[i : i + 2]"),
        ),
        KnownError(
            "shapes that do not fit",
            "To compare every position with every pair, make the tokens a column with `[:, None]`. "
            "And a mask over the n - 1 pairs needs one more item to line up with the n tokens.",
            lambda tokens, lefts, *_: tokens == lefts,
            words=["shapes for broadcasting"],
        ),
        PYTHON_IF,
        Mistake(
            STILL_A_LOOP,
            "That is a pass for each pair. Compare with all the pairs at once, by broadcasting.",
            lambda tokens, lefts, *_: scan(lambda t, left: (t + left, None), tokens, lefts)[0],
        ),
        Mistake(
            UNROLLED,
            "jit copies the body once for each turn. Broadcasting compares them all at once.",
            lambda tokens, lefts, *_: sum(lefts, tokens),
        ),
    ],
)

# %% [markdown]
# ## Profile your own trainer
#
# This part is not graded. Here is a trainer made of your first three functions. It checks its
# merges against the plain trainer's, and then shows where its time went. `cumtime` is the seconds
# spent in a function and in all that it calls. `tottime` leaves those calls out, so the `tottime` of
# `my_train` is mostly its search through the chunks.

# %%
# Try it
import cProfile
import pstats

from jbpe import plain
from jbpe.split import split


def rank(counts):
    repeated = [pair for pair in counts if counts[pair] >= 2]
    return sorted(repeated, key=lambda pair: (-counts[pair], pair))


def my_train(chunks, n_merges):
    weights, counts = count_distinct(chunks)
    table = [list(tokens) for tokens in weights]
    merges = []
    while len(merges) < n_merges:
        chosen = safe_prefix(rank(counts))[: n_merges - len(merges)]
        if len(chosen) == 0:
            break
        for pair in chosen:
            new_id = 256 + len(merges)
            merges.append(pair)
            for i, weight in enumerate(weights.values()):
                if pair in zip(table[i], table[i][1:]):
                    counts = update_counts(counts, table[i], weight, pair, new_id)
                    table[i] = merge(table[i], pair, new_id)
    return merges


chunks = split(data.lab_corpus(), "gpt2")
with cProfile.Profile(builtins=False) as profiler:
    merges = my_train(chunks, 300)

print("The same merges:", merges == plain.train(chunks, 300).merges)
report = pstats.Stats(profiler).strip_dirs().sort_stats("cumtime").print_stats(6)

# %% [markdown]
# Two things in it are slow on purpose: it searches every chunk for every pair, and `update_counts`
# copies the whole dict. Which does the profile tell you to fix first? Fix it, check that the
# merges are still the same, and profile again. You can profile your trainer from lesson 4 here too.
#
# Your last two functions make an encoder.

# %%
# Try it
from time import perf_counter


def my_encode(text, merges):
    passes = {}
    for k, level in enumerate(levels(merges)):
        passes[level] = passes.get(level, {}) | {merges[k]: 256 + k}
    tokens = list(text.encode())
    for level in sorted(passes):
        tokens = merge_round(tokens, passes[level])
    return tokens


text = data.prose_held_out()
print("The same ids:", my_encode(text, merges) == plain.encode(text, merges))
for name, encode in [("by levels", my_encode), ("by replaying", plain.encode)]:
    start = perf_counter()
    encode(text, merges)
    print(f"{name}: {perf_counter() - start:.3f} s")

# %% [markdown]
# Next: [lesson 12, {{title 12}}](../notebooks/12_your_own_tokenizer.ipynb).
