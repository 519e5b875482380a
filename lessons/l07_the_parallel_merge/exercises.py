# %% [markdown]
# # Exercises 7: {{title 7}}
#
# These go with [lesson 7](../notebooks/07_the_parallel_merge.ipynb). The lesson says when
# you are ready for each. By the end you will have a merge with no loop in it, which gives the same
# ids as GPT-2's tokenizer.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError`, run that cell, and then run the check below it. If you are stuck,
# run `hint("combine")`, with the exercise's name, in a new cell.
#
# Exercises 2 to 5, 7 and 10 are checked under `jax.jit`, so a check has to compile. That takes some
# seconds, or up to a minute on a slow machine.

# %% setup
import jax.numpy as jnp
from jax import lax

from jbpe import PAD_ID, pairs
from jbpe.course import exercises

check, hint = exercises("07_the_parallel_merge")


# %% given
def shift_right(mask):
    """Each position gets the value from its left, and the first gets False."""
    return jnp.concatenate([jnp.array([False]), mask])[:-1]


def merges_looking_back(text, k):
    """Where `a a` merges, if each position may see only the k positions before it."""
    is_cand = [text[i : i + 2] == "aa" for i in range(len(text) - 1)]
    merges = []
    for i in range(len(is_cand)):
        flag = False
        for cand in is_cand[max(0, i - k) : i]:
            flag = cand and not flag
        merges.append(int(is_cand[i] and not flag))
    return merges


def tree_scan(combine, items):
    """The lesson's three steps."""
    results = list(items)
    if len(items) > 1:
        shorter = [combine(items[i], items[i + 1]) for i in range(0, len(items) - 1, 2)]
        results[1::2] = tree_scan(combine, shorter)
        for i in range(2, len(items), 2):
            results[i] = combine(results[i - 1], items[i])
    return results


def finger_scan(combine, items):
    """A scan as a loop, from left to right: each step waits for the last."""
    results = list(items)
    for i in range(1, len(items)):
        results[i] = combine(results[i - 1], items[i])
    return results


# %% checker
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe import pairs, plain
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.long import LENGTH, mixed
from jbpe.course.lessons.traced import (
    PAD,
    PYTHON_IF,
    STILL_A_LOOP,
    Ids,
    KnownError,
    Traced,
    merge_packed,
    mistake,
    padded,
    python_loop,
    real,
)
from jbpe.viz.scan_check import under_jit

# %% statement [markdown]
# ## `breaking_text`
#
# `merges_looking_back(text, k)`, from the set-up cell, lets each position look only `k` places
# back. With `k = 0` it is the lesson's naive mask, and with `k = 1` it is the second try. With
# `k = len(text)` it sees everything, and is right.
#
# Show that no `k` is enough: given `k`, return a string on which looking `k` places back gets the
# merges of `a a` wrong. Any such string of up to 1,000 letters passes, as `k` is at most 60. But
# only one that grows with `k` makes the point, so look for the shortest. Plain Python is fine here.
#
# | `k` | One result | Looking back gives | The right merges |
# |---|---|---|---|
# | `0` | `"aaa"` | `[1, 1]` | `[1, 0]` |
# | `1` | `"baaaaabaa"` | `[0, 1, 0, 0, 0, 0, 0, 1]` | `[0, 1, 0, 1, 0, 0, 0, 1]` |


# %% reference
def breaking_text(k):
    """A string on which merges_looking_back(text, k) is wrong."""
    ### BEGIN SOLUTION
    return "a" * (k + 3)
    ### END SOLUTION


# %% checker
def skip_mask(is_cand: Sequence[int]) -> list[int]:
    flags = [0]
    for cand in is_cand:
        flags.append(int(cand and not flags[-1]))
    return flags[:-1]


def judge_breaking_text(text: Any, k: int) -> None:
    if not isinstance(text, str) or len(text) > 1000:
        raise Flaw("The result should be a string of up to 1,000 letters.")
    if merges_looking_back(text, k) == merges_looking_back(text, len(text)):
        raise Flaw(
            f"With k = {k}, looking back gets every merge in this text right.",
            "run too short" if "aaa" in text or set(text) == {"a"} else "no overlap",
        )


BREAKING_TEXT = Exercise(
    points=1,
    reference=breaking_text,
    judge=judge_breaking_text,
    examples=[
        (0,),
        (1,),
        (2,),
        (3,),
        (59,),
        (60,),
    ],
    cases=lambda rng: ((k,) for k in rng.sample(range(4, 61), 8)),
    why="Deep inside a run, every position sees the same k candidates, so they all decide alike. "
    "But only every second one should merge.",
    hints=[
        "Which texts have candidates that overlap? Try some with `merges_looking_back`.",
        "The mask goes wrong once a position cannot see back to where its run began.",
        "Return a run of `a`s that grows with `k`. It takes 3 when `k` is 0, and 4 when it is 1.",
    ],
    rules=[Rule("Looking `k` places back gets the text wrong.", judge_breaking_text)],
    mistakes=[
        Mistake(
            "run too short",
            "Some position must be more than k places from the start of its run. "
            "A run of n letters has only n - 1 positions.",
            lambda k: "a" * (k + 2),
            lambda k: "aaaaa",
        ),
        Mistake(
            "no overlap",
            "Candidates compete for a token only where at least three `a`s stand in a row.",
            lambda k: "aab" * (k + 3),
        ),
    ],
)

