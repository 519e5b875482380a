"""Lesson 12's challenges are to learn from the text that they are given, and from no other."""

import pytest

from jbpe import data, plain
from jbpe.course.attempt import outcome_of
from jbpe.course.catalog import load_lesson
from jbpe.course.verdict import flaw_in
from jbpe.split import split

pytestmark = pytest.mark.slow

SEEDS = range(5)
MIXES = {
    "all the prose": lambda text: [text, data.prose(), data.prose(), data.prose_held_out()],
    "the held-out prose": lambda text: [text + data.prose_held_out()],
    "a paragraph": lambda text: [text, data.prose_held_out()[500:1000]],
    "outweighed": lambda text: [text] * 10 + [data.prose_held_out()],
    "common words": lambda text: [text, " the and that with from have this" * 20],
    "capitals": lambda text: [text, data.prose_held_out().upper()],
    "another script": lambda text: [text, data.languages()["Russian"]],
}


@pytest.mark.parametrize("mix", MIXES)
@pytest.mark.parametrize("name", ["build_tokenizer", "archive_tokenizer"])
def test_other_text_in_the_training_shows_on_a_small_input(name, mix):
    def answer(text, budget):
        documents = MIXES[mix](text)
        chunks = [chunk for document in documents for chunk in split(document, "gpt4")]
        return "gpt4", plain.train(chunks, budget - 256).merges

    exercise = load_lesson("12").exercise(name)
    for seed in SEEDS:
        small = exercise.inputs(seed)[:-1]
        flaws = (flaw_in(exercise, one, outcome_of(exercise, answer, one)) for one in small)
        assert any(flaw and flaw.mistake == "trained on other text" for flaw in flaws), seed


def test_a_small_text_fills_its_budget():
    """An honest answer may count on that."""
    exercise = load_lesson("12").exercise("build_tokenizer")
    for seed in range(30):
        for text, budget in exercise.inputs(seed)[:-1]:
            assert 256 + len(plain.train(split(text, "gpt4"), budget - 256).merges) == budget
