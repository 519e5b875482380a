"""Cutting ids into the examples that a language model learns from."""

from collections.abc import Iterator
from random import Random

from jbpe.course.exercise import Exercise, Inputs, Mistake

Rows = list[list[int]]


def windows(
    ids: list[int], length: int, stride: int, shift: int = 1, overrun: int = 0
) -> tuple[Rows, Rows]:
    starts = range(0, len(ids) - length + overrun, stride)
    return [ids[i : i + length] for i in starts], [ids[i + shift :][:length] for i in starts]


def sequences(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        yield rng.sample(range(1000), rng.randint(4, 14)), rng.randint(1, 4), rng.randint(1, 4)


WINDOWS = Exercise(
    name="windows",
    points=2,
    reference=windows,
    examples=[
        ([], 2, 1),
        ([5, 6], 2, 1),
        ([5, 6, 7], 2, 1),
        ([5, 6, 7, 8], 2, 1),
        ([5, 6, 7, 8], 2, 2),
        ([5, 6, 7, 8, 9], 2, 2),
    ],
    cases=sequences,
    why="Each target is the id that follows its input, so one window holds `length` questions "
    "with their answers, and nobody had to label anything.",
    hints=[
        "A window starts at `i`. Which is the last id that its targets need?",
        "The inputs are `ids[i : i + length]`, and the targets are that slice, one further on. "
        "`range` takes a step as its third argument.",
        "Loop over `range(0, len(ids) - length, stride)`, and append one slice to each list.",
    ],
    mistakes=[
        Mistake(
            "targets not shifted",
            "A model would learn to copy its input. Each target is the next id.",
            lambda ids, length, stride: windows(ids, length, stride, shift=0),
            lambda ids, length, stride: windows(ids, length, stride, shift=0, overrun=1),
        ),
        Mistake(
            "targets shifted too far",
            "The targets start one id after the inputs, whatever the length and the stride.",
            lambda ids, length, stride: windows(ids, length, stride, shift=length),
            lambda ids, length, stride: windows(ids, length, stride, shift=stride),
        ),
        Mistake(
            "a short window at the end",
            "A window needs `length + 1` ids. Leave out one that does not have them all.",
            lambda ids, length, stride: windows(ids, length, stride, overrun=1),
            lambda ids, length, stride: windows(ids, length, stride, overrun=length),
        ),
        Mistake(
            "the last window lost",
            "The last target may be the very last id.",
            lambda ids, length, stride: windows(ids, length, stride, overrun=-1),
        ),
        Mistake(
            "stride ignored",
            "Each window starts `stride` ids after the one before.",
            lambda ids, length, stride: windows(ids, length, 1),
            lambda ids, length, stride: windows(ids, length, length),
        ),
    ],
)
