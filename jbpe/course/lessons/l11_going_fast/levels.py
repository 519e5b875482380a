"""Levels: how long each merge must wait when encoding."""

from collections.abc import Callable, Iterator
from random import Random

from jbpe.constants import BASE_VOCAB
from jbpe.course.exercise import Exercise, Inputs, Mistake
from jbpe.course.lessons.l11_going_fast.rounds import overlap
from jbpe.plain import Merges, Pair, train


def levels(
    merges: Merges,
    rivals: Callable[[Pair, Pair], bool] = overlap,
    makers: bool = True,
    highest: Callable[[list[int]], int] = max,
) -> list[int]:
    """The definition, read literally. Each default can be swapped for a mistake."""
    found: list[int] = []
    for pair in merges:
        waits = [
            level
            for k, level in enumerate(found)
            if rivals(merges[k], pair) or (makers and BASE_VOCAB + k in pair)
        ]
        found.append(1 + highest([0, *waits]))
    return found


def trained_merges(rng: Random) -> Iterator[Inputs]:
    for _ in range(25):
        text = "".join(rng.choices(rng.sample("abcdefghijklmnop", rng.randint(3, 8)), k=80))
        yield (train(text, rng.randint(3, 12)).merges,)


LEVELS = Exercise(
    name="levels",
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
    ],
    cases=trained_merges,
    why="Two merges can swap places unless one makes a token of the other, or they can overlap. "
    "Levels keep those in order, and let all the others share a pass.",
    hints=[
        "Work out `[(1, 2), (256, 3), (4, 3), (3, 5)]` on paper. Which earlier merges must the "
        "last one wait for, and which of those finishes last?",
        "Build the list from left to right. For each merge, loop over the earlier ones, whose "
        "levels you already have. Merge `k` made the id `256 + k`.",
        "Start with `highest = 0`. For each earlier merge `k`, with tokens `a, b`: if `256 + k` is "
        "`left` or `right`, or `b == left`, or `a == right`, raise `highest` to its level. Then "
        "append `highest + 1`.",
    ],
    mistakes=[
        Mistake(
            "overlaps ignored",
            "`(2, 3)` must wait for an earlier `(1, 2)` or `(3, 4)`, which has the first claim "
            "on the token between them. Test both sides.",
            lambda merges: levels(merges, lambda a, b: False),
            lambda merges: levels(merges, lambda a, b: a[1] == b[0]),
            lambda merges: levels(merges, lambda a, b: a[0] == b[1]),
        ),
        Mistake(
            "a token used before it is made",
            "A merge must also wait for the merges that make its two tokens. Merge `k` makes "
            "the id `256 + k`.",
            lambda merges: levels(merges, makers=False),
        ),
        Mistake(
            "waiting for any shared token",
            "`(1, 2)` and `(1, 3)` cannot overlap, so they can share a level. Compare left "
            "tokens with right tokens.",
            lambda merges: levels(merges, lambda a, b: bool({*a} & {*b})),
        ),
        Mistake(
            "the latest taken for the highest",
            "Levels do not rise steadily along the list. Of all the merges to wait for, take the "
            "highest level.",
            lambda merges: levels(merges, highest=lambda waits: waits[-1]),
        ),
        Mistake(
            "the waits counted",
            "A merge that waits for three merges of level 1 has level 2. What matters is their "
            "highest level, and not how many they are.",
            lambda merges: levels(merges, highest=lambda waits: len(waits) - 1),
        ),
        Mistake(
            "levels counted from 0",
            "A merge that waits for nothing has level 1.",
            lambda merges: [level - 1 for level in levels(merges)],
        ),
    ],
)
