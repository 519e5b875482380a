"""Inputs that a check must hold on every seed. `test_irregular_inputs` has wrong answers."""

from itertools import pairwise

import pytest

from jbpe.course.catalog import load_lesson

AWKWARD = {
    "a new text that is longer than the training text": (
        "08",
        "tokenize",
        lambda out, training, *_: len(out) > len(training),
    ),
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
    "a carriage return, and a known word in capitals": (
        "01",
        "encode_words",
        lambda out, text, _: "\r" in text and "TO" in text,
    ),
    "two empty texts": ("01", "unknown_rate", lambda out, old, new: not old and not new),
    "a new text inside a known word": (
        "01",
        "unknown_rate",
        lambda out, old, new: out == 1 and new in old,
    ),
    "likely separators as tokens": (
        "02",
        "count_pairs",
        lambda out, tokens: set("|,_-#") <= set(tokens),
    ),
    "a likely placeholder, and parts of the pair": (
        "02",
        "merge",
        lambda out, _, pair: "_" in out and ("a", pair[1]) in pairwise(out),
    ),
    "a merge that spells an old token": (
        "02",
        "merge_repeatedly",
        lambda out, tokens, _: any(a + b in tokens for a, b in out[1]),
    ),
    "two pairs with one spelling": (
        "03",
        "pair_counts",
        lambda out, _: len({a + b for a, b in out}) < len(out),
    ),
    "parts of the pair as symbols": (
        "03",
        "merge",
        lambda out, _, pair: any(("a", pair[1]) in pairwise(w) for w in out) and pair[0] == "ab",
    ),
    "a word that is just the pair": ("03", "merge", lambda out, words, pair: pair in words),
    "a tab between words": ("03", "train", lambda out, text, *_: "\t" in text),
    "two words and no merges": (
        "03",
        "encode",
        lambda out, text, merges: len(text.split()) > 1 and not merges,
    ),
    "a token that ends as the marker does": (
        "03",
        "decode",
        lambda out, tokens: ">" in tokens and "_" in out,
    ),
    "more merges than characters": ("04", "train_bytes", lambda out, text, _: len(out) > len(text)),
    "a tie that packing by 256 gets wrong": (
        "04",
        "train_bytes",
        lambda out, *_: out[-1:] == [(97, 257)],
    ),
    "such a tie in chunks, and more separators": (
        "04",
        "train_on_chunks",
        lambda out, *_: (97, 257) in out and (35, 95) in out,
    ),
    "a 0 on one side of a pair": (
        "05",
        "encode_pair_id",
        lambda out, rows, _: [0, 7] in rows and [7, 0] in rows,
    ),
    "0 as the largest id": ("06", "largest_id", lambda out, tokens: out == 0 and 0 in tokens),
    "a 0 that wins with one occurrence": ("06", "best_pair", lambda out, _: out == (0, 1)),
    "a pair of large ids": ("08", "train_step", lambda out, *_: min(out[1:3]) > 10_000),
    "more merges than different pairs": (
        "04",
        "train_bytes",
        lambda out, text, _: len(out) > len(set(pairwise(text.encode()))),
    ),
    "a closing parenthesis first": (
        "06",
        "bracket_depths",
        lambda out, tokens: tokens[0] == ord(")"),
    ),
}


@pytest.mark.parametrize(("lesson", "name", "holds"), AWKWARD.values(), ids=AWKWARD)
def test_a_fixed_input_has(lesson, name, holds):
    exercise = load_lesson(lesson).exercise(name)
    fixed = [*exercise.examples, *exercise.long]
    assert any(holds(exercise.reference(*inputs), *inputs) for inputs in fixed)
