"""The exercises of lesson 2: count pairs, pick one, merge it, repeat."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from jbpe import plain
from jbpe.course.exercise import Exercise, Flaw, Inputs, Lesson, Mistake
from jbpe.course.lessons.greedy import require_commonest

Tokens = list[str]
Pair = tuple[str, str]
Counts = dict[Pair, int]


def random_tokens(rng: Random, length: int) -> Tokens:
    """Few different tokens, so that pairs repeat, tie and overlap."""
    alphabet = rng.sample(["a", "b", "n", "k", " ", "an", "ka"], rng.randint(2, 4))
    return rng.choices(alphabet, k=length)


# count_pairs


def token_lists(rng: Random) -> Iterator[Inputs]:
    return ((random_tokens(rng, length),) for length in range(3, 30))


def count_at(tokens: Tokens, positions: range) -> Counts:
    return Counter((tokens[i], tokens[i + 1]) for i in positions)


COUNT_PAIRS = Exercise(
    name="count_pairs",
    points=2,
    reference=plain.count_pairs,
    examples=[([],), (["a"],), (["a", "b"],), (list("aaa"),), (list("banana"),)],
    cases=token_lists,
    why="A list of n tokens has n - 1 neighbouring pairs, and a window that slides one step at a "
    "time visits each of them once.",
    hints=[
        "Which two tokens make the pair that starts at position `i`?",
        "A list of 6 tokens has 5 pairs. What is the last `i` at which a pair can start?",
        "Loop over `range(len(tokens) - 1)`, make the tuple, and add one to `counts.get(pair, 0)`.",
    ],
    mistakes=[
        Mistake(
            "loop one too long",
            "The last token has no right neighbour, so no pair starts there.",
            lambda tokens: count_at(tokens, range(len(tokens))),
        ),
        Mistake(
            "loop one too short",
            "A pair at one end is missing. `range(n)` already stops before `n`.",
            lambda tokens: count_at(tokens, range(len(tokens) - 2)),
            lambda tokens: count_at(tokens, range(1, len(tokens) - 1)),
        ),
        Mistake(
            "stepping by two",
            "Pairs overlap: the right token of one is the left token of the next.",
            lambda tokens: count_at(tokens, range(0, len(tokens) - 1, 2)),
        ),
        Mistake(
            "wrapping round",
            "`tokens[-1]` is the last token, and it is no neighbour of the first.",
            lambda tokens: count_at(tokens, range(-1, len(tokens) - 1)),
        ),
        Mistake(
            "strings for keys",
            "Joined, `a` + `bc` and `ab` + `c` look the same. Keep the two tokens in a tuple.",
            lambda tokens: Counter(left + right for left, right in pairwise(tokens)),
        ),
        Mistake(
            "no count to start from",
            "A new pair is not in the dict yet. `counts.get(pair, 0)` gives 0 for it.",
            lambda tokens: {pair: Counts()[pair] + 1 for pair in pairwise(tokens)},
        ),
        Mistake(
            "a list for a key, or get without its 0",
            "The pair must be a tuple, in round brackets. Its count is `counts.get(pair, 0)`.",
            lambda tokens: Counter(tokens[i : i + 2] for i in range(len(tokens) - 1)),
        ),
        Mistake(
            "count never grows",
            "Add one to the count so far, which is `counts.get(pair, 0)`.",
            lambda tokens: dict.fromkeys(pairwise(tokens), 1),
        ),
    ],
)


# most_common_pair


def best(counts: Counts) -> Pair | None:
    return max(counts, key=counts.__getitem__, default=None)


def judge_most_common(pair: Any, counts: Counts) -> None:
    if not counts and pair is not None:
        raise Flaw("There are no pairs, so the result should be `None`.")
    if counts and counts.get(pair) != max(counts.values()):
        raise Flaw(f"The result should be a pair whose count is {max(counts.values())}.")


MOST_COMMON_PAIR = Exercise(
    name="most_common_pair",
    points=1,
    reference=best,
    judge=judge_most_common,
    examples=[({},), ({("a", "b"): 1},), ({("a", "b"): 2, ("b", "a"): 1},)],
    cases=lambda rng: ((plain.count_pairs(*inputs),) for inputs in token_lists(rng)),
    why="`max` walks over the keys, and `key=` tells it to compare their counts.",
    hints=[
        "What does `max(counts)` compare: the keys or the counts?",
        "`max` fails on an empty dict. Deal with that case first.",
        "Return `None` if `len(counts) == 0`, and otherwise use `key=counts.get`.",
    ],
    mistakes=[
        Mistake(
            "keys compared, not counts",
            "Without `key=`, `max` picks the pair that comes last in the alphabet.",
            lambda counts: max(counts, default=None),
            lambda counts: max(counts),
        ),
        Mistake(
            "the count, not the pair",
            "Return the key that has the highest count.",
            lambda counts: max(counts.values(), default=None),
            lambda counts: max(counts.values()),
        ),
        Mistake(
            "crash when there are no pairs",
            "`max` of nothing is an error. Return `None` before you get that far.",
            lambda counts: max(counts, key=counts.get),
        ),
    ],
)


# merge


def merge(tokens: Tokens, pair: Pair) -> Tokens:
    return plain.merge(tokens, pair, pair[0] + pair[1])


def merge_cases(rng: Random) -> Iterator[Inputs]:
    for (tokens,) in token_lists(rng):
        yield tokens, rng.choice(list(pairwise(tokens)))


def ends_unmerged(tokens: Tokens, pair: Pair) -> bool:
    return bool(tokens) and merge(tokens, pair)[-1] == tokens[-1]


def merge_dropping_last(tokens: Tokens, pair: Pair) -> Tokens:
    return merge(tokens, pair)[:-1] if ends_unmerged(tokens, pair) else merge(tokens, pair)


def merge_always_adding_last(tokens: Tokens, pair: Pair) -> Tokens:
    return merge_dropping_last(tokens, pair) + tokens[-1:]


def merge_past_the_end(tokens: Tokens, pair: Pair) -> Tokens:
    if ends_unmerged(tokens, pair):
        raise IndexError
    return merge(tokens, pair)


def merge_past_the_end_after_left(tokens: Tokens, pair: Pair) -> Tokens:
    return merge_past_the_end(tokens, pair) if tokens[-1:] == [pair[0]] else merge(tokens, pair)


def merge_everywhere(tokens: Tokens, pair: Pair) -> Tokens:
    starts = {i for i, neighbours in enumerate(pairwise(tokens)) if neighbours == pair}
    kept = [i for i in range(len(tokens)) if i in starts or i - 1 not in starts]
    return ["".join(pair) if i in starts else tokens[i] for i in kept]


def merge_without_skipping(tokens: Tokens, pair: Pair) -> Tokens:
    return ["".join(pair) if tuple(tokens[i : i + 2]) == pair else t for i, t in enumerate(tokens)]


def merge_in_place(tokens: Tokens, pair: Pair) -> Tokens:
    tokens[:] = merge(tokens, pair)
    return tokens


def merge_by_spelling(tokens: Tokens, pair: Pair) -> Tokens:
    merged: Tokens = []
    fresh = False
    for token in tokens:
        fresh = not (fresh and merged[-1] + token == "".join(pair))
        merged.append(token if fresh else merged.pop() + token)
    return merged


MERGE = Exercise(
    name="merge",
    points=3,
    reference=merge,
    examples=[
        ([], ("a", "b")),
        (["a"], ("a", "b")),
        (["a", "b"], ("a", "b")),
        (list("aaa"), ("a", "a")),
        (list("aaaaa"), ("a", "a")),
        (list("banana"), ("a", "n")),
        (["ab", "c", "a", "bc"], ("a", "bc")),
    ],
    cases=merge_cases,
    why="Stepping over both tokens of a merge means that no token is used twice, so `a a a` "
    "becomes `aa a`. Lesson 7 is about doing this without a loop.",
    hints=[
        "A `for` loop always moves one step. Which kind of loop lets you choose one step or two?",
        "At position `i`, what must be true before you may look at `tokens[i + 1]`?",
        "While `i < len(tokens)`: if a next token exists and the two equal `pair`, append them "
        "joined and add 2 to `i`. Otherwise append `tokens[i]` and add 1.",
    ],
    mistakes=[
        Mistake(
            "last token dropped",
            "No pair starts at the last token, but it still belongs in the result.",
            merge_dropping_last,
        ),
        Mistake(
            "last token added twice",
            "If the last two tokens merged, the last one is already in the result.",
            merge_always_adding_last,
        ),
        Mistake(
            "looking past the end",
            "Test `i + 1 < len(tokens)` before you read `tokens[i + 1]`.",
            merge_past_the_end,
            merge_past_the_end_after_left,
        ),
        Mistake(
            "a token used twice",
            "After a merge, step over both of its tokens.",
            merge_everywhere,
            merge_without_skipping,
        ),
        Mistake(
            "input mutated",
            "Build a new list, so that the caller still has the old one.",
            merge_in_place,
        ),
        Mistake(
            "the pair, not one token",
            "The new token is one string: `pair[0] + pair[1]`.",
            lambda tokens, pair: plain.merge(tokens, pair, pair),
        ),
        Mistake(
            "nothing merged",
            "Is your test ever true? A list never equals a tuple, so compare a tuple with `pair`.",
            lambda tokens, pair: tokens,
        ),
        Mistake(
            "spelling compared, not tokens",
            "`('ab', 'c')` and `('a', 'bc')` spell the same, but are different pairs.",
            merge_by_spelling,
        ),
    ],
)


# merge_repeatedly


def merge_repeatedly(tokens: Tokens, n_merges: int, least: int = 2) -> tuple[Tokens, list[Pair]]:
    merges = []
    for _ in range(n_merges):
        counts = plain.count_pairs(tokens)
        pair = best(counts)
        if pair is None or counts[pair] < least:
            break
        tokens = merge(tokens, pair)
        merges.append(pair)
    return tokens, merges


def judge_repeated(output: Any, tokens: Tokens, n_merges: int) -> None:
    """Any run is right in which each merge had the highest count when it was made."""
    merged, merges = output
    if len(merges) > n_merges:
        raise Flaw(f"It made {len(merges)} merges, but was asked for at most {n_merges}.")
    for number, pair in enumerate(merges, 1):
        if not isinstance(pair, tuple):
            raise Flaw(f"Merge {number} is `{pair!r}`, but should be a tuple of two tokens.")
        require_commonest(number, pair, plain.count_pairs(tokens))
        tokens = merge(tokens, pair)
    if len(merges) < n_merges and max(plain.count_pairs(tokens).values(), default=0) >= 2:
        raise Flaw(f"It stopped after {len(merges)} merges, while a pair still occurred twice.")
    if merged != tuple(tokens):
        raise Flaw("The merges are right, but the tokens are not what those merges give.")


def merge_by_first_counts(tokens: Tokens, n_merges: int) -> tuple[Tokens, list[Pair]]:
    merges = merge_repeatedly(tokens, 1)[1]
    return merge_repeatedly(tokens, min(n_merges, 1))[0], merges * n_merges


def merge_and_forget(tokens: Tokens, n_merges: int) -> tuple[Tokens, list[Pair]]:
    return tokens, merge_by_first_counts(tokens, n_merges)[1]


def merge_until_crash(tokens: Tokens, n_merges: int) -> tuple[Tokens, list[Pair]]:
    tokens, merges = merge_repeatedly(tokens, n_merges)
    if len(merges) < n_merges and len(tokens) < 2:
        raise KeyError(None)
    return tokens, merges


MERGE_REPEATEDLY = Exercise(
    name="merge_repeatedly",
    points=3,
    reference=merge_repeatedly,
    judge=judge_repeated,
    examples=[([], 1), (["a"], 2), (list("hoho"), 0), (list("hoho"), 3), (list("banana"), 1)],
    cases=lambda rng: ((random_tokens(rng, n), rng.randint(1, 8)) for n in range(4, 60, 2)),
    why="Each merge makes new pairs and uses up old ones, so the counts are taken afresh every "
    "time. That loop is all there is to training a BPE tokenizer.",
    hints=[
        "Your three functions do one step between them. In which order do you call them?",
        "What are the two reasons to `break`? Think of `['a']`, and then of `['a', 'b']`.",
        "In the loop: count, pick, `break` if the pair is `None` or its count is below 2, then "
        "`tokens = merge(tokens, pair)` and remember the pair.",
    ],
    mistakes=[
        Mistake(
            "no early stop",
            "A pair that occurs once is no pattern. Stop when the best count is below 2.",
            lambda tokens, n_merges: merge_repeatedly(tokens, n_merges, least=1),
        ),
        Mistake(
            "the same pair every time",
            "Count inside the loop, on the tokens that the last merge returned.",
            merge_by_first_counts,
        ),
        Mistake(
            "result of merge not kept",
            "`merge` returns a new list. Keep it: `tokens = merge(tokens, pair)`.",
            merge_and_forget,
        ),
        Mistake(
            "crash when pairs run out",
            "With fewer than two tokens the pair is `None`. Test that before using its count.",
            merge_until_crash,
        ),
        Mistake(
            "results swapped",
            "Return the tokens first and the merges second.",
            lambda tokens, n_merges: merge_repeatedly(tokens, n_merges)[::-1],
        ),
    ],
)

LESSON = Lesson(
    "02_counting_pairs", "Counting pairs", [COUNT_PAIRS, MOST_COMMON_PAIR, MERGE, MERGE_REPEATEDLY]
)
