"""The cells in which a student's merger and encoder are GPT-2's tokenizer, and lesson 8's code."""

import re
from itertools import product

import jax
import numpy as np
import pytest

from jbpe import data
from jbpe.course.catalog import declarations, load_lesson
from jbpe.course.lessons.l07_the_parallel_merge import gpt2
from jbpe.course.lessons.l07_the_parallel_merge.by_numpy import skip_mask_by_numpy
from jbpe.plain import train
from tests.course.needs import answers, prepare, read, run_cell, sources
from tests.course.other_answers import l07_the_parallel_merge, l08_one_jitted_tokenizer

tiktoken_ids = declarations("10_gpt2", "exercises").tiktoken_ids
MERGER, ENCODER = "07_the_parallel_merge", "08_one_jitted_tokenizer"
TEXT = "I said:     ------- naïve 🦉 aaaaa!\n\n\n gazed Commission"


def shown(folder, lesson, text=TEXT, **own):
    """What the notebook's last cell shows for `text`, with `own` in place of its answers."""
    names = dict(answers(folder, lesson))
    for source in sources(folder, lesson):
        if source.startswith("def round_trip("):  # Anew, so that it sees `own`.
            run_cell(source, names)
    *definitions, last = sources(folder, lesson)[-1].splitlines()
    run_cell("\n".join(definitions), names)
    names |= own | {"text": text}
    return eval(re.sub(r"\(.*, ", "(text, ", last), names).text


@pytest.mark.parametrize(
    ("lesson", "own"),
    [
        (MERGER, {"apply_merge": l07_the_parallel_merge.merge_by_unfolding}),
        (ENCODER, {"bpe_encode_raw": l08_one_jitted_tokenizer.encode_used_slots}),
    ],
)
def test_another_right_answer_gives_tiktokens_ids(lesson, own):
    prepare("10_gpt2")
    text = shown("solutions", lesson, **own)
    assert text.startswith("✓") and "✗" not in text
    assert text.count(" ".join(map(str, tiktoken_ids(TEXT)))) == 2


def test_a_wrong_answer_is_not_praised():
    prepare("10_gpt2")
    unmerged = shown("solutions", MERGER, apply_merge=lambda tokens, *_: tokens)
    assert unmerged.startswith("✗ The ids first differ at index 1.")
    garbled = shown("solutions", ENCODER, round_trip=lambda *_: (tiktoken_ids(TEXT), "?"))
    assert "✗ The decoded text differs" in garbled


@pytest.mark.parametrize(("lesson", "blank"), [(MERGER, "apply_merge"), (ENCODER, "round_trip")])
def test_a_blank_is_named(lesson, blank):
    prepare("10_gpt2")
    assert f"needs your {blank}." in shown("exercises", lesson)


@pytest.mark.parametrize("lesson", [MERGER, ENCODER])
@pytest.mark.parametrize(
    ("text", "words"),
    [(TEXT, "needs GPT-2's merges"), ("", "no pair"), ("long " * 20_000, "too long")],
    ids=["offline", "empty", "long"],
)
def test_what_is_lacking_is_said(lesson, text, words, monkeypatch):
    def offline():
        raise FileNotFoundError("could not be downloaded")

    monkeypatch.setattr(gpt2, "_gpt2", offline)
    assert words in shown("solutions", lesson, text)


def test_the_merger_and_the_trainer_that_lesson_8_shows_are_right():
    cells = [cell.source for cell in read("notebooks", ENCODER).cells]
    [merger] = [cell for cell in cells if "def apply_merge(" in cell]
    [trainer] = re.findall(r"```python\n(def train_step\(.*?)```", "\n".join(cells), re.S)
    names = run_cell(f"{merger}\n{trainer}", dict(answers("solutions", ENCODER)))
    text = list(b"aaaaabdaaabac  to be or not to be")
    trained = jax.jit(names["train_bpe"], static_argnums=1)(np.array(text, np.uint32), 12)
    expected = load_lesson(ENCODER).exercise("train_bpe").reference(text, 12)
    assert tuple(array.tolist() for array in trained) == expected and expected[3][-1] == 0


def test_the_numpy_runners_are_right():
    [source] = [cell for cell in sources("notebooks", ENCODER) if "def train_by_numpy(" in cell]
    train_by_numpy = run_cell(source, {"text": ""})["train_by_numpy"]
    for text in (data.lab_corpus(), "a" * 37):
        assert train_by_numpy(text, 50) == list(train(text, 50).merges)
    skip_mask = load_lesson(MERGER).exercise("resolve_skip_mask").reference
    for length in range(8):
        for mask in product([0, 1], repeat=length):
            assert skip_mask_by_numpy(np.array(mask, bool)).tolist() == skip_mask(mask)
