"""The exercises of lesson 6: write for jit, carry values through a scan, and compile seldom."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from jbpe.constants import PAD_ID
from jbpe.course.exercise import Exercise, Inputs, Lesson, Mistake
from jbpe.course.lessons.traced import (
    CARRY_CHANGES,
    MASK_AS_BOOL,
    NO_SCAN,
    PAD,
    PYTHON_IF,
    Ids,
    Traced,
    mistake,
    padded,
    python_loop,
    real,
    zeros,
)

OPEN, CLOSE = b"()"


def id_arrays(rng: Random) -> Iterator[Inputs]:
    """Few different ids, so that they repeat and tie. Some are too large for int32."""
    for length in [*range(2, 17), *[16] * 5]:
        ids = [0, *rng.sample(range(1, 300), 3), rng.randrange(2**31, PAD)]
        yield (padded(rng.choices(rng.sample(ids, rng.randint(2, 4)), k=length), 16),)


ONE_RESULT = Mistake(
    "a step with one result",
    "A step returns two things: the next carry, and then the output, which may be `None`.",
    lambda ids: lax.scan(lambda carry, item: carry, 0, ids),  # type: ignore[arg-type, return-value]
)
SCAN_ERRORS = {"output must be a pair": ONE_RESULT}

AGAINST_THE_RULES = [
    ONE_RESULT,
    PYTHON_IF,
    MASK_AS_BOOL,
    CARRY_CHANGES,
    python_loop("Make the loop's body a function `step(carry, x)`, and hand it to `lax.scan`."),
]


def no_scan(answer: Callable[..., Any]) -> Mistake:
    return Mistake(NO_SCAN, "This exercise is practice in `lax.scan`, so use it here.", answer)


# largest_id

LARGEST_ID = Exercise(
    name="largest_id",
    points=1,
    reference=lambda tokens: max(real(tokens), default=0),
    run=Traced(np.uint32, sized=zeros),
    jit=True,
    examples=[([4, 9, 2, 5],), ([4, 9, PAD, PAD],), ([PAD] * 4,)],
    cases=id_arrays,
    why="Overwriting the padding with a harmless value does the work of cutting it off, and no "
    "shape depends on the data.",
    hints=[
        "You may not remove the padding. What could you put in its place?",
        "Which value can never be larger than a real id?",
        "Use `jnp.where` to turn `PAD_ID` into 0, and take `jnp.max` of that.",
    ],
    mistakes=[
        mistake("padding wins", "`PAD_ID` is the largest uint32. Replace it first.", max),
        Mistake(
            "a mask of unknown size",
            "Replace the padding, and leave the length as it is.",
            lambda tokens: jnp.max(tokens[tokens != PAD_ID]),
        ),
        Mistake(
            "Python deciding on a traced value",
            "You need no `if` here, and Python's `max` hides one. Use `jnp.max`.",
            lambda tokens: max(jnp.where(tokens == PAD_ID, 0, tokens)),
        ),
        MASK_AS_BOOL,
        python_loop("`jnp.where` and `jnp.max` each work on the whole array."),
    ],
)


# bracket_depths


def depths(tokens: Ids, floor: float = 0) -> Ids:
    changes = [(token == OPEN) - (token == CLOSE) for token in tokens]
    return list(accumulate(changes, lambda d, change: int(max(d + change, floor)), initial=0))[1:]


def bracket_texts(rng: Random) -> Iterator[Inputs]:
    return ((rng.choices(b"(())ab", k=16),) for _ in range(16))


BRACKET_DEPTHS = Exercise(
    name="bracket_depths",
    points=2,
    reference=depths,
    run=Traced(np.uint32, sized=zeros, loop="needed", errors=SCAN_ERRORS),
    jit=True,
    examples=[(list(text),) for text in (b"(a)b", b"(())", b"a)(b")],
    cases=bracket_texts,
    why="The one variable that the loop kept between rounds became the carry, and what it "
    "appended became the output. Any loop of that form is a scan.",
    hints=[
        "Which variable does the loop keep from one round to the next? What does it append?",
        "`step(depth, token)` returns two things, the next carry and the output. Here they are "
        "the same number. Each `if` becomes a `jnp.where`.",
        "The second `if` is `depth = jnp.where((token == CLOSE) & (depth > 0), depth - 1, depth)`. "
        "Start the scan from `jnp.int32(0)`, and return the second thing that it gives you.",
    ],
    mistakes=[
        mistake(
            "output one step late",
            "Output the depth after this token, not the carry that came in.",
            lambda tokens: [0, *depths(tokens)[:-1]],
        ),
        mistake(
            "depth below zero",
            "A `)` with nothing to close leaves the depth at 0.",
            lambda tokens: depths(tokens, floor=-np.inf),
            lambda tokens: [depth % 2**32 for depth in depths(tokens, floor=-np.inf)],
        ),
        mistake(
            "the carry returned",
            "`lax.scan` gives the last carry and then the outputs. Return only the outputs.",
            lambda tokens: depths(tokens)[-1],
            lambda tokens: (depths(tokens)[-1], depths(tokens)),
        ),
        *AGAINST_THE_RULES,
        no_scan(lambda tokens: jnp.cumsum(tokens == OPEN) - jnp.cumsum(tokens == CLOSE)),
    ],
)


# run_lengths


def run_lengths(ids: Ids) -> Ids:
    return [length for _, run in groupby(ids) for length, _ in enumerate(run, 1)]


def runs_of(wanted: int, ids: Ids) -> Ids:
    """What comes out when `previous` stays `wanted` for ever."""
    return list(accumulate(ids, lambda run, i: run + 1 if i == wanted else 1, initial=0))[1:]


def run_arrays(rng: Random) -> Iterator[Inputs]:
    for (ids,) in id_arrays(rng):
        yield (rng.choice([ids, sorted(ids)]),)


RUN_LENGTHS = Exercise(
    name="run_lengths",
    points=3,
    reference=run_lengths,
    run=Traced(np.uint32, sized=zeros, loop="needed", errors=SCAN_ERRORS),
    jit=True,
    examples=[([4, 4, 4, 7],), ([0, 0, 5, 0],), ([4, 7, 4, 4],), ([4, 4, PAD, PAD],), ([PAD] * 4,)],
    cases=run_arrays,
    why="A step sees one id, so all that it needs from the past travels in the carry: the id "
    "before, and how long its run has lasted.",
    hints=[
        "To know whether a run goes on, and how long it then is, which two things must a step "
        "be told?",
        "Carry the tuple `(previous, run)`. If the run starts at 0, the first id gets 1 whatever "
        "`previous` starts as.",
        "In the step: `run = jnp.where(x == previous, run + 1, 1)`, then `return (x, run), run`. "
        "Start from `(jnp.uint32(0), jnp.int32(0))`.",
    ],
    mistakes=[
        mistake(
            "counting from zero",
            "The first id of a run already makes a run of length 1.",
            lambda ids: [length - 1 for length in run_lengths(ids)],
            lambda ids: [length - 1 for length in run_lengths([0, *ids])[1:]],
            lambda ids: [length - 1 for length in run_lengths([PAD, *ids])[1:]],
            lambda ids: [length - 1 for length in run_lengths(ids[:1] + ids)[1:]],
        ),
        mistake(
            "first run one too long",
            "Before the first id nothing has been seen, so the carried length starts at 0.",
            lambda ids: run_lengths(ids[:1] + ids)[1:],
            lambda ids: run_lengths([0, *ids])[1:],
            lambda ids: run_lengths([PAD, *ids])[1:],
        ),
        mistake(
            "previous id never updated",
            "The carry that you return must hold this id, which is the next step's `previous`.",
            lambda ids: runs_of(0, ids),
            lambda ids: runs_of(PAD, ids),
            lambda ids: runs_of(ids[0], ids),
        ),
        mistake(
            "output one step late",
            "Output the length that counts this id, not the one that came in.",
            lambda ids: [0, *run_lengths(ids)[:-1]],
        ),
        mistake(
            "the carry returned",
            "Of the two things that `lax.scan` gives, the lengths are the second.",
            lambda ids: (ids[-1], run_lengths(ids)[-1]),
            lambda ids: ((ids[-1], run_lengths(ids)[-1]), run_lengths(ids)),
        ),
        *AGAINST_THE_RULES,
        no_scan(jnp.cumsum),
    ],
)


# best_pair


def best_of(runs: list[tuple[int, int]]) -> tuple[int, int]:
    """The first of the longest runs, each given as (id, length)."""
    return max(runs, key=lambda run: run[1], default=(PAD, 0))


def sorted_runs(ids: Ids) -> list[tuple[int, int]]:
    return sorted(Counter(ids).items())


def best_pair(pair_ids: Ids) -> tuple[int, int]:
    return best_of(sorted_runs(real(pair_ids)))


BEST_PAIR = Exercise(
    name="best_pair",
    points=3,
    reference=best_pair,
    run=Traced(np.uint32, sized=zeros, errors=SCAN_ERRORS),
    jit=True,
    examples=[
        ([9, 4, 9, 2],),
        ([9, 4, 9, 4],),
        ([0, 3, 0, 5],),
        ([7, 7, 7, 7],),
        ([5, PAD, PAD, PAD],),
        ([PAD] * 4,),
    ],
    cases=id_arrays,
    why="Sorting turns counts into run lengths. It also puts smaller ids first, so keeping the "
    "first of the longest runs is the tie rule.",
    hints=[
        "After `jnp.sort`, what do the counts look like? Which of two tied ids comes first?",
        "Either carry the best id and its count as well as `previous` and `run`, or call your "
        "`run_lengths` and look for the first largest number. Padding must not compete.",
        "With a scan, after updating `run`: `wins = (run > best_count) & (x != PAD_ID)`, and two "
        "`jnp.where` calls update the best. It starts as `jnp.uint32(PAD_ID)` with count 0.",
    ],
    mistakes=[
        mistake(
            "last run missed",
            "No later id ends the last run. Compare with the best at every step, and not only "
            "when the id changes.",
            lambda ids: best_of(sorted_runs(ids)[:-1]),
        ),
        mistake(
            ">= on ties",
            "With `>=` a later run of the same length takes over. The smallest id must stay.",
            lambda ids: best_of(sorted_runs(real(ids))[::-1]),
        ),
        mistake(
            "padding wins",
            "Padding makes a run too, often the longest. It must never become the best.",
            lambda ids: best_of(sorted_runs(ids)),
        ),
        mistake(
            "not sorted",
            "Equal ids make one run only once `jnp.sort` has put them side by side.",
            lambda ids: best_of([(i, len(list(run))) for i, run in groupby(real(ids))]),
        ),
        mistake(
            "a winner when there is none",
            "0 is a real pair id. With nothing but padding, the best id is `PAD_ID`.",
            lambda ids: best_pair(ids) if real(ids) else (0, 0),
        ),
        mistake(
            "results swapped",
            "Return the id first and its count second.",
            lambda ids: best_pair(ids)[::-1],
        ),
        *AGAINST_THE_RULES,
    ],
)


# bucket_size


def bucket_size(n: int, smallest: int = 16) -> int:
    return max(smallest, 1 << max(n - 1, 0).bit_length())


def lengths(rng: Random) -> Iterator[Inputs]:
    for power in range(3, 21):
        yield from [(2**power,), (rng.randrange(2**power + 1, 2 ** (power + 1)),)]


BUCKET_SIZE = Exercise(
    name="bucket_size",
    points=1,
    reference=bucket_size,
    examples=[(0,), (1,), (17,), (100,), (2**20 + 1,)],
    cases=lengths,
    why="Doubling covers every length up to a million with 17 shapes, so with 17 compiles at "
    "most. Beyond the first bucket, less than half of an array is padding.",
    hints=[
        "What is the smallest bucket? What do you do while the text does not fit in it?",
        "A text of exactly 32 tokens fits in a bucket of 32. Is your test `<` or `<=`?",
        "Start with `size = 16`, and double it while `size < n`.",
    ],
    mistakes=[
        Mistake(
            "a full bucket doubled",
            "A length that is already a bucket size needs no padding.",
            lambda n: bucket_size(n + 1),
        ),
        Mistake(
            "rounded down",
            "The whole text must fit, so the bucket is at least `n`.",
            lambda n: max(16, bucket_size(n + 1) // 2),
        ),
        Mistake(
            "no smallest bucket",
            "Each tiny bucket would cost a compile and save almost no work. Start at 16.",
            lambda n: bucket_size(n, smallest=1),
            lambda n: bucket_size(n, smallest=2),
        ),
        Mistake(
            "equal steps",
            "Steps of 16 make thousands of shapes for long texts. Double each time.",
            lambda n: max(16, n + -n % 16),
        ),
    ],
)

LESSON = Lesson(
    "06_jit_and_scan",
    "jit and scan",
    [LARGEST_ID, BRACKET_DEPTHS, RUN_LENGTHS, BEST_PAIR, BUCKET_SIZE],
)
