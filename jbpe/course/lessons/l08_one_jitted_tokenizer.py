"""The exercises of lesson 8: a trainer and an encoder that each compile to one program."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from random import Random
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe import data, plain
from jbpe.course.exercise import Exercise, Flaw, Inputs, Lesson, Mistake, Target
from jbpe.course.lessons.traced import PAD, UNROLLED, Ids, Traced, mistake, padded, python_if, real
from jbpe.course.tracing import STATIC

Slot = tuple[int, int, int, int]
"""One merge: its left id, right id, new id and count."""

UNUSED = (0, 0, 0, 0)
BLOCKS = ["jbpe.pairs"]
COLUMNS = (np.uint32,) * 3
THRESHOLD_MERGES = 30

# An answer is compiled once for each shape, so the inputs come in one small size and one large.
FEW_TOKENS, FEW_SLOTS = 5, 2
MANY_TOKENS, MANY_SLOTS = 30, 8


def train_step(tokens: Ids, vocab_size: int, least: int = 2) -> tuple[Ids, int, int, int]:
    counts = plain.count_pairs(real(tokens))
    pair = max(sorted(counts), key=counts.__getitem__, default=None)
    if pair is None or counts[pair] < least:
        return tokens, 0, 0, 0
    return padded(plain.merge(real(tokens), pair, vocab_size), len(tokens)), *pair, counts[pair]


def train_bpe(tokens: Ids, num_merges: int, least: int = 2, stride: int = 1) -> tuple[Ids, ...]:
    slots = []
    for k in range(num_merges):
        tokens, a, b, count = train_step(tokens, 256 + k * stride, least)
        slots.append((a, b, 256 + k * stride, count) if count else UNUSED)
    return tokens, *map(list, zip(*slots, strict=True))


def replay(tokens: Ids, a_arr: Ids, b_arr: Ids, id_arr: Ids, unused_too: bool = False) -> Ids:
    merged = real(tokens)
    for a, b, new_id in zip(a_arr, b_arr, id_arr, strict=True):
        if new_id != 0 or unused_too:
            merged = plain.merge(merged, (a, b), new_id)
    return padded(merged, len(tokens))


def small(tokens: bytes | Ids) -> Ids:
    return padded(list(tokens), FEW_TOKENS)


def byte_arrays(rng: Random) -> Iterator[Ids]:
    """Few different bytes, so that pairs repeat, tie and overlap. The short ones stop early."""
    for length in [*range(4, MANY_TOKENS, 2), *[MANY_TOKENS] * 5]:
        alphabet = [0, *rng.sample(range(1, 256), rng.randint(1, 2))]
        yield padded(rng.choices(alphabet, k=length), MANY_TOKENS)


def python_loop(answer: Callable[..., Any]) -> Mistake:
    advice = "jit copies the body once for each round. Hand the body to `lax.fori_loop` instead."
    return Mistake(UNROLLED, advice, answer)


def unused_slots(n: int) -> Inputs:
    return ([0] * n,) * 3


def loop_with_if(array: Array, *_: Any) -> Array:
    return lax.fori_loop(0, 2, lambda k, carry: carry if carry[k] else carry + 1, array)


# token_lengths


def token_lengths(a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    lengths = [1] * 256 + [0] * len(id_arr)
    for a, b, new_id in zip(a_arr, b_arr, id_arr, strict=True):
        if new_id != 0:
            lengths[new_id] = lengths[a] + lengths[b]
    return lengths[256:]


def lengths_in_one_pass(a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
    return [(a < 256) + (b < 256) if i else 0 for a, b, i in zip(a_arr, b_arr, id_arr, strict=True)]


TOKEN_LENGTHS = Exercise(
    name="token_lengths",
    points=2,
    reference=token_lengths,
    run=Traced(*COLUMNS, sized=unused_slots, sizes=(FEW_SLOTS, MANY_SLOTS)),
    jit=True,
    examples=[([97, 256], [110, 256], [256, 257]), ([104, 0], [111, 0], [256, 0])],
    cases=lambda rng: (train_bpe(tokens, MANY_SLOTS)[1:4] for tokens in byte_arrays(rng)),
    why="Each round reads cells that earlier rounds wrote, so the table is the carry. No single "
    "whole-array operation could fill it.",
    hints=[
        "Which variable does the plain loop change from round to round? That is your carry.",
        "Make the table with `jnp.concatenate`, from `jnp.ones(256, jnp.int32)` and a zero for "
        "each slot. In the body, `a_arr[k]` works although `k` is traced.",
        "The body returns `lengths.at[256 + k].set(...)`, with a `jnp.where` that gives 0 if "
        "`id_arr[k] == 0`. Return `[256:]` of what `lax.fori_loop` gives back.",
    ],
    mistakes=[
        mistake(
            "unused slots applied",
            "A slot whose id is 0 holds no merge, so its length stays 0.",
            lambda *columns: [length or 2 for length in token_lengths(*columns)],
        ),
        mistake(
            "old lengths read",
            "A token can be made of merged tokens. Read their lengths from the carry, which holds "
            "what the earlier rounds wrote.",
            lengths_in_one_pass,
        ),
        mistake(
            "the new array thrown away",
            "`.at[...].set(...)` returns a new array. The body must return that one.",
            lambda a_arr, b_arr, id_arr: [0] * len(id_arr),
        ),
        mistake(
            "the whole table returned",
            "The first 256 cells are the single bytes. Return only the cells after them.",
            lambda *columns: [1] * 256 + token_lengths(*columns),
        ),
        python_if(loop_with_if),
        python_loop(lambda a_arr, b_arr, id_arr: reduce(jnp.add, a_arr)),
    ],
)


# train_step


def step_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        done = rng.randint(1, 4)
        yield train_bpe(tokens, done)[0], 256 + done


def step_numbered(new_id: Callable[[int], int]) -> Callable[[Ids, int], Any]:
    def step(tokens: Ids, vocab_size: int) -> Any:
        merged, *rest = train_step(tokens, vocab_size)
        return [new_id(i) if i == vocab_size else i for i in merged], *rest

    return step


def step_without_stop(tokens: Ids, vocab_size: int) -> Any:
    merged, a, b, count = train_step(tokens, vocab_size, least=1)
    return (merged, a, b, count) if count else (merged, PAD, PAD, 0)


def step_with_table_row(tokens: Array, vocab_size: Array) -> Any:
    a, b = tokens[None, :2]
    return tokens, a, b, 0


TRAIN_STEP = Exercise(
    name="train_step",
    points=3,
    reference=train_step,
    run=Traced(np.uint32, np.uint32, sized=lambda n: ([0] * n, 256), sizes=(18, MANY_TOKENS)),
    jit=True,
    may_call=BLOCKS,
    examples=[
        (small(b"hoho"), 256),
        (small(b"aaaaa"), 256),
        (small(b"abcde"), 256),
        (small(b"a"), 256),
        (small([256, 97, 256, 97, 5]), 257),
    ],
    cases=step_cases,
    why="The step has the same shapes whether it merges or stops, so it can be the body of a "
    "compiled loop.",
    hints=[
        "Which three building blocks take you from the tokens to the best pair id and its count?",
        "`decode_pair_id` gives a table with one row, so take `[0]` of it. Work out the merge "
        "whatever the count is, and decide afterwards whether to keep it.",
        "With `stop = count < 2`, return `jnp.where(stop, tokens, merged)`, "
        "`jnp.where(stop, 0, a)`, and the same for `b` and `count`.",
    ],
    mistakes=[
        mistake(
            "no early stop",
            "If the best count is below 2, return the tokens as they came, and three zeros.",
            step_without_stop,
            lambda tokens, size: (
                step_without_stop(tokens, size)[0],
                *train_step(tokens, size)[1:],
            ),
            lambda tokens, size: (
                train_step(tokens, size)[0],
                *step_without_stop(tokens, size)[1:],
            ),
        ),
        mistake(
            "stopping too soon",
            "A pair that occurs exactly twice is still merged.",
            lambda tokens, vocab_size: train_step(tokens, vocab_size, least=3),
        ),
        mistake(
            "the wrong new id",
            "`apply_merge` writes `vocab_size + merge_id`. The next free id is `vocab_size` "
            "itself, so pass 0 for `merge_id`.",
            step_numbered(lambda vocab_size: vocab_size + 1),
            step_numbered(lambda vocab_size: vocab_size * 2),
        ),
        Mistake(
            "a table taken for a pair",
            "`decode_pair_id` returns a table of shape (1, 2). Its row `[0]` holds `a` and `b`.",
            step_with_table_row,
        ),
        python_if(loop_with_if),
    ],
)


# train_bpe


def train_with_every_id(tokens: Ids, num_merges: int) -> Any:
    tokens, a_arr, b_arr, _, count_arr = train_bpe(tokens, num_merges)
    return tokens, a_arr, b_arr, list(range(256, 256 + num_merges)), count_arr


def train_on_first_tokens(tokens: Ids, num_merges: int) -> Any:
    _, a, b, count = train_step(tokens, 256)
    slots = [(a, b, 256 + k, count) if count else UNUSED for k in range(num_merges)]
    return tokens, *zip(*slots, strict=True)


def train_into_list(tokens: Array, num_merges: int) -> Array:
    found: list[Array] = []
    lax.fori_loop(0, num_merges, lambda k, _: found.append(tokens[k]), None)
    return jnp.array(found)


TRAIN_BPE = Exercise(
    name="train_bpe",
    points=4,
    reference=train_bpe,
    run=Traced(np.uint32, STATIC, sized=lambda n: (small([]), n), sizes=(FEW_SLOTS, FEW_SLOTS + 1)),
    jit=True,
    may_call=BLOCKS,
    examples=[(small(text), FEW_SLOTS) for text in (b"hoho", b"aaaaa", b"abcde", b"a")],
    cases=lambda rng: ((tokens, MANY_SLOTS) for tokens in byte_arrays(rng)),
    why="The body is traced once however many merges you ask for, and the whole of training runs "
    "with no return to Python.",
    hints=[
        "What must pass from one round to the next? Remember that you cannot append to a list.",
        "The carry is the tokens and four arrays of `num_merges` zeros. Round `k` calls "
        "`train_step(tokens, 256 + k)` and fills slot `k` of each.",
        "After a stop your `train_step` gives zeros, which is what the slots should hold. Only "
        "the id needs a choice: `id_arr.at[k].set(jnp.where(count >= 2, 256 + k, 0))`.",
    ],
    mistakes=[
        mistake(
            "no early stop",
            "Once the best count is below 2, nothing merges and the remaining slots stay 0.",
            lambda tokens, num_merges: train_bpe(tokens, num_merges, least=1),
        ),
        mistake(
            "an id in an unused slot",
            "An encoder knows an unused slot by its id of 0. Write an id only for a real merge.",
            train_with_every_id,
        ),
        mistake(
            "the same id every time",
            "The vocabulary grows by one with each merge: in round `k` its size is `256 + k`.",
            lambda tokens, num_merges: train_bpe(tokens, num_merges, stride=0),
        ),
        mistake(
            "the same pair every time",
            "Put the merged tokens into the carry that you return, and count on those.",
            train_on_first_tokens,
        ),
        mistake(
            "the new array thrown away",
            "`.at[k].set(...)` returns a new array. That one must go into the carry.",
            lambda tokens, n: (train_bpe(tokens, n)[0], *[[0] * n] * 4),
        ),
        Mistake(
            "appending to a list",
            "The body runs only once, to be traced. Write into slot `k` of arrays in the carry.",
            train_into_list,
        ),
        python_if(loop_with_if),
        python_loop(lambda tokens, num_merges: reduce(jnp.add, range(num_merges), tokens)),
    ],
)


# bpe_encode_raw


def encoding_cases(rng: Random) -> Iterator[Inputs]:
    for tokens in byte_arrays(rng):
        yield rng.choices(real(tokens), k=MANY_TOKENS), *train_bpe(tokens, MANY_SLOTS)[1:4]


def replay_folded(
    radix: Callable[[int, int], int], skip_unused: bool
) -> Callable[[Ids, Ids, Ids, Ids], Ids]:
    """What `apply_merge` does when slot `k` folds its pairs with `radix(k, new id)`."""

    def encode(tokens: Ids, a_arr: Ids, b_arr: Ids, id_arr: Ids) -> Ids:
        rest = real(tokens)
        for k, (a, b, new_id) in enumerate(zip(a_arr, b_arr, id_arr, strict=True)):
            if skip_unused and new_id == 0:
                continue
            size, done = radix(k, new_id), []
            while rest:
                found = len(rest) > 1 and rest[0] * size + rest[1] == a * size + b
                done.append((256 + k if size else 0) if found else rest[0])
                rest = rest[1 + found :]
            rest = done
        return padded(rest, len(tokens))

    return encode


BPE_ENCODE_RAW = Exercise(
    name="bpe_encode_raw",
    points=3,
    reference=replay,
    run=Traced(
        np.uint32,
        *COLUMNS,
        sized=lambda n: (small([]), *unused_slots(n)),
        sizes=(FEW_SLOTS, FEW_SLOTS + 1),
    ),
    jit=True,
    may_call=BLOCKS,
    examples=[
        (small(b"aaaaa"), [97, 256], [97, 256], [256, 257]),
        (small(b"abcab"), [98, 97], [99, 98], [256, 257]),
        (small([7, 8, 0, 0, 0]), [7, 0], [8, 0], [256, 0]),
        (small([8, 0, 7, 5, 5]), [5, 7], [5, 256], [256, 257]),
    ],
    cases=encoding_cases,
    why="Encoding replays the merges in the order learned. The merges are arguments, so one "
    "compiled program serves every tokenizer with that many slots.",
    hints=[
        "What changes from round to round? What was the vocabulary's size when merge `k` was made?",
        "The carry is just the tokens. The size was `id_arr[k]`, so the folded pair is "
        "`a_arr[k] * id_arr[k] + b_arr[k]`.",
        "In the body, work out `merged = apply_merge(tokens, pair_id, 0, id_arr[k])`, and return "
        "`jnp.where(id_arr[k] == 0, tokens, merged)`.",
    ],
    mistakes=[
        mistake(
            "unused slots applied",
            "An unused slot holds zeros, and 0 is a real byte. If the slot's id is 0, leave the "
            "tokens as they are.",
            partial(replay, unused_too=True),
            replay_folded(lambda k, new_id: new_id, skip_unused=False),
            replay_folded(lambda k, new_id: 256 + k, skip_unused=False),
        ),
        mistake(
            "a fold that collides",
            "Merged ids are 256 and above, so a fold by 256 gives two pairs the same number. Fold "
            "by `id_arr[k]`, the size of the vocabulary at that merge.",
            replay_folded(lambda k, new_id: 256, skip_unused=True),
            replay_folded(lambda k, new_id: 256, skip_unused=False),
        ),
        mistake(
            "earlier merges lost",
            "Each round must merge the tokens in the carry, and not the ones you started with.",
            lambda tokens, *columns: replay(tokens, *(column[-1:] for column in columns)),
        ),
        python_if(loop_with_if),
        python_loop(lambda tokens, a_arr, b_arr, id_arr: reduce(jnp.add, a_arr, tokens)),
    ],
)


# tokenize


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
        Mistake(
            "padding left in",
            "Padding is no part of the text, and with it nothing gets shorter. Cut it off after "
            "the jitted call.",
            tokenize_padded,
        ),
        Mistake(
            "trained on the new text",
            "The merges must come from `training_text` alone.",
            lambda training_text, new_text, n: tokenize(new_text, new_text, n),
        ),
        Mistake(
            "the training text encoded",
            "Replay the merges on `new_text`.",
            lambda training_text, new_text, n: tokenize(training_text, training_text, n),
        ),
    ],
)

LESSON = Lesson(
    "08_one_jitted_tokenizer",
    "One jitted tokenizer",
    [TOKEN_LENGTHS, TRAIN_STEP, TRAIN_BPE, BPE_ENCODE_RAW, TOKENIZE],
)