# %% statement [markdown]
# ## `combine`
#
# Write the lesson's `compose` for many tables at once. `first` and `then` are each a tuple of two
# boolean arrays: the flags out if 0 comes in, and the flags out if 1 comes in. So table `i` of `first`
# is `(first[0][i], first[1][i])`.
#
# Return a tuple of the same kind. Its table `i` does what table `i` of `first` does, and then what
# table `i` of `then` does.
#
# | | Tables | Entries 0 | Entries 1 |
# |---|---|---|---|
# | `first` | flip, clear, flip | `[1, 0, 1]` | `[0, 0, 0]` |
# | `then` | flip, flip, clear | `[1, 1, 0]` | `[0, 0, 0]` |
# | Result | keep, set, clear | `[0, 1, 0]` | `[1, 1, 0]` |


# %% solution
def combine(first, then):
    """(bool[m], bool[m]), (bool[m], bool[m]) -> (bool[m], bool[m])"""
    ### BEGIN SOLUTION
    return (jnp.where(first[0], then[1], then[0]), jnp.where(first[1], then[1], then[0]))
    ### END SOLUTION


# %% checker
Tables = tuple[Sequence[int], Sequence[int]]


def compose_all(first: Tables, then: Tables) -> tuple[list[bool], ...]:
    return tuple([bool(then[flag][i]) for i, flag in enumerate(flags)] for flags in first)


Table = tuple[int, int]
NAMES: dict[Table, str] = {(0, 0): "clear", (1, 0): "flip", (0, 1): "keep", (1, 1): "set"}


def run_combine(answer: Callable[..., Any], first: Tables, then: Tables) -> Any:
    """Call the answer under jit. If it is wrong, see whether it is at least associative."""

    @cache
    def join(first: Table, then: Table) -> Any:
        joined = under_jit(answer, np.c_[list(first)], np.c_[list(then)])
        return tuple(np.ravel(joined).astype(int).tolist())

    output = under_jit(answer, first, then)
    if np.shape(output) == np.shape(first) and not np.array_equal(output, compose_all(first, then)):
        for f, g, h in product(NAMES, repeat=3):
            left, right = join(join(f, g), h), join(f, join(g, h))
            if left != right:
                a, b, c = NAMES[f], NAMES[g], NAMES[h]
                raise Flaw(
                    f"This input should give `{compose_all(first, then)}`, and yours gives "
                    f"`{tuple(np.array(output, bool).tolist())}`. The parentheses matter, too: "
                    f"({a}, {b}), {c} gives `{left}`, but {a}, ({b}, {c}) gives `{right}`.",
                    "not associative",
                )
    return output


def random_tables(rng: Random) -> Iterator[Inputs]:
    def tables() -> Tables:
        return rng.choices([0, 1], k=6), rng.choices([0, 1], k=6)

    return ((tables(), tables()) for _ in range(8))


COMBINE = Exercise(
    points=2,
    reference=compose_all,
    run=run_combine,
    jit=True,
    examples=[
        *((([a], [b]), ([c], [d])) for a, b, c, d in product([0, 1], repeat=4)),
        (([1, 0, 1], [0, 0, 0]), ([1, 1, 0], [0, 0, 0])),
    ],
    cases=random_tables,
    long=[((mixed([0, 1]), mixed([0, 1, 0])), (mixed([0, 1, 0, 1]), mixed([1, 0])[::-1]))],
    parts=["out[0]", "out[1]"],
    why="Whatever `first` sends out chooses which entry of `then` applies. That is composing two "
    "functions, which is always associative.",
    hints=[
        "If 0 comes in, which array holds the flag that `first` passes on to `then`?",
        "For one table, entry 0 of the result is `then[1][i]` if `first[0][i]` is true, and "
        "`then[0][i]` if it is not. Which function makes such a choice for whole arrays?",
        "Entry 0 of the result is `jnp.where(first[0], then[1], then[0])`. Entry 1 is similar.",
    ],
    rules=[
        rules.never(
            "Each table does what `first`'s does, and then what `then`'s does. "
            "After {} and then {}, yours is {}.",
            lambda out, first, then: [
                (a, b, yours)
                for a, b, yours in zip(zip(*first), zip(*then), zip(*out))
                if yours != (b[a[0]], b[a[1]])
            ],
        )
    ],
    mistakes=[
        Mistake(
            "combine reversed",
            "The flag goes through `first` and then through `then`, so `first` does the choosing.",
            lambda first, then: pairs.combine(then, first),
        ),
        Mistake(
            "choices swapped",
            "Where `first` sends out 1, `then[1]` applies, and where it sends out 0, `then[0]`.",
            lambda first, then: pairs.combine(first, then[::-1]),
        ),
        Mistake(
            "not associative",
            "Each entry of `first` chooses `then[1]` where it is true and `then[0]` where it is "
            "false.",
            lambda first, then: (then[0] & ~first[0], then[1] & ~first[1]),
        ),
        Mistake(
            "entries combined side by side",
            "Entry 0 of `first` may lead to either entry of `then`. Let it choose between them.",
            lambda first, then: (first[0] & then[0], first[1] & then[1]),
            lambda first, then: (first[0] ^ then[0], first[1] ^ then[1]),
        ),
        Mistake(
            "not jit-able",
            "An array of flags cannot pick from a tuple or decide an `if`. Use `jnp.where`.",
            lambda first, then: (then[first[0]], then[first[1]]),
            lambda first, then: tuple(then[1] if flag else then[0] for flag in first),
        ),
    ],
)

# %% statement [markdown]
# ## `resolve_skip_mask`
#
# Return the skip mask, using `lax.associative_scan` and your `combine`. The check reads what your
# function traces to, and accepts no loop: not `lax.scan`, and not Python's `for`. As a loop it
# would be:
#
# ```python
# flag = False
# for i in range(m):
#     skip[i] = flag
#     flag = is_cand[i] and not flag
# ```
#
# | | | | | | |
# |---|---|---|---|---|---|
# | `is_cand` | 1 | 1 | 1 | 0 | 1 |
# | Result | 0 | 1 | 0 | 1 | 0 |
#
# Start on paper. Write down the tables of these five positions as two rows, entries 0 and entries 1,
# as in exercise 2. If your `combine` does not pass yet, you may use `pairs.combine` here.


