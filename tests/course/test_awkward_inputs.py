"""Awkward inputs that a check must hold on every seed, and that no named mistake needs."""

import pytest

from jbpe.course.catalog import load_lesson

AWKWARD = {
    "a likely separator in a repeated chunk": (
        "04",
        "train_on_chunks",
        lambda out, chunks, _: any(ord("|") in pair for pair in out),
    ),
    "one run that fills the array": (
        "07",
        "parallel_best_pair",
        lambda out, ids: out[1] == len(ids),
    ),
    "a tokenizer that leaves no padding": (
        "08",
        "count_under_each",
        lambda out, tokens, *_: len(tokens) in out,
    ),
    "a row that is left with no padding": (
        "08",
        "round_trip",
        lambda out, chunks, *_: out[0][-max(map(len, chunks)) :] == chunks[-1],
    ),
}


@pytest.mark.parametrize(("lesson", "name", "holds"), AWKWARD.values(), ids=AWKWARD)
def test_a_fixed_input_has(lesson, name, holds):
    exercise = load_lesson(lesson).exercise(name)
    fixed = [*exercise.examples, *exercise.long]
    assert any(holds(exercise.reference(*inputs), *inputs) for inputs in fixed)
