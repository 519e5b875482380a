"""From the naive mask to the skip mask."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from random import Random
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe import pairs
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake
from jbpe.course.lessons.traced import MASK_AS_BOOL, STILL_A_LOOP, UNROLLED, Traced, mistake, zeros

Table = tuple[int, int]
Tables = tuple[Sequence[int], Sequence[int]]

NAMES: dict[Table, str] = {(0, 0): "clear", (1, 0): "flip", (0, 1): "keep", (1, 1): "set"}


def skip_mask(is_cand: Sequence[int]) -> list[int]:
    flags = [0]
    for cand in is_cand:
        flags.append(int(cand and not flags[-1]))
    return flags[:-1]


def shift_right(mask: Array) -> Array:
    return jnp.pad(mask, (1, 0))[:-1]


# breaking_text


def judge_breaking_text(text: Any, k: int) -> None:
    if not isinstance(text, str) or len(text) > 1000:
        raise Flaw("The result should be a string of up to 1,000 letters.")
    is_cand = [text[i : i + 2] == "aa" for i in range(len(text) - 1)]
    skip = skip_mask(is_cand)
    for i, cand in enumerate(is_cand):
        if cand and skip_mask(is_cand[max(0, i - k) : i + 1])[-1] != skip[i]:
            return
    raise Flaw(
        f"With k = {k}, looking back gets every merge in this text right.",
        "run too short" if "aaa" in text or set(text) == {"a"} else "no overlap",
    )


BREAKING_TEXT = Exercise(
    name="breaking_text",
    points=1,
    reference=lambda k: "a" * (k + 3),
    judge=judge_breaking_text,
    examples=[(0,), (1,), (2,), (3,)],
    cases=lambda rng: ((k,) for k in rng.sample(range(4, 61), 8)),
    why="Deep inside a run, every position sees the same k candidates, so they all decide alike. "
    "But they ought to take turns.",
    hints=[
        "Which texts have candidates that overlap? Try some with `merges_looking_back`.",
        "The mask goes wrong once a position cannot see back to where its run began.",
        "Return a run of `a`s that grows with `k`. It takes 3 when `k` is 0, and 4 when it is 1.",
    ],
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


# combine


def compose_all(first: Tables, then: Tables) -> tuple[list[bool], ...]:
    return tuple([bool(then[flag][i]) for i, flag in enumerate(flags)] for flags in first)


def run_combine(answer: Callable[..., Any], first: Tables, then: Tables) -> Any:
    """Call the answer under jit. If it is wrong, see whether it is at least associative."""

    def joined(first: Any, then: Any) -> Any:
        return jax.jit(answer)(tuple(np.array(first, bool)), tuple(np.array(then, bool)))

    @cache
    def join(first: Table, then: Table) -> Any:
        return tuple(np.ravel(joined(np.c_[list(first)], np.c_[list(then)])).astype(int).tolist())

    output = joined(first, then)
    if np.shape(output) == np.shape(first) and not np.array_equal(output, compose_all(first, then)):
        for f, g, h in product(NAMES, repeat=3):
            left, right = join(join(f, g), h), join(f, join(g, h))
            if left != right:
                a, b, c = NAMES[f], NAMES[g], NAMES[h]
                raise Flaw(
                    f"This input should give `{compose_all(first, then)}`, and yours gives "
                    f"`{tuple(np.array(output, bool).tolist())}`. The brackets matter, too: "
                    f"({a}, {b}), {c} gives `{left}`, but {a}, ({b}, {c}) gives `{right}`.",
                    "not associative",
                )
    return output


def random_tables(rng: Random) -> Iterator[Inputs]:
    def tables() -> Tables:
        return rng.choices([0, 1], k=6), rng.choices([0, 1], k=6)

    return ((tables(), tables()) for _ in range(8))


COMBINE = Exercise(
    name="combine",
    points=2,
    reference=compose_all,
    run=run_combine,
    jit=True,
    examples=[(([a], [b]), ([c], [d])) for a, b, c, d in product([0, 1], repeat=4)],
    cases=random_tables,
    why="Whatever `first` sends out chooses which entry of `then` applies. That is composing two "
    "functions, which is always associative.",
    hints=[
        "If 0 comes in, which array holds the flag that `first` passes on to `then`?",
        "`x if flag else y`, for whole arrays, is `jnp.where(flag, x, y)`.",
        "Entry 0 of the result is `jnp.where(first[0], then[1], then[0])`. Entry 1 is its twin.",
    ],
    mistakes=[
        Mistake(
            "combine reversed",
            "The flag goes through `first` and then through `then`, so `first` does the choosing.",
            lambda first, then: pairs.combine(then, first),
        ),
        Mistake(
            "choices swapped",
            "In `jnp.where`, the choice for true comes first, and that is `then[1]`.",
            lambda first, then: pairs.combine(first, then[::-1]),
        ),
        Mistake(
            "not associative",
            "Each entry of `first` chooses `then[1]` where it is true and `then[0]` where it is "
            "false.",
            lambda first, then: (then[0] & ~first[0], then[1] & ~first[1]),
        ),
        Mistake(
            "entries joined side by side",
            "Entry 0 of `first` may lead to either entry of `then`. Let it choose between them.",
            lambda first, then: (first[0] & then[0], first[1] & then[1]),
            lambda first, then: (first[0] ^ then[0], first[1] ^ then[1]),
        ),
        Mistake(
            "not jit-able",
            "An array of flags cannot pick from a tuple or steer an `if`. Use `jnp.where`.",
            lambda first, then: (then[first[0]], then[first[1]]),
            lambda first, then: tuple(then[1] if flag else then[0] for flag in first),
        ),
    ],
)


# resolve_skip_mask


def scanned(is_cand: Array, combine: Callable[..., Any] = pairs.combine) -> pairs.Step:
    return lax.associative_scan(combine, (is_cand, jnp.zeros_like(is_cand)))


def by_lax_scan(is_cand: Array) -> Array:
    return lax.scan(lambda flag, cand: (cand & ~flag, flag), jnp.bool_(False), is_cand)[1]


def by_python_loop(is_cand: Array) -> Array:
    flags = [jnp.array(False)]
    for cand in is_cand:
        flags.append(cand & ~flags[-1])
    return jnp.stack(flags[:-1])


def flipping_only(is_cand: Sequence[int]) -> list[int]:
    """The skip mask if a position that is no candidate keeps the flag."""
    return [sum(is_cand[:i]) % 2 for i in range(len(is_cand))]


USE_THE_TREE = "Turn each position into a table, and let `lax.associative_scan` join them."
NOT_TABLES = Mistake(
    "not a tuple of two arrays",
    "The scan needs every position's table, as `(entries_0, entries_1)`. Both are arrays as long "
    "as `is_cand`.",
    lambda is_cand: lax.associative_scan(pairs.combine, (is_cand, False)),
)
NOT_BOOLEAN = Mistake(
    "tables that are not boolean",
    "The scan's joins must return the dtypes that they are given, so both arrays have to be "
    "boolean. `jnp.zeros_like(is_cand)` is, and `jnp.zeros(len(is_cand))` is not.",
    lambda is_cand: lax.associative_scan(pairs.combine, (is_cand, jnp.zeros(len(is_cand)))),
)

RESOLVE_SKIP_MASK = Exercise(
    name="resolve_skip_mask",
    points=3,
    reference=skip_mask,
    run=Traced(
        bool,
        sized=zeros,
        loop="refused",
        errors={
            "tuple index out of range": NOT_TABLES,
            "no attribute 'shape'": NOT_TABLES,
            "same dtypes": NOT_BOOLEAN,
        },
    ),
    jit=True,
    may_call=["jbpe.pairs.combine"],
    examples=[(list(mask),) for mask in product([0, 1], repeat=4)] + [([1] * 21,)],
    cases=lambda rng: ((rng.choices([0, 1], [1, 4], k=21),) for _ in range(12)),
    why="The scan and the shift give each position the table of all that lies to its left, in a "
    "number of rounds that grows by two when the text doubles.",
    hints=[
        "A candidate is the table (1, 0), and any other position is (0, 0). Which array holds all "
        "the first entries? And all the second entries?",
        "`lax.associative_scan(combine, (entries_0, entries_1))` returns two arrays. The text "
        "starts with the flag at 0, so which of them do you want?",
        "Scan `(is_cand, jnp.zeros_like(is_cand))`, take the first array, and shift it right.",
    ],
    mistakes=[
        Mistake(
            "inclusive for exclusive",
            "These are the flags going out. The skip mask is the flags coming in: shift right.",
            lambda is_cand: scanned(is_cand)[0],
        ),
        Mistake(
            "every neighbour suppressed",
            "A candidate that was skipped takes nothing, so the position after it is free.",
            shift_right,
        ),
        Mistake(
            "combine reversed",
            "The scan passes the left stretch first. Does your `combine` pass its own check?",
            lambda mask: shift_right(scanned(mask, lambda a, b: pairs.combine(b, a))[0]),
        ),
        Mistake(
            "wrong starting flag",
            "The text starts with the flag at 0, so take entry 0 of the scanned tables.",
            lambda is_cand: shift_right(scanned(is_cand)[1]),
        ),
        Mistake(
            "wrapping round",
            "`jnp.roll` brings the last flag round to the front, which should always be free.",
            lambda is_cand: jnp.roll(scanned(is_cand)[0], 1),
        ),
        Mistake(
            "only candidates marked",
            "The mask is the flag coming in, whether or not the position is a candidate.",
            lambda is_cand: is_cand & ~scanned(is_cand)[0],
        ),
        mistake(
            "the flag never cleared",
            "A position that is no candidate sends out 0 whatever comes in. So does a candidate "
            "when 1 comes in. What does that make the second array?",
            flipping_only,
        ),
        NOT_TABLES,
        NOT_BOOLEAN,
        Mistake(STILL_A_LOOP, USE_THE_TREE, by_lax_scan),
        Mistake(UNROLLED, USE_THE_TREE, by_python_loop),
        MASK_AS_BOOL,
        Mistake("not jit-able", "No `if` may look at a flag.", lambda mask: skip_mask(list(mask))),
    ],
)