# %% solution
def resolve_skip_mask(is_cand):
    """bool[m] -> bool[m]"""
    ### BEGIN SOLUTION
    tables = (is_cand, jnp.zeros_like(is_cand))
    flags_out, _ = lax.associative_scan(combine, tables)
    return shift_right(flags_out)
    ### END SOLUTION


# %% checker
SHORT_RUNS_ONLY = "right only on short runs"


class TracedOnRuns(Traced):
    """Names a look-back of any distance, where a known mistake could match only its own."""

    def __call__(self, answer: Callable[..., Any], *inputs: Any) -> Any:
        output = super().__call__(answer, *inputs)
        if len(inputs[0]) == LENGTH and np.shape(output) == (LENGTH,):
            wrong = np.flatnonzero(np.asarray(output) != np.array(self.reference(*inputs)))
            if len(wrong):
                raise Flaw(
                    f"On a run of about {LENGTH:,}, yours first goes wrong at index {wrong[0]:,}.",
                    SHORT_RUNS_ONLY,
                )
        return output


NO_DISTANCE = (
    "Do you look a fixed distance back, or repeat a fixed number of times? No number is enough, "
    "as exercise 1 showed. `lax.associative_scan` reaches back to the start, whatever the length."
)


def by_looking_back(is_cand: Array) -> Array:
    """Each round sees one place further."""
    skip = jnp.zeros_like(is_cand)
    for _ in range(20):
        skip = shift_right(is_cand & ~skip)
    return skip


USE_THE_TREE = "Turn each position into a table, and let `lax.associative_scan` compose them."


def by_lax_scan(is_cand: Array) -> Array:
    return lax.scan(lambda flag, cand: (cand & ~flag, flag), jnp.bool_(False), is_cand)[1]


RESOLVE_SKIP_MASK = Exercise(
    points=3,
    reference=skip_mask,
    solution=pairs.resolve_skip_mask,
    run=TracedOnRuns(
        bool,
        loop="refused",
        returns=(np.bool_, np.integer),  # The statement draws 0 and 1.
    ),
    may_call=["jbpe.pairs.combine"],
    examples=[(list(mask),) for mask in product([0, 1], repeat=4)]
    + [([1] * 21,), ([1, 1, 1, 0, 1],)],
    cases=lambda rng: ((rng.choices([0, 1], [1, 4], k=21),) for _ in range(12)),
    long=[([1] * LENGTH,), ([0] + [1] * (LENGTH - 1),)],
    why="The scan and the shift give each position the table of all that lies to its left, at a "
    "depth that grows by two when the text doubles.",
    hints=[
        "A candidate is the table (1, 0), and any other position is (0, 0). Which array holds all "
        "the first entries? And all the second entries?",
        "`lax.associative_scan(combine, (entries_0, entries_1))` returns two arrays. The text "
        "starts with the flag at 0, so which of them do you want?",
        "Scan `(is_cand, jnp.zeros_like(is_cand))`, take the first array, and shift it right.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.at_each(
            "A position is skipped just when the one on its left is a candidate that is not skipped. "
            "At index {0}, yours is {2}.",
            skip_mask,
        ),
    ],
    mistakes=[
        Mistake(
            "inclusive for exclusive",
            "These are the flags going out. The skip mask is the flags coming in, one place "
            "further right.",
            edit=("_shift_right(merges)[:-1]", "merges"),
        ),
        Mistake(
            "every neighbour suppressed",
            "A candidate that was skipped takes nothing, so the position after it is free.",
            shift_right,
        ),
        Mistake(
            "combine reversed",
            "The scan passes the left stretch first. Does your `combine` pass its own check?",
            edit=("first: Step, then: Step", "then: Step, first: Step"),
        ),
        Mistake(
            "wrong starting flag",
            "These are the flags for a text that starts with the flag at 1, and it starts at 0. "
            "Entry 0 of a table is the one for 0 coming in.",
            edit=("merges, _ =", "_, merges ="),
        ),
        Mistake(
            "wrapping around",
            "`jnp.roll` brings the last flag to the front, where the flag should be 0.",
            edit=("_shift_right(merges)[:-1]", "jnp.roll(merges, 1)"),
        ),
        Mistake(
            "only candidates marked",
            "The mask is the flag coming in, whether or not the position is a candidate.",
            edit=("_shift_right(merges)[:-1]", "is_cand & ~merges"),
        ),
        Mistake(
            "the flag never cleared",
            "A position that is no candidate sends out 0 whatever comes in. So does a candidate "
            "when 1 comes in. What does that make the second array?",
            edit=("jnp.zeros_like(is_cand)", "~is_cand"),
        ),
        Mistake(SHORT_RUNS_ONLY, NO_DISTANCE, by_looking_back),
        KnownError(
            "not a tuple of two arrays",
            "The scan needs every position's table, as `(entries_0, entries_1)`. Both are arrays "
            "as long as `is_cand`.",
            lambda is_cand: lax.associative_scan(pairs.combine, (is_cand, False)),
            words=["tuple index out of range", "no attribute 'shape'"],
        ),
        KnownError(
            "tables that are not boolean",
            "The scan's function must return the dtypes that it is given, so both arrays have to "
            "be boolean. `jnp.zeros_like(is_cand)` is, and `jnp.zeros(len(is_cand))` is not.",
            lambda is_cand: lax.associative_scan(pairs.combine, (is_cand, jnp.zeros(len(is_cand)))),
            words=["same dtypes"],
        ),
        Mistake(STILL_A_LOOP, USE_THE_TREE, by_lax_scan),
        python_loop(USE_THE_TREE),
        Mistake("not jit-able", "No `if` may look at a flag.", skip_mask),
    ],
)

