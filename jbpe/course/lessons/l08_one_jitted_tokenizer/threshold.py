"""The last exercise of the core course: the threshold, with the student's own tokenizer."""

from collections.abc import Iterator
from random import Random
from typing import Any

import jax
import jax.numpy as jnp

from jbpe import data, plain
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Target
from jbpe.course.lessons.l08_one_jitted_tokenizer.slots import BLOCKS, MANY_SLOTS, MANY_TOKENS
from jbpe.course.lessons.traced import (
    PAD,
    Ids,
    Untraced,
    explaining,
    mistake,
    padded,
)
from jbpe.course.tracing import LOOPS, Jitted

THRESHOLD_MERGES = 30
NOT_COMPILED = "no compiled loop"
NOT_STATIC = Mistake(
    "a shape that is not static",
    'The number of slots is a shape. Pass `static_argnames="num_merges"` when you jit `train_bpe`.',
    lambda training_text, new_text, num_merges: jax.jit(lambda n: jnp.zeros(n))(num_merges),
)


def run_with_jax(answer: Any, training_text: str, new_text: str, num_merges: int) -> Any:
    """Call the answer as it is, then trace it to see that JAX did the work."""
    if isinstance(answer, Untraced):
        return answer.function(training_text, new_text, num_merges)
    with explaining({"concrete values of integer type": NOT_STATIC}):
        ids = answer(training_text, new_text, num_merges)
    if ids is None or num_merges == THRESHOLD_MERGES:
        return ids
    try:
        used = Jitted().primitives(lambda: answer(new_text, training_text, num_merges))
    except Exception:  # Trimming cannot be traced, so an answer that uses JAX ends here.
        return ids
    if not any(used[loop] for loop in LOOPS):
        raise Flaw("Your function runs no JAX loop.", NOT_COMPILED)
    return ids


def tokenize(training_text: str, new_text: str, num_merges: int) -> Ids:
    return plain.encode(new_text, plain.train(training_text, num_merges).merges)


def tokenize_padded(training_text: str, new_text: str, num_merges: int) -> Ids:
    return padded(tokenize(training_text, new_text, num_merges), len(new_text.encode()))


def judge_tokens(ids: Any, training_text: str, new_text: str, num_merges: int) -> None:
    if PAD in ids:
        raise Flaw(f"{ids.count(PAD):,} of the {len(ids):,} ids are `PAD_ID`.", "padding left in")
    if list(ids) != tokenize(training_text, new_text, num_merges):
        raise Flaw("These are not the ids that the training text's merges give for the new text.")


def text_pairs(rng: Random) -> Iterator[Inputs]:
    """Shuffles of one text, so that they have one length in bytes."""
    characters = rng.choices("abn ", k=MANY_TOKENS - 4) + ["é"] * 2
    for _ in range(4):
        texts = ("".join(rng.sample(characters, len(characters))) for _ in range(2))
        yield *texts, MANY_SLOTS


def longest_tokens(ids: Ids, training_text: str, new_text: str, num_merges: int) -> str:
    vocab = plain.vocab_from(plain.train(training_text, num_merges).merges)
    longest = sorted({vocab[i] for i in ids}, key=lambda token: (-len(token), token))[:5]
    spelled = (token.decode().replace(" ", "␣") for token in longest)
    return f"Your longest tokens are {', '.join(f'`{token}`' for token in spelled)}."


TOKENIZE = Exercise(
    name="tokenize",
    points=3,
    reference=tokenize,
    run=run_with_jax,
    judge=judge_tokens,
    jit=True,
    may_call=BLOCKS,
    cases=text_pairs,
    target=Target(
        limit=0.6,
        label=f"tokens per character on held-out text, after {THRESHOLD_MERGES} merges",
        inputs=lambda: (data.lab_corpus(), data.lab_held_out(), THRESHOLD_MERGES),
        measure=lambda ids, training_text, new_text, num_merges: len(ids) / len(new_text),
        remark=longest_tokens,
    ),
    why="Shapes are fixed inside jit and free outside it. Two compiled programs do the work, and "
    "ordinary Python goes before and after them.",
    hints=[
        "Which text do the merges come from, and which text are they replayed on?",
        "Of the five arrays that `train_bpe` returns, encoding needs the middle three. What is at "
        "the end of the array that `bpe_encode_raw` returns?",
        "Outside jit a mask may change an array's length, so finish with `ids[ids != PAD_ID]`.",
    ],
    mistakes=[
        mistake(
            "padding left in",
            "Padding is no part of the text, and with it nothing gets shorter. Cut it off after "
            "the jitted call.",
            tokenize_padded,
        ),
        mistake(
            "trained on the new text",
            "The merges must come from `training_text` alone.",
            lambda training_text, new_text, n: tokenize(new_text, new_text, n),
        ),
        mistake(
            "the training text encoded",
            "Replay the merges on `new_text`.",
            lambda training_text, new_text, n: tokenize(training_text, training_text, n),
        ),
        NOT_STATIC,
        Mistake(
            NOT_COMPILED,
            "This threshold is for your jitted tokenizer. Call `train_bpe` and `bpe_encode_raw`.",
            tokenize,
        ),
    ],
)