# %% statement [markdown]
# ## `compact`
#
# `keep` is the mask that the lesson calls `stays`. Move the tokens that it keeps to the front, in
# order, and fill the rest with `PAD_ID`. Use no loop. As a loop it would be:
#
# ```python
# out = [PAD_ID] * n
# destination = 0
# for i in range(n):
#     if keep[i]:
#         out[destination] = tokens[i]
#         destination += 1
# ```
#
# | | | | | | |
# |---|---|---|---|---|---|
# | `tokens` | 5 | 6 | 7 | 8 | 9 |
# | `keep` | 0 | 1 | 1 | 0 | 1 |
# | Result | 6 | 7 | 9 | PAD | PAD |


# %% solution
def compact(tokens, keep):
    """uint32[n], bool[n] -> uint32[n]"""
    ### BEGIN SOLUTION
    destinations = jnp.where(keep, jnp.cumsum(keep) - 1, len(tokens))
    return jnp.full_like(tokens, PAD_ID).at[destinations].set(tokens, mode="drop")
    ### END SOLUTION


# %% checker
def plain_compact(tokens: list[int], keep: list[int]) -> list[int]:
    return padded([token for token, kept in zip(tokens, keep, strict=True) if kept], len(tokens))


COMPACT = Exercise(
    points=2,
    reference=plain_compact,
    solution=pairs.compact,
    run=Traced(np.uint32, bool, loop="refused", returns=np.uint32),
    examples=[
        *(([5, 6, 7], list(keep)) for keep in product([1, 0], repeat=3)),
        ([PAD - 1, 0, PAD], [1, 1, 1]),
        ([7, 0, 7], [0, 1, 1]),
        ([1, 0, 7], [0, 0, 1]),
        ([5, 6, 7, 8, 9], [0, 1, 1, 0, 1]),
    ],
    cases=lambda rng: ((rng.sample(range(300), 12), rng.choices([0, 1], k=12)) for _ in range(12)),
    long=[(list(range(LENGTH)), [0] * few + [1] * (LENGTH - few)) for few in (1, LENGTH - 1)],
    why="A prefix sum tells each kept token where to go, so they can all move at once.",
    hints=[
        "For a kept token, how does `jnp.cumsum(keep)` compare with the index where it belongs?",
        'Which destination makes `mode="drop"` throw a token away? `jnp.where` can give it to '
        "every token that is not kept.",
        "Start from `jnp.full_like(tokens, PAD_ID)` and scatter `tokens` into it: the kept ones to "
        "`cumsum - 1`, the others to `len(tokens)`.",
    ],
    rules=[
        rules.SAME_LENGTH,
        rules.PADDING_LAST,
        rules.equal(
            "Before the padding stand the kept tokens, in their order. Yours has {0}.",
            lambda out, *given: (real(out), real(plain_compact(*given))),
        ),
    ],
    mistakes=[
        Mistake(
            "inclusive for exclusive",
            "`cumsum` counts the token itself. The first kept token belongs at index 0.",
            edit=(" - 1", ""),
        ),
        Mistake(
            "dropped tokens still written",
            "Send them past the end, to `len(tokens)`. Any index inside the array, -1 included, "
            "overwrites something. `PAD_ID` will not do either: as an int32 it overflows to -1.",
            edit=[
                ("len(tokens)", "jnp.cumsum(keep) - 1", "-1"),
                {
                    "len(tokens)": "jnp.cumsum(keep) - 1",
                    "set(tokens": "set(jnp.where(keep, tokens, PAD_ID)",
                },
            ],
        ),
        Mistake(
            "end not padded",
            "Scatter into an array that is full of `PAD_ID`. Zero is a real token.",
            edit=("jnp.full_like(tokens, PAD_ID)", "jnp.zeros_like(tokens)", "tokens"),
        ),
        Mistake(
            "gaps left open",
            "The padding belongs at the end, so the kept tokens have to move.",
            lambda tokens, keep: jnp.where(keep, tokens, PAD_ID),
        ),
        Mistake(
            "kept tokens sorted",
            "Sorting by value moves the padding to the end, but the kept tokens must stay in their "
            "order.",
            lambda tokens, keep: jnp.sort(jnp.where(keep, tokens, PAD_ID)),
        ),
        Mistake("not jit-able", "Scatter instead of selecting.", lambda tokens, keep: tokens[keep]),
        Mistake(
            STILL_A_LOOP,
            "`jnp.cumsum` gives all the destinations at once.",
            edit=("jnp.cumsum(keep)", "lax.scan(lambda n, kept: (n + kept, n + kept), 0, keep)[1]"),
        ),
        python_loop("`jnp.cumsum` gives all the destinations, and one scatter moves every token."),
    ],
)

# %% statement [markdown]
# ## `apply_merge`
#
# Put it all together, with no loop. `pair_id` is a pair packed as `left * vocab_size + right`.
# Replace that pair, from left to right, with the id `vocab_size + merge_id`. The result has the same
# length as `tokens`, with `PAD_ID` at the end. `tokens` has at least two items, and may end in
# padding already. Padding never merges, and every other id is below `vocab_size`.
#
# The lesson kept `merge_id` at 0, but the check also tries larger ones, which leave some ids free.
# With `pair_id = 77`, `merge_id = 2` and `vocab_size = 10`:
#
# | | | | | | | |
# |---|---|---|---|---|---|---|
# | `tokens` | 7 | 7 | 7 | 3 | 7 | PAD |
# | Result | 12 | 7 | 3 | 7 | PAD | PAD |
#
# You may use lesson 5's `pairs.make_pairs(tokens)`, `pairs.encode_pair_id(rows, vocab_size)`
# and `pairs.decode_pair_id(ids, vocab_size)`, which returns a row `[left, right]` for each id. If your own
# do not pass yet, you may also use `pairs.resolve_skip_mask` and `pairs.compact`.


# %% solution
def apply_merge(tokens, pair_id, merge_id, vocab_size):
    """uint32[n], and three uint32 numbers -> uint32[n]"""
    ### BEGIN SOLUTION
    is_cand = pairs.encode_pair_id(pairs.make_pairs(tokens), vocab_size) == pair_id
    does_merge = jnp.concatenate([is_cand & ~resolve_skip_mask(is_cand), jnp.array([False])])
    written = jnp.where(does_merge, vocab_size + merge_id, tokens)
    return compact(written, ~shift_right(does_merge))
    ### END SOLUTION


# %% checker
def plain_apply_merge(tokens: list[int], pair_id: int, merge_id: int, vocab_size: int) -> list[int]:
    merged = plain.merge(tokens, divmod(pair_id, vocab_size), vocab_size + merge_id)
    return padded(merged, len(tokens))


def merge_cases(rng: Random) -> Iterator[Inputs]:
    for _ in range(16):
        vocab_size = rng.choice([10, 256, 300])
        a, b = rng.sample(range(vocab_size), 2)
        tokens = padded(rng.choices([a, b], [3, 1], k=rng.randint(9, 14)), 14)
        yield tokens, a * vocab_size + rng.choice([a, b]), rng.randint(0, 3), vocab_size


def past_the_end(tokens: Ids, pair_id: int, merge_id: int, size: int, after: int = 0) -> Ids:
    merged = plain.merge([*tokens, after], divmod(pair_id, size), size + merge_id)
    return padded(merged if merged[-1] >= size else merged[:-1], len(tokens))


APPLY_MERGE = Exercise(
    points=3,
    reference=plain_apply_merge,
    solution=pairs.apply_merge,
    run=TracedOnRuns(*[np.uint32] * 4, loop="refused", returns=np.uint32),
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
        ([0, 2, 3, 1], 10, 0, 10),
        ([7, 7, 7, 3], 77, 0, 10),
        ([7, 7, 7, 7], 77, 0, 10),
        ([2, 9, 3, PAD], 29, 0, 10),  # in uint32, 3 * 10 + PAD wraps around to 29
        ([7] * 14, 77, 1, 10),
        ([0, 0, 0, PAD], 0, 0, 10),
        ([65_534, 65_533, 65_534, 65_534], 65_535**2 - 1, 0, 65_535),
        ([7, 7, 7, 3, 7, PAD], 77, 2, 10),
    ],
    cases=merge_cases,
    long=[([7] * LENGTH, 77, 0, 10), ([3] + [7] * (LENGTH - 1), 77, 0, 10)],
    why="Compare, scan, write, compact: four array steps of fixed shape, and no loop. This is the "
    "parallel merger. The last cell of this notebook gives it GPT-2's merges.",
    hints=[
        "Pack every pair, and compare with `pair_id`: those are the candidates. Which of them "
        "merge, given the skip mask? Which tokens disappear?",
        "There are n tokens but n - 1 pairs. Add a `False` to the end of the mask of merges, and "
        "it lines up with the tokens that receive the new id.",
        "Call that longer mask `does_merge`. Write `jnp.where(does_merge, vocab_size + merge_id, "
        "tokens)`, and compact it, keeping `~shift_right(does_merge)`.",
    ],
    rules=rules.padded_merging(lambda pair_id, k, size: {divmod(pair_id, size): size + k}),
    mistakes=[
        Mistake(
            "the naive mask",
            "Overlapping candidates both merged. Those in the skip mask must not.",
            edit=(" & ~resolve_skip_mask(is_cand)", ""),
        ),
        Mistake(
            "every neighbour suppressed",
            "A skipped candidate takes nothing. Use `resolve_skip_mask`, not a shift.",
            edit=("~resolve_skip_mask(is_cand)", "~_shift_right(is_cand)[:-1]"),
        ),
        Mistake(
            "wrong new id",
            "The new id is `vocab_size + merge_id`.",
            edit=(
                "as_ids(vocab_size) + as_ids(merge_id)",
                "merge_id",
                "vocab_size",
                "256",
                "256 + merge_id",
            ),
        ),
        Mistake(
            "the wrong token removed",
            "The token that goes is the one to the right of each merge, even if it is the very "
            "last.",
            edit=(
                "~_shift_right(merges)",
                "~jnp.append(merges, False)",
                "~_shift_right(merges).at[-1].set(False)",
            ),
        ),
        Mistake(
            "padding merged",
            "Packing a pair that holds `PAD_ID` overflows, and can land on a real pair's id. "
            "`pairs.encode_pair_id` guards against that.",
            edit=(
                "encode_pair_id(make_pairs(tokens), vocab_size)",
                "tokens[:-1] * vocab_size + tokens[1:]",
            ),
        ),
        mistake(
            "a pair past the end",
            "The last token has no right neighbour: neither the first token nor a 0.",
            past_the_end,
            lambda tokens, *rest: past_the_end(tokens, *rest, tokens[0]),
        ),
        Mistake(
            "right token left behind",
            "Each merge must remove the token after it. Finish with `compact`.",
            edit=(
                "compact(written, ~_shift_right(merges))",
                "written",
                "jnp.where(_shift_right(merges), PAD_ID, written)",
            ),
        ),
        Mistake(
            "not jit-able",
            "Finish with `compact`, which keeps the length.",
            edit=("compact(written, ~_shift_right(merges))", "written[~_shift_right(merges)]"),
        ),
        Mistake(
            STILL_A_LOOP,
            "Use your parallel `resolve_skip_mask`.",
            edit=(
                "~resolve_skip_mask(is_cand)",
                "~lax.scan(lambda flag, cand: (cand & ~flag, flag), False, is_cand)[1]",
            ),
        ),
        Mistake(
            SHORT_RUNS_ONLY,
            NO_DISTANCE,
            edit=(
                " & ~resolve_skip_mask(is_cand)",
                "\n    for _ in range(20): merges = is_cand & ~_shift_right(merges)[:-1]",
            ),
        ),
        KnownError(
            "a mask one item short",
            "Two arrays here differ in length. There are n tokens but n - 1 pairs, so a mask over "
            "the pairs needs one more item to line up with the tokens.",
            lambda tokens, pair_id, *_: jnp.where(tokens[1:] == pair_id, 0, tokens),
            words=["shapes for broadcasting"],
        ),
        python_loop("Each of the four steps works on whole arrays."),
    ],
)

# %% practice [markdown]
# ## Practice
#
# What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `running_names`
#
# The pair is `a a`, and the text is `aaaaabaaa`. On paper, write down its eight positions, and the
# table of each. Then find each position's running table: that of everything up to and including it.
#
# Put the eight names in place of the `...`, in the form `["set", "keep", "flip", "clear"]`.
#
# | Name | clear | flip | keep | set |
# |---|---|---|---|---|
# | Flag out if 0 comes in | 0 | 1 | 0 | 1 |
# | Flag out if 1 comes in | 0 | 0 | 1 | 1 |

# %% solution
### BEGIN SOLUTION
running_names = ["flip", "keep", "flip", "keep", "clear", "clear", "set", "clear"]
### END SOLUTION

# %% checker
RUNNING = ["flip", "keep", "flip", "keep", "clear", "clear", "set", "clear"]

RUNNING_NAMES = Exercise(
    points=0,
    reference=RUNNING,
    why="Until the first clear, the result depends on the flag that comes in. After it, every "
    "running table is clear or set: the past has been forgotten.",
    hints=[
        "The candidates are `1 1 1 1 0 0 1 1`. A candidate flips the flag, and any other position "
        "clears it.",
        "Go along the positions twice: once starting with the flag 0, and once with the flag 1. "
        "After each position, the two flags are the entries of its running table.",
        "The first three are flip, keep, flip.",
    ],
    mistakes=[
        Mistake(
            "tables not composed",
            "These are the tables of the single positions. Compose each with all before it.",
            ["flip"] * 4 + ["clear"] * 2 + ["flip"] * 2,
        ),
        Mistake(
            "composed in the wrong order",
            "The left stretch comes first, and clear and then flip is not flip and then clear.",
            [*RUNNING[:6], "clear", "clear"],
        ),
        Mistake(
            "only entry 0 followed",
            "Flip and set agree when 0 comes in, and so do keep and clear. Send a 1 in as well.",
            ["set", "clear", "set", "clear", *RUNNING[4:]],
            [*RUNNING[:6], "flip", "keep"],
            ["flip", "clear", "flip", "clear", "clear", "clear", "flip", "clear"],
        ),
        Mistake(
            "exclusive for inclusive",
            "A running table includes its own position, so the first is that position's table.",
            ["keep", *RUNNING[:-1]],
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `make_merge_k`
#
# This function should make merge number `k`, counted from 0: the pair `(left, right)` becomes the id
# `256 + k`. The tokens may hold any byte, any id that an earlier merge made, and padding at the end.
#
# Its author knew not to pack with 256 every time, and it is nearly always right. Find tokens on which
# it is wrong, see why, and fix the function in its cell.


# %% solution
### BEGIN SOLUTION
def make_merge_k(tokens, left, right, k):
    """uint32[n], and three uint32 numbers -> uint32[n]"""
    vocab_size = 256 + k
    return pairs.apply_merge(tokens, left * vocab_size + right, 0, vocab_size)


### END SOLUTION


# %% checker
def plain_make_merge_k(tokens: Ids, left: int, right: int, k: int) -> Ids:
    wanted, radix = left * (256 + k) + right, 256 + k
    return merge_packed(tokens, *divmod(wanted, radix), k + 256, radix)


def colliding_pairs(rng: Random) -> Iterator[Inputs]:
    """Each text holds two pairs that collide when packed with too small a number."""
    for _ in range(12):
        k, left = rng.choice([rng.randint(1, 9), rng.randint(10, 5000)]), rng.randrange(255)
        radix = rng.choice([256, 255 + k])
        right = rng.randrange(radix, 256 + k)
        both = rng.sample([(left, right), divmod(left * radix + right, radix)], 2)
        if max(map(max, both)) < 256 + k:
            yield [*both[0], *both[1], PAD], *rng.choice(both), k


MAKE_MERGE_K = Exercise(
    points=0,
    reference=plain_make_merge_k,
    broken='''\
def make_merge_k(tokens, left, right, k):
    """uint32[n], and three uint32 numbers -> uint32[n]"""
    newest = 255 + k
    return pairs.apply_merge(tokens, left * newest + right, 1, newest)''',
    run=Traced(*[np.uint32] * 4),
    may_call=["jbpe.pairs"],
    examples=[
        ([1, 1, 1, 2, PAD], 1, 1, 0),
        ([1, 2, 256, 1, 2], 1, 2, 1),
        ([1, 256, 2, 0, PAD], 1, 256, 1),
        ([1, 256, 2, 0, PAD], 2, 0, 1),
        ([0, 2000, 1, 1000, PAD], 0, 2000, 3000),
    ],
    cases=colliding_pairs,
    long=[([1] * LENGTH, 1, 1, 0)],
    why="Before merge `k` the ids go up to `255 + k`, so `256 + k` is the smallest number that "
    "keeps every pair apart. It is the new id too.",
    hints=[
        "What is the largest id that `tokens` can hold before merge `k`?",
        "Pack `(1, 256)` and `(2, 0)` as this function does when `k` is 1.",
        "Pack with `256 + k`, and pass that as `vocab_size`. What must `merge_id` then be?",
    ],
    rules=rules.padded_merging(lambda left, right, k: {(left, right): 256 + k}),
    mistakes=[
        Mistake(
            "pair ids that collide",
            "Packing keeps pairs apart only if every id is below the number that it multiplies by.",
            edit=("(256 + k) + right, 256 + k", "256 + right, 256", "(255 + k) + right, 255 + k"),
        ),
        Mistake(
            "packed in two different ways",
            "`apply_merge` packs the text's pairs with `vocab_size`. Pack yours with the same.",
            edit=[("(256 + k)", "256"), ("right, 256 + k", "right, 256")],
        ),
        Mistake(
            "k added twice",
            "The id written is `vocab_size + merge_id`, and your `vocab_size` already counts `k`.",
            edit=("k + 256", "2 * k + 256"),
        ),
        PYTHON_IF,
    ],
)

# %% statement [markdown]
# ## Break: `bracket_trap`
#
# Do we really need tables? Here is the loop's own step, given directly to the lesson's `tree_scan`.
# It is meant to give the flag that goes *out* of each position.
#
# ```python
# def step(flag, cand):
#     return int(cand and not flag)
#
#
# is_cand = [1, 1, 1, 1, 1, 1]
# print(tree_scan(step, is_cand))
# print(finger_scan(step, is_cand))
# ```
#
# `finger_scan` is the plain loop, which goes from left to right as your finger would. Both scans are
# in the set-up cell, so you can run this in a new cell. They agree on that list. Find
# one on which they disagree. It must **start with a 1**, and hold up to 100 0s and 1s. The shortest
# such lists have six.

# %% reference
### BEGIN SOLUTION
bracket_trap = [1, 0, 0, 1, 1, 1]
### END SOLUTION


# %% checker
def judge_trap(is_cand: Any) -> None:
    if not isinstance(is_cand, tuple) or not 0 < len(is_cand) <= 100 or set(is_cand) - {0, 1}:
        raise Flaw("Give a list of up to 100 0s and 1s, such as `[1, 0, 1]`.")
    if not is_cand[0]:
        raise Flaw("Your list starts with a 0.", "no 1 at the start")
    flags = tree_scan(lambda flag, cand: int(cand and not flag), is_cand)
    if flags == skip_mask([*is_cand, 0])[1:]:
        raise Flaw(f"The tree and the loop agree on this list. Both give `{flags}`.")


BRACKET_TRAP = Exercise(
    points=0,
    reference=bracket_trap,
    judge=judge_trap,
    why="The step is not associative. It combines `1 1` into 0, as if the two cleared the flag, when "
    "they keep it. One flag cannot tell those apart, and a table can.",
    hints=[
        "The tree first combines positions 0 and 1, 2 and 3, and so on. What does `1 1` become? And "
        "`0 0`?",
        "`1 1` and `0 0` treat a flag of 0 alike. What do they do to a flag of 1?",
        "Have a flag of 1 come out of position 3, and make positions 4 and 5 candidates.",
    ],
    mistakes=[
        Mistake(
            "no 1 at the start",
            "`0 1 1 1` does break it. Can you move that trouble further along?",
            [0, 1, 1, 1],
        )
    ],
)

# %% statement [markdown]
# ## Explain: `why_no_waiting`

# %% solution
### BEGIN SOLUTION
why_no_waiting = r"""
All that a stretch needs from its left is the flag, which is 0 or 1. So it can work out its result
for both, as a table, before it knows which will come.

Two neighbouring tables compose into one without any flag being known. Composing is associative, so
we may compose neighbours all over the text in the same round, and each such round halves the list.

It need not be faster. A small depth helps only if there are enough cores to do a whole round at
once. A laptop has few, and the tree does about twice the work of the loop.
"""
### END SOLUTION

# %% checker
WHY_NO_WAITING = Written(
    question='A classmate says: "Whether a position merges can depend on a letter any '
    'distance to its left, so a merge has to go one position at a time." In a few sentences, '
    "say how the scan avoids that. Must it then be faster than the loop on a laptop?",
    rubric=[
        "All that a stretch needs from its left is one flag, so it can work out its result "
        "for both values in advance: its table.",
        "Tables compose without any flag being known, and composing is associative. So many "
        "tables can be composed in one round, and the depth is small.",
        "It need not be faster. The tree does about twice the work, and its small depth helps "
        "only where there are many cores.",
    ],
    hints=[
        "What did your friend do while waiting for your flag?",
        "Which property of `compose` let us move the parentheses? What did the tree cost?",
    ],
)

# %% statement [markdown]
# ## With no loop: `parallel_best_pair`
#
# Write lesson 6's `best_pair` again, with no loop in its trace. Return the most common id and its
# count. A tie goes to the smaller id, and padding never wins. If there is only padding, return
# `PAD_ID` and 0.
#
# ```text
# pair_ids   9 4 9 7 9 4 PAD     target   9   3
# ```
#
# You sorted the ids, and a loop measured each run so far. What must a position know, to find that
# length by itself? Fill in the two empty rows on paper.
#
# | Position | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | Sorted ids | 4 | 4 | 7 | 9 | 9 | 9 |
# | Does a run start here? | | | | | | |
# | Where did my run start? | | | | | | |
# | Length of my run so far | 1 | 2 | 1 | 1 | 2 | 3 |
#
# One of those rows is a scan. Addition is not the only associative function that you know:
# `jnp.maximum` compares two arrays item by item.


# %% solution
def parallel_best_pair(pair_ids):
    """uint32[m] -> (one uint32, one int32)"""
    ### BEGIN SOLUTION
    ids, positions = jnp.sort(pair_ids), jnp.arange(len(pair_ids))
    is_start = jnp.append(True, ids[1:] != ids[:-1])
    run_start = lax.associative_scan(jnp.maximum, jnp.where(is_start, positions, 0))
    lengths = jnp.where(ids == PAD_ID, 0, positions - run_start + 1)
    return ids[jnp.argmax(lengths)], jnp.max(lengths)
    ### END SOLUTION


# %% checker
def plain_best_pair(pair_ids: Ids) -> tuple[int, int]:
    ids = sorted(pair_ids)
    best, count, run_start = PAD, 0, 0
    for i in range(len(ids)):
        if i > 0 and ids[i] != ids[i - 1]:
            run_start = i
        length = i - run_start + 1
        if length > count and ids[i] != PAD:
            best, count = ids[i], length
    return best, count


def padded_pair_ids(rng: Random) -> Iterator[Inputs]:
    for _ in range(16):
        ids = rng.choices(rng.sample(range(70_000), 4), k=rng.randint(3, 14))
        yield (padded(ids, 14),)


FIND_THE_START = "A position can subtract where its run started from where it is."

PARALLEL_BEST_PAIR = Exercise(
    points=0,
    reference=plain_best_pair,
    run=Traced(np.uint32, loop="refused"),
    examples=[
        ([9, 4, 9, 7, 9, 4, PAD],),
        ([9, 4, 9, 4, 2, 3, 5],),
        ([0, 5, 0, 5, 0, 7, 8],),
        ([7, 6, 5, 4, 3, 2, 1],),
        (padded([5, 3, 5], 7),),
        (padded([PAD - 1, 3, PAD - 1], 7),),
        (padded([], 7),),
        ([5] * 7,),
    ],
    cases=padded_pair_ids,
    long=[([3] + [7] * (LENGTH - 1),)],
    parts=["best", "count"],
    why="The latest start is a running maximum, and `maximum` is associative. JAX calls that scan "
    "`lax.cummax`. With it, nothing in a merge goes one position at a time.",
    hints=[
        "The two rows are `1 0 1 1 0 0` and `0 0 2 3 3 3`. How does the last row follow from the "
        "second of them, and the positions?",
        "Write each start's position where it starts, and 0 elsewhere: `0 0 2 3 0 0`. Which scan "
        "turns that into `0 0 2 3 3 3`?",
        "It is a running maximum: `lax.associative_scan(jnp.maximum, ...)`. The positions are "
        "`jnp.arange(len(pair_ids))`. Give padding a length of 0, and finish with `jnp.argmax`.",
    ],
    rules=rules.BEST_PAIR,
    mistakes=[
        Mistake(
            "padding wins",
            "Padding makes a run too. Give its positions a length of 0.",
            edit=(" and ids[i] != PAD", ""),
        ),
        Mistake(
            "a count that is one too small",
            "At the start of a run, the position minus the start is 0, and the length is 1.",
            edit=("return best, count", "return best, max(count - 1, 0)"),
        ),
        Mistake(
            "tie given to the larger id",
            "After sorting, the smaller id comes first, and `jnp.argmax` takes the first.",
            edit=("length > count", "length >= count"),
        ),
        Mistake(
            "not sorted",
            "Equal ids form one run only after `jnp.sort`.",
            edit=("sorted(pair_ids)", "pair_ids"),
        ),
        Mistake(
            "starts added up",
            "A run began at the latest start. That is the largest so far, and not the sum.",
            edit=("run_start = i", "run_start += i"),
        ),
        Mistake(
            "a count that never starts again",
            "Each new id starts a run of length 1. Yours counts on from the runs before it.",
            edit=("run_start = i", "run_start += 1", "pass"),
        ),
        Mistake(
            STILL_A_LOOP,
            f"`lax.scan` is a loop, and `jnp.searchsorted` has one inside. {FIND_THE_START}",
            pairs.best_pair_by_scan,
        ),
        python_loop(FIND_THE_START),
        PYTHON_IF,
    ],
)

# %% [markdown]
# ## Watch your own code run
#
# This part is not graded. The tree below is built with your `combine`. Try swapping `first` and
# `then` in it, and see where the flags first go wrong. (Swap them back afterwards.)

# %%
# Try it
from jbpe.viz import ScanExplorer

ScanExplorer("baaaaabaa", pair=("a", "a"), combine=combine)

# %% [markdown]
# ## Your merger is GPT-2's tokenizer
#
# This part is not graded. GPT-2's tokenizer is byte-level BPE, as in lesson 4, with 50,000 merges.
# `replay` applies them all to one chunk, in order, with **your** `apply_merge`.
#
# The helper `chunk_by_chunk` cuts the text into chunks by GPT-2's rule, pads each, and calls `replay`.
# It shows your tokens beside those of tiktoken, OpenAI's own library. The first run downloads
# GPT-2's merges, a few megabytes.
#
# Put in a text of your own, in any language. Can you find one on which the two differ?

# %%
# Try it
import jax

from jbpe.course.lessons.l07_the_parallel_merge.gpt2 import chunk_by_chunk


@jax.jit
def replay(tokens, pair_ids, new_ids):
    def step(tokens, merge):
        pair_id, new_id = merge
        return apply_merge(tokens, pair_id, jnp.uint32(0), new_id), None

    return lax.scan(step, tokens, (pair_ids, new_ids))[0]


chunk_by_chunk("I wrote this tokenizer myself. Hooooray!!!!!!! 🦉", replay)

# %% [markdown]
# Next: [lesson 8, {{title 8}}](../notebooks/08_one_jitted_tokenizer.ipynb).
